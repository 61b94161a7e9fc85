//! `--cache`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use glslgen::{Cache, CacheOptions, EntryPoint, Error, Pipeline, Request, Shader, Translator};

use crate::arguments::{Emit, Shared, wrong_usage};
use crate::console::Console;
use crate::files;
use crate::message::Message;

#[derive(Args, Default)]
pub struct CacheFlags {
    /// Keeps shaders and SPIR-V in this folder, and takes them from there in later runs
    #[arg(long, value_name = "FOLDER")]
    cache: Option<PathBuf>,
    /// The cache's greatest size, in MiB (default: 1024)
    #[arg(long, value_name = "MIB", requires = "cache")]
    cache_limit: Option<NonZeroU64>,
}

impl CacheFlags {
    pub fn is_on(&self) -> bool {
        self.cache.is_some()
    }
}

/// Goes through the cache if there is one.
#[derive(Default)]
pub struct OptionalCache(Option<Cache>);

impl OptionalCache {
    /// Call it after folders have been searched. That opens every file in them, and on Unix closing
    /// one of the cache's would release this process's locks on it.
    pub fn open(&mut self, arguments: &Shared) -> Result<(), Error> {
        let Some(folder) = &arguments.cache.cache else { return Ok(()) };
        if files::is_standard(folder) {
            wrong_usage("--cache needs a folder");
        }
        if arguments.emit != Emit::Ir {
            let mut options = CacheOptions::default();
            if let Some(limit) = arguments.cache.cache_limit {
                options.size_limit = limit.get().saturating_mul(1 << 20);
            }
            self.0 = Some(Cache::open_with(folder, &options)?);
        }
        Ok(())
    }

    pub fn translate(
        &self,
        translator: &mut Translator,
        bytes: &[u8],
        request: &Request,
    ) -> Result<Shader, Error> {
        match &self.0 {
            Some(cache) => cache.translate(translator, bytes, request),
            None => translator.translate_with(bytes, request),
        }
    }

    pub fn link<'a>(
        &self,
        translator: &mut Translator,
        stages: impl IntoIterator<Item = EntryPoint<'a>>,
        request: &Request,
    ) -> Result<Pipeline, Error> {
        match &self.0 {
            Some(cache) => cache.link(translator, stages, request),
            None => translator.link(stages, request),
        }
    }

    #[cfg(feature = "shaderc")]
    pub fn compile(
        &self,
        compiler: &glslgen::SpirvCompiler,
        shader: &Shader,
    ) -> Result<Vec<u32>, Error> {
        match &self.0 {
            Some(cache) => cache.compile(compiler, shader),
            None => compiler.compile(shader),
        }
    }

    /// Warns of the first failure, and gives the summary its counts.
    pub fn report(&self, console: &Console) {
        let Some(cache) = &self.0 else { return };
        if let Some(failure) = cache.take_failure() {
            console.report(&Message::warning(&failure.to_string()));
        }
        console.cache.get_or_init(|| cache.statistics());
    }
}
