//! Movement and collision. A step gives a new state from a state and an input, bit for bit the same natively and in wasm.
//!
//! Internal to Holm. Nothing here may call `std`'s trigonometry, whose results differ between platforms.

pub mod ballistics;
mod body;
mod collider;
mod controller;
mod controls;
mod movement;
mod orientation;
mod ray;
mod route;
mod space;
mod terrain;

use glam::{DVec3, Vec3};
use parry3d::bounding_volume::Aabb;

pub use body::{Body, Support};
pub use collider::{Collider, ColliderId, Mesh, Placement, Shape};
pub use controller::{
    Anchor, Controller, DRAUGHT, Deck, Drive, FlyState, Hull, Mode, Neighbour, SailState, WalkState, bump,
    swimming_depth,
};
pub use controls::{Angle, Controls};
pub use movement::{Dash, Directions, Movement, limits};
pub use orientation::Orientation;
pub use ray::RayHit;
pub use route::Route;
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
    /// Sets the time, which fixes where moving platforms are for all the calls that follow.
    pub fn set_time(&mut self, seconds: f64) {
        self.nearby.seconds = seconds;
    }

    /// Returns the list of walkers that the next step must make room for. That step clears it.
    pub fn neighbours(&mut self) -> &mut Vec<Neighbour> {
        &mut self.nearby.neighbours
    }

    /// Advances `body` by one fixed step of `seconds`.
    pub fn step(&mut self, space: &Space, movement: &Movement, controls: &Controls, seconds: f32, body: &mut Body) {
        controller::step(controller::Step { space, nearby: &mut self.nearby, movement, seconds }, controls, body);
        self.nearby.neighbours.clear();
    }

    /// Whether a body standing at `feet` would be free of every collider.
    pub fn has_room(&mut self, space: &Space, movement: &Movement, feet: DVec3) -> bool {
        controller::walk::has_room(space, &mut self.nearby, movement, feet)
    }

    /// The first solid thing from `from` along the unit vector `direction`.
    pub fn cast_ray(&mut self, space: &Space, from: DVec3, direction: Vec3, reach: f32) -> Option<RayHit> {
        ray::cast(space, &mut self.nearby, from, direction, reach)
    }

    /// The colliders' triangles that may touch a box about `centre`, relative to it.
    pub fn triangles(
        &mut self,
        space: &Space,
        centre: DVec3,
        half: Vec3,
    ) -> impl Iterator<Item = (ColliderId, [Vec3; 3])> {
        space.gather(&mut self.nearby, centre, &Aabb::new(-half, half));
        self.nearby.faces.iter().map(|face| (face.collider, face.corners))
    }

    /// How far a ball can travel from `from` along the unit vector `direction`, up to `reach`.
    pub fn sweep_ball(&mut self, space: &Space, from: DVec3, direction: Vec3, reach: f32, radius: f32) -> f32 {
        space.sweep_ball(&mut self.nearby, from, direction, reach, radius)
    }
}
