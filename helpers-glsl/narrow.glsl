// An 8-bit integer in a 32-bit one.
genType wrap8(genType x) {
    return bitfieldExtract(x, 0, 8);
}

// A 16-bit integer in a 32-bit one.
genType wrap16(genType x) {
    return bitfieldExtract(x, 0, 16);
}

// A 16-bit float in a 32-bit one. NVIDIA's compiler would drop a pack and an unpack.
float roundToHalf(float x) {
    uint bits = floatBitsToUint(x) & 0x7fffffffu;
    if (bits < 0x38800000u) {
        bits = floatBitsToUint(roundEven(uintBitsToFloat(bits) * 16777216.0) / 16777216.0);
    } else if (bits < 0x477ff000u) {
        bits = (bits + 0xfffu + ((bits >> 13) & 1u)) & ~0x1fffu;
    } else {
        bits = max(bits, 0x7f800000u);
    }
    return uintBitsToFloat(bits | (floatBitsToUint(x) & 0x80000000u));
}

genVector roundToHalf(genVector x) {
    for (int i = 0; i < x.length(); i++) {
        x[i] = roundToHalf(x[i]);
    }
    return x;
}

// A 16-bit float in a 32-bit one, with denormals flushed to zero.
genType quantizeToHalf(genType x) {
    genType rounded = roundToHalf(x);
    genType zero = uintBitsToFloat(floatBitsToUint(x) & 0x80000000u);
    return mix(zero, rounded, genBool((floatBitsToUint(rounded) & 0x7fffffffu) / 0x38800000u));
}
