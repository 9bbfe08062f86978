//! The server behind `holm view`: one page, and one model.

use std::io;
use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use bytes::Bytes;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::files::{CLIENT_FILES, media_type};
use crate::routes::serve_alone;

const PAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/web/dist/viewer.html"));

/// A model's facts and its glb, or why it cannot be read.
type Loaded = Result<(Value, Vec<u8>), String>;

struct Viewer {
    load: Box<dyn Fn() -> Loaded + Send + Sync>,
    glb: Mutex<Bytes>,
}

/// Serves the viewer. `load` is called again each time that the page is loaded.
pub fn serve_viewer(
    listener: std::net::TcpListener,
    load: impl Fn() -> Loaded + Send + Sync + 'static,
) -> io::Result<()> {
    let glb =
        |State(viewer): State<Arc<Viewer>>| async move { ([(CACHE_CONTROL, "no-store")], viewer.glb.lock().clone()) };
    let router = Router::new().route("/", get(Html(PAGE))).route("/facts", get(facts)).route("/model.glb", get(glb));
    let router =
        router.fallback(get(file)).with_state(Arc::new(Viewer { load: Box::new(load), glb: Mutex::default() }));
    serve_alone(listener, router)
}

async fn facts(State(viewer): State<Arc<Viewer>>) -> impl IntoResponse {
    let answer = (viewer.load)().map(|(facts, glb)| {
        *viewer.glb.lock() = glb.into();
        facts
    });
    ([(CACHE_CONTROL, "no-store")], Json(answer.unwrap_or_else(|error| json!({ "error": error }))))
}

async fn file(uri: Uri) -> Response {
    match CLIENT_FILES.iter().find(|(path, _)| Some(*path) == uri.path().strip_prefix('/')) {
        Some((path, bytes)) => ([(CONTENT_TYPE, media_type(path))], *bytes).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
