//! What a connection needs of a transport.

use bytes::Bytes;
use holm_protocol::MAX_CLIENT_FRAME_BYTES;
use mio::event::{Event, Source};

pub(crate) const MOST_BYTES_READ_PER_TICK: usize = 2 * MAX_CLIENT_FRAME_BYTES;
/// Nothing is sent while a frame is unwritten, so this holds one frame of any size that a map may ask for.
pub(crate) const MOST_UNWRITTEN_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    Closed,
    /// The peer said that it is going for good.
    Left,
    /// The peer broke the transport's own rules, or its limits.
    Malformed,
}

pub enum Arrival {
    Frame(Bytes),
    /// Something that only shows that the peer is there.
    SignOfLife,
    Nothing,
    /// The link has read its share for one tick, and must be asked again in the next.
    Paused,
}

/// A transport that carries each frame whole and once. No call blocks. The default methods suit a link that is not a socket.
pub trait Link: Send {
    /// What to poll for readiness.
    fn source(&mut self) -> Option<&mut dyn Source> {
        None
    }

    /// Starts a round of [`Link::receive`] calls. There is no event when the round continues one that was paused.
    fn wake(&mut self, _event: Option<&Event>) {}

    fn receive(&mut self) -> Result<Arrival, LinkError>;

    /// What cannot be written now is kept for [`Link::flush`].
    fn send(&mut self, frame: Bytes) -> Result<(), LinkError>;

    /// Appends to `wire` what [`Link::send`] would write, so that many links' writes can be made together. The link
    /// must be flushed, and be sent nothing else until those bytes have been written or given to [`Link::write`].
    fn wrap(&mut self, frame: Bytes, _wire: &mut Vec<u8>) -> Result<(), LinkError> {
        self.send(frame)
    }

    /// Like [`Link::send`], for bytes that are already wrapped.
    fn write(&mut self, _wire: &[u8]) -> Result<(), LinkError> {
        Err(LinkError::Closed)
    }

    /// The socket to which wrapped bytes can be written directly.
    #[cfg(target_os = "linux")]
    fn descriptor(&self) -> Option<std::os::fd::RawFd> {
        None
    }

    /// Returns whether all that was sent has now been written.
    fn flush(&mut self) -> Result<bool, LinkError> {
        Ok(true)
    }

    /// Asks for a sign of life, which a browser gives even while the page is frozen.
    fn probe(&mut self) -> Result<(), LinkError> {
        Ok(())
    }

    fn close(&mut self);
}

/// Stands in for a link that has been lost.
pub struct NoLink;

impl Link for NoLink {
    fn receive(&mut self) -> Result<Arrival, LinkError> {
        Ok(Arrival::Nothing)
    }

    fn send(&mut self, _: Bytes) -> Result<(), LinkError> {
        Ok(())
    }

    fn close(&mut self) {}
}
