//! Why the file could not be read or written.

use rusqlite::ErrorCode;

pub(super) type Result<T, E = Fault> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("{0}")]
    Damaged(&'static str),
    #[error("a shader does not fit the limit of {0} bytes beside the keys and payloads")]
    NoRoom(u64),
}

impl Fault {
    pub fn is_busy(&self) -> bool {
        matches!(self, Self::Sqlite(it) if it.sqlite_error_code() == Some(ErrorCode::DatabaseBusy))
    }

    /// It lies in the file's contents, not in the disk or in another process.
    pub fn is_damage(&self) -> bool {
        use ErrorCode::*;
        match self {
            // A changed schema makes statements wrong, and a changed header can forbid writing.
            Self::Sqlite(error) => error.sqlite_error_code().is_none_or(|code| {
                matches!(
                    code,
                    DatabaseCorrupt | NotADatabase | ConstraintViolation | ReadOnly | Unknown
                )
            }),
            Self::Damaged(_) => true,
            Self::NoRoom(_) => false,
        }
    }
}
