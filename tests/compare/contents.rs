//! Seeded buffers, textures and samplers.

use std::collections::BTreeMap;

use crate::harness::{Compare, Format, Resource, Sampler, Shape, Texture, bytes};
use crate::reference::{Key, Need, Reference};
use crate::seeds::{Seed, Stream};
use crate::spirv::{Descriptor, Field, Image, Number};

/// A multiple of most strides, so that no structure is cut short.
const UNTYPED_WORDS: usize = 64 * 9 * 5 * 7;
const BUFFER_TEXELS: usize = 1200;
const LEVELS: usize = 3;

/// The elements of each of the reference's resources.
pub type Contents = BTreeMap<Key, Vec<Resource>>;

pub fn fill(reference: &Reference, seed: &Seed) -> Contents {
    // Any sampler may meet any texture, and integers cannot be filtered.
    let filters = reference.needs.values().all(|need| match need.descriptor {
        Descriptor::Texture(it) | Descriptor::Combined(it) => {
            it.shape.is_none() || it.number == Number::Float
        }
        _ => true,
    });
    let elements = |(index, (key, need)): (usize, (&Key, &Need))| {
        let mut stream = seed.stream(key);
        let sampler = sampler(need, filters, index);
        (
            *key,
            Vec::from_iter(
                (0..need.count).map(|_| resource(*key, need, sampler, seed, &mut stream)),
            ),
        )
    };
    reference.needs.iter().enumerate().map(elements).collect()
}

fn resource(key: Key, need: &Need, sampler: Sampler, seed: &Seed, stream: &mut Stream) -> Resource {
    use Descriptor::*;
    match &need.descriptor {
        PushConstants(fields) | UniformBuffer(fields) => {
            Resource::UniformBuffer(buffer(fields, stream))
        }
        StorageBuffer(fields) => Resource::StorageBuffer(buffer(fields, stream)),
        Texture(image) | Combined(image) | StorageImage(image) if image.shape.is_none() => {
            let mut words =
                |count, number| bytes(&Vec::from_iter((0..count).map(|_| stream.word(number))));
            let (format, texels) = match key {
                // High enough to be counted down by every invocation.
                Key::Counter(..) => (Format::R32ui, bytes(&[600 + stream.below(9)])),
                _ if need.is_untyped => (Format::R32ui, words(UNTYPED_WORDS, seed.words)),
                _ => (format(image), texels(format(image), image.number, BUFFER_TEXELS, stream)),
            };
            match need.descriptor {
                StorageImage(_) => Resource::StorageTexelBuffer(format, texels),
                _ => Resource::UniformTexelBuffer(format, texels),
            }
        }
        Texture(image) => Resource::Texture(texture(image, need.is_shadow, LEVELS, stream)),
        Combined(image) => {
            Resource::Combined(texture(image, need.is_shadow, LEVELS, stream), sampler)
        }
        StorageImage(image) => Resource::StorageImage(texture(image, false, 1, stream)),
        Sampler => Resource::Sampler(sampler),
    }
}

/// Neighbours differ, so that taking the wrong one shows.
fn sampler(need: &Need, filters: bool, index: usize) -> Sampler {
    let sampler = if filters { Sampler::LINEAR } else { Sampler::NEAREST };
    let sampler = if index.is_multiple_of(2) { sampler.repeating() } else { sampler };
    if need.is_shadow { sampler.compare(Compare::Less) } else { sampler }
}

fn buffer(fields: &[Field], stream: &mut Stream) -> Vec<u8> {
    let end = fields.iter().map(|it| it.offset + it.bits / 8).max().unwrap_or(1);
    let mut bytes = vec![0; end.next_multiple_of(16) as usize];
    for &Field { offset, number, bits } in fields {
        let size = bits as usize / 8;
        let value = stream.number(number, bits).to_le_bytes();
        bytes[offset as usize..][..size].copy_from_slice(&value[..size]);
    }
    bytes
}

pub fn format(image: &Image) -> Format {
    image.format.unwrap_or(widest_format(image.number))
}

pub fn widest_format(number: Number) -> Format {
    match number {
        Number::Float => Format::Rgba32f,
        Number::Int => Format::Rgba32i,
        Number::Uint => Format::Rgba32ui,
    }
}

fn texels(format: Format, number: Number, count: usize, stream: &mut Stream) -> Vec<u8> {
    let size = format.component_size();
    let mut bytes = Vec::new();
    for _ in 0..count * format.texel_size() / size {
        let value = match format {
            Format::Depth32f => stream.fraction().to_bits().into(),
            _ if number == Number::Float && !format.holds_floats() => stream.bits(),
            _ => stream.number(number, 8 * size as u32),
        };
        bytes.extend(&value.to_le_bytes()[..size]);
    }
    bytes
}

fn texture(image: &Image, is_shadow: bool, levels: usize, stream: &mut Stream) -> Texture {
    if image.is_multisampled {
        return Texture::multisampled(24, 16, std::array::from_fn(|_| stream.float()));
    }
    let shape = image.shape.unwrap();
    let size = match shape {
        Shape::D1 => [24, 1, 1],
        Shape::D1Array => [24, 1, 3],
        Shape::D2 => [24, 16, 1],
        Shape::D2Array => [24, 16, 3],
        Shape::D3 => [12, 8, 4],
        Shape::Cube => [8, 8, 6],
        Shape::CubeArray => [8, 8, 12],
    };
    let format = if is_shadow { Format::Depth32f } else { format(image) };
    let mut level = |size: [u32; 3]| {
        texels(format, image.number, size.iter().product::<u32>() as usize, stream)
    };
    let mut texture = Texture::new(shape, format, size, &level(size));
    for index in 1..levels {
        let texels = level(texture.level_size(index));
        texture = texture.mip(&texels);
    }
    texture
}
