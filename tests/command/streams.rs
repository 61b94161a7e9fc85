//! Standard input and output, by the name `-`.

use glslgen::Target;

use crate::workspace::{Workspace, example, text_of};

fn workspace() -> Workspace {
    Workspace::with(&[("a.spv", "lit.frag"), ("b.spv", "skinned.vert")])
}

#[test]
fn a_shader_or_a_host_comes_through_a_pipe() {
    let workspace = workspace();
    for (line, target) in [
        ("cat a.spv | glslgen translate -", Target::OpenGl),
        ("glslgen translate a.spv --emit ir -o - | glslgen translate - -o -", Target::OpenGl),
        ("glslgen host show portable-vulkan | glslgen translate a.spv --host -", Target::Vulkan),
    ] {
        assert_eq!(workspace.shell(line, 0).stdout, text_of("lit.frag", target).as_bytes());
    }
    assert_eq!(workspace.files(""), ["a.spv", "b.spv"]);
}

#[test]
fn it_can_be_one_of_several_inputs() {
    let workspace = workspace();
    workspace.shell("cat a.spv | glslgen translate - b.spv -o each", 0);
    assert_eq!(workspace.files("each"), ["b.spv.glsl", "stdin.glsl"]);
    workspace.shell("cat a.spv | glslgen link - b.spv -o linked", 0);
    assert_eq!(workspace.files("linked"), ["frag.glsl", "vert.glsl"]);
}

#[test]
fn it_is_named_in_errors_and_read_once_and_only_up_to_the_limit() {
    let workspace = workspace();
    let stderr = workspace.run("translate -", 1).stderr;
    assert!(stderr.starts_with("error: <stdin>: ") && stderr.contains("empty"), "{stderr}");
    let endless = "glslgen translate - --limit input_bytes=1000 < /dev/zero";
    assert!(workspace.shell(endless, 1).stderr.contains("input_bytes"));
    for arguments in ["translate - - -o out", "translate - --state -", "link a.spv -o -"] {
        workspace.run(arguments, 2);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_file_behind_it_is_not_replaced() {
    let workspace = workspace();
    let stderr = workspace.shell("glslgen translate - -o a.spv < a.spv", 1).stderr;
    assert!(stderr.contains("is an input") && workspace.read("a.spv") == example("lit.frag"));
}
