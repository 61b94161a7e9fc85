//! The generator's version changes whenever its output can.

#[path = "../../build/version.rs"]
mod computation;

use std::fs;
use std::path::Path;

use computation::{FOLDERS, hash, samples};
use glslgen::{GENERATOR_VERSION, Options, Target, Translator};
use walkdir::WalkDir;

use crate::kit::*;
use crate::workspace::EXAMPLES;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The dependencies of which the version has no sample, and why it needs none.
const WITHOUT_A_SAY: [(&str, &str); 9] = [
    ("bitflags indexmap smallvec", "containers, which keep the order of insertion"),
    ("rustc-hash", "no hash table is walked where the order could show"),
    ("spirv", "numbers that the specification fixes, and names for errors"),
    ("strsim thiserror", "errors, which are not kept"),
    ("glsl-lang", "it accepts or refuses a helper file, whose text is printed as it stands"),
    ("toml toml_parser", "they give values, which are in the key or in the state"),
    ("postcard serde", "postcard's encoding is specified, and stable"),
    ("shaderc", "the cache tells its builds apart as it runs"),
    ("blake3 findshlibs rusqlite", "the cache's own"),
];

fn files_in(folder: &Path) -> impl Iterator<Item = std::path::PathBuf> + use<> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|it| it.file_type().is_file()).map(|it| it.into_path())
}

/// Here the samples come from the crates that the library is linked with.
#[test]
fn it_is_that_of_the_sources_and_the_dependencies_in_use() {
    let hash = hash(ROOT.as_ref(), &samples()).unwrap();
    assert_eq!(GENERATOR_VERSION, format!("{}+{hash}", env!("CARGO_PKG_VERSION")));
}

#[test]
fn it_changes_with_each_source_and_each_sample() {
    let (root, mut samples) = (folder(), samples());
    let sources = ["src/lib.rs", "src/a/b.sql", "templates/header.glsl", "helpers-glsl/c.glsl"];
    let sources = sources.map(|it| root.path().join(it));
    for path in &sources {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "one").unwrap();
    }
    let mut seen = vec![];
    let mut is_new = |samples: &[_]| {
        let hash = hash(root.path(), samples).unwrap();
        seen.push(hash.clone());
        seen.iter().filter(|it| **it == hash).count() == 1
    };
    assert!(is_new(&samples) && !is_new(&samples));
    for path in &sources {
        fs::write(path, "two").unwrap();
        assert!(is_new(&samples), "{path:?} has changed");
        fs::rename(path, path.with_extension("moved")).unwrap();
        assert!(is_new(&samples), "{path:?} has moved");
    }
    for index in 0..samples.len() {
        samples[index].1.pop().unwrap();
        assert!(is_new(&samples), "{}", samples[index].0);
    }
}

#[test]
fn each_dependency_is_sampled_or_has_no_say() {
    let manifest = include_str!("../../Cargo.toml");
    let section =
        |start: &str, end: &str| manifest.split_once(start).unwrap().1.split(end).next().unwrap();
    let (all, command) = (section("\n[dependencies]\n", "\n["), section("\ncli = [", "]"));
    let names = all.lines().filter(|it| !it.starts_with('#')).filter_map(|it| it.split_once(" = "));
    let (names, sampled) = (Vec::from_iter(names.map(|it| it.0)), samples().map(|it| it.0));
    assert!(names.contains(&"ryu"));
    for name in names {
        let is_excused = WITHOUT_A_SAY.iter().any(|row| row.0.split(' ').any(|it| it == name));
        assert!(
            sampled.contains(&name) || is_excused || command.contains(&format!("\"dep:{name}\"")),
            "if {name} can change the output, sample it in build/version.rs; else list it here"
        );
    }
}

#[test]
fn the_library_includes_no_file_that_the_version_misses() {
    let (root, mut count) = (Path::new(ROOT).canonicalize().unwrap(), 0);
    let is_library = |it: &std::path::PathBuf| {
        !it.starts_with(root.join("src/bin")) && !it.ends_with("tests.rs")
    };
    for path in files_in(&root.join("src")).filter(is_library) {
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let lines = lines.filter(|it| !it.contains("#[doc"));
        let starts = ["include_str!(\"", "include_bytes!(\"", "include!(\""];
        for (_, rest) in lines.filter_map(|line| starts.iter().find_map(|it| line.split_once(it))) {
            let included =
                path.with_file_name(rest.split('"').next().unwrap()).canonicalize().unwrap();
            assert!(FOLDERS.iter().any(|it| included.starts_with(root.join(it))), "{included:?}");
            count += 1;
        }
    }
    assert!(count > 10);
}

/// Tells whether a version gives what it gave when it was first seen.
fn agrees(ledger: &Path, version: &str, input: &[u8], output: &[u8]) -> bool {
    let path = ledger.join(version).join(blake3::hash(input).to_hex());
    let output = blake3::hash(output).to_hex();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    if fs::read(&path).unwrap_or_default().is_empty() {
        fs::write(&path, output.as_bytes()).unwrap();
    }
    fs::read(&path).unwrap() == output.as_bytes()
}

/// The ledger outlives builds, so it notices a new toolchain, profile or release of a dependency
/// that changes the output and not the version.
#[test]
fn the_output_of_a_version_never_changes() {
    let trial = folder();
    let runs = [("1", "a"), ("1", "a"), ("1", "b"), ("2", "b")];
    let verdicts =
        runs.map(|(version, output)| agrees(trial.path(), version, b"", output.as_bytes()));
    assert_eq!(verdicts, [true, true, false, true]);

    let ledger = Path::new(env!("CARGO_TARGET_TMPDIR")).join("outputs-by-version");
    let sources =
        files_in(EXAMPLES.as_ref()).filter(|it| it.extension().is_some_and(|it| it == "spv"));
    let sources = Vec::from_iter(sources);
    assert!(sources.len() >= 10);
    for path in sources {
        let input = fs::read(&path).unwrap();
        let output = [Target::OpenGl, Target::Vulkan]
            .map(|it| Translator::new(Options::new(it)).translate(&input).unwrap().to_bytes());
        assert!(
            agrees(&ledger, GENERATOR_VERSION, &input, &output.concat()),
            "{GENERATOR_VERSION} gave another shader for {path:?} in an earlier run"
        );
    }
}
