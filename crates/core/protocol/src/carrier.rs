//! Things that players get on or into: where they stand or sit, and where interacting takes them next.

use glam::{DVec3, Vec3};
use holm_sim::Deck;
use serde::{Deserialize, Serialize};

use crate::EntityId;

/// All places are in the carrier's own space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CarrierData {
    /// Without a deck, a rider is always in a seat.
    pub deck: Option<Deck>,
    /// Where someone who comes aboard is put, unless their seat has a place of its own.
    pub entrance: Vec3,
    /// The seats, in the order in which they are offered.
    pub seats: Vec<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub role: SeatRole,
    /// A seat with a place holds one rider. One without holds any number, each where they stood.
    pub place: Option<Vec3>,
    /// A rider who sits faces the way that the carrier does. One who does not stands there.
    pub is_sitting: bool,
    /// The player's clip that loops meanwhile.
    pub pose: Option<u16>,
}

impl Seat {
    pub fn standing(role: SeatRole, place: Option<Vec3>) -> Self {
        Self { role, place, is_sitting: false, pose: None }
    }
}

/// Whoever is in any seat can fire the carrier's guns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SeatRole {
    /// The rider's controls move the carrier, and their client predicts it in place of their avatar.
    Driver,
    Gunner,
    Passenger,
}

/// Where on a carrier a rider is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Station {
    Deck,
    /// An index into the carrier's seats.
    Seat(u8),
}

/// What a player is aboard, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ride {
    pub carrier: EntityId,
    pub station: Station,
}

/// What interacting with a carrier does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boarding {
    Leave,
    Take(Station),
}

impl CarrierData {
    /// How near a seat's place someone on deck must stand to be offered it.
    const SEAT_REACH_METRES: f64 = 2.5;

    pub fn seat(&self, station: Station) -> Option<&Seat> {
        if let Station::Seat(index) = station { self.seats.get(usize::from(index)) } else { None }
    }

    pub fn role(&self, station: Station) -> Option<SeatRole> {
        self.seat(station).map(|seat| seat.role)
    }

    /// Returns the first seat with this role, or failing that the default station: the deck, or else the first seat.
    pub fn station_for(&self, role: Option<SeatRole>) -> Station {
        let seat = self.seats.iter().position(|seat| Some(seat.role) == role);
        seat.or(self.deck.is_none().then_some(0)).map_or(Station::Deck, |index| Station::Seat(index as u8))
    }

    /// Returns what interacting would do, if anything. `present` is the player's station and place, if they are aboard.
    /// `is_taken` says whether another player is in the seat with an index.
    pub fn next_boarding(&self, present: Option<(Station, DVec3)>, is_taken: impl Fn(u8) -> bool) -> Option<Boarding> {
        Some(match present {
            None if self.deck.is_some() => Boarding::Take(Station::Deck),
            None => Boarding::Take(Station::Seat(self.free_seat(|_| true, is_taken)?)),
            Some((Station::Seat(_), _)) if self.deck.is_none() => Boarding::Leave,
            Some((Station::Seat(_), _)) => Boarding::Take(Station::Deck),
            Some((Station::Deck, feet)) => {
                let is_in_reach = |place: Vec3| feet.distance(place.as_dvec3()) < Self::SEAT_REACH_METRES;
                Boarding::Take(Station::Seat(self.free_seat(is_in_reach, is_taken)?))
            }
        })
    }

    fn free_seat(&self, is_in_reach: impl Fn(Vec3) -> bool, is_taken: impl Fn(u8) -> bool) -> Option<u8> {
        let is_free =
            |(index, seat): &(u8, &Seat)| seat.place.is_none_or(|place| is_in_reach(place) && !is_taken(*index));
        (0..).zip(&self.seats).find(is_free).map(|(index, _)| index)
    }
}
