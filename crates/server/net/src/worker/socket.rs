//! One client on its worker: its transport, its inbox and its timeouts.

use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_common::TokenBucket;
use holm_protocol::{ClientMessage, DisconnectReason, MAX_VOICE_BYTES, decode};
use mio::event::Event;

use crate::connection::{CloseReason, new_rate_limit};
use crate::inbox::Inbox;
use crate::transport::{Arrival, Io, Transport};

/// Any more wait for the next round, so that one client cannot hold up the rest.
const ARRIVALS_PER_ROUND: usize = 16;
const PROBE_AFTER: Duration = Duration::from_secs(10);
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);
/// A microphone makes 50 a second. The burst allows for those that arrive together after a stall. Any more are dropped.
const VOICE_FRAMES_PER_SECOND: f32 = 55.0;
const VOICE_BURST: f32 = 50.0;

pub(super) struct Socket {
    pub(super) transport: Transport,
    pub(super) generation: u32,
    /// The number of the last batch of writes that had one for this socket.
    pub(super) last_batch: u64,
    /// Whether it is in its worker's list of sockets to read again.
    pub(super) is_unfinished: bool,
    inbox: Arc<Inbox>,
    is_inbox_full: bool,
    /// After its end it is read no more. It stays until its link is dropped, so that the client can be told why.
    has_ended: bool,
    /// Limits what is not a message, such as pings. Messages are counted by whoever takes them.
    signs_of_life: TokenBucket,
    voice_frames: TokenBucket,
    last_heard: Instant,
    backed_up_since: Option<Instant>,
}

impl Socket {
    pub(super) fn new(transport: Transport, generation: u32, inbox: Arc<Inbox>, now: Instant) -> Self {
        Self {
            transport,
            generation,
            last_batch: 0,
            is_unfinished: false,
            inbox,
            is_inbox_full: false,
            has_ended: false,
            signs_of_life: new_rate_limit(now),
            voice_frames: TokenBucket::new(VOICE_FRAMES_PER_SECOND, VOICE_BURST, now),
            last_heard: now,
            backed_up_since: None,
        }
    }

    /// Moves what has arrived to the inbox. Returns whether there may be more. `messages` is only a buffer.
    #[inline]
    pub(super) fn read(
        &mut self,
        event: Option<&Event>,
        io: &mut Io,
        messages: &mut Vec<ClientMessage>,
        now: Instant,
    ) -> bool {
        if self.has_ended {
            return false;
        } else if self.is_inbox_full && self.inbox.is_full() {
            return true;
        }
        // An event says nothing of data that an earlier round has left unread.
        self.transport.wake(event.filter(|_| !self.is_unfinished), io);
        let result = self.receive(io, messages, now);
        self.is_inbox_full = !messages.is_empty() && self.inbox.deliver(messages, &mut io.wakeups);
        result.unwrap_or_else(|reason| {
            self.end(reason, io);
            false
        })
    }

    pub(super) fn is_backed_up(&self) -> bool {
        self.backed_up_since.is_some()
    }

    /// Writes what it can, and tells the inbox if the client has fallen behind or caught up.
    #[inline]
    pub(super) fn flush(&mut self, io: &mut Io, now: Instant) {
        match self.transport.flush(io) {
            Ok(is_keeping_up) if is_keeping_up == self.is_backed_up() => {
                self.backed_up_since = (!is_keeping_up).then_some(now);
                self.inbox.set_backed_up(!is_keeping_up, &mut io.wakeups);
            }
            Ok(_) => {}
            Err(error) => self.fail_to_write(error.into(), io, now),
        }
    }

    /// Reads what is left first, since a client that has gone may have said that it left for good.
    pub(super) fn fail_to_write(&mut self, reason: CloseReason, io: &mut Io, now: Instant) {
        self.backed_up_since = None;
        self.read(None, io, &mut Vec::new(), now);
        self.end(reason, io);
    }

    pub(super) fn end(&mut self, reason: CloseReason, io: &mut Io) {
        self.has_ended = true;
        self.inbox.set_end(reason, &mut io.wakeups);
    }

    /// Call about once a second. Returns whether a probe has been queued, which must be flushed.
    pub(super) fn check_timeouts(&mut self, io: &mut Io, now: Instant) -> bool {
        let silence = now.duration_since(self.last_heard);
        if self.has_ended {
            return false;
        } else if silence > GIVE_UP_AFTER {
            self.end(Some(DisconnectReason::Silent), io);
        } else if self.backed_up_since.is_some_and(|since| now.duration_since(since) > GIVE_UP_AFTER) {
            self.end(Some(DisconnectReason::TooSlow), io);
        } else if silence > PROBE_AFTER && !self.is_backed_up() {
            match self.transport.probe() {
                Ok(true) => self.last_heard = now,
                Ok(false) => return true,
                Err(error) => self.end(error.into(), io),
            }
        }
        false
    }

    #[inline]
    fn receive(&mut self, io: &mut Io, messages: &mut Vec<ClientMessage>, now: Instant) -> Result<bool, CloseReason> {
        for _ in 0..ARRIVALS_PER_ROUND {
            match self.transport.receive(io)? {
                Arrival::Nothing => return Ok(false),
                Arrival::Paused => break,
                Arrival::SignOfLife => self.count_sign_of_life(now)?,
                Arrival::Frame(frame) => match decode(&frame).map_err(|_| DisconnectReason::Malformed)? {
                    ClientMessage::Voice(voice)
                        if voice.opus.len() > MAX_VOICE_BYTES || !self.voice_frames.take(now) =>
                    {
                        self.count_sign_of_life(now)?
                    }
                    ClientMessage::Voice(voice) => match self.inbox.audience().filter(|it| it.takes(&voice)) {
                        Some(audience) => io.voices.push((audience, voice)),
                        None => messages.push(ClientMessage::Voice(voice)),
                    },
                    message => messages.push(message),
                },
            }
            self.last_heard = now;
        }
        Ok(true)
    }

    fn count_sign_of_life(&mut self, now: Instant) -> Result<(), CloseReason> {
        if self.signs_of_life.take(now) { Ok(()) } else { Err(Some(DisconnectReason::TooFast)) }
    }
}
