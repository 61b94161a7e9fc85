#version 450

// One step of a particle system, captured by transform feedback.
layout(binding = 0) uniform Step { vec3 gravity; float seconds; vec3 emitter; float lifetime; } step;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 velocity;
layout(location = 2) in float age;

layout(location = 0, xfb_buffer = 0, xfb_stride = 32) out Particle {
    layout(xfb_offset = 0) vec3 position;
    layout(xfb_offset = 16) vec3 velocity;
    layout(xfb_offset = 28) float age;
} next;
layout(xfb_buffer = 1) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };

float random(uint seed) {
    seed = (seed ^ (seed >> 16)) * 0x45d9f3bu;
    return float(seed >> 8) / 16777216.0;
}

void main() {
    next.age = age + step.seconds;
    if (next.age > step.lifetime) {
        float angle = 6.2831853 * random(uint(gl_VertexIndex));
        next.position = step.emitter;
        next.velocity = vec3(cos(angle), 4.0, sin(angle));
        next.age = 0.0;
    } else {
        next.velocity = velocity + step.gravity * step.seconds;
        next.position = position + next.velocity * step.seconds;
    }
    gl_Position = vec4(next.position, 1.0);
}
