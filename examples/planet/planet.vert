#version 450

layout(set = 0, binding = 0) uniform Camera {
    mat4 viewProjection;
} camera;

layout(push_constant) uniform Body {
    vec3 center;
    float radius;
    float paletteRow;
    float glow;
    float isRing;
} body;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 tangent;
layout(location = 3) in vec2 uv;

layout(location = 0) out vec3 outPosition;
layout(location = 1) out vec3 outNormal;
layout(location = 2) out vec3 outTangent;
layout(location = 3) out vec2 outUv;

void main() {
    outPosition = body.center + body.radius * position;
    outNormal = normal;
    // The fragment shader does not read this, so linking drops the attribute.
    outTangent = tangent;
    outUv = uv;
    gl_Position = camera.viewProjection * vec4(outPosition, 1.0);
}
