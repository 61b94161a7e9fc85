//! Why a shader was refused.

use std::fmt;

use crate::Stage;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused shader: the cause and, where there is one, the instruction.
///
/// ```
/// use glslgen::{ErrorKind, Options, Translator};
///
/// let text = "glslgen 1\nentry vertex main { gl_Position = nowhere }";
/// let error = Translator::new(Options::default()).translate(text.as_bytes()).unwrap_err();
/// assert_eq!((error.kind(), error.position()), (ErrorKind::Invalid, Some(2)));
/// assert_eq!(format!("{error:?}"), format!("Invalid: {error}"));
/// ```
#[derive(Clone, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

/// This is what `unwrap` and a failing `main` print, so it has the message as people read it.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}{place}{excerpt}")]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Place,
    /// The line of the source, after a line end; or nothing.
    excerpt: String,
    stage: Option<Stage>,
}

#[derive(Debug, Clone)]
struct Place(Option<(String, u32)>, PositionUnit);

/// What the source positions of a module count. Inside the library 0 stands for none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum PositionUnit {
    #[default]
    Word,
    /// A builder's caller gave it. It is kept plus one, since a guest's code can start at 0.
    Address,
    /// A line of text IR, above the bits of its column.
    Line,
}

const COLUMN_BITS: u32 = 10;

impl PositionUnit {
    /// Both count from 1. A column that is too far right is left out.
    pub fn of_text(line: u32, column: usize) -> Option<u32> {
        let column = if column >> COLUMN_BITS == 0 { column as u32 } else { 0 };
        Some(line.checked_mul(1 << COLUMN_BITS)? | column)
    }

    fn column(self, position: u32) -> Option<u32> {
        Some(position % (1 << COLUMN_BITS)).filter(|&column| self == Self::Line && column != 0)
    }

    /// A position as the caller knows it.
    pub fn decode(self, position: u32) -> Option<u32> {
        (position != 0).then(|| match self {
            Self::Word => position,
            Self::Address => position - 1,
            Self::Line => position >> COLUMN_BITS,
        })
    }

    pub fn describe(self, position: u32) -> String {
        match self {
            Self::Word => format!("word {position}"),
            Self::Address => format!("{position:#x}"),
            Self::Line => format!("line {position}"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(Some((instruction, position)), unit) = self else { return Ok(()) };
        let Some(decoded) = unit.decode(*position) else { return write!(f, " (in {instruction})") };
        let at = if instruction.is_empty() { "" } else { " at " };
        write!(f, " ({instruction}{at}{}", unit.describe(decoded))?;
        if let Some(column) = unit.column(*position) {
            write!(f, ", column {column}")?;
        }
        f.write_str(")")
    }
}

/// What kind of refusal an [`Error`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input breaks the rules of its format.
    Invalid,
    /// The input is valid, but the target has no form for it.
    Unsupported,
    /// The input is past a limit of glslgen or of the host.
    Limit,
    /// The request names something that the module does not have.
    Request,
    /// shaderc did not compile the generated text.
    Compile,
    /// The disk cache could not be opened, read or written.
    Cache,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            place: Place(None, PositionUnit::Word),
            excerpt: String::new(),
            stage: None,
        }))
    }

    /// Names the instruction, unless an inner step already has.
    #[cold]
    pub(crate) fn at(mut self, instruction: impl fmt::Display, position: u32) -> Self {
        if self.0.place.0.is_none() && position != 0 {
            self.0.place.0 = Some((instruction.to_string(), position));
        }
        self
    }

    /// Names the call of a builder that failed, whether or not it has a position.
    #[cold]
    pub(crate) fn in_call(mut self, call: &str, position: u32) -> Self {
        self.0.place.0.get_or_insert_with(|| (call.into(), position));
        self.counted_in(PositionUnit::Address)
    }

    pub(crate) fn counted_in(mut self, unit: PositionUnit) -> Self {
        self.0.place.1 = unit;
        self
    }

    /// Names the stage of a pipeline, in the message too unless that has it.
    pub(crate) fn in_stage(mut self, stage: Stage) -> Self {
        if !self.0.message.contains(&format!("{stage} shader")) {
            self.0.message.insert_str(0, &format!("in the {stage} shader: "));
        }
        self.0.stage = Some(stage);
        self
    }

    pub(crate) fn with_excerpt(mut self, excerpt: String) -> Self {
        self.0.excerpt = excerpt;
        self
    }

    /// Calls the instruction by the name that the source has for the one at its position.
    pub(crate) fn in_source_terms(mut self, name_at: impl FnOnce(u32) -> Option<String>) -> Self {
        if let Some((instruction, position)) = &mut self.0.place.0
            && let Some(name) = name_at(*position)
        {
            *instruction = name;
        }
        self
    }

    /// What kind of refusal this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// In [linking](crate::Translator::link), the stage that was being emitted.
    pub fn stage(&self) -> Option<Stage> {
        self.0.stage
    }

    /// Where the instruction at fault starts: for SPIR-V, in 32-bit words from the start of the
    /// file; for text IR, its line, from 1; for a builder, the position that its caller gave.
    pub fn position(&self) -> Option<u32> {
        self.0.place.1.decode(self.0.place.0.as_ref()?.1)
    }

    /// For text IR, the column on that line, in characters from 1.
    pub fn column(&self) -> Option<u32> {
        self.0.place.1.column(self.0.place.0.as_ref()?.1)
    }
}

/// Builds an error of a kind from a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)*))
    };
}

/// Returns an error of a kind.
macro_rules! refuse {
    ($($error:tt)*) => {
        return Err($crate::error::error!($($error)*))
    };
}

/// Returns an `Invalid` error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            $crate::error::refuse!(Invalid, $($message)*);
        }
    };
}

pub(crate) use {ensure, error, refuse};
