//! The immediate constant buffer, as a table of its columns of floats and one of the others.

use super::Reader;
use super::access::Kind;
use super::operand::{Lanes, Operand};
use super::program::Instruction;
use super::registers::ROWS;
use crate::builder::Value;
use crate::error::{Result, ensure, refuse};

pub(super) struct Immediates {
    /// One more, of zeros, is in the tables for every index past these.
    rows: u32,
    /// With the columns that each holds. A column of zeros is in neither.
    tables: [Option<(Value, Lanes, Kind)>; 2],
}

/// No driver changes these bits when it moves them as a float.
fn is_plain_float(bits: u32) -> bool {
    bits == 0 || f32::from_bits(bits).is_normal()
}

impl Reader<'_> {
    pub(super) fn declare_immediates(&self, it: &Instruction<'_>) -> Result<Immediates> {
        let (b, mut words) = (self.b, Vec::from_iter(it.words()));
        ensure!(words.len().is_multiple_of(4), "an immediate buffer of {} words", words.len());
        let rows = words.len() as u32 / 4;
        ensure!(rows <= ROWS, "an immediate buffer of {rows} rows, where {ROWS} are allowed");
        if !self.options.unguarded {
            words.extend([0; 4]);
        }
        let kinds = [0, 1, 2, 3].map(|lane| {
            let mut column = words.iter().skip(lane).step_by(4).copied();
            let kind = if column.clone().all(is_plain_float) { Kind::Float } else { Kind::Uint };
            column.any(|word| word != 0).then_some(kind)
        });
        let tables = [Kind::Float, Kind::Uint].map(|kind| {
            let columns = Lanes::from_iter((0..4).filter(|&it| kinds[it as usize] == Some(kind)));
            let ty = kind.ty(Some(columns.count()).filter(|&count| count > 0)?);
            let all = words.chunks(4).map(|row| {
                b.construct(ty, columns.iter().map(|&lane| self.cast(row[lane as usize], kind)))
            });
            Some((b.construct(ty.array(words.len() as u32 / 4), all), columns, kind))
        });
        Ok(Immediates { rows, tables })
    }

    pub(super) fn read_immediates(
        &mut self,
        source: &Operand,
        lanes: Lanes,
        wanted: Option<Kind>,
    ) -> Result<Value> {
        let (b, index) = (self.b, self.index(source.indices[0])?);
        let Some(Immediates { rows, tables }) = self.registers.immediates else {
            refuse!(Invalid, "there is no immediate constant buffer")
        };
        if source.indices[0].relative.is_none() && source.number() >= rows {
            return Ok(b.constant(Kind::Uint.ty(lanes.count()), 0));
        }
        let index = if self.options.unguarded { index } else { b.min(index, rows) };
        let (mut parts, mut kind) = ([b.get(0u32); 4], Kind::Float);
        for (table, columns, own) in tables.into_iter().flatten() {
            let row = b.extract(table, index);
            for (part, lane) in parts.iter_mut().zip(lanes.iter()) {
                if let Some(column) = columns.iter().position(|column| column == lane) {
                    (*part, kind) = (b.extract(row, column as u32), own);
                }
            }
        }
        let kind = wanted.unwrap_or(kind);
        let parts = parts[..lanes.len()].iter().map(|&part| self.cast(part, kind));
        Ok(b.construct(kind.ty(lanes.count()), parts))
    }
}
