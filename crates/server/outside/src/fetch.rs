//! Checks a script's request, follows its redirects, and gives back a reply that holds no secret.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use holm_common::TokenBucket;
use holm_net::http_client::PATIENCE;
use holm_script::Fetch;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use crate::secrets::Escaping;
use crate::{Secrets, StandIns, network};

const MOST_REDIRECTS: usize = 5;
const PER_SECOND: f32 = 20.0;
const BURST: f32 = 100.0;
/// Each takes a thread.
const MOST_AT_ONCE: usize = 100;
const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
/// These decide where a request goes and where it ends.
const OWN_HEADERS: [&str; 5] = ["host", "content-length", "transfer-encoding", "connection", "upgrade"];

/// One request, as it is sent.
#[derive(Clone, Serialize, ts_rs::TS)]
pub struct Exchange {
    pub url: String,
    pub method: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
}

/// The names of its headers are in lower case.
#[derive(Clone, Deserialize, ts_rs::TS)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

pub struct Outside {
    pub secrets: Secrets,
    /// With these, nothing reaches the network.
    stand_ins: Option<Arc<StandIns>>,
    bucket: Mutex<Option<TokenBucket>>,
    running: AtomicUsize,
}

impl Outside {
    pub fn new(secrets: Secrets, stand_ins: Option<Arc<StandIns>>) -> Self {
        Self { secrets, stand_ins, bucket: Mutex::default(), running: AtomicUsize::new(0) }
    }

    /// Does not wait. `done` is given the JSON of `Reply` in the runtime's `fetch.ts`, or why there is none.
    pub fn fetch(
        self: &Arc<Self>,
        hosts: Vec<String>,
        fetch: Fetch,
        now: Instant,
        done: impl Fn(Result<String, String>) + Clone + Send + 'static,
    ) {
        if !self.bucket.lock().get_or_insert(TokenBucket::new(PER_SECOND, BURST, now)).take(now) {
            return done(Err(format!(
                "the server makes {PER_SECOND} requests a second at most, after a burst of {BURST}"
            )));
        } else if self
            .running
            .try_update(Relaxed, Relaxed, |count| (count < MOST_AT_ONCE).then_some(count + 1))
            .is_err()
        {
            return done(Err(format!("the server is waiting for {MOST_AT_ONCE} requests already")));
        }
        let (own, report) = (Arc::clone(self), done.clone());
        let work = move || {
            let result = own.follow(&hosts, &fetch).map_err(|why| own.secrets.redact(&why));
            own.running.fetch_sub(1, Relaxed);
            report(result);
        };
        if self.stand_ins.is_some() {
            work();
        } else if let Err(error) = std::thread::Builder::new().name("fetch".into()).spawn(work) {
            self.running.fetch_sub(1, Relaxed);
            done(Err(format!("the server cannot make a request just now: {error}")));
        }
    }

    fn follow(&self, hosts: &[String], fetch: &Fetch) -> Result<String, String> {
        let (mut exchange, deadline) = (self.prepare(fetch)?, Instant::now() + PATIENCE);
        let mut url = Url::parse(&exchange.url).map_err(|error| format!("that is not a whole URL: {error}"))?;
        for redirects in 0..=MOST_REDIRECTS {
            let origin = url.origin().ascii_serialization();
            if !hosts.iter().any(|host| covers(host, &origin)) || !["http", "https"].contains(&url.scheme()) {
                let how = if redirects == 0 { "" } else { ", to which it was redirected," };
                return Err(format!("{origin}{how} is not among the `hosts` under [fetch] in world.toml"));
            }
            url.set_fragment(None);
            exchange.url = url.to_string();
            let reply = match &self.stand_ins {
                Some(stand_ins) => stand_ins.send(&exchange),
                None => network::send(&exchange, deadline),
            };
            let reply = reply.map_err(|why| format!("the request to {origin} failed: {why}"))?;
            let location = reply.headers.iter().find(|(name, _)| name == "location");
            let Some((_, location)) = location.filter(|_| [301, 302, 303, 307, 308].contains(&reply.status)) else {
                return Ok(self.describe(&reply, &url, redirects > 0));
            };
            let next = url.join(location).map_err(|_| format!("{origin} redirected it to something that is no URL"))?;
            self.redirect(&mut exchange, reply.status, next.origin() == url.origin())?;
            url = next;
        }
        Err(format!("the request was redirected more than {MOST_REDIRECTS} times"))
    }

    fn prepare(&self, Fetch { url, method, headers, body, secrets }: &Fetch) -> Result<Exchange, String> {
        if !METHODS.contains(&method.as_str()) {
            return Err(format!("the method must be one of {}", METHODS.join(", ")));
        } else if body.is_some() && ["GET", "HEAD"].contains(&method.as_str()) {
            return Err(format!("a {method} has no body: add `method: \"POST\"`"));
        } else if let Some((name, _)) = headers.iter().find(|(name, _)| OWN_HEADERS.contains(&name.as_str())) {
            return Err(format!("the server sets the header `{name}` itself"));
        }
        let fill = |text: &str, escaping| self.secrets.fill_in(text, secrets, escaping);
        let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let media_type = headers.iter().find(|(name, _)| name == "content-type").map_or("", |(_, value)| value);
        let escaping = match () {
            _ if media_type.contains("json") => Escaping::Json,
            _ if media_type.contains("urlencoded") => Escaping::Form,
            _ => Escaping::None,
        };
        let header = |(name, value): &(String, String)| Ok((name.clone(), fill(value, Escaping::None)?));
        Ok(Exchange {
            url: fill(path, Escaping::None)? + &fill(query, Escaping::Form)?,
            method: method.clone(),
            headers: headers.iter().map(header).collect::<Result<_, String>>()?,
            body: body.as_deref().map(|body| fill(body, escaping)).transpose()?,
        })
    }

    /// Changes a request as a browser would. No credential goes on to another origin.
    fn redirect(&self, exchange: &mut Exchange, status: u16, is_same_origin: bool) -> Result<(), String> {
        if (status == 303 && exchange.method != "HEAD") || (status < 303 && exchange.method == "POST") {
            (exchange.method, exchange.body) = ("GET".into(), None);
            exchange.headers.retain(|(name, _)| !name.starts_with("content-"));
        }
        let has_secret = |text: &String| self.secrets.redact(text) != *text;
        if is_same_origin {
            return Ok(());
        } else if exchange.body.as_ref().is_some_and(has_secret) {
            return Err("the request was redirected to another host, which must not get the secret in its body".into());
        }
        exchange
            .headers
            .retain(|(name, value)| !["authorization", "cookie"].contains(&name.as_str()) && !has_secret(value));
        Ok(())
    }

    fn describe(&self, Reply { status, headers, body }: &Reply, url: &Url, was_redirected: bool) -> String {
        let redact = |text: &str| self.secrets.redact(text);
        let headers: Vec<_> = headers.iter().map(|(name, value)| (redact(name), redact(value))).collect();
        let (url, body) = (redact(url.as_str()), redact(body));
        json!({ "status": status, "url": url, "redirected": was_redirected, "headers": headers, "body": body })
            .to_string()
    }
}

/// Whether a listed origin, which may have a `*` for any subdomains, covers another.
fn covers(listed: &str, origin: &str) -> bool {
    match listed.split_once('*') {
        Some((scheme, rest)) => {
            origin.strip_prefix(scheme).is_some_and(|host| host.len() > rest.len() && host.ends_with(rest))
        }
        None => listed == origin,
    }
}

#[cfg(test)]
mod tests {
    use super::covers;

    #[test]
    fn a_wildcard_covers_subdomains_alone() {
        let covered = |origin| covers("https://*.example.org", origin);
        assert!(covered("https://a.example.org") && covered("https://a.b.example.org"));
        for other in [
            "https://example.org",
            "https://badexample.org",
            "http://a.example.org",
            "https://a.example.org:8443",
            "https://a.example.org.test",
        ] {
            assert!(!covered(other), "{other}");
        }
    }
}
