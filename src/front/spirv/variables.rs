//! Global variables.

use spirv::StorageClass;

use super::Reader;
use super::decorations::Decorations;
use super::ids::Def;
use super::stream::Operands;
use crate::error::{Result, ensure, refuse};
use crate::ir::{
    Binding, Builtin, Dialect, Global, Memory, Qualifiers, Span, Storage, Type, Value, Varying,
};

/// The qualifiers that cannot be left out.
pub(super) const DUTIES: Memory = Memory::COHERENT.union(Memory::VOLATILE);

impl Reader<'_> {
    /// The id of what a pointer type points at.
    pub(super) fn pointee_id(&mut self, pointer: u32) -> Result<u32> {
        match self.def(pointer)? {
            Def::Pointer(pointee) => Ok(pointee),
            other => Err(self.misuse(pointer, other, "a pointer type")),
        }
    }

    pub(super) fn read_global(&mut self, a: Operands<'_>) -> Result<Value> {
        let (pointee, id) = (self.pointee_id(a.get(0)?)?, a.get(1)?);
        let storage = match a.enumerant(2, "storage class", StorageClass::from_u32)? {
            StorageClass::Input => Storage::Input,
            StorageClass::Output => Storage::Output,
            StorageClass::Uniform => Storage::UniformBuffer,
            StorageClass::StorageBuffer => Storage::StorageBuffer,
            StorageClass::PushConstant => Storage::PushConstants,
            StorageClass::UniformConstant => Storage::Uniform,
            StorageClass::Private => Storage::Private,
            StorageClass::Workgroup => Storage::Shared,
            StorageClass::AtomicCounter => Storage::Counter,
            other => refuse!(Unsupported, "the storage class {other:?} is not supported"),
        };
        let ty = self.ty(pointee)?;
        let own = self.decorations(id)?;
        // glslang declares gl_SubGroupSizeARB as a uniform.
        let storage = if storage == Storage::Uniform && own.varying.builtin.is_some() {
            Storage::Input
        } else {
            storage
        };
        let mut global = Global {
            storage,
            varying: own.varying,
            memory: own.memory,
            input_attachment: own.input_attachment,
            source_binding: own.binding.map(|slot| Binding { set: own.set.unwrap_or(0), slot }),
            ..Global::default()
        };
        // It never changes, and as an index it has to stay in place.
        if own.varying.builtin == Some(Builtin::InvocationId) {
            global.memory = Memory::empty();
        }
        match storage {
            Storage::Counter => global.counter_offset = own.offset.unwrap_or(0),
            _ => global.varying.capture_offset = own.offset,
        }
        if self.m.is_struct(self.m.innermost(ty)) {
            self.read_members(&mut global, pointee)?;
        }
        if let Some(initializer) = a.optional(3) {
            let initializer = self.value(initializer)?;
            self.m.expect_type(self.m.ty(initializer), ty)?;
            global.initializer = Some(initializer);
        }
        self.check_global(&global, ty)?;
        self.note_dialect(&global, ty);
        let name = self.name(id)?;
        Ok(self.m.add_global(name, ty, global))
    }

    /// Takes over what the struct inside a variable, and its members, say about it.
    fn read_members(&mut self, global: &mut Global, pointee: u32) -> Result<()> {
        let id = self.innermost_id(pointee)?;
        let count = self.declaration(id)?.1.len() - 1;
        let own = self.decorations_with_members(id, count)?;
        let is_block = own.varying.qualifiers.contains(Qualifiers::BLOCK);
        let members = &self.tables.members[..count];
        if global.storage.is_block() {
            global.memory |= shared_qualifiers(members);
            if own.buffer_block {
                global.storage = Storage::StorageBuffer;
            }
            global.layout = self.layout_of(id, &Decorations::default())?;
            global.memory |= self.duties_of(id);
        } else if global.storage.is_varying() && (is_block || members.iter().any(is_decorated)) {
            let first = self.m.member_varyings.len();
            let varyings = members
                .iter()
                .map(|member| Varying { capture_offset: member.offset, ..member.varying });
            self.m.member_varyings.extend(varyings);
            global.members = Span::new(first, self.m.member_varyings.len());
            global.varying.qualifiers |= Qualifiers::BLOCK;
        } else if global.storage == Storage::Shared && is_block {
            refuse!(
                Unsupported,
                "blocks in shared memory, which alias each other, are not supported"
            );
        }
        Ok(())
    }

    fn check_global(&self, global: &Global, ty: Type) -> Result<()> {
        self.m.check_storage(global, ty, "this storage class")?;
        let inner = self.m.innermost(ty);
        ensure!(
            !self.m.is_struct(inner) || global.varying.builtin.is_none(),
            "a struct cannot be one built-in"
        );
        Ok(())
    }

    fn note_dialect(&mut self, global: &Global, ty: Type) {
        match (global.storage, global.varying.builtin) {
            (_, Some(Builtin::VertexId | Builtin::InstanceId)) | (Storage::Counter, _) => {
                self.shows(Dialect::OpenGl)
            }
            (Storage::Uniform, _) if !self.m.is_opaque(ty) => self.shows(Dialect::OpenGl),
            (_, Some(Builtin::VertexIndex | Builtin::InstanceIndex))
            | (Storage::PushConstants, _) => {
                self.shows(Dialect::Vulkan);
            }
            _ if global.source_binding.is_some_and(|binding| binding.set > 0) => {
                self.shows(Dialect::Vulkan)
            }
            _ => {}
        }
    }
}

/// A struct of varyings whose members have qualifiers of their own can only be a block in GLSL.
fn is_decorated(member: &Decorations) -> bool {
    let varying = &member.varying;
    varying.builtin.is_some() || varying.location.is_some() || !varying.qualifiers.is_empty()
}

/// Of its members' promises, a block makes those that all of them make.
pub(super) fn shared_qualifiers(members: &[Decorations]) -> Memory {
    members.iter().map(|member| member.memory).reduce(Memory::intersection).unwrap_or_default()
}
