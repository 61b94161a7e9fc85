//! `glslgen translate`.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::{fmt, fs, thread};

use glslgen::{Options, Request, Shader, Translator};
use rayon::prelude::*;

use crate::arguments::{Emit, Target, Translate, wrong_usage};
use crate::files::{self, Job};
use crate::json;

type Failure = Box<dyn Error + Send + Sync>;
/// Turns a shader into the bytes to write.
type Encoder = Box<dyn Fn(&Shader) -> Result<Vec<u8>, Failure> + Sync>;

/// glslang recurses over expressions and statements.
const STACK_BYTES: usize = 16 << 20;

pub fn run(arguments: &Translate) -> ExitCode {
    match translate_all(arguments) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(failure) => {
            report(format_args!("error: {failure}"));
            ExitCode::FAILURE
        }
    }
}

/// There is nowhere to report that standard error is closed.
fn report(message: fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr().lock(), "{message}");
}

/// Returns whether every input was translated.
fn translate_all(arguments: &Translate) -> Result<bool, Failure> {
    let mut options = Options::new(match arguments.target {
        Target::Opengl => glslgen::Target::OpenGl,
        Target::Vulkan => glslgen::Target::Vulkan,
    });
    options.separable = arguments.separable;
    let request = arguments.entry.iter().fold(Request::new(), Request::entry);
    let encode = encoder(arguments)?;
    let jobs = files::list_jobs(arguments);
    let threads =
        arguments.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.min(jobs.len()))
        .stack_size(STACK_BYTES)
        .build()?;
    let translate =
        |translator: &mut Translator, job: &Job| translate_one(translator, &request, &encode, job);
    let outcomes: Vec<_> = pool.install(|| {
        jobs.par_iter().map_init(|| Translator::new(options.clone()), translate).collect()
    });
    // In the order of the inputs, whichever thread finished first.
    for (job, outcome) in jobs.iter().zip(&outcomes) {
        let input = job.input.display();
        match outcome {
            Ok(diagnostics) => diagnostics
                .iter()
                .for_each(|diagnostic| report(format_args!("warning: {input}: {diagnostic}"))),
            Err(failure) => report(format_args!("error: {input}: {failure}")),
        }
    }
    Ok(outcomes.iter().all(Result::is_ok))
}

fn encoder(arguments: &Translate) -> Result<Encoder, Failure> {
    Ok(match arguments.emit {
        Emit::Glsl => Box::new(|shader| Ok(shader.glsl().into())),
        Emit::Reflection => {
            Box::new(|shader| Ok(format!("{:#}\n", json::reflection(shader)).into()))
        }
        Emit::Spirv if arguments.target != Target::Vulkan => {
            wrong_usage("--emit spirv needs --target vulkan")
        }
        #[cfg(not(feature = "shaderc"))]
        Emit::Spirv => wrong_usage("--emit spirv needs a build with the feature `shaderc`"),
        #[cfg(feature = "shaderc")]
        Emit::Spirv => {
            let compiler = glslgen::SpirvCompiler::new()?;
            Box::new(move |shader| {
                Ok(compiler.compile(shader)?.into_iter().flat_map(u32::to_le_bytes).collect())
            })
        }
    })
}

fn translate_one(
    translator: &mut Translator,
    request: &Request,
    encode: &Encoder,
    job: &Job,
) -> Result<Vec<glslgen::Diagnostic>, Failure> {
    if let Some(obstacle) = &job.obstacle {
        return Err(obstacle.as_str().into());
    }
    let shader = translator.translate_with(&fs::read(&job.input)?, request)?;
    let bytes = encode(&shader)?;
    match &job.output {
        Some(path) => files::write(path, &bytes)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?,
        None => match io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                return Err(format!("cannot write the output: {error}").into());
            }
            _ => {}
        },
    }
    Ok(shader.diagnostics().to_vec())
}
