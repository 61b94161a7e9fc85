//! The way through: read a module, run the passes on a copy, and print it.

use std::fmt;

use crate::builder::flow::Flow;
use crate::error::{Result, refuse};
use crate::front::spirv;
use crate::glsl::Generator;
use crate::host::Host;
use crate::{Error, Module, Options, Request, Shader, ir, passes};

/// Translates shaders, one at a time. It keeps its memory between them, so keep one for each thread.
pub struct Translator {
    host: Host,
    options: Options,
    module: ir::Module,
    flow: Flow,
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
            module: ir::Module::default(),
            flow: Flow::default(),
            reader: spirv::Scratch::default(),
            passes: passes::Scratch::default(),
            generator: Generator::default(),
        }
    }

    /// Reads a shader and emits its first entry point.
    pub fn translate(&mut self, bytes: &[u8]) -> Result<Shader, Error> {
        self.translate_with(bytes, &Request::new())
    }

    /// Reads a shader and emits it as requested.
    pub fn translate_with(&mut self, bytes: &[u8], request: &Request) -> Result<Shader, Error> {
        self.load(bytes)
            .and_then(|()| self.generate(request))
            .map_err(|error| explain(error, bytes))
    }

    /// Reads a shader, to be emitted any number of times.
    pub fn read(&mut self, bytes: &[u8]) -> Result<Module, Error> {
        self.load(bytes).map_err(|error| explain(error, bytes))?;
        Ok(Module { ir: self.module.clone(), source: bytes.into() })
    }

    /// Emits a module that has been read.
    pub fn emit(&mut self, module: &Module, request: &Request) -> Result<Shader, Error> {
        self.module.copy_from(&module.ir);
        let unit = module.ir.position_unit;
        self.generate(request).map_err(|error| explain(error.counted_in(unit), &module.source))
    }

    fn load(&mut self, bytes: &[u8]) -> Result<()> {
        match bytes {
            [] => refuse!(Invalid, "the file is empty"),
            _ if spirv::is_spirv(bytes) => {
                spirv::read(bytes, &mut self.module, &mut self.flow, &mut self.reader)
            }
            _ => refuse!(
                Invalid,
                "this is not a SPIR-V binary: it does not start with the magic number 0x07230203"
            ),
        }
    }

    fn generate(&mut self, request: &Request) -> Result<Shader> {
        let mut diagnostics = Vec::new();
        let Self { module, host, options, passes, .. } = self;
        passes::run(module, host, options, request, passes, &mut diagnostics)?;
        self.generator.generate(&self.module, &self.host, &self.passes.usage, diagnostics)
    }
}

fn explain(error: Error, source: &[u8]) -> Error {
    error.in_source_terms(|position| spirv::instruction_name(source, position))
}

impl fmt::Debug for Translator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Translator").field("target", &self.host.target).finish_non_exhaustive()
    }
}
