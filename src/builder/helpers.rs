//! Functions that a user wrote in GLSL.

use std::sync::Arc;

use super::{Builder, Operand, Value};
use crate::Error;
use crate::ir::{self, HelperFile, Passing};

/// A file of GLSL functions, read once for any number of shaders.
///
/// ```
/// use glslgen::builder::{Builder, Helpers, Type};
///
/// let helpers = Helpers::read("mine.glsl", "float twice(float x) { return 2.0 * x; }")?;
/// let b = Builder::new(glslgen::Stage::Fragment);
/// b.add_helpers(&helpers);
/// b.set(b.output(0, Type::FLOAT), b.call_helper("twice", &[b.input(0, Type::FLOAT).into()]));
/// let module = b.finish()?;
/// # Ok::<(), glslgen::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Helpers(pub(crate) Arc<HelperFile>);

impl Helpers {
    /// Reads a file's text. `name` is for messages. It needs the feature `user-helpers`.
    pub fn read(name: &str, source: &str) -> Result<Self, Error> {
        HelperFile::read(name, source).map(Self)
    }
}

impl Builder {
    /// Lets the shader [call](Self::call_helper) the functions of a file. Only those that it
    /// calls are printed.
    pub fn add_helpers(&self, helpers: &Helpers) {
        self.0.borrow_mut().m.add_helpers(&helpers.0);
    }

    /// Calls a helper. Registers and numbers take the types of the first overload that the other
    /// arguments fit. An `out` or `inout` parameter takes a variable or a register.
    pub fn call_helper(&self, name: &str, arguments: &[Operand]) -> Value {
        self.compute("call_helper", |s| {
            let fits = |(&argument, &(ty, passing)): (&Operand, &(ir::Type, Passing))| {
                s.could_be(argument, ty) && (passing == Passing::In || argument.is_place())
            };
            let overload = s.m.helper_signatures(name).find(|signature| {
                signature.params.len() == arguments.len()
                    && arguments.iter().zip(&signature.params).all(fits)
            });
            let Some(params) = overload.map(|signature| signature.params.clone()) else {
                let args = arguments.iter().map(|&argument| s.any_value(argument));
                let args = args.collect::<Result<Vec<_>, _>>()?;
                return s.m.refuse_helper_call(name, &args);
            };
            s.pass(arguments, &params, |m, args| m.call_helper(name, args))
        })
    }
}
