//! Shaders of our own: each agrees with its translation, and a planted change is found.

use crate::comparison::{Comparison, Verdict};
use crate::explanation::UNSTABLE;
use crate::harness::Stage;
use crate::report::Report;
use crate::support::{Spirv, TARGETS};

/// The verdicts on a translation of `text` with `change` made in it, beside `text` as it is.
fn verdicts(stage: Stage, text: &str, changes: &[(&str, &str)]) -> Vec<[Verdict; 2]> {
    let comparison = Comparison::new(&Spirv::glsl(stage, text).bytes()).unwrap();
    let judge = |&(old, new): &(&str, &str)| {
        assert!(text.contains(old), "there is no {old:?} to change");
        let changed = Spirv::glsl(stage, &text.replacen(old, new, 1)).bytes();
        TARGETS.map(|target| comparison.judge(&changed, target))
    };
    changes.iter().map(judge).collect()
}

#[track_caller]
fn finds(stage: Stage, text: &str, changes: &[(&str, &str)]) {
    let all = verdicts(stage, text, &[&[("", "")], changes].concat());
    assert!(all[0].iter().all(|it| matches!(it, Verdict::Exact | Verdict::Close)), "{:?}", all[0]);
    for (change, verdicts) in changes.iter().zip(&all[1..]) {
        let is_found =
            |it: &Verdict| matches!(it, Verdict::Differs(how) if how.starts_with("seed"));
        assert!(verdicts.iter().all(is_found), "{change:?} gives {verdicts:?}");
    }
}

#[test]
fn changes_in_a_compute_shader_are_found() {
    let text = include_str!("../../examples/shaders/histogram.comp");
    finds(Stage::Compute, text, &[("atomicMax", "atomicMin"), (".rgb", ".rbg")]);
}

#[test]
fn changes_in_a_vertex_shader_are_found() {
    let changes = [
        ("uint(gl_InstanceIndex)", "0u"),
        ("readonly buffer", "layout(row_major) readonly buffer"),
        ("dot(world,", "dot(-world,"),
        ("location = 2) out", "location = 3) out"),
    ];
    finds(Stage::Vertex, include_str!("../../examples/shaders/skinned.vert"), &changes);
}

#[test]
fn changes_in_a_fragment_shader_are_found() {
    let changes = [
        ("i < scene.lightCount", "i <= scene.lightCount"),
        ("linearSampler), uv)", "linearSampler), uv, 1.0)"),
        ("albedo.a)", "albedo.a * 1.001)"),
    ];
    finds(Stage::Fragment, include_str!("../../examples/shaders/lit.frag"), &changes);
}

#[test]
fn changes_in_depth_facing_and_discards_are_found() {
    let text = "layout(location = 0) in vec2 given;
        void main() {
            if (given.x < 0.25) discard;
            gl_FragDepth = gl_FrontFacing ? given.y : gl_FragCoord.z;
        }";
    finds(Stage::Fragment, text, &[("discard", "{}"), ("gl_FrontFacing", "true")]);
}

#[test]
fn a_result_that_ignores_its_inputs_is_not_counted() {
    let text = "layout(binding = 0) buffer Data { float values[]; };
        void main() { values[gl_GlobalInvocationID.x] = 3.0; }";
    let all = verdicts(Stage::Compute, text, &[("", ""), ("3.0", "4.0")]);
    assert_eq!(all[0], [Verdict::Independent, Verdict::Independent]);
    assert!(all[1].iter().all(|it| matches!(it, Verdict::Differs(_))), "{all:?}");
}

#[test]
fn rounding_excuses_only_the_words_that_it_moves() {
    let text = "layout(local_size_x = 8) in;
        layout(binding = 0) buffer Data { vec2 values[]; };
        void main() {
            vec2 given = values[gl_GlobalInvocationID.x];
            values[gl_GlobalInvocationID.x] = vec2(fract(given.x * 40000.0), given.y + 1.0);
        }";
    let all = verdicts(Stage::Compute, text, &[("40000.0", "40000.004"), ("1.0", "1.01")]);
    assert!(all[0].iter().all(|it| *it == Verdict::Explained(UNSTABLE.into())), "{all:?}");
    assert!(all[1].iter().all(|it| matches!(it, Verdict::Differs(_))), "{all:?}");
}

#[test]
fn an_index_out_of_range_excuses_only_itself() {
    let text = "layout(local_size_x = 32) in;
        layout(binding = 0) buffer Data { uint values[]; };
        layout(binding = 1) uniform Table { uint table[3]; };
        void main() {
            uint index = values[gl_GlobalInvocationID.x];
            values[gl_GlobalInvocationID.x] = table[index] + 1;
        }";
    let all =
        verdicts(Stage::Compute, text, &[("table[index]", "table[min(index, 2)]"), ("+ 1", "+ 2")]);
    assert!(
        all[0].iter().all(|it| *it == Verdict::Explained("it indexes out of range".into())),
        "{all:?}"
    );
    assert!(all[1].iter().all(|it| matches!(it, Verdict::Differs(_))), "{all:?}");
}

#[test]
fn the_list_is_checked_both_ways() {
    let [opengl, vulkan] = TARGETS;
    let mut report = Report::new("# A comment.\na race:\n    a.spv opengl vulkan\n");
    let differs = Verdict::Differs("a word".into());
    report.add("a.spv", Stage::Compute, opengl, &differs);
    report.add("b.spv", Stage::Compute, opengl, &Verdict::Exact);
    report.add("a.spv", Stage::Compute, vulkan, &Verdict::Exact);
    report.add("b.spv", Stage::Compute, vulkan, &differs);
    let expected = ["a.spv vulkan is listed, but agrees bit for bit", "b.spv vulkan: a word"];
    assert_eq!(report.faults, expected);
}
