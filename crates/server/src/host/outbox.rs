//! One tick's writes, made together.

use std::ops::Range;

use bytes::Bytes;

#[cfg(target_os = "linux")]
use super::ring::Ring;
use crate::link::{Link, LinkError};

#[derive(Default)]
pub(super) struct Outbox {
    /// Every write's bytes, end to end.
    wire: Vec<u8>,
    writes: Vec<Write>,
    #[cfg(target_os = "linux")]
    ring: Ring,
}

pub(super) struct Write {
    seat: usize,
    /// What is still to be written.
    pub(super) bytes: Range<usize>,
    #[cfg(target_os = "linux")]
    pub(super) descriptor: std::os::fd::RawFd,
}

impl Outbox {
    /// Returns the bytes that the frame takes on the wire. The link must stay open until [`Outbox::send`] returns.
    pub(super) fn add(&mut self, seat: usize, link: &mut dyn Link, frame: &[u8]) -> Result<usize, LinkError> {
        let start = self.wire.len();
        link.wrap(Bytes::copy_from_slice(frame), &mut self.wire)?;
        #[cfg(target_os = "linux")]
        let Some(descriptor) = link.descriptor() else { return Ok(frame.len()) };
        self.writes.push(Write {
            seat,
            bytes: start..self.wire.len(),
            #[cfg(target_os = "linux")]
            descriptor,
        });
        Ok(self.wire.len() - start)
    }

    /// Whatever the fast path leaves unwritten, or all if there is none, goes to `write` with its seat.
    pub(super) fn send(&mut self, mut write: impl FnMut(usize, &[u8])) {
        #[cfg(target_os = "linux")]
        self.ring.send(&self.wire, &mut self.writes);
        for Write { seat, bytes, .. } in self.writes.drain(..).filter(|write| !write.bytes.is_empty()) {
            write(seat, &self.wire[bytes]);
        }
        self.wire.clear();
    }
}
