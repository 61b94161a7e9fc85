//! `--host`, `--state`, `--allow` and `glslgen host`.

use glslgen::{Host, Target};

use crate::workspace::{Workspace, text_of};

fn printed(workspace: &Workspace, arguments: &str) -> String {
    String::from_utf8(workspace.run(arguments, 0).stdout).unwrap()
}

#[test]
fn every_listed_host_is_shown_as_a_file_that_gives_the_same_text() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    let list = printed(&workspace, "host list");
    assert_eq!(Vec::from_iter(list.lines()), Vec::from_iter(Host::names()));
    for name in list.lines() {
        let file = printed(&workspace, &format!("host show {name}"));
        workspace.write("host.toml", file.as_bytes());
        assert_eq!(printed(&workspace, "host show host.toml"), file);
        let by_name = printed(&workspace, &format!("translate a.spv --host {name}"));
        assert_eq!(printed(&workspace, "translate a.spv --host host.toml"), by_name);
    }
}

#[test]
fn the_host_gives_the_target_unless_its_file_has_none() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    workspace.write("any.toml", b"limits.draw_buffers = 4");
    workspace.write("vulkan.toml", b"target = 'vulkan'");
    for (arguments, target) in [
        ("--host vulkan.toml", Target::Vulkan),
        ("--host portable-vulkan --target vulkan", Target::Vulkan),
        ("--host any.toml --target vulkan", Target::Vulkan),
        ("--host any.toml", Target::OpenGl),
    ] {
        let text = printed(&workspace, &format!("translate a.spv {arguments}"));
        assert_eq!(text, text_of("lit.frag", target), "{arguments}");
    }
    let spirv = workspace.run("translate a.spv --host vulkan-1.1 --emit spirv", 0).stdout;
    assert_eq!(spirv[..8], [0x03, 0x02, 0x23, 0x07, 0, 3, 1, 0]);
}

#[test]
fn flags_that_contradict_are_wrong_usage() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    workspace.write("vulkan.toml", b"base = 'lavapipe'");
    for (arguments, hint) in [
        ("translate a.spv --host opengl-4.5 --target vulkan", "for OpenGL"),
        ("link a.spv -o out --host vulkan.toml --target opengl", "glslgen link"),
        ("translate a.spv --host llvmpipe --emit spirv", "Vulkan"),
        ("translate a.spv --allow store-droped", "the nearest is \"store-dropped\""),
        ("host probe --target vulkan --compatibility", "opengl"),
        ("host show", "NAME"),
        ("link a.spv", "--output"),
    ] {
        let printed = workspace.run(arguments, 2);
        assert!(printed.stdout.is_empty() && printed.stderr.contains(hint), "{}", printed.stderr);
    }
}

#[test]
fn a_bad_file_is_a_refused_input_with_its_name_and_line() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    workspace.write("host.toml", b"\n[limits]\ndraw_bufers = 4\n");
    workspace.write("state.toml", b"\nflip_x = true\n");
    workspace.write("latin.toml", b"# caf\xe9\n");
    for (arguments, parts) in [
        ("--host host.toml", ["host.toml", "line 3", "\"draw_buffers\""]),
        ("--state state.toml", ["state.toml", "line 2", "\"flip_y\""]),
        ("--host lvmpipe", ["lvmpipe", "no such file", "the nearest is \"llvmpipe\""]),
        ("--host latin.toml", ["error", "latin.toml", "UTF-8"]),
        ("--state missing.toml", ["error", "missing.toml", "os error"]),
    ] {
        let stderr = workspace.run(&format!("translate a.spv -o out {arguments}"), 1).stderr;
        assert!(parts.iter().all(|part| stderr.contains(part)), "{stderr}");
        assert!(!workspace.path("out").exists());
    }
}

#[test]
fn the_state_and_the_allowed_losses_reach_the_shader() {
    let workspace = Workspace::with(&[]);
    let shader =
        "storage_buffer x: u32 binding(0)\nentry vertex main { x = 1; gl_Position = f32x4(1.0) }";
    workspace.write("a.ir", &crate::ir(shader));
    workspace.write("host.toml", b"features.vertex_stores = false");
    workspace.write("state.toml", b"point_size = 4");
    assert!(workspace.run("translate a.ir --host host.toml", 1).stderr.contains("store-dropped"));
    let flags = "--host host.toml --state state.toml --allow layer-dropped,store-dropped";
    let printed = workspace.run(&format!("translate a.ir {flags}"), 0);
    assert!(String::from_utf8(printed.stdout).unwrap().contains("gl_PointSize = 4.0"));
    assert!(
        printed.stderr.starts_with("warning: a.ir") && printed.stderr.contains("[store-dropped]")
    );
}

#[test]
fn no_output_replaces_the_host_or_the_state() {
    let workspace = Workspace::with(&[("a.spv", "lit.frag")]);
    workspace.write("a.toml", b"version = 1");
    for flag in ["--host", "--state"] {
        workspace.run(&format!("translate a.spv {flag} a.toml -o a.toml"), 1);
        assert_eq!(workspace.read("a.toml"), b"version = 1");
    }
}
