#version 450
#extension GL_EXT_scalar_block_layout : require

// Frustum culling. The packed spheres have a layout that OpenGL cannot declare.
struct Object { vec3 center; float radius; uint firstIndex; uint indexCount; };
struct Command { uint indexCount; uint instanceCount; uint firstIndex; int baseVertex; uint baseInstance; };

layout(local_size_x = 64) in;
layout(binding = 0) uniform Frustum { vec4 planes[6]; };
layout(binding = 1, scalar) readonly buffer Objects { Object objects[]; };
layout(binding = 2) buffer Commands { uint commandCount; Command commands[]; };

bool isVisible(Object object) {
    for (int i = 0; i < 6; i++) {
        if (dot(planes[i].xyz, object.center) + planes[i].w < -object.radius) {
            return false;
        }
    }
    return true;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= objects.length()) {
        return;
    }
    Object object = objects[index];
    if (isVisible(object)) {
        commands[atomicAdd(commandCount, 1u)] = Command(object.indexCount, 1u, object.firstIndex, 0, index);
    }
}
