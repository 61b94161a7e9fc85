//! Barriers that only some invocations reach.

use glslgen::{Options, Target};

use crate::scaffold::*;
use crate::support::TARGETS;

const QUIRK: &str = "hangs_on_divergent_barriers";

const FUNCTIONS: &str = "shared uint flag;
    uint mine;
    void wait() { barrier(); }
    void mark() { mine = 1; }
    void take(out uint number) { number = id; }
    uint pick() { if (id > 3) { return 1; } return 2; }
    void leaveEarly() { if (id > 3) { return; } o[id] = 1; }";

/// A body, and how many of its barriers stay and go.
const BODIES: &[(&str, usize, usize)] = &[
    ("barrier(); if (id > 3) { o[id] = 1; } barrier();", 2, 0),
    ("if (gl_WorkGroupID.x == i[0]) { barrier(); }", 1, 0),
    ("for (uint s = 4; s > 0; s >>= 1) { if (id < s) { o[id] += o[id + s]; } barrier(); }", 1, 0),
    ("if (id == 0) { flag = i[0]; } barrier(); if (flag == 0) { return; } wait();", 2, 0),
    ("for (uint k = 0; k < i[0]; k++) { barrier(); if (id > k) { continue; } o[id]++; }", 1, 0),
    ("for (uint k = 0; k < id; k++) { if (i[k] == 0) { break; } o[id]++; } barrier();", 1, 0),
    ("leaveEarly(); wait();", 1, 0),
    ("switch (id) { case 0: o[0] = 1; break; default: o[1] = 2; } barrier();", 1, 0),
    ("barrier(); if (id > 3) { return; } barrier();", 1, 1),
    ("if (i[0] == 0) { if (id > 3) { return; } o[id] = 1; } wait();", 0, 1),
    ("if (i[id] == 0) { o[id] = 1; } else { barrier(); }", 0, 1),
    ("for (uint k = id; k < 20; k += 8) { barrier(); }", 0, 1),
    ("for (uint k = 0; k < 4; k++) { barrier(); if (id == k) { break; } }", 0, 1),
    ("for (uint k = 0; k < 4; k++) { barrier(); if (id == k) { return; } }", 0, 1),
    ("for (uint k = 0; k < 4; k++) { if (id == k) { continue; } barrier(); }", 0, 1),
    ("uint n = 0; for (uint k = 0; k < 4; k++) { if (n > 0) { barrier(); } n = id; }", 0, 1),
    ("switch (i[0]) { case 0: if (id > 3) { break; } case 1: barrier(); }", 0, 1),
    ("mine = 0; if (id > 3) { mark(); } if (mine == 1) { barrier(); }", 0, 1),
    ("uint n; take(n); if (n > 3) { barrier(); }", 0, 1),
    ("if (pick() == 1) { barrier(); }", 0, 1),
    ("if (atomicAdd(o[0], 1) == 0) { barrier(); }", 0, 1),
];

#[test]
fn only_those_that_may_diverge_go() {
    let options = allowing(suffering(Target::Vulkan, &[QUIRK]), "barrier-dropped");
    for &(body, stay, go) in BODIES {
        for source in forms(&kernel(8, &[], &format!("{FUNCTIONS} void main() {{ {body} }}"))) {
            let shaders = [emit(&source, &Options::new(Target::Vulkan)), emit(&source, &options)];
            let counts = shaders.each_ref().map(|it| it.glsl().matches("barrier();").count());
            assert_eq!(counts, [stay + go, stay], "{body}\n{}", shaders[1].glsl());
            assert_eq!(codes(&shaders[1]), ["barrier-dropped"][..go], "{body}");
        }
    }
}

#[test]
fn it_takes_consent_and_leaves_the_rest_working() {
    let source = "shared uint passed[64];
        void main() {
            passed[id] = id * 3;
            barrier();
            o[id] = passed[63 - id];
            if (id >= 40) { return; }
            barrier();
            o[id] += 1000;
        }";
    let source = kernel(64, &[], source).bytes();
    let expected = Vec::from_iter((0..64).map(|id| (63 - id) * 3 + if id < 40 { 1000 } else { 0 }));
    for target in TARGETS {
        let options = suffering(target, &[QUIRK]);
        assert_refused(&source, &options, &["allow barrier-dropped", "OpControlBarrier at word"]);
        let run = dispatch(&kernel_job(&[0], 64), &source, &allowing(options, "barrier-dropped"));
        assert_eq!(run.read::<u32>(1), expected);
    }
}
