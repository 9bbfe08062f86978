//! The places that are kept in an instance.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::instance::{Instance, InstanceMessage};

/// What someone asks for in an instance.
#[derive(Clone, Serialize, Deserialize)]
pub struct SeatRequest {
    /// It is empty if they have none.
    pub(crate) team: String,
    pub(crate) is_spectator: bool,
    /// The instance must have room for this many, since they lead a group that will ask next.
    pub(crate) group: usize,
    /// Those who were sent to start an instance get in, even if its script has locked it already.
    pub(crate) passes_lock: bool,
}

#[derive(Default)]
pub(crate) struct Occupancy {
    pub(crate) players: usize,
    pub(crate) spectators: usize,
    /// Whether anyone has arrived. Until then, those who were sent to start it may still be asking for their places.
    pub(crate) has_begun: bool,
    teams: BTreeMap<String, usize>,
}

/// A place that is kept for someone until this is dropped.
pub struct LocalReservation {
    pub instance: Arc<Instance>,
    pub(crate) seat: SeatRequest,
}

impl Default for SeatRequest {
    fn default() -> Self {
        Self { team: String::new(), is_spectator: false, group: 1, passes_lock: false }
    }
}

impl SeatRequest {
    /// It takes no player's place, and passes a lock.
    pub fn of_spectator() -> Self {
        Self { is_spectator: true, ..Self::default() }
    }
}

impl Occupancy {
    pub(crate) fn total(&self) -> usize {
        self.players + self.spectators
    }

    pub(crate) fn in_team(&self, team: &str) -> usize {
        self.teams.get(team).copied().unwrap_or(0)
    }

    fn count(&mut self, seat: &SeatRequest, change: isize) {
        let count = if seat.is_spectator { &mut self.spectators } else { &mut self.players };
        *count = count.saturating_add_signed(change);
        if !seat.is_spectator && !seat.team.is_empty() {
            match self.in_team(&seat.team).saturating_add_signed(change) {
                0 => self.teams.remove(&seat.team),
                count => self.teams.insert(seat.team.clone(), count),
            };
        }
    }
}

impl LocalReservation {
    pub(crate) fn of(instance: &Arc<Instance>, seat: &SeatRequest) -> Self {
        instance.occupancy.lock().count(seat, 1);
        Self { instance: Arc::clone(instance), seat: SeatRequest { group: 1, ..seat.clone() } }
    }

    pub(crate) fn set_team(&mut self, team: String) {
        let mut occupancy = self.instance.occupancy.lock();
        occupancy.count(&self.seat, -1);
        self.seat.team = team;
        occupancy.count(&self.seat, 1);
    }
}

impl Drop for LocalReservation {
    fn drop(&mut self) {
        let is_last = {
            let mut occupancy = self.instance.occupancy.lock();
            occupancy.count(&self.seat, -1);
            occupancy.total() == 0
        };
        if is_last {
            self.instance.send(InstanceMessage::Vacated);
        }
    }
}
