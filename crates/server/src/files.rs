//! All that browsers can fetch: the page, the client, and the world's assets. No request ever touches the disk.

use std::collections::HashMap;
use std::io::Write;

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use holm_world::World;
use tokio::sync::OnceCell;

const PAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/web/dist/index.html"));
const CLIENT_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/client_files.rs"));

pub(crate) struct Files(HashMap<String, File>);

pub(crate) struct File {
    pub(crate) media_type: &'static str,
    /// Whether its name holds a hash of its content.
    pub(crate) is_immutable: bool,
    pub(crate) bytes: Bytes,
    gzipped: OnceCell<Option<Bytes>>,
}

impl Files {
    pub(crate) fn take_from(world: &mut World) -> Self {
        let file = |media_type, is_immutable, bytes| File { media_type, is_immutable, bytes, gzipped: OnceCell::new() };
        let title = world.name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let start = &world.maps[world.start];
        let page = PAGE
            .replace("{{level}}", &start.level_url)
            .replace("{{scene}}", &start.scene_url)
            .replace("{{world}}", &title);
        let page = file("text/html; charset=utf-8", false, page.into());
        let client = CLIENT_FILES
            .iter()
            .map(|(path, bytes)| ((*path).to_owned(), file(media_type(path), true, Bytes::from_static(bytes))));
        let world = std::mem::take(&mut world.assets)
            .into_iter()
            .map(|(path, asset)| (path, file(asset.media_type, true, asset.bytes.into())));
        Self(client.chain(world).chain([(String::new(), page)]).collect())
    }

    /// `path` has no leading slash.
    pub(crate) fn get(&self, path: &str) -> Option<&File> {
        self.0.get(path)
    }
}

impl File {
    /// None if it would save little. Gzip, since browsers ask for nothing better over plain HTTP.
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

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}
