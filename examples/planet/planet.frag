#version 450

struct Light {
    vec3 direction;
    vec3 color;
};

layout(set = 0, binding = 1) uniform Sky {
    float ringRadius;
    Light lights[2];
} sky;

layout(set = 1, binding = 0) uniform texture2D palette;
layout(set = 1, binding = 1) uniform sampler blending;
layout(set = 1, binding = 2) uniform sampler2D ringDensity;

layout(push_constant) uniform Body {
    vec3 center;
    float radius;
    float paletteRow;
    float glow;
    float isRing;
} body;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 3) in vec2 uv;

layout(location = 0) out vec4 color;

float densityAt(vec3 point) {
    return textureLod(ringDensity, vec2(length(point.xz) / sky.ringRadius, 0.5), 0.0).a;
}

// The planet is the unit sphere, and the rings lie in the plane y = 0.
float unshadowed(vec3 direction) {
    float toPlanet = -dot(position, direction);
    float toRings = -position.y / direction.y;
    float share = 1.0;
    if (toPlanet > 0.0) {
        share *= smoothstep(0.98, 1.04, length(position + toPlanet * direction));
    }
    if (toRings > 0.001) {
        share *= 1.0 - 0.8 * densityAt(position + toRings * direction);
    }
    return share;
}

void main() {
    bool isRing = body.isRing > 0.0;
    float alpha = isRing ? densityAt(position) : 1.0;
    vec3 light = vec3(body.glow);
    for (int i = 0; i < 2; i++) {
        vec3 direction = sky.lights[i].direction;
        float facing = isRing ? 0.8 * alpha * alpha : max(dot(normalize(normal), direction), 0.0);
        light += sky.lights[i].color * facing * unshadowed(direction);
    }
    vec3 albedo = texture(sampler2D(palette, blending), vec2(length(uv), body.paletteRow)).rgb;
    color = vec4(albedo * sqrt(light), alpha);
}
