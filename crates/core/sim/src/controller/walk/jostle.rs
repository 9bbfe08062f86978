//! Walkers that make room for each other.

use glam::{DVec3, Vec3};

use crate::{Body, Movement};

/// How fast an overlap is undone, per second.
const PARTING_RATE: f32 = 8.0;

/// Another walker of the same size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    pub feet: DVec3,
    /// Of two on the very same spot, the elder gives way towards -X and the other towards +X.
    pub is_elder: bool,
}

/// Pushes a walker away from its neighbours. Only the velocity changes, so a crowd cannot press it through a wall.
pub(crate) fn jostle(movement: &Movement, neighbours: &[Neighbour], seconds: f32, body: &mut Body) {
    let mut push = Vec3::ZERO;
    for neighbour in neighbours {
        let apart = (body.position - neighbour.feet).as_vec3();
        let (flat, tie) = (apart.with_y(0.0), if neighbour.is_elder { Vec3::X } else { Vec3::NEG_X });
        let (away, gap) = (flat.normalize_or(tie), flat.length() - 2.0 * movement.radius);
        if apart.y.abs() < movement.height * 0.9 {
            body.velocity += away * (-gap.max(0.0) / seconds - body.velocity.dot(away)).max(0.0);
            push -= away * gap.min(0.0) * PARTING_RATE;
        }
    }
    // The pushes are summed, so that someone between two others is pushed the way that has more room.
    if let Some(way) = push.try_normalize() {
        body.velocity += way * (push.length() - body.velocity.dot(way)).max(0.0);
    }
}
