//! Runs a reference once, and then translations beside it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glslgen::Target;

use crate::contents::{self, Contents};
use crate::harness::opengl;
use crate::program::Program;
use crate::reference::Reference;
use crate::results::{self, Agreement, Results};
use crate::scene::Scene;
use crate::seeds::{FURTHER_SEEDS, SEEDS, Seed};
use crate::spirv::Place;
use crate::translation::translate;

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
    pub reference: Reference,
    pub inputs: Vec<(Seed, Contents)>,
    /// For each of the inputs.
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
        let mut comparison = Self { reference, inputs: Vec::new(), expected: Vec::new() };
        for (count, seed) in SEEDS.iter().chain(&FURTHER_SEEDS).enumerate() {
            if count >= SEEDS.len() && results::depend_on_inputs(&comparison.expected) {
                break;
            }
            let contents = contents::fill(&comparison.reference, seed);
            let scene = Scene { reference: &comparison.reference, program: &program };
            let results = scene.run(seed, &contents).map_err(|log| {
                match log.contains("module not valid") {
                    true => format!("the reference is invalid: {log}"),
                    false => format!("the driver refuses the reference: {log}"),
                }
            })?;
            comparison.expected.push(results);
            comparison.inputs.push((seed.clone(), contents));
        }
        Ok(comparison)
    }

    pub fn judge(&self, source: &[u8], target: Target) -> Verdict {
        let found = match self.run_translation(source, target) {
            Ok(found) => found,
            Err(verdict) => return verdict,
        };
        match results::agreement(&self.expected, &found) {
            Agreement::Differs => self.explain(source, target, &found),
            _ if !results::depend_on_inputs(&self.expected) => Verdict::Independent,
            Agreement::Exact => Verdict::Exact,
            Agreement::Close => Verdict::Close,
        }
    }

    pub fn run_translation(&self, source: &[u8], target: Target) -> Result<Vec<Results>, Verdict> {
        let shader = translate(source, target)
            .map_err(|error| Verdict::NotRun(format!("glslgen refuses it: {error}")))?;
        let mut extensions = shader.reflection().extensions().filter(|_| target == Target::OpenGl);
        if let Some(name) = extensions.find(|it| !opengl::has_extension(it)) {
            return Err(Verdict::NotRun(format!("the driver lacks an extension: {name}")));
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run(&Program::of_shader(&shader))));
        let message = |panic: Box<dyn Any + Send>| {
            panic.downcast_ref::<String>().cloned().unwrap_or_default()
        };
        outcome.map_err(message).flatten().map_err(Verdict::Differs)
    }

    pub fn run(&self, program: &Program) -> Result<Vec<Results>, String> {
        let scene = Scene { reference: &self.reference, program };
        self.inputs.iter().map(|(seed, contents)| scene.run(seed, contents)).collect()
    }
}
