//! What browsers are told that our pages may load, and who may frame them.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, HOST, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderMap, HeaderValue, Uri};
use axum::middleware::Next;
use axum::response::Response;

use super::Site;
use super::guard::header;
use crate::lock;
use crate::shared::{Settings, Shared};

/// Models bring their pictures as blobs.
const SOURCES: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; font-src 'self' data:; \
    img-src 'self' blob: data:; media-src 'self' blob: data:; base-uri 'none'; form-action 'self'; \
    connect-src 'self' blob: data:";
const INERT: HeaderValue = HeaderValue::from_static("default-src 'none'; frame-ancestors 'none'");

pub(super) async fn apply(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let game_policy = (request.uri().path() == "/").then(|| {
        let datagrams = datagram_origin(&site.shared, request.headers()).map(|(origin, _)| origin).unwrap_or_default();
        // A policy has no way to name an IPv6 address.
        let datagrams = datagrams.split_once(']').map_or(datagrams.clone(), |(_, port)| format!("https://*{port}"));
        format!("{SOURCES} {datagrams}; frame-ancestors 'self' {}", site.shared.settings.embedders.join(" "))
    });
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers
        .entry(CONTENT_SECURITY_POLICY)
        .or_insert(game_policy.and_then(|it| it.trim().parse().ok()).unwrap_or(INERT));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

/// Where the maker of a request can reach WebTransport, and the hash of its certificate.
pub(super) fn datagram_origin(shared: &Shared, headers: &HeaderMap) -> Option<(String, [u8; 32])> {
    let offer = lock(&shared.datagram_offer).clone()?;
    let asked = header(headers, "x-forwarded-host").or(header(headers, HOST.as_str()));
    let host = shared.settings.public_url.as_deref().or(asked).and_then(host_of)?;
    let origin = match (offer.address.ip().is_loopback(), is_local(&host)) {
        (true, true) => format!("https://{}", offer.address),
        // A browser would try that name only by IPv6.
        (false, _) if host == "localhost" => format!("https://127.0.0.1:{}", offer.address.port()),
        (true, false) => return None,
        (false, _) => format!("https://{host}:{}", offer.address.port()),
    };
    Some((origin, offer.certificate_hash))
}

/// WebTransport has a port of its own, so only the hosts can be compared. A client that is no browser names no origin.
pub(crate) fn is_own_host(origin: Option<&str>, authority: &str, settings: &Settings) -> bool {
    let Some(origin) = origin else { return true };
    let own = [Some(authority), settings.public_url.as_deref()].into_iter().flatten().filter_map(host_of);
    host_of(origin)
        .is_some_and(|origin| own.into_iter().any(|own| own == origin || (is_local(&own) && is_local(&origin))))
}

/// Of a URL or an authority. It is safe in a header.
fn host_of(text: &str) -> Option<String> {
    let host = text.parse::<Uri>().ok()?.host()?.to_lowercase();
    host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_:[]".contains(&byte)).then_some(host)
}

fn is_local(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|it| it.is_loopback())
}
