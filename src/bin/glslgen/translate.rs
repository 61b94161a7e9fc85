//! `glslgen translate`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use glslgen::{Diagnostic, Shader, Stage, Translator};
use rayon::prelude::*;

use crate::arguments::{Emit, Shared, Translate, wrong_usage};
use crate::console::Console;
use crate::failure::{Failure, in_file};
use crate::files;
use crate::jobs::{Job, list_jobs, output_folder};
use crate::message::Message;
use crate::setup::Setup;

/// What there is to say about an input that was translated; nothing if only its IR was written.
type Warnings = Option<(Stage, Vec<Diagnostic>)>;

/// What an input was translated to.
enum Product {
    Ir(String),
    Shader(Box<Shader>),
}

/// The inputs that are translated while shaderc starts, and kept until it has.
const MOST_AHEAD: usize = 2048;
/// The most inputs that a thread takes at once, with a new translator. With more, one thread is left
/// alone at the end.
const BATCH: usize = 128;

pub fn run(arguments: &Translate, console: &Console) -> Result<ExitCode, Failure> {
    let shared = &arguments.shared;
    if shared.emit == Emit::Ir && !shared.after_passes {
        if shared.settings.entry.is_some() {
            wrong_usage("the IR as read has every entry point, so --entry needs --after-passes");
        }
        if shared.settings.state.is_some() {
            let text = "the IR as read has no state; --after-passes shows it";
            console.report(&Message::warning(text));
        }
    }
    let folder = output_folder(arguments);
    let mut setup = Setup::new(shared, &arguments.inputs)?;
    let ahead = if folder.is_some() && setup.warm_up(shared) { MOST_AHEAD } else { 0 };
    let jobs = list_jobs(arguments, folder);
    let is_printed = folder.is_none() && jobs[0].output.is_none();
    if shared.emit == Emit::Spirv && is_printed && io::stdout().is_terminal() {
        wrong_usage("SPIR-V is binary, so it needs a file or a pipe: -o PATH");
    }
    setup.cache.open(shared)?;

    let progress = console.progress(jobs.len());
    let make = |translator: &mut Translator, job: &Job| translate(translator, shared, &setup, job);
    let finish = |job: &Job, product: Result<Product, Failure>| {
        let outcome = product.and_then(|product| deliver(product, shared, &setup, job, console));
        progress.inc(1);
        outcome.map_err(|failure| in_file(&job.input, failure))
    };
    let (first, rest) = jobs.split_at(ahead.min(jobs.len()));
    let outcomes: Vec<_> = setup.pool(jobs.len())?.install(|| {
        let made: Vec<_> = first.par_iter().map_init(|| setup.translator(), make).collect();
        let first = first.par_iter().zip(made).with_max_len(1);
        let mut outcomes: Vec<_> = first.map(|(job, product)| finish(job, product)).collect();
        let both = |translator: &mut Translator, job| finish(job, make(translator, job));
        let rest = rest.par_iter().with_max_len(BATCH);
        outcomes.par_extend(rest.map_init(|| setup.translator(), both));
        outcomes
    });
    drop(progress);

    // In the order of the inputs, whichever thread finished first.
    for (job, outcome) in jobs.iter().zip(&outcomes) {
        match outcome {
            Ok(Some((stage, diagnostics))) => console.warn(&job.input, *stage, diagnostics),
            Ok(None) => {}
            Err(failure) => console.fail(failure),
        }
    }
    setup.cache.report(console);
    let refused = outcomes.iter().filter(|outcome| outcome.is_err()).count();
    if folder.is_some() {
        console.summarize("translated", "file", jobs.len() - refused, refused);
    }
    Ok(if refused == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn translate(
    translator: &mut Translator,
    shared: &Shared,
    setup: &Setup,
    job: &Job,
) -> Result<Product, Failure> {
    if let Some(obstacle) = &job.obstacle {
        return Err(obstacle.as_str().into());
    }
    let input = setup.read(&job.input)?;
    Ok(match shared.emit {
        Emit::Ir if shared.after_passes => {
            let module = translator.read(&input)?;
            if setup.is_strict() {
                setup.check_losses(&translator.emit(&module, &setup.request)?)?;
            }
            Product::Ir(translator.emit_ir(&module, &setup.request)?)
        }
        Emit::Ir => Product::Ir(translator.read(&input)?.to_text()),
        _ => {
            let shader = setup.cache.translate(translator, &input, &setup.request)?;
            setup.check_losses(&shader)?;
            Product::Shader(shader.into())
        }
    })
}

fn deliver(
    product: Product,
    shared: &Shared,
    setup: &Setup,
    job: &Job,
    console: &Console,
) -> Result<Warnings, Failure> {
    let (bytes, warnings) = match product {
        Product::Ir(text) => (text.into(), None),
        Product::Shader(shader) => {
            (setup.encode(&shader)?, Some((shader.stage(), shader.diagnostics().to_vec())))
        }
    };
    match (&job.output, shared.emit) {
        (Some(path), _) => files::write(path, &bytes)?,
        (None, Emit::Glsl | Emit::Ir) => console.print_code(&bytes)?,
        (None, _) => console.print(&bytes)?,
    }
    Ok(warnings)
}
