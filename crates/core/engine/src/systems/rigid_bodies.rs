//! Boxes that tumble. They cost nothing until one is struck, and nothing again once all have come to rest.
//!
//! Those that are near each other and of one party wake together as an island, with a physics world about its own origin.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use holm_protocol::Level;
use holm_sim::{Orientation, Stepper};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};

use crate::Handle;
use crate::state::MapState;

/// Boxes within `ISLAND_METRES` of the first one struck wake with it, and have ground to land on to `GROUND_METRES`.
const ISLAND_METRES: f64 = 30.0;
const GROUND_METRES: f32 = 48.0;
const TERRAIN_CELLS: i32 = 32;
/// A box that has fallen this far below where the island began is left there.
const DEEPEST_METRES: f32 = 25.0;
/// An island is put to sleep this long after the last blow, even if something in it still rocks.
const MOST_RESTLESS_SECONDS: f32 = 15.0;
/// An island is stepped once in this many ticks.
const TICKS_PER_STEP: u32 = 2;

struct Island {
    origin: DVec3,
    world: Box<PhysicsWorld>,
    bodies: Vec<(Handle, RigidBodyHandle)>,
    restless_seconds: f32,
}

#[derive(Default)]
pub(crate) struct RigidBodies {
    /// The size of each box.
    sizes: BTreeMap<Handle, Vec3>,
    islands: Vec<Island>,
    /// Each impulse has the box, the point at which it was struck, and the velocity that it gains.
    impulses: Vec<(Handle, Option<DVec3>, Vec3)>,
}

impl RigidBodies {
    /// Call for every newly spawned entity.
    pub(crate) fn add(&mut self, state: &MapState, handle: Handle) {
        if let Some(size) = state.entities.get(handle).and_then(|entity| state.def.kind(entity.kind).rigid_box) {
            self.sizes.insert(handle, size);
        }
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        self.put_to_sleep(handle);
        self.sizes.remove(&handle);
    }

    /// Takes a box out of its island, as when a script has moved it. It then stays in place until it is struck.
    pub(crate) fn put_to_sleep(&mut self, handle: Handle) {
        if !self.sizes.contains_key(&handle) {
            return;
        }
        for island in &mut self.islands {
            for (_, body) in island.bodies.extract_if(.., |(other, _)| *other == handle) {
                _ = island.world.remove_body(body);
            }
        }
    }

    /// Queues an impulse on an entity if it is a rigid body, and returns whether it is one.
    pub(crate) fn strike(&mut self, handle: Handle, at: Option<DVec3>, velocity: Vec3) -> bool {
        let is_rigid = self.sizes.contains_key(&handle);
        if is_rigid {
            self.impulses.push((handle, at, velocity));
        }
        is_rigid
    }

    pub(crate) fn awake(&self) -> usize {
        self.islands.iter().map(|island| island.bodies.len()).sum()
    }

    pub(crate) fn step(&mut self, state: &mut MapState) {
        for (handle, at, velocity) in std::mem::take(&mut self.impulses) {
            if !self.islands.iter().any(|island| island.body_of(handle).is_some()) {
                self.islands.extend(self.wake_round(handle, state));
            }
            for island in &mut self.islands {
                let Some(body) = island.body_of(handle).and_then(|body| island.world.bodies.get_mut(body)) else {
                    continue;
                };
                let point =
                    at.map_or(body.translation(), |at| (at - island.origin).as_vec3().lerp(body.translation(), 0.6));
                body.apply_impulse_at_point(velocity * body.mass(), point, true);
                island.restless_seconds = MOST_RESTLESS_SECONDS;
            }
        }
        if state.tick.0.is_multiple_of(TICKS_PER_STEP) {
            self.islands.retain_mut(|island| island.step(&self.sizes, state));
        }
    }

    fn wake_round(&self, struck: Handle, state: &MapState) -> Option<Island> {
        let first = state.entities.get(struck)?;
        let (origin, mut world, mut bodies) = (first.body.position, Box::new(PhysicsWorld::new()), Vec::new());
        let triangles = ground_round(origin, &state.def.level);
        let indices =
            (0..triangles.len() as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
        if let Ok(ground) = ColliderBuilder::trimesh(triangles, indices) {
            _ = world.insert_collider(ground.friction(0.8), None);
        }
        for (&handle, size) in &self.sizes {
            let Some(entity) = state.entities.get(handle) else { continue };
            let is_joined = entity.attributes.visibility.party == first.attributes.visibility.party
                && entity.body.position.distance(origin) < ISLAND_METRES
                && self.islands.iter().all(|island| island.body_of(handle).is_none());
            if is_joined {
                let half = *size / 2.0;
                let body = RigidBodyBuilder::dynamic()
                    .translation((entity.body.position - origin).as_vec3() + Vec3::Y * half.y)
                    .rotation(entity.body.orientation.to_quat().to_scaled_axis())
                    .angular_damping(0.4);
                bodies.push((
                    handle,
                    world.insert(body, ColliderBuilder::cuboid(half.x, half.y, half.z).friction(0.6)).0,
                ));
            }
        }
        Some(Island { origin, world, bodies, restless_seconds: 0.0 })
    }
}

impl Island {
    fn body_of(&self, handle: Handle) -> Option<RigidBodyHandle> {
        self.bodies.iter().find(|(other, _)| *other == handle).map(|(_, body)| *body)
    }

    /// Returns whether any box of the island still moves.
    fn step(&mut self, sizes: &BTreeMap<Handle, Vec3>, state: &mut MapState) -> bool {
        let seconds = state.def.level.tick_seconds() * TICKS_PER_STEP as f32;
        (self.world.integration_parameters.dt, self.restless_seconds) = (seconds, self.restless_seconds - seconds);
        self.world.step();
        let is_moving = |(_, body): &(Handle, RigidBodyHandle)| {
            Some(&self.world.bodies[*body]).is_some_and(|it| !it.is_sleeping() && it.translation().y > -DEEPEST_METRES)
        };
        let is_awake = self.restless_seconds > 0.0 && self.bodies.iter().any(is_moving);
        for (handle, body) in &self.bodies {
            let (Some(size), Some(entity)) = (sizes.get(handle), state.entities.get_mut(*handle)) else {
                continue;
            };
            let body = &self.world.bodies[*body];
            let is_lost = body.translation().y <= -DEEPEST_METRES;
            let velocity =
                if is_awake && !is_lost && body.linvel().length() > 0.05 { body.linvel() } else { Vec3::ZERO };
            // The entity's position is straight below the box's centre, and the box rotates about that centre.
            let feet = body.translation() - Vec3::Y * size.y / 2.0;
            entity.body.position = if is_lost { entity.body.position } else { self.origin + feet.as_dvec3() };
            entity.body.orientation = Orientation::from_quat(*body.rotation());
            if is_awake {
                state.entities.publish_move(*handle, velocity);
            } else {
                state.entities.publish_rest(*handle);
            }
            state.moved.push(*handle);
        }
        is_awake
    }
}

/// The corners of the colliders' and the terrain's triangles, relative to `origin`.
fn ground_round(origin: DVec3, level: &Level) -> Vec<Vec3> {
    let mut corners: Vec<Vec3> =
        Stepper::default().triangles(&level.space, origin, Vec3::splat(GROUND_METRES)).flat_map(|(_, it)| it).collect();
    if let Some(terrain) = level.space.terrain() {
        let point = |[x, z]: [i32; 2]| {
            let offset = (glam::IVec2::new(x, z).as_vec2() / TERRAIN_CELLS as f32 * 2.0 - 1.0) * GROUND_METRES;
            let height = terrain.at(glam::DVec2::new(origin.x, origin.z) + offset.as_dvec2()).height;
            Vec3::new(offset.x, height - origin.y as f32, offset.y)
        };
        let cells = (0..TERRAIN_CELLS).flat_map(|x| (0..TERRAIN_CELLS).map(move |z| (x, z)));
        corners
            .extend(cells.flat_map(|(x, z)| {
                [[x, z], [x, z + 1], [x + 1, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(point)
            }));
    }
    corners
}
