//! The y flip, the depth range and the viewport transform that is off.

use glslgen::{Options, SupportBlock, Target};

use crate::harness::{Job, Stage, Topology};
use crate::scaffold::{FORWARD, assert_picture, assert_picture_with, glsl, mark, points, run};
use crate::support::{Spirv, TARGETS};

/// The centre of pixel (1, 0) of 4 by 4, with a w that is not 1.
const LOW: [f32; 4] = [-0.5, -1.5, 0.5, 2.0];
const UNFLIPPED: &[&str] = &[".#..", "....", "....", "...."];
const FLIPPED: &[&str] = &["....", "....", "....", ".#.."];
const FLIP: &str = "point_size = 1\nflip_y = true";

#[test]
fn a_flip_is_compiled_in_or_read_from_the_block() {
    let (job, stages) = (points(&[LOW], 4), [glsl(Stage::Vertex, FORWARD), mark()]);
    assert_picture(&job, &stages, "point_size = 1", UNFLIPPED);
    assert_picture(&job, &stages, FLIP, FLIPPED);
    let (file, mut block) = ("point_size = 1\nflip_y = 'block'", SupportBlock::default());
    assert_picture_with(&job, &stages, file, &block, UNFLIPPED);
    block.y_sign = -1.0;
    assert_picture_with(&job, &stages, file, &block, FLIPPED);
}

#[test]
fn every_way_out_flips_once_and_the_code_sees_its_own_position() {
    let source = "layout(location = 0) in vec4 position;
        void place(out vec4 to) { to = position; }
        void main() {
            place(gl_Position);
            if (gl_VertexIndex == 0) return;
            for (int i = 0; i < 5; i++) {
                if (gl_Position.y < 0.0) gl_Position.x += 1.0;
                if (i + 1 == gl_VertexIndex) return;
            }
        }";
    for spirv in Spirv::glsl(Stage::Vertex, source).plain_and_optimized() {
        let rows = ["....", "....", "....", ".###"];
        assert_picture(&points(&[LOW; 3], 4), &[spirv.bytes(), mark()], FLIP, &rows);
    }
}

#[test]
fn a_guest_is_flipped_too() {
    let vertex = "glslgen 1
        input position: f32x4 location(0)
        output clip: f32x4 builtin(gl_Position) address(0x70)
        entry vertex main {
            clip = position
            attribute(output, 0x74) = position.y
        }";
    assert_picture(&points(&[LOW], 4), &[vertex.into(), mark()], FLIP, FLIPPED);
}

#[test]
fn only_the_last_stage_flips() {
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out;
        void main() {
            gl_Position = gl_in[0].gl_Position;
            if (gl_in[0].gl_Position.y > 0.0) gl_Position.x = 1.5;
            EmitVertex();
        }";
    let control = "layout(vertices = 1) out;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_TessLevelOuter[0] = 1.0; gl_TessLevelOuter[1] = 1.0;
        }";
    let evaluation = "layout(isolines, point_mode) in;
        void main() { gl_Position = gl_in[0].gl_Position; }";
    let (vertex, geometry) = (glsl(Stage::Vertex, FORWARD), glsl(Stage::Geometry, geometry));
    let (control, evaluation) =
        (glsl(Stage::TessControl, control), glsl(Stage::TessEvaluation, evaluation));
    let patch = Job::draw(Topology::Patches(1), 0..1).attribute(0, &[LOW]).target(4, 4);
    let before = |stage: &str| format!("{FLIP}\nnext_stage = '{stage}'");

    let stages = [vertex.clone(), geometry.clone(), mark()];
    assert_picture(&points(&[LOW], 4), &stages, &before("geometry"), FLIPPED);
    let stages = [vertex.clone(), control.clone(), evaluation.clone(), mark()];
    assert_picture(&patch, &stages, &before("tessellation-control"), FLIPPED);
    assert_picture(&patch, &stages, &before("tessellation-evaluation"), FLIPPED);
    let stages = [vertex.clone(), control, evaluation, geometry, mark()];
    assert_picture(&patch, &stages, &before("geometry"), FLIPPED);
    assert_picture(&points(&[LOW], 4), &[vertex, mark()], &before("fragment"), FLIPPED);
}

#[test]
fn a_geometry_shader_may_keep_its_position_between_vertices() {
    let geometry = "layout(points) in; layout(points, max_vertices = 3) out;
        void next() { gl_Position.x += 1.0; EmitVertex(); }
        void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); next(); next(); }";
    let stages = [glsl(Stage::Vertex, FORWARD), glsl(Stage::Geometry, geometry), mark()];
    let file = format!("{FLIP}\nnext_stage = 'geometry'");
    assert_picture(&points(&[LOW], 4), &stages, &file, &["....", "....", "....", ".###"]);
}

#[test]
fn a_depth_range_gives_the_same_depths_and_clipping_on_both_apis() {
    // z over w; then the depth that the guest's API gives, or none where it clips.
    let cases = [
        ("zero-to-one", [(-0.25, None), (0.0, Some(0.0)), (0.25, Some(0.25)), (1.25, None)]),
        ("minus-one-to-one", [(-1.25, None), (-0.5, Some(0.25)), (0.5, Some(0.75)), (1.25, None)]),
    ];
    let stages = [glsl(Stage::Vertex, FORWARD), mark()];
    for (range, depths) in cases {
        for (z, expected) in depths {
            let corners =
                [[-2.0f32, -2.0], [6.0, -2.0], [-2.0, 6.0]].map(|[x, y]| [x, y, 2.0 * z, 2.0]);
            let job = Job::draw(Topology::Triangles, 0..3).attribute(0, &corners);
            for target in TARGETS {
                let file = format!("remap_depth = '{range}'");
                let run =
                    run(&Options::new(target), &job, &stages, &file, &SupportBlock::default());
                let [depth, _, _, marked] = run.pixels()[0];
                assert_eq!((marked > 0.0).then_some(depth), expected, "{range} {z} {target:?}");
                let is_own = (range == "zero-to-one") == (target == Target::Vulkan);
                assert_eq!(run.shaders[0].glsl().contains("gl_Position.z"), !is_own);
            }
        }
    }
}

#[test]
fn positions_can_be_in_pixels() {
    let job = Job::draw(Topology::Points, 0..2)
        .attribute(0, &[[0.5f32, 0.5, 0.0, 1.0], [6.5, 1.5, 0.0, 1.0]])
        .target(8, 2);
    let stages = [glsl(Stage::Vertex, FORWARD), mark()];
    let fixed = "point_size = 1\npixel_viewport = [8, 2]";
    assert_picture(&job, &stages, fixed, &["#.......", "......#."]);
    assert_picture(&job, &stages, &format!("{fixed}\nflip_y = true"), &["......#.", "#......."]);
    let mut block = SupportBlock::default();
    block.viewport_size = [8.0, 2.0];
    let file = "point_size = 1\npixel_viewport = 'block'";
    assert_picture_with(&job, &stages, file, &block, &["#.......", "......#."]);
}

#[test]
fn the_y_direction_can_be_in_the_block() {
    let vertex = "glslgen 1
        input position: f32x4 location(0)
        entry vertex main { gl_Position = f32x4(position.x, position.y * y_direction(), position.zw) }";
    let (job, stages) = (points(&[LOW], 4), [vertex.into(), mark()]);
    let (file, mut block) = ("point_size = 1\nnegate_y = 'block'", SupportBlock::default());
    assert_picture_with(&job, &stages, file, &block, UNFLIPPED);
    block.y_direction = -1.0;
    assert_picture_with(&job, &stages, file, &block, FLIPPED);
    assert_picture(&job, &stages, "point_size = 1\nnegate_y = true", FLIPPED);
}
