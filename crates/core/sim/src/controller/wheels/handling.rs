//! What the throttle and the steering do to a vehicle's heading and level velocity.

use std::f32::consts::{PI, TAU};

use super::suspension::Wheels;
use super::{Surroundings, WheelsInput, WheelsState};
use crate::{Angle, Body};

/// Rates per second: of turning the wheels, and of building a turn.
const STEERING_RATE: f32 = 7.0;
const SPIN_RATE: f32 = 12.0;
const REVERSE_SHARE: f32 = 1.0 / 3.0;
/// How fast it slows with no throttle, in m/s².
const COASTING: f32 = 5.0;
/// Below this speed it turns less, and at rest not at all.
const FULL_LOCK_SPEED: f32 = 5.0;
const DRIFT_TURN: f32 = 1.4;
/// The share of its turn that it keeps in the air.
const AIR_TURN: f32 = 0.4;
/// The share of the speed lost from a slide that the tyres turn forwards.
const CARVING: f32 = 0.75;
/// The share of gravity that pulls it down a slope.
const SLOPE_PULL: f32 = 0.4;
const REST: f32 = 0.02;

pub(super) fn drive(
    around: &Surroundings,
    input: &WheelsInput,
    wheels: &Wheels,
    state: &mut WheelsState,
    body: &mut Body,
) {
    let Surroundings { movement, chassis, seconds, .. } = *around;
    let (has_traction, grip) =
        (movement.flies || wheels.is_grounded, if movement.flies { 1.0 } else { wheels.surface.grip });
    let is_drifting = input.lift > 0.0 && !movement.flies;
    state.throttle = input.throttle;
    state.steering += (input.steering - state.steering).clamp(-STEERING_RATE * seconds, STEERING_RATE * seconds);

    let before = body.velocity.dot(body.yaw().axes().0);
    let lock = match (movement.flies, has_traction) {
        (true, _) => 1.0,
        (false, true) => (before / FULL_LOCK_SPEED).clamp(-1.0, 1.0) * if is_drifting { DRIFT_TURN } else { 1.0 },
        (false, false) => AIR_TURN,
    };
    state.spin += (-state.steering * chassis.turn * lock - state.spin) * SPIN_RATE * seconds;
    if state.spin.abs() < REST / 10.0 && state.steering * lock == 0.0 {
        state.spin = 0.0;
    } else {
        state.heading = (state.heading + state.spin * seconds + PI).rem_euclid(TAU) - PI;
    }
    body.orientation.yaw = Angle::from_radians(state.heading);
    if !has_traction {
        return;
    }

    let (ahead, right) = body.yaw().axes();
    let (mut speed, slide) = (body.velocity.dot(ahead), body.velocity.dot(right));
    let left = slide * (1.0 - if is_drifting { chassis.drift } else { chassis.grip } * grip * seconds);
    if speed > 1.0 {
        speed += ((speed * speed + slide * slide - left * left).sqrt() - speed) * CARVING;
    }
    let (top, power) = (movement.speed.forward, movement.acceleration.forward);
    let wanted = input.throttle * top * if input.throttle < 0.0 { REVERSE_SHARE } else { 1.0 };
    let rate = if input.is_held || speed * input.throttle < 0.0 {
        chassis.brake
    } else if speed.abs() < wanted.abs() {
        power
    } else {
        COASTING
    };
    if !movement.flies && (speed != 0.0 || grip < 1.0) {
        speed -= state.slope.y * movement.gravity * SLOPE_PULL * seconds;
    }
    // Even ice gives some purchase, or nothing could ever leave it.
    let most = rate * grip.max(0.25) * seconds;
    speed += (wanted - speed).clamp(-most, most);
    if wheels.is_grounded && !input.is_held && wheels.surface.boost > 0.0 {
        speed = speed.max(wheels.surface.boost);
    }
    let left = if left.abs() < REST { 0.0 } else { left };
    body.velocity = (ahead * speed + right * left).with_y(body.velocity.y);
}
