//! Driving on four sprung wheels, or hovering. It is tuned for play: a vehicle leans and jumps, but never rolls over.

mod handling;
mod suspension;
mod walls;

use glam::{DVec3, Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use serde::{Deserialize, Serialize};

use self::suspension::Wheels;
use super::{Drive, Step};
use crate::space::Nearby;
use crate::{Angle, Body, Controls, Layer, Mode, Movement, Orientation, Space, Support, WORLD_LIMIT};

/// A longer step is cut into several, or the springs would be unstable.
const LONGEST_STEP_SECONDS: f32 = 0.0175;
const MOST_SUBSTEPS: f32 = 32.0;
/// A round stick that is held diagonally still gives full throttle.
const THROTTLE_GAIN: f32 = 1.5;

/// A vehicle's width is twice its movement's `radius`. Rates are per second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chassis {
    pub length: f32,
    /// In radians a second, at full lock.
    pub turn: f32,
    pub brake: f32,
    /// How fast a sideways slide is lost, normally and in a drift.
    pub grip: f32,
    pub drift: f32,
    /// How far the wheels travel.
    pub suspension: f32,
}

pub(super) struct WheelsInput {
    throttle: f32,
    steering: f32,
    lift: f32,
    is_held: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WheelsState {
    /// In radians, and in radians a second.
    pub heading: f32,
    pub spin: f32,
    /// Each runs from -1 to 1, and positive steering is to the right.
    pub throttle: f32,
    pub steering: f32,
    /// How much the floor rises for each metre along the vehicle's own X and Z, and how fast that changes.
    pub slope: Vec2,
    pub slope_rate: Vec2,
    /// Whether its springs, or the ground under it, are still moving.
    pub is_restless: bool,
}

impl WheelsInput {
    pub(super) fn new(controls: &Controls, is_held: bool) -> Self {
        let controls = if is_held { controls.released() } else { *controls };
        let [throttle, steering] =
            (controls.stick() * Vec2::new(THROTTLE_GAIN, 1.0)).clamp(Vec2::NEG_ONE, Vec2::ONE).into();
        Self { throttle, steering, lift: controls.lift(), is_held }
    }
}

impl WheelsState {
    /// How far forwards the stick must be for this throttle.
    pub fn stick_for(throttle: f32) -> f32 {
        if throttle.abs() < 1.0 { throttle / THROTTLE_GAIN } else { throttle }
    }

    /// The state of a vehicle that is known only by how it is drawn.
    pub fn estimate(orientation: Orientation, drive: Drive, spin: f32) -> Self {
        let slope = Vec2::new(libm::tanf(orientation.roll.radians()), -libm::tanf(orientation.pitch.radians()));
        let slope = slope.clamp(Vec2::NEG_ONE, Vec2::ONE);
        let (heading, throttle, steering) = (orientation.yaw.radians(), drive.throttle, drive.steering);
        Self { heading, spin, throttle, steering, slope, ..Self::default() }
    }
}

pub(super) fn step(step: Step, input: &WheelsInput, state: &mut WheelsState, body: &mut Body) {
    let Step { space, nearby, movement, seconds } = step;
    let Mode::Wheels(chassis) = movement.mode else { return };
    let travel = (body.velocity.length() + movement.gravity * seconds) * seconds;
    let across = movement.half_length() + 2.0 * movement.radius + travel;
    let vertical = movement.height + across + chassis.suspension;
    space.gather(
        nearby,
        Layer::Heavy,
        body.position,
        &Aabb::from_half_extents(Vec3::ZERO, Vec3::new(across, vertical, across)),
    );

    // No substep is longer than half a disc, so none can cross a thin wall.
    let longest = movement.radius / 2.0;
    let substeps = (travel / longest).max(seconds / LONGEST_STEP_SECONDS).min(MOST_SUBSTEPS - 1.0) as u32 + 1;
    let (origin, substep) = (body.position, seconds / substeps as f32);
    for _ in 0..substeps {
        let around = Surroundings { space, nearby, movement, chassis: &chassis, origin, seconds: substep };
        let wheels = Wheels::probe(&around, state, body);
        handling::drive(&around, input, &wheels, state, body);
        if movement.flies {
            wheels.hover(&around, input, state, body);
        } else {
            wheels.spring(&around, state, body);
        }
        let carried = wheels.ground_velocity.with_y(0.0);
        let shift = ((body.velocity + carried).with_y(0.0) * substep).clamp_length_max(longest);
        walls::slide(&around, shift, state, body);
        body.position.y += f64::from(body.velocity.y * substep);
    }
    body.position = body.position.clamp(DVec3::splat(-WORLD_LIMIT), DVec3::splat(WORLD_LIMIT));
    let [pitch, roll] = [-state.slope.y, state.slope.x].map(|slope| Angle::from_radians(libm::atanf(slope)));
    body.orientation = Orientation { pitch, roll, ..body.orientation };
    if body.support == Support::Air {
        state.is_restless = true;
    }
}

/// What one substep works in. The faces are relative to `origin`.
struct Surroundings<'a> {
    space: &'a Space,
    nearby: &'a Nearby,
    movement: &'a Movement,
    chassis: &'a Chassis,
    origin: DVec3,
    seconds: f32,
}
