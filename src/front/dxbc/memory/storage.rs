//! Declares raw and structured buffers and shared memory, and finds the words that an address names.

use std::rc::Rc;

use super::super::Reader;
use super::super::access::Kind;
use super::super::operand::Operand;
use super::super::resources::{Declaration, Field, Form, Shape};
use super::members::has_words;
use super::packing::{Packing, declarable};
use super::survey::number_in;
use crate::ResourceClass;
use crate::builder::{Layout, Member, Type, Value, Variable};
use crate::error::{Result, ensure, refuse};

pub(super) struct Storage<'a> {
    /// A block, an array of them, or the words of shared memory.
    root: Variable,
    /// The type of a structure, if the text has it. Otherwise the buffer is an array of words.
    pub element: Option<Shape<'a>>,
}

/// One buffer, as an operand names it.
pub(super) struct Buffer<'a> {
    pub storage: Rc<Storage<'a>>,
    pub declaration: Declaration<'a>,
    /// Its words, or its typed structures.
    pub array: Variable,
    /// The bytes of a structure; `None` if it is raw.
    pub stride: Option<u32>,
}

/// A number of words, which is kept apart from the builder for as long as it is known.
#[derive(Clone, Copy)]
pub(super) enum Words {
    Known(u32),
    Computed(Value),
}

#[derive(Clone, Copy)]
pub(super) struct Address {
    pub structure: Option<Value>,
    /// From the start of that, or of a raw buffer.
    pub offset: Words,
}

pub(super) enum Fit {
    Inside,
    Outside,
    If(Value),
}

impl<'a> Reader<'a> {
    pub(super) fn buffer(&mut self, operand: &Operand) -> Result<Buffer<'a>> {
        let resolved = self.resolve(operand)?;
        let (declaration, key) = (resolved.declaration, resolved.declaration.key());
        let stride = match declaration.form {
            Form::Raw { .. } => None,
            Form::Structured { stride, .. } => Some(stride),
            _ => refuse!(Invalid, "{declaration} is neither raw nor structured"),
        };
        if !self.resources.memory.storage.contains_key(&key) {
            let storage = self.declare_storage(declaration, stride)?;
            self.resources.memory.storage.insert(key, storage.into());
        }
        let storage = self.resources.memory.storage[&key].clone();
        let array = match declaration.letter {
            'g' => storage.root,
            _ => self.b.element(self.one_of(storage.root, resolved), 0),
        };
        Ok(Buffer { storage, declaration, array, stride })
    }

    fn declare_storage(&mut self, it: Declaration<'a>, stride: Option<u32>) -> Result<Storage<'a>> {
        if let Form::Raw { size: Some(_) } | Form::Structured { length: Some(_), .. } = it.form {
            let words = Type::UINT.array(shared_length(it).unwrap_or(1) * stride.unwrap_or(4) / 4);
            return Ok(Storage { root: self.b.shared_variable(&it.label(), words), element: None });
        }
        let element = stride.map(|stride| self.element_of(it, stride)).transpose()?.flatten();
        let (name, layout, stride) = match element.as_ref().zip(stride) {
            Some((element, stride)) => ("elements", element.layout(), stride),
            None => ("words", Layout::Plain(Type::UINT), 4),
        };
        let array = Layout::Array { element: layout.into(), length: None, stride };
        let class = match it.letter {
            't' => ResourceClass::ReadOnlyBuffer,
            _ => ResourceClass::StorageBuffer,
        };
        let root = self.declare_block(it, class, &it.label(), &[Member::new(name, 0, array)], &[]);
        Ok(Storage { root, element })
    }

    /// The source's type of a structure, if GLSL can declare it and every access fits it.
    fn element_of(&mut self, it: Declaration<'a>, stride: u32) -> Result<Option<Shape<'a>>> {
        let (uses, mut whole) = (self.uses(it), self.resources.definitions.fields_of(&it)?);
        let Some(Field { shape, .. }) = whole.pop().filter(|_| !uses.needs_words) else {
            return Ok(None);
        };
        let (is_struct, (name, fields)) = match shape {
            Shape::Struct { name, fields } => (true, (name, fields)),
            shape => (false, ("", vec![Field { name: "value".into(), offset: 0, shape }])),
        };
        let mut fields = declarable(&fields, Packing::Std430(stride));
        let shape = match fields.len() {
            1 if !is_struct && fields[0].offset == 0 => fields.remove(0).shape,
            _ => Shape::Struct { name, fields },
        };
        let is_word =
            |offset| shape.locate(offset, &mut |_| {}).is_some_and(|it| it.0.kind.is_some());
        let fits = (0..stride).step_by(4).all(is_word)
            && uses.accesses.iter().all(|(offset, lanes)| has_words(&shape, *offset, lanes));
        Ok(fits.then_some(shape))
    }

    /// The structures of a buffer, or the words of a raw one.
    pub(super) fn length(&self, buffer: &Buffer<'_>) -> Value {
        let b = self.b;
        match (shared_length(buffer.declaration), buffer.stride) {
            (Some(length), _) => b.get(length),
            (_, Some(stride @ 8..)) if buffer.storage.element.is_none() => {
                b.div(b.array_length(buffer.array), stride / 4)
            }
            _ => b.array_length(buffer.array),
        }
    }

    /// Each part is a component of an operand.
    pub(super) fn address(
        &mut self,
        buffer: &Buffer<'_>,
        structure: Option<&Operand>,
        (offset, lane): (&Operand, usize),
    ) -> Result<Address> {
        let (name, kind) =
            (buffer.declaration, ["raw", "structured"][usize::from(structure.is_some())]);
        ensure!(structure.is_some() == buffer.stride.is_some(), "{name} is not {kind}");
        let structure = structure.map(|index| self.read(index, 1, Kind::Uint)).transpose()?;
        let offset = match number_in(offset, lane) {
            Some(bytes) => Words::Known(bytes / 4),
            None => {
                Words::Computed(self.b.shift_right(self.read(offset, 1 << lane, Kind::Uint)?, 2u32))
            }
        };
        Ok(Address { structure, offset })
    }

    /// Whether a lane's word is in the buffer. In a structured one, so are the lanes before it.
    pub(super) fn fit(&self, buffer: &Buffer<'_>, address: Address, lane: u32) -> Fit {
        let (b, last) = (self.b, self.plus(address.offset, lane));
        let known_end =
            buffer.stride.map(|stride| stride / 4).or(shared_length(buffer.declaration));
        let in_words = match (last, known_end) {
            (_, Some(end)) if lane >= end => return Fit::Outside,
            (Words::Known(word), Some(end)) if word >= end => return Fit::Outside,
            _ if self.options.unguarded => return Fit::Inside,
            (Words::Known(_), Some(_)) => None,
            (_, Some(end)) => Some(b.less(self.value_of(last), end)),
            (_, None) => Some(b.less(self.value_of(last), self.length(buffer))),
        };
        let in_structures = address.structure.map(|index| b.less(index, self.length(buffer)));
        let all = in_structures.into_iter().chain(in_words).reduce(|x, y| b.and(x, y));
        all.map_or(Fit::Inside, Fit::If)
    }

    /// Runs `inside` if a lane's word is in the buffer, and otherwise writes 0 to `zeroed`.
    pub(super) fn guard(
        &mut self,
        buffer: &Buffer<'_>,
        (address, lane): (Address, u32),
        inside: impl FnOnce(&mut Self) -> Result<()>,
        zeroed: Option<&Operand>,
    ) -> Result<()> {
        let b = self.b;
        let outside = |reader: &mut Self| zeroed.map_or(Ok(()), |it| reader.write(it, 0u32));
        let condition = match self.fit(buffer, address, lane) {
            Fit::Outside => return outside(self),
            Fit::Inside => return inside(self),
            Fit::If(condition) => condition,
        };
        b.begin_if(condition);
        inside(self)?;
        if zeroed.is_some() {
            b.begin_else();
            outside(self)?;
        }
        b.end_if();
        Ok(())
    }

    /// The first word at an address, in a buffer of words.
    pub(super) fn first_word(&self, buffer: &Buffer<'_>, address: Address) -> Words {
        let (b, Some(index)) = (self.b, address.structure) else { return address.offset };
        let start = match buffer.stride {
            Some(stride @ 8..) => b.mul(index, stride / 4),
            _ => index,
        };
        match address.offset {
            Words::Known(offset) => self.plus(Words::Computed(start), offset),
            Words::Computed(offset) => Words::Computed(b.add(start, offset)),
        }
    }

    pub(super) fn word(&self, buffer: &Buffer<'_>, first: Words, lane: u32) -> Variable {
        self.b.element(buffer.array, self.value_of(self.plus(first, lane)))
    }

    fn plus(&self, words: Words, more: u32) -> Words {
        match words {
            Words::Known(words) => Words::Known(words + more),
            Words::Computed(words) if more > 0 => Words::Computed(self.b.add(words, more)),
            same => same,
        }
    }

    pub(super) fn value_of(&self, words: Words) -> Value {
        match words {
            Words::Known(words) => self.b.get(words),
            Words::Computed(words) => words,
        }
    }
}

/// The structures or words of shared memory.
fn shared_length(it: Declaration<'_>) -> Option<u32> {
    match it.form {
        Form::Raw { size } => size.map(|size| size / 4),
        Form::Structured { length, .. } => length,
        _ => None,
    }
}
