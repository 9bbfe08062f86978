//! The way into a map: a seat is kept, the page loads, and only then does the connection move.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec2;
use holm_engine::Region;
use holm_protocol::Goodbye;
use holm_sim::Angle;
use holm_store::Place;
use holm_world::WorldMap;

use crate::connection::{Connection, Ending};
use crate::directory::{Booking, PersonId};
use crate::edition::Edition;
use crate::host::Mail;
use crate::lock;
use crate::shared::Shared;

const LOADING_TIMEOUT: Duration = Duration::from_secs(15 * 60);

#[derive(Clone)]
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

pub(crate) struct Crossing {
    pub(crate) booking: Booking,
    pub(crate) landing: Landing,
    since: Instant,
}

impl Crossing {
    /// None if the map has no room.
    pub(crate) fn to_map(
        shared: &Shared,
        person: PersonId,
        map: &WorldMap,
        landing: Landing,
        now: Instant,
    ) -> Option<Self> {
        Some(Self { booking: lock(&shared.directory).book(person, map)?, landing, since: now })
    }

    /// None if their instance has no room.
    pub(crate) fn to_friend(
        shared: &Shared,
        edition: &Edition,
        person: PersonId,
        friend: PersonId,
        now: Instant,
    ) -> Option<Self> {
        let mut directory = lock(&shared.directory);
        let instance = Arc::clone(directory.person(friend)?.instance.as_ref()?);
        // The friend may be on the way out of a map that belongs to an earlier party.
        let is_ours = instance.party.is_none_or(|owner| directory.person(person).is_some_and(|it| it.party == owner));
        let booking = is_ours.then(|| directory.book_in(person, &instance, edition.map(&instance.map)))??;
        Some(Self { booking, landing: Landing::Beside(friend), since: now })
    }

    pub(crate) fn announce(&self, connection: &mut Connection, edition: &Edition) -> Result<(), Ending> {
        connection.load(edition.map(&self.booking.0.map), false)
    }

    pub(crate) fn check_pulse(&self, now: Instant) -> Result<(), Ending> {
        if now - self.since > LOADING_TIMEOUT { Err(Some(Goodbye::TooSlow)) } else { Ok(()) }
    }

    pub(crate) fn complete(self, connection: Connection, shared: &Shared) {
        let (person, instance) = (connection.person, Arc::clone(&self.booking.0));
        lock(&shared.directory).move_to(person, &instance, Mail::Arrival(Box::new((connection, self))));
    }
}
