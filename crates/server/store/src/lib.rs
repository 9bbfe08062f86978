//! Saves a world's rows in SQLite or PostgreSQL, and keeps a cluster's leases.
//!
//! Internal to Holm. A write only joins a queue, so it never waits for the disk, and reads see the queue. One thread
//! commits all that is queued as one transaction. Each write has a serial number, by which its maker learns that it is safe.

mod backend;
mod backups;
mod copies;
mod folder;
mod lease_set;
mod node_lease;
mod postgres;
mod queue;
mod ranking;
mod rows;
mod schema_2;
mod simulated;
mod sqlite;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::backend::Backend;
pub use crate::backups::{Backups, Source, restore};
pub use crate::copies::{backup, backup_postgres, copy_to_postgres};
pub use crate::folder::DATABASE;
pub use crate::lease_set::LeaseSet;
pub use crate::node_lease::{Node, NodeId, NodeInfo, NodeLease, NodeList, RENEW_EVERY};
use crate::postgres::Postgres;
pub use crate::postgres::{Address, url_of_a_node};
pub use crate::queue::Batch;
use crate::queue::Queue;
pub use crate::ranking::{Rank, Score};
pub use crate::rows::*;
pub use crate::simulated::{Reach, SimulatedDatabase};
use crate::sqlite::Database;
pub use crate::writer::Health;

/// A scan reads this many rows at a time, so that other reads get their turns.
const SCAN_ROWS: usize = 500;

/// Rises with each write.
pub type Serial = u64;
/// Seconds since 1970.
pub type Time = i64;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("another Holm is using `{0}`. Stop it, or name another folder with --data")]
    InUse(PathBuf),
    #[error("`{0}` was saved by a newer version of Holm, and has not been touched. Update Holm")]
    Newer(PathBuf),
    #[error("`{0}` is not a Holm database, and has not been touched")]
    Foreign(PathBuf),
    #[error("there is no saved data in `{0}`. Name the server's data folder with --data")]
    Missing(PathBuf),
    #[error("`{0}` exists already. Name a new file")]
    Exists(PathBuf),
    #[error("`{0}` cannot be restored, and nothing has been changed: {1}")]
    Unrestorable(PathBuf, String),
    #[error("cannot use `{0}`: {1}")]
    File(PathBuf, std::io::Error),
    #[error("{0}")]
    Database(String),
    #[error("the disk is full. Free some space on it; nothing that was saved has been lost")]
    DiskFull,
    #[error("cannot reach PostgreSQL at {0}: {1}")]
    Unreachable(String, String),
    #[error("{0}")]
    Refused(String),
    #[error("the lease of this node has ended")]
    Deposed,
    #[error("the saved row `{1}` of `{0}` is damaged: {2}")]
    Damaged(&'static str, String, serde_json::Error),
}

pub struct Store {
    queue: Mutex<Queue>,
    has_work: Condvar,
    saved: AtomicU64,
    /// The reader and the writer are two connections, so that a read never waits for a commit. A store in memory has only one.
    reader: Arc<Mutex<dyn Backend>>,
    writer: Arc<Mutex<dyn Backend>>,
    last_id: AtomicU64,
    node_lease: Option<NodeLease>,
    _folder_lock: Option<File>,
}

impl Store {
    /// For a server, which has the folder to itself. Makes the folder, or brings its data up to this version.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (path, folder_lock) = folder::claim(folder)?;
        let open = || {
            let mut writer = Database::open(&path)?;
            writer.migrate()?;
            Self::new(writer, Some(Database::open(&path)?))
        };
        Ok(Self { _folder_lock: Some(folder_lock), ..open().map_err(|error| folder::explain(error, folder))? })
    }

    /// Opens a folder without locking it, for a command that adds a row while a server may be running.
    pub fn visit(folder: &Path) -> Result<Self, Error> {
        let open = || Self::new(Database::open(&folder::existing(folder)?)?, None);
        open().map_err(|error| folder::explain(error, folder))
    }

    /// Like [`Store::visit`], but for a cluster's database.
    pub fn visit_postgres(address: &Address) -> Result<Self, Error> {
        Self::new(Postgres::existing(address)?, None)
    }

    pub fn in_memory() -> Result<Self, Error> {
        Self::new(Database::in_memory()?, None)
    }

    /// What the next start would find if this one, which is in memory, were killed now.
    pub fn after_a_crash(&self) -> Result<Self, Error> {
        let last_id = AtomicU64::new(NodeId(lock(&self.writer).count_start()?).first_id());
        let (reader, writer, (queue, has_work, saved)) = (self.reader.clone(), self.writer.clone(), Default::default());
        Ok(Self { queue, has_work, saved, reader, writer, last_id, node_lease: None, _folder_lock: None })
    }

    fn new<B: Backend + 'static>(mut writer: B, reader: Option<B>) -> Result<Self, Error> {
        writer.count_start().map(|start| Self::assemble(writer, reader, NodeId(start)))
    }

    fn assemble<B: Backend + 'static>(writer: B, reader: Option<B>, start: NodeId) -> Self {
        let (writer, (queue, has_work, saved)) = (Arc::new(Mutex::new(writer)), Default::default());
        let reader = reader.map_or_else(|| Arc::clone(&writer), |reader| Arc::new(reader.into()));
        let last_id = start.first_id().into();
        Self { queue, has_work, saved, reader, writer, last_id, node_lease: None, _folder_lock: None }
    }

    /// Returns a new id, greater than any that this store has made. No id is ever reused, even one that a crash kept
    /// from being saved.
    pub fn new_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Queues a batch. All of it is saved or none, and never before an earlier write.
    pub fn write(&self, batch: Batch) -> Serial {
        let mut queue = lock(&self.queue);
        if queue.add(batch) {
            self.has_work.notify_one();
        }
        queue.issued
    }

    /// Asks for a commit at once. Returns a serial number that is saved when every earlier write is.
    pub fn flush(&self) -> Serial {
        self.hurry(|_| {})
    }

    fn release(&self, mark: u64, keys: BTreeSet<String>) {
        self.hurry(|queue| _ = queue.released.insert(mark, keys));
    }

    fn hurry(&self, change: impl FnOnce(&mut Queue)) -> Serial {
        let mut queue = lock(&self.queue);
        change(&mut queue);
        (queue.issued, queue.is_urgent) = (queue.issued + 1, true);
        self.has_work.notify_one();
        queue.issued
    }

    pub fn put<R: Row>(&self, key: impl ToString, row: &R) -> Serial {
        self.write(Batch::default().with(key, row))
    }

    pub fn remove<R: Row>(&self, key: impl ToString) -> Serial {
        let mut batch = Batch::default();
        batch.remove::<R>(key);
        self.write(batch)
    }

    /// Returns the serial number up to which every write has reached the disk.
    pub fn saved(&self) -> Serial {
        self.saved.load(Ordering::Acquire)
    }

    /// Returns the serial number of the last write.
    pub fn issued(&self) -> Serial {
        lock(&self.queue).issued
    }

    /// A row that has expired is absent. Like every read it may wait for the disk, so it is not for a map's thread.
    pub fn get<R: Row>(&self, key: impl ToString, now: Time) -> Result<Option<R>, Error> {
        let key = key.to_string();
        let row = self.text(R::TABLE, &key)?.0.map(|json| parse::<R>(&key, &json)).transpose()?;
        Ok(row.filter(|row| row.expires().is_none_or(|time| time > now)))
    }

    /// Returns a row's JSON, and the serial number of the queued write that it comes from, or 0 if it is saved.
    pub fn text(&self, table: Table, key: &str) -> Result<(Option<String>, Serial), Error> {
        let queued = lock(&self.queue).find(table, key);
        queued.map_or_else(|| Ok((lock(&self.reader).get(table, key)?, 0)), Ok)
    }

    /// Visits every row of a table that has not expired, in no fixed order. A large table takes a while.
    pub fn scan<R: Row>(&self, now: Time, mut visit: impl FnMut(&str, R)) -> Result<(), Error> {
        let queued: BTreeMap<String, Option<String>> = lock(&self.queue).of_table(R::TABLE).into_iter().collect();
        let mut read = |key: &str, json: &str| -> Result<(), Error> {
            let row = parse::<R>(key, json)?;
            if row.expires().is_none_or(|time| time > now) {
                visit(key, row);
            }
            Ok(())
        };
        let mut from = String::new();
        loop {
            let page = lock(&self.reader).rows_from(R::TABLE, &from, SCAN_ROWS)?;
            for (key, json) in page.iter().filter(|(key, _)| !queued.contains_key(key)) {
                read(key, json)?;
            }
            let Some((last, _)) = page.last().filter(|_| page.len() == SCAN_ROWS) else { break };
            from = format!("{last}\0");
        }
        for (key, json) in &queued {
            if let Some(json) = json {
                read(key, json)?;
            }
        }
        Ok(())
    }

    /// Returns up to `most` unexpired rows, with the greatest keys first.
    pub fn list<R: Row>(&self, most: usize, now: Time) -> Result<Vec<(String, R)>, Error> {
        let queued = lock(&self.queue).of_table(R::TABLE);
        let mut texts = lock(&self.reader).list(R::TABLE, most + queued.len(), now)?;
        for (key, json) in queued {
            match json {
                Some(json) => texts.insert(key, json),
                None => texts.remove(&key),
            };
        }
        let rows = texts.into_iter().rev().map(|(key, json)| parse::<R>(&key, &json).map(|row| (key, row)));
        rows.filter(|row| !matches!(row, Ok((_, row)) if row.expires().is_some_and(|time| time <= now)))
            .take(most)
            .collect()
    }
}

fn parse<R: Row>(key: &str, json: &str) -> Result<R, Error> {
    serde_json::from_str(json).map_err(|error| Error::Damaged(R::TABLE.0, key.into(), error))
}

fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
