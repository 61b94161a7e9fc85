//! Reads Direct3D 10 and 11 bytecode, of shader models 4.0 to 5.1, through the public builder.

mod access;
mod container;
mod control;
mod doubles;
mod floats;
mod immediates;
mod integers;
mod memory;
mod moves;
mod opcodes;
mod operand;
mod program;
mod registers;
mod resources;
mod stages;
mod textures;
mod varyings;

use std::ops::Range;

use crate::builder::{Builder, Parts};
use crate::error::{PositionUnit, Result, refuse};
use crate::limits::Allowance;
use crate::{Error, Options};
use container::Container;
use opcodes::{Group, Opcode};
use program::{Instruction, Program};

pub(crate) fn is_dxbc(bytes: &[u8]) -> bool {
    container::is_direct3d(bytes)
}

/// The module is as it was built, and still has to be prepared.
pub(crate) fn read(bytes: &[u8], options: &Options, parts: Parts) -> Result<Parts> {
    let container = Container::read(bytes)?;
    let Some(code) = container.code else {
        refuse!(Invalid, "the container has no chunk of code, SHDR or SHEX")
    };
    let program = Program::read(code)?;
    let b = Builder::within(program.stage, Allowance::new(options.limits, bytes.len()), parts);
    let mut reader = Reader {
        b: &b,
        options,
        program: &program,
        is_all_precise: !options.unguarded
            && !program.iter().any(|it| it.opcode == Opcode::DclGlobalFlags && it.bits(11, 1) != 0),
        features: container.features,
        registers: registers::Registers::default(),
        subroutines: control::Subroutines::default(),
        varyings: varyings::Varyings::new(&container, &program)?,
        resources: resources::Resources::new(&container, &program)?,
        stage: stages::StageState::default(),
    };
    reader.run_stage()?;
    b.finish_parts()
}

/// The name of the instruction that starts at a byte.
pub(crate) fn instruction_name(bytes: &[u8], offset: u32) -> Option<&'static str> {
    let token = bytes.get(offset as usize..)?.first_chunk()?;
    Opcode::of(u32::from_le_bytes(*token)).map(Opcode::name)
}

/// Names the instruction at the position of an error, with its chunk.
pub(crate) fn explain(error: Error, bytes: &[u8]) -> Error {
    error.counted_in(PositionUnit::Address).in_source_terms(|position| {
        let name = instruction_name(bytes, position.checked_sub(1)?)?;
        Some(format!("{name} in {}", Container::read(bytes).ok()?.code?.name))
    })
}

struct Reader<'a> {
    b: &'a Builder,
    options: &'a Options,
    program: &'a Program<'a>,
    /// The shader does not allow refactoring.
    is_all_precise: bool,
    /// A bit for each optional feature that the shader needs.
    features: u32,
    registers: registers::Registers,
    subroutines: control::Subroutines,
    varyings: varyings::Varyings<'a>,
    resources: resources::Resources<'a>,
    stage: stages::StageState,
}

impl Reader<'_> {
    /// Builds some of the program's instructions, in the present function.
    fn run(&mut self, instructions: Range<usize>) -> Result<()> {
        let program = self.program;
        for it in instructions.map(|index| program.get(index)) {
            self.b.at(it.position);
            self.perform(&it).map_err(|error| error.at(it.opcode.name(), it.position + 1))?;
        }
        self.b.error().map_or(Ok(()), Err)
    }

    fn perform(&mut self, it: &Instruction<'_>) -> Result<()> {
        match it.opcode.group() {
            Group::Move => self.move_bits(it),
            Group::Float => self.float(it),
            Group::Integer => self.integer(it),
            Group::Double => self.double(it),
            Group::Control => self.control(it),
            Group::Register => self.declare_register(it),
            Group::Varying => self.varying(it),
            Group::Stage => self.stage(it),
            Group::Resource => self.declare_resource(it),
            Group::Memory => self.memory(it),
            Group::Texture => self.texture(it),
            // Decoding has refused these.
            Group::Linkage => Ok(()),
        }
    }
}
