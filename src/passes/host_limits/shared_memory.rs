//! The limit on a workgroup's shared memory.

use super::{limit, shorten};
use crate::diagnostic::Code;
use crate::error::{Result, error};
use crate::ir::{Extent, Global, Module, Packing, Shape, Storage, Type};
use crate::passes::Context;

const PACKING: Packing = Packing::Std430;
/// Each walks all the code.
const MOST_CUTS: u32 = 16;

/// Where the caller allows it, the largest array is cut short, and then the next.
pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let limit = limit!(context, shared_memory_bytes);
    let mut cuts = 0;
    loop {
        let m = &*context.m;
        let shared = || context.used_globals().filter(|global| global.storage == Storage::Shared);
        let size = |global: &Global| extent(m, m.ty(global.value)).size;
        let needed = shared().map(size).fold(0, u64::saturating_add);
        if limit.takes(needed) {
            return Ok(());
        }
        let is_array = |global: &&Global| m.as_array(m.ty(global.value)).is_some();
        let largest = shared().max_by_key(|global| (is_array(global), size(global)));
        let Some(&largest) = largest else { return Ok(()) };
        let name = m.describe_global(&largest);
        let excess = limit.excess(format_args!("with {name} the compute shader needs"), needed);
        let Some((element, _)) = m.as_array(m.ty(largest.value)).filter(|_| cuts < MOST_CUTS)
        else {
            return Err(m.blame(largest.value, error!(Limit, "{excess}")));
        };
        let room = size(&largest).saturating_sub(needed - u64::from(limit.most));
        let count = (room / PACKING.element(extent(m, element)).size.max(1)) as u32;
        let index = m[largest.value].immediate as usize;
        let loss = format!("its elements from {count} up are dropped, and read 0");
        let outcome = context.exceed(Code::MemoryClamped, excess, &loss);
        outcome.map_err(|error| context.m.blame(largest.value, error))?;
        shorten::run(context, index, 0, count, limit)?;
        cuts += 1;
    }
}

/// What `natural_layout` gives, without adding a layout to the module.
fn extent(m: &Module, ty: Type) -> Extent {
    let repeated = |element: Extent, count: u32| {
        // Small enough to be aligned and added without overflow, and larger than any limit.
        let size = PACKING.element(element).size.saturating_mul(count.into()).min(1 << 40);
        Extent { size, ..element }
    };
    match m.shape(ty) {
        Shape::Array { element, length } => {
            repeated(extent(m, element), length.count().unwrap_or(0))
        }
        Shape::Struct { .. } => {
            let parts = m.members_of(ty).iter().map(|member| extent(m, member.ty));
            let whole = parts.fold(Extent { size: 0, align: 1 }, |whole, part| Extent {
                size: whole.size.next_multiple_of(part.align) + part.size,
                align: whole.align.max(part.align),
            });
            repeated(whole, 1)
        }
        _ if ty.is_matrix() => repeated(PACKING.vector(ty), ty.columns()),
        _ => PACKING.vector(ty),
    }
}
