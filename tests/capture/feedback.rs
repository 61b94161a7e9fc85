//! Transform feedback by the state writes the guest's bytes. For a vertex shader, storage buffers
//! get the same ones.

use glslgen::builder::{Builder, Builtin, Type};
use glslgen::{Module, Options, OutputSource, PipelineState, SupportBlock};

use crate::harness::Stage::{Fragment, Vertex};
use crate::harness::{Job, Topology};
use crate::kit::{Capture, GAP, glsl, int, read, state, text};
use crate::support::{Spirv, TARGETS};

/// Draws the points 1 and 2.
pub fn two_points<'a>(
    stages: &'a [Module],
    state: PipelineState,
    expected: &'a [&'a [f32]],
) -> Capture<'a> {
    let mut block = SupportBlock::default();
    (block.capture_first_vertex, block.capture_vertex_count) = (1, 2);
    (block.point_size, block.render_scale) = (6.0, 2.0);
    Capture { stages, state, job: Job::draw(Topology::Points, 1..3), block, expected }
}

#[track_caller]
fn assert_module_captures(module: Module, state: PipelineState, expected: &[&[f32]]) {
    let stages = [module];
    let capture = two_points(&stages, state, expected);
    capture.check_native();
    capture.check_in_storage();
}

/// `v` is 10 and then 20.
#[track_caller]
fn assert_captures(outputs: &str, stores: &str, file: &str, expected: &[&[f32]]) {
    let source = format!("{outputs}\nvoid main() {{ float v = 10 * gl_VertexIndex; {stores} }}");
    let mut state = state(file);
    state.point_size.get_or_insert(1.0.into());
    for spirv in Spirv::glsl(Vertex, &source).plain_and_optimized() {
        assert_module_captures(read(&spirv.bytes()), state.clone(), expected);
    }
}

#[test]
fn four_buffers_with_strides_gaps_and_single_components() {
    assert_captures(
        "layout(location = 0) out vec4 a; layout(location = 1) out vec2 b;",
        "a = v + vec4(0, 1, 2, 3); b = v + vec2(4, 5);",
        "[transform_feedback]
        0 = { stride = 24, outputs = [{ location = 0, offset = 4 }] }
        1.outputs = [{ location = 0, component = 2, count = 1, offset = 8 },
            { location = 1, component = 1, count = 1, offset = 0 }]
        2.outputs = [{ location = 1, count = 2 }, { location = 1, count = 2 }]
        3 = { stride = 12, outputs = [{ location = 0, component = 1, count = 2 }] }",
        &[
            &[GAP, 10., 11., 12., 13., GAP, GAP, 20., 21., 22., 23., GAP],
            &[15., GAP, 12., 25., GAP, 22.],
            &[14., 15., 14., 15., 24., 25., 24., 25.],
            &[11., 12., GAP, 21., 22., GAP, GAP, GAP, GAP],
        ],
    );
}

#[test]
fn matrices_arrays_blocks_and_packed_components_go_by_location() {
    assert_captures(
        "layout(location = 0) out mat2x3 m;
        layout(location = 2) out float list[2];
        layout(location = 2, component = 2) out vec2 beside;
        layout(location = 4) out Out { vec2 a; float b; } o;",
        "m = mat2x3(1, 2, 3, 4, 5, v); list = float[](v + 1, v + 2); beside = vec2(6, 7);
        o.a = vec2(8, 9); o.b = v + 3;",
        "[transform_feedback]
        0.outputs = [{ location = 1, component = 1, count = 2 }, { location = 2 }, { location = 5, count = 1 }]
        1.outputs = [{ location = 0, count = 3 }, { location = 1, count = 3 }]
        2.outputs = [{ location = 2, count = 1 }, { location = 3, count = 1 }]",
        &[
            &[5., 10., 11., 0., 6., 7., 13., 5., 20., 21., 0., 6., 7., 23.],
            &[1., 2., 3., 4., 5., 10., 1., 2., 3., 4., 5., 20.],
            &[11., 12., 21., 22.],
        ],
    );
}

#[test]
fn integers_and_doubles_keep_their_bits() {
    let halves = |number: f64| [0, 32].map(|at| int((number.to_bits() >> at) as i32));
    let ([a, b], [c, d]) = (halves(10.1), halves(20.1));
    let [e, f] = halves(0.3);
    assert_captures(
        "layout(location = 0) flat out ivec2 i;
        layout(location = 1) flat out dvec3 d;
        layout(location = 3) flat out double whole;",
        "i = ivec2(-gl_VertexIndex, 1); d = dvec3(1, 0.3lf, double(v) + 0.1lf); whole = 0.3lf;",
        "[transform_feedback]
        0.outputs = [{ location = 0 }, { location = 1, component = 3, count = 1 }, { location = 2, count = 2 }]
        1.outputs = [{ location = 3, count = 2 }]
        2.outputs = [{ location = 3, count = 2, offset = 4 }]",
        &[
            &[int(-1), int(1), 0., int(1), f, a, b, int(-2), int(1), 0., int(1), f, c, d],
            &[e, f, e, f],
            &[GAP, e, f, GAP, e, f],
        ],
    );
}

const BUILTINS: &str = "out gl_PerVertex {
    vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; float gl_CullDistance[1];
};";
const WRITES_BUILTINS: &str = "gl_Position = vec4(v, 2, 3, 4); gl_PointSize = v / 2;
    gl_ClipDistance[0] = 7; gl_ClipDistance[1] = v + 1; gl_CullDistance[0] = 8;
    if (v == 10) return;
    gl_Position.z = 9;";
const BUILTINS_APART: &str = "[transform_feedback]
    0.outputs = [{ builtin = 'clip-distances', count = 3 }]
    1.outputs = [{ builtin = 'position' }]
    2.outputs = [{ builtin = 'point-size' }, { builtin = 'position', component = 1, count = 1 }]
    3.outputs = [{ builtin = 'cull-distances', count = 1 }]";
const CAPTURED_APART: &[&[f32]] = &[
    &[7., 11., 0., 7., 21., 0.],
    &[10., 2., 3., 4., 20., 2., 9., 4.],
    &[5., 2., 10., 2.],
    &[8., 8.],
];
const POSITION_STATE: &str = "flip_y = true
    pixel_viewport = [8, 8]
    point_size_range = [1, 2]
    render_scale = true
    clip_planes = { 0 = [1, 0, 0, 0], 2 = [0, 1, 0, 0] }\n";

#[test]
fn builtins_go_to_any_buffer() {
    assert_captures(BUILTINS, WRITES_BUILTINS, BUILTINS_APART, CAPTURED_APART);
}

#[test]
fn builtins_share_a_buffer() {
    assert_captures(
        BUILTINS,
        WRITES_BUILTINS,
        "transform_feedback.0.outputs = [{ builtin = 'point-size' },
            { builtin = 'clip-distances', count = 2 }, { builtin = 'position', offset = 16 }]",
        &[&[5., 7., 11., GAP, 10., 2., 3., 4., 10., 7., 21., GAP, 20., 2., 9., 4.]],
    );
}

#[test]
fn the_state_does_not_change_what_is_captured() {
    for range in ["zero-to-one", "minus-one-to-one"] {
        let file = format!("remap_depth = '{range}'\n{POSITION_STATE}{BUILTINS_APART}");
        assert_captures(BUILTINS, WRITES_BUILTINS, &file, CAPTURED_APART);
    }
}

const DECORATED: &str = "
    layout(xfb_buffer = 0, xfb_stride = 24) out;
    layout(xfb_buffer = 0) out gl_PerVertex {
        layout(xfb_offset = 0) vec4 gl_Position; layout(xfb_offset = 16) float gl_PointSize;
    };
    layout(location = 0, xfb_buffer = 1, xfb_offset = 4) out mat2 m;";
const WRITES_DECORATED: &str =
    "gl_Position = vec4(v, 2, 3, 4); gl_PointSize = 5; m = mat2(v, 6, 7, 8);";

#[test]
fn nor_what_a_module_captures_by_itself() {
    let expected: &[&[f32]] = &[
        &[10., 2., 3., 4., 5., GAP, 20., 2., 3., 4., 5., GAP],
        &[GAP, 10., 6., 7., 8., GAP, 20., 6., 7., 8.],
    ];
    assert_captures(DECORATED, WRITES_DECORATED, POSITION_STATE, expected);
}

#[test]
fn the_state_takes_the_place_of_a_modules_decorations() {
    let file = "transform_feedback.0.outputs = [{ location = 1, count = 2 }]";
    assert_captures(DECORATED, WRITES_DECORATED, file, &[&[7., 8., 7., 8., GAP, GAP], &[GAP; 10]]);
}

#[test]
fn what_is_not_written_captures_its_default() {
    assert_captures(
        "layout(location = 0) out vec4 part;
        layout(location = 1) out vec4 never;
        layout(location = 2) out vec4 sometimes;",
        "part.y = v; if (v == 20) sometimes = vec4(5);",
        "[transform_feedback]
        0.outputs = [{ location = 0 }, { location = 1 }]
        1.outputs = [{ location = 2, component = 2 }, { location = 9, component = 2 }]
        2.outputs = [{ builtin = 'position', component = 2 }, { builtin = 'layer' }]",
        &[
            &[0., 10., 0., 1., 0., 0., 0., 1., 0., 20., 0., 1., 0., 0., 0., 1.],
            &[0., 1., 0., 1., 5., 5., 0., 1.],
            &[0., 1., 0., 0., 1., 0.],
        ],
    );
}

#[test]
fn the_states_point_size_stands_for_one_that_is_not_written() {
    let captures = "transform_feedback.0.outputs = [{ builtin = 'point-size' }]";
    let file = format!("point_size = 4\n{POSITION_STATE}{captures}");
    assert_captures("", "gl_Position = vec4(v);", &file, &[&[4., 4.]]);
    let mut in_block = state(captures);
    in_block.point_size = Some(glslgen::Setting::InBlock);
    let module = glsl(Vertex, "void main() { if (gl_VertexIndex == 2) gl_PointSize = 3; }");
    assert_module_captures(module, in_block, &[&[6., 3.]]);
}

#[test]
fn the_layer_and_the_viewport() {
    assert_captures(
        "#extension GL_ARB_shader_viewport_layer_array : require",
        "gl_Layer = gl_VertexIndex - 1; gl_ViewportIndex = 0;",
        "transform_feedback.0.outputs = [{ builtin = 'viewport-index' }, { builtin = 'layer' }]",
        &[&[int(0), int(0), int(0), int(1)]],
    );
}

#[test]
fn a_guest_writes_outputs_by_a_run_time_address() {
    let b = Builder::new(glslgen::Stage::Vertex);
    for location in 0..3 {
        b.map_attribute(b.output(location, Type::VEC4), 0x80 + 16 * location);
    }
    b.set(b.builtin_output(Builtin::PointSize), 1.0);
    let address = b.add(b.mul(b.as_uint(b.builtin_input(Builtin::VertexId)), 16u32), 0x84u32);
    b.set(b.output_attribute(address, None, Type::FLOAT), 7.0);
    let mut state = PipelineState::default();
    state.transform_feedback[0].capture(OutputSource::Location(1), 0..4, 0);
    state.transform_feedback[0].capture(OutputSource::Location(2), 1..4, 16);
    let expected = [0., 7., 0., 1., 0., 0., 1., 0., 0., 0., 1., 7., 0., 1.];
    assert_module_captures(b.finish().unwrap(), state, &[&expected]);
}

/// Writes `100 × location + 10 × vertex + component` to so many locations.
fn filling(locations: u32) -> Module {
    let declared = (0..locations).map(|at| format!("output o{at}: f32x4 location({at})\n"));
    let stores =
        (0..locations).map(|at| format!("o{at} = f32x4(0.0, 1.0, 2.0, 3.0) + (v + {at}00.0)\n"));
    let (declared, stores) = (String::from_iter(declared), String::from_iter(stores));
    text(&format!(
        "{declared}entry vertex main {{
            let v = convert(gl_VertexIndex):f32 * 10.0
            gl_Position = f32x4(0.0, 0.0, 0.0, 1.0); gl_PointSize = 1.0
            {stores}
        }}"
    ))
}

/// Captures y and w of so many locations, with gaps between all.
fn scattered(locations: u32) -> (PipelineState, Vec<f32>) {
    let mut state = PipelineState::default();
    let parts = || (0..locations).flat_map(|location| [(location, 1), (location, 3)]);
    for (index, (location, at)) in (0..).zip(parts()) {
        state.transform_feedback[0].capture(
            OutputSource::Location(location),
            at..at + 1,
            8 * index + 4,
        );
    }
    let record =
        |v| parts().flat_map(move |(location, at)| [GAP, (100 * location + v + at) as f32]);
    (state, record(10).chain(record(20)).collect())
}

#[test]
fn copies_share_locations_where_those_are_scarce() {
    let (state, expected) = scattered(10);
    assert_module_captures(filling(24), state, &[&expected]);
}

#[test]
fn copies_take_the_locations_that_the_next_stage_does_not_read() {
    let fragment = "layout(location = 1) in vec4 read; layout(location = 0) out vec4 color;
        void main() { color = read; }";
    let (stages, (state, expected)) = ([filling(32), glsl(Fragment, fragment)], scattered(4));
    for target in TARGETS {
        let run =
            two_points(&stages, state.clone(), &[&expected]).check_on(&Options::new(target), true);
        assert_eq!(run.pixels(), [[120., 121., 122., 123.]]);
    }
}

#[test]
fn narrow_numbers_are_widened() {
    let stages = [text(
        "output half: f16x2 location(0)
        output short: i16 location(1) flat
        entry vertex main { gl_PointSize = 1.0; half = f16x2(0.5, 3.0); short = -2 }",
    )];
    let file = "transform_feedback.0.outputs = [{ location = 0, component = 1 }, { location = 1, count = 1 }]";
    let expected = [[3., 0., 1., int(-2)]; 2];
    two_points(&stages, state(file), &[expected.as_flattened()])
        .check_on(&Options::default(), false);
}
