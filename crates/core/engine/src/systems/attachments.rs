//! Entities that are fixed to others.
//!
//! A fixture on something that has a course shares that course, so it stays solid and is predicted. Anything else is sent in its
//! parent's space, as a rider is, and has no collider meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Quat, Vec3};
use holm_protocol::Appearance;
use holm_sim::{Body, Controller, Course, Orientation, Support};

use super::courses::Courses;
use crate::entity::{Entity, Parent};
use crate::state::MapState;
use crate::{Handle, MapDef};

/// The most links from an entity up to the one that is attached to nothing.
pub(crate) const MOST_DEPTH: usize = 4;

#[derive(Default)]
pub(crate) struct Attachments {
    /// By child.
    links: BTreeMap<Handle, Link>,
    /// Each parent with each of its children.
    children: BTreeSet<(Handle, Handle)>,
    /// The children that do not share a course, and so must be moved in every tick.
    carried: BTreeSet<Handle>,
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) parent: Handle,
    pub(crate) offset: Vec3,
    pub(crate) rotation: Quat,
}

impl Attachments {
    pub(crate) fn link_of(&self, child: Handle) -> Option<Link> {
        self.links.get(&child).copied()
    }

    pub(crate) fn parent_of(&self, child: Handle) -> Option<Handle> {
        self.links.get(&child).map(|link| link.parent)
    }

    /// Starts with the entity itself.
    pub(crate) fn ancestors(&self, handle: Handle) -> impl Iterator<Item = Handle> {
        std::iter::successors(Some(handle), |child| self.parent_of(*child))
    }

    pub(crate) fn children_of(&self, parent: Handle) -> impl Iterator<Item = Handle> {
        let after = self.children.range((parent, Handle::from_bits(0))..);
        after.take_while(move |(other, _)| *other == parent).map(|(_, child)| *child)
    }

    /// The most links from an entity down to anything that hangs on it.
    pub(crate) fn height_of(&self, parent: Handle) -> usize {
        self.children_of(parent).map(|child| 1 + self.height_of(child)).max().unwrap_or(0)
    }

    /// How far from an entity's origin the things that hang on it may reach.
    pub(crate) fn reach_of(&self, state: &MapState, parent: Handle) -> f32 {
        let own = state.def.level.space.collider(parent.id.collider()).map_or(0.0, |collider| {
            let bounds = collider.shape.bounds();
            (bounds.extents() * collider.placement.scale).length()
        });
        self.children_of(parent)
            .map(|child| self.links[&child].offset.length() + self.reach_of(state, child))
            .fold(own, f32::max)
    }

    pub(crate) fn attach(&mut self, state: &mut MapState, courses: &mut Courses, child: Handle, link: Link) {
        self.links.insert(child, link);
        self.children.insert((link.parent, child));
        self.refresh(state, courses, child);
    }

    /// The caller gives it a body or a course of its own.
    pub(crate) fn detach(&mut self, state: &mut MapState, child: Handle) {
        let Some(link) = self.links.remove(&child) else { return };
        self.children.remove(&(link.parent, child));
        self.carried.remove(&child);
        if let Some(entity) = state.entities.get_mut(child) {
            entity.parent = None;
        }
        state.entities.change_appearance(child, Appearance::stand_up);
    }

    /// Call after an entity has been given another course, or has been teleported.
    pub(crate) fn refresh_children(&mut self, state: &mut MapState, courses: &mut Courses, parent: Handle) {
        for child in self.children_of(parent).collect::<Vec<_>>() {
            self.refresh(state, courses, child);
        }
    }

    pub(crate) fn step(&mut self, state: &mut MapState) {
        for &child in &self.carried {
            // One whose parent is carried too is moved after that parent.
            if self.parent_of(child).is_none_or(|parent| !self.carried.contains(&parent)) {
                self.carry(state, child);
            }
        }
    }

    fn carry(&self, state: &mut MapState, child: Handle) {
        let origin = state.entities.get(self.links[&child].parent).map(|parent| origin_of(&state.def, parent));
        let (Some(origin), Some(entity)) = (origin, state.entities.get_mut(child)) else { return };
        let before = entity.body.position;
        entity.set_local_body(entity.local_body(), &origin);
        if entity.body.position != before {
            state.entities.relocate(child);
            state.moved.push(child);
        }
        for grandchild in self.children_of(child) {
            self.carry(state, grandchild);
        }
    }

    fn refresh(&mut self, state: &mut MapState, courses: &mut Courses, child: Handle) {
        let Link { parent, offset, rotation } = self.links[&child];
        let is_fixture = |handle| state.entities.get(handle).is_some_and(|it| state.def.kind(it.kind).is_fixture);
        let shared = state.entities.get(parent).and_then(|it| it.attributes.appearance.course.as_deref());
        let shared = shared.filter(|_| is_fixture(parent) && is_fixture(child)).map(|course| {
            let (shift, turn) = course.offset.as_deref().copied().unwrap_or_default();
            Course { offset: Some(Box::new((shift + turn * offset, (turn * rotation).normalize()))), ..course.clone() }
        });
        let Some(entity) = state.entities.get_mut(child) else { return };
        entity.body =
            Body { velocity: Vec3::ZERO, support: Support::Collider, controller: Controller::Passive, ..entity.body };
        if shared.is_some() {
            entity.parent = None;
            self.carried.remove(&child);
            courses.set(state, child, shared);
        } else {
            let (position, orientation) = (offset.as_dvec3(), Orientation::from_quat(rotation));
            entity.parent = Some(Parent { carrier: parent, station: None, position, orientation }.into());
            courses.set(state, child, None);
            state.entities.change_appearance(child, |appearance| appearance.carrier = Some(parent.id));
            if self.carried.insert(child) {
                state.entities.publish_jump(child);
            }
        }
        self.refresh_children(state, courses, child);
        if self.carried.contains(&child) {
            self.carry(state, child);
        }
    }
}

/// The body whose space is an entity's own. For one that turns about its middle, that has moved as it has turned.
pub(crate) fn origin_of(def: &MapDef, entity: &Entity) -> Body {
    let pivot = def.level.pivot_of(entity.kind, &entity.attributes.appearance);
    Body { position: entity.body.position + (pivot - entity.body.orientation.rotate(pivot)).as_dvec3(), ..entity.body }
}
