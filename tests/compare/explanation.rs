//! Looks for the cause of a difference, by further runs.

use glslgen::Target;

use crate::comparison::{Comparison, Verdict};
use crate::contents;
use crate::harness::bytes;
use crate::program::Program;
use crate::repairs::{self, Repair};
use crate::results::{self, Agreement, Results};
use crate::scene::Scene;
use crate::seeds::Seed;
use crate::spirv::Module;

pub const UNSTABLE: &str = "the reference moves about as far with the last bits of its inputs";
const SEVERAL_CAUSES: &str = "several of these causes";
const NUDGES: u32 = 24;

impl Comparison {
    /// Tries each repair, then all of them, and then whether rounding is to blame for the rest.
    pub fn explain(&self, source: &[u8], target: Target, found: &[Results]) -> Verdict {
        let all = if self.reference.is_direct3d { repairs::OF_VKD3D } else { repairs::OF_SPIRV };
        let repair = |module: &Module, repairs: &[&Repair]| {
            repairs.iter().fold(module.clone(), |module, it| (it.apply)(&module))
        };
        let both_sides = |repairs: &[&Repair]| {
            let expected = self.run_repaired(&repair(&self.reference.module, repairs));
            let of_source =
                Vec::from_iter(repairs.iter().copied().filter(|it| it.contrast.is_some()));
            if of_source.is_empty() {
                return (expected, found.to_vec());
            }
            let source = bytes(&repair(&Module::from_bytes(source), &of_source).words());
            (
                expected,
                self.run_translation(&source, target).expect("a repaired source does not run"),
            )
        };
        let agree = |(expected, found): &(Vec<_>, Vec<_>)| {
            results::agreement(expected, found) != Agreement::Differs
        };

        let mut tried = Vec::new();
        for repair in all.iter().filter(|it| self.may_need(it)) {
            if agree(&both_sides(&[repair])) {
                return Verdict::Explained(repair.cause.into());
            }
            tried.push(repair);
        }
        let sides = both_sides(&tried);
        if agree(&sides) {
            return Verdict::Explained(SEVERAL_CAUSES.into());
        }
        let program = Program::of_module(&repair(&self.reference.module, &tried), None);
        for (((seed, _), expected), found) in self.inputs.iter().zip(&sides.0).zip(&sides.1) {
            let wrong = self.beyond_rounding(&program, seed, expected, found);
            if !wrong.is_empty() {
                let how = results::describe(&wrong, expected, found);
                return Verdict::Differs(format!("seed {}: {how}", seed.index));
            }
        }
        Verdict::Explained(UNSTABLE.into())
    }

    fn run_repaired(&self, module: &Module) -> Vec<Results> {
        self.run(&Program::of_module(module, None)).expect("a repaired reference does not run")
    }

    fn may_need(&self, repair: &Repair) -> bool {
        let original = &self.reference.module;
        let repaired = (repair.apply)(original);
        let matters = |contrast: fn(&Module) -> Module| {
            let [one, other] = [&repaired, &contrast(original)].map(|it| self.run_repaired(it));
            results::agreement(&one, &other) == Agreement::Differs
        };
        repaired.words() != original.words() && repair.contrast.is_none_or(matters)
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
