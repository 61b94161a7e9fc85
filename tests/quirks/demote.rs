//! Demotion as it is, emulated, and put off to the end.

use glslgen::{Options, Target};

use crate::harness::{Job, Resource, Stage};
use crate::scaffold::*;

const EXTENSION: &str = "GL_EXT_demote_to_helper_invocation";

/// Each with the `demote` statements that it leaves of two.
fn hosts() -> [(Options, usize); 4] {
    [
        (Options::new(Target::Vulkan), 2),
        (suffering(Target::Vulkan, &["miscompiles_early_demote"]), 1),
        (lacking(Target::Vulkan, &[EXTENSION]), 0),
        (suffering(Target::OpenGl, &["miscompiles_early_demote"]), 0),
    ]
}

#[test]
fn every_form_gives_the_same_pixels_and_stores() {
    let source = "layout(location = 0) out vec4 color;
        layout(binding = 0) buffer Data { uint before[8]; uint after[8]; uint count; };
        void leave() { demote; }
        void main() {
            int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y);
            before[4 * y + x] = 1;
            if (x == 0) { leave(); }
            float slope = dFdx(x * 7 + float(helperInvocationEXT() && x == 0));
            if (x == 3 && y == 1) { demote; }
            after[4 * y + x] = atomicAdd(count, 1) * 0 + 2;
            color = vec4(slope, 0, 0, 1);
            if (y == 0) { return; }
            color.y = 1;
        }";
    let job = Job::fullscreen(4, 2).bind(0, Resource::storage(&[0u32; 17]));
    let lit = |slope, y| [slope, y, 0., 1.];
    let pixels = [
        [0.; 4],
        lit(6., 0.),
        lit(7., 0.),
        lit(7., 0.),
        [0.; 4],
        lit(6., 1.),
        lit(7., 1.),
        [0.; 4],
    ];
    for source in forms(&glsl(Stage::Fragment, &[&EXTENSION[3..]], source)) {
        for (options, demotes) in hosts() {
            let run = draw(&job, &source, &options);
            let text = run.shaders[1].glsl();
            assert_eq!(text.matches("demote;").count(), demotes);
            assert!(demotes != 1 || text.ends_with("        demote;\n    }\n}\n"));
            assert_eq!(run.pixels(), pixels);
            assert_eq!(run.read::<u32>(0), [&[1; 8][..], &[0, 2, 2, 2, 0, 2, 2, 0, 5]].concat());
        }
    }
}

#[test]
fn a_store_through_an_address_is_turned_off_too() {
    let source = "layout(buffer_reference) buffer Words { uint words[]; };
        layout(push_constant) uniform Root { Words data; };
        layout(location = 0) out vec4 color;
        void main() {
            if (gl_FragCoord.x < 1) { demote; }
            data.words[int(gl_FragCoord.x)] = 5;
            color = vec4(dFdx(gl_FragCoord.x));
        }";
    let source = glsl(Stage::Fragment, &[&EXTENSION[3..], "EXT_buffer_reference"], source).bytes();
    let job = Job::fullscreen(2, 1).push_constants(&[0u64]).addressed_buffer(0, &[0u32; 2]);
    for (options, _) in &hosts()[..3] {
        assert_eq!(draw(&job, &source, options).addressed::<u32>(0), [0, 5]);
    }
}

/// Were the swap to seem to fail for a demoted invocation, it would count until the bound.
#[test]
fn a_retry_loop_ends_after_it() {
    let source = "layout(binding = 0) coherent buffer Data { uint word; };
        layout(location = 0) out vec4 color;
        void main() {
            if (gl_FragCoord.x < 1) { demote; }
            float tries = 1;
            while (tries < 100 && atomicCompSwap(word, 5, 5) != 5) { tries++; }
            color = vec4(tries - dFdx(tries));
        }";
    let source = glsl(Stage::Fragment, &[&EXTENSION[3..]], source).bytes();
    let job = Job::fullscreen(2, 2).bind(0, Resource::storage(&[5u32]));
    for (options, _) in &hosts()[1..] {
        assert_eq!(draw(&job, &source, options).pixels()[..2], [[0.0; 4], [1.0; 4]]);
    }
}
