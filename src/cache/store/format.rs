//! The file: an SQLite database whose rows carry checksums, since SQLite has none of its own.
//! `docs/cache.md` describes it. Every later release must read its `entries` and `states`.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags, Row, TransactionBehavior, params_from_iter};

use super::fault::{Fault, Result};
use crate::cache::key::Digest;

const VERSION: i64 = 1;
/// Another format has another name. So whatever else this file holds is damage, and may go.
pub(super) const FILE_NAME: &str = "glslgen-cache-1.sqlite";
/// How long to wait for another process's write.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);

/// A log that is synchronised only when it is folded in can lose the last writes to a power cut,
/// but stays whole.
const SETTINGS: &str = "PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304;
    PRAGMA foreign_keys = ON; PRAGMA cell_size_check = ON; PRAGMA trusted_schema = OFF";

/// A table whose first `N` columns are bytes, followed by their checksum.
pub(super) struct Table<const N: usize> {
    pub name: &'static str,
    insertion: &'static str,
}

pub(super) const ENTRIES: Table<3> = Table {
    name: "entries",
    insertion: "INSERT INTO entries VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT DO UPDATE SET key = ?2, payload = ?3, checksum = ?4",
};
pub(super) const STATES: Table<2> = Table {
    name: "states",
    insertion: "INSERT INTO states VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET state = ?2",
};
pub(super) const OUTPUTS: Table<5> =
    Table { name: "outputs", insertion: "INSERT INTO outputs VALUES (?, ?, ?, ?, ?, ?, NULL)" };

impl<const N: usize> Table<N> {
    pub fn insert(&self, connection: &Connection, columns: [&[u8]; N]) -> Result<()> {
        let checksum = checksum(&columns);
        let values = params_from_iter(columns.into_iter().chain([&checksum[..]]));
        connection.prepare_cached(self.insertion)?.execute(values)?;
        Ok(())
    }

    /// The columns of a row from `SELECT *`, unless they are damaged.
    pub fn check<'a>(&self, row: &'a Row<'_>) -> Option<[&'a [u8]; N]> {
        let column = |index: usize| row.get_ref(index).ok()?.as_blob().ok();
        let mut columns = [&[][..]; N];
        for (index, bytes) in columns.iter_mut().enumerate() {
            *bytes = column(index)?;
        }
        (column(N)? == checksum(&columns)).then_some(columns)
    }
}

fn checksum(columns: &[&[u8]]) -> Digest {
    let mut hasher = blake3::Hasher::new();
    for column in columns {
        hasher.update(&(column.len() as u64).to_le_bytes()).update(column);
    }
    hasher.finalize().into()
}

/// Opens the file without reading any of it.
pub(super) fn open(path: &Path) -> Result<Connection> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
    connection.busy_timeout(PATIENCE)?;
    Ok(connection)
}

/// Opens the file for use, and makes it if it is missing.
pub(super) fn connect(path: &Path) -> Result<Connection> {
    let (mut connection, start) = (open(path)?, Instant::now());
    loop {
        match set_up(&mut connection) {
            // SQLite does not wait by itself when two processes turn the log on at once.
            Err(fault) if fault.is_busy() && start.elapsed() < PATIENCE => {
                thread::sleep(Duration::from_millis(2));
            }
            outcome => return outcome.map(|()| connection),
        }
    }
}

fn set_up(connection: &mut Connection) -> Result<()> {
    connection.execute_batch(SETTINGS)?;
    if number(connection, "PRAGMA user_version")? != VERSION {
        create(connection)?;
    }
    Ok(connection.pragma_update(None, "journal_mode", "WAL")?)
}

pub(super) fn create(connection: &mut Connection) -> Result<()> {
    connection.execute_batch("PRAGMA page_size = 4096; PRAGMA auto_vacuum = FULL")?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let tables = number(&transaction, "SELECT count(*) FROM sqlite_schema")?;
    match (number(&transaction, "PRAGMA user_version")?, tables) {
        (0, 0) => {
            transaction.execute_batch(include_str!("schema.sql"))?;
            transaction.pragma_update(None, "user_version", VERSION)?;
            Ok(transaction.commit()?)
        }
        // Another process was faster.
        (VERSION, _) => Ok(()),
        _ => Err(Fault::Damaged("it has another version than its name says")),
    }
}

pub(super) fn number(connection: &Connection, query: &str) -> Result<i64> {
    Ok(connection.prepare_cached(query)?.query_row([], |row| row.get(0))?)
}
