// Integers of 64 and 128 bits are vectors of words, the low one first.

uvec2 add64(uvec2 a, uvec2 b) {
    uvec2 sum = a + b;
    return uvec2(sum.x, sum.y + uint(sum.x < a.x));
}

uvec2 negate64(uvec2 x) {
    return uvec2(-x.x, ~x.y + uint(x.x == 0u));
}

uvec2 multiplyWords(uint a, uint b) {
    uvec2 product;
    umulExtended(unfolded(a), unfolded(b), product.y, product.x);
    return product;
}

int findMsb64(uvec2 x) {
    return x.y != 0u ? 32 + findMSB(x.y) : findMSB(x.x);
}

// The count is from 0 to 63.
uvec2 shiftLeft64(uvec2 x, int count) {
    x = count >= 32 ? uvec2(0u, x.x) : x;
    return (x << (count & 31)) | uvec2(0u, x.x >> 1 >> (~count & 31));
}

// Sets bit 0 if a set bit is shifted out, so that the result still rounds the right way.
uvec2 shiftRightSticky64(uvec2 x, int count) {
    count = min(count, 63);
    x = count >= 32 ? uvec2(x.y | min(x.x, 1u), 0u) : x;
    uvec2 spilled = x << 1 << (~count & 31);
    return (x >> (count & 31)) | uvec2(spilled.y | min(spilled.x, 1u), 0u);
}

uvec4 add128(uvec4 a, uvec4 b) {
    uvec2 low = add64(a.xy, b.xy);
    bool carries = low.y < a.y || (low.y == a.y && low.x < a.x);
    return uvec4(low, add64(add64(a.zw, b.zw), uvec2(uint(carries), 0u)));
}

uvec4 negate128(uvec4 x) {
    return add128(~x, uvec4(1u, 0u, 0u, 0u));
}

// Both factors are below 2^63.
uvec4 multiply128(uvec2 a, uvec2 b) {
    uvec2 middle = add64(multiplyWords(a.x, b.y), multiplyWords(a.y, b.x));
    return add128(uvec4(multiplyWords(a.x, b.x), multiplyWords(a.y, b.y)), uvec4(0u, middle, 0u));
}

// Sets bit 0 if a set bit is shifted out, so that the result still rounds the right way.
uvec4 shiftRightSticky128(uvec4 x, int count) {
    count = min(count, 127);
    x = count >= 64 ? uvec4(x.z | min(x.x | x.y, 1u), x.w, 0u, 0u) : x;
    x = (count & 32) != 0 ? uvec4(x.y | min(x.x, 1u), x.zw, 0u) : x;
    uvec4 spilled = x << 1 << (~count & 31);
    return (x >> (count & 31)) | uvec4(spilled.y | min(spilled.x, 1u), spilled.zw, 0u);
}
