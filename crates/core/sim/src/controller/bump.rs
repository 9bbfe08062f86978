//! Vehicles that run into each other. Seen from above, each is a row of discs along its own Z.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::outline::discs;
use crate::{Body, Movement};

/// How fast an overlap is undone, per second.
const PARTING_RATE: f32 = 3.0;

/// Gives a vehicle its share of the blow from another that it overlaps, and returns whether there was one. `tie` is the way that
/// it goes if both are on one spot. Only its velocity and spin change, so no vehicle can press another through a wall.
pub fn bump((body, movement): (&mut Body, &Movement), (other, other_movement): (&Body, &Movement), tie: Vec2) -> bool {
    let apart = (body.position - other.position).xz().as_vec2();
    if apart.length() > movement.half_length() + other_movement.half_length()
        || !(-movement.height..other_movement.height).contains(&((body.position.y - other.position.y) as f32))
    {
        return false;
    }
    let pairs = discs(movement, body.yaw())
        .flat_map(|ours| discs(other_movement, other.yaw()).map(move |theirs| (ours, apart + ours - theirs)));
    let Some((disc, gap)) = pairs.min_by_key(|(_, gap)| gap.length_squared().to_bits()) else { return false };
    let (normal, depth) = (gap.normalize_or(tie), movement.radius + other_movement.radius - gap.length());
    let blow = (depth * PARTING_RATE).min(4.0) - (body.velocity - other.velocity).xz().dot(normal);
    if depth <= 0.0 || blow <= 0.0 {
        return false;
    }
    body.velocity += Vec3::new(normal.x, 0.0, normal.y) * blow / 2.0;
    let length = 2.0 * movement.half_length();
    body.controller.add_spin(2.0 * blow * normal.perp_dot(disc) / (length * length));
    true
}
