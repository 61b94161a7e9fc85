//! Places: a root and a path of indices into it.

use super::{
    Effect, Flags, Global, Length, Memory, Module, Op, Passing, Pointee, Shape, Storage, Type,
    Value,
};
use crate::error::{Result, ensure};
use crate::limits;

/// A root, the deepest type, a column and a component.
const LONGEST_PATH: usize = limits::TYPE_DEPTH as usize + 3;

impl Module {
    /// The variable, address or pair at which a place starts.
    #[inline]
    pub fn root(&self, mut place: Value) -> Value {
        while matches!(self[place].op, Op::Access | Op::Texel) {
            place = self.arg(place, 0);
        }
        place
    }

    /// The indices that lead from a place's root to it.
    #[inline]
    pub fn path(&self, place: Value) -> &[Value] {
        if self[place].op == Op::Access { &self.args(place)[1..] } else { &[] }
    }

    /// Each index of a place's path, with the type that it goes into.
    #[inline]
    pub fn steps(&self, place: Value) -> impl Iterator<Item = (Type, Value)> {
        let mut ty = self.ty(self.root(place));
        self.path(place).iter().map(move |&index| {
            let part = self.part_or_void(ty, self.literal_bits(index).unwrap_or(0) as u32);
            (std::mem::replace(&mut ty, part), index)
        })
    }

    #[inline]
    pub fn as_global(&self, value: Value) -> Option<&Global> {
        let inst = &self[value];
        (inst.op == Op::Global).then(|| &self.globals[inst.immediate as usize])
    }

    pub fn as_global_mut(&mut self, value: Value) -> Option<&mut Global> {
        let inst = self[value];
        (inst.op == Op::Global).then(|| &mut self.globals[inst.immediate as usize])
    }

    /// The global that a place is part of.
    #[inline]
    pub fn global_of(&self, place: Value) -> Option<&Global> {
        self.as_global(self.root(place))
    }

    pub fn storage_of(&self, place: Value) -> Option<Storage> {
        self.global_of(place).map(|global| global.storage)
    }

    /// A local, a parameter or a private global.
    pub fn is_variable_of_invocation(&self, root: Value) -> bool {
        matches!(self[root].op, Op::Local | Op::Param)
            || self.storage_of(root) == Some(Storage::Private)
    }

    /// The memory qualifiers of the global or the addressed block that a place is part of.
    #[inline(always)]
    pub fn memory_of(&self, place: Value) -> Memory {
        let root = self.root(place);
        match self[root].op {
            Op::Global => self.globals[self[root].immediate as usize].memory,
            Op::Deref => self
                .pointee(self.ty(self.arg(root, 0)))
                .map_or(Memory::empty(), |pointee| pointee.memory),
            _ => Memory::empty(),
        }
    }

    /// Other invocations may change it at any time, so each load of it happens once and in order.
    #[inline(always)]
    pub fn is_synchronised(&self, place: Value) -> bool {
        self.memory_of(place).intersects(Memory::COHERENT | Memory::VOLATILE)
    }

    /// The place is in an element of an array of resources that differs between invocations.
    #[inline]
    pub fn is_non_uniform(&self, place: Value) -> bool {
        self[place].flags.contains(Flags::NON_UNIFORM)
            && self.global_of(place).is_some_and(|global| {
                let ty = self.ty(global.value);
                let mut elements = self.path(place).iter().zip(self.dimensions(ty));
                (global.storage.is_block() || self.is_opaque(ty))
                    && elements.any(|(&index, _)| !self[index].is_constant())
            })
    }

    pub fn pointee_index(&self, address: Type) -> Option<usize> {
        match self.shape(address) {
            Shape::Address(index) => Some(index as usize),
            _ => None,
        }
    }

    pub fn pointee(&self, address: Type) -> Option<&Pointee> {
        self.pointees.get(self.pointee_index(address)?)
    }

    /// A part of a place. A constant index that is out of range, which only dead code can have and
    /// GLSL refuses, is brought into range.
    pub fn access(&mut self, base: Value, indices: &[Value]) -> Result<Value> {
        ensure!(self[base].op.is_place(), "a value where a place is needed");
        if indices.is_empty() {
            return Ok(base);
        }
        self.check_not_guest(base)?;
        let mut path = [base; LONGEST_PATH];
        let mut count = 1;
        if self[base].op == Op::Access {
            count = self.args(base).len();
            path[..count].copy_from_slice(self.args(base));
        }
        let mut ty = self.ty(base);
        for &index in indices {
            let mut index = self.word(index)?;
            let step = self.step_type(ty, index)?;
            if let Some(bits) = self.literal_bits(index) {
                let last = self.last_part(ty);
                if bits > last.into() {
                    index = self.int(if (bits as i32) < 0 { 0 } else { last as i32 });
                }
            } else {
                self.has_computed_indices = true;
            }
            ty = step;
            path[count] = index;
            count += 1;
        }
        let place = self.push(Op::Access, ty, &path[..count], 0);
        let inherited = self[base].flags & Flags::NON_UNIFORM;
        self[place].flags |= inherited;
        Ok(place)
    }

    /// The greatest index into a type that can be in range.
    #[inline]
    pub fn last_part(&self, ty: Type) -> u32 {
        match self.as_array(ty) {
            Some((_, Length::Runtime | Length::Specialized { .. })) => i32::MAX as u32,
            _ => self.part_count(ty).unwrap_or(1) - 1,
        }
    }

    pub fn part(&mut self, base: Value, index: u32) -> Result<Value> {
        let index = self.int(index as i32);
        self.access(base, &[index])
    }

    /// Copies a place, or stores zeros, with a loop for each array in it.
    pub fn copy_by_parts(&mut self, target: Value, source: Option<Value>) -> Result<()> {
        self.check_size()?;
        let mut copy_part = |m: &mut Self, index: Value| {
            let from = source.map(|source| m.access(source, &[index])).transpose()?;
            m.access(target, &[index]).and_then(|to| m.copy_by_parts(to, from))
        };
        let ty = self.ty(target);
        let count = match self.as_array(ty) {
            Some((_, Length::Fixed(count))) => self.int(count as i32),
            Some((_, Length::Specialized { constant, .. })) => constant,
            _ if self.is_struct(ty) => {
                return (0..self.members_of(ty).len() as i32).try_for_each(|member| {
                    let index = self.int(member);
                    copy_part(self, index)
                });
            }
            _ => {
                let value = match source {
                    Some(source) => self.load(source)?,
                    None => self.zero(ty)?,
                };
                return self.store(target, value).map(drop);
            }
        };
        self.repeat(count, &mut copy_part)
    }

    /// The place that another's path leads to from a new base, leaving out its first steps.
    pub fn reroot(&mut self, place: Value, skip: usize, base: Value) -> Result<Value> {
        let mut path = [place; LONGEST_PATH];
        let steps = self.path(place).get(skip..).unwrap_or_default();
        let count = steps.len();
        path[..count].copy_from_slice(steps);
        let moved = self.access(base, &path[..count])?;
        if self[moved].op == Op::Access {
            let inherited = self[place].flags & Flags::NON_UNIFORM;
            self[moved].flags |= inherited;
        }
        Ok(moved)
    }

    /// The part of a value that a place's path leads to.
    pub fn follow_path(&mut self, place: Value, mut value: Value) -> Result<Value> {
        for step in 0..self.path(place).len() {
            let index = self.path(place)[step];
            let count = self.part_count(self.ty(value)).unwrap_or(0);
            value = match self.literal_bits(index) {
                Some(bits) if bits < count.into() => self.extract(value, bits as u32)?,
                _ => self.op(Op::Index, &[value, index])?,
            };
        }
        Ok(value)
    }

    /// The operand is a place that the instruction may write.
    #[inline]
    pub fn writes_arg(&self, value: Value, index: usize) -> bool {
        match self[value].op {
            _ if !self[self.arg(value, index)].op.is_place() => false,
            Op::Load => false,
            Op::Store => true,
            Op::Call => self[self.params(self.callee(value))[index]].passing() != Passing::In,
            Op::CallHelper => true,
            Op::ImageStore => index == 0,
            op if op.is_texture() => index != 0,
            op => op.row().effect == Effect::Writes,
        }
    }
}
