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
    // From a guess of 0, Mesa would simplify the first sum, and 0 + -0 would be -0.
    uint found = atomicCompSwap(MEMORY, 0u, 0u);
    do {
        expected = found;
        precise float sum = uintBitsToFloat(expected) + operand;
        uint wanted = floatBitsToUint(sum);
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

// Counts up, and starts again from 0 once the operand is reached.
uint atomicIncrementWrap(uint operand) {
    uint expected;
    uint found = 0u;
    do {
        expected = found;
        uint wanted = expected >= operand ? 0u : expected + 1u;
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return found;
}

// Counts down, and starts again from the operand at 0 or above the operand.
uint atomicDecrementWrap(uint operand) {
    uint expected;
    uint found = 0u;
    do {
        expected = found;
        uint wanted = expected == 0u || expected > operand ? operand : expected - 1u;
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return found;
}

// atomicAdd on the two halves in a word.
uint atomicAddHalves(uint operand) {
    uint expected;
    // From a guess of 0, Mesa would simplify the first sum, and 0 + -0 would be -0.
    uint found = atomicCompSwap(MEMORY, 0u, 0u);
    do {
        expected = found;
        precise vec2 sum = unpackHalves(expected) + unpackHalves(operand);
        uint wanted = packHalves(sum, 0u);
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return found;
}

// atomicMin on the two halves in a word.
uint atomicMinHalves(uint operand) {
    uint expected;
    uint found = 0u;
    do {
        expected = found;
        uint wanted = pickHalves(expected, operand, false);
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return found;
}

// atomicMax on the two halves in a word.
uint atomicMaxHalves(uint operand) {
    uint expected;
    uint found = 0u;
    do {
        expected = found;
        uint wanted = pickHalves(expected, operand, true);
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
    return found;
}

// Stores part of a word in one step, while other invocations may be using the rest.
void storeField(uint field, int firstBit, int bitWidth) {
    uint expected;
    uint found = 0u;
    do {
        expected = found;
        uint wanted = bitfieldInsert(expected, field, firstBit, bitWidth);
        found = atomicCompSwap(MEMORY, expected, wanted);
    } while (found != expected);
}
