//! What `--target` and `--emit` write.

use glslgen::{Options, SpirvCompiler, Target, Translator};
use serde_json::{Value, json};

use crate::workspace::{Workspace, example};

#[test]
fn spirv_is_what_the_library_compiles() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    let printed = workspace.run("translate a.spv --target vulkan --emit spirv", 0);
    let shader = Translator::new(Options::new(Target::Vulkan)).translate(&example("lit.frag"));
    let words = SpirvCompiler::new().unwrap().compile(&shader.unwrap()).unwrap();
    assert_eq!(printed.stdout, Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes)));
    assert_eq!(printed.stdout[..4], [0x03, 0x02, 0x23, 0x07]);
}

#[test]
fn the_flags_for_the_text_are_the_options_of_the_library() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    for flag in ["--source-comments", "--omit-names", "--omit-spacing"] {
        let mut options = Options::default();
        options.source_comments = flag == "--source-comments";
        options.omit_names = flag == "--omit-names";
        options.omit_spacing = flag == "--omit-spacing";
        let shader = Translator::new(options).translate(&example("lit.frag")).unwrap();
        assert_eq!(
            workspace.run(&format!("translate a.spv {flag}"), 0).stdout,
            shader.glsl().as_bytes()
        );
    }
}

#[test]
fn reflection_is_json() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    let printed = workspace.run("translate a.spv --emit reflection", 0);
    let reflection: Value = serde_json::from_slice(&printed.stdout).unwrap();
    let named = |list: &str, name: &str| {
        reflection[list].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
    };
    assert_eq!([&reflection["stage"], &reflection["entry_point"]], ["fragment", "main"]);
    assert_eq!(named("resources", "scene")["kind"], "uniform_buffer");
    let light_count = json!({ "name": "lightCount", "offset": 12, "size": 4, "count": 1,
        "scalar_kind": "int", "scalar_bits": 32, "component_count": 1, "column_count": 1 });
    assert_eq!(named("resources", "scene")["source_class"], "uniform_buffer");
    assert_eq!(named("resources", "scene")["members"][1], light_count);
    let lights = &named("resources", "scene")["members"][2];
    assert_eq!([&lights["array_stride"], &lights["members"][1]["offset"]], [32, 12]);
    assert_eq!(named("resources", "albedoMap")["binding"], json!({ "set": 0, "slot": 1 }));
    assert_eq!(named("resources", "albedoMap")["sampler"]["name"], "linearSampler");
    assert_eq!(named("inputs", "uv")["location"], 2);
    assert_eq!(named("outputs", "color")["type"], "vec4");
}

#[test]
fn diagnostics_are_warnings_on_standard_error() {
    // Moves every resource to set 99, which is past OpenGL's bindings.
    let mut bytes = example("lit.frag");
    let (decorate, set) = ([71, 0, 4, 0], [34, 0, 0, 0]);
    for at in (0..bytes.len() - 16).step_by(4) {
        if bytes[at..at + 4] == decorate && bytes[at + 8..at + 12] == set {
            bytes[at + 12] = 99;
        }
    }
    let workspace = Workspace::with(&[]);
    workspace.write("a.spv", &bytes);
    let printed = workspace.run("translate a.spv", 0);
    assert!(printed.stdout.starts_with(b"#version 450\n"));
    assert!(printed.stderr.starts_with("warning: a.spv: "), "{}", printed.stderr);
    assert!(printed.stderr.ends_with("[binding-moved]\n"), "{}", printed.stderr);
}

#[test]
fn help_and_version_go_to_standard_output() {
    let workspace = Workspace::with(&[]);
    let version = concat!("glslgen ", env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(workspace.run("--version", 0).stdout, version.as_bytes());
    let help = String::from_utf8(workspace.run("translate --help", 0).stdout).unwrap();
    assert!(help.contains("--target") && help.contains("--jobs"), "{help}");
}
