//! The two cookies. Neither has a path of its own, so each is for the folder of `/account`, which keeps a proxy's prefix.

use axum::http::header::{COOKIE, ORIGIN};
use axum::http::{HeaderMap, Uri};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use holm_accounts::users::Credential;

use crate::guard::{asked_host, header};
use crate::site::SiteSettings;

/// A copy of the tokens in the page's storage, which Safari deletes after seven days away.
const PLAYER: &str = "holm_player";
/// Shows that a tab of this browser is signed in as staff. The cookie gives no right to act for them.
const STAFF_TAB: &str = "holm_tab";
/// No browser keeps a cookie for longer. Each visit renews it.
const PLAYER_DAYS: i64 = 400;
const MOST_TOKENS: usize = 16;
const SEPARATOR: &str = "~";

/// Returns the cookie's tokens: first the remembered player's, which may be empty, and then those of guests who were set aside.
pub(crate) fn remembered(headers: &HeaderMap, settings: &SiteSettings) -> Vec<String> {
    let value = find(PLAYER, headers, settings).unwrap_or_default();
    value.split(SEPARATOR).take(MOST_TOKENS).map(String::from).collect()
}

pub(crate) fn staff_tab(headers: &HeaderMap, settings: &SiteSettings) -> Option<Credential> {
    find(STAFF_TAB, headers, settings).map(Credential)
}

/// Returns the value of a `Set-Cookie` header. `is_framed` is for a page in a frame that is a secure context.
pub(crate) fn remember(tokens: &[String], is_framed: bool, headers: &HeaderMap, settings: &SiteSettings) -> String {
    let is_plain = |token: &str| token.len() <= 200 && token.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'.');
    let tokens: Vec<&str> =
        tokens.iter().take(MOST_TOKENS).map(|it| if is_plain(it) { it.as_str() } else { "" }).collect();
    let days = if tokens.iter().all(|token| token.is_empty()) { 0 } else { PLAYER_DAYS };
    let mut cookie = build(PLAYER, tokens.join(SEPARATOR), is_framed, headers, settings);
    cookie.set_max_age(Duration::days(days));
    cookie.to_string()
}

pub(crate) fn mark_staff_tab(credential: &Credential, headers: &HeaderMap, settings: &SiteSettings) -> String {
    build(STAFF_TAB, credential.0.clone(), false, headers, settings).to_string()
}

/// In a frame of another site, a browser keeps only a cookie that is secure and partitioned by that site.
fn build(name: &str, value: String, is_framed: bool, headers: &HeaderMap, settings: &SiteSettings) -> Cookie<'static> {
    let is_secure = is_framed || header(headers, ORIGIN.as_str()).is_some_and(|origin| origin.starts_with("https:"));
    let same_site = if is_secure { SameSite::None } else { SameSite::Lax };
    let cookie = Cookie::build((full_name(name, headers, settings), value)).http_only(true).same_site(same_site);
    cookie.secure(is_secure).partitioned(is_secure).build()
}

fn find(name: &str, headers: &HeaderMap, settings: &SiteSettings) -> Option<String> {
    let name = full_name(name, headers, settings);
    let lines = headers.get_all(COOKIE).into_iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines.flat_map(Cookie::split_parse).flatten().find(|it| it.name() == name).map(|it| it.value().into())
}

/// Adds the port to a cookie's name, since a browser does not keep the cookies of two ports apart.
fn full_name(name: &str, headers: &HeaderMap, settings: &SiteSettings) -> String {
    let asked = asked_host(headers);
    let port = settings.public_url.as_deref().or(asked).and_then(|address| address.parse::<Uri>().ok()?.port_u16());
    port.map_or(name.into(), |port| format!("{name}_{port}"))
}
