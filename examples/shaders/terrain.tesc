#version 450

layout(vertices = 4) out;
layout(binding = 0) uniform View { mat4 viewProjection; vec3 eye; float detail; } view;

layout(location = 0) in vec2 cornerUv[];
layout(location = 0) out vec2 patchUv[];
layout(location = 1) patch out float coarseness;

float edgeLevel(vec4 from, vec4 to) {
    float range = distance(view.eye, 0.5 * (from.xyz + to.xyz));
    return clamp(view.detail * distance(from, to) / range, 1.0, 64.0);
}

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    patchUv[gl_InvocationID] = cornerUv[gl_InvocationID];
    int previous = (gl_InvocationID + 3) % 4;
    gl_TessLevelOuter[gl_InvocationID] = edgeLevel(gl_in[previous].gl_Position, gl_in[gl_InvocationID].gl_Position);
    barrier();
    if (gl_InvocationID == 0) {
        gl_TessLevelInner[0] = max(gl_TessLevelOuter[1], gl_TessLevelOuter[3]);
        gl_TessLevelInner[1] = max(gl_TessLevelOuter[0], gl_TessLevelOuter[2]);
        coarseness = 6.0 - log2(gl_TessLevelInner[0]);
    }
}
