#version 460

layout(constant_id = 0) const int CURVE = 1;
layout(constant_id = 1) const bool DITHER = true;

layout(push_constant, std430) uniform Camera {
    float exposure;
};

layout(set = 0, binding = 0) uniform sampler2DMS scene;

layout(location = 0) out vec4 color;

void compress(inout vec3 light) {
    switch (CURVE) {
        case 1:
            light /= light + 1.0;
            break;
        case 2:
            light = 1.0 - exp(-light);
            break;
        default:
            light = min(light, 1.0);
            break;
    }
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int samples = textureSamples(scene);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < samples; i++) {
        vec3 light = texelFetch(scene, pixel, i).xyz * exposure;
        vec3 v0 = light;
        compress(v0);
        light = v0;
        sum += light;
    }
    color = vec4(pow(sum / float(samples), vec3(0.45454547)), 1.0);
    if (DITHER) {
        color.xyz += float((pixel.x ^ pixel.y) & 1) / 510.0;
    }
}
