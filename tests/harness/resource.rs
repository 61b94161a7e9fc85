//! What a shader can have bound, and where.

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
}

impl Resource {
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
pub enum Format {
    Rgba32f,
    R32f,
    R32ui,
    R32i,
    Depth32f,
}

impl Format {
    fn texel_size(self) -> usize {
        if self == Self::Rgba32f { 16 } else { 4 }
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
    pub(super) format: Format,
    size: [u32; 3],
    pub(super) levels: Vec<Vec<u8>>,
}

impl Texture {
    /// `size` is width, height, and depth or layers (six for each cube); x varies fastest.
    pub fn new<T: Plain>(shape: Shape, format: Format, size: [u32; 3], texels: &[T]) -> Self {
        let levels = Vec::new();
        Self { shape, format, size, levels }.mip(texels)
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

    pub(super) fn level_size(&self, level: usize) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|extent| (extent >> level).max(1));
        match self.shape {
            Shape::D3 => [width, height, depth],
            _ => [width, height, self.size[2]],
        }
    }
}

/// Clamps to the edge.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    pub(super) linear: bool,
    pub(super) compare: Option<Compare>,
}

impl Sampler {
    pub const NEAREST: Self = Self { linear: false, compare: None };
    /// Between levels too.
    pub const LINEAR: Self = Self { linear: true, compare: None };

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
