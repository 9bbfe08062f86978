//! Makes one HTTP request for a script.

use std::io::Read;
use std::time::Instant;

use encoding_rs::{Encoding, UTF_8};
use holm_net::http_client::{AGENT, MOST_REPLY_BYTES, PATIENCE};
use ureq::Error;
use ureq::http::Request;

use crate::fetch::{Exchange, Reply};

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
