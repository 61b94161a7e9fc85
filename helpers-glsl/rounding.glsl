// GLSL has no rounding modes, and its fma may round twice, so these work on the bits. That also
// keeps denormals on a driver that flushes them.

// Whether a magnitude goes up by one; `dropped` has the bits below it, from the top.
// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero, 4: to the odd neighbour.
bool roundsAway(bool negative, uint kept, uint dropped, uint mode) {
    if (mode == 0u) {
        return (dropped | (kept & 1u)) > 0x80000000u;
    }
    return dropped != 0u && (mode == 4u ? (kept & 1u) == 0u : mode == (negative ? 1u : 2u));
}

// magnitude * 2^exponent as a float.
float joinFloat(bool negative, uvec2 magnitude, int exponent, uint mode) {
    int lastPlace = magnitude == uvec2(0u) ? -149 : max(exponent + findMsb64(magnitude) - 23, -149);
    // Two more bits than a float has are kept, to round by.
    int excess = lastPlace - 2 - exponent;
    uint kept = shiftRightSticky64(magnitude, max(excess, 0)).x << clamp(-excess, 0, 31);
    if (lastPlace > 104) {
        lastPlace = 104;
        kept = 0x3ffffffu;
    }
    uint bits = (uint(lastPlace + 149) << 23) + (kept >> 2);
    bits += uint(roundsAway(negative, bits, kept << 30, mode));
    return uintBitsToFloat(bits | (uint(negative) << 31));
}

// magnitude * 2^exponent as a double.
double joinDouble(bool negative, uvec4 magnitude, int exponent, uint mode) {
    int top = magnitude.zw != uvec2(0u) ? 64 + findMsb64(magnitude.zw) : findMsb64(magnitude.xy);
    int lastPlace = top < 0 ? -1074 : max(exponent + top - 52, -1074);
    // Two more bits than a double has are kept, to round by.
    int excess = lastPlace - 2 - exponent;
    uvec2 kept = shiftRightSticky128(magnitude, max(excess, 0)).xy;
    kept = shiftLeft64(kept, clamp(-excess, 0, 63));
    if (lastPlace > 971) {
        lastPlace = 971;
        kept = uvec2(0xffffffffu, 0x7fffffu);
    }
    uvec2 bits = (kept >> 2) + uvec2(kept.y << 30, uint(lastPlace + 1074) << 20);
    bits = add64(bits, uvec2(uint(roundsAway(negative, bits.x, kept.x << 30, mode)), 0u));
    return packDouble2x32(bits | uvec2(0u, uint(negative) << 31));
}

// A finite float's magnitude is the result, whose top bit is bit 30, times 2^exponent.
uint splitFloat(uint bits, out int exponent) {
    int biased = int(bitfieldExtract(bits, 23, 8));
    uint significand = (bits & 0x7fffffu) | (biased != 0 ? 0x800000u : 0u);
    int shift = 30 - findMSB(significand);
    exponent = significand == 0u ? -10000 : max(biased, 1) - 150 - shift;
    return significand << shift;
}

// A finite double's magnitude is the result, whose top bit is bit 62, times 2^exponent.
uvec2 splitDouble(uvec2 bits, out int exponent) {
    int biased = int(bitfieldExtract(bits.y, 20, 11));
    uvec2 significand = uvec2(bits.x, (bits.y & 0xfffffu) | (biased != 0 ? 0x100000u : 0u));
    int shift = 62 - findMsb64(significand);
    exponent = significand == uvec2(0u) ? -10000 : max(biased, 1) - 1075 - shift;
    return shiftLeft64(significand, shift);
}

// The top word of x * y + z if one of them is not finite, or else 0.
uint nonFiniteFma(uvec3 words, uint infinity) {
    uvec3 size = words & 0x7fffffffu;
    uint larger = max(size.x, size.y);
    uint product = ((words.x ^ words.y) & 0x80000000u) | infinity;
    bool isInvalid = min(size.x, size.y) == 0u || (words.z ^ product) == 0x80000000u;
    if (max(larger, size.z) > infinity || (larger == infinity && isInvalid)) {
        return 0x7fffffffu;
    }
    // Not the word itself: Mesa makes -0 of a choice between 0 and a word that is -1 as a float.
    uint addend = (words.z & 0x80000000u) | infinity;
    return larger == infinity ? product : size.z == infinity ? addend : 0u;
}

// a * b + c, rounded once. The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
float fmaRounded(float a, float b, float c, uint mode) {
    uvec3 bits = floatBitsToUint(vec3(a, b, c));
    ivec3 exponents;
    uvec2 product = multiplyWords(splitFloat(bits.x, exponents.x), splitFloat(bits.y, exponents.y));
    uvec2 addend = uvec2(0u, splitFloat(bits.z, exponents.z) >> 1);
    int exponent = max(exponents.x + exponents.y, exponents.z - 31);
    product = shiftRightSticky64(product, exponent - (exponents.x + exponents.y));
    addend = shiftRightSticky64(addend, exponent - (exponents.z - 31));

    bool subtracts = int(bits.x ^ bits.y ^ bits.z) < 0;
    uvec2 sum = add64(addend, subtracts ? negate64(product) : product);
    bool flips = int(sum.y) < 0;
    bool negative = subtracts && sum == uvec2(0u) ? mode == 1u : (int(bits.z) < 0) != flips;
    float result = joinFloat(negative, flips ? negate64(sum) : sum, exponent, mode);
    uint special = nonFiniteFma(bits, 0x7f800000u);
    return special != 0u ? uintBitsToFloat(special) : result;
}

// a * b + c, rounded once. The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
double fmaRounded(double a, double b, double c, uint mode) {
    uvec2 x = unpackDouble2x32(a);
    uvec2 y = unpackDouble2x32(b);
    uvec2 z = unpackDouble2x32(c);
    ivec3 exponents;
    uvec4 product = multiply128(splitDouble(x, exponents.x), splitDouble(y, exponents.y));
    uvec4 addend = uvec4(0u, 0u, shiftRightSticky64(splitDouble(z, exponents.z), 1));
    int exponent = max(exponents.x + exponents.y, exponents.z - 63);
    product = shiftRightSticky128(product, exponent - (exponents.x + exponents.y));
    addend = shiftRightSticky128(addend, exponent - (exponents.z - 63));

    bool subtracts = int(x.y ^ y.y ^ z.y) < 0;
    uvec4 sum = add128(addend, subtracts ? negate128(product) : product);
    bool flips = int(sum.w) < 0;
    bool negative = subtracts && sum == uvec4(0u) ? mode == 1u : (int(z.y) < 0) != flips;
    double result = joinDouble(negative, flips ? negate128(sum) : sum, exponent, mode);
    uint special = nonFiniteFma(uvec3(x.y, y.y, z.y) | min(uvec3(x.x, y.x, z.x), 1u), 0x7ff00000u);
    return special != 0u ? packDouble2x32(uvec2(0u, special)) : result;
}

genType addRounded(genType a, genType b, uint mode) {
    return fmaRounded(a, genType(1), b, mode);
}

// The zero that is added is the one that leaves the sign of a zero product alone.
float multiplyRounded(float a, float b, uint mode) {
    return fmaRounded(a, b, uintBitsToFloat(mode == 1u ? 0u : 0x80000000u), mode);
}

// The zero that is added is the one that leaves the sign of a zero product alone.
double multiplyRounded(double a, double b, uint mode) {
    return fmaRounded(a, b, packDouble2x32(uvec2(0u, mode == 1u ? 0u : 0x80000000u)), mode);
}
