#version 450

layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 1, std430) buffer Histogram {
    uint histogram_brightest;
    uint histogram_bins[256];
};

layout(binding = 0, rgba16f) readonly uniform image2D frame;

shared uint localBins[256];

uint binOf(vec3 light) {
    float luminance = dot(light, vec3(0.2126, 0.7152, 0.0722));
    return luminance < 0.001 ? 0u : uint(clamp(log2(luminance) * 12.0 + 128.0, 1.0, 255.0));
}

void main() {
    localBins[gl_LocalInvocationIndex] = 0u;
    memoryBarrierShared();
    barrier();
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(frame)))) {
        atomicAdd(localBins[binOf(imageLoad(frame, pixel).xyz)], 1u);
    }
    memoryBarrierShared();
    barrier();
    uint count = localBins[gl_LocalInvocationIndex];
    if (count != 0u) {
        atomicAdd(histogram_bins[gl_LocalInvocationIndex], count);
        atomicMax(histogram_brightest, gl_LocalInvocationIndex);
    }
}
