//! What is refused, and what is only text.

use glslgen::builder::{Builder, Builtin, Type};
use glslgen::{
    Error, ErrorKind, Options, OutputSource, Primitive, Request, Spacing, Stage, Target,
    VaryingSet, Winding,
};

use crate::kit::{read, state, text, without};
use crate::support::{Source, TARGETS};

const CAPTURES: &str = "transform_feedback.0.outputs = [{ location = 0, count = 1 }]";
const VERTEX: &str =
    "glslgen 1\noutput a: f32x2 location(0)\nentry vertex main { a = f32x2(1.0, 2.0) }";
const GEOMETRY: &str =
    "glslgen 1\nentry geometry main input(points) passthrough(gl_Position, 0) {}";

#[track_caller]
fn assert_says<T: std::fmt::Debug>(result: Result<T, Error>, words: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

#[test]
fn capture_that_the_host_cannot_do_needs_consent() {
    let request = Request::new().state(state(CAPTURES));
    for target in TARGETS {
        let plain = without(target, "transform_feedback");
        let host = plain.host.clone().unwrap().with_feature("vertex_stores", false).unwrap();
        for (source, mut options) in [(GEOMETRY, plain), (VERTEX, Options::for_host(host))] {
            assert_says(source.try_emit(&options, &request), "allow capture-dropped");
            options.allow("capture-dropped").unwrap();
            let shader = source.emit(&options, &request);
            assert_eq!(shader.diagnostics()[0].code(), "capture-dropped");
            assert!(!shader.glsl().contains("xfb") && !shader.glsl().contains("buffer"));
        }
    }
}

#[test]
fn a_stage_before_the_last_captures_nothing() {
    let request = Request::new().state(state(&format!("next_stage = 'geometry'\n{CAPTURES}")));
    let shader = VERTEX.emit(&Options::default(), &request);
    assert!(!shader.glsl().contains("xfb"));
    assert!(shader.state_dependencies().matches(&state("next_stage = 'geometry'")));
}

#[test]
fn reflection_has_each_buffers_stride() {
    let file = format!(
        "{CAPTURES}\ntransform_feedback.2 = {{ stride = 20, outputs = [{{ location = 0 }}] }}"
    );
    for options in [Options::default(), without(Target::Vulkan, "transform_feedback")] {
        let shader = VERTEX.emit(&options, &Request::new().state(state(&file)));
        let strides = [0, 1, 2, 3].map(|buffer| shader.reflection().capture_stride(buffer));
        assert_eq!(strides, [Some(4), None, Some(20), None]);
    }
}

#[test]
fn a_modules_own_capture_is_checked() {
    let cases = [
        ("f32 capture_buffer(4) capture_offset(0)", "past the end of the last buffer"),
        ("f32x4 capture_offset(4) capture_stride(16)", "a stride of 16 does not fit the 20 bytes"),
        ("f32 capture_offset(2)", "no multiple of 4"),
        ("f16 capture_offset(0)", "under 32 bits"),
        ("f32[2000000000] capture_offset(0)", "over 1024 components"),
    ];
    for (output, words) in cases {
        let source = format!(
            "glslgen 1\ndialect vulkan\noutput a: {output} location(0)\nentry vertex main captures {{}}"
        );
        assert_says(
            source.try_emit(&without(Target::Vulkan, "transform_feedback"), &Request::new()),
            words,
        );
    }
}

#[test]
fn only_a_geometry_shader_has_other_streams() {
    let request =
        Request::new().state(state(&format!("{CAPTURES}\ntransform_feedback.0.stream = 2")));
    assert_says(VERTEX.try_emit(&Options::default(), &request), "buffer 0 takes stream 2");
}

#[test]
fn a_copy_without_a_spare_location_is_past_a_limit() {
    let source =
        "glslgen 1\noutput all: f32x4[64] location(0)\nentry vertex main { all[0].x = 1.0 }";
    let error =
        source.try_emit(&Options::default(), &Request::new().state(state(CAPTURES))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains("spare locations"), "{error}");
}

#[test]
fn faults_of_a_passthrough_shader_are_named() {
    let cases = [
        (
            "entry geometry main input(points) passthrough(0) { emit_vertex() }",
            "emits nothing itself",
        ),
        ("entry geometry main passthrough(0) {}", "its input primitive"),
        ("entry geometry main input(points) passthrough() {}", "must pass some component"),
        ("entry vertex main passthrough(0) {}", "a geometry shader"),
        ("entry geometry main input(points) passthrough(0: xq) {}", "not `q`"),
        (
            "entry geometry main input(points) passthrough(gl_PointSize: y) {}",
            "it has 1 components",
        ),
        ("entry geometry main input(points) passthrough(256) {}", "the last location is 255"),
        ("entry geometry main input(points) passthrough(gl_Postion) {}", "`gl_Position`"),
        (
            "output a: f32 location(1) stream(1)\nentry geometry main input(points) passthrough(0) {}",
            "only stream 0",
        ),
    ];
    for (source, words) in cases {
        let source = format!("glslgen 1\n{source}");
        assert_says(source.try_emit(&Options::default(), &Request::new()), words);
    }
    let b = Builder::new(Stage::Geometry);
    b.set_passthrough(None, VaryingSet::default().with(OutputSource::Layer, 0..1));
    assert_says(b.finish(), "gl_Layer is no input");
}

#[test]
fn a_mask_reads_back_from_text() {
    let module = text(
        "input low: u32 [3] location(2) flat
        entry geometry main input(triangles) passthrough(gl_Position, 2: zw, gl_ClipDistance: 0x5) {}",
    );
    let written = module.to_text();
    assert!(written.contains("passthrough(2: zw, gl_Position, gl_ClipDistance: 0x5)"), "{written}");
    assert!(written.contains("u32x3[6] location(2) component(1) flat passthrough"), "{written}");
    assert_eq!(read(written.as_bytes()).to_text(), written);
}

#[test]
fn a_builder_leaves_modes_to_the_state() {
    let emit = |b: Builder, file: &str| {
        let (module, options) = (b.finish().unwrap(), Options::new(Target::Vulkan));
        assert_says(module.try_emit(&options, &Request::new()), "does not state");
        let shader = module.emit(&options, &Request::new().state(state(file)));
        crate::support::compile(&shader);
        shader.glsl().to_owned()
    };
    let b = Builder::new(Stage::Geometry);
    b.set_geometry(None, Primitive::Points, None);
    b.set(b.output(0, Type::VEC4), b.element(b.builtin_input(Builtin::Position), 1));
    b.emit_vertex(0);
    let glsl = emit(b, "topology = 'lines'\nmax_vertices = 5");
    assert!(glsl.contains("layout(lines) in;") && glsl.contains("max_vertices = 5"), "{glsl}");

    let b = Builder::new(Stage::TessellationEvaluation);
    b.set_spacing(Spacing::FractionalOdd);
    b.set_winding(Winding::Clockwise);
    let glsl = emit(b, "tessellation.domain = 'quads'");
    assert!(glsl.contains("layout(quads, fractional_odd_spacing, cw) in;"), "{glsl}");
}
