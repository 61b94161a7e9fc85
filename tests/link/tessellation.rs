//! Modes, patches, and built-ins between the two tessellation stages.

use glslgen::{Host, Module, Options, Primitive, Request, Spacing, Target};

use crate::builtins::{FIVE_STAGE_PICTURE, five_stages};
use crate::harness::Stage::{TessControl, TessEvaluation};
use crate::kit::*;
use crate::support::TARGETS;

fn control(declarations: &str, body: &str) -> Module {
    let source = format!(
        "layout(vertices = 3) out; {declarations}
        void main() {{
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; {LEVELS} {body}
        }}"
    );
    glsl(TessControl, &source)
}

fn evaluation(declarations: &str, value: &str) -> Module {
    let source = format!(
        "layout(triangles) in; layout(location = 0) out vec4 value; {declarations}
        void main() {{ gl_Position = {TESSELLATED}; value = {value}; }}"
    );
    glsl(TessEvaluation, &source)
}

fn show_value() -> Module {
    fragment("layout(location = 0) in vec4 value;", "value")
}

/// The two stages as text IR, with a patch's varying and a vertex's at the same location.
pub fn pair_with_modes(dialect: &str, control_modes: &str, evaluation_modes: &str) -> [Module; 2] {
    let control = format!(
        "dialect {dialect}
        input given: f32x4[32] builtin(gl_Position)
        output position: f32x4[3] builtin(gl_Position)
        output outer: f32[4] builtin(gl_TessLevelOuter) patch
        output inner: f32[2] builtin(gl_TessLevelInner) patch
        output own: f32x2[3] location(0)
        output other: f32[3] location(1)
        output common: f32x2 location(0) patch
        entry tessellation_control main {control_modes} {{
            position[gl_InvocationID] = given[gl_InvocationID]
            outer[0] = 1.0; outer[1] = 1.0; outer[2] = 1.0; inner[0] = 1.0
            own[gl_InvocationID] = f32x2(1.0, 2.0); other[gl_InvocationID] = 9.0
            if gl_InvocationID == 0 {{ common = f32x2(3.0, 4.0) }}
        }}"
    );
    let evaluation = format!(
        "dialect {dialect}
        input given: f32x4[32] builtin(gl_Position)
        output position: f32x4 builtin(gl_Position)
        input own: f32x2[32] location(0)
        input common: f32x2 location(0) patch
        output value: f32x4 location(0)
        entry tessellation_evaluation main {evaluation_modes} {{
            position = given[0] * gl_TessCoord.x + given[1] * gl_TessCoord.y + given[2] * gl_TessCoord.z
            value = f32x4(own[1], common)
        }}"
    );
    [ir(&control), ir(&evaluation)]
}

fn pipeline([control, evaluation]: [Module; 2]) -> [Module; 4] {
    [vertex("", ""), control, evaluation, show_value()]
}

#[test]
fn a_patchs_varyings_get_locations_that_the_vertices_leave_free() {
    for dialect in ["vulkan", "guest"] {
        let stages = pipeline(pair_with_modes(dialect, "vertices(3)", "input(triangles)"));
        check_ways(&fullscreen_patch(1), &stages, &KNOWING, &[[1.0, 2.0, 3.0, 4.0]]);
        let emit = |way| try_emit(&Options::default(), &stages, &Request::new(), way).unwrap();
        assert_eq!(Vec::from_iter(emit(Way::Alone).iter().flat_map(codes)), ["location-moved"; 2]);
        assert_eq!(emit(Way::Linked).iter().flat_map(codes).next(), None);
    }
}

#[test]
fn modes_reach_the_stage_where_glsl_wants_them() {
    let modes = "input(triangles) fractional_odd_spacing cw";
    let stages = pipeline(pair_with_modes("vulkan", modes, "vertices(3)"));
    check_ways(
        &fullscreen_patch(1),
        &stages,
        &[Way::Linked, Way::WithBoth],
        &[[1.0, 2.0, 3.0, 4.0]],
    );
    let linked = link(Target::OpenGl, &stages, &Request::new());
    let [_, control, evaluation, _] = linked.shaders() else { panic!() };
    assert_eq!((codes(control), control.reflection().output_vertices()), (vec![], Some(3)));
    let reflection = evaluation.reflection();
    assert_eq!(reflection.input_primitive(), Some(Primitive::Triangles));
    assert_eq!(reflection.spacing(), Some(Spacing::FractionalOdd));
    assert!(evaluation.glsl().contains("layout(triangles, fractional_odd_spacing, cw) in;"));
}

#[test]
fn a_control_shader_keeps_what_it_reads_back() {
    // Location 0 is read back and read on as another type; 1 is only read back, and 2 is dead.
    let stages = pipeline([
        control(
            "layout(location = 0) out vec4 both[]; layout(location = 1) out float own[];
            layout(location = 2) out float dead[]; layout(location = 3) patch out vec4 sums;",
            "both[gl_InvocationID] = vec4(1, 2, 3, 4) * (gl_InvocationID + 1);
            own[gl_InvocationID] = gl_InvocationID + 5; dead[gl_InvocationID] = 77;
            barrier();
            if (gl_InvocationID == 0) sums.xy = vec2(both[2].w, own[1] + own[2]);",
        ),
        evaluation(
            "layout(location = 0) in vec2 both[]; layout(location = 1) in vec4 absent[];
            layout(location = 3) patch in vec4 sums;",
            "vec4(both[1].y, sums.xy, absent[0].w + sums.w)",
        ),
    ]);
    check_ways(&fullscreen_patch(1), &stages, &KNOWING, &[[4.0, 12.0, 13.0, 2.0]]);
    assert!(!link(Target::OpenGl, &stages, &Request::new()).shaders()[1].glsl().contains("77"));
}

#[test]
fn distances_that_a_control_shader_keeps_for_itself_leave_its_block() {
    let stages = pipeline([
        control(
            "layout(location = 0) patch out float sum;",
            "gl_out[gl_InvocationID].gl_ClipDistance[1] = gl_InvocationID + 1; barrier();
            sum = gl_out[1].gl_ClipDistance[1] + gl_out[2].gl_ClipDistance[1];",
        ),
        evaluation("layout(location = 0) patch in float sum;", "vec4(sum)"),
    ]);
    check_ways(&fullscreen_patch(1), &stages, &KNOWING, &[[5.0; 4]]);
    assert!(
        !link(Target::Vulkan, &stages, &Request::new()).shaders()[1]
            .glsl()
            .contains("gl_ClipDistance[2]")
    );
}

#[test]
fn the_evaluation_shader_reads_some_of_the_distances() {
    let stages = pipeline([
        control(
            "out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[6]; } gl_out[];",
            "for (int i = 0; i < 6; i++) gl_out[gl_InvocationID].gl_ClipDistance[i] = i + gl_InvocationID * 10;",
        ),
        evaluation(
            "in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[5]; } gl_in[];",
            "vec4(gl_in[1].gl_ClipDistance[0], gl_in[2].gl_ClipDistance[gl_PatchVerticesIn + 1], 0, 1)",
        ),
    ]);
    let ways = [Way::Linked, Way::WithBoth, Way::WithNext, Way::Alone];
    check_ways(&fullscreen_patch(1), &stages, &ways, &[[10.0, 24.0, 0.0, 1.0]]);
}

#[test]
fn opengl_needs_no_control_shader() {
    let stages = [
        vertex("layout(location = 0) out vec4 a;", "a = vec4(2);"),
        evaluation(
            "layout(location = 0) in float a[]; layout(location = 1) patch in vec4 b;",
            "a[1] + b",
        ),
        show_value(),
    ];
    let (options, job) = (Options::default(), fullscreen_patch(1));
    check_with(
        &options,
        &job,
        &stages,
        &Request::new(),
        &[Way::Linked, Way::WithBoth],
        &[[2.0, 2.0, 2.0, 3.0]],
    );
    assert!(refusal(Target::Vulkan, &stages).contains("Vulkan needs a control shader"));
}

#[test]
fn builtins_go_as_generic_varyings_where_the_host_loses_them() {
    let (stages, job) = (five_stages(), fullscreen_patch(2).clip_distances(1));
    for target in TARGETS {
        let host = Host::portable(target).with_quirk("loses_builtins_in_tessellation", true);
        let (options, request) = (Options::for_host(host.unwrap()), Request::new());
        let ways = [Way::Linked, Way::WithBoth, Way::WithNext, Way::Alone];
        check_with(&options, &job, &stages, &request, &ways, &FIVE_STAGE_PICTURE);
        for way in ways {
            let shaders = try_emit(&options, &stages, &request, way).unwrap();
            assert!(
                !shaders[1].glsl().contains("gl_out[gl_") && !shaders[2].glsl().contains("].gl_")
            );
        }
    }
}
