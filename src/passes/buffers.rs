//! Finds the packing that gives each block its source's offsets. Where there is none, or the host
//! lacks the block's types, `flatten` declares the block as plain words.

use super::{Context, flatten};
use crate::error::{Result, error, refuse};
use crate::extension::Extension;
use crate::ir::{
    Extent, Field, Global, Layout, LayoutId, Length, Module, Op, Packing, Pointee, Scalar, Shape,
    Span, Storage, Type,
};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let vulkan = context.host.is_vulkan();
    let mut unfit = Vec::new();
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        if !global.storage.is_block() || !context.is_used(&global) {
            continue;
        }
        let packings: &[Packing] = match global.storage {
            Storage::StorageBuffer if !vulkan => &[Packing::Std430, Packing::Std140],
            _ if !vulkan => &[Packing::Std140],
            Storage::UniformBuffer => &[Packing::Std140, Packing::Std430, Packing::Scalar],
            _ => &[Packing::Std430, Packing::Std140, Packing::Scalar],
        };
        let ty = context.m.innermost(context.m.ty(global.value));
        let can_grow = global.storage == Storage::StorageBuffer;
        let chosen = match needs_words(context, &global, ty) {
            true => None,
            false => choose(context.m, ty, global.layout, packings, can_grow),
        };
        match chosen {
            Some((packing, layout)) => {
                context.m.globals[index] = Global { packing, layout, ..global }
            }
            None => unfit.push(index),
        }
    }
    let unfit_pointees = pack_pointees(context)?;
    if unfit.is_empty() && unfit_pointees.is_empty() {
        Ok(())
    } else {
        flatten::run(context, &unfit, &unfit_pointees)
    }
}

/// The host cannot name the block's types, or cannot do its atomics on them.
fn needs_words(context: &Context<'_>, global: &Global, ty: Type) -> bool {
    let (m, traits) = (&*context.m, context.m.traits(ty));
    let on_floats = |value| {
        m[value].op.is_atomic()
            && m.ty(m.arg(value, 0)) == Type::FLOAT
            && m.root(m.arg(value, 0)) == global.value
    };
    let has_atomics = context.scratch.usage[global.value].atomics > 0;
    traits.kinds & Scalar::NARROW != 0 && !context.host.has(Extension::Int16)
        || traits.has_address && !context.host.has(Extension::BufferReference)
        || has_atomics && !context.host.has(Extension::AtomicFloat) && m.all_code().any(on_floats)
}

/// Returns those that no packing fits.
fn pack_pointees(context: &mut Context<'_>) -> Result<Vec<usize>> {
    let m = &mut *context.m;
    if m.may_use(Op::Deref)
        && !context.host.has(Extension::BufferReference)
        && let Some(value) = m.all_code().find(|&value| m[value].op == Op::Deref)
    {
        return Err(m.blame(
            value,
            error!(
                Unsupported,
                "{} has no buffer addresses (GL_EXT_buffer_reference)",
                context.host.api()
            ),
        ));
    }
    let mut unfit = Vec::new();
    for index in 0..m.pointees.len() {
        let pointee = m.pointees[index];
        let (packings, kinds) =
            ([Packing::Std430, Packing::Std140, Packing::Scalar], m.traits(pointee.ty).kinds);
        let is_used = |m: &Module| {
            m.all_code().any(|value| {
                m[value].op == Op::Deref && m.pointee_index(m.ty(m.arg(value, 0))) == Some(index)
            })
        };
        let only_narrow = kinds != 0 && kinds & !Scalar::NARROW == 0;
        match choose(m, pointee.ty, pointee.layout, &packings, true) {
            Some((packing, layout)) => m.pointees[index] = Pointee { packing, layout, ..pointee },
            // Its address may not be that of a word.
            None if only_narrow && is_used(m) => {
                refuse!(
                    Unsupported,
                    "no GLSL layout has the offsets of the addressed {}",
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
        let repeated = |element: Extent, stride: u32, count: u32| {
            let element = packing.element(element);
            (element.size == stride.into())
                .then_some(Extent { size: element.size * u64::from(count), ..element })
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
                (whole.size > 0).then(|| packing.element(whole))
            }
            _ => Some(packing.vector(ty)),
        }
    }
}
