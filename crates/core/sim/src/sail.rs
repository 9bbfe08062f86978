//! The sailing mode. A hull is a row of discs along its keel, which slide along whatever cuts the water.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;

use crate::space::{Face, Nearby};
use crate::{Body, Controls, Mode, Movement, Space, Support, WORLD_LIMIT, Way};

/// Whatever is at this depth stops a ship, in metres.
pub const DRAUGHT: f32 = 0.8;
/// Per second: of the whole sail, of the rudder's swing, and how fast a turn builds and a sideways drift dies.
const SAIL_RATE: f32 = 0.8;
const RUDDER_RATE: f32 = 3.0;
const SPIN_RATE: f32 = 2.5;
const KEEL_GRIP: f32 = 1.6;
/// A ship at rest still turns, and can be backed, with these shares of its powers. So it can always get free.
const LEAST_STEERAGE: f32 = 0.45;
const ASTERN_SHARE: f32 = 0.3;
const REST: f32 = 0.02;

/// The middles of a hull's discs, from its own middle.
pub fn keel(movement: &Movement, way: &Way) -> impl Iterator<Item = Vec2> + use<> {
    let reach = (movement.hull.map_or(0.0, |hull| hull.length) / 2.0 - movement.radius).max(0.0);
    let (count, ahead) = (((reach / movement.radius) as i32 + 1).min(8), way.yaw().axes().0.xz());
    (-count..=count).map(move |disc| ahead * (reach * disc as f32 / count as f32))
}

pub(crate) fn step(
    space: &Space,
    nearby: &mut Nearby,
    movement: &Movement,
    controls: &Controls,
    seconds: f32,
    (body, mut way): (&mut Body, Way),
) {
    let Some(hull) = movement.hull else { return };
    let [push, helm] =
        [controls.forward, controls.right].map(|axis| (f32::from(axis) / f32::from(Controls::FULL)).max(-1.0));
    let (push, helm) = if body.is_held { (-1.0, 0.0) } else { (push, helm) };
    way.sail = (way.sail + push * SAIL_RATE * seconds).clamp(0.0, 1.0);
    way.rudder += (helm - way.rudder).clamp(-RUDDER_RATE * seconds, RUDDER_RATE * seconds);

    let ((ahead, right), top) = (way.yaw().axes(), movement.speed.forward.max(0.01));
    let wanted = top * if way.sail == 0.0 && !body.is_held { push.min(0.0) * ASTERN_SHARE } else { way.sail };
    let (mut speed, drift) = (body.velocity.dot(ahead), body.velocity.dot(right) * (1.0 - KEEL_GRIP * seconds));
    speed += (wanted - speed).clamp(-movement.acceleration.forward * seconds, movement.acceleration.forward * seconds);
    let steerage = LEAST_STEERAGE + (1.0 - LEAST_STEERAGE) * (speed.abs() / top).min(1.0);
    way.spin += (-way.rudder * hull.turn * steerage - way.spin) * SPIN_RATE * seconds;
    way.spin = if way.rudder == 0.0 && way.spin.abs() < REST / 10.0 { 0.0 } else { way.spin };
    let mut velocity = (ahead * speed + right * drift).xz();
    velocity = if wanted == 0.0 && velocity.length() < REST { Vec2::ZERO } else { velocity };

    // No step is longer than half a disc, so none can cross a thin rock.
    let mut shift = (velocity * seconds).clamp_length_max(movement.radius / 2.0);
    way.heading = (way.heading + way.spin * seconds + PI).rem_euclid(TAU) - PI;
    let (origin, reach) = (body.position.with_y(f64::from(-DRAUGHT)), hull.length / 2.0 + 2.0 * movement.radius);
    space.gather(nearby, origin, &Aabb::from_half_extents(Vec3::ZERO, Vec3::new(reach, 0.001, reach)));
    if !nearby.faces.is_empty() || space.terrain().is_some() {
        let shores: Vec<[Vec2; 2]> = nearby.faces.iter().filter_map(waterline).collect();
        for disc in keel(movement, &way).chain(keel(movement, &way)) {
            let Some((normal, depth)) = deepest(space, &shores, origin, disc + shift, movement.radius) else {
                continue;
            };
            let closing = -velocity.dot(normal).min(0.0);
            (shift, velocity) = (shift + normal * depth.min(movement.radius / 4.0), velocity + normal * closing);
            // A blow off the middle swings the hull along the shore.
            way.spin =
                (way.spin + 4.0 * closing * normal.perp_dot(disc) / (hull.length * hull.length)).clamp(-1.0, 1.0);
        }
    }
    let limit = DVec3::new(WORLD_LIMIT, 0.0, WORLD_LIMIT);
    body.position = (body.position + Vec3::new(shift.x, 0.0, shift.y).as_dvec3()).clamp(-limit, limit);
    (body.velocity, body.mode, body.support) =
        (Vec3::new(velocity.x, 0.0, velocity.y), Mode::Sailing(way), Support::Water);
}

/// Where a face crosses the height of its origin.
fn waterline(&Face { corners: [a, b, c], .. }: &Face) -> Option<[Vec2; 2]> {
    let crossing = |(from, to): (Vec3, Vec3)| {
        ((from.y > 0.0) != (to.y > 0.0)).then(|| from.lerp(to, from.y / (from.y - to.y)).xz())
    };
    let mut ends = [(a, b), (b, c), (c, a)].into_iter().filter_map(crossing);
    Some([ends.next()?, ends.next()?])
}

/// The way out of whatever a disc is furthest into, and how far that is.
fn deepest(space: &Space, shores: &[[Vec2; 2]], origin: DVec3, centre: Vec2, radius: f32) -> Option<(Vec2, f32)> {
    let from_shores = shores.iter().map(|[from, to]| {
        let along = ((centre - *from).dot(*to - *from) / from.distance_squared(*to).max(1e-9)).clamp(0.0, 1.0);
        let (normal, distance) = (centre - from.lerp(*to, along)).normalize_and_length();
        (normal, radius - distance)
    });
    let from_terrain = space.terrain().map(|terrain| {
        let ground = terrain.at(origin.xz() + centre.as_dvec2());
        let (uphill, slope) = ground.gradient.normalize_and_length();
        (-uphill, radius * f32::from(slope > 0.0) + (ground.height + DRAUGHT) / slope.max(1e-3))
    });
    from_shores.chain(from_terrain).filter(|(_, depth)| *depth > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
}
