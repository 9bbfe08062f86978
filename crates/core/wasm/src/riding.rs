//! The player's seat, and the guns that they fire from it.

use holm_client::Play;
use holm_protocol::{ActKind, Boarding, SeatRole};
use holm_sim::Angle;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Core;

/// Where a player is. It crosses as its index in the generated list `STATIONS`, since it is asked for in every frame.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Station {
    Off,
    Deck,
    Driver,
    Gunner,
    Passenger,
}

impl Station {
    pub(crate) const ALL: [Self; 5] = [Self::Off, Self::Deck, Self::Driver, Self::Gunner, Self::Passenger];

    fn aboard(role: Option<SeatRole>) -> Self {
        match role {
            None => Self::Deck,
            Some(SeatRole::Driver) => Self::Driver,
            Some(SeatRole::Gunner) => Self::Gunner,
            Some(SeatRole::Passenger) => Self::Passenger,
        }
    }
}

#[wasm_bindgen]
impl Core {
    pub fn station(&self) -> u8 {
        let present = self.client.play().and_then(Play::station);
        present.map_or(Station::Off, |(data, station)| Station::aboard(data.role(station))) as u8
    }

    /// Where interacting would take the player, if what they are offered is their own carrier.
    pub fn next_station(&self) -> Option<u8> {
        let (play, (.., offered)) = self.client.play().zip(self.offered)?;
        play.ride().filter(|ride| ride.carrier == offered)?;
        Some(match play.next_boarding()? {
            Boarding::Leave => Station::Off,
            Boarding::Take(station) => Station::aboard(play.station()?.0.role(station)),
        } as u8)
    }

    /// `yaw` is in the carrier's space.
    pub fn fire(&mut self, yaw: f32, elevation: f32) {
        self.client.act(ActKind::Fire, Angle::from_radians(yaw), Angle::from_radians(elevation));
    }

    /// Returns the address of the start, velocity and battery of a volley with this aim, or 0 if the player is at no gun.
    pub fn aim(&mut self, yaw: f32, elevation: f32) -> usize {
        let Some((from, way, battery)) =
            self.client.play().and_then(|play| play.volley(Angle::from_radians(yaw), elevation))
        else {
            return 0;
        };
        self.volley = [from.x, from.y, from.z, way.x.into(), way.y.into(), way.z.into(), battery as f64];
        self.volley.as_ptr() as usize
    }
}
