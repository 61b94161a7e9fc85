//! The formats of texels, with each API's name for them.

use ash::vk;

use super::data::bytes;

macro_rules! formats {
    ($($name:ident $size:literal $vulkan:ident $internal:ident $layout:ident $scalar:ident,)*) => {
        /// Named as in GLSL: without a suffix, unsigned and normalised.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Format { $($name,)* }

        impl Format {
            /// By the name of its variant.
            pub fn named(name: &str) -> Option<Self> {
                match name { $(stringify!($name) => Some(Self::$name),)* _ => None }
            }

            pub fn texel_size(self) -> usize {
                match self { $(Self::$name => $size,)* }
            }

            pub(super) fn vulkan(self) -> vk::Format {
                match self { $(Self::$name => vk::Format::$vulkan,)* }
            }

            /// The internal format, and the layout and scalar type of client data.
            pub(super) fn opengl(self) -> (u32, u32, u32) {
                match self { $(Self::$name => (glow::$internal, glow::$layout, glow::$scalar),)* }
            }
        }
    };
}

formats! {
    Rgba32f 16 R32G32B32A32_SFLOAT RGBA32F RGBA FLOAT,
    Rgba32i 16 R32G32B32A32_SINT RGBA32I RGBA_INTEGER INT,
    Rgba32ui 16 R32G32B32A32_UINT RGBA32UI RGBA_INTEGER UNSIGNED_INT,
    Rg32f 8 R32G32_SFLOAT RG32F RG FLOAT,
    Rg32i 8 R32G32_SINT RG32I RG_INTEGER INT,
    Rg32ui 8 R32G32_UINT RG32UI RG_INTEGER UNSIGNED_INT,
    R32f 4 R32_SFLOAT R32F RED FLOAT,
    R32i 4 R32_SINT R32I RED_INTEGER INT,
    R32ui 4 R32_UINT R32UI RED_INTEGER UNSIGNED_INT,
    Depth32f 4 D32_SFLOAT DEPTH_COMPONENT32F DEPTH_COMPONENT FLOAT,

    Rgba16 8 R16G16B16A16_UNORM RGBA16 RGBA UNSIGNED_SHORT,
    Rgba16Snorm 8 R16G16B16A16_SNORM RGBA16_SNORM RGBA SHORT,
    Rgba16f 8 R16G16B16A16_SFLOAT RGBA16F RGBA HALF_FLOAT,
    Rgba16i 8 R16G16B16A16_SINT RGBA16I RGBA_INTEGER SHORT,
    Rgba16ui 8 R16G16B16A16_UINT RGBA16UI RGBA_INTEGER UNSIGNED_SHORT,
    Rg16 4 R16G16_UNORM RG16 RG UNSIGNED_SHORT,
    Rg16Snorm 4 R16G16_SNORM RG16_SNORM RG SHORT,
    Rg16i 4 R16G16_SINT RG16I RG_INTEGER SHORT,
    Rg16ui 4 R16G16_UINT RG16UI RG_INTEGER UNSIGNED_SHORT,
    R16 2 R16_UNORM R16 RED UNSIGNED_SHORT,
    R16Snorm 2 R16_SNORM R16_SNORM RED SHORT,
    R16i 2 R16_SINT R16I RED_INTEGER SHORT,
    R16ui 2 R16_UINT R16UI RED_INTEGER UNSIGNED_SHORT,

    Rgba8 4 R8G8B8A8_UNORM RGBA8 RGBA UNSIGNED_BYTE,
    Rgba8Snorm 4 R8G8B8A8_SNORM RGBA8_SNORM RGBA BYTE,
    Rgba8i 4 R8G8B8A8_SINT RGBA8I RGBA_INTEGER BYTE,
    Rgba8ui 4 R8G8B8A8_UINT RGBA8UI RGBA_INTEGER UNSIGNED_BYTE,
    Rg8 2 R8G8_UNORM RG8 RG UNSIGNED_BYTE,
    Rg8Snorm 2 R8G8_SNORM RG8_SNORM RG BYTE,
    Rg8i 2 R8G8_SINT RG8I RG_INTEGER BYTE,
    Rg8ui 2 R8G8_UINT RG8UI RG_INTEGER UNSIGNED_BYTE,
    R8 1 R8_UNORM R8 RED UNSIGNED_BYTE,
    R8Snorm 1 R8_SNORM R8_SNORM RED BYTE,
    R8i 1 R8_SINT R8I RED_INTEGER BYTE,
    R8ui 1 R8_UINT R8UI RED_INTEGER UNSIGNED_BYTE,
}

impl Format {
    pub fn component_size(self) -> usize {
        match self.opengl().2 {
            glow::BYTE | glow::UNSIGNED_BYTE => 1,
            glow::SHORT | glow::UNSIGNED_SHORT | glow::HALF_FLOAT => 2,
            _ => 4,
        }
    }

    /// Not so if it is normalised.
    pub fn holds_floats(self) -> bool {
        matches!(self.opengl().2, glow::FLOAT | glow::HALF_FLOAT)
    }

    /// The texel of a target that is cleared to `color`.
    pub(super) fn texel(self, color: [f32; 4]) -> Vec<u8> {
        let mut texel = match (self, self.opengl().2) {
            (_, glow::FLOAT) => bytes(&color),
            (_, glow::INT) => bytes(&color.map(|it| it as i32)),
            (_, glow::UNSIGNED_INT) => bytes(&color.map(|it| it as u32)),
            (Self::Rgba8, _) => bytes(&color.map(|it| (it * 255.0).round() as u8)),
            _ if color == [0.0; 4] => vec![0; 16],
            _ => panic!("a target of {self:?} can only be cleared to zero"),
        };
        texel.truncate(self.texel_size());
        texel
    }
}
