//! The client with which the server makes HTTP requests.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ureq::http::{Method, Request, Response};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error};

/// How long a request may take, with all its redirects.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// After any compression has been undone.
pub const MOST_REPLY_BYTES: u64 = 2 << 20;

/// It follows no redirect, since each must be checked, and it uses no proxy, which would be another host.
pub static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let authorities = rustls_native_certs::load_native_certs().certs;
    let roots: Vec<_> = authorities.iter().map(|it| Certificate::from_der(it).to_owned()).collect();
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(crate::crypto_provider()))
        .root_certs(RootCerts::new_with_certs(&roots));
    let config =
        Agent::config_builder().tls_config(tls.build()).max_redirects(0).proxy(None).http_status_as_error(false);
    config.user_agent(concat!("Holm/", env!("CARGO_PKG_VERSION"))).build().into()
});

/// Makes a request of the server's own, to a service that its host has named. It blocks.
pub fn request(request: Request<Vec<u8>>) -> Result<Response<Vec<u8>>, Error> {
    let (head, body) = request.into_parts();
    let response = if head.method == Method::POST {
        AGENT.run(AGENT.configure_request(Request::from_parts(head, body)).timeout_global(Some(PATIENCE)).build())?
    } else {
        AGENT.run(AGENT.configure_request(Request::from_parts(head, ())).timeout_global(Some(PATIENCE)).build())?
    };
    let (head, mut body) = response.into_parts();
    Ok(Response::from_parts(head, body.with_config().limit(MOST_REPLY_BYTES).read_to_vec()?))
}
