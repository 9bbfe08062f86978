//! A non-blocking WebSocket, with or without TLS.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::Arc;

use bytes::Bytes;
use holm_protocol::MAX_CLIENT_FRAME_BYTES;
use mio::event::Event;
use mio::net::TcpStream;
use tokio_rustls::rustls::ServerConnection;
use tungstenite::error::ProtocolError;
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use crate::limiter::Permit;
use crate::transport::{Arrival, LinkError, MOST_BYTES_READ_AT_ONCE, MOST_UNWRITTEN_BYTES};

/// The buffer is small, since inputs are tens of bytes, and every connection keeps one and clears it for each read.
const READ_BUFFER_BYTES: usize = 256;

pub struct WebSocketTransport(WebSocket<Stream>);

struct Stream {
    socket: Socket,
    tls: Option<Box<ServerConnection>>,
    /// The WebSocket writes here, through any TLS, and never blocks.
    unwritten: Vec<u8>,
    _ticket: Option<Arc<Permit>>,
}

struct Socket {
    tcp: TcpStream,
    /// How much more may be read in this round.
    share: usize,
    is_drained: bool,
    /// Whether a short read proves that the socket is drained, which saves half of all reads.
    trusts_short_reads: bool,
}

impl WebSocketTransport {
    /// `unread` is whatever came after the HTTP request.
    pub(crate) fn new(
        tcp: std::net::TcpStream,
        mut tls: Option<Box<ServerConnection>>,
        unread: Vec<u8>,
        ticket: Option<Arc<Permit>>,
    ) -> io::Result<Self> {
        if let Some(tls) = &mut tls {
            tls.set_buffer_limit(None);
        }
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
        let config = config.max_frame_size(Some(MAX_CLIENT_FRAME_BYTES)).max_message_size(Some(MAX_CLIENT_FRAME_BYTES));
        Ok(Self(WebSocket::from_partially_read(Stream::new(tcp, tls, ticket)?, unread, Role::Server, Some(config))))
    }

    pub(crate) fn tcp(&mut self) -> &mut TcpStream {
        &mut self.0.get_mut().socket.tcp
    }

    /// Starts a round of [`Self::receive`] calls. There is no event when the round continues one that was paused.
    pub(crate) fn wake(&mut self, event: Option<&Event>) {
        let socket = &mut self.0.get_mut().socket;
        (socket.share, socket.is_drained) = (MOST_BYTES_READ_AT_ONCE, false);
        // Only epoll reports more data without first seeing a read fail, and not even epoll reports a close twice.
        socket.trusts_short_reads = cfg!(target_os = "linux") && event.is_some_and(|event| !event.is_read_closed());
    }

    pub(crate) fn receive(&mut self) -> Result<Arrival, LinkError> {
        match self.0.read() {
            Ok(Message::Binary(frame)) => Ok(Arrival::Frame(frame)),
            Ok(Message::Ping(_) | Message::Pong(_)) => Ok(Arrival::SignOfLife),
            Ok(Message::Text(_) | Message::Frame(_)) => Err(LinkError::Malformed),
            // Reading may have queued the answer to a ping.
            Err(error) if would_block(&error) && self.0.get_ref().socket.is_drained => {
                self.flush().map(|_| Arrival::Nothing)
            }
            Err(error) if would_block(&error) => self.flush().map(|_| Arrival::Paused),
            Ok(Message::Close(Some(frame))) if matches!(frame.code, CloseCode::Normal | CloseCode::Away) => {
                Err(LinkError::Left)
            }
            Ok(Message::Close(_)) | Err(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => {
                Err(LinkError::Closed)
            }
            Err(Error::Protocol(_) | Error::Capacity(_) | Error::Utf8(_)) => Err(LinkError::Malformed),
            Err(_) => Err(LinkError::Closed),
        }
    }

    /// Appends a frame to `wire` as it must be written, so that many sockets' writes can be made together. Nothing else may be
    /// done with this socket until those bytes have been written, or given to [`Self::write`].
    pub(crate) fn wrap(&mut self, frame: &[u8], wire: &mut Vec<u8>) -> Result<(), LinkError> {
        let (start, header) =
            (wire.len(), FrameHeader { opcode: OpCode::Data(Data::Binary), ..FrameHeader::default() });
        header.format(frame.len() as u64, wire).map_err(|_| LinkError::Closed)?;
        wire.extend_from_slice(frame);
        let Some(tls) = &mut self.0.get_mut().tls else { return Ok(()) };
        let written = tls.writer().write_all(&wire[start..]);
        wire.truncate(start);
        written.and_then(|()| seal(tls, wire)).map_err(|_| LinkError::Closed)
    }

    /// Takes bytes that are already wrapped, for [`Self::flush`] to write.
    pub(crate) fn write(&mut self, wire: &[u8]) {
        self.0.get_mut().unwritten.extend_from_slice(wire);
    }

    pub(crate) fn is_flushed(&self) -> bool {
        self.0.get_ref().unwritten.is_empty()
    }

    /// Returns whether all has now been written.
    pub(crate) fn flush(&mut self) -> Result<bool, LinkError> {
        let Stream { socket: Socket { tcp, .. }, unwritten, .. } = self.0.get_mut();
        while !unwritten.is_empty() {
            match tcp.write(unwritten) {
                Ok(length @ 1..) => drop(unwritten.drain(..length)),
                Err(error) if error.kind() == ErrorKind::WouldBlock && unwritten.len() <= MOST_UNWRITTEN_BYTES => {
                    return Ok(false);
                }
                _ => return Err(LinkError::Closed),
            }
        }
        Ok(true)
    }

    /// Asks for a sign of life, which a browser gives even while the page is frozen.
    pub(crate) fn probe(&mut self) -> Result<(), LinkError> {
        self.0.send(Message::Ping(Bytes::new())).map_err(|_| LinkError::Closed)
    }

    pub(crate) fn close(&mut self) {
        self.0.close(None).ok();
        self.flush().ok();
    }
}

impl Stream {
    fn new(
        tcp: std::net::TcpStream,
        tls: Option<Box<ServerConnection>>,
        ticket: Option<Arc<Permit>>,
    ) -> io::Result<Self> {
        tcp.set_nonblocking(true)?;
        // Keeps stale frames out of the kernel, so that a slow reader is noticed and skipped.
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&tcp).set_tcp_notsent_lowat(16 << 10).ok();
        let socket = Socket { tcp: TcpStream::from_std(tcp), share: 0, is_drained: true, trusts_short_reads: false };
        Ok(Self { socket, tls, unwritten: Vec::new(), _ticket: ticket })
    }
}

fn would_block(error: &Error) -> bool {
    matches!(error, Error::Io(error) if error.kind() == ErrorKind::WouldBlock)
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(tls) = &mut self.tls else { return self.socket.read(buffer) };
        loop {
            match tls.reader().read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                result => return result,
            }
            tls.read_tls(&mut self.socket)?;
            tls.process_new_packets().map_err(io::Error::other)?;
            seal(tls, &mut self.unwritten)?;
        }
    }
}

fn seal(tls: &mut ServerConnection, unwritten: &mut Vec<u8>) -> io::Result<()> {
    while tls.wants_write() {
        tls.write_tls(unwritten)?;
    }
    Ok(())
}

impl Read for Socket {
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
        let Some(tls) = &mut self.tls else { return self.unwritten.write(bytes) };
        let length = tls.writer().write(bytes)?;
        seal(tls, &mut self.unwritten).map(|()| length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_frame_that_does_not_fit_the_socket_arrives_whole_and_in_order() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let peer = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let mut link = WebSocketTransport::new(listener.accept().unwrap().0, None, Vec::new(), None).unwrap();
        let frame = |number: usize| Bytes::from(vec![number as u8; 300_000]);
        let mut sent = 0;
        while link.flush().unwrap() {
            let mut wire = Vec::new();
            link.wrap(&frame(sent), &mut wire).unwrap();
            link.write(&wire);
            sent += 1;
        }

        let mut peer = WebSocket::from_raw_socket(peer, Role::Client, None);
        let reader =
            std::thread::spawn(move || (0..sent).all(|number| peer.read().unwrap().into_data() == frame(number)));
        while !link.flush().unwrap() {
            std::thread::yield_now();
        }
        assert!(reader.join().unwrap());
    }
}
