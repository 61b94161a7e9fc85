//! Runs a module, before or after the passes, as the specifications say. It is the oracle for passes
//! and helpers, so it shares no evaluation with them.
//!
//! The lanes of a subgroup run in lockstep under a mask. Each subgroup runs alone up to its next
//! barrier, and each workgroup to its end. Every scalar carries how far a driver must agree with it.

mod atomics;
mod builtins;
mod cell;
mod control;
mod float;
mod floats;
mod guest;
mod integers;
mod lanes;
mod linear;
mod machine;
mod memory;
mod packing;
mod pairs;
mod places;
mod practice;
mod subgroups;
mod textures;
mod values;
mod varyings;
mod warps;

pub(crate) use cell::{Accuracy, Cell};
pub(crate) use memory::{Class, Key, Memory, Texture};
pub(crate) use practice::Standard;
pub(crate) use varyings::{Wire, Wires};

use std::collections::BTreeSet;

use super::{Length, Module, Op, Shape, Value};
use machine::{Machine, Pause, Program, World};

/// What a run starts from.
#[derive(Debug, Clone)]
pub(crate) struct Setup {
    pub memory: Memory,
    pub workgroups: [u32; 3],
    /// A power of two from 4 to 128.
    pub subgroup_size: u32,
    /// Ids and bits that replace the defaults.
    pub specializations: Vec<(u32, u64)>,
    /// Outside compute shaders, the inputs of each invocation. Four fragments in a row are a quad,
    /// and a control shader's invocations are one patch.
    pub invocations: Vec<Wires>,
    /// A storage buffer that stands for global memory starts at its address rounded down to this.
    pub storage_alignment: u64,
    pub negates_y: bool,
    /// The most instructions that the subgroups may run, in all.
    pub steps: u64,
    pub standard: Standard,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            memory: Memory::default(),
            workgroups: [1; 3],
            subgroup_size: 32,
            specializations: Vec::new(),
            invocations: Vec::new(),
            storage_alignment: 256,
            negates_y: false,
            steps: 2_000_000,
            standard: Standard::Ieee,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Outcome {
    pub memory: Memory,
    /// Outside compute shaders, what each invocation left.
    pub invocations: Vec<Invocation>,
    /// Some branch, index or address came from an inexact value, so a driver may go another way.
    pub took_inexact_path: bool,
    /// After a survey, the instructions that made something undefined or inexact.
    pub doubts: BTreeSet<Value>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Invocation {
    /// The outputs that were written.
    pub outputs: Wires,
    /// It was discarded or demoted, or was a helper from the start.
    pub is_discarded: bool,
    pub emitted: Vec<Emitted>,
}

/// What a geometry shader sends to a stream.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Emitted {
    Vertex { stream: u32, outputs: Wires },
    EndOfPrimitive { stream: u32 },
}

/// Why a run has no outcome.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It needs what the interpreter does not model, such as a filter.
    Unsupported(String),
    /// The behaviour is undefined, not only a value: a branch on an undefined value, a store out of
    /// range, a barrier that some invocations miss.
    Undefined(String),
    /// The setup lacks a resource.
    Unbound(Key),
    OutOfSteps,
}

type Result<T> = std::result::Result<T, Stop>;

/// Runs the module's first entry point.
pub(crate) fn run(m: &Module, setup: &Setup) -> Result<Outcome> {
    let size = setup.subgroup_size;
    assert!(size.is_power_of_two() && (4..=128).contains(&size), "a subgroup of {size} lanes");
    let specialized = with_specialized_lengths(m, setup)?;
    let program = Program::new(specialized.as_ref().unwrap_or(m), setup)?;
    let mut world = World::new(setup);
    let mut invocations = Vec::new();
    let [columns, rows, layers] = setup.workgroups;
    for index in 0..columns * rows * layers {
        let workgroup = [index % columns, index / columns % rows, index / columns / rows];
        world.start_workgroup();
        let firsts = (0..program.invocation_count).step_by(program.width);
        let mut machines =
            Vec::from_iter(firsts.map(|first| Machine::new(&program, workgroup, first)));
        run_workgroup(&mut machines, &mut world)?;
        if !setup.invocations.is_empty() {
            for machine in &mut machines {
                invocations.extend(machine.finish(&mut world));
            }
        }
    }
    let World { memory, took_inexact_path, doubts, .. } = world;
    Ok(Outcome { memory, invocations, took_inexact_path, doubts })
}

/// A copy in which arrays have the lengths that the setup gives them, if it gives any.
fn with_specialized_lengths(m: &Module, setup: &Setup) -> Result<Option<Module>> {
    if setup.specializations.is_empty() {
        return Ok(None);
    }
    let (mut program, mut copy) = (Program::new(m, setup)?, m.clone());
    for (index, &shape) in m.types.keys().enumerate() {
        if let Shape::Array { element, length: Length::Specialized { constant, .. } } = shape {
            program.fold(constant);
            let length =
                Length::Specialized { constant, current: program.constant(constant)[0].word() };
            copy.types.replace_index(index, Shape::Array { element, length }).unwrap();
        }
    }
    Ok(Some(copy))
}

fn run_workgroup(machines: &mut [Machine<'_>], world: &mut World) -> Result<()> {
    loop {
        let pauses = machines.iter_mut().map(|machine| machine.resume(world));
        let pauses = pauses.collect::<Result<Vec<Pause>>>()?;
        if pauses.iter().any(|pause| *pause != pauses[0]) {
            return Err(Stop::Undefined("some subgroups miss a barrier".into()));
        }
        if pauses.first().is_none_or(|pause| *pause == Pause::Finished) {
            return Ok(());
        }
    }
}

fn no_arm(op: Op) -> ! {
    panic!("the interpreter has no arm for the row `{}`", op.row().name)
}
