//! Chooses the instance that a player goes to.

use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_net::Connection;
use holm_protocol::DisconnectReason;
use holm_social::{AccountId, Social};
use holm_store::NodeId;
use holm_world::LiveWorld;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::instances::InstanceRegistry;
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
    /// Serialises placement, so that two simultaneous joins share one new instance.
    turn: Mutex<()>,
}

impl LocalPlacement {
    pub fn new(world: Arc<LiveWorld>, social: Arc<Social>, instances: Arc<InstanceRegistry>) -> Self {
        Self { world, social, instances, turn: Mutex::default() }
    }

    fn reserve(&self, PlacementRequest { player, choices, now, .. }: PlacementRequest) -> Found {
        let (world, directory, _alone) = (self.world.current(), &self.social.directory, self.turn.lock());
        let (locations, mut error) = (directory.locations(player).ok_or(PlacementError::Full)?, PlacementError::Full);
        for MapChoice { goal, spawn_point } in choices {
            let reserved = match (self.instances.reserve(&locations, &goal, directory, &world), goal) {
                (Err(PlacementError::NoInstance), PlacementGoal::Map(id)) => {
                    self.instances.launch(&locations, world.map_or_start(&id), None)
                }
                (reserved, _) => reserved,
            };
            match reserved {
                Ok(reservation) => {
                    directory.head_for(player, reservation.0.number);
                    return Ok(Transfer::local(reservation, spawn_point, now));
                }
                Err(why) => error = why,
            }
        }
        Err(error)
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
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum PlacementGoal {
    Map(String),
    Beside(AccountId),
}

#[derive(Clone)]
pub struct MapChoice {
    pub goal: PlacementGoal,
    pub spawn_point: SpawnPoint,
}

impl MapChoice {
    pub fn map(id: &str, spawn_point: SpawnPoint) -> Self {
        Self { goal: PlacementGoal::Map(id.into()), spawn_point }
    }

    pub(crate) fn beside(friend: AccountId) -> Self {
        Self { goal: PlacementGoal::Beside(friend), spawn_point: SpawnPoint::Beside(friend) }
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
