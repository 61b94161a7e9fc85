//! `--cache`.

use crate::kit::*;
use crate::workspace::Workspace;

fn workspace() -> Workspace {
    let workspace = Workspace::with(&[("in/a.spv", "skinned.vert"), ("in/b.spv", "lit.frag")]);
    workspace.write("flip.toml", b"flip_y = true");
    workspace
}

/// Runs with and without the cache, compares the files, and gives the messages of the former.
#[track_caller]
fn run(workspace: &Workspace, arguments: &str, cache: &str) -> String {
    let stderr = workspace.run(&format!("{arguments} -o cached --cache {cache}"), 0).stderr;
    workspace.run(&format!("{arguments} -o plain"), 0);
    assert_eq!(workspace.files("cached"), workspace.files("plain"));
    for file in workspace.files("plain") {
        assert!(
            workspace.read(&format!("cached/{file}")) == workspace.read(&format!("plain/{file}"))
        );
    }
    stderr
}

#[test]
fn later_runs_write_the_same_files_from_the_cache() {
    let workspace = workspace();
    for (arguments, hits) in [
        ("translate in", "0 cache hits"),
        ("translate in", "2 cache hits"),
        ("translate in --emit reflection", "2 cache hits"),
        ("translate in --state flip.toml", "1 cache hit"),
        ("translate in --target vulkan --emit spirv", "0 cache hits"),
        ("translate in --target vulkan --emit spirv", "4 cache hits"),
        ("translate in --message-format json", r#""cache":{"hits":2,"misses":0}}"#),
        ("translate in --emit ir", "2 files"),
        ("link in/a.spv in/b.spv", "0 cache hits"),
        ("link in/b.spv in/a.spv", "1 cache hit"),
        ("link in/a.spv in/b.spv --state flip.toml", "0 cache hits"),
    ] {
        // The cache's folder is searched for shaders too.
        let stderr = run(&workspace, arguments, "in/cache");
        assert!(stderr.trim_end().ends_with(hits), "{arguments}: {stderr}");
    }
    workspace.write("in/a.spv", &example("particles.vert"));
    assert!(run(&workspace, "translate in", "in/cache").contains("1 cache hit\n"));
    assert_eq!(workspace.files("in/cache"), ["glslgen-cache-1.sqlite"]);
}

#[test]
fn a_hit_warns_and_is_refused_as_a_translation_is() {
    let workspace = workspace();
    workspace.write("old.toml", b"[features]\nfloat64 = false");
    let text = "glslgen 1\nuniform_buffer x: f64 binding(0)\noutput y: f32 location(0)
        entry fragment main { y = convert(x * x):f32 }";
    workspace.write("a.ir", text.as_bytes());
    for (flags, status) in [("", 0), ("", 0), ("--strict", 1)] {
        let arguments = format!("translate a.ir --host old.toml --cache cache {flags}");
        let stderr = workspace.run(&arguments, status).stderr;
        assert!(stderr.contains("double-narrowed"), "{stderr}");
    }
    assert_eq!(rows(workspace.path("cache"), "outputs"), 1);
}

#[test]
fn damage_is_a_warning_and_a_wrong_path_an_error() {
    let workspace = workspace();
    workspace.write("cache/glslgen-cache-1.sqlite", &example("lit.frag"));
    let stderr = run(&workspace, "translate in", "cache");
    assert!(stderr.starts_with("warning: the cache ") && stderr.contains("damaged"), "{stderr}");
    assert_eq!(run(&workspace, "translate in", "cache"), "translated 2 files: 2 cache hits\n");
    let stderr = workspace.run("translate in/a.spv --cache flip.toml", 1).stderr;
    assert!(stderr.contains("flip.toml cannot be a cache's folder"), "{stderr}");
    for flags in ["--cache -", "--cache-limit 1", "--cache cache --cache-limit 0"] {
        workspace.run(&format!("translate in/a.spv {flags}"), 2);
    }
}

#[test]
fn the_limit_is_in_mebibytes() {
    let workspace = workspace();
    for number in 0..30 {
        let lines = format!("// {}\n", "long ".repeat(20)).repeat(500);
        let helper = format!("{lines}float f() {{ return {number}.0; }}").replace('\n', "\n\\\\");
        let text = format!(
            "glslgen 1\nhelpers \"f.glsl\" {{\n\\\\{helper}\n}}\noutput y: f32 location(0)
            entry fragment main {{ y = call f() }}"
        );
        workspace.write(&format!("many/{number}.ir"), text.as_bytes());
    }
    let size = |flags| {
        workspace.run(&format!("translate many -o out --cache cache {flags}"), 0);
        workspace.read("cache/glslgen-cache-1.sqlite").len()
    };
    assert!(size("") > 1 << 20);
    assert!((900 << 10..=1 << 20).contains(&size("--cache-limit 1")));
}
