//! Hull, domain and geometry shaders, drawn with culling on.

use glslgen::{PipelineState, Request, Spacing, Winding};

use crate::case::{Case, FULLSCREEN, refusal};
use crate::harness::{Face, Job, Topology};
use crate::support::TARGETS;

const CLEAR: [f32; 4] = [0.0; 4];

const PIXEL: &str = "ps_5_0
    dcl_input_ps constant v1.xyzw
    dcl_output o0.xyzw
    mov o0.xyzw, v1.xyzw
    ret";

const PATCH: &str = "
    .patch SV_TessFactor 0 o0.x float
    .patch SV_TessFactor 1 o1.x float
    .patch SV_TessFactor 2 o2.x float
    .patch SV_InsideTessFactor 0 o3.x float
    .patch EXTRA 0 o0.y float
    .patch SUM 0 o4.x float";

const POINTS: &str = "hs_control_point_phase
    mov r0.x, vOutputControlPointID
    mov o0.xyzw, v[r0.x + 0][0].xyzw
    ret";

fn hull(points: &str, winding: &str) -> String {
    format!(
        "hs_5_0
        .input SV_Position 0 v0.xyzw float
        .output POINT 0 o0.xyzw float {PATCH}
        hs_decls
        dcl_input_control_point_count 3
        dcl_output_control_point_count 3
        dcl_tessellator_domain domain_tri
        dcl_tessellator_partitioning partitioning_pow2
        dcl_tessellator_output_primitive output_triangle_{winding}
        dcl_hs_max_tessfactor l(4.0)
        {points}
        hs_fork_phase
        dcl_hs_fork_phase_instance_count 3
        dcl_indexrange o0.x 3
        mov r0.x, vForkInstanceID.x
        mov o[r0.x + 0].x, l(2.0)
        retc_z r0.x
        mov o[r0.x + 0].x, l(3.0)
        ret
        hs_fork_phase
        mov o3.x, l(4.0)
        mov o0.y, vocp[1][0].y
        ret
        hs_join_phase
        add r0.x, vpc0.x, vpc1.x
        add o4.x, r0.x, vpc2.x
        ret"
    )
}

fn domain() -> String {
    format!(
        "ds_5_0
        .input POINT 0 v0.xyzw float {PATCH}
        .output SV_Position 0 o0.xyzw float
        .output TEXCOORD 1 o1.xyzw float
        dcl_input_control_point_count 3
        dcl_tessellator_domain domain_tri
        mul r0.xyzw, vDomain.xxxx, vicp[0][0].xyzw
        mad r0.xyzw, vDomain.yyyy, vicp[1][0].xyzw, r0.xyzw
        mad o0.xyzw, vDomain.zzzz, vicp[2][0].xyzw, r0.xyzw
        mov o1.xy, vpc0.xyxx
        mov o1.z, vpc4.x
        mov o1.w, vpc3.x
        ret"
    )
}

/// Over the whole target, and clockwise, which to the harness is a back face.
fn clockwise(topology: Topology, culled: Face) -> Case {
    let corners = [[-1.0f32, -1.0, 0.0, 1.0], [-1.0, 5.0, 0.0, 1.0], [5.0, -1.0, 0.0, 1.0]];
    let job = Job::draw(topology, 0..3).attribute(0, &corners);
    Case::new(job.target(2, 2).clear_color(CLEAR).cull(culled))
}

const TESSELLATED: [[f32; 4]; 4] = [[2.0, 5.0, 8.0, 4.0]; 4];

#[test]
fn a_tessellated_triangle_winds_as_its_hull_shader_says() {
    for (points, winding, culled, picture) in [
        (POINTS, "cw", Face::Front, TESSELLATED),
        (POINTS, "cw", Face::Back, [CLEAR; 4]),
        ("", "ccw", Face::Back, TESSELLATED),
    ] {
        let (hull, domain) = (hull(points, winding), domain());
        for run in clockwise(Topology::Patches(3), culled).run(&[FULLSCREEN, &hull, &domain, PIXEL])
        {
            assert_eq!(run.pixels(), picture);
        }
    }
}

#[test]
fn tessellation_stages_agree_apart_with_the_modes_in_the_state() {
    let mut state = PipelineState::default();
    state.tessellation.spacing = Some(Spacing::Equal);
    state.tessellation.winding = Some(Winding::Clockwise);
    let mut case = clockwise(Topology::Patches(3), Face::Front);
    case.request = Request::new().state(state);
    let (hull, domain) = (hull(POINTS, "cw"), domain());
    for target in TARGETS {
        let stages = [FULLSCREEN, &hull, &domain, PIXEL];
        let shaders = stages.iter().flat_map(|it| case.translate(target, &[it]));
        assert_eq!(case.run_shaders(shaders.collect()).pixels(), TESSELLATED);
    }
}

#[test]
fn a_quad_needs_no_control_points() {
    let patch = "
        .patch SV_TessFactor 0 o0.x float
        .patch SV_TessFactor 1 o1.x float
        .patch SV_TessFactor 2 o2.x float
        .patch SV_TessFactor 3 o3.x float
        .patch SV_InsideTessFactor 0 o4.x float
        .patch SV_InsideTessFactor 1 o5.x float";
    let hull = format!(
        "hs_5_0 {patch}
        hs_decls
        dcl_input_control_point_count 3
        dcl_output_control_point_count 0
        dcl_tessellator_domain domain_quad
        dcl_tessellator_partitioning partitioning_fractional_even
        dcl_tessellator_output_primitive output_triangle_cw
        hs_fork_phase
        dcl_hs_fork_phase_instance_count 6
        dcl_indexrange o0.x 6
        mov r0.x, vForkInstanceID.x
        mov o[r0.x + 0].x, l(2.0)
        ret"
    );
    // In Direct3D's domain u goes right and v down.
    let domain = format!(
        "ds_5_0 {patch}
        .output SV_Position 0 o0.xyzw float
        .output TEXCOORD 1 o1.xyzw float
        dcl_input_control_point_count 0
        dcl_tessellator_domain domain_quad
        mad o0.xy, vDomain.xyxx, l(1.0, -2.0, 0, 0), l(-1.0, 1.0, 0, 0)
        mov o0.zw, l(0, 0, 0, 1.0)
        mov o1.xyzw, vpc5.xxxx
        ret"
    );
    let job = Job::draw(Topology::Patches(3), 0..3).target(2, 2).clear_color(CLEAR);
    for run in Case::new(job.cull(Face::Front)).run(&[FULLSCREEN, &hull, &domain, PIXEL]) {
        assert_eq!(run.pixels(), [[2.0; 4], CLEAR, [2.0; 4], CLEAR]);
    }
}

/// The first instance keeps the winding, and the second, which would cover it, reverses it.
const GEOMETRY: &str = "gs_5_0
    dcl_input_siv v[3][0].xyzw, position
    dcl_input v[3][1].xyzw
    dcl_inputprimitive triangle
    dcl_gsinstances 2
    dcl_stream m0
    dcl_outputtopology trianglestrip
    dcl_output_siv o0.xyzw, position
    dcl_output o1.xyzw
    dcl_maxout 3
    utof o1.x, vGSInstanceID.x
    utof o1.y, vPrim
    mov o1.zw, v[1][1].xxxy
    iadd r0.xy, vGSInstanceID.xxxx, l(1, -2, 0, 0)
    ineg r0.y, r0.y
    mov o0.xyzw, v[0][0].xyzw
    emit_stream m0
    mov o0.xyzw, v[r0.x + 0][0].xyzw
    emit
    mov o0.xyzw, v[r0.y + 0][0].xyzw
    emit_then_cut_stream m0
    cut
    ret";

#[test]
fn each_instance_of_a_geometry_shader_has_its_own_winding() {
    for (culled, instance) in [(Face::Front, 0.0), (Face::Back, 1.0)] {
        for run in clockwise(Topology::Triangles, culled).run(&[FULLSCREEN, GEOMETRY, PIXEL]) {
            assert_eq!(run.pixels(), [[instance, 0.0, -1.0, 5.0]; 4]);
        }
    }
}

#[test]
fn patch_input_is_refused_by_name() {
    let message = refusal(&GEOMETRY.replace("primitive triangle", "primitive patch3"));
    assert!(message.contains("patch input, of 3 control points"), "{message}");
}

#[test]
fn control_points_and_patch_constants_can_fill_32_locations() {
    let lines = |count: u32, line: &dyn Fn(u32) -> String| String::from_iter((0..count).map(line));
    let patch = lines(2, &|at| format!("\n.patch SV_TessFactor {at} o{at}.x float"))
        + &lines(16, &|at| format!("\n.patch SHARED {at} o{}.x float", at + 2));
    let modes = "dcl_input_control_point_count 1\ndcl_tessellator_domain domain_isoline";
    let hull = format!(
        "hs_5_0 {patch} {}
        hs_decls
        {modes}
        dcl_output_control_point_count 1
        dcl_tessellator_partitioning partitioning_integer
        dcl_tessellator_output_primitive output_point
        hs_control_point_phase {}
        hs_fork_phase {}",
        lines(16, &|at| format!("\n.output OWN {at} o{at}.x float")),
        lines(16, &|at| format!("\nmov o{at}.x, l({}.0)", 100 * at)),
        lines(18, &|at| format!("\nmov o{at}.x, l({}.0)", at.max(1))),
    );
    let domain = format!(
        "ds_5_0 {patch} {}
        .output SV_Position 0 o0.xyzw float
        .output TEXCOORD 1 o1.xyzw float
        {modes} {}
        mov o0.xyzw, l(0, 0, 0, 1.0)
        mov o1.xyzw, r0.xxyy",
        lines(16, &|at| format!("\n.input OWN {at} v{at}.x float")),
        lines(16, &|at| format!(
            "\nadd r0.x, r0.x, vicp[0][{at}].x\nadd r0.y, r0.y, vpc{}.x",
            at + 2
        )),
    );
    let case = Case::new(Job::draw(Topology::Patches(1), 0..1));
    for run in case.run(&[FULLSCREEN, &hull, &domain, PIXEL]) {
        assert_eq!(run.pixels(), [[12000.0, 12000.0, 152.0, 152.0]]);
    }
}
