//! `glslgen link`.

use glslgen::{Request, Target};

use crate::harness::{Job, Stage, vulkan};
use crate::interfaces::TWO_STAGES;
use crate::kit::{link, read};
use crate::workspace::{Workspace, example};

const PAIR: [(&str, &str); 2] = [("a.spv", "skinned.vert"), ("b.spv", "lit.frag")];

fn with_text(name: &str, text: &str) -> Workspace {
    let workspace = Workspace::with(&PAIR);
    workspace.write(name, format!("glslgen 1\n{text}").as_bytes());
    workspace
}

#[test]
fn it_writes_a_file_for_each_stage() {
    let workspace = Workspace::with(&PAIR);
    workspace.run("link b.spv a.spv -o out", 0);
    assert_eq!(workspace.files("out"), ["frag.glsl", "vert.glsl"]);
    let linked = link(Target::OpenGl, &PAIR.map(|it| read(&example(it.1))), &Request::new());
    assert_eq!(workspace.read("out/vert.glsl"), linked.shaders()[0].glsl().as_bytes());
    workspace.run("link a.spv b.spv -o ir --emit ir", 0);
    workspace.run("translate ir/vert.ir ir/frag.ir -o again", 0);
    workspace.run("link a.spv b.spv -o json --emit reflection", 0);
    assert_eq!(workspace.files("json"), ["frag.json", "vert.json"]);
}

#[test]
fn one_input_can_give_several_stages() {
    let workspace = with_text("both.ir", TWO_STAGES);
    workspace.run("link both.ir -o out --target vulkan --emit spirv", 0);
    let words = |path| {
        Vec::from_iter(
            workspace.read(path).chunks(4).map(|it| u32::from_le_bytes(it.try_into().unwrap())),
        )
    };
    let stages = [(Stage::Vertex, words("out/vert.spv")), (Stage::Fragment, words("out/frag.spv"))];
    assert_eq!(vulkan::run(&Job::fullscreen(1, 1), &stages).pixels(), [[1.0, 1.0, 0.0, 1.0]]);
    // Another input takes the place of its fragment shader, and reads more than it writes.
    let printed = workspace.run("link both.ir b.spv -o mixed", 0);
    assert!(
        printed.stderr.contains("warning: b.spv: ") && printed.stderr.contains("[input-unwritten]")
    );
}

#[test]
fn nothing_is_written_if_a_stage_fails() {
    let reader = "input a: i32 location(0) flat\noutput color: i32 location(0)\nentry fragment main { color = a }";
    let workspace = with_text("ints.ir", reader);
    for (arguments, message) in [
        ("a.spv ints.ir", "ints.ir: the vertex shader writes"),
        ("a.spv b.spv ints.ir", "b.spv and ints.ir are both fragment shaders"),
        ("a.spv missing.spv", "missing.spv: "),
        ("a.spv b.spv --entry other", "a.spv: there is no entry point \"other\""),
    ] {
        let printed = workspace.run(&format!("link {arguments} -o out"), 1);
        assert!(printed.stderr.contains(message), "{}", printed.stderr);
        assert!(!workspace.path("out").exists());
    }
}

#[test]
fn no_input_is_replaced() {
    let workspace = Workspace::with(&[("a.spv", "skinned.vert"), ("frag.spv", "lit.frag")]);
    let printed = workspace.run("link a.spv frag.spv -o . --target vulkan --emit spirv", 1);
    assert!(printed.stderr.contains("is an input"), "{}", printed.stderr);
    assert_eq!(
        (workspace.files("."), workspace.read("frag.spv")),
        (vec!["a.spv".into(), "frag.spv".into()], example("lit.frag"))
    );
}
