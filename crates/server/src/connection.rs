//! One client, over any transport. It outlives its stay in a map, and moves between their threads.

use std::time::{Duration, Instant};

use holm_protocol::{ChatLine, ClientMessage, Cue, Goodbye, Load, ServerMessage, append, decode, encode};
use holm_store::{Rules, Time};
use holm_world::WorldMap;
use mio::event::Event;

use crate::accounts::{Credential, Permissions, SHARED_MUTE, span};
use crate::chat::{Chat, ChatCursor, ChatLog, Line};
use crate::cluster::SessionState;
use crate::directory::{AccountId, PartyLink, Presence};
use crate::documents::Pin;
use crate::link::{Arrival, Link, LinkError, NoLink};
use crate::lock;
use crate::rate_limit::TokenBucket;
use crate::shared::Shared;

/// Twice what the fastest tick rate needs. The burst holds what a long stall lets go at once.
const MESSAGES_PER_SECOND: f32 = 250.0;
const MESSAGE_BURST: f32 = 4000.0;
/// The rest wait for the next tick, so that a burst cannot hold up a map.
const MESSAGES_PER_TICK: u8 = 16;
/// A line of chat that is refused counts as this many messages, since its sender is told of each.
const REFUSAL_COST: f32 = 20.0;
const CHATS_PER_SECOND: f32 = 1.0;
const CHAT_BURST: f32 = 5.0;
const CUSTOMS_PER_SECOND: f32 = 30.0;
const CUSTOM_BURST: f32 = 60.0;
const PROBE_AFTER: Duration = Duration::from_secs(10);
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);
/// Notices, and lines for this client alone, are dropped while this much of them waits.
const MOST_NOTICE_BYTES: usize = 32 << 10;
const LISTS_PER_SECOND: f32 = 2.0;

/// Why a connection ends. None if the client has gone already, and cannot be told.
pub(crate) type CloseReason = Option<Goodbye>;

impl From<LinkError> for CloseReason {
    fn from(broken: LinkError) -> Self {
        match broken {
            LinkError::Closed => None,
            LinkError::Left => Some(Goodbye::Left),
            LinkError::Malformed => Some(Goodbye::Malformed),
        }
    }
}

pub(crate) enum Received {
    Message(ClientMessage),
    Nothing,
    Paused,
}

pub(crate) struct Connection {
    pub(crate) link: Box<dyn Link>,
    pub(crate) person: AccountId,
    pub(crate) name: String,
    pub(crate) avatar: Option<String>,
    pub(crate) permissions: Box<Permissions>,
    /// These four belong to the link. The address is as a ban has it.
    pub(crate) address: String,
    pub(crate) credential: Option<Credential>,
    pub(crate) tab: u32,
    pub(crate) is_relayed: bool,
    /// How often it has been told to knock again, since its player was between two nodes or on one that is silent.
    pub(crate) attempts: u8,
    /// Whether its client can show only the map that it first asked for.
    pub(crate) is_confined: bool,
    /// It goes with the player from map to map.
    pub(crate) health: Option<f32>,
    /// Of their saved data, once they have been admitted.
    pub(crate) pin: Option<Pin>,
    /// Whether a script has ever saved anything of theirs.
    pub(crate) has_progress: bool,
    /// What the page was last told to load.
    pub(crate) loaded: Option<Box<Load>>,
    /// Its place in the chat log, once it has entered the world.
    chat_place: Option<ChatCursor>,
    notices: Vec<u8>,
    messages: TokenBucket,
    /// How many more may be read in this tick.
    share: u8,
    chats: TokenBucket,
    customs: TokenBucket,
    lists: TokenBucket,
    last_heard: Instant,
    backed_up_since: Option<Instant>,
}

impl Connection {
    pub(crate) fn new(link: Box<dyn Link>, address: String, now: Instant) -> Self {
        Self {
            link,
            person: AccountId::default(),
            name: String::new(),
            avatar: None,
            permissions: Box::default(),
            address,
            credential: None,
            tab: 0,
            is_relayed: false,
            attempts: 0,
            is_confined: false,
            pin: None,
            has_progress: false,
            lists: TokenBucket::new(LISTS_PER_SECOND, CHAT_BURST, now),
            health: None,
            loaded: None,
            chat_place: None,
            notices: Vec::new(),
            messages: TokenBucket::new(MESSAGES_PER_SECOND, MESSAGE_BURST, now),
            share: 0,
            chats: TokenBucket::new(CHATS_PER_SECOND, CHAT_BURST, now),
            customs: TokenBucket::new(CUSTOMS_PER_SECOND, CUSTOM_BURST, now),
            last_heard: now,
            backed_up_since: None,
        }
    }

    /// Starts a round of [`Connection::listen`] calls.
    pub(crate) fn wake(&mut self, event: Option<&Event>) {
        self.share = MESSAGES_PER_TICK;
        self.link.wake(event);
    }

    pub(crate) fn listen(&mut self, now: Instant) -> Result<Received, CloseReason> {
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
                return Err(Some(Goodbye::TooFast));
            }
            if let Some(frame) = frame {
                return decode(&frame).map(Received::Message).map_err(|_| Some(Goodbye::Malformed));
            }
        }
        Ok(Received::Paused)
    }

    /// Whether all that was sent has left, so that more may be.
    pub(crate) fn is_writable(&mut self, now: Instant) -> Result<bool, CloseReason> {
        let is_writable = self.link.flush()?;
        self.backed_up_since = (!is_writable).then(|| self.backed_up_since.unwrap_or(now));
        Ok(is_writable)
    }

    /// Chat rides in the snapshot's frame, so that it costs no write of its own.
    pub(crate) fn add_chat(&mut self, chat: &ChatLog, frame: &mut Vec<u8>) {
        if let Some(place) = &mut self.chat_place {
            chat.write(place, &self.permissions, frame);
        }
        frame.append(&mut self.notices);
    }

    /// Call about once a second.
    pub(crate) fn check_timeouts(&mut self, now: Instant) -> Result<(), CloseReason> {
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
            tracing::debug!(name = self.name, account = self.person.0, "joined");
            ChatCursor::at(
                chat.post(Line::new(self.person, ChatLine::Joined { account: self.person.0, name: self.name.clone() })),
            )
        });
    }

    /// Tells the page to load a map, which calls off any earlier load.
    pub(crate) fn load(&mut self, map: &WorldMap, is_reload: bool) -> Result<(), CloseReason> {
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
        if !is_allowed {
            self.messages.owe(REFUSAL_COST);
            self.notify(format!("Not sent, as you are writing too quickly: {what}"));
        }
        is_allowed
    }

    /// If they are muted, they are told.
    pub(crate) fn may_speak(&mut self, rules: &Rules, time: Time) -> bool {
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

    pub(crate) fn may_list(&mut self, now: Instant) -> bool {
        self.lists.take(now)
    }

    pub(crate) fn may_send_custom(&mut self, now: Instant) -> bool {
        let is_allowed = self.customs.take(now);
        (!is_allowed && self.notices.is_empty())
            .then(|| self.notify("The server refused a message: too many came at once."));
        is_allowed
    }

    /// Returns whom to go to, if anyone of that party is here. If they cannot join, they are told why.
    pub(crate) fn join_party(&mut self, link: Option<PartyLink>, shared: &Shared) -> Option<AccountId> {
        let joined = lock(&shared.directory).join_party(self.person, link);
        joined.map_err(|why| self.notify(why)).ok().flatten()
    }

    /// Takes on all that belongs to a newer connection's link, and returns that link.
    pub(crate) fn take_over(&mut self, newer: Self, now: Instant) -> Box<dyn Link> {
        (self.address, self.credential, self.tab) = (newer.address, newer.credential, newer.tab);
        (self.is_relayed, self.last_heard, self.backed_up_since) = (newer.is_relayed, now, None);
        newer.link
    }

    /// For another node. It keeps all that it has, in case it stays.
    pub(crate) fn pack(&mut self, chat: &Chat) -> SessionState {
        let chat_had = self.chat_place.as_mut().map(|place| chat.settle(place, &self.permissions, &mut self.notices));
        SessionState {
            avatar: self.avatar.clone(),
            permissions: (*self.permissions).clone(),
            address: self.address.clone(),
            credential: self.credential.clone(),
            tab: self.tab,
            is_confined: self.is_confined,
            health: self.health,
            has_progress: self.has_progress,
            loaded: self.loaded.clone(),
            notices: self.notices.clone(),
            chat_had,
        }
    }

    /// It has no link yet.
    pub(crate) fn unpack(presence: &Presence, state: SessionState, chat: &Chat, now: Instant) -> Self {
        Self {
            person: presence.id,
            name: presence.name.clone(),
            avatar: state.avatar,
            permissions: state.permissions.into(),
            credential: state.credential,
            tab: state.tab,
            is_confined: state.is_confined,
            health: state.health,
            has_progress: state.has_progress,
            loaded: state.loaded,
            notices: state.notices,
            chat_place: state.chat_had.map(|had| chat.resume(had)),
            ..Self::new(Box::new(NoLink), state.address, now)
        }
    }

    /// Without its player, who is on another node. It keeps what it has used of its allowance of messages.
    pub(crate) fn emptied(self) -> Self {
        Self {
            messages: self.messages,
            is_confined: self.is_confined,
            ..Self::new(self.link, self.address, self.last_heard)
        }
    }

    /// Words for the page to show with the goodbye that follows.
    pub(crate) fn explain(&mut self, text: &str) {
        let json = serde_json::json!({ "type": "farewell", "text": text }).to_string();
        self.link.send(encode(&ServerMessage::Cue(Cue { slot: String::new(), json })).into()).ok();
    }

    pub(crate) fn hang_up(&mut self, reason: CloseReason) {
        reason.map(|reason| self.link.send(encode(&ServerMessage::Goodbye(reason)).into()));
        self.link.close();
    }

    pub(crate) fn end(mut self, reason: CloseReason, shared: &Shared) {
        if let Some(reason) =
            reason.filter(|reason| !matches!(reason, Goodbye::Stopping | Goodbye::Left | Goodbye::Renamed))
        {
            tracing::info!(name = self.name, ?reason, "closed a connection");
        }
        self.hang_up(reason);
        lock(&shared.directory).remove(self.person);
        // When the server stops, nobody is left to be told.
        if self.chat_place.is_some() && reason != Some(Goodbye::Stopping) {
            tracing::debug!(name = self.name, "left");
            shared.chat.post(Line::new(self.person, ChatLine::Left { account: self.person.0, name: self.name }));
        }
    }

    /// A line that is not for everyone.
    pub(crate) fn hear(&mut self, line: &Line) {
        if self.notices.len() < MOST_NOTICE_BYTES && !self.permissions.blocked.contains(&line.from) {
            self.notices.extend_from_slice(&line.bytes);
        }
    }

    pub(crate) fn notify(&mut self, text: impl Into<String>) {
        if self.notices.len() < MOST_NOTICE_BYTES {
            append(&mut self.notices, &ServerMessage::Chat(ChatLine::Notice { text: text.into() }));
        }
    }
}
