//! Putting composites together and taking them apart, in the fewest instructions that say it.

use super::{Length, Module, Name, Op, Type, Value};
use crate::error::{Result, ensure, refuse};
use crate::limits;

/// Up to four components of a vector, in order: two bits for each, and their number above.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Lanes(pub u64);

impl Lanes {
    #[inline]
    pub fn range(start: u32, end: u32) -> Self {
        let count = end.saturating_sub(start);
        let in_order = 0b11_10_01_00u8.rotate_right(2 * (start & 3));
        Self(u64::from(in_order) & ((1 << (2 * count.min(4))) - 1) | u64::from(count) << 8)
    }

    #[must_use]
    #[inline]
    pub fn and(self, lane: u32) -> Self {
        Self((self.0 | u64::from(lane & 3) << (2 * self.count())) + (1 << 8))
    }

    #[inline]
    pub fn count(self) -> u32 {
        (self.0 >> 8) as u32
    }

    #[inline]
    pub fn get(self, index: u32) -> u32 {
        (self.0 >> (2 * index)) as u32 & 3
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u32> {
        (0..self.count()).map(move |index| self.get(index))
    }

    #[inline]
    pub fn mask(self) -> u32 {
        self.iter().fold(0, |mask, lane| mask | 1 << lane)
    }
}

/// Where a component comes from: a scalar, or a lane of a vector.
type Source = (Value, u32);

impl Module {
    pub fn lanes(&self, value: Value) -> Lanes {
        Lanes(self[value].immediate)
    }

    /// The operand of a vector's `Construct` that gives a lane.
    pub fn lane_source(&self, vector: Value, mut lane: u32) -> Source {
        let parts = self.args(vector);
        for &part in parts {
            match lane.checked_sub(self.ty(part).rows()) {
                Some(rest) => lane = rest,
                None => return (part, lane),
            }
        }
        (parts[0], 0)
    }

    /// Follows a lane back through the instructions that only move it. A named one stays.
    #[inline(always)]
    fn trace(&self, value: Value, lane: u32) -> Source {
        match self[value].op {
            Op::Construct | Op::Swizzle | Op::Extract => self.trace_moves(value, lane),
            _ => (value, lane),
        }
    }

    fn trace_moves(&self, mut value: Value, mut lane: u32) -> Source {
        for _ in 0..16 {
            let inst = &self[value];
            (value, lane) = match inst.op {
                _ if inst.name.is_some() && !inst.is_constant() => break,
                Op::Construct => self.lane_source(value, lane),
                Op::Swizzle => (self.arg(value, 0), self.lanes(value).get(lane)),
                Op::Extract if self.ty(self.arg(value, 0)).is_vector() => {
                    (self.arg(value, 0), inst.immediate as u32)
                }
                _ => break,
            };
        }
        (value, lane)
    }

    /// The scalar that fills every component of a vector.
    #[inline]
    pub fn as_splat(&self, value: Value) -> Option<Value> {
        let inst = &self[value];
        let is_splat = inst.op == Op::Construct && inst.arg_count == 1 && inst.ty.is_vector();
        (is_splat && !inst.name.is_some()).then(|| self.arg(value, 0))
    }

    /// Adds a composite, as a constant if its parts are.
    fn add_composite(&mut self, ty: Type, parts: &[Value]) -> Value {
        if parts.iter().all(|&part| self[part].is_constant()) && !self.traits(ty).has_address {
            self.add_constant(Op::Construct, ty, parts, 0)
        } else {
            self.push(Op::Construct, ty, parts, 0)
        }
    }

    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Result<Value> {
        self.check_parts(ty, parts)?;
        if !ty.is_vector() {
            return Ok(match self.whole_of(ty, parts) {
                Some(whole) => whole,
                None => self.add_composite(ty, parts),
            });
        }
        let (mut sources, mut count) = ([Source::default(); 4], 0);
        for &part in parts {
            for lane in 0..self.ty(part).rows() {
                sources[count] = self.trace(part, lane);
                count += 1;
            }
        }
        if count == 1 {
            sources = [sources[0]; 4];
        }
        Ok(self.gather(ty, &sources[..ty.rows() as usize], parts))
    }

    /// The value that these are all the parts of, in order.
    fn whole_of(&self, ty: Type, parts: &[Value]) -> Option<Value> {
        let source = |index: usize, part: Value| {
            let inst = &self[part];
            (inst.op == Op::Extract && inst.immediate == index as u64).then(|| self.arg(part, 0))
        };
        let whole = source(0, *parts.first()?).filter(|&whole| self.ty(whole) == ty)?;
        let mut indexed = parts.iter().enumerate();
        indexed.all(|(index, &part)| source(index, part) == Some(whole)).then_some(whole)
    }

    /// Builds a vector from traced lanes: neighbours from one vector become a swizzle. `made` are
    /// values that may already be one of the pieces.
    fn gather(&mut self, ty: Type, sources: &[Source], made: &[Value]) -> Value {
        let first = sources[0].0;
        if ty.is_vector() && sources.iter().all(|&source| source == sources[0]) {
            let scalar = self.piece(first, Lanes::default().and(sources[0].1), made);
            return self.add_composite(ty, &[scalar]);
        }
        let mut pieces = [Value::default(); 4];
        let mut count = 0;
        let mut rest = sources;
        while let Some(&(source, _)) = rest.first() {
            let mut run = 1;
            pieces[count] = source;
            if self.ty(source).is_vector() {
                run = rest.iter().take_while(|s| s.0 == source).count();
                let lanes = rest[..run].iter().fold(Lanes::default(), |lanes, s| lanes.and(s.1));
                pieces[count] = self.piece(source, lanes, made);
            }
            count += 1;
            rest = &rest[run..];
        }
        if count == 1 { pieces[0] } else { self.add_composite(ty, &pieces[..count]) }
    }

    fn piece(&mut self, source: Value, lanes: Lanes, made: &[Value]) -> Value {
        let ty = self.ty(source);
        if lanes == Lanes::range(0, ty.rows()) {
            return source;
        }
        let (op, immediate) = match lanes.count() {
            1 => (Op::Extract, lanes.get(0).into()),
            _ => (Op::Swizzle, lanes.0),
        };
        let is_piece = |&&value: &&Value| {
            self[value].op == op
                && self[value].immediate == immediate
                && self.arg(value, 0) == source
        };
        match made.iter().find(is_piece) {
            Some(&piece) => piece,
            None => self.push_usual(op, ty.with_rows(lanes.count()), [source], immediate),
        }
    }

    /// A scalar or vector of some lanes of scalars or vectors that have one component type.
    pub fn shuffle(&mut self, sources: &[Source]) -> Result<Value> {
        ensure!((1..=4).contains(&sources.len()), "a vector of {} components", sources.len());
        let component = self.ty(sources[0].0).component();
        let mut traced = [Source::default(); 4];
        for (slot, &(source, lane)) in traced.iter_mut().zip(sources) {
            let ty = self.value_type(source)?;
            let fits = ty.is_scalar_or_vector() && ty.component() == component && lane < ty.rows();
            ensure!(
                fits,
                "{} has no {} component {lane}",
                self.describe(ty),
                self.describe(component)
            );
            *slot = self.trace(source, lane);
        }
        Ok(self.gather(component.with_rows(sources.len() as u32), &traced[..sources.len()], &[]))
    }

    pub fn swizzle(&mut self, vector: Value, lanes: Lanes) -> Result<Value> {
        let sources = [0, 1, 2, 3].map(|index| (vector, lanes.get(index)));
        self.shuffle(&sources[..lanes.count() as usize])
    }

    /// The first components of a vector; a scalar is its own first component.
    pub fn leading(&mut self, vector: Value, count: u32) -> Result<Value> {
        if self.ty(vector).rows() == count {
            return Ok(vector);
        }
        self.swizzle(vector, Lanes::range(0, count))
    }

    /// The same, with components of these bits after those that it has.
    pub fn resize(&mut self, vector: Value, count: u32, bits: u64) -> Result<Value> {
        let ty = self.ty(vector);
        let filler = self.literal(ty.component(), bits);
        let sources =
            [0, 1, 2, 3].map(|lane| if lane < ty.rows() { (vector, lane) } else { (filler, 0) });
        self.shuffle(&sources[..count as usize])
    }

    /// A component of a vector, or the scalar itself.
    pub fn component(&mut self, vector: Value, lane: u32) -> Result<Value> {
        self.shuffle(&[(vector, lane)])
    }

    /// Builds a scalar or vector component by component.
    pub fn vector_from(
        &mut self,
        rows: u32,
        mut component: impl FnMut(&mut Self, u32) -> Result<Value>,
    ) -> Result<Value> {
        let mut sources = [Source::default(); 4];
        for lane in 0..rows {
            sources[lane as usize].0 = component(self, lane)?;
        }
        self.shuffle(&sources[..rows as usize])
    }

    /// Builds any composite part by part.
    pub fn composite_from(
        &mut self,
        ty: Type,
        mut part: impl FnMut(&mut Self, u32) -> Result<Value>,
    ) -> Result<Value> {
        if ty.is_vector() {
            return self.vector_from(ty.rows(), part);
        }
        let count = self.expandable_parts(ty)?;
        let parts = (0..count).map(|index| part(self, index)).collect::<Result<Vec<_>>>()?;
        self.construct(ty, &parts)
    }

    /// The number of parts of a type that is small enough to be written out.
    pub fn expandable_parts(&self, ty: Type) -> Result<u32> {
        self.check_size()?;
        let traits = self.traits(ty);
        match self.part_count(ty) {
            _ if traits.scalars >= limits::EXPANDED_SCALARS => refuse!(
                Limit,
                "{} would have to be copied piece by piece, and has {} scalars or more",
                self.describe(ty),
                limits::EXPANDED_SCALARS
            ),
            Some(count) if !traits.runtime_sized => Ok(count),
            _ => refuse!(Invalid, "{} is not a composite of known size", self.describe(ty)),
        }
    }

    #[inline]
    pub fn extract(&mut self, composite: Value, index: u32) -> Result<Value> {
        let inst = &self[composite];
        if !inst.ty.is_vector() || index >= inst.ty.rows() || inst.op.is_place() {
            return self.extract_part(composite, index);
        }
        let (ty, (source, lane)) = (inst.ty.component(), self.trace(composite, index));
        Ok(match self.ty(source) == ty {
            true => source,
            false => self.push_usual(Op::Extract, ty, [source], lane.into()),
        })
    }

    fn extract_part(&mut self, composite: Value, index: u32) -> Result<Value> {
        let ty = self.extract_result(composite, index.into())?;
        let inst = &self[composite];
        match inst.op {
            Op::Zero => self.zero(ty),
            Op::Construct if !inst.name.is_some() || inst.is_constant() => {
                Ok(self.arg(composite, index as usize))
            }
            _ => Ok(self.push(Op::Extract, ty, &[composite], index.into())),
        }
    }

    /// The part at a run-time index, chosen among all of them.
    pub fn select_part(&mut self, composite: Value, index: Value) -> Result<Value> {
        let last = self.expandable_parts(self.ty(composite))?.saturating_sub(1);
        (0..last).rev().try_fold(self.extract(composite, last)?, |chosen, at| {
            let matches = self.op_with(Op::Equal, index, at.into())?;
            let part = self.extract(composite, at)?;
            self.select(matches, part, chosen)
        })
    }

    /// A copy of a composite with the part at the end of a path replaced.
    pub fn insert(&mut self, composite: Value, path: &[u32], part: Value) -> Result<Value> {
        let Some((&index, rest)) = path.split_first() else { return Ok(part) };
        let ty = self.value_type(composite)?;
        let count = self.part_count(ty).unwrap_or(0);
        ensure!(index < count, "{} has no part {index}", self.describe(ty));
        if ty.is_vector() {
            let fits = rest.is_empty() && self.ty(part) == ty.component();
            ensure!(fits, "a component of another type than its vector's");
            let mut sources = [0, 1, 2, 3].map(|lane| (composite, lane));
            sources[index as usize] = (part, 0);
            return self.shuffle(&sources[..count as usize]);
        }
        let old = if rest.is_empty() { part } else { self.extract(composite, index)? };
        let new = self.insert(old, rest, part)?;
        let is_open = matches!(self[composite].op, Op::Construct | Op::Zero);
        let may_grow = matches!(self.as_array(ty), Some((_, Length::Specialized { .. })))
            && self[composite].op != Op::Construct;
        if !may_grow && (count <= 4 || is_open && count <= 32) {
            return self.composite_from(ty, |m, at| {
                if at == index { Ok(new) } else { m.extract(composite, at) }
            });
        }
        let index = self.int(index as i32);
        self.insert_at(composite, index, new)
    }

    /// Puts the parts of a `Construct` together in a variable instead.
    pub fn construct_by_stores(&mut self, construct: Value) -> Result<Value> {
        let whole = self.add_local(Name::NONE, self.ty(construct));
        for index in 0..self.args(construct).len() {
            let part = self.part(whole, index as u32)?;
            self.store(part, self.arg(construct, index))?;
        }
        self.load(whole)
    }

    /// `insert` for an index that is a value, by way of a variable.
    pub fn insert_at(&mut self, composite: Value, index: Value, part: Value) -> Result<Value> {
        let copy = self.add_local(Name::NONE, self.ty(composite));
        self.store(copy, composite)?;
        let place = self.access(copy, &[index])?;
        self.store(place, part)?;
        self.load(copy)
    }
}
