//! Hosts: the built-in ones, files, probes, limits and missing features.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;
#[allow(dead_code, reason = "these tests use a part")]
#[path = "../command/workspace.rs"]
mod workspace;

mod command;
mod features;
mod files;
mod fingerprints;
mod limit_cases;
mod limits;
mod losses;
mod making;
mod probes;

use glslgen::{Error, Host, Options, Shader, Target, Translator};

/// The target's portable host, changed by some lines of a file.
#[track_caller]
fn host(target: Target, lines: &str) -> Host {
    Host::from_toml_or(lines, target).unwrap_or_else(|error| panic!("{error}"))
}

/// Text IR without its first lines.
fn ir(text: &str) -> Vec<u8> {
    format!("glslgen 1\ndialect vulkan\n{text}\n").into()
}

fn translate(host: &Host, source: &[u8]) -> Result<Shader, Error> {
    Translator::new(Options::for_host(host.clone())).translate(source)
}

#[track_caller]
fn accepted(host: &Host, source: &[u8]) -> Shader {
    let outcome = translate(host, source);
    outcome.unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(source)))
}

#[track_caller]
fn refused(host: &Host, source: &[u8]) -> Error {
    translate(host, source).map(|shader| panic!("{}", shader.glsl())).unwrap_err()
}

/// The keys of a table of the host's file, with their values.
fn table(host: &Host, name: &str) -> Vec<(String, String)> {
    let file = host.to_toml();
    let lines = file.lines().skip_while(|&line| line != format!("[{name}]")).skip(1);
    lines.map_while(|line| line.split_once(" = ")).map(|it| (it.0.into(), it.1.into())).collect()
}

/// The keys of such a table that are true.
fn switched_on(host: &Host, name: &str) -> Vec<String> {
    table(host, name).into_iter().filter(|it| it.1 == "true").map(|it| it.0).collect()
}

/// The driver of the shader's target takes its text.
#[track_caller]
fn assert_compiles(shader: &Shader) {
    if shader.target() == Target::Vulkan {
        support::compile(shader);
    } else if let Err(log) = harness::opengl::compile(support::stage(shader), shader.glsl()) {
        panic!("{log}\n{}", shader.glsl());
    }
}
