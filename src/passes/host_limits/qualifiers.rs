//! The numbers that place a resource, a plain uniform, a counter, an input attachment or a block's member.

use std::ops::Range;

use crate::error::{Result, error, refuse};
use crate::ir::{Global, LayoutId, Module, Storage, Type};
use crate::passes::Context;
use crate::passes::bindings::VULKAN_LIMITS;

/// glslang keeps these in a few bits each.
const ATTACHMENTS: u32 = 255;
const LOCATIONS: u32 = 4095;
const OFFSETS: u32 = 1 << 31;
/// No driver has a larger buffer of counters.
const COUNTER_BYTES: u32 = 1 << 16;

/// What a global takes: of a counter buffer's bytes, or else of the uniforms' locations.
struct Claim<'a> {
    buffer: Option<u32>,
    range: Range<u64>,
    global: &'a Global,
}

pub(super) fn check(context: &Context<'_>) -> Result<()> {
    let (m, mut claims) = (&*context.m, Vec::new());
    for global in context.used_globals() {
        let below = |what: &str, number: u32, end: u32| match number < end {
            true => Ok(u64::from(number)),
            false => {
                let name = m.describe_global(global);
                let error = error!(Limit, "{name} has {what} {number}, past GLSL's {end}");
                Err(m.blame(global.value, error))
            }
        };
        if let Some(binding) = global.binding.filter(|_| context.host.is_vulkan()) {
            below("binding", binding.slot, VULKAN_LIMITS.1)?;
        }
        match (global.storage, global.varying.location) {
            (Storage::Uniform, _) if context.host.is_vulkan() => {
                below("input attachment", global.input_attachment.unwrap_or(0), ATTACHMENTS)?;
            }
            (Storage::Uniform, Some(location)) => {
                let start = below("location", location, LOCATIONS)?;
                let range = start..start + locations(m, m.ty(global.value));
                claims.push(Claim { buffer: None, range, global });
            }
            (Storage::Counter, _) => {
                let start = below("offset", global.counter_offset, COUNTER_BYTES)?;
                if start % 4 != 0 {
                    let name = m.describe_global(global);
                    let error =
                        error!(Invalid, "{name} is at offset {start}, which is not a word's");
                    return Err(m.blame(global.value, error));
                }
                let buffer = Some(global.binding.map_or(0, |binding| binding.slot));
                let range = start..start + 4 * locations(m, m.ty(global.value));
                claims.push(Claim { buffer, range, global });
            }
            (storage, _) if storage.is_block() => {
                below("a member at offset", last_offset(m, global.layout), OFFSETS)?;
            }
            _ => {}
        }
    }
    for pointee in &m.pointees {
        if let offset @ OFFSETS.. = last_offset(m, pointee.layout) {
            let ty = m.describe(pointee.ty);
            refuse!(
                Limit,
                "the addressed {ty} has a member at offset {offset}, past GLSL's {OFFSETS}"
            );
        }
    }
    claims.sort_by_key(|claim| (claim.buffer, claim.range.start));
    let overlap = |[a, b]: &&[Claim<'_>; 2]| a.buffer == b.buffer && b.range.start < a.range.end;
    let Some([first, second]) = claims.array_windows().find(overlap) else { return Ok(()) };
    let [other, name] = [first, second].map(|claim| m.describe_global(claim.global));
    let (what, at) = (second.buffer.map_or("location", |_| "offset"), second.range.start);
    Err(m.blame(second.global.value, error!(Invalid, "{name} overlaps {other} at {what} {at}")))
}

fn last_offset(m: &Module, block: LayoutId) -> u32 {
    m.fields_of(block).iter().map(|field| field.offset).max().unwrap_or(0)
}

/// One for each element and member, a matrix too.
fn locations(m: &Module, ty: Type) -> u64 {
    let (inner, count) = (m.innermost(ty), m.element_count(ty).unwrap_or(1));
    let each = match m.members_of(inner) {
        [] => 1,
        // Structs that hold each other many times would take long to count.
        _ if m.traits(inner).scalars > 32 * LOCATIONS => LOCATIONS.into(),
        members => members.iter().map(|member| locations(m, member.ty)).sum(),
    };
    each.saturating_mul(count.into()).min(u32::MAX.into())
}
