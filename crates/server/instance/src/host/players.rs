//! The players of one instance, by their index, their account and their avatar.

use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use holm_engine::{Handle, Map};
use holm_net::{Connection, ConnectionSet};
use holm_script::PartyState;
use holm_social::AccountId;
use holm_store::LastPlace;

use super::voice::{PlayerVoice, VoiceNews};
use crate::instance::PlayerPosition;
use crate::placement::MapChoice;
use crate::reservations::LocalReservation;
use crate::session::Session;
use crate::transfer::{SpawnPoint, Transfer};

/// The avatar of a player who has none just now.
const NOBODY: Handle = Handle::from_bits(u64::MAX);

/// A session's time in this map.
pub(super) struct Player {
    pub(super) session: Session,
    pub(super) avatar: Handle,
    pub(super) reservation: LocalReservation,
    /// This is set while the avatar waits for the player's saved data. Nothing is read from the client meanwhile.
    pub(super) pending_spawn: Option<Box<PendingSpawn>>,
    /// The search for a place in another instance, while other nodes are being asked.
    pub(super) search: Option<Box<Search>>,
    /// Where they are going, once their page has loaded it.
    pub(super) transfer: Option<Box<Transfer>>,
    /// Whether their page lacks the current version of this map. If so, it is sent no snapshots.
    pub(super) is_behind: bool,
    /// Whether their page has had a snapshot of their present avatar.
    pub(super) is_placed: bool,
    pub(super) is_inspecting: bool,
    pub(super) was_ever_skipped: bool,
    /// Their party, as the script was last told of it.
    pub(super) party: Box<PartyState>,
    /// The code in their link to that party.
    pub(super) party_code: String,
    pub(super) saved_place: Box<LastPlace>,
    pub(super) voice: Box<PlayerVoice>,
    pub(super) arrived_at: Instant,
    /// When their link was lost, if the map is waiting for them to reconnect.
    pub(super) lost_at: Option<Instant>,
}

pub(super) struct PendingSpawn {
    pub(super) spawn_point: SpawnPoint,
    /// Whether the page must load the map again even if it has the same files.
    pub(super) is_reload: bool,
    /// Whether a new page has been told to load the map, and has yet to say that it is ready.
    pub(super) is_loading: bool,
}

pub(super) struct Search {
    pub(super) number: u64,
    pub(super) choice: MapChoice,
    pub(super) purpose: Purpose,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Travel,
    Friend,
    OrderedBy(AccountId),
    /// They go to the same map on another node, since this one is stopping.
    Migrate,
}

#[derive(Default)]
pub(super) struct Players {
    connections: ConnectionSet<Player>,
    by_avatar: Vec<usize>,
    by_account: HashMap<AccountId, usize>,
    /// Those who wait for their own saved data, or for that of a party that they have gone into.
    awaiting_data: BTreeSet<AccountId>,
    pub(super) voice_news: VoiceNews,
}

impl Player {
    pub(super) fn new(session: Session, reservation: LocalReservation, spawn_point: SpawnPoint, now: Instant) -> Self {
        Self {
            session,
            avatar: NOBODY,
            reservation,
            pending_spawn: Some(PendingSpawn { spawn_point, is_reload: false, is_loading: false }.into()),
            search: None,
            transfer: None,
            is_behind: false,
            is_placed: false,
            is_inspecting: false,
            was_ever_skipped: false,
            party: Default::default(),
            party_code: String::new(),
            saved_place: Default::default(),
            voice: Default::default(),
            arrived_at: now,
            lost_at: None,
        }
    }

    pub(super) fn id(&self) -> AccountId {
        self.session.identity.id
    }

    pub(super) fn notify(&mut self, text: impl Into<String>) {
        self.session.chat.notify(text);
    }
}

impl AsMut<Connection> for Player {
    fn as_mut(&mut self) -> &mut Connection {
        &mut self.session.connection
    }
}

impl Players {
    pub(super) fn add(&mut self, player: Player) -> Result<usize, Box<Player>> {
        let id = player.id();
        self.connections.add(player).inspect(|index| _ = self.by_account.insert(id, *index))
    }

    pub(super) fn remove(&mut self, index: usize) -> Option<Player> {
        self.voice_news.review_now();
        self.connections.remove(index).inspect(|player| _ = self.by_account.remove(&player.id()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.connections.is_empty()
    }

    /// Every index is below this.
    pub(super) fn span(&self) -> usize {
        self.connections.span()
    }

    #[inline]
    pub(super) fn get(&mut self, index: usize) -> Option<&mut Player> {
        self.connections.get(index)
    }

    pub(super) fn peek(&self, index: usize) -> Option<&Player> {
        self.connections.peek(index)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &Player)> {
        self.connections.iter()
    }

    pub(super) fn index_of(&self, id: AccountId) -> Option<usize> {
        self.by_account.get(&id).copied()
    }

    pub(super) fn find(&mut self, id: AccountId) -> Option<(usize, &mut Player)> {
        let index = self.index_of(id)?;
        Some((index, self.get(index)?))
    }

    pub(super) fn avatar_of(&mut self, id: AccountId) -> Option<Handle> {
        Some(self.find(id)?.1.avatar).filter(|avatar| *avatar != NOBODY)
    }

    #[inline]
    pub(super) fn index_of_avatar(&mut self, avatar: Handle) -> Option<usize> {
        let index = *self.by_avatar.get(avatar.index())?;
        (self.get(index)?.avatar == avatar).then_some(index)
    }

    pub(super) fn of_avatar(&mut self, avatar: Handle) -> Option<&mut Player> {
        let index = self.index_of_avatar(avatar)?;
        self.get(index)
    }

    pub(super) fn set_avatar(&mut self, index: usize, avatar: Handle) {
        self.by_avatar.resize(self.by_avatar.len().max(avatar.index() + 1), 0);
        self.by_avatar[avatar.index()] = index;
        if let Some(player) = self.get(index) {
            player.avatar = avatar;
        }
    }

    /// Handles start again in a new game, so an old one could be taken for somebody else's new one.
    pub(super) fn forget_avatars(&mut self) {
        self.by_avatar.clear();
        for index in 0..self.span() {
            if let Some(player) = self.get(index) {
                player.avatar = NOBODY;
            }
        }
    }

    /// Queues a new avatar for a player who has lost theirs. A player who was already waiting keeps their earlier spawn point.
    pub(super) fn await_spawn(&mut self, index: usize, spawn_point: SpawnPoint) {
        if let Some(player) = self.connections.get(index) {
            let pending = PendingSpawn { spawn_point, is_reload: true, is_loading: false };
            player.pending_spawn.get_or_insert(pending.into()).is_reload = true;
            (player.avatar, *player.voice) = (NOBODY, PlayerVoice::default());
            self.awaiting_data.insert(player.id());
        }
    }

    pub(super) fn await_data(&mut self, id: AccountId) {
        self.awaiting_data.insert(id);
    }

    pub(super) fn take_awaiting_data(&mut self) -> Vec<usize> {
        let waiting = std::mem::take(&mut self.awaiting_data);
        let mut indices: Vec<usize> = waiting.into_iter().filter_map(|id| self.index_of(id)).collect();
        indices.sort_unstable();
        indices
    }

    pub(super) fn positions(&self, map: &Map) -> Vec<PlayerPosition> {
        let locate = |(_, player): (usize, &Player)| {
            let (body, name) = (map.entity(player.avatar)?.body, player.session.identity.name.clone());
            Some((player.id(), name, body.position.x as f32, body.position.z as f32, body.yaw().radians()))
        };
        self.iter().filter_map(locate).collect()
    }

    /// Returns the players' connections.
    #[inline]
    pub(super) fn connections(&mut self) -> &mut ConnectionSet<Player> {
        &mut self.connections
    }
}
