//! Clip planes.

use glslgen::{Options, Request, SupportBlock};

use crate::harness::{Job, Stage};
use crate::scaffold::{FORWARD, assert_picture, assert_picture_with, glsl, mark, state};
use crate::support::{Source, Spirv};

fn screen(distances: u32) -> Job {
    Job::fullscreen(4, 4).clip_distances(distances)
}

#[test]
fn planes_clip_the_guests_position_and_gaps_clip_nothing() {
    let stages = [glsl(Stage::Vertex, FORWARD), mark()];
    let planes = "[clip_planes]\n0 = [1, 0, 0, 0.5]\n3 = [0, -1, 0, 0]";
    assert_picture(&screen(4), &stages, planes, &[".###", ".###", "....", "...."]);
    let flipped = format!("flip_y = true\n{planes}");
    assert_picture(&screen(4), &stages, &flipped, &["....", "....", ".###", ".###"]);

    let mut block = SupportBlock::default();
    block.clip_planes[7] = [-1.0, 0.0, 0.0, 0.0];
    let file = "clip_planes = { 7 = 'block' }";
    assert_picture_with(&screen(8), &stages, file, &block, &["##.."; 4]);
}

const OWN: &str = "layout(location = 0) in vec4 position;
    out float gl_ClipDistance[2];
    void main() {
        gl_Position = position;
        gl_ClipDistance = float[](position.x, 0.0);
        gl_ClipDistance[gl_InstanceIndex + 1] = position.y;
    }";

#[test]
fn the_shaders_own_distances_stay_beside_the_planes() {
    for spirv in Spirv::glsl(Stage::Vertex, OWN).plain_and_optimized() {
        let (stages, file) = ([spirv.bytes(), mark()], "clip_planes.2 = [-1, 0, 0, 0.5]");
        assert_picture(&screen(3), &stages, file, &["....", "....", "..#.", "..#."]);
        let shader = spirv.emit(&Options::default(), &Request::new().state(state(file)));
        assert_eq!(shader.diagnostics(), []);
    }
}

#[test]
fn a_plane_replaces_a_distance_with_a_diagnostic() {
    let (spirv, file) = (Spirv::glsl(Stage::Vertex, OWN), "clip_planes.0 = [-1, 0, 0, 0]");
    assert_picture(&screen(2), &[spirv.bytes(), mark()], file, &["....", "....", "##..", "##.."]);
    let shader = spirv.emit(&Options::default(), &Request::new().state(state(file)));
    assert_eq!(shader.diagnostics()[0].code(), "clip-distance-replaced");
}

#[test]
fn a_geometry_shader_clips_each_vertex() {
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        void main() {
            gl_Position = gl_in[0].gl_Position; EmitVertex();
            gl_Position = gl_in[1].gl_Position; EmitVertex();
            gl_Position = gl_in[2].gl_Position; EmitVertex();
        }";
    let stages = [glsl(Stage::Vertex, FORWARD), glsl(Stage::Geometry, geometry), mark()];
    let file = "next_stage = 'geometry'\nflip_y = true\nclip_planes.1 = [0, 1, 0, -0.5]";
    assert_picture(&screen(2), &stages, file, &["####", "....", "....", "...."]);
}
