//! One player's time in the world. It outlives their stay in a map, and their socket too.

use std::sync::Arc;
use std::time::Instant;

use holm_accounts::admission::Admitted;
use holm_common::TokenBucket;
use holm_documents::Pin;
use holm_net::{CloseReason, Connection, Link};
use holm_protocol::{DisconnectReason, Hello, Load, ServerMessage};
use holm_social::{AccountId, Chat, ChatSession, ChatState, PlayerMessage, Social};
use holm_world::{World, WorldMap};
use serde::{Deserialize, Serialize};

const CUSTOMS_PER_SECOND: f32 = 30.0;
const CUSTOM_BURST: f32 = 60.0;
const LISTS_PER_SECOND: f32 = 2.0;
const LIST_BURST: f32 = 5.0;
/// A line of chat that is refused counts as this many messages, since its sender is told of each.
const REFUSAL_COST: f32 = 20.0;

pub struct Session {
    pub connection: Connection,
    pub identity: Identity,
    pub chat: ChatSession,
    pub(crate) progress: Progress,
    pub loaded: LoadedMap,
    /// The version whose files the page is fetching. Holding it keeps them served, however many newer ones come meanwhile.
    loading: Option<Arc<World>>,
    /// Keeps their saved data loaded on this node.
    pub pin: Option<Pin>,
    customs: TokenBucket,
    lists: TokenBucket,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Identity {
    pub id: AccountId,
    pub name: String,
    pub(crate) avatar: Option<String>,
    /// The key of the token that their page has sent. It is empty if it sent none.
    pub token: String,
    pub(crate) tab: u32,
    /// Whether their client can show only the map that it first asked for.
    pub(crate) stays_in_map: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// It goes with the player from map to map.
    pub health: Option<f32>,
    /// Whether a script has ever saved anything of theirs.
    pub(crate) has_saved_data: bool,
}

/// All of a session that goes with its player to another node.
#[derive(Serialize, Deserialize)]
pub struct SessionState {
    address: String,
    identity: Identity,
    chat: ChatState,
    progress: Progress,
    loaded: LoadedMap,
}

/// What a page was last told to load.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LoadedMap(Option<Box<Load>>);

/// A connection that has said hello, and has no session yet.
pub struct JoinRequest {
    pub connection: Connection,
    pub hello: Hello,
    /// How many times the client has been redirected or made to wait, because its player was on another node or between two.
    pub attempts: u8,
}

impl LoadedMap {
    /// Returns the message that tells the page to load a map, which calls off any earlier load.
    pub fn begin(&mut self, player: &str, map: &WorldMap, is_reload: bool) -> ServerMessage<'static> {
        let load = Load {
            ticket: self.0.as_ref().map_or(0, |last| last.ticket.wrapping_add(1)),
            is_reload,
            name: player.into(),
            map: map.id.clone(),
            level_url: map.level_url.clone(),
            scene_url: map.scene_url.clone(),
        };
        self.0 = Some(load.clone().into());
        ServerMessage::Load(load)
    }

    pub fn has_ticket(&self, ticket: u8) -> bool {
        self.0.as_ref().is_some_and(|load| load.ticket == ticket)
    }

    /// Whether the page was last told to load the files that `map` now needs.
    pub fn is(&self, map: &WorldMap) -> bool {
        self.0.as_ref().is_some_and(|load| load.level_url == map.level_url && load.scene_url == map.scene_url)
    }
}

impl Session {
    pub fn new(connection: Connection, hello: &Hello, admitted: Admitted, now: Instant) -> Self {
        let Admitted { id, name, avatar, token, permissions, notices, pin, has_progress, last_place, .. } = admitted;
        let identity = Identity { id, name, avatar, token, tab: hello.tab, stays_in_map: hello.stays_in_map };
        let progress = Progress { health: last_place.and_then(|place| place.health), has_saved_data: has_progress };
        let mut chat = ChatSession::new(permissions, now);
        for notice in notices {
            chat.notify(notice);
        }
        Self::assemble(connection, identity, chat, progress, pin, now)
    }

    /// Copies the session's state for a handover. The session stays usable, in case the handover fails.
    pub fn pack(&mut self, chat: &Chat) -> SessionState {
        SessionState {
            address: self.connection.address.clone(),
            identity: self.identity.clone(),
            chat: self.chat.pack(chat),
            progress: self.progress,
            loaded: self.loaded.clone(),
        }
    }

    /// Rebuilds a session from a handover. The session has no link yet.
    pub fn unpack(state: SessionState, chat: &Chat, pin: Pin, now: Instant) -> Self {
        let connection = Connection::new(Link::default(), state.address, now);
        let chat = ChatSession::unpack(state.chat, chat, now);
        let session = Self::assemble(connection, state.identity, chat, state.progress, pin, now);
        Self { loaded: state.loaded, ..session }
    }

    pub fn load(&mut self, world: Arc<World>, map: &str, is_reload: bool) {
        self.connection.send(&self.loaded.begin(&self.identity.name, world.map_or_start(map), is_reload));
        self.loading = Some(world);
    }

    /// Handles a page's word that it is ready. Returns false if that is for a load that has been called off.
    pub(crate) fn finish_load(&mut self, ticket: u8) -> bool {
        let is_latest = self.loaded.has_ticket(ticket);
        if is_latest {
            self.loading = None;
        }
        is_latest
    }

    /// Whether the player is within the chat's rate limit. If not, they get a notice that quotes `what`.
    pub(crate) fn may_chat(&mut self, what: &str, now: Instant) -> bool {
        let is_allowed = self.chat.may_send(what, now);
        if !is_allowed {
            self.connection.charge(REFUSAL_COST);
        }
        is_allowed
    }

    pub(crate) fn may_list(&mut self, now: Instant) -> bool {
        self.lists.take(now)
    }

    pub(crate) fn may_send_custom(&mut self, now: Instant) -> bool {
        let is_allowed = self.customs.take(now);
        if !is_allowed && !self.chat.has_notices() {
            self.chat.notify("The server refused a message: too many came at once.");
        }
        is_allowed
    }

    /// Fails if the message is one that ends this session.
    pub(crate) fn check_message(&mut self, message: &PlayerMessage) -> Result<(), CloseReason> {
        match message {
            PlayerMessage::Disconnect(disconnect, words) => {
                self.connection.explain(words);
                Err(Some(*disconnect))
            }
            PlayerMessage::SignOut(token) if *token == self.identity.token => Err(Some(DisconnectReason::SignedOut)),
            PlayerMessage::SignOutUnless(kept) if *kept != self.identity.token => {
                Err(Some(DisconnectReason::SignedOut))
            }
            _ => Ok(()),
        }
    }

    /// The player leaves the world.
    pub fn end(self, reason: CloseReason, social: &Social) {
        let Identity { id, name, .. } = self.identity;
        close(self.connection, &name, reason);
        social.directory.remove(id);
        // When the server stops, nobody is left to be told.
        if reason != Some(DisconnectReason::Stopping) {
            self.chat.leave(&social.chat, id, name);
        }
    }

    fn assemble(
        connection: Connection,
        identity: Identity,
        chat: ChatSession,
        progress: Progress,
        pin: Pin,
        now: Instant,
    ) -> Self {
        let customs = TokenBucket::new(CUSTOMS_PER_SECOND, CUSTOM_BURST, now);
        let lists = TokenBucket::new(LISTS_PER_SECOND, LIST_BURST, now);
        let (loaded, pin) = (LoadedMap::default(), Some(pin));
        Self { connection, identity, chat, progress, loaded, loading: None, pin, customs, lists }
    }
}

impl JoinRequest {
    pub(crate) fn refuse(self, disconnect: DisconnectReason) {
        close(self.connection, "", Some(disconnect));
    }
}

/// `name` is for the log, and is empty for a client that has no session.
pub(crate) fn close(mut connection: Connection, name: &str, reason: CloseReason) {
    if let Some(reason) = reason
        .filter(|it| !matches!(it, DisconnectReason::Stopping | DisconnectReason::Left | DisconnectReason::Renamed))
    {
        tracing::info!(name, ?reason, "closed a connection");
    }
    connection.hang_up(reason);
}
