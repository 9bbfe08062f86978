//! The routes, and the hand-over of WebSockets to the reception.

mod account;
mod admin;
mod ground;
mod guard;
mod history;
mod passwords;
mod vouching;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, FORWARDED, VARY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use hyper::service::{Service, service_fn};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tungstenite::handshake::server::create_response_with_body;

use self::history::History;
use self::passwords::Passwords;
pub use self::vouching::SiteKey;
use crate::connection::Connection;
use crate::metrics;
use crate::office::Verdict;
use crate::reception::Caller;
use crate::shared::Shared;
use crate::websocket::WebSocketLink;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
const MOST_HEAD_BYTES: usize = 32 << 10;

/// How long an answer waits for its change to be saved.
const SAVE_PATIENCE: Duration = Duration::from_secs(3);

struct Site {
    shared: Arc<Shared>,
    passwords: Passwords,
    history: History,
}

impl Site {
    /// Whether all that has been written so far reaches the disk in good time.
    async fn has_saved(&self) -> bool {
        let (store, began) = (&self.shared.store, Instant::now());
        let issued = store.issued();
        while store.saved() < issued && began.elapsed() < SAVE_PATIENCE {
            tokio::time::sleep(Duration::from_millis(3)).await;
        }
        store.saved() >= issued
    }
}

pub(crate) async fn serve(shared: Arc<Shared>, listener: std::net::TcpListener) -> io::Result<()> {
    let site = Arc::new(Site { shared, passwords: Passwords::default(), history: History::default() });
    let router = Router::new()
        .route("/", get(file).post(vouching::sign_in))
        .route("/play", get(play))
        .route("/account", post(account::answer))
        .route("/admin", get(admin::page))
        .route("/admin/", get(Redirect::temporary("../admin")))
        .merge(admin::routes(&site))
        .route("/healthz", get("ok\n"))
        .route("/metrics", get(report_metrics))
        .fallback(get(file))
        .with_state(Arc::clone(&site));
    tokio::try_join!(accept(TcpListener::from_std(listener)?, router), site.history.record(&site.shared)).map(drop)
}

pub(crate) async fn accept(listener: TcpListener, router: Router) -> io::Result<()> {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => drop(tokio::spawn(converse(stream, peer, router.clone()))),
            Err(error) => {
                // Most likely there are no file descriptors left, and trying again at once would only spin.
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
        }
    }
}

/// Served by hand rather than by `axum::serve`, which would hide the socket's type from [`hand_over`].
async fn converse(stream: TcpStream, peer: SocketAddr, router: Router) {
    stream.set_nodelay(true).ok();
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(REQUEST_TIMEOUT).max_buf_size(MOST_HEAD_BYTES);
    http.serve_connection(TokioIo::new(stream), service).with_upgrades().await.ok();
}

async fn play(
    State(site): State<Arc<Site>>,
    Extension(peer): Extension<SocketAddr>,
    mut request: Request,
) -> Verdict<Response> {
    guard::check_origin(request.headers(), &site.shared.settings)?;
    let Ok(response) = create_response_with_body(&request, Body::empty) else {
        return Ok((StatusCode::BAD_REQUEST, "This address takes WebSocket connections.\n").into_response());
    };
    tokio::spawn(hand_over(site, peer, hyper::upgrade::on(&mut request)));
    Ok(response)
}

async fn hand_over(site: Arc<Site>, peer: SocketAddr, upgrade: OnUpgrade) -> Option<()> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    let link = WebSocketLink::new(parts.io.into_inner().into_std().ok()?, parts.read_buf.to_vec()).ok()?;
    site.shared.call(Caller::New(Connection::new(Box::new(link), guard::place_of(peer.ip()), Instant::now()).into()));
    Some(())
}

async fn report_metrics(
    State(site): State<Arc<Site>>,
    Extension(peer): Extension<SocketAddr>,
    headers: HeaderMap,
) -> Response {
    let is_forwarded =
        [FORWARDED.as_str(), "x-forwarded-for", "x-real-ip"].iter().any(|name| headers.contains_key(*name));
    let is_local = !is_forwarded
        && peer.ip().to_canonical().is_loopback()
        && guard::check_origin(&headers, &site.shared.settings).is_ok();
    if !(is_local || site.shared.settings.has_public_metrics || admin::staff(&site, &headers).await.is_ok()) {
        return (StatusCode::FORBIDDEN, "Metrics are for this machine and for staff.\n").into_response();
    }
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics::render(&site.shared).unwrap_or_default())
        .into_response()
}

async fn file(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    let edition = site.shared.edition();
    let Some(file) = edition.files.get(uri.path().trim_start_matches('/')) else {
        return (StatusCode::NOT_FOUND, "There is nothing at this address.\n").into_response();
    };
    let accepts_gzip =
        headers.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).is_some_and(|value| value.contains("gzip"));
    let gzipped = if accepts_gzip { file.gzipped().await } else { None };
    let headers = [
        (CONTENT_TYPE, file.media_type),
        (CACHE_CONTROL, if file.is_immutable { "public, max-age=31536000, immutable" } else { "no-cache" }),
        (VARY, "accept-encoding"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    // A page sees bytes only after they are unpacked, so its progress bar needs that length.
    let full_length = [("holm-length", file.bytes.len())];
    let encoding = gzipped.as_ref().map(|_| [(CONTENT_ENCODING, "gzip")]);
    (headers, full_length, encoding, gzipped.unwrap_or_else(|| file.bytes.clone())).into_response()
}
