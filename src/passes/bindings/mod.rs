//! Gives each resource its binding: the caller's, or else a fixed function of the source's, so that
//! stages which are translated apart agree. What cannot have that binding is moved, with a diagnostic.

mod claims;
mod guest;
mod opengl;
mod pipeline_wide;
mod placed;
mod slots;
mod suffixes;
mod vulkan;

use super::Context;
use crate::ResourceClass;
use crate::error::{Result, refuse};
use crate::ir::{Global, Module, Role, Storage};

/// The sets, and the bindings in each, that glslang takes.
pub(super) const VULKAN_LIMITS: (u32, u32) = (63, 0xffff);
/// Resources are compared in pairs, so there has to be a bound. No driver comes near it.
const MOST_RESOURCES: usize = 1 << 12;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let is_pushed = |global: &&Global| global.storage == Storage::PushConstants;
    if let Some(second) = context.used_globals().filter(is_pushed).nth(1) {
        let name = context.m.describe_global(second);
        refuse!(Invalid, "{name} is the entry point's second block of push constants");
    }
    let is_bound = |global: &&Global| ResourceClass::of(context.m, global).is_some();
    if context.m.globals.len() > MOST_RESOURCES
        && context.used_globals().filter(is_bound).count() > MOST_RESOURCES
    {
        refuse!(Limit, "the entry point uses over {MOST_RESOURCES} resources");
    }
    let claims = placed::run(context)?;
    if context.host.is_vulkan() {
        return vulkan::run(context, claims);
    }
    suffixes::run(context);
    opengl::run(context, &claims)
}

/// A resource as messages show it.
fn describe(m: &Module, global: &Global) -> String {
    match global.role {
        Role::Support => "the support block".into(),
        Role::Capture { buffer, .. } => format!("capture buffer {buffer}"),
        Role::Pair { texture, sampler: Some(sampler), .. } => {
            let parts = [texture, sampler].into_iter().filter_map(|part| m.as_global(part));
            Vec::from_iter(parts.map(|part| m.describe_global(part))).join(" with ")
        }
        _ => m.describe_global(global),
    }
}
