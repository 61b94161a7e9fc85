// Clamps to the range, and NaN gives 0, where int() is undefined.
int toIntSaturated(genType x) {
    if (isnan(x)) {
        return 0;
    }
    return x >= 2147483648.0 ? 0x7fffffff : int(max(x, -2147483648.0));
}

// Clamps to the range, and NaN gives 0, where uint() is undefined.
uint toUintSaturated(genType x) {
    if (isnan(x)) {
        return 0u;
    }
    return x >= 4294967296.0 ? 0xffffffffu : uint(max(x, 0.0));
}

// The two words of a 64-bit integer. Clamps to the range, and NaN gives 0.
uvec2 toUint64Saturated(genType x) {
    if (isnan(x) || x <= 0.0) {
        return uvec2(0u);
    }
    if (x >= 18446744073709551616.0) {
        return uvec2(0xffffffffu);
    }
    precise genType high = floor(x * (1.0 / 4294967296.0));
    precise genType low = x - high * 4294967296.0;
    return uvec2(uint(low), uint(high));
}

// The two words of a signed 64-bit integer. Clamps to the range, and NaN gives 0.
uvec2 toInt64Saturated(genType x) {
    uvec2 magnitude = toUint64Saturated(abs(x));
    if (magnitude.y >= 0x80000000u) {
        return x < 0.0 ? uvec2(0u, 0x80000000u) : uvec2(0xffffffffu, 0x7fffffffu);
    }
    return x < 0.0 ? negate64(magnitude) : magnitude;
}

// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
float toFloatRounded(uint x, uint mode) {
    return joinFloat(false, uvec2(x, 0u), 0, mode);
}

// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
float toFloatRounded(int x, uint mode) {
    return joinFloat(x < 0, uvec2(x < 0 ? -uint(x) : uint(x), 0u), 0, mode);
}

// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
float toFloatRounded(double x, uint mode) {
    return floatFromDoubleBits(unpackDouble2x32(x), mode);
}

// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
float toFloatRounded(genType x, uint mode) {
    uvec2 words = uvec2(uint(x), uint(x >> 32));
    bool negative = x < genType(0);
    return joinFloat(negative, negative ? negate64(words) : words, 0, mode);
}

// The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
double toDoubleRounded(genType x, uint mode) {
    uvec2 words = uvec2(uint(x), uint(x >> 32));
    bool negative = x < genType(0);
    return joinDouble(negative, uvec4(negative ? negate64(words) : words, 0u, 0u), 0, mode);
}

// A float's bits as a half's. packHalf2x16 rounds as the driver likes, and may cancel an unpack.
uint narrowToHalf(uint bits, uint mode) {
    uint size = bits & 0x7fffffffu;
    uint signBit = (bits >> 16) & 0x8000u;
    if (size >= 0x7f800000u) {
        return size > 0x7f800000u ? 0x7fffu : signBit | 0x7c00u;
    }
    // What is too large for a half rounds like the float just below 2^16.
    uint magnitude = min(size, 0x477fffffu) - 0x38000000u;
    uint shift = 13u;
    if (size < 0x38800000u) {
        magnitude = (size & 0x7fffffu) | (size >= 0x800000u ? 0x800000u : 0u);
        shift = min(126u - (size >> 23), 31u);
    }
    uint kept = magnitude >> shift;
    return signBit | (kept + uint(roundsAway(signBit != 0u, kept, magnitude << (32u - shift), mode)));
}

// A half's bits. The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
uint toHalfRounded(float x, uint mode) {
    return narrowToHalf(floatBitsToUint(x), mode);
}

// A half's bits. The modes are 0: to the nearest even, 1: down, 2: up, 3: towards zero.
uint toHalfRounded(double x, uint mode) {
    // A first rounding to the odd neighbour does not change the second.
    return narrowToHalf(floatBitsToUint(toFloatRounded(x, 4u)), mode);
}
