#version 450

layout(vertices = 4) out;

layout(binding = 0, std140) uniform View_tesc {
    mat4 viewProjection;
    vec3 eye;
    float detail;
} view;

layout(location = 0) in vec2 cornerUv_tesc[];
layout(location = 0) out vec2 patchUv[];
layout(location = 1) patch out float coarseness;

// Takes the sign of the divisor. GLSL's % is undefined for negative operands.
int signedModulo(int a, int b) {
    int remainder = a - b * (a / b);
    return remainder + b * max(-sign(remainder) * sign(b), int(0));
}

float edgeLevel(vec4 from, vec4 to) {
    float range = distance(view.eye, (from.xyz + to.xyz) * 0.5);
    return clamp(view.detail * distance(from, to) / range, 1.0, 64.0);
}

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    patchUv[gl_InvocationID] = cornerUv_tesc[gl_InvocationID];
    int previous = signedModulo(gl_InvocationID + 3, 4);
    gl_TessLevelOuter[gl_InvocationID] = edgeLevel(gl_in[previous].gl_Position, gl_in[gl_InvocationID].gl_Position);
    barrier();
    if (gl_InvocationID == 0) {
        gl_TessLevelInner[0] = max(gl_TessLevelOuter[1], gl_TessLevelOuter[3]);
        gl_TessLevelInner[1] = max(gl_TessLevelOuter[0], gl_TessLevelOuter[2]);
        coarseness = 6.0 - log2(gl_TessLevelInner[0]);
    }
}
