//! Textures whose texels say where they are.

use crate::harness::{Compare, Format, Plain, Resource, Sampler, Shape, Texture};

fn filled<T: Plain>(
    (shape, format): (Shape, Format),
    size: [u32; 3],
    levels: u32,
    texel: impl Fn([u32; 4]) -> T,
) -> Texture {
    let texels = |level: u32| {
        let [width, height, depth] = size.map(|extent| (extent >> level).max(1));
        let depth = if shape == Shape::D3 { depth } else { size[2] };
        let place = |i: u32| [i % width, i / width % height, i / width / height, level];
        Vec::from_iter((0..width * height * depth).map(|i| texel(place(i))))
    };
    let first = Texture::new(shape, format, size, &texels(0));
    (1..levels).fold(first, |texture, level| texture.mip(&texels(level)))
}

/// Each texel holds its x, y, z or layer, and level.
pub fn numbered(shape: Shape, size: [u32; 3], levels: u32) -> Texture {
    filled((shape, Format::Rgba32f), size, levels, |place| place.map(|n| n as f32))
}

/// The same, as a host would have it at a whole scale: each texel holds the guest's numbers.
pub fn enlarged(shape: Shape, [width, height, layers]: [u32; 3], levels: u32, by: u32) -> Texture {
    let texel = |[x, y, z, level]: [u32; 4]| [x / by, y / by, z, level].map(|n| n as f32);
    filled((shape, Format::Rgba32f), [width * by, height * by, layers], levels, texel)
}

pub fn nearest(texture: Texture) -> Resource {
    Resource::Combined(texture, Sampler::NEAREST)
}

/// A combined texture with one level.
pub fn plane(width: u32, height: u32) -> Resource {
    nearest(numbered(Shape::D2, [width, height, 1], 1))
}

/// What [`depths`] has at an x, y, layer and level.
pub fn depth_at([x, y, z, level]: [u32; 4]) -> f32 {
    (x + 16 * y + 256 * z + 4096 * level) as f32 / 16384.0
}

/// Four levels, compared for equality: a sample gives the share that one texel has in it.
pub fn depths(shape: Shape, size: [u32; 3], sampler: Sampler) -> Resource {
    let texture = filled((shape, Format::Depth32f), size, 4, depth_at);
    Resource::Combined(texture, sampler.compare(Compare::Equal))
}

/// Four levels, where a comparison with 0.5 passes in the odd ones.
pub fn striped_levels(shape: Shape, size: [u32; 3]) -> Resource {
    let texture = filled((shape, Format::Depth32f), size, 4, |place| (place[3] % 2) as f32);
    Resource::Combined(texture, Sampler::LINEAR.compare(Compare::Less))
}
