//! On a host without transform feedback, a vertex shader writes its records to storage buffers.

use super::layout::{Layout, Word};
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::global::words::WordLoader;
use crate::ir::{
    Builtin, Global, Length, Member, Module, Name, Op, Packing, Primitive, Role, Scalar, Storage,
    Type, Value,
};
use crate::passes::Context;
use crate::support_block::Support;

struct Buffer<'a> {
    words: &'a [Word],
    /// The array that stands for it, and the index there of the first record.
    array: Value,
    start: Value,
    /// In words.
    stride: u32,
}

pub(super) fn run(context: &mut Context<'_>, layout: &Layout) -> Result<()> {
    context.report(
        Code::CaptureInBuffers,
        "the host has no transform feedback, so the shader writes storage buffers: bind them, and \
         set the capture fields of the support block for each draw. There is one record for each \
         vertex number, so indexed draws, strips, fans and adjacency are not written out as \
         separate primitives, and no query or counter advances",
    );
    let corners = match context.state.topology() {
        Some(Primitive::Lines) => 2,
        Some(Primitive::Triangles) => 3,
        _ => 1,
    };
    layout.store_defaults(context, &[])?;
    context.at_end(|m| {
        let declare = |words| Buffer::declare(m, layout, words);
        let by_buffer = layout.words.chunk_by(|a, b| a.buffer == b.buffer);
        let buffers = by_buffer.map(declare).collect::<Result<Vec<_>>>()?;
        let (record, is_drawn) = record(m)?;
        let room = room(m, &buffers, corners)?;
        let args = [is_drawn, m.op(Op::Less, &[record, room])?];
        let is_written = m.op(Op::And, &args)?;
        m.when(is_written, false, |m| buffers.iter().try_for_each(|it| it.write(m, layout, record)))
    })
}

/// The vertex's number among those of all instances, and whether it is one of the draw's.
fn record(m: &mut Module) -> Result<(Value, Value)> {
    let unsigned = |m: &mut Module, it| m.load_builtin(it).and_then(|it| m.with_sign(it, false));
    let args = [unsigned(m, Builtin::VertexIndex)?, Support::CaptureFirstVertex.load(m)?];
    let vertex = m.op(Op::Subtract, &args).map(|it| m.named(it, "vertex"))?;
    let (instance, count) =
        (unsigned(m, Builtin::InstanceId)?, Support::CaptureVertexCount.load(m)?);
    let before = m.op(Op::Multiply, &[instance, count])?;
    let record = m.op(Op::Add, &[before, vertex]).map(|it| m.named(it, "record"))?;
    Ok((record, m.op(Op::Less, &[vertex, count])?))
}

/// How many records are written. As in transform feedback, a primitive has to fit all the buffers.
fn room(m: &mut Module, buffers: &[Buffer<'_>], corners: u64) -> Result<Value> {
    let mut least = None;
    for buffer in buffers {
        let length =
            m.op(Op::ArrayLength, &[buffer.array]).and_then(|it| m.with_sign(it, false))?;
        let end = m.op(Op::Max, &[length, buffer.start])?;
        let words = m.op(Op::Subtract, &[end, buffer.start])?;
        let records = m.op_with(Op::Divide, words, buffer.stride.into())?;
        least = Some(least.map_or(Ok(records), |least| m.op(Op::Min, &[least, records]))?);
    }
    let Some(mut room) = least else { return Ok(m.uint(0)) };
    if corners > 1 {
        let primitives = m.op_with(Op::Divide, room, corners)?;
        room = m.op_with(Op::Multiply, primitives, corners)?;
    }
    Ok(m.named(room, "room"))
}

impl<'a> Buffer<'a> {
    fn declare(m: &mut Module, layout: &Layout, words: &'a [Word]) -> Result<Self> {
        let buffer = words[0].buffer;
        let stride = layout.strides[buffer as usize];
        let ty = m.array_type(Type::UINT, Length::Runtime)?;
        let member = Member { name: m.add_name(&format!("capture{buffer}")), ty };
        let name = m.add_name(&format!("GlslgenCapture{buffer}"));
        let block = m.struct_of(name, &[member])?;
        let global = Global {
            storage: Storage::StorageBuffer,
            role: Role::Capture { buffer, stride },
            layout: m.natural_layout(block, Packing::Std430).0,
            packing: Packing::Std430,
            ..Global::default()
        };
        // NVIDIA's OpenGL loses stores through an instance name.
        let block = m.add_global(Name::NONE, block, global);
        let offsets = Support::CaptureOffsets.place(m)?;
        let bytes = m.part(offsets, buffer).and_then(|offset| m.load(offset))?;
        let start = m.op_with(Op::ShiftRight, bytes, 2)?;
        let start = m.named(start, &format!("start{buffer}"));
        Ok(Self { words, array: m.part(block, 0)?, start, stride: stride / 4 })
    }

    fn write(&self, m: &mut Module, layout: &Layout, record: Value) -> Result<()> {
        let before = m.op_with(Op::Multiply, record, self.stride.into())?;
        let first = m.op(Op::Add, &[self.start, before])?;
        m.named(first, &format!("at{}", self.words[0].buffer));
        let mut loader = WordLoader::default();
        for word in self.words {
            let bits = layout.load(m, &mut loader, word, Scalar::U32)?;
            let index = match word.offset / 4 {
                0 => first,
                after => m.op_with(Op::Add, first, after.into())?,
            };
            m.access(self.array, &[index]).and_then(|place| m.store(place, bits))?;
        }
        Ok(())
    }
}
