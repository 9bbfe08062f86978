//! The writes to many WebSockets, made together.

use std::ops::Range;

use crate::transport::LinkError;
use crate::websocket::WebSocketTransport;

#[derive(Default)]
pub(crate) struct Outbox {
    /// Every write's bytes, end to end.
    wire: Vec<u8>,
    writes: Vec<Write>,
    #[cfg(target_os = "linux")]
    ring: crate::ring::Ring,
}

pub(crate) struct Write {
    client: u32,
    /// What is still to be written.
    pub(crate) bytes: Range<usize>,
    #[cfg(target_os = "linux")]
    pub(crate) descriptor: std::os::fd::RawFd,
}

impl Outbox {
    /// Returns the bytes that the frame takes on the wire. Nothing else may be done with the socket until [`Outbox::send`].
    #[inline]
    pub(crate) fn add(
        &mut self,
        client: u32,
        socket: &mut WebSocketTransport,
        frame: &[u8],
    ) -> Result<usize, LinkError> {
        let start = self.wire.len();
        socket.wrap(frame, &mut self.wire)?;
        let bytes = start..self.wire.len();
        if socket.is_flushed() {
            #[cfg(target_os = "linux")]
            let descriptor = std::os::fd::AsRawFd::as_raw_fd(socket.tcp());
            self.writes.push(Write {
                client,
                bytes: bytes.clone(),
                #[cfg(target_os = "linux")]
                descriptor,
            });
        } else {
            socket.write(&self.wire[bytes.clone()]);
        }
        Ok(bytes.len())
    }

    /// Makes the queued writes. Returns whatever io_uring has left unwritten, or everything without it, with its client.
    pub(crate) fn send(&mut self) -> Vec<(u32, Vec<u8>)> {
        #[cfg(target_os = "linux")]
        self.ring.send(&self.wire, &mut self.writes);
        let unwritten = self.writes.drain(..).filter(|write| !write.bytes.is_empty());
        let unwritten = unwritten.map(|write| (write.client, self.wire[write.bytes].to_vec())).collect();
        self.wire.clear();
        unwritten
    }
}
