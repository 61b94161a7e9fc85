#extension GL_ARB_shader_ballot : enable

// readInvocationARB needs one index for all lanes, so each lane is read in turn.
#pragma helper converges
uint readLaneInTurn(uint word, uint source) {
    uint result = word;
    for (uint lane = 0u; lane < gl_SubGroupSizeARB; lane++) {
        uint candidate = readInvocationARB(word, lane);
        result = lane == source ? candidate : result;
    }
    return result;
}

#extension GL_KHR_shader_subgroup_basic : enable

#pragma helper pure
uint hostLane() {
#ifdef GL_KHR_shader_subgroup_basic
    return gl_SubgroupInvocationID;
#else
    return gl_SubGroupInvocationARB;
#endif
}

#pragma helper pure
uint hostLaneCount() {
#ifdef GL_KHR_shader_subgroup_basic
    return gl_SubgroupSize;
#else
    return gl_SubGroupSizeARB;
#endif
}

#extension GL_KHR_shader_subgroup_shuffle : enable

// Another lane's word. readInvocationARB needs one index for all lanes, so it reads each in turn.
#pragma helper converges
uint hostShuffle(uint word, uint source) {
#ifdef GL_KHR_shader_subgroup_shuffle
    return subgroupShuffle(word, source);
#else
    uint result = word;
    for (uint lane = 0u; lane < gl_SubGroupSizeARB; lane++) {
        uint candidate = readInvocationARB(word, lane);
        result = lane == source ? candidate : result;
    }
    return result;
#endif
}
