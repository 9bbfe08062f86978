//! One running copy of a map, as the rest of the server sees it.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, Weak, mpsc};
use std::time::Duration;

use holm_common::{Event, Topic};
use holm_engine::{EncodedUiEvent, PartyId};
use holm_script::{Broadcast, InstanceFilter, InstanceInfo, QueueInfo};
use holm_social::{AccountId, Mailbox, PlayerMessage};
use holm_world::{Instances, World, WorldMap, same_name};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::metrics::MapMetrics;
use crate::placement::Found;
use crate::reservations::{LocalReservation, Occupancy, SeatRequest};
use crate::scheduler::Scheduler;
use crate::session::{JoinRequest, Session};
use crate::transfer::SpawnPoint;

/// A script that has not dealt with a webhook's call by then is not waited for.
pub const WEBHOOK_PATIENCE: Duration = Duration::from_secs(15);
/// Besides the players. The calls of webhooks count among them.
const MOST_SPECTATORS: usize = 1000;

pub enum InstanceMessage {
    Arrival(Box<(Session, LocalReservation, SpawnPoint)>),
    /// A new connection has the identity of this player. The text is the key of its token.
    Reconnect(AccountId, Box<JoinRequest>, String),
    /// The result of the player's search that has this number.
    Placed(AccountId, u64, Box<Found>),
    ForPlayer(AccountId, PlayerMessage),
    /// A UI event for the players who have the tools of `holm dev`.
    Problems(EncodedUiEvent),
    ListPositions(oneshot::Sender<Vec<PlayerPosition>>),
    Broadcast(Box<Broadcast>),
    /// The answer is whether the script has dealt with it. The reservation keeps the instance open until then.
    Webhook(Box<(WebhookCall, LocalReservation, oneshot::Sender<bool>)>),
    /// A test has moved the date.
    DateChanged,
    /// There is a new version of the world.
    Reload,
    /// The same, but the instance goes on if only its scenery has changed.
    Amend,
    /// The same as `Amend`, but a match in progress finishes first unless it is to be restarted.
    Update {
        restarts_matches: bool,
    },
    /// Nobody has a reservation in it any more.
    Vacated,
    /// A fault that a simulation has planted.
    Panic,
    Stop,
}

/// A player's id, name, X, Z and yaw.
pub type PlayerPosition = (AccountId, String, f32, f32, f32);

#[derive(Serialize, Deserialize)]
pub struct MapMessage(pub Broadcast);

impl Event for MapMessage {
    const TOPIC: Topic = Topic::Maps;
}

/// A call whose signature has been checked.
#[derive(Clone, Serialize, Deserialize)]
pub struct WebhookCall {
    pub name: String,
    pub map: String,
    pub id: String,
    pub body: String,
}

/// An instance that only those who ask for it are sent to, and what it is started with.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct InstanceSpec {
    pub name: InstanceName,
    /// This is JSON, or empty for the defaults.
    pub(crate) params: String,
    /// How many players are sent to it at first.
    pub(crate) size: usize,
    pub(crate) lineup: Option<Lineup>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum InstanceName {
    Key(String),
    /// A number that is never used again.
    Fresh(u64),
}

/// What a queue has formed a match by.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lineup {
    pub(crate) queue: String,
    pub(crate) mode: String,
    pub(crate) rating: f64,
}

/// What scripts are told of an instance.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    id: String,
    map: String,
    code: String,
    key: Option<String>,
    params: String,
    queue: Option<String>,
    label: String,
    players: usize,
    max_players: usize,
    spectators: usize,
    is_locked: bool,
}

pub struct Instance {
    pub number: u64,
    pub map: String,
    /// The party that owns the instance, if its map has one instance for each party.
    pub party: Option<PartyId>,
    /// It is none for one of the map's usual instances.
    pub(crate) spec: Option<InstanceSpec>,
    pub(crate) code: String,
    pub(crate) is_locked: AtomicBool,
    /// Whether it is finishing a match on an earlier version of the world.
    pub is_outdated: AtomicBool,
    pub(crate) label: Mutex<String>,
    /// The names of the messages between maps that its script listens for.
    pub(crate) listens: Mutex<BTreeSet<String>>,
    pub metrics: Mutex<MapMetrics>,
    /// Those who are in the instance or on their way. It rises only under the registry's lock.
    pub(crate) occupancy: Mutex<Occupancy>,
    pub(crate) mailbox: mpsc::Sender<InstanceMessage>,
    /// A simulation has none, since it turns every instance in every tick.
    pub(crate) scheduler: OnceLock<Weak<Scheduler>>,
}

impl InstanceSpec {
    pub(crate) fn named(name: InstanceName) -> Self {
        Self { name, params: String::new(), size: 1, lineup: None }
    }
}

impl Listing {
    /// Keeps the fullest, and among equals the oldest of each node.
    pub fn keep_first(listings: &mut Vec<Self>, limit: usize) {
        listings.sort_by_key(|it| (std::cmp::Reverse(it.players), it.id.parse::<u64>().ok()));
        listings.truncate(limit);
    }
}

impl Instance {
    pub fn send(&self, message: InstanceMessage) {
        self.mailbox.send(message).ok();
        if let Some(scheduler) = self.scheduler.get().and_then(Weak::upgrade) {
            scheduler.wake(self.number);
        }
    }

    pub(crate) fn lineup(&self) -> Option<&Lineup> {
        self.spec.as_ref()?.lineup.as_ref()
    }

    pub(crate) fn queue<'a>(&self, world: &'a World) -> Option<&'a QueueInfo> {
        world.catalogue.queues.get(&self.lineup()?.queue)
    }

    pub(crate) fn key(&self) -> Option<String> {
        match self.spec.as_ref().map(|spec| &spec.name) {
            Some(InstanceName::Key(key)) => Some(key.clone()),
            _ => self.party.map(|party| party.0.to_string()),
        }
    }

    /// Whether a restart would cut a game short.
    pub(crate) fn has_match_in_progress(&self) -> bool {
        let is_fresh = matches!(self.spec, Some(InstanceSpec { name: InstanceName::Fresh(_), .. }));
        is_fresh || ((self.party.is_some() || self.is_locked.load(Relaxed)) && self.occupancy.lock().players > 0)
    }

    /// Whether it is the one usual instance of a map that has only one.
    pub(crate) fn is_only_one(&self, map: &WorldMap) -> bool {
        self.spec.is_none() && map.instances == Instances::One
    }

    pub(crate) fn describe(&self, map: &WorldMap) -> InstanceInfo {
        InstanceInfo {
            id: self.number.to_string(),
            code: self.code.clone(),
            key: self.key().or(self.is_only_one(map).then(String::new)),
            params: self.spec.as_ref().map(|spec| spec.params.clone()).unwrap_or_default(),
            size: self.spec.as_ref().map_or(0, |spec| spec.size),
            queue: self.lineup().map(|lineup| lineup.queue.clone()),
            mode: self.lineup().map(|lineup| lineup.mode.clone()).unwrap_or_default(),
        }
    }

    pub(crate) fn listing(&self, world: &World, filter: &InstanceFilter) -> Option<Listing> {
        let is_wanted = filter.map.as_ref().is_none_or(|map| same_name(map, &self.map))
            && filter.code.as_ref().is_none_or(|code| code.eq_ignore_ascii_case(&self.code))
            && (filter.key.is_none() || filter.key == self.key());
        is_wanted.then(|| {
            let InstanceInfo { id, code, params, queue, .. } = self.describe(world.map_or_start(&self.map));
            let Occupancy { players, spectators, .. } = *self.occupancy.lock();
            let (map, key, label) = (self.map.clone(), self.key(), self.label.lock().clone());
            let (max_players, is_locked) = (self.capacity(world), self.is_locked.load(Relaxed) && players > 0);
            Listing { id, map, code, key, params, queue, label, players, max_players, spectators, is_locked }
        })
    }

    pub(crate) fn has_room(&self, world: &World, seat: &SeatRequest) -> bool {
        let occupancy = self.occupancy.lock();
        if seat.is_spectator {
            return occupancy.spectators + seat.group <= MOST_SPECTATORS;
        }
        // An empty instance ignores its lock: its clock stands still, so nothing would ever unlock it.
        let is_open = seat.passes_lock || occupancy.players == 0 || !self.is_locked.load(Relaxed);
        let queue = self.queue(world).filter(|queue| queue.teams.contains(&seat.team));
        let has_team_room = queue.is_none_or(|queue| occupancy.in_team(&seat.team) < queue.size / queue.teams.len());
        is_open && has_team_room && occupancy.players + seat.group <= self.capacity(world)
    }

    fn capacity(&self, world: &World) -> usize {
        self.queue(world).map_or(world.map_or_start(&self.map).def.max_players, |queue| queue.size)
    }
}

impl Mailbox for Instance {
    fn number(&self) -> u64 {
        self.number
    }

    fn map(&self) -> &str {
        &self.map
    }

    fn deliver(&self, to: AccountId, message: PlayerMessage) {
        self.send(InstanceMessage::ForPlayer(to, message));
    }
}
