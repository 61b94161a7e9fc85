//! The result of linking.

use crate::{Binding, Resource, ResourceKind, ScalarKind, Shader, Stage, StateDependencies};

/// Shaders that fit together, and what a renderer needs to make a pipeline of them.
///
/// ```
/// use glslgen::{Options, Request, Stage, Target, Translator};
///
/// let mut translator = Translator::new(Options::new(Target::Vulkan));
/// let vertex = translator.read(&std::fs::read("examples/planet/planet.vert.spv")?)?;
/// let fragment = translator.read(&std::fs::read("examples/planet/planet.frag.spv")?)?;
/// let pipeline = translator.link([&vertex, &fragment], &Request::new())?;
///
/// // The source also has a tangent, which the fragment shader does not need.
/// let attributes = pipeline.vertex_inputs().iter().map(|input| (input.location, &*input.name));
/// assert_eq!(Vec::from_iter(attributes), [(0, "position"), (1, "normal"), (3, "uv")]);
/// assert_eq!(pipeline.bindings()[0].stages, Stage::Vertex.mask());
/// assert_eq!(pipeline.resources().filter(|it| it.name() == "body").count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Pipeline {
    pub(crate) shaders: Vec<Shader>,
    pub(crate) vertex_inputs: Vec<VertexInput>,
    pub(crate) bindings: Vec<PipelineBinding>,
    pub(crate) push_constants: Vec<PushConstantRange>,
    pub(crate) dependencies: StateDependencies,
}

impl Pipeline {
    /// The shaders in the pipeline's order, with a geometry shader if one had to be generated.
    pub fn shaders(&self) -> &[Shader] {
        &self.shaders
    }

    /// The same, to keep.
    pub fn into_shaders(self) -> Vec<Shader> {
        self.shaders
    }

    /// The shader of a stage, if the pipeline has one.
    pub fn shader(&self, stage: Stage) -> Option<&Shader> {
        self.shaders.iter().find(|shader| shader.stage() == stage)
    }

    /// The attributes that the vertex shader still reads, by location.
    pub fn vertex_inputs(&self) -> &[VertexInput] {
        &self.vertex_inputs
    }

    /// What to bind: each shader's resources in turn. One that two stages use comes twice, as each
    /// of them declares and uses it.
    pub fn resources(&self) -> impl Iterator<Item = Resource<'_>> {
        self.shaders.iter().flat_map(|shader| shader.reflection().resources())
    }

    /// The layout that those need, by set and binding.
    pub fn bindings(&self) -> &[PipelineBinding] {
        &self.bindings
    }

    /// The push constants' ranges, with no stage in two. On OpenGL there are none: the constants
    /// are among the [bindings](Self::bindings).
    pub fn push_constant_ranges(&self) -> &[PushConstantRange] {
        &self.push_constants
    }

    /// The parts of the state that any of this follows from.
    pub fn state_dependencies(&self) -> &StateDependencies {
        &self.dependencies
    }
}

/// What a vertex shader takes from one location. A matrix or an array has several.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexInput {
    /// The source's name for the first input that is read from there. It may be empty.
    pub name: String,
    /// The location.
    pub location: u32,
    /// What the attribute's format must give.
    pub scalar_kind: ScalarKind,
    /// The width of a component in the text.
    pub scalar_bits: u32,
    /// How many components there are, up to the last that is declared.
    pub component_count: u32,
}

/// A binding of the pipeline's layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PipelineBinding {
    /// Where it is.
    pub binding: Binding,
    /// The kind of descriptor. A texture and a sampler on one binding are a combined texture.
    pub kind: ResourceKind,
    /// The most elements that any stage declares; `None` for an array without a size.
    pub count: Option<u32>,
    /// The [bit](Stage::mask) of each stage that uses it.
    pub stages: u32,
}

/// The bytes of the push constants that some stages declare.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PushConstantRange {
    /// The first: a multiple of 4.
    pub offset: u32,
    /// How many: a multiple of 4.
    pub size: u32,
    /// The [bit](Stage::mask) of each of those stages.
    pub stages: u32,
}

impl Stage {
    /// The stage's bit in a mask of stages, which is the one that `VkShaderStageFlags` has.
    pub const fn mask(self) -> u32 {
        1 << self as u32
    }
}
