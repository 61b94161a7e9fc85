// An 8-bit integer in a 32-bit one.
genType wrap8(genType x) {
    return bitfieldExtract(x, 0, 8);
}

// A 16-bit integer in a 32-bit one.
genType wrap16(genType x) {
    return bitfieldExtract(x, 0, 16);
}

// A 16-bit float in a 32-bit one.
float roundToHalf(float x) {
    return unpackHalf2x16(packHalf2x16(vec2(x, 0.0))).x;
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
