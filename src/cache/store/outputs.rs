//! Shaders, pipelines and SPIR-V as bytes: all that can be made again.

use std::cell::Cell;
use std::ops::ControlFlow::{self, Break, Continue};

use rusqlite::Connection;

use super::fault::{Fault, Result};
use super::format::OUTPUTS;
use super::{Entry, Store, lock, room};
use crate::cache::key::Digest;

/// Where the variants of an output are.
pub(in crate::cache) struct Place<'a> {
    /// Stands for the arguments.
    pub name: Digest,
    /// The versions of the code that makes it. What another has made is stale.
    pub maker: &'a str,
}

/// Tells by a variant's condition whether it is the one that is wanted.
type Wanted<'a> = &'a dyn Fn(&[u8]) -> bool;

impl Store {
    pub fn find<T>(
        &self,
        place: &Place<'_>,
        is_wanted: Wanted<'_>,
        decode: fn(&[u8]) -> Option<T>,
    ) -> Option<T> {
        let damaged = Cell::new(None);
        let load = |connection: &Connection, id: i64| {
            let mut query = connection.prepare_cached("SELECT * FROM outputs WHERE id = ?")?;
            let mut rows = query.query([id])?;
            // A damaged index can lead to a sound row of another name.
            let value = match rows.next()?.and_then(|row| OUTPUTS.check(row)) {
                Some([name, _, maker, _, bytes])
                    if name == place.name && maker == place.maker.as_bytes() =>
                {
                    decode(bytes)
                }
                _ => None,
            };
            if value.is_none() {
                damaged.set(Some(id));
            }
            Ok(value.map_or(Continue(()), |value| Break((id, value))))
        };
        let found = self.read(|it| each_variant(it, place, is_wanted, |id| load(it, id)));
        if let Some(id) = damaged.get() {
            self.note("had a damaged shader", "it is made again");
            let _ = self.write(|connection| room::remove_output(connection, id));
        }
        let (id, value) = found.ok()??;
        lock(&self.used).insert(id);
        Some(value)
    }

    /// Keeps a variant in the place of those that are stale, or would be found instead of it.
    pub fn keep(
        &self,
        place: &Place<'_>,
        is_replaced: Wanted<'_>,
        [condition, bytes]: [&[u8]; 2],
        entry: Option<&Entry<'_>>,
    ) {
        let (name, maker) = (&place.name[..], place.maker.as_bytes());
        let size = bytes.len() + entry.map_or(0, |entry| entry.payload.len());
        let _ = self.write(|connection| {
            if size as u64 > self.size_limit {
                return Err(Fault::NoRoom(self.size_limit));
            }
            let mut replaced = Vec::new();
            each_variant::<()>(connection, place, is_replaced, |id| {
                replaced.push(id);
                Ok(Continue(()))
            })?;
            replaced.into_iter().try_for_each(|id| room::remove_output(connection, id))?;
            connection
                .prepare_cached("DELETE FROM outputs WHERE name = ? AND maker != ?")?
                .execute([name, maker])?;
            let owner = entry.map(|entry| entry.record(connection, maker)).transpose()?;
            let owner = owner.as_ref().map_or(&[][..], |owner| owner);
            OUTPUTS.insert(connection, [name, owner, maker, condition, bytes])?;
            let id = connection.last_insert_rowid();
            room::mark_used(connection, id)?;
            let fits = room::shrink(connection, self.size_limit, Some(id))?;
            if fits { Ok(()) } else { Err(Fault::NoRoom(self.size_limit)) }
        });
    }
}

/// Visits the ids of the wanted variants, all in one view of the file.
fn each_variant<T>(
    connection: &Connection,
    place: &Place<'_>,
    is_wanted: Wanted<'_>,
    mut visit: impl FnMut(i64) -> Result<ControlFlow<T>>,
) -> Result<Option<T>> {
    let mut query = connection
        .prepare_cached("SELECT id, condition FROM outputs WHERE name = ? AND maker = ?")?;
    let mut rows = query.query([&place.name[..], place.maker.as_bytes()])?;
    while let Some(row) = rows.next()? {
        if row.get_ref(1)?.as_blob().is_ok_and(is_wanted)
            && let Break(value) = visit(row.get(0)?)?
        {
            return Ok(Some(value));
        }
    }
    Ok(None)
}
