// A warp has 32 lanes. A shuffle's control word has a clamp in bits 0 to 4, and in bits 8 to 12 the
// bits of a lane's number that name its segment. This is the last lane that a lane may read, or the
// first for a shuffle up.
uint shuffleLimit(uint lane, uint control) {
    uint segment = (control >> 8) & 31u;
    return (lane & segment) | (control & 31u & ~segment);
}

// The lane at an index in a lane's own segment.
uint laneInSegment(uint lane, uint index, uint control) {
    uint segment = (control >> 8) & 31u;
    return (lane & segment) | (index & 31u & ~segment);
}

bool shuffleValid(uint lane, uint index, uint control) {
    return laneInSegment(lane, index, control) <= shuffleLimit(lane, control);
}

bool shuffleUpValid(uint lane, uint delta, uint control) {
    return int(lane) - int(delta & 31u) >= int(shuffleLimit(lane, control));
}

bool shuffleDownValid(uint lane, uint delta, uint control) {
    return lane + (delta & 31u) <= shuffleLimit(lane, control);
}

bool shuffleXorValid(uint lane, uint mask, uint control) {
    return (lane ^ (mask & 31u)) <= shuffleLimit(lane, control);
}

// The lane to read. A lane whose source is out of range reads itself.
uint shuffleSource(uint lane, uint index, uint control) {
    return shuffleValid(lane, index, control) ? laneInSegment(lane, index, control) : lane;
}

// The lane to read. A lane whose source is out of range reads itself.
uint shuffleUpSource(uint lane, uint delta, uint control) {
    return shuffleUpValid(lane, delta, control) ? lane - (delta & 31u) : lane;
}

// The lane to read. A lane whose source is out of range reads itself.
uint shuffleDownSource(uint lane, uint delta, uint control) {
    return shuffleDownValid(lane, delta, control) ? lane + (delta & 31u) : lane;
}

// The lane to read. A lane whose source is out of range reads itself.
uint shuffleXorSource(uint lane, uint mask, uint control) {
    return shuffleXorValid(lane, mask, control) ? lane ^ (mask & 31u) : lane;
}

// Each lane of a quad takes two bits of the mask, from the top: a + b, b - a, a - b or b.
float swizzleAdd(float a, float b, uint mask, uint lane) {
    uint choice = (mask >> (6u - 2u * (lane & 3u))) & 3u;
    precise float sum = (choice == 1u ? -a : a) + (choice == 2u ? -b : b);
    return choice == 3u ? b : sum;
}
