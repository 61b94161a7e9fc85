#version 460

layout(set = 0, binding = 0, std140) uniform Camera {
    mat4 viewProjection;
    vec4 waterPlane;
} camera;

layout(set = 1, binding = 0, std430) readonly buffer Skeletons {
    mat4 joints[];
};

layout(push_constant, std430) uniform Draw {
    mat4 model;
    uint jointsPerInstance;
} draw;

out gl_PerVertex {
    vec4 gl_Position;
    float gl_PointSize;
    float gl_ClipDistance[1];
    float gl_CullDistance[];
};

layout(location = 0) in vec3 restPosition;
layout(location = 1) in vec3 restNormal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in uvec4 jointIndices;
layout(location = 4) in vec4 jointWeights;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

void main() {
    uint first = uint(gl_InstanceIndex) * draw.jointsPerInstance;
    mat4 skin = mat4(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    for (int i = 0; i < 4; i++) {
        mat4 t0 = joints[first + jointIndices[i]] * jointWeights[i];
        skin = mat4(skin[0] + t0[0], skin[1] + t0[1], skin[2] + t0[2], skin[3] + t0[3]);
    }
    mat4 toWorld = draw.model * skin;
    vec4 world = toWorld * vec4(restPosition, 1.0);
    position = world.xyz;
    normal = normalize(mat3(toWorld[0].xyz, toWorld[1].xyz, toWorld[2].xyz) * restNormal);
    uv = texcoord;
    gl_ClipDistance[0] = dot(world, camera.waterPlane);
    gl_Position = camera.viewProjection * world;
}
