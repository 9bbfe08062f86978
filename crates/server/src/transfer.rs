//! The way into a map: a seat is kept, the page loads, and only then does the connection move.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec2;
use holm_engine::Region;
use holm_protocol::Goodbye;
use holm_sim::Angle;
use holm_store::Place;
use serde::{Deserialize, Serialize};

use crate::cluster::RemoteReservation;
use crate::connection::{CloseReason, Connection};
use crate::directory::{AccountId, LocalReservation};
use crate::edition::WorldVersion;
use crate::host::InstanceMessage;
use crate::lock;
use crate::shared::Shared;

pub(crate) const LOADING_TIMEOUT: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Goal {
    Map(String),
    Beside(AccountId),
}

#[derive(Clone)]
pub(crate) struct MapChoice {
    pub(crate) goal: Goal,
    pub(crate) spawn_point: SpawnPoint,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum PlacementError {
    Full,
    /// None with room is running on that node.
    NoInstance,
    Unreachable,
    /// The machine has no thread or file descriptor left for a new instance.
    CannotStart,
}

pub(crate) type Found = Result<Transfer, PlacementError>;

impl MapChoice {
    pub(crate) fn map(id: &str, spawn_point: SpawnPoint) -> Self {
        Self { goal: Goal::Map(id.into()), spawn_point }
    }

    pub(crate) fn beside(friend: AccountId) -> Self {
        Self { goal: Goal::Beside(friend), spawn_point: SpawnPoint::Beside(friend) }
    }
}

pub(crate) const CANNOT_START: &str =
    "The server cannot start another copy of that map: it has run out of threads or open files.";

impl PlacementError {
    /// For a player who has nowhere else to be.
    pub(crate) fn turn_away(self, connection: &mut Connection) -> Goodbye {
        match self {
            Self::Full => Goodbye::Full,
            Self::NoInstance | Self::Unreachable => Goodbye::Unavailable,
            Self::CannotStart => {
                connection.explain(CANNOT_START);
                Goodbye::Busy
            }
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum SpawnPoint {
    Start,
    Area(String),
    Beside(AccountId),
    At(Region),
    /// Where they were on their last visit. If they can no longer stand there, the start.
    Return(Region),
}

impl SpawnPoint {
    /// Whoever was dead goes to the start.
    pub(crate) fn back_at(place: &Place) -> Self {
        let ([x, y, z], yaw) = (place.position, Some(Angle::from_radians(place.yaw.to_radians())));
        let region = Region { centre: DVec2::new(x, z), height: Some(y), yaw, ..Region::default() };
        if place.health == Some(0.0) { Self::Start } else { Self::Return(region) }
    }
}

pub(crate) enum Seat {
    Here(LocalReservation),
    There(RemoteReservation),
}

pub(crate) struct Transfer {
    seat: Seat,
    pub(crate) map: String,
    pub(crate) spawn_point: SpawnPoint,
    since: Instant,
}

impl Transfer {
    pub(crate) fn new(seat: Seat, map: String, spawn_point: SpawnPoint, now: Instant) -> Self {
        Self { seat, map, spawn_point, since: now }
    }

    pub(crate) fn with(reservation: LocalReservation, spawn_point: SpawnPoint, now: Instant) -> Self {
        let map = reservation.0.map.clone();
        Self::new(Seat::Here(reservation), map, spawn_point, now)
    }

    /// For the first of the wishes that there is room for. In a cluster it returns none, and calls `later` instead.
    pub(crate) fn seek(
        shared: &Shared,
        (person, choices): (AccountId, Vec<MapChoice>),
        patience: Duration,
        now: Instant,
        later: impl FnOnce(Found) + Send + 'static,
    ) -> Option<Found> {
        if let Some(cluster) = &shared.cluster {
            cluster.seek(person, choices, patience, later);
            return None;
        }
        let edition = shared.edition();
        let mut directory = lock(&shared.directory);
        let (Some(locations), mut refusal) = (directory.locations(person), PlacementError::Full) else {
            return Some(Err(PlacementError::Full));
        };
        for MapChoice { goal, spawn_point } in choices {
            let reservation = match (directory.book(&locations, &goal, &edition), goal) {
                (Err(PlacementError::NoInstance), Goal::Map(id)) => {
                    directory.launch(&locations, edition.map(&id), None)
                }
                (booked, _) => booked,
            };
            match reservation {
                Ok(reservation) => {
                    directory.head_for(person, reservation.0.number);
                    return Some(Ok(Self::with(reservation, spawn_point, now)));
                }
                Err(why) => refusal = why,
            }
        }
        Some(Err(refusal))
    }

    pub(crate) fn announce(
        &self,
        connection: &mut Connection,
        edition: &WorldVersion,
        is_reload: bool,
    ) -> Result<(), CloseReason> {
        connection.load(edition.map(&self.map), is_reload)
    }

    pub(crate) fn check_timeouts(&self, now: Instant) -> Result<(), CloseReason> {
        if now - self.since > LOADING_TIMEOUT { Err(Some(Goodbye::TooSlow)) } else { Ok(()) }
    }

    pub(crate) fn complete(self, connection: Connection, shared: &Shared) {
        self.complete_or(None, connection, shared);
    }

    /// `back` is for when the seat is on another node, and that does not take them.
    pub(crate) fn complete_or(self, back: Option<Self>, connection: Connection, shared: &Shared) {
        let (person, mut directory) = (connection.person, lock(&shared.directory));
        match self.seat {
            Seat::Here(reservation) => {
                let instance = Arc::clone(&reservation.0);
                directory.move_to(
                    person,
                    &instance,
                    InstanceMessage::Arrival(Box::new((connection, reservation, self.spawn_point))),
                );
            }
            Seat::There(reservation) => {
                directory.set_between_nodes(person);
                Arc::clone(&reservation.cluster).hand_over(connection, reservation, self.spawn_point, back);
            }
        }
    }
}
