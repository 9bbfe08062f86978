//! Movement and collision. A step gives a new state from a state and an input, bit for bit the same natively and in wasm.
//!
//! Internal to Holm. Nothing here may call `std`'s trigonometry, whose results differ between platforms.

pub mod ballistics;
mod body;
mod broad_phase;
mod collider;
mod controller;
mod controls;
mod course;
mod fitting;
mod light_body;
mod mesh;
mod movement;
mod orientation;
mod ray;
mod route;
mod space;
mod surface;
mod terrain;

use glam::{DVec3, Vec3};
pub use parry3d::bounding_volume::Aabb;

pub use body::{Body, Support};
pub use collider::{Collider, ColliderId, Layer, Motion, Placement, Shape};
pub use controller::{
    Anchor, Chassis, Controller, DRAUGHT, Deck, Drive, FlyState, Hull, Mode, Neighbour, SailState, WalkState,
    WheelsState, bump, swimming_depth,
};
pub use controls::{Angle, Controls};
pub use course::{Course, Track, degrees_of, rotation_of};
pub use light_body::LightBody;
pub use mesh::Mesh;
pub use movement::{Dash, Directions, Movement, limits};
pub use orientation::Orientation;
pub use ray::RayHit;
pub use route::{Route, Swing};
pub use space::{Filter, Space};
pub use surface::Surface;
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

    /// Says which entities' colliders are there for all the calls that follow.
    pub fn set_filter(&mut self, filter: Filter) {
        self.nearby.filter = filter;
    }

    /// Returns whether anything since the last call has come near an entity's collider.
    pub fn take_has_met_entity(&mut self) -> bool {
        std::mem::take(&mut self.nearby.has_met_entity)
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

    /// Lowers an upright box onto whatever is under a point. Returns the middle of its base, and whether it fits there.
    pub fn place_box(&mut self, space: &Space, point: DVec3, size: Vec3, yaw: Angle) -> (DVec3, bool) {
        fitting::place_box(space, &mut self.nearby, point, size, yaw)
    }

    /// The first fixed thing from `from` along the unit vector `direction`.
    pub fn cast_ray(&mut self, space: &Space, from: DVec3, direction: Vec3, reach: f32) -> Option<RayHit> {
        ray::cast(space, &mut self.nearby, Layer::Fixed, from, direction, reach)
    }

    /// Whether something fixed stands between two points. Ledges, the terrain and whatever holds `to` do not count.
    pub fn is_walled_off(&mut self, space: &Space, from: DVec3, to: DVec3) -> bool {
        let (direction, length) = (from - to).as_vec3().normalize_and_length();
        let hit = self.cast_ray(space, to, direction, length).filter(|hit| !hit.is_from_behind && hit.distance > 0.01);
        hit.and_then(|hit| space.collider(hit.collider?)).is_some_and(|collider| !collider.is_ledge)
    }

    /// Like [`Self::cast_ray`], but it meets all that a walker does.
    pub fn cast_ray_at_all(&mut self, space: &Space, from: DVec3, direction: Vec3, reach: f32) -> Option<RayHit> {
        ray::cast(space, &mut self.nearby, Layer::Loose, from, direction, reach)
    }

    /// Lists the entities' colliders, passable ones too, that are within `margin` of a body.
    pub fn list_touched(
        &mut self,
        space: &Space,
        movement: &Movement,
        body: &Body,
        margin: f32,
        touched: &mut Vec<ColliderId>,
    ) {
        touched.clear();
        if movement.half_axis() == 0.0 {
            return controller::walk::list_touched(space, &mut self.nearby, movement, body.position, margin, touched);
        }
        for disc in controller::outline::discs(movement, body.yaw()) {
            let feet = body.position + DVec3::new(disc.x.into(), 0.0, disc.y.into());
            controller::walk::list_touched(space, &mut self.nearby, movement, feet, margin, touched);
        }
    }

    /// Returns the height of the sea or of a pool at a point, if it is above the point or at most `margin` below it.
    pub fn water_level(&mut self, space: &Space, point: DVec3, margin: f32) -> Option<f64> {
        space.water_level(&mut self.nearby, point, margin.into())
    }

    /// Forecasts one step of a light body.
    pub fn step_light_body(
        &mut self,
        space: &Space,
        body: &LightBody,
        seconds: f32,
        centre: &mut DVec3,
        velocity: &mut Vec3,
    ) {
        body.step(space, &mut self.nearby, seconds, centre, velocity);
    }

    /// The colliders' triangles that may touch a box about `centre`, relative to it.
    pub fn triangles(
        &mut self,
        space: &Space,
        last_layer: Layer,
        centre: DVec3,
        half: Vec3,
    ) -> impl Iterator<Item = (ColliderId, [Vec3; 3])> {
        space.gather(&mut self.nearby, last_layer, centre, &Aabb::new(-half, half));
        self.nearby.faces.iter().map(|face| (face.collider, face.corners))
    }

    /// How far a ball can travel from `from` along the unit vector `direction`, up to `reach`.
    pub fn sweep_ball(&mut self, space: &Space, from: DVec3, direction: Vec3, reach: f32, radius: f32) -> f32 {
        space.sweep_ball(&mut self.nearby, from, direction, reach, radius)
    }
}
