//! Modules from text, for tests that look inside.

#![allow(dead_code, reason = "which of these are used depends on the features")]

use crate::builder::nesting::Nesting;
use crate::error::Result;
use crate::{Options, Request, Translator, ir};

/// The module as it is written: checked, but with its registers still there.
pub(crate) fn as_written(text: &str) -> Result<ir::Module> {
    let mut m = ir::Module::default();
    super::read(text.as_bytes(), Default::default(), &[], &mut m, &mut Nesting::default())
        .map_err(|error| super::show_line(error, text.as_bytes()))?;
    Ok(m)
}

/// The module as `Translator::read` gives it.
pub(crate) fn prepared(text: &str) -> Result<ir::Module> {
    Ok(Translator::new(Options::default()).read(text.as_bytes())?.ir)
}

/// The module that would be printed as GLSL.
pub(crate) fn after_passes(text: &str, options: &Options) -> Result<ir::Module> {
    let mut translator = Translator::new(options.clone());
    let module = translator.read(text.as_bytes())?;
    translator.lower(&module, &Request::new()).cloned()
}

/// The text of a module that has not been prepared.
pub(crate) fn write(m: &ir::Module) -> String {
    super::write_as(m, false)
}
