//! A bot's WebTransport session, on a UDP socket of its own. Like a browser, it acknowledges every second packet, or any
//! after 25 ms.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use holm_net::webtransport::{open_control_stream, read_stream, write_frame};
use holm_protocol::PROBE;
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};
use quinn_proto::crypto::rustls::QuicClientConfig;
use quinn_proto::{ClientConfig, Connection, ConnectionHandle, DatagramEvent, Dir, Endpoint, Event, StreamId};
use serde::Deserialize;
use wtransport_proto::frame::Frame;
use wtransport_proto::headers::Headers;
use wtransport_proto::ids::{self, SessionId};
use wtransport_proto::session::{SessionRequest, SessionResponse};
use wtransport_proto::varint::VarInt;

use super::{Received, Trust};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(15);
const PROBE_EVERY: Duration = Duration::from_millis(100);
/// The request is made on the first stream, whose id is zero. So each datagram starts with this byte, which names the session.
const SESSION: u8 = 0;
/// HTTP/3's code for closing with no error.
const NO_ERROR: u32 = 0x100;

/// What the route `datagrams` answers.
#[derive(Clone, Deserialize)]
pub(crate) struct Offer {
    pub(crate) url: String,
    hash: [u8; 32],
}

pub(crate) struct WebTransport {
    pub(super) udp: UdpSocket,
    server: SocketAddr,
    endpoint: Endpoint,
    handle: ConnectionHandle,
    connection: Connection,
    /// The stream that is being read: first that of the request, and then the session's own.
    stream: Option<StreamId>,
    is_stream_readable: bool,
    unwritten: Vec<u8>,
    packet: Vec<u8>,
}

impl WebTransport {
    /// Blocks until the session has proved itself, as a page's must.
    pub(crate) fn open(offer: &Offer, server: SocketAddr) -> Result<Self> {
        let any = if server.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        let udp = UdpSocket::bind(SocketAddr::new(if server.ip().is_loopback() { server.ip() } else { any }, 0))?;
        udp.connect(server)?;
        let mut tls = Trust::Hash(offer.hash).for_sockets()?;
        tls.alpn_protocols = vec![wtransport_proto::WEBTRANSPORT_ALPN.to_vec()];
        let config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
        let mut endpoint = Endpoint::new(Arc::default(), None, false, None);
        let (handle, connection) = endpoint.connect(Instant::now(), config, server, "holm")?;
        let (stream, is_stream_readable, unwritten, packet) = Default::default();
        let mut session =
            Self { udp, server, endpoint, handle, connection, stream, is_stream_readable, unwritten, packet };

        let (mut poll, mut events, began) = (Poll::new()?, Events::with_capacity(1), Instant::now());
        poll.registry().register(&mut session.udp, Token(0), Interest::READABLE)?;
        session.shake_hands(&offer.url, |deadline| {
            ensure!(began.elapsed() < HANDSHAKE_TIMEOUT, "nothing comes back over UDP from {server}");
            let wait = deadline.map_or(PROBE_EVERY, |it| it.saturating_duration_since(Instant::now()).min(PROBE_EVERY));
            poll.poll(&mut events, Some(wait)).ok();
            Ok(())
        })?;
        poll.registry().deregister(&mut session.udp)?;
        Ok(session)
    }

    pub(super) fn receive(&mut self, buffer: &mut [u8], mut take: impl FnMut(Received)) -> Result<usize> {
        let (mut total, now) = (0, Instant::now());
        loop {
            let length = match self.udp.recv(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                result => result?,
            };
            total += length;
            let event = self.endpoint.handle(now, self.server, None, None, buffer[..length].into(), &mut self.packet);
            if let Some(DatagramEvent::ConnectionEvent(_, event)) = event {
                self.connection.handle_event(event);
            }
        }
        let polled = self.poll();
        if let Some(stream) = self.stream.filter(|_| std::mem::take(&mut self.is_stream_readable)) {
            let has_ended =
                read_stream(&mut self.connection, stream, usize::MAX, |it| take(Received::Reliable(it))).is_some();
            ensure!(!has_ended, "the server has ended the session");
        }
        while let Some(datagram) = self.connection.datagrams().recv() {
            take(Received::Datagram(datagram.strip_prefix(&[SESSION]).context("a datagram of another session")?));
        }
        polled.map(|()| total)
    }

    pub(super) fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.unwritten.extend_from_slice(bytes);
        ensure!(self.unwritten.len() < 1 << 20, "the server has stopped reading");
        Ok(())
    }

    pub(super) fn send_datagram(&mut self, payload: &[u8]) {
        self.connection.datagrams().send([&[SESSION], payload].concat().into(), true).ok();
    }

    pub(super) fn flush(&mut self) -> Result<Option<Instant>> {
        let now = Instant::now();
        if let Some(stream) = self.stream.filter(|_| !self.unwritten.is_empty()) {
            let length = self.connection.send_stream(stream).write(&self.unwritten).unwrap_or(0);
            self.unwritten.drain(..length);
        }
        self.connection.handle_timeout(now);
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(answer) = self.endpoint.handle_event(self.handle, event) {
                self.connection.handle_event(answer);
            }
        }
        self.packet.clear();
        while self.connection.poll_transmit(now, 1, &mut self.packet).is_some() {
            self.udp.send(&self.packet).ok();
            self.packet.clear();
        }
        self.poll().map(|()| self.connection.poll_timeout())
    }

    fn poll(&mut self) -> Result<()> {
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Stream(_) => self.is_stream_readable = true,
                Event::ConnectionLost { reason } => bail!(reason),
                _ => {}
            }
        }
        Ok(())
    }

    /// `wait` returns when a packet may have come, or by the deadline that it is given.
    fn shake_hands(&mut self, url: &str, mut wait: impl FnMut(Option<Instant>) -> Result<()>) -> Result<()> {
        let mut buffer = vec![0; 2048];
        // Each exchange adds to the stream's bytes, and returns whether a datagram has come.
        let mut exchange = |session: &mut Self, bytes: &mut Vec<u8>| -> Result<bool> {
            wait(session.flush()?)?;
            let mut has_datagram = false;
            session.receive(&mut buffer, |received| match received {
                Received::Reliable(piece) => bytes.extend_from_slice(piece),
                Received::Datagram(_) => has_datagram = true,
            })?;
            Ok(has_datagram)
        };
        let mut bytes = Vec::new();
        while self.connection.is_handshaking() {
            exchange(self, &mut bytes)?;
        }
        ensure!(open_control_stream(&mut self.connection), "the server allows no streams");
        self.open_stream(&SessionRequest::new(url)?.headers().generate_frame())?;
        let response = loop {
            let exchanged = exchange(self, &mut bytes);
            if let Some(frame) = Frame::read(&mut &bytes[..])? {
                break SessionResponse::try_from(Headers::with_frame(&frame).map_err(|code| anyhow!("{code}"))?)?;
            }
            exchanged?;
        };
        ensure!(response.code().is_successful(), "the server has answered {}", response.code());

        let session = SessionId::try_from_session_stream(ids::StreamId::new(VarInt::from_u32(0)))?;
        self.open_stream(&Frame::new_webtransport(session))?;
        self.send(&[PROBE])?;
        let (mut bytes, mut has_datagram, mut next_probe) = (Vec::new(), false, Instant::now());
        while bytes.is_empty() || !has_datagram {
            if !has_datagram && Instant::now() >= next_probe {
                self.send_datagram(&[PROBE]);
                next_probe = Instant::now() + PROBE_EVERY;
            }
            has_datagram |= exchange(self, &mut bytes)?;
        }
        Ok(())
    }

    fn open_stream(&mut self, first: &Frame) -> Result<()> {
        let stream = self.connection.streams().open(Dir::Bi).context("the server allows no streams")?;
        write_frame(&mut self.connection, stream, first);
        self.stream = Some(stream);
        Ok(())
    }
}

/// Closes the connection. Without that, the server would keep the avatar for a while, as after a lost one.
impl Drop for WebTransport {
    fn drop(&mut self) {
        self.connection.close(Instant::now(), NO_ERROR.into(), Default::default());
        self.flush().ok();
    }
}
