//! Holm's shapes as Rapier's.

use glam::Vec3;
use holm_sim::Shape;
use rapier3d::prelude::{ColliderBuilder, SharedShape};

use crate::entity::Entity;
use crate::{MapDef, RigidShape};

/// The shape of a rigid body, about its middle.
pub(super) fn of_body(def: &MapDef, entity: &Entity) -> Option<SharedShape> {
    let (rigid, appearance) = (def.kind(entity.kind).rigid?, &entity.attributes.appearance);
    let half = rigid.size * appearance.scale() / 2.0;
    let is_round = half.x == half.z;
    Some(match rigid.shape {
        RigidShape::Box => SharedShape::cuboid(half.x, half.y, half.z),
        RigidShape::Sphere if is_round && half.x == half.y => SharedShape::ball(half.x),
        RigidShape::Capsule if is_round && half.y > half.x => SharedShape::capsule_y(half.y - half.x, half.x),
        RigidShape::Cylinder if is_round => SharedShape::cylinder(half.y, half.x),
        _ => {
            let solid = def.level.solid_of(entity.kind, appearance)?;
            let hull = scaled(&def.level.shape_of(solid)?, solid.size * appearance.scale());
            hull.unwrap_or_else(|| SharedShape::cuboid(half.x, half.y, half.z))
        }
    })
}

pub(super) fn scaled(shape: &Shape, scale: Vec3) -> Option<SharedShape> {
    let Shape::Mesh(mesh) = shape else {
        return Some(SharedShape::cuboid(scale.x / 2.0, scale.y / 2.0, scale.z / 2.0));
    };
    let corners: Vec<Vec3> = mesh.triangles().as_flattened().iter().map(|corner| *corner * scale).collect();
    if mesh.is_convex() { SharedShape::convex_hull(&corners) } else { triangles(corners) }
}

/// Each three corners are a triangle.
pub(super) fn triangles(corners: Vec<Vec3>) -> Option<SharedShape> {
    let indices = (0..corners.len() as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
    ColliderBuilder::trimesh(corners, indices).ok().map(|builder| builder.shape)
}
