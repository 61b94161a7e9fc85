// packHalf2x16 with a mode, 0: to the nearest even, 1: down, 2: up, 3: towards zero.
uint packHalves(vec2 x, uint mode) {
    uvec2 bits = floatBitsToUint(x);
    return narrowToHalf(bits.x, mode) | (narrowToHalf(bits.y, mode) << 16);
}

// An inexact sum gives its odd neighbour, which then rounds to a half as the exact sum would.
float addToOdd(float a, float b) {
    bool isFirstLarger = abs(a) >= abs(b);
    precise float sum = a + b;
    precise float lost = (isFirstLarger ? b : a) - (sum - (isFirstLarger ? a : b));
    if (isnan(lost) || isinf(sum) || lost == 0.0) {
        return sum;
    }
    return uintBitsToFloat((floatBitsToUint(sum) - uint((lost < 0.0) != (sum < 0.0))) | 1u);
}

// a * b + c on two halves in each word, rounded once. A product of halves is exact as a float.
uint fmaHalves(uint a, uint b, uint c) {
    precise vec2 product = unpackHalf2x16(a) * unpackHalf2x16(b);
    vec2 addend = unpackHalf2x16(c);
    return packHalves(vec2(addToOdd(product.x, addend.x), addToOdd(product.y, addend.y)), 0u);
}

// The lesser or the greater of two halves in each word. NaN loses to the other operand.
uint pickHalves(uint a, uint b, bool greater) {
    uvec2 x = uvec2(a & 0xffffu, a >> 16);
    uvec2 y = uvec2(b & 0xffffu, b >> 16);
    // With a negative half's other bits flipped, halves are in the order of integers.
    uvec2 xRank = x ^ (0x8000u + (x >> 15) * 0x7fffu);
    uvec2 yRank = y ^ (0x8000u + (y >> 15) * 0x7fffu);
    uvec2 picked = mix(x, y, greater ? greaterThan(yRank, xRank) : lessThan(yRank, xRank));
    picked = mix(picked, y, greaterThan(x & 0x7fffu, uvec2(0x7c00u)));
    picked = mix(picked, x, greaterThan(y & 0x7fffu, uvec2(0x7c00u)));
    return picked.x | (picked.y << 16);
}
