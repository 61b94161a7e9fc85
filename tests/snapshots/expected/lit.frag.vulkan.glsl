#version 460

struct Light {
    vec3 position;
    float radius;
    vec3 color;
};

layout(set = 0, binding = 0, std140) uniform Scene {
    vec3 ambient;
    int lightCount;
    Light lights[8];
} scene;

layout(set = 0, binding = 1) uniform texture2D albedoMap;
layout(set = 0, binding = 2) uniform sampler linearSampler;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

float falloff(float range, float radius) {
    float fade = clamp(1.0 - range / radius, 0.0, 1.0);
    return fade * fade;
}

void main() {
    vec4 albedo = texture(sampler2D(albedoMap, linearSampler), uv);
    vec3 light = scene.ambient;
    for (int i = 0; i < scene.lightCount; i++) {
        vec3 toLight = scene.lights[i].position - position;
        float facing = max(dot(normalize(normal), normalize(toLight)), 0.0);
        light += scene.lights[i].color * facing * falloff(length(toLight), scene.lights[i].radius);
    }
    color = vec4(albedo.xyz * light, albedo.w);
}
