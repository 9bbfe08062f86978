//! One entity: what any system may need to know of it.

use glam::{DVec3, IVec3};
use holm_protocol::{Appearance, EntityId, FieldValue, Key, Pose, Range, Stance, Station, Tick, Worn};
use holm_replication::{Observer, Tracks, Visibility};
use holm_sim::{Angle, Body, Controller, Controls, Mode, Movement, Orientation, Support};

use crate::Region;

/// Refers to one entity. It never comes to refer to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Handle {
    pub(crate) slot: u32,
    pub(crate) id: EntityId,
}

impl Handle {
    pub fn new(slot: u32, id: EntityId) -> Self {
        Self { slot, id }
    }

    /// A small number that no other entity in the map has at the same time.
    pub fn index(self) -> usize {
        self.slot as usize
    }

    pub fn id(self) -> EntityId {
        self.id
    }

    /// The result is below 2⁴⁸, so a script can hold it as a number.
    pub fn to_bits(self) -> u64 {
        u64::from(self.id.0) << 16 | u64::from(self.slot)
    }

    pub const fn from_bits(bits: u64) -> Self {
        Self { slot: (bits & 0xffff) as u32, id: EntityId((bits >> 16) as u32) }
    }
}

pub(crate) struct Entity {
    pub(crate) handle: Handle,
    pub(crate) kind: u16,
    pub(crate) is_player: bool,
    pub(crate) is_touchable: bool,
    /// Whether it may have a collider.
    pub(crate) is_solid: bool,
    /// The body's position and orientation are in the world's space, even while the entity has a parent.
    pub(crate) body: Body,
    /// While the entity has a parent, the yaw of the controls is in the parent's space.
    pub(crate) controls: Controls,
    /// Where its head looks or its turret points, as [`Pose::aim`] has it.
    pub(crate) aim: [i8; 2],
    pub(crate) movement: Movement,
    pub(crate) parent: Option<Box<Parent>>,
    pub(crate) attributes: Box<Attributes>,
    /// The count of teleports, as in [`Key::warps`].
    pub(crate) warps: u8,
    pub(crate) tracks: Tracks,
}

/// What an entity rides or is attached to, and its place in that carrier's space.
pub(crate) struct Parent {
    pub(crate) carrier: Handle,
    /// What is only attached has no station.
    pub(crate) station: Option<Station>,
    pub(crate) position: DVec3,
    pub(crate) orientation: Orientation,
}

/// The data that a step does not need. It is boxed, so that the data which a step does need stays compact.
pub(crate) struct Attributes {
    pub(crate) name: String,
    pub(crate) tags: Vec<String>,
    /// These three are replicated, so they are changed only through [`crate::entities::Entities`].
    pub(crate) visibility: Visibility,
    pub(crate) appearance: Appearance,
    pub(crate) fields: Vec<FieldValue>,
    /// For a player, the items that viewers have been told of. A change waits until the player's data is saved.
    pub(crate) published_worn: Option<Vec<Worn>>,
    pub(crate) home: Region,
    /// The player whose controls move the entity, and whose client predicts it.
    pub(crate) driver: Option<Handle>,
    /// Whether an AI steers it and fires its guns.
    pub(crate) is_autonomous: bool,
    pub(crate) is_frozen: bool,
    pub(crate) is_departing: bool,
}

impl Entity {
    pub(crate) fn is_dead(&self) -> bool {
        self.attributes.appearance.health.is_some_and(|health| health.left <= 0.0)
    }

    /// Gives it a new body at rest, which faces as its controls do.
    pub(crate) fn restart_at(&mut self, position: DVec3) {
        self.body = Body { is_held: self.body.is_held, ..Body::new(&self.movement, position, &self.controls) };
    }

    /// Whether a glide, a parent or a flight has taken it from its own way of moving.
    pub(crate) fn is_suspended(&self) -> bool {
        self.body.controller == Controller::Passive && self.movement.mode != Mode::Passive
    }

    pub(crate) fn is_visible_to(&self, other: &Self) -> bool {
        let observer = Observer { id: other.handle.id, party: other.attributes.visibility.party };
        self.attributes.visibility.is_visible_to(observer)
    }

    /// Call after a change to whether the entity is frozen, departing or dead, each of which makes it ignore its controls.
    pub(crate) fn update_hold(&mut self) {
        self.body.is_held = self.attributes.is_frozen || self.attributes.is_departing || self.is_dead();
    }

    /// Returns the angle to add to a yaw to convert it from the space of the controls to the world's.
    pub(crate) fn parent_yaw(&self) -> Angle {
        self.parent.as_ref().map_or(Angle(0), |parent| self.body.yaw().minus(parent.orientation.yaw))
    }

    /// Its body as it is stepped and sent, which is in its parent's space if it has one.
    #[inline]
    pub(crate) fn local_body(&self) -> Body {
        match &self.parent {
            Some(parent) => Body { position: parent.position, orientation: parent.orientation, ..self.body },
            None => self.body,
        }
    }

    /// Sets the body from `local`, which is in the parent's space. `carrier` is the parent's body.
    pub(crate) fn set_local_body(&mut self, local: Body, carrier: &Body) {
        let position = carrier.to_world(local.position.as_vec3());
        self.body = Body { position, orientation: carrier.orientation.compose(local.orientation), ..local };
        if let Some(parent) = &mut self.parent {
            (parent.position, parent.orientation) = (local.position, local.orientation);
        }
    }

    /// Returns the entity's key for this tick. Without a velocity, the key stands still, even in the air.
    #[inline]
    pub(crate) fn key(&self, tick: Tick, velocity: Option<DVec3>) -> Key {
        let (stance, position, orientation) = match (&self.parent, self.body.support) {
            (Some(parent), _) => (Stance::Aboard, parent.position, parent.orientation),
            (None, Support::Terrain) => (Stance::Terrain, self.body.position, self.body.orientation),
            (None, Support::Air) if velocity.is_some() => (Stance::Air, self.body.position, self.body.orientation),
            (None, _) => (Stance::Ground, self.body.position, self.body.orientation),
        };
        let axes = IVec3::new(1, i32::from(stance != Stance::Terrain), 1);
        Key {
            tick,
            position: Key::quantise(position) * axes,
            velocity: Key::quantise(velocity.unwrap_or_default()) * axes,
            pose: Pose::new(orientation, self.aim, self.body.controller.drive()),
            stance,
            range: Range::Near,
            warps: self.warps,
        }
    }
}
