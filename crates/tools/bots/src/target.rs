//! The server that the bots join.

use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection};
use ureq::http::Uri;

use crate::transport::{Offer, Socket, Transport, Trust, WebSocket, WebTransport};

const TIMEOUT: Duration = Duration::from_secs(15);
const MOST_DOWNLOAD_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) struct Target {
    address: SocketAddr,
    /// Host, port and path prefix, ending in a slash.
    base: String,
    pub(crate) map: Option<String>,
    tls: Option<(Trust, Arc<ClientConfig>, ServerName<'static>)>,
    /// Where WebTransport is, if the bots are to use it.
    datagrams: Option<(Offer, SocketAddr)>,
}

impl Target {
    /// Without a transport, an `https` link takes the one that a page would prefer, and an `http` link a WebSocket. The
    /// certificate of a server on this machine is never checked, and with `is_insecure` no other's is either.
    pub(crate) fn new(url: &str, transport: Option<Transport>, is_insecure: bool) -> Result<Self> {
        let whole = if url.contains("://") { url.to_owned() } else { format!("http://{url}") };
        let not_a_link = || anyhow!("`{url}` is not a link like https://play.example.org/ or http://127.0.0.1:7700/");
        let uri: Uri = whole.parse().map_err(|_| not_a_link())?;
        let is_secure = match (uri.scheme_str().map(str::to_lowercase).as_deref(), transport) {
            (Some("http" | "ws"), Some(Transport::Wss)) => {
                bail!("--transport wss needs a link that starts with https://")
            }
            (Some("https" | "wss"), Some(Transport::Ws)) => {
                bail!("--transport ws needs a link that starts with http://")
            }
            (Some("http" | "ws"), _) => false,
            (Some("https" | "wss"), _) => true,
            _ => return Err(not_a_link()),
        };
        let authority = uri.authority().ok_or_else(not_a_link)?;
        let address = resolve(&uri, if is_secure { 443 } else { 80 })?;
        let mut pairs = uri.query().unwrap_or_default().split('&');
        let map = pairs.clone().find_map(|pair| pair.strip_prefix("map="));
        let mut target = Self {
            address,
            base: format!("{authority}{}/", uri.path().trim_end_matches('/')),
            map: map.map(|id| percent_encoding::percent_decode_str(id).decode_utf8_lossy().into_owned()),
            tls: None,
            datagrams: None,
        };
        if is_secure {
            let trust = if is_insecure || address.ip().is_loopback() { Trust::Anyone } else { Trust::Authorities };
            let name =
                ServerName::try_from(authority.host().trim_matches(['[', ']']).to_owned()).map_err(|_| not_a_link())?;
            target.tls = Some((trust, trust.for_sockets()?.into(), name));
        }
        if transport == Some(Transport::WebTransport) {
            let offer = target.fetch_offer()?;
            target.datagrams =
                Some(offer.context("this server offers no WebTransport. Was it started with --no-datagrams?")?);
        } else if transport.is_none() && is_secure && !pairs.any(|pair| pair == "transport=websocket") {
            target.datagrams = target.fetch_offer()?;
        }
        Ok(target)
    }

    pub(crate) fn transport(&self) -> Transport {
        match (&self.datagrams, &self.tls) {
            (Some(_), _) => Transport::WebTransport,
            (None, Some(_)) => Transport::Wss,
            (None, None) => Transport::Ws,
        }
    }

    /// Blocks until the connection is open.
    pub(crate) fn connect(&self) -> Result<Socket> {
        if let Some((offer, address)) = &self.datagrams {
            let failure = || format!("cannot join by WebTransport at {}. Try a WebSocket, with --transport", offer.url);
            return Ok(Socket::WebTransport(WebTransport::open(offer, *address).with_context(failure)?.into()));
        }
        let open = || -> Result<Socket> {
            let tcp = TcpStream::connect_timeout(&self.address, TIMEOUT)?;
            tcp.set_nodelay(true)?;
            tcp.set_read_timeout(Some(TIMEOUT))?;
            let tls = self.tls.clone().map(|(_, config, name)| ClientConnection::new(config, name)).transpose()?;
            Ok(Socket::WebSocket(WebSocket::open(&self.url("ws", "play"), tcp, tls)?.into()))
        };
        open().with_context(|| self.describe_failure())
    }

    pub(crate) fn fetch(&self, path: &str) -> Result<Vec<u8>> {
        let url = self.url("http", path);
        let mut config = ureq::get(&url).config().proxy(None).max_redirects(0).timeout_recv_response(Some(TIMEOUT));
        if let Some((trust, ..)) = &self.tls {
            config = config.tls_config(trust.for_downloads());
        }
        let response = config.timeout_connect(Some(TIMEOUT)).build().call();
        let bytes = response.and_then(|it| it.into_body().into_with_config().limit(MOST_DOWNLOAD_BYTES).read_to_vec());
        bytes.with_context(|| format!("cannot fetch {url}"))
    }

    fn fetch_offer(&self) -> Result<Option<(Offer, SocketAddr)>> {
        let offer = self.fetch("datagrams").and_then(|bytes| Ok(serde_json::from_slice::<Option<Offer>>(&bytes)?));
        let offer =
            offer.map_err(|error| anyhow!("{}", error.root_cause())).with_context(|| self.describe_failure())?;
        offer.map(|offer| resolve(&offer.url.parse()?, 443).map(|address| (offer, address))).transpose()
    }

    fn describe_failure(&self) -> String {
        let other = if self.tls.is_some() { "http" } else { "https" };
        format!(
            "cannot join a Holm server at {} (check the link, and whether it should start with {other}://)",
            self.url("http", "")
        )
    }

    /// `scheme` is the one without TLS.
    fn url(&self, scheme: &str, path: &str) -> String {
        format!("{scheme}{}://{}{path}", if self.tls.is_some() { "s" } else { "" }, self.base)
    }
}

fn resolve(uri: &Uri, usual_port: u16) -> Result<SocketAddr> {
    let host = uri.host().unwrap_or_default();
    let addresses = format!("{host}:{}", uri.port_u16().unwrap_or(usual_port)).to_socket_addrs();
    addresses
        .ok()
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6))
        .with_context(|| format!("there is no host `{host}`"))
}
