//! Transform feedback, by the state or else by the module's own decorations. Outputs are read where
//! a vertex is complete, before the passes that drop or change them, so the bytes are the guest's.

mod copies;
mod layout;
mod native;
mod outputs;
mod storage;

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::host::Feature;
use crate::ir::{Edit, ModeFlags, Module, Op, Storage, Varying};
use layout::Layout;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let is_last = context.is_last_before_raster();
    let is_native = context.host.offers(Feature::TransformFeedback);
    let has_streams = is_native && context.host.offers(Feature::GeometryStreams);
    let mut layout = if is_last { Layout::find(context, is_native)? } else { None };
    if layout.is_none() {
        forget_decorations(context.m);
    }
    if let Some(layout) = layout.as_mut().filter(|_| is_native && !has_streams) {
        keep_first_stream(context, layout)?;
    }
    match layout {
        None => {}
        Some(layout) if is_native => native::run(context, layout)?,
        Some(layout) => {
            forget_decorations(context.m);
            without_feedback(context, &layout)?;
        }
    }
    if context.stage() == Stage::Geometry && !has_streams {
        drop_other_streams(context)?;
    }
    Ok(())
}

fn without_capture(varying: Varying) -> Varying {
    Varying { capture_buffer: None, capture_offset: None, capture_stride: None, ..varying }
}

fn forget_decorations(m: &mut Module) {
    m.entries[0].modes.flags -= ModeFlags::CAPTURES;
    m.globals.iter_mut().for_each(|global| global.varying = without_capture(global.varying));
}

fn without_feedback(context: &mut Context<'_>, layout: &Layout) -> Result<()> {
    let reason = match context.stage() {
        Stage::Vertex if context.host.offers(Feature::VertexStores) => {
            return storage::run(context, layout);
        }
        Stage::Vertex => "a vertex shader cannot write storage buffers there".into(),
        stage => format!("only a vertex shader, not a {stage} shader, can do without"),
    };
    let message = format!("the host has no transform feedback, and {reason}: nothing is captured");
    context.lose(Code::CaptureDropped, message)
}

fn keep_first_stream(context: &mut Context<'_>, layout: &mut Layout) -> Result<()> {
    for (buffer, stream) in (0..).zip(layout.streams).filter(|it| it.1 > 0) {
        let message = format!(
            "the host has only stream 0, so buffer {buffer} captures nothing of stream {stream}"
        );
        context.lose(Code::CaptureDropped, message)?;
        layout.words.retain(|word| word.buffer != buffer);
    }
    Ok(())
}

/// They are not rasterised, so without capture they have no effect.
fn drop_other_streams(context: &mut Context<'_>) -> Result<()> {
    for global in &mut context.m.globals {
        if global.storage == Storage::Output && global.varying.stream > 0 {
            global.make_private();
        }
    }
    if !context.m.globals.iter().any(|global| global.varying.capture_offset.is_some()) {
        forget_decorations(context.m);
    }
    if !context.m.may_use_any(&[Op::EmitStreamVertex, Op::EndStreamPrimitive]) {
        return Ok(());
    }
    context.rewrite(|m, value| {
        let plain = match m[value].op {
            Op::EmitStreamVertex => Op::EmitVertex,
            Op::EndStreamPrimitive => Op::EndPrimitive,
            _ => return Ok(Edit::Keep),
        };
        if m.evaluate(m.arg(value, 0))? == 0 {
            m.op(plain, &[])?;
        }
        Ok(Edit::Drop)
    })
}
