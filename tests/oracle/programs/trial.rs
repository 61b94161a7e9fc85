//! Runs one program everywhere, and says where the first difference is.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{hosts, program};
use crate::ir::interpret::{Setup, Standard};
use crate::oracle::kit::{Case, Observed};
use crate::{ErrorKind, Options, Target};

/// With these the values may differ, as the caller is told.
const LOSSES: [&str; 2] = ["double-narrowed", "precision-dropped"];
/// What a program may have and a whole host cannot do.
const REFUSALS: [&str; 2] =
    ["-bit atomic in a block that has to be declared as words", "an atomic on a double in a guest"];

#[derive(Debug, Clone, Copy)]
pub struct Plan<'a> {
    pub targets: &'a [Target],
    pub uses_drivers: bool,
    pub checks_text_form: bool,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub step: &'static str,
    pub target: Option<Target>,
    pub message: String,
    pub glsl: String,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    /// The words that the program changed or left in doubt, and those of them that were compared.
    pub written: usize,
    pub compared: usize,
    /// Translations, and those for which the random host had too little and the whole one served.
    pub translations: usize,
    pub with_whole_host: usize,
    pub refused: usize,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.written += other.written;
        self.compared += other.compared;
        self.translations += other.translations;
        self.with_whole_host += other.with_whole_host;
        self.refused += other.refused;
    }
}

pub fn run(text: &str, plan: Plan<'_>) -> Result<Tally, Failure> {
    let mut at =
        Failure { step: "reading", target: None, message: String::new(), glsl: String::new() };
    catch_unwind(AssertUnwindSafe(|| compare(text, plan, &mut at))).map_err(|panic| {
        let message = panic.downcast_ref::<String>().cloned();
        let message = message.or(panic.downcast_ref::<&str>().map(|&it| it.into()));
        Failure { message: message.unwrap_or_default(), ..at }
    })
}

/// Panics at a difference, with `at` saying how far it came.
fn compare(text: &str, plan: Plan<'_>, at: &mut Failure) -> Tally {
    let case = program::case(text);
    let [raw, read] = *Vec::from_iter(case.sources()) else { unreachable!() };
    at.step = "interpreting the text";
    let setup = program::setup(&case, Standard::Practice);
    let reference = case.observe(raw, &setup);
    assert!(!reference.is_doubtful, "a branch or an index is inexact");
    let mut tally = count_words(&reference, &setup);
    let agree = |observed: Observed| {
        reference.sinks.keys().for_each(|&sink| observed.assert_agrees(sink, &reference))
    };

    // The passes turn one instruction into many.
    let setup = Setup { standard: Standard::Ieee, steps: 100 * setup.steps, ..setup };
    if read.dialect == crate::ir::Dialect::Guest {
        at.step = "interpreting it without registers";
        agree(case.observe(read, &setup));
    }
    for &target in plan.targets {
        (at.step, at.target) = ("translating", Some(target));
        let whole = hosts::whole(text, target, plan.uses_drivers);
        let changed = hosts::changed(text, whole.clone(), plan.uses_drivers);
        let mut case = with_options(&case, hosts::options(changed));
        let stages = match case.try_translate(target) {
            Ok(stages)
                if !stages[0].shader.diagnostics().iter().any(|it| LOSSES.contains(&it.code())) =>
            {
                stages
            }
            Err(error) if error.kind() != ErrorKind::Unsupported => panic!("{error}"),
            _ => {
                tally.with_whole_host += 1;
                case = with_options(&case, hosts::options(whole));
                match case.try_translate(target) {
                    Err(error) if REFUSALS.iter().any(|it| error.to_string().contains(it)) => {
                        tally.refused += 1;
                        continue;
                    }
                    other => other.unwrap_or_else(|error| panic!("{error}")),
                }
            }
        };
        tally.translations += 1;
        (at.step, at.glsl) = ("interpreting it after the passes", stages[0].shader.glsl().into());
        agree(case.observe(&stages[0].lowered, &setup));
        if plan.checks_text_form {
            at.step = "reading its text back";
            case.check_text_form(target, &stages[0]);
        }
        if plan.uses_drivers {
            at.step = "running it on the driver";
            agree(case.drive(target, &stages));
        }
    }
    tally
}

fn with_options(case: &Case, options: Options) -> Case {
    case.clone().options(move |it| *it = options.clone())
}

fn count_words(reference: &Observed, setup: &Setup) -> Tally {
    let mut tally = Tally::default();
    for (sink, cells) in &reference.sinks {
        let crate::oracle::kit::Sink::Resource(key) = sink else { continue };
        for (cell, _) in cells.iter().zip(setup.memory.words(*key)).filter(|it| *it.0 != it.1) {
            tally.written += 1;
            tally.compared += usize::from(cell.is_exact());
        }
    }
    tally
}
