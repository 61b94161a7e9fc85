#version 450

const int CURVE = 1;
const bool DITHER = true;

layout(binding = 64, std140) uniform Camera_frag {
    float exposure;
} push;

layout(binding = 0) uniform sampler2DMS scene_frag;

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
    int samples = textureSamples(scene_frag);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < samples; i++) {
        vec3 light = texelFetch(scene_frag, pixel, i).xyz * push.exposure;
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
