//! Reads and writes operands.

use super::Reader;
use super::operand::{File, Index, Lanes, Operand};
use super::program::Instruction;
use crate::builder::{self, Type, Value};
use crate::error::{Result, refuse};

/// What an instruction takes a register's bits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Float,
    Int,
    Uint,
}

impl Kind {
    pub fn ty(self, components: u32) -> Type {
        [Type::FLOAT, Type::INT, Type::UINT][self as usize].vector(components)
    }

    fn number(self, bits: u32) -> builder::Operand {
        match self {
            Self::Float => f32::from_bits(bits).into(),
            Self::Int => (bits as i32).into(),
            Self::Uint => bits.into(),
        }
    }
}

impl Reader<'_> {
    /// A source's components for those of a mask, after its modifiers.
    pub(super) fn read(&mut self, source: &Operand, mask: u32, kind: Kind) -> Result<Value> {
        let (b, bits) = (self.b, self.fetch(source, source.lanes(mask), Some(kind))?);
        let value = self.cast(bits, kind);
        let value =
            if source.takes_magnitude && kind == Kind::Float { b.abs(value) } else { value };
        Ok(match kind {
            _ if !source.negates => value,
            Kind::Uint => b.as_uint(b.neg(b.as_int(value))),
            _ => b.neg(value),
        })
    }

    /// The same for the first `N` sources of an instruction with one result.
    pub(super) fn sources<const N: usize>(
        &mut self,
        it: &Instruction<'_>,
        kind: Kind,
    ) -> Result<[Value; N]> {
        self.read_all(&it.operands[1..], it.operands[0].mask, kind)
    }

    pub(super) fn read_all<const N: usize>(
        &mut self,
        sources: &[Operand],
        mask: u32,
        kind: Kind,
    ) -> Result<[Value; N]> {
        let mut values = [self.read(&sources[0], mask, kind)?; N];
        for (value, source) in values.iter_mut().zip(sources).skip(1) {
            *value = self.read(source, mask, kind)?;
        }
        Ok(values)
    }

    pub(super) fn cast(&self, bits: impl Into<builder::Operand>, kind: Kind) -> Value {
        match kind {
            Kind::Float => self.b.as_float(bits),
            Kind::Int => self.b.as_int(bits),
            Kind::Uint => self.b.as_uint(bits),
        }
    }

    /// Components without modifiers, in any 32-bit type. `wanted` is what they will be cast to.
    pub(super) fn fetch(
        &mut self,
        source: &Operand,
        lanes: Lanes,
        wanted: Option<Kind>,
    ) -> Result<builder::Operand> {
        let b = self.b;
        Ok(match source.file {
            File::Temp => self.temporary(source)?.swizzle(&lanes).into(),
            File::Immediate | File::Immediate64 => {
                let kind = wanted.unwrap_or(Kind::Uint);
                let number = |&lane: &u32| kind.number(source.words[lane as usize]);
                match lanes[..] {
                    [lane] => number(&lane),
                    _ => b.construct(kind.ty(lanes.count()), lanes.iter().map(number)).into(),
                }
            }
            File::IndexableTemp => self.read_array(source, lanes)?.into(),
            File::ImmediateBuffer => self.read_immediates(source, lanes, wanted)?.into(),
            File::ConstantBuffer => self.read_constants(source, lanes, wanted)?.into(),
            _ => self.read_varying(source, lanes, wanted)?,
        })
    }

    /// An index as a `uint`.
    pub(super) fn index(&mut self, index: Index) -> Result<Value> {
        let (b, program) = (self.b, self.program);
        let Some(relative) = index.relative else { return Ok(b.get(index.constant)) };
        let added = self.read(&program.relatives[relative as usize], 1, Kind::Uint)?;
        Ok(if index.constant == 0 { added } else { b.add(added, index.constant) })
    }

    /// Writes a component for each of the destination's mask, or a scalar to all. True is all ones.
    pub(super) fn write(
        &mut self,
        destination: &Operand,
        value: impl Into<builder::Operand>,
    ) -> Result<()> {
        match destination.file {
            _ if destination.mask == 0 => {}
            File::Temp => self.b.set(self.temporary(destination)?.mask(destination.mask), value),
            File::IndexableTemp => self.write_array(destination, value.into())?,
            File::Immediate | File::Immediate64 | File::ImmediateBuffer | File::ConstantBuffer => {
                refuse!(Invalid, "a constant cannot be written")
            }
            _ => self.write_varying(destination, value.into())?,
        }
        Ok(())
    }

    /// Writes floats, saturated if the instruction says so.
    pub(super) fn write_floats(
        &mut self,
        it: &Instruction<'_>,
        destination: &Operand,
        value: Value,
    ) -> Result<()> {
        self.write(destination, self.saturated(it, value))
    }
}
