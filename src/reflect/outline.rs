//! What a module can tell before it is given any state.

use super::records::ResourceData;
use super::{Data, Resource, SpecializationConstant, Uses, Varying};
use crate::error::Result;
use crate::ir::{self, Op, Storage, Value};
use crate::{HandleSource, Request, ResourceId, Stage, passes};

/// Something that the source leaves open, for the [state](crate::PipelineState) to say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Need {
    /// The [type](crate::PipelineState::set_texture_type) of a traced texture or image. Without it,
    /// the one that the code takes it for stands.
    TextureType(HandleSource),
    /// The [length](crate::PipelineState::set_array_length) of a traced array.
    ArrayLength(HandleSource),
    /// A geometry shader's [input primitive](crate::PipelineState::topology).
    Topology,
    /// The [most vertices](crate::PipelineState::max_vertices) that it emits.
    MaxVertices,
    /// The size of a control shader's [output patch](crate::Tessellation::output_vertices). A linked
    /// evaluation shader may have it.
    OutputVertices,
    /// An evaluation shader's [domain](crate::Tessellation::domain). A linked control shader may
    /// have it.
    TessellationDomain,
    /// A compute shader's [workgroup size](crate::PipelineState::workgroup_size).
    WorkgroupSize,
    /// The [size of shared memory](crate::PipelineState::shared_memory_bytes) that is indexed.
    SharedMemoryBytes,
    /// The [same for local memory](crate::PipelineState::local_memory_bytes).
    LocalMemoryBytes,
}

impl Need {
    /// Emission fails without it.
    pub fn is_required(self) -> bool {
        !matches!(self, Self::TextureType(_))
    }
}

/// An entry point as the source has it, on no host and under no state. So it has no GLSL names or
/// types and no bindings, and nothing that a translation adds or combines.
///
/// ```
/// use glslgen::builder::Type;
/// use glslgen::{Builder, Need, Request, Stage};
///
/// let b = Builder::new(Stage::Compute);
/// b.set(b.storage_memory(3, 0, Type::UINT), 1);
/// let outline = b.finish()?.outline(&Request::new())?;
/// assert!(outline.resources().all(|buffer| buffer.is_written()));
/// assert_eq!(Vec::from_iter(outline.needs()), [Need::WorkgroupSize]);
/// # Ok::<(), glslgen::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Outline {
    data: Data,
    needs: Vec<Need>,
}

impl Outline {
    pub(crate) fn of(source: &ir::Module, request: &Request) -> Result<Self> {
        let passes::outline::Lowered { m, usage, needs } = passes::outline::run(source, request)?;
        let (mut data, mut uses) = (Data::default(), Uses::default());
        data.start(&m);
        uses.find(&m, &usage);
        for global in m.globals.iter().filter(|global| usage.is_used(global.value)) {
            if global.storage.is_resource() {
                let id = ResourceId::of_any_view(&m, global);
                let resource =
                    ResourceData { id, binding: None, ..data.resource(&m, &usage, &uses, global) };
                data.resources.push(resource);
                data.check_size(&m.allowance)?;
            } else if global.storage == Storage::Input
                && global.varying.builtin.is_none()
                && data.stage == Stage::Vertex
            {
                let attribute = data.varying(&m, &usage, &uses, global);
                data.varyings.push(attribute);
            }
        }
        data.varyings.sort_by_key(|it| (it.varying.location, it.varying.component));
        for value in (0..m.insts.len() as u32).map(Value) {
            if m[value].op == Op::Specialization {
                data.add_constant(&m, value, "");
            }
        }
        Ok(Self { data, needs })
    }

    /// The stage of the entry point.
    pub fn stage(&self) -> Stage {
        self.data.stage
    }

    /// What the code uses. An array whose length is [needed](Need::ArrayLength) has no count, and
    /// the tables of untraced handles are those of Vulkan.
    pub fn resources(&self) -> impl Iterator<Item = Resource<'_>> {
        self.data.resources.iter().map(|it| Resource(&self.data, it))
    }

    /// The attributes that a vertex shader reads, by location, with the types that its code takes.
    pub fn attributes(&self) -> impl Iterator<Item = Varying<'_>> {
        self.data.varyings.iter().map(|it| Varying(&self.data, it))
    }

    /// The module's specialisation constants.
    pub fn specialization_constants(&self) -> impl Iterator<Item = SpecializationConstant<'_>> {
        self.data.constants.iter().map(|it| SpecializationConstant(&self.data, it))
    }

    /// What is still open, each once.
    pub fn needs(&self) -> impl Iterator<Item = Need> {
        self.needs.iter().copied()
    }
}
