//! The names of GLSL's own types.

use crate::ir::{Dim, Image, ImageKind, Scalar, Type};

macro_rules! vectors {
    ($scalar:literal, $prefix:literal) => {
        [$scalar, concat!($prefix, "vec2"), concat!($prefix, "vec3"), concat!($prefix, "vec4")]
    };
}

macro_rules! matrices {
    ($p:literal) => {
        [
            [concat!($p, "mat2"), concat!($p, "mat2x3"), concat!($p, "mat2x4")],
            [concat!($p, "mat3x2"), concat!($p, "mat3"), concat!($p, "mat3x4")],
            [concat!($p, "mat4x2"), concat!($p, "mat4x3"), concat!($p, "mat4")],
        ]
    };
}

/// In the order of `Scalar`.
static VECTORS: [[&str; 4]; 12] = [
    vectors!("bool", "b"),
    vectors!("int8_t", "i8"),
    vectors!("uint8_t", "u8"),
    vectors!("int16_t", "i16"),
    vectors!("uint16_t", "u16"),
    vectors!("int", "i"),
    vectors!("uint", "u"),
    vectors!("int64_t", "i64"),
    vectors!("uint64_t", "u64"),
    vectors!("float16_t", "f16"),
    vectors!("float", ""),
    vectors!("double", "d"),
];

static MATRICES: [[[&str; 3]; 3]; 3] = [matrices!("f16"), matrices!(""), matrices!("d")];

/// The name of a type that is not interned.
#[inline]
pub(super) fn plain_name(ty: Type) -> &'static str {
    match ty.scalar() {
        Some(scalar) if ty.is_matrix() => {
            let precision = (scalar as usize).saturating_sub(Scalar::F16 as usize);
            MATRICES[precision][ty.columns() as usize - 2][(ty.rows() as usize).max(2) - 2]
        }
        Some(scalar) => VECTORS[scalar as usize][ty.rows() as usize - 1],
        None if ty == Type::SAMPLER => "sampler",
        None => "void",
    }
}

pub(super) fn write_image_name(out: &mut String, image: Image) {
    out.push_str(match image.scalar {
        Scalar::I32 => "i",
        Scalar::U32 => "u",
        Scalar::I64 => "i64",
        Scalar::U64 => "u64",
        _ => "",
    });
    out.push_str(match image.kind {
        ImageKind::Texture => "texture",
        ImageKind::Combined => "sampler",
        ImageKind::Storage => "image",
        ImageKind::Subpass => "subpassInput",
    });
    let is_subpass = image.kind == ImageKind::Subpass;
    out.push_str(match image.dim {
        _ if is_subpass => "",
        Dim::D1 => "1D",
        Dim::D2 => "2D",
        Dim::D3 => "3D",
        Dim::Cube => "Cube",
        Dim::Rect => "2DRect",
        Dim::Buffer => "Buffer",
    });
    let suffixes = [
        (image.multisampled, "MS"),
        (image.arrayed && !is_subpass, "Array"),
        (image.shadow, "Shadow"),
    ];
    out.extend(suffixes.into_iter().filter(|suffix| suffix.0).map(|suffix| suffix.1));
}
