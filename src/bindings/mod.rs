//! Bindings that the caller places.

mod id;
mod tags;

use std::collections::BTreeMap;

use crate::{Binding, Stage};

pub(crate) use id::Origin;
pub use id::{ResourceClass, ResourceId};
pub(crate) use tags::{take_tag, with_tag};

impl Binding {
    /// A binding of a descriptor set. For OpenGL the set is 0.
    pub const fn new(set: u32, slot: u32) -> Self {
        Self { set, slot }
    }
}

/// Where the caller wants resources bound. One map can serve all stages and all shaders.
///
/// What it does not mention keeps its usual binding, or moves if the map has given that away.
/// Emission fails if two of a shader's resources land on one binding, or one past the host's.
///
/// ```
/// use glslgen::{Binding, BindingMap, ResourceClass, ResourceId, Stage};
///
/// let mut map = BindingMap::new();
/// map.place(ResourceId::SUPPORT, Binding::new(0, 0));
/// map.place(ResourceId::slot(ResourceClass::Texture, 0, 3), Binding::new(0, 7));
/// map.set_base(Stage::Vertex, ResourceClass::UniformBuffer, Binding::new(0, 1));
/// map.set_base(Stage::Fragment, ResourceClass::UniformBuffer, Binding::new(0, 19));
/// let request = glslgen::Request::new().bindings(map);
/// # let _ = request;
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct BindingMap {
    places: BTreeMap<ResourceId, Binding>,
    bases: BTreeMap<(Option<Stage>, ResourceClass), Binding>,
}

impl BindingMap {
    /// A map that places nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives one resource its binding. On OpenGL an array takes consecutive ones from there.
    pub fn place(&mut self, resource: ResourceId, binding: Binding) {
        self.places.insert(resource, binding);
    }

    /// Binds slot `n` of a class at `base.slot + n`, in one stage or, with `None`, in all.
    /// A [place](Self::place) comes before a base, and a stage's base before that of all.
    ///
    /// The source's space is added to `base.set` on Vulkan. On OpenGL each space adds 16 to the
    /// slot of a uniform buffer or texture, and 8 to any other.
    pub fn set_base(
        &mut self,
        stage: impl Into<Option<Stage>>,
        class: ResourceClass,
        base: Binding,
    ) {
        self.bases.insert((stage.into(), class), base);
    }

    pub(crate) fn place_of(&self, resource: ResourceId, stage: Stage) -> Option<Binding> {
        self.places.get(&resource.in_stage(stage)).or_else(|| self.places.get(&resource)).copied()
    }

    /// By a place or a base.
    pub(crate) fn places(&self, resource: ResourceId, stage: Stage) -> bool {
        let has_base = |class| self.base(Some(stage), class).or(self.base(None, class)).is_some();
        self.place_of(resource, stage).is_some()
            || self.place_of(ResourceId { sampler: None, ..resource }, stage).is_some()
            || match resource.origin {
                Origin::Slot { class, .. } | Origin::Handle(class, _) => has_base(class),
                Origin::GlobalBuffer(_) => has_base(ResourceClass::StorageBuffer),
                _ => false,
            }
    }

    pub(crate) fn base(&self, stage: Option<Stage>, class: ResourceClass) -> Option<Binding> {
        self.bases.get(&(stage, class)).copied()
    }

    /// The places in all the stages that can be in a pipeline with this one.
    pub(crate) fn places_beside(
        &self,
        stage: Stage,
    ) -> impl Iterator<Item = (ResourceId, Binding)> {
        let is_beside = move |other: Stage| (other == Stage::Compute) == (stage == Stage::Compute);
        let all = self.places.iter().map(|(&resource, &binding)| (resource, binding));
        all.filter(move |(resource, _)| resource.stage.is_none_or(is_beside))
    }
}

#[cfg(feature = "cache")]
crate::cache::keyed_fields! { BindingMap { places bases } }
