//! The words of a state file.

use crate::error::Result;
use crate::ir::Scalar;
use crate::settings::{Item, Value};
use crate::{
    AttributeType, ColorType, Comparison, DepthRange, Dimension, ImageFormat, OutputSource,
    Primitive, Setting, Spacing, Stage, Winding, spelling,
};

macro_rules! words {
    ($($ty:ty = $words:expr;)*) => {$(
        impl Value for $ty {
            fn read(item: Item<'_>) -> Result<Self> {
                item.choice(&$words)
            }

            fn write(&self, text: &mut String) {
                let word = $words.iter().find(|row| row.1 == *self).map_or("", |row| row.0);
                text.extend(["\"", word, "\""]);
            }
        }
    )*};
}

words! {
    DepthRange = *DepthRange::WORDS;
    Comparison = *Comparison::WORDS;
    AttributeType = *AttributeType::WORDS;
    ColorType = *ColorType::WORDS;
    ImageFormat = Vec::from_iter(ImageFormat::ALL.iter().map(|&it| (it.qualifier(), it)));
    Scalar = [("float", Scalar::F32), ("int", Scalar::I32), ("uint", Scalar::U32)];
    Stage = [
        ("vertex", Stage::Vertex),
        ("tessellation-control", Stage::TessellationControl),
        ("tessellation-evaluation", Stage::TessellationEvaluation),
        ("geometry", Stage::Geometry),
        ("fragment", Stage::Fragment),
        ("compute", Stage::Compute),
    ];
    Primitive = [
        ("points", Primitive::Points),
        ("lines", Primitive::Lines),
        ("lines-adjacency", Primitive::LinesAdjacency),
        ("triangles", Primitive::Triangles),
        ("triangles-adjacency", Primitive::TrianglesAdjacency),
        ("quads", Primitive::Quads),
        ("isolines", Primitive::Isolines),
    ];
    Spacing = [
        ("equal", Spacing::Equal),
        ("fractional-even", Spacing::FractionalEven),
        ("fractional-odd", Spacing::FractionalOdd),
    ];
    Winding = [("cw", Winding::Clockwise), ("ccw", Winding::CounterClockwise)];
    Dimension = [
        ("1d", Dimension::D1),
        ("2d", Dimension::D2),
        ("3d", Dimension::D3),
        ("cube", Dimension::Cube),
        ("rectangle", Dimension::Rect),
        ("buffer", Dimension::Buffer),
    ];
    OutputSource = [
        ("position", OutputSource::Position),
        ("point-size", OutputSource::PointSize),
        ("clip-distances", OutputSource::ClipDistances),
        ("cull-distances", OutputSource::CullDistances),
        ("layer", OutputSource::Layer),
        ("viewport-index", OutputSource::ViewportIndex),
        ("primitive-id", OutputSource::PrimitiveId),
    ];
}

impl<T: Value> Value for Setting<T> {
    fn read(item: Item<'_>) -> Result<Self> {
        match item.as_text() {
            Some(word) if spelling::is_same(word.trim(), "block") => Ok(Self::InBlock),
            Some(_) => Err(item.is_not("a value without quotes, or \"block\"")),
            None => item.get().map(Self::Fixed),
        }
    }

    fn write(&self, text: &mut String) {
        match self {
            Self::Fixed(value) => value.write(text),
            Self::InBlock => text.push_str("\"block\""),
        }
    }
}
