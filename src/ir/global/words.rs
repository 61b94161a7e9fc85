//! A varying as a row of 32-bit words, in the order in which transform feedback writes them.

use std::ops::Range;

use crate::error::{Result, refuse};
use crate::ir::{Builtin, Global, Module, Op, Scalar, Type, Value};
use crate::{OutputSource, Stage, limits};

/// The built-ins that have components in a [`VaryingSet`](crate::VaryingSet).
pub(crate) const BUILTINS: [(Builtin, OutputSource); 7] = [
    (Builtin::Position, OutputSource::Position),
    (Builtin::PointSize, OutputSource::PointSize),
    (Builtin::ClipDistance, OutputSource::ClipDistances),
    (Builtin::CullDistance, OutputSource::CullDistances),
    (Builtin::Layer, OutputSource::Layer),
    (Builtin::ViewportIndex, OutputSource::ViewportIndex),
    (Builtin::PrimitiveId, OutputSource::PrimitiveId),
];

impl OutputSource {
    pub(crate) fn of_builtin(builtin: Builtin) -> Option<Self> {
        BUILTINS.iter().find(|pair| pair.0 == builtin).map(|pair| pair.1)
    }

    pub(crate) fn to_builtin(self) -> Option<Builtin> {
        BUILTINS.iter().find(|pair| pair.1 == self).map(|pair| pair.0)
    }
}

/// The words of a varying that holds no struct, for one vertex. A 64-bit number has two, and a
/// narrow one has a word to itself.
#[derive(Debug, Clone, Copy)]
pub(crate) struct VaryingWords {
    pub global: Global,
    pub ty: Type,
    /// The scalar or vector that its arrays and matrices are made of.
    pub row: Type,
    pub count: u32,
}

impl VaryingWords {
    /// No location that can be named has a later word.
    pub const MOST: u32 = 4 * limits::LOCATIONS;

    pub fn of(m: &Module, global: &Global, stage: Stage) -> Option<Self> {
        let ty = m.type_for_vertex(global, stage).unwrap_or(m.ty(global.value));
        let inner = m.innermost(ty);
        let row = Type::vector(inner.scalar().filter(|&it| it != Scalar::Bool)?, inner.rows());
        let mut words = Self { global: *global, ty, row, count: 0 };
        words.count = m.element_count(ty)?.saturating_mul(inner.columns() * words.in_row());
        Some(words)
    }

    /// Passes compare the declared varyings word by word, so those must be few.
    pub fn check_total(m: &Module) -> Result<()> {
        let declared = m.globals.iter().filter(|global| global.is_interface);
        let words = declared.filter_map(|global| Self::of(m, global, m.entry().stage));
        if words.map(|words| u64::from(words.count)).sum::<u64>() > Self::MOST.into() {
            refuse!(Limit, "the shader hands on over {} components", Self::MOST);
        }
        Ok(())
    }

    fn in_number(&self) -> u32 {
        self.row.bits().div_ceil(32)
    }

    fn in_row(&self) -> u32 {
        self.row.rows() * self.in_number()
    }

    pub fn indices(&self) -> Range<u32> {
        0..self.count.min(Self::MOST)
    }

    /// The location or built-in of a word, and its component there.
    pub fn component(&self, index: u32) -> Option<(OutputSource, u32)> {
        let varying = &self.global.varying;
        if let Some(builtin) = varying.builtin {
            return OutputSource::of_builtin(builtin).map(|source| (source, index));
        }
        let (row, word) = (index / self.in_row(), index % self.in_row() + varying.component % 4);
        let after = row * self.in_row().div_ceil(4) + word / 4;
        Some((OutputSource::Location(varying.location?.checked_add(after)?), word % 4))
    }

    /// The word that lies at a component.
    pub fn find(&self, source: OutputSource, component: u32) -> Option<u32> {
        let varying = &self.global.varying;
        let index = match source {
            OutputSource::Location(at) if varying.builtin.is_none() => {
                let (after, span) = (at.checked_sub(varying.location?)?, self.in_row().div_ceil(4));
                let word = (after % span * 4 + component).checked_sub(varying.component % 4)?;
                (word < self.in_row()).then(|| after / span * self.in_row() + word)?
            }
            _ if varying.builtin.is_some() && varying.builtin == source.to_builtin() => component,
            _ => return None,
        };
        (index < self.count).then_some(index)
    }

    /// The words that a place can reach in a variable without vertices, and whether it is all of them.
    pub fn reached_by(&self, m: &Module, place: Value) -> (Range<u32>, bool) {
        let (mut start, mut count) = (0u32, self.count);
        for (holder, index) in m.steps(place) {
            let parts = m.part_count(holder).unwrap_or(1).max(1);
            let Some(index) = m.literal_bits(index).filter(|&index| index < parts.into()) else {
                return (start..start + count, false);
            };
            count /= parts;
            start += index as u32 * count;
        }
        (start..start + count, true)
    }

    /// The row with a word in it. `base` holds one vertex's value.
    fn row_place(&self, m: &mut Module, base: Value, index: u32) -> Result<Value> {
        let (mut path, mut ty, mut count) = (Vec::new(), self.ty, self.count);
        while !ty.is_scalar_or_vector() {
            let parts = m.part_count(ty).unwrap_or(1).max(1);
            count = (count / parts).max(1);
            path.push(m.int((index / count % parts) as i32));
            ty = m.part_type(ty, 0)?;
        }
        m.access(base, &path)
    }

    /// Stores each row. `number` gets the first word of each number.
    pub fn store(
        &self,
        m: &mut Module,
        base: Value,
        mut number: impl FnMut(&mut Module, u32) -> Result<Value>,
    ) -> Result<()> {
        for first in self.indices().step_by(self.in_row() as usize) {
            let row = m.vector_from(self.row.rows(), |m, lane| {
                number(m, first + lane * self.in_number())
            })?;
            self.row_place(m, base, first).and_then(|place| m.store(place, row))?;
        }
        Ok(())
    }

    /// What the number at a word is if nothing writes it.
    pub fn default(&self, m: &mut Module, index: u32) -> Value {
        let scalar = self.row.scalar().unwrap_or(Scalar::F32);
        let is_one = self.component(index).is_some_and(|(source, at)| is_one(source, at));
        default_number(m, scalar, is_one && scalar.bits() < 64)
    }
}

/// A location and the position are (0, 0, 0, 1) if nothing writes them, and all else is 0.
pub(crate) fn is_one(source: OutputSource, component: u32) -> bool {
    component == 3 && matches!(source, OutputSource::Location(_) | OutputSource::Position)
}

pub(crate) fn default_number(m: &mut Module, scalar: Scalar, is_one: bool) -> Value {
    let bits = match scalar {
        _ if !is_one => 0,
        Scalar::F16 => 0x3c00,
        Scalar::F32 => 1f32.to_bits().into(),
        _ => 1,
    };
    m.literal(Type::vector(scalar, 1), bits)
}

/// Loads words, and a row only once for those that follow each other. It serves straight code that
/// does not store to them.
#[derive(Default)]
pub(crate) struct WordLoader {
    /// The variable, the row and its value.
    latest: Option<(Value, u32, Value)>,
}

impl WordLoader {
    /// The whole number that has the word.
    pub fn number(
        &mut self,
        m: &mut Module,
        words: &VaryingWords,
        base: Value,
        index: u32,
    ) -> Result<Value> {
        let row = index / words.in_row();
        let loaded = match self.latest {
            Some((variable, at, loaded)) if (variable, at) == (base, row) => loaded,
            _ => words.row_place(m, base, index).and_then(|place| m.load(place))?,
        };
        self.latest = Some((base, row, loaded));
        m.component(loaded, index % words.in_row() / words.in_number())
    }

    /// The word itself: a half of a 64-bit number, or a narrow one widened.
    pub fn word(&mut self, m: &mut Module, words: &VaryingWords, index: u32) -> Result<Value> {
        let number = self.number(m, words, words.global.value, index)?;
        let halves = match words.row.bits() {
            64 if words.row.is_float() => m.op(Op::UnpackDouble, &[number])?,
            64 => m.with_sign(number, false).and_then(|bits| m.op(Op::UnpackUint64, &[bits]))?,
            _ => return m.convert(number, word_scalar(words.row)),
        };
        m.extract(halves, index % 2)
    }
}

/// The type of the words of a scalar or vector.
pub(crate) fn word_scalar(row: Type) -> Scalar {
    match row.bits() {
        ..64 if row.is_float() => Scalar::F32,
        ..64 if row.is_signed() => Scalar::I32,
        _ => Scalar::U32,
    }
}
