//! Sailing. A hull is a row of discs along its keel, which slide along whatever cuts the water.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use serde::{Deserialize, Serialize};

use super::Step;
use super::outline::{cut, discs, overlap};
use crate::{Angle, Body, Controls, Layer, Mode, Orientation, Space, Support, WORLD_LIMIT};

/// Whatever is at this depth stops a ship, in metres.
pub const DRAUGHT: f32 = 0.8;
/// Rates per second: of setting sail, of swinging the rudder, of building a turn, and of losing sideways drift.
const SAIL_RATE: f32 = 0.8;
const RUDDER_RATE: f32 = 3.0;
const SPIN_RATE: f32 = 2.5;
const KEEL_GRIP: f32 = 1.6;
/// A ship at rest keeps a share of its turn rate, and can reverse at a share of its speed, so it can always get free.
const LEAST_STEERAGE: f32 = 0.45;
const ASTERN_SHARE: f32 = 0.3;
const REST: f32 = 0.02;

/// A ship's beam is twice its movement's `radius`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hull {
    pub length: f32,
    /// In radians a second, at full speed and full rudder.
    pub turn: f32,
}

pub(super) struct SailInput {
    /// Positive sets more sail, and negative takes it in.
    trim: f32,
    rudder: f32,
    /// Whether the ship reverses once all its sail is in.
    goes_astern: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SailState {
    /// In radians. This is finer than the body's yaw, in which a slow turn would be rounded away.
    pub heading: f32,
    /// In radians a second.
    pub spin: f32,
    /// The share of sail that is set, from 0 to 1. It holds its value when the controls are released.
    pub sail: f32,
    /// From -1 to 1, where positive is to the right.
    pub rudder: f32,
}

impl SailInput {
    pub(super) fn new(controls: &Controls, is_held: bool) -> Self {
        let [trim, rudder] = if is_held { [-1.0, 0.0] } else { controls.stick().max(Vec2::NEG_ONE).into() };
        Self { trim, rudder, goes_astern: !is_held }
    }
}

pub(super) fn step(step: Step, input: &SailInput, state: &mut SailState, body: &mut Body) {
    let Step { space, nearby, movement, seconds } = step;
    let Mode::Sail(hull) = movement.mode else { return };
    state.sail = (state.sail + input.trim * SAIL_RATE * seconds).clamp(0.0, 1.0);
    state.rudder += (input.rudder - state.rudder).clamp(-RUDDER_RATE * seconds, RUDDER_RATE * seconds);

    let ((ahead, right), top) = (body.yaw().axes(), movement.speed.forward.max(0.01));
    let wanted =
        top * if state.sail == 0.0 && input.goes_astern { input.trim.min(0.0) * ASTERN_SHARE } else { state.sail };
    let (mut speed, drift) = (body.velocity.dot(ahead), body.velocity.dot(right) * (1.0 - KEEL_GRIP * seconds));
    speed += (wanted - speed).clamp(-movement.acceleration.forward * seconds, movement.acceleration.forward * seconds);
    let steerage = LEAST_STEERAGE + (1.0 - LEAST_STEERAGE) * (speed.abs() / top).min(1.0);
    state.spin += (-state.rudder * hull.turn * steerage - state.spin) * SPIN_RATE * seconds;
    state.spin = if state.rudder == 0.0 && state.spin.abs() < REST / 10.0 { 0.0 } else { state.spin };
    let mut velocity = (ahead * speed + right * drift).xz();
    velocity = if wanted == 0.0 && velocity.length() < REST { Vec2::ZERO } else { velocity };

    // No step is longer than half a disc, so none can cross a thin rock.
    let mut shift = (velocity * seconds).clamp_length_max(movement.radius / 2.0);
    state.heading = (state.heading + state.spin * seconds + PI).rem_euclid(TAU) - PI;
    body.orientation = Orientation::level(Angle::from_radians(state.heading));
    let (origin, reach) = (body.position.with_y(f64::from(-DRAUGHT)), hull.length / 2.0 + 2.0 * movement.radius);
    space.gather(nearby, Layer::Fixed, origin, &Aabb::from_half_extents(Vec3::ZERO, Vec3::new(reach, 0.001, reach)));
    if !nearby.faces.is_empty() || space.terrain().is_some() {
        let shores: Vec<[Vec2; 2]> =
            nearby.faces.iter().filter_map(|face| cut(face.corners, face.corners.map(|it| it.y))).collect();
        for disc in discs(movement, body.yaw()).chain(discs(movement, body.yaw())) {
            let Some((normal, depth)) = deepest(space, &shores, origin, disc + shift, movement.radius) else {
                continue;
            };
            let closing = -velocity.dot(normal).min(0.0);
            (shift, velocity) = (shift + normal * depth.min(movement.radius / 4.0), velocity + normal * closing);
            // A blow off the middle swings the hull along the shore.
            state.spin =
                (state.spin + 4.0 * closing * normal.perp_dot(disc) / (hull.length * hull.length)).clamp(-1.0, 1.0);
        }
    }
    let limit = DVec3::new(WORLD_LIMIT, 0.0, WORLD_LIMIT);
    body.position = (body.position + Vec3::new(shift.x, 0.0, shift.y).as_dvec3()).clamp(-limit, limit);
    (body.velocity, body.support) = (Vec3::new(velocity.x, 0.0, velocity.y), Support::Water);
}

/// The way out of whatever a disc is furthest into, and how far that is.
fn deepest(space: &Space, shores: &[[Vec2; 2]], origin: DVec3, centre: Vec2, radius: f32) -> Option<(Vec2, f32)> {
    let from_shores = shores.iter().map(|shore| overlap(shore, centre, radius));
    let from_terrain = space.terrain().map(|terrain| {
        let ground = terrain.at(origin.xz() + centre.as_dvec2());
        let (uphill, slope) = ground.gradient.normalize_and_length();
        (-uphill, radius * f32::from(slope > 0.0) + (ground.height + DRAUGHT) / slope.max(1e-3))
    });
    from_shores.chain(from_terrain).filter(|(_, depth)| *depth > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
}
