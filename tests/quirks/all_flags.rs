//! Every exact workaround at once.

use std::fs;
use std::path::{Path, PathBuf};

use glslgen::{Options, Shader, SupportBlock, Target, Translator};

use crate::harness::{Job, Resource, Stage, glslang};
use crate::scaffold::*;
use crate::support::{self, TARGETS, run_with_support};

const EXACT: [&str; 12] = [
    "loses_precision_to_fast_math",
    "miscompiles_negation",
    "miscasts_constant_floats",
    "miscompiles_boolean_copies",
    "miscompiles_sum_of_swapped_halves",
    "reads_past_constant_buffers",
    "flips_front_facing",
    "misindexes_constant_vectors",
    "miscompiles_early_demote",
    "miscompiles_float_clamp",
    "misindexes_subgroup_masks",
    "misloads_row_major_matrices",
];

fn modules_in(folder: &Path) -> Vec<PathBuf> {
    let (mut pending, mut found) = (vec![folder.to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => found.extend(path.extension().is_some_and(|it| it == "spv").then_some(path)),
        }
    }
    found
}

fn compiles(shader: &Shader) -> Result<(), String> {
    let stage = support::stage(shader);
    match shader.target() {
        Target::Vulkan => {
            glslang::try_compile(stage, shader.glsl(), &["--target-env", "vulkan1.2"]).map(drop)
        }
        _ => glslang::check(stage, shader.glsl()),
    }
}

/// What compiles without the flags does with them, and has the same resources and diagnostics.
/// Returns how many texts changed.
fn check_folder(folder: &Path) -> usize {
    let resources = |shader: &Shader| {
        let all = shader.reflection().resources();
        Vec::from_iter(all.map(|it| {
            (it.kind(), it.binding(), it.size().map(|size| size.div_ceil(16)), it.members().count())
        }))
    };
    // A block of words cannot follow a specialisation constant.
    let codes = |shader: &Shader| {
        Vec::from_iter(codes(shader).into_iter().filter(|&code| code != "specialization-frozen"))
    };
    let (mut changed, mut faults) = (0, Vec::new());
    for target in TARGETS {
        let mut translators =
            [Options::new(target), suffering(target, &EXACT)].map(Translator::new);
        for path in modules_in(folder) {
            let bytes = fs::read(&path).unwrap();
            let [Ok(plain), flagged] = translators.each_mut().map(|it| it.translate(&bytes)) else {
                continue;
            };
            let result = flagged.map_err(|error| error.to_string()).and_then(|flagged| {
                if (resources(&flagged), codes(&flagged)) != (resources(&plain), codes(&plain)) {
                    return Err("its resources or diagnostics differ".into());
                }
                if flagged.glsl().replace("\n#pragma optionNV(fastmath off)", "") == plain.glsl() {
                    return Ok(());
                }
                changed += 1;
                compiles(&flagged).or_else(|log| compiles(&plain).map_or(Ok(()), |()| Err(log)))
            });
            faults.extend(result.err().map(|cause| format!("{path:?} for {target:?}: {cause}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    changed
}

#[test]
#[ignore = "needs a folder of SPIR-V files in GLSLGEN_CORPUS"]
fn a_corpus_compiles_with_every_workaround() {
    let changed = check_folder(std::env::var("GLSLGEN_CORPUS").unwrap().as_ref());
    println!("{changed} texts changed");
    assert!(changed > 0);
}

#[test]
fn the_examples_compile() {
    let changed = check_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders").as_ref());
    assert!(changed >= 10, "only {changed} texts changed");
}

/// The two stages share a block, of which each reads another part.
#[test]
fn a_pipeline_draws_the_same() {
    let block = "layout(binding = 0, row_major) uniform Scene { mat4 turn; vec4 tints[2]; };";
    let vertex = "layout(location = 0) in vec4 corner;
        layout(location = 0) flat out int number;
        void main() { gl_Position = turn * corner; number = gl_InstanceID + gl_BaseInstance; }";
    let fragment = "layout(location = 0) flat in int number;
        layout(location = 0) out vec4 color;
        void main() {
            bool is_front = gl_FrontFacing, was_front = is_front;
            if (gl_FragCoord.x > 1) { is_front = false; }
            color = vec4(-tints[number][number], clamp(tints[0].w, 0, 2), is_front, was_front);
        }";
    let sources = [(Stage::Vertex, vertex), (Stage::Fragment, fragment)]
        .map(|(stage, it)| support::Spirv::glsl_for("opengl4.5", stage, &format!("{block}{it}")));
    let turn = [[1f32, 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 1., 0.5], [0., 0., 0., 1.]];
    let scene = Resource::uniform(&[&turn[..], &[[1., 2., 3., 4.], [5., 6., 7., 8.]]].concat());
    let job = Job::fullscreen(2, 1).instances(1..2).bind(0, scene);
    let mut support = SupportBlock::default();
    support.base_instance = 1;
    for target in TARGETS {
        let host = suffering(target, &EXACT).host.unwrap().with_feature("draw_parameters", false);
        let options = Options::for_host(host.unwrap());
        let shaders = sources.iter().map(|it| emit(&it.bytes(), &options)).collect();
        let run = run_with_support(&job, shaders, &support);
        assert_eq!(run.pixels(), [[-6., 2., 1., 1.], [-6., 2., 0., 1.]]);
    }
}
