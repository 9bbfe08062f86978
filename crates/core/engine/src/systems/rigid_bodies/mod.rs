//! Rigid bodies, which Rapier simulates. One that sleeps costs nothing, and a map with none has no physics world.

mod ground;
mod joints;
mod pushers;
mod scenery;
mod seams;
mod shapes;
mod zone;

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3};
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

use self::joints::Joints;
pub use self::joints::{Joint, JointEnd, JointKind};
use self::zone::Zone;
use crate::solids::{SpaceChange, audience_of};
use crate::state::MapState;
use crate::{Event, Handle, Refusal};

pub const MAX_BODIES: usize = 10_000;
/// A body joins a zone whose origin is this near, where single precision still tells a quarter of a millimetre.
const ZONE_METRES: f64 = 2000.0;
/// Blocks this near to one that is struck wake with it.
const WAKING_METRES: f32 = 30.0;
const MOST_COLLISIONS_IN_A_TICK: usize = 256;

#[derive(Default)]
pub(crate) struct RigidBodies {
    /// By a number that is never used again.
    zones: BTreeMap<u32, Zone>,
    next_zone: u32,
    members: BTreeMap<Handle, Member>,
    /// Those that join a zone in the next step, by when a script has said who may see them.
    newcomers: BTreeSet<Handle>,
    /// Blocks that are in no zone until they are struck.
    dormant: BTreeSet<Handle>,
    joints: Joints,
    /// The kinds whose collisions a script hears of.
    heard_kinds: BTreeSet<u16>,
}

#[derive(Clone, Copy)]
struct Member {
    zone: u32,
    body: RigidBodyHandle,
}

impl RigidBodies {
    pub(crate) fn len(&self) -> usize {
        self.members.len() + self.newcomers.len()
    }

    pub(crate) fn awake(&self) -> usize {
        self.zones.values().map(|zone| zone.awake.len()).sum()
    }

    pub(crate) fn has_joints(&self) -> bool {
        self.members.keys().any(|handle| !self.joints.of(*handle).is_empty())
    }

    pub(crate) fn contains(&self, handle: Handle) -> bool {
        self.members.contains_key(&handle) || self.newcomers.contains(&handle) || self.dormant.contains(&handle)
    }

    /// Call for every entity that has been spawned or set free.
    pub(crate) fn add(&mut self, state: &MapState, handle: Handle) {
        let Some(rigid) = state.entities.get(handle).and_then(|entity| state.def.kind(entity.kind).rigid) else {
            return;
        };
        // Where other bodies may roll into them, blocks must be there to be met.
        if rigid.is_block && state.def.kinds.iter().all(|kind| kind.rigid.is_none_or(|other| other.is_block)) {
            self.dormant.insert(handle);
        } else {
            self.newcomers.insert(handle);
        }
    }

    /// Takes an entity out of the simulation, and breaks its joints.
    pub(crate) fn remove(&mut self, state: &mut MapState, handle: Handle) {
        self.newcomers.remove(&handle);
        self.dormant.remove(&handle);
        for id in self.joints.of(handle) {
            self.break_joint(state, id);
        }
        if let Some(Member { zone, body }) = self.members.remove(&handle)
            && self.zones.get_mut(&zone).is_some_and(|zone| zone.remove(body))
        {
            self.zones.remove(&zone);
        }
    }

    /// Call after a script has moved, turned or scaled an entity. A body is left at rest, and keeps its joints if it can.
    pub(crate) fn reset(&mut self, state: &mut MapState, handle: Handle) {
        if let Some(member) = self.members.get(&handle).filter(|_| !self.joints.of(handle).is_empty()) {
            self.zones.entry(member.zone).and_modify(|zone| zone.reset(state, handle, member.body));
        } else if self.contains(handle) {
            self.remove(state, handle);
            self.add(state, handle);
        }
    }

    /// Adds a velocity to an entity if it is a rigid body, and returns whether it is one.
    pub(crate) fn strike(&mut self, state: &mut MapState, handle: Handle, at: Option<DVec3>, velocity: Vec3) -> bool {
        let Some((body, origin)) = self.body_mut(state, handle) else { return false };
        let point = at.map_or(body.translation(), |at| (at - origin).as_vec3().lerp(body.translation(), 0.6));
        body.apply_impulse_at_point(velocity * body.mass(), point, true);
        let velocity = body.linvel();
        if let Some(entity) = state.entities.get_mut(handle) {
            entity.body.velocity = velocity;
        }
        true
    }

    pub(crate) fn push(&mut self, state: &MapState, handle: Handle, at: Option<DVec3>, impulse: Vec3) -> Option<()> {
        let (body, origin) = self.body_mut(state, handle)?;
        body.apply_impulse_at_point(impulse, at.map_or(body.center_of_mass(), |at| (at - origin).as_vec3()), true);
        Some(())
    }

    /// Returns the joint's number.
    pub(crate) fn join(&mut self, state: &mut MapState, handle: Handle, joint: &Joint) -> Result<u32, Refusal> {
        self.body_mut(state, handle).ok_or(Refusal::Unfit(
            "only a kind with a `body` can be joined, and not while it is attached or gliding",
        ))?;
        let other = match joint.other {
            JointEnd::Entity(other) => self.body_mut(state, other).is_some().then(|| self.members[&other]),
            JointEnd::Place(_) => None,
        };
        let own = self.members[&handle];
        if other.is_some_and(|other| other.zone != own.zone) {
            return Err(Refusal::Unfit(
                "these two bodies are too far apart to be joined, or are seen by different players",
            ));
        }
        let zone = self.zones.get_mut(&own.zone).ok_or(Refusal::Gone)?;
        self.joints.add(state, (own.zone, zone), (handle, own.body), other.map(|other| other.body), joint)
    }

    pub(crate) fn break_joint(&mut self, state: &mut MapState, id: u32) {
        self.joints.remove(state, &mut self.zones, id);
    }

    pub(crate) fn hear_collisions(&mut self, state: &MapState, kind: u16) {
        if !self.heard_kinds.insert(kind) {
            return;
        }
        for (handle, member) in &self.members {
            if let Some(zone) = self.zones.get_mut(&member.zone)
                && state.entities.get(*handle).is_some_and(|entity| entity.kind == kind)
            {
                zone.hear_collisions(member.body);
            }
        }
    }

    pub(crate) fn note_changes(&mut self, changes: &[SpaceChange]) {
        for zone in self.zones.values_mut() {
            zone.note_changes(changes);
        }
    }

    /// `pushers` are the players and the vehicles.
    pub(crate) fn step(&mut self, state: &mut MapState, pushers: impl Iterator<Item = Handle> + Clone) {
        while let Some(handle) = self.newcomers.pop_first() {
            self.admit(state, handle);
        }
        let mut collisions = Vec::new();
        self.joints.move_anchors(state, &mut self.zones);
        for zone in self.zones.values_mut() {
            for pusher in pushers.clone() {
                pushers::push(zone, state, &self.joints, pusher, &mut collisions);
            }
            zone.step(state, &mut collisions);
        }
        let is_heard = |event: &Event| match event {
            Event::Collided { entity, .. } => {
                state.entities.get(*entity).is_some_and(|it| self.heard_kinds.contains(&it.kind))
            }
            _ => false,
        };
        collisions.retain(is_heard);
        state.events.extend(collisions.into_iter().take(MOST_COLLISIONS_IN_A_TICK));
    }

    /// Returns an entity's body and the origin of its zone, which it first joins if it must. The zone is woken.
    fn body_mut(&mut self, state: &MapState, handle: Handle) -> Option<(&mut RigidBody, DVec3)> {
        if self.dormant.contains(&handle) {
            let near = state.entities.near(state.entities.spot(handle), WAKING_METRES);
            let audience = audience_of(state.entities.get(handle)?.attributes.visibility);
            for block in near.filter(|other| audience_of(other.attributes.visibility) == audience) {
                if self.dormant.remove(&block.handle) {
                    self.admit(state, block.handle);
                }
            }
        } else if self.newcomers.remove(&handle) {
            self.admit(state, handle);
        }
        let member = self.members.get(&handle)?;
        let zone = self.zones.get_mut(&member.zone)?;
        zone.is_awake = true;
        Some((zone.world.bodies.get_mut(member.body)?, zone.origin))
    }

    fn admit(&mut self, state: &MapState, handle: Handle) {
        let Some(entity) = state.entities.get(handle) else { return };
        let (position, audience) = (entity.body.position, audience_of(entity.attributes.visibility));
        let is_fit = |zone: &Zone| zone.audience == audience && zone.origin.distance(position) < ZONE_METRES;
        let id = self.zones.iter().find(|(_, zone)| is_fit(zone)).map_or(self.next_zone, |(id, _)| *id);
        self.next_zone += u32::from(id == self.next_zone);
        let zone = self.zones.entry(id).or_insert_with(|| Zone::new(state, position, audience));
        if let Some(body) = zone.add(state, entity) {
            if self.heard_kinds.contains(&entity.kind) {
                zone.hear_collisions(body);
            }
            self.members.insert(handle, Member { zone: id, body });
        }
    }
}
