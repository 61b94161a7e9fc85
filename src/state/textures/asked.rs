//! The textures whose state a shader follows from. Every shader with a texture has some, so those
//! at the usual bindings are kept without allocating.

use super::{TextureId, TextureSource};
use crate::{PipelineState, Stage};

const SETS: u32 = 4;
const SLOTS: u32 = u128::BITS / SETS;
const STAGES: [Stage; 6] = [
    Stage::Vertex,
    Stage::TessellationControl,
    Stage::TessellationEvaluation,
    Stage::Geometry,
    Stage::Fragment,
    Stage::Compute,
];

/// A bit for each of one stage's usual bindings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Usual {
    textures: u128,
    sampled: u128,
    images: u128,
}

/// The type of each matters, and of one that is sampled also whether it is unnormalised.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct AskedTextures {
    usual: [Usual; STAGES.len()],
    /// In order, with whether each is sampled.
    others: Vec<((TextureId, Stage), bool)>,
}

fn bit(set: u32, slot: u32) -> Option<u128> {
    (set < SETS && slot < SLOTS).then(|| 1 << (set * SLOTS + slot))
}

/// The set and slot of each bit.
fn bindings(mut bits: u128) -> impl Iterator<Item = (u32, u32)> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some((lowest / SLOTS, lowest % SLOTS))
    })
}

impl AskedTextures {
    pub fn insert(&mut self, id: TextureId, stage: Stage, is_sampled: bool) {
        let usual = &mut self.usual[stage as usize];
        match id.source {
            TextureSource::Texture { set, slot } if let Some(bit) = bit(set, slot) => {
                usual.textures |= bit;
                usual.sampled |= if is_sampled { bit } else { 0 };
            }
            TextureSource::Image { set, slot } if let Some(bit) = bit(set, slot) => {
                usual.images |= bit;
            }
            _ => match self.others.binary_search_by_key(&(id, stage), |other| other.0) {
                Ok(index) => self.others[index].1 |= is_sampled,
                Err(index) => self.others.insert(index, ((id, stage), is_sampled)),
            },
        }
    }

    /// Each with its stage, and whether it is sampled.
    pub fn iter(&self) -> impl Iterator<Item = (TextureId, Stage, bool)> {
        let usual = STAGES.into_iter().flat_map(|stage| {
            let Usual { textures, sampled, images } = self.usual[stage as usize];
            let of = move |bits, id: fn(u32, u32) -> TextureId, is_sampled| {
                bindings(bits).map(move |(set, slot)| (id(set, slot), stage, is_sampled))
            };
            of(textures & !sampled, TextureId::texture, false)
                .chain(of(sampled, TextureId::texture, true))
                .chain(of(images, TextureId::image, false))
        });
        usual.chain(self.others.iter().map(|&((id, stage), is_sampled)| (id, stage, is_sampled)))
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// Both states say the same about them.
    pub fn agree(&self, first: &PipelineState, second: &PipelineState) -> bool {
        first.textures.is_empty() && second.textures.is_empty()
            || self.iter().all(|(id, stage, is_sampled)| {
                let (a, b) = (first.texture(id, stage), second.texture(id, stage));
                (a.ty, a.array_length) == (b.ty, b.array_length)
                    && (!is_sampled || a.is_unnormalized == b.is_unnormalized)
            })
    }
}
