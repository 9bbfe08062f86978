//! The ways off a navigation mesh and back onto it: jumping down from an edge, and climbing a ladder.

use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_sim::{Layer, Movement, Space, Stepper};

use super::tile::{Beyond, Polygon};

const DEEPEST_DROP_METRES: f32 = 6.0;
/// An edge is tried once in this distance.
const DROP_SPACING_METRES: f64 = 3.0;
/// How far beyond a walker's own radius it lands from an edge, or stands from a ladder.
const CLEARANCE_METRES: f32 = 0.45;
/// A ladder's foot must be this near to the mesh.
const FOOT_METRES: f64 = 0.6;

pub(super) fn add_drops(polygons: &mut [Polygon], space: &Space, stepper: &mut Stepper, movement: &Movement) {
    let (reach, lift) = (movement.radius + CLEARANCE_METRES, DVec3::Y * f64::from(movement.step + 0.1));
    for polygon in polygons {
        let mut links = Vec::new();
        for ([from, to], _) in polygon.edges().filter(|(_, beyond)| *beyond == Beyond::Wall) {
            let along = (to - from).as_vec3();
            let (outwards, count) = (
                Vec3::new(-along.z, 0.0, along.x).normalize_or_zero(),
                (from.distance(to) / DROP_SPACING_METRES).ceil(),
            );
            for index in 0..count as usize {
                let start = from.lerp(to, (index as f64 + 0.5) / count);
                let beyond = start + (outwards * reach).as_dvec3();
                if stepper.cast_ray(space, start + lift, outwards, reach + movement.radius).is_some() {
                    continue;
                }
                let ground = stepper.cast_ray(space, beyond + lift, Vec3::NEG_Y, DEEPEST_DROP_METRES + lift.y as f32);
                let end = ground.map(|hit| beyond + lift - DVec3::Y * f64::from(hit.distance));
                let is_drop = |end: &DVec3| start.y - end.y > lift.y && stepper.has_room(space, movement, beyond);
                links.extend(end.filter(is_drop).map(|end| [start, end]));
            }
        }
        polygon.links = links;
    }
}

/// Adds a link up each side of each ladder that stands in a box.
pub(super) fn add_ladders(
    polygons: &mut [Polygon],
    space: &Space,
    stepper: &mut Stepper,
    movement: &Movement,
    bounds: [DVec3; 2],
) {
    let mut ids = Vec::new();
    space.list_colliders(&mut ids, bounds);
    for collider in ids.into_iter().filter_map(|id| space.collider(id)) {
        if collider.motion.is_some()
            || collider.layer != Layer::Fixed
            || !collider.surface.as_ref().is_some_and(|it| it.is_ladder)
        {
            continue;
        }
        let (local, placement) = (collider.shape.bounds(), collider.placement);
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let outwards = (placement.rotation * side).with_y(0.0).normalize_or_zero().as_dvec3();
            let on_face =
                |height: f32| placement.to_world((local.center() + side * local.half_extents()).with_y(height));
            let foot = on_face(local.mins.y) + outwards * f64::from(movement.radius + 0.1);
            let head = on_face(local.maxs.y) - outwards * f64::from(movement.radius + CLEARANCE_METRES);
            // The ladder may reach above the floor that it leads to.
            let Some(floor) = stepper.cast_ray(space, head + DVec3::Y * 0.3, Vec3::NEG_Y, movement.height) else {
                continue;
            };
            let end = head + DVec3::Y * f64::from(0.3 - floor.distance);
            for polygon in polygons.iter_mut() {
                let start = polygon.nearest(foot);
                let is_at_foot =
                    (foot.y - f64::from(movement.step + 0.3)..end.y - f64::from(movement.step)).contains(&start.y);
                let is_near = is_at_foot && start.xz().distance(foot.xz()) < FOOT_METRES;
                let rungs = (0..).map(|metres| start.y + f64::from(metres)).take_while(|height| *height < end.y);
                if is_near && rungs.chain([end.y]).all(|height| stepper.has_room(space, movement, foot.with_y(height)))
                {
                    polygon.links.push([foot.with_y(start.y), end]);
                }
            }
        }
    }
}
