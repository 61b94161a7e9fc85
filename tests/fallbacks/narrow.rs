//! 8- and 16-bit types and the scalar packing, on a Vulkan host without their extensions.

use glslgen::{Request, Target};

use crate::harness::{Job, Resource, Stage, bytes};
use crate::hosts::{assert_lacks, codes, glsl, refusal, run, without};
use crate::support::{Source, run_shaders};

const NARROW: [&str; 3] = [
    "GL_EXT_shader_explicit_arithmetic_types_int8",
    "GL_EXT_shader_explicit_arithmetic_types_int16",
    "GL_EXT_shader_explicit_arithmetic_types_float16",
];

#[test]
fn any_missing_extension_widens_them() {
    let spirv = glsl(
        Stage::Compute,
        "#extension GL_EXT_buffer_reference : require
        layout(local_size_x = 1) in;
        layout(buffer_reference) buffer Far { uint word; int16_t short1; };
        layout(push_constant) uniform Push { Far far; u8vec4 steps; };
        layout(binding = 0) buffer Data { u8vec4 bytes; int16_t short0; float16_t real; };
        void main() {
            bytes += steps;
            short0 = short0 * far.short1;
            real += 1.5hf;
            far.short1 = -short0;
        }",
    );
    let data = [bytes(&[1u8, 2, 3, 250]), bytes(&[20_000u16, 0x6800])].concat();
    let job = Job::compute([1; 3])
        .push_constants(&[0, 0, 0x0a01_0203u32, 0])
        .addressed_buffer(0, &[7i16, 7, 2, 7])
        .bind(0, Resource::storage(&data));
    // 2048 + 1.5 rounds to the half after 2048.
    let expected = [bytes(&[4u8; 4]), bytes(&[40_000u16, 0x6801])].concat();
    for extension in NARROW {
        let run = run(&without(Target::Vulkan, &[extension]), &job, &[&spirv]);
        assert_lacks(&run, &NARROW);
        assert_eq!(run.read::<u8>(0), expected);
        assert_eq!(run.addressed::<i16>(0), [7, 7, 25_536, 7]);
    }
}

#[test]
fn narrow_varyings_widen_both_stages() {
    let vertex =
        "layout(location = 0) in vec4 position; layout(location = 0) flat out i16vec2 pair;
        void main() { gl_Position = position; pair = i16vec2(position.w * 300.0, -2) * 200s; }";
    let fragment = "layout(location = 0) flat in i16vec2 pair; layout(location = 0) out vec4 color;
        void main() { color = vec4(pair, 0, 1); }";
    let stages = [&glsl(Stage::Vertex, vertex), &glsl(Stage::Fragment, fragment)];
    let run = run(&without(Target::Vulkan, &["narrow_varyings"]), &Job::fullscreen(1, 1), &stages);
    assert_lacks(&run, &NARROW);
    assert_eq!(run.pixels(), [[-5536.0, -400.0, 0.0, 1.0]]);
}

#[test]
fn a_pipeline_cannot_specialise_them() {
    let source = "layout(local_size_x = 1) in;
        layout(constant_id = 0) const int16_t step = 1s;
        layout(binding = 0) buffer Data { int value; };
        void main() { value = int(int16_t(value) + step); }";
    let request = Request::new().specialize(0, -3i16 as u16 as u64);
    let shader = glsl(Stage::Compute, source).emit(&without(Target::Vulkan, &NARROW), &request);
    assert_eq!(codes(&shader), ["specialization-frozen"]);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[1i32])).specialize(0, 9i16);
    assert_eq!(run_shaders(&job, vec![shader]).read::<i32>(0), [-2]);
}

#[test]
fn an_address_of_bytes_alone_is_refused() {
    let source = "#extension GL_EXT_buffer_reference : require
        layout(local_size_x = 1) in;
        layout(buffer_reference, buffer_reference_align = 1) buffer Byte { uint8_t value; };
        layout(push_constant) uniform Push { Byte byte; };
        void main() { byte.value = uint8_t(1); }";
    let message = refusal(&without(Target::Vulkan, &NARROW), &glsl(Stage::Compute, source));
    assert!(message.contains("the addressed struct \"Byte\""), "{message}");
}

#[test]
fn the_scalar_packing_becomes_words() {
    let source = "#extension GL_EXT_scalar_block_layout : require
        #extension GL_EXT_buffer_reference : require
        layout(local_size_x = 1) in;
        layout(buffer_reference, scalar) buffer Far { float first; vec3 rest; };
        layout(push_constant, scalar) uniform Push { Far far; float pad; vec3 pushed; };
        layout(binding = 0, std430) uniform Tight { float weights[4]; };
        layout(binding = 1, scalar) buffer Data { vec3 points[]; };
        void main() { points[1] = points[0] * weights[2] + pushed + far.rest; }";
    let job = Job::compute([1; 3])
        .push_constants(&[0f32, 0.0, 0.0, 10.0, 20.0, 30.0, 0.0, 0.0])
        .addressed_buffer(0, &[0f32, 100.0, 200.0, 300.0])
        .bind(0, Resource::uniform(&[0f32, 1.0, 2.0, 3.0]))
        .bind(1, Resource::storage(&[1f32, 2.0, 3.0, 0.0, 0.0, 0.0]));
    let options = without(Target::Vulkan, &["GL_EXT_scalar_block_layout"]);
    let run = run(&options, &job, &[&glsl(Stage::Compute, source)]);
    assert_lacks(&run, &["scalar"]);
    assert_eq!(run.read::<f32>(1), [1.0, 2.0, 3.0, 112.0, 224.0, 336.0]);
}
