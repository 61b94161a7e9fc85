//! Rebuilds a damaged file from its sound rows.
//!
//! They are gathered in a temporary database, which then replaces the file's pages in one
//! transaction. So other processes can keep the file open, and a kill on the way loses nothing.

use std::path::Path;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_RESET_DATABASE;
use rusqlite::{Connection, ffi};

use super::fault::Result;
use super::format::{self, ENTRIES, OUTPUTS, STATES, Table};

/// How many rows in a row may be out of reach before the rest of a table is given up.
const LONGEST_GAP: u32 = 1 << 14;

/// A shader whose key or states are lost must miss, so that the caller gives them again.
const REMOVE_ORPHANS: &str = "
    DELETE FROM states WHERE owner NOT IN (SELECT owner FROM entries);
    DELETE FROM outputs WHERE owner != x'' AND owner NOT IN (SELECT owner FROM states);
    INSERT INTO uses SELECT id, id FROM outputs";

pub(super) fn rebuild(path: &Path) -> Result<()> {
    let mut damaged = format::open(path)?;
    // With this SQLite reads a file that is cut short, or whose schema is broken in part.
    damaged.pragma_update(None, "writable_schema", true)?;
    let mut rebuilt = Connection::open("")?;
    format::create(&mut rebuilt)?;
    let transaction = rebuilt.transaction()?;
    salvage(&ENTRIES, &damaged, &transaction)?;
    salvage(&STATES, &damaged, &transaction)?;
    salvage(&OUTPUTS, &damaged, &transaction)?;
    transaction.execute_batch(REMOVE_ORPHANS)?;
    transaction.commit()?;
    if despite_damage(copy(&rebuilt, &mut damaged))?.is_none() {
        // Even the header is damaged.
        damaged.set_db_config(SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        damaged.execute_batch("VACUUM")?;
        copy(&rebuilt, &mut format::open(path)?)?;
    }
    Ok(())
}

/// Any other fault may pass, so nothing is given up for it.
fn despite_damage<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(fault) if fault.is_damage() => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// A scan ends at a damaged page, so the next starts one row further on.
fn salvage<const N: usize>(table: &Table<N>, from: &Connection, to: &Connection) -> Result<()> {
    let query = format!("SELECT *, rowid FROM {} WHERE rowid > ?", table.name);
    let Some(mut query) = despite_damage(from.prepare(&query).map_err(Into::into))? else {
        return Ok(());
    };
    let (last_column, mut after, mut gap) = (query.column_count() - 1, 0i64, 0);
    while gap < LONGEST_GAP {
        let mut scan = || {
            let mut rows = query.query([after])?;
            while let Some(row) = rows.next()? {
                let id: i64 = row.get(last_column)?;
                if let Some(columns) = table.check(row) {
                    table.insert(to, columns)?;
                }
                if id > after {
                    (after, gap) = (id, 0);
                }
            }
            Ok(())
        };
        if despite_damage(scan())?.is_some() {
            break;
        }
        (after, gap) = (after.saturating_add(1), gap + 1);
    }
    Ok(())
}

fn copy(from: &Connection, to: &mut Connection) -> Result<()> {
    match Backup::new(from, to)?.step(-1)? {
        StepResult::Done => Ok(()),
        _ => Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_BUSY), None).into()),
    }
}
