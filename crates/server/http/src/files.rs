//! All that browsers can fetch: the page, the client, and the world's assets. No request ever touches the disk.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Write;
use std::sync::{Arc, Weak};

use axum::http::header::{
    ACCEPT_ENCODING, ACCEPT_RANGES, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_RANGE, CONTENT_TYPE, RANGE, VARY,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use axum::response::Response;
use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use holm_world::{LiveWorld, World};
use http_range::HttpRange;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::preview;

/// A scene's address with this ending is that of the list of its neighbours' files.
pub(crate) const NEIGHBOURS_ENDING: &str = ".beyond";
const ICON: &[u8] = include_bytes!("icon.png");
const PAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/web/dist/index.html"));
const ADMIN_PAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/web/dist/admin.html"));
pub(crate) const CLIENT_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/client_files.rs"));

pub struct Files {
    pub(crate) admin_page: Bytes,
    current: HashMap<String, Arc<File>>,
    /// The files of the previous version, which a page may be in the middle of loading.
    previous: HashMap<String, Arc<File>>,
}

pub(crate) struct File {
    pub(crate) media_type: Cow<'static, str>,
    /// Whether its name holds a hash of its content.
    pub(crate) is_immutable: bool,
    pub(crate) bytes: Bytes,
    gzipped: OnceCell<Option<Bytes>>,
}

/// The files of the newest version of the world.
pub struct LiveFiles {
    /// The mode that the page is told of: `dev` or `serve`.
    mode: &'static str,
    world: Arc<LiveWorld>,
    /// The files, and the version that they were made for.
    current: Mutex<(Arc<Files>, Weak<World>)>,
}

impl LiveFiles {
    pub fn new(world: Arc<LiveWorld>, mode: &'static str) -> Self {
        let first = world.current();
        Self { mode, world, current: (Files::new(&first, mode, None).into(), Arc::downgrade(&first)).into() }
    }

    pub fn current(&self) -> Arc<Files> {
        let mut current = self.current.lock();
        let world = self.world.current();
        if current.1.as_ptr() != Arc::as_ptr(&world) {
            *current = (Files::new(&world, self.mode, Some(&current.0)).into(), Arc::downgrade(&world));
        }
        Arc::clone(&current.0)
    }
}

/// Whether a script of this name is one of this build's.
pub fn is_client_script(name: &str) -> bool {
    CLIENT_FILES.iter().any(|(path, _)| path.strip_prefix("assets/") == Some(name))
}

impl Files {
    pub(crate) fn new(world: &World, mode: &str, earlier: Option<&Self>) -> Self {
        let previous = earlier.map(|files| files.current.clone()).unwrap_or_default();
        let file = |path: &str, media_type: &'static str, bytes: Bytes| {
            // A file that has not changed keeps its gzipped form.
            let same = previous.get(path).filter(|file| file.is_immutable).cloned();
            let fresh = || {
                if path.is_empty() {
                    File::changing(media_type, bytes)
                } else {
                    File::immutable(media_type.into(), bytes)
                }
            };
            (path.to_owned(), same.unwrap_or_else(fresh))
        };
        let start = &world.maps[world.start];
        let maps: HashMap<_, _> = world.maps.iter().map(|map| (&map.id, [&map.level_url, &map.scene_url])).collect();
        let page = PAGE
            .replace("{{level}}", &start.level_url)
            .replace("{{scene}}", &start.scene_url)
            .replace("{{mode}}", mode)
            .replace("</title>", &format!("</title>{}", preview::tags(world)))
            .replace("{{avatars}}", &escape(&serde_json::to_string(&world.avatars).unwrap_or_default()))
            .replace("{{world}}", &escape(&world.name));
        let client = CLIENT_FILES.iter().map(|(path, bytes)| file(path, media_type(path), Bytes::from_static(bytes)));
        let assets =
            world.assets.iter().map(|(path, it)| file(path, it.media_type, Bytes::from_owner(Arc::clone(&it.bytes))));
        let mut current: HashMap<_, _> =
            client.chain(assets).chain([file("", "text/html; charset=utf-8", page.into())]).collect();
        // Each map gets a list of its neighbours' files, so that a page can fetch them before anyone steps into a portal.
        for map in &world.maps {
            let beyond = map.def.areas.iter().filter_map(|area| maps.get_key_value(&area.portal.as_ref()?.map));
            let list = serde_json::to_vec(&beyond.collect::<HashMap<_, _>>()).unwrap_or_default();
            current.insert(
                format!("{}{NEIGHBOURS_ENDING}", map.scene_url),
                File::changing("application/json", list.into()),
            );
        }
        current.insert(preview::USUAL_ICON.into(), File::changing("image/png", Bytes::from_static(ICON)));
        current.insert(
            preview::MANIFEST.into(),
            File::changing("application/manifest+json", preview::manifest(world).into()),
        );
        Self { admin_page: ADMIN_PAGE.replace("{{world}}", &escape(&world.name)).into(), current, previous }
    }

    /// `path` has no leading slash.
    pub(crate) fn get(&self, path: &str) -> Option<&File> {
        self.current.get(path).or_else(|| self.previous.get(path)).map(|file| &**file)
    }
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace("{{", "{&#123;")
}

impl File {
    pub(crate) fn immutable(media_type: Cow<'static, str>, bytes: Bytes) -> Arc<Self> {
        Self { media_type, is_immutable: true, bytes, gzipped: OnceCell::new() }.into()
    }

    pub(crate) fn changing(media_type: &'static str, bytes: Bytes) -> Arc<Self> {
        Self { media_type: media_type.into(), is_immutable: false, bytes, gzipped: OnceCell::new() }.into()
    }

    /// Returns none if compression would save little. Gzip is used because browsers accept nothing better over plain HTTP.
    pub(crate) async fn gzipped(&self) -> Option<Bytes> {
        let bytes = self.bytes.clone();
        let compress = move || {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&bytes).ok()?;
            encoder.finish().ok().filter(|packed| packed.len() < bytes.len() / 10 * 9).map(Bytes::from)
        };
        self.gzipped.get_or_init(async || tokio::task::spawn_blocking(compress).await.ok().flatten()).await.clone()
    }
}

pub(crate) fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}

pub(crate) async fn serve_file(files: &Files, uri: &Uri, headers: &HeaderMap) -> Response {
    respond_with(files.get(uri.path().trim_start_matches('/')), headers).await
}

pub(crate) async fn respond_with(file: Option<&File>, headers: &HeaderMap) -> Response {
    let Some(file) = file else {
        return (StatusCode::NOT_FOUND, "There is nothing at this address.\n").into_response();
    };
    let accepts_gzip =
        headers.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).is_some_and(|value| value.contains("gzip"));
    let range = headers.get(RANGE).and_then(|value| value.to_str().ok());
    let gzipped = if accepts_gzip && range.is_none() { file.gzipped().await } else { None };
    let headers = [
        (CONTENT_TYPE, &*file.media_type),
        (CACHE_CONTROL, if file.is_immutable { "public, max-age=31536000, immutable" } else { "no-cache" }),
        (VARY, "accept-encoding"),
        (ACCEPT_RANGES, "bytes"),
    ];
    // Browsers stream music and videos by ranges. A request for several gets the whole file, as the standard allows.
    let length = file.bytes.len();
    match range.map(|range| HttpRange::parse(range, length as u64)).as_ref().map(Result::as_deref) {
        Some(Ok([HttpRange { start, length: count @ 1.. }])) => {
            let (start, end) = (*start as usize, (start + count) as usize);
            let place = [(CONTENT_RANGE, format!("bytes {start}-{}/{length}", end - 1))];
            return (StatusCode::PARTIAL_CONTENT, headers, place, file.bytes.slice(start..end)).into_response();
        }
        Some(Err(_)) => {
            return (StatusCode::RANGE_NOT_SATISFIABLE, [(CONTENT_RANGE, format!("bytes */{length}"))]).into_response();
        }
        _ => {}
    }
    // A page sees bytes only after they are unpacked, so its progress bar needs that length.
    let full_length = [("holm-length", file.bytes.len())];
    let encoding = gzipped.as_ref().map(|_| [(CONTENT_ENCODING, "gzip")]);
    (headers, full_length, encoding, gzipped.unwrap_or_else(|| file.bytes.clone())).into_response()
}
