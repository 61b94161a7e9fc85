//! What holds for all uses of a texture, an image or a sampler.

use super::super::handles::Handle;
use super::super::{Builder, State, Texture};
use crate::error::{Result, refuse};
use crate::ir::Memory;

impl Builder {
    /// Says what to call a texture or image in the text.
    pub fn name_texture(&self, texture: Texture, name: &str) {
        self.act("name_texture", |s| s.name_root(texture.image, name));
    }

    /// The same for the sampler that is bound apart from a texture.
    pub fn name_sampler(&self, texture: Texture, name: &str) {
        self.act("name_sampler", |s| match texture.sampler {
            Some(sampler) => s.name_root(sampler, name),
            None => refuse!(Invalid, "the texture has no sampler of its own"),
        });
    }

    /// Has other invocations see the stores to an image.
    pub fn make_coherent(&self, image: Texture) {
        self.act("make_coherent", |s| {
            let root = s.inst(image.image).map(|place| s.m.root(place))?;
            match s.m.as_global_mut(root) {
                Some(global) => global.memory |= Memory::COHERENT,
                None => s.m[root].immediate |= u64::from(Memory::COHERENT.bits()),
            }
            Ok(())
        });
    }

    /// Defines what happens outside the texels, layers and levels of a texture or image in a slot.
    /// A fetch gives 0, with an alpha of 1 if the format is known to have none. Stores and atomics
    /// do nothing. The number of a sample is not checked.
    pub fn make_bounded(&self, texture: Texture) {
        self.act("make_bounded", |s| s.qualify(texture, Memory::BOUNDED));
    }

    /// Says that an image in a slot most likely has one 32-bit component. It is declared so, with
    /// the diagnostic `format-assumed`, unless the state gives its type or the host is a driver
    /// that loads without a format.
    pub fn guess_word_format(&self, image: Texture) {
        self.act("guess_word_format", |s| s.qualify(image, Memory::LIKELY_WORDS));
    }
}

impl State {
    fn name_root(&mut self, place: Handle, name: &str) -> Result<()> {
        let root = self.inst(place).map(|place| self.m.root(place))?;
        self.m[root].name = self.m.add_name(name);
        Ok(())
    }

    fn qualify(&mut self, texture: Texture, memory: Memory) -> Result<()> {
        let root = self.inst(texture.image).map(|place| self.m.root(place))?;
        let Some(global) = self.m.as_global_mut(root) else {
            refuse!(Invalid, "a handle where a slot is needed")
        };
        global.memory |= memory;
        Ok(())
    }
}
