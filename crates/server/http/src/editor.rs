//! The routes of `holm edit`. All but the page itself need the secret of the editor's link.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{DefaultBodyLimit, Query, Request, State, WebSocketUpgrade};
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use holm_edit::{Editor, FromPage, MOST_UPLOAD_BYTES, RasterKind, ToPage, UploadError};
use holm_net::host_of;
use serde::Deserialize;
use tokio::task::spawn_blocking;

use crate::guard::{check_origin, header};
use crate::site::Site;

const PAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/web/dist/editor.html"));
/// CodeMirror writes its own styles, and the game is played in a frame.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' blob: data:; media-src 'self' blob:; connect-src 'self' blob: data:; frame-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";
const MOST_MESSAGE_BYTES: usize = 64 << 20;
const MOST_ID_BYTES: usize = 64;
const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
const PING_EVERY: Duration = Duration::from_secs(20);
const WRONG_SECRET: &str = "This link is not the editor's. Open the one that `holm edit` has printed.";

#[derive(Deserialize)]
struct FileQuery {
    path: String,
    kind: Option<RasterKind>,
    #[serde(default)]
    replace: bool,
}

pub(crate) fn routes(site: &Arc<Site>) -> Router<Arc<Site>> {
    let Some(editor) = site.settings.editor.clone() else { return Router::new() };
    Router::new()
        .route("/edit/file", get(read).put(upload).layer(DefaultBodyLimit::max(MOST_UPLOAD_BYTES)))
        .route("/edit/model", get(model))
        .route_layer(from_fn_with_state(Arc::clone(&editor), check_secret))
        .route("/edit", get(([(CONTENT_SECURITY_POLICY, POLICY), (CACHE_CONTROL, "no-cache")], Html(PAGE))))
        .route("/edit/socket", get(open_socket))
        .route_layer(from_fn_with_state(Arc::clone(site), check_address))
        .with_state(editor)
}

/// Another site can make its own name lead to this machine, so only names that cannot be a stranger's are answered.
async fn check_address(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let (headers, public) = (request.headers(), site.settings.public_link().as_deref().and_then(host_of));
    let is_ours = |host: String| {
        host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok() || host == "localhost" || Some(host) == public
    };
    // The page itself holds nothing, and a link to it may be opened from anywhere.
    let is_foreign = request.uri().path() != "/edit" && check_origin(headers, &site.settings).is_err();
    if is_foreign || !header(headers, HOST.as_str()).and_then(host_of).is_some_and(is_ours) {
        let why = "The editor answers only its own page, at an IP address, at localhost or at --public-url.\n";
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    next.run(request).await
}

async fn check_secret(State(editor): State<Arc<Editor>>, headers: HeaderMap, request: Request, next: Next) -> Response {
    let secret = header(&headers, AUTHORIZATION.as_str()).and_then(|it| it.strip_prefix("Bearer "));
    if !secret.is_some_and(|secret| editor.is_secret(secret)) {
        return (StatusCode::UNAUTHORIZED, WRONG_SECRET).into_response();
    }
    ([(CACHE_CONTROL, "no-store")], next.run(request).await).into_response()
}

async fn answer(work: impl FnOnce() -> Result<Vec<u8>, String> + Send + 'static) -> Response {
    let result = spawn_blocking(work).await.unwrap_or_else(|_| Err("Holm failed while reading this file.".into()));
    result.map_err(|why| (StatusCode::UNPROCESSABLE_ENTITY, why)).into_response()
}

async fn read(State(editor): State<Arc<Editor>>, Query(FileQuery { path, kind, .. }): Query<FileQuery>) -> Response {
    answer(move || kind.map_or_else(|| editor.read(&path), |kind| editor.read_raster(&path, kind))).await
}

async fn model(State(editor): State<Arc<Editor>>, Query(FileQuery { path, .. }): Query<FileQuery>) -> Response {
    answer(move || holm_world::editing::model_for_page(&editor.folder, &path)).await
}

async fn upload(State(editor): State<Arc<Editor>>, Query(query): Query<FileQuery>, bytes: Bytes) -> Response {
    match spawn_blocking(move || editor.upload(&query.path, &bytes, query.replace)).await {
        Ok(Ok(())) => StatusCode::NO_CONTENT.into_response(),
        Ok(Err(UploadError::Exists)) => (StatusCode::CONFLICT, "That file is there already.").into_response(),
        Ok(Err(UploadError::Other(why))) => (StatusCode::UNPROCESSABLE_ENTITY, why).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

async fn open_socket(State(editor): State<Arc<Editor>>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(MOST_MESSAGE_BYTES).max_frame_size(MOST_MESSAGE_BYTES);
    upgrade.on_upgrade(async move |mut socket| {
        match tokio::time::timeout(HELLO_TIMEOUT, next_message(&mut socket)).await {
            Ok(Some(FromPage::Hello { secret, editor: id }))
                if editor.is_secret(&secret) && id.len() <= MOST_ID_BYTES =>
            {
                talk(&editor, &id, &mut socket).await;
                editor.leave(&id);
            }
            _ => {
                let refusal = serde_json::to_string(&ToPage::Refused { why: WRONG_SECRET.into() }).unwrap_or_default();
                socket.send(refusal.into()).await.ok();
            }
        }
    })
}

/// It ends when the page has gone, or has fallen so far behind that it must start again.
async fn talk(editor: &Arc<Editor>, id: &str, socket: &mut WebSocket) -> Option<()> {
    let own = || (Arc::clone(editor), id.to_owned());
    let (joining, joiner) = own();
    let (first, mut outgoing) = spawn_blocking(move || joining.join(&joiner)).await.ok()?;
    for message in first {
        socket.send(message.into()).await.ok()?;
    }
    let mut pings = tokio::time::interval(PING_EVERY);
    loop {
        tokio::select! {
            biased;
            news = outgoing.recv() => {
                let (to, message) = news.ok()?;
                if to.is_none_or(|to| *to == *id) {
                    socket.send(Message::text(&*message)).await.ok()?;
                }
            }
            message = next_message(socket) => {
                let (message, (editor, id)) = (message?, own());
                spawn_blocking(move || editor.receive(&id, message)).await.ok()?;
            }
            _ = pings.tick() => socket.send(Message::Ping(Bytes::new())).await.ok()?,
        }
    }
}

async fn next_message(socket: &mut WebSocket) -> Option<FromPage> {
    loop {
        if let Message::Text(text) = socket.recv().await?.ok()? {
            return serde_json::from_str(&text).ok();
        }
    }
}
