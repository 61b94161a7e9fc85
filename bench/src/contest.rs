//! Times translators in turn on the same files, and reports the ratios.

use std::error::Error;
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use crate::allocations;
use crate::input::{self, Input};

const DEFAULT_ROUNDS: usize = 7;

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Takes the files and the number of rounds.
pub type Benchmark = fn(Vec<Input>, usize) -> Outcome;

pub trait Translate {
    /// Makes the text and drops it, so that freeing is timed too.
    fn translate(&mut self, input: &Input) -> Outcome;
}

/// With its default options, validation included.
pub struct Glslgen(glslgen::Translator);

impl Default for Glslgen {
    fn default() -> Self {
        Self(glslgen::Translator::new(glslgen::Options::default()))
    }
}

impl Translate for Glslgen {
    fn translate(&mut self, input: &Input) -> Outcome {
        black_box(self.0.translate(&input.bytes)?.glsl());
        Ok(())
    }
}

pub struct Contender {
    pub name: &'static str,
    translator: Box<dyn Translate>,
    /// For each input, the best time so far; `None` if it is refused.
    pub best: Vec<Option<Duration>>,
}

impl Contender {
    /// Tries every input once, which also warms the translator.
    pub fn new(
        name: &'static str,
        mut translator: impl Translate + 'static,
        inputs: &[Input],
    ) -> Self {
        // A panic counts as a refusal, and its message would bury the report.
        panic::set_hook(Box::new(|_| {}));
        let mut accepts = |input| {
            let attempt = AssertUnwindSafe(|| translator.translate(input).is_ok());
            panic::catch_unwind(attempt).unwrap_or(false)
        };
        let best = inputs.iter().map(|input| accepts(input).then_some(Duration::MAX)).collect();
        drop(panic::take_hook());
        let translator = Box::new(translator);
        Self { name, translator, best }
    }

    /// One pass over all inputs, so that no file is timed while it is still in the caches.
    fn time_round(&mut self, inputs: &[Input]) -> Outcome {
        for (input, best) in inputs.iter().zip(&mut self.best) {
            if let Some(best) = best {
                let start = Instant::now();
                self.translator.translate(input)?;
                *best = start.elapsed().min(*best);
            }
        }
        Ok(())
    }

    fn accepts(&self, file: usize) -> bool {
        self.best[file].is_some()
    }

    fn total(&self, files: &[usize]) -> Duration {
        files.iter().filter_map(|&file| self.best[file]).sum()
    }
}

/// Runs a benchmark whose arguments are a folder and, if wanted, a number of rounds.
pub fn main(extension: &str, run: Benchmark) -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    main_with(&arguments, extension, run)
}

pub fn main_with(arguments: &[String], extension: &str, run: Benchmark) -> ExitCode {
    let parsed = match arguments {
        [folder] if !folder.starts_with('-') => Some((folder, DEFAULT_ROUNDS)),
        [folder, rounds] => rounds.parse().ok().filter(|&n| n > 0).map(|n| (folder, n)),
        _ => None,
    };
    let Some((folder, rounds)) = parsed else {
        eprintln!("arguments: FOLDER [ROUNDS]");
        return ExitCode::from(2);
    };
    let outcome = match input::read_folder(Path::new(folder), extension) {
        Ok(inputs) if inputs.is_empty() => Err(format!("no .{extension} files").into()),
        Ok(inputs) => run(inputs, rounds),
        Err(error) => Err(error.into()),
    };
    if let Err(error) = outcome {
        eprintln!("{folder}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// The rounds are interleaved, so that a slow spell of the machine falls on all.
pub fn race(contenders: &mut [Contender], inputs: &[Input], rounds: usize) -> Outcome {
    for _ in 0..rounds {
        for contender in &mut *contenders {
            contender.time_round(inputs)?;
        }
    }
    println!("{} files; each file's best of {rounds} rounds, summed", inputs.len());
    for Contender { name, best, .. } in contenders {
        println!("  {name} translates {}", best.iter().flatten().count());
    }
    Ok(())
}

/// Compares over the files that all of `peers` translate.
pub fn report_times(title: &str, inputs: &[Input], ours: &Contender, peers: &[&Contender]) {
    let (files, refused): (Vec<_>, Vec<_>) = (0..inputs.len())
        .filter(|&file| peers.iter().all(|peer| peer.accepts(file)))
        .partition(|&file| ours.accepts(file));
    let words: usize = files.iter().map(|&file| inputs[file].words.len()).sum();
    println!("\nFiles that {title}: {} ({words} words)", files.len());
    if !refused.is_empty() {
        println!("  not counting {} that glslgen refuses:", refused.len());
        for file in refused {
            println!("    {}", inputs[file].path.display());
        }
    }
    if files.is_empty() {
        return;
    }

    println!("  {:12}{:>10}{:>10}{:>9}  glslgen slower on", "", "ms", "ns/word", "ratio");
    let times = |contender: &Contender| {
        let seconds = contender.total(&files).as_secs_f64();
        let per_word = seconds * 1e9 / words as f64;
        format!("  {:12}{:10.1}{per_word:10.1}", contender.name, seconds * 1e3)
    };
    println!("{}", times(ours));
    for peer in peers {
        let ratio = peer.total(&files).div_duration_f64(ours.total(&files));
        let lead = |file: usize| peer.total(&[file]).div_duration_f64(ours.total(&[file]));
        let slower = files.iter().filter(|&&file| lead(file) < 1.0).count();
        let least = files.iter().copied().min_by(|&a, &b| lead(a).total_cmp(&lead(b))).unwrap_or(0);
        let (lead, path) = (lead(least), inputs[least].path.display());
        println!(
            "{}{ratio:8.2}x  {slower} files; the least is {lead:.2}x, for {path}",
            times(peer)
        );
    }
}

pub fn report_allocations(inputs: &[Input], ours: &mut Contender) {
    let mut counts = Vec::new();
    for (file, input) in inputs.iter().enumerate() {
        if ours.accepts(file) {
            let count = allocations::count(|| drop(ours.translator.translate(input)));
            counts.push((count, &input.path));
        }
    }
    counts.sort();
    if let Some((maximum, path)) = counts.last() {
        println!("\nAllocations and reallocations for one shader, with glslgen warm:");
        println!("  median  {}", counts[counts.len() / 2].0);
        println!("  maximum {maximum} ({})", path.display());
    }
}
