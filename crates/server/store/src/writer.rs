//! Commits the queue, and keeps trying when it cannot.

use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use crate::backend::{Backend, Commit};
use crate::{Error, Store, Time, lock};

/// Both how long an unhurried write waits, and the pause after a failure.
const PAUSE: Duration = Duration::from_secs(1);
const COMPLAIN_EVERY: Duration = Duration::from_secs(30);
const SWEEP_EVERY: Duration = Duration::from_secs(3600);
/// How long a failing commit is tried again once the server is stopping.
const LAST_TRIES: Duration = Duration::from_secs(6);
/// A commit that has taken this long is reported as if it had failed.
const OVERDUE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Default)]
pub struct Health {
    pub commits: u64,
    pub commit_seconds: f64,
    pub failures: u64,
    pub unsaved_rows: usize,
    /// Why the last commit failed, if it did.
    pub trouble: Option<String>,
}

impl Store {
    pub fn health(&self) -> Health {
        let queue = lock(&self.queue);
        let overdue = queue.committing_since.filter(|since| since.elapsed() > OVERDUE);
        let trouble = queue.health.trouble.clone().or(overdue.map(|_| "the database does not answer".into()));
        Health { unsaved_rows: queue.waiting.len() + queue.committing.changes.len(), trouble, ..queue.health.clone() }
    }

    /// The writer's thread. After [`Store::close`] it returns, with an error if anything could not be saved.
    pub fn keep_saving(&self) -> Result<(), Error> {
        let (mut complained, mut swept) = (None::<Instant>, None::<Instant>);
        loop {
            let is_closing = {
                let is_idle = |queue: &mut crate::Queue| {
                    complained.is_some() || !(queue.is_urgent || queue.closing_since.is_some())
                };
                let waited = self.has_work.wait_timeout_while(lock(&self.queue), PAUSE, is_idle);
                waited.unwrap_or_else(PoisonError::into_inner).0.closing_since.is_some()
            };
            match self.commit() {
                Ok(()) if is_closing => return Ok(()),
                Ok(()) => {
                    if complained.take().is_some() {
                        tracing::info!("saving works again");
                    }
                }
                Err(Error::Deposed) => return Err(Error::Deposed),
                Err(error) => {
                    let (cause, unsaved_rows) = (error.to_string(), self.health().unsaved_rows);
                    match lock(&self.queue).closing_since {
                        // Only leases are left, and they run out by themselves.
                        Some(_) if unsaved_rows == 0 => return Ok(()),
                        Some(since) if since.elapsed() > LAST_TRIES => return Err(error),
                        _ => {}
                    }
                    if complained.is_none_or(|last| last.elapsed() > COMPLAIN_EVERY) {
                        tracing::error!(cause, unsaved_rows, "cannot save; play goes on, and it is tried each second");
                        complained = Some(Instant::now());
                    }
                }
            }
            if complained.is_none() && swept.is_none_or(|last| last.elapsed() > SWEEP_EVERY) {
                let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as Time;
                self.sweep(now).unwrap_or_else(|error| tracing::warn!(%error, "cannot remove expired rows"));
                swept = Some(Instant::now());
            }
        }
    }

    pub fn close(&self) {
        lock(&self.queue).closing_since = Some(Instant::now());
        self.has_work.notify_one();
    }

    /// Saves all that is queued. After a failure it is still queued.
    pub fn commit(&self) -> Result<(), Error> {
        let database = &mut *lock(&self.writer);
        // A commit that has failed may have taken effect anyway, and released its leases. So it is sent again as it
        // was, and a database that has had it leaves alone what other nodes have written since.
        if !lock(&self.queue).committing.is_empty() {
            self.send_commit(database)?;
        }
        lock(&self.queue).begin_commit();
        self.send_commit(database)
    }

    fn send_commit(&self, database: &mut dyn Backend) -> Result<(), Error> {
        let writes = Arc::clone(&lock(&self.queue).committing);
        if !writes.is_empty() {
            let marks: Vec<u64> = writes.released.keys().copied().collect();
            let began = *lock(&self.queue).committing_since.insert(Instant::now());
            let result = database.commit(&Commit { changes: &writes.changes, released: &marks, serial: writes.serial });
            let mut queue = lock(&self.queue);
            queue.committing_since = None;
            queue.health.trouble = result.as_ref().err().map(ToString::to_string);
            queue.health.failures += u64::from(result.is_err());
            result?;
            queue.committing = Arc::default();
            queue.health.commits += 1;
            queue.health.commit_seconds += began.elapsed().as_secs_f64();
        }
        self.saved.store(writes.serial, Ordering::Release);
        Ok(())
    }

    /// Removes what has expired, with all that belongs to an account that has.
    pub fn sweep(&self, now: Time) -> Result<(), Error> {
        lock(&self.writer).sweep(now)
    }
}
