//! What holds for every shader of a translator.

use std::num::NonZeroU32;

use crate::diagnostic::Code;
use crate::error::error;
use crate::{Error, Host, ShaderLimits, Target, spelling};

/// What holds for every shader of a [`Translator`](crate::Translator).
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// The API that the text is for, unless there is a `host`. The default is OpenGL.
    pub target: Target,
    /// What the driver can do. The default is the target's [portable](Host::portable) host.
    pub host: Option<Host>,
    /// On OpenGL, each stage is linked as a separable program of its own, so `gl_PerVertex` is
    /// redeclared. Leave it off for stages that are linked together.
    pub separable: bool,
    /// Each loop ends once an invocation has made this many passes through it, in all. That keeps
    /// a guest's endless loop from hanging the GPU.
    pub loop_guard: Option<NonZeroU32>,
    /// Reads Direct3D bytecode without the guards that give its results where GLSL defines none:
    /// division by zero, conversions out of range, NaN in `min`, `max` and saturation, and indices
    /// out of range. Only what the shader marks is then `precise`.
    pub unguarded: bool,
    /// Ends each statement's line with a comment that has its
    /// [source position](crate::Shader::source_position), and its file and line if SPIR-V gives them.
    pub source_comments: bool,
    /// Leaves the source's names out of the text. Reflection still has them, beside the new ones.
    /// On OpenGL, plain uniforms and atomic counters keep theirs, by which programs find them.
    pub omit_names: bool,
    /// Leaves out indentation, blank lines, helpers' comments and the spaces that GLSL does not need.
    /// Each statement keeps its line, so a driver's messages still lead to the source.
    pub omit_spacing: bool,
    /// How large a shader may be, and how much it may grow.
    pub limits: ShaderLimits,
    /// A bit for each code.
    pub(crate) allowed: u64,
}

impl Options {
    /// The defaults for a target.
    pub fn new(target: Target) -> Self {
        Self { target, ..Self::default() }
    }

    /// The defaults for a host.
    pub fn for_host(host: Host) -> Self {
        Self { target: host.target, host: Some(host), ..Self::default() }
    }

    /// Accepts a loss that is otherwise an error, by the [code](crate::Diagnostic::code) that the
    /// error names, such as `viewport-dropped`. The shader then has a diagnostic instead.
    pub fn allow(&mut self, code: &str) -> Result<(), Error> {
        let losses = Vec::from_iter(Code::ALL.iter().copied().filter(|row| row.1.needs_consent()));
        let code = spelling::choose(code, &losses)
            .map_err(|hint| error!(Request, "{code:?} is no loss that can be allowed{hint}"))?;
        self.allowed |= 1 << code as u8;
        Ok(())
    }

    pub(crate) fn allows(&self, code: Code) -> bool {
        self.allowed >> code as u8 & 1 != 0
    }
}
