//! One physics world, for the bodies that are near one origin and are seen by the same players.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use glam::{DVec3, Mat3, Vec3, Vec3Swizzles};
use holm_sim::{Aabb, ColliderId, Orientation, Support};
use rapier3d::prelude::{
    ActiveEvents, CoefficientCombineRule, ColliderBuilder, ColliderSet, CollisionEvent, ContactPair, EventHandler,
    LockedAxes, NarrowPhase, PhysicsWorld, Pose, QueryFilter, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    RigidBodySet, SoftBodySet, SoftBodyTearEvent,
};

use super::ground::Ground;
use super::scenery::Scenery;
use super::seams::Seams;
use super::shapes;
use crate::entity::Entity;
use crate::solids::SpaceChange;
use crate::state::MapState;
use crate::{Event, Handle, RigidDef};

const GRAVITY: f32 = 9.8;
/// A gentler meeting is not reported, and a slower body is sent as being at rest.
const SLOWEST_COLLISION: f32 = 0.5;
const SLOWEST_SENT: f32 = 0.03;
/// The share of its speed that a body under water loses each second.
const WATER_DRAG: f32 = 2.5;
/// How fast a belt brings a body up to its speed, in m/s².
const BELT_GRIP: f32 = 8.0;
/// Scenery is loaded this far beyond a body's own way, since a blow can turn it in the middle of a step.
const SCENERY_MARGIN_METRES: f32 = 4.0;
/// A block that tumbles is slowed this much, so that it soon lies still.
const BLOCK_SPIN_DRAG: f32 = 0.4;

pub(super) struct Zone {
    pub(super) origin: DVec3,
    pub(super) audience: u64,
    pub(super) world: Box<PhysicsWorld>,
    /// Whether it must be stepped even if no body was awake after the last step.
    pub(super) is_awake: bool,
    pub(super) awake: Vec<RigidBodyHandle>,
    /// The entities that have been kicked in this tick, of which viewers are told at once.
    pub(super) kicked: Vec<Handle>,
    scenery: Scenery,
    /// The water that is gliding, in which no body may sleep.
    moving_pools: BTreeSet<ColliderId>,
    /// By the index of a body's handle. A step reads these for every awake body, and its entity's attributes are slow to reach.
    measures: Vec<Measures>,
    body_count: usize,
}

#[derive(Clone, Copy, Default)]
struct Measures {
    size: Vec3,
    pivot: Vec3,
    can_float: bool,
}

/// The user data of a body or a collider, which names its entity.
pub(super) fn tag_of(handle: Option<Handle>) -> u128 {
    handle.map_or(0, |handle| u128::from(handle.to_bits()) + 1)
}

pub(super) fn entity_of(tag: u128) -> Option<Handle> {
    Some(Handle::from_bits(tag.checked_sub(1)? as u64))
}

impl Zone {
    pub(super) fn new(state: &MapState, near: DVec3, audience: u64) -> Self {
        let (mut world, origin) = (Box::new(PhysicsWorld::new()), near.round());
        (world.gravity, world.integration_parameters.dt) = (Vec3::NEG_Y * GRAVITY, state.def.level.tick_seconds());
        world.broad_phase.adaptive_change_detection_margin = true;
        if let Some(terrain) = state.def.level.space.shared_terrain() {
            world.narrow_phase = NarrowPhase::with_query_dispatcher(Ground { terrain, origin });
        }
        let scenery = Scenery::new(&mut world, &state.def.level.space, origin, audience);
        Self {
            origin,
            audience,
            world,
            is_awake: true,
            awake: Vec::new(),
            kicked: Vec::new(),
            scenery,
            moving_pools: BTreeSet::new(),
            measures: Vec::new(),
            body_count: 0,
        }
    }

    pub(super) fn add(&mut self, state: &MapState, entity: &Entity) -> Option<RigidBodyHandle> {
        let (rigid, tag) = (state.def.kind(entity.kind).rigid?, tag_of(Some(entity.handle)));
        let plane = LockedAxes::TRANSLATION_LOCKED_Z | LockedAxes::ROTATION_LOCKED_X | LockedAxes::ROTATION_LOCKED_Y;
        let body = RigidBodyBuilder::dynamic()
            .pose(self.pose_of(state, entity))
            .gravity_scale(rigid.gravity / GRAVITY)
            .linear_damping(rigid.drag)
            .angular_damping(if rigid.is_block { BLOCK_SPIN_DRAG } else { rigid.drag })
            .locked_axes(if state.def.level.space.is_side_view() { plane } else { LockedAxes::empty() })
            .ccd_enabled(true)
            .user_data(tag);
        let collider = ColliderBuilder::new(shapes::of_body(&state.def, entity)?)
            .mass(rigid.mass)
            .friction(rigid.friction)
            .restitution(rigid.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .user_data(tag);
        let (body, _) = self.world.insert(body, collider);
        (self.is_awake, self.body_count) = (true, self.body_count + 1);
        self.awake.push(body);
        self.measure(state, entity, body);
        Some(body)
    }

    fn measure(&mut self, state: &MapState, entity: &Entity, body: RigidBodyHandle) {
        let (Some(rigid), appearance) = (state.def.kind(entity.kind).rigid, &entity.attributes.appearance) else {
            return;
        };
        self.measures.resize_with(self.measures.len().max(index_of(body) + 1), Measures::default);
        self.measures[index_of(body)] = Measures {
            size: rigid.size * appearance.scale(),
            pivot: state.def.level.pivot_of(entity.kind, appearance),
            can_float: rigid.buoyancy > 0.0,
        };
    }

    /// Returns whether the zone is now empty.
    pub(super) fn remove(&mut self, body: RigidBodyHandle) -> bool {
        self.world.remove_body(body);
        (self.is_awake, self.body_count) = (true, self.body_count - 1);
        self.body_count == 0
    }

    /// Puts a body where its entity is, at rest and at its entity's size.
    pub(super) fn reset(&mut self, state: &MapState, handle: Handle, body: RigidBodyHandle) {
        let Some(entity) = state.entities.get(handle) else { return };
        let (pose, rigid) = (self.pose_of(state, entity), &mut self.world.bodies[body]);
        rigid.set_position(pose, true);
        rigid.set_linvel(Vec3::ZERO, true);
        rigid.set_angvel(Vec3::ZERO, true);
        if let Some(shape) = shapes::of_body(&state.def, entity) {
            self.world.colliders[rigid.colliders()[0]].set_shape(shape);
        }
        self.measure(state, entity, body);
        self.is_awake = true;
    }

    pub(super) fn hear_collisions(&mut self, body: RigidBodyHandle) {
        self.world.colliders[self.world.bodies[body].colliders()[0]].set_active_events(ActiveEvents::COLLISION_EVENTS);
    }

    /// The bodies that may touch a box in the map's space, as of the last step.
    pub(super) fn bodies_in(&self, [low, high]: [DVec3; 2]) -> Vec<RigidBodyHandle> {
        let region = Aabb::new((low - self.origin).as_vec3(), (high - self.origin).as_vec3());
        let found = self.world.intersect_aabb_conservative(region, QueryFilter::only_dynamic());
        found.filter_map(|(_, collider)| collider.parent()).collect()
    }

    pub(super) fn note_changes(&mut self, changes: &[SpaceChange]) {
        for change in changes {
            self.scenery.note_change(&mut self.world, change);
            self.wake(change.bounds);
            if change.is_water && !change.is_still {
                self.moving_pools.insert(change.id);
            }
        }
    }

    fn wake(&mut self, [low, high]: [DVec3; 2]) {
        for body in self.bodies_in([low - 0.1, high + 0.1]) {
            self.world.wake_up(body, true);
            self.is_awake = true;
            self.awake.push(body);
        }
    }

    pub(super) fn step(&mut self, state: &mut MapState, collisions: &mut Vec<Event>) {
        for id in std::mem::take(&mut self.moving_pools) {
            if let Some(pool) = state.def.level.space.collider(id).filter(|pool| pool.motion.is_some()) {
                self.wake(pool.bounds());
                self.moving_pools.insert(id);
            }
        }
        if !self.is_awake && self.awake.is_empty() && self.scenery.moving.is_empty() {
            return;
        }
        let (seconds, mut before) = (state.def.level.tick_seconds(), std::mem::take(&mut self.awake));
        before.sort_unstable_by_key(|body| body.into_raw_parts());
        before.dedup();
        for &handle in &before {
            let Some(body) = self.world.bodies.get(handle) else { continue };
            let Measures { size, can_float, .. } = self.measures[index_of(handle)];
            let centre = self.origin + body.translation().as_dvec3();
            let reach = size.length() / 2.0 + body.linvel().length() * seconds * 2.0 + SCENERY_MARGIN_METRES;
            self.scenery.load(&mut self.world, state, centre, reach.into());
            if can_float && state.def.level.space.has_water() {
                self.float(state, handle, size);
            }
        }
        self.apply_scenery(state);

        let listener = Listener { origin: self.origin, events: Mutex::new(collisions) };
        let seams = Seams { space: &state.def.level.space, origin: self.origin, audience: self.audience };
        self.world.step_with_events(&seams, &listener);
        self.is_awake = false;
        self.awake.extend(
            self.world.active_bodies().filter(|(_, it)| it.is_dynamic() && !it.is_sleeping()).map(|(it, _)| it),
        );
        before.extend(&self.awake);
        before.sort_unstable_by_key(|body| body.into_raw_parts());
        before.dedup();
        for body in before {
            self.publish(state, body);
        }
        self.kicked.clear();
    }

    /// Moves the copies of moving colliders, and has belts and trampolines act on the bodies that touch them.
    fn apply_scenery(&mut self, state: &MapState) {
        let space = &state.def.level.space;
        for (id, body) in &self.scenery.moving {
            if let Some(collider) = space.collider(*id) {
                self.world.bodies[*body]
                    .set_next_kinematic_position(self.scenery.pose_of(collider.placement_at(state.seconds())));
            }
        }
        for (id, &copy) in &self.scenery.active_surfaces {
            let Some((collider, surface)) = space.collider(*id).and_then(|it| Some((it, it.surface.as_deref()?)))
            else {
                continue;
            };
            let pairs = self.world.narrow_phase.contact_pairs_with(copy).filter(|pair| pair.has_any_active_contact());
            for pair in pairs {
                let other = if pair.collider1 == copy { pair.collider2 } else { pair.collider1 };
                let body = self.world.colliders.get(other).and_then(|it| self.world.bodies.get_mut(it.parent()?));
                let Some(body) = body.filter(|body| body.is_dynamic()) else { continue };
                let mut velocity = body.linvel();
                if surface.conveyor != 0.0 {
                    let belt = collider.belt_velocity(state.seconds()).with_y(velocity.y);
                    velocity = velocity.move_towards(belt, BELT_GRIP * state.def.level.tick_seconds());
                }
                if surface.bounce > 0.0 {
                    velocity.y = surface.bounce_speed(GRAVITY * body.gravity_scale());
                }
                body.set_linvel(velocity, true);
            }
        }
    }

    /// Lifts each eighth of a body by how much of it is under water, which also lays a plank flat.
    fn float(&mut self, state: &mut MapState, handle: RigidBodyHandle, size: Vec3) {
        let (body, seconds) = (&mut self.world.bodies[handle], state.def.level.tick_seconds());
        let Some((_, rigid)) = def_of(state, body) else { return };
        let centre = self.origin + body.translation().as_dvec3();
        let Some(level) = state.stepper.water_level(&state.def.level.space, centre, size.length() / 2.0) else {
            return;
        };
        let (surface, mut submerged) = ((level - self.origin.y) as f32, 0.0);
        let thickness = (Mat3::from_quat(*body.rotation()).abs() * size).y.min(size.max_element()) / 2.0;
        for corner in 0..8 {
            let side = Vec3::from([0, 1, 2].map(|bit| (corner >> bit & 1) as f32 - 0.5));
            let point = body.position().transform_point(side * size / 2.0);
            let share = ((surface - point.y) / thickness + 0.5).clamp(0.0, 1.0) / 8.0;
            body.apply_impulse_at_point(
                Vec3::Y * (rigid.gravity * rigid.buoyancy * rigid.mass * share * seconds),
                point,
                false,
            );
            submerged += share;
        }
        let kept = 1.0 / (1.0 + WATER_DRAG * (2.0 * submerged).min(1.0) * seconds);
        body.set_linvel(body.linvel() * kept, false);
        body.set_angvel(body.angvel() * kept, false);
    }

    /// Copies a body's motion to its entity, and tells viewers of it.
    fn publish(&mut self, state: &mut MapState, handle: RigidBodyHandle) {
        let Some(body) = self.world.bodies.get_mut(handle) else { return };
        let Some(entity) = entity_of(body.user_data).and_then(|it| state.entities.get_mut(it)) else { return };
        let (level, mut centre) = (&state.def.level, self.origin + body.translation().as_dvec3());
        let pivot = self.measures[index_of(handle)].pivot;
        // A terrain has only a top, so a body that has been put or pressed under it is brought back.
        let terrain = level.space.terrain().filter(|terrain| centre.xz().abs().cmple(terrain.half_size()).all());
        if let Some(ground) = terrain.map(|it| f64::from(it.at(centre.xz()).height)).filter(|ground| centre.y < *ground)
        {
            centre.y = ground + f64::from(pivot.y);
            body.set_translation((centre - self.origin).as_vec3(), true);
            body.set_linvel(body.linvel().with_y(0.0), true);
        }
        let is_moving = !body.is_sleeping() && body.linvel().length() > SLOWEST_SENT;
        let velocity = if is_moving { body.linvel() } else { Vec3::ZERO };
        let fall = (entity.body.velocity.y - velocity.y) / level.tick_seconds();
        let is_falling = is_moving && (fall - entity.movement.gravity).abs() < entity.movement.gravity * 0.4;
        entity.body.support = if is_falling { Support::Air } else { Support::Collider };
        (entity.body.position, entity.body.velocity) = (centre - pivot.as_dvec3(), velocity);
        if level.kinds[usize::from(entity.kind)].rolling_radius.is_none() {
            entity.body.orientation = Orientation::from_quat(*body.rotation());
        }
        let handle = entity.handle;
        if body.is_sleeping() {
            state.entities.publish_rest(handle);
        } else if self.kicked.contains(&handle) {
            state.entities.publish_blow(handle, velocity);
        } else {
            state.entities.publish_move(handle, velocity);
        }
        state.moved.push(handle);
    }

    pub(super) fn pose_of(&self, state: &MapState, entity: &Entity) -> Pose {
        let pivot = state.def.level.pivot_of(entity.kind, &entity.attributes.appearance);
        Pose::from_parts((entity.body.position - self.origin).as_vec3() + pivot, entity.body.orientation.to_quat())
    }
}

fn index_of(body: RigidBodyHandle) -> usize {
    body.into_raw_parts().0 as usize
}

pub(super) fn def_of<'a>(state: &'a MapState, body: &RigidBody) -> Option<(&'a Entity, RigidDef)> {
    let entity = state.entities.get(entity_of(body.user_data)?)?;
    Some((entity, state.def.kind(entity.kind).rigid?))
}

/// Turns the contacts that begin in a step into events, one for each of the two that is a rigid body.
struct Listener<'a> {
    origin: DVec3,
    events: Mutex<&'a mut Vec<Event>>,
}

impl EventHandler for Listener<'_> {
    fn handle_collision_event(
        &self,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        event: CollisionEvent,
        pair: Option<&ContactPair>,
    ) {
        let Some(pair) = pair.filter(|_| event.started()) else { return };
        let Some((manifold, contact)) = pair.find_deepest_contact() else { return };
        let sides = [&colliders[pair.collider1], &colliders[pair.collider2]];
        let point = sides[0].position().transform_point(contact.local_p1);
        let parents = sides.map(|side| side.parent().map(|body| &bodies[body]));
        let [first, second] = parents.map(|body| body.map_or(Vec3::ZERO, |body| body.velocity_at_point(point)));
        let (speed, point) = ((first - second).dot(manifold.data.normal).abs(), self.origin + point.as_dvec3());
        for own in (0..2).filter(|own| speed >= SLOWEST_COLLISION && parents[*own].is_some_and(RigidBody::is_dynamic)) {
            let event = |entity| Event::Collided { entity, other: entity_of(sides[1 - own].user_data), point, speed };
            self.events
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend(entity_of(sides[own].user_data).map(event));
        }
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
