//! Text IR as input and as output.

use glslgen::Target;
use serde_json::{Value, json};

use crate::workspace::{Workspace, text_of};

const CALLER: &[u8] = b"glslgen 1
storage_buffer data: u32[] binding(0)
entry compute main workgroup(1) { data[0] = call twice(data[1]) }
";
const HELPER: &[u8] = b"\xef\xbb\xbfuint twice(uint x) {\r\n    return 2u * x;\r\n}";

fn printed(workspace: &Workspace, arguments: &str) -> String {
    String::from_utf8(workspace.run(arguments, 0).stdout).unwrap()
}

#[test]
fn a_folder_goes_to_text_and_from_there_to_glsl() {
    let workspace = Workspace::with(&[("in/a.spv", "lit.frag"), ("in/b/c.spv", "skinned.vert")]);
    workspace.run("translate in --emit ir -o text", 0);
    assert_eq!(workspace.files("text"), ["a.spv.ir", "b/c.spv.ir"]);
    workspace.write("text/D.IR", &workspace.read("text/a.spv.ir"));
    workspace.run("translate text -o out", 0);
    assert_eq!(workspace.files("out"), ["D.IR.glsl", "a.spv.ir.glsl", "b/c.spv.ir.glsl"]);
    assert_eq!(workspace.read("out/a.spv.ir.glsl"), text_of("lit.frag", Target::OpenGl).as_bytes());
}

#[test]
fn text_after_the_passes_shows_what_the_target_needed() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    let combines = |options: &str| {
        printed(&workspace, &format!("translate a.spv --emit ir {options}")).contains("role(pair ")
    };
    let options = ["", "--after-passes", "--after-passes --target vulkan"];
    assert_eq!(options.map(combines), [false, true, false]);
    workspace.run("translate a.spv --after-passes", 2);
    workspace.run("translate a.spv --emit ir --entry main", 2);
}

#[test]
fn helpers_are_called_from_text_and_printed_with_it() {
    let workspace = Workspace::with(&[]);
    workspace.write("a.ir", CALLER);
    workspace.write("twice.glsl", HELPER);
    let stderr = workspace.run("translate a.ir", 1).stderr;
    assert!(stderr.starts_with("error: a.ir: unknown function `twice`"), "{stderr}");
    assert!(stderr.contains("\n    3 | entry compute") && stderr.ends_with("^\n"), "{stderr}");
    let glsl = printed(&workspace, "translate a.ir --helpers twice.glsl");
    assert!(glsl.contains("return 2u * x;"), "{glsl}");
    workspace.run("translate a.ir --helpers twice.glsl --emit ir -o whole.ir", 0);
    assert_eq!(printed(&workspace, "translate whole.ir"), glsl);
    assert_eq!(printed(&workspace, "translate whole.ir --helpers twice.glsl"), glsl);
}

#[test]
fn a_bad_helper_file_is_named_once_and_a_good_one_is_never_replaced() {
    let workspace = Workspace::with(&[]);
    for (path, bytes) in
        [("a.ir", CALLER), ("b.ir", CALLER), ("good.glsl", HELPER), ("bad.glsl", b"uint (")]
    {
        workspace.write(path, bytes);
    }
    for name in ["bad.glsl", "missing.glsl"] {
        let stderr =
            workspace.run(&format!("translate a.ir b.ir -o out --helpers {name}"), 1).stderr;
        assert!(stderr.contains(name) && stderr.matches("error: ").count() == 1, "{stderr}");
    }
    workspace.run("translate a.ir --helpers good.glsl -o good.glsl", 1);
    assert_eq!(workspace.read("good.glsl"), HELPER);
}

#[test]
fn reflection_tells_where_a_guest_keeps_its_handles_and_addresses() {
    let workspace = Workspace::with(&[]);
    workspace.write("a.ir", include_bytes!("../library/text/guest.ir"));
    let printed = printed(&workspace, "translate a.ir --emit reflection");
    let reflection: Value = serde_json::from_str(&printed).unwrap();
    let all = |key: &str| {
        let resources = reflection["resources"].as_array().unwrap().iter();
        Value::from_iter(resources.filter_map(|resource| resource.get(key).cloned()))
    };
    assert_eq!(all("handle"), json!([{ "word": { "slot": 1, "offset": 0x20 } }]));
    assert_eq!(all("located_by"), json!([{ "slot": 0, "offset": 0x110 }]));
    assert_eq!(reflection["subgroup_size_needed"], 32);
}
