//! The text of each example shader, compared with the files in `expected/`.
//!
//! With `GLSLGEN_REFRESH` set, as by `scripts/refresh`, the expected files are rewritten, and an
//! example without a `.spv` file is compiled. So delete that file after changing an example.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use glslgen::{Options, Target, Translator};
use harness::{Stage, glslang};
use support::{Spirv, TARGETS};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders");
const EXPECTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots/expected");

struct Snapshot {
    file_name: String,
    stage: Stage,
    target: Target,
    text: String,
}

static SNAPSHOTS: LazyLock<Vec<Snapshot>> = LazyLock::new(|| {
    let sources = files_in(SOURCES).filter(|path| stage_of(path).is_some());
    let snapshots: Vec<_> = sources.flat_map(|source| snapshots_of(&source)).collect();
    assert!(!snapshots.is_empty(), "{SOURCES} has no shaders");
    if is_refreshing() {
        files_in(EXPECTED).for_each(|path| fs::remove_file(path).unwrap());
        for snapshot in &snapshots {
            fs::write(Path::new(EXPECTED).join(&snapshot.file_name), &snapshot.text).unwrap();
        }
    }
    snapshots
});

fn is_refreshing() -> bool {
    std::env::var_os("GLSLGEN_REFRESH").is_some()
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().to_owned()
}

fn stage_of(path: &Path) -> Option<Stage> {
    Some(match path.extension()?.to_str()? {
        "vert" => Stage::Vertex,
        "tesc" => Stage::TessControl,
        "tese" => Stage::TessEvaluation,
        "geom" => Stage::Geometry,
        "frag" => Stage::Fragment,
        "comp" => Stage::Compute,
        _ => return None,
    })
}

/// The committed SPIR-V is the input, so that the text does not depend on glslang's version.
fn snapshots_of(source: &Path) -> [Snapshot; 2] {
    let (name, stage) = (file_name(source), stage_of(source).unwrap());
    let binary = source.with_file_name(format!("{name}.spv"));
    if is_refreshing() && !binary.exists() {
        let plain = Spirv::glsl(stage, &fs::read_to_string(source).unwrap());
        let spirv = if name.contains(".opt.") { plain.optimized() } else { plain };
        fs::write(&binary, spirv.bytes()).unwrap();
    }
    let bytes = fs::read(&binary).unwrap_or_else(|_| panic!("no {name}.spv: run scripts/refresh"));
    TARGETS.map(|target| {
        let shader = Translator::new(Options::new(target)).translate(&bytes);
        let shader = shader.unwrap_or_else(|error| panic!("{name} for {target:?}: {error}"));
        assert_eq!(shader.diagnostics(), [], "{name} for {target:?}");
        let file_name = format!("{name}.{target:?}.glsl").to_lowercase();
        Snapshot { file_name, stage, target, text: shader.glsl().to_owned() }
    })
}

#[test]
fn text_is_as_committed() {
    let mut differences = Vec::new();
    for Snapshot { file_name, text, .. } in &*SNAPSHOTS {
        let expected = fs::read_to_string(Path::new(EXPECTED).join(file_name)).unwrap_or_default();
        if expected != *text {
            let line = expected.lines().zip(text.lines()).take_while(|(a, b)| a == b).count();
            let [old, new] = [&expected, text].map(|text| text.lines().nth(line).unwrap_or(""));
            differences.push(format!("{file_name}:{}\n- {old}\n+ {new}", line + 1));
        }
    }
    assert!(differences.is_empty(), "{}\nIf intended, run scripts/refresh", differences.join("\n"));
}

#[test]
fn every_expected_file_has_an_example() {
    let names: Vec<_> = SNAPSHOTS.iter().map(|snapshot| &snapshot.file_name).collect();
    for name in files_in(EXPECTED).map(|path| file_name(&path)) {
        assert!(names.contains(&&name), "{name} is left over: run scripts/refresh");
    }
}

#[test]
fn glslang_accepts_the_text() {
    for Snapshot { file_name, stage, target, text } in &*SNAPSHOTS {
        let flags: &[&str] = match target {
            Target::Vulkan => &["--target-env", "vulkan1.1"],
            _ => &["-G"],
        };
        if let Err(log) = glslang::try_compile(*stage, text, flags) {
            panic!("{file_name}: {log}\n{text}");
        }
    }
}
