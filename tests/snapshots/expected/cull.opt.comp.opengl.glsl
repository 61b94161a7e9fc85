#version 450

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

layout(binding = 0, std140) uniform Frustum {
    vec4 planes[6];
};

layout(binding = 1, std430) readonly buffer Objects {
    uint words[];
} buffer1;

layout(binding = 2, std430) buffer Commands {
    uint commandCount;
    Command commands[];
};

void main() {
    int count = buffer1.words.length() / 6;
    bool neverButKeepsBufferBound = count < 0;
    if (neverButKeepsBufferBound) {
        count = int(uintBitsToFloat(buffer1.words[0]));
    }
    if (gl_GlobalInvocationID.x >= uint(count)) {
        return;
    }
    uint t0 = gl_GlobalInvocationID.x * 6u;
    vec3 t1 = uintBitsToFloat(uvec3(buffer1.words[t0], buffer1.words[t0 + 1u], buffer1.words[t0 + 2u]));
    Object t2 = Object(t1, uintBitsToFloat(buffer1.words[t0 + 3u]), buffer1.words[t0 + 4u], buffer1.words[t0 + 5u]);
    int v0 = 0;
    bool v1 = false;
    bool v2 = false;
    while (true) {
        if (v0 >= 6) {
            v1 = false;
            v2 = false;
            break;
        }
        if (dot(planes[v0].xyz, t2.center) + planes[v0].w < -t2.radius) {
            v1 = false;
            v2 = true;
            break;
        }
        v0++;
    }
    if (!v2 || v1) {
        uint t3 = atomicAdd(commandCount, 1u);
        commands[t3].indexCount = t2.indexCount;
        commands[t3].instanceCount = 1u;
        commands[t3].firstIndex = t2.firstIndex;
        commands[t3].baseVertex = 0;
        commands[t3].baseInstance = gl_GlobalInvocationID.x;
    }
}
