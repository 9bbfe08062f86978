//! Keeps bodies from tripping on the seams between boxes that lie flush with each other.

use glam::{DVec3, Vec3};
use holm_sim::Space;
use rapier3d::prelude::{ContactModificationContext, PhysicsHooks};

/// A gap or a step smaller than this is a seam.
const SEAM_METRES: f32 = 0.01;

pub(super) struct Seams<'a> {
    pub(super) space: &'a Space,
    pub(super) origin: DVec3,
    pub(super) audience: u64,
}

impl PhysicsHooks for Seams<'_> {
    /// Drops a contact with a side of a fixed box if another solid covers that side. The other solid then bears the body.
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let is_first = context.rigid_body1.is_none();
        let fixed = &context.colliders[if is_first { context.collider1 } else { context.collider2 }];
        let (Some(cuboid), Some(contacts)) = (fixed.shape().as_cuboid(), context.rigid_mut()) else { return };
        let (pose, outwards) = (fixed.position(), if is_first { *contacts.normal } else { -*contacts.normal });
        let (half, normal) = (cuboid.half_extents, pose.rotation.inverse() * outwards);
        if outwards.y > 0.9999 {
            return;
        }
        let inner = (half - SEAM_METRES).max(Vec3::ZERO);
        let is_covered = |point: Vec3| {
            let local = pose.inverse_transform_point(point).clamp(-inner, inner);
            (0..3).filter(|axis| normal[*axis].abs() > 0.01).any(|axis| {
                let mut beyond = local;
                beyond[axis] = (half[axis] + SEAM_METRES).copysign(normal[axis]);
                self.space.is_filled(self.origin + pose.transform_point(beyond).as_dvec3(), self.audience)
            })
        };
        if contacts.solver_contacts.iter().all(|it| is_covered(if is_first { it.anchor1 } else { it.anchor2 })) {
            contacts.solver_contacts.clear();
        }
    }
}
