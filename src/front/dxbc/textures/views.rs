//! Gives the builder the textures, images and samplers that operands name.

use super::super::Reader;
use super::super::access::Kind;
use super::super::operand::Operand;
use super::super::resources::{Form, Resolved};
use crate::builder::{Source, Texture};
use crate::error::{Result, refuse};
use crate::{Dimension, TextureType};

/// A texture, or a typed buffer or view.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub texture: Texture,
    pub dimension: Dimension,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// It is a `u#`.
    pub is_image: bool,
    pub texel: Kind,
}

impl View {
    /// The components of a gradient or an offset.
    pub fn axes(self) -> u32 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Rect => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    pub fn coordinates(self) -> u32 {
        self.axes() + u32::from(self.is_arrayed)
    }

    pub fn has_levels(self) -> bool {
        !self.is_image && !self.is_multisampled && self.dimension != Dimension::Buffer
    }
}

fn source(resolved: Resolved<'_>) -> Source {
    let Resolved { declaration, element, is_non_uniform } = resolved;
    let source = match (element, declaration.count) {
        (None, _) => Source::from(declaration.register),
        (Some(index), Some(count)) => Source::element(declaration.register, count, index),
        (Some(index), None) => Source::unsized_element(declaration.register, index),
    };
    if is_non_uniform { source } else { source.uniform() }.in_set(declaration.space)
}

impl Reader<'_> {
    pub(super) fn view(&mut self, resource: &Operand, sampler: Option<&Operand>) -> Result<View> {
        let (b, resolved) = (self.b, self.resolve(resource)?);
        let declaration = resolved.declaration;
        let Form::Typed { dimension, is_arrayed, is_multisampled, texel } = declaration.form else {
            refuse!(Invalid, "{declaration} is not a texture, or a typed buffer or view")
        };
        let plain = TextureType::new(dimension);
        let ty = [plain, plain.signed(), plain.unsigned()][texel as usize];
        let ty = if is_arrayed { ty.arrayed() } else { ty };
        let ty = if is_multisampled { ty.multisampled() } else { ty };
        let is_image = declaration.letter == 'u';
        let texture = match sampler.map(|sampler| self.resolve(sampler)).transpose()? {
            None if is_image => b.image(source(resolved), ty),
            None => b.texture_without_sampler(source(resolved), ty),
            Some(_) if is_image => refuse!(Invalid, "the view {declaration} cannot be sampled"),
            Some(sampler) if sampler.declaration.letter != 's' => {
                refuse!(Invalid, "{} is not a sampler", sampler.declaration)
            }
            Some(sampler) => {
                let texture = b.texture_with_sampler(source(resolved), ty, source(sampler));
                b.name_sampler(texture, &sampler.declaration.label());
                texture
            }
        };
        b.name_texture(texture, &declaration.label());
        if declaration.is_coherent {
            b.make_coherent(texture);
        }
        Ok(View { texture, dimension, is_arrayed, is_multisampled, is_image, texel })
    }
}
