//! Which files are translated, and where each result goes.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::arguments::{Translate, wrong_usage};
use crate::failure::{Failure, in_file};
use crate::files::{self, is_binary_shader, is_standard};
use crate::settings::Settings;

pub struct Job {
    pub input: PathBuf,
    /// `None` is standard output.
    pub output: Option<PathBuf>,
    /// Why it cannot be done, if that is clear in advance.
    pub obstacle: Option<String>,
}

/// The output folder, unless there is one input and it goes to a file or to standard output.
pub fn output_folder(arguments: &Translate) -> Option<&Path> {
    let output = arguments.output.as_deref().filter(|output| !is_standard(output));
    match (&arguments.inputs[..], output) {
        ([input], _) if !is_folder(input) && !output.is_some_and(Path::is_dir) => None,
        (_, None) => wrong_usage("several files or a folder need an output folder: -o PATH"),
        _ => output,
    }
}

fn is_folder(input: &Path) -> bool {
    !is_standard(input) && input.is_dir()
}

pub fn list_jobs(arguments: &Translate, output_folder: Option<&Path>) -> Vec<Job> {
    let job = |input: &Path, output| Job { input: input.to_owned(), output, obstacle: None };
    let inside = |folder: &Path, relative: &Path| {
        let mut output = folder.join(relative).into_os_string();
        output.push(arguments.shared.emit.suffix());
        Some(PathBuf::from(output))
    };
    let mut jobs = Vec::new();
    match output_folder {
        None => {
            let output = arguments.output.clone().filter(|output| !is_standard(output));
            jobs.push(job(&arguments.inputs[0], output));
        }
        Some(folder) => {
            let existing_folder = folder.canonicalize().ok();
            for input in &arguments.inputs {
                if !is_folder(input) {
                    let name = if is_standard(input) { "stdin".as_ref() } else { input.as_path() };
                    let name = name.file_name().unwrap_or_default();
                    jobs.push(job(input, inside(folder, name.as_ref())));
                    continue;
                }
                let found_before = jobs.len();
                // The results of an earlier run are no inputs.
                let is_output = |entry: &walkdir::DirEntry| {
                    entry.depth() > 0
                        && entry.file_type().is_dir()
                        && entry.path().canonicalize().ok() == existing_folder
                };
                for entry in WalkDir::new(input)
                    .sort_by_file_name()
                    .into_iter()
                    .filter_entry(|entry| !is_output(entry))
                {
                    match entry {
                        Ok(entry) if !is_shader(entry.path()) => {}
                        Ok(entry) => jobs.push(job(
                            entry.path(),
                            inside(
                                folder,
                                entry.path().strip_prefix(input).unwrap_or(entry.path()),
                            ),
                        )),
                        Err(error) => {
                            jobs.push(Job { obstacle: Some(error.to_string()), ..job(input, None) })
                        }
                    }
                }
                if jobs.len() == found_before {
                    jobs.push(Job {
                        obstacle: Some("the folder has no SPIR-V, DXBC or text IR file".into()),
                        ..job(input, None)
                    });
                }
            }
        }
    }
    refuse_collisions(&mut jobs, output_folder, &arguments.shared.settings);
    jobs
}

fn is_shader(path: &Path) -> bool {
    let has_magic = || {
        let mut start = [0; 4];
        let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        is_read && is_binary_shader(&start)
    };
    let has_suffix = |suffix| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(suffix));
    path.is_file() && (["spv", "dxbc", "ir"].into_iter().any(has_suffix) || has_magic())
}

/// Where a path leads, once its folders have been made.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let mut resolved = std::env::current_dir().unwrap_or_default();
        for component in path.components() {
            if component == Component::ParentDir {
                resolved.pop();
            } else {
                resolved.push(component);
                resolved = existing_or(resolved);
            }
        }
        resolved
    })
}

/// Where the system tells which file standard input is, that file is an input too.
fn resolved_input(path: &Path) -> PathBuf {
    if is_standard(path) { existing_or("/dev/stdin".into()) } else { resolved(path) }
}

/// The names in an output folder come from the inputs, so none may be a link, a device or a pipe.
fn way_out(folder: &Path, output: &Path) -> Option<PathBuf> {
    let mut inside = output.ancestors().take_while(|&path| path != folder);
    let is_special = |it: fs::Metadata| !it.is_file() && !it.is_dir();
    inside.find(|path| fs::symlink_metadata(path).is_ok_and(is_special)).map(Path::to_owned)
}

/// No result may leave the output folder, if there is one, or replace an input or another result.
/// Of two that collide neither is written, so that their order does not matter.
fn refuse_collisions(jobs: &mut [Job], folder: Option<&Path>, settings: &Settings) {
    let sources = Vec::from_iter(jobs.iter().map(|job| resolved_input(&job.input)));
    let inputs = HashSet::<PathBuf>::from_iter(
        settings.files().map(|it| resolved_input(it)).chain(sources.clone()),
    );
    let real_folder = folder.map(resolved);
    let mut outputs = Vec::new();
    for (index, job) in jobs.iter_mut().enumerate() {
        let Some(output) = &job.output else { continue };
        let inside = folder.and_then(|it| output.strip_prefix(it).ok()).zip(real_folder.as_deref());
        let exit = inside.and_then(|(name, folder)| way_out(folder, &folder.join(name)));
        let target = match inside {
            Some((name, folder)) if exit.is_none() => existing_or(folder.join(name)),
            _ => resolved(output),
        };
        if inputs.contains(&target) {
            job.obstacle = Some(format!("its output {} is an input", output.display()));
        } else if let Some(exit) = exit {
            job.obstacle = Some(format!(
                "{} is a link or a device, and could lead out of the output folder",
                exit.display()
            ));
        } else {
            outputs.push((target, &sources[index], index));
        }
    }
    // A file sorts right before what would need it to be a folder.
    outputs.sort();
    let mut rest = &outputs[..];
    while let Some((first, ..)) = rest.first() {
        let group;
        (group, rest) = rest.split_at(rest.iter().take_while(|it| it.0.starts_with(first)).count());
        for own in group {
            let other = [&group[0], &group[group.len() - 1]].into_iter().find(|it| it.1 != own.1);
            if let Some(other) = other.map(|it| files::name(&jobs[it.2].input)) {
                let output = jobs[own.2].output.clone().unwrap_or_default();
                jobs[own.2].obstacle =
                    Some(format!("its output {} collides with that of {other}", output.display()));
            }
        }
    }
}

/// The same for a run that writes all of its results or none. Each comes with its input.
pub fn check_outputs<'a>(
    results: impl IntoIterator<Item = (&'a Path, PathBuf)>,
    inputs: &[PathBuf],
    folder: Option<&Path>,
    settings: &Settings,
) -> Result<(), Failure> {
    let job = |input: &Path, output| Job { input: input.into(), output, obstacle: None };
    let results = results.into_iter().map(|(input, output)| job(input, Some(output)));
    let mut jobs = Vec::from_iter(results.chain(inputs.iter().map(|input| job(input, None))));
    refuse_collisions(&mut jobs, folder, settings);
    match jobs.into_iter().find_map(|job| Some((job.input, job.obstacle?))) {
        Some((input, obstacle)) => Err(in_file(&input, obstacle)),
        None => Ok(()),
    }
}

/// On a file system that ignores letter case, an existing file may be spelled otherwise.
fn existing_or(path: PathBuf) -> PathBuf {
    path.canonicalize().unwrap_or(path)
}
