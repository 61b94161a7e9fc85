#version 460

layout(quads, fractional_even_spacing, cw) in;

layout(constant_id = 0) const float HEIGHT_SCALE = 40.0;

layout(set = 0, binding = 0, std140) uniform View {
    mat4 viewProjection;
    vec3 eye;
    float detail;
} view;

layout(set = 0, binding = 1) uniform sampler2D heights;

in gl_PerVertex {
    vec4 gl_Position;
    float gl_PointSize;
    float gl_ClipDistance[];
    float gl_CullDistance[];
} gl_in[];

out gl_PerVertex {
    vec4 gl_Position;
    float gl_PointSize;
    float gl_ClipDistance[];
    float gl_CullDistance[];
};

layout(location = 0) in vec2 patchUv[];
layout(location = 1) patch in float coarseness;
layout(location = 0) out vec3 surface_position;
layout(location = 1) out vec3 surface_normal;
layout(location = 2) out vec2 surface_uv;

void main() {
    vec2 at = gl_TessCoord.xy;
    vec2 uv = mix(mix(patchUv[0], patchUv[1], at.x), mix(patchUv[3], patchUv[2], at.x), at.y);
    vec4 near = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, at.x);
    vec4 far = mix(gl_in[3].gl_Position, gl_in[2].gl_Position, at.x);
    float height = textureLod(heights, uv, coarseness).x;
    float east = textureLodOffset(heights, uv, coarseness, ivec2(1, 0)).x;
    float north = textureLodOffset(heights, uv, coarseness, ivec2(0, 1)).x;
    vec4 world = mix(near, far, at.y);
    precise float t0 = world.y + height * HEIGHT_SCALE;
    world.y = t0;
    surface_position = world.xyz;
    surface_normal = normalize(vec3(height - east, 1.0 / HEIGHT_SCALE, height - north));
    surface_uv = uv;
    gl_Position = view.viewProjection * world;
}
