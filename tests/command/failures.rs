//! Exit statuses, messages, and what a failure leaves on disk.

use crate::workspace::{Workspace, example};

#[test]
fn bad_files_are_named_and_the_others_translated() {
    let workspace = Workspace::with(&[("in/a.spv", "lit.frag"), ("in/c.spv", "skinned.vert")]);
    workspace.write("in/b.spv", &example("lit.frag")[..40]);
    let printed = workspace.run("translate in missing.spv -o out", 1);
    assert_eq!(workspace.files("out"), ["a.spv.glsl", "c.spv.glsl"]);
    let [cut, missing, summary] = Vec::from_iter(printed.stderr.lines())[..] else {
        panic!("{}", printed.stderr)
    };
    assert!(cut.contains("b.spv") && cut.contains("OpExtInstImport at word 7"), "{cut}");
    assert!(missing.starts_with("error: missing.spv"), "{missing}");
    assert_eq!(summary, "translated 2 of 4 files: 2 refused");
    assert_eq!(printed.stdout, b"");
}

#[test]
fn a_folder_without_shaders_is_refused() {
    let workspace = Workspace::with(&[]);
    workspace.write("in/notes.txt", b"not a shader");
    assert!(workspace.run("translate in -o out", 1).stderr.contains("no SPIR-V"));
}

#[test]
fn wrong_usage_gives_status_2_and_writes_nothing() {
    let workspace = Workspace::with(&[("in/a.spv", "lit.frag"), ("in/b.spv", "lit.frag")]);
    for arguments in [
        "",
        "transmogrify in/a.spv",
        "translate",
        "translate in",
        "translate in/a.spv in/b.spv",
        "translate in/a.spv --frobnicate",
        "translate in/a.spv --target metal",
        "translate in/a.spv --emit pictures",
        "translate in/a.spv --emit spirv -o out",
        "translate in -o out --jobs 0",
    ] {
        let printed = workspace.run(arguments, 2);
        assert!(printed.stdout.is_empty() && !printed.stderr.is_empty(), "{arguments}");
    }
    assert_eq!(workspace.files(""), ["in/a.spv", "in/b.spv"]);
}

#[test]
fn no_output_replaces_an_input() {
    let workspace = Workspace::with(&[("in/a.spv", "lit.frag"), ("in/a.spv.spv", "skinned.vert")]);
    for arguments in [
        "translate in/a.spv -o in/a.spv",
        "translate in/a.spv -o in/../in/a.spv",
        "translate in/a.spv -o in/new/../a.spv",
        "translate in -o in --target vulkan --emit spirv",
    ] {
        assert!(workspace.run(arguments, 1).stderr.contains("is an input"));
        assert!(workspace.read("in/a.spv") == example("lit.frag"), "{arguments}");
        assert!(workspace.read("in/a.spv.spv") == example("skinned.vert"), "{arguments}");
    }
}

#[cfg(unix)]
#[test]
fn no_output_replaces_an_input_through_a_link() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    std::os::unix::fs::symlink("a.spv", workspace.path("link.glsl")).unwrap();
    workspace.run("translate a.spv -o link.glsl", 1);
    assert!(workspace.read("a.spv") == example("lit.frag"));
}

#[test]
fn two_inputs_with_one_output_are_refused() {
    let workspace = Workspace::with(&[("x/a.spv", "lit.frag"), ("y/a.spv", "skinned.vert")]);
    let stderr = workspace.run("translate x/a.spv y/a.spv -o out", 1).stderr;
    assert!(stderr.contains("x/a.spv") && stderr.contains("y/a.spv"), "{stderr}");
}

#[test]
fn a_refusal_leaves_the_old_output_alone() {
    let workspace = Workspace::with(&[]);
    workspace.write("bad.spv", &example("lit.frag")[..1000]);
    workspace.write("old.glsl", b"old");
    workspace.run("translate bad.spv -o old.glsl", 1);
    workspace.run("translate bad.spv -o new.glsl", 1);
    assert_eq!(workspace.read("old.glsl"), b"old");
    assert_eq!(workspace.files(""), ["bad.spv", "old.glsl"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_output_alone() {
    let workspace = Workspace::with(&[("a.spv", "shadowed.opt.frag")]);
    workspace.write("old.glsl", b"old");
    // Files may have one block, which is less than the text.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" translate a.spv -o old.glsl";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_glslgen")]).current_dir(workspace.path(""));
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write old.glsl"));
    assert_eq!(workspace.read("old.glsl"), b"old");
    assert_eq!(workspace.files(""), ["a.spv", "old.glsl"]);
}

#[test]
fn a_wrong_entry_point_is_a_refusal() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    workspace.run("translate a.spv --entry main", 0);
    assert!(workspace.run("translate a.spv --entry other", 1).stderr.contains("\"other\""));
}
