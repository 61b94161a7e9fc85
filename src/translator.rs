//! The way through: read a module, run the passes on a copy, and print it.

use std::fmt;
use std::sync::Arc;

use crate::builder::Helpers;
use crate::builder::nesting::Nesting;
use crate::error::{PositionUnit, Result, refuse};
use crate::front::spirv;
use crate::glsl::Generator;
use crate::host::Host;
use crate::{Error, Module, Options, Request, Shader, ir, passes, text};

/// Translates shaders, one at a time. It keeps its memory between them, so keep one for each thread.
pub struct Translator {
    host: Host,
    options: Options,
    helpers: Vec<Arc<ir::HelperFile>>,
    module: ir::Module,
    nesting: Nesting,
    reader: spirv::Scratch,
    passes: passes::Scratch,
    generator: Generator,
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
        }
    }

    /// Lets all text IR that is read from now on call the functions of a file.
    pub fn add_helpers(&mut self, helpers: &Helpers) {
        self.helpers.push(helpers.0.clone());
    }

    /// Reads a shader and emits its first entry point. The bytes are SPIR-V or text IR.
    pub fn translate(&mut self, bytes: &[u8]) -> Result<Shader, Error> {
        self.translate_with(bytes, &Request::new())
    }

    /// Reads a shader and emits it as requested.
    pub fn translate_with(&mut self, bytes: &[u8], request: &Request) -> Result<Shader, Error> {
        self.load(bytes)
            .and_then(|()| self.generate(request))
            .map_err(|error| self.explain(error, bytes))
    }

    /// Reads a shader, to be emitted any number of times.
    pub fn read(&mut self, bytes: &[u8]) -> Result<Module, Error> {
        self.load(bytes).map_err(|error| self.explain(error, bytes))?;
        Ok(Module { ir: self.module.clone(), source: bytes.into() })
    }

    /// Emits a module that has been read.
    pub fn emit(&mut self, module: &Module, request: &Request) -> Result<Shader, Error> {
        self.module.copy_from(&module.ir);
        self.generate(request).map_err(|error| self.explain(error, &module.source))
    }

    /// The text IR of a module after the passes: what [`emit`](Self::emit) would print as GLSL.
    pub fn emit_ir(&mut self, module: &Module, request: &Request) -> Result<String, Error> {
        self.lower(module, request).map(|lowered| text::write_as(lowered, true))
    }

    pub(crate) fn lower(&mut self, source: &Module, request: &Request) -> Result<&ir::Module> {
        let Self { module, host, options, passes, .. } = self;
        module.copy_from(&source.ir);
        passes::run(module, host, options, request, passes, &mut Vec::new())
            .map_err(|error| self.explain(error, &source.source))?;
        Ok(&self.module)
    }

    fn load(&mut self, bytes: &[u8]) -> Result<()> {
        // Reading may fail before it resets the module.
        self.module.position_unit = PositionUnit::Word;
        match bytes {
            [] => refuse!(Invalid, "the file is empty"),
            _ if spirv::is_spirv(bytes) => {
                spirv::read(bytes, &mut self.module, &mut self.nesting.flow, &mut self.reader)
            }
            _ => match text::read(bytes, &self.helpers, &mut self.module, &mut self.nesting)? {
                true => Ok(()),
                false => passes::prepare(&mut self.module),
            },
        }
    }

    fn generate(&mut self, request: &Request) -> Result<Shader> {
        let mut diagnostics = Vec::new();
        let Self { module, host, options, passes, .. } = self;
        let dependencies = passes::run(module, host, options, request, passes, &mut diagnostics)?;
        self.generator.generate(module, host, &passes.usage, diagnostics, dependencies)
    }

    /// Gives an error its place in the terms of the source.
    fn explain(&self, error: Error, source: &[u8]) -> Error {
        match self.module.position_unit {
            PositionUnit::Word => {
                error.in_source_terms(|position| spirv::instruction_name(source, position))
            }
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
