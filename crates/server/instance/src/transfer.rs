//! The way into a map: a place is reserved, the page loads, and only then does the session move.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec2;
use holm_engine::Region;
use holm_net::CloseReason;
use holm_protocol::DisconnectReason;
use holm_sim::Angle;
use holm_social::{AccountId, Directory};
use holm_store::LastPlace;
use serde::{Deserialize, Serialize};

use crate::instance::InstanceMessage;
use crate::reservations::LocalReservation;
use crate::session::Session;

pub const LOADING_TIMEOUT: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Serialize, Deserialize)]
pub enum SpawnPoint {
    Start,
    Area(String),
    Beside(AccountId),
    At(Region),
    /// Where they were on their last visit. If they can no longer stand there, they go to the start.
    Return(Region),
}

impl SpawnPoint {
    /// Whoever was dead goes to the start.
    pub(crate) fn back_at(place: &LastPlace) -> Self {
        let ([x, y, z], yaw) = (place.position, Some(Angle::from_radians(place.yaw.to_radians())));
        let region = Region { centre: DVec2::new(x, z), height: Some(y), yaw, ..Region::default() };
        if place.health == Some(0.0) { Self::Start } else { Self::Return(region) }
    }
}

/// A place in an instance of another node. It is given up if this is dropped unused.
pub trait Handoff: Send {
    /// Hands a player to the other node. If it does not take them they go `back`, or with no `back` their page starts again.
    fn hand_over(self: Box<Self>, session: Session, spawn_point: SpawnPoint, back: Option<Transfer>);
}

enum Target {
    Local(LocalReservation),
    Remote(Box<dyn Handoff>),
}

pub struct Transfer {
    target: Target,
    pub map: String,
    pub(crate) instance: u64,
    pub spawn_point: SpawnPoint,
    since: Instant,
}

impl Transfer {
    pub fn local(reservation: LocalReservation, spawn_point: SpawnPoint, now: Instant) -> Self {
        let (map, instance) = (reservation.instance.map.clone(), reservation.instance.number);
        Self { map, instance, target: Target::Local(reservation), spawn_point, since: now }
    }

    pub fn remote(
        handoff: Box<dyn Handoff>,
        (map, instance): (String, u64),
        spawn_point: SpawnPoint,
        now: Instant,
    ) -> Self {
        Self { target: Target::Remote(handoff), map, instance, spawn_point, since: now }
    }

    pub fn check_timeouts(&self, now: Instant) -> Result<(), CloseReason> {
        if now - self.since > LOADING_TIMEOUT { Err(Some(DisconnectReason::TooSlow)) } else { Ok(()) }
    }

    /// Moves the session to its reserved place. If that is on another node, which does not take the player, they go `back`.
    pub fn complete(self, session: Session, back: Option<Self>, directory: &Directory) {
        let id = session.identity.id;
        match self.target {
            Target::Local(reservation) => {
                let instance = Arc::clone(&reservation.instance);
                let arrival = InstanceMessage::Arrival(Box::new((session, reservation, self.spawn_point)));
                directory.move_to(id, instance.clone(), || instance.send(arrival));
            }
            Target::Remote(handoff) => {
                directory.set_between_nodes(id);
                handoff.hand_over(session, self.spawn_point, back);
            }
        }
    }
}
