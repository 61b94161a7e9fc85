//! A handle that could not be traced indexes a table that the caller fills: an array of descriptors
//! on Vulkan, and a buffer of `ARB_bindless_texture` handles on OpenGL.

use rustc_hash::FxHashMap;

use super::memory::declare_list;
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::ir::{
    Binding, Buffer, Dim, Edit, Flags, Global, Image, ImageKind, Length, Memory, Module, Op, Role,
    Space, Storage, Type, Value,
};
use crate::passes::Context;

/// On Vulkan, the set of the arrays.
const SET: u32 = 1;

#[derive(Default)]
struct Tables(FxHashMap<(Type, u8), Value>);

pub(in crate::passes) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.uses_any(&[Op::Handle]) {
        return Ok(());
    }
    let (host, mut tables) = (context.host, Tables::default());
    let needed = if host.is_vulkan() { Extension::NonUniform } else { Extension::Bindless };
    context.rewrite(|m, user| {
        if m[user].op == Op::Handle && !host.has(needed) {
            refuse!(
                Unsupported,
                "a handle does not come from a constant buffer, and the host lacks {} to use it at run time; \
                give the texture a slot, or an element of an array of slots",
                needed.name()
            );
        }
        for index in 0..m.args(user).len() {
            let handle = m.arg(user, index);
            if m[handle].op != Op::Handle {
                continue;
            }
            let mut ty = m.ty(handle);
            if let Some(image) = m.as_image(ty).filter(|image| image.kind == ImageKind::Combined) {
                let shadow = m[user].op.is_texture() && m.texture_args(user).reference.is_some();
                ty = m.image_type(Image { shadow, ..image });
            }
            let place = match host.is_vulkan() {
                true => tables.descriptor(m, handle, ty)?,
                false => tables.bindless(m, user, handle, ty)?,
            };
            m.set_arg(user, index, place);
        }
        Ok(Edit::Keep)
    })?;
    let message = match host.is_vulkan() {
        true => {
            "a handle could not be traced, so it indexes an array of descriptors, which must have every one that the guest can name"
        }
        false => {
            "a handle could not be traced, so it indexes a buffer of resident bindless handles; without GL_NV_gpu_shader5 it must be the same in all invocations of a draw"
        }
    };
    context.report(Code::HandleUntraced, message);
    Ok(())
}

impl Tables {
    /// Arrays of several types share the binding of their kind of descriptor.
    fn descriptor(&mut self, m: &mut Module, handle: Value, ty: Type) -> Result<Value> {
        let (slot, name) = match m.as_image(ty).map(|image| (image.kind, image.dim)) {
            Some((ImageKind::Storage, Dim::Buffer)) => (5, "imageBuffers"),
            Some((_, Dim::Buffer)) => (4, "textureBuffers"),
            Some((ImageKind::Storage, _)) => (3, "images"),
            None => (2, "samplers"),
            Some((ImageKind::Texture, _)) => (1, "separateTextures"),
            Some(_) => (0, "textures"),
        };
        let memory = Memory::from_bits_truncate(m[handle].immediate as u8) & Memory::COHERENT;
        let array = m.array_type(ty, Length::Runtime)?;
        let table = *self.0.entry((ty, memory.bits())).or_insert_with(|| {
            let (name, binding) = (m.add_name(name), Some(Binding { set: SET, slot }));
            let global = Global {
                storage: Storage::Uniform,
                role: Role::HandleTable,
                binding,
                memory,
                ..Global::default()
            };
            m.add_global(name, array, global)
        });
        let place = m.access(table, &[m.arg(handle, 0)])?;
        m.set_flag(place, Flags::NON_UNIFORM);
        Ok(place)
    }

    fn bindless(&mut self, m: &mut Module, user: Value, handle: Value, ty: Type) -> Result<Value> {
        let is_image = match m.as_image(ty).map(|image| image.kind) {
            Some(ImageKind::Storage) if m[user].op == Op::Texel || m[handle].immediate != 0 => {
                refuse!(
                    Unsupported,
                    "on OpenGL an image whose handle cannot be traced has no atomics and no coherence"
                )
            }
            Some(ImageKind::Storage) => true,
            Some(ImageKind::Combined) => false,
            _ => refuse!(
                Unsupported,
                "OpenGL cannot pair a texture and a sampler whose handles are not both traced"
            ),
        };
        let key = (Type::VOID, is_image.into());
        let table = match self.0.get(&key) {
            Some(&table) => table,
            None => declare_table(m, is_image)?,
        };
        self.0.insert(key, table);
        let path = [m.int(0), m.arg(handle, 0)];
        let bits = m.access(table, &path).and_then(|entry| m.load(entry))?;
        m.emit(Op::Bindless, ty, &[bits], 0)
    }
}

/// It takes the first storage slot that is free.
fn declare_table(m: &mut Module, is_image: bool) -> Result<Value> {
    let is_free = |&slot: &u32| {
        m.buffers.iter().all(|buffer| (buffer.space, buffer.slot) != (Space::Storage, slot))
    };
    let index = m.buffer(Space::Storage, (0..=u32::MAX).find(is_free).unwrap_or(0));
    let name = m.add_name(if is_image { "images" } else { "textures" });
    let table = declare_list(
        m,
        Buffer { name, ..m.buffers[index] },
        "handles",
        Type::UVEC2,
        Length::Runtime,
    )?;
    m.as_global_mut(table).into_iter().for_each(|global| global.role = Role::HandleTable);
    Ok(table)
}
