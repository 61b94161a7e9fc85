//! The words that the reader and the writer share. Stored text relies on each of them.

use bitflags::Flags;

use crate::Stage;
use crate::builder::flow::{IN_ORDER, REVERSED};
use crate::ir::{
    Attributes, Dialect, Dim, ImageKind, Op, Packing, Rounding, Scalar, Space, Storage, Type,
};

pub(super) type Words<T> = &'static [(&'static str, T)];

pub(super) fn word_for<T: PartialEq>(words: &[(&'static str, T)], meaning: T) -> &'static str {
    words.iter().find(|word| word.1 == meaning).map_or("?", |word| word.0)
}

pub(super) fn meaning_of<T: Copy>(words: &[(&str, T)], text: &str) -> Option<T> {
    words.iter().find(|word| word.0 == text).map(|word| word.1)
}

/// A flag's word is its name in lower case.
pub(super) fn flag_words<F: Flags>(flags: F) -> impl Iterator<Item = String> {
    flags.iter_names().map(|(name, _)| name.to_ascii_lowercase())
}

/// Sets the flag that a word names, if there is one.
pub(super) fn set_flag<F: Flags>(flags: &mut F, word: &str) -> bool {
    let flag = F::from_name(&word.to_ascii_uppercase());
    let flag = flag.filter(|_| !word.contains(|letter: char| letter.is_ascii_uppercase()));
    flag.map(|flag| flags.insert(flag)).is_some()
}

/// What starts a statement or is a value, and so cannot be a plain name.
pub(super) const KEYWORDS: &[&str] = &[
    "let",
    "ref",
    "var",
    "if",
    "unless",
    "else",
    "loop",
    "continuing",
    "block",
    "switch",
    "case",
    "default",
    "break",
    "continue",
    "return",
    "discard",
    "unreachable",
    "goto",
    "call",
    "true",
    "false",
    "inf",
    "nan",
];

pub(super) const DIALECTS: Words<Dialect> = &[
    ("guest", Dialect::Guest),
    ("opengl", Dialect::OpenGl),
    ("vulkan", Dialect::Vulkan),
    ("unknown", Dialect::Unknown),
];

pub(super) const STAGES: Words<Stage> = &[
    ("vertex", Stage::Vertex),
    ("tessellation_control", Stage::TessellationControl),
    ("tessellation_evaluation", Stage::TessellationEvaluation),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
];

pub(super) const STORAGES: Words<Storage> = &[
    ("private", Storage::Private),
    ("shared", Storage::Shared),
    ("input", Storage::Input),
    ("output", Storage::Output),
    ("uniform_buffer", Storage::UniformBuffer),
    ("storage_buffer", Storage::StorageBuffer),
    ("push_constants", Storage::PushConstants),
    ("uniform", Storage::Uniform),
    ("counter", Storage::Counter),
];

pub(super) const SPACES: Words<Space> = &[
    ("constant", Space::Constant),
    ("storage", Space::Storage),
    ("shared", Space::Shared),
    ("local", Space::Local),
    ("global", Space::Global),
];

pub(super) const ATTRIBUTES: Words<Attributes> = &[
    ("input", Attributes::empty()),
    ("output", Attributes::OUTPUT),
    ("patch_input", Attributes::PATCH),
    ("patch_output", Attributes::PATCH.union(Attributes::OUTPUT)),
];

pub(super) const ROUNDINGS: Words<Rounding> = &[
    ("nearest_even", Rounding::NearestEven),
    ("down", Rounding::Down),
    ("up", Rounding::Up),
    ("zero", Rounding::Zero),
];

pub(super) const PACKINGS: Words<Packing> =
    &[("std140", Packing::Std140), ("std430", Packing::Std430), ("scalar", Packing::Scalar)];

pub(super) const IMAGE_KINDS: Words<ImageKind> = &[
    ("texture", ImageKind::Texture),
    ("combined", ImageKind::Combined),
    ("image", ImageKind::Storage),
    ("subpass", ImageKind::Subpass),
];

pub(super) const DIMS: Words<Dim> = &[
    ("1d", Dim::D1),
    ("2d", Dim::D2),
    ("3d", Dim::D3),
    ("cube", Dim::Cube),
    ("rect", Dim::Rect),
    ("buffer", Dim::Buffer),
];

pub(super) const SCALARS: Words<Scalar> = {
    use Scalar::*;
    &[
        ("bool", Bool),
        ("i8", I8),
        ("u8", U8),
        ("i16", I16),
        ("u16", U16),
        ("i32", I32),
        ("u32", U32),
        ("i64", I64),
        ("u64", U64),
        ("f16", F16),
        ("f32", F32),
        ("f64", F64),
    ]
};

/// Each with how tightly it binds.
pub(super) const INFIXES: Words<(Op, u32)> = &[
    ("||", (Op::Or, 1)),
    ("&&", (Op::And, 2)),
    ("==", (Op::Equal, 3)),
    ("!=", (Op::NotEqual, 3)),
    ("<", (Op::Less, 3)),
    ("<=", (Op::LessEqual, 3)),
    (">", (Op::Greater, 3)),
    (">=", (Op::GreaterEqual, 3)),
    ("|", (Op::BitOr, 4)),
    ("^", (Op::BitXor, 5)),
    ("&", (Op::BitAnd, 6)),
    ("<<", (Op::ShiftLeft, 7)),
    (">>", (Op::ShiftRight, 7)),
    ("+", (Op::Add, 8)),
    ("-", (Op::Subtract, 8)),
    ("*", (Op::Multiply, 9)),
    ("/", (Op::Divide, 9)),
    ("%", (Op::UnsignedModulo, 9)),
];

pub(super) const PREFIXES: Words<Op> = &[("-", Op::Negate), ("!", Op::Not), ("~", Op::BitNot)];

/// The immediate of an `If` that a jump became: which arm the source had first. A pass that
/// structures the function again follows it.
pub(super) const ORDERS: Words<u64> = &[("in_order", IN_ORDER), ("reversed", REVERSED)];

pub(super) const LANES: &str = "xyzw";

/// `f32`, `f32x3` with its rows, or `f32x2x3` with its columns and rows.
pub(super) fn numeric_type(word: &str) -> Option<Type> {
    let mut parts = word.split('x');
    let scalar = meaning_of(SCALARS, parts.next()?)?;
    let mut counts = parts.map(|count| meaning_of(&[("2", 2), ("3", 3), ("4", 4)], count));
    match (counts.next(), counts.next(), counts.next()) {
        (None, ..) => Some(Type::vector(scalar, 1)),
        (Some(rows), None, _) => Some(Type::vector(scalar, rows?)),
        (Some(columns), Some(rows), None) if scalar.is_float() => {
            Some(Type::matrix(scalar, columns?, rows?))
        }
        _ => None,
    }
}

pub(super) fn is_type_word(word: &str) -> bool {
    numeric_type(word).is_some() || word == "sampler" || meaning_of(IMAGE_KINDS, word).is_some()
}

/// Its last operand is a rounding mode.
pub(super) fn takes_rounding(op: Op) -> bool {
    (Op::AddRounded..=Op::PackHalves).contains(&op) && op != Op::ConvertSaturated
}

/// Its operands leave its type open, so the text has to give it.
pub(super) fn needs_type(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Zero | Construct
            | Convert
            | Bitcast
            | ConvertRounded
            | ConvertSaturated
            | Bytes
            | Attribute
            | Handle
            | Bindless
    )
}

/// `precise(..)` marks it wherever it stands inside, and not only as the outermost operation.
pub(super) fn takes_precise(op: Op, ty: Type) -> bool {
    let computes = op.row().signature.is_some() || (Op::Product..=Op::Inverse).contains(&op);
    computes && ty.is_float()
}

pub(super) fn default_packing(storage: Storage) -> Packing {
    if storage == Storage::UniformBuffer { Packing::Std140 } else { Packing::Std430 }
}

/// The most scalars in a block whose layout is a packing's word. With its padding none takes more
/// than 32 bytes, so offsets fit 31 bits.
pub(super) const MOST_PACKED_SCALARS: u32 = 1 << 26;
