//! Local variables, access chains, loads and stores.

use spirv::MemoryAccess;

use super::Reader;
use super::ids::Def;
use super::stream::Operands;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Flags, Memory, Module, Name, Op, Shape, Storage, Type, Value};

impl Reader<'_> {
    pub(super) fn read_local(&mut self, a: Operands<'_>) -> Result<()> {
        let (pointee, id) = (self.pointee_id(a.get(0)?)?, a.get(1)?);
        let ty = self.ty(pointee)?;
        if self.m.is_opaque(ty) {
            return self.define(id, Def::Unassigned);
        }
        ensure!(
            ty != Type::VOID && !self.m.traits(ty).runtime_sized,
            "a variable of {}",
            self.m.describe(ty)
        );
        let name = self.name(id)?;
        // glslang's names for the copies that it makes tell a reader nothing.
        let is_copy = matches!(self.m.text(name), "param" | "indexable");
        let local = self.m.add_local(if is_copy { Name::NONE } else { name }, ty);
        if a.len() > 3 {
            let initializer = self.operand(a, 3)?;
            self.m.store(local, initializer)?;
        }
        self.define(id, Def::Place(local))
    }

    #[inline]
    pub(super) fn read_access(&mut self, a: Operands<'_>) -> Result<()> {
        let base = self.place(a.get(2)?)?;
        self.define_access(a, base, a.rest(3))
    }

    /// Defines the result of the instruction `a` as a part of `base`.
    #[inline]
    pub(super) fn define_access(
        &mut self,
        a: Operands<'_>,
        base: Value,
        indices: Operands<'_>,
    ) -> Result<()> {
        let place = self.with_values(indices, |m, indices| m.access(base, indices))?;
        for index in indices.iter() {
            if self.tables.ids.slot(index)?.flags.contains(Flags::NON_UNIFORM) {
                self.mark_non_uniform(Def::Place(place));
            }
        }
        let def = match self.def(a.get(0)?)? {
            Def::Address { ty } => Def::Physical(place, self.address_of(place, ty)?),
            _ if self.m.may_use(Op::Deref) && self.m[self.m.root(place)].op == Op::Deref => {
                refuse!(Invalid, "a pointer into an addressed buffer has another storage class")
            }
            _ => Def::Place(place),
        };
        self.define(a.get(1)?, def)
    }

    #[inline]
    pub(super) fn read_load(&mut self, a: Operands<'_>) -> Result<()> {
        let ([_, id, place], mask) = a.split()?;
        let place = self.place(place)?;
        if self.m.is_opaque(self.m.ty(place)) {
            return self.define(id, Def::Place(place));
        }
        self.note_access(place, mask.optional(0));
        self.read_result(a, |reader, _, _| reader.m.load(place))
    }

    #[inline]
    pub(super) fn read_store(&mut self, a: Operands<'_>) -> Result<()> {
        let ([target, source], mask) = a.split()?;
        if !matches!(self.usual_def(source), Some(Def::Value(_)))
            && let opaque @ (Def::Place(_) | Def::Pair(..)) = self.def(source)?
        {
            if self.def(target)? != Def::Unassigned || !matches!(opaque, Def::Place(_)) {
                refuse!(
                    Unsupported,
                    "a variable holds pointers or several textures, which GLSL cannot do"
                );
            }
            self.tables.ids.slot(target)?.def = opaque;
            return Ok(());
        }
        let (place, value) = (self.place(target)?, self.value(source)?);
        self.note_access(place, mask.optional(0));
        self.m.store(place, value).map(drop)
    }

    pub(super) fn read_copy_memory(&mut self, a: Operands<'_>) -> Result<()> {
        let (target, source) = (self.place(a.get(0)?)?, self.place(a.get(1)?)?);
        // One mask serves both places. A second is the source's, and follows the first one's operands.
        let with_operand = MemoryAccess::ALIGNED
            | MemoryAccess::MAKE_POINTER_AVAILABLE
            | MemoryAccess::MAKE_POINTER_VISIBLE;
        let first = a.optional(2);
        let operands = (first.unwrap_or(0) & with_operand.bits()).count_ones() as usize;
        self.note_access(target, first);
        self.note_access(source, a.optional(3 + operands).or(first));
        let value = self.m.load(source)?;
        self.m.store(target, value).map(drop)
    }

    pub(super) fn read_copy(&mut self, a: Operands<'_>) -> Result<()> {
        match self.def(a.get(2)?)? {
            def @ (Def::Value(_) | Def::Place(_) | Def::Physical(..) | Def::Pair(..)) => {
                self.define(a.get(1)?, def)
            }
            other => Err(self.misuse(a.get(2)?, other, "an object")),
        }
    }

    /// A part of a struct or array that holds samplers, and so was never loaded.
    pub(super) fn read_opaque_part(&mut self, a: Operands<'_>) -> Result<()> {
        let whole = self.place(a.get(2)?)?;
        let place = a.rest(3).iter().try_fold(whole, |place, index| self.m.part(place, index))?;
        if self.m.is_opaque(self.m.ty(place)) {
            return self.define(a.get(1)?, Def::Place(place));
        }
        self.read_result(a, |reader, _, _| reader.m.load(place))
    }

    /// Under the Vulkan memory model an access says what GLSL says of the whole variable.
    #[inline]
    fn note_access(&mut self, place: Value, mask: Option<u32>) {
        let Some(mask) = mask.map(MemoryAccess::from_bits_truncate) else { return };
        let shared = MemoryAccess::MAKE_POINTER_AVAILABLE
            | MemoryAccess::MAKE_POINTER_VISIBLE
            | MemoryAccess::NON_PRIVATE_POINTER;
        self.qualify(place, mask.intersects(shared), mask.contains(MemoryAccess::VOLATILE));
    }

    pub(super) fn qualify(&mut self, place: Value, coherent: bool, volatile: bool) {
        let mut memory = Memory::empty();
        memory.set(Memory::COHERENT, coherent);
        memory.set(Memory::VOLATILE, volatile);
        let root = self.m.root(place);
        match self.m[root].op {
            _ if memory.is_empty() => {}
            Op::Global => {
                self.m.as_global_mut(root).into_iter().for_each(|global| global.memory |= memory)
            }
            Op::Deref => {
                if let Shape::Address(pointee) = self.m.shape(self.m.ty(self.m.arg(root, 0))) {
                    self.m.pointees[pointee as usize].memory |= memory;
                }
            }
            // It could be any of them.
            Op::Param if !self.memory_of_all.contains(memory) => {
                self.memory_of_all |= memory;
                let shared = |storage| matches!(storage, Storage::StorageBuffer | Storage::Uniform);
                self.m
                    .globals
                    .iter_mut()
                    .filter(|global| shared(global.storage))
                    .for_each(|global| global.memory |= memory);
            }
            _ => {}
        }
    }
}

/// A value as another type of the same shape.
pub(super) fn copy_logical(m: &mut Module, value: Value, ty: Type) -> Result<Value> {
    let from = m.value_type(value)?;
    if from == ty || ty.is_numeric() || m.part_count(from) != m.part_count(ty) {
        return m.expect_type(from, ty).map(|()| value);
    }
    m.composite_from(ty, |m, index| {
        let part = m.extract(value, index)?;
        copy_logical(m, part, m.part_type(ty, index)?)
    })
}
