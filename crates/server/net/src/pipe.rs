//! A transport within the process: to a simulated client, to an adapter, or to the link from a node that relays a player.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use holm_protocol::{Malformed, ServerEnd};
use parking_lot::Mutex;

use crate::inbox::{ReadyList, Subscription, Wakeups};
use crate::link::LinkId;
use crate::transport::{Arrival, LinkError, MOST_BYTES_READ_AT_ONCE, MOST_UNWRITTEN_BYTES};
use crate::worker::{Command, WorkerHandle};

/// When more datagrams than this wait in one direction, the oldest are lost, as on a network.
const MOST_DATAGRAMS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PipeKind {
    /// It carries whole frames, as a WebSocket does.
    Frames,
    /// It carries pieces of a stream, and datagrams, as WebTransport does.
    Datagrams,
    /// It carries whole frames for a client of another node, which cuts the pipe if that client falls silent.
    Relayed,
}

/// The client's end of a pipe.
#[derive(Clone, Default)]
pub struct Pipe(Arc<PipeState>);

#[derive(Default)]
struct PipeState {
    queues: Mutex<Queues>,
    server: OnceLock<(Arc<WorkerHandle>, LinkId)>,
}

#[derive(Default)]
struct Queues {
    up: Direction,
    down: Direction,
    broken: Option<LinkError>,
    /// Whether the worker has been told to read, and has yet to find nothing.
    is_readable: bool,
    client: Subscription,
}

#[derive(Default)]
struct Direction {
    frames: VecDeque<Vec<u8>>,
    bytes: usize,
    datagrams: VecDeque<Vec<u8>>,
}

impl Direction {
    fn push(&mut self, frame: Vec<u8>) {
        self.bytes += frame.len();
        self.frames.push_back(frame);
    }

    fn pop(&mut self) -> Option<Vec<u8>> {
        self.frames.pop_front().inspect(|frame| self.bytes -= frame.len())
    }

    fn push_datagram(&mut self, datagram: Vec<u8>) {
        self.datagrams.drain(..self.datagrams.len().saturating_sub(MOST_DATAGRAMS - 1));
        self.datagrams.push_back(datagram);
    }
}

impl Pipe {
    /// Has `list` told of `name` when there is something to receive, or the pipe closes. It is told again only after
    /// a call of [`Self::receive_all`], and the caller must make the first by itself.
    pub fn subscribe(&self, list: Arc<ReadyList>, name: u32) {
        self.0.queues.lock().client = Subscription::new(Some((list, name)));
    }

    /// A client that sends far more than the server is taking is cut off.
    pub fn send(&self, frame: Vec<u8>) {
        self.tell_server(|queues| {
            if queues.up.bytes > MOST_UNWRITTEN_BYTES {
                queues.broken.get_or_insert(LinkError::Malformed);
            } else {
                queues.up.push(frame);
            }
        });
    }

    pub fn receive(&self) -> Option<Vec<u8>> {
        self.0.queues.lock().down.pop()
    }

    /// Gives `take` every frame that has come. Returns whether the pipe has closed, so that no more will.
    pub fn receive_all(&self, mut take: impl FnMut(&[u8])) -> bool {
        let mut queues = self.0.queues.lock();
        while let Some(frame) = queues.down.pop() {
            take(&frame);
        }
        queues.client.is_listed = false;
        queues.broken.is_some()
    }

    pub fn send_datagram(&self, datagram: Vec<u8>) {
        self.tell_server(|queues| queues.up.push_datagram(datagram));
    }

    pub fn receive_datagram(&self) -> Option<Vec<u8>> {
        self.0.queues.lock().down.datagrams.pop_front()
    }

    pub fn close(&self) {
        self.tell_server(|queues| _ = queues.broken.get_or_insert(LinkError::Left));
    }

    /// Breaks the pipe as a failing network would, without saying that the client has left.
    pub fn cut(&self) {
        self.tell_server(|queues| _ = queues.broken.get_or_insert(LinkError::Closed));
    }

    /// Whether either end has let go. There may still be frames to receive.
    pub fn is_closed(&self) -> bool {
        self.0.queues.lock().broken.is_some()
    }

    fn tell_server(&self, change: impl FnOnce(&mut Queues)) {
        let mut queues = self.0.queues.lock();
        change(&mut queues);
        let was_readable = std::mem::replace(&mut queues.is_readable, true);
        drop(queues);
        if let Some((worker, id)) = self.0.server.get().filter(|_| !was_readable) {
            worker.push(Command::Read(*id));
        }
    }
}

/// The server's end.
pub(crate) struct PipeTransport {
    pipe: Pipe,
    kind: PipeKind,
    channels: Option<Box<ServerEnd>>,
    /// How many more bytes may be read in this round.
    share: usize,
}

impl PipeTransport {
    pub(crate) fn new(pipe: &Pipe, kind: PipeKind, worker: &Arc<WorkerHandle>, id: LinkId) -> Self {
        pipe.0.server.get_or_init(|| (Arc::clone(worker), id));
        Self { pipe: pipe.clone(), kind, channels: (kind == PipeKind::Datagrams).then(Box::default), share: 0 }
    }

    pub(crate) fn wake(&mut self) {
        self.share = MOST_BYTES_READ_AT_ONCE;
    }

    pub(crate) fn receive(&mut self, wakeups: &mut Wakeups) -> Result<Arrival, LinkError> {
        let queues = &mut *self.pipe.0.queues.lock();
        let taken = take(&mut queues.up, self.channels.as_deref_mut(), &mut self.share);
        if let Some(channels) = &mut self.channels {
            pass_on(channels, queues, wakeups);
        }
        match taken.map_err(|_| LinkError::Malformed)? {
            Some(arrival) => Ok(arrival),
            None if !queues.up.frames.is_empty() => Ok(Arrival::Paused),
            None => {
                queues.is_readable = false;
                queues.broken.map_or(Ok(Arrival::Nothing), Err)
            }
        }
    }

    pub(crate) fn send(&mut self, frame: &[u8], wakeups: &mut Wakeups) {
        let queues = &mut *self.pipe.0.queues.lock();
        if let Some(channels) = &mut self.channels {
            channels.send(frame);
            pass_on(channels, queues, wakeups);
        } else {
            queues.down.push(frame.into());
            queues.client.announce(wakeups);
        }
    }

    pub(crate) fn unread_bytes(&self) -> usize {
        self.pipe.0.queues.lock().down.bytes
    }

    /// Whether the other end cuts the pipe when its client has gone, as QUIC would.
    pub(crate) fn is_watched(&self) -> bool {
        self.kind != PipeKind::Frames
    }
}

impl Drop for PipeTransport {
    fn drop(&mut self) {
        let (mut queues, mut wakeups) = (self.pipe.0.queues.lock(), Wakeups::default());
        queues.broken.get_or_insert(LinkError::Closed);
        queues.client.announce(&mut wakeups);
        wakeups.wake();
    }
}

fn take(
    up: &mut Direction,
    mut channels: Option<&mut ServerEnd>,
    share: &mut usize,
) -> Result<Option<Arrival>, Malformed> {
    loop {
        if let Some(channels) = &mut channels {
            if let Some(frame) = channels.poll_frame()? {
                return Ok(Some(Arrival::Frame(frame.into())));
            } else if let Some(datagram) = up.datagrams.pop_front() {
                // A datagram with nothing new still counts against the client's rate.
                if channels.receive_datagram(&datagram)? {
                    continue;
                }
                return Ok(Some(Arrival::SignOfLife));
            }
        }
        let Some(bytes) = (*share > 0).then(|| up.pop()).flatten() else { return Ok(None) };
        *share = share.saturating_sub(bytes.len());
        match &mut channels {
            Some(channels) => channels.receive_stream(&bytes),
            None => return Ok(Some(Arrival::Frame(bytes.into()))),
        }
    }
}

fn pass_on(channels: &mut ServerEnd, queues: &mut Queues, wakeups: &mut Wakeups) {
    for datagram in channels.datagrams.drain(..) {
        queues.down.push_datagram(datagram);
    }
    if !channels.stream.is_empty() {
        queues.down.push(std::mem::take(&mut channels.stream));
        queues.client.announce(wakeups);
    }
}
