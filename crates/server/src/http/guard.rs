//! Where a request comes from, and whether it may.

use std::sync::Once;
use std::time::Duration;

use axum::Json;
use axum::extract::Request;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::accounts::{AccountResult, Refusal};
use crate::shared::Settings;

pub(super) const MOST_BODY_BYTES: usize = 16 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(15);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, [(CACHE_CONTROL, "no-store")], Json(json!({ "error": self.1 }))).into_response()
    }
}

pub(super) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Refuses what a page of another origin has had a browser send. A client that is no browser names no origin.
pub(crate) fn check_origin(headers: &HeaderMap, settings: &Settings) -> AccountResult<()> {
    let authority = |url: &str| url.split('/').nth(2).map(str::to_lowercase);
    let is_ours = match (header(headers, "sec-fetch-site"), headers.get(ORIGIN)) {
        (Some("cross-site" | "same-site"), _) => false,
        (_, None) => true,
        (_, Some(origin)) => origin.to_str().ok().and_then(authority).is_some_and(|origin| {
            let hosts = [HOST.as_str(), "x-forwarded-host"].map(|name| header(headers, name).map(str::to_lowercase));
            hosts
                .into_iter()
                .chain([settings.public_url.as_deref().and_then(authority)])
                .flatten()
                .any(|host| host == origin)
        }),
    };
    let why = "That request came from another site. Behind a proxy, pass on the Host header or set --public-url.";
    if !is_ours {
        // A page is not told why its WebSocket failed, so the host must be.
        static WARNED: Once = Once::new();
        WARNED
            .call_once(|| tracing::warn!(origin = ?header(headers, ORIGIN.as_str()), "{why} This is said only once."));
    }
    is_ours.then_some(()).ok_or(Refusal::forbidden(why))
}

pub(super) async fn read_body(request: Request, most_bytes: usize) -> AccountResult<Bytes> {
    let body = tokio::time::timeout(BODY_TIMEOUT, axum::body::to_bytes(request.into_body(), most_bytes)).await;
    let why = format!("A request has {} KiB at most, within 15 s.", most_bytes >> 10);
    body.ok().and_then(Result::ok).ok_or(Refusal(StatusCode::PAYLOAD_TOO_LARGE, why))
}

/// A form on another site cannot send this type.
pub(super) async fn read_json<T: DeserializeOwned>(request: Request, most_bytes: usize) -> AccountResult<T> {
    if !header(request.headers(), CONTENT_TYPE.as_str()).is_some_and(|it| it.starts_with("application/json")) {
        return Err(Refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "Send application/json.".into()));
    }
    serde_json::from_slice(&read_body(request, most_bytes).await?)
        .map_err(|error| Refusal::new(format!("That request is malformed: {error}.")))
}
