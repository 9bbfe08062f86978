//! Where a box comes to rest, and whether it has room there.

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::details::intersection_test_aabb_triangle;
use parry3d::shape::Triangle;

use crate::space::Nearby;
use crate::{Angle, Layer, Space, ray};

/// Things may overlap by this much, so that two can stand flush with each other.
const SLACK_METRES: f32 = 0.02;
/// The ground under a box may be this much higher or lower than under its middle.
const UNEVEN_METRES: f32 = 0.25;
/// Whatever rises less than this from the floor, such as a threshold, is not in the way.
const FLOOR_METRES: f32 = 0.06;
const LONGEST_DROP_METRES: f32 = 50.0;
/// A box must be supported this far out towards each of its corners.
const SUPPORTED_SHARE: f32 = 0.8;

/// Returns the place of the middle of the box's base, on whatever is under `point`, and whether the box fits there.
pub(crate) fn place_box(space: &Space, nearby: &mut Nearby, point: DVec3, size: Vec3, yaw: Angle) -> (DVec3, bool) {
    let Some(drop) = drop_from(space, nearby, point, LONGEST_DROP_METRES) else { return (point, false) };
    let base = point - DVec3::Y * f64::from(drop);
    let depth = if space.is_side_view() { 0.0 } else { 1.0 };
    let is_supported = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].into_iter().all(|(x, z)| {
        let corner = base + yaw.turn(Vec3::new(x, 0.0, z * depth) * size * SUPPORTED_SHARE / 2.0).as_dvec3();
        let is_on_map =
            corner.x.abs() <= space.half_size().x && (depth == 0.0 || corner.z.abs() <= space.half_size().y);
        is_on_map && drop_from(space, nearby, corner, UNEVEN_METRES).is_some()
    });
    (base, is_supported && is_empty(space, nearby, base, size, yaw))
}

/// How far below a point the ground is, which is negative if it is a little above.
fn drop_from(space: &Space, nearby: &mut Nearby, point: DVec3, most: f32) -> Option<f32> {
    let from = point + DVec3::Y * f64::from(UNEVEN_METRES);
    let hit = ray::cast(space, nearby, Layer::Fixed, from, Vec3::NEG_Y, UNEVEN_METRES + most)?;
    (hit.distance > 0.0).then_some(hit.distance - UNEVEN_METRES)
}

fn is_empty(space: &Space, nearby: &mut Nearby, base: DVec3, size: Vec3, yaw: Angle) -> bool {
    let half = (size / 2.0 - SLACK_METRES).max(Vec3::splat(0.001));
    let floor = FLOOR_METRES.min(size.y / 2.0);
    let inside = Aabb::new((-half).with_y(floor), half.with_y((size.y - SLACK_METRES).max(floor + 0.001)));
    let across = half.with_y(0.0).length();
    space.gather(
        nearby,
        Layer::Loose,
        base,
        &Aabb::new(Vec3::new(-across, 0.0, -across), Vec3::new(across, size.y, across)),
    );
    let (back, middle) = (Angle(0).minus(yaw), base + inside.center().as_dvec3());
    let is_cut = nearby.faces.iter().any(|face| {
        intersection_test_aabb_triangle(&inside, &Triangle::from(face.corners.map(|corner| back.turn(corner))))
    });
    !is_cut
        && !nearby.colliders.iter().any(|id| space.collider(*id).is_some_and(|it| it.contains(nearby.seconds, middle)))
}
