//! The cache's file, for any number of threads: connections, transactions, and what follows a fault.

mod entries;
mod fault;
mod format;
mod outputs;
mod repair;
mod room;

use std::fmt::Display;
use std::io::ErrorKind::{QuotaExceeded, StorageFull};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, mem};

use indexmap::IndexSet;
use rusqlite::{Connection, TransactionBehavior};

use crate::Error;
use crate::error::{error, refuse};
use fault::{Fault, Result};

pub(super) use entries::Entry;
pub(super) use outputs::Place;

pub(super) struct Store {
    path: PathBuf,
    size_limit: u64,
    idle: Mutex<Vec<Connection>>,
    /// Threads queue here, where SQLite would have them sleep and try again.
    writer: Mutex<Writer>,
    /// The outputs that were found since the last write, which records them. So a hit writes nothing.
    used: Mutex<IndexSet<i64>>,
    repairs: AtomicU64,
    failures: AtomicU64,
    first_failure: Mutex<Option<Error>>,
}

#[derive(Default)]
struct Writer {
    /// The last write waited in vain, perhaps for a stopped process, so the next does not wait.
    is_locked_out: bool,
    /// A repair reads the whole file, so one that has failed is not tried again.
    cannot_repair: bool,
}

/// No panic can leave any of the guarded values half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store {
    pub fn open(folder: &Path, size_limit: u64) -> Result<Self, Error> {
        let unfit =
            |cause| error!(Cache, "{} cannot be a cache's folder: {cause}", folder.display());
        let path = std::path::absolute(folder).map_err(unfit)?.join(format::FILE_NAME);
        match fs::create_dir_all(folder) {
            Err(cause) if !matches!(cause.kind(), StorageFull | QuotaExceeded) => {
                return Err(unfit(cause));
            }
            _ => {}
        }
        // A repair would overwrite whatever a link leads to.
        if fs::symlink_metadata(&path).is_ok_and(|metadata| !metadata.is_file()) {
            refuse!(Cache, "{} is in the cache's way: it is no plain file", path.display());
        }
        let store = Self {
            path,
            size_limit,
            idle: Mutex::default(),
            writer: Mutex::default(),
            used: Mutex::default(),
            repairs: AtomicU64::new(0),
            failures: AtomicU64::new(0),
            first_failure: Mutex::default(),
        };
        if store.read(room::size).is_ok_and(|size| size > size_limit) {
            let _ = store.write(|connection| room::shrink(connection, size_limit, None));
        }
        Ok(store)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn failures(&self) -> u64 {
        self.failures.load(Relaxed)
    }

    pub fn take_failure(&self) -> Option<Error> {
        lock(&self.first_failure).take()
    }

    fn note(&self, what: &str, cause: impl Display) -> Error {
        let failure = error!(Cache, "the cache {} {what}: {cause}", self.path.display());
        self.failures.fetch_add(1, Relaxed);
        lock(&self.first_failure).get_or_insert_with(|| failure.clone());
        failure
    }

    /// An error has been noted, so a caller that can do without the cache may drop it.
    fn read<T>(&self, work: impl Fn(&Connection) -> Result<T>) -> Result<T, Error> {
        let outcome = self.with_repair(|| self.with_connection(|connection| work(connection)));
        outcome.map_err(|fault| self.note("cannot be read", fault))
    }

    /// The same in a transaction, of which all or nothing reaches the file.
    fn write<T>(&self, work: impl Fn(&Connection) -> Result<T>) -> Result<T, Error> {
        let outcome = self.with_repair(|| {
            let mut writer = lock(&self.writer);
            let patience = if writer.is_locked_out { Duration::ZERO } else { format::PATIENCE };
            let outcome = self.with_connection(|connection| {
                connection.busy_timeout(patience)?;
                let outcome = self.transact(connection, &work);
                connection.busy_timeout(format::PATIENCE)?;
                outcome
            });
            writer.is_locked_out = outcome.as_ref().is_err_and(Fault::is_busy);
            outcome
        });
        outcome.map_err(|fault| self.note("cannot be written", fault))
    }

    fn transact<T>(
        &self,
        connection: &mut Connection,
        work: impl Fn(&Connection) -> Result<T>,
    ) -> Result<T> {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let used = mem::take(&mut *lock(&self.used));
        used.into_iter().try_for_each(|output| room::mark_used(&transaction, output))?;
        let value = work(&transaction)?;
        transaction.commit()?;
        Ok(value)
    }

    fn with_connection<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let mut connection = idle.map_or_else(|| format::connect(&self.path), Ok)?;
        let outcome = work(&mut connection);
        if connection.is_autocommit() && !outcome.as_ref().is_err_and(Fault::is_damage) {
            lock(&self.idle).push(connection);
        }
        outcome
    }

    fn with_repair<T>(&self, attempt: impl Fn() -> Result<T>) -> Result<T> {
        let repairs = self.repairs.load(Relaxed);
        let damage = match attempt() {
            Err(fault) if fault.is_damage() => fault,
            outcome => return outcome,
        };
        let mut writer = lock(&self.writer);
        if writer.cannot_repair {
            return Err(damage);
        }
        // Otherwise another thread has met the same damage.
        if self.repairs.load(Relaxed) == repairs {
            lock(&self.idle).clear();
            lock(&self.used).clear();
            repair::rebuild(&self.path).inspect_err(|_| writer.cannot_repair = true)?;
            self.repairs.fetch_add(1, Relaxed);
            self.note("was damaged, and has been rebuilt from what was sound", damage);
        }
        drop(writer);
        attempt()
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if !lock(&self.used).is_empty() {
            let _ = self.write(|_| Ok(()));
        }
    }
}
