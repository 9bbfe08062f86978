//! A link within the process: to a simulated client, to an adapter, or to the task that has a QUIC connection.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use holm_protocol::{Malformed, ServerEnd};
use mio::event::Event;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::link::{Arrival, Link, LinkError, MOST_BYTES_READ_PER_TICK, MOST_UNWRITTEN_BYTES};

/// When more datagrams than this wait in one direction, the oldest are lost, as on a network.
const MOST_DATAGRAMS: usize = 64;
/// With more than this unread, the client is skipped.
const BACKED_UP_BYTES: usize = 16 << 10;

/// The client's end of a pipe.
#[derive(Clone, Default)]
pub struct Pipe(Arc<PipeState>);

#[derive(Default)]
struct PipeState {
    queues: Mutex<Queues>,
    /// Signalled when there is something for the client.
    news: Notify,
    /// Signalled when the server has taken something.
    room: Notify,
}

#[derive(Default)]
struct Queues {
    up: Direction,
    down: Direction,
    broken: Option<LinkError>,
}

#[derive(Default)]
struct Direction {
    frames: VecDeque<Bytes>,
    bytes: usize,
    datagrams: VecDeque<Bytes>,
}

impl Direction {
    fn push(&mut self, frame: Bytes) {
        self.bytes += frame.len();
        self.frames.push_back(frame);
    }

    fn pop(&mut self) -> Option<Bytes> {
        self.frames.pop_front().inspect(|frame| self.bytes -= frame.len())
    }

    fn push_datagram(&mut self, datagram: Bytes) {
        self.datagrams.drain(..self.datagrams.len().saturating_sub(MOST_DATAGRAMS - 1));
        self.datagrams.push_back(datagram);
    }
}

impl Pipe {
    pub fn send(&self, frame: Vec<u8>) {
        self.0.queues.lock().up.push(frame.into());
    }

    pub fn receive(&self) -> Option<Vec<u8>> {
        self.0.queues.lock().down.pop().map(Into::into)
    }

    pub fn send_datagram(&self, datagram: Vec<u8>) {
        self.0.queues.lock().up.push_datagram(datagram.into());
    }

    pub fn receive_datagram(&self) -> Option<Vec<u8>> {
        self.0.queues.lock().down.datagrams.pop_front().map(Into::into)
    }

    pub fn close(&self) {
        self.break_off(LinkError::Left);
    }

    /// Breaks the pipe as a failing network would, without saying that the client has left.
    pub fn cut(&self) {
        self.break_off(LinkError::Closed);
    }

    /// Whether either end has let go. There may still be frames to receive.
    pub fn is_closed(&self) -> bool {
        self.0.queues.lock().broken.is_some()
    }

    pub(crate) async fn news(&self) {
        self.0.news.notified().await;
    }

    /// Waits until the server has taken all that was sent.
    pub(crate) async fn drained(&self) {
        while self.0.queues.lock().up.bytes > 0 {
            self.0.room.notified().await;
        }
    }

    pub fn link(&self) -> PipeLink {
        PipeLink { wire: self.clone(), channels: None, share: 0, owes_sign_of_life: false }
    }

    pub fn link_with_datagrams(&self) -> PipeLink {
        PipeLink { wire: self.clone(), channels: Some(ServerEnd::default()), share: 0, owes_sign_of_life: false }
    }

    fn break_off(&self, why: LinkError) {
        self.0.queues.lock().broken.get_or_insert(why);
        self.0.news.notify_one();
    }
}

/// The server's end. Nothing polls it, so it asks to be read again in every tick.
pub struct PipeLink {
    wire: Pipe,
    channels: Option<ServerEnd>,
    share: usize,
    owes_sign_of_life: bool,
}

impl PipeLink {
    fn take(&mut self) -> Result<Option<Arrival>, Malformed> {
        let up = &mut self.wire.0.queues.lock().up;
        loop {
            if let Some(channels) = &mut self.channels {
                if let Some(frame) = channels.poll_frame()? {
                    return Ok(Some(Arrival::Frame(frame.into())));
                } else if let Some(datagram) = up.datagrams.pop_front() {
                    // A datagram with nothing new still counts against the client's rate.
                    match channels.receive_datagram(&datagram)? {
                        true => continue,
                        false => return Ok(Some(Arrival::SignOfLife)),
                    }
                }
            }
            let Some(bytes) = (self.share > 0).then(|| up.pop()).flatten() else { return Ok(None) };
            self.share = self.share.saturating_sub(bytes.len());
            self.wire.0.room.notify_one();
            match &mut self.channels {
                Some(channels) => channels.receive_stream(&bytes),
                None => return Ok(Some(Arrival::Frame(bytes))),
            }
        }
    }

    fn pass_on(&mut self) {
        if let Some(channels) = self.channels.as_mut().filter(|it| !it.stream.is_empty() || !it.datagrams.is_empty()) {
            let down = &mut self.wire.0.queues.lock().down;
            for datagram in channels.datagrams.drain(..) {
                down.push_datagram(datagram.into());
            }
            if !channels.stream.is_empty() {
                down.push(std::mem::take(&mut channels.stream).into());
            }
            self.wire.0.news.notify_one();
        }
    }
}

impl Link for PipeLink {
    fn wake(&mut self, _: Option<&Event>) {
        self.share = MOST_BYTES_READ_PER_TICK;
    }

    fn receive(&mut self) -> Result<Arrival, LinkError> {
        if let Some(arrival) = self.take().map_err(|_| LinkError::Malformed)? {
            return Ok(arrival);
        }
        self.pass_on();
        let idle = if std::mem::take(&mut self.owes_sign_of_life) { Arrival::SignOfLife } else { Arrival::Paused };
        self.wire.0.queues.lock().broken.map_or(Ok(idle), Err)
    }

    fn send(&mut self, frame: Bytes) -> Result<(), LinkError> {
        match &mut self.channels {
            Some(channels) => channels.send(&frame),
            None => self.wire.0.queues.lock().down.push(frame),
        }
        self.pass_on();
        self.flush().map(drop)
    }

    fn flush(&mut self) -> Result<bool, LinkError> {
        let unread = self.wire.0.queues.lock().down.bytes;
        if unread > MOST_UNWRITTEN_BYTES { Err(LinkError::Closed) } else { Ok(unread <= BACKED_UP_BYTES) }
    }

    /// QUIC has its own pings, and the pipe is cut when they go unanswered.
    fn probe(&mut self) -> Result<(), LinkError> {
        self.owes_sign_of_life = self.channels.is_some();
        Ok(())
    }

    fn close(&mut self) {
        self.wire.close();
    }
}

impl Drop for PipeLink {
    fn drop(&mut self) {
        self.wire.cut();
    }
}
