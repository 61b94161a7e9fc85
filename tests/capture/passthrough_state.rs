//! The state that concerns vertices acts once, whichever stage applies it.

use glslgen::{Host, Module, Options, Profile, Request, Target};

use crate::harness::{Compare, Job, Topology};
use crate::kit::{self, text};
use crate::passthrough::{PASSES_POSITION, fragment, vertex};
use crate::scene::{Form, Native, Scene, Way, passing, scenes, uses_extension};
use crate::support::{Source, TARGETS};

scenes! {
    the_flip_and_the_viewport,
    the_depth_range,
    a_shader_that_reads_the_position_sees_the_guests,
    a_guest_that_reads_it_by_address_does_too,
    clip_planes_beside_passed_distances,
    distances_that_are_not_passed_do_not_clip,
    the_point_size,
    a_passed_point_size_that_nothing_writes_is_the_states,
}

const LIT: [f32; 4] = [1.; 4];
const DARK: [f32; 4] = [0.; 4];

fn plain() -> [Module; 3] {
    let geometry = passing(&format!("{PASSES_POSITION} void main() {{}}"));
    [vertex("", ""), geometry, fragment("", "vec4(1)")]
}

/// A triangle that covers all from a y upwards, at the depth 0.5.
fn above(y: f32) -> Job {
    let corners = [[-9., y, 0.5, 1.], [9., y, 0.5, 1.], [0., y + 9., 0.5, 1.]];
    Job::draw(Topology::Triangles, 0..3).attribute(0, &corners).target(1, 4)
}

fn the_flip_and_the_viewport(form: Form) {
    let scene = Scene::new(
        plain(),
        "flip_y = true\npixel_viewport = [1, 4]",
        above(3.),
        Native::WhenLinked,
    );
    scene.assert_pixels(form, &[LIT, DARK, DARK, DARK]);
}

fn the_depth_range(form: Form) {
    for (range, depth) in [("zero-to-one", 0.5), ("minus-one-to-one", 0.75)] {
        let job = above(-2.).depth(Compare::Always, 0.0);
        let file = format!("flip_y = true\nremap_depth = '{range}'");
        let scene = Scene::new(plain(), &file, job.target(1, 1), Native::WhenLinked);
        scene.check(form, |output| assert_eq!(output.depths(), [depth]));
    }
}

fn reading(geometry: Module, form: Form) {
    let stages =
        [vertex("", ""), geometry, fragment("layout(location = 0) flat in float y;", "vec4(y)")];
    let scene = Scene::new(stages, "flip_y = true", above(0.5), Native::Never);
    scene.assert_pixels(form, &[[0.5; 4], DARK, DARK, DARK]);
}

fn a_shader_that_reads_the_position_sees_the_guests(form: Form) {
    let code = "layout(location = 0) flat out float y; void main() { y = gl_in[0].gl_Position.y; }";
    reading(passing(&format!("{PASSES_POSITION} {code}")), form);
}

fn a_guest_that_reads_it_by_address_does_too(form: Form) {
    let geometry = "input position: f32x4[3] builtin(gl_Position) address(0x70)
        output y: f32 location(0) flat
        entry geometry main input(triangles) passthrough(gl_Position) {
            y = attribute(input, 0x74 + 16 * bitcast(gl_PrimitiveIDIn):u32, 0)
        }";
    reading(text(geometry), form);
}

/// The shader's own distance clips the left pixel, and the plane the right one.
fn clipping(passed: &str, left: [f32; 4], form: Form) {
    let geometry =
        text(&format!("entry geometry main input(triangles) passthrough({passed}) {{}}"));
    let stages =
        [vertex("", "gl_ClipDistance[0] = corner.x + 0.3;"), geometry, fragment("", "vec4(1)")];
    let job = Job::fullscreen(3, 1).clip_distances(3);
    let scene = Scene::new(stages, "clip_planes.2 = [-1, 0, 0, 0.3]", job, Native::WhenLinked);
    scene.assert_pixels(form, &[left, LIT, DARK]);
}

fn clip_planes_beside_passed_distances(form: Form) {
    clipping("gl_Position, gl_ClipDistance: x", DARK, form);
}

fn distances_that_are_not_passed_do_not_clip(form: Form) {
    clipping("gl_Position", LIT, form);
}

fn point() -> Job {
    Job::draw(Topology::Points, 0..1).attribute(0, &[[0f32, 0., 0., 1.]]).target(5, 1)
}

fn the_point_size(form: Form) {
    let cases = [
        ("", "", "point_size = 3"),
        ("gl_PointSize = 1;", "", "point_size = 3"),
        ("gl_PointSize = 9;", ", gl_PointSize", "point_size = 1\npoint_size_range = [1, 3]"),
    ];
    for (store, passed, file) in cases {
        let geometry =
            format!("entry geometry main input(points) passthrough(gl_Position{passed}) {{}}");
        let stages = [vertex("", store), text(&geometry), fragment("", "vec4(1)")];
        Scene::new(stages, file, point(), Native::WhenLinked)
            .assert_pixels(form, &[DARK, LIT, LIT, LIT, DARK]);
    }
}

fn a_passed_point_size_that_nothing_writes_is_the_states(form: Form) {
    let geometry =
        text("entry geometry main input(points) passthrough(gl_Position, gl_PointSize) {}");
    let stages = [vertex("", ""), geometry, fragment("", "vec4(1)")];
    let mut scene = Scene::new(stages, "point_size = 3", point(), Native::WhenLinked);
    scene.ways = &[Way::Linked];
    scene.assert_pixels(form, &[DARK, LIT, LIT, LIT, DARK]);
}

#[test]
fn nvidias_opengl_is_native_in_the_compatibility_profile() {
    let ([_, geometry, _], core) = (plain(), Host::named("nvidia-opengl").unwrap());
    let compatible = core.clone().with_profile(Profile::Compatibility);
    let is_native =
        |host| uses_extension(&[geometry.emit(&Options::for_host(host), &Request::new())]);
    assert_eq!([core, compatible].map(is_native), [false, true]);
}

#[test]
fn the_portable_hosts_are_native_on_vulkan_only() {
    let [_, geometry, _] = plain();
    for target in TARGETS {
        let shader = geometry.emit(&Options::new(target), &Request::new());
        assert!(!shader.state_dependencies().matches(&kit::state("flip_y = true")));
        assert_eq!(uses_extension(&[shader]), target == Target::Vulkan);
    }
}
