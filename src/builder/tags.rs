//! The caller's own numbers for resources, which come back in the reflection.

use super::{Builder, Texture};
use crate::ir::Binding;
use crate::{ResourceClass, bindings};

impl Builder {
    /// Gives the resource in a slot a number of the caller's own, which the reflection hands back.
    pub fn tag(&self, class: ResourceClass, slot: u32, tag: u32) {
        self.act("tag", |s| {
            // So that no piece of global memory takes the slot.
            class.guest_space().inspect(|&space| _ = s.m.buffer(space, slot));
            s.m.set_tag(class, Binding::new(0, slot), Some(tag));
            Ok(())
        });
    }

    /// The same for a texture or image, whose source may be a handle that is traced later.
    pub fn tag_texture(&self, texture: Texture, tag: u32) {
        self.act("tag_texture", |s| {
            let root = s.inst(texture.image).map(|place| s.m.root(place))?;
            match s.m.as_global(root).and_then(|global| s.m.tag_key(global)) {
                Some((class, slot)) => s.m.set_tag(class, slot, Some(tag)),
                None => s.m[root].immediate = bindings::with_tag(s.m[root].immediate, tag),
            }
            Ok(())
        });
    }
}
