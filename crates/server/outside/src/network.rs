//! Makes one HTTP request.

use std::io::Read;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use encoding_rs::{Encoding, UTF_8};
use ureq::http::{Method, Request, Response};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error};

use crate::fetch::{Exchange, PATIENCE, Reply};

/// After any compression has been undone.
const MOST_REPLY_BYTES: u64 = 2 << 20;

/// It follows no redirect, since each must be checked, and it uses no proxy, which would be another host.
static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let authorities = rustls_native_certs::load_native_certs().certs;
    let roots: Vec<_> = authorities.iter().map(|it| Certificate::from_der(it).to_owned()).collect();
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(holm_net::crypto_provider()))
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

pub(crate) fn send(exchange: &Exchange, deadline: Instant) -> Result<Reply, String> {
    try_send(exchange, deadline).map_err(|error| match error {
        Error::Timeout(_) => format!("there was no whole reply within {} s", PATIENCE.as_secs()),
        Error::BodyExceedsLimit(_) => format!("the reply is over {} MiB", MOST_REPLY_BYTES >> 20),
        error => error.to_string(),
    })
}

fn try_send(Exchange { url, method, headers, body }: &Exchange, deadline: Instant) -> Result<Reply, Error> {
    let builder = Request::builder().method(method.as_str()).uri(url);
    let builder = headers.iter().fold(builder, |builder, (name, value)| builder.header(name, value));
    let patience = Some(deadline.saturating_duration_since(Instant::now()));
    let mut response = if body.is_some() || method.starts_with('P') {
        let request = builder.body(body.as_deref().unwrap_or_default())?;
        AGENT.run(AGENT.configure_request(request).timeout_global(patience).build())?
    } else {
        AGENT.run(AGENT.configure_request(builder.body(())?).timeout_global(patience).build())?
    };
    let encoding = response.body().charset().and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8);
    let mut bytes = Vec::new();
    response.body_mut().as_reader().take(MOST_REPLY_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_REPLY_BYTES {
        return Err(Error::BodyExceedsLimit(MOST_REPLY_BYTES));
    }
    let headers = response.headers().iter();
    Ok(Reply {
        status: response.status().as_u16(),
        headers: headers
            .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()))
            .collect(),
        body: encoding.decode(&bytes).0.into_owned(),
    })
}
