//! Generated values, ends of strips, and instances of a join phase.

use crate::case::Case;
use crate::harness::{Job, Topology};

const FIRST_ID: &str = "vs_4_0
    dcl_input_sgv v0.x, vertex_id
    dcl_output o0.x
    utof o0.x, v0.x
    ret";

#[test]
fn each_way_to_cut_ends_a_strip() {
    // The first triangle covers the left pixel. One more from its last edge would cover the right.
    for (model, emit, last) in [
        ("gs_4_0", "emit", "emit_then_cut"),
        ("gs_5_0\ndcl_stream m0", "emit_stream m0", "emit_stream m0\ncut_stream m0"),
    ] {
        let corner = |x: f32, y: f32, emit: &str| {
            format!(
                "mov o0, l({x:?}, {y:?}, 0, 1.0)\nftou r0.x, v[0][0].x\niadd o1.x, r0.x, l(7)\n{emit}\n"
            )
        };
        let corners = [(-3.0, 0.0, emit), (0.0, -3.0, emit), (0.0, 3.0, last), (3.0, 0.0, emit)];
        let geometry = format!(
            "{model}
            dcl_input v[1][0].x
            dcl_temps 1
            dcl_inputprimitive point
            dcl_outputtopology trianglestrip
            dcl_output_siv o0.xyzw, position
            dcl_output_sgv o1.x, primitive_id
            dcl_maxout 4
            {}ret",
            corners.map(|(x, y, emit)| corner(x, y, emit)).concat()
        );
        let pixel = "ps_4_0
            dcl_input_ps_sgv constant v1.x, primitive_id
            dcl_output o0.xyzw
            utof o0, v1.xxxx
            ret";
        let case = Case::new(Job::draw(Topology::Points, 0..2).target(2, 1));
        for run in case.run(&[FIRST_ID, &geometry, pixel]) {
            assert_eq!(run.pixels(), [[8.0; 4], [0.0; 4]]);
        }
    }
}

#[test]
fn a_join_phase_runs_once_for_each_instance() {
    let patch = ".patch SV_TessFactor 0 o0.x float
        .patch SV_TessFactor 1 o1.x float
        .patch SV_TessFactor 2 o2.x float
        .patch SV_InsideTessFactor 0 o3.x float
        .input TEXCOORD 0 v0.x float";
    let hull = format!(
        "hs_5_0
        {patch}
        .output TEXCOORD 0 o0.x float
        hs_decls
        dcl_input_control_point_count 3
        dcl_output_control_point_count 3
        dcl_tessellator_domain domain_tri
        dcl_tessellator_partitioning partitioning_integer
        dcl_tessellator_output_primitive output_triangle_cw
        hs_join_phase
        dcl_hs_join_phase_instance_count 4
        dcl_input vJoinInstanceID
        dcl_indexrange o0.x 4
        dcl_temps 1
        mov r0.x, vJoinInstanceID.x
        mov o[r0.x + 0].x, l(1.0)
        ret"
    );
    let domain = format!(
        "ds_5_0
        {patch}
        .output SV_Position 0 o0.xyzw float
        dcl_input_control_point_count 3
        dcl_tessellator_domain domain_tri
        dcl_input vDomain.xy
        dcl_output_siv o0.xyzw, position
        mad o0.xy, vDomain.xyxx, l(4.0), l(-1.0)
        mov o0.zw, l(0, 0, 0, 1.0)
        ret"
    );
    // A factor that no instance writes is 0, which culls the patch.
    let pixel = "ps_4_0\ndcl_output o0.xyzw\nmov o0, l(1.0)\nret";
    for run in
        Case::new(Job::draw(Topology::Patches(3), 0..3)).run(&[FIRST_ID, &hull, &domain, pixel])
    {
        assert_eq!(run.pixels(), [[1.0; 4]]);
    }
}
