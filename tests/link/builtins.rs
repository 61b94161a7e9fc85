//! `gl_PerVertex`, the distances and the primitive's number.

use glslgen::{Module, Options, PipelineState, Request, Target};

use crate::harness::Stage::{TessControl, TessEvaluation};
use crate::harness::{Job, Topology};
use crate::kit::*;
use crate::support::TARGETS;

/// Each stage declares other members, and other sizes for its distances.
pub fn five_stages() -> [Module; 5] {
    let control = format!(
        "layout(vertices = 3) out;
        in gl_PerVertex {{ vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; }} gl_in[];
        out gl_PerVertex {{ vec4 gl_Position; float gl_PointSize; float gl_CullDistance[1]; }} gl_out[];
        void main() {{
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_out[gl_InvocationID].gl_PointSize = gl_in[0].gl_PointSize + gl_in[1].gl_ClipDistance[1];
            gl_out[gl_InvocationID].gl_CullDistance[0] = 4;
            {LEVELS}
        }}"
    );
    let evaluation = format!(
        "layout(triangles) in;
        in gl_PerVertex {{ vec4 gl_Position; float gl_PointSize; }} gl_in[];
        out gl_PerVertex {{ vec4 gl_Position; }};
        layout(location = 0) out float size;
        void main() {{ gl_Position = {TESSELLATED}; size = gl_in[1].gl_PointSize; }}"
    );
    [
        vertex(
            "out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[3]; };",
            "gl_PointSize = 2; gl_ClipDistance[0] = 9; gl_ClipDistance[1] = 5; gl_ClipDistance[2] = 9;",
        ),
        glsl(TessControl, &control),
        glsl(TessEvaluation, &evaluation),
        geometry(
            "in gl_PerVertex { vec4 gl_Position; } gl_in[];
            out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; };
            layout(location = 0) in float size[]; layout(location = 0) out float value;",
            "gl_ClipDistance[0] = -gl_Position.x; value = size[i];",
        ),
        fragment("layout(location = 0) in float value;", "vec4(value, gl_ClipDistance[0], 0, 1)"),
    ]
}

pub const FIVE_STAGE_PICTURE: [[f32; 4]; 2] = [[7.0, 0.5, 0.0, 1.0], [0.0; 4]];

#[test]
fn five_stages_with_different_members_draw_in_every_way() {
    let (stages, job) = (five_stages(), fullscreen_patch(2).clip_distances(1));
    let ways = [Way::Linked, Way::WithBoth, Way::WithNext, Way::Alone];
    check_ways(&job, &stages, &ways, &FIVE_STAGE_PICTURE);
    check_with(
        &separable(),
        &job.separable(),
        &stages,
        &Request::new(),
        &ways,
        &FIVE_STAGE_PICTURE,
    );
}

#[test]
fn linked_blocks_have_the_same_members_and_sizes() {
    let linked = link(Target::Vulkan, &five_stages(), &Request::new());
    let block = |index: usize, direction: &str| {
        let text = linked.shaders()[index].glsl();
        text.split_once(&format!("{direction} gl_PerVertex {{"))
            .unwrap()
            .1
            .split_once('}')
            .unwrap()
            .0
    };
    for index in 0..3 {
        assert_eq!(block(index, "out"), block(index + 1, "in"));
    }
    assert!(block(0, "out").contains("gl_ClipDistance[3]"));
}

#[test]
fn unwritten_distances_are_0_and_points_have_size_1() {
    let stages = [
        vertex("", "gl_ClipDistance[0] = 3;"),
        geometry(
            "in gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[3]; float gl_CullDistance[1]; } gl_in[];
            layout(location = 0) out vec4 value;",
            "int n = int(gl_Position.w);
            value = vec4(gl_in[i].gl_ClipDistance[n - 1], gl_in[i].gl_ClipDistance[n + 1], gl_in[i].gl_CullDistance[0], gl_in[i].gl_PointSize);",
        ),
        fragment("layout(location = 0) in vec4 value; in float gl_ClipDistance[2];", "value + gl_ClipDistance[1]"),
    ];
    check(&stages, [3.0, 0.0, 0.0, 1.0]);
}

#[test]
fn the_fragment_shader_reads_the_distances_of_the_states_planes() {
    let stages =
        [vertex("", ""), fragment("in float gl_ClipDistance[1];", "vec4(gl_ClipDistance[0])")];
    let mut state = PipelineState::default();
    state.clip_planes[..2]
        .copy_from_slice(&[Some([0.0, 0.0, 0.0, 6.0].into()), Some([-1.0, 0.0, 0.0, 0.0].into())]);
    let (job, request) = (Job::fullscreen(2, 1).clip_distances(2), Request::new().state(state));
    for target in TARGETS {
        check_with(
            &Options::new(target),
            &job,
            &stages,
            &request,
            &[Way::Linked, Way::WithBoth],
            &[[6.0; 4], [0.0; 4]],
        );
        let linked = link(target, &stages, &request);
        assert!(!linked.shaders()[1].state_dependencies().matches(&PipelineState::default()));
    }
}

#[test]
fn the_primitive_keeps_its_number_behind_a_geometry_shader() {
    let stages = [vertex("", ""), geometry("", ""), fragment("", "vec4(gl_PrimitiveID + 1)")];
    let corner = |x: f32, y: f32| [x, y, 0.0, 1.0];
    let corners = [(0.0, -3.0), (0.0, 3.0), (-3.0, 0.0), (0.0, -3.0), (3.0, 0.0), (0.0, 3.0)];
    let job =
        Job::draw(Topology::Triangles, 0..6).attribute(0, &corners.map(|(x, y)| corner(x, y)));
    check_ways(&job.target(2, 1), &stages, &KNOWING, &[[1.0; 4], [2.0; 4]]);
}

#[test]
fn only_the_last_stage_before_rasterisation_flips() {
    let stages = [
        vertex("", ""),
        geometry("layout(location = 0) out float y;", "y = gl_Position.y;"),
        fragment("layout(location = 0) in float y;", "vec4(y)"),
    ];
    let mut state = PipelineState::default();
    state.flip_y = true.into();
    for target in TARGETS {
        let (job, request) = (Job::fullscreen(1, 2), Request::new().state(state.clone()));
        check_with(
            &Options::new(target),
            &job,
            &stages,
            &request,
            &KNOWING,
            &[[0.5; 4], [-0.5; 4]],
        );
    }
}
