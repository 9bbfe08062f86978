//! One player's part in the chat: what they have yet to be sent, and whether they may speak.

use std::time::Instant;

use holm_common::TokenBucket;
use holm_protocol::{ChatLine, ServerMessage, append};
use holm_store::{Rules, Time};
use serde::{Deserialize, Serialize};

use crate::chat::{Chat, ChatCursor, ChatLog, Line, Stamp};
use crate::lengths::span;
use crate::player::{AccountId, Permissions};

const LINES_PER_SECOND: f32 = 1.0;
const LINE_BURST: f32 = 5.0;
/// Notices, and lines for this player alone, are dropped while this many bytes of them are waiting.
const MOST_NOTICE_BYTES: usize = 32 << 10;

pub const SHARED_MUTE: &str =
    "You are muted because of someone who has used the same browser as you. The staff can free you.";
pub const PRIVATE_CHAT_OFF: &str = "That was not sent: private chat is off. You can still write to the staff.";

pub struct ChatSession {
    permissions: Box<Permissions>,
    /// It is none until they have entered the world.
    cursor: Option<ChatCursor>,
    notices: Vec<u8>,
    lines: TokenBucket,
}

/// What goes with a player to another node.
#[derive(Serialize, Deserialize)]
pub struct ChatState {
    permissions: Permissions,
    notices: Vec<u8>,
    had: Option<Vec<Stamp>>,
}

impl ChatSession {
    pub fn new(permissions: Permissions, now: Instant) -> Self {
        let lines = TokenBucket::new(LINES_PER_SECOND, LINE_BURST, now);
        Self { permissions: permissions.into(), cursor: None, notices: Vec::new(), lines }
    }

    pub fn permissions(&self) -> &Permissions {
        &self.permissions
    }

    pub fn set_permissions(&mut self, permissions: Permissions) {
        if permissions.is_mute_shared && !self.permissions.is_mute_shared {
            self.notify(SHARED_MUTE);
        }
        *self.permissions = permissions;
    }

    /// Tells everyone that they have joined, unless that has been done.
    pub fn enter(&mut self, chat: &Chat, id: AccountId, name: &str) {
        if self.cursor.is_none() {
            tracing::debug!(name, account = id.0, "joined");
            let place = chat.post_visit(Line::new(id, ChatLine::Joined { account: id.0, name: name.into() }));
            self.cursor = Some(ChatCursor::at(place));
        }
    }

    pub fn leave(self, chat: &Chat, id: AccountId, name: String) {
        if self.cursor.is_some() {
            tracing::debug!(name, "left");
            chat.post_visit(Line::new(id, ChatLine::Left { account: id.0, name }));
        }
    }

    /// Chat rides in the snapshot's frame, so that it costs no write of its own.
    #[inline]
    pub fn write(&mut self, log: &ChatLog, frame: &mut Vec<u8>) {
        if let Some(cursor) = &mut self.cursor {
            log.write(cursor, &self.permissions, frame);
        }
        frame.append(&mut self.notices);
    }

    /// Whether the player is within the rate limit. If not, they get a notice that quotes `what`.
    pub fn may_send(&mut self, what: &str, now: Instant) -> bool {
        let is_allowed = self.lines.take(now);
        if !is_allowed {
            self.notify(format!("Not sent, as you are writing too quickly: {what}"));
        }
        is_allowed
    }

    /// Whether the player may speak. If they are muted, they get a notice.
    pub fn may_speak(&mut self, rules: &Rules, time: Time) -> bool {
        match self.permissions.muted_until {
            until if until <= time && (!rules.is_chat_muted || self.permissions.is_staff()) => return true,
            until if until <= time => self.notify("That was not sent: the staff have muted everyone for now."),
            Time::MAX => self.notify("That was not sent: you are muted."),
            until => self.notify(format!("That was not sent: you are muted for {} more.", span(until - time))),
        }
        if self.permissions.is_mute_shared && self.permissions.muted_until > time {
            self.notify(SHARED_MUTE);
        }
        false
    }

    /// Takes a line that is not for everyone.
    pub fn hear(&mut self, line: &Line) {
        if self.notices.len() < MOST_NOTICE_BYTES && !self.permissions.blocked.contains(&line.from) {
            self.notices.extend_from_slice(&line.bytes);
        }
    }

    pub fn notify(&mut self, text: impl Into<String>) {
        if self.notices.len() < MOST_NOTICE_BYTES {
            append(&mut self.notices, &ServerMessage::Chat(ChatLine::Notice { text: text.into() }));
        }
    }

    pub fn has_notices(&self) -> bool {
        !self.notices.is_empty()
    }

    /// Copies the state for a handover. The session stays usable, in case the handover fails.
    pub fn pack(&mut self, chat: &Chat) -> ChatState {
        let had = self.cursor.as_mut().map(|cursor| chat.settle(cursor, &self.permissions, &mut self.notices));
        ChatState { permissions: (*self.permissions).clone(), notices: self.notices.clone(), had }
    }

    pub fn unpack(ChatState { permissions, notices, had }: ChatState, chat: &Chat, now: Instant) -> Self {
        Self { notices, cursor: had.map(|had| chat.resume(had)), ..Self::new(permissions, now) }
    }
}
