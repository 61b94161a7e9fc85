// Takes the sign of the dividend. GLSL's % is undefined for negative operands.
genType signedRemainder(genType a, genType b) {
    return a - b * (a / b);
}

// Takes the sign of the divisor. GLSL's % is undefined for negative operands.
genType signedModulo(genType a, genType b) {
    genType remainder = a - b * (a / b);
    return remainder + b * max(-sign(remainder) * sign(b), genType(0));
}

// Takes the sign of the dividend, where mod takes the divisor's.
genType floatRemainder(genType a, genType b) {
    return a - b * trunc(a / b);
}
