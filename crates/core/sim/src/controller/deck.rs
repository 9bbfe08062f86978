//! Walking on a carrier, in the carrier's own space.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Step;
use super::walk::{WalkInput, WalkState, drive};
use crate::{Body, Support};

/// A jump that is this high at the deck's edge goes over the side.
const RAIL_METRES: f32 = 0.45;
/// Someone who is over the side has left once they have dropped to this height above the deck.
const OVERBOARD_METRES: f32 = 0.3;

/// A level rectangle with a rail round it, centred over a carrier's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deck {
    pub half_size: Vec2,
    pub height: f32,
}

impl Deck {
    pub fn is_overboard(&self, feet: DVec3) -> bool {
        !self.is_over(feet) && (feet.y as f32) < self.height + OVERBOARD_METRES
    }

    fn is_over(&self, feet: DVec3) -> bool {
        feet.xz().as_vec2().abs().cmple(self.half_size).all()
    }
}

pub(super) fn step(step: Step, deck: &Deck, input: &WalkInput, state: &mut WalkState, body: &mut Body) {
    let Step { movement, seconds, .. } = step;
    drive(movement, input, seconds, state, body);
    let (was_over, fall) =
        (deck.is_over(body.position), if body.support == Support::Air { movement.gravity * seconds } else { 0.0 });
    let mut feet = body.position.as_vec3() + (body.velocity - Vec3::Y * fall / 2.0) * seconds;
    body.velocity.y -= fall;
    if was_over && feet.y < deck.height + RAIL_METRES {
        let inside = feet.xz().clamp(-deck.half_size, deck.half_size);
        let along = Vec2::select(inside.cmpeq(feet.xz()), body.velocity.xz(), Vec2::ZERO);
        (feet.x, feet.z, body.velocity.x, body.velocity.z) = (inside.x, inside.y, along.x, along.y);
        if feet.y <= deck.height {
            (feet.y, body.velocity.y, body.support) = (deck.height, 0.0, Support::Collider);
        }
    }
    body.position = feet.as_dvec3();
}
