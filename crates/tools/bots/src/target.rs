//! The server that the bots join.

use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use ureq::http::Uri;

const TIMEOUT: Duration = Duration::from_secs(15);
const MOST_DOWNLOAD_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) struct Target {
    address: SocketAddr,
    /// Host, port and path prefix, ending in a slash.
    base: String,
    pub(crate) map: Option<String>,
}

impl Target {
    pub(crate) fn parse(url: &str) -> Result<Self> {
        let whole = if url.contains("://") { url.to_owned() } else { format!("http://{url}") };
        let not_a_link = || anyhow!("`{url}` is not a link like http://127.0.0.1:7700/");
        let uri: Uri = whole.parse().map_err(|_| not_a_link())?;
        if !matches!(uri.scheme_str(), Some("http" | "ws")) {
            bail!(
                "bots speak plain http only: give them the server's own address, not that of a TLS proxy in front of it"
            );
        }
        let authority = uri.authority().ok_or_else(not_a_link)?;
        let addresses = format!("{}:{}", authority.host(), authority.port_u16().unwrap_or(80)).to_socket_addrs();
        let address = addresses.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
        let map = uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("map="));
        Ok(Self {
            address: address.with_context(|| format!("there is no host `{}`", authority.host()))?,
            base: format!("{authority}{}/", uri.path().trim_end_matches('/')),
            map: map.map(|id| percent_encoding::percent_decode_str(id).decode_utf8_lossy().into_owned()),
        })
    }

    /// Blocks until the WebSocket is open.
    pub(crate) fn connect(&self) -> Result<TcpStream> {
        let open = || -> Result<TcpStream> {
            let tcp = TcpStream::connect_timeout(&self.address, TIMEOUT)?;
            tcp.set_nodelay(true)?;
            tcp.set_read_timeout(Some(TIMEOUT))?;
            // The server sends nothing until the client's hello, so dropping the handshake's buffer loses nothing.
            let (socket, _) =
                tungstenite::client(format!("ws://{}play", self.base), tcp).map_err(|error| anyhow!("{error}"))?;
            Ok(socket.into_inner())
        };
        open().with_context(|| format!("cannot join a Holm server at http://{}", self.base))
    }

    pub(crate) fn fetch(&self, path: &str) -> Result<Vec<u8>> {
        let url = format!("http://{}{path}", self.base);
        let request =
            ureq::get(&url).config().proxy(None).max_redirects(0).timeout_recv_response(Some(TIMEOUT)).build();
        let bytes = request
            .call()
            .and_then(|response| response.into_body().into_with_config().limit(MOST_DOWNLOAD_BYTES).read_to_vec());
        bytes.with_context(|| format!("cannot fetch {url}"))
    }
}
