//! A constant buffer that is only read at fixed offsets gets a member for each row of 16 bytes that
//! is used, in the type that the code wants. Any other is an array of rows.

use std::collections::BTreeMap;

use super::memory::{declare_block, declare_list, extent};
use super::vectors::Vectors;
use super::words::from_words;
use crate::error::Result;
use crate::ir::{Buffer, Field, LayoutId, Length, Member, Module, Scalar, Type, Value};
use crate::passes::flatten::Offset;

/// The most that drivers take.
const LARGEST: u32 = 1 << 16;

pub(super) struct Constants {
    block: Value,
    /// What lies past this many bytes reads 0.
    size: u32,
    /// The byte offset of each member; none for an array.
    offsets: Option<Vec<u32>>,
}

pub(super) fn size_of(buffer: Buffer) -> u32 {
    buffer.size.unwrap_or(LARGEST).min(LARGEST)
}

/// Bits that are wanted in two types stay integers.
fn reconcile(earlier: Option<Scalar>, wanted: Scalar) -> Option<Scalar> {
    Some(if earlier.is_none_or(|earlier| earlier == wanted) { wanted } else { Scalar::U32 })
}

impl Constants {
    pub fn declare(m: &mut Module, buffer: Buffer, loads: &[Value]) -> Result<Self> {
        let size = size_of(buffer);
        let (mut rows, mut common, mut is_indexed) =
            (BTreeMap::<u32, [Option<Scalar>; 4]>::new(), None, false);
        for place in loads.iter().map(|&load| m.arg(load, 0)) {
            let wanted =
                m.ty(place).scalar().filter(|scalar| scalar.bits() == 32).unwrap_or(Scalar::U32);
            common = reconcile(common, wanted);
            let extent = extent(m, place);
            is_indexed |= extent.is_none();
            for offset in extent.into_iter().flatten().step_by(4).filter(|&offset| offset < size) {
                let word = &mut rows.entry(offset / 16).or_default()[offset as usize / 4 % 4];
                *word = reconcile(*word, wanted);
            }
        }
        if is_indexed || rows.is_empty() {
            let (row, length) =
                (Type::vector(common.unwrap_or(Scalar::U32), 4), size.div_ceil(16).max(1));
            return Ok(Self {
                block: declare_list(m, buffer, "rows", row, Length::Fixed(length))?,
                size,
                offsets: None,
            });
        }
        let (mut members, mut offsets) = (Vec::new(), Vec::new());
        for (row, words) in rows {
            let used = || (0..).zip(words).filter_map(|(lane, word)| Some((lane, word?)));
            let (last, scalar) = used().last().unwrap_or((0, Scalar::U32));
            if used().all(|(_, other)| other == scalar) {
                members.push(Member {
                    name: m.add_name(&format!("row{row}")),
                    ty: Type::vector(scalar, last + 1),
                });
                offsets.push(16 * row);
                continue;
            }
            for (lane, scalar) in used() {
                let name = m.add_name(&format!("row{row}_{}", ['x', 'y', 'z', 'w'][lane as usize]));
                members.push(Member { name, ty: Type::vector(scalar, 1) });
                offsets.push(16 * row + 4 * lane);
            }
        }
        let layout = m.struct_layout(&Vec::from_iter(
            offsets.iter().map(|&offset| Field::at(offset, LayoutId::default())),
        ));
        Ok(Self {
            block: declare_block(m, buffer, &members, layout)?,
            size,
            offsets: Some(offsets),
        })
    }

    #[inline]
    pub fn load(
        &self,
        m: &mut Module,
        vectors: &mut Vectors,
        place: Value,
        offset: Offset,
    ) -> Result<Value> {
        from_words(m, place, offset, |m, index| {
            let constant = offset.constant.saturating_add(4 * index);
            self.word(m, vectors, Offset { constant, ..offset })
        })
    }

    fn word(&self, m: &mut Module, vectors: &mut Vectors, offset: Offset) -> Result<Value> {
        if offset.dynamic.is_none() && offset.constant & !3 >= self.size {
            return Ok(m.uint(0));
        }
        if let Some(offsets) = &self.offsets {
            let member = offsets.partition_point(|&start| start <= offset.constant) - 1;
            let whole = vectors.load(m, (self.block, None, member as u32), |m| {
                m.part(self.block, member as u32)
            })?;
            return m.component(whole, (offset.constant - offsets[member]) / 4);
        }
        let rows = m.int(0);
        if offset.unit < 16 {
            let (row, lane) = offset.divide(m, 16, 4)?;
            return m.access(self.block, &[rows, row, lane]).and_then(|word| m.load(word));
        }
        let row = vectors.load(m, (self.block, offset.dynamic, offset.constant / 16), |m| {
            offset.divide(m, 16, 4).and_then(|(row, _)| m.access(self.block, &[rows, row]))
        })?;
        m.extract(row, offset.constant % 16 / 4)
    }
}
