//! Descriptor arrays, images without a format, and 64-bit atomics.

use glslgen::Target;

use crate::harness::Stage::Compute;
use crate::harness::{Format, Job, Resource, Sampler, Shape, Texture};
use crate::support::TARGETS;
use crate::{check, glsl};

fn row(texels: &[f32]) -> Texture {
    Texture::new(Shape::D2, Format::R32f, [texels.len() as u32, 1, 1], texels)
}

/// Each invocation takes its own element of arrays that are declared with `size`.
fn check_descriptor_arrays(size: &str) {
    let source = format!(
        "layout(local_size_x = 4) in;
        layout(binding = 0) buffer Results {{ vec4 results[]; }};
        layout(binding = 1) uniform texture2D maps[{size}];
        layout(binding = 2) uniform sampler filters[{size}];
        layout(binding = 3) uniform Constants {{ float value; }} constants[{size}];
        layout(binding = 4) buffer Counter {{ uint count; }} counters[{size}];
        layout(binding = 5, r32f) readonly uniform image2D images[{size}];
        void main() {{
            uint id = gl_LocalInvocationIndex, x = id & 1, y = id >> 1;
            results[id].x = textureLod(nonuniformEXT(sampler2D(maps[nonuniformEXT(x)],
                filters[nonuniformEXT(y)])), vec2(0.375, 0.5), 0).x;
            results[id].y = constants[nonuniformEXT(y)].value;
            results[id].z = imageLoad(images[nonuniformEXT(x)], ivec2(0)).x;
            atomicAdd(counters[nonuniformEXT(x)].count, 1 << id);
        }}"
    );
    let job = Job::compute([1, 1, 1])
        .bind(0, Resource::storage(&[0f32; 16]))
        .bind_array(1, [10.0, 20.0].map(|first| Resource::Texture(row(&[first, first + 4.0]))))
        .bind_array(2, [Sampler::NEAREST, Sampler::LINEAR].map(Resource::Sampler))
        .bind_array(3, [5f32, 6.0].map(|value| Resource::uniform(&[value; 4])))
        .bind_array(4, [0u32; 2].map(|count| Resource::storage(&[count])))
        .bind_array(5, [7.0, 8.0].map(|value| Resource::StorageImage(row(&[value]))));
    let spirv = glsl(Compute, &["EXT_nonuniform_qualifier"], &source);
    check(&[Target::Vulkan], &job, &[&spirv], |output| {
        let expected = [[10., 5., 7., 0.], [20., 5., 8., 0.], [11., 6., 7., 0.], [21., 6., 8., 0.]];
        assert_eq!(output.read::<[f32; 4]>(0), expected);
        assert_eq!([0, 1].map(|element| output.read_element::<u32>(4, element)[0]), [5, 10]);
    });
}

#[test]
fn non_uniform_indices_on_vulkan() {
    check_descriptor_arrays("2");
}

#[test]
fn descriptor_arrays_without_a_size_on_vulkan() {
    check_descriptor_arrays("");
}

#[test]
fn loads_from_images_without_a_format() {
    let source = "
        layout(binding = 0) buffer Results { vec4 results[2]; };
        layout(binding = 1) uniform image2D red;
        layout(binding = 2) readonly uniform iimage2D numbers;
        void main() {
            results[0] = imageLoad(red, ivec2(1, 0));
            results[1] = imageLoad(numbers, ivec2(0));
        }";
    let numbers = Texture::new(Shape::D2, Format::R32i, [1, 1, 1], &[-7]);
    let job = Job::compute([1, 1, 1])
        .bind(0, Resource::storage(&[9f32; 8]))
        .bind(1, Resource::StorageImage(row(&[1.5, 2.5])))
        .bind(2, Resource::StorageImage(numbers));
    let spirv = glsl(Compute, &["EXT_shader_image_load_formatted"], source);
    check(&TARGETS, &job, &[&spirv], |output| {
        assert_eq!(output.read::<[f32; 4]>(0), [[2.5, 0., 0., 1.], [-7., 0., 0., 1.]]);
    });
}

/// The operands straddle bit 32, so a narrow or wrongly signed operation shows.
fn check_long_atomics(target: Target) {
    let source = "
        layout(local_size_x = 64) in;
        layout(binding = 0) buffer Cells { uint64_t sum, most, bits, swapped; int64_t least; };
        void main() {
            int64_t id = int64_t(gl_LocalInvocationIndex);
            atomicAdd(sum, 0xfffffffful);
            atomicMax(most, uint64_t(id - 9 << 32));
            atomicOr(bits, 1ul << id);
            atomicCompSwap(swapped, 1ul << 40, 3ul << 40);
            atomicMin(least, id - 9 << 32);
        }";
    let job = Job::compute([1, 1, 1]).bind(0, Resource::storage(&[0i64, 0, 0, 1 << 40, 0]));
    let spirv = glsl(Compute, &["ARB_gpu_shader_int64", "EXT_shader_atomic_int64"], source);
    check(&[target], &job, &[&spirv], |output| {
        assert_eq!(output.read::<i64>(0), [64 * 0xffff_ffff, -1 << 32, -1, 3 << 40, -9 << 32]);
    });
}

#[test]
fn long_atomics_on_opengl() {
    check_long_atomics(Target::OpenGl);
}

#[test]
fn long_atomics_on_vulkan() {
    check_long_atomics(Target::Vulkan);
}
