#version 450

layout(constant_id = 0) const int CURVE = 1;
layout(constant_id = 1) const bool DITHER = true;
layout(binding = 0) uniform sampler2DMS scene;
layout(push_constant) uniform Camera { float exposure; };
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
    }
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int samples = textureSamples(scene);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < samples; i++) {
        vec3 light = texelFetch(scene, pixel, i).rgb * exposure;
        compress(light);
        sum += light;
    }
    color = vec4(pow(sum / float(samples), vec3(1.0 / 2.2)), 1.0);
    if (DITHER) {
        color.rgb += float((pixel.x ^ pixel.y) & 1) / 510.0;
    }
}
