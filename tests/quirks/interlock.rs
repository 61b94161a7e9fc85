//! Critical sections on hosts with ARB's interlock, with Intel's ordering, and with neither.
//! Overlapping triangles update a hash for each pixel, which is right only if they go in order.

use glslgen::{Options, Target};

use crate::harness::{Job, Resource, Stage, opengl, wants_hardware};
use crate::scaffold::*;
use crate::support::TARGETS;

const ARB: &str = "GL_ARB_fragment_shader_interlock";
const INTEL: &str = "GL_INTEL_fragment_shader_ordering";
const SIDE: u32 = 8;
const INSTANCES: u32 = 200;
/// As the source has it.
const DELAY: u32 = 20;

/// Some instances take far longer than others to get to the section.
const SOURCE: &str = "layout(pixel_interlock_ordered) in;
    layout(location = 0) flat in uint inNumber;
    layout(binding = 0) coherent buffer Hashes { uint hashes[]; };
    layout(location = 0) out vec4 color;
    void main() {
        int pixel = int(gl_FragCoord.y) * 8 + int(gl_FragCoord.x);
        uint number = inNumber;
        for (uint k = 0; k < inNumber % 7 * 20; k++) { number = number * 3 + k; }
        beginInvocationInterlockARB();
        hashes[pixel] = hashes[pixel] * 31 + number;
        endInvocationInterlockARB();
        color = vec4(1);
    }";

fn fragment(source: &str) -> Vec<u8> {
    glsl(Stage::Fragment, &[&ARB[3..]], source).bytes()
}

fn job() -> Job {
    let hashes = Resource::storage(&[0u32; (SIDE * SIDE) as usize]);
    Job::fullscreen(SIDE, SIDE).instances(0..INSTANCES).bind(0, hashes)
}

fn in_order(delay: u32) -> Vec<u32> {
    let number = |n: u32| (0..n % 7 * delay).fold(n, |it, k| it.wrapping_mul(3).wrapping_add(k));
    let hash = (1..=INSTANCES).fold(0u32, |it, n| it.wrapping_mul(31).wrapping_add(number(n)));
    vec![hash; (SIDE * SIDE) as usize]
}

fn dropping(target: Target) -> Options {
    allowing(lacking(target, &[ARB, INTEL]), "interlock-dropped")
}

/// No driver here has Intel's function, so the rest of the text runs with a stand-in for it.
#[test]
fn intels_ordering_only_begins() {
    let shader = emit(&fragment(SOURCE), &lacking(Target::OpenGl, &[ARB]));
    let (text, directive) = (shader.glsl(), format!("#extension {INTEL} : require"));
    let (before, after) = text.split_once("\n    beginFragmentShaderOrderingINTEL();").expect(text);
    assert!(before.contains(&directive) && !text.contains("nterlock"), "{text}");
    assert!(!before.contains("[pixel]") && after.contains("[pixel]"), "{text}");
    assert!(codes(&shader).is_empty());
    if wants_hardware() {
        return;
    }
    let vertex = "#version 450
        layout(location = 0) in vec4 corner;
        layout(location = 0) flat out uint number;
        void main() { gl_Position = corner; number = gl_InstanceID + 1; }";
    let text = text.replace(&directive, "void beginFragmentShaderOrderingINTEL() {}");
    let output = opengl::run(&job(), &[(Stage::Vertex, vertex), (Stage::Fragment, &text)]);
    assert_eq!(output.read::<u32>(0), in_order(DELAY));
}

#[test]
fn intels_ordering_does_not_keep_a_pixels_samples_apart() {
    let (source, options) =
        (SOURCE.replace("vec4(1)", "vec4(gl_SampleID)"), lacking(Target::OpenGl, &[ARB]));
    assert_refused(&fragment(&source), &options, &["each sample", "allow interlock-dropped"]);
    let by_sample =
        emit(&fragment(&source.replace("pixel_interlock", "sample_interlock")), &options);
    assert!(by_sample.glsl().contains("OrderingINTEL") && codes(&by_sample).is_empty());
}

/// Mesa's software drivers shade the fragments of a pixel in order anyway.
#[test]
fn dropping_it_takes_consent() {
    let source = fragment(SOURCE);
    for target in TARGETS {
        let parts = [ARB, "allow interlock-dropped", "InterlockEXT at word"];
        assert_refused(&source, &lacking(target, &[ARB, INTEL]), &parts);
        let run = draw(&job(), &source, &dropping(target));
        assert_eq!(codes(&run.shaders[1]), ["interlock-dropped"]);
        assert_eq!(run.read::<u32>(0) == in_order(DELAY), !wants_hardware());
    }
}

#[test]
fn a_mode_without_a_section_loses_nothing() {
    let source = "glslgen 1
        output color: f32x4 location(0)
        entry fragment main pixel_interlock_ordered { color = f32x4(2.0) }";
    for target in TARGETS {
        let run = draw(&Job::fullscreen(1, 1), source.as_bytes(), &lacking(target, &[ARB, INTEL]));
        assert_eq!((run.pixels(), codes(&run.shaders[1])), (vec![[2.0; 4]], vec![]));
    }
}

/// With the delay, and with instances that all take equally long.
#[test]
#[ignore = "needs a GPU with the interlock, and GLSLGEN_TEST_DEVICE=hardware"]
fn hardware_keeps_the_order_with_it_and_not_without() {
    assert!(wants_hardware(), "set GLSLGEN_TEST_DEVICE=hardware");
    for delay in [DELAY, 0] {
        let source = fragment(&SOURCE.replace("* 20", &format!("* {delay}")));
        for target in TARGETS {
            let wrong = |options: &Options| {
                let hashes = draw(&job(), &source, options).read::<u32>(0);
                hashes.iter().zip(in_order(delay)).filter(|&(&found, right)| found != right).count()
            };
            let (with, without) = (wrong(&Options::new(target)), wrong(&dropping(target)));
            println!("{target:?}: {with} pixels are wrong with the interlock, {without} without");
            assert!(with == 0 && without > 0);
        }
    }
}
