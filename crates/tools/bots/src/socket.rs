//! A bot's WebSocket. Thousands share one core with each other, so each costs one system call a read.

use std::io::{self, ErrorKind, Read, Write};

use mio::net::TcpStream;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Error, Message};

pub(crate) struct Socket {
    pub(crate) tcp: TcpStream,
    framing: WebSocketContext,
}

/// Reads from bytes already received, and writes to the socket.
struct BufferedSocket<'a> {
    received: &'a [u8],
    tcp: &'a TcpStream,
}

impl Socket {
    pub(crate) fn new(tcp: std::net::TcpStream) -> io::Result<Self> {
        tcp.set_nonblocking(true)?;
        let config =
            WebSocketConfig::default().read_buffer_size(512).write_buffer_size(0).max_write_buffer_size(1 << 20);
        Ok(Self { tcp: TcpStream::from_std(tcp), framing: WebSocketContext::new(Role::Client, Some(config)) })
    }

    /// Hands over each frame that has arrived. Returns the bytes read, headers and all.
    pub(crate) fn receive(&mut self, buffer: &mut [u8], mut on_frame: impl FnMut(&[u8])) -> Result<usize, Error> {
        let mut total = 0;
        loop {
            let length = match self.tcp.read(buffer) {
                Ok(0) => return Err(Error::ConnectionClosed),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(total),
                result => result?,
            };
            total += length;
            let mut fed = BufferedSocket { received: &buffer[..length], tcp: &self.tcp };
            while let Some(message) = unless_blocked(self.framing.read(&mut fed))? {
                if let Message::Binary(frame) = message {
                    on_frame(&frame);
                }
            }
            // A short read is enough only with epoll: other pollers report no more data until a read has failed. A close that is
            // missed here shows at the next write.
            if cfg!(target_os = "linux") && length < buffer.len() {
                return Ok(total);
            }
        }
    }

    pub(crate) fn send(&mut self, frame: Vec<u8>) -> Result<(), Error> {
        unless_blocked(
            self.framing.write(&mut BufferedSocket { received: &[], tcp: &self.tcp }, Message::binary(frame)),
        )
        .map(drop)
    }
}

/// Sends a close frame. Without one, the server would keep the avatar for a while, as after a lost connection.
impl Drop for Socket {
    fn drop(&mut self) {
        let farewell = CloseFrame { code: CloseCode::Normal, reason: "".into() };
        self.framing.close(&mut BufferedSocket { received: &[], tcp: &self.tcp }, Some(farewell)).ok();
    }
}

fn unless_blocked<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        result => result.map(Some),
    }
}

impl Read for BufferedSocket<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.received.is_empty() { Err(ErrorKind::WouldBlock.into()) } else { self.received.read(buffer) }
    }
}

impl Write for BufferedSocket<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.tcp.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
