//! Texture and image types, and the operands of the operations on them.

use super::entry::qualifiers;
use super::{Global, Module, Op, Scalar, Type, Value};
use crate::error::Result;

/// The shape of a texture or image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dim {
    /// A row.
    D1,
    /// A plane.
    D2,
    /// A volume.
    D3,
    /// Six faces.
    Cube,
    /// A plane whose coordinates count texels. Only OpenGL has it.
    Rect,
    /// A buffer of texels.
    Buffer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ImageKind {
    /// It needs a sampler to be sampled.
    Texture,
    /// A texture with its sampler.
    Combined,
    Storage,
    Subpass,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Image {
    pub kind: ImageKind,
    pub scalar: Scalar,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    /// Its sampler compares.
    pub shadow: bool,
    pub format: Option<ImageFormat>,
}

impl Image {
    /// The components of a gradient or an offset.
    pub fn axes(self) -> u32 {
        match self.dim {
            Dim::D1 | Dim::Buffer => 1,
            Dim::D2 | Dim::Rect => 2,
            Dim::D3 | Dim::Cube => 3,
        }
    }

    /// The components of a coordinate. A cube image numbers its faces and layers together.
    pub fn coordinates(self) -> u32 {
        let layered = self.arrayed && !(self.dim == Dim::Cube && self.kind == ImageKind::Storage);
        self.axes() + u32::from(layered)
    }

    pub fn size_type(self) -> Type {
        let axes = if self.dim == Dim::Cube { 2 } else { self.axes() };
        Type::vector(Scalar::I32, axes + u32::from(self.arrayed))
    }

    pub fn texel_type(self) -> Type {
        Type::vector(self.scalar, 4)
    }

    pub fn has_levels(self) -> bool {
        matches!(self.kind, ImageKind::Texture | ImageKind::Combined)
            && !self.multisampled
            && !matches!(self.dim, Dim::Rect | Dim::Buffer)
    }

    /// GLSL has a type for it.
    pub fn exists(self) -> bool {
        let array = !self.arrayed || matches!(self.dim, Dim::D1 | Dim::D2 | Dim::Cube);
        let samples = !self.multisampled || self.dim == Dim::D2;
        let shadow = !self.shadow || self.can_compare();
        let format = self.format.is_none_or(|format| format.scalar() == self.scalar);
        array && samples && shadow && format
    }

    pub fn can_compare(self) -> bool {
        self.scalar == Scalar::F32
            && !self.multisampled
            && !matches!(self.dim, Dim::D3 | Dim::Buffer)
    }
}

qualifiers! {
    /// How an image's texels are stored.
    pub ImageFormat {
        Rgba32f "rgba32f", Rgba16f "rgba16f", R32f "r32f", Rgba8 "rgba8", Rgba8Snorm "rgba8_snorm",
        Rg32f "rg32f", Rg16f "rg16f", R11fG11fB10f "r11f_g11f_b10f", R16f "r16f", Rgba16 "rgba16",
        Rgb10A2 "rgb10_a2", Rg16 "rg16", Rg8 "rg8", R16 "r16", R8 "r8", Rgba16Snorm "rgba16_snorm",
        Rg16Snorm "rg16_snorm", Rg8Snorm "rg8_snorm", R16Snorm "r16_snorm", R8Snorm "r8_snorm",
        Rgba32i "rgba32i", Rgba16i "rgba16i", Rgba8i "rgba8i", R32i "r32i", Rg32i "rg32i",
        Rg16i "rg16i", Rg8i "rg8i", R16i "r16i", R8i "r8i",
        Rgba32ui "rgba32ui", Rgba16ui "rgba16ui", Rgba8ui "rgba8ui", R32ui "r32ui",
        Rgb10A2ui "rgb10_a2ui", Rg32ui "rg32ui", Rg16ui "rg16ui", Rg8ui "rg8ui", R16ui "r16ui",
        R8ui "r8ui", R64ui "r64ui", R64i "r64i",
    }
}

impl ImageFormat {
    pub(crate) fn scalar(self) -> Scalar {
        match self {
            Self::R64ui => Scalar::U64,
            Self::R64i => Scalar::I64,
            _ if self.qualifier().ends_with("ui") => Scalar::U32,
            _ if self.qualifier().ends_with('i') => Scalar::I32,
            _ => Scalar::F32,
        }
    }
}

macro_rules! texture_args {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// The operands of a texture operation by name. In the instruction they follow the image in
        /// this order, and the immediate has a bit for each one that is present.
        #[derive(Debug, Clone, Copy, Default)]
        pub(crate) struct TextureArgs {
            pub image: Value,
            $($(#[$doc])* pub $field: Option<Value>,)*
        }

        impl TextureArgs {
            const OPTIONAL: usize = [$(stringify!($field)),*].len();

            pub const NAMES: [&str; Self::OPTIONAL] = [$(stringify!($field)),*];

            pub fn optional(&mut self) -> [&mut Option<Value>; Self::OPTIONAL] {
                [$(&mut self.$field),*]
            }
        }
    };
}

texture_args! {
    coordinate,
    /// What a projective sample divides by.
    divisor,
    /// What a depth is compared with.
    reference,
    bias,
    lod,
    dx,
    dy,
    offset,
    /// A gather's four constant offsets.
    offsets,
    min_lod,
    sample,
    /// The component that a gather takes.
    component,
    /// The texel that a store writes.
    value,
    /// The place that takes the texel when the result is a residency code.
    sparse,
}

impl TextureArgs {
    pub fn of(image: Value) -> Self {
        Self { image, ..Self::default() }
    }

    /// It is a sample that only `GL_EXT_texture_shadow_lod` has a function for.
    pub fn needs_shadow_lod(&self, image: Image) -> bool {
        let is_layered = image.arrayed && image.dim != Dim::D1;
        let lacks_level = self.lod.is_some() && (is_layered || image.dim == Dim::Cube);
        self.reference.is_some() && (lacks_level || self.bias.is_some() && is_layered)
    }
}

impl Op {
    pub fn needs_sampler(self) -> bool {
        matches!(self, Self::Sample | Self::SampleExplicit | Self::Gather | Self::QueryLod)
    }
}

impl Module {
    pub fn texture_args(&self, value: Value) -> TextureArgs {
        let mut given = self.args(value).iter().copied();
        let mut args =
            TextureArgs { image: given.next().unwrap_or_default(), ..Default::default() };
        for (bit, slot) in args.optional().into_iter().enumerate() {
            if self[value].immediate >> bit & 1 != 0 {
                *slot = given.next();
            }
        }
        args
    }

    /// The texture or image of a texture operation, or of an atomic on a texel.
    pub fn image_used_by(&self, value: Value) -> Option<Value> {
        let op = self[value].op;
        let place = (op.is_texture() || op.is_atomic()).then(|| self.arg(value, 0))?;
        match self[place].op {
            Op::Pair | Op::Texel => Some(self.arg(place, 0)),
            _ => op.is_texture().then_some(place),
        }
    }

    /// The same for an instruction that has `TextureArgs`: the texel, and not the atomic on it.
    #[inline]
    pub fn texture_operand(&self, value: Value) -> Option<Value> {
        let op = self[value].op;
        let place = (op.is_texture() || op == Op::Texel).then(|| self.arg(value, 0))?;
        Some(if self[place].op == Op::Pair { self.arg(place, 0) } else { place })
    }

    /// Has an operand, of no meaning, wherever any texture operation has one.
    pub fn texture_operands_in_use(&self, code: impl Iterator<Item = Value>) -> TextureArgs {
        let operations = code.map(|value| &self[value]).filter(|it| it.op.is_texture());
        let mask = operations.fold(0, |mask, inst| mask | inst.immediate);
        let mut args = TextureArgs::default();
        for (bit, slot) in args.optional().into_iter().enumerate() {
            *slot = (mask >> bit & 1 != 0).then(Value::default);
        }
        args
    }

    /// The type of a global that is a texture or an image, or an array of them.
    pub fn image_in(&self, global: &Global) -> Option<Image> {
        self.as_image(self.innermost(self.ty(global.value)))
    }

    /// Such a global as messages show it. The slot of a traced one means nothing to the caller.
    pub fn describe_texture(&self, global: &Global) -> String {
        match global.handle.map(|handle| handle.word()) {
            Some(word) => format!(
                "what the handle at offset {:#x} of constant buffer {} names",
                word.offset, word.slot
            ),
            None => self.describe_global(global),
        }
    }

    /// Another texture, paired with the operation's sampler if that is a separate one.
    pub fn paired_like(&mut self, args: TextureArgs, texture: Value) -> Result<Value> {
        if self[args.image].op != Op::Pair {
            return Ok(texture);
        }
        let (kind, shadow) = (ImageKind::Combined, args.reference.is_some());
        let ty = self.image_type(Image { kind, shadow, ..self.image_of(texture)? });
        self.emit(Op::Pair, ty, &[texture, self.arg(args.image, 1)], 0)
    }

    /// Queries the size of the first level.
    pub fn first_size(&mut self, image: Value) -> Result<Value> {
        let lod = self.image_of(image)?.has_levels().then(|| self.int(0));
        self.texture(Op::QuerySize, TextureArgs { lod, ..TextureArgs::of(image) })
    }

    /// A vector with other first components, so that a coordinate or a size keeps its layer.
    pub fn with_leading(&mut self, vector: Value, leading: Value) -> Result<Value> {
        let count = self.ty(leading).rows();
        let sources = [0, 1, 2, 3].map(|lane| (if lane < count { leading } else { vector }, lane));
        self.shuffle(&sources[..self.ty(vector).rows() as usize])
    }

    /// The same operands at another position in the same layer.
    pub fn with_position(&mut self, args: TextureArgs, position: Value) -> Result<TextureArgs> {
        let coordinate = args.coordinate.map(|old| self.with_leading(old, position)).transpose()?;
        Ok(TextureArgs { coordinate, ..args })
    }

    /// The same operands, with the position and the gradients multiplied or divided.
    pub fn stretched(&mut self, mut args: TextureArgs, op: Op, by: Value) -> Result<TextureArgs> {
        let axes = self.image_of(args.image)?.axes();
        for vector in [&mut args.coordinate, &mut args.dx, &mut args.dy].into_iter().flatten() {
            let changed = self.leading(*vector, axes).and_then(|it| self.op(op, &[it, by]))?;
            *vector = self.with_leading(*vector, changed)?;
        }
        Ok(args)
    }

    /// Emits such an operation again, on another of the same type.
    pub fn copy_with_image(&mut self, value: Value, mut image: Value) -> Value {
        let place = self.arg(value, 0);
        if matches!(self[place].op, Op::Pair | Op::Texel) {
            image = self.copy_with_first(place, image);
        }
        self.copy_with_first(value, image)
    }

    /// Emits a texture operation.
    pub fn texture(&mut self, op: Op, mut args: TextureArgs) -> Result<Value> {
        let ty = self.texture_result(op, &args)?;
        let mut list = [args.image; TextureArgs::OPTIONAL + 1];
        let (mut count, mut mask) = (1, 0);
        for (bit, slot) in args.optional().into_iter().enumerate() {
            if let Some(value) = *slot {
                list[count] = value;
                count += 1;
                mask |= 1 << bit;
            }
        }
        Ok(self.push(op, ty, &list[..count], mask))
    }
}
