//! Gives a guest's memory, attributes, handles and special registers their form in GLSL.

mod accessors;
mod attributes;
mod constants;
mod handle_tables;
mod memory;
mod texture_rules;
mod texture_types;
mod vectors;
mod words;

use super::Context;
use super::simplify::cast;
use crate::error::{Result, refuse};
use crate::ir::{Builtin, Dialect, Edit, Module, Op, Primitive, Value};
use crate::support_block::Support;
use crate::{Setting, Stage};
use memory::Buffers;
use vectors::Vectors;

pub(super) use handle_tables::run as handle_tables;
pub(super) use texture_types::run as texture_types;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let ops = [Op::Bytes, Op::Attribute, Op::InvocationInfo, Op::YDirection];
    if context.m.dialect != Dialect::Guest && !context.m.may_use_any(&ops) {
        return Ok(());
    }
    texture_rules::run(context)?;
    let attributes = attributes::Map::of(context.m)?;
    let buffers = Buffers::declare(context, &attributes)?;
    let (stage, state) = (context.stage(), &context.state);
    let lacks_streams =
        !context.host.is_vulkan() && context.m.entry().modes.output != Some(Primitive::Points);
    let mut vectors = Vectors::new(stage);
    context.scratch.rewriter.run_in_functions(context.m, |m, function, value| {
        vectors.pass(m, function, value);
        let place = m.args(value).first().map_or(Op::Nop, |&first| m[first].op);
        match (m[value].op, place) {
            (Op::Bytes | Op::Attribute, _) => Ok(Edit::Drop),
            (_, Op::Bytes) => buffers.access(m, &mut vectors, value),
            (_, Op::Attribute) => attributes.access(m, &mut vectors, value),
            // Memory and attributes have their own types only now.
            (Op::Bitcast, Op::Bitcast) if m.ty(value).is_numeric() => {
                cast(m, m.arg(value, 0), m.ty(value)).map(Edit::Replace)
            }
            (Op::EmitStreamVertex | Op::EndStreamPrimitive, _) if lacks_streams => {
                refuse!(
                    Unsupported,
                    "on OpenGL only a shader that emits points has several streams"
                )
            }
            (Op::Load, Op::Access) => {
                Ok(vectors.load_input(m, m.arg(value, 0))?.map_or(Edit::Keep, Edit::Replace))
            }
            (Op::Store, Op::Access) => {
                let is_joined = vectors.join_store(m, m.arg(value, 0), m.arg(value, 1))?;
                Ok(if is_joined { Edit::Drop } else { Edit::Keep })
            }
            (Op::InvocationInfo, _) => invocation_info(m).map(Edit::Replace),
            (Op::YDirection, _) => match *state.negate_y() {
                Setting::Fixed(is_on) => Ok(Edit::Replace(m.float(if is_on { -1.0 } else { 1.0 }))),
                Setting::InBlock => Support::YDirection.load(m).map(Edit::Replace),
            },
            _ => Ok(Edit::Keep),
        }
    })
}

fn invocation_info(m: &mut Module) -> Result<Value> {
    match m.entry().stage {
        Stage::TessellationControl | Stage::TessellationEvaluation => {
            let count = m.load_builtin(Builtin::PatchVertices)?;
            m.with_sign(count, false).and_then(|count| m.op_with(Op::ShiftLeft, count, 16))
        }
        Stage::Geometry => {
            Ok(m.uint(m.entry().modes.input.and_then(Primitive::vertex_count).unwrap_or(0) << 16))
        }
        _ => Ok(m.uint(0)),
    }
}
