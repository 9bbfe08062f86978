//! A light rigid body, as far as a page must know it: how a player kicks it, and roughly where it then goes.
//!
//! The server kicks by the same rule, but moves bodies with a full solver. A page only forecasts, for the length of a round trip.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::query::PointQuery;
use parry3d::shape::Triangle;
use serde::{Deserialize, Serialize};

use crate::space::Nearby;
use crate::{Body, Layer, Movement, Space};

/// How fast an overlap with a kicker is undone, per second.
const PARTING_RATE: f32 = 6.0;
/// The share of its own speed with which it comes back off a player.
const REBOUND: f32 = 0.3;
/// A kicker who is faster than this also lifts it, by a share of the excess.
const LIFTING_SPEED: f32 = 8.0;
const LIFT_SHARE: f32 = 0.45;
/// A slower impact does not bounce.
const SLOWEST_BOUNCE: f32 = 1.0;
const MOST_SUBSTEPS: f32 = 8.0;

/// It is taken to be a ball.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LightBody {
    pub radius: f32,
    pub gravity: f32,
    pub bounce: f32,
    pub drag: f32,
    /// The friction with which it slides, which is zero if it rolls.
    pub friction: f32,
    pub kick: f32,
}

impl LightBody {
    /// Returns the velocity that a walker or a vehicle gives it, if they meet.
    pub fn kicked(&self, centre: DVec3, velocity: Vec3, kicker: &Body, movement: &Movement) -> Option<Vec3> {
        let mut apart = (centre - kicker.position).as_vec3();
        let (ahead, half_axis) = (kicker.yaw().axes().0, movement.half_axis());
        apart -= ahead * apart.dot(ahead).clamp(-half_axis, half_axis);
        let depth = movement.radius + self.radius - apart.xz().length();
        if depth <= 0.0 || !(-self.radius..movement.height + self.radius).contains(&apart.y) {
            return None;
        }
        let away = apart.with_y(0.0).normalize_or(ahead);
        let (approach, present) = (kicker.velocity.dot(away).max(0.0), velocity.dot(away));
        let wanted = (approach * self.kick.max(1.0) - present.min(0.0) * REBOUND).max(depth * PARTING_RATE);
        let lift = (approach - LIFTING_SPEED).max(0.0) * LIFT_SHARE;
        let kicked = velocity + away * (wanted - present);
        (wanted > present + 0.01).then(|| kicked.with_y(if lift > 0.0 { kicked.y.max(lift) } else { kicked.y }))
    }

    pub(crate) fn step(
        &self,
        space: &Space,
        nearby: &mut Nearby,
        seconds: f32,
        centre: &mut DVec3,
        velocity: &mut Vec3,
    ) {
        let (origin, travel) = (*centre, (velocity.length() + self.gravity * seconds) * seconds);
        space.gather(
            nearby,
            Layer::Loose,
            origin,
            &Aabb::from_half_extents(Vec3::ZERO, Vec3::splat(self.radius + travel)),
        );
        let substeps = (travel / self.radius).min(MOST_SUBSTEPS - 1.0) as u32 + 1;
        let (substep, mut at) = (seconds / substeps as f32, Vec3::ZERO);
        for _ in 0..substeps {
            velocity.y -= self.gravity * substep;
            *velocity /= 1.0 + self.drag * substep;
            at += (*velocity * substep).clamp_length_max(self.radius);
            for face in &nearby.faces {
                let nearest = Triangle::from(face.corners).project_local_point(at, false).point;
                let (normal, distance) = (at - nearest).normalize_and_length();
                self.rebound(normal, self.radius - distance, &mut at, velocity);
            }
            if let Some(terrain) = space.terrain() {
                let ground = terrain.at(origin.xz() + at.xz().as_dvec2());
                let normal = Vec3::new(-ground.gradient.x, 1.0, -ground.gradient.y).normalize();
                let above = (origin.y - f64::from(ground.height)) as f32 + at.y;
                self.rebound(normal, self.radius - above * normal.y, &mut at, velocity);
            }
        }
        let half = (space.half_size() - f64::from(self.radius)).max(DVec2::ZERO).extend(f64::MAX).xzy();
        *centre = (origin + at.as_dvec3()).clamp(-half, half);
    }

    fn rebound(&self, normal: Vec3, depth: f32, at: &mut Vec3, velocity: &mut Vec3) {
        if depth <= 0.0 {
            return;
        }
        let closing = -velocity.dot(normal).min(0.0);
        let along = *velocity - normal * velocity.dot(normal);
        *at += normal * depth;
        *velocity += normal * closing * if closing > SLOWEST_BOUNCE { 1.0 + self.bounce } else { 1.0 };
        *velocity -= along.clamp_length_max(self.friction * closing);
    }
}
