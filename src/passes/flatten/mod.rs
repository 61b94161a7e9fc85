//! Declares a block, or a shared variable, as an array of words, and works out each access from its layout.

mod buffer;
mod offset;

use super::{Context, atomics, global_index, wide};
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{
    Cursor, Edit, Field, Global, Layout, LayoutId, Length, Member, Module, Op, Packing, Pointee,
    Storage, Type, Value,
};
use buffer::Buffer;
pub(super) use offset::Offset;

/// The size of a uniform block that ends in a runtime array: the most that drivers take.
const LARGEST_UNIFORM_BLOCK: u32 = 1 << 16;

pub(super) fn run(context: &mut Context<'_>, globals: &[usize], pointees: &[usize]) -> Result<()> {
    let mut flat = vec![None; context.m.globals.len()];
    for &index in globals {
        if context.m.globals[index].storage == Storage::Shared {
            let ty = context.m.ty(context.m.globals[index].value);
            context.m.globals[index].layout = context.m.natural_layout(ty, Packing::Scalar).0;
        }
        let global = context.m.globals[index];
        if context.host.is_vulkan() && context.m.traits(context.m.ty(global.value)).specialized {
            let name = context.m.describe_global(&global);
            let message =
                format!("{name} is declared as words, so the pipeline cannot resize its arrays");
            context.report(Code::SpecializationFrozen, message);
        }
        flat[index] = Some(declare(context.m, global)?);
    }
    // An address keeps its type, and from now on points at words.
    let mut sources = vec![None; context.m.pointees.len()];
    for &index in pointees {
        let pointee = context.m.pointees[index];
        let (ty, layout) = words(context.m, pointee.ty, Type::UINT, Length::Runtime)?;
        context.m.pointees[index] =
            Pointee { ty, layout, packing: Packing::Std430, wraps: false, ..pointee };
        sources[index] = Some(Cursor::new(pointee.ty, pointee.layout));
    }
    context.mark_changed();
    let host = context.host;
    context.rewrite(|m, value| {
        let place = match m.args(value).first() {
            _ if m[value].op.is_place() => value,
            Some(&place) if m[place].op.is_place() => place,
            _ => return Ok(Edit::Keep),
        };
        let root = m.root(place);
        let source = match m[root].op {
            Op::Global => m
                .as_global(root)
                .map(|global| match global.storage {
                    Storage::Shared => Cursor::new(m.ty(root), global.layout),
                    _ => Cursor::new(m.innermost(m.ty(root)), global.layout),
                })
                .filter(|_| flat.get(m[root].immediate as usize).is_some_and(Option::is_some)),
            Op::Deref => m.pointee_index(m.ty(m.arg(root, 0))).and_then(|index| sources[index]),
            _ => None,
        };
        let Some(source) = source else { return Ok(Edit::Keep) };
        if m[value].op.is_place() {
            return Ok(Edit::Drop);
        }
        let block = match global_index(m, place).and_then(|index| flat[index]) {
            Some(global) => global,
            None => m.op(Op::Deref, &[m.arg(root, 0)])?,
        };
        let (mut buffer, cursor, offset) = Buffer::locate(m, place, block, source)?;
        match m[value].op {
            Op::Load => buffer.load(m, cursor, offset).map(Edit::Replace),
            Op::Store => buffer.store(m, cursor, offset, m.arg(value, 1)).map(|()| Edit::Drop),
            Op::StoreLanes => {
                for (from, to) in (0..).zip(m.lanes(value).iter()) {
                    let ((part, distance), piece) =
                        (cursor.step(m, to)?, m.component(m.arg(value, 1), from)?);
                    buffer.store(m, part, offset.after(distance, to), piece)?;
                }
                Ok(Edit::Drop)
            }
            Op::ArrayLength => buffer.length(m, cursor, offset).map(Edit::Replace),
            // Only those that can be split are left.
            _ if cursor.ty.bits() == 64 && atomics::missing_extension(m, host, value).is_some() => {
                let words = [buffer.word(m, offset)?, buffer.word(m, offset.plus(4))?];
                wide::split_atomic(m, value, words).map(|()| Edit::Drop)
            }
            _ => buffer.atomic(m, value, offset).map(Edit::Replace),
        }
    })
}

/// The struct of words that stands in for a block, and its layout.
fn words(m: &mut Module, block: Type, element: Type, length: Length) -> Result<(Type, LayoutId)> {
    let words = Member { name: m.add_name("words"), ty: m.array_type(element, length)? };
    let array =
        m.add_layout(Layout::Array { stride: 4 * element.rows(), element: LayoutId::default() });
    Ok((m.struct_of(m.struct_name(block), &[words])?, m.struct_layout(&[Field::at(0, array)])))
}

/// A uniform block has `uvec4`s, since std140 would space single words 16 bytes apart.
fn declare(m: &mut Module, global: Global) -> Result<Value> {
    let ty = m.ty(global.value);
    if global.storage == Storage::Shared {
        let count = m.byte_size(ty, global.layout).div_ceil(4);
        let (ty, layout) = (m.array_type(Type::UINT, Length::Fixed(count))?, LayoutId::default());
        return Ok(m.add_global(m[global.value].name, ty, Global { layout, ..global }));
    }
    let block = m.innermost(ty);
    let size = if m.traits(block).runtime_sized {
        LARGEST_UNIFORM_BLOCK
    } else {
        m.byte_size(block, global.layout)
    };
    let ((flat, layout), packing) = match global.storage {
        Storage::StorageBuffer => (words(m, block, Type::UINT, Length::Runtime)?, Packing::Std430),
        _ => (
            words(m, block, Type::UVEC4, Length::Fixed(size.div_ceil(16).max(1)))?,
            Packing::Std140,
        ),
    };
    let (ty, unflattened) = (m.with_innermost(ty, flat)?, Some((block, global.layout)));
    Ok(m.add_global(m[global.value].name, ty, Global { layout, packing, unflattened, ..global }))
}
