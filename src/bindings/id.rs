//! How a caller names a resource, whatever binding it gets.

use std::fmt;

use crate::ir::{Bank, Dialect, Dim, Global, ImageKind, Module, Role, Storage, Type, Usage};
use crate::{ConstantWord, HandleSource, ResourceKind, Stage, Target};

/// The kinds of resource whose slots are numbered apart, by guests and by OpenGL.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ResourceClass {
    /// Uniform (constant) buffers.
    UniformBuffer,
    /// Storage buffers.
    StorageBuffer,
    /// Textures with or without a sampler, uniform texel buffers and input attachments.
    Texture,
    /// Storage images and storage texel buffers.
    Image,
    /// Separate samplers. On OpenGL they have no binding of their own.
    Sampler,
    /// The buffers of OpenGL's atomic counters.
    Counter,
    /// Storage buffers that a guest numbers among its textures: Direct3D's raw and structured `t#`.
    ReadOnlyBuffer,
    /// The storage buffers that hold the counters of a guest's buffers. Each has its buffer's slot.
    BufferCounter,
}

impl ResourceClass {
    /// `None` for what is not bound.
    pub(crate) fn of(m: &Module, global: &Global) -> Option<Self> {
        match global.storage {
            Storage::UniformBuffer | Storage::PushConstants => Some(Self::UniformBuffer),
            Storage::StorageBuffer if global.role == Role::Counters => Some(Self::Counter),
            Storage::StorageBuffer => Some(Self::StorageBuffer),
            Storage::Counter => Some(Self::Counter),
            Storage::Uniform => match m.innermost(m.ty(global.value)) {
                Type::SAMPLER => Some(Self::Sampler),
                ty if m.as_image(ty)?.kind == ImageKind::Storage => Some(Self::Image),
                _ => Some(Self::Texture),
            },
            _ => None,
        }
    }

    /// The class that the source numbers it in.
    pub(crate) fn in_source(m: &Module, global: &Global) -> Option<Self> {
        match global.bank {
            Bank::Usual => Self::of(m, global),
            Bank::ReadOnly => Some(Self::ReadOnlyBuffer),
            Bank::Counters => Some(Self::BufferCounter),
        }
    }

    /// The letter of Direct3D's registers of this class: `b`, `t`, `s` or `u`.
    pub fn register_letter(self) -> char {
        match self {
            Self::UniformBuffer => 'b',
            Self::Texture | Self::ReadOnlyBuffer => 't',
            Self::Sampler => 's',
            Self::StorageBuffer | Self::Image | Self::Counter | Self::BufferCounter => 'u',
        }
    }
}

impl fmt::Display for ResourceClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UniformBuffer => "uniform buffer",
            Self::StorageBuffer => "storage buffer",
            Self::Texture => "texture",
            Self::Image => "image",
            Self::Sampler => "sampler",
            Self::Counter => "counter buffer",
            Self::ReadOnlyBuffer => "read-only buffer",
            Self::BufferCounter => "buffer's counter",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Origin {
    Slot {
        class: ResourceClass,
        space: u32,
        slot: u32,
    },
    Handle(ResourceClass, HandleSource),
    /// The source gave it no binding, so it goes by its number among the module's globals.
    Unbound(ResourceClass, u32),
    GlobalBuffer(ConstantWord),
    HandleTable(ResourceKind),
    Support,
    Capture(u32),
    PushConstants,
    LooseUniforms,
}

impl Origin {
    fn of(m: &Module, global: &Global) -> Option<Self> {
        let class = ResourceClass::in_source(m, global)?;
        Some(match (global.role, global.source_binding) {
            (Role::Support, _) => Self::Support,
            (Role::Capture { buffer, .. }, _) => Self::Capture(buffer),
            (Role::LooseUniforms, _) => Self::LooseUniforms,
            (Role::HandleTable, _) if global.storage.is_block() => {
                Self::HandleTable(match m.name_of(global.value) {
                    "images" => ResourceKind::StorageImage,
                    _ => ResourceKind::CombinedTexture,
                })
            }
            (Role::HandleTable, _) => Self::HandleTable(ResourceKind::of(m, global)),
            _ if global.storage == Storage::PushConstants => Self::PushConstants,
            _ if let Some(handle) = global.handle => Self::Handle(class, handle),
            _ if let Some(word) = global.located_by => Self::GlobalBuffer(word),
            (_, Some(at)) => Self::Slot { class, space: at.set, slot: at.slot },
            _ if class == ResourceClass::Counter => Self::Slot { class, space: 0, slot: 0 },
            (Role::Pair { texture, .. }, _) => Self::Unbound(class, m[texture].immediate as u32),
            _ => Self::Unbound(class, m[global.value].immediate as u32),
        })
    }

    /// Among which of OpenGL's bindings it is, if it has one there.
    pub fn opengl_class(self) -> Option<ResourceClass> {
        match self {
            Self::Slot { class, .. } | Self::Handle(class, _) | Self::Unbound(class, _) => {
                match class {
                    ResourceClass::Sampler => None,
                    ResourceClass::ReadOnlyBuffer | ResourceClass::BufferCounter => {
                        Some(ResourceClass::StorageBuffer)
                    }
                    class => Some(class),
                }
            }
            Self::GlobalBuffer(_) | Self::HandleTable(_) | Self::Capture(_) => {
                Some(ResourceClass::StorageBuffer)
            }
            Self::Support | Self::PushConstants => Some(ResourceClass::UniformBuffer),
            Self::LooseUniforms => None,
        }
    }
}

/// Which resource of a pipeline, in the source's terms. [`Resource::id`](crate::Resource::id) gives
/// one for everything that has a binding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceId {
    pub(crate) stage: Option<Stage>,
    pub(crate) origin: Origin,
    /// With the element, if it is always the same one of an array.
    pub(crate) sampler: Option<(Origin, Option<u32>)>,
    /// Above 0 for a further declaration of a texture that cannot share the first one's binding.
    pub(crate) view: u32,
}

impl ResourceId {
    /// The [support block](crate::SupportBlock).
    pub const SUPPORT: Self = Self::new(Origin::Support);
    /// On OpenGL, the uniform buffer that holds the push constants.
    pub const PUSH_CONSTANTS: Self = Self::new(Origin::PushConstants);
    /// On Vulkan, the uniform buffer that holds what the source has outside blocks. Each stage has
    /// its own.
    pub const LOOSE_UNIFORMS: Self = Self::new(Origin::LooseUniforms);

    const fn new(origin: Origin) -> Self {
        Self { stage: None, origin, sampler: None, view: 0 }
    }

    /// What the source has in a slot: for SPIR-V, at a set and binding. For Direct3D,
    /// in a space and a register. Another guest's space is 0.
    pub const fn slot(class: ResourceClass, space: u32, slot: u32) -> Self {
        Self::new(Origin::Slot { class, space, slot })
    }

    /// The class, the space and the slot, if it is what the source has in a [slot](Self::slot).
    pub const fn as_slot(self) -> Option<(ResourceClass, u32, u32)> {
        match self.origin {
            Origin::Slot { class, space, slot } => Some((class, space, slot)),
            _ => None,
        }
    }

    /// The texture, image or sampler of a [traced handle](crate::Module::handles).
    pub const fn handle(class: ResourceClass, handle: HandleSource) -> Self {
        Self::new(Origin::Handle(class, handle))
    }

    /// The [piece of global memory](crate::Module::global_buffers) whose address is here.
    pub const fn global_buffer(address: ConstantWord) -> Self {
        Self::new(Origin::GlobalBuffer(address))
    }

    /// The [table](crate::Resource::is_handle_table) of one kind of descriptor. OpenGL has two, of
    /// `CombinedTexture` and of `StorageImage`.
    pub const fn handle_table(kind: ResourceKind) -> Self {
        Self::new(Origin::HandleTable(kind))
    }

    /// On a host without transform feedback, the storage buffer that stands for one of its buffers.
    pub const fn capture_buffer(buffer: u32) -> Self {
        Self::new(Origin::Capture(buffer))
    }

    /// On OpenGL, this texture combined with a separate sampler, or with one
    /// [element](crate::PairedSampler::element) of an array of them. A texture's own place goes to
    /// the first of its pairs that has none.
    #[must_use]
    pub const fn with_sampler(self, sampler: Self, element: Option<u32>) -> Self {
        Self { sampler: Some((sampler.origin, element)), ..self }
    }

    /// The same in one stage only, where it takes the place of what is said for all.
    #[must_use]
    pub const fn in_stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    /// Resources have the same id if they share a binding.
    pub(crate) fn of(m: &Module, usage: &Usage, target: Target, global: &Global) -> Option<Self> {
        let id = Self::of_any_view(m, global)?;
        if global.storage != Storage::Uniform
            || target == Target::Vulkan && m.dialect != Dialect::Guest
        {
            return Some(id);
        }
        let mut views = m.globals.iter().filter(|other| {
            other.source_binding == global.source_binding
                && other.storage == Storage::Uniform
                && usage.is_used(other.value)
                && (other.value == global.value || Self::of_any_view(m, other) == Some(id))
        });
        let view = views.position(|other| can_share_binding(m, target, global, other));
        Some(Self { view: view.unwrap_or(0) as u32, ..id })
    }

    pub(crate) fn of_any_view(m: &Module, global: &Global) -> Option<Self> {
        let sampler = match global.role {
            Role::Pair { sampler: Some(sampler), element, .. } => {
                m.as_global(sampler).and_then(|it| Some((Origin::of(m, it)?, element)))
            }
            _ => None,
        };
        Some(Self { sampler, ..Self::new(Origin::of(m, global)?) })
    }
}

/// For two declarations of one texture, image or sampler.
fn can_share_binding(m: &Module, target: Target, a: &Global, b: &Global) -> bool {
    let descriptor = |global: &Global| {
        let image = m.image_in(global);
        (image.map(|it| (it.kind, it.dim == Dim::Buffer)), m.element_count(m.ty(global.value)))
    };
    let is_declared = a.role == Role::Declared && b.role == Role::Declared;
    a.value == b.value
        || match target {
            Target::Vulkan => descriptor(a) == descriptor(b),
            // OpenGL refuses to draw with two types of sampler on one unit.
            Target::OpenGl => {
                ResourceClass::of(m, a) == Some(ResourceClass::Image)
                    || is_declared && !m.dialect.ignores_names()
            }
        }
}
