//! Why something was not done, in words for whoever asked.

use http::StatusCode;

pub type AccountResult<T> = Result<T, Refusal>;

/// A reason for refusing, with the status to send if the request came by HTTP.
#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn new(why: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, why.into())
    }

    pub fn busy() -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, "The server is busy. Try again in a moment.".into())
    }

    pub fn forbidden(why: impl Into<String>) -> Self {
        Self(StatusCode::FORBIDDEN, why.into())
    }
}

impl From<holm_store::Error> for Refusal {
    fn from(error: holm_store::Error) -> Self {
        tracing::error!(cause = error.to_string(), "cannot read saved data");
        Self(StatusCode::SERVICE_UNAVAILABLE, "The server cannot read its saved data just now.".into())
    }
}
