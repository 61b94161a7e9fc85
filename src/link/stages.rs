//! What the caller gives to be linked, and the pipeline's order.

use std::borrow::Cow;

use crate::error::{Result, refuse};
use crate::{Diagnostic, Module, Request, Stage};

/// One stage of a pipeline: an entry point of a module. A `&Module` converts to its first.
///
/// ```
/// use glslgen::{EntryPoint, Options, Request, Translator};
///
/// let text = "glslgen 1
///     output color: f32x4 location(0)
///     entry vertex corner interface(gl_Position) { gl_Position = f32x4(0.0, 0.0, 0.0, 1.0) }
///     entry fragment red interface(color) { color = f32x4(1.0, 0.0, 0.0, 1.0) }";
/// let mut translator = Translator::new(Options::default());
/// let module = translator.read(text.as_bytes())?;
/// let stages = ["corner", "red"].map(|name| EntryPoint::new(&module).entry(name));
/// assert_eq!(translator.link(stages, &Request::new())?.shaders().len(), 2);
/// # Ok::<(), glslgen::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct EntryPoint<'a> {
    module: &'a Module,
    own: Request,
}

impl<'a> EntryPoint<'a> {
    /// The entry point that the pipeline's request names, or else the module's first.
    pub fn new(module: &'a Module) -> Self {
        Self { module, own: Request::new() }
    }

    /// Chooses it by name.
    #[must_use]
    pub fn entry(self, name: impl Into<String>) -> Self {
        Self { own: self.own.entry(name), ..self }
    }

    /// Chooses it by stage, among those of that name if there is one.
    #[must_use]
    pub fn stage(self, stage: Stage) -> Self {
        Self { own: self.own.stage(stage), ..self }
    }

    /// Gives a specialisation constant a value in this stage, as [`Request::specialize`] does.
    #[must_use]
    pub fn specialize(self, id: u32, bits: u64) -> Self {
        Self { own: self.own.specialize(id, bits), ..self }
    }
}

impl<'a> From<&'a Module> for EntryPoint<'a> {
    fn from(module: &'a Module) -> Self {
        Self::new(module)
    }
}

impl Module {
    /// A changed module whose errors are still named in this one's terms.
    pub(super) fn with_ir(&self, ir: crate::ir::Module) -> Self {
        Self { ir, ..self.clone() }
    }
}

/// A stage on its way through the linker.
pub(super) struct Part<'a> {
    pub stage: Stage,
    pub module: Cow<'a, Module>,
    pub request: Request,
    /// What the linker has to say about it.
    pub notes: Vec<Diagnostic>,
}

/// `second` can come directly after `first`.
pub(crate) fn check_order(first: Stage, second: Stage, is_vulkan: bool) -> Result<()> {
    use Stage::*;
    let reason = match (first, second) {
        _ if first == second => "a pipeline has one of each stage",
        (Compute, _) | (_, Compute) => "a compute shader is a pipeline of its own",
        _ if first > second => "it comes earlier in a pipeline",
        (TessellationControl, Geometry | Fragment) => "it needs an evaluation shader between them",
        (Vertex, TessellationEvaluation) if is_vulkan => {
            "Vulkan needs a control shader between them"
        }
        _ => return Ok(()),
    };
    refuse!(Request, "a {second} shader cannot follow a {first} shader: {reason}")
}

/// The stages in order. The first has the request's previous stage, and the last its next.
pub(super) fn arrange<'a>(
    entries: impl Iterator<Item = EntryPoint<'a>>,
    shared: &Request,
    is_vulkan: bool,
) -> Result<Vec<Part<'a>>> {
    let mut parts = Vec::new();
    for EntryPoint { module, own } in entries {
        let request = own.within(shared);
        let stage = module.ir.entries[request.find_entry(&module.ir)?].stage;
        parts.push(Part { stage, module: Cow::Borrowed(module), request, notes: Vec::new() });
    }
    parts.sort_by_key(|part| part.stage);
    parts.windows(2).try_for_each(|pair| check_order(pair[0].stage, pair[1].stage, is_vulkan))?;
    match &mut parts[..] {
        [] => refuse!(Request, "there are no stages to link"),
        [.., before, last] if last.stage == Stage::TessellationControl && shared.next.is_none() => {
            let (before, last) = (before.stage, last.stage);
            refuse!(Request, "the {before} and {last} shaders need an evaluation shader after them")
        }
        [.., last] => last.request.next.clone_from(&shared.next),
    }
    parts[0].request.previous.clone_from(&shared.previous);
    Ok(parts)
}

#[cfg(feature = "cache")]
crate::cache::keyed_fields! { EntryPoint<'_> { module own } }
