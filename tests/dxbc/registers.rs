//! Tells from the reflection which of Direct3D's registers a resource is.

use glslgen::{Binding, Resource, ResourceKind};

/// Such as `t3`, or `t3,space1`.
pub fn name(letter: &str, at: Binding, element: u32) -> String {
    match at.set {
        0 => format!("{letter}{}", at.slot + element),
        space => format!("{letter}{},space{space}", at.slot + element),
    }
}

/// The register of an element of a resource.
pub fn register_of(resource: Resource, element: u32) -> String {
    let letter = match resource.kind() {
        ResourceKind::UniformBuffer => "b",
        ResourceKind::Sampler => "s",
        ResourceKind::StorageImage | ResourceKind::StorageTexelBuffer => "u",
        ResourceKind::StorageBuffer if !resource.name().starts_with('t') => "u",
        _ => "t",
    };
    name(letter, resource.source_binding().expect("the resource has no register"), element)
}
