//! Floating through the air, and through whatever is in the way.

use glam::{DVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Step;
use super::walk::jostle;
use crate::{Angle, Body, Controls, Orientation, Support, WORLD_LIMIT};

pub(super) struct FlyInput {
    is_moving: bool,
    run: bool,
    yaw: Angle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FlyState {
    /// The body flies straight to this point and stops there. Without one, it flies the way that it faces.
    pub destination: Option<DVec3>,
}

impl FlyInput {
    pub(super) fn new(controls: &Controls) -> Self {
        Self { is_moving: *controls != controls.released(), run: controls.run, yaw: controls.yaw }
    }
}

pub(super) fn step(
    Step { space, nearby, movement, seconds }: Step,
    input: &FlyInput,
    state: &FlyState,
    body: &mut Body,
) {
    let pace = if input.run { movement.run } else { 1.0 };
    let metres = if input.is_moving { f64::from(movement.speed.forward * pace * seconds) } else { 0.0 };
    let goal = state.destination.unwrap_or_else(|| body.position + input.yaw.axes().0.as_dvec3() * metres);
    let limit = space.half_size().extend(WORLD_LIMIT).xzy();
    let mut parting = Body { velocity: Vec3::ZERO, ..*body };
    jostle(movement, &nearby.neighbours, seconds, &mut parting);
    let reached =
        (body.position.move_towards(goal, metres) + (parting.velocity * seconds).as_dvec3()).clamp(-limit, limit);
    body.velocity = ((reached - body.position) / f64::from(seconds)).as_vec3();
    (body.position, body.orientation, body.support) = (reached, Orientation::level(input.yaw), Support::Collider);
}
