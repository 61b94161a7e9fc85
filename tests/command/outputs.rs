//! Where the results go.

use std::fs;

use glslgen::Target;

use crate::workspace::{EXAMPLES, Workspace, text_of};

#[test]
fn one_file_goes_to_standard_output() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    let printed = workspace.run("translate a.spv", 0);
    assert_eq!(printed.stdout, text_of("lit.frag", Target::OpenGl).as_bytes());
    assert_eq!(printed.stderr, "");
    assert_eq!(workspace.files(""), ["a.spv"]);
}

#[test]
fn one_file_goes_to_the_named_file_or_into_an_existing_folder() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    workspace.write("old.glsl", &[b'x'; 10_000]);
    for (option, path) in
        [("old.glsl", "old.glsl"), ("new/a.frag", "new/a.frag"), ("new", "new/a.spv.glsl")]
    {
        assert_eq!(workspace.run(&format!("translate a.spv -o {option}"), 0).stdout, b"");
        assert_eq!(workspace.read(path), text_of("lit.frag", Target::OpenGl).as_bytes());
    }
    assert_eq!(workspace.files(""), ["a.spv", "new/a.frag", "new/a.spv.glsl", "old.glsl"]);
}

#[test]
fn a_folder_is_mirrored_with_a_suffix_added() {
    let inputs =
        [("in/a.spv", "lit.frag"), ("in/b/c.spv", "skinned.vert"), ("in/d.bin", "lit.frag")];
    let workspace = Workspace::with(&inputs);
    workspace.write("in/notes.txt", b"not a shader");
    for (emit, suffix) in [("glsl", "glsl"), ("spirv", "spv"), ("reflection", "json")] {
        workspace.run(&format!("translate in -o {emit} --target vulkan --emit {emit}"), 0);
        let expected = ["a.spv", "b/c.spv", "d.bin"].map(|name| format!("{name}.{suffix}"));
        assert_eq!(workspace.files(emit), expected);
    }
    assert_eq!(
        workspace.read("glsl/b/c.spv.glsl"),
        text_of("skinned.vert", Target::Vulkan).as_bytes()
    );
}

#[test]
fn several_inputs_share_the_output_folder() {
    let inputs = [("x/a.spv", "lit.frag"), ("b.spv", "skinned.vert"), ("y/z/c.spv", "lit.frag")];
    let workspace = Workspace::with(&inputs);
    workspace.run("translate x/a.spv b.spv y -o out", 0);
    assert_eq!(workspace.files("out"), ["a.spv.glsl", "b.spv.glsl", "z/c.spv.glsl"]);
    assert_eq!(
        workspace.read("out/b.spv.glsl"),
        text_of("skinned.vert", Target::OpenGl).as_bytes()
    );
}

#[test]
fn an_output_folder_inside_the_input_is_not_read_by_the_next_run() {
    let workspace = Workspace::with(&[("in/a.spv", "lit.frag")]);
    for _ in 0..2 {
        workspace.run("translate in -o in/out --target vulkan --emit spirv", 0);
        assert_eq!(workspace.files("in"), ["a.spv", "out/a.spv.spv"]);
    }
}

#[test]
fn any_number_of_jobs_gives_the_same_files_and_messages() {
    let workspace = Workspace::with(&[]);
    for copy in 0..4 {
        for entry in fs::read_dir(EXAMPLES).unwrap().map(Result::unwrap) {
            let path = format!("in/{copy}/{}", entry.file_name().display());
            workspace.write(&path, &fs::read(entry.path()).unwrap());
        }
        workspace.write(&format!("in/{copy}/bad.spv"), b"bad");
    }
    let [serial, parallel] = ["1", "7"].map(|jobs| {
        let stderr = workspace.run(&format!("translate in -o {jobs} --jobs {jobs}"), 1).stderr;
        let with_bytes = |name: String| (workspace.read(&format!("{jobs}/{name}")), name);
        (Vec::from_iter(workspace.files(jobs).into_iter().map(with_bytes)), stderr)
    });
    assert!(serial.0.len() >= 40);
    assert!(serial == parallel);
}
