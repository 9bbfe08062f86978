//! One client, over any transport. It outlives its stay in a map, and moves between their threads.

use std::time::{Duration, Instant};

use holm_protocol::{ChatLine, ClientMessage, Goodbye, Load, ServerMessage, append, decode, encode};
use holm_world::WorldMap;

use crate::allowance::Allowance;
use crate::chat::{Chat, ChatLog};
use crate::directory::{PersonId, party_key};
use crate::link::{Arrival, Broken, Link};
use crate::lock;
use crate::shared::Shared;

/// Twice what the fastest tick rate needs. The burst holds what a long stall lets go at once.
const MESSAGES_PER_SECOND: f32 = 250.0;
const MESSAGE_BURST: f32 = 4000.0;
const CHATS_PER_SECOND: f32 = 1.0;
const CHAT_BURST: f32 = 5.0;
const CUSTOMS_PER_SECOND: f32 = 30.0;
const CUSTOM_BURST: f32 = 60.0;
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
    pub(crate) person: PersonId,
    pub(crate) name: String,
    pub(crate) account: String,
    /// What goes with the player from map to map: their script data as JSON, and their health.
    pub(crate) data: String,
    pub(crate) health: Option<f32>,
    /// What the page was last told to load.
    pub(crate) loaded: Option<Box<Load>>,
    /// Its place in the chat log, once it has entered the world.
    chat_place: Option<u64>,
    notices: Vec<u8>,
    messages: Allowance,
    chats: Allowance,
    customs: Allowance,
    last_heard: Instant,
    backed_up_since: Option<Instant>,
}

impl Connection {
    pub(crate) fn new(link: Box<dyn Link>, now: Instant) -> Self {
        Self {
            link,
            person: PersonId::default(),
            name: String::new(),
            account: String::new(),
            data: String::new(),
            health: None,
            loaded: None,
            chat_place: None,
            notices: Vec::new(),
            messages: Allowance::new(MESSAGES_PER_SECOND, MESSAGE_BURST, now),
            chats: Allowance::new(CHATS_PER_SECOND, CHAT_BURST, now),
            customs: Allowance::new(CUSTOMS_PER_SECOND, CUSTOM_BURST, now),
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
        self.chat_place.get_or_insert_with(|| {
            tracing::debug!(name = ?self.name, "joined");
            chat.post(ChatLine::Joined { name: self.name.clone() })
        });
    }

    /// Tells the page to load a map, which calls off any earlier load.
    pub(crate) fn load(&mut self, map: &WorldMap, is_reload: bool) -> Result<(), Ending> {
        let load = Load {
            ticket: self.loaded.as_ref().map_or(0, |last| last.ticket.wrapping_add(1)),
            is_reload,
            name: self.name.clone(),
            map: map.id.clone(),
            level_url: map.level_url.clone(),
            scene_url: map.scene_url.clone(),
        };
        self.loaded = Some(load.clone().into());
        Ok(self.link.send(encode(&ServerMessage::Load(load)).into())?)
    }

    pub(crate) fn has_loaded(&self, ticket: u8) -> bool {
        self.loaded.as_ref().is_some_and(|load| load.ticket == ticket)
    }

    /// If not, they are told, with `what` they tried to send.
    pub(crate) fn may_chat(&mut self, what: &str, now: Instant) -> bool {
        let is_allowed = self.chats.take(now);
        (!is_allowed).then(|| self.notify(format!("Not sent, as you are writing too quickly: {what}")));
        is_allowed
    }

    pub(crate) fn may_send_custom(&mut self, now: Instant) -> bool {
        let is_allowed = self.customs.take(now);
        (!is_allowed && self.notices.is_empty())
            .then(|| self.notify("The server refused a message: too many came at once."));
        is_allowed
    }

    /// Returns whose code it is. If they cannot join, they are told why.
    pub(crate) fn join_party(&mut self, code: &str, shared: &Shared) -> Option<PersonId> {
        let most = shared.edition().world.party_size;
        let joined = lock(&shared.directory).join_party(self.person, code, most);
        let (friend, ended) = joined.map_err(|why| self.notify(why)).ok()?;
        ended.into_iter().for_each(|party| shared.forget_document(&party_key(party)));
        Some(friend)
    }

    pub(crate) fn end(mut self, ending: Ending, shared: &Shared) {
        if let Some(reason) = ending {
            self.link.send(encode(&ServerMessage::Goodbye(reason)).into()).ok();
            (reason != Goodbye::Stopping).then(|| tracing::info!(name = ?self.name, ?reason, "closed a connection"));
        }
        self.link.close();
        let ended = lock(&shared.directory).remove(self.person);
        ended.into_iter().for_each(|party| shared.forget_document(&party_key(party)));
        if self.chat_place.is_some() {
            tracing::debug!(name = ?self.name, "left");
            shared.chat.post(ChatLine::Left { name: self.name });
        }
    }

    pub(crate) fn notify(&mut self, text: impl Into<String>) {
        if self.notices.len() < MOST_NOTICE_BYTES {
            append(&mut self.notices, &ServerMessage::Chat(ChatLine::Notice { text: text.into() }));
        }
    }
}
