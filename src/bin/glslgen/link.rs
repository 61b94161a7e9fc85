//! `glslgen link`.

use std::path::{Path, PathBuf};

use glslgen::{EntryPoint, Module, Stage};
use rayon::prelude::*;

use crate::arguments::{Emit, Link};
use crate::jobs::{Job, refuse_collisions};
use crate::setup::Setup;
use crate::{Failure, files, report};

/// A stage of the pipeline, and the input that has it.
struct Source<'a> {
    stage: Stage,
    path: &'a Path,
    module: &'a Module,
}

pub fn run(arguments: &Link) -> Result<(), Failure> {
    let (shared, setup) = (&arguments.shared, Setup::new(&arguments.shared)?);
    let mut translator = setup.translator();
    let read = |path: &PathBuf| -> Result<_, Failure> {
        let module =
            setup.read(path).map_err(Failure::from).and_then(|it| Ok(translator.read(&it)?));
        module.map_err(|error| format!("{}: {error}", path.display()).into())
    };
    let modules = arguments.inputs.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let sources = choose_stages(&arguments.inputs, &modules, shared.entry.as_deref())?;
    let entries = || sources.iter().map(|it| EntryPoint::new(it.module).stage(it.stage));
    let output =
        |stage: Stage| arguments.output.join([stage.suffix(), shared.emit.suffix()].concat());
    // A generated stage is the doing of the one before it.
    let input = |stage| sources.iter().rfind(|it| it.stage <= stage).unwrap_or(&sources[0]).path;

    let pipeline =
        translator.link(entries(), &setup.request).map_err(|error| blame(&sources, &error))?;
    let shaders = pipeline.shaders();
    let contents: Vec<Vec<u8>> = match shared.emit {
        Emit::Ir => translator
            .link_ir(entries(), &setup.request)?
            .into_iter()
            .map(|it| it.1.into())
            .collect(),
        _ => setup.pool(shaders.len())?.install(|| {
            let encoded = shaders.par_iter().map(|shader| {
                let path = input(shader.stage()).display();
                setup.encode(shader).map_err(|error| format!("{path}: {error}"))
            });
            Result::from_iter(encoded.collect::<Vec<_>>())
        })?,
    };
    refuse_to_replace_inputs(
        arguments,
        shaders.iter().map(|it| (input(it.stage()), output(it.stage()))),
    )?;
    for (shader, bytes) in shaders.iter().zip(contents) {
        let (input, output) = (input(shader.stage()).display(), output(shader.stage()));
        shader.diagnostics().iter().for_each(|it| report(format_args!("warning: {input}: {it}")));
        files::write(&output, &bytes)
            .map_err(|error| format!("cannot write {}: {error}", output.display()))?;
    }
    Ok(())
}

/// An input with several entry points gives those of its graphics stages that no input is there
/// for alone. The result is in the pipeline's order.
fn choose_stages<'a>(
    paths: &'a [PathBuf],
    modules: &'a [Module],
    name: Option<&str>,
) -> Result<Vec<Source<'a>>, Failure> {
    let mut offers = Vec::new();
    for (path, module) in paths.iter().zip(modules) {
        let named = module.entry_points().filter(|entry| name.is_none_or(|name| name == entry.0));
        let mut stages = Vec::from_iter(named.map(|entry| entry.1));
        stages.sort_unstable();
        stages.dedup();
        if stages.len() > 1 {
            stages.retain(|&stage| stage != Stage::Compute);
        }
        if stages.is_empty() {
            let all = Vec::from_iter(module.entry_points().map(|entry| format!("{:?}", entry.0)));
            let (path, name, all) = (path.display(), name.unwrap_or_default(), all.join(", "));
            return Err(
                format!("{path}: there is no entry point {name:?}; the module has {all}").into()
            );
        }
        offers.push((path, module, stages));
    }
    offers.sort_by_key(|offer| offer.2.len());
    let mut sources: Vec<Source<'_>> = Vec::new();
    for (path, module, stages) in offers {
        for &stage in &stages {
            match sources.iter().find(|it| it.stage == stage) {
                None => sources.push(Source { stage, path, module }),
                Some(_) if stages.len() > 1 => {}
                Some(other) => {
                    let (first, second) = (other.path.display(), path.display());
                    return Err(format!("{first} and {second} are both {stage} shaders").into());
                }
            }
        }
    }
    sources.sort_by_key(|source| source.stage);
    Ok(sources)
}

fn blame(sources: &[Source<'_>], error: &glslgen::Error) -> String {
    let is_at_fault = |it: &&Source<'_>| error.stage().is_none_or(|stage| stage == it.stage);
    let mut at_fault = Vec::from_iter(sources.iter().filter(is_at_fault));
    // A generated stage has no input of its own.
    if at_fault.is_empty() {
        at_fault.extend(sources);
    }
    let mut paths = Vec::from_iter(at_fault.iter().map(|it| it.path.display().to_string()));
    paths.dedup();
    format!("{}: {error}", paths.join(", "))
}

fn refuse_to_replace_inputs<'a>(
    arguments: &Link,
    results: impl Iterator<Item = (&'a Path, PathBuf)>,
) -> Result<(), Failure> {
    let job = |input: &Path, output| Job { input: input.into(), output, obstacle: None };
    let results = results.map(|(input, output)| job(input, Some(output)));
    let mut jobs =
        Vec::from_iter(results.chain(arguments.inputs.iter().map(|input| job(input, None))));
    refuse_collisions(&mut jobs, Some(&arguments.output), &arguments.shared);
    match jobs.iter().find_map(|job| Some((job.input.display(), job.obstacle.as_ref()?))) {
        Some((input, obstacle)) => Err(format!("{input}: {obstacle}").into()),
        None => Ok(()),
    }
}
