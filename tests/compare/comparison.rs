//! Runs a reference once, and then translations beside it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glslgen::Target;

use crate::contents::{self, Contents};
use crate::harness::opengl;
use crate::program::Program;
use crate::reference::Reference;
use crate::repairs;
use crate::results::{self, Agreement, Results};
use crate::scene::Scene;
use crate::seeds::{SEEDS, Seed};
use crate::spirv::{Module, Place};
use crate::translation::translate;

pub const UNSTABLE: &str = "the reference moves about as far with the last bits of its inputs";
const SEVERAL_CAUSES: &str = "several of these causes";
const NUDGES: u32 = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Exact,
    Close,
    /// It agrees, but all seeds give one result.
    Independent,
    /// It differs, and further runs have shown this to be the cause.
    Explained(String),
    /// With the first difference, or with how our side failed.
    Differs(String),
    /// With the cause.
    NotRun(String),
}

pub struct Comparison {
    reference: Reference,
    /// For each seed.
    contents: Vec<Contents>,
    expected: Vec<Results>,
}

impl Comparison {
    /// The error says why the reference cannot be run.
    pub fn new(source: &[u8]) -> Result<Self, String> {
        let mut reference = Reference::of(source)?;
        let program = Program::of_module(&reference.module, None);
        let mut varyings = program.inputs.iter().chain(&program.outputs);
        if varyings.any(|it| it.bits != 32 && matches!(it.place, Place::Location(..))) {
            return Err("the harness has only varyings of 32 bits".into());
        }
        if let Ok(shader) = translate(source, Target::Vulkan) {
            reference.learn_from(&shader);
        }
        let contents = Vec::from_iter(SEEDS.iter().map(|seed| contents::fill(&reference, seed)));
        let mut comparison = Self { reference, contents, expected: Vec::new() };
        let expected = comparison.run(&program);
        comparison.expected = expected.map_err(|log| match log.contains("module not valid") {
            true => format!("the reference is invalid: {log}"),
            false => format!("the driver refuses the reference: {log}"),
        })?;
        Ok(comparison)
    }

    pub fn judge(&self, source: &[u8], target: Target) -> Verdict {
        let shader = match translate(source, target) {
            Ok(shader) => shader,
            Err(error) => return Verdict::NotRun(format!("glslgen refuses it: {error}")),
        };
        let mut extensions = shader.reflection().extensions().filter(|_| target == Target::OpenGl);
        if let Some(name) = extensions.find(|it| !opengl::has_extension(it)) {
            return Verdict::NotRun(format!("the driver lacks an extension: {name}"));
        }
        let found = match catch_unwind(AssertUnwindSafe(|| self.run(&Program::of_shader(&shader))))
        {
            Ok(Ok(found)) => found,
            Ok(Err(log)) => return Verdict::Differs(log),
            Err(panic) => {
                return Verdict::Differs(
                    panic.downcast_ref::<String>().cloned().unwrap_or_default(),
                );
            }
        };
        match results::agreement(&self.expected, &found) {
            Agreement::Differs => self.explain(&found),
            _ if !results::depend_on_inputs(&self.expected) => Verdict::Independent,
            Agreement::Exact => Verdict::Exact,
            Agreement::Close => Verdict::Close,
        }
    }

    fn run(&self, program: &Program) -> Result<Vec<Results>, String> {
        let scene = Scene { reference: &self.reference, program };
        SEEDS.iter().zip(&self.contents).map(|(seed, contents)| scene.run(seed, contents)).collect()
    }

    /// Tries each repair, then all of them, and then whether rounding is to blame for the rest.
    fn explain(&self, found: &[Results]) -> Verdict {
        let repairs =
            if self.reference.is_direct3d { repairs::OF_VKD3D } else { repairs::OF_SPIRV };
        let run = |module: &Module| {
            self.run(&Program::of_module(module, None)).expect("a repair is wrong")
        };
        let original = &self.reference.module;
        for repair in repairs {
            let repaired = (repair.apply)(original);
            if repaired.words() != original.words()
                && results::agreement(&run(&repaired), found) != Agreement::Differs
            {
                return Verdict::Explained(repair.cause.into());
            }
        }
        let repaired =
            repairs.iter().fold(original.clone(), |module, repair| (repair.apply)(&module));
        let expected = run(&repaired);
        if results::agreement(&expected, found) != Agreement::Differs {
            return Verdict::Explained(SEVERAL_CAUSES.into());
        }
        let program = Program::of_module(&repaired, None);
        for ((seed, expected), found) in SEEDS.iter().zip(&expected).zip(found) {
            let wrong = self.beyond_rounding(&program, seed, expected, found);
            if let Some(&word) = wrong.first() {
                let first = results::describe(word, expected, found);
                return Verdict::Differs(format!(
                    "seed {}, {} words: {first}",
                    seed.index,
                    wrong.len()
                ));
            }
        }
        Verdict::Explained(UNSTABLE.into())
    }

    /// The words that differ, but for those that move about as far in the reference itself when its
    /// floats are nudged.
    fn beyond_rounding<'a>(
        &self,
        program: &Program,
        seed: &Seed,
        expected: &'a Results,
        found: &Results,
    ) -> Vec<(&'a str, usize)> {
        // Direct3D's buffers do not say where their floats are.
        let may_be_rounded = |&(name, index): &(&str, usize)| {
            let (series, Some(ours)) = (&expected[name], found.get(name)) else { return false };
            series.is_float(index)
                || self.reference.is_direct3d && series.looks_close(index, ours.after[index])
        };
        let (mut open, others): (Vec<_>, Vec<_>) =
            results::wrong_words(expected, found).into_iter().partition(may_be_rounded);
        if !others.is_empty() {
            return others;
        }
        let scene = Scene { reference: &self.reference, program };
        for nudge in 1..=NUDGES {
            if open.is_empty() {
                break;
            }
            let seed = Seed { nudge, ..seed.clone() };
            let nudged = scene.run(&seed, &contents::fill(&self.reference, &seed)).unwrap();
            open.retain(|&(name, index)| {
                let distance =
                    |run: &Results| expected[name].distance(index, run[name].after[index]);
                4.0 * distance(&nudged) < distance(found)
            });
        }
        open
    }
}
