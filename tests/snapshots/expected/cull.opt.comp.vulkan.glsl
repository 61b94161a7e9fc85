#version 460
#extension GL_EXT_scalar_block_layout : require

layout(local_size_x = 64) in;

struct Object {
    vec3 center;
    float radius;
    uint firstIndex;
    uint indexCount;
};

struct Command {
    uint indexCount;
    uint instanceCount;
    uint firstIndex;
    int baseVertex;
    uint baseInstance;
};

layout(set = 0, binding = 0, std140) uniform Frustum {
    vec4 planes[6];
};

layout(set = 0, binding = 1, scalar) readonly buffer Objects {
    Object objects[];
};

layout(set = 0, binding = 2, std430) buffer Commands {
    uint commandCount;
    Command commands[];
};

void main() {
    if (gl_GlobalInvocationID.x >= uint(objects.length())) {
        return;
    }
    Object t0 = objects[gl_GlobalInvocationID.x];
    int v0 = 0;
    bool v1 = false;
    bool v2 = false;
    while (true) {
        if (v0 >= 6) {
            v1 = false;
            v2 = false;
            break;
        }
        if (dot(planes[v0].xyz, t0.center) + planes[v0].w < -t0.radius) {
            v1 = false;
            v2 = true;
            break;
        }
        v0++;
    }
    if (!v2 || v1) {
        uint t1 = atomicAdd(commandCount, 1u);
        commands[t1].indexCount = t0.indexCount;
        commands[t1].instanceCount = 1u;
        commands[t1].firstIndex = t0.firstIndex;
        commands[t1].baseVertex = 0;
        commands[t1].baseInstance = gl_GlobalInvocationID.x;
    }
}
