#version 450

layout(binding = 0, std140) uniform Sun_frag {
    mat4 toCascade[4];
    vec4 cascadeEnds;
    vec3 direction;
} sun;

layout(binding = 64, std140) uniform Material_frag {
    vec4 tint;
    float cutoff;
} material;

layout(binding = 1) uniform sampler2DArrayShadow shadowMap_frag;
layout(binding = 16) uniform sampler2D albedoMap_frag;

layout(location = 0) in vec3 surface_position_frag;
layout(location = 1) in vec3 surface_normal_frag;
layout(location = 2) in vec2 surface_uv_frag;
layout(location = 0) out vec4 color;

void main() {
    vec4 t0 = texture(albedoMap_frag, surface_uv_frag) * material.tint;
    if (t0.w < material.cutoff) {
        discard;
    }
    int v0 = 0;
    int v1 = 0;
    bool v2 = false;
    while (true) {
        if (v0 >= 3) {
            v2 = false;
            v1 = 0;
            break;
        }
        if (gl_FragCoord.z < sun.cascadeEnds[v0]) {
            v2 = true;
            v1 = v0;
            break;
        }
        v0++;
    }
    int t1 = v2 ? v1 : 3;
    vec4 t2 = sun.toCascade[t1] * vec4(surface_position_frag, 1.0);
    vec2 t3 = 1.0 / vec2(textureSize(shadowMap_frag, 0).xy);
    float v3 = 0.0;
    for (int i = -1; i <= 1; i++) {
        float v4 = v3;
        for (int j = -1; j <= 1; j++) {
            v4 += texture(shadowMap_frag, vec4(vec3(fma(vec2(float(j), float(i)), t3, t2.xy), float(t1)), t2.z));
        }
        v3 = v4;
    }
    color = vec4(t0.xyz * fma(max(dot(normalize(gl_FrontFacing ? surface_normal_frag : -surface_normal_frag), sun.direction), 0.0), v3 * 0.11111111, 0.1), t0.w);
}
