//! Makes the daily backups, and the ones that an owner downloads.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use holm_store::{Backups, DATABASE, Error};
use serde_json::{Value, json};
use tokio::sync::{Semaphore, oneshot};
use tokio_util::io::ReaderStream;

use crate::accounts::{AccountResult, Refusal};
use crate::lock;
use crate::shared::Shared;

/// How often it looks whether today has its backup, and so how soon one that has failed is tried again.
const LOOK_EVERY: Duration = Duration::from_secs(600);

pub(super) struct BackupService {
    /// Why the last daily backup failed, if it did.
    trouble: Mutex<Option<String>>,
    /// Each download takes a whole copy's room on the disk until it ends.
    downloads: Arc<Semaphore>,
}

impl Default for BackupService {
    fn default() -> Self {
        Self { trouble: Mutex::default(), downloads: Semaphore::new(2).into() }
    }
}

impl BackupService {
    pub(super) async fn keep_daily(&self, shared: &Shared) -> io::Result<()> {
        while let Some(backups) = shared.settings.backups.clone() {
            let now = shared.time(Instant::now());
            let trouble = run_on_thread(move || backups.make_daily(now)).await.err();
            if let Some(cause) = trouble.as_ref().filter(|_| *lock(&self.trouble) != trouble) {
                tracing::warn!(cause, "cannot make the daily backup");
            }
            *lock(&self.trouble) = trouble;
            tokio::time::sleep(LOOK_EVERY).await;
        }
        Ok(())
    }

    /// `Backups` in `web/src/admin/api.ts`.
    pub(super) fn describe(&self, shared: &Shared) -> Value {
        let describe = |backups: &Backups| {
            let dailies = backups.dailies();
            let newest = dailies.first().and_then(|file| file.file_name()).map(|name| name.to_string_lossy());
            json!({ "kept": backups.kept, "count": dailies.len(), "newest": newest, "trouble": *lock(&self.trouble) })
        };
        shared.settings.backups.as_ref().map(describe).into()
    }

    pub(super) async fn download(&self, shared: &Shared) -> AccountResult<Response> {
        let backups = shared.settings.backups.clone().ok_or(Refusal::new("This server saves nothing to back up."))?;
        let turn = Arc::clone(&self.downloads).try_acquire_owned().map_err(|_| Refusal::busy())?;
        let failed = |cause: String| Refusal(StatusCode::SERVICE_UNAVAILABLE, format!("The backup failed: {cause}."));
        shared.has_saved().await;
        let (draft, turn) = run_on_thread(move || Ok((backups.copy_now()?, turn))).await.map_err(failed)?;
        let file = tokio::fs::File::open(draft.path().join(DATABASE)).await.map_err(|it| failed(it.to_string()))?;
        let length = file.metadata().await.map_err(|it| failed(it.to_string()))?.len();
        // The copy is removed when the stream is dropped.
        let chunks = ReaderStream::with_capacity(file, 64 << 10).inspect(move |_| {
            let _kept = (&draft, &turn);
        });
        let headers = [(CONTENT_TYPE, "application/vnd.sqlite3".into()), (CONTENT_LENGTH, length.to_string())];
        Ok((headers, Body::from_stream(chunks)).into_response())
    }
}

/// On a thread that nothing waits for, so that a long copy does not hold up the server's stop.
async fn run_on_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, String> {
    let (answer, answered) = oneshot::channel();
    let thread = std::thread::Builder::new().name("backup".into());
    thread.spawn(move || _ = answer.send(work())).map_err(|error| error.to_string())?;
    answered.await.map_err(|error| error.to_string())?.map_err(|error| error.to_string())
}
