//! Sends a backup without holding it in memory.

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use holm_accounts::{AccountResult, Refusal};
use holm_operations::BackupCopy;
use tokio_util::io::ReaderStream;

pub(crate) async fn backup(copy: BackupCopy) -> AccountResult<Response> {
    let failed = |cause| Refusal(StatusCode::SERVICE_UNAVAILABLE, format!("The backup failed: {cause}."));
    let file = tokio::fs::File::open(copy.path()).await.map_err(failed)?;
    let length = file.metadata().await.map_err(failed)?.len();
    // The copy is removed when the stream is dropped.
    let chunks = ReaderStream::with_capacity(file, 64 << 10).inspect(move |_| {
        let _kept = &copy;
    });
    let headers = [(CONTENT_TYPE, "application/vnd.sqlite3".into()), (CONTENT_LENGTH, length.to_string())];
    Ok((headers, Body::from_stream(chunks)).into_response())
}
