//! The stages of a pipeline, and which input each comes from.

use std::path::{Path, PathBuf};

use glslgen::{EntryPoint, Module, Stage, Translator};

use crate::failure::{Failure, in_file, in_files};
use crate::files;
use crate::setup::Setup;

/// A stage of the pipeline, and the input that has it.
struct Source<'a> {
    stage: Stage,
    path: &'a Path,
    module: &'a Module,
}

/// In the pipeline's order.
pub struct Stages<'a>(Vec<Source<'a>>);

pub fn read_modules(
    paths: &[PathBuf],
    setup: &Setup,
    translator: &mut Translator,
) -> Result<Vec<Module>, Failure> {
    let mut read = |path: &Path| -> Result<_, Failure> { Ok(translator.read(&setup.read(path)?)?) };
    paths.iter().map(|path| read(path).map_err(|error| in_file(path, error))).collect()
}

impl<'a> Stages<'a> {
    pub fn new(
        paths: &'a [PathBuf],
        modules: &'a [Module],
        entry: Option<&str>,
    ) -> Result<Self, Failure> {
        choose(paths, modules, entry).map(Self)
    }

    pub fn entry_points(&self) -> impl Iterator<Item = EntryPoint<'a>> {
        self.0.iter().map(|it| EntryPoint::new(it.module).stage(it.stage))
    }

    /// What each of the entry points is called.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|it| files::name(it.path))
    }

    /// A generated stage is the doing of the one before it.
    pub fn input(&self, stage: Stage) -> &'a Path {
        self.0.iter().rfind(|it| it.stage <= stage).unwrap_or(&self.0[0]).path
    }

    pub fn blame(&self, error: glslgen::Error) -> Failure {
        let is_at_fault = |it: &&Source<'_>| error.stage().is_none_or(|stage| stage == it.stage);
        let mut at_fault = Vec::from_iter(self.0.iter().filter(is_at_fault).map(|it| it.path));
        // A generated stage has no input of its own.
        if at_fault.is_empty() {
            at_fault.extend(self.0.iter().map(|it| it.path));
        }
        at_fault.dedup();
        in_files(&at_fault, error)
    }
}

/// An input with several entry points gives those of its graphics stages that no input is there
/// for alone. The result is in the pipeline's order.
fn choose<'a>(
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
            let (name, all) = (name.unwrap_or_default(), all.join(", "));
            let cause = format!("there is no entry point {name:?}; the module has {all}");
            return Err(in_file(path, cause));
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
                    let (first, second) = (files::name(other.path), files::name(path));
                    return Err(format!("{first} and {second} are both {stage} shaders").into());
                }
            }
        }
    }
    sources.sort_by_key(|source| source.stage);
    Ok(sources)
}
