//! Rays against everything solid.

use glam::{DVec3, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Triangle;

use crate::space::Nearby;
use crate::{ColliderId, Layer, Space};

/// A long ray is cast in stretches, or the box around it would gather half the map.
const STRETCH_METRES: f32 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    pub distance: f32,
    /// The normal of the surface, on the side that faces the ray.
    pub normal: Vec3,
    /// None for the terrain.
    pub collider: Option<ColliderId>,
    /// Whether it met the back of a mesh's triangle.
    pub is_from_behind: bool,
}

pub(crate) fn cast(
    space: &Space,
    nearby: &mut Nearby,
    last_layer: Layer,
    from: DVec3,
    direction: Vec3,
    reach: f32,
) -> Option<RayHit> {
    let on_terrain = space.terrain().and_then(|terrain| {
        let distance = terrain.sweep_ball(from, direction, reach, 0.0);
        let rise = terrain.at((from + (direction * distance).as_dvec3()).xz()).gradient;
        let normal = Vec3::new(-rise.x, 1.0, -rise.y).normalize();
        (distance < reach).then_some(RayHit { distance, normal, collider: None, is_from_behind: false })
    });
    let reach = on_terrain.map_or(reach, |hit| hit.distance);
    let stretches = (0..).map(|index| index as f32 * STRETCH_METRES).take_while(|start| *start < reach);
    let mut on_colliders = stretches.filter_map(|start| {
        let length = STRETCH_METRES.min(reach - start);
        let region = Aabb::from_points([Vec3::ZERO, direction * length]).loosened(0.01);
        space.gather(nearby, last_layer, from + (direction * start).as_dvec3(), &region);
        let hits = nearby.faces.iter().filter_map(|face| {
            let distance =
                Triangle::from(face.corners).cast_local_ray(&Ray::new(Vec3::ZERO, direction), length, true)?;
            let [a, b, c] = face.corners;
            Some(RayHit {
                distance: start + distance,
                normal: face.normal * -face.normal.dot(direction).signum(),
                collider: Some(face.collider),
                is_from_behind: (b - a).cross(c - a).dot(direction) > 0.0,
            })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    });
    on_colliders.next().or(on_terrain)
}
