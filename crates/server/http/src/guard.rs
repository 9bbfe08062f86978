//! Checks where a request comes from, and limits its body.

use std::fmt::Display;
use std::sync::Once;
use std::time::Duration;

use axum::Json;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::header::{CACHE_CONTROL, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use holm_accounts::{AccountResult, Refusal};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::site::SiteSettings;

pub(crate) const MOST_BODY_BYTES: usize = 16 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(15);

/// A refusal, as the answer to a request.
pub(crate) struct ApiError(pub(crate) Refusal);

pub(crate) type ApiResult<T> = Result<T, ApiError>;

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let Self(Refusal(status, why)) = self;
        (status, [(CACHE_CONTROL, "no-store")], Json(json!({ "error": why }))).into_response()
    }
}

pub(crate) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The host and port that the client asked for, which a proxy may have passed on.
pub(crate) fn asked_host(headers: &HeaderMap) -> Option<&str> {
    header(headers, "x-forwarded-host").or(header(headers, HOST.as_str()))
}

/// Refuses a request that a page of another origin made. A client that is not a browser names no origin, and passes.
pub(crate) fn check_origin(headers: &HeaderMap, settings: &SiteSettings) -> AccountResult<()> {
    let authority = |url: &str| url.split('/').nth(2).map(str::to_lowercase);
    let is_ours = match (header(headers, "sec-fetch-site"), headers.get(ORIGIN)) {
        (Some("cross-site" | "same-site"), _) => false,
        (_, None) => true,
        (_, Some(origin)) => origin.to_str().ok().and_then(authority).is_some_and(|origin| {
            let hosts = [HOST.as_str(), "x-forwarded-host"].map(|name| header(headers, name).map(str::to_lowercase));
            hosts
                .into_iter()
                .chain([settings.public_link().as_deref().and_then(authority)])
                .flatten()
                .any(|host| host == origin)
        }),
    };
    let why = "That request came from another site. Behind a proxy, pass on the Host header or set --public-url.";
    if is_ours {
        return Ok(());
    }
    // A page is not told why its WebSocket failed, so the reason is logged for the operator.
    static WARNED: Once = Once::new();
    WARNED.call_once(|| tracing::warn!(origin = ?header(headers, ORIGIN.as_str()), "{why} This is said only once."));
    Err(Refusal::forbidden(why))
}

/// Runs one of axum's extractors on a body, within our limits.
pub(crate) async fn read_body<T: FromRequest<(), Rejection: Display>>(
    mut request: Request,
    most_bytes: usize,
) -> AccountResult<T> {
    DefaultBodyLimit::max(most_bytes).apply(&mut request);
    let too_much = || {
        Refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("A request has {} KiB at most, within 15 s.", most_bytes >> 10))
    };
    let extracted = tokio::time::timeout(BODY_TIMEOUT, T::from_request(request, &())).await.map_err(|_| too_much())?;
    extracted.map_err(|rejection| match (rejection.to_string(), rejection.into_response().status()) {
        (_, StatusCode::PAYLOAD_TOO_LARGE) => too_much(),
        (why, status @ StatusCode::UNSUPPORTED_MEDIA_TYPE) => Refusal(status, format!("{why}.")),
        (why, _) => Refusal::new(format!("That request is malformed. {why}.")),
    })
}

/// Reads a JSON body. A form on another site cannot send that content type.
pub(crate) async fn read_json<T: DeserializeOwned>(request: Request, most_bytes: usize) -> AccountResult<T> {
    read_body(request, most_bytes).await.map(|Json(value)| value)
}
