// The upper 32 bits of the 64-bit product.
uint multiplyHigh(uint a, uint b) {
    uint high;
    uint low;
    umulExtended(a, b, high, low);
    return high;
}

// The upper 32 bits of the signed 64-bit product.
int multiplyHigh(int a, int b) {
    int high;
    int low;
    imulExtended(a, b, high, low);
    return high;
}

genVector multiplyHigh(genVector a, genVector b) {
    for (int i = 0; i < a.length(); i++) {
        a[i] = multiplyHigh(a[i], b[i]);
    }
    return a;
}

// The same number. Mesa 22's mulExtended goes wrong with constants, and this hides them from it.
uint unfolded(uint x) {
    uint same = 0u;
    do {
        same = x;
    } while (false);
    return same;
}

// The same number. Mesa 22's mulExtended goes wrong with constants, and this hides them from it.
int unfolded(int x) {
    int same = 0;
    do {
        same = x;
    } while (false);
    return same;
}

genVector unfolded(genVector x) {
    for (int i = 0; i < x.length(); i++) {
        x[i] = unfolded(x[i]);
    }
    return x;
}

// Whether the sum carries out of bit 31.
bool addCarries(uint a, uint b) {
    return a + b < a;
}

// Whether the sum does not fit: it then has a sign that neither operand has.
bool addOverflows(int a, int b) {
    int sum = int(uint(a) + uint(b));
    return ((sum ^ a) & (sum ^ b)) < 0;
}

// bitfieldInsert that drops what would lie above bit 31.
genType fieldInsertClamped(genType base, genType field, uint firstBit, uint bitWidth) {
    firstBit = min(firstBit, 32u);
    return bitfieldInsert(base, field, int(firstBit), int(min(bitWidth, 32u - firstBit)));
}

// bitfieldExtract that finds the sign, or zeros, above bit 31.
genType fieldExtractClamped(genType x, uint firstBit, uint bitWidth) {
    genType shifted = x >> min(firstBit, 31u) >> uint(firstBit > 31u);
    return bitfieldExtract(shifted, 0, int(min(bitWidth, 32u)));
}
