//! Buffers whose members have names and types, and variables in shared memory.

use super::{Builder, Operand, Type, Value, Variable};
use crate::error::{Result, ensure, refuse};
use crate::ir::{self, Bank, Field, Flags, Global, LayoutId, Length, Memory, Op, Storage};
use crate::limits::Bound;
use crate::{Binding, ResourceClass, Stage};

/// A type, with where its parts lie in a buffer. Strides and offsets are in bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// A scalar or a vector.
    Plain(Type),
    /// Two to four columns. Only a whole column or a part of one can be read or written.
    Matrix {
        /// A vector of floats.
        column: Type,
        /// How many there are.
        count: u32,
        /// From one to the next.
        stride: u32,
    },
    /// An array.
    Array {
        /// What it holds.
        element: Box<Layout>,
        /// `None` for a storage buffer's last member, which takes the rest of the buffer.
        length: Option<u32>,
        /// From one element to the next.
        stride: u32,
    },
    /// A struct.
    Struct {
        /// It may be empty.
        name: String,
        /// With offsets from the struct's start.
        members: Vec<Member>,
    },
}

/// A member of a [`Block`] or a struct.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    name: String,
    offset: u32,
    layout: Layout,
}

impl Member {
    /// The name may be empty.
    pub fn new(name: impl Into<String>, offset: u32, layout: Layout) -> Self {
        Self { name: name.into(), offset, layout }
    }
}

/// What [`Builder::block`] declares.
#[derive(Debug, Clone, Copy)]
pub struct Block<'a> {
    class: ResourceClass,
    at: Binding,
    name: &'a str,
    members: &'a [Member],
    reflected: Option<&'a [Member]>,
    array: Option<Length>,
    is_coherent: bool,
}

impl<'a> Block<'a> {
    /// A `UniformBuffer`, `StorageBuffer`, `ReadOnlyBuffer` or `BufferCounter` in a space and a slot.
    pub fn new(
        class: ResourceClass,
        (space, slot): (u32, u32),
        name: &'a str,
        members: &'a [Member],
    ) -> Self {
        let at = Binding::new(space, slot);
        Self { class, at, name, members, reflected: None, array: None, is_coherent: false }
    }

    /// An array of such buffers from that slot on. `None` leaves its length to the renderer.
    #[must_use]
    pub fn array(self, count: Option<u32>) -> Self {
        Self { array: Some(count.map_or(Length::Runtime, Length::Fixed)), ..self }
    }

    /// Whether other invocations see its stores.
    #[must_use]
    pub fn coherent(self, is_coherent: bool) -> Self {
        Self { is_coherent, ..self }
    }

    /// The members that the reflection lists, where the code takes the same bytes in another form.
    #[must_use]
    pub fn reflected_as(self, members: &'a [Member]) -> Self {
        Self { reflected: Some(members), ..self }
    }
}

impl Builder {
    /// Declares a buffer, whose members [`element`](Self::element) reaches by their numbers. Where
    /// GLSL has no layout with these offsets, the text declares plain words. Blocks of one class,
    /// space and slot share a binding.
    ///
    /// ```
    /// use glslgen::builder::{Block, Builder, Layout, Member, Type};
    /// use glslgen::{ResourceClass, Stage};
    ///
    /// let b = Builder::new(Stage::Fragment);
    /// let members = [Member::new("tint", 16, Layout::Plain(Type::VEC4))];
    /// let scene = b.block(Block::new(ResourceClass::UniformBuffer, (0, 2), "scene", &members));
    /// b.set(b.output(0, Type::VEC4), b.element(scene, 0));
    /// assert!(b.finish().is_ok());
    /// ```
    pub fn block(&self, block: Block<'_>) -> Variable {
        self.locate("block", |s| {
            let (storage, bank) = match block.class {
                ResourceClass::UniformBuffer => (Storage::UniformBuffer, Bank::Usual),
                ResourceClass::StorageBuffer => (Storage::StorageBuffer, Bank::Usual),
                ResourceClass::ReadOnlyBuffer => (Storage::StorageBuffer, Bank::ReadOnly),
                ResourceClass::BufferCounter => (Storage::StorageBuffer, Bank::Counters),
                class => refuse!(Invalid, "a {class} is no block"),
            };
            let (m, name) = (&mut s.m, format!("{}Block", block.name));
            let can_grow = storage == Storage::StorageBuffer;
            let (ty, layout) = intern_struct(m, &name, block.members, can_grow, 0)?;
            let reflected = block.reflected.filter(|&members| members != block.members);
            let unflattened =
                reflected.map(|it| intern_struct(m, &name, it, can_grow, 0)).transpose()?;
            let ty = block.array.map_or(Ok(ty), |length| m.array_type(ty, length))?;
            // The header leaves that promise out if the code breaks it.
            let mut memory = if can_grow { Memory::READ_ONLY } else { Memory::empty() };
            memory.set(Memory::COHERENT, can_grow && block.is_coherent);
            let (name, source_binding) = (m.add_name(block.name), Some(block.at));
            let global = Global { storage, bank, source_binding, memory, ..Global::default() };
            Ok(m.add_global(name, ty, Global { layout, unflattened, ..global }))
        })
    }

    /// One of an array of blocks, by an index that may differ between invocations.
    pub fn non_uniform_element(&self, blocks: Variable, index: impl Into<Operand>) -> Variable {
        let element = self.element(blocks, index);
        self.act("non_uniform_element", |s| {
            let (base, place) = (s.inst(blocks.0)?, s.inst(element.0)?);
            let is_block = s.m.as_global(base).is_some_and(|global| global.storage.is_block());
            ensure!(is_block && s.m.as_array(s.m.ty(base)).is_some(), "it is no array of blocks");
            s.m.set_flag(place, Flags::NON_UNIFORM);
            Ok(())
        });
        element
    }

    /// The elements of the array that takes the rest of a buffer, as a `uint`.
    pub fn array_length(&self, array: Variable) -> Value {
        self.compute("array_length", |s| {
            let array = s.inst(array.0)?;
            ensure!(s.m[array].op == Op::Access, "it is no member of a block");
            s.m.op(Op::ArrayLength, &[array]).and_then(|length| s.m.with_sign(length, false))
        })
    }

    /// A new variable that the invocations of a compute shader's workgroup share.
    pub fn shared_variable(&self, name: &str, ty: Type) -> Variable {
        self.locate("shared_variable", |s| {
            ensure!(s.stage == Stage::Compute, "a {} shader has no shared memory", s.stage);
            let (name, ty) = (s.m.add_name(name), ty.intern(&mut s.m)?);
            Ok(s.m.add_global(name, ty, Global { storage: Storage::Shared, ..Global::default() }))
        })
    }
}

type Interned = (ir::Type, LayoutId);

fn intern_struct(
    m: &mut ir::Module,
    name: &str,
    members: &[Member],
    can_grow: bool,
    depth: u32,
) -> Result<Interned> {
    ensure!(!members.is_empty(), "a block or struct without members");
    let (mut typed, mut fields) = (Vec::new(), Vec::new());
    for (index, member) in members.iter().enumerate() {
        ensure!(member.offset % 4 == 0, "a member at byte {}", member.offset);
        let (ty, layout) =
            intern(m, &member.layout, can_grow && index + 1 == members.len(), depth)?;
        typed.push(ir::Member { name: m.add_name(&member.name), ty });
        fields.push(Field::at(member.offset, layout));
    }
    let name = m.add_name(name);
    Ok((m.struct_of(name, &typed)?, m.struct_layout(&fields)))
}

fn intern(m: &mut ir::Module, layout: &Layout, can_grow: bool, depth: u32) -> Result<Interned> {
    let what = format_args!("types nest over {depth} deep");
    m.allowance.limits.check(Bound::TypeNesting, depth as usize + 1, what)?;
    if let Layout::Matrix { stride, .. } | Layout::Array { stride, .. } = *layout {
        ensure!(stride > 0 && stride % 4 == 0, "a stride of {stride} bytes");
    }
    Ok(match *layout {
        Layout::Plain(ty) => {
            let ty = ty.numeric()?;
            ensure!(ty.is_integer() || ty.is_float(), "a buffer cannot hold a bool");
            (ty, LayoutId::default())
        }
        Layout::Matrix { column, count, stride } => {
            let column = column.numeric()?;
            let is_matrix = column.is_float() && column.is_vector() && (2..=4).contains(&count);
            let Some(scalar) = column.scalar().filter(|_| is_matrix) else {
                refuse!(Invalid, "a matrix of {count} columns of {}", m.describe(column))
            };
            let layout = m.add_layout(ir::Layout::Matrix { stride, row_major: false });
            (ir::Type::matrix(scalar, count, column.rows()), layout)
        }
        Layout::Array { ref element, length, stride } => {
            ensure!(can_grow || length.is_some(), "only a storage buffer's last member can grow");
            let (ty, element) = intern(m, element, false, depth + 1)?;
            let ty = m.array_type(ty, length.map_or(Length::Runtime, Length::Fixed))?;
            (ty, m.add_layout(ir::Layout::Array { stride, element }))
        }
        Layout::Struct { ref name, ref members } => {
            intern_struct(m, name, members, false, depth + 1)?
        }
    })
}
