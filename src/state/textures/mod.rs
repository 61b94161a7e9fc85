//! What the state says about each texture and image.

mod asked;

use super::PipelineState;
use crate::ir::{Global, ImageKind, Module, Type};
use crate::{HandleSource, Stage, TextureType};

pub(crate) use asked::AskedTextures;

/// Which texture or image of a pipeline. A [`HandleSource`] converts to one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureId {
    pub(crate) stage: Option<Stage>,
    pub(crate) source: TextureSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum TextureSource {
    Handle(HandleSource),
    Texture { set: u32, slot: u32 },
    Image { set: u32, slot: u32 },
}

impl From<HandleSource> for TextureId {
    fn from(handle: HandleSource) -> Self {
        Self { stage: None, source: TextureSource::Handle(handle) }
    }
}

impl TextureId {
    /// The texture that the source binds here. A guest's set is 0.
    pub fn texture(set: u32, slot: u32) -> Self {
        Self { stage: None, source: TextureSource::Texture { set, slot } }
    }

    /// The same for a storage image.
    pub fn image(set: u32, slot: u32) -> Self {
        Self { stage: None, source: TextureSource::Image { set, slot } }
    }

    /// The same in one stage only, where it takes the place of what is said for all.
    #[must_use]
    pub fn in_stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    /// `None` for what the state can say nothing about. A sampler at a binding has only a length.
    pub(crate) fn of(m: &Module, global: &Global) -> Option<Self> {
        if let Some(handle) = global.handle {
            return Some(handle.into());
        }
        let (at, ty) = (global.source_binding?, m.ty(global.value));
        match m.image_in(global).map(|image| image.kind) {
            Some(ImageKind::Storage) => Some(Self::image(at.set, at.slot)),
            Some(ImageKind::Subpass) => None,
            None if m.innermost(ty) != Type::SAMPLER || m.element_count(ty).is_some() => None,
            _ => Some(Self::texture(at.set, at.slot)),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct TextureState {
    pub ty: Option<TextureType>,
    pub array_length: Option<u32>,
    pub is_unnormalized: bool,
}

impl PipelineState {
    /// Gives the type and format that a texture or image really has. Coordinates that it lacks are
    /// dropped and further ones are 0; texels keep their bits. An image at a plain binding keeps
    /// its format unless this has one, or has texels of another kind.
    pub fn set_texture_type(&mut self, texture: impl Into<TextureId>, ty: TextureType) {
        self.textures.entry(texture.into()).or_default().ty = Some(ty);
    }

    /// Gives the length of an array. A [traced](crate::Module::handles) one needs it unless a mask
    /// on the index, or the size of the constant buffer, bounds it. One that the source declares
    /// without a size needs it on a host without descriptor indexing, and for render scale; a
    /// [`TextureId::texture`] names such an array of samplers too.
    pub fn set_array_length(&mut self, texture: impl Into<TextureId>, length: u32) {
        self.textures.entry(texture.into()).or_default().array_length = Some(length);
    }

    /// Says whether the guest samples a texture with coordinates and gradients in texels. It makes
    /// no difference to a cube, or to a rectangle, which always has them.
    pub fn set_unnormalized(&mut self, texture: impl Into<TextureId>, is_unnormalized: bool) {
        self.textures.entry(texture.into()).or_default().is_unnormalized = is_unnormalized;
    }

    pub(crate) fn texture(&self, id: TextureId, stage: Stage) -> TextureState {
        let found = self.textures.get(&id.in_stage(stage)).or_else(|| self.textures.get(&id));
        found.copied().unwrap_or_default()
    }
}
