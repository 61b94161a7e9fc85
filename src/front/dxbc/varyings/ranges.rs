//! Registers that the code indexes, as arrays.

use std::ops::Range;

use super::ports::Port;
use crate::builder::{Builder, Type, Value, Variable};
use crate::front::dxbc::access::Kind;

/// Runs of registers that do not overlap.
#[derive(Debug, Default)]
pub(super) struct Runs(Vec<Range<u32>>);

impl Runs {
    /// Joins it with those that it overlaps.
    pub fn add(&mut self, mut run: Range<u32>) {
        self.0.retain(|other| {
            let overlaps = other.start < run.end && run.start < other.end;
            if overlaps {
                run = run.start.min(other.start)..run.end.max(other.end);
            }
            !overlaps
        });
        self.0.push(run);
    }

    pub fn around(&self, register: u32) -> Option<Range<u32>> {
        self.0.iter().find(|run| run.contains(&register)).cloned()
    }

    pub fn iter(&self) -> impl Iterator<Item = Range<u32>> {
        self.0.iter().cloned()
    }
}

/// An array with a row for each of some registers, and those components that any of them has.
#[derive(Debug, Clone)]
pub(super) struct Shape {
    pub registers: Range<u32>,
    pub lanes: Range<u32>,
    pub kind: Kind,
}

impl Shape {
    /// `None` if the signature has none of the registers.
    pub fn of(registers: Range<u32>, ports: &[Port<'_>]) -> Option<Self> {
        let inside = ports.iter().filter(|it| registers.contains(&it.element.register));
        let first = inside.clone().next()?.kind;
        let kind = if inside.clone().all(|it| it.kind == first) { first } else { Kind::Uint };
        let mask = inside.fold(0, |mask, it| mask | it.element.mask());
        Some(Self { registers, lanes: mask.trailing_zeros()..mask.ilog2() + 1, kind })
    }

    pub fn ty(&self) -> Type {
        self.kind.ty(self.lanes.len() as u32).array(self.registers.len() as u32)
    }

    /// The row for a sum of a register's number and an offset. Direct3D leaves one outside the
    /// range undefined, but there it must not reach other memory.
    pub fn row(&self, b: &Builder, base: u32, offset: Option<Value>, is_guarded: bool) -> Value {
        let base = base - self.registers.start;
        let Some(offset) = offset else { return b.get(base) };
        let row = if base == 0 { offset } else { b.add(offset, base) };
        if is_guarded { b.min(row, self.registers.len() as u32 - 1) } else { row }
    }

    /// Components of a row. Those that it lacks are 0.
    pub fn select(&self, b: &Builder, row: Value, lanes: &[u32]) -> Value {
        let part = |lane: &u32| match self.lanes.contains(lane) {
            true => b.extract(row, lane - self.lanes.start),
            false => b.undefined(self.kind.ty(1)),
        };
        if self.lanes.len() > 1 && lanes.iter().all(|lane| self.lanes.contains(lane)) {
            return b.swizzle(row, &Vec::from_iter(lanes.iter().map(|it| it - self.lanes.start)));
        }
        b.construct(self.kind.ty(lanes.len() as u32), lanes.iter().map(part))
    }
}

#[derive(Debug, Clone)]
pub(super) struct Array {
    pub shape: Shape,
    pub variable: Variable,
}
