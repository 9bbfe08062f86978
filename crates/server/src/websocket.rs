//! A [`Link`] over a non-blocking WebSocket.

use std::io::{self, ErrorKind, Read, Write};

use bytes::Bytes;
use holm_protocol::MAX_CLIENT_FRAME_BYTES;
use mio::event::{Event, Source};
use mio::net::TcpStream;
use tungstenite::error::ProtocolError;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use crate::link::{Arrival, Broken, Link};

/// Inputs are tens of bytes, and this much is kept, and cleared for each read, for every connection.
const READ_BUFFER_BYTES: usize = 256;
const MOST_BYTES_READ_PER_TICK: usize = 2 * MAX_CLIENT_FRAME_BYTES;
/// Nothing is sent while a frame is unwritten, so this holds one frame of any size that a map may ask for.
const MOST_UNWRITTEN_BYTES: usize = 2 << 20;

pub(crate) struct WebSocketLink {
    socket: WebSocket<Stream>,
    has_unwritten: bool,
}

struct Stream {
    tcp: TcpStream,
    /// How much more may be read in this round.
    share: usize,
    is_drained: bool,
    /// Whether a short read proves that the socket is drained, which saves half of all reads.
    trusts_short_reads: bool,
}

impl WebSocketLink {
    /// `unread` is whatever came after the HTTP request.
    pub(crate) fn new(tcp: std::net::TcpStream, unread: Vec<u8>) -> io::Result<Self> {
        tcp.set_nonblocking(true)?;
        // Keeps stale frames out of the kernel, so that a slow reader is noticed and skipped.
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&tcp).set_tcp_notsent_lowat(16 << 10).ok();
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_write_buffer_size(MOST_UNWRITTEN_BYTES)
            .max_frame_size(Some(MAX_CLIENT_FRAME_BYTES))
            .max_message_size(Some(MAX_CLIENT_FRAME_BYTES));
        let stream = Stream { tcp: TcpStream::from_std(tcp), share: 0, is_drained: true, trusts_short_reads: false };
        Ok(Self {
            socket: WebSocket::from_partially_read(stream, unread, Role::Server, Some(config)),
            has_unwritten: false,
        })
    }

    fn note_write(&mut self, result: Result<(), Error>) -> Result<(), Broken> {
        self.has_unwritten = result.is_err();
        result.or_else(|error| if would_block(&error) { Ok(()) } else { Err(Broken::Closed) })
    }
}

impl Link for WebSocketLink {
    fn source(&mut self) -> &mut dyn Source {
        &mut self.socket.get_mut().tcp
    }

    fn wake(&mut self, event: Option<&Event>) {
        let stream = self.socket.get_mut();
        (stream.share, stream.is_drained) = (MOST_BYTES_READ_PER_TICK, false);
        // Only epoll reports more data without first seeing a read fail, and not even epoll reports a close twice.
        stream.trusts_short_reads = cfg!(target_os = "linux") && event.is_some_and(|event| !event.is_read_closed());
    }

    fn receive(&mut self) -> Result<Arrival, Broken> {
        match self.socket.read() {
            Ok(Message::Binary(frame)) => Ok(Arrival::Frame(frame)),
            Ok(Message::Ping(_) | Message::Pong(_)) => Ok(Arrival::SignOfLife),
            Ok(Message::Text(_) | Message::Frame(_)) => Err(Broken::Malformed),
            Err(error) if would_block(&error) && self.socket.get_ref().is_drained => Ok(Arrival::Nothing),
            Err(error) if would_block(&error) => Ok(Arrival::Paused),
            Ok(Message::Close(_)) | Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => {
                Err(Broken::Closed)
            }
            Err(Error::Protocol(_) | Error::Capacity(_) | Error::Utf8(_)) => Err(Broken::Malformed),
            Err(_) => Err(Broken::Closed),
        }
    }

    fn send(&mut self, frame: Bytes) -> Result<usize, Broken> {
        let header = match frame.len() {
            ..126 => 2,
            126..65_536 => 4,
            _ => 10,
        };
        let bytes = header + frame.len();
        let result = self.socket.send(Message::Binary(frame));
        self.note_write(result).map(|()| bytes)
    }

    fn flush(&mut self) -> Result<bool, Broken> {
        if self.has_unwritten {
            let result = self.socket.flush();
            self.note_write(result)?;
        }
        Ok(!self.has_unwritten)
    }

    fn probe(&mut self) -> Result<(), Broken> {
        let result = self.socket.send(Message::Ping(Bytes::new()));
        self.note_write(result)
    }

    fn close(&mut self) {
        self.socket.close(None).ok();
    }
}

fn would_block(error: &Error) -> bool {
    matches!(error, Error::Io(error) if error.kind() == ErrorKind::WouldBlock)
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_drained || self.share == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        let result = self.tcp.read(buffer);
        self.share = self.share.saturating_sub(*result.as_ref().unwrap_or(&0));
        self.is_drained = result.as_ref().map_or(true, |length| self.trusts_short_reads && *length < buffer.len());
        result
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.tcp.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
