#version 450

struct Light {
    vec3 position;
    float radius;
    vec3 color;
};

layout(binding = 0, std140) uniform Scene_frag {
    vec3 ambient;
    int lightCount;
    Light lights[8];
} scene;

layout(binding = 1) uniform sampler2D albedoMap_frag;

layout(location = 0) in vec3 position_frag;
layout(location = 1) in vec3 normal_frag;
layout(location = 2) in vec2 uv_frag;
layout(location = 0) out vec4 color;

float falloff(float range, float radius) {
    float fade = clamp(1.0 - range / radius, 0.0, 1.0);
    return fade * fade;
}

void main() {
    vec4 albedo = texture(albedoMap_frag, uv_frag);
    vec3 light = scene.ambient;
    for (int i = 0; i < scene.lightCount; i++) {
        vec3 toLight = scene.lights[i].position - position_frag;
        float facing = max(dot(normalize(normal_frag), normalize(toLight)), 0.0);
        light += scene.lights[i].color * facing * falloff(length(toLight), scene.lights[i].radius);
    }
    color = vec4(albedo.xyz * light, albedo.w);
}
