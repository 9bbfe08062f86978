//! All the clients of one worker.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;
use std::time::Instant;

use holm_protocol::ClientMessage;
use mio::event::Event;

use super::WorkerHandle;
use super::socket::Socket;
use super::voice_outbox::VoiceOutbox;
use crate::inbox::Inbox;
use crate::link::{Link, LinkId};
use crate::transport::{Io, Transport};
use crate::webtransport::SessionEvent;

/// Writes are made this many at a time. That keeps system calls apart from encoding, each of which would empty the caches
/// that the other needs, and lets QUIC's socket be read before it overflows.
const WRITES_PER_BATCH: usize = 64;

/// What a job is given.
pub struct Sockets {
    handle: Arc<WorkerHandle>,
    /// By the index in their link's id.
    list: Vec<Option<Socket>>,
    pub(super) io: Io,
    pub(super) now: Instant,
    /// The sockets to read in the next round, whether or not anything new arrives.
    unfinished: Vec<u32>,
    backed_up: Vec<u32>,
    /// The number of the batch of writes that is being gathered, and how many it has.
    batch: u64,
    writes: usize,
    messages: Vec<ClientMessage>,
    ticks: BinaryHeap<Reverse<Instant>>,
    pub(super) voices: VoiceOutbox,
    /// This is only a buffer.
    joined: Vec<u8>,
}

impl Sockets {
    pub(super) fn new(handle: Arc<WorkerHandle>) -> Self {
        let (list, io, unfinished, backed_up, messages, ticks, voices, joined) = Default::default();
        Self {
            handle,
            list,
            io,
            now: Instant::now(),
            unfinished,
            backed_up,
            batch: 1,
            writes: 0,
            messages,
            ticks,
            voices,
            joined,
        }
    }

    /// Sends a frame to a link of this worker, unless that has ended. Returns the bytes that it takes, with a WebSocket's headers.
    #[inline]
    pub fn send(&mut self, id: LinkId, frame: &[u8]) -> usize {
        let batch = self.batch;
        if self.writes == WRITES_PER_BATCH || self.find(id).is_some_and(|socket| socket.last_batch == batch) {
            self.finish_writes();
            if self.io.quic.as_ref().is_some_and(|quic| quic.has_sessions()) {
                self.receive_packets();
            }
        }
        let Some(Some(socket)) = self.list.get_mut(id.index as usize) else { return 0 };
        if socket.generation != id.generation {
            return 0;
        }
        (socket.last_batch, self.writes) = (self.batch, self.writes + 1);
        self.joined.clear();
        self.voices.take(id, &mut self.joined);
        if !self.joined.is_empty() {
            self.joined.extend_from_slice(frame);
        }
        let sent =
            socket.transport.send(id.index, if self.joined.is_empty() { frame } else { &self.joined }, &mut self.io);
        match sent {
            Ok(_) => self.flush(id.index),
            Err(error) => socket.fail_to_write(error.into(), &mut self.io, self.now),
        }
        sent.unwrap_or(0)
    }

    /// Sends an encoded voice at a loudness, with the link's next frame or soon. A client who is not keeping up gets none.
    #[inline]
    pub fn send_voice(&mut self, id: LinkId, message: &[u8], loudness: u8) {
        if self.find(id).is_none_or(|socket| socket.is_backed_up()) {
            return;
        }
        if !self.voices.has_room(id, message) {
            self.send(id, &[]);
        }
        self.voices.add(id, message, loudness, self.now);
    }

    pub(crate) fn belong_to(&self, worker: &Arc<WorkerHandle>) -> bool {
        Arc::ptr_eq(&self.handle, worker)
    }

    /// Gives the voices that have been read to their audiences.
    pub(super) fn route_voices(&mut self) {
        let now = self.now;
        for (audience, frame) in std::mem::take(&mut self.io.voices) {
            audience.send(&frame, Some(self), now);
        }
    }

    pub(super) fn send_due_voices(&mut self) {
        while let Some(id) = self.voices.pop_due(self.now) {
            self.send(id, &[]);
        }
    }

    /// Says when a map will next take its players' inputs, so that the worker reads them just before.
    pub fn expect_tick(&mut self, at: Instant) {
        self.ticks.push(Reverse(at));
    }

    /// Returns the first tick that is expected after `now`.
    pub(super) fn next_tick(&mut self, now: Instant) -> Option<Instant> {
        while self.ticks.peek().is_some_and(|Reverse(at)| *at <= now) {
            self.ticks.pop();
        }
        self.ticks.peek().map(|Reverse(at)| *at)
    }

    pub(super) fn find(&mut self, id: LinkId) -> Option<&mut Socket> {
        self.list.get_mut(id.index as usize)?.as_mut().filter(|socket| socket.generation == id.generation)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.list.iter().all(Option::is_none)
    }

    /// Whether anything must be tried again soon, with no event to prompt it.
    pub(super) fn has_leftovers(&self) -> bool {
        !self.unfinished.is_empty() || !self.backed_up.is_empty() || !self.io.voices.is_empty()
    }

    pub(super) fn insert(&mut self, id: LinkId, transport: Transport, inbox: Arc<Inbox>) {
        self.list.resize_with(self.list.len().max(id.index as usize + 1), || None);
        self.list[id.index as usize] = Some(Socket::new(transport, id.generation, inbox, self.now));
        // The transport may hold frames that it has already read, which no event would report.
        self.read(id.index, None);
    }

    pub(super) fn remove(&mut self, id: LinkId) -> Option<Transport> {
        self.find(id)?;
        self.handle.free_id(id);
        self.voices.take(id, &mut Vec::new());
        self.backed_up.retain(|index| *index != id.index);
        self.list[id.index as usize].take().map(|socket| socket.transport)
    }

    #[inline]
    pub(super) fn read(&mut self, index: u32, event: Option<&Event>) {
        if let Some(Some(socket)) = self.list.get_mut(index as usize)
            && socket.read(event, &mut self.io, &mut self.messages, self.now)
            && !std::mem::replace(&mut socket.is_unfinished, true)
        {
            self.unfinished.push(index);
        }
    }

    pub(super) fn retry_leftovers(&mut self) {
        for index in std::mem::take(&mut self.unfinished) {
            if let Some(socket) = &mut self.list[index as usize]
                && std::mem::take(&mut socket.is_unfinished)
            {
                self.read(index, None);
            }
        }
        self.backed_up.retain(|index| {
            self.list[*index as usize].as_mut().is_some_and(|socket| {
                socket.flush(&mut self.io, self.now);
                socket.is_backed_up()
            })
        });
    }

    pub(super) fn check_timeouts(&mut self) {
        self.voices.begin_second();
        for index in 0..self.list.len() {
            if self.list[index].as_mut().is_some_and(|socket| socket.check_timeouts(&mut self.io, self.now)) {
                self.flush(index as u32);
            }
        }
    }

    /// Makes the writes that have been gathered. Call it before a socket that may have one is read or ended.
    pub(super) fn finish_writes(&mut self) {
        (self.batch, self.writes) = (self.batch + 1, 0);
        for (index, bytes) in self.io.outbox.send() {
            if let Some(Socket { transport: Transport::WebSocket(socket), .. }) = &mut self.list[index as usize] {
                socket.write(&bytes);
                self.flush(index);
            }
        }
        self.finish_quic();
    }

    /// Reads QUIC's socket, a batch at a time.
    pub(super) fn receive_packets(&mut self) {
        let Some(quic) = &mut self.io.quic else { return };
        quic.begin_receiving();
        while self.io.quic.as_mut().is_some_and(|quic| quic.receive_batch()) {
            self.finish_quic();
        }
    }

    /// Reads the QUIC sessions that have news, and then has all that were touched send what they owe.
    pub(super) fn finish_quic(&mut self) {
        while let Some(quic) = &mut self.io.quic {
            match quic.next_event() {
                Some(SessionEvent::Readable(index)) => self.read(index, None),
                Some(SessionEvent::Opened(key)) => {
                    let (id, inbox) = (self.handle.take_id(), Arc::<Inbox>::default());
                    quic.announce(key, id.index, Link::new(Arc::clone(&self.handle), id, Arc::clone(&inbox)));
                    self.insert(id, Transport::Quic(key), inbox);
                }
                None if quic.transmit() => {}
                None => return,
            }
        }
    }

    #[inline]
    fn flush(&mut self, index: u32) {
        if let Some(socket) = &mut self.list[index as usize] {
            let was_backed_up = socket.is_backed_up();
            socket.flush(&mut self.io, self.now);
            if socket.is_backed_up() && !was_backed_up {
                self.backed_up.push(index);
            }
        }
    }
}
