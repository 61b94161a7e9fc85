//! Operations among the lanes of a quad, on hosts without them.

use glslgen::{Options, Target};

use crate::harness::{Job, Stage};
use crate::scaffold::*;
use crate::subgroups::{ARB, KHR};
use crate::support::TARGETS;

fn without_subgroups(target: Target) -> Options {
    lacking(target, &[&KHR[..], &ARB].concat())
}

fn fragment(statements: &str) -> Vec<u8> {
    let source = format!(
        "layout(location = 0) out vec4 color;
        void thin() {{ if (gl_FragCoord.x > 9) {{ discard; }} }}
        void main() {{ float f = floor(gl_FragCoord.x) - 10.25 * floor(gl_FragCoord.y); {statements} }}"
    );
    glsl(Stage::Fragment, &[&KHR[7][3..]], &source).bytes()
}

/// The third column's quads are half made of helper invocations.
#[test]
fn a_fragments_quad_is_read_through_derivatives() {
    let source = fragment(
        "color = vec4(subgroupQuadSwapHorizontal(f), subgroupQuadSwapVertical(f),
            subgroupQuadSwapDiagonal(vec2(0, f)).y, subgroupQuadBroadcast(f, 1));",
    );
    let f = |x: u32, y: u32| x as f32 - 10.25 * y as f32;
    let pixel = |(x, y)| [f(x ^ 1, y), f(x, y ^ 1), f(x ^ 1, y ^ 1), f(x | 1, 0)];
    let expected = Vec::from_iter((0..6).map(|at| pixel((at % 3, at / 3))));
    let hosts = [
        Options::new(Target::Vulkan),
        without_subgroups(Target::Vulkan),
        without_subgroups(Target::OpenGl),
    ];
    for options in hosts {
        assert_eq!(draw(&Job::fullscreen(3, 2), &source, &options).pixels(), expected);
    }
}

#[test]
fn derivatives_do_not_serve_where_a_lane_may_be_missing() {
    let swap = "color = vec4(subgroupQuadSwapHorizontal(f));";
    for statements in [format!("if (f > 0) {{ {swap} }}"), format!("thin(); {swap}")] {
        for target in TARGETS {
            assert_refused(&fragment(&statements), &without_subgroups(target), &[KHR[7]]);
        }
    }
    let options = lacking(Target::OpenGl, &[&KHR[..], &ARB, &["derivative_control"]].concat());
    assert_refused(&fragment(swap), &options, &[KHR[7]]);
}

#[test]
fn quad_votes() {
    let compute = "glslgen 1
        dialect vulkan
        storage_buffer o: u32[] binding(1)
        entry compute main workgroup(16) {
            let id = gl_LocalInvocationIndex
            if id != 9 { o[id] = convert(quad_any(id == 5)):u32 + 2 * convert(quad_all(id > 6 && id != 9)):u32 }
        }";
    let fragment = "glslgen 1
        dialect vulkan
        output color: f32x4 location(0)
        entry fragment main {
            let sum = gl_FragCoord.x + gl_FragCoord.y
            color = f32x4(convert(quad_any(sum < 1.5)):f32, convert(quad_all(sum > 1.5)):f32, 0.0, 1.0)
        }";
    for target in TARGETS {
        let options = lacking(
            target,
            &["GL_EXT_shader_quad_control", KHR[if target == Target::OpenGl { 1 } else { 7 }]],
        );
        let run = dispatch(&kernel_job(&[0], 16), compute.as_bytes(), &options);
        assert_eq!(run.read::<u32>(1), [0, 0, 0, 0, 1, 1, 1, 1, 2, 0, 2, 2, 2, 2, 2, 2]);
        let run = draw(&Job::fullscreen(4, 1), fragment.as_bytes(), &options);
        assert_eq!(
            run.pixels(),
            [[1., 0., 0., 1.], [1., 0., 0., 1.], [0., 1., 0., 1.], [0., 1., 0., 1.]]
        );
    }
}
