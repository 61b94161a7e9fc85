//! Callers' keys, payloads and states: what only they could make again.

use rusqlite::{Connection, Params};

use super::Store;
use super::fault::{Fault, Result};
use super::format::{ENTRIES, STATES, number};
use crate::cache::CacheEntry;
use crate::cache::key::{Digest, digest_of_bytes};
use crate::{Error, PipelineState};

/// What is kept beside an output that has a caller's key.
pub(in crate::cache) struct Entry<'a> {
    pub key: &'a [u8],
    pub payload: &'a [u8],
    /// As a state file, which every later release reads.
    pub state: &'a str,
}

impl Entry<'_> {
    /// Removes the key's stale outputs too, and gives the owner for its new one.
    pub(super) fn record(&self, connection: &Connection, maker: &[u8]) -> Result<Digest> {
        let owner = digest_of_bytes(self.key);
        ENTRIES.insert(connection, [&owner, self.key, self.payload])?;
        STATES.insert(connection, [&owner, self.state.as_bytes()])?;
        connection
            .prepare_cached("DELETE FROM outputs WHERE owner = ? AND maker != ?")?
            .execute([&owner[..], maker])?;
        Ok(owner)
    }
}

impl Store {
    pub fn entries(&self, maker: &str) -> Result<Vec<CacheEntry>, Error> {
        self.read(|connection| {
            let view = connection.unchecked_transaction()?;
            let (entries, states) =
                select(&view, "SELECT * FROM entries ORDER BY rowid", [], maker)?;
            // A page can lose rows without an error. Their shaders would hit, and keep the caller
            // from ever giving the payloads again.
            let is_whole = states == number(&view, "SELECT count(*) FROM states NOT INDEXED")?;
            is_whole.then_some(entries).ok_or(Fault::Damaged("keys or states are missing"))
        })
    }

    pub fn entry(&self, key: &[u8], maker: &str) -> Result<Option<CacheEntry>, Error> {
        let query = "SELECT * FROM entries WHERE owner = ?";
        let (found, _) = self.read(|it| select(it, query, [digest_of_bytes(key)], maker))?;
        Ok(found.into_iter().find(|entry| entry.key == key))
    }

    pub fn remove(&self, key: &[u8]) -> Result<bool, Error> {
        let owner = [digest_of_bytes(key)];
        self.write(|connection| {
            connection.execute("DELETE FROM outputs WHERE owner = ?", owner)?;
            connection.execute("DELETE FROM states WHERE owner = ?", owner)?;
            Ok(connection.execute("DELETE FROM entries WHERE owner = ?", owner)? > 0)
        })
    }
}

/// With the number of their states.
fn select(
    connection: &Connection,
    query: &str,
    parameters: impl Params,
    maker: &str,
) -> Result<(Vec<CacheEntry>, i64)> {
    let mut query = connection.prepare_cached(query)?;
    let mut served =
        connection.prepare_cached("SELECT 1 FROM outputs WHERE owner = ? AND maker = ?")?;
    let (mut rows, mut entries, mut count) = (query.query(parameters)?, Vec::new(), 0);
    while let Some(row) = rows.next()? {
        let [owner, key, payload] =
            ENTRIES.check(row).ok_or(Fault::Damaged("a key or its payload has changed"))?;
        let states = states_of(connection, owner)?;
        count += states.len() as i64;
        entries.push(CacheEntry {
            key: key.into(),
            payload: payload.into(),
            states: states.into_iter().flatten().collect(),
            is_stale: !served.exists([owner, maker.as_bytes()])?,
        });
    }
    Ok((entries, count))
}

/// `None` for a state with a key of a later release. It stays in the file, for that release.
fn states_of(connection: &Connection, owner: &[u8]) -> Result<Vec<Option<PipelineState>>> {
    let mut query =
        connection.prepare_cached("SELECT * FROM states WHERE owner = ? ORDER BY rowid")?;
    let (mut rows, mut states) = (query.query([owner])?, Vec::new());
    while let Some(row) = rows.next()? {
        let columns = STATES.check(row).filter(|columns| columns[0] == owner);
        let [_, file] = columns.ok_or(Fault::Damaged("a state has changed"))?;
        states.push(PipelineState::from_toml(&String::from_utf8_lossy(file)).ok());
    }
    Ok(states)
}
