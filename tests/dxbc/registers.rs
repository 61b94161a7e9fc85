//! Tells from the reflection which of Direct3D's registers a resource is.

use glslgen::{Binding, Resource, ResourceClass};

/// Such as `t3`, or `t3,space1`.
pub fn name(letter: &str, at: Binding, element: u32) -> String {
    match at.set {
        0 => format!("{letter}{}", at.slot + element),
        space => format!("{letter}{},space{space}", at.slot + element),
    }
}

/// The register of an element of a resource. The counter of `u1` is `counter1`.
pub fn register_of(resource: Resource, element: u32) -> String {
    let slot = resource.id().and_then(|id| id.as_slot());
    let (class, space, register) = slot.expect("the resource has no register");
    let letter = match class {
        ResourceClass::BufferCounter => "counter".into(),
        class => class.register_letter().to_string(),
    };
    name(&letter, Binding::new(space, register), element)
}
