//! What the caller hands through to each shader: its own numbers for resources, and its caveats.

use super::{Builder, Texture};
use crate::ir::Binding;
use crate::{ResourceClass, bindings};

/// A message is compared with this many before it, which keeps the time linear.
const REMEMBERED_CAVEATS: usize = 64;

impl Builder {
    /// Says that something of the guest's is not built exactly. Every shader that is emitted from
    /// the module has the message, once, as the diagnostic `source-approximated`.
    pub fn caveat(&self, message: &str) {
        self.act("caveat", |s| {
            if s.m.caveats.iter().rev().take(REMEMBERED_CAVEATS).all(|&it| s.m.text(it) != message)
            {
                let name = s.m.add_name(message);
                s.m.caveats.push(name);
            }
            Ok(())
        });
    }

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
