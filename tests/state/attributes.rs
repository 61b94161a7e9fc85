//! The types of vertex attributes.

use glslgen::{ErrorKind, Host, Options, Request, SupportBlock};

use crate::harness::{Job, Stage};
use crate::scaffold::{glsl, run, state};
use crate::support::{Source, Spirv, TARGETS};

const SHOW: &str = "layout(location = 0) flat in vec4 value; layout(location = 0) out vec4 color;
    void main() { color = value; }";

fn vertex(inputs: &str, value: &str) -> Spirv {
    let source = format!(
        "layout(location = 0) in vec4 position; {inputs}
        layout(location = 0) flat out vec4 value;
        void main() {{ gl_Position = position; value = {value}; }}"
    );
    Spirv::glsl(Stage::Vertex, &source)
}

/// Draws with and without the host's scaled formats; `job` is told which.
#[track_caller]
fn assert_reads(vertex: &Spirv, types: &str, job: impl Fn(Job, bool) -> Job, expected: [f32; 4]) {
    let (file, fragment) = (format!("attributes = {{ {types} }}"), glsl(Stage::Fragment, SHOW));
    for (spirv, is_native) in vertex.plain_and_optimized().into_iter().zip([true, false]) {
        for target in TARGETS {
            let host =
                Host::portable(target).with_feature("scaled_vertex_formats", is_native).unwrap();
            let (job, stages) =
                (job(Job::fullscreen(1, 1), is_native), [spirv.bytes(), fragment.clone()]);
            let run = run(&Options::for_host(host), &job, &stages, &file, &SupportBlock::default());
            assert_eq!(run.pixels(), [expected], "{target:?} with {file}");
        }
    }
}

#[test]
fn code_of_another_type_reads_the_same_bits() {
    let floats = vertex(
        "layout(location = 1) in vec4 a;",
        "vec4(floatBitsToInt(a.xyz), floatBitsToInt(a[gl_InstanceIndex + 3]))",
    );
    let job = |job: Job, _| job.attribute(1, &[[1i32, -2, 3, 70_000]; 3]);
    assert_reads(&floats, "1 = 'int'", job, [1.0, -2.0, 3.0, 70_000.0]);
    let job = |job: Job, _| job.attribute(1, &[[1u8, 2, 3, 255]; 3]);
    assert_reads(&floats, "1 = 'uint'", job, [1.0, 2.0, 3.0, 255.0]);

    let integers = vertex("layout(location = 1) in uvec2 a;", "vec4(uintBitsToFloat(a), 0, 0)");
    let job = |job: Job, _| job.attribute(1, &[[1.5f32, -2.0]; 3]);
    assert_reads(&integers, "1 = 'float'", job, [1.5, -2.0, 0.0, 0.0]);
}

#[test]
fn scaled_integers_are_floats_with_or_without_the_hosts_formats() {
    let floats = vertex("layout(location = 1) in vec4 a;", "a");
    let signed = |job: Job, is_native| match is_native {
        true => job.scaled_attribute(1, &[[-32768i16, 7]; 3]),
        false => job.attribute(1, &[[-32768i16, 7]; 3]),
    };
    assert_reads(&floats, "1 = 'signed-scaled'", signed, [-32768.0, 7.0, 0.0, 1.0]);
    let unsigned = |job: Job, is_native| match is_native {
        true => job.scaled_attribute(1, &[[255u8, 0, 128, 3]; 3]),
        false => job.attribute(1, &[[255u8, 0, 128, 3]; 3]),
    };
    assert_reads(&floats, "1 = 'unsigned-scaled'", unsigned, [255.0, 0.0, 128.0, 3.0]);
}

#[test]
fn a_disabled_attribute_is_not_declared_and_reads_the_default() {
    let plain = vertex("layout(location = 1) in vec4 a;", "a + 2.0");
    assert_reads(&plain, "1 = 'disabled'", |job, _| job, [2.0, 2.0, 2.0, 3.0]);
    let packed = "layout(location = 1) in ivec2 a; layout(location = 1, component = 2) in ivec2 b;";
    assert_reads(
        &vertex(packed, "vec4(b, a) + 2.0"),
        "1 = 'disabled'",
        |job, _| job,
        [2.0, 3.0, 2.0, 2.0],
    );
    let shader =
        plain.emit(&Options::default(), &Request::new().state(state("attributes.1 = 'disabled'")));
    assert_eq!(Vec::from_iter(shader.reflection().inputs().map(|it| it.location())), [Some(0)]);
}

#[test]
fn each_column_and_element_has_its_own_type() {
    let job = |job: Job, _| {
        job.attribute(1, &[[5.0f32, 6.0, 7.0, 8.0]; 3]).attribute(2, &[[1u32, 2, 3, 4]; 3])
    };
    let value = "vec4(a[gl_InstanceIndex].y, floatBitsToUint(a[gl_InstanceIndex + 1].z), a[2].zw)";
    for input in ["layout(location = 1) in mat3x4 a;", "layout(location = 1) in vec4 a[3];"] {
        assert_reads(
            &vertex(input, value),
            "2 = 'uint', 3 = 'disabled'",
            job,
            [6.0, 3.0, 0.0, 1.0],
        );
    }
}

#[test]
fn a_guest_reads_typed_attributes_by_a_run_time_address() {
    let vertex = "glslgen 1
        input position: f32x4 location(0) address(0x80)
        input a: f32x4 location(1) address(0x90)
        input b: f32x4 location(2) address(0xa0)
        output value: f32x4 location(0) flat
        entry vertex main {
            let next = bitcast(gl_InstanceID):u32 * 4
            gl_Position = position
            value = f32x4(convert(attribute(input, 0x94 + next):i32):f32, attribute(input, 0xac + next), 0.0, 0.0)
        }";
    let job = Job::fullscreen(1, 1).attribute(1, &[[4i32, -5, 6, 7]; 3]);
    let (stages, file) = (
        [vertex.into(), glsl(Stage::Fragment, SHOW)],
        "attributes = { 1 = 'int', 2 = 'disabled' }",
    );
    for target in TARGETS {
        let run = run(&Options::new(target), &job, &stages, file, &SupportBlock::default());
        assert_eq!(run.pixels(), [[-5.0, 1.0, 0.0, 0.0]]);
    }
}

#[test]
fn doubles_cannot_take_the_bits_of_integers() {
    let doubles = vertex("layout(location = 1) in dvec2 wide;", "vec4(wide, wide)");
    let emit = |file| doubles.try_emit(&Options::default(), &Request::new().state(state(file)));
    assert!(emit("attributes.1 = 'float'").is_ok());
    let error = emit("attributes.1 = 'int'").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Request);
    assert!(error.to_string().contains("attribute 1 another type than \"wide\""), "{error}");
}
