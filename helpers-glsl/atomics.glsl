// atomicMin with the sign that the word's type does not have.
genType atomicMinOtherSign(genType operand) {
    genType expected;
    genType found = genType(0);
    do {
        expected = found;
        genType wanted = genType(min(genOtherSign(expected), genOtherSign(operand)));
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return found;
}

// atomicMax with the sign that the word's type does not have.
genType atomicMaxOtherSign(genType operand) {
    genType expected;
    genType found = genType(0);
    do {
        expected = found;
        genType wanted = genType(max(genOtherSign(expected), genOtherSign(operand)));
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return found;
}

// atomicAdd on a float that is stored as a word.
float atomicAddFloatBits(float operand) {
    uint expected;
    uint found = 0u;
    do {
        expected = found;
        uint wanted = floatBitsToUint(uintBitsToFloat(expected) + operand);
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return uintBitsToFloat(found);
}

// atomicMin on a float that is stored as a word.
float atomicMinFloatBits(float operand) {
    uint expected;
    uint found = 0u;
    do {
        expected = found;
        uint wanted = floatBitsToUint(numberMin(uintBitsToFloat(expected), operand));
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return uintBitsToFloat(found);
}

// atomicMax on a float that is stored as a word.
float atomicMaxFloatBits(float operand) {
    uint expected;
    uint found = 0u;
    do {
        expected = found;
        uint wanted = floatBitsToUint(numberMax(uintBitsToFloat(expected), operand));
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return uintBitsToFloat(found);
}

// Stores part of a word, while other invocations may be storing the rest.
void storeField(uint field, int firstBit, int bitWidth) {
    atomicAnd(MEMORY, bitfieldInsert(0xffffffffu, 0u, firstBit, bitWidth));
    atomicOr(MEMORY, bitfieldInsert(0u, field, firstBit, bitWidth));
}
