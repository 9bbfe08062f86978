//! The routes, and the hand-over of WebSockets to the lobby.

mod account;
mod admin;
mod backups;
mod cookies;
mod ground;
mod guard;
mod history;
mod passwords;
mod policy;
mod sockets;
mod vouching;

use std::io;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, FORWARDED, VARY};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde_json::json;

use self::backups::BackupService;
pub(crate) use self::guard::check_origin;
use self::history::History;
pub(crate) use self::history::Sample;
use self::passwords::Passwords;
pub(crate) use self::policy::is_own_host;
pub(crate) use self::sockets::{Peer, accept, upgrade};
pub use self::vouching::SiteKey;
use crate::accounts::AccountResult;
use crate::connection::Connection;
use crate::files::{Files, escape};
use crate::limiter::address_key_of;
use crate::lobby::LobbyMessage;
use crate::metrics;
use crate::shared::Shared;

struct Site {
    shared: Arc<Shared>,
    passwords: Passwords,
    history: History,
    backups: BackupService,
}

impl Site {
    /// With the other nodes that it can turn to.
    fn page(&self) -> String {
        let siblings = self.shared.cluster.as_ref().map(|cluster| cluster.siblings()).unwrap_or_default();
        let page = self.shared.edition().files.get("").map(|page| String::from_utf8_lossy(&page.bytes).into_owned());
        let named = format!("data-siblings=\"{}\"", escape(&siblings.join(" ")));
        page.unwrap_or_default().replacen("data-siblings=\"\"", &named, 1)
    }
}

pub(crate) async fn serve(shared: Arc<Shared>, listener: std::net::TcpListener) -> io::Result<()> {
    let site = Arc::new(Site {
        shared,
        passwords: Passwords::default(),
        history: History::default(),
        backups: BackupService::default(),
    });
    let router = Router::new()
        .route("/", get(page).post(vouching::sign_in))
        .route("/play", get(play))
        .route("/datagrams", get(offer_datagrams))
        .route("/account", post(account::answer))
        .route("/admin", get(admin::page))
        .route("/admin/", get(Redirect::temporary("../admin")))
        .merge(admin::routes(&site))
        .route("/healthz", get("ok\n"))
        .route("/metrics", get(report_metrics))
        .fallback(get(file))
        .layer(from_fn_with_state(Arc::clone(&site), policy::apply))
        .with_state(Arc::clone(&site));
    let (limiter, tls) = (Arc::clone(&site.shared.limiter), site.shared.settings.tls.clone());
    let (history, backups) = (site.history.record(&site.shared), site.backups.keep_daily(&site.shared));
    tokio::try_join!(accept(listener, router, limiter, tls), history, backups).map(drop)
}

async fn play(State(site): State<Arc<Site>>, request: Request) -> AccountResult<Response> {
    let shared = Arc::clone(&site.shared);
    // A page whose own node has gone comes to another.
    if !policy::is_from_sibling(&shared, request.headers()) {
        check_origin(request.headers(), &shared.settings)?;
    }
    Ok(upgrade(request, move |link, Peer { address, ticket }| {
        let (now, link) = (Instant::now(), Box::new(link));
        let mut connection = Connection::new(link, address_key_of(address), now);
        match ticket.and_then(|_| shared.limiter.allow_join(address, now)) {
            Ok(()) => shared.call(LobbyMessage::New(connection.into())),
            Err(reason) => connection.hang_up(Some(reason)),
        }
    }))
}

/// Where a page can have datagrams, or null.
async fn offer_datagrams(State(site): State<Arc<Site>>, headers: HeaderMap) -> impl IntoResponse {
    let offer = policy::datagram_origin(&site.shared, &headers);
    let offer = offer.map(|(origin, hash)| json!({ "url": format!("{origin}/play"), "hash": hash }));
    ([(CACHE_CONTROL, "no-store")], Json(offer))
}

async fn report_metrics(
    State(site): State<Arc<Site>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> Response {
    let is_forwarded =
        [FORWARDED.as_str(), "x-forwarded-for", "x-real-ip"].iter().any(|name| headers.contains_key(*name));
    let is_local = !is_forwarded && peer.address.is_loopback() && check_origin(&headers, &site.shared.settings).is_ok();
    if !(is_local || site.shared.settings.has_public_metrics || admin::may_look(&site, &headers).await) {
        return (StatusCode::FORBIDDEN, "Metrics are for this machine and for staff.\n").into_response();
    }
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics::render(&site.shared).unwrap_or_default())
        .into_response()
}

async fn page(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    if site.shared.cluster.is_none() {
        return file(State(site), uri, headers).await;
    }
    ([(CACHE_CONTROL, "no-cache")], Html(site.page())).into_response()
}

async fn file(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    serve_file(&site.shared.edition().files, &uri, &headers).await
}

pub(crate) async fn serve_file(files: &Files, uri: &Uri, headers: &HeaderMap) -> Response {
    let Some(file) = files.get(uri.path().trim_start_matches('/')) else {
        return (StatusCode::NOT_FOUND, "There is nothing at this address.\n").into_response();
    };
    let accepts_gzip =
        headers.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).is_some_and(|value| value.contains("gzip"));
    let gzipped = if accepts_gzip { file.gzipped().await } else { None };
    let headers = [
        (CONTENT_TYPE, file.media_type),
        (CACHE_CONTROL, if file.is_immutable { "public, max-age=31536000, immutable" } else { "no-cache" }),
        (VARY, "accept-encoding"),
    ];
    // A page sees bytes only after they are unpacked, so its progress bar needs that length.
    let full_length = [("holm-length", file.bytes.len())];
    let encoding = gzipped.as_ref().map(|_| [(CONTENT_ENCODING, "gzip")]);
    (headers, full_length, encoding, gzipped.unwrap_or_else(|| file.bytes.clone())).into_response()
}
