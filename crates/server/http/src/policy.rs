//! What browsers are told that our pages may load, and who may frame them.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_EXPOSE_HEADERS, CONTENT_SECURITY_POLICY, ORIGIN, REFERRER_POLICY,
    USER_AGENT, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use holm_net::{host_of, is_local};

use crate::guard::{asked_host, header};
use crate::site::{Site, SiteSettings};

/// A draining node refuses these paths, so that a load balancer takes it out of use.
const WAYS_IN: [&str; 3] = ["/", "/play", "/healthz"];
const LAST_CHROMIUM_WITHOUT_KEYWORD: u32 = 156;
const INERT: HeaderValue = HeaderValue::from_static("default-src 'none'; frame-ancestors 'none'");

pub(crate) async fn apply(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    if site.peers.is_leaving() && WAYS_IN.contains(&request.uri().path()) {
        return (StatusCode::SERVICE_UNAVAILABLE, "This node is stopping.\n").into_response();
    }
    // A page whose own node has gone fetches the world's files from another. They are public, and take no cookie.
    let is_for_siblings = site.peers.is_cluster() && request.uri().path().starts_with("/world/");
    let game_policy = (request.uri().path() == "/").then(|| {
        let datagrams = datagram_origin(&site, request.headers()).map(|(origin, _)| origin).unwrap_or_default();
        // A policy has no way to name an IPv6 address.
        let datagrams = datagrams.split_once(']').map_or(datagrams.clone(), |(_, port)| format!("https://*{port}"));
        let allows_hashes = !datagrams.is_empty() && !is_chromium_without_hash_keyword(request.headers());
        let datagrams = if allows_hashes { datagrams + " 'unsafe-webtransport-hashes'" } else { datagrams };
        let siblings = site.peers.sibling_urls();
        let siblings: String = siblings.iter().filter_map(|url| origin_of(url)).map(|it| format!(" {it}")).collect();
        let (sockets, embedders) = (siblings.replace(" http", " ws"), site.settings.embedders.join(" "));
        // Models bring their pictures as blobs.
        format!(
            "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'{siblings}; style-src 'self'; font-src 'self' data:; \
            manifest-src 'self'; \
            img-src 'self' blob: data:{siblings}; media-src 'self' blob: data:{siblings}; base-uri 'none'; form-action 'self'; \
            connect-src 'self' blob: data:{siblings}{sockets} {datagrams}; frame-ancestors 'self' {embedders}"
        )
    });
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers
        .entry(CONTENT_SECURITY_POLICY)
        .or_insert(game_policy.and_then(|it| it.trim().parse().ok()).unwrap_or(INERT));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    if is_for_siblings {
        headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
        headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("holm-length"));
    }
    response
}

/// CSP 3 lets a page trust a certificate by its hash only with a keyword. A browser that does not know it goes by the address.
/// Chromium also logs an error on every page that has it, so it is left out for the versions that are known to do so.
fn is_chromium_without_hash_keyword(headers: &HeaderMap) -> bool {
    let version = header(headers, USER_AGENT.as_str()).and_then(|agent| agent.split_once("Chrome/")?.1.split_once('.'));
    version.and_then(|(major, _)| major.parse::<u32>().ok()).is_some_and(|major| major <= LAST_CHROMIUM_WITHOUT_KEYWORD)
}

pub(crate) fn is_from_sibling(site: &Site, headers: &HeaderMap) -> bool {
    let origin = header(headers, ORIGIN.as_str());
    origin.is_some_and(|origin| site.peers.has_served(origin))
}

/// Returns a URL's origin, in a form that is safe to put in a header.
fn origin_of(url: &str) -> Option<String> {
    let uri = url.parse::<Uri>().ok()?;
    let port = uri.port().map(|port| format!(":{port}")).unwrap_or_default();
    Some(format!("{}://{}{port}", uri.scheme_str()?, host_of(url)?))
}

/// Where the maker of a request can reach WebTransport, and the hash of its certificate.
pub(crate) fn datagram_origin(site: &Site, headers: &HeaderMap) -> Option<(String, [u8; 32])> {
    let offer = site.datagrams.as_ref()?.offer();
    let asked = asked_host(headers);
    let host = site.settings.public_url.as_deref().or(asked).and_then(host_of)?;
    // A tunnel carries no datagrams.
    if site.settings.tunnel.is_some()
        && site.settings.public_link().as_deref().and_then(host_of).as_ref() == Some(&host)
    {
        return None;
    }
    let origin = match (offer.address.ip().is_loopback(), is_local(&host)) {
        (true, true) => format!("https://{}", offer.address),
        // A browser would try `localhost` only by IPv6.
        (false, _) if host == "localhost" => format!("https://127.0.0.1:{}", offer.address.port()),
        (true, false) => return None,
        (false, _) => format!("https://{host}:{}", offer.address.port()),
    };
    Some((origin, offer.certificate_hash))
}

/// The start of a link for players, or none if the address of the page that asks will do.
pub(crate) fn players_url(settings: &SiteSettings, headers: &HeaderMap) -> Option<String> {
    let asked = asked_host(headers).and_then(host_of);
    let is_own_machine = asked.is_some_and(|host| is_local(&host) || host == "0.0.0.0" || host.ends_with(".localhost"));
    settings.public_link().or(settings.lan_url.clone().filter(|_| is_own_machine))
}
