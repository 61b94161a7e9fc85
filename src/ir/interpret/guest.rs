//! A guest's registers, memory and attributes.

use super::cell::{Cell, Data};
use super::machine::{Machine, World};
use super::places::At;
use super::{Class, Key, Result, Wire, packing, values};
use crate::ir::{Attributes, Builtin, Op, Primitive, Qualifiers, Scalar, Space, Storage, Value};
use crate::{ConstantWord, Stage};

/// Shared or local memory whose size the module does not state ends here.
const LARGEST_MEMORY: u32 = 1 << 16;

pub(super) fn constant_word(world: &World, word: ConstantWord, count: u32) -> Result<Cell> {
    world.memory.read(Key::new(Class::Uniform, word.slot), word.offset.into(), count)
}

impl Machine<'_> {
    pub fn use_register(&mut self, lane: usize, value: Value) -> Data {
        let (m, args) = (self.m, self.m.args(value));
        let is_bool = m.ty(*args.get(1).unwrap_or(&value)).scalar() == Some(Scalar::Bool);
        let written = args.get(1).map(|&arg| self.data(lane, arg).to_vec());
        let words =
            self.lanes[lane].variables.entry(args[0]).or_insert_with(|| vec![Cell::default(); 4]);
        let truth = |cell: Cell, bits: u32| {
            Cell::exact(bits * u32::from(cell.is_true())).computed_from(&[cell])
        };
        let components = m.lanes(value).iter().map(|component| component as usize);
        let Some(written) = written else {
            let read = components.map(|component| words[component]);
            return read.map(|word| if is_bool { truth(word, 1).low(1) } else { word }).collect();
        };
        for (component, cell) in components.zip(written) {
            words[component] = if is_bool { truth(cell, u32::MAX) } else { cell }.low(32);
        }
        Data::new()
    }

    pub fn locate_bytes(&self, world: &mut World, lane: usize, value: Value) -> Result<At> {
        let (m, bytes, ty) = (self.m, self.m.bytes(value), self.m.ty(value));
        let operands = m.args(value).iter().flat_map(|&arg| self.data(lane, arg)).copied();
        let Ok(operands) = world.decide(packing::pack(operands, 32), "an offset") else {
            return Ok(At::OutOfRange);
        };
        let declared =
            |slot| m.buffers.iter().find(|it| it.space == bytes.space && it.slot == slot);
        let (key, offset) = match bytes.space {
            Space::Constant | Space::Storage => {
                let slot = operands as u32;
                if declared(slot).is_none()
                    && m[m.arg(value, 0)].op != Op::Literal
                    && !self.names_slot(bytes.space, slot)
                {
                    return Ok(At::Nothing);
                }
                let class =
                    if bytes.space == Space::Constant { Class::Uniform } else { Class::Storage };
                // A piece of global memory is bound from a little before its start.
                let padding = match declared(slot).and_then(|buffer| buffer.located_by) {
                    Some(word) => {
                        constant_word(world, word, 4)?.bits % self.program.setup.storage_alignment
                    }
                    None => 0,
                };
                (Key::new(class, slot), ((operands >> 32) + padding) & u64::from(u32::MAX))
            }
            Space::Shared | Space::Local => {
                let key = match bytes.space {
                    Space::Shared => Key::new(Class::Shared, 0),
                    _ => Key::new(Class::Local, (self.first + lane) as u32),
                };
                let size = declared(0).and_then(|buffer| buffer.size).unwrap_or(LARGEST_MEMORY);
                world.memory.reserve(key, u64::from(size).next_multiple_of(4).min(operands + 16));
                (key, operands)
            }
            Space::Global => match self.search_buffers(world, operands)? {
                Some(found) => found,
                None => return Ok(At::Nothing),
            },
        };
        let is_wide_atomic = ty.bits() == 64
            && m.all_code().any(|user| m[user].op.is_atomic() && m.arg(user, 0) == value);
        Ok(match bytes.narrow {
            Some(bits) => At::Narrow { key, offset: offset & !u64::from(bits / 8 - 1), bits },
            None => At::packed(key, offset & if is_wide_atomic { !7 } else { !3 }),
        })
    }

    /// Some place has the slot as a literal, which declares it.
    fn names_slot(&self, space: Space, slot: u32) -> bool {
        let m = self.m;
        m.all_code().filter(|&value| m[value].op == Op::Bytes && m.bytes(value).space == space).any(
            |value| {
                m[m.arg(value, 0)].op == Op::Literal && m[m.arg(value, 0)].immediate == slot.into()
            },
        )
    }

    fn search_buffers(&self, world: &World, address: u64) -> Result<Option<(Key, u64)>> {
        for buffer in &self.m.buffers {
            let Some(word) = buffer.located_by else { continue };
            let base = constant_word(world, word, 8)?.bits;
            let size =
                constant_word(world, ConstantWord { offset: word.offset + 8, ..word }, 4)?.bits;
            if address.wrapping_sub(base) < size {
                let start = base - base % self.program.setup.storage_alignment;
                return Ok(Some((Key::new(Class::Storage, buffer.slot), address - start)));
            }
        }
        Ok(None)
    }

    pub fn locate_attribute(&self, world: &mut World, lane: usize, value: Value) -> Result<At> {
        let (m, space) = (self.m, self.m.attributes(value));
        let address = world.decide(self.operand(lane, value, 0), "an attribute's address")? as u32;
        let storage =
            if space.contains(Attributes::OUTPUT) { Storage::Output } else { Storage::Input };
        for global in m.globals.iter().filter(|global| global.storage == storage) {
            let is_level = matches!(
                global.varying.builtin,
                Some(Builtin::TessLevelOuter | Builtin::TessLevelInner)
            );
            let is_patch = is_level || global.varying.qualifiers.contains(Qualifiers::PATCH);
            let (ty, vertices) = self.without_vertices(global);
            let size = values::size(m, ty);
            let component = global.address.and_then(|first| (address & !3).checked_sub(first));
            // Each element of an array at a location starts 16 bytes after the last.
            let rows = m.innermost(ty).rows() as usize;
            let stride = if global.varying.builtin.is_some() { rows } else { 4 };
            let word = component.map(|bytes| bytes as usize / 4).filter(|at| at % stride < rows);
            let component = word.map(|at| at / stride * rows + at % stride).filter(|&at| at < size);
            let Some(component) =
                component.filter(|_| is_patch == space.contains(Attributes::PATCH))
            else {
                continue;
            };
            let vertex = match (vertices, m.args(value).get(1)) {
                (None, _) => 0,
                (_, Some(&vertex)) => {
                    world.decide(self.data(lane, vertex)[0], "a vertex")? as usize
                }
                (_, None) => self.first + lane,
            };
            return Ok(match vertex < vertices.unwrap_or(1) as usize {
                true => At::Variable { variable: global.value, start: vertex * size + component },
                false => At::OutOfRange,
            });
        }
        Ok(At::Nothing)
    }

    pub fn invocation_info(&self, lane: usize) -> Cell {
        let vertices = match (self.program.stage, self.m.entries[0].modes.input) {
            (Stage::TessellationControl | Stage::TessellationEvaluation, _) => self
                .given(lane, Wire::builtin(Builtin::PatchVertices, 0))
                .unwrap_or(Cell::UNDEFINED),
            (Stage::Geometry, Some(Primitive::Points)) => Cell::exact(1u32),
            (Stage::Geometry, Some(Primitive::Lines)) => Cell::exact(2u32),
            (Stage::Geometry, Some(Primitive::Triangles)) => Cell::exact(3u32),
            (Stage::Geometry, Some(Primitive::LinesAdjacency)) => Cell::exact(4u32),
            (Stage::Geometry, _) => Cell::exact(6u32),
            _ => Cell::default(),
        };
        vertices.moved(|bits| bits << 16).low(32)
    }
}
