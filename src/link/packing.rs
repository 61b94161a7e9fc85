//! Each stage finds its bindings alone, so two can give one binding to different resources. The
//! later stage's then gets a place of its own in the binding map.

use std::ops::Range;
use std::sync::Arc;

use super::layout::common_kind;
use super::stages::Part;
use crate::bindings::Origin;
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::ir::Dialect;
use crate::{
    Binding, BindingMap, Diagnostic, Host, Resource, ResourceClass, ResourceId, Shader, Stage,
};

/// What slots are counted in: a set on Vulkan, and a class on OpenGL.
type Space = (u32, Option<ResourceClass>);

/// A resource of one stage.
struct Use<'a> {
    part: usize,
    stage: Stage,
    dialect: Dialect,
    resource: Resource<'a>,
    id: ResourceId,
    space: Space,
    slots: Range<u32>,
    is_placed: bool,
}

impl Use<'_> {
    /// The source means the same thing by its id in every stage.
    fn is_common(&self) -> bool {
        match self.id.origin {
            Origin::Support
            | Origin::Capture(_)
            | Origin::PushConstants
            | Origin::HandleTable(_) => true,
            Origin::Slot { .. } => self.dialect != Dialect::Guest,
            _ => false,
        }
    }

    /// Its source was made for Vulkan, as far as it shows, and it is where that has it.
    fn is_as_authored(&self) -> bool {
        matches!(self.dialect, Dialect::Vulkan | Dialect::Unknown)
            && self.is_common()
            && self.resource.source_binding() == self.resource.binding()
    }

    fn name(&self) -> String {
        let name = Some(self.resource.name()).filter(|name| !name.is_empty());
        let name = name.unwrap_or(self.resource.glsl_name());
        format!("the {} shader's {:?} {name:?}", self.stage, self.resource.kind())
    }
}

fn overlap(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

/// One descriptor, or one unit, can serve both.
fn fit_together(a: &Use<'_>, b: &Use<'_>, is_vulkan: bool) -> bool {
    match a.space.1 {
        _ if is_vulkan => common_kind(a.resource.kind(), b.resource.kind()).is_some(),
        // OpenGL refuses to draw with two types of sampler on one unit.
        Some(ResourceClass::Texture) => a.resource.glsl_type() == b.resource.glsl_type(),
        _ => true,
    }
}

/// Gives the parts a map in which no two resources meet. Returns whether any had to move.
pub(super) fn separate(parts: &mut [Part<'_>], shaders: &[Shader], host: &Host) -> Result<bool> {
    let mut map = parts[0].request.bindings.as_deref().cloned().unwrap_or_default();
    let (mut uses, is_vulkan) = (list(parts, shaders, &map, host), host.is_vulkan());
    let mut has_moved = false;
    for (first, second) in (0..uses.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let (a, b) = (&uses[first], &uses[second]);
        if a.part == b.part || a.space != b.space || !overlap(&a.slots, &b.slots) {
            continue;
        }
        let is_one =
            a.is_common() && b.is_common() && a.id == b.id && a.slots.start == b.slots.start;
        let is_meant =
            a.is_placed && b.is_placed || is_vulkan && a.is_as_authored() && b.is_as_authored();
        if (is_one || is_meant) && fit_together(a, b, is_vulkan) {
            continue;
        }
        if is_meant {
            let (set, slot) = (b.space.0, a.slots.start.max(b.slots.start));
            refuse!(Invalid, "{} and {} are both at set {set} binding {slot}", a.name(), b.name());
        }
        let is_fixed = |it: &Use<'_>| it.is_placed || is_vulkan && it.is_as_authored();
        let moves_first = b.is_placed || is_fixed(b) && !is_fixed(a);
        let (mover, other) = if moves_first { (first, b.name()) } else { (second, a.name()) };
        let slots = free_slots(&uses, &uses[mover], &map, host, &other)?;
        let (part, id, old) = (uses[mover].part, uses[mover].id, &uses[mover]);
        let message = format!(
            "{} is at binding {}, since {other} has its usual one",
            old.name(),
            slots.start
        );
        parts[part].notes.push(Diagnostic::new(Code::BindingMoved, message));
        map.place(id.in_stage(old.stage), Binding::new(old.space.0, slots.start));
        for view in uses.iter_mut().filter(|it| it.part == part && it.id == id) {
            view.slots = slots.clone();
        }
        has_moved = true;
    }
    if has_moved {
        let map = Arc::new(map);
        parts.iter_mut().for_each(|part| part.request.bindings = Some(map.clone()));
    }
    Ok(has_moved)
}

fn list<'a>(
    parts: &[Part<'_>],
    shaders: &'a [Shader],
    map: &BindingMap,
    host: &Host,
) -> Vec<Use<'a>> {
    let mut uses = Vec::new();
    for (part, shader) in shaders.iter().enumerate() {
        for resource in shader.reflection().resources() {
            let Some((id, binding)) = resource.id().zip(resource.binding()) else { continue };
            let (stage, dialect) = (shader.stage(), parts[part].module.ir.dialect);
            let class = id.origin.opengl_class().filter(|_| !host.is_vulkan());
            let takes_several = class.is_some_and(|class| class != ResourceClass::Counter);
            let count = resource.count().filter(|_| takes_several).unwrap_or(1);
            let (space, slots) =
                ((binding.set, class), binding.slot..binding.slot.saturating_add(count));
            let is_placed = map.places(id, stage);
            uses.push(Use { part, stage, dialect, resource, id, space, slots, is_placed });
        }
    }
    uses
}

/// The lowest slots that neither a stage nor the map has given away.
fn free_slots(
    uses: &[Use<'_>],
    mover: &Use<'_>,
    map: &BindingMap,
    host: &Host,
    rival: &str,
) -> Result<Range<u32>> {
    let used = uses.iter().filter(|it| it.space == mover.space).map(|it| it.slots.clone());
    let placed = map.places_beside(mover.stage).filter_map(|(id, at)| {
        let space = (at.set, id.origin.opengl_class().filter(|_| !host.is_vulkan()));
        (space == mover.space).then(|| at.slot..at.slot.saturating_add(1))
    });
    let mut taken = Vec::from_iter(used.chain(placed));
    taken.sort_by_key(|slots| slots.start);
    let count = mover.slots.len() as u32;
    let free = taken.iter().fold(0..count, |free, slots| match overlap(&free, slots) {
        true => slots.end..slots.end.saturating_add(count),
        false => free,
    });
    let limit = match mover.space.1 {
        None => u32::MAX,
        Some(ResourceClass::UniformBuffer) => host.limits.uniform_buffer_bindings,
        Some(ResourceClass::Texture | ResourceClass::Sampler) => host.limits.texture_units,
        Some(ResourceClass::Image) => host.limits.image_units,
        Some(ResourceClass::Counter) => host.limits.counter_buffer_bindings,
        Some(_) => host.limits.storage_buffer_bindings,
    };
    if free.end > limit {
        refuse!(
            Limit,
            "{} and {rival} need different bindings, and the host's {limit} are taken",
            mover.name()
        );
    }
    Ok(free)
}
