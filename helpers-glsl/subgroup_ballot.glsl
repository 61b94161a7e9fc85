#extension GL_ARB_gpu_shader_int64 : enable
#extension GL_ARB_shader_ballot : enable
#extension GL_KHR_shader_subgroup_ballot : enable

// A bit for each active lane of the subgroup in which the condition holds.
uvec4 hostBallot(bool condition) {
#ifdef GL_KHR_shader_subgroup_ballot
    return subgroupBallot(condition);
#else
    return uvec4(unpackUint2x32(ballotARB(condition)), 0u, 0u);
#endif
}
