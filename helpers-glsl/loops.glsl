// Takes one pass from a loop's budget, so that no loop can hang the GPU.
bool isOutOfPasses(inout uint passesLeft) {
    if (passesLeft == 0u) {
        return true;
    }
    passesLeft--;
    return false;
}
