//! The fragment coordinate, and all else that is measured in the window.

use glslgen::{Host, Options, PipelineState, Setting};

use crate::harness::{Format, Job, Resource, Sampler, Shape, Stage, Texture, Topology};
use crate::scene::{Scene, fragment, lane, state};
use crate::support::Spirv;

const COORDINATE: &str = "layout(location = 0) out vec4 color;
    float row() { return gl_FragCoord.y; }
    void main() { color = vec4(gl_FragCoord.x, row(), gl_FragCoord[int(gl_FragCoord.w)], gl_FragCoord.w); }";

fn flipped(height: f32) -> PipelineState {
    state(|it| it.flip_origin = Some(height.into()))
}

/// The guest's target is 2 by 3.
#[test]
fn the_coordinate_is_scaled_and_then_flipped() {
    let integer = format!("layout(pixel_center_integer) in vec4 gl_FragCoord;\n{COORDINATE}");
    let integer = Spirv::glsl_for("opengl4.5", Stage::Fragment, &integer);
    let [plain, optimized] = fragment(COORDINATE).plain_and_optimized();
    let cases = [
        (1, Some(3.0.into())),
        (1, Some(Setting::InBlock)),
        (2, None),
        (2, Some(Setting::InBlock)),
    ];
    for (shader, shift) in [(plain, 0.0), (optimized, 0.0), (integer, 0.5)] {
        for (scale, flip) in cases {
            let state = state(|it| (it.flip_origin, it.render_scale) = (flip, scale > 1));
            let mut scene = Scene::new(Job::fullscreen(2 * scale, 3 * scale), state);
            scene.block.render_scale = 2.0;
            scene.block.target_height = if flip == Some(Setting::InBlock) { 3.0 } else { 9.0 };
            let expected = Vec::from_iter((0..6 * scale * scale).map(|at| {
                let [x, y] =
                    [at % (2 * scale), at / (2 * scale)].map(|it| (it as f32 + 0.5) / scale as f32);
                let y = if flip.is_some() { 3.0 - y } else { y };
                [x - shift, y - shift, y - shift, 1.0]
            }));
            for run in scene.draw(&shader) {
                assert_eq!(run.pixels(), expected, "{scale} {flip:?}");
            }
        }
    }
}

#[test]
fn a_flip_takes_the_place_of_a_declared_origin() {
    let text = "glslgen 1
        output color: f32x4 location(0)
        entry fragment main origin_upper_left pixel_center_integer { color = gl_FragCoord }";
    for run in Scene::new(Job::fullscreen(1, 2), flipped(2.0)).draw(text) {
        assert_eq!(lane(run.pixels(), 1), [1.0, 0.0]);
    }
}

#[test]
fn with_flip_y_the_picture_is_the_mirror_image() {
    let vertex = Spirv::glsl(
        Stage::Vertex,
        "layout(location = 0) in vec4 p; layout(location = 0) out float v;
         void main() { gl_Position = p; v = 16 * p.y + 2 * p.x; }",
    );
    let shader = fragment(
        "layout(location = 0) in float v; layout(location = 0) out vec4 color;
         void main() {
             color.x = dFdy(v) + 16 * dFdyFine(v) + 256 * dFdyCoarse(v);
             color.y = interpolateAtOffset(v, vec2(0.125, 0.25));
             color.zw = vec2(gl_FragCoord.y + dFdy(gl_FragCoord.y), fwidth(v));
         }",
    );
    let mut mirroring = flipped(4.0);
    mirroring.flip_y = true.into();
    // At the centre of row y, v is 8 y - 12.
    let row = |y: f32| [8.0 * 273.0, 8.0 * y - 12.0 + 0.5 + 2.0, y + 1.5, 12.0];
    for run in Scene::new(Job::fullscreen(1, 4), mirroring).vertex(&vertex).draw(&shader) {
        let rounded = run.pixels().into_iter().map(|it| it.map(|it| (it * 64.0).round() / 64.0));
        assert_eq!(Vec::from_iter(rounded), [3.0, 2.0, 1.0, 0.0].map(row));
    }
}

#[test]
fn the_sample_position_is_mirrored_in_its_pixel() {
    let shader = fragment(
        "layout(location = 0) out vec4 color;
         void main() { color = gl_SampleID == 0 ? 4 * gl_SamplePosition.xyxy : vec4(0); }",
    );
    let job = Job::fullscreen(1, 1).multisampled();
    let hosts = Scene::new(job.clone(), PipelineState::default()).draw(&shader);
    for (run, host) in Scene::new(job, flipped(1.0)).draw(&shader).iter().zip(&hosts) {
        let [x, y, ..] = host.pixels()[0];
        assert_ne!(y, 0.5);
        assert_eq!(run.pixels(), [[x, 1.0 - y, x, 1.0 - y]]);
    }
}

#[test]
fn the_point_coordinate_is_mirrored_in_its_point() {
    let vertex = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2; }";
    let vertex = Spirv::glsl(Stage::Vertex, vertex);
    let shader =
        fragment("layout(location = 0) out vec4 c; void main() { c = gl_PointCoord.xyxy; }");
    let job = Job::draw(Topology::Points, 0..1).target(2, 2);
    let [opengl, vulkan] = Scene::new(job, flipped(2.0)).vertex(&vertex).draw(&shader);
    // Unflipped, OpenGL counts from the last row and Vulkan from the first.
    assert_eq!(lane(opengl.pixels(), 1), [0.25, 0.25, 0.75, 0.75]);
    assert_eq!(lane(vulkan.pixels(), 1), [0.75, 0.75, 0.25, 0.25]);
}

#[test]
fn a_guests_quads_stay_those_of_the_host() {
    let text = "glslgen 1
        output color: f32x4 location(0)
        entry fragment main { color = f32x4(warp_shuffle_xor(gl_FragCoord.x, 1, 0x1c03)) }";
    let mut scene = Scene::new(Job::fullscreen(4, 2), state(|it| it.render_scale = true));
    scene.block.render_scale = 2.0;
    // Without subgroups, the lanes are told apart by the coordinate.
    scene.options = |target| {
        let host = Host::portable(target).without_extension("GL_ARB_shader_ballot");
        Options::for_host(host.without_extension("GL_KHR_shader_subgroup_basic"))
    };
    for run in scene.draw(text) {
        assert!(run.shaders[1].glsl().contains("quadLane("));
        assert_eq!(lane(run.pixels(), 0), [0.75, 0.25, 1.75, 1.25].repeat(2));
    }
}

#[test]
fn a_fetch_that_follows_the_pixel_goes_by_the_hosts() {
    let shader = fragment(
        "layout(binding = 0) uniform sampler2D rows; layout(location = 0) out vec4 color;
         void main() { color = texelFetch(rows, ivec2(gl_FragCoord.xy), 0); }",
    );
    let rows =
        Texture::new(Shape::D2, Format::R32f, [2, 4, 1], &[0f32, 1.0, 2.0, 3.0].map(|y| [y; 2]));
    let job = Job::fullscreen(2, 4).bind(0, Resource::Combined(rows, Sampler::NEAREST));
    let mut scene = Scene::new(job, flipped(2.0));
    (scene.state.render_scale, scene.block.render_scale) = (true, 2.0);
    scene.block.set_scale(glslgen::Stage::Fragment, 0, -2.0);
    for run in scene.draw(&shader) {
        // The guest's two rows change places, and the host's two within each do not.
        assert_eq!(lane(run.pixels(), 0), [2.0, 2.0, 3.0, 3.0, 0.0, 0.0, 1.0, 1.0]);
    }
}
