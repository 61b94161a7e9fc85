//! What becomes of primitives: streams, isolines, points, culling, layers and viewports.

use glslgen::{Host, OutputSource, PipelineState, Primitive, Request, Target};

use crate::case::{Case, FULLSCREEN};
use crate::harness::{Job, Topology};
use crate::support::TARGETS;

const CLEAR: [f32; 4] = [0.0; 4];
const UNTOUCHED: f32 = -7.0;

/// Each buffer is given as a stream and a location, of which it takes x and y.
fn capturing(job: Job, buffers: &[(u32, u32)], vertices: usize) -> Case {
    let mut state = PipelineState::default();
    for (buffer, &(stream, location)) in state.transform_feedback.iter_mut().zip(buffers) {
        buffer.stream = stream;
        buffer.capture(OutputSource::Location(location), 0..2, 0);
    }
    let untouched = vec![[UNTOUCHED; 2]; vertices];
    let mut case = Case::new(buffers.iter().fold(job, |job, _| job.capture(&untouched)));
    case.request = Request::new().state(state);
    case
}

#[test]
fn each_stream_has_its_own_registers_and_buffer() {
    let declare =
        |stream| format!("dcl_stream m{stream}\ndcl_outputtopology pointlist\ndcl_output o0.xy\n");
    let geometry = format!(
        "gs_5_0
        dcl_input_siv v[1][0].xyzw, position
        dcl_inputprimitive point
        {}
        dcl_maxout 5
        mov o0.xy, v[0][0].xyxx
        emit_stream m2
        mov o0.xy, v[0][0].zwzz
        emit_stream m0
        mov o0.xy, l(5.0, 6.0, 0, 0)
        emit_then_cut_stream m3
        mov o0.xy, v[0][0].wxww
        emit_stream m1
        cut_stream m1
        mov o0.xy, l(8.0, 9.0, 0, 0)
        emit_stream m2
        ret",
        String::from_iter((0..4).map(declare))
    );
    let job = Job::draw(Topology::Points, 0..1).attribute(0, &[[1f32, 2.0, 3.0, 4.0]]);
    let case = capturing(job, &[(0, 0), (1, 1), (2, 2), (3, 3)], 2);
    for run in case.run(&[FULLSCREEN, &geometry]) {
        let no = UNTOUCHED;
        assert_eq!(
            [0, 1, 2, 3].map(|buffer| run.captured::<f32>(buffer)),
            [[3.0, 4.0, no, no], [4.0, 1.0, no, no], [1.0, 2.0, 8.0, 9.0], [5.0, 6.0, no, no]]
        );
    }
}

/// The distinct places in the domain, in twelfths, and how many vertices the primitives have.
fn tessellate(domain: &str, primitive: &str, factors: &[f32]) -> Vec<(Vec<[i32; 2]>, usize)> {
    let edges = factors.len().min(4);
    let (mut patch, mut code) = (String::new(), String::new());
    for (at, factor) in factors.iter().enumerate() {
        let (name, index) =
            if at < edges { ("SV_TessFactor", at) } else { ("SV_InsideTessFactor", at - edges) };
        patch += &format!("\n.patch {name} {index} o{at}.x float");
        code += &format!("\nmov o{at}.x, l({factor:?})");
    }
    let hull = format!(
        "hs_5_0 {patch}
        hs_decls
        dcl_input_control_point_count 1
        dcl_output_control_point_count 0
        dcl_tessellator_domain domain_{domain}
        dcl_tessellator_partitioning partitioning_integer
        dcl_tessellator_output_primitive output_{primitive}
        hs_fork_phase {code}
        ret"
    );
    let evaluation = format!(
        "ds_5_0 {patch}
        .output SV_Position 0 o0.xyzw float
        .output PLACE 0 o1.xy float
        dcl_input_control_point_count 0
        dcl_tessellator_domain domain_{domain}
        mov o0.xyzw, l(0, 0, 0, 1.0)
        mov o1.xy, vDomain.xyxx
        ret"
    );
    let job = Job::draw(Topology::Patches(1), 0..1);
    let case = capturing(job, &[(0, 1)], 32);
    let places = |captured: Vec<[f32; 2]>| {
        let written = captured.into_iter().filter(|it| it[0] != UNTOUCHED);
        let mut all = Vec::from_iter(written.map(|it| it.map(|x| (12.0 * x).round() as i32)));
        let count = all.len();
        all.sort();
        all.dedup();
        (all, count)
    };
    case.run(&[FULLSCREEN, &hull, &evaluation]).map(|run| places(run.captured(0))).collect()
}

#[test]
fn isolines_take_their_number_from_the_first_factor() {
    let grid = Vec::from_iter([0, 4, 8, 12].into_iter().flat_map(|u| [[u, 0], [u, 6]]));
    assert_eq!(tessellate("isoline", "line", &[2.0, 3.0]), [(grid.clone(), 12), (grid, 12)]);
}

#[test]
fn a_quads_edges_are_in_the_order_of_their_factors() {
    // The edges are u = 0, v = 0, u = 1 and v = 1. Inside, u has two segments and v three.
    let mut points = vec![[0, 0], [0, 12], [12, 0], [12, 12], [6, 4], [6, 8]];
    points.extend([[6, 0], [12, 4], [12, 8], [3, 12], [6, 12], [9, 12]]);
    points.sort();
    let found = tessellate("quad", "point", &[1.0, 2.0, 3.0, 4.0, 2.0, 3.0]);
    assert_eq!(found, [(points.clone(), 12), (points, 12)]);
}

#[test]
fn a_cull_distance_drops_only_whole_primitives() {
    let pixel = "ps_4_0\ndcl_output o0.xyzw\nmov o0.xyzw, l(1.0)\nret";
    // The corners' x are -1, 3 and -1.
    for (bias, picture) in [(-2.0f32, [1.0; 4]), (-4.0, CLEAR)] {
        let vertex = format!(
            "vs_4_0
            .input POSITION 0 v0.xyzw float
            .output SV_Position 0 o0.xyzw float
            .output SV_CullDistance 0 o1.xy float
            mov o0.xyzw, v0.xyzw
            mov o1.x, l(1.0)
            add o1.y, v0.x, l({bias:?})
            ret"
        );
        for run in Case::new(Job::fullscreen(2, 1)).run(&[&vertex, pixel]) {
            assert_eq!(run.pixels(), [picture; 2]);
        }
    }
}

const ROUTED: &str = "
    .output SV_Position 0 o0.xyzw float
    .output COLOR 0 o1.x float
    .output SV_RenderTargetArrayIndex 0 o2.x uint
    .output SV_ViewportArrayIndex 0 o2.y uint";
const ROUTE: &str = "mov o1.x, l(5.0)\nmov o2.xy, l(2, 1, 0, 0)";
const SHOWS_ROUTE: &str = "ps_5_0
    .input COLOR 0 v1.x float
    .input SV_RenderTargetArrayIndex 0 v2.x uint
    .input SV_ViewportArrayIndex 0 v2.y uint
    .output SV_Target 0 o0.xyzw float
    dcl_input_ps constant v1.x
    utof o0.xy, v2.xyxx
    mov o0.zw, v1.xxxx
    ret";

#[track_caller]
fn check_route(stages: &[&str], host: impl Fn(Target) -> Host) {
    let job = Job::fullscreen(2, 1).layers(3).viewports(&[[0., 0., 1., 1.], [1., 0., 1., 1.]]);
    let (mut case, mut state) = (Case::new(job), PipelineState::default());
    state.topology = Some(Primitive::Triangles);
    case.request = Request::new().state(state);
    for target in TARGETS {
        case.options.host = Some(host(target));
        let run = case.run_shaders(case.translate(target, stages));
        assert_eq!(run.pixels(), [CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, [2.0, 1.0, 5.0, 5.0]]);
    }
}

#[test]
fn a_geometry_shader_picks_the_layer_and_the_viewport() {
    let vertex = |at| format!("mov o0.xyzw, v[{at}][0].xyzw\n{ROUTE}\nemit\n");
    let geometry = format!(
        "gs_4_0 {ROUTED}
        dcl_input_siv v[3][0].xyzw, position
        dcl_inputprimitive triangle
        dcl_outputtopology trianglestrip
        dcl_maxout 3
        {}",
        String::from_iter((0..3).map(vertex))
    );
    check_route(&[FULLSCREEN, &geometry, SHOWS_ROUTE], Host::portable);
}

#[test]
fn a_vertex_shader_picks_them_with_or_without_the_extension() {
    let vertex = format!("vs_5_0 {ROUTED}\ndcl_input v0.xyzw\nmov o0.xyzw, v0.xyzw\n{ROUTE}\nret");
    check_route(&[&vertex, SHOWS_ROUTE], Host::portable);
    let core = |target| if target == Target::Vulkan { "vulkan-1.1" } else { "opengl-4.5" };
    check_route(&[&vertex, SHOWS_ROUTE], |target| Host::named(core(target)).unwrap());
}

#[test]
fn points_are_one_pixel_wide() {
    let pixel = "ps_4_0\ndcl_output o0.xyzw\nmov o0.xyzw, l(1.0)\nret";
    let job = Job::draw(Topology::Points, 0..1).attribute(0, &[[0f32, 0.0, 0.0, 1.0]]);
    for run in Case::new(job.target(3, 1)).run(&[FULLSCREEN, pixel]) {
        assert_eq!(run.pixels(), [CLEAR, [1.0; 4], CLEAR]);
    }
}
