//! Finds the packing that gives each block its source's offsets. Where there is none, or the host
//! lacks the block's types, `flatten` declares the block as plain words.

use super::{Context, atomics, flatten, wide, widen};
use crate::error::{Result, error, refuse};
use crate::extension::Extension;
use crate::host::Host;
use crate::ir::{
    Extent, Field, Global, Layout, LayoutId, Length, Module, Op, Packing, Pointee, Scalar, Shape,
    Span, Storage, Type, Value,
};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let emulated = roots_of_emulated_atomics(context);
    let mut unfit = Vec::new();
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        if emulated.binary_search(&global.value).is_ok() {
            unfit.push(index);
        } else if global.storage.is_block() && context.is_used(&global) {
            let ty = context.m.innermost(context.m.ty(global.value));
            let packings = packings(context.m, context.host, global.storage, ty);
            let can_grow = global.storage == Storage::StorageBuffer;
            let chosen = choose(context.m, ty, global.layout, packings, can_grow);
            let is_refused =
                |layout| !context.host.is_vulkan() && moves_open_array(context.m, ty, layout);
            match chosen.filter(|&(_, layout)| !is_refused(layout)) {
                Some((packing, layout)) => {
                    context.m.globals[index] = Global { packing, layout, ..global }
                }
                None => unfit.push(index),
            }
        }
    }
    let unfit_pointees = pack_pointees(context, &emulated)?;
    if unfit.is_empty() && unfit_pointees.is_empty() {
        Ok(())
    } else {
        flatten::run(context, &unfit, &unfit_pointees)
    }
}

/// Mesa's OpenGL takes no `offset` on an array without a length.
fn moves_open_array(m: &Module, block: Type, layout: LayoutId) -> bool {
    m.traits(block).runtime_sized && m.fields_of(layout).last().is_some_and(|it| it.needs_offset)
}

/// Those that the host has for a block, the most usual first. None if it cannot name its types.
fn packings(m: &Module, host: &Host, storage: Storage, ty: Type) -> &'static [Packing] {
    use Packing::{Std140, Std430};
    let (traits, missing) = (m.traits(ty), wide::missing_kinds(host));
    // Two words are aligned like a 64-bit integer, except in the scalar packing.
    let has_scalar = host.has(Extension::ScalarLayout) && traits.kinds & missing == 0;
    match storage {
        _ if traits.kinds & widen::missing_kinds(m, host) != 0
            || traits.has_address && !host.has(Extension::BufferReference)
            || wide::changes_layout(m, ty, missing) =>
        {
            &[]
        }
        Storage::UniformBuffer if has_scalar => &[Std140, Std430, Packing::Scalar],
        Storage::UniformBuffer => &[Std140],
        Storage::PushConstants if !host.is_vulkan() => &[Std140],
        _ if has_scalar => &[Std430, Std140, Packing::Scalar],
        _ => &[Std430, Std140],
    }
}

/// The variables and addressed blocks that have atomics which the host can only do on words.
fn roots_of_emulated_atomics(context: &Context<'_>) -> Vec<Value> {
    let (m, host) = (&*context.m, context.host);
    let mut roots = Vec::new();
    if !m.may_use_between(Op::AtomicLoad, Op::AtomicExchange) {
        return roots;
    }
    for atomic in context.landmarks().filter(|&value| m[value].op.is_atomic()) {
        let place = m.arg(atomic, 0);
        // Only NVIDIA's OpenGL has atomics on floats, so a buffer does without them.
        let is_rare = m.ty(place) == Type::FLOAT
            && !host.has(Extension::AtomicFloat)
            && m.storage_of(place) != Some(Storage::Shared);
        if m[place].op != Op::Texel
            && (is_rare || atomics::missing_extension(m, host, atomic).is_some())
        {
            roots.push(m.root(place));
        }
    }
    roots.sort_unstable();
    roots
}

/// Returns those that no packing fits.
fn pack_pointees(context: &mut Context<'_>, emulated: &[Value]) -> Result<Vec<usize>> {
    let (m, host) = (&mut *context.m, context.host);
    if m.may_use(Op::Deref)
        && !host.has(Extension::BufferReference)
        && let Some(value) = m.all_code().find(|&value| m[value].op == Op::Deref)
    {
        return Err(m.blame(
            value,
            error!(
                Unsupported,
                "the {} host has no buffer addresses (GL_EXT_buffer_reference)",
                host.api()
            ),
        ));
    }
    let mut unfit = Vec::new();
    for index in 0..m.pointees.len() {
        let pointee = m.pointees[index];
        let points_at_it = |m: &Module, value: Value| {
            m[value].op == Op::Deref && m.pointee_index(m.ty(m.arg(value, 0))) == Some(index)
        };
        let packings = match emulated.iter().any(|&root| points_at_it(m, root)) {
            true => &[],
            false => packings(m, host, Storage::StorageBuffer, pointee.ty),
        };
        let kinds = m.traits(pointee.ty).kinds;
        let only_narrow = kinds != 0 && kinds & !Scalar::NARROW == 0;
        match choose(m, pointee.ty, pointee.layout, packings, true) {
            Some((packing, layout)) => m.pointees[index] = Pointee { packing, layout, ..pointee },
            // Its address may not be that of a word.
            None if only_narrow && m.all_code().any(|value| points_at_it(m, value)) => {
                refuse!(
                    Unsupported,
                    "no GLSL layout of the host's has the types and offsets of the addressed {}",
                    m.describe(pointee.ty)
                )
            }
            None => unfit.push(index),
        }
    }
    Ok(unfit)
}

/// The first packing that fits, and the block's layout with its members' qualifiers filled in.
fn choose(
    m: &mut Module,
    ty: Type,
    layout: LayoutId,
    packings: &[Packing],
    can_grow: bool,
) -> Option<(Packing, LayoutId)> {
    let first = m.fields.len();
    for &packing in packings {
        if declare_members(m, ty, layout, packing, can_grow).is_some() {
            return Some((
                packing,
                m.add_layout(Layout::Struct { fields: Span::new(first, m.fields.len()) }),
            ));
        }
        m.fields.truncate(first);
    }
    None
}

/// A block's own members may state their offsets, as long as these ascend and are aligned.
fn declare_members(
    m: &mut Module,
    ty: Type,
    layout: LayoutId,
    packing: Packing,
    can_grow: bool,
) -> Option<()> {
    let (members, mut end) = (m.member_span(ty), 0u64);
    for (index, slot) in members.range().enumerate() {
        let (member, field) = (m.members[slot], *m.fields_of(layout).get(index)?);
        let mut by_row = None;
        let may_grow = can_grow && index + 1 == members.len();
        let extent =
            Fit { m, packing, by_row: &mut by_row }.extent(member.ty, field.layout, may_grow)?;
        let offset = u64::from(field.offset);
        if offset < end || offset % extent.align != 0 {
            return None;
        }
        let needs_offset = offset != end.next_multiple_of(extent.align);
        m.fields.push(Field { needs_offset, row_major: by_row == Some(true), ..field });
        end = offset + extent.size;
    }
    (!members.is_empty()).then_some(())
}

/// Checks that all inside a member lies where the packing puts it.
struct Fit<'a> {
    m: &'a Module,
    packing: Packing,
    /// One qualifier covers all the matrices in a member.
    by_row: &'a mut Option<bool>,
}

impl Fit<'_> {
    fn extent(&mut self, ty: Type, layout: LayoutId, may_grow: bool) -> Option<Extent> {
        let (m, packing) = (self.m, self.packing);
        // In the scalar packing glslang lets the next member start in a struct's padding.
        let padded = |extent: Extent| match packing {
            Packing::Scalar => extent,
            _ => packing.element(extent),
        };
        let repeated = |last: Extent, stride: u32, count: u32| {
            let element = packing.element(last);
            let unpadded = element.size - padded(last).size;
            let size = (element.size * u64::from(count)).saturating_sub(unpadded);
            (element.size == stride.into()).then_some(Extent { size, ..element })
        };
        match (m.layout(layout), m.shape(ty)) {
            (Layout::Matrix { stride, row_major }, _) => {
                let (count, rows) =
                    if row_major { (ty.rows(), ty.columns()) } else { (ty.columns(), ty.rows()) };
                let agrees = *self.by_row.get_or_insert(row_major) == row_major;
                repeated(packing.vector(ty.with_rows(rows)), stride, count).filter(|_| agrees)
            }
            (Layout::Array { stride, element: inner }, Shape::Array { element, length }) => {
                let count =
                    if length == Length::Runtime { may_grow.then_some(0) } else { length.count() };
                repeated(self.extent(element, inner, false)?, stride, count?)
            }
            (Layout::Struct { .. }, _) => {
                let mut whole = Extent { size: 0, align: 1 };
                for (member, field) in m.members_of(ty).iter().zip(m.fields_of(layout)) {
                    let extent = self.extent(member.ty, field.layout, false)?;
                    if whole.size.next_multiple_of(extent.align) != field.offset.into() {
                        return None;
                    }
                    whole = Extent {
                        size: u64::from(field.offset) + extent.size,
                        align: whole.align.max(extent.align),
                    };
                }
                (whole.size > 0).then(|| padded(whole))
            }
            _ => Some(packing.vector(ty)),
        }
    }
}
