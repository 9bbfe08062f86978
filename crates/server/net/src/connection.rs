//! One client's socket, over any transport: its messages, its rate limit and its timeouts.

use std::time::{Duration, Instant};

use holm_common::TokenBucket;
use holm_protocol::ServerUiEvent;
use holm_protocol::{ClientMessage, DisconnectReason, ServerMessage, decode, encode};
use mio::event::Event;

use crate::link::{Arrival, Link, LinkError};

/// This is twice what the fastest tick rate needs. The burst allows for the messages that arrive together after a long stall.
const MESSAGES_PER_SECOND: f32 = 250.0;
const MESSAGE_BURST: f32 = 4000.0;
/// Further messages wait for the next tick, so that a burst cannot hold up a map.
const MESSAGES_PER_TICK: u8 = 16;
const PROBE_AFTER: Duration = Duration::from_secs(10);
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);

/// Why a connection ends. It is none if the client has gone already, and cannot be told.
pub type CloseReason = Option<DisconnectReason>;

impl From<LinkError> for CloseReason {
    fn from(error: LinkError) -> Self {
        match error {
            LinkError::Closed => None,
            LinkError::Left => Some(DisconnectReason::Left),
            LinkError::Malformed => Some(DisconnectReason::Malformed),
        }
    }
}

pub enum Received {
    Message(ClientMessage),
    Nothing,
    Paused,
}

pub struct Connection {
    pub link: Box<dyn Link>,
    /// The client's address, in the form that bans use.
    pub address: String,
    /// Whether the link leads to another server, which has the client's own socket.
    pub is_relayed: bool,
    messages: TokenBucket,
    /// How many more may be read in this tick.
    share: u8,
    last_heard: Instant,
    backed_up_since: Option<Instant>,
}

impl Connection {
    pub fn new(link: Box<dyn Link>, address: String, now: Instant) -> Self {
        let messages = TokenBucket::new(MESSAGES_PER_SECOND, MESSAGE_BURST, now);
        Self { link, address, is_relayed: false, messages, share: 0, last_heard: now, backed_up_since: None }
    }

    /// Starts a round of [`Connection::listen`] calls.
    pub fn wake(&mut self, event: Option<&Event>) {
        self.share = MESSAGES_PER_TICK;
        self.link.wake(event);
    }

    #[inline]
    pub fn listen(&mut self, now: Instant) -> Result<Received, CloseReason> {
        while self.share > 0 {
            self.share -= 1;
            let frame = match self.link.receive()? {
                Arrival::Nothing => return Ok(Received::Nothing),
                Arrival::Paused => return Ok(Received::Paused),
                Arrival::SignOfLife => None,
                Arrival::Frame(frame) => Some(frame),
            };
            self.last_heard = now;
            if !self.messages.take(now) {
                return Err(Some(DisconnectReason::TooFast));
            }
            if let Some(frame) = frame {
                return decode(&frame).map(Received::Message).map_err(|_| Some(DisconnectReason::Malformed));
            }
        }
        Ok(Received::Paused)
    }

    /// Counts the last message as this many more, for one that was a lot of work.
    pub fn charge(&mut self, messages: f32) {
        self.messages.owe(messages);
    }

    pub fn send(&mut self, message: &ServerMessage) -> Result<(), CloseReason> {
        Ok(self.link.send(encode(message).into())?)
    }

    /// Whether all that was sent has left, so that more may be.
    #[inline]
    pub fn is_writable(&mut self, now: Instant) -> Result<bool, CloseReason> {
        let is_writable = self.link.flush()?;
        self.backed_up_since = if is_writable { None } else { self.backed_up_since.or(Some(now)) };
        Ok(is_writable)
    }

    /// Call about once a second.
    pub fn check_timeouts(&mut self, now: Instant) -> Result<(), CloseReason> {
        let silence = now.duration_since(self.last_heard);
        if silence > GIVE_UP_AFTER {
            return Err(Some(DisconnectReason::Silent));
        }
        if self.backed_up_since.is_some_and(|since| now.duration_since(since) > GIVE_UP_AFTER) {
            return Err(Some(DisconnectReason::TooSlow));
        }
        if silence > PROBE_AFTER && self.is_writable(now)? {
            self.link.probe()?;
        }
        Ok(())
    }

    /// Takes the address and relay flag of a newer connection, and returns its link. The old rate limit stays in force.
    pub fn take_over(&mut self, newer: Self, now: Instant) -> Box<dyn Link> {
        (self.address, self.is_relayed) = (newer.address, newer.is_relayed);
        (self.last_heard, self.backed_up_since) = (now, None);
        newer.link
    }

    /// Sends text for the page to show with the disconnection that follows.
    pub fn explain(&mut self, text: &str) {
        self.send(&ServerMessage::UiEvent(ServerUiEvent::Farewell { text: text.into() }.into())).ok();
    }

    pub fn hang_up(&mut self, reason: CloseReason) {
        if let Some(disconnect) = reason {
            self.send(&ServerMessage::Disconnect(disconnect)).ok();
        }
        self.link.close();
    }
}
