//! Stores and atomics in a stage where the host has none.

use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, error};
use crate::host::Feature;
use crate::ir::{Edit, ImageKind, Memory, Module, Op, Storage, Type, Value};
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let stage = context.stage();
    let feature = match stage {
        Stage::Compute => return Ok(()),
        Stage::Fragment => Feature::FragmentStores,
        _ => Feature::VertexStores,
    };
    if context.host.offers(feature) {
        return Ok(());
    }
    // Vulkan wants this promise even from a shader that only reads.
    let m = &mut *context.m;
    for index in 0..m.globals.len() {
        let global = &m.globals[index];
        let image = m.image_in(global);
        if global.storage == Storage::StorageBuffer
            || image.is_some_and(|it| it.kind == ImageKind::Storage)
        {
            m.globals[index].memory |= Memory::READ_ONLY;
        }
    }
    let Some(first) = m.all_code().find(|&value| is_store(m, value)) else { return Ok(()) };
    let lack = format!("the host lacks the feature {}", feature.name());
    let loss = format!("{lack}, so the {stage} shader's stores and atomics change no memory");
    context.lose(Code::StoreDropped, loss).map_err(|error| context.m.blame(first, error))?;
    context.rewrite(|m, value| match m[value].op {
        _ if !is_store(m, value) => Ok(Edit::Keep),
        op if op.is_atomic() && m.ty(value) != Type::VOID => old_value(m, value).map(Edit::Replace),
        op if op.is_atomic() || op.is_store() || op == Op::ImageStore => Ok(Edit::Drop),
        _ => Err(m.blame(value, error!(Unsupported, "{lack}, and this store cannot be left out"))),
    })?;
    context.prune()
}

/// OpenGL's atomic counters have limits of their own.
fn is_store(m: &Module, value: Value) -> bool {
    let writes_memory = |(index, &place): (usize, &Value)| {
        m.writes_arg(value, index)
            && (m[value].op == Op::ImageStore
                || m[place].op == Op::Texel
                || m[m.root(place)].op == Op::Deref
                || m.storage_of(place) == Some(Storage::StorageBuffer))
    };
    !m[value].op.is_place() && m.args(value).iter().enumerate().any(writes_memory)
}

/// What an atomic gives.
fn old_value(m: &mut Module, atomic: Value) -> Result<Value> {
    let place = m.arg(atomic, 0);
    let loaded = if m[place].op == Op::Texel {
        let texel = m.texture(Op::ImageLoad, m.texture_args(place))?;
        m.component(texel, 0)?
    } else {
        m.load(place)?
    };
    m.bitcast(loaded, m.ty(atomic))
}
