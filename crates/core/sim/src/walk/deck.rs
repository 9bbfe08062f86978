//! Walking on a ship, in the ship's own space.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::drive::drive;
use crate::{Berth, Body, Controls, Movement, Post, Support};

/// A jump that is this high at the deck's edge goes over the side.
const RAIL_METRES: f32 = 0.45;

pub(crate) fn step_on_deck(
    Berth { deck, post, .. }: &Berth,
    movement: &Movement,
    controls: &Controls,
    seconds: f32,
    body: &mut Body,
) {
    if *post != Post::Deck {
        (body.velocity, body.jumps_seen, body.dashes_seen) = (Vec3::ZERO, controls.jumps, controls.dashes);
        return;
    }
    drive(movement, controls, seconds, body);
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
