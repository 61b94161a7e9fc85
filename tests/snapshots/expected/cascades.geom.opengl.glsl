#version 450

layout(triangles, invocations = 4) in;
layout(triangle_strip, max_vertices = 3) out;

layout(binding = 0, std140) uniform Cascades_geom {
    mat4 toCascade[4];
} uniforms0;

layout(location = 0) in vec2 vertexUv_geom[];
layout(location = 0) out vec2 uv;

void main() {
    vec4 corners[3] = vec4[3](vec4(0.0), vec4(0.0), vec4(0.0));
    for (int i = 0; i < 3; i++) {
        corners[i] = uniforms0.toCascade[gl_InvocationID] * gl_in[i].gl_Position;
    }
    vec2 low = min(corners[0].xy, min(corners[1].xy, corners[2].xy));
    vec2 high = max(corners[0].xy, max(corners[1].xy, corners[2].xy));
    if (any(greaterThan(low, vec2(1.0))) || any(lessThan(high, vec2(-1.0)))) {
        return;
    }
    for (int i = 0; i < 3; i++) {
        gl_Layer = gl_InvocationID;
        gl_Position = corners[i];
        uv = vertexUv_geom[i];
        EmitVertex();
    }
    EndPrimitive();
}
