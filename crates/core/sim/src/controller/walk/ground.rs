//! What is under a walker's feet.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

use super::capsule::Capsule;
use crate::space::Face;
use crate::{ColliderId, Terrain};

/// Faces more upright than this are walls, which only the capsule meets.
const WALL_NORMAL_Y: f32 = 0.15;
/// An edge further from the feet than this share of the radius helps a climb, but holds nobody up by itself.
const FIRM_REACH: f32 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct Ground {
    /// Where the feet would rest.
    pub(super) height: f32,
    /// Rise per metre along X and Z.
    pub(super) gradient: Vec2,
    pub(super) is_steep: bool,
    /// If the feet rest on an edge beside them, that edge's height.
    pub(super) edge_height: Option<f32>,
    /// The height of the highest surface straight below.
    pub(super) below: f32,
    pub(super) collider: Option<ColliderId>,
    /// For an edge beyond firm reach, the gradient down which the feet slip off it.
    slip: Option<Vec2>,
}

impl Ground {
    pub(super) fn normal(&self) -> Vec3 {
        Vec3::new(-self.gradient.x, 1.0, -self.gradient.y).normalize()
    }

    pub(super) fn downhill(&self) -> Vec3 {
        Vec3::new(-self.gradient.x, 0.0, -self.gradient.y).normalize_or_zero()
    }
}

/// Finds ground relative to `origin`.
pub(super) struct Probe<'a> {
    pub(super) terrain: Option<&'a Terrain>,
    pub(super) faces: &'a [Face],
    pub(super) capsule: &'a Capsule,
    pub(super) origin: DVec3,
    pub(super) max_gradient: f32,
}

impl Probe<'_> {
    /// The highest ground at `spot` (X and Z) that feet at `feet_height` can step onto. Terrain counts at any height.
    #[inline]
    pub(super) fn ground(&self, spot: Vec2, feet_height: f32) -> Ground {
        let (height, gradient) = self.terrain.map_or((f32::NEG_INFINITY, Vec2::ZERO), |terrain| {
            let point = terrain.at(self.origin.xz() + spot.as_dvec2());
            ((f64::from(point.height) - self.origin.y) as f32, point.gradient)
        });
        let is_steep = self.is_steep(gradient);
        let mut best =
            Ground { height, gradient, is_steep, edge_height: None, below: height, collider: None, slip: None };
        let mut firm = height;
        for face in self.faces {
            if let Some(ground) = self.on_face(face, spot, feet_height + self.capsule.lift + 0.001) {
                firm = if ground.slip.is_none() { firm.max(ground.height) } else { firm };
                let below = best.below.max(ground.below);
                if ground.height > best.height {
                    best = ground;
                }
                best.below = below;
            }
        }
        match best.slip.zip(best.edge_height) {
            Some((gradient, edge)) if firm < edge - self.capsule.lift - 0.01 => {
                Ground { gradient, is_steep: true, ..best }
            }
            _ => best,
        }
    }

    fn is_steep(&self, gradient: Vec2) -> bool {
        gradient.length_squared() > self.max_gradient * self.max_gradient
    }

    fn on_face(&self, face: &Face, spot: Vec2, highest: f32) -> Option<Ground> {
        if face.normal.y < WALL_NORMAL_Y || face.bounds.mins.y > highest {
            return None;
        }
        let gradient = -face.normal.xz() / face.normal.y;
        let is_steep = self.is_steep(gradient);
        let nearest = nearest_in_triangle(face.corners.map(Vec3::xz), spot);
        let distance = nearest.distance(spot);
        let height = face.corners[0].y + gradient.dot(nearest - face.corners[0].xz());
        let collider = Some(face.collider);
        if height > highest {
            None
        } else if distance < 1e-4 {
            Some(Ground { height, gradient, is_steep, edge_height: None, below: height, collider, slip: None })
        } else if distance < self.capsule.radius && !is_steep {
            // The foot is a bowl one step deep, so a stair lifts it gradually, and no crack is narrow enough to fall in.
            // The bowl is at least as steep as the face, or a ramp's next triangle would hold the feet above the ramp.
            let share = distance / self.capsule.radius;
            let sink = (self.capsule.lift * share * share).max(distance * gradient.length()) + 1e-4;
            let (edge_height, below) = (Some(height), f32::NEG_INFINITY);
            let slip = (share > FIRM_REACH).then(|| (nearest - spot) * (2.0 * sink / (distance * distance)));
            Some(Ground { height: height - sink, gradient, is_steep, edge_height, below, collider, slip })
        } else {
            None
        }
    }
}

fn nearest_in_triangle([a, b, c]: [Vec2; 3], spot: Vec2) -> Vec2 {
    let edges = [(a, b), (b, c), (c, a)];
    let sides = edges.map(|(from, to)| (to - from).perp_dot(spot - from));
    if sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0) {
        return spot;
    }
    let on_edges = edges.map(|(from, to)| {
        let along = (spot - from).dot(to - from) / (to - from).length_squared();
        from + (to - from) * along.clamp(0.0, 1.0)
    });
    let nearer = |a: Vec2, b: Vec2| if b.distance_squared(spot) < a.distance_squared(spot) { b } else { a };
    on_edges.into_iter().fold(a, nearer)
}
