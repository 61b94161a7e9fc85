//! `glslgen review`. What the page holds and does is tested in `tests/review`.

use crate::workspace::{Workspace, example};

fn workspace() -> Workspace {
    Workspace::with(&[("a.spv", "lit.frag"), ("b.spv", "skinned.vert")])
}

#[test]
fn it_writes_one_page_for_a_shader_or_a_pipeline() {
    let workspace = workspace();
    assert_eq!(workspace.run("review a.spv -o a.html", 0).stderr, "");
    assert_eq!(workspace.run("review a.spv", 0).stdout, workspace.read("a.html"));
    workspace.write("state.toml", b"point_size = 4");
    workspace.run("review a.spv b.spv -o both.html --host vulkan-1.1 --state state.toml", 0);
    let page = String::from_utf8(workspace.read("both.html")).unwrap();
    for part in ["<h1>b.spv + a.spv</h1>", ">Vulkan<", "gl_PointSize", "point_size"] {
        assert!(page.contains(part), "{part}");
    }
    assert_eq!(workspace.files(""), ["a.html", "a.spv", "b.spv", "both.html", "state.toml"]);
}

#[test]
fn it_warns_and_refuses_as_the_others_do() {
    let workspace = workspace();
    workspace
        .write("lossy.ir", b"glslgen 1\ncaveat \"inexact\"\nentry compute main workgroup(1) { }");
    workspace.write("cut.spv", &example("lit.frag")[..40]);
    assert!(workspace.run("review lossy.ir", 0).stderr.starts_with("warning: lossy.ir: inexact"));
    for (arguments, message) in [
        ("lossy.ir --strict -o page", "error: lossy.ir: inexact"),
        ("b.spv cut.spv -o page", "error: cut.spv: "),
        ("a.spv --entry other -o page", "\"other\""),
        ("a.spv b.spv -o b.spv", "is an input"),
    ] {
        let stderr = workspace.run(&format!("review {arguments}"), 1).stderr;
        assert!(stderr.contains(message) && !workspace.path("page").exists(), "{stderr}");
    }
    assert!(workspace.read("b.spv") == example("skinned.vert"));
}
