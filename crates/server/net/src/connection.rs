//! One client, as the rest of the server has it: its link, its address and its rate limit.

use std::time::Instant;

use holm_common::TokenBucket;
use holm_protocol::{ClientMessage, DisconnectReason, ServerMessage, ServerUiEvent, encode};

use crate::inbox::{Inbox, Taken};
use crate::link::Link;
use crate::transport::LinkError;

/// This is twice what the fastest tick rate needs. The burst allows for the messages that arrive together after a long stall.
const MESSAGES_PER_SECOND: f32 = 250.0;
const MESSAGE_BURST: f32 = 4000.0;
/// Further messages wait for the next tick, so that a burst cannot hold up a map.
const MESSAGES_PER_TICK: u8 = 16;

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
    /// The client has had its share of this tick, and must be asked again in the next.
    Paused,
}

pub struct Connection {
    pub link: Link,
    /// The client's address, in the form that bans use.
    pub address: String,
    /// Whether the link leads to another server, which has the client's own socket.
    pub is_relayed: bool,
    messages: TokenBucket,
    /// How many more may be read in this tick.
    share: u8,
    is_drained: bool,
    is_backed_up: bool,
}

pub(crate) fn new_rate_limit(now: Instant) -> TokenBucket {
    TokenBucket::new(MESSAGES_PER_SECOND, MESSAGE_BURST, now)
}

impl Connection {
    pub fn new(link: Link, address: String, now: Instant) -> Self {
        let messages = new_rate_limit(now);
        Self { link, address, is_relayed: false, messages, share: 0, is_drained: false, is_backed_up: false }
    }

    /// Starts a round of [`Connection::listen`] calls.
    #[inline]
    pub fn wake(&mut self) {
        (self.share, self.is_drained) = (MESSAGES_PER_TICK, false);
    }

    /// It fails once the client has gone, has been silent or backed up for too long, or has broken a limit.
    #[inline]
    pub fn listen(&mut self, now: Instant) -> Result<Received, CloseReason> {
        let Some(inbox) = self.link.inbox().filter(|_| !self.is_drained) else { return Ok(Received::Nothing) };
        if self.share == 0 {
            return Ok(Received::Paused);
        }
        let Taken { message, is_last, is_backed_up } = inbox.take();
        (self.share, self.is_drained, self.is_backed_up) = (self.share - 1, is_last, is_backed_up);
        match message? {
            None => Ok(Received::Nothing),
            Some(_) if !self.messages.take(now) => Err(Some(DisconnectReason::TooFast)),
            Some(message) => Ok(Received::Message(message)),
        }
    }

    /// Fails if the link has ended, even with messages unread. It is for a client who is not being listened to.
    pub fn check_open(&self) -> Result<(), CloseReason> {
        self.link.inbox().and_then(Inbox::end).map_or(Ok(()), Err)
    }

    /// Counts the last message as this many more, for one that was a lot of work.
    pub fn charge(&mut self, messages: f32) {
        self.messages.owe(messages);
    }

    pub fn send(&self, message: &ServerMessage) {
        self.link.send(encode(message));
    }

    /// Whether the client was failing to take what it is sent, when it was last listened to.
    #[inline]
    pub fn is_backed_up(&self) -> bool {
        self.is_backed_up
    }

    /// Takes the address and relay flag of a newer connection, and returns its link. The old rate limit stays in force.
    pub fn take_over(&mut self, newer: Self) -> Link {
        (self.address, self.is_relayed) = (newer.address, newer.is_relayed);
        newer.link
    }

    /// Sends text for the page to show with the disconnection that follows.
    pub fn explain(&self, text: &str) {
        self.send(&ServerMessage::UiEvent(ServerUiEvent::Farewell { text: text.into() }.into()));
    }

    pub fn hang_up(&mut self, reason: CloseReason) {
        if let Some(disconnect) = reason {
            self.send(&ServerMessage::Disconnect(disconnect));
        }
        self.link.close();
    }
}
