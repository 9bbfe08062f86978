//! Blocks that tumble. They cost nothing until one is struck, and nothing again once all have come to rest.
//!
//! Blocks that are near each other and of one party are a heap, with a physics world about its own origin.

use std::collections::BTreeMap;

use glam::{DVec3, EulerRot, Quat, Vec3};
use holm_protocol::{Level, Tick};
use holm_sim::{Angle, Controls, Stepper};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};

use crate::Handle;
use crate::entities::Entities;

/// From the block that was struck first: the blocks that wake with it, and the ground that they can land on.
const HEAP_METRES: f64 = 30.0;
const GROUND_METRES: f32 = 48.0;
const TERRAIN_CELLS: i32 = 32;
/// A block that has fallen this far below where the heap began is left there.
const DEEPEST_METRES: f32 = 25.0;
/// A heap is put to sleep this long after the last blow, even if something in it still rocks.
const MOST_RESTLESS_SECONDS: f32 = 15.0;
/// It is stepped once in this many ticks.
const TICKS_PER_STEP: u32 = 2;

struct Block {
    handle: Handle,
    size: Vec3,
    /// None until it has first been in a heap.
    rotation: Option<Quat>,
}

struct Heap {
    origin: DVec3,
    world: Box<PhysicsWorld>,
    bodies: Vec<(Handle, RigidBodyHandle)>,
    restless_seconds: f32,
}

#[derive(Default)]
pub(crate) struct Rubble {
    /// By slot.
    blocks: BTreeMap<u32, Block>,
    heaps: Vec<Heap>,
    /// Each as its block, where it was struck, and the velocity that it takes.
    blows: Vec<(Handle, Option<DVec3>, Vec3)>,
}

impl Rubble {
    pub(crate) fn add(&mut self, handle: Handle, size: Vec3) {
        self.blocks.insert(handle.slot, Block { handle, size, rotation: None });
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        if self.blocks.remove(&handle.slot).is_some() {
            self.take_from_heap(handle);
        }
    }

    /// For one that a script has moved.
    pub(crate) fn put(&mut self, handle: Handle) {
        if let Some(block) = self.blocks.get_mut(&handle.slot) {
            block.rotation = None;
            self.take_from_heap(handle);
        }
    }

    /// Returns whether it is a block.
    pub(crate) fn strike(&mut self, handle: Handle, at: Option<DVec3>, velocity: Vec3) -> bool {
        self.blocks.contains_key(&handle.slot).then(|| self.blows.push((handle, at, velocity))).is_some()
    }

    pub(crate) fn awake(&self) -> usize {
        self.heaps.iter().map(|heap| heap.bodies.len()).sum()
    }

    pub(crate) fn step(&mut self, level: &Level, entities: &mut Entities, tick: Tick, moved: &mut Vec<Handle>) {
        for (handle, at, velocity) in std::mem::take(&mut self.blows) {
            if !self.heaps.iter().any(|heap| heap.body_of(handle).is_some()) {
                self.heaps.extend(self.wake_round(handle, level, entities));
            }
            for heap in &mut self.heaps {
                let Some(body) = heap.body_of(handle).and_then(|body| heap.world.bodies.get_mut(body)) else {
                    continue;
                };
                let point =
                    at.map_or(body.translation(), |at| (at - heap.origin).as_vec3().lerp(body.translation(), 0.6));
                body.apply_impulse_at_point(velocity * body.mass(), point, true);
                heap.restless_seconds = MOST_RESTLESS_SECONDS;
            }
        }
        if tick.0.is_multiple_of(TICKS_PER_STEP) {
            let blocks = &mut self.blocks;
            self.heaps.retain_mut(|heap| {
                heap.step(blocks, entities, (tick, level.tick_seconds() * TICKS_PER_STEP as f32), moved)
            });
        }
    }

    fn take_from_heap(&mut self, handle: Handle) {
        for heap in &mut self.heaps {
            for (_, body) in heap.bodies.extract_if(.., |(other, _)| *other == handle) {
                _ = heap.world.remove_body(body);
            }
        }
    }

    fn wake_round(&self, struck: Handle, level: &Level, entities: &Entities) -> Option<Heap> {
        let first = entities.get(struck)?;
        let (origin, mut world, mut bodies) = (first.body.position, Box::new(PhysicsWorld::new()), Vec::new());
        let triangles = ground_round(origin, level);
        let indices =
            (0..triangles.len() as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
        if let Ok(ground) = ColliderBuilder::trimesh(triangles, indices) {
            _ = world.insert_collider(ground.friction(0.8), None);
        }
        for block in
            self.blocks.values().filter(|block| self.heaps.iter().all(|heap| heap.body_of(block.handle).is_none()))
        {
            let is_in_heap = |it: &&crate::entities::Entity| {
                it.details.party == first.details.party && it.body.position.distance(origin) < HEAP_METRES
            };
            let Some(entity) = entities.get(block.handle).filter(is_in_heap) else { continue };
            let (half, rotation) =
                (block.size / 2.0, block.rotation.unwrap_or(Quat::from_rotation_y(entity.controls.yaw.radians())));
            let body = RigidBodyBuilder::dynamic()
                .translation((entity.body.position - origin).as_vec3() + Vec3::Y * half.y)
                .rotation(rotation.to_scaled_axis());
            bodies.push((
                block.handle,
                world
                    .insert(body.angular_damping(0.4), ColliderBuilder::cuboid(half.x, half.y, half.z).friction(0.6))
                    .0,
            ));
        }
        Some(Heap { origin, world, bodies, restless_seconds: 0.0 })
    }
}

impl Heap {
    fn body_of(&self, handle: Handle) -> Option<RigidBodyHandle> {
        self.bodies.iter().find(|(other, _)| *other == handle).map(|(_, body)| *body)
    }

    /// Returns whether any of it still moves.
    fn step(
        &mut self,
        blocks: &mut BTreeMap<u32, Block>,
        entities: &mut Entities,
        (tick, seconds): (Tick, f32),
        moved: &mut Vec<Handle>,
    ) -> bool {
        (self.world.integration_parameters.dt, self.restless_seconds) = (seconds, self.restless_seconds - seconds);
        self.world.step();
        let is_moving = |(_, body): &(Handle, RigidBodyHandle)| {
            Some(&self.world.bodies[*body]).is_some_and(|it| !it.is_sleeping() && it.translation().y > -DEEPEST_METRES)
        };
        let is_awake = self.restless_seconds > 0.0 && self.bodies.iter().any(is_moving);
        for (handle, body) in &self.bodies {
            let (Some(block), Some(entity)) = (blocks.get_mut(&handle.slot), entities.get_mut(*handle)) else {
                continue;
            };
            let body = &self.world.bodies[*body];
            let is_lost = body.translation().y <= -DEEPEST_METRES;
            let velocity =
                if is_awake && !is_lost && body.linvel().length() > 0.05 { body.linvel() } else { Vec3::ZERO };
            // Its place is straight below its middle, and it turns about that middle.
            let feet = body.translation() - Vec3::Y * block.size.y / 2.0;
            entity.body.position = if is_lost { entity.body.position } else { self.origin + feet.as_dvec3() };
            let (yaw, pitch, roll) = block.rotation.insert(*body.rotation()).to_euler(EulerRot::YXZ);
            let [head_pitch, head_yaw] =
                [pitch, roll].map(|angle| (Angle::from_radians(angle).0.wrapping_add(128) >> 8) as i8);
            entity.controls = Controls { yaw: Angle::from_radians(yaw), head_pitch, head_yaw, ..Controls::default() };
            if is_awake {
                entities.moved(handle.slot, tick, velocity)
            } else {
                entities.halt(handle.slot, tick)
            }
            moved.push(*handle);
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
