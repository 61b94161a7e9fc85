#version 450
#extension GL_ARB_shader_draw_parameters : require

layout(binding = 0, std140) uniform Camera_vert {
    mat4 viewProjection;
    vec4 waterPlane;
} camera;

layout(binding = 8, std430) readonly buffer Skeletons_vert {
    mat4 joints[];
} buffer0;

layout(binding = 64, std140) uniform Draw_vert {
    mat4 model;
    uint jointsPerInstance;
} draw;

layout(location = 0) in vec3 restPosition;
layout(location = 1) in vec3 restNormal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in uvec4 jointIndices;
layout(location = 4) in vec4 jointWeights;
out float gl_ClipDistance[1];
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

void main() {
    uint first = uint(gl_InstanceID + gl_BaseInstanceARB) * draw.jointsPerInstance;
    mat4 skin = mat4(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    for (int i = 0; i < 4; i++) {
        mat4 t0 = buffer0.joints[first + jointIndices[i]] * jointWeights[i];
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
