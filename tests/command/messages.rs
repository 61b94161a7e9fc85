//! The summary, messages as JSON, and `--strict`.

use serde_json::{Value, json};

use crate::workspace::Workspace;

/// With two lossy diagnostics on OpenGL.
const LOSSY: &str = "glslgen 1
caveat \"rounds otherwise\"
input x: f32 location(0)
output color: f32 location(0)
entry fragment main { color = dx_fine(x) }";
/// With a diagnostic that loses nothing.
const MOVED: &str = "glslgen 1
dialect vulkan
storage_buffer x: u32 binding(99, 0)
entry compute main workgroup(1) { x = 1 }";
const WRONG: &str = "glslgen 1\nentry compute main workgroup(1) { nothing = 1 }";
const STORES: &str = "glslgen 1
storage_buffer x: u32 binding(0)
entry vertex main { x = 1; gl_Position = f32x4(1.0) }";

fn workspace() -> Workspace {
    let workspace = Workspace::with(&[("in/good.spv", "lit.frag"), ("vert.spv", "skinned.vert")]);
    for (path, text) in [
        ("in/lossy.ir", LOSSY),
        ("in/moved.ir", MOVED),
        ("in/wrong.ir", WRONG),
        ("stores.ir", STORES),
        ("host.toml", "[features]\nderivative_control = false\nvertex_stores = false"),
    ] {
        workspace.write(path, text.as_bytes());
    }
    workspace
}

fn objects(workspace: &Workspace, arguments: &str, status: i32) -> Vec<Value> {
    let stderr = workspace.run(&format!("{arguments} --message-format json"), status).stderr;
    stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_has(object: &Value, part: Value) {
    assert!(part.as_object().unwrap().iter().all(|(key, it)| object[key] == *it), "{object}");
}

#[test]
fn a_run_into_a_folder_ends_with_a_summary() {
    let workspace = workspace();
    for (arguments, status, summary) in [
        ("translate in -o out", 1, "translated 3 of 4 files: 1 refused, 2 warnings"),
        ("translate in/good.spv -o out", 0, "translated 1 file"),
        ("translate in/good.spv in/moved.ir -o out", 0, "translated 2 files: 1 warning"),
        ("link vert.spv in/good.spv -o out", 0, "linked 2 stages"),
    ] {
        let stderr = workspace.run(arguments, status).stderr;
        let quiet = workspace.run(&format!("{arguments} --quiet"), status).stderr;
        assert_eq!(stderr, format!("{quiet}{summary}\n"));
    }
}

#[test]
fn json_has_an_object_for_each_message() {
    let workspace = workspace();
    let [lossy, moved, wrong, summary] = &objects(&workspace, "translate in -o out", 1)[..] else {
        panic!("not four messages")
    };
    let input = |name| format!("in{}{name}", std::path::MAIN_SEPARATOR);
    let expected = json!({ "version": 1, "type": "warning", "input": input("lossy.ir"),
        "stage": "fragment", "code": "source-approximated", "lossy": true,
        "message": "rounds otherwise" });
    assert_eq!(*lossy, expected);
    assert_has(moved, json!({ "code": "binding-moved", "lossy": false }));
    assert_has(wrong, json!({ "type": "error", "input": input("wrong.ir"), "kind": "invalid" }));
    assert_has(wrong, json!({ "position": 2, "column": 35 }));
    assert!(wrong["excerpt"].as_str().unwrap().starts_with("    2 | entry compute"));
    let expected =
        json!({ "version": 1, "type": "summary", "done": 3, "refused": 1, "warnings": 2 });
    assert_eq!(*summary, expected);
}

#[test]
fn json_also_tells_of_settings_links_and_refused_losses() {
    let workspace = workspace();
    workspace.write("state.toml", b"\nflip_x = true");
    for (arguments, expected) in [
        ("translate vert.spv --state state.toml", json!({ "input": "state.toml", "position": 2 })),
        ("translate missing.spv", json!({ "input": "missing.spv", "kind": null })),
        ("host show nothing", json!({ "type": "error", "input": "nothing" })),
        (
            "link stores.ir in/good.spv -o out --host host.toml",
            json!({ "input": "stores.ir", "stage": "vertex", "code": "store-dropped", "lossy": true }),
        ),
    ] {
        let [error] = &objects(&workspace, arguments, 1)[..] else { panic!("{arguments}") };
        assert_has(error, expected);
    }
}

#[test]
fn strict_refuses_each_loss_that_is_not_allowed() {
    let workspace = workspace();
    let arguments = "translate in/lossy.ir -o lossy.glsl --host host.toml --strict";
    let errors = objects(&workspace, arguments, 1);
    let codes = Vec::from_iter(errors.iter().map(|it| (it["type"].clone(), it["code"].clone())));
    let expected = ["source-approximated", "derivative-coarsened"];
    assert_eq!(codes, expected.map(|code| (json!("error"), json!(code))));
    let stderr = workspace.run(&format!("{arguments} --allow source-approximated"), 1).stderr;
    assert!(stderr.ends_with("; allow derivative-coarsened to accept that\n"), "{stderr}");
    workspace.run(&format!("{arguments} --emit ir --after-passes"), 1);
    workspace.run("link in/lossy.ir -o out --strict", 1);
    assert!(!workspace.path("lossy.glsl").exists() && !workspace.path("out").exists());

    let stderr = workspace.run(&format!("{arguments} --allow {}", expected.join(",")), 0).stderr;
    assert_eq!(stderr.matches("warning: ").count(), 2);
    workspace.run("translate stores.ir --host host.toml --strict --allow store-dropped", 0);
    assert!(workspace.run("translate in/moved.ir --strict", 0).stderr.contains("[binding-moved]"));
}

#[test]
fn an_input_cannot_steer_the_terminal_or_forge_a_message() {
    let workspace = Workspace::with(&[]);
    let text = LOSSY.replace("rounds otherwise", r"a\u{1b}[2Jb\nerror: c");
    workspace.write("a.ir", text.as_bytes());
    let stderr = workspace.run("translate a.ir --color always", 0).stderr;
    assert!(stderr.contains("a\u{fffd}[2Jb\u{fffd}error: c"), "{stderr:?}");
    assert_eq!(objects(&workspace, "translate a.ir", 0)[0]["message"], "a\u{1b}[2Jb\nerror: c");
}
