//! The way through: read a module, run the passes on a copy, and print it.

use std::fmt;

use crate::builder::Builder;
use crate::error::{Result, refuse};
use crate::front::spirv;
use crate::glsl::Generator;
use crate::host::Host;
use crate::{Error, Request, Shader, Stage, Target, ir, passes};

/// What holds for every shader of a [`Translator`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// The API that the text is for. The default is OpenGL.
    pub target: Target,
    /// On OpenGL, each stage is linked as a separable program of its own, so `gl_PerVertex` is
    /// redeclared. Leave it off for stages that are linked together.
    pub separable: bool,
}

impl Options {
    /// The defaults for a target.
    pub fn new(target: Target) -> Self {
        Self { target, separable: false }
    }
}

/// A shader that has been read and checked. It never changes, and any translator can emit it.
#[derive(Clone)]
pub struct Module {
    ir: ir::Module,
    /// For naming instructions in errors.
    source: Box<[u8]>,
}

impl Module {
    /// The name and stage of each entry point that can be emitted, in the source's order.
    pub fn entry_points(&self) -> impl Iterator<Item = (&str, Stage)> {
        self.ir.entries.iter().map(|entry| (self.ir.text(entry.name), entry.stage))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.entry_points().collect::<Vec<_>>()).finish()
    }
}

/// Translates shaders, one at a time. It keeps its memory between them, so keep one for each thread.
pub struct Translator {
    host: Host,
    module: ir::Module,
    builder: Builder,
    reader: spirv::Scratch,
    passes: passes::Scratch,
    generator: Generator,
}

impl Translator {
    /// A translator with these options.
    pub fn new(options: Options) -> Self {
        let mut host = Host::portable(options.target);
        host.redeclares_per_vertex |= options.separable;
        Self {
            host,
            module: ir::Module::default(),
            builder: Builder::default(),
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
        self.generate(request).map_err(|error| explain(error, &module.source))
    }

    fn load(&mut self, bytes: &[u8]) -> Result<()> {
        match bytes {
            [] => refuse!(Invalid, "the file is empty"),
            _ if spirv::is_spirv(bytes) => {
                spirv::read(bytes, &mut self.module, &mut self.builder, &mut self.reader)
            }
            _ => refuse!(
                Invalid,
                "this is not a SPIR-V binary: it does not start with the magic number 0x07230203"
            ),
        }
    }

    fn generate(&mut self, request: &Request) -> Result<Shader> {
        let mut diagnostics = Vec::new();
        passes::run(&mut self.module, &self.host, request, &mut self.passes, &mut diagnostics)?;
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
