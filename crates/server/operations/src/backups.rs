//! Makes the daily backups, and the ones that an owner downloads.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_accounts::{AccountResult, Refusal};
use holm_common::clock::Clock;
use holm_documents::has_saved;
use holm_store::{Backups, DATABASE, Error, Store};
use http::StatusCode;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

/// How often the service checks that today has a backup, and so how soon a failed backup is tried again.
const LOOK_EVERY: Duration = Duration::from_secs(600);

pub struct BackupService {
    /// It is none if saved data lasts only until the server stops.
    backups: Option<Backups>,
    /// Why the last daily backup failed, if it did.
    trouble: Mutex<Option<String>>,
    /// Each download takes a whole copy's room on the disk until it ends.
    downloads: Arc<Semaphore>,
}

/// A copy of the database, which is removed when this is dropped.
pub struct BackupCopy {
    folder: TempDir,
    _turn: OwnedSemaphorePermit,
}

impl BackupCopy {
    pub fn path(&self) -> PathBuf {
        self.folder.path().join(DATABASE)
    }
}

impl BackupService {
    pub fn new(backups: Option<Backups>) -> Self {
        Self { backups, trouble: Mutex::default(), downloads: Semaphore::new(2).into() }
    }

    pub async fn keep_daily(&self, clock: Clock) -> io::Result<()> {
        while let Some(backups) = self.backups.clone() {
            let now = clock.time(Instant::now());
            let trouble = run_on_thread(move || backups.make_daily(now)).await.err();
            if let Some(cause) = trouble.as_ref().filter(|_| *self.trouble.lock() != trouble) {
                tracing::warn!(cause, "cannot make the daily backup");
            }
            *self.trouble.lock() = trouble;
            tokio::time::sleep(LOOK_EVERY).await;
        }
        Ok(())
    }

    /// Describes the backups, in the shape of `Backups` in `web/src/admin/api.ts`.
    pub fn describe(&self) -> Value {
        let describe = |backups: &Backups| {
            let dailies = backups.dailies();
            let newest = dailies.first().and_then(|file| file.file_name()).map(|name| name.to_string_lossy());
            json!({ "kept": backups.kept, "count": dailies.len(), "newest": newest, "trouble": *self.trouble.lock() })
        };
        self.backups.as_ref().map(describe).into()
    }

    pub async fn copy_now(&self, store: &Store) -> AccountResult<BackupCopy> {
        let backups = self.backups.clone().ok_or(Refusal::new("This server saves nothing to back up."))?;
        let turn = Arc::clone(&self.downloads).try_acquire_owned().map_err(|_| Refusal::busy())?;
        has_saved(store).await;
        let copy = run_on_thread(move || Ok(BackupCopy { folder: backups.copy_now()?, _turn: turn })).await;
        copy.map_err(|cause| Refusal(StatusCode::SERVICE_UNAVAILABLE, format!("The backup failed: {cause}.")))
    }
}

/// Runs work on a detached thread, so that a long copy does not delay the server's stop.
async fn run_on_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, String> {
    let (answer, answered) = oneshot::channel();
    let thread = std::thread::Builder::new().name("backup".into());
    thread.spawn(move || _ = answer.send(work())).map_err(|error| error.to_string())?;
    answered.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string())
}
