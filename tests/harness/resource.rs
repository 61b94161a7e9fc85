//! What a shader can have bound, and where.

use super::Format;
use super::data::{Plain, bytes};

/// Where a resource is bound on each API. A plain number means that binding on both, in set 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub(super) vulkan: Option<(u32, u32)>,
    pub(super) opengl: Option<u32>,
}

impl Slot {
    pub fn new(set: u32, binding: u32, opengl_binding: u32) -> Self {
        Self { vulkan: Some((set, binding)), opengl: Some(opengl_binding) }
    }

    /// For a resource that OpenGL leaves out.
    pub fn vulkan(set: u32, binding: u32) -> Self {
        Self { vulkan: Some((set, binding)), opengl: None }
    }

    /// For a resource that Vulkan leaves out.
    pub fn opengl(binding: u32) -> Self {
        Self { vulkan: None, opengl: Some(binding) }
    }
}

impl From<u32> for Slot {
    fn from(binding: u32) -> Self {
        Self::new(0, binding, binding)
    }
}

#[derive(Clone, Debug)]
pub enum Resource {
    UniformBuffer(Vec<u8>),
    /// Read back.
    StorageBuffer(Vec<u8>),
    UniformTexelBuffer(Format, Vec<u8>),
    /// Read back.
    StorageTexelBuffer(Format, Vec<u8>),
    Combined(Texture, Sampler),
    /// Vulkan only.
    Texture(Texture),
    /// Vulkan only.
    Sampler(Sampler),
    /// Level 0 is bound and read back.
    StorageImage(Texture),
    /// OpenGL only: a buffer of atomic counters. Read back.
    Counters(Vec<u8>),
    /// OpenGL only: a storage buffer with the resident 64-bit handle of each of these, which are
    /// combined textures or storage images. Nothing is read back.
    Handles(Vec<Resource>),
}

impl Resource {
    /// The bytes of a buffer, or of a texture's first level.
    pub fn contents(&self) -> &[u8] {
        match self {
            Self::UniformBuffer(bytes) | Self::StorageBuffer(bytes) | Self::Counters(bytes) => {
                bytes
            }
            Self::UniformTexelBuffer(_, bytes) | Self::StorageTexelBuffer(_, bytes) => bytes,
            Self::Combined(texture, _) | Self::Texture(texture) | Self::StorageImage(texture) => {
                &texture.levels[0]
            }
            Self::Sampler(_) | Self::Handles(_) => &[],
        }
    }

    pub fn uniform<T: Plain>(values: &[T]) -> Self {
        Self::UniformBuffer(bytes(values))
    }

    pub fn storage<T: Plain>(values: &[T]) -> Self {
        Self::StorageBuffer(bytes(values))
    }

    pub fn uniform_texels<T: Plain>(format: Format, texels: &[T]) -> Self {
        Self::UniformTexelBuffer(format, bytes(texels))
    }

    pub fn storage_texels<T: Plain>(format: Format, texels: &[T]) -> Self {
        Self::StorageTexelBuffer(format, bytes(texels))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    D1,
    D1Array,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub(super) shape: Shape,
    pub format: Format,
    size: [u32; 3],
    pub samples: u32,
    pub levels: Vec<Vec<u8>>,
}

impl Texture {
    /// `size` is width, height, and depth or layers (six for each cube); x varies fastest.
    pub fn new<T: Plain>(shape: Shape, format: Format, size: [u32; 3], texels: &[T]) -> Self {
        let levels = Vec::new();
        Self { shape, format, size, samples: 1, levels }.mip(texels)
    }

    /// A 2D RGBA32F texture with four samples, which all have one colour.
    pub fn multisampled(width: u32, height: u32, color: [f32; 4]) -> Self {
        let texels = vec![color; (width * height) as usize];
        Self { samples: 4, ..Self::new(Shape::D2, Format::Rgba32f, [width, height, 1], &texels) }
    }

    /// Adds the next smaller level.
    pub fn mip<T: Plain>(mut self, texels: &[T]) -> Self {
        let level = self.levels.len();
        let count: u32 = self.level_size(level).iter().product();
        let expected = count as usize * self.format.texel_size();
        assert_eq!(size_of_val(texels), expected, "bytes of level {level}");
        self.levels.push(bytes(texels));
        self
    }

    pub fn level_size(&self, level: usize) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|extent| (extent >> level).max(1));
        match self.shape {
            Shape::D3 => [width, height, depth],
            _ => [width, height, self.size[2]],
        }
    }
}

/// Clamps to the edge, unless it repeats.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    pub(super) linear: bool,
    pub(super) repeats: bool,
    pub(super) compare: Option<Compare>,
}

impl Sampler {
    pub const NEAREST: Self = Self { linear: false, repeats: false, compare: None };
    /// Between levels too.
    pub const LINEAR: Self = Self { linear: true, repeats: false, compare: None };

    pub fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub fn compare(mut self, compare: Compare) -> Self {
        self.compare = Some(compare);
        self
    }
}

/// In the order in which both APIs number them.
#[derive(Clone, Copy, Debug)]
pub enum Compare {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}
