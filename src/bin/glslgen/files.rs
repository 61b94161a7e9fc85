//! Which files are read, and where and how the results are written.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::arguments::{Shared, Translate, wrong_usage};

pub struct Job {
    pub input: PathBuf,
    /// `None` is standard output.
    pub output: Option<PathBuf>,
    /// Why it cannot be done, if that is clear in advance.
    pub obstacle: Option<String>,
}

pub fn list_jobs(arguments: &Translate) -> Vec<Job> {
    let job = |input: &Path, output| Job { input: input.to_owned(), output, obstacle: None };
    let inside = |folder: &Path, relative: &Path| {
        let mut output = folder.join(relative).into_os_string();
        output.push(arguments.shared.emit.suffix());
        Some(PathBuf::from(output))
    };
    let mut jobs = Vec::new();
    match (&arguments.inputs[..], &arguments.output) {
        ([input], output)
            if !input.is_dir() && !output.as_ref().is_some_and(|output| output.is_dir()) =>
        {
            jobs.push(job(input, output.clone()));
        }
        (_, None) => wrong_usage("several files or a folder need an output folder: -o PATH"),
        (inputs, Some(folder)) => {
            let existing_folder = folder.canonicalize().ok();
            for input in inputs {
                if !input.is_dir() {
                    jobs.push(job(
                        input,
                        inside(folder, input.file_name().unwrap_or_default().as_ref()),
                    ));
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
    refuse_collisions(&mut jobs, &arguments.shared);
    jobs
}

fn is_shader(path: &Path) -> bool {
    let has_magic = || {
        let mut start = [0; 4];
        let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        let spirv = spirv::MAGIC_NUMBER;
        is_read && [spirv.to_le_bytes(), spirv.to_be_bytes(), *b"DXBC"].contains(&start)
    };
    let has_suffix = |suffix| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(suffix));
    path.is_file() && (["spv", "dxbc", "ir"].into_iter().any(has_suffix) || has_magic())
}

/// The file that writing to a path would replace, once its folders have been made.
fn existing_file(path: &Path) -> Option<PathBuf> {
    if !path.components().any(|component| component == Component::ParentDir) {
        return path.canonicalize().ok();
    }
    let mut resolved = std::env::current_dir().ok()?;
    for component in path.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved.canonicalize().ok()
}

/// No result may replace an input or another result.
pub fn refuse_collisions(jobs: &mut [Job], shared: &Shared) {
    let existing: Vec<Option<PathBuf>> =
        jobs.iter().map(|job| existing_file(job.output.as_ref()?)).collect();
    let inputs: HashSet<PathBuf> = match existing.iter().any(Option::is_some) {
        true => jobs
            .iter()
            .map(|job| &job.input)
            .chain(shared.files())
            .flat_map(fs::canonicalize)
            .collect(),
        false => HashSet::new(),
    };
    let mut writers: HashMap<PathBuf, PathBuf> = HashMap::new();
    for (job, existing) in jobs.iter_mut().zip(existing) {
        let Some(output) = &job.output else { continue };
        let first = writers.entry(output.clone()).or_insert_with(|| job.input.clone());
        if existing.is_some_and(|existing| inputs.contains(&existing)) {
            job.obstacle = Some(format!("its output {} is an input", output.display()));
        } else if *first != job.input {
            job.obstacle = Some(format!(
                "its output {} is also that of {}",
                output.display(),
                first.display()
            ));
        }
    }
}

/// Writes a file whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device, a pipe or a link is written through, not replaced.
    if fs::symlink_metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let folder =
        path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref());
    fs::create_dir_all(folder)?;
    // Made by hand so that it gets the usual permissions, not a temporary file's.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// Writes to standard output. A reader that has stopped, such as `head`, is no failure.
pub fn print(bytes: &[u8]) -> Result<(), String> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}"))
        }
        _ => Ok(()),
    }
}
