//! Links in three sweeps. Backwards, each stage learns what may come after it. Forwards, it learns
//! what the stage before writes. Backwards again, it is emitted for what the next one came to read,
//! so that an output which goes takes along the inputs, and so the outputs, behind it.

use std::borrow::Cow;
use std::sync::Arc;

use super::stages::{EntryPoint, Part, arrange};
use super::uniform_names::UniformNames;
use super::{Goal, Interface, Pipeline, layout, packing};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::ir::Builtin;
use crate::passes::LayerStages;
use crate::{Error, Module, Request, Stage, StateDependencies, Translator};

/// Placing one resource can move another that had no place of its own.
const MOST_PACKINGS: u32 = 8;

impl Translator {
    /// What a module would read and write if it were emitted as requested. Give that to the stages
    /// beside it as [`Request::next`] and [`Request::previous`] to translate them apart.
    pub fn interface(&mut self, module: &Module, request: &Request) -> Result<Interface, Error> {
        self.survey(module, request, Goal::Interface)
    }

    /// Emits the stages of one pipeline, given in any order, so that they agree.
    ///
    /// The request's state and bindings hold for all of them, and so do its entry point and its
    /// specialisation where a stage has none. Its neighbours are those of the first and last stage.
    ///
    /// ```
    /// use glslgen::{Options, Request, Stage, Translator};
    ///
    /// let mut translator = Translator::new(Options::default());
    /// let vertex = translator.read(&std::fs::read("examples/shaders/skinned.vert.spv")?)?;
    /// let fragment = translator.read(&std::fs::read("examples/shaders/lit.frag.spv")?)?;
    /// let pipeline = translator.link([&vertex, &fragment], &Request::new())?;
    /// assert_eq!(pipeline.shaders()[1].stage(), Stage::Fragment);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn link<'a>(
        &mut self,
        stages: impl IntoIterator<Item = impl Into<EntryPoint<'a>>>,
        request: &Request,
    ) -> Result<Pipeline, Error> {
        self.link_parts(&mut stages.into_iter().map(Into::into), request).map(|linked| linked.0)
    }

    /// The text IR of each stage after the passes: what [`link`](Self::link) would print as GLSL.
    pub fn link_ir<'a>(
        &mut self,
        stages: impl IntoIterator<Item = impl Into<EntryPoint<'a>>>,
        request: &Request,
    ) -> Result<Vec<(Stage, String)>, Error> {
        let (_, parts) = self.link_parts(&mut stages.into_iter().map(Into::into), request)?;
        parts.iter().map(|it| Ok((it.stage, self.emit_ir(&it.module, &it.request)?))).collect()
    }

    /// For stages that are translated apart: where the host takes a vertex or evaluation shader's
    /// layer or viewport only from a geometry shader, the two modules that do its work together.
    /// `None` if it needs none. Emit the first with the second as its [next](Request::next) stage.
    pub fn layer_stages(
        &mut self,
        module: &Module,
        request: &Request,
    ) -> Result<Option<[Module; 2]>, Error> {
        let stages = self.split_for_layers(module, request, &mut StateDependencies::default())?;
        Ok(stages.map(|it| [module.with_ir(it.before), Module::built(it.geometry)]))
    }

    fn split_for_layers(
        &mut self,
        module: &Module,
        request: &Request,
        dependencies: &mut StateDependencies,
    ) -> Result<Option<LayerStages>> {
        let survey = |it: &mut Self| it.survey(module, request, Goal::PlainVaryings);
        if !declares_layers(module) || !survey(self)?.layer_writes.needs_stage(self.host()) {
            return Ok(None);
        }
        let state = crate::state::StateReader::new(request.state.as_ref());
        let lowered = self.lowered().0;
        let topology = match lowered.entry().stage {
            Stage::Vertex => *state.topology(),
            _ => state.tessellation().domain,
        };
        let stages = LayerStages::new(&module.ir, lowered, topology);
        dependencies.merge(&state.finish());
        let can_lose =
            [Code::LayerDropped, Code::ViewportDropped].map(|it| self.options().allows(it));
        if can_lose.contains(&true) { Ok(stages.ok()) } else { stages.map(Some) }
    }

    fn link_parts<'a>(
        &mut self,
        entries: &mut dyn Iterator<Item = EntryPoint<'a>>,
        shared: &Request,
    ) -> Result<(Pipeline, Vec<Part<'a>>)> {
        let mut parts = arrange(entries, shared, self.host().is_vulkan())?;
        let mut dependencies = StateDependencies::default();
        if let Some(last) = parts.last_mut().filter(|it| it.request.next.is_none())
            && matches!(last.stage, Stage::Vertex | Stage::TessellationEvaluation | Stage::Geometry)
        {
            last.request.next =
                Some(Arc::new(Interface { stage: Stage::Fragment, ..Interface::default() }));
        }
        self.add_layer_stage(&mut parts, &mut dependencies)?;
        for index in (1..parts.len()).rev() {
            let interface = self.survey_part(&parts[index])?;
            parts[index - 1].request.next = Some(interface);
        }
        for index in 1..parts.len() {
            let interface = self.survey_part(&parts[index - 1])?;
            parts[index].request.previous = Some(interface);
            parts[index].request.leads_previous = true;
        }
        for _ in 0..MOST_PACKINGS {
            let mut pipeline = self.emit_parts(&mut parts, &dependencies)?;
            if !packing::separate(&mut parts, &pipeline.shaders, self.host())? {
                pipeline.bindings = layout::bindings(&pipeline.shaders);
                return Ok((pipeline, parts));
            }
            // Where a resource went follows from what every stage uses.
            dependencies = pipeline.dependencies;
        }
        refuse!(Limit, "the stages' resources do not fit the host's bindings together")
    }

    fn survey_part(&mut self, part: &Part<'_>) -> Result<Arc<Interface>> {
        let interface = self.survey(&part.module, &part.request, Goal::AllOutputs);
        interface.map(mutual).map_err(|error| error.in_stage(part.stage))
    }

    fn add_layer_stage(
        &mut self,
        parts: &mut Vec<Part<'_>>,
        dependencies: &mut StateDependencies,
    ) -> Result<()> {
        let Some(index) = parts.iter().rposition(|part| part.stage < Stage::Fragment) else {
            return Ok(());
        };
        let part = &parts[index];
        if !matches!(part.stage, Stage::Vertex | Stage::TessellationEvaluation)
            || !declares_layers(&part.module)
            || part.request.next.as_ref().is_some_and(|next| next.stage != Stage::Fragment)
        {
            return Ok(());
        }
        // An evaluation shader may have its domain from the control shader.
        let mut request = part.request.clone();
        if let Some(control) = parts.iter().find(|it| it.stage == Stage::TessellationControl) {
            request.previous = Some(self.survey_part(control)?);
        }
        let stages = self.split_for_layers(&part.module, &request, dependencies);
        let Some(stages) = stages.map_err(|error| error.in_stage(part.stage))? else {
            return Ok(());
        };
        let part = &mut parts[index];
        part.module = Cow::Owned(part.module.with_ir(stages.before));
        let mut request = part.request.for_other_module();
        request.next = part.request.next.take();
        let (module, notes) = (Cow::Owned(Module::built(stages.geometry)), vec![stages.diagnostic]);
        parts.insert(index + 1, Part { stage: Stage::Geometry, module, request, notes });
        Ok(())
    }

    /// `common` is what every shader depends on, beside its own.
    fn emit_parts(
        &mut self,
        parts: &mut [Part<'_>],
        common: &StateDependencies,
    ) -> Result<Pipeline> {
        let mut pipeline = Pipeline {
            shaders: Vec::new(),
            vertex_inputs: Vec::new(),
            bindings: Vec::new(),
            push_constants: Vec::new(),
            dependencies: common.clone(),
        };
        let (mut names, is_vulkan) = (UniformNames::default(), self.host().is_vulkan());
        for index in (0..parts.len()).rev() {
            let (part, goal) =
                (&parts[index], if index > 0 { Goal::TextAndInterface } else { Goal::Text });
            let (mut shader, interface) = self
                .emit_adjusted(&part.module, &part.request, goal, |m, usage, host| {
                    if is_vulkan { Ok(()) } else { names.reconcile(m, usage, host) }
                })
                .map_err(|error| error.in_stage(part.stage))?;
            let (m, usage) = self.lowered();
            if part.stage == Stage::Vertex {
                pipeline.vertex_inputs = layout::vertex_inputs(m, usage);
            }
            if is_vulkan {
                layout::add_push_constants(&mut pipeline.push_constants, m, usage);
            }
            shader.diagnostics.extend_from_slice(&part.notes);
            shader.dependencies.merge(if names.has_met_others() {
                &pipeline.dependencies
            } else {
                common
            });
            pipeline.dependencies.merge(&shader.dependencies);
            pipeline.shaders.insert(0, shader);
            if let Some(before) = index.checked_sub(1) {
                parts[before].request.next = Some(mutual(interface));
            }
        }
        Ok(pipeline)
    }
}

fn mutual(interface: Interface) -> Arc<Interface> {
    Arc::new(Interface { is_mutual: true, ..interface })
}

fn declares_layers(module: &Module) -> bool {
    use Builtin::*;
    let varyings = module.ir.globals.iter().map(|global| &global.varying);
    varyings
        .chain(&module.ir.member_varyings)
        .any(|varying| matches!(varying.builtin, Some(Layer | ViewportIndex | ViewportMask)))
}
