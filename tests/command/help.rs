//! Help, completions and `explain`.

use crate::workspace::Workspace;

fn printed(arguments: &str) -> String {
    String::from_utf8(Workspace::with(&[]).run(arguments, 0).stdout).unwrap()
}

#[cfg(unix)]
#[test]
fn the_examples_in_the_help_run() {
    for command in ["", "translate", "link", "review", "host", "explain"] {
        let workspace = Workspace::with(&[
            ("lit.frag.spv", "lit.frag"),
            ("skinned.vert.spv", "skinned.vert"),
            ("shaders/a.spv", "tonemap.frag"),
        ]);
        workspace.write("guest.toml", b"flip_y = true");
        let help = printed(&format!("{command} --help"));
        let lines = help.split_once("\nExamples:\n").unwrap().1.lines().map(str::trim);
        let lines = Vec::from_iter(lines.filter(|line| line.starts_with("glslgen ")));
        assert!(lines.len() >= 2, "{help}");
        for line in lines {
            workspace.shell(line.split("  ").next().unwrap(), 0);
        }
    }
}

#[test]
fn each_shell_gets_a_script() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = printed(&format!("completions {shell}"));
        assert!(script.contains("translate") && script.contains("message-format"), "{shell}");
    }
    Workspace::with(&[]).run("completions cmd", 2);
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_codes() {
    for (words, expected) in [
        ("tr", "translate"),
        ("link --stri", "--strict"),
        ("translate --target v", "vulkan"),
        ("translate --allow store", "store-dropped"),
        ("explain bind", "binding-moved"),
    ] {
        let line = format!(
            r#"eval "$(glslgen completions bash)"; COMP_WORDS=(glslgen {words})
            COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _glslgen glslgen "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            printf %s "${{COMPREPLY[*]}}""#
        );
        let completed = Workspace::with(&[]).shell(&line, 0).stdout;
        assert_eq!(String::from_utf8(completed).unwrap(), expected);
    }
}

#[test]
fn every_code_of_the_library_is_explained() {
    let source = include_str!("../../src/diagnostic.rs");
    let table = source.split_once("\ncodes! {").unwrap().1.split_once('}').unwrap().0;
    let (codes, list) = (Vec::from_iter(table.split('"').skip(1).step_by(2)), printed("explain"));
    assert_eq!(Vec::from_iter(list.lines().map(|it| it.split(' ').next().unwrap())), codes);
    assert!(!list.contains("]("), "{list}");
    let text = printed("explain binding-moved");
    assert!(text.contains("usual binding (docs/renderers.md)"), "{text}");
    assert!(text.contains("What to do: Bind from reflection"), "{text}");
    let stderr = Workspace::with(&[]).run("explain binding-mvoed", 2).stderr;
    assert!(stderr.contains("'binding-moved'"), "{stderr}");
}
