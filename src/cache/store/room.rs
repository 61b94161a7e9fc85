//! The limit on the size: the outputs that were used least recently go first.

use rusqlite::{Connection, OptionalExtension};

use super::fault::Result;
use super::format::number;

/// The bytes of the file once the transaction ends, which gives its free pages back.
pub(super) fn size(connection: &Connection) -> Result<u64> {
    let pages =
        number(connection, "PRAGMA page_count")? - number(connection, "PRAGMA freelist_count")?;
    Ok(pages.max(0) as u64 * number(connection, "PRAGMA page_size")? as u64)
}

/// Uses are counted, not timed, so a clock that is set back does no harm. The output may be gone.
pub(super) fn mark_used(connection: &Connection, output: i64) -> Result<()> {
    let statement = "INSERT OR REPLACE INTO uses
        SELECT id, (SELECT ifnull(max(turn), 0) + 1 FROM uses) FROM outputs WHERE id = ?";
    connection.prepare_cached(statement)?.execute([output])?;
    Ok(())
}

pub(super) fn remove_output(connection: &Connection, id: i64) -> Result<()> {
    connection.prepare_cached("DELETE FROM outputs WHERE id = ?")?.execute([id])?;
    Ok(())
}

/// Removes outputs other than `spared` until the file fits, and tells whether it does.
pub(super) fn shrink(connection: &Connection, limit: u64, spared: Option<i64>) -> Result<bool> {
    let take_oldest = "DELETE FROM uses WHERE output =
        (SELECT output FROM uses WHERE output IS NOT ? ORDER BY turn LIMIT 1) RETURNING output";
    while size(connection)? > limit {
        let oldest = connection.prepare_cached(take_oldest)?.query_row([spared], |row| row.get(0));
        let Some(oldest) = oldest.optional()? else { return Ok(false) };
        remove_output(connection, oldest)?;
    }
    Ok(true)
}
