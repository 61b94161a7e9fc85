//! Declares what a guest's buffers become, from how the code uses each.

use super::accessors;
use super::attributes;
use super::constants::Constants;
use super::vectors::Vectors;
use super::words::Words;
use crate::Stage;
use crate::error::{Result, error};
use crate::ir::{
    Binding, Buffer, Edit, Field, Global, LayoutId, Length, Member, Memory, Module, Name, Op,
    Packing, Space, Storage, Type, Value,
};
use crate::passes::Context;
use crate::passes::flatten::Offset;
use crate::passes::simplify::make;

/// The most bytes of shared or local memory.
const LARGEST_ARRAY: u32 = 1 << 20;

enum Form {
    Unused,
    Constants(Constants),
    Words(Words),
}

/// By the module's buffers.
pub(super) struct Buffers(Vec<Form>);

impl Buffers {
    pub fn declare(context: &mut Context<'_>, attributes: &attributes::Map) -> Result<Self> {
        let mut users = list_users(context.m);
        let has_calls = accessors::run(context, attributes, &users)?;
        let has_padding = context.m.buffers.iter().any(|buffer| buffer.located_by.is_some());
        if has_padding {
            skip_padding(context)?;
        }
        let m = &mut *context.m;
        if has_calls || has_padding {
            users = list_users(m);
        }
        users.retain(|&user| m[m.arg(user, 0)].op == Op::Bytes);
        let mut by_buffer = vec![Vec::new(); m.buffers.len()];
        for user in users {
            let index = buffer_of(m, user);
            by_buffer.resize(m.buffers.len(), Vec::new());
            by_buffer[index].push(user);
        }
        let declare = |(index, users): (usize, Vec<Value>)| {
            let buffer = m.buffers[index];
            match buffer.space {
                _ if users.is_empty() => Ok(Form::Unused),
                Space::Constant => Constants::declare(m, buffer, &users).map(Form::Constants),
                Space::Storage => declare_storage(m, buffer, &users).map(Form::Words),
                _ => declare_array(m, buffer, &users).map(Form::Words),
            }
        };
        by_buffer.into_iter().enumerate().map(declare).collect::<Result<_>>().map(Self)
    }

    #[inline]
    pub fn access(&self, m: &mut Module, vectors: &mut Vectors, user: Value) -> Result<Edit> {
        let place = m.arg(user, 0);
        let (index, offset) = (buffer_of(m, user), offset_of(m, place)?);
        match &self.0[index] {
            Form::Constants(constants) => {
                constants.load(m, vectors, place, offset).map(Edit::Replace)
            }
            Form::Words(words) => words.access(m, user, offset),
            Form::Unused => Ok(Edit::Drop),
        }
    }
}

fn list_users(m: &Module) -> Vec<Value> {
    let is_user = |&value: &Value| {
        m.args(value).first().is_some_and(|&first| matches!(m[first].op, Op::Bytes | Op::Attribute))
    };
    if m.may_use_any(&[Op::Bytes, Op::Attribute]) {
        m.all_code().filter(is_user).collect()
    } else {
        Vec::new()
    }
}

fn buffer_of(m: &mut Module, user: Value) -> usize {
    let place = m.arg(user, 0);
    m.buffer(m.bytes(place).space, m.slot_of(place).unwrap_or(0))
}

/// A piece of global memory is bound from its address rounded down to the host's alignment.
fn skip_padding(context: &mut Context<'_>) -> Result<()> {
    let mask = context.host.storage_buffer_alignment - 1;
    context.rewrite(|m, place| {
        let is_stored = m[place].op == Op::Bytes && m.bytes(place).space == Space::Storage;
        if let Some(slot) = is_stored.then(|| m.slot_of(place)).flatten()
            && let index = m.buffer(Space::Storage, slot)
            && let Some(word) = m.buffers[index].located_by
        {
            let start = m.load_constant(word, 0)?;
            let padding = m.op_with(Op::BitAnd, start, mask.into())?;
            let offset = make(m, Op::Add, &[padding, m.offset_of(place)])?;
            m.set_arg(place, 1, offset);
        }
        Ok(Edit::Keep)
    })
}

/// In whole words if it can be, and rounded down to the size of the access.
#[inline]
fn offset_of(m: &mut Module, place: Value) -> Result<Offset> {
    let (bytes, size) = (m.offset_of(place), m.bytes(place).narrow.map_or(4, |bits| bits / 8));
    let (index, stride, constant) = m.linear_form(bytes);
    let constant = constant & !(size - 1);
    let Some(mut index) = index else { return Ok(Offset { dynamic: None, unit: 16, constant }) };
    let Some(unit) = [16, 4].into_iter().find(|unit| stride % unit == 0) else {
        let (op, operand, unit) =
            if size == 4 { (Op::ShiftRight, 2, 4) } else { (Op::BitAnd, !(size - 1), 1) };
        let operand = m.uint(operand);
        return Ok(Offset { dynamic: Some(make(m, op, &[bytes, operand])?), unit, constant: 0 });
    };
    if stride != unit {
        index = m.op_with(Op::Multiply, index, (stride / unit).into())?;
    }
    if (constant as i32) < 0 {
        let below = constant.wrapping_neg().div_ceil(unit);
        index = m.op_with(Op::Subtract, index, below.into())?;
        return Ok(Offset {
            dynamic: Some(index),
            unit,
            constant: constant.wrapping_add(below * unit),
        });
    }
    Ok(Offset { dynamic: Some(index), unit, constant })
}

/// The bytes that a place covers, if they are known in advance.
pub(super) fn extent(m: &Module, place: Value) -> Option<std::ops::Range<u32>> {
    let (start, ty) = (m.literal_bits(m.offset_of(place))? as u32 & !3, m.ty(place));
    Some(start..start.saturating_add(ty.rows() * ty.bits() / 8))
}

fn has_wide_atomics(m: &Module, users: &[Value]) -> bool {
    users.iter().any(|&user| m[user].op.is_atomic() && m.ty(m.arg(user, 0)).bits() == 64)
}

/// Declares a block for a buffer. Without a name it is called by a letter and its slot.
pub(super) fn declare_block(
    m: &mut Module,
    buffer: Buffer,
    members: &[Member],
    layout: LayoutId,
) -> Result<Value> {
    let (storage, letter, word) = match buffer.space {
        Space::Constant => (Storage::UniformBuffer, 'c', "Constants"),
        _ => (Storage::StorageBuffer, 's', "Storage"),
    };
    let name = if buffer.name.is_some() {
        buffer.name
    } else {
        m.add_name(&format!("{letter}{}", buffer.slot))
    };
    let block = m.add_name(&format!("{word}{}", buffer.slot));
    let (ty, source_binding) =
        (m.struct_of(block, members)?, Some(Binding { set: 0, slot: buffer.slot }));
    // The header leaves that promise out if the code breaks it.
    let memory = buffer.memory | Memory::READ_ONLY;
    let global = Global {
        storage,
        source_binding,
        layout,
        memory,
        located_by: buffer.located_by,
        ..Global::default()
    };
    Ok(m.add_global(name, ty, global))
}

/// A block of one array.
pub(super) fn declare_list(
    m: &mut Module,
    buffer: Buffer,
    name: &str,
    element: Type,
    length: Length,
) -> Result<Value> {
    let member = Member { name: m.add_name(name), ty: m.array_type(element, length)? };
    let layout = m.natural_layout(member.ty, Packing::Std430).0;
    let layout = m.struct_layout(&[Field::at(0, layout)]);
    declare_block(m, buffer, &[member], layout)
}

fn declare_storage(m: &mut Module, mut buffer: Buffer, users: &[Value]) -> Result<Words> {
    let mut wide = None;
    if has_wide_atomics(m, users) {
        // Two views of one buffer must see each other's stores.
        buffer.memory |= Memory::COHERENT;
        wide = Some(declare_list(m, buffer, "pairs", Type::UINT64, Length::Runtime)?);
    }
    Ok(Words { words: Some(declare_list(m, buffer, "words", Type::UINT, Length::Runtime)?), wide })
}

fn declare_array(m: &mut Module, buffer: Buffer, users: &[Value]) -> Result<Words> {
    let (space, is_shared) = (buffer.space.name(), buffer.space == Space::Shared);
    let mut size = buffer.size.unwrap_or(0);
    for &user in users {
        let extent = extent(m, m.arg(user, 0));
        size = buffer.size.unwrap_or(size.max(extent.as_ref().map_or(0, |extent| extent.end)));
        let error = match extent {
            _ if is_shared && m.entry().stage != Stage::Compute => {
                error!(Unsupported, "a {} shader has no shared memory", m.entry().stage)
            }
            _ if size > LARGEST_ARRAY => {
                error!(Limit, "{space} memory of over {LARGEST_ARRAY} bytes")
            }
            None if buffer.size.is_none() => {
                error!(
                    Unsupported,
                    "{space} memory is indexed at run time, but the shader does not state its size"
                )
            }
            _ => continue,
        };
        return Err(m.blame(user, error));
    }
    let is_wide = has_wide_atomics(m, users);
    let element = if is_wide { Type::UINT64 } else { Type::UINT };
    let ty = m.array_type(element, Length::Fixed(size.div_ceil(element.bits() / 8).max(1)))?;
    let name = Some(buffer.name).filter(|&name| name != Name::NONE);
    let name = name.unwrap_or_else(|| m.add_name(&format!("{space}Memory")));
    let storage = if is_shared { Storage::Shared } else { Storage::Private };
    let array = Some(m.add_global(name, ty, Global { storage, ..Global::default() }));
    Ok(if is_wide {
        Words { words: None, wide: array }
    } else {
        Words { words: array, wide: None }
    })
}
