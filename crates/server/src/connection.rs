//! One client, over any transport. It outlives its stay in a map, and moves between their threads.

use std::time::{Duration, Instant};

use holm_protocol::{ChatLine, ClientMessage, Goodbye, MAX_CHAT_CHARS, ServerMessage, append, decode, encode};

use crate::allowance::Allowance;
use crate::chat::{Chat, ChatLog};
use crate::link::{Arrival, Broken, Link};
use crate::text;

/// Twice what the fastest tick rate needs. The burst holds what a long stall lets go at once.
const MESSAGES_PER_SECOND: f32 = 250.0;
const MESSAGE_BURST: f32 = 4000.0;
const CHATS_PER_SECOND: f32 = 1.0;
const CHAT_BURST: f32 = 5.0;
const PROBE_AFTER: Duration = Duration::from_secs(10);
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);
/// Notices beyond this are dropped.
const MOST_NOTICE_BYTES: usize = 1024;

/// Why a connection ends. None if the client has gone already, and cannot be told.
pub(crate) type Ending = Option<Goodbye>;

impl From<Broken> for Ending {
    fn from(broken: Broken) -> Self {
        (broken == Broken::Malformed).then_some(Goodbye::Malformed)
    }
}

pub(crate) enum Heard {
    Message(ClientMessage),
    Nothing,
    Paused,
}

pub(crate) struct Connection {
    pub(crate) link: Box<dyn Link>,
    pub(crate) name: String,
    /// Its place in the chat log, once it has entered the world.
    chat_place: Option<u64>,
    notices: Vec<u8>,
    messages: Allowance,
    chats: Allowance,
    last_heard: Instant,
    backed_up_since: Option<Instant>,
}

impl Connection {
    pub(crate) fn new(link: Box<dyn Link>, now: Instant) -> Self {
        Self {
            link,
            name: String::new(),
            chat_place: None,
            notices: Vec::new(),
            messages: Allowance::new(MESSAGES_PER_SECOND, MESSAGE_BURST, now),
            chats: Allowance::new(CHATS_PER_SECOND, CHAT_BURST, now),
            last_heard: now,
            backed_up_since: None,
        }
    }

    pub(crate) fn listen(&mut self, now: Instant) -> Result<Heard, Ending> {
        loop {
            let frame = match self.link.receive()? {
                Arrival::Nothing => return Ok(Heard::Nothing),
                Arrival::Paused => return Ok(Heard::Paused),
                Arrival::SignOfLife => None,
                Arrival::Frame(frame) => Some(frame),
            };
            self.last_heard = now;
            if !self.messages.take(now) {
                return Err(Some(Goodbye::TooFast));
            }
            if let Some(frame) = frame {
                return decode(&frame).map(Heard::Message).map_err(|_| Some(Goodbye::Malformed));
            }
        }
    }

    /// Whether all that was sent has left, so that more may be.
    pub(crate) fn is_writable(&mut self, now: Instant) -> Result<bool, Ending> {
        let is_writable = self.link.flush()?;
        self.backed_up_since = (!is_writable).then(|| self.backed_up_since.unwrap_or(now));
        Ok(is_writable)
    }

    /// Chat rides in the snapshot's frame, so that it costs no write of its own.
    pub(crate) fn add_chat(&mut self, chat: &ChatLog, frame: &mut Vec<u8>) {
        if let Some(place) = &mut self.chat_place {
            chat.write(place, frame);
        }
        frame.append(&mut self.notices);
    }

    /// Call about once a second.
    pub(crate) fn check_pulse(&mut self, now: Instant) -> Result<(), Ending> {
        let silence = now.duration_since(self.last_heard);
        if silence > GIVE_UP_AFTER {
            return Err(Some(Goodbye::Silent));
        }
        if self.backed_up_since.is_some_and(|since| now.duration_since(since) > GIVE_UP_AFTER) {
            return Err(Some(Goodbye::TooSlow));
        }
        if silence > PROBE_AFTER && self.is_writable(now)? {
            self.link.probe()?;
        }
        Ok(())
    }

    pub(crate) fn enter_world(&mut self, chat: &Chat) {
        self.chat_place.get_or_insert_with(|| chat.post(ChatLine::Joined { name: self.name.clone() }));
    }

    pub(crate) fn say(&mut self, typed: &str, chat: &Chat, now: Instant) {
        let text = text::tidy(typed);
        if text.chars().count() > MAX_CHAT_CHARS {
            self.notify(format!("That was not sent: a message can have {MAX_CHAT_CHARS} characters at most."));
        } else if !text.is_empty() && !self.chats.take(now) {
            self.notify(format!("Not sent, as you are writing too quickly: {text}"));
        } else if !text.is_empty() {
            chat.post(ChatLine::Said { name: self.name.clone(), text });
        }
    }

    pub(crate) fn end(mut self, ending: Ending, chat: &Chat) {
        if let Some(reason) = ending {
            self.link.send(encode(&ServerMessage::Goodbye(reason)).into()).ok();
        }
        self.link.close();
        if self.chat_place.is_some() {
            chat.post(ChatLine::Left { name: self.name });
        }
    }

    fn notify(&mut self, text: String) {
        if self.notices.len() < MOST_NOTICE_BYTES {
            append(&mut self.notices, &ServerMessage::Chat(ChatLine::Notice { text }));
        }
    }
}
