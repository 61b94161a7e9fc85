//! The size of points.

use glslgen::{Options, SupportBlock};

use crate::harness::Stage;
use crate::scaffold::{FORWARD, glsl, mark, points, run};
use crate::support::{Spirv, TARGETS};

/// Draws a point in the middle of each half of the target. Sizes must be even.
#[track_caller]
fn assert_sizes(stages: &[Vec<u8>], file: &str, block: &SupportBlock, sizes: [usize; 2]) {
    let job = points(&[[0.0, -0.5, 0.0, 1.0], [0.0, 0.5, 0.0, 1.0]], 32);
    for target in TARGETS {
        let run = run(&Options::new(target), &job, &[stages, &[mark()]].concat(), file, block);
        let pixels = run.pixels();
        let areas = pixels.chunks(512).map(|half| half.iter().filter(|it| it[3] > 0.0).count());
        assert_eq!(Vec::from_iter(areas), sizes.map(|size| size * size), "{target:?} with {file}");
    }
}

fn sizing(statement: &str) -> [Spirv; 2] {
    let source = format!(
        "layout(location = 0) in vec4 position;
        void main() {{ gl_Position = position; {statement} }}"
    );
    Spirv::glsl(Stage::Vertex, &source).plain_and_optimized()
}

#[test]
fn the_state_gives_the_size_where_the_shader_does_not() {
    let cases = [
        ("", [4, 4]),
        ("gl_PointSize = 2.0;", [2, 2]),
        ("if (position.y > 0.0) gl_PointSize = 6.0;", [4, 6]),
        ("if (position.y > 0.0) return; gl_PointSize = 6.0;", [6, 4]),
    ];
    let mut block = SupportBlock::default();
    block.point_size = 4.0;
    for (statement, sizes) in cases {
        for spirv in sizing(statement) {
            assert_sizes(&[spirv.bytes()], "point_size = 4", &SupportBlock::default(), sizes);
            assert_sizes(&[spirv.bytes()], "point_size = 'block'", &block, sizes);
        }
    }
}

#[test]
fn a_size_is_clamped_and_then_scaled() {
    let own = [sizing("gl_PointSize = position.y > 0.0 ? 100.0 : 0.5;")[0].bytes()];
    let mut block = SupportBlock::default();
    assert_sizes(&own, "point_size_range = [2, 6]", &block, [2, 6]);
    (block.point_size_range, block.render_scale) = ([4.0, 8.0], 2.0);
    assert_sizes(&own, "point_size_range = 'block'", &block, [4, 8]);
    assert_sizes(&own, "point_size_range = [2, 6]\nrender_scale = true", &block, [4, 12]);
    let file = "point_size = 9\npoint_size_range = [1, 3]\nrender_scale = true";
    assert_sizes(&[glsl(Stage::Vertex, FORWARD)], file, &block, [6, 6]);
}

#[test]
fn a_geometry_shader_scales_a_size_once_for_all_its_vertices() {
    let geometry = |statement: &str| {
        let source = format!(
            "layout(points) in; layout(points, max_vertices = 2) out;
            void main() {{
                if (gl_in[0].gl_Position.y > 0.0) return;
                {statement}
                for (int i = 0; i < 2; i++) {{
                    gl_Position = gl_in[0].gl_Position + vec4(0, i, 0, 0);
                    EmitVertex();
                }}
            }}"
        );
        [glsl(Stage::Vertex, FORWARD), glsl(Stage::Geometry, &source)]
    };
    let mut block = SupportBlock::default();
    block.render_scale = 2.0;
    let file = "next_stage = 'geometry'\nrender_scale = true\npoint_size = 3";
    assert_sizes(&geometry("gl_PointSize = 2.0;"), file, &block, [4, 4]);
    assert_sizes(&geometry(""), file, &block, [6, 6]);
}
