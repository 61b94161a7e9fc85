//! `glslgen translate`.

use std::process::ExitCode;

use glslgen::{Diagnostic, Translator};
use rayon::prelude::*;

use crate::arguments::{Emit, Shared, Translate, wrong_usage};
use crate::jobs::{Job, list_jobs};
use crate::setup::Setup;
use crate::{Failure, files, report};

pub fn run(arguments: &Translate) -> Result<ExitCode, Failure> {
    let shared = &arguments.shared;
    if shared.emit == Emit::Ir && !shared.after_passes {
        if shared.entry.is_some() {
            wrong_usage("the IR as read has every entry point, so --entry needs --after-passes");
        }
        if shared.state.is_some() {
            report(format_args!("warning: the IR as read has no state; --after-passes shows it"));
        }
    }
    let jobs = list_jobs(arguments);
    let setup = Setup::new(shared)?;
    let translate =
        |translator: &mut Translator, job: &Job| translate_one(translator, shared, &setup, job);
    let outcomes: Vec<_> = setup
        .pool(jobs.len())?
        .install(|| jobs.par_iter().map_init(|| setup.translator(), translate).collect());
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
    Ok(if outcomes.iter().all(Result::is_ok) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn translate_one(
    translator: &mut Translator,
    shared: &Shared,
    setup: &Setup,
    job: &Job,
) -> Result<Vec<Diagnostic>, Failure> {
    if let Some(obstacle) = &job.obstacle {
        return Err(obstacle.as_str().into());
    }
    let input = setup.read(&job.input)?;
    let (bytes, diagnostics) = match shared.emit {
        Emit::Ir if shared.after_passes => {
            let module = translator.read(&input)?;
            (translator.emit_ir(&module, &setup.request)?.into(), Vec::new())
        }
        Emit::Ir => (translator.read(&input)?.to_text().into(), Vec::new()),
        _ => {
            let shader = translator.translate_with(&input, &setup.request)?;
            (setup.encode(&shader)?, shader.diagnostics().to_vec())
        }
    };
    match &job.output {
        Some(path) => files::write(path, &bytes)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?,
        None => files::print(&bytes)?,
    }
    Ok(diagnostics)
}
