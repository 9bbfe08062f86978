//! Chooses the instance that a player goes to.

use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_net::Connection;
use holm_protocol::DisconnectReason;
use holm_script::InstanceFilter;
use holm_social::{AccountId, PartyLocations, Social};
use holm_store::{LastPlace, NodeId, Store};
use holm_world::{Instances, LiveWorld, World, WorldMap};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use crate::instance::{InstanceMessage, InstanceName, InstanceSpec, Listing, WebhookCall};
use crate::instances::InstanceRegistry;
use crate::matchmaker::form_matches;
use crate::queues::MatchPacer;
use crate::reservations::{LocalReservation, SeatRequest};
use crate::session::JoinRequest;
use crate::transfer::{SpawnPoint, Transfer};

pub type Found = Result<Transfer, PlacementError>;

/// Finds places for players. A single server uses [`LocalPlacement`], and a node uses its cluster.
pub trait Placement: Send + Sync {
    /// Reserves a place for the first of the choices that has room. If that takes time, it returns none and calls `later`.
    fn find(&self, search: PlacementRequest, later: Box<dyn FnOnce(Found) + Send>) -> Option<Found>;

    /// Takes over a client whose player is on `node`. With no node, the player is between two nodes.
    fn refer(&self, join: JoinRequest, node: Option<NodeId>);

    /// Whether this node is moving its players to others, and takes no new ones.
    fn is_draining(&self) -> bool;

    /// Lists the running instances. A node that does not answer in time is left out.
    fn list(&self, filter: InstanceFilter, report: Box<dyn FnOnce(Vec<Listing>) + Send>);

    /// Matches those who are waiting. A map calls it again and again while any of its players is.
    fn form_matches(&self, now: Instant);

    /// Gives a call to one instance of its map, which is started if none is running. The answer is whether it was dealt with.
    fn deliver(&self, call: WebhookCall, answer: oneshot::Sender<bool>);
}

pub struct PlacementRequest {
    pub player: AccountId,
    pub choices: Vec<MapChoice>,
    /// How long a node that does not answer is waited for.
    pub patience: Duration,
    pub now: Instant,
}

pub struct LocalPlacement {
    world: Arc<LiveWorld>,
    social: Arc<Social>,
    instances: Arc<InstanceRegistry>,
    store: Arc<Store>,
    pacer: MatchPacer,
    /// Serialises placement, so that two simultaneous joins share one new instance.
    turn: Mutex<()>,
}

impl LocalPlacement {
    pub fn new(
        world: Arc<LiveWorld>,
        social: Arc<Social>,
        instances: Arc<InstanceRegistry>,
        store: Arc<Store>,
    ) -> Self {
        Self { world, social, instances, store, pacer: MatchPacer::default(), turn: Mutex::default() }
    }

    fn reserve(&self, PlacementRequest { player, choices, now, .. }: PlacementRequest) -> Found {
        let (directory, _alone) = (&self.social.directory, self.turn.lock());
        let (locations, mut error) = (directory.locations(player).ok_or(PlacementError::Full)?, PlacementError::Full);
        for MapChoice { goal, seat, spawn_point } in choices {
            match self.reserve_or_launch(&locations, (&goal, &seat)) {
                Ok(reservation) => {
                    directory.head_for(player, reservation.instance.number);
                    return Ok(Transfer::local(reservation, spawn_point, now));
                }
                Err(why) => error = why,
            }
        }
        Err(error)
    }

    fn reserve_or_launch(
        &self,
        locations: &PartyLocations,
        wish: (&PlacementGoal, &SeatRequest),
    ) -> Result<LocalReservation, PlacementError> {
        let world = self.world.current();
        match self.instances.reserve(locations, wish, &self.social.directory, &world) {
            Err(PlacementError::NoInstance) => self.instances.launch(locations, wish, &world, None),
            reserved => reserved,
        }
    }
}

impl LocalReservation {
    pub fn deliver(self, call: WebhookCall, answer: oneshot::Sender<bool>) {
        Arc::clone(&self.instance).send(InstanceMessage::Webhook((call, self, answer).into()));
    }
}

impl Placement for LocalPlacement {
    fn find(&self, search: PlacementRequest, _: Box<dyn FnOnce(Found) + Send>) -> Option<Found> {
        Some(self.reserve(search))
    }

    fn refer(&self, join: JoinRequest, _: Option<NodeId>) {
        join.refuse(DisconnectReason::Unavailable);
    }

    fn is_draining(&self) -> bool {
        false
    }

    fn list(&self, filter: InstanceFilter, report: Box<dyn FnOnce(Vec<Listing>) + Send>) {
        report(self.instances.listings(&self.world.current(), &filter));
    }

    fn form_matches(&self, now: Instant) {
        if self.pacer.is_due(now) {
            let world = self.world.current();
            let state = self.instances.queue_state(&world, now);
            self.instances.queues.assign(form_matches(&world.catalogue.queues, state, || self.store.new_id()));
        }
    }

    fn deliver(&self, call: WebhookCall, answer: oneshot::Sender<bool>) {
        let (goal, _alone) = (PlacementGoal::Map(call.map.clone()), self.turn.lock());
        if let Ok(reservation) =
            self.reserve_or_launch(&PartyLocations::default(), (&goal, &SeatRequest::of_spectator()))
        {
            reservation.deliver(call, answer);
        }
    }
}

/// Each text is a map's id.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum PlacementGoal {
    /// One of the map's usual instances.
    Map(String),
    /// It is started if it is not running.
    Named(String, InstanceSpec),
    /// The running instance with this number.
    Instance(String, u64),
    Beside(AccountId),
}

impl PlacementGoal {
    /// Returns what to start if no instance is running, or none if this goal starts nothing.
    pub fn to_launch<'a>(&'a self, world: &'a World) -> Option<(&'a WorldMap, Option<&'a InstanceSpec>)> {
        match self {
            Self::Map(id) => Some((world.map_or_start(id), None)),
            Self::Named(id, spec) => Some((world.map_or_start(id), Some(spec))),
            Self::Instance(..) | Self::Beside(_) => None,
        }
    }

    /// Names the instance, if this is a map that has no usual ones. `size` is how many go together.
    pub(crate) fn resolve(&mut self, world: &World, store: &Store, player: AccountId, size: usize) {
        let Self::Map(id) = self else { return };
        let map = world.map_or_start(id);
        let name = match map.instances {
            Instances::PerPlayer => InstanceName::Key(player.to_string()),
            Instances::Fresh => InstanceName::Fresh(store.new_id()),
            Instances::One | Instances::WhenFull | Instances::PerParty => return,
        };
        *self = Self::Named(map.id.clone(), InstanceSpec { size, ..InstanceSpec::named(name) });
    }
}

#[derive(Clone)]
pub struct MapChoice {
    pub goal: PlacementGoal,
    pub seat: SeatRequest,
    pub spawn_point: SpawnPoint,
}

impl MapChoice {
    pub fn map(id: &str, spawn_point: SpawnPoint) -> Self {
        Self { goal: PlacementGoal::Map(id.into()), seat: SeatRequest::default(), spawn_point }
    }

    pub(crate) fn beside(friend: AccountId) -> Self {
        Self {
            goal: PlacementGoal::Beside(friend),
            seat: SeatRequest::default(),
            spawn_point: SpawnPoint::Beside(friend),
        }
    }

    /// Leads a returning player back to where they were. A match that has ended is full.
    pub(crate) fn back_to(place: &LastPlace) -> Self {
        let map = place.map.clone();
        let goal = match (&place.instance_key, place.instance) {
            (Some(key), _) => PlacementGoal::Named(map, InstanceSpec::named(InstanceName::Key(key.clone()))),
            (None, Some(number)) => PlacementGoal::Instance(map, number),
            (None, None) => return Self::map(&map, SpawnPoint::back_at(place)),
        };
        let (team, passes_lock) = (place.team.clone(), place.instance.is_some());
        let seat = SeatRequest { team, passes_lock, is_spectator: place.is_spectator, ..SeatRequest::default() };
        Self { goal, seat, spawn_point: SpawnPoint::back_at(place) }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum PlacementError {
    Full,
    /// No instance with room is running on that node.
    NoInstance,
    Unreachable,
    /// The node is running as many instances as it may.
    CannotStart,
}

pub(crate) const CANNOT_START: &str =
    "The server cannot start another copy of that map: it is running as many as it can.";
pub(crate) const NO_ROOM_WITH_FRIEND: &str = "You are in the party, but there is no room where your friend is.";

impl PlacementError {
    /// Returns the reason with which to disconnect a player who has nowhere else to be.
    pub(crate) fn turn_away(self, connection: &Connection) -> DisconnectReason {
        match self {
            Self::Full => DisconnectReason::Full,
            Self::NoInstance | Self::Unreachable => DisconnectReason::Unavailable,
            Self::CannotStart => {
                connection.explain(CANNOT_START);
                DisconnectReason::Busy
            }
        }
    }
}
