//! Loads, stores and atomics on storage, shared and local memory, which are arrays of words.

use crate::error::{Result, refuse};
use crate::ir::{Edit, Module, Op, Scalar, Storage, Type, Value};
use crate::passes::flatten::Offset;
use crate::passes::simplify::cast;

/// The globals of one buffer: an array, or a block of one.
pub(super) struct Words {
    pub words: Option<Value>,
    /// Of 64-bit integers, for atomics on those. Shared memory cannot have both.
    pub wide: Option<Value>,
}

fn element(m: &mut Module, global: Value, offset: Offset, size: u32) -> Result<Value> {
    let (member, index) = (m.int(0), offset.divide(m, size, 4)?.0);
    let path = [member, index];
    m.access(global, &path[usize::from(!m.is_struct(m.ty(global)))..])
}

impl Words {
    pub fn access(&self, m: &mut Module, user: Value, offset: Offset) -> Result<Edit> {
        let place = m.arg(user, 0);
        match m[user].op {
            Op::Load => {
                let word = |m: &mut Module, index: u32| self.load(m, offset.plus(4 * index));
                from_words(m, place, offset, word).map(Edit::Replace)
            }
            Op::Store => self.store(m, place, offset, m.arg(user, 1)).map(|()| Edit::Drop),
            op => {
                let (ty, operands) = (m.ty(place), m.args(user)[1..].to_vec());
                let target = match self.wide {
                    _ if ty == Type::DOUBLE => {
                        refuse!(Unsupported, "an atomic on a double in a guest's memory")
                    }
                    Some(wide) if ty.bits() == 64 => element(m, wide, offset, 8)?,
                    _ => self.word(m, offset)?,
                };
                m.atomic_as(op, target, ty, &operands).map(Edit::Replace)
            }
        }
    }

    fn word(&self, m: &mut Module, offset: Offset) -> Result<Value> {
        let Some(words) = self.words else {
            refuse!(
                Unsupported,
                "shared memory has 64-bit atomics, so GLSL cannot change less than 64 bits of it"
            )
        };
        element(m, words, offset, 4)
    }

    fn load(&self, m: &mut Module, offset: Offset) -> Result<Value> {
        let (None, Some(wide)) = (self.words, self.wide) else {
            return self.word(m, offset).and_then(|word| m.load(word));
        };
        let pair = element(m, wide, offset, 8).and_then(|pair| m.load(pair))?;
        let args = [m.op(Op::UnpackUint64, &[pair])?, offset.divide(m, 8, 4)?.1];
        m.op(Op::Index, &args)
    }

    fn store(&self, m: &mut Module, place: Value, offset: Offset, value: Value) -> Result<()> {
        let words = to_words(m, value)?;
        if let Some(bits) = m.bytes(place).narrow {
            let (word, first, width) = (self.word(m, offset)?, offset.bit(m)?, m.int(bits as i32));
            if m.storage_of(word) != Some(Storage::Private) {
                // Other invocations may be writing the rest of the word.
                return m.op(Op::AtomicStoreField, &[word, words, first, width]).map(drop);
            }
            let new =
                m.load(word).and_then(|old| m.op(Op::FieldInsert, &[old, words, first, width]))?;
            return m.store(word, new).map(drop);
        }
        let count = m.ty(words).rows();
        if let (None, Some(wide), 0) = (self.words, self.wide, count % 2) {
            return (0..count / 2).try_for_each(|index| {
                let halves = m.shuffle(&[(words, 2 * index), (words, 2 * index + 1)])?;
                let (pair, target) = (
                    m.op(Op::PackUint64, &[halves])?,
                    element(m, wide, offset.plus(8 * index), 8)?,
                );
                m.store(target, pair).map(drop)
            });
        }
        (0..count).try_for_each(|index| {
            let (target, word) =
                (self.word(m, offset.plus(4 * index))?, m.component(words, index)?);
            m.store(target, word).map(drop)
        })
    }
}

fn to_words(m: &mut Module, value: Value) -> Result<Value> {
    let ty = m.ty(value);
    if ty.bits() == 32 {
        return cast(m, value, ty.with_scalar(Scalar::U32));
    }
    let unpack = |lane| {
        let scalar = m.component(value, lane)?;
        match ty.is_float() {
            true => m.op(Op::UnpackDouble, &[scalar]),
            false => m.with_sign(scalar, false).and_then(|bits| m.op(Op::UnpackUint64, &[bits])),
        }
    };
    match (0..ty.rows()).map(unpack).collect::<Result<Vec<_>>>()?[..] {
        [pair] => Ok(pair),
        ref pairs => m.construct(Type::UVEC4, pairs),
    }
}

/// The value of a `Bytes` place, from its words in any 32-bit types.
#[inline]
pub(super) fn from_words(
    m: &mut Module,
    place: Value,
    offset: Offset,
    mut word: impl FnMut(&mut Module, u32) -> Result<Value>,
) -> Result<Value> {
    let ty = m.ty(place);
    if let Some(bits) = m.bytes(place).narrow {
        let whole = word(m, 0).and_then(|word| m.bitcast(word, ty))?;
        let args = [whole, offset.bit(m)?, m.int(bits as i32)];
        return m.op(Op::FieldExtract, &args);
    }
    let mut gather = |m: &mut Module, first: u32, ty: Type| {
        let mut parts = [place; 4];
        for (index, part) in (first..).zip(&mut parts[..ty.rows() as usize]) {
            *part = word(m, index)?;
        }
        // One cast serves words of one type.
        let is_alike = parts[..ty.rows() as usize].iter().all(|&part| m.ty(part) == m.ty(parts[0]));
        let common = if is_alike { m.ty(parts[0]) } else { ty.component() };
        let vector = match ty.rows() {
            1 => parts[0],
            rows => m.vector_from(rows, |m, index| m.bitcast(parts[index as usize], common))?,
        };
        m.bitcast(vector, ty)
    };
    if ty.bits() == 32 {
        return gather(m, 0, ty);
    }
    m.vector_from(ty.rows(), |m, lane| {
        let pair = gather(m, 2 * lane, Type::UVEC2)?;
        let packed = m.op(if ty.is_float() { Op::PackDouble } else { Op::PackUint64 }, &[pair])?;
        m.bitcast(packed, ty.component())
    })
}
