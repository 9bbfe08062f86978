//! A bot's WebSocket, with or without TLS.

use std::io::{self, ErrorKind, Read, Write};

use anyhow::{Result, anyhow, bail};
use mio::net::TcpStream;
use rustls::{ClientConnection, StreamOwned};
use tungstenite::handshake::{HandshakeError, HandshakeRole};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Error, Message};

use super::Received;

pub(crate) struct WebSocket {
    pub(super) tcp: TcpStream,
    tls: Option<Box<ClientConnection>>,
    framing: WebSocketContext,
}

/// Reads from bytes already received, and writes to the socket, both through any TLS.
struct Stream<'a> {
    received: &'a [u8],
    tcp: &'a TcpStream,
    tls: Option<&'a mut ClientConnection>,
}

impl WebSocket {
    /// Blocks until the WebSocket is open. The server sends nothing until the client's hello, so dropping the handshake's buffer
    /// loses nothing.
    pub(crate) fn open(url: &str, tcp: std::net::TcpStream, tls: Option<ClientConnection>) -> Result<Self> {
        let (tcp, tls) = match tls {
            None => (tungstenite::client(url, tcp).map_err(explain)?.0.into_inner(), None),
            Some(tls) => {
                let opened = tungstenite::client(url, StreamOwned::new(tls, tcp)).map_err(explain)?;
                let StreamOwned { conn, sock } = opened.0.into_inner();
                (sock, Some(conn.into()))
            }
        };
        tcp.set_nonblocking(true)?;
        let config =
            WebSocketConfig::default().read_buffer_size(512).write_buffer_size(0).max_write_buffer_size(1 << 20);
        Ok(Self { tcp: TcpStream::from_std(tcp), tls, framing: WebSocketContext::new(Role::Client, Some(config)) })
    }

    pub(super) fn receive(&mut self, buffer: &mut [u8], mut take: impl FnMut(Received)) -> Result<usize> {
        let mut total = 0;
        loop {
            let length = match self.tcp.read(buffer) {
                Ok(0) => bail!("the socket has closed"),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(total),
                result => result?,
            };
            total += length;
            let mut stream = Stream { received: &buffer[..length], tcp: &self.tcp, tls: self.tls.as_deref_mut() };
            while let Some(message) = unless_blocked(self.framing.read(&mut stream))? {
                if let Message::Binary(frame) = message {
                    take(Received::Reliable(&frame));
                }
            }
            // A short read is enough only with epoll: other pollers report no more data until a read has failed. A close that is
            // missed here shows at the next write.
            if cfg!(target_os = "linux") && length < buffer.len() {
                return Ok(total);
            }
        }
    }

    pub(super) fn send(&mut self, frame: Vec<u8>) -> Result<()> {
        let mut stream = Stream { received: &[], tcp: &self.tcp, tls: self.tls.as_deref_mut() };
        unless_blocked(self.framing.write(&mut stream, Message::binary(frame)))?;
        Ok(())
    }
}

/// Sends a close frame. Without one, the server would keep the avatar for a while, as after a lost connection.
impl Drop for WebSocket {
    fn drop(&mut self) {
        let farewell = CloseFrame { code: CloseCode::Normal, reason: "".into() };
        let mut stream = Stream { received: &[], tcp: &self.tcp, tls: self.tls.as_deref_mut() };
        self.framing.close(&mut stream, Some(farewell)).ok();
    }
}

fn explain(error: HandshakeError<impl HandshakeRole>) -> anyhow::Error {
    match error {
        HandshakeError::Interrupted(_) => anyhow!("it has not answered in time"),
        HandshakeError::Failure(error) => anyhow!("{error}"),
    }
}

fn unless_blocked<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        result => result.map(Some),
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(tls) = &mut self.tls else {
            return if self.received.is_empty() {
                Err(ErrorKind::WouldBlock.into())
            } else {
                self.received.read(buffer)
            };
        };
        loop {
            match tls.reader().read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock && !self.received.is_empty() => {}
                result => return result,
            }
            tls.read_tls(&mut self.received)?;
            tls.process_new_packets().map_err(io::Error::other)?;
        }
    }
}

impl Write for Stream<'_> {
    /// What TLS cannot write now goes with the next write.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(tls) = &mut self.tls else { return self.tcp.write(bytes) };
        let length = tls.writer().write(bytes)?;
        match tls.write_tls(&mut self.tcp) {
            Err(error) if error.kind() != ErrorKind::WouldBlock || length == 0 => Err(error),
            _ => Ok(length),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
