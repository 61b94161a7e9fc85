#version 450

layout(binding = 0, std140) uniform Step_vert {
    vec3 gravity;
    float seconds;
    vec3 emitter;
    float lifetime;
} step_1;

layout(xfb_buffer = 0, xfb_stride = 32) out;
layout(xfb_buffer = 1, xfb_stride = 16) out;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 velocity;
layout(location = 2) in float age;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec3 next_position;
layout(location = 1, xfb_buffer = 0, xfb_offset = 16) out vec3 next_velocity;
layout(location = 2, xfb_buffer = 0, xfb_offset = 28) out float next_age;
layout(location = 3, xfb_buffer = 1, xfb_offset = 0) out vec4 capturedPosition;

float random(uint seed) {
    seed = (seed ^ (seed >> 16)) * 0x45d9f3bu;
    return float(seed >> 8) / 16777216.0;
}

void main() {
    next_age = age + step_1.seconds;
    if (next_age > step_1.lifetime) {
        float angle = 6.2831855 * random(uint(gl_VertexID));
        next_position = step_1.emitter;
        next_velocity = vec3(cos(angle), 4.0, sin(angle));
        next_age = 0.0;
    } else {
        next_velocity = velocity + step_1.gravity * step_1.seconds;
        next_position = position + next_velocity * step_1.seconds;
    }
    gl_Position = vec4(next_position, 1.0);
    capturedPosition = gl_Position;
}
