//! The routes of `holm replay`.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, Uri};
use axum::routing::get;
use holm_net::{Connection, Workers, upgrade};
use holm_world::World;

use crate::files::{Files, serve_file};
use crate::guard::{ApiError, check_origin};
use crate::routes::serve_alone;
use crate::site::SiteSettings;

/// Serves a world's page with a replay's controls, and gives each page's connection to `watch`.
pub fn serve_replay_page(
    listener: std::net::TcpListener,
    world: &World,
    watch: impl Fn(Connection) + Clone + Send + Sync + 'static,
) -> io::Result<()> {
    let (workers, threads) = Workers::new(1)?;
    for worker in threads {
        std::thread::Builder::new().name("worker".into()).spawn(move || worker.run())?;
    }
    let files = Arc::new(Files::new(world, "replay", None));
    let file = async move |uri: Uri, headers: HeaderMap| serve_file(&files, &uri, &headers).await;
    let play = async move |request: Request| {
        check_origin(request.headers(), &SiteSettings::default()).map_err(ApiError).map(|()| {
            upgrade(request, move |socket, _| {
                watch(Connection::new(workers.open_websocket(socket), String::new(), Instant::now()));
            })
        })
    };
    serve_alone(listener, Router::new().route("/play", get(play)).route("/datagrams", get("null")).fallback(get(file)))
}
