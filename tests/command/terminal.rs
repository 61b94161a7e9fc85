//! The command on a terminal, which util-linux's `script` provides.

use anstream::adapter::strip_str;
use glslgen::Target;

use crate::workspace::{Workspace, text_of};

fn on_terminal(workspace: &Workspace, line: &str, status: i32) -> String {
    let line = format!("TERM=xterm script -qec 'stty cols 80 rows 24; {line}' /dev/null");
    String::from_utf8(workspace.shell(&line, status).stdout).unwrap().replace("\r\n", "\n")
}

#[test]
fn code_is_coloured_there_and_nowhere_else() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    let text = text_of("lit.frag", Target::OpenGl);
    let colored = on_terminal(&workspace, "glslgen translate a.spv", 0);
    assert!(colored.contains("\x1b[36mvec4\x1b[0m albedo = \x1b[34mtexture\x1b[0m("), "{colored}");
    assert_eq!(strip_str(&colored).to_string(), text);
    for line in [
        "NO_COLOR=1 glslgen translate a.spv",
        "glslgen translate a.spv | cat",
        "glslgen translate a.spv --color never",
        "glslgen translate a.spv -o file --color always; cat file",
    ] {
        assert_eq!(on_terminal(&workspace, line, 0), text, "{line}");
    }
    assert_eq!(workspace.run("translate a.spv --color always", 0).stdout, colored.as_bytes());
    let ir = on_terminal(&workspace, "glslgen translate a.spv --emit ir", 0);
    assert!(ir.contains("\x1b[35mentry\x1b[0m fragment"), "{ir}");
}

#[test]
fn an_error_shows_its_line_with_or_without_colour() {
    let workspace = Workspace::with(&[]);
    workspace.write("a.ir", b"glslgen 1\nentry compute main workgroup(1) { nothing = 1 }");
    let colored = on_terminal(&workspace, "glslgen translate a.ir", 1);
    assert!(colored.starts_with("\x1b[1m\x1b[31merror:"), "{colored:?}");
    let plain = on_terminal(&workspace, "NO_COLOR=1 glslgen translate a.ir", 1);
    assert!(plain.contains("\n    2 | entry compute") && plain.ends_with(" ^\n"), "{plain}");
    assert_eq!(strip_str(&colored).to_string(), plain);
    assert_eq!(workspace.run("translate a.ir", 1).stderr, plain);
}

#[test]
fn a_folder_gets_a_progress_bar_that_is_cleared() {
    let workspace = Workspace::with(&[("in/a.spv", "lit.frag"), ("in/b.spv", "lit.frag")]);
    let shown = on_terminal(&workspace, "glslgen translate in -o out -j 1", 0);
    assert!(shown.contains("translating [") && shown.contains("] 1/2"), "{shown:?}");
    let last = strip_str(shown.rsplit_once("\x1b[2K").unwrap().1).to_string();
    assert!(last.starts_with("translated 2 files in "), "{shown:?}");
    assert_eq!(on_terminal(&workspace, "glslgen translate in -o out --quiet", 0), "");
    let json = on_terminal(&workspace, "glslgen translate in -o out --message-format json", 0);
    assert!(json.starts_with('{') && !json.contains('\x1b'), "{json:?}");
}

#[test]
fn spirv_and_pages_are_not_written_there() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    let line = "glslgen translate a.spv --target vulkan --emit spirv";
    assert!(on_terminal(&workspace, line, 2).contains("is binary"));
    assert!(on_terminal(&workspace, "glslgen review a.spv", 2).contains("-o PAGE.html"));
}
