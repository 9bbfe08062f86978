//! One client's QUIC connection, and the stream and datagrams of its WebTransport session.

use std::time::{Duration, Instant};

use bytes::Bytes;
use holm_protocol::{PROBE, ServerEnd};
use quinn_proto::coding::Codec;
use quinn_proto::{Connection, ConnectionError, Event, StreamEvent, StreamId, VarInt, WriteError};
use wtransport_proto::datagram::Datagram;

use super::Listener;
use super::http3::{Http3, Progress, read_stream};
use crate::limiter::Permit;
use crate::transport::{Arrival, LinkError, MOST_BYTES_READ_AT_ONCE};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(15);
/// A browser drops what its page has not yet read when the session closes, so the page is given this long to close it first.
const PARTING_TIMEOUT: Duration = Duration::from_secs(2);
/// After a snapshot, QUIC's timers wait up to this long for the next, so that what they send shares its packet.
const SNAPSHOT_PATIENCE: Duration = Duration::from_millis(60);
/// HTTP/3's code for closing with no error.
const NO_ERROR: VarInt = VarInt::from_u32(0x100);

pub(crate) struct Session {
    pub(super) connection: Connection,
    /// The index of its socket in the worker, from the opening of its stream until its link is dropped.
    pub(super) socket: Option<u32>,
    pub(super) is_touched: bool,
    /// Whether it counts among the handshakes of clients that have not proved their address.
    pub(super) is_unproven: bool,
    http3: Http3,
    stream: Option<StreamId>,
    channels: ServerEnd,
    /// What each datagram starts with.
    datagram_head: Vec<u8>,
    /// The room for datagrams when none is waiting to be sent.
    datagram_room: usize,
    has_read_probe: bool,
    is_stream_readable: bool,
    /// How many more bytes of the stream may be read in this round.
    share: usize,
    must_transmit: bool,
    is_parting: bool,
    end: Option<LinkError>,
    give_up_at: Option<Instant>,
    pub(super) snapshot_expected_by: Option<Instant>,
    _permit: Permit,
}

/// What the worker must do about a session.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum News {
    None,
    Readable,
    Opened,
}

impl Session {
    pub(super) fn new(mut connection: Connection, permit: Permit, is_unproven: bool, now: Instant) -> Self {
        Self {
            datagram_room: connection.datagrams().send_buffer_space(),
            connection,
            socket: None,
            is_touched: false,
            is_unproven,
            http3: Http3::default(),
            stream: None,
            channels: ServerEnd::default(),
            datagram_head: Vec::new(),
            has_read_probe: false,
            is_stream_readable: false,
            share: 0,
            must_transmit: true,
            is_parting: false,
            end: None,
            give_up_at: Some(now + HANDSHAKE_TIMEOUT),
            snapshot_expected_by: None,
            _permit: permit,
        }
    }

    pub(crate) fn wake(&mut self) {
        self.share = MOST_BYTES_READ_AT_ONCE;
    }

    pub(crate) fn receive(&mut self) -> Result<Arrival, LinkError> {
        loop {
            if let Some(frame) = self.channels.poll_frame().map_err(|_| LinkError::Malformed)? {
                return Ok(Arrival::Frame(frame.into()));
            } else if let Some(datagram) = self.connection.datagrams().recv() {
                // A datagram with nothing new still counts against the client's rate.
                if !self.take_datagram(&datagram)? {
                    return Ok(Arrival::SignOfLife);
                }
            } else if !self.is_stream_readable {
                return self.end.map_or(Ok(Arrival::Nothing), Err);
            } else if self.share == 0 {
                return Ok(Arrival::Paused);
            } else {
                self.read_own_stream()?;
            }
        }
    }

    pub(crate) fn send(&mut self, frame: &[u8]) {
        self.channels.send(frame);
        self.must_transmit = true;
        self.write_stream();
    }

    pub(crate) fn unwritten_bytes(&self) -> usize {
        self.channels.stream.len()
    }

    /// The server has finished with the client. What it has sent is still delivered.
    pub(crate) fn release(&mut self) {
        (self.socket, self.is_parting, self.must_transmit) = (None, true, true);
        self.give_up_at = Some(Instant::now() + PARTING_TIMEOUT);
    }

    pub(super) fn handle_timeout(&mut self, now: Instant) {
        self.connection.handle_timeout(now);
        self.must_transmit = true;
        if self.give_up_at.is_some_and(|end| now >= end) {
            self.close(LinkError::Closed, now);
        }
    }

    /// Deals with all that has happened to the connection.
    pub(super) fn poll(&mut self, listener: &Listener, now: Instant) -> News {
        self.http3.send_settings(&mut self.connection);
        let mut news = News::None;
        while let Some(event) = self.connection.poll() {
            self.must_transmit |= !matches!(event, Event::DatagramReceived);
            match event {
                Event::DatagramReceived => news = news.max(News::Readable),
                Event::Stream(StreamEvent::Readable { id }) => news = news.max(self.read(id, listener, now)),
                Event::Stream(StreamEvent::Opened { dir }) => {
                    while let Some(id) = self.connection.streams().accept(dir) {
                        news = news.max(self.read(id, listener, now));
                    }
                }
                Event::ConnectionLost { reason } => {
                    let is_chosen =
                        matches!(reason, ConnectionError::ApplicationClosed(_) | ConnectionError::ConnectionClosed(_));
                    self.end.get_or_insert(if is_chosen { LinkError::Left } else { LinkError::Closed });
                }
                _ => {}
            }
        }
        if self.end.is_some() { news.max(News::Readable) } else { news }
    }

    /// If nothing but datagrams and acknowledgements has come, and there is nothing to send, the connection need not be asked
    /// for packets before its next snapshot. Returns the time by which it must be asked then.
    pub(super) fn may_wait_until(&self, now: Instant) -> Option<Instant> {
        let is_quiet = !self.must_transmit && self.channels.stream.is_empty() && self.channels.datagrams.is_empty();
        self.snapshot_expected_by.filter(|end| is_quiet && now < *end)
    }

    /// Gives the connection all that waits to be sent.
    pub(super) fn write(&mut self, now: Instant) {
        self.write_stream();
        if let Some(stream) = self.stream.filter(|_| self.is_parting && self.channels.stream.is_empty()) {
            self.connection.send_stream(stream).finish().ok();
        }
        if !self.channels.datagrams.is_empty() {
            self.snapshot_expected_by = Some(now + SNAPSHOT_PATIENCE);
            self.connection.handle_timeout(now);
            for payload in self.channels.datagrams.drain(..) {
                self.connection.datagrams().send([&self.datagram_head[..], &payload].concat().into(), true).ok();
            }
        }
    }

    /// When [`Self::handle_timeout`] must next be called. Ask once the connection has given all its packets.
    pub(super) fn deadline(&mut self) -> Option<Instant> {
        // Datagrams that are waiting for the pacer must not wait any longer than it says.
        let is_idle = self.connection.datagrams().send_buffer_space() == self.datagram_room;
        self.must_transmit = !is_idle || !self.channels.stream.is_empty() || self.is_parting;
        let earliest = self.snapshot_expected_by.filter(|_| is_idle);
        let timer = self.connection.poll_timeout().map(|timer| earliest.map_or(timer, |earliest| timer.max(earliest)));
        timer.into_iter().chain(self.give_up_at).min()
    }

    fn read(&mut self, id: StreamId, listener: &Listener, now: Instant) -> News {
        if self.stream == Some(id) {
            self.is_stream_readable = true;
            return News::Readable;
        }
        let opened = match self.http3.read(&mut self.connection, id, listener) {
            Ok(Progress::None) => Ok(News::None),
            Ok(Progress::Refused) => {
                self.give_up_at = self.give_up_at.min(Some(now + PARTING_TIMEOUT));
                Ok(News::None)
            }
            Ok(Progress::Opened(_)) if self.stream.is_some() => Err(LinkError::Malformed),
            Ok(Progress::Opened(bytes)) => self.open(id, &bytes).map(|()| News::Opened),
            Err(error) => Err(error),
        };
        opened.unwrap_or_else(|error| {
            self.close(error, now);
            News::Readable
        })
    }

    fn open(&mut self, stream: StreamId, first_bytes: &[u8]) -> Result<(), LinkError> {
        // A datagram names its session by a quarter of the id of the request's stream.
        let request = self.http3.request.ok_or(LinkError::Malformed)?;
        VarInt::from_u64(request.index()).map_err(|_| LinkError::Malformed)?.encode(&mut self.datagram_head);
        (self.stream, self.give_up_at) = (Some(stream), None);
        self.take_stream(first_bytes)
    }

    /// Returns whether it has brought a new input.
    fn take_datagram(&mut self, datagram: &[u8]) -> Result<bool, LinkError> {
        let parsed = Datagram::read(datagram).map_err(|_| LinkError::Malformed)?;
        if parsed.payload() == [PROBE] {
            self.connection.datagrams().send(Bytes::copy_from_slice(datagram), true).ok();
            self.must_transmit = true;
            return Ok(false);
        }
        self.channels.receive_datagram(parsed.payload()).map_err(|_| LinkError::Malformed)
    }

    fn read_own_stream(&mut self) -> Result<(), LinkError> {
        let (stream, mut bytes) = (self.stream.ok_or(LinkError::Closed)?, Vec::new());
        // The stream's end is ignored, since the session's own end follows, and says whether the player has left.
        read_stream(&mut self.connection, stream, self.share, |chunk| bytes.extend_from_slice(chunk));
        self.share -= bytes.len();
        self.is_stream_readable = self.share == 0;
        self.take_stream(&bytes)
    }

    fn take_stream(&mut self, mut bytes: &[u8]) -> Result<(), LinkError> {
        if !self.has_read_probe && !bytes.is_empty() {
            bytes = bytes.strip_prefix(&[PROBE]).ok_or(LinkError::Malformed)?;
            self.has_read_probe = true;
            self.channels.stream.push(PROBE);
        }
        self.channels.receive_stream(bytes);
        Ok(())
    }

    fn write_stream(&mut self) {
        let Some(stream) = self.stream.filter(|_| !self.channels.stream.is_empty()) else { return };
        match self.connection.send_stream(stream).write(&self.channels.stream) {
            Ok(length) => drop(self.channels.stream.drain(..length)),
            Err(WriteError::Blocked) => {}
            // The session is closing too, and its code will say whether the player has left.
            Err(WriteError::Stopped(_) | WriteError::ClosedStream) => {
                self.channels.stream.clear();
                self.give_up_at.get_or_insert_with(|| Instant::now() + PARTING_TIMEOUT);
            }
        }
    }

    fn close(&mut self, why: LinkError, now: Instant) {
        self.end.get_or_insert(why);
        self.give_up_at = None;
        self.connection.close(now, NO_ERROR, Bytes::new());
    }
}
