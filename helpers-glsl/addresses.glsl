// A 64-bit address plus index * stride, without 64-bit integers.
uvec2 offsetAddress(uvec2 address, int index, int stride) {
    int high;
    int low;
    imulExtended(index, stride, high, low);
    uint carry;
    uint sum = uaddCarry(address.x, uint(low), carry);
    return uvec2(sum, address.y + uint(high) + carry);
}
