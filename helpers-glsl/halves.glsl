// packHalf2x16 with a mode, 0: to the nearest even, 1: down, 2: up, 3: towards zero.
uint packHalves(vec2 x, uint mode) {
    uvec2 bits = floatBitsToUint(x);
    return narrowToHalf(bits.x, mode) | (narrowToHalf(bits.y, mode) << 16);
}

// unpackHalf2x16. Of a constant word, lavapipe's loses the high half and NVIDIA's the denormals.
vec2 unpackHalves(uint word) {
    uvec2 halves = uvec2(word, word >> 16);
    uvec2 size = halves & 0x7fffu;
    uvec2 bits = (size << 13) + 0x38000000u;
    bits = mix(bits, bits | 0x7f800000u, greaterThanEqual(size, uvec2(0x7c00u)));
    bits = mix(bits, floatBitsToUint(vec2(size) * (1.0 / 16777216.0)), lessThan(size, uvec2(0x400u)));
    return uintBitsToFloat(bits | ((halves & 0x8000u) << 16));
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
    precise vec2 product = unpackHalves(a) * unpackHalves(b);
    vec2 addend = unpackHalves(c);
    vec2 sum = vec2(addToOdd(product.x, addend.x), addToOdd(product.y, addend.y));
    // Drivers do not keep the sign of a zero, which is negative only if both terms are.
    uint zeros = (sum.x == 0.0 ? 0x8000u : 0u) | (sum.y == 0.0 ? 0x80000000u : 0u);
    return (packHalves(sum, 0u) & ~zeros) | ((a ^ b) & c & zeros);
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
