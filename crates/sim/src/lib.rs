//! Movement and collision: state plus input gives state, bit for bit the same natively and in wasm.
//!
//! Internal to Holm. Nothing here may call `std`'s trigonometry, whose results differ between platforms.

mod body;
mod collider;
mod controls;
mod movement;
mod space;
mod terrain;
mod walk;

pub use body::{Anchor, Body, Mode, Support};
pub use collider::{Collider, ColliderId, Mesh, Placement, Shape};
pub use controls::{Angle, Controls};
pub use movement::{Directions, Movement};
pub use space::Space;
pub use terrain::{Terrain, TerrainPoint};

/// No position is further than this from the origin on any axis, in metres.
pub const WORLD_LIMIT: f64 = 200_000.0;

/// Advances bodies. It holds only scratch memory, so one serves any number of bodies.
#[derive(Default)]
pub struct Stepper {
    nearby: space::Nearby,
}

impl Stepper {
    /// Advances `body` by one fixed step of `seconds`.
    pub fn step(&mut self, space: &Space, movement: &Movement, controls: &Controls, seconds: f32, body: &mut Body) {
        if let Some(anchor) = body.anchor
            && let Some(carrier) = space.collider(anchor.carrier)
        {
            body.position = carrier.placement.to_world(anchor.offset);
        }
        match body.mode {
            Mode::Walking => walk::step(space, &mut self.nearby, movement, controls, seconds, body),
        }
    }

    /// Whether a body standing at `feet` would be free of every collider.
    pub fn has_room(&mut self, space: &Space, movement: &Movement, feet: glam::DVec3) -> bool {
        walk::has_room(space, &mut self.nearby, movement, feet)
    }

    /// How far a ball can travel from `from` along the unit vector `direction`, up to `reach`.
    pub fn sweep_ball(
        &mut self,
        space: &Space,
        from: glam::DVec3,
        direction: glam::Vec3,
        reach: f32,
        radius: f32,
    ) -> f32 {
        space.sweep_ball(&mut self.nearby, from, direction, reach, radius)
    }
}
