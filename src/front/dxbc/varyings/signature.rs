//! The chunks that list a shader's inputs, outputs and patch constants.

use std::ops::Range;

use crate::error::Result;
use crate::front::dxbc::access::Kind;
use crate::front::dxbc::container::Chunk;

/// The registers of a signature.
pub(super) const REGISTERS: u32 = 32;
const STREAMS: u32 = 4;

/// What the pipeline takes an element for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SystemValue {
    None,
    Position,
    ClipDistance,
    CullDistance,
    Layer,
    Viewport,
    VertexId,
    PrimitiveId,
    InstanceId,
    FrontFace,
    SampleIndex,
    /// With its place among the tessellation factors of its kind.
    EdgeFactor(u32),
    InsideFactor(u32),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Element<'a> {
    pub semantic: &'a str,
    pub index: u32,
    pub system_value: SystemValue,
    pub kind: Kind,
    pub stream: u32,
    pub register: u32,
    /// Its first component in the register.
    pub first: u32,
    pub count: u32,
}

impl Element<'_> {
    pub fn lanes(&self) -> Range<u32> {
        self.first..self.first + self.count
    }

    pub fn mask(&self) -> u32 {
        ((1 << self.count) - 1) << self.first
    }

    pub fn shares_register(&self, other: &Self) -> bool {
        (self.stream, self.register) == (other.stream, other.register)
    }
}

/// The elements that have a numbered register. The code names the others by registers of their own.
pub(super) fn read<'a>(chunk: Option<Chunk<'a>>) -> Result<Vec<Element<'a>>> {
    let Some(chunk) = chunk else { return Ok(Vec::new()) };
    // The later forms start with a stream, and the last ends with a least precision.
    let size = match chunk.name {
        "ISG1" | "OSG1" | "PSG1" => 32,
        "OSG5" => 28,
        _ => 24,
    };
    let mut elements = Vec::<Element<'_>>::new();
    for at in chunk.records(0, size)? {
        let (stream, at) = if size > 24 { (chunk.word(at)?, at + 4) } else { (0, at) };
        let Some(element) = element(&chunk, at, stream)? else { continue };
        let overlaps =
            |it: &&Element<'_>| it.shares_register(&element) && it.mask() & element.mask() != 0;
        if let Some(other) = elements.iter().find(overlaps) {
            let [one, other] = [&element, other].map(|it| format!("{}{}", it.semantic, it.index));
            return Err(chunk.error(at, format_args!("{one:?} overlaps {other:?}")));
        }
        elements.push(element);
    }
    Ok(elements)
}

fn element<'a>(chunk: &Chunk<'a>, at: usize, stream: u32) -> Result<Option<Element<'a>>> {
    let (semantic, index) = (chunk.name_at(at)?, chunk.word(at + 4)?);
    let (register, mask) = (chunk.word(at + 16)?, chunk.word(at + 20)? & 15);
    if register == u32::MAX || mask == 0 {
        return Ok(None);
    }
    if register >= REGISTERS {
        return Err(chunk.error(at + 16, format_args!("there is no register {register}")));
    }
    if stream >= STREAMS {
        return Err(chunk.error(at - 4, format_args!("there is no stream {stream}")));
    }
    let kind = match chunk.word(at + 12)? {
        1 => Kind::Uint,
        2 => Kind::Int,
        3 => Kind::Float,
        other => {
            return Err(chunk.error(at + 12, format_args!("{other} is no type of a component")));
        }
    };
    let system_value = match chunk.word(at + 8)? {
        0 | 64 => SystemValue::None,
        1 => SystemValue::Position,
        2 => SystemValue::ClipDistance,
        3 => SystemValue::CullDistance,
        4 => SystemValue::Layer,
        5 => SystemValue::Viewport,
        6 => SystemValue::VertexId,
        7 => SystemValue::PrimitiveId,
        8 => SystemValue::InstanceId,
        9 => SystemValue::FrontFace,
        10 => SystemValue::SampleIndex,
        11 | 13 if index < 4 => SystemValue::EdgeFactor(index),
        12 | 14 if index < 2 => SystemValue::InsideFactor(index),
        // A line's detail and its density.
        15 => SystemValue::EdgeFactor(1),
        16 => SystemValue::EdgeFactor(0),
        other => {
            let message = format_args!("there is no system value {other} with the index {index}");
            return Err(chunk.error(at + 8, message));
        }
    };
    let (first, end) = (mask.trailing_zeros(), mask.ilog2() + 1);
    let count = end - first;
    Ok(Some(Element { semantic, index, system_value, kind, stream, register, first, count }))
}
