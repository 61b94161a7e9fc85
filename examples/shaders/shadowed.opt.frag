#version 450

layout(set = 0, binding = 0) uniform Sun { mat4 toCascade[4]; vec4 cascadeEnds; vec3 direction; } sun;
layout(set = 0, binding = 1) uniform sampler2DArrayShadow shadowMap;
layout(set = 1, binding = 0) uniform sampler2D albedoMap;
layout(push_constant) uniform Material { vec4 tint; float cutoff; } material;

layout(location = 0) in Surface { vec3 position; vec3 normal; vec2 uv; } surface;
layout(location = 0) out vec4 color;

int cascadeAt(float depth) {
    for (int i = 0; i < 3; i++) {
        if (depth < sun.cascadeEnds[i]) {
            return i;
        }
    }
    return 3;
}

float visibility(int cascade) {
    vec3 at = (sun.toCascade[cascade] * vec4(surface.position, 1.0)).xyz;
    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0).xy);
    float sum = 0.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            sum += texture(shadowMap, vec4(at.xy + vec2(x, y) * texel, cascade, at.z));
        }
    }
    return sum / 9.0;
}

void main() {
    vec4 albedo = texture(albedoMap, surface.uv) * material.tint;
    if (albedo.a < material.cutoff) {
        discard;
    }
    vec3 normal = normalize(gl_FrontFacing ? surface.normal : -surface.normal);
    float light = max(dot(normal, sun.direction), 0.0) * visibility(cascadeAt(gl_FragCoord.z));
    color = vec4(albedo.rgb * (0.1 + light), albedo.a);
}
