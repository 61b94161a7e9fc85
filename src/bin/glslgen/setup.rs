//! From the arguments that `translate` and `link` share to options, a request and output bytes.

use std::fmt::Display;
use std::path::Path;
use std::{io, thread};

use glslgen::builder::Helpers;
use glslgen::{Host, Options, PipelineState, Request, Shader, Target, Translator};

use crate::arguments::{Emit, Shared, wrong_usage};
use crate::{Failure, files, json};

/// glslang recurses over expressions and statements.
const STACK_BYTES: usize = 16 << 20;

pub struct Setup {
    /// With the entry point and the state.
    pub request: Request,
    options: Options,
    helpers: Vec<Helpers>,
    emit: Emit,
    threads: usize,
    #[cfg(feature = "shaderc")]
    compiler: Option<glslgen::SpirvCompiler>,
}

impl Setup {
    /// Reads the host, the state and the helpers. Wrong usage ends the process.
    pub fn new(arguments: &Shared) -> Result<Self, Failure> {
        let mut options = Options::default();
        for code in &arguments.allow {
            options.allow(code.trim()).unwrap_or_else(|error| wrong_usage(error));
        }
        for (name, value) in &arguments.limit {
            options.limits.set(name, *value).unwrap_or_else(|error| wrong_usage(error));
        }
        if arguments.after_passes && arguments.emit != Emit::Ir {
            wrong_usage("--after-passes needs --emit ir");
        }
        let asked = arguments.target.map(Target::from);
        let host = arguments.host.as_ref().map(|name| find_host(name, asked.unwrap_or_default()));
        options.host = host.transpose()?;
        options.target = options.host.as_ref().map(Host::target).or(asked).unwrap_or_default();
        options.separable = arguments.separable;
        options.unguarded = arguments.unguarded;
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
        let mut request = arguments.entry.iter().fold(Request::new(), Request::entry);
        if let Some(path) = &arguments.state {
            request = request.state(read_settings(path, PipelineState::from_toml)?);
        }
        let threads = arguments.jobs.or_else(|| thread::available_parallelism().ok());
        Ok(Self {
            request,
            options,
            helpers: Result::from_iter(arguments.helpers.iter().map(|path| read_helpers(path)))?,
            emit: arguments.emit,
            threads: threads.map_or(1, usize::from),
            #[cfg(feature = "shaderc")]
            compiler: (arguments.emit == Emit::Spirv)
                .then(glslgen::SpirvCompiler::new)
                .transpose()?,
        })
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

    /// The bytes to write for a shader. The IR is not made from one, so that is for the caller.
    pub fn encode(&self, shader: &Shader) -> Result<Vec<u8>, Failure> {
        #[cfg(feature = "shaderc")]
        if let Some(compiler) = &self.compiler {
            return Ok(compiler.compile(shader)?.into_iter().flat_map(u32::to_le_bytes).collect());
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
        Err(error) if matches!(name.try_exists(), Ok(false)) => {
            Err(in_file(name, format_args!("there is no such file, and {error}")))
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

fn in_file(path: &Path, error: impl Display) -> Failure {
    format!("{}: {error}", path.display()).into()
}
