//! What server and client must agree on about ships and guns.

use glam::{DVec3, Vec3};
use holm_sim::{Angle, Deck, Post};
use serde::{Deserialize, Serialize};

use crate::KindData;

/// How near the helm a sailor must stand to be offered it rather than the guns.
const HELM_REACH_METRES: f64 = 2.5;
/// How far behind a gun on land its gunner stands.
const GUNNER_METRES: f32 = 1.8;
const ABEAM: Angle = Angle(1 << 14);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShipData {
    pub deck: Deck,
    /// Where along Z the helmsman stands.
    pub helm: f32,
}

/// A ship's fire to either side. Any other kind's is a turret, and fires ahead.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GunData {
    pub balls: u8,
    pub speed: f32,
    pub reload: f32,
    /// How far it turns either way, and the lowest and highest that it points, in radians.
    pub arc: f32,
    pub elevation: [f32; 2],
    /// Of the muzzles, and between them.
    pub height: f32,
    pub spacing: f32,
}

/// Where interacting with a carrier takes a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Station {
    Ashore,
    At(Post),
}

impl KindData {
    pub fn is_carrier(&self) -> bool {
        self.ship.is_some() || self.guns.is_some()
    }

    /// `present` is a player's post and place on it, if they are aboard. None if there is nothing to do.
    pub fn next_station(&self, present: Option<(Post, DVec3)>) -> Option<Station> {
        Some(match (self.ship, present) {
            (None, None) => Station::At(Post::Guns),
            (None, Some(_)) => Station::Ashore,
            (Some(_), Some((Post::Deck, feet))) if feet.distance(self.place_of(Post::Helm)) < HELM_REACH_METRES => {
                Station::At(Post::Helm)
            }
            (Some(_), Some((Post::Deck, _))) => self.guns.map(|_| Station::At(Post::Guns))?,
            (Some(_), _) => Station::At(Post::Deck),
        })
    }

    /// Where someone who comes aboard, or takes a post, is put.
    pub fn place_of(&self, post: Post) -> DVec3 {
        let on_deck =
            |ship: ShipData| Vec3::new(0.0, ship.deck.height, ship.helm + if post == Post::Helm { 0.0 } else { 2.0 });
        self.ship.map_or(Vec3::NEG_Z * GUNNER_METRES, on_deck).as_dvec3()
    }

    /// Where its guns point when they are asked to point this way, all in its own space: heading, and elevation.
    pub fn lay(&self, guns: &GunData, yaw: Angle, elevation: f32) -> (Angle, f32) {
        let middle = self.ship.map_or(Angle(0), |_| if yaw.radians() >= 0.0 { ABEAM } else { Angle(0).minus(ABEAM) });
        let turn = Angle::from_radians(yaw.minus(middle).radians().clamp(-guns.arc, guns.arc));
        (middle.plus(turn), elevation.clamp(guns.elevation[0], guns.elevation[1]))
    }

    /// Which guns point this way: 0 for those on the side of -X, and 1 for the others. Each is loaded apart.
    pub fn battery(&self, yaw: Angle) -> usize {
        usize::from(self.ship.is_none() || yaw.radians() >= 0.0)
    }

    /// Where a ball leaves, in its own space. `ball` may have a fraction, for the middle of a volley.
    pub fn muzzle(&self, guns: &GunData, yaw: Angle, ball: f32) -> Vec3 {
        let along = (ball - f32::from(guns.balls - 1) / 2.0) * guns.spacing;
        match self.ship {
            Some(_) => Vec3::new(self.movement.radius.copysign(yaw.radians()), guns.height, along),
            None => yaw.turn(Vec3::new(along, guns.height, self.movement.radius)),
        }
    }
}
