// For hosts without 64-bit types. An integer, or a double's bits, is two words, the low one first.

uvec2 subtract64(uvec2 a, uvec2 b) {
    uvec2 difference = a - b;
    return uvec2(difference.x, difference.y - uint(a.x < b.x));
}

uvec2 multiply64(uvec2 a, uvec2 b) {
    return multiplyWords(a.x, b.x) + uvec2(0u, a.x * b.y + a.y * b.x);
}

uvec2 abs64(uvec2 x) {
    return int(x.y) < 0 ? negate64(x) : x;
}

bool lessUnsigned64(uvec2 a, uvec2 b) {
    return a.y == b.y ? a.x < b.x : a.y < b.y;
}

bool lessSigned64(uvec2 a, uvec2 b) {
    return a.y == b.y ? a.x < b.x : int(a.y) < int(b.y);
}

// The count is from 0 to 63.
uvec2 shiftRightUnsigned64(uvec2 x, int count) {
    x = count >= 32 ? uvec2(x.y, 0u) : x;
    return (x >> (count & 31)) | uvec2(x.y << 1 << (~count & 31), 0u);
}

// The count is from 0 to 63.
uvec2 shiftRightSigned64(uvec2 x, int count) {
    uint signs = uint(int(x.y) >> 31);
    return shiftRightUnsigned64(x ^ signs, count) ^ signs;
}

// (rest * 2^16 + digit) / divisor, where rest < divisor and the divisor's top bit is set.
uint divideDigit(uint rest, uint digit, uint divisor) {
    // This is at most 2 too large.
    uint guess = min(rest / (divisor >> 16), 0xffffu);
    uvec2 left = subtract64(uvec2((rest << 16) | digit, rest >> 16), multiplyWords(guess, divisor));
    return guess - (left.y >> 31) - (add64(left, uvec2(divisor, 0u)).y >> 31);
}

// x / divisor, where x.y < divisor.
uint divideByWord(uvec2 x, uint divisor) {
    int shift = 31 - findMSB(divisor | 1u);
    x = shiftLeft64(x, shift);
    divisor <<= shift;
    uint high = divideDigit(x.y, x.x >> 16, divisor);
    uint rest = ((x.y << 16) | (x.x >> 16)) - high * divisor;
    return (high << 16) | divideDigit(rest, x.x & 0xffffu, divisor);
}

uvec2 divideUnsigned64(uvec2 a, uvec2 b) {
    if (b.y == 0u) {
        uint high = a.y / b.x;
        return uvec2(divideByWord(uvec2(a.x, a.y - high * b.x), b.x), high);
    }
    // Dividing by the top 32 bits of b gives at most 1 too much.
    int top = findMSB(b.y);
    uint guess = divideByWord(shiftRightUnsigned64(a, 1), shiftLeft64(b, 31 - top).y) >> top;
    guess -= min(guess, 1u);
    uvec2 rest = subtract64(a, multiply64(uvec2(guess, 0u), b));
    return uvec2(guess + uint(!lessUnsigned64(rest, b)), 0u);
}

uvec2 remainderUnsigned64(uvec2 a, uvec2 b) {
    return subtract64(a, multiply64(divideUnsigned64(a, b), b));
}

uvec2 divideSigned64(uvec2 a, uvec2 b) {
    uvec2 magnitude = divideUnsigned64(abs64(a), abs64(b));
    return int(a.y ^ b.y) < 0 ? negate64(magnitude) : magnitude;
}

// Takes the sign of the dividend.
uvec2 remainderSigned64(uvec2 a, uvec2 b) {
    return subtract64(a, multiply64(divideSigned64(a, b), b));
}

// Takes the sign of the divisor.
uvec2 moduloSigned64(uvec2 a, uvec2 b) {
    uvec2 rest = remainderSigned64(a, b);
    return rest != uvec2(0u) && int(a.y ^ b.y) < 0 ? add64(rest, b) : rest;
}

// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
float floatFromUnsigned64(uvec2 x, uint mode) {
    return joinFloat(false, x, 0, mode);
}

// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
float floatFromSigned64(uvec2 x, uint mode) {
    return joinFloat(int(x.y) < 0, abs64(x), 0, mode);
}

// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
double doubleFromUnsigned64(uvec2 x, uint mode) {
    return joinDouble(false, uvec4(x, 0u, 0u), 0, mode);
}

// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
double doubleFromSigned64(uvec2 x, uint mode) {
    return joinDouble(int(x.y) < 0, uvec4(abs64(x), 0u, 0u), 0, mode);
}

// The float for a double's bits. The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
float floatFromDoubleBits(uvec2 bits, uint mode) {
    uint size = (bits.y & 0x7fffffffu) | min(bits.x, 1u);
    if (size >= 0x7ff00000u) {
        return uintBitsToFloat(size > 0x7ff00000u ? 0x7fffffffu : bits.y & 0xff800000u);
    }
    int exponent;
    uvec2 magnitude = splitDouble(bits, exponent);
    return joinFloat(int(bits.y) < 0, magnitude, exponent, mode);
}

// The bits of the double that equals a float.
uvec2 doubleBitsFromFloat(float x) {
    uint bits = floatBitsToUint(x);
    int exponent;
    uint significand = splitFloat(bits, exponent);
    uint biased = (bits & 0x7f800000u) == 0x7f800000u ? 0x7ffu : uint(max(exponent + 1053, 0));
    uint high = (bits & 0x80000000u) | (biased << 20) | bitfieldExtract(significand, 10, 20);
    return uvec2(significand << 22, high);
}
