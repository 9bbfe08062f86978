//! Port 80, which answers the authority's challenges and sends everyone else to HTTPS.

use std::collections::HashMap;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, Uri};
use axum::response::Redirect;
use axum::routing::get;
use holm_common::new_runtime;
use holm_net::{ConnectionLimiter, ConnectionLimits, Loopback, accept};
use parking_lot::Mutex;

/// The answer for each token that the authority may ask about.
pub(crate) type Proofs = Arc<Mutex<HashMap<String, String>>>;

/// They are few, so that this port cannot use up the file descriptors that players need.
const LIMITS: ConnectionLimits =
    ConnectionLimits { most_connections: 1000, most_per_address: 100, trusted_proxies: Vec::new() };

pub(crate) fn start(listener: TcpListener, proofs: Proofs, public_url: String) -> std::io::Result<()> {
    let prove = async move |Path(token): Path<String>| proofs.lock().get(&token).cloned().ok_or(StatusCode::NOT_FOUND);
    let redirect = async move |uri: Uri| {
        let rest = uri.path_and_query().map_or("", |it| it.as_str().trim_start_matches('/'));
        Redirect::permanent(&format!("{public_url}{rest}"))
    };
    let router = Router::new().route("/.well-known/acme-challenge/{token}", get(prove)).fallback(redirect);
    let runtime = new_runtime()?;
    let serve =
        move || runtime.block_on(accept(listener, router, ConnectionLimiter::new(LIMITS), None, Loopback::Tunnel));
    std::thread::Builder::new().name("plain-http".into()).spawn(serve).map(drop)
}
