#version 450

layout(set = 0, binding = 0) uniform Camera { mat4 viewProjection; vec4 waterPlane; } camera;
layout(set = 1, binding = 0) readonly buffer Skeletons { mat4 joints[]; };
layout(push_constant) uniform Draw { mat4 model; uint jointsPerInstance; } draw;

layout(location = 0) in vec3 restPosition;
layout(location = 1) in vec3 restNormal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in uvec4 jointIndices;
layout(location = 4) in vec4 jointWeights;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; };

void main() {
    uint first = uint(gl_InstanceIndex) * draw.jointsPerInstance;
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; i++) {
        skin += joints[first + jointIndices[i]] * jointWeights[i];
    }
    mat4 toWorld = draw.model * skin;
    vec4 world = toWorld * vec4(restPosition, 1.0);
    position = world.xyz;
    normal = normalize(mat3(toWorld) * restNormal);
    uv = texcoord;
    gl_ClipDistance[0] = dot(world, camera.waterPlane);
    gl_Position = camera.viewProjection * world;
}
