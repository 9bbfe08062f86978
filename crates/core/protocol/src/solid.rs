//! The colliders of entities. Server and client make each from what is replicated, so that they have the very same one.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use holm_sim::{
    Angle, Body, Collider, ColliderId, Layer, Motion, Movement, Orientation, Placement, Shape, Surface, bump,
};
use serde::{Deserialize, Serialize};

use crate::{Appearance, EntityId, Key, Level, Stance, Tick};

/// The shape of a kind, or of one piece of named scenery.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolidData {
    /// An index into the level's meshes, or none for a box.
    pub mesh: Option<u32>,
    /// What the shape is scaled by, and where its origin is in the entity's space.
    pub size: Vec3,
    pub centre: Vec3,
    /// A rigid body turns about its centre, which stays straight above its position.
    pub turns_about_centre: bool,
    pub surface: Option<Surface>,
    pub layer: Layer,
}

impl EntityId {
    pub fn collider(self) -> ColliderId {
        ColliderId::of_entity(self.0)
    }
}

impl Level {
    pub fn solid_of(&self, kind: u16, appearance: &Appearance) -> Option<&SolidData> {
        match appearance.part {
            Some(part) => self.parts.get(part as usize),
            None => self.kinds[usize::from(kind)].solid.as_ref(),
        }
    }

    /// Returns `None` if the solid's mesh has no triangles.
    pub fn shape_of(&self, solid: &SolidData) -> Option<Shape> {
        solid.mesh.map_or(Some(Shape::Box), |mesh| self.meshes.get(mesh as usize)?.clone().map(Shape::Mesh))
    }

    /// The size of the box that an entity of this kind fills, before it is scaled.
    pub fn size_of(&self, kind: u16) -> Vec3 {
        let data = &self.kinds[usize::from(kind)];
        let of_solid = data.solid.and_then(|solid| Some(self.shape_of(&solid)?.bounds().extents() * solid.size));
        of_solid.unwrap_or(Vec3::new(
            2.0 * data.movement.radius,
            data.movement.height,
            2.0 * data.movement.half_length(),
        ))
    }

    /// The point that an entity turns about, from its position.
    pub fn pivot_of(&self, kind: u16, appearance: &Appearance) -> Vec3 {
        let solid = self.solid_of(kind, appearance).filter(|solid| solid.turns_about_centre);
        solid.map_or(Vec3::ZERO, |solid| solid.centre * appearance.scale())
    }

    /// Returns an entity's collider, if it has one now. `key` is its newest.
    pub fn collider_of(&self, kind: u16, appearance: &Appearance, key: &Key) -> Option<Collider> {
        let solid = self.solid_of(kind, appearance).filter(|_| self.kinds[usize::from(kind)].light.is_none())?;
        let (size, centre, tick_rate) =
            (solid.size * appearance.scale(), solid.centre * appearance.scale(), self.tick_rate);
        let (placement, motion) = match appearance.course.as_deref() {
            Some(course) if course.is_still() => (course.at(0.0, tick_rate).holding(centre, size), None),
            Some(course) => {
                let placement = Placement { scale: size, ..Placement::at(DVec3::ZERO) };
                (placement, Some(Motion::Course { course: course.clone(), centre, tick_rate }))
            }
            None if key.stance == Stance::Aboard => return None,
            None => {
                let body = self.body_at(key, key.tick, 0.0);
                let rotation = body.orientation.to_quat();
                let position =
                    body.position + if solid.turns_about_centre { centre } else { rotation * centre }.as_dvec3();
                let drift = Motion::Drift { since: key.tick.0, velocity: body.velocity, tick_rate };
                (Placement { position, rotation, scale: size }, (body.velocity != Vec3::ZERO).then_some(drift))
            }
        };
        let layer = if appearance.is_passable { Layer::Passable } else { solid.layer };
        let collider =
            Collider { motion: motion.map(Arc::new), layer, ..Collider::fixed(self.shape_of(solid)?, placement) };
        let is_off = |surface: &Surface| surface.is_water && appearance.is_passable;
        Some(collider.with_surface(solid.surface.filter(|surface| !is_off(surface))))
    }

    /// The position, velocity and orientation that a key gives at a tick.
    pub fn body_at(&self, key: &Key, tick: Tick, gravity: f32) -> Body {
        let (mut position, velocity) =
            key.extrapolate(f64::from(tick.since(key.tick)) / f64::from(self.tick_rate), gravity);
        if let Some(terrain) = self.space.terrain().filter(|_| key.stance == Stance::Terrain) {
            position.y = terrain.at(position.xz()).height.into();
        }
        let [yaw, pitch, roll] = [key.pose.yaw, key.pose.tilt[0], key.pose.tilt[1]].map(Angle::from_coarse);
        Body { orientation: Orientation { yaw, pitch, roll }, velocity, ..Body::at(position) }
    }

    /// Gives a wheeled vehicle the blows of the others that it overlaps before its step at `tick`. Returns whether there are any.
    ///
    /// The server also uses keys, not true positions. So a client predicts a bump exactly unless the other changes course.
    pub fn bump_by_keys(
        &self,
        (own_id, body, movement): (EntityId, &mut Body, &Movement),
        tick: Tick,
        others: impl Iterator<Item = (EntityId, u16, Key)>,
    ) -> bool {
        let near = others.filter(|(id, ..)| *id != own_id).filter_map(|(id, kind, key)| {
            let theirs = &self.kinds[usize::from(kind)].movement;
            let other = self.body_at(&key, tick.plus(-1), theirs.gravity);
            let reach = movement.half_length() + theirs.half_length();
            (other.position.xz().distance(body.position.xz()) <= reach.into()).then_some((id, other, theirs))
        });
        let mut near: Vec<_> = near.collect();
        near.sort_unstable_by_key(|(id, ..)| *id);
        let mut is_bumped = false;
        for (id, other, theirs) in near {
            is_bumped |= bump((body, movement), (&other, theirs), if own_id < id { Vec2::X } else { Vec2::NEG_X });
        }
        is_bumped
    }
}
