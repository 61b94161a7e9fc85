//! Loads, stores and atomics on a block of words.

use super::offset::{Offset, scaled};
use crate::error::{Result, ensure, refuse};
use crate::ir::{Cursor, Distance, Module, Op, Scalar, Storage, Type, Value};

/// The words of one block, during one access.
pub(super) struct Buffer {
    words: Value,
    /// The `uvec4` that was loaded last, with the offset's dynamic part and its own index.
    loaded: Option<(Option<Value>, u32, Value)>,
}

impl Buffer {
    pub fn locate(
        m: &mut Module,
        place: Value,
        flat: Value,
        mut cursor: Cursor,
    ) -> Result<(Self, Cursor, Offset)> {
        let root = m.root(place);
        let (mut words, mut arrays, path) = (flat, 0, m.path(place).to_vec());
        if m.storage_of(root) != Some(Storage::Shared) {
            arrays = m.dimensions(m.ty(root)).count();
            words = m.access(flat, &path[..arrays]).and_then(|block| m.part(block, 0))?;
            let flags = m[place].flags;
            m[words].flags |= flags;
        }

        let mut offset = Offset { dynamic: None, unit: 16, constant: 0 };
        for &index in &path[arrays..] {
            let literal = m.literal_bits(index).map(|bits| bits as u32);
            let (part, distance) = cursor.step(m, literal.unwrap_or(0))?;
            cursor = part;
            offset = match (literal, distance) {
                (None, Distance::Stride(stride)) => offset.plus_scaled(m, index, stride)?,
                _ => offset.after(distance, literal.unwrap_or(0)),
            };
        }
        Ok((Self { words, loaded: None }, cursor, offset))
    }

    fn has_vectors(&self, m: &Module) -> bool {
        m.innermost(m.ty(self.words)).is_vector()
    }

    pub fn word(&self, m: &mut Module, offset: Offset) -> Result<Value> {
        if self.has_vectors(m) {
            let (vector, lane) = offset.divide(m, 16, 4)?;
            return m.access(self.words, &[vector, lane]);
        }
        let index = offset.divide(m, 4, 1)?.0;
        m.access(self.words, &[index])
    }

    /// Neighbouring words come from one load of their `uvec4`, so that they print as a swizzle.
    fn load_word(&mut self, m: &mut Module, offset: Offset) -> Result<Value> {
        if !self.has_vectors(m) || offset.unit < 16 {
            let word = self.word(m, offset)?;
            return m.load(word);
        }
        let vector = match self.loaded {
            Some((dynamic, index, vector))
                if (dynamic, index) == (offset.dynamic, offset.constant / 16) =>
            {
                vector
            }
            _ => {
                let index = offset.divide(m, 16, 4)?.0;
                m.access(self.words, &[index]).and_then(|place| m.load(place))?
            }
        };
        self.loaded = Some((offset.dynamic, offset.constant / 16, vector));
        m.extract(vector, offset.constant % 16 / 4)
    }

    pub fn load(&mut self, m: &mut Module, cursor: Cursor, offset: Offset) -> Result<Value> {
        let ty = cursor.ty;
        if ty.is_scalar_or_vector() && ty.bits() == 32 {
            let words = m.vector_from(ty.rows(), |m, lane| {
                let offset = if ty.is_scalar() {
                    offset
                } else {
                    offset.after(cursor.step(m, lane)?.1, lane)
                };
                check_alignment(offset, ty)?;
                self.load_word(m, offset)
            })?;
            return m.reinterpret(words, ty.scalar().unwrap_or(Scalar::U32));
        }
        if m.part_count(ty).is_some() {
            return m.composite_from(ty, |m, index| {
                let (part, distance) = cursor.step(m, index)?;
                self.load(m, part, offset.after(distance, index))
            });
        }
        check_alignment(offset, ty)?;
        let low = self.load_word(m, offset)?;
        let bits = match ty.scalar() {
            Some(scalar) if scalar.bits() < 32 => {
                let args = [
                    m.with_sign(low, scalar.is_signed())?,
                    offset.bit(m)?,
                    m.int(scalar.bits() as i32),
                ];
                let field = m.op(Op::FieldExtract, &args)?;
                m.convert(field, scalar.with_sign(scalar.is_signed()))?
            }
            scalar => {
                let high = self.load_word(m, offset.plus(4))?;
                let words = m.construct(Type::UVEC2, &[low, high])?;
                match scalar {
                    Some(Scalar::F64) => m.op(Op::PackDouble, &[words])?,
                    Some(_) => m.op(Op::PackUint64, &[words])?,
                    None => words,
                }
            }
        };
        m.bitcast(bits, ty)
    }

    pub fn store(
        &self,
        m: &mut Module,
        cursor: Cursor,
        offset: Offset,
        value: Value,
    ) -> Result<()> {
        let ty = cursor.ty;
        if m.part_count(ty).is_some() {
            return (0..m.expandable_parts(ty)?).try_for_each(|index| {
                let ((part, distance), piece) = (cursor.step(m, index)?, m.extract(value, index)?);
                self.store(m, part, offset.after(distance, index), piece)
            });
        }
        check_alignment(offset, ty)?;
        let words = match ty.scalar() {
            None => m.bitcast(value, Type::UVEC2)?,
            Some(Scalar::F64) => m.op(Op::UnpackDouble, &[value])?,
            Some(Scalar::I64 | Scalar::U64) => {
                m.with_sign(value, false).and_then(|bits| m.op(Op::UnpackUint64, &[bits]))?
            }
            Some(Scalar::Bool) => m.convert(value, Scalar::U32)?,
            Some(_) => m.bitcast(value, ty.with_sign(false)).and_then(|bits| m.word(bits))?,
        };
        if (1..32).contains(&ty.bits()) {
            // Other invocations may be writing the rest of the word.
            let args = [self.word(m, offset)?, words, offset.bit(m)?, m.int(ty.bits() as i32)];
            return m.op(Op::AtomicStoreField, &args).map(drop);
        }
        (0..m.ty(words).rows()).try_for_each(|lane| {
            let (place, word) = (self.word(m, offset.plus(4 * lane))?, m.component(words, lane)?);
            m.store(place, word).map(drop)
        })
    }

    pub fn length(&self, m: &mut Module, cursor: Cursor, offset: Offset) -> Result<Value> {
        let Distance::Stride(stride) = cursor.step(m, 0)?.1 else {
            refuse!(Invalid, "the length of a struct")
        };
        if self.has_vectors(m) {
            refuse!(Unsupported, "GLSL cannot ask for the size of a uniform buffer");
        }
        let unit = if (stride | offset.constant).is_multiple_of(4) { 4 } else { 1 };
        let words = m.op(Op::ArrayLength, &[self.words])?;
        let mut size = scaled(m, words, 4 / unit)?;
        if offset.constant > 0 {
            let rest = m.op_with(Op::Subtract, size, (offset.constant / unit).into())?;
            size = m.op_with(Op::Max, rest, 0)?;
        }
        if stride == unit { Ok(size) } else { m.op_with(Op::Divide, size, (stride / unit).into()) }
    }

    pub fn atomic(&self, m: &mut Module, value: Value, offset: Offset) -> Result<Value> {
        let ty = m.ty(m.arg(value, 0));
        if ty.bits() != 32 {
            refuse!(
                Unsupported,
                "a {}-bit atomic in a block that has to be declared as words",
                ty.bits()
            );
        }
        let (operands, word) = (m.args(value)[1..].to_vec(), self.word(m, offset)?);
        m.atomic_as(m[value].op, word, ty, &operands)
    }
}

fn check_alignment(offset: Offset, ty: Type) -> Result<()> {
    let bytes = ty.scalar().map_or(4, Scalar::bytes).min(4);
    let is_aligned = offset.constant.is_multiple_of(bytes) && (bytes < 4 || offset.unit >= 4);
    ensure!(is_aligned, "a value in a buffer is not aligned to its own size");
    Ok(())
}
