//! `--limit`, and the files that are read beside the shaders.

use std::fs::File;

use crate::workspace::{Workspace, example};

#[test]
fn limits_are_set_by_name() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    workspace.run("translate a.spv --limit instructions=1_000,nesting=9 --limit call-depth=4", 0);
    for command in ["translate a.spv", "link a.spv -o out"] {
        let stderr = workspace.run(&format!("{command} --limit instructions=20"), 1).stderr;
        assert!(stderr.contains("the limit instructions = 20"), "{stderr}");
    }
    for (flag, cause) in [
        ("nestin=1", "\"nesting\""),
        ("nesting", "a name, `=` and a number"),
        ("nesting=many", "a number"),
        ("type_nesting=33", "over 32"),
    ] {
        let stderr = workspace.run(&format!("translate a.spv --limit {flag}"), 2).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    // It has no data, so it takes no room.
    File::create(workspace.path("huge")).unwrap().set_len(1 << 36).unwrap();
    assert!(workspace.run("translate huge", 1).stderr.contains("the limit input_bytes"));
    for flag in ["--host", "--state", "--helpers"] {
        let stderr = workspace.run(&format!("translate a.spv {flag} huge"), 1).stderr;
        assert!(stderr.contains("over 1048576 bytes"), "{stderr}");
    }
}

#[test]
fn what_is_not_utf8_is_named() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    for (bytes, cause) in [
        (&example("lit.frag")[..], "a compiled shader"),
        (b"\xff\xfe#\0", "UTF-16"),
        (b"\n# caf\xe9\n", "line 2 is not valid UTF-8"),
    ] {
        workspace.write("file", bytes);
        for flag in ["--host", "--state", "--helpers"] {
            let stderr = workspace.run(&format!("translate a.spv {flag} file"), 1).stderr;
            assert!(stderr.starts_with("error: file: ") && stderr.contains(cause), "{stderr}");
        }
    }
}
