// False if an operand is NaN, where != is true.
bool orderedNotEqual(genType a, genType b) {
    return !isnan(a) && !isnan(b) && a != b;
}

genBool orderedNotEqual(genVector a, genVector b) {
    genBool result;
    for (int i = 0; i < a.length(); i++) {
        result[i] = orderedNotEqual(a[i], b[i]);
    }
    return result;
}

// True if an operand is NaN, where == is false.
bool unorderedEqual(genType a, genType b) {
    return isnan(a) || isnan(b) || a == b;
}

genBool unorderedEqual(genVector a, genVector b) {
    genBool result;
    for (int i = 0; i < a.length(); i++) {
        result[i] = unorderedEqual(a[i], b[i]);
    }
    return result;
}

// True if an operand is NaN. Drivers turn !(a >= b) into a < b, which is not.
bool unorderedLess(genType a, genType b) {
    return isnan(a) || isnan(b) || a < b;
}

genBool unorderedLess(genVector a, genVector b) {
    genBool result;
    for (int i = 0; i < a.length(); i++) {
        result[i] = unorderedLess(a[i], b[i]);
    }
    return result;
}

// True if an operand is NaN. Drivers turn !(a > b) into a <= b, which is not.
bool unorderedLessEqual(genType a, genType b) {
    return isnan(a) || isnan(b) || a <= b;
}

genBool unorderedLessEqual(genVector a, genVector b) {
    genBool result;
    for (int i = 0; i < a.length(); i++) {
        result[i] = unorderedLessEqual(a[i], b[i]);
    }
    return result;
}

// NaN loses to the other operand, where min is undefined.
genType numberMin(genType a, genType b) {
    return mix(mix(min(a, b), a, isnan(b)), b, isnan(a));
}

// NaN loses to the other operand, where max is undefined.
genType numberMax(genType a, genType b) {
    return mix(mix(max(a, b), a, isnan(b)), b, isnan(a));
}

// NaN gives the lower bound, where clamp is undefined.
genType numberClamp(genType x, genType low, genType high) {
    return numberMin(numberMax(x, low), high);
}
