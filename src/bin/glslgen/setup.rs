//! From the arguments that `translate` and `link` share to options, a request and output bytes.

use std::path::{Path, PathBuf};
use std::{io, thread};

use glslgen::builder::Helpers;
use glslgen::{Diagnostic, Host, Options, PipelineState, Request, Shader, Target, Translator};

use crate::arguments::{Emit, Shared, wrong_usage};
use crate::cache::OptionalCache;
use crate::failure::{Failure, Losses, in_file};
use crate::{codes, files, json};

/// glslang recurses over expressions and statements.
const STACK_BYTES: usize = 16 << 20;

pub struct Setup {
    /// With the entry point and the state.
    pub request: Request,
    pub cache: OptionalCache,
    options: Options,
    helpers: Vec<Helpers>,
    /// With `--strict`, the losses that are accepted all the same.
    only_losses: Option<Vec<String>>,
    emit: Emit,
    threads: usize,
    #[cfg(feature = "shaderc")]
    compiler: Option<glslgen::SpirvCompiler>,
}

impl Setup {
    /// Reads the host, the state and the helpers. Wrong usage ends the process.
    pub fn new(arguments: &Shared, inputs: &[PathBuf]) -> Result<Self, Failure> {
        let settings = &arguments.settings;
        if inputs.iter().chain(settings.files()).filter(|path| files::is_standard(path)).count() > 1
        {
            wrong_usage("standard input can be read only once, so only one file can be -");
        }
        let mut options = Options::default();
        let allowed = Vec::from_iter(settings.allow.iter().map(|code| code.trim().to_owned()));
        for code in allowed.iter().filter(|code| !codes::is_refused_only_if_strict(code)) {
            options.allow(code).unwrap_or_else(|error| wrong_usage(error));
        }
        for (name, value) in &settings.limit {
            options.limits.set(name, *value).unwrap_or_else(|error| wrong_usage(error));
        }
        if arguments.after_passes && arguments.emit != Emit::Ir {
            wrong_usage("--after-passes needs --emit ir");
        }
        let asked = settings.target.map(Target::from);
        let host = settings.host.as_ref().map(|name| find_host(name, asked.unwrap_or_default()));
        options.host = host.transpose()?;
        options.target = options.host.as_ref().map(Host::target).or(asked).unwrap_or_default();
        options.separable = settings.separable;
        options.unguarded = settings.unguarded;
        options.source_comments = settings.source_comments;
        options.omit_names = settings.omit_names;
        options.omit_spacing = settings.omit_spacing;
        if asked.is_some_and(|asked| asked != options.target) {
            wrong_usage(format_args!(
                "--target contradicts the host, which is for {}",
                options.target
            ));
        }
        if arguments.emit == Emit::Spirv && options.target != Target::Vulkan {
            wrong_usage("--emit spirv needs --target vulkan, or a host for Vulkan");
        }
        if arguments.emit == Emit::Spirv && cfg!(not(feature = "shaderc")) {
            wrong_usage("--emit spirv needs a build with the feature `shaderc`");
        }
        let mut request = settings.entry.iter().fold(Request::new(), Request::entry);
        if let Some(path) = &settings.state {
            request = request.state(read_settings(path, PipelineState::from_toml)?);
        }
        let threads = arguments.jobs.or_else(|| thread::available_parallelism().ok());
        Ok(Self {
            request,
            cache: OptionalCache::default(),
            options,
            helpers: Result::from_iter(settings.helpers.iter().map(|path| read_helpers(path)))?,
            only_losses: settings.strict.then_some(allowed),
            emit: arguments.emit,
            threads: threads.map_or(1, usize::from),
            #[cfg(feature = "shaderc")]
            compiler: (arguments.emit == Emit::Spirv)
                .then(glslgen::SpirvCompiler::new)
                .transpose()?,
        })
    }

    /// Starts shaderc, if there is a thread to spare and no cache that may make it needless.
    pub fn warm_up(&self, arguments: &Shared) -> bool {
        let is_wanted = self.emit == Emit::Spirv && self.threads > 1 && !arguments.cache.is_on();
        #[cfg(feature = "shaderc")]
        self.compiler.iter().filter(|_| is_wanted).for_each(glslgen::SpirvCompiler::warm_up);
        is_wanted
    }

    pub fn read(&self, shader: &Path) -> io::Result<Vec<u8>> {
        files::read(shader, self.options.limits.input_bytes)
    }

    pub fn translator(&self) -> Translator {
        let mut translator = Translator::new(self.options.clone());
        self.helpers.iter().for_each(|file| translator.add_helpers(file));
        translator
    }

    /// Threads for some tasks, with the stack that `encode` needs.
    pub fn pool(&self, tasks: usize) -> Result<rayon::ThreadPool, Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.min(tasks));
        Ok(pool.stack_size(STACK_BYTES).build()?)
    }

    pub fn is_strict(&self) -> bool {
        self.only_losses.is_some()
    }

    /// Refuses a lossy shader under `--strict`.
    pub fn check_losses(&self, shader: &Shader) -> Result<(), Failure> {
        let Some(allowed) = &self.only_losses else { return Ok(()) };
        let is_refused = |it: &&Diagnostic| it.is_lossy() && !allowed.contains(&it.code().into());
        let losses = Vec::from_iter(shader.diagnostics().iter().filter(is_refused).cloned());
        if losses.is_empty() { Ok(()) } else { Err(Losses(shader.stage(), losses).into()) }
    }

    /// The bytes to write for a shader. The IR is not made from one, so that is for the caller.
    pub fn encode(&self, shader: &Shader) -> Result<Vec<u8>, Failure> {
        #[cfg(feature = "shaderc")]
        if let Some(compiler) = &self.compiler {
            let words = self.cache.compile(compiler, shader)?;
            return Ok(words.into_iter().flat_map(u32::to_le_bytes).collect());
        }
        Ok(match self.emit {
            Emit::Reflection => format!("{:#}\n", json::reflection(shader)).into(),
            _ => shader.glsl().into(),
        })
    }
}

/// A built-in host, or else a file, which is for `target` unless it says otherwise.
pub fn find_host(name: &Path, target: Target) -> Result<Host, Failure> {
    match Host::named(&name.to_string_lossy()) {
        Ok(host) => Ok(host),
        Err(error) if !files::is_standard(name) && matches!(name.try_exists(), Ok(false)) => {
            Err(in_file(name, format!("there is no such file, and {error}")))
        }
        Err(_) => read_settings(name, |text| Host::from_toml_or(text, target)),
    }
}

fn read_settings<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, glslgen::Error>,
) -> Result<T, Failure> {
    parse(&read_text(path)?).map_err(|error| in_file(path, error))
}

fn read_helpers(path: &Path) -> Result<Helpers, Failure> {
    Ok(Helpers::read(&path.file_name().unwrap_or_default().to_string_lossy(), &read_text(path)?)?)
}

fn read_text(path: &Path) -> Result<String, Failure> {
    files::read_text(path).map_err(|error| in_file(path, error))
}
