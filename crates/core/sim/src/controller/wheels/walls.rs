//! Slides a vehicle along whatever is too high to roll over, and stops it at ceilings.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::super::outline::{cut, discs, overlap};
use super::{Surroundings, WheelsState};
use crate::Body;
use crate::space::Face;

/// The share of the speed into a wall with which it comes back.
const BOUNCE: f32 = 0.2;
const MOST_SPIN: f32 = 3.0;
const ROUNDS: usize = 3;

/// Moves the body by a level `shift`, or as far as it can.
pub(super) fn slide(around: &Surroundings, shift: Vec3, state: &mut WheelsState, body: &mut Body) {
    let (movement, start) = (around.movement, (body.position - around.origin).as_vec3());
    let gradient = body.yaw().turn(Vec3::new(state.slope.x, 0.0, state.slope.y)).xz();
    let floor = |spot: Vec2| start.y + gradient.dot(spot - start.xz());
    let walls: Vec<[Vec2; 2]> = around.nearby.faces.iter().filter_map(|face| wall(around, face, floor)).collect();

    let mut centre = start.xz() + shift.xz();
    for _ in 0..ROUNDS {
        let mut is_free = true;
        for disc in discs(movement, body.yaw()) {
            let from_walls = walls.iter().map(|wall| overlap(wall, centre + disc, movement.radius));
            let contacts = from_walls.chain(cliff(around, centre + disc, floor(centre + disc)));
            let Some((normal, depth)) = contacts.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 > 1e-4) else {
                continue;
            };
            let closing = -body.velocity.xz().dot(normal).min(0.0);
            (centre, is_free) = (centre + normal * depth.min(movement.radius / 2.0), false);
            body.velocity += Vec3::new(normal.x, 0.0, normal.y) * closing * (1.0 + BOUNCE);
            // A blow off the middle swings the vehicle along the wall.
            let swing = 3.0 * closing * normal.perp_dot(disc) / (around.chassis.length * around.chassis.length);
            state.spin = (state.spin + swing).clamp(-MOST_SPIN, MOST_SPIN);
        }
        if is_free {
            break;
        }
    }
    // What moves may press it against a wall, but it never goes through one.
    if walls.iter().any(|wall| crosses([start.xz(), centre], wall)) {
        centre = start.xz();
    }
    let (wanted, half) = (around.origin.xz() + centre.as_dvec2(), around.space.half_size());
    let inside = wanted.clamp(-half, half);
    body.velocity *= Vec3::new(f32::from(inside.x == wanted.x), 1.0, f32::from(inside.y == wanted.y));
    if centre != start.xz() {
        (body.position.x, body.position.z) = (inside.x, inside.y);
    }

    let roof = start.y + movement.height;
    let is_ceiling = |face: &Face| {
        let height = face.ground_at(centre, movement.max_gradient).map(|(height, _)| height);
        height.is_some_and(|height| {
            height > roof - movement.height / 2.0 && height < roof + body.velocity.y * around.seconds
        })
    };
    if body.velocity.y > 0.0 && around.nearby.faces.iter().any(is_ceiling) {
        body.velocity.y = 0.0;
    }
}

/// Where a steep face crosses the space between the vehicle's bumper and its roof.
fn wall(around: &Surroundings, face: &Face, floor: impl Fn(Vec2) -> f32) -> Option<[Vec2; 2]> {
    if face.is_gentle(around.movement.max_gradient) {
        return None;
    }
    let heights = face.corners.map(|corner| corner.y - floor(corner.xz()));
    let level = around.step_height().max(Vec3::from(heights).min_element() + 0.01);
    if level > around.movement.height.max(around.step_height()) {
        return None;
    }
    cut(face.corners, heights.map(|height| height - level))
}

/// The way out of terrain that is too steep to climb, and how far a disc is into it.
fn cliff(around: &Surroundings, centre: Vec2, floor: f32) -> Option<(Vec2, f32)> {
    let ground = around.space.terrain()?.at(around.origin.xz() + centre.as_dvec2());
    let (uphill, slope) = ground.gradient.normalize_and_length();
    let above = (f64::from(ground.height) - around.origin.y) as f32 - floor;
    (slope > around.movement.max_gradient).then(|| (-uphill, around.movement.radius / 2.0 + above / slope))
}

fn crosses([from, to]: [Vec2; 2], [a, b]: &[Vec2; 2]) -> bool {
    let side = |start: Vec2, end: Vec2, point: Vec2| (end - start).perp_dot(point - start);
    side(*a, *b, from) * side(*a, *b, to) < 0.0 && side(from, to, *a) * side(from, to, *b) <= 0.0
}
