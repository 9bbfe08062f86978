//! The way into a map: a seat is kept, the page loads, and only then does the connection move.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec2;
use holm_engine::Region;
use holm_protocol::Goodbye;
use holm_sim::Angle;
use holm_store::Place;
use serde::{Deserialize, Serialize};

use crate::cluster::Reservation;
use crate::connection::{Connection, Ending};
use crate::directory::{Booking, PersonId};
use crate::edition::Edition;
use crate::host::Mail;
use crate::lock;
use crate::shared::Shared;

pub(crate) const LOADING_TIMEOUT: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Goal {
    Map(String),
    Beside(PersonId),
}

#[derive(Clone)]
pub(crate) struct Wish {
    pub(crate) goal: Goal,
    pub(crate) landing: Landing,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum NoSeat {
    Full,
    /// None with room is running on that node.
    NoInstance,
    Unreachable,
    /// The machine has no thread or file descriptor left for a new instance.
    CannotStart,
}

pub(crate) type Found = Result<Crossing, NoSeat>;

impl Wish {
    pub(crate) fn map(id: &str, landing: Landing) -> Self {
        Self { goal: Goal::Map(id.into()), landing }
    }

    pub(crate) fn beside(friend: PersonId) -> Self {
        Self { goal: Goal::Beside(friend), landing: Landing::Beside(friend) }
    }
}

pub(crate) const CANNOT_START: &str =
    "The server cannot start another copy of that map: it has run out of threads or open files.";

impl NoSeat {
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
pub(crate) enum Landing {
    Start,
    Area(String),
    Beside(PersonId),
    At(Region),
    /// Where they were on their last visit. If they can no longer stand there, the start.
    Return(Region),
}

impl Landing {
    /// Whoever was dead goes to the start.
    pub(crate) fn back_at(place: &Place) -> Self {
        let ([x, y, z], yaw) = (place.position, Some(Angle::from_radians(place.yaw.to_radians())));
        let region = Region { centre: DVec2::new(x, z), height: Some(y), yaw, ..Region::default() };
        if place.health == Some(0.0) { Self::Start } else { Self::Return(region) }
    }
}

pub(crate) enum Seat {
    Here(Booking),
    There(Reservation),
}

pub(crate) struct Crossing {
    seat: Seat,
    pub(crate) map: String,
    pub(crate) landing: Landing,
    since: Instant,
}

impl Crossing {
    pub(crate) fn new(seat: Seat, map: String, landing: Landing, now: Instant) -> Self {
        Self { seat, map, landing, since: now }
    }

    pub(crate) fn with(booking: Booking, landing: Landing, now: Instant) -> Self {
        let map = booking.0.map.clone();
        Self::new(Seat::Here(booking), map, landing, now)
    }

    /// For the first of the wishes that there is room for. In a cluster it returns none, and calls `later` instead.
    pub(crate) fn seek(
        shared: &Shared,
        (person, wishes): (PersonId, Vec<Wish>),
        patience: Duration,
        now: Instant,
        later: impl FnOnce(Found) + Send + 'static,
    ) -> Option<Found> {
        if let Some(cluster) = &shared.cluster {
            cluster.seek(person, wishes, patience, later);
            return None;
        }
        let edition = shared.edition();
        let mut directory = lock(&shared.directory);
        let (Some(seeker), mut refusal) = (directory.seeker(person), NoSeat::Full) else {
            return Some(Err(NoSeat::Full));
        };
        for Wish { goal, landing } in wishes {
            let booking = match (directory.book(&seeker, &goal, &edition), goal) {
                (Err(NoSeat::NoInstance), Goal::Map(id)) => directory.launch(&seeker, edition.map(&id), None),
                (booked, _) => booked,
            };
            match booking {
                Ok(booking) => {
                    directory.head_for(person, booking.0.number);
                    return Some(Ok(Self::with(booking, landing, now)));
                }
                Err(why) => refusal = why,
            }
        }
        Some(Err(refusal))
    }

    pub(crate) fn announce(
        &self,
        connection: &mut Connection,
        edition: &Edition,
        is_reload: bool,
    ) -> Result<(), Ending> {
        connection.load(edition.map(&self.map), is_reload)
    }

    pub(crate) fn check_pulse(&self, now: Instant) -> Result<(), Ending> {
        if now - self.since > LOADING_TIMEOUT { Err(Some(Goodbye::TooSlow)) } else { Ok(()) }
    }

    pub(crate) fn complete(self, connection: Connection, shared: &Shared) {
        self.complete_or(None, connection, shared);
    }

    /// `back` is for when the seat is on another node, and that does not take them.
    pub(crate) fn complete_or(self, back: Option<Self>, connection: Connection, shared: &Shared) {
        let (person, mut directory) = (connection.person, lock(&shared.directory));
        match self.seat {
            Seat::Here(booking) => {
                let instance = Arc::clone(&booking.0);
                directory.move_to(person, &instance, Mail::Arrival(Box::new((connection, booking, self.landing))));
            }
            Seat::There(reservation) => {
                directory.set_between_nodes(person);
                Arc::clone(&reservation.cluster).hand_over(connection, reservation, self.landing, back);
            }
        }
    }
}
