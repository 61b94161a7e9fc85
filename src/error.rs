//! Why a shader was refused.

use std::fmt;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused shader: the cause and, where there is one, the instruction.
#[derive(Debug, Clone, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}{place}")]
struct Details {
    kind: ErrorKind,
    message: String,
    place: Place,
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
}

impl PositionUnit {
    /// A position as the caller knows it.
    pub fn decode(self, position: u32) -> Option<u32> {
        (position != 0).then(|| position - u32::from(self == Self::Address))
    }

    pub fn describe(self, position: u32) -> String {
        match self {
            Self::Word => format!("word {position}"),
            Self::Address => format!("{position:#x}"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some((instruction, position)) => match self.1.decode(*position) {
                Some(position) => write!(f, " ({instruction} at {})", self.1.describe(position)),
                None => write!(f, " (in {instruction})"),
            },
            None => Ok(()),
        }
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
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            place: Place(None, PositionUnit::Word),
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

    /// Where the instruction at fault starts: for SPIR-V, in 32-bit words from the start of the
    /// file; for a builder, the position that its caller gave.
    pub fn position(&self) -> Option<u32> {
        self.0.place.1.decode(self.0.place.0.as_ref()?.1)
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
