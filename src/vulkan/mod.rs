//! From text to SPIR-V, through shaderc.

mod glslang;
mod lengths;
mod recent;

use std::fmt::{self, Write};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};

use crate::error::{Result, error, refuse};
use crate::{Error, Host, Shader, Stage, Target};
use glslang::{FILE_NAME, Failure, Source};
use recent::Recent;

/// Compiles shaders that were translated for Vulkan to SPIR-V.
///
/// The first compilation in a process takes over 100 ms, and that is paid again whenever the last
/// compiler has been dropped. So keep one, and [warm it up](Self::warm_up) early. All threads can
/// share it. It remembers up to 16 MiB of its latest results, and compiles equal text once.
///
/// ```
/// use glslgen::{Options, SpirvCompiler, Target, Translator};
///
/// let compiler = SpirvCompiler::new()?;
/// compiler.warm_up();
/// let bytes = std::fs::read("examples/shaders/lit.frag.spv")?;
/// let shader = Translator::new(Options::new(Target::Vulkan)).translate(&bytes)?;
/// let words = compiler.compile(&shader)?;
/// assert_eq!(words[0], 0x0723_0203);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SpirvCompiler {
    shaderc: Arc<shaderc::Compiler>,
    recent: Recent,
    warming: OnceLock<Option<JoinHandle<()>>>,
}

impl SpirvCompiler {
    /// Starts the compiler.
    pub fn new() -> Result<Self, Error> {
        let shaderc = shaderc::Compiler::new()
            .map_err(|cause| error!(Compile, "shaderc did not start: {cause}"))?;
        Ok(Self { shaderc: Arc::new(shaderc), recent: Recent::default(), warming: OnceLock::new() })
    }

    /// Pays for the first compilation on another thread, and returns at once. A compilation that
    /// starts meanwhile waits for what is left, and so does dropping the compiler. Further calls do
    /// nothing.
    pub fn warm_up(&self) {
        self.warming.get_or_init(|| {
            let (shaderc, version) =
                (self.shaderc.clone(), Host::portable(Target::Vulkan).glsl_version);
            let text = format!("#version {version}\nvoid main() {{}}\n");
            let source = Source { text, stage: Stage::Vertex, needs_vulkan_1_2: false };
            let work = move || drop(glslang::compile(&shaderc, &source));
            // Without a thread, the first shader pays as it would have.
            thread::Builder::new().name("shaderc warm-up".into()).spawn(work).ok()
        });
    }

    /// The SPIR-V words, for the oldest Vulkan from 1.1 up that has the features which the source
    /// used, and never for a newer one than the host's.
    pub fn compile(&self, shader: &Shader) -> Result<Vec<u32>, Error> {
        if shader.target() != Target::Vulkan {
            refuse!(
                Request,
                "only a shader that was translated for Vulkan can be compiled to SPIR-V"
            );
        }
        let source = Source {
            text: shader.glsl().into(),
            stage: shader.stage(),
            needs_vulkan_1_2: shader.reflection.vulkan_minor >= 2,
        };
        let outcome =
            self.recent.get_or_compile(source, |source| glslang::compile(&self.shaderc, source));
        outcome.map_err(|failure| match failure {
            Failure::Rejected(log) => error!(Compile, "{}", explain(shader, &log)),
            Failure::Other(cause) => error!(Compile, "shaderc failed: {cause}"),
        })
    }
}

/// A process that ended while glslang was at work would free its tables under it.
impl Drop for SpirvCompiler {
    fn drop(&mut self) {
        if let Some(thread) = self.warming.take().flatten() {
            drop(thread.join());
        }
    }
}

impl fmt::Debug for SpirvCompiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SpirvCompiler")
    }
}

/// shaderc's first error, with the generated line that it names.
fn explain(shader: &Shader, log: &str) -> String {
    let first = log.lines().find(|line| line.contains("error")).unwrap_or(log);
    let located = first
        .strip_prefix(FILE_NAME)
        .and_then(|rest| rest.strip_prefix(':')?.split_once(": error: "));
    let Some((Ok(number), cause)) = located.map(|(number, cause)| (number.parse::<usize>(), cause))
    else {
        return format!("shaderc rejects the generated text: {}", log.trim());
    };
    let mut message = format!("shaderc rejects line {number} of the generated text: {cause}");
    if let Some(position) = shader.source_position(number) {
        let _ = write!(message, " (from {})", shader.position_unit.describe(position));
    }
    let line = shader.glsl().lines().nth(number.saturating_sub(1)).unwrap_or_default();
    let _ = write!(message, "\n{number:5} | {line}");
    message
}
