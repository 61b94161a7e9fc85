//! The declarations of buffers, textures, samplers, views and shared memory.

mod declaration;
mod definitions;
mod shape;

use rustc_hash::FxHashMap;

use super::Reader;
use super::container::Container;
use super::memory::{Fence, Memory};
use super::opcodes::{Group, Opcode};
use super::operand::{File, Operand};
use super::program::{Instruction, Program};
use crate::Stage;
use crate::builder::Value;
use crate::error::{Result, ensure, refuse};
use definitions::Definitions;

pub(super) use declaration::{Declaration, Form};
pub(super) use shape::{Field, Shape, Vector, field_at, members};

pub(super) struct Resources<'a> {
    /// By their register's letter and their id.
    declared: FxHashMap<(char, u32), Declaration<'a>>,
    pub definitions: Definitions<'a>,
    pub memory: Memory<'a>,
}

/// What an operand names.
#[derive(Clone, Copy)]
pub(super) struct Resolved<'a> {
    pub declaration: Declaration<'a>,
    /// For an array: a `uint` that counts from its first register.
    pub element: Option<Value>,
    pub is_non_uniform: bool,
}

impl<'a> Resources<'a> {
    pub fn new(container: &Container<'a>, program: &Program<'_>) -> Result<Self> {
        let definitions = Definitions::read(container.definitions)?;
        // In GLSL a barrier orders only what is coherent.
        let is_fenced =
            program.iter().any(|it| it.opcode == Opcode::Sync && Fence::of(&it).orders_views);
        let mut declared = FxHashMap::default();
        for it in program.iter().filter(|it| it.opcode.group() == Group::Resource) {
            let mut declare = || {
                let mut new = Declaration::read(&it, program.has_ranges)?;
                new.name = definitions.name_of(&new);
                new.is_coherent |= is_fenced && new.letter == 'u';
                let earlier = declared.insert(new.key(), new);
                ensure!(earlier.is_none(), "{}{} is declared twice", new.letter, new.id);
                Ok(())
            };
            declare().map_err(|error: crate::Error| error.at(it.opcode.name(), it.position + 1))?;
        }
        Ok(Self { declared, definitions, memory: Memory::new(program) })
    }

    pub fn all(&self) -> impl Iterator<Item = &Declaration<'a>> {
        self.declared.values()
    }

    pub fn declaration(&self, operand: &Operand) -> Result<Declaration<'a>> {
        let Some(letter) = letter_of(operand.file) else {
            refuse!(Invalid, "an operand is no resource")
        };
        ensure!(operand.indices[0].relative.is_none(), "only class linkage indexes {letter}#");
        match self.declared.get(&(letter, operand.number())) {
            Some(&declaration) => Ok(declaration),
            None => refuse!(Invalid, "{letter}{} is not declared", operand.number()),
        }
    }
}

pub(super) fn letter_of(file: File) -> Option<char> {
    Some(match file {
        File::ConstantBuffer => 'b',
        File::Resource => 't',
        File::Sampler => 's',
        File::View => 'u',
        File::Shared => 'g',
        _ => return None,
    })
}

impl<'a> Reader<'a> {
    /// They were all read in advance.
    pub(super) fn declare_resource(&mut self, _: &Instruction<'_>) -> Result<()> {
        Ok(())
    }

    pub(super) fn resolve(&mut self, operand: &Operand) -> Result<Resolved<'a>> {
        let declaration = self.resources.declaration(operand)?;
        // The builder makes one section of these, from the first to the end of the shader.
        if declaration.is_ordered && self.program.stage == Stage::Fragment {
            self.b.begin_interlock();
        }
        let (mut index, mut element) = (operand.indices[1], None);
        if declaration.count != Some(1) {
            index.constant = index.constant.wrapping_sub(declaration.register);
            // fxc lets a constant index past the range through, and Direct3D leaves it undefined.
            if let (None, Some(count)) = (index.relative, declaration.count) {
                index.constant = index.constant.min(count - 1);
            }
            element = Some(self.index(index)?);
        }
        let is_non_uniform = operand.is_non_uniform && index.relative.is_some();
        Ok(Resolved { declaration, element, is_non_uniform })
    }
}
