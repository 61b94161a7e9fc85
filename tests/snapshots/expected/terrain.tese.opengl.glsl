#version 450

layout(quads, fractional_even_spacing, cw) in;

const float HEIGHT_SCALE = 40.0;

layout(binding = 0, std140) uniform View_tese {
    mat4 viewProjection;
    vec3 eye;
    float detail;
} view;

layout(binding = 1) uniform sampler2D heights_tese;

layout(location = 0) in vec2 patchUv_tese[];
layout(location = 1) patch in float coarseness_tese;
layout(location = 0) out vec3 surface_position;
layout(location = 1) out vec3 surface_normal;
layout(location = 2) out vec2 surface_uv;

void main() {
    vec2 at = gl_TessCoord.xy;
    vec2 uv = mix(mix(patchUv_tese[0], patchUv_tese[1], at.x), mix(patchUv_tese[3], patchUv_tese[2], at.x), at.y);
    vec4 near = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, at.x);
    vec4 far = mix(gl_in[3].gl_Position, gl_in[2].gl_Position, at.x);
    float height = textureLod(heights_tese, uv, coarseness_tese).x;
    float east = textureLodOffset(heights_tese, uv, coarseness_tese, ivec2(1, 0)).x;
    float north = textureLodOffset(heights_tese, uv, coarseness_tese, ivec2(0, 1)).x;
    vec4 world = mix(near, far, at.y);
    precise float t0 = world.y + height * HEIGHT_SCALE;
    world.y = t0;
    surface_position = world.xyz;
    surface_normal = normalize(vec3(height - east, 1.0 / HEIGHT_SCALE, height - north));
    surface_uv = uv;
    gl_Position = view.viewProjection * world;
}
