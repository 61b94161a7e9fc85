//! No path makes the command write outside its output folder or over an input.

use crate::workspace::{Workspace, example};

#[test]
fn dots_in_an_input_do_not_reach_the_output() {
    let workspace = Workspace::with(&[("in/deep/a.spv", "lit.frag"), ("in/b.spv", "lit.frag")]);
    workspace.run("translate in/deep/.. -o out/x", 0);
    workspace.run("translate in/deep/../../in/b.spv in/deep/./a.spv -o out/y", 0);
    let expected = ["x/b.spv.glsl", "x/deep/a.spv.glsl", "y/a.spv.glsl", "y/b.spv.glsl"];
    assert_eq!(workspace.files("out"), expected);
    assert_eq!(workspace.files("").len(), 2 + expected.len());
}

#[test]
fn inputs_that_collide_are_both_refused_in_either_order() {
    let workspace = Workspace::with(&[
        ("x/a.spv", "lit.frag"),
        ("x/b.spv", "lit.frag"),
        ("x/c.spv", "lit.frag"),
        ("y/a.spv", "skinned.vert"),
        ("y/b.spv.glsl/d.spv", "skinned.vert"),
    ]);
    for (inputs, folder) in [("x y", "first"), ("y x", "second")] {
        let stderr = workspace.run(&format!("translate {inputs} -o {folder}"), 1).stderr;
        assert_eq!(stderr.matches("collides").count(), 4, "{stderr}");
        assert_eq!(workspace.files(folder), ["c.spv.glsl"]);
    }
}

#[test]
fn one_file_by_two_paths_is_no_collision() {
    let workspace = Workspace::with(&[("in/a.spv", "lit.frag")]);
    workspace.run("translate in in/a.spv ./in/../in/a.spv -o out", 0);
    assert_eq!(workspace.files("out"), ["a.spv.glsl"]);
}

#[test]
fn a_result_does_not_become_an_input_of_the_same_run() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    let stderr = workspace.run("translate a.spv out/a.spv.ir -o out --emit ir", 1).stderr;
    assert!(stderr.contains("is an input"), "{stderr}");
    assert_eq!(workspace.files(""), ["a.spv"]);
}

#[test]
fn no_output_replaces_a_host_a_state_or_helpers() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    workspace.write("out/a.spv.glsl", b"\n");
    for flag in ["--host", "--state", "--helpers"] {
        let printed = workspace.run(&format!("translate a.spv -o out {flag} out/a.spv.glsl"), 1);
        assert!(printed.stderr.contains("is an input"), "{}", printed.stderr);
    }
    assert_eq!(workspace.read("out/a.spv.glsl"), b"\n");
}

#[cfg(unix)]
mod links {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn in_the_output_folder_they_are_not_followed() {
        let inputs = ["in/a.spv", "in/b.spv", "in/c.spv", "in/deep/d.spv"];
        let workspace = Workspace::with(&inputs.map(|path| (path, "lit.frag")));
        workspace.write("other/kept", b"kept");
        fs::create_dir(workspace.path("out")).unwrap();
        for (link, target) in
            [("a.spv.glsl", "kept"), ("b.spv.glsl", "new"), ("deep", ""), ("frag.glsl", "kept")]
        {
            symlink(format!("../other/{target}"), workspace.path("out").join(link)).unwrap();
        }
        let stderr = workspace.run("translate in -o out", 1).stderr;
        assert_eq!(stderr.matches("is a link").count(), 3, "{stderr}");
        assert!(workspace.read("out/c.spv.glsl").starts_with(b"#version"));
        workspace.run("translate in/a.spv -o out", 1);
        workspace.run("link in/a.spv -o out", 1);
        assert_eq!(workspace.files("other"), ["kept"]);
        assert_eq!(workspace.read("other/kept"), b"kept");
    }

    #[test]
    fn those_that_are_named_as_the_output_are_followed() {
        let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
        workspace.write("real/old", b"old");
        symlink("real", workspace.path("folder")).unwrap();
        symlink("real/old", workspace.path("file")).unwrap();
        workspace.run("translate a.spv -o folder", 0);
        workspace.run("translate a.spv -o file", 0);
        assert_eq!(workspace.read("real/old"), workspace.read("real/a.spv.glsl"));
        assert_eq!(
            workspace.run("translate a.spv -o /dev/stdout", 0).stdout,
            workspace.read("file")
        );
    }

    #[test]
    fn another_name_of_an_input_is_replaced_and_not_written_to() {
        let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
        for name in ["hard", "behind"] {
            fs::hard_link(workspace.path("a.spv"), workspace.path(name)).unwrap();
        }
        symlink("behind", workspace.path("soft")).unwrap();
        for output in ["hard", "soft"] {
            workspace.run(&format!("translate a.spv -o {output}"), 0);
            assert!(workspace.read("a.spv") == example("lit.frag"), "{output}");
        }
    }

    #[test]
    fn a_loop_of_them_in_the_input_folder_is_not_walked() {
        let workspace = Workspace::with(&[("in/a.spv", "lit.frag"), ("b.spv", "lit.frag")]);
        for (link, target) in [("up", ".."), ("self.spv", "self.spv"), ("b.spv", "../b.spv")] {
            symlink(target, workspace.path("in").join(link)).unwrap();
        }
        workspace.run("translate in -o out", 0);
        assert_eq!(workspace.files("out"), ["a.spv.glsl", "b.spv.glsl"]);
    }
}
