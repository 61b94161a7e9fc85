//! An array's index whose next value is computed before the access.

use glslgen::{Options, Target};

use crate::scaffold::*;
use crate::support::TARGETS;

/// Code in which `n` is 3 and `zero` is 0, and what it leaves of `[10, 40, 20, 30]`.
const CASES: &[(&str, [u32; 4])] = &[
    ("for (uint k = zero; k < n; k++) { a[k] = a[k + 1]; }", [40, 20, 30, 30]),
    ("for (int k = int(n); k > 0; k--) { a[k] = a[k - 1]; }", [10, 10, 40, 20]),
    ("for (uint k = zero; k < n; k++) { a[k] = k + 1; }", [1, 2, 3, 30]),
    (
        "for (uint k = zero; k < n; k++) { uint t = a[k]; a[k] = a[k + 1]; a[k + 1] = t; }",
        [40, 20, 30, 10],
    ),
    ("for (uint k = n; k > 0; k = (k - 1) / 2) { a[k] = a[(k - 1) / 2]; }", [10, 10, 20, 40]),
    ("for (uint k = zero; k < n; k++) { pull(k); }", [40, 20, 30, 30]),
    (
        "uint k = n, x = a[k]; while (k > 0 && x > a[k - 1]) { a[k] = a[k - 1]; k--; } a[k] = x;",
        [10, 40, 30, 20],
    ),
];

fn source(code: &str) -> String {
    format!(
        "uint a[4];
        void pull(uint to) {{ a[to] = a[to + 1]; }}
        void main() {{
            a = uint[4](i[0], i[1], i[2], i[3]);
            uint n = i[4], zero = i[5];
            {code}
            o[0] = a[0]; o[1] = a[1]; o[2] = a[2]; o[3] = a[3];
        }}"
    )
}

#[test]
fn each_access_takes_the_present_index() {
    let job = kernel_job(&[10, 40, 20, 30, 3, 0], 4);
    let mut wrong = Vec::new();
    for (code, expected) in CASES {
        for form in forms(&kernel(1, &[], &source(code))) {
            for target in TARGETS {
                let run = dispatch(&job, &form, &Options::new(target));
                if run.read::<u32>(1) != expected {
                    wrong.push(format!("{target:?}: {code}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_pipeline_can_still_lengthen_the_array() {
    let source = "layout(constant_id = 0) const uint LENGTH = 2;
        void main() {
            uint a[LENGTH];
            for (uint k = i[0]; k < LENGTH; k++) { a[k] = k + 1; }
            for (uint k = 0; k < LENGTH; k++) { o[k] = a[k]; }
        }";
    let (job, source) = (kernel_job(&[0], 4).specialize(0, 4u32), kernel(1, &[], source).bytes());
    assert_eq!(dispatch(&job, &source, &Options::new(Target::Vulkan)).read::<u32>(1), [1, 2, 3, 4]);
}

#[test]
fn a_plain_loop_keeps_its_index() {
    for form in forms(&kernel(1, &[], &source("for (uint k = zero; k < n; k++) { a[k] += i[k]; }")))
    {
        for target in TARGETS {
            let shader = emit(&form, &Options::new(target));
            assert!(!shader.glsl().contains("min("), "{}", shader.glsl());
        }
    }
}
