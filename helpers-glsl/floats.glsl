// Clamps to 0 and 1. NaN gives 0, where clamp is undefined.
genType saturate(genType x) {
    return isnan(x) || x <= genType(0) ? genType(0) : min(x, genType(1));
}

// Clamps to 0 and 1. NaN gives 0, where clamp is undefined.
genVector saturate(genVector x) {
    genVector zero = genVector(0);
    return mix(zero, min(x, genVector(1)), greaterThan(mix(x, zero, isnan(x)), zero));
}

// A denormal becomes a zero of its sign.
float flushDenormal(float x) {
    uint bits = floatBitsToUint(x);
    return uintBitsToFloat((bits & 0x7f800000u) == 0u ? bits & 0x80000000u : bits);
}

genVector flushDenormal(genVector x) {
    for (int i = 0; i < x.length(); i++) {
        x[i] = flushDenormal(x[i]);
    }
    return x;
}

// Direct3D 9's product: 0 if a factor is zero, even against NaN or infinity.
float multiplyZeroWins(float a, float b) {
    precise float product = a == 0.0 || b == 0.0 ? 0.0 : a * b;
    return product;
}

genVector multiplyZeroWins(genVector a, genVector b) {
    for (int i = 0; i < a.length(); i++) {
        a[i] = multiplyZeroWins(a[i], b[i]);
    }
    return a;
}
