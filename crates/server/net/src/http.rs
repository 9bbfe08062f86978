//! Accepts connections as far as the limiter allows, speaks HTTP on them, and hands over those that become WebSockets.

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::{CONNECTION, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use holm_protocol::DisconnectReason;
use hyper::body::Incoming;
use hyper::service::{Service, service_fn};
use hyper::upgrade::Upgraded;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::{Domain, Socket, Type};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, Semaphore};
use tokio::time::timeout;
use tokio_rustls::server::TlsStream;
use tungstenite::handshake::server::create_response_with_body;

use crate::limiter::{ConnectionLimiter, Permit, TUNNEL};
use crate::tls::Tls;
use crate::websocket::WebSocketTransport;

/// From a connection's first byte, the time allowed for the TLS handshake, and again for the first request's head.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a connection may wait for a request. It outlasts the 60 s for which load balancers keep theirs, since one that
/// sends a request just as we close would answer its client with an error.
const IDLE_TIMEOUT: Duration = Duration::from_secs(75);
const LISTEN_BACKLOG: i32 = 4096;
const MOST_HEAD_BYTES: usize = 32 << 10;
/// At most this many connections at once are told why they are refused, each within [`REFUSAL_TIMEOUT`]. Any more are
/// just closed.
const MOST_REFUSALS: usize = 256;
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(2);
const FORWARDING_HEADERS: [&str; 3] = ["forwarded", "x-forwarded-for", "x-real-ip"];
const TLS_HANDSHAKE_BYTE: u8 = 22;
const USE_HTTPS: &[u8] =
    b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\nThis server speaks HTTPS. Start its address with https://\n";

/// Who has made a request. Behind a trusted proxy, that is the proxy's client.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    /// What bans and accounts know them by.
    pub key: String,
    pub ticket: Result<Arc<Permit>, DisconnectReason>,
}

/// Who reaches a listener from loopback.
#[derive(Clone, Copy, PartialEq)]
pub enum Loopback {
    ThisMachine,
    Tunnel,
}

pub async fn accept(
    listener: std::net::TcpListener,
    router: Router,
    limiter: Arc<ConnectionLimiter>,
    tls: Option<Tls>,
    loopback: Loopback,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let (listener, refusals) = (TcpListener::from_std(listener)?, Arc::new(Semaphore::new(MOST_REFUSALS)));
    loop {
        let (stream, address) = match listener.accept().await {
            Ok((stream, peer)) => (stream, peer.ip().to_canonical()),
            Err(error) => {
                // Most likely there are no file descriptors left, and trying again at once would only spin.
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(250)).await;
                continue;
            }
        };
        let address = if loopback == Loopback::Tunnel && address.is_loopback() { TUNNEL } else { address };
        let ticket = limiter.admit(address, Instant::now()).map(Arc::new);
        let is_admitted = ticket.is_ok();
        let talk = open(
            stream,
            tls.clone(),
            HttpConnection { address, ticket, router: router.clone(), limiter: Arc::clone(&limiter) },
        );
        if is_admitted {
            tokio::spawn(talk);
        } else if let Ok(permit) = Arc::clone(&refusals).try_acquire_owned() {
            tokio::spawn(async move { drop((timeout(REFUSAL_TIMEOUT, talk).await, permit)) });
        }
    }
}

struct HttpConnection {
    address: IpAddr,
    ticket: Result<Arc<Permit>, DisconnectReason>,
    router: Router,
    limiter: Arc<ConnectionLimiter>,
}

async fn open(mut stream: TcpStream, tls: Option<Tls>, line: HttpConnection) -> Option<()> {
    stream.set_nodelay(true).ok();
    // Without this timeout, a client that asks for a file and never reads it would stay for ever.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(Duration::from_secs(60))).ok();
    let mut start = [0; 1024];
    timeout(IDLE_TIMEOUT, stream.peek(&mut start)).await.ok()?.ok()?;
    let Some(Tls(acceptor)) = tls else { return line.serve_http(stream).await };
    let handshake = async {
        if start[0] == TLS_HANDSHAKE_BYTE {
            return acceptor.accept(stream).await.ok();
        }
        stream.write_all(USE_HTTPS).await.ok()?;
        stream.shutdown().await.ok()?;
        // Closing with the request unread would reset the connection, and lose the answer.
        while stream.read(&mut start).await.ok()? > 0 {}
        None
    };
    line.serve_http(timeout(HANDSHAKE_TIMEOUT, handshake).await.ok()??).await
}

impl HttpConnection {
    /// Served by hand rather than by `axum::serve`, which would hide the socket's type from [`transport_of`].
    async fn serve_http(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> Option<()> {
        let router = TowerToHyperService::new(self.router.clone());
        let first_request = Notify::new();
        let service = service_fn(|mut request: Request<Incoming>| {
            first_request.notify_one();
            let peer = self.peer_of(&request);
            // A page cannot read why a WebSocket was refused, so `/play` gives its refusal after the socket has opened.
            let refusal = peer.ticket.as_ref().err().copied().filter(|_| request.uri().path() != "/play");
            request.extensions_mut().insert(peer);
            let answer = refusal.map_or_else(|| Ok(router.call(request)), Err);
            async move {
                match answer {
                    Ok(answer) => answer.await,
                    Err(reason) => Ok::<_, Infallible>(refuse(reason)),
                }
            }
        });
        let mut http = hyper::server::conn::http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT).max_buf_size(MOST_HEAD_BYTES);
        tokio::select! {
            served = http.serve_connection(TokioIo::new(stream), service).with_upgrades() => served.ok(),
            Err(_) = timeout(HANDSHAKE_TIMEOUT, first_request.notified()) => None,
        }
    }

    fn peer_of(&self, request: &Request<Incoming>) -> Peer {
        let lines = request.headers().get_all("x-forwarded-for").into_iter().map(|line| line.as_bytes());
        let address = self.limiter.client_of(self.address, lines);
        // A proxy's connection counts against the proxy, unless it becomes a player's WebSocket.
        let is_kept = address != self.address && request.uri().path() == "/play";
        let ticket =
            if is_kept { self.limiter.admit(address, Instant::now()).map(Arc::new) } else { self.ticket.clone() };
        // The header is not believed from a proxy that has not been declared, but it shows that there is one.
        let names_another = FORWARDING_HEADERS.iter().any(|name| request.headers().contains_key(*name));
        let is_proxy = address == self.address && names_another && is_near(address);
        let key = if is_proxy { format!("the proxy {address}") } else { self.limiter.key_of(address) };
        Peer { address, key, ticket }
    }
}

fn is_near(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_loopback() || address.is_private(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unique_local(),
    }
}

fn refuse(reason: DisconnectReason) -> Response {
    let status = if reason == DisconnectReason::Crowded {
        StatusCode::TOO_MANY_REQUESTS
    } else {
        StatusCode::SERVICE_UNAVAILABLE
    };
    (status, [(CONNECTION, "close"), (RETRY_AFTER, "10")], format!("{reason} Try again in a moment.\n")).into_response()
}

/// Answers a request for a WebSocket, which then goes to `take`. Its origin must have been checked.
pub fn upgrade(mut request: Request, take: impl FnOnce(WebSocketTransport, Peer) + Send + 'static) -> Response {
    let (Ok(response), Some(peer)) =
        (create_response_with_body(&request, Body::empty), request.extensions_mut().remove::<Peer>())
    else {
        return (StatusCode::BAD_REQUEST, "This address takes WebSocket connections.\n").into_response();
    };
    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        transport_of(upgraded.await.ok()?, peer.ticket.clone().ok()).map(|transport| take(transport, peer))
    });
    response
}

fn transport_of(upgraded: Upgraded, ticket: Option<Arc<Permit>>) -> Option<WebSocketTransport> {
    let (tcp, tls, unread) = match upgraded.downcast::<TokioIo<TcpStream>>() {
        Ok(parts) => (parts.io.into_inner(), None, parts.read_buf),
        Err(upgraded) => {
            let parts = upgraded.downcast::<TokioIo<TlsStream<TcpStream>>>().ok()?;
            let (tcp, tls) = parts.io.into_inner().into_inner();
            (tcp, Some(tls.into()), parts.read_buf)
        }
    };
    WebSocketTransport::new(tcp.into_std().ok()?, tls, unread.to_vec(), ticket).ok()
}

pub fn listen(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // On Windows this option would let a second server take a port that is in use.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(LISTEN_BACKLOG)?;
    socket.set_nonblocking(true)?;
    Ok(socket.into())
}

#[cfg(test)]
mod tests {
    use tokio::io::DuplexStream;

    use super::*;
    use crate::ConnectionLimits;

    const REQUEST: &[u8] = b"GET / HTTP/1.1\r\nhost: holm\r\n\r\n";

    fn connect() -> DuplexStream {
        let (limiter, address) = (ConnectionLimiter::new(ConnectionLimits::USUAL), IpAddr::from([127, 0, 0, 1]));
        let ticket = limiter.admit(address, Instant::now()).map(Arc::new);
        let (client, server) = tokio::io::duplex(4096);
        tokio::spawn(HttpConnection { address, ticket, router: Router::new(), limiter }.serve_http(server));
        client
    }

    async fn seconds_until_closed(mut client: DuplexStream) -> u64 {
        let began = tokio::time::Instant::now();
        client.read_to_end(&mut Vec::new()).await.unwrap();
        began.elapsed().as_secs()
    }

    #[tokio::test(start_paused = true)]
    async fn an_idle_connection_outlasts_a_load_balancers_but_a_slow_first_request_does_not() {
        let mut client = connect();
        for _ in 0..2 {
            client.write_all(REQUEST).await.unwrap();
            assert!(client.read(&mut [0; 1024]).await.unwrap() > 0);
            tokio::time::sleep(Duration::from_secs(61)).await;
        }
        assert_eq!(seconds_until_closed(client).await, 75 - 61);

        let mut slow = connect();
        slow.write_all(&REQUEST[..10]).await.unwrap();
        assert_eq!(seconds_until_closed(slow).await, 15);
    }
}
