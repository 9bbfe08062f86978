//! The routes, and the hand-over of WebSockets to the reception.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, FORWARDED, VARY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use hyper::service::{Service, service_fn};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tungstenite::handshake::server::create_response_with_body;

use crate::connection::Connection;
use crate::shared::Shared;
use crate::websocket::WebSocketLink;
use crate::{lock, metrics};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
const MOST_HEAD_BYTES: usize = 32 << 10;

/// The way to the reception.
type Door = mpsc::Sender<Option<Connection>>;

pub(crate) async fn serve(shared: Arc<Shared>, door: Door, listener: std::net::TcpListener) -> io::Result<()> {
    let listener = TcpListener::from_std(listener)?;
    let router = Router::new()
        .route("/play", get(play).with_state(door))
        .route("/healthz", get("ok\n"))
        .route("/metrics", get(report_metrics))
        .fallback(get(file))
        .with_state(shared);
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

async fn play(State(door): State<Door>, mut request: Request) -> Response {
    let Ok(response) = create_response_with_body(&request, Body::empty) else {
        return (StatusCode::BAD_REQUEST, "This address takes WebSocket connections.\n").into_response();
    };
    tokio::spawn(hand_over(door, hyper::upgrade::on(&mut request)));
    response
}

async fn hand_over(door: Door, upgrade: OnUpgrade) -> Option<()> {
    let parts = upgrade.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
    let link = WebSocketLink::new(parts.io.into_inner().into_std().ok()?, parts.read_buf.to_vec()).ok()?;
    door.send(Some(Connection::new(Box::new(link), Instant::now()))).ok()
}

async fn report_metrics(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<SocketAddr>,
    headers: HeaderMap,
) -> Response {
    let is_forwarded =
        [FORWARDED.as_str(), "x-forwarded-for", "x-real-ip"].iter().any(|name| headers.contains_key(*name));
    if is_forwarded || !peer.ip().to_canonical().is_loopback() {
        return (StatusCode::FORBIDDEN, "Metrics are served to this machine only.\n").into_response();
    }
    let edition = shared.edition();
    let maps: Vec<_> =
        edition.world.maps.iter().map(|map| (map.id.as_str(), lock(&shared.directory).metrics(&map.id))).collect();
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics::render(&maps).unwrap_or_default())
        .into_response()
}

async fn file(State(shared): State<Arc<Shared>>, uri: Uri, headers: HeaderMap) -> Response {
    let edition = shared.edition();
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
