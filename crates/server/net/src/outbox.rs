//! One tick's writes, made together.

use std::ops::Range;

use bytes::Bytes;

use crate::link::{Link, LinkError};

#[derive(Default)]
pub struct Outbox {
    /// Every write's bytes, end to end.
    wire: Vec<u8>,
    writes: Vec<Write>,
    #[cfg(target_os = "linux")]
    ring: crate::ring::Ring,
}

pub(crate) struct Write {
    client: usize,
    /// What is still to be written.
    pub bytes: Range<usize>,
    #[cfg(target_os = "linux")]
    pub(crate) descriptor: std::os::fd::RawFd,
}

impl Outbox {
    /// Returns the bytes that the frame takes on the wire. The link must stay open until [`Outbox::send`] returns.
    pub fn add(&mut self, client: usize, link: &mut dyn Link, frame: &[u8]) -> Result<usize, LinkError> {
        let start = self.wire.len();
        link.wrap(Bytes::copy_from_slice(frame), &mut self.wire)?;
        #[cfg(target_os = "linux")]
        let Some(descriptor) = link.descriptor() else { return Ok(frame.len()) };
        self.writes.push(Write {
            client,
            bytes: start..self.wire.len(),
            #[cfg(target_os = "linux")]
            descriptor,
        });
        Ok(self.wire.len() - start)
    }

    /// Makes the queued writes. Whatever io_uring leaves unwritten, or everything without it, goes to `write` with its client.
    pub fn send(&mut self, mut write: impl FnMut(usize, &[u8])) {
        #[cfg(target_os = "linux")]
        self.ring.send(&self.wire, &mut self.writes);
        for Write { client, bytes, .. } in self.writes.drain(..).filter(|write| !write.bytes.is_empty()) {
            write(client, &self.wire[bytes]);
        }
        self.wire.clear();
    }
}
