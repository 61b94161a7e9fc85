//! The way through: read a module, run the passes on a copy, and print it.

use std::fmt;
use std::mem::take;
use std::sync::Arc;

use crate::builder::Helpers;
use crate::builder::nesting::Nesting;
use crate::error::{PositionUnit, Result};
use crate::front::{dxbc, spirv};
use crate::glsl::Generator;
use crate::host::Host;
use crate::limits::{Allowance, Bound};
use crate::link::Goal;
use crate::review::Record;
use crate::{
    Diagnostic, Error, ErrorKind, Interface, Module, Options, Request, Shader, StateDependencies,
};
use crate::{ir, passes, text};

/// What the passes tell beside the module.
type Findings = (Vec<Diagnostic>, StateDependencies);

/// The largest shader whose memory is kept: in instructions, and in bytes of input or of text.
const KEPT_INSTRUCTIONS: usize = 1 << 16;
const KEPT_BYTES: usize = 1 << 20;

/// Translates shaders, one at a time. It keeps its memory between them, so keep one for each thread.
/// What a huge shader needed is given back.
///
/// ```
/// use glslgen::{Options, PipelineState, Request, Target, Translator};
///
/// let bytes = std::fs::read("examples/shaders/skinned.vert.spv")?;
/// let mut translator = Translator::new(Options::new(Target::Vulkan));
/// let plain = translator.translate(&bytes)?;
///
/// // Or read once, and emit for each state that turns up.
/// let module = translator.read(&bytes)?;
/// let mut state = PipelineState::default();
/// state.flip_y = true.into();
/// let flipped = translator.emit(&module, &Request::new().state(state))?;
/// assert_ne!(plain.glsl(), flipped.glsl());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Translator {
    host: Host,
    options: Options,
    helpers: Vec<Arc<ir::HelperFile>>,
    module: ir::Module,
    nesting: Nesting,
    reader: spirv::Scratch,
    passes: passes::Scratch,
    generator: Generator,
    /// The last shader was too large for its memory to be kept.
    is_swollen: bool,
    /// During a review: each shader that has been printed.
    pub(crate) records: Option<Vec<Record>>,
}

impl Translator {
    /// A translator with these options.
    pub fn new(options: Options) -> Self {
        let mut host = options.host.clone().unwrap_or_else(|| Host::portable(options.target));
        host.redeclares_per_vertex |= options.separable;
        Self {
            host,
            options,
            helpers: Vec::new(),
            module: ir::Module::default(),
            nesting: Nesting::default(),
            reader: spirv::Scratch::default(),
            passes: passes::Scratch::default(),
            generator: Generator::default(),
            is_swollen: false,
            records: None,
        }
    }

    /// Lets all text IR that is read from now on call the functions of a file.
    pub fn add_helpers(&mut self, helpers: &Helpers) {
        self.helpers.push(helpers.0.clone());
    }

    /// Reads a shader and emits its first entry point. The bytes are SPIR-V, DXBC or text IR.
    pub fn translate(&mut self, bytes: &[u8]) -> Result<Shader, Error> {
        self.translate_with(bytes, &Request::new())
    }

    /// Reads a shader and emits it as requested.
    pub fn translate_with(&mut self, bytes: &[u8], request: &Request) -> Result<Shader, Error> {
        let shader = self.load(bytes).and_then(|()| self.generate(request, bytes));
        self.conclude(shader, bytes)
    }

    /// Reads a shader, to be emitted any number of times.
    pub fn read(&mut self, bytes: &[u8]) -> Result<Module, Error> {
        let module =
            self.load(bytes).map(|()| Module { ir: self.module.clone(), source: bytes.into() });
        self.conclude(module, bytes)
    }

    /// Emits a module that has been read.
    pub fn emit(&mut self, module: &Module, request: &Request) -> Result<Shader, Error> {
        let shader = self.copy(module).and_then(|()| self.generate(request, &module.source));
        self.conclude(shader, &module.source)
    }

    /// The text IR of a module after the passes: what [`emit`](Self::emit) would print as GLSL.
    pub fn emit_ir(&mut self, module: &Module, request: &Request) -> Result<String, Error> {
        self.lower(module, request).map(|lowered| text::write_as(lowered, true))
    }

    pub(crate) fn lower(&mut self, source: &Module, request: &Request) -> Result<&ir::Module> {
        self.survey(source, request, Goal::Text).map(|_| &self.module)
    }

    /// Runs the passes as far as the goal needs.
    pub(crate) fn survey(
        &mut self,
        source: &Module,
        request: &Request,
        goal: Goal,
    ) -> Result<Interface> {
        self.copy(source)?;
        self.run_passes(request, goal).map_err(|error| self.explain(error, &source.source))?;
        Ok(take(&mut self.passes.neighbours.interface))
    }

    /// Emits a module that `adjust` may rename things in after the passes.
    pub(crate) fn emit_adjusted(
        &mut self,
        source: &Module,
        request: &Request,
        goal: Goal,
        adjust: impl FnOnce(&mut ir::Module, &ir::Usage, &Host) -> Result<()>,
    ) -> Result<(Shader, Interface)> {
        self.copy(source)?;
        let shader = self.run_passes(request, goal).and_then(|findings| {
            adjust(&mut self.module, &self.passes.usage, &self.host)?;
            self.print(findings, &source.source)
        });
        let shader = shader.map_err(|error| self.explain(error, &source.source))?;
        Ok((shader, take(&mut self.passes.neighbours.interface)))
    }

    /// The module as the last run of the passes left it.
    pub(crate) fn lowered(&self) -> (&ir::Module, &ir::Usage) {
        (&self.module, &self.passes.usage)
    }

    pub(crate) fn host(&self) -> &Host {
        &self.host
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// All that has a say in what the translator makes. The host follows from the options.
    #[cfg(feature = "cache")]
    pub(crate) fn arguments(&self) -> (&Options, &[Arc<ir::HelperFile>]) {
        (&self.options, &self.helpers)
    }

    fn conclude<T>(&mut self, outcome: Result<T>, source: &[u8]) -> Result<T> {
        self.is_swollen |= outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit);
        let outcome = outcome.map_err(|error| self.explain(error, source));
        self.shed();
        outcome
    }

    /// Gives back what a huge shader needed, which later ones would not use.
    fn shed(&mut self) {
        if take(&mut self.is_swollen) || self.module.insts.len() > KEPT_INSTRUCTIONS {
            let Self { module, nesting, reader, passes, generator, .. } = self;
            (*module, *nesting, *reader, *passes, *generator) = Default::default();
        }
    }

    fn copy(&mut self, source: &Module) -> Result<()> {
        self.shed();
        self.module.copy_from(&source.ir);
        self.module.allowance =
            Allowance::new(self.options.limits, source.ir.allowance.input_bytes);
        self.module.check_size()
    }

    fn load(&mut self, bytes: &[u8]) -> Result<()> {
        self.shed();
        self.is_swollen = bytes.len() > KEPT_BYTES;
        // Reading may fail before it resets the module.
        self.module.position_unit = PositionUnit::Word;
        let (limits, size) = (self.options.limits, bytes.len());
        limits.check(
            Bound::InputBytes,
            size,
            format_args!("the input has {size} bytes or more"),
        )?;
        let allowance = Allowance::new(limits, size);
        match bytes {
            _ if spirv::is_spirv(bytes) => spirv::read(
                bytes,
                allowance,
                &mut self.module,
                &mut self.nesting.flow,
                &mut self.reader,
            ),
            _ if dxbc::is_dxbc(bytes) => {
                let parts = (take(&mut self.module), take(&mut self.nesting));
                // Errors are explained by this.
                self.module.position_unit = PositionUnit::Address;
                (self.module, self.nesting) = dxbc::read(bytes, &self.options, parts)?;
                self.prepare()
            }
            _ => match text::read(
                bytes,
                allowance,
                &self.helpers,
                &mut self.module,
                &mut self.nesting,
            )? {
                true => Ok(()),
                false => self.prepare(),
            },
        }
    }

    fn prepare(&mut self) -> Result<()> {
        passes::prepare(&mut self.module, &mut self.nesting, &mut self.passes)
    }

    fn generate(&mut self, request: &Request, source: &[u8]) -> Result<Shader> {
        self.run_passes(request, Goal::Text).and_then(|findings| self.print(findings, source))
    }

    fn run_passes(&mut self, request: &Request, goal: Goal) -> Result<Findings> {
        let mut diagnostics = Vec::new();
        let Self { module, host, options, passes, .. } = self;
        request.choose_by_stage(module)?;
        passes.neighbours.aim_at(goal);
        let dependencies = passes::run(module, host, options, request, passes, &mut diagnostics)?;
        Ok((diagnostics, dependencies))
    }

    fn print(&mut self, (diagnostics, dependencies): Findings, source: &[u8]) -> Result<Shader> {
        let Self { module, host, options, passes, generator, .. } = self;
        generator.omit_names(options.omit_names);
        let mut shader =
            generator.generate(module, host, &passes.usage, diagnostics, dependencies)?;
        shader.restyle(options, source, &module.allowance)?;
        if let Some(records) = &mut self.records {
            let trace = generator.trace(module, host, &passes.usage)?;
            records.push(Record { module: module.clone(), trace });
        }
        self.is_swollen |= shader.glsl().len() > KEPT_BYTES;
        Ok(shader)
    }

    /// Gives an error its place in the terms of the source.
    fn explain(&self, error: Error, source: &[u8]) -> Error {
        match self.module.position_unit {
            PositionUnit::Word => {
                let name_at = |position| spirv::instruction_name(source, position);
                spirv::show_line(error.in_source_terms(name_at), source)
            }
            PositionUnit::Address if dxbc::is_dxbc(source) => dxbc::explain(error, source),
            PositionUnit::Address => error.counted_in(PositionUnit::Address),
            PositionUnit::Line => text::show_line(error, source),
        }
    }
}

impl fmt::Debug for Translator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Translator").field("target", &self.host.target).finish_non_exhaustive()
    }
}
