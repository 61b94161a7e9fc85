//! A shader says which parts of the state it follows from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glslgen::{Options, PipelineState, Request, Shader, Translator};

use crate::harness::Stage;
use crate::scaffold::{FORWARD, state};
use crate::support::{Source, Spirv, TARGETS};

/// Each changes one thing.
const CHANGES: &[&str] = &[
    "next_stage = 'geometry'",
    "topology = 'lines'",
    "max_vertices = 31",
    "tessellation.invert_winding = true",
    "workgroup_size = [3, 3, 3]",
    "shared_memory_bytes = 64",
    "local_memory_bytes = 64",
    "flip_y = true",
    "negate_y = true",
    "remap_depth = 'zero-to-one'",
    "pixel_viewport = 'block'",
    "point_size = 2",
    "point_size_range = [2, 3]",
    "clip_planes.2 = 'block'",
    "transform_feedback.1.outputs = [{ builtin = 'position' }, { location = 0, count = 1 }]",
    "flip_origin = 'block'",
    "flat_shading = [0]",
    "back_colors.1 = 15",
    "early_z = true",
    "alpha_test = { compare = 'less', reference = 'block' }",
    "alpha_to_coverage_dither = true",
    "dual_source_blend = true",
    "render_scale = true",
    "attributes.0 = 'uint'",
    "attributes.2 = 'disabled'",
    "color_targets.0.bgra = true",
    "color_targets.1.type = 'int'",
    "textures = [{ texture = 1, unnormalized = true }]",
];

fn spirv_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(spirv_files(&path));
        } else if path.extension().is_some_and(|it| it == "spv") {
            files.push(path);
        }
    }
    files.sort();
    files
}

fn all_of(shader: &Shader) -> String {
    format!("{}{:?}{:?}", shader.glsl(), shader.diagnostics(), shader.reflection())
}

/// Starts from no change and from all that go together, and makes or takes back each. Returns how
/// often a shader matched the other state, and how often not.
fn check_claims(files: &[PathBuf]) -> [usize; 2] {
    let together = || CHANGES[5..].iter().copied();
    let without = |left_out| Vec::from_iter(together().filter(|&it| it != left_out)).join("\n");
    let families: [(PipelineState, Vec<_>); 2] = [
        (state(""), CHANGES.iter().map(|change| state(change)).collect()),
        (state(&without("")), together().map(|change| state(&without(change))).collect()),
    ];
    let mut counts = [0; 2];
    for (path, target) in files.iter().zip(TARGETS.into_iter().cycle()) {
        let mut translator = Translator::new(Options::new(target));
        let Ok(module) = translator.read(&std::fs::read(path).unwrap()) else { continue };
        let mut emit =
            |state: &PipelineState| translator.emit(&module, &Request::new().state(state.clone()));
        for (base, others) in &families {
            let Ok(shader) = emit(base) else { continue };
            assert!(shader.state_dependencies().matches(base));
            for other in others {
                let matches = shader.state_dependencies().matches(other);
                counts[usize::from(!matches)] += 1;
                if matches {
                    let again = emit(other).unwrap_or_else(|error| panic!("{path:?}: {error}"));
                    assert_eq!(
                        all_of(&again),
                        all_of(&shader),
                        "{path:?} with {}",
                        other.to_toml()
                    );
                }
            }
        }
    }
    counts
}

#[test]
fn a_shader_that_matches_a_state_is_the_one_for_that_state() {
    let [same, different] = check_claims(&spirv_files(Path::new("examples/shaders")));
    assert!(same > 300 && different > 50, "{same} and {different}");
}

#[test]
#[ignore = "needs GLSLGEN_CORPUS"]
fn a_corpus_compiles_under_all_state_and_knows_what_it_depends_on() {
    let files = spirv_files(Path::new(&std::env::var("GLSLGEN_CORPUS").unwrap()));
    let [same, different] = check_claims(&Vec::from_iter(files.iter().step_by(7).cloned()));
    assert!(same > 3_000 && different > 500, "{same} and {different}");

    let request = Request::new().state(state(&CHANGES[5..].join("\n")));
    let mut translator = Translator::new(Options::new(glslgen::Target::Vulkan));
    let (compiler, mut compiled) = (glslgen::SpirvCompiler::new().unwrap(), 0);
    let mut faults = Vec::new();
    for path in files {
        let bytes = std::fs::read(&path).unwrap();
        let plain = translator.translate(&bytes).and_then(|shader| compiler.compile(&shader));
        match translator.translate_with(&bytes, &request) {
            _ if plain.is_err() => {}
            Ok(shader) => match compiler.compile(&shader) {
                Ok(_) => compiled += 1,
                Err(error) => faults.push(format!("{}: {error}", path.display())),
            },
            Err(error) => println!("{}: {error}", path.display()),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(compiled > 1_100, "{compiled}");
}

fn keys(stage: Stage, source: &str, file: &str) -> BTreeSet<&'static str> {
    let request = Request::new().state(state(file));
    Spirv::glsl(stage, source)
        .emit(&Options::default(), &request)
        .state_dependencies()
        .keys()
        .collect()
}

#[test]
fn only_what_can_matter_is_a_dependency() {
    let position = ["clip_planes", "flip_y", "pixel_viewport", "point_size", "remap_depth"];
    let always = ["attributes", "next_stage", "transform_feedback"];
    assert_eq!(keys(Stage::Vertex, FORWARD, ""), position.into_iter().chain(always).collect());
    assert_eq!(
        keys(Stage::Vertex, FORWARD, "next_stage = 'geometry'"),
        ["attributes", "next_stage"].into()
    );
    let sized = keys(Stage::Vertex, "void main() { gl_PointSize = 2.0; }", "");
    assert!(
        !sized.contains("point_size")
            && sized.contains("point_size_range")
            && !sized.contains("flip_y")
    );
    assert_eq!(keys(Stage::Compute, "void main() {}", ""), ["workgroup_size"].into());

    let shader = Spirv::glsl(Stage::Vertex, FORWARD).emit(&Options::default(), &Request::new());
    assert!(shader.state_dependencies().matches(&state("attributes.1 = 'int'\nearly_z = true")));
    assert!(!shader.state_dependencies().matches(&state("attributes.0 = 'int'")));
}
