//! `glslgen translate`.

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{fmt, fs, thread};

use glslgen::builder::Helpers;
use glslgen::{Diagnostic, Options, Request, Shader, Translator};
use rayon::prelude::*;

use crate::arguments::{Emit, Target, Translate, wrong_usage};
use crate::files::{self, Job};
use crate::json;

type Failure = Box<dyn Error + Send + Sync>;
/// The bytes to write, and the warnings.
type Output = Result<(Vec<u8>, Vec<Diagnostic>), Failure>;
/// Turns an input into its output.
type Converter = Box<dyn Fn(&mut Translator, &[u8]) -> Output + Sync>;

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
    let convert = converter(arguments)?;
    let helpers = arguments.helpers.iter().map(|path| read_helpers(path));
    let helpers = helpers.collect::<Result<Vec<_>, _>>()?;
    let new_translator = || {
        let mut translator = Translator::new(options.clone());
        helpers.iter().for_each(|file| translator.add_helpers(file));
        translator
    };
    let jobs = files::list_jobs(arguments);
    let threads =
        arguments.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.min(jobs.len()))
        .stack_size(STACK_BYTES)
        .build()?;
    let translate =
        |translator: &mut Translator, job: &Job| translate_one(translator, &convert, job);
    let outcomes: Vec<_> =
        pool.install(|| jobs.par_iter().map_init(new_translator, translate).collect());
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

fn read_helpers(path: &Path) -> Result<Helpers, Failure> {
    let source =
        fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(Helpers::read(&path.file_name().unwrap_or_default().to_string_lossy(), &source)?)
}

fn converter(arguments: &Translate) -> Result<Converter, Failure> {
    let request = arguments.entry.iter().fold(Request::new(), Request::entry);
    Ok(match arguments.emit {
        Emit::Ir if arguments.after_passes => Box::new(move |translator, input| {
            let module = translator.read(input)?;
            Ok((translator.emit_ir(&module, &request)?.into(), Vec::new()))
        }),
        _ if arguments.after_passes => wrong_usage("--after-passes needs --emit ir"),
        Emit::Ir if arguments.entry.is_some() => {
            wrong_usage("the IR as read has every entry point, so --entry needs --after-passes")
        }
        Emit::Ir => {
            Box::new(|translator, input| Ok((translator.read(input)?.to_text().into(), Vec::new())))
        }
        Emit::Glsl => encoding(request, |shader| Ok(shader.glsl().into())),
        Emit::Reflection => {
            encoding(request, |shader| Ok(format!("{:#}\n", json::reflection(shader)).into()))
        }
        Emit::Spirv if arguments.target != Target::Vulkan => {
            wrong_usage("--emit spirv needs --target vulkan")
        }
        #[cfg(not(feature = "shaderc"))]
        Emit::Spirv => wrong_usage("--emit spirv needs a build with the feature `shaderc`"),
        #[cfg(feature = "shaderc")]
        Emit::Spirv => {
            let compiler = glslgen::SpirvCompiler::new()?;
            encoding(request, move |shader| {
                Ok(compiler.compile(shader)?.into_iter().flat_map(u32::to_le_bytes).collect())
            })
        }
    })
}

/// Translates an input, and makes the output from its shader.
fn encoding(
    request: Request,
    encode: impl Fn(&Shader) -> Result<Vec<u8>, Failure> + Sync + 'static,
) -> Converter {
    Box::new(move |translator, input| {
        let shader = translator.translate_with(input, &request)?;
        Ok((encode(&shader)?, shader.diagnostics().to_vec()))
    })
}

fn translate_one(
    translator: &mut Translator,
    convert: &Converter,
    job: &Job,
) -> Result<Vec<Diagnostic>, Failure> {
    if let Some(obstacle) = &job.obstacle {
        return Err(obstacle.as_str().into());
    }
    let (bytes, diagnostics) = convert(translator, &fs::read(&job.input)?)?;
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
    Ok(diagnostics)
}
