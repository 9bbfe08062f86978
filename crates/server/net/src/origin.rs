//! Compares the hosts that requests name.

use std::net::IpAddr;

use axum::http::Uri;

/// WebTransport has a port of its own, so only the hosts can be compared. A client that is no browser names no origin.
pub(crate) fn is_own_host(origin: Option<&str>, authority: &str, public_url: Option<&str>) -> bool {
    let Some(origin) = origin else { return true };
    let own = [Some(authority), public_url].into_iter().flatten().filter_map(host_of);
    host_of(origin)
        .is_some_and(|origin| own.into_iter().any(|own| own == origin || (is_local(&own) && is_local(&origin))))
}

/// Returns the host of a URL or an authority, in a form that is safe to put in a header.
pub fn host_of(text: &str) -> Option<String> {
    let host = text.parse::<Uri>().ok()?.host()?.to_lowercase();
    host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_:[]".contains(&byte)).then_some(host)
}

pub fn is_local(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|it| it.is_loopback())
}
