//! The ways in which a client can be connected, as its worker sees them. Each carries frames whole and once, and never blocks.

use std::sync::Arc;

use bytes::Bytes;
use holm_protocol::{MAX_CLIENT_FRAME_BYTES, VoiceFrame};
use mio::event::Event;

use crate::audience::Audience;
use crate::inbox::Wakeups;
use crate::outbox::Outbox;
use crate::pipe::PipeTransport;
use crate::websocket::WebSocketTransport;
use crate::webtransport::{Endpoint, SessionKey};

pub(crate) const MOST_BYTES_READ_AT_ONCE: usize = 2 * MAX_CLIENT_FRAME_BYTES;
/// With more than this unwritten or unread, a client is backed up, and its map skips it.
pub(crate) const BACKED_UP_BYTES: usize = 16 << 10;
/// Little is sent to a client that is backed up, so this holds the few frames that may be on their way to it.
pub(crate) const MOST_UNWRITTEN_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    Closed,
    /// The peer said that it is going for good.
    Left,
    /// The peer broke the transport's own rules, or its limits.
    Malformed,
}

pub(crate) enum Arrival {
    Frame(Bytes),
    /// Something that only shows that the peer is there.
    SignOfLife,
    Nothing,
    /// The transport has read its share for one round, and must be asked again in the next.
    Paused,
}

pub(crate) enum Transport {
    WebSocket(Box<WebSocketTransport>),
    Quic(SessionKey),
    Pipe(PipeTransport),
}

/// What the transports of one worker share.
#[derive(Default)]
pub(crate) struct Io {
    pub(crate) outbox: Outbox,
    pub(crate) quic: Option<Box<Endpoint>>,
    pub(crate) wakeups: Wakeups,
    /// The voices that have been read in this round.
    pub(crate) voices: Vec<(Arc<Audience>, VoiceFrame)>,
}

impl Transport {
    /// Starts a round of [`Self::receive`] calls.
    pub(crate) fn wake(&mut self, event: Option<&Event>, io: &mut Io) {
        match self {
            Self::WebSocket(socket) => socket.wake(event),
            Self::Quic(key) => _ = io.quic().map(|quic| quic.session(*key).wake()),
            Self::Pipe(pipe) => pipe.wake(),
        }
    }

    #[inline]
    pub(crate) fn receive(&mut self, io: &mut Io) -> Result<Arrival, LinkError> {
        match self {
            Self::WebSocket(socket) => socket.receive(),
            Self::Quic(key) => io.quic()?.session(*key).receive(),
            Self::Pipe(pipe) => pipe.receive(&mut io.wakeups),
        }
    }

    /// Returns the bytes that the frame takes, with a WebSocket's headers. `index` is this transport's, in its worker.
    #[inline]
    pub(crate) fn send(&mut self, index: u32, frame: &[u8], io: &mut Io) -> Result<usize, LinkError> {
        match self {
            Self::WebSocket(socket) => io.outbox.add(index, socket, frame),
            Self::Quic(key) => io.quic().map(|quic| quic.session(*key).send(frame)).map(|()| frame.len()),
            Self::Pipe(pipe) => {
                pipe.send(frame, &mut io.wakeups);
                Ok(frame.len())
            }
        }
    }

    /// Writes what it can, and returns whether the client is keeping up. A WebSocket must have nothing in the outbox, unless it
    /// has nothing else to write.
    #[inline]
    pub(crate) fn flush(&mut self, io: &mut Io) -> Result<bool, LinkError> {
        let waiting = match self {
            Self::WebSocket(socket) => return socket.flush(),
            Self::Quic(key) => io.quic()?.session(*key).unwritten_bytes(),
            Self::Pipe(pipe) => pipe.unread_bytes(),
        };
        if waiting > MOST_UNWRITTEN_BYTES { Err(LinkError::Closed) } else { Ok(waiting <= BACKED_UP_BYTES) }
    }

    /// Asks for a sign of life. Returns true if none is needed, because something else notices when this client has gone.
    pub(crate) fn probe(&mut self) -> Result<bool, LinkError> {
        match self {
            Self::WebSocket(socket) => socket.probe().map(|()| false),
            Self::Quic(_) => Ok(true),
            Self::Pipe(pipe) => Ok(pipe.is_watched()),
        }
    }

    /// `is_orderly` is whether the server has chosen to end the link, and has not merely lost its handle.
    pub(crate) fn end(self, is_orderly: bool, io: &mut Io) {
        match self {
            Self::WebSocket(mut socket) if is_orderly => socket.close(),
            Self::WebSocket(_) => {}
            Self::Quic(key) => _ = io.quic().map(|quic| quic.session(key).release()),
            Self::Pipe(pipe) => drop(pipe),
        }
    }
}

impl Io {
    #[inline]
    fn quic(&mut self) -> Result<&mut Endpoint, LinkError> {
        self.quic.as_deref_mut().ok_or(LinkError::Closed)
    }
}
