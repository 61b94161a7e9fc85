//! Why a run, or one input, failed. The parts stay apart for the messages in JSON.

use std::error::Error;
use std::path::Path;

use glslgen::{Diagnostic, Stage};

use crate::files;

pub type Failure = Box<dyn Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[error("{input}: {cause}")]
pub struct InFile {
    pub input: String,
    pub cause: Failure,
}

/// What `--strict` refuses.
#[derive(Debug, thiserror::Error)]
#[error("the {0} shader is lossy")]
pub struct Losses(pub Stage, pub Vec<Diagnostic>);

pub fn in_file(path: &Path, cause: impl Into<Failure>) -> Failure {
    in_files(&[path], cause)
}

pub fn in_files(paths: &[&Path], cause: impl Into<Failure>) -> Failure {
    let input = Vec::from_iter(paths.iter().map(|path| files::name(path))).join(", ");
    InFile { input, cause: cause.into() }.into()
}
