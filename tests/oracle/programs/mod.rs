//! Random programs give the same words in the interpreter before and after the passes, and on both
//! drivers. `docs/random-programs.md` says what is in them and how to run many.

mod hosts;
mod program;
mod shrink;
mod trial;
mod write;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::ir::{Op, Scalar};
use crate::oracle::kit::live_rows;
use crate::oracle::random::seeds;
use crate::support::TARGETS;
use crate::text::testing::as_written;
use trial::{Failure, Plan, Tally};

const INTERPRETED: Plan = Plan { targets: &TARGETS, uses_drivers: false, checks_text_form: false };
const DRIVEN: Plan = Plan { uses_drivers: true, ..INTERPRETED };
const FILES: Plan = Plan { checks_text_form: true, ..DRIVEN };

/// Keeps the smallest text that fails at the same step, with a message that starts alike.
fn keep_shrunk(name: &str, text: &str, plan: Plan<'_>, mut failure: Failure) -> PathBuf {
    let kind = |it: &Failure| {
        let letters = it.message.chars().filter(|letter| letter.is_alphabetic());
        (it.step, String::from_iter(letters.take(12)))
    };
    let (wanted, targets) = (kind(&failure), Vec::from_iter(failure.target));
    let text = shrink::shrink(text, |text| {
        let is_valid = std::panic::catch_unwind(|| as_written(text).is_ok()).unwrap_or(true);
        let found = is_valid.then(|| trial::run(text, Plan { targets: &targets, ..plan }).err());
        let Some(found) = found.flatten().filter(|it| kind(it) == wanted) else { return false };
        // A driver may crash on the next one.
        keep(name, text, &found);
        failure = found;
        true
    });
    keep(name, &text, &failure)
}

/// Writes the text, and beside it the message and the GLSL.
fn keep(name: &str, text: &str, failure: &Failure) -> PathBuf {
    let folder = std::env::var_os("GLSLGEN_TEST_FAILURES").map(PathBuf::from);
    let folder = folder.unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("target/failures"));
    let path = folder.join(name).with_extension("ir");
    let Failure { step, target, message, glsl } = failure;
    fs::create_dir_all(folder).unwrap();
    fs::write(&path, text).unwrap();
    fs::write(path.with_extension("log"), format!("{step}, {target:?}: {message}\n{glsl}"))
        .unwrap();
    path
}

/// Goes on after a failure. Only the first few are shrunk, since that takes long on a driver.
fn run_seeds(default_count: u64, plan: Plan<'_>) {
    let most_shrunk = std::env::var("GLSLGEN_TEST_SHRINK").map_or(3, |it| it.parse().unwrap());
    let (seeds, mut total, mut failed) = (seeds(default_count), Tally::default(), Vec::new());
    for seed in seeds.clone() {
        // If a driver crashes, this says where.
        println!("seed {seed}");
        // The interpreter is the same for both targets, so there a program takes only one.
        let targets =
            if plan.uses_drivers { &TARGETS[..] } else { &TARGETS[seed as usize % 2..][..1] };
        let plan = Plan { targets, checks_text_form: seed % 7 == 0, ..plan };
        let text = program::generate(seed);
        match trial::run(&text, plan) {
            Ok(tally) => total += tally,
            Err(failure) => {
                let path = keep(&seed.to_string(), &text, &failure);
                if failed.len() < most_shrunk {
                    keep_shrunk(&format!("{seed}-shrunk"), &text, plan, failure.clone());
                }
                let summary = failure.message.lines().next().unwrap_or_default();
                println!(
                    "failed {}: {}, {:?}: {summary}",
                    path.display(),
                    failure.step,
                    failure.target
                );
                failed.push(seed);
            }
        }
    }
    println!("ran {seeds:?}: {total:?}");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    if seeds.count() >= 20 {
        assert!(total.compared * 10 > total.written * 8, "few words are exact: {total:?}");
        assert!(total.with_whole_host * 3 < total.translations, "few hosts serve: {total:?}");
    }
}

#[test]
fn in_the_interpreter() {
    run_seeds(60, INTERPRETED);
}

#[test]
fn on_the_drivers() {
    run_seeds(20, DRIVEN);
}

fn check_file(path: &Path) -> Result<Tally, (String, Failure)> {
    let text = fs::read_to_string(path).unwrap();
    trial::run(&text, FILES).map_err(|failure| (text, failure))
}

/// Each was shrunk from a program that failed, and its name says what the fault was.
#[test]
fn programs_that_once_failed() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/oracle/programs/found");
    let paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    let failed = paths.iter().filter(|path| !check_file(path).is_ok_and(|it| it.compared > 0));
    assert_eq!(Vec::from_iter(failed), [] as [&PathBuf; 0]);
}

#[test]
#[ignore = "runs the file that GLSLGEN_TEST_PROGRAM names, and shrinks it if it fails"]
fn one_file() {
    let path = PathBuf::from(std::env::var_os("GLSLGEN_TEST_PROGRAM").expect("no file is named"));
    if let Err((text, failure)) = check_file(&path) {
        let name = format!("{}-shrunk", path.file_stem().unwrap().display());
        let path = match std::env::var("GLSLGEN_TEST_SHRINK").as_deref() {
            Ok("0") => keep(&name, &text, &failure),
            _ => keep_shrunk(&name, &text, FILES, failure),
        };
        panic!("it fails; see {}", path.display());
    }
}

#[test]
#[ignore = "shrinks the file that GLSLGEN_TEST_PROGRAM names, which crashes a driver"]
fn one_crash() {
    let path = PathBuf::from(std::env::var_os("GLSLGEN_TEST_PROGRAM").expect("no file is named"));
    let (text, small) = (fs::read_to_string(&path).unwrap(), path.with_extension("shrunk.ir"));
    let crashes = |text: &str| {
        as_written(text).is_ok() && {
            fs::write(&small, text).unwrap();
            let mut child = Command::new(std::env::current_exe().unwrap());
            child.args(["--ignored", "--exact", "oracle::programs::one_file"]);
            child.env("GLSLGEN_TEST_PROGRAM", &small).env("GLSLGEN_TEST_SHRINK", "0");
            child.output().unwrap().status.code().is_none()
        }
    };
    assert!(crashes(&text), "no signal ends its run");
    fs::write(&small, shrink::shrink(&text, crashes)).unwrap();
}

#[test]
#[ignore = "prints the programs of the chosen seeds to standard error"]
fn print() {
    seeds(1).for_each(|seed| eprintln!("{}", program::generate(seed)));
}

/// A row counts only where the stored words depend on it.
#[test]
fn every_row_and_type_is_drawn() {
    use Op::*;
    #[rustfmt::skip]
    let without_signature = [
        Global, Local, Register, Param, Access, Bytes, Literal, Zero, Specialization, Load, Store,
        StoreLanes, Read, Write, ArrayLength, If, Else, Loop, Continuing, Block, Switch, Case, End,
        Break, Continue, Return, Call, Construct, Extract, Swizzle, Index, Select, Convert, Bitcast,
        ConvertRounded, ConvertSaturated, Product, OuterProduct, Transpose, Determinant, Inverse,
    ];
    let rows = write::drawn_rows();
    let mut missing = BTreeSet::from_iter(rows.iter().copied().chain(without_signature));
    let mut scalars = 0;
    for seed in 0..60 * rows.len() {
        // Each seed features one row, so later rounds need only those of the missing ones.
        let lacks_others = without_signature.iter().any(|row| missing.contains(row));
        if seed < rows.len() || lacks_others || missing.contains(&rows[seed % rows.len()]) {
            let m = as_written(&program::generate(seed as u64)).unwrap();
            missing = &missing - &live_rows(&m);
            scalars |= m.scalars_seen;
        }
    }
    assert_eq!(missing, BTreeSet::new());
    assert_eq!(scalars, Scalar::mask(&Scalar::ALL));
}

#[test]
fn a_failure_shrinks_to_a_few_lines() {
    let has_a_loop_that_stores = |text: &str| {
        as_written(text)
            .is_ok_and(|m| [Op::Loop, Op::Store].iter().all(|op| live_rows(&m).contains(op)))
    };
    let text = (0..).map(program::generate).find(|text| has_a_loop_that_stores(text)).unwrap();
    let small = shrink::shrink(&text, has_a_loop_that_stores);
    assert!(has_a_loop_that_stores(&small));
    assert!(text.lines().count() > 50 && small.lines().count() < 25, "{small}");
}
