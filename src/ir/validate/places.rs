//! The rules for reaching, reading and writing places.

use std::fmt::Display;

use crate::error::{Result, ensure, refuse};
use crate::ir::{Global, Module, Op, Space, Storage, Type, Value};

impl Module {
    #[inline]
    pub fn place_type(&self, place: Value) -> Result<Type> {
        ensure!(self[place].op.is_place(), "a value where a place is needed");
        ensure!(self[place].op != Op::Register, "a register can only be read and written");
        Ok(self.ty(place))
    }

    #[inline]
    pub(super) fn writable_type(&self, place: Value) -> Result<Type> {
        let ty = self.place_type(place)?;
        self.check_guest_write(place)?;
        if let Some(global) = self.global_of(place).filter(|global| global.storage.is_read_only()) {
            let subject = match global.storage {
                Storage::Input if !self[global.value].name.is_some() => "an input".into(),
                _ => self.describe_global(global),
            };
            refuse!(Invalid, "a write to {subject}, which can only be read");
        }
        Ok(ty)
    }

    pub(super) fn atomic_type(&self, place: Value) -> Result<Type> {
        let shared = match self.storage_of(place) {
            _ if self[place].op == Op::Texel => true,
            _ if self[place].op == Op::Bytes => {
                let bytes = self.bytes(place);
                ensure!(bytes.narrow.is_none(), "an atomic on less than a word");
                !matches!(bytes.space, Space::Constant | Space::Local)
            }
            Some(storage) => {
                matches!(storage, Storage::StorageBuffer | Storage::Shared | Storage::Counter)
            }
            None => matches!(self[self.root(place)].op, Op::Deref | Op::Param),
        };
        ensure!(shared, "an atomic on memory that no other invocation can reach");
        ensure!(self.ty(place).is_scalar(), "an atomic on {}", self.describe(self.ty(place)));
        self.place_type(place)
    }

    /// Checks that a place can be loaded or stored whole.
    #[inline]
    pub(super) fn memory_type(&self, ty: Type, place: Value) -> Result<Type> {
        ensure!(self[place].op != Op::Texel, "only an atomic can use a texel's place");
        if !ty.is_numeric() {
            let traits = self.traits(ty);
            ensure!(
                !traits.opaque && !traits.runtime_sized,
                "{} cannot be a value",
                self.describe(ty)
            );
        }
        Ok(ty)
    }

    /// The type that one index of a path leads to.
    #[inline]
    pub fn step_type(&self, ty: Type, index: Value) -> Result<Type> {
        let index_type = self.value_type(index)?;
        ensure!(
            index_type == Type::INT || index_type == Type::UINT,
            "an index of {}",
            self.describe(index_type)
        );
        match self.literal_bits(index) {
            Some(bits) => self.part_type(ty, bits as u32),
            None if self.is_struct(ty) => refuse!(Invalid, "a struct's index is not a literal"),
            None => self.part_type(ty, 0),
        }
    }

    #[inline(always)]
    pub fn load_result(&self, place: Value) -> Result<Type> {
        match &self[place] {
            inst if inst.is_plain_place() => Ok(inst.ty),
            _ => self.rare_load_result(place),
        }
    }

    #[inline(never)]
    fn rare_load_result(&self, place: Value) -> Result<Type> {
        self.memory_type(self.place_type(place)?, place)
    }

    #[inline(always)]
    pub fn check_store(&self, place: Value, value: Value) -> Result<()> {
        let (target, stored) = (&self[place], &self[value]);
        let is_usual = target.is_plain_place()
            && stored.ty == target.ty
            && !stored.op.is_place()
            && (target.op == Op::Local
                || !self.storage_of(place).is_some_and(Storage::is_read_only));
        if is_usual { Ok(()) } else { self.check_rare_store(place, value) }
    }

    #[inline(never)]
    fn check_rare_store(&self, place: Value, value: Value) -> Result<()> {
        self.expect_value(value, self.memory_type(self.writable_type(place)?, place)?)
    }

    /// Checks a global against its storage, which messages call `kind`.
    pub fn check_storage(&self, global: &Global, ty: Type, kind: impl Display) -> Result<()> {
        let (storage, traits, inner) = (global.storage, self.traits(ty), self.innermost(ty));
        let fits = match storage {
            _ if ty == Type::VOID => false,
            Storage::PushConstants => self.is_struct(ty) && !traits.runtime_sized,
            Storage::UniformBuffer | Storage::StorageBuffer => self.is_struct(inner),
            Storage::Uniform => !traits.runtime_sized || traits.opaque && !self.is_struct(inner),
            Storage::Counter => inner == Type::UINT && !traits.runtime_sized,
            _ => !traits.opaque && !traits.runtime_sized,
        };
        ensure!(fits, "{kind} cannot hold {}", self.describe(ty));
        let takes_initializer = matches!(
            storage,
            Storage::Private | Storage::Output | Storage::Shared | Storage::Uniform
        );
        ensure!(takes_initializer || global.initializer.is_none(), "{kind} takes no initial value");
        ensure!(
            storage.is_varying() || global.varying.builtin.is_none(),
            "{kind} cannot be a built-in"
        );
        Ok(())
    }
}
