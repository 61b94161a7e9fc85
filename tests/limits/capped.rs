//! The command, with 1 GiB of address space and 5 s of processor time for each file. These need an
//! optimised build: `GLSLGEN_COMMAND` names one, or else run them with `--release`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::damage::{Random, damaged};
use crate::kit::{corpus, setting};
use crate::shapes::{GROWING, LONG, chosen};

const CAPS: &str = "ulimit -c 0 && ulimit -v 1048576 && ulimit -t 5 && exec \"$@\"";

#[derive(Default)]
struct Tally {
    translated: usize,
    refused: usize,
    faults: Vec<String>,
}

impl Tally {
    /// Returns the message of a refusal. An input that shows a fault is kept under its name.
    fn run(&mut self, name: &str, input: &[u8], flags: &str) -> Option<String> {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("in"), input).unwrap();
        let program = env::var("GLSLGEN_COMMAND").unwrap_or(env!("CARGO_BIN_EXE_glslgen").into());
        let mut command = Command::new("sh");
        command.args(["-c", CAPS, "sh"]).arg(fs::canonicalize(program).unwrap());
        command.args(["translate", "in", "-o", "out"]).args(flags.split(' '));
        let ended = command.current_dir(&folder).stdin(Stdio::null()).output().unwrap();
        let message = String::from_utf8_lossy(&ended.stderr);
        let written = fs::metadata(folder.path().join("out")).map(|file| file.len());
        match (ended.status.code(), written) {
            (Some(0), Ok(1..)) => self.translated += 1,
            (Some(1), Err(_)) if message.starts_with("error: in: ") && message.len() > 20 => {
                self.refused += 1;
                return Some(message.into());
            }
            _ => {
                let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                fs::write(&kept, input).unwrap();
                self.faults.push(format!(
                    "{} {flags}: {}\n{message:.300}",
                    kept.display(),
                    ended.status
                ));
            }
        }
        None
    }

    #[track_caller]
    fn finish(&self) {
        let Self { translated, refused, faults } = self;
        println!("{translated} translated, {refused} refused, {} faults", faults.len());
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}

#[test]
#[ignore = "needs the corpora and an optimised command"]
fn damaged_corpus_files_end_with_a_result_or_a_message() {
    let (corpus, mut tally) = (corpus(), Tally::default());
    let first = setting("GLSLGEN_TEST_FIRST_SEED", 0);
    for seed in first..first + setting("GLSLGEN_MUTATIONS", 10_000) {
        let random = &mut Random(seed as u64);
        let original = &random.pick(&corpus).1;
        let flags = random.pick(&[
            "--target opengl",
            "--target vulkan",
            "--host opengl-4.5 --unguarded",
            "--host vulkan-1.1 --emit reflection",
            "--host llvmpipe --emit ir --after-passes",
        ]);
        tally.run(&format!("damaged-{seed}"), &damaged(original, random), flags);
    }
    tally.finish();
    // Otherwise the damage would test only the readers, or nothing.
    assert!(tally.translated > tally.refused / 10 && tally.refused > tally.translated / 10);
}

/// At this size, time that grows with its square is past the cap.
#[test]
#[ignore = "needs an optimised command"]
fn large_shapes_end_within_the_caps() {
    let (size, mut tally) = (setting("GLSLGEN_TEST_SIZE", 60_000), Tally::default());
    let long = chosen(LONG).map(|(name, make)| (name, make(size)));
    for (name, input) in long.chain(chosen(GROWING).map(|(name, make)| (name, make()))) {
        for flags in ["--target opengl", "--target vulkan", "--emit ir"] {
            let faults = tally.faults.len();
            if let Some(message) = tally.run(name, &input, flags) {
                let is_limit = ["limit", " over ", " or more", "bindings", "units"]
                    .iter()
                    .any(|it| message.contains(it));
                assert!(is_limit, "{name}: {message:.300}");
            }
            if tally.faults.len() > faults {
                break;
            }
        }
    }
    tally.finish();
}
