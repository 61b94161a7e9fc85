//! Inputs and outputs, as the signatures have them. Declarations add only how a pixel's inputs are
//! interpolated, and which registers are indexed.

mod inputs;
mod outputs;
mod ports;
mod ranges;
mod signature;
mod special;

use super::Reader;
use super::access::Kind;
use super::container::Container;
use super::opcodes::{Group, Opcode};
use super::operand::{File, Index, Lanes, Operand};
use super::program::{Instruction, Program};
use crate::Stage;
use crate::builder::{self, Register};
use crate::error::{Result, ensure, refuse};
use ports::{Interpolation, Port, Side};
use ranges::{Array, Runs, Shape};
use signature::{Element, REGISTERS};

/// The number of that system value in a declaration.
const SAMPLE_INDEX: u32 = 10;

/// The three signatures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Bank {
    Inputs,
    Outputs,
    Patch,
}

pub(super) struct Signature<'a> {
    side: Side,
    elements: Vec<Element<'a>>,
    ports: Vec<Port<'a>>,
    declared_ranges: Runs,
    indexed_ranges: Runs,
    /// For the ranges that are indexed without a vertex.
    arrays: Vec<Array>,
    /// What the code has written, outside the arrays.
    registers: [Option<Register>; REGISTERS as usize],
    /// The components of each register that it may write.
    written: [u32; REGISTERS as usize],
}

impl Signature<'_> {
    /// What an index from this register on can reach.
    fn range_around(&self, register: u32) -> std::ops::Range<u32> {
        self.declared_ranges.around(register).unwrap_or_else(|| 0..self.end())
    }

    /// The register after its last.
    fn end(&self) -> u32 {
        self.elements.iter().map(|it| it.register + 1).max().unwrap_or(0)
    }

    fn array_around(&self, register: u32) -> Option<&Array> {
        self.arrays.iter().find(|it| it.shape.registers.contains(&register))
    }

    fn check(&self, index: Index) -> Result<()> {
        let register = index.constant;
        let is_known = match index.relative {
            Some(_) => self.indexed_ranges.around(register).is_some(),
            None => self.elements.iter().any(|it| it.register == register),
        };
        ensure!(is_known, "the {} signature has no register {register}", self.side.noun());
        Ok(())
    }
}

pub(super) struct Varyings<'a> {
    signatures: [Signature<'a>; 3],
    modes: [[Interpolation; 4]; REGISTERS as usize],
    /// A pixel shader runs for each sample.
    is_per_sample: bool,
}

impl<'a> std::ops::Index<Bank> for Varyings<'a> {
    type Output = Signature<'a>;

    fn index(&self, bank: Bank) -> &Signature<'a> {
        &self.signatures[bank as usize]
    }
}

impl std::ops::IndexMut<Bank> for Varyings<'_> {
    fn index_mut(&mut self, bank: Bank) -> &mut Self::Output {
        &mut self.signatures[bank as usize]
    }
}

/// The signature that an operand is in, and the index of its register.
fn locate(operand: &Operand, stage: Stage, is_patch_phase: bool) -> Option<(Bank, Index)> {
    let bank = match operand.file {
        File::Input | File::InputControlPoint => Bank::Inputs,
        File::Output if is_patch_phase => Bank::Patch,
        File::Output => Bank::Outputs,
        File::OutputControlPoint if stage == Stage::TessellationControl => Bank::Outputs,
        File::OutputControlPoint => Bank::Inputs,
        File::PatchConstant => Bank::Patch,
        _ => return None,
    };
    Some((bank, operand.indices[usize::from(operand.index_count.max(1)) - 1]))
}

impl<'a> Varyings<'a> {
    pub fn new(container: &Container<'a>, program: &Program<'_>) -> Result<Self> {
        let stage = program.stage;
        let signature = |chunk, is_output, is_patch| {
            signature::read(chunk).map(|elements| Signature {
                side: Side { stage, is_output, is_patch },
                elements,
                ports: Vec::new(),
                declared_ranges: Runs::default(),
                indexed_ranges: Runs::default(),
                arrays: Vec::new(),
                registers: Default::default(),
                written: Default::default(),
            })
        };
        let signatures = [
            signature(container.inputs, false, false)?,
            signature(container.outputs, true, false)?,
            signature(container.patch_constants, stage == Stage::TessellationControl, true)?,
        ];
        let mut varyings = Self { signatures, modes: Default::default(), is_per_sample: false };
        if stage != Stage::Compute {
            varyings.survey(program);
        }
        Ok(varyings)
    }

    /// Notes what has to be known before any code is built.
    fn survey(&mut self, program: &Program<'_>) {
        let (stage, mut is_patch_phase) = (program.stage, false);
        for it in program.iter() {
            is_patch_phase |= matches!(it.opcode, Opcode::HsForkPhase | Opcode::HsJoinPhase);
            for operand in it.operands {
                let Some((bank, index)) = locate(operand, stage, is_patch_phase) else { continue };
                if index.constant < REGISTERS {
                    self.note(&it, operand, bank, index);
                }
            }
        }
        for operand in &program.relatives {
            if let Some((bank, index)) = locate(operand, stage, false) {
                self.note_index(bank, index);
            }
        }
    }

    fn note(&mut self, it: &Instruction<'_>, operand: &Operand, bank: Bank, index: Index) {
        let register = index.constant;
        match it.opcode {
            Opcode::DclIndexRange => {
                let end = register.saturating_add(it.words().next().unwrap_or(0));
                self[bank].declared_ranges.add(register..end.clamp(register + 1, REGISTERS));
            }
            Opcode::DclInputPs | Opcode::DclInputPsSiv | Opcode::DclInputPsSgv => {
                let mode = Interpolation(it.bits(11, 4));
                self.is_per_sample |=
                    mode.is_per_sample() || it.words().next() == Some(SAMPLE_INDEX);
                for &lane in Lanes::of(operand.mask).iter() {
                    self.modes[register as usize][lane as usize] = mode;
                }
            }
            // Other declarations; what is interpolated is never an output.
            _ if it.opcode.group() == Group::Varying && !it.opcode.name().starts_with("eval") => {}
            _ => {
                self.note_index(bank, index);
                let signature = &mut self[bank];
                let reached = match index.relative {
                    Some(_) => signature.range_around(register),
                    None => register..register + 1,
                };
                for register in reached.filter(|_| operand.file == File::Output) {
                    signature.written[register as usize] |= operand.mask;
                }
            }
        }
    }

    fn note_index(&mut self, bank: Bank, index: Index) {
        if index.relative.is_some() {
            let range = self[bank].range_around(index.constant);
            if !range.is_empty() {
                self[bank].indexed_ranges.add(range);
            }
        }
    }
}

impl Reader<'_> {
    /// Declares the signatures, and fills the arrays of the inputs that are indexed.
    pub(super) fn declare_varyings(&mut self) -> Result<()> {
        let b = self.b;
        if self.varyings.is_per_sample {
            b.set_per_sample();
        }
        let is_hull = self.program.stage == Stage::TessellationControl;
        let points = self.varyings[if is_hull { Bank::Outputs } else { Bank::Inputs }].end();
        for bank in [Bank::Inputs, Bank::Outputs, Bank::Patch] {
            let modes = if bank == Bank::Inputs { self.varyings.modes } else { Default::default() };
            let signature = &mut self.varyings[bank];
            let side = signature.side;
            signature.ports = ports::declare(b, side, &signature.elements, &modes, points)?;
            let ranges = signature.indexed_ranges.iter();
            let shapes = ranges.filter_map(|range| Shape::of(range, &signature.ports));
            for shape in Vec::from_iter(shapes.filter(|_| side.is_output || !side.has_vertices())) {
                let stem = ["inputs", "outputs", "patchConstants"][bank as usize];
                let name = format!("{stem}{}", shape.registers.start);
                let variable = b.global_variable(&name, shape.ty());
                if !side.is_output {
                    b.set(variable, self.gather(bank, &shape, None));
                }
                self.varyings[bank].arrays.push(Array { shape, variable });
            }
        }
        Ok(())
    }

    fn locate_varying(&self, operand: &Operand) -> Option<(Bank, Index)> {
        locate(operand, self.program.stage, self.stage.is_patch_phase)
    }

    pub(super) fn varying(&mut self, it: &Instruction<'_>) -> Result<()> {
        match it.opcode {
            Opcode::EvalCentroid | Opcode::EvalSampleIndex | Opcode::EvalSnapped => {
                self.evaluate(it)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn read_varying(
        &mut self,
        source: &Operand,
        lanes: Lanes,
        wanted: Option<Kind>,
    ) -> Result<builder::Operand> {
        match self.locate_varying(source) {
            Some((bank, index)) => self.read_register(source, bank, index, lanes, wanted),
            None => self.read_special(source, lanes),
        }
        .map(Into::into)
    }

    pub(super) fn write_varying(
        &mut self,
        destination: &Operand,
        value: builder::Operand,
    ) -> Result<()> {
        match self.locate_varying(destination) {
            Some((bank, index)) if destination.file == File::Output => {
                self.write_register(bank, index, destination.mask, value)
            }
            Some(_) => refuse!(Invalid, "an input cannot be written"),
            None => self.write_special(destination, value),
        }
    }
}
