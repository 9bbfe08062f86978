//! The part of a walker that meets walls and ceilings. It floats one step above the feet, so stairs never touch it.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::query::PointQueryWithLocation;
use parry3d::query::details::closest_points_segment_segment_with_locations_nD as closest_on_segments;
use parry3d::shape::{Segment, Triangle, TrianglePointLocation};

use crate::space::Face;
use crate::{ColliderId, Movement};

/// Shallower overlaps than this are left alone, or rounding would keep a resting body astir.
const SLOP: f32 = 0.0005;
const MOST_PUSHES: usize = 6;

pub(super) struct Capsule {
    pub(super) radius: f32,
    /// The gap between the feet and the capsule, which is the highest step that can be climbed.
    pub(super) lift: f32,
    /// The heights of the ends of its axis above the feet.
    axis: [f32; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Push {
    /// Keeps the height, so that walking into a slope or an edge never climbs it.
    Sideways,
    AnyWay,
}

struct Contact {
    normal: Vec3,
    depth: f32,
    is_edge: bool,
}

impl Capsule {
    pub(super) fn of(movement: &Movement) -> Self {
        let radius = movement.radius;
        // With less lift, the rounded end would scrape on slopes that the feet can climb.
        let clear_of_slopes = radius * ((1.0 + movement.max_gradient * movement.max_gradient).sqrt() - 1.0);
        let lift = movement.step.max(clear_of_slopes);
        Self { radius, lift, axis: [lift + radius, (movement.height - radius).max(lift + radius)] }
    }

    pub(super) fn top(&self) -> f32 {
        self.axis[1] + self.radius
    }

    pub(super) fn middle(&self) -> f32 {
        (self.axis[0] + self.axis[1]) / 2.0
    }

    pub(super) fn touches(&self, faces: &[Face], feet: Vec3) -> bool {
        self.deepest_contact(faces, feet).is_some_and(|contact| contact.depth > 4.0 * SLOP)
    }

    /// The first collider that it touches, among the faces that `counts` accepts.
    pub(super) fn obstacle(&self, faces: &[Face], feet: Vec3, counts: impl Fn(&Face) -> bool) -> Option<ColliderId> {
        let mut faces = faces.iter().filter(|face| counts(face));
        faces.find(|face| self.touches(std::slice::from_ref(face), feet)).map(|face| face.collider)
    }

    /// Moves `feet` out of the faces and tells `on_push` each direction. Returns whether it found a free place.
    pub(super) fn push_out(&self, faces: &[Face], feet: &mut Vec3, push: Push, mut on_push: impl FnMut(Vec3)) -> bool {
        let mut previous = Vec3::ZERO;
        for _ in 0..MOST_PUSHES {
            let Some(contact) = self.deepest_contact(faces, *feet) else { return true };
            let (direction, distance) = match push {
                Push::AnyWay => (contact.normal, contact.depth),
                Push::Sideways => self.sideways(&contact),
            };
            // In a narrow corner, pushing straight out of one side would push into the other.
            let along_previous = direction - previous * direction.dot(previous).min(0.0);
            let shift = along_previous * (distance / along_previous.length_squared());
            if !shift.is_finite() || shift.length() > self.radius {
                return false;
            }
            *feet += shift;
            previous = direction;
            on_push(direction);
        }
        !self.touches(faces, *feet)
    }

    fn sideways(&self, contact: &Contact) -> (Vec3, f32) {
        let flat = contact.normal.with_y(0.0);
        let flatness = flat.length();
        let distance = if contact.is_edge {
            let gap = self.radius - contact.depth;
            let rise = gap * contact.normal.y;
            (self.radius * self.radius - rise * rise).max(0.0).sqrt() - gap * flatness
        } else {
            contact.depth / flatness
        };
        (flat / flatness, distance)
    }

    fn deepest_contact(&self, faces: &[Face], feet: Vec3) -> Option<Contact> {
        let ends = self.axis.map(|height| feet + Vec3::Y * height);
        let bounds = Aabb::new(ends[0], ends[1]).loosened(self.radius);
        let mut deepest = None;
        let mut nearest = self.radius - SLOP;
        for face in faces {
            let [low, high] = ends.map(|end| face.normal.dot(end - face.corners[0]));
            if low >= nearest || high <= -nearest || !face.bounds.intersects(&bounds) {
                continue;
            }
            let (gap, is_edge) = gap_from(face, ends);
            let distance = gap.length();
            if distance < nearest {
                nearest = distance;
                let normal = gap.try_normalize().unwrap_or(face.normal);
                deepest = Some(Contact { normal, depth: self.radius - distance, is_edge });
            }
        }
        deepest
    }
}

/// The shortest vector from a face to a segment that does not pierce it, and whether it starts on the face's rim.
pub(super) fn gap_from(face: &Face, ends: [Vec3; 2]) -> (Vec3, bool) {
    let triangle = Triangle::from(face.corners);
    let axis = Segment::new(ends[0], ends[1]);
    let to_ends = ends.map(|end| {
        let (projection, location) = triangle.project_local_point_and_get_location(end, false);
        match location {
            // Taken from the plane, since the projection's rounding on a large triangle would tilt the normal.
            TrianglePointLocation::OnFace(..) => (face.normal * face.normal.dot(end - face.corners[0]), false),
            _ => (end - projection.point, true),
        }
    });
    let from_edges = triangle.edges().map(|edge| {
        let (on_axis, on_edge) = closest_on_segments((&axis.a, &axis.b), (&edge.a, &edge.b));
        (axis.point_at(&on_axis) - edge.point_at(&on_edge), true)
    });
    let shorter = |a: (Vec3, bool), b: (Vec3, bool)| if b.0.length_squared() < a.0.length_squared() { b } else { a };
    from_edges.into_iter().fold(shorter(to_ends[0], to_ends[1]), shorter)
}
