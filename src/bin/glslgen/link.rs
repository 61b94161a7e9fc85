//! `glslgen link`.

use crate::Failure;
use crate::arguments::Link;
use crate::setup::Setup;

pub fn run(arguments: &Link) -> Result<(), Failure> {
    Setup::new(&arguments.shared)?;
    Err("linking is not built yet".into())
}
