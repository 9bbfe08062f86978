//! Players over WebTransport. Each has a task that moves bytes between QUIC and a [`Pipe`].

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_protocol::MAX_DATAGRAM_BYTES;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::timeout;
use wtransport::config::QuicTransportConfig;
use wtransport::endpoint::IncomingSession;
use wtransport::error::ConnectionError;
use wtransport::tls::self_signed::time::{self, OffsetDateTime};
use wtransport::{Connection as Session, Endpoint, Identity, RecvStream, SendStream, ServerConfig};

use crate::congestion::FlooredCubic;
use crate::connection::Connection;
use crate::limiter::{ConnectionLimiter, address_key_of};
use crate::link::MOST_BYTES_READ_PER_TICK;
use crate::origin::is_own_host;
use crate::pipe::Pipe;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(15);
/// Past this many at once, a client must first prove its address.
const MOST_UNPROVEN_HANDSHAKES: usize = 64;
/// The certificate's validity, in days from now. A browser accepts one by its hash only if it lasts two weeks at most.
/// It starts in the past to allow for slow clocks.
const CERTIFICATE_DAYS: [i64; 2] = [-3, 10];
const RENEWAL: Duration = Duration::from_secs(86_400);
const PARTING_TIMEOUT: Duration = Duration::from_secs(2);
/// The close code that a page sends for a link that it is replacing.
const RETURNING: u64 = 4000;

/// What a page needs in order to connect.
#[derive(Clone)]
pub struct Offer {
    pub address: SocketAddr,
    pub certificate_hash: [u8; 32],
}

pub struct Listener {
    limiter: Arc<ConnectionLimiter>,
    public_url: Option<String>,
    accept: Box<dyn Fn(Connection) + Send + Sync>,
    offer: Mutex<Option<Offer>>,
}

impl Listener {
    /// `accept` is given each new connection.
    pub fn new(
        limiter: Arc<ConnectionLimiter>,
        public_url: Option<String>,
        accept: Box<dyn Fn(Connection) + Send + Sync>,
    ) -> Self {
        Self { limiter, public_url, accept, offer: Mutex::default() }
    }

    /// Returns none unless WebTransport is being served.
    pub fn offer(&self) -> Option<Offer> {
        self.offer.lock().clone()
    }
}

/// Returns only if it fails.
pub async fn serve(listener: &Arc<Listener>, socket: UdpSocket, ready: oneshot::Sender<()>) -> io::Result<()> {
    let address = socket.local_addr()?;
    let configure = || {
        let (config, certificate_hash) = certify(socket.try_clone()?)?;
        *listener.offer.lock() = Some(Offer { address, certificate_hash });
        io::Result::Ok(config)
    };
    let (endpoint, unproven) = (Endpoint::server(configure()?)?, Arc::new(Semaphore::new(MOST_UNPROVEN_HANDSHAKES)));
    ready.send(()).ok();
    let mut renewals = tokio::time::interval_at((Instant::now() + RENEWAL).into(), RENEWAL);
    loop {
        let incoming = tokio::select! {
            incoming = endpoint.accept() => incoming,
            _ = renewals.tick() => {
                endpoint.reload_config(configure()?, false)?;
                continue;
            }
        };
        let permit = Arc::clone(&unproven).try_acquire_owned().ok();
        if permit.is_none() && !incoming.remote_address_validated() {
            incoming.retry();
            continue;
        }
        // A refused page falls back on a WebSocket, over which it is told the reason.
        let Ok(ticket) = listener.limiter.admit(incoming.remote_address().ip(), Instant::now()) else {
            incoming.refuse();
            continue;
        };
        let listener = Arc::clone(listener);
        tokio::spawn(async move {
            let greeted = timeout(HANDSHAKE_TIMEOUT, handshake(&listener, incoming)).await;
            drop(permit);
            if let Ok(Some((session, streams))) = greeted {
                let (pipe, place) = (Pipe::default(), address_key_of(session.remote_address().ip()));
                let connection = Connection::new(Box::new(pipe.link_with_datagrams()), place, Instant::now());
                (listener.accept)(connection);
                carry(&session, streams, &pipe).await;
            }
            drop(ticket);
        });
    }
}

/// The page learns the hash over HTTPS, so no authority need sign the certificate, and a proxy need not share its own.
fn certify(socket: UdpSocket) -> io::Result<(ServerConfig, [u8; 32])> {
    let [from, to] = CERTIFICATE_DAYS.map(|days| OffsetDateTime::now_utc() + time::Duration::days(days));
    let identity = Identity::self_signed_builder().subject_alt_names(["holm"]).validity_period(from, to).build();
    let identity = identity.map_err(io::Error::other)?;
    let hash = *identity.certificate_chain().as_slice()[0].hash().as_ref();
    let mut limits = QuicTransportConfig::default();
    // HTTP/3 itself takes one stream both ways and three one way.
    limits.max_concurrent_bidi_streams(3u8.into()).max_concurrent_uni_streams(6u8.into());
    limits.stream_receive_window((32u32 << 10).into()).receive_window((64u32 << 10).into()).send_window(64 << 10);
    limits.datagram_receive_buffer_size(Some(16 << 10)).datagram_send_buffer_size(8 * MAX_DATAGRAM_BYTES);
    limits.congestion_controller_factory(Arc::new(FlooredCubic));
    limits.keep_alive_interval(Some(Duration::from_secs(5))).max_idle_timeout(Duration::from_secs(30).try_into().ok());
    Ok((ServerConfig::builder().with_bind_socket(socket).with_custom_transport(identity, limits).build(), hash))
}

async fn handshake(listener: &Listener, incoming: IncomingSession) -> Option<(Session, (SendStream, RecvStream))> {
    let request = incoming.await.ok()?;
    if request.path() != "/play" {
        request.not_found().await;
    } else if !is_own_host(request.origin(), request.authority(), listener.public_url.as_deref()) {
        request.forbidden().await;
    } else if listener.limiter.allow_join(request.remote_address().ip(), Instant::now()).is_err() {
        request.too_many_requests().await;
    } else {
        let session = request.accept().await.ok()?;
        let streams = session.accept_bi().await.ok()?;
        return Some((session, streams));
    }
    None
}

async fn carry(session: &Session, (mut writer, mut reader): (SendStream, RecvStream), pipe: &Pipe) {
    let read_stream = async {
        let mut buffer = vec![0; MOST_BYTES_READ_PER_TICK];
        while let Ok(Some(length)) = reader.read(&mut buffer).await {
            pipe.send(buffer[..length].into());
            pipe.drained().await;
        }
        std::future::pending().await
    };
    let read_datagrams = async {
        loop {
            match session.receive_datagram().await {
                Ok(datagram) => pipe.send_datagram(datagram.payload().into()),
                Err(ConnectionError::ApplicationClosed(it)) if it.code().into_inner() == RETURNING => {
                    return pipe.cut();
                }
                Err(ConnectionError::ApplicationClosed(_) | ConnectionError::ConnectionClosed(_)) => {
                    return pipe.close();
                }
                Err(_) => return pipe.cut(),
            }
        }
    };
    tokio::select! {
        () = read_stream => {}
        () = read_datagrams => {}
        unwritten = write(session, &mut writer, pipe) => {
            let last_words: Vec<u8> = std::iter::once(unwritten).chain(std::iter::from_fn(|| pipe.receive())).flatten().collect();
            let part = async {
                writer.write_all(&last_words).await.ok()?;
                writer.finish().await.ok()?;
                // A browser drops what its page has not yet read when the session closes.
                Some(session.closed().await)
            };
            timeout(PARTING_TIMEOUT, part).await.ok();
        }
    }
    session.close(0u8.into(), b"");
}

/// Writes until the pipe is closed, and returns the rest of what it had begun to write. Datagrams never wait for the stream.
async fn write(session: &Session, writer: &mut SendStream, pipe: &Pipe) -> Vec<u8> {
    let mut unwritten = Vec::new();
    while !pipe.is_closed() {
        for datagram in std::iter::from_fn(|| pipe.receive_datagram()) {
            _ = session.send_datagram(datagram);
        }
        if unwritten.is_empty() {
            unwritten = pipe.receive().unwrap_or_default();
        }
        tokio::select! {
            () = pipe.news() => {}
            written = writer.write(&unwritten), if !unwritten.is_empty() => match written {
                Ok(length) => drop(unwritten.drain(..length)),
                // The session is closing too, and its code says whether the player has left.
                Err(_) => {
                    tokio::time::sleep(PARTING_TIMEOUT).await;
                    pipe.cut();
                }
            },
        }
    }
    unwritten
}
