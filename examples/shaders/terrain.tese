#version 450

layout(quads, fractional_even_spacing, cw) in;
layout(binding = 0) uniform View { mat4 viewProjection; vec3 eye; float detail; } view;
layout(binding = 1) uniform sampler2D heights;
layout(constant_id = 0) const float HEIGHT_SCALE = 40.0;

layout(location = 0) in vec2 patchUv[];
layout(location = 1) patch in float coarseness;
layout(location = 0) out Surface { vec3 position; vec3 normal; vec2 uv; } surface;

void main() {
    vec2 at = gl_TessCoord.xy;
    vec2 uv = mix(mix(patchUv[0], patchUv[1], at.x), mix(patchUv[3], patchUv[2], at.x), at.y);
    vec4 near = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, at.x);
    vec4 far = mix(gl_in[3].gl_Position, gl_in[2].gl_Position, at.x);
    float height = textureLod(heights, uv, coarseness).r;
    float east = textureLodOffset(heights, uv, coarseness, ivec2(1, 0)).r;
    float north = textureLodOffset(heights, uv, coarseness, ivec2(0, 1)).r;

    precise vec4 world = mix(near, far, at.y);
    world.y += height * HEIGHT_SCALE;
    surface.position = world.xyz;
    surface.normal = normalize(vec3(height - east, 1.0 / HEIGHT_SCALE, height - north));
    surface.uv = uv;
    gl_Position = view.viewProjection * world;
}
