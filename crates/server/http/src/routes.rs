//! The table of routes, and those that are for everyone.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use holm_common::new_runtime;
use holm_net::{
    Connection, ConnectionLimiter, ConnectionLimits, Loopback, Peer, THIS_MACHINE, accept, host_of, is_local, upgrade,
};
use serde_json::json;

use crate::files::respond_with;
use crate::guard::{ApiResult, asked_host, check_origin};
use crate::site::Site;
use crate::{account, admin, editor, metrics, other_versions, policy, preview, sso, webhooks};

pub async fn serve(site: Site, listener: std::net::TcpListener) -> io::Result<()> {
    let site = Arc::new(site);
    let router = Router::new()
        .route("/", get(page).post(sso::sign_in))
        .route("/play", get(play))
        .route("/datagrams", get(offer_datagrams))
        .route("/account", post(account::answer))
        .route("/admin", get(admin::page))
        .route("/admin/", get(Redirect::temporary("../admin")))
        .merge(admin::routes(&site))
        .merge(editor::routes(&site))
        .route("/webhooks/{name}", post(webhooks::receive))
        .route("/healthz", get("ok\n"))
        .route("/metrics", get(report_metrics))
        .fallback(get(file))
        .layer(from_fn_with_state(Arc::clone(&site), policy::apply))
        .with_state(Arc::clone(&site));
    let (limiter, tls) = (Arc::clone(&site.limiter), site.settings.tls.clone());
    let (history, backups) = (
        site.history.record(&site.instances, &*site.peers, site.accounts.clock.clone()),
        site.backups.keep_daily(site.accounts.clock.clone()),
    );
    let tunnel = async {
        let Some(tunnel) = &site.settings.tunnel else { return Ok(()) };
        accept(tunnel.listener.try_clone()?, router.clone(), Arc::clone(&limiter), tls.clone(), Loopback::Tunnel).await
    };
    let loopback = if site.settings.is_behind_tunnel { Loopback::Tunnel } else { Loopback::ThisMachine };
    let direct = accept(listener, router.clone(), Arc::clone(&limiter), tls.clone(), loopback);
    tokio::try_join!(direct, tunnel, history, backups, site.rollout.answer_commands()).map(drop)
}

/// Serves a tool's routes on this thread, with no game behind them.
pub(crate) fn serve_alone(listener: std::net::TcpListener, router: Router) -> io::Result<()> {
    let limiter = ConnectionLimiter::new(ConnectionLimits::USUAL);
    new_runtime()?.block_on(accept(listener, router, limiter, None, Loopback::ThisMachine))
}

async fn play(State(site): State<Arc<Site>>, request: Request) -> ApiResult<Response> {
    // A page whose own node has gone comes to another.
    if !policy::is_from_sibling(&site, request.headers()) {
        check_origin(request.headers(), &site.settings)?;
    }
    Ok(upgrade(request, move |socket, Peer { address, key, ticket }| {
        let (now, link) = (Instant::now(), site.workers.open_websocket(socket));
        let mut connection = Connection::new(link, key, now);
        match ticket.and_then(|_| site.limiter.allow_join(address, now)) {
            Ok(()) => site.lobby.accept(connection),
            Err(reason) => connection.hang_up(Some(reason)),
        }
    }))
}

/// Tells a page where it can connect by WebTransport, or answers null.
async fn offer_datagrams(State(site): State<Arc<Site>>, headers: HeaderMap) -> impl IntoResponse {
    let offer = policy::datagram_origin(&site, &headers);
    let offer = offer.map(|(origin, hash)| json!({ "url": format!("{origin}/play"), "hash": hash }));
    ([(CACHE_CONTROL, "no-store")], Json(offer))
}

async fn report_metrics(
    State(site): State<Arc<Site>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
) -> Response {
    let is_local = peer.key == THIS_MACHINE
        && site.settings.tunnel.is_none()
        && asked_host(&headers).and_then(host_of).is_some_and(|host| is_local(&host))
        && check_origin(&headers, &site.settings).is_ok();
    if !(is_local || site.settings.has_public_metrics || admin::may_look(&site, &headers).await) {
        return (StatusCode::FORBIDDEN, "Metrics are for this machine and for staff.\n").into_response();
    }
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], metrics::render(&site).unwrap_or_default())
        .into_response()
}

async fn page(State(site): State<Arc<Site>>, Extension(peer): Extension<Peer>, headers: HeaderMap) -> Response {
    let mut page = preview::add_picture(&site, &headers, &site.page());
    if site.settings.public_link().is_some() && peer.key != THIS_MACHINE {
        page = page.replacen("data-mode=\"dev\"", "data-mode=\"serve\"", 1);
    }
    ([(CACHE_CONTROL, "no-cache")], Html(page)).into_response()
}

async fn file(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    let (files, path) = (site.files.current(), uri.path().trim_start_matches('/'));
    match files.get(path) {
        Some(file) => respond_with(Some(file), &headers).await,
        None => respond_with(other_versions::find(&site, path).await.as_deref(), &headers).await,
    }
}
