//! What a pasted link and a phone's home screen show of a world.

use axum::http::HeaderMap;
use holm_net::host_of;
use holm_world::World;
use serde_json::json;

use crate::files::escape;
use crate::guard::{asked_host, header};
use crate::site::Site;

pub(crate) const MANIFEST: &str = "manifest.webmanifest";
pub(crate) const USUAL_ICON: &str = "icon.png";
const BACKGROUND: &str = "#4f9fe0";

fn icon_of(world: &World) -> &str {
    world.preview.icon.as_deref().unwrap_or(USUAL_ICON)
}

/// The elements for the page's head.
pub(crate) fn tags(world: &World) -> String {
    let (name, description, icon) = (escape(&world.name), escape(&world.preview.description), icon_of(world));
    format!(
        r#"
    <meta property="og:type" content="website">
    <meta property="og:title" content="{name}">
    <meta name="description" property="og:description" content="{description}">
    <meta name="theme-color" content="{BACKGROUND}">
    <link rel="apple-touch-icon" href="{icon}">
    <link rel="manifest" href="{MANIFEST}">"#
    )
}

pub(crate) fn manifest(world: &World) -> String {
    let manifest = json!({
        "name": world.name,
        "description": world.preview.description,
        "start_url": "./",
        "display": "fullscreen",
        "background_color": BACKGROUND,
        "icons": [{ "src": icon_of(world), "sizes": "512x512", "type": "image/png" }],
    });
    manifest.to_string()
}

/// Chat programs need the picture's whole address, which depends on how the page was reached.
pub(crate) fn add_picture(site: &Site, headers: &HeaderMap, page: &str) -> String {
    let is_secure = site.settings.tls.is_some() || header(headers, "x-forwarded-proto") == Some("https");
    let host = asked_host(headers).filter(|host| host_of(host).is_some()).unwrap_or("localhost");
    let base = site.settings.public_link().unwrap_or(format!("http{}://{host}/", if is_secure { "s" } else { "" }));
    let world = site.accounts.world.current();
    let (picture, card) =
        world.preview.picture.as_deref().map_or((USUAL_ICON, "summary"), |it| (it, "summary_large_image"));
    let tags = format!(
        r#"</title>
    <meta property="og:image" content="{}">
    <meta name="twitter:card" content="{card}">"#,
        escape(&(base + picture))
    );
    page.replacen("</title>", &tags, 1)
}
