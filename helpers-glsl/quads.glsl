// Which of its quad's four lanes a fragment is, in the order in which derivatives subtract them.
uint quadLane(vec2 pixel) {
    vec2 parity = vec2(uvec2(pixel) & 1u);
    bool isSecondColumn = (dFdxFine(parity.x) > 0.0) == (parity.x > 0.0);
    bool isSecondRow = (dFdyFine(parity.y) > 0.0) == (parity.y > 0.0);
    return uint(isSecondColumn) | (uint(isSecondRow) << 1);
}

// The word of another lane of the quad. It goes as two halves, whose differences are exact floats.
uint quadShuffle(uint word, uint lane, uint source) {
    vec2 own = vec2(word & 0xffffu, word >> 16);
    vec2 beside = own + dFdxFine(own) * ((lane & 1u) == 0u ? 1.0 : -1.0);
    float rowSign = (lane & 2u) == 0u ? 1.0 : -1.0;
    vec2 across = own + dFdyFine(own) * rowSign;
    vec2 diagonal = beside + dFdyFine(beside) * rowSign;
    uint path = lane ^ source;
    uvec2 halves = uvec2(path == 1u ? beside : path == 2u ? across : path == 3u ? diagonal : own);
    return halves.x | (halves.y << 16);
}
