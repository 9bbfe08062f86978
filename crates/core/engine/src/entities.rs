//! Stores the entities of a map in slots, and keeps the frame that viewers read in step with them.

use glam::{DVec3, IVec3, Vec2, Vec3, Vec3Swizzles};
use holm_protocol::{Appearance, EntityId, Field, FieldValue, Identity, MAX_ENTITIES, Range, Worn};
use holm_replication::{Audience, Frame, Grid, Motion, Part, Tracks, Visibility};
use holm_sim::{Body, Controls};
use rustc_hash::FxHashSet;

use crate::entity::{Attributes, Entity};
use crate::labels::LabelIndex;
use crate::{FieldDef, Handle, MapDef, Region};

/// Players are looked for over longer distances than other things.
const PLAYER_CELL_METRES: f32 = 64.0;
const TOUCH_CELL_METRES: f32 = 16.0;
const REKEY_SECONDS: f32 = holm_sim::Motion::DRIFT_SECONDS / 2.0;

pub(crate) struct NewEntity {
    pub(crate) kind: u16,
    pub(crate) name: String,
    /// Those besides its kind's.
    pub(crate) tags: Vec<String>,
    pub(crate) home: Region,
    pub(crate) position: DVec3,
    pub(crate) controls: Controls,
}

pub(crate) struct Entities {
    slots: Vec<Option<Entity>>,
    free: Vec<u32>,
    next_id: u32,
    pub(crate) frame: Frame,
    players: Grid,
    touchables: Grid,
    touchable_count: usize,
    /// Players' names are not listed, or a player could pose as a door.
    pub(crate) names: LabelIndex,
    pub(crate) tags: LabelIndex,
    /// The slots of the players who only watch. Nothing in the map notices them.
    pub(crate) spectators: FxHashSet<u32>,
    /// The entities whose colliders must be made again.
    pub(crate) changed_solids: Vec<Handle>,
}

impl Entities {
    /// Ids count from the frame's tick.
    pub(crate) fn new(frame: Frame) -> Self {
        let (players, touchables) = (Grid::new(PLAYER_CELL_METRES), Grid::new(TOUCH_CELL_METRES));
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            next_id: frame.tick.0,
            frame,
            players,
            touchables,
            touchable_count: 0,
            names: LabelIndex::default(),
            tags: LabelIndex::default(),
            spectators: FxHashSet::default(),
            changed_solids: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub(crate) fn has_touchables(&self) -> bool {
        self.touchable_count > 0
    }

    #[inline]
    pub(crate) fn is_spectator(&self, slot: u32) -> bool {
        !self.spectators.is_empty() && self.spectators.contains(&slot)
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&Entity> {
        self.slots.get(handle.index())?.as_ref().filter(|entity| entity.handle == handle)
    }

    /// Like [`Self::get`], but it gives no spectator.
    #[inline]
    pub(crate) fn present(&self, handle: Handle) -> Option<&Entity> {
        self.get(handle).filter(|_| !self.is_spectator(handle.slot))
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut Entity> {
        self.slots.get_mut(handle.index())?.as_mut().filter(|entity| entity.handle == handle)
    }

    pub(crate) fn in_slot(&self, slot: u32) -> Option<&Entity> {
        self.slots[slot as usize].as_ref()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entity> {
        self.slots.iter().flatten()
    }

    /// Returns an entity's X and Z from the frame, which is quicker to reach than its body.
    pub(crate) fn spot(&self, handle: Handle) -> Vec2 {
        self.frame.spot(handle.slot)
    }

    /// Returns the slots of the entities, or only the players, whose centres are within `radius` of a spot in X and Z.
    pub(crate) fn slots_near(&self, spot: Vec2, radius: f32, are_players: bool) -> impl Iterator<Item = u32> {
        let grid = if are_players { &self.players } else { self.frame.grid() };
        grid.around(spot, radius).filter(move |slot| self.frame.spot(*slot).distance_squared(spot) <= radius * radius)
    }

    /// Whether an entity moves in the space of `base`, however indirectly.
    pub(crate) fn is_borne_by(&self, handle: Handle, base: Handle) -> bool {
        let below = |handle: &Handle| Some(self.get(*handle)?.parent.as_ref()?.carrier);
        std::iter::successors(below(&handle), below).any(|other| other == base)
    }

    pub(crate) fn near(&self, spot: Vec2, radius: f32) -> impl Iterator<Item = &Entity> {
        self.slots_near(spot, radius, false).filter_map(|slot| self.in_slot(slot))
    }

    pub(crate) fn is_any_player_near(&self, spot: Vec2, radius: f32) -> bool {
        self.slots_near(spot, radius, true).next().is_some()
    }

    /// Returns every touchable entity within `radius`, and possibly some beyond it.
    pub(crate) fn touchables_around(&self, spot: Vec2, radius: f32) -> impl Iterator<Item = &Entity> {
        self.touchables.around(spot, radius).filter_map(|slot| self.in_slot(slot))
    }

    /// Returns `None` if the map holds all that it can.
    pub(crate) fn add(&mut self, def: &MapDef, new: NewEntity) -> Option<Handle> {
        if self.free.is_empty() && self.slots.len() < MAX_ENTITIES {
            self.free.push(self.slots.len() as u32);
            self.slots.push(None);
        }
        let handle = Handle { slot: self.free.pop()?, id: EntityId(self.next_id) };
        self.next_id = self.next_id.wrapping_add(1);
        let NewEntity { kind, name, mut tags, home, position, controls } = new;
        let (kind_def, movement, is_player) = (def.kind(kind), def.shared_kind(kind).movement, kind == def.player_kind);
        let visibility = Visibility { owner: is_player.then_some(handle.id), ..Visibility::default() };
        let (identity, spot) = (Identity { id: handle.id, kind, name }, position.xz().as_vec2());
        self.frame.insert(handle.slot, spot, &identity, visibility, kind_def.is_fixture);
        tags.extend(kind_def.tags.iter().cloned());
        for tag in &tags {
            self.tags.insert(tag, handle);
        }
        if !is_player && !identity.name.is_empty() {
            self.names.insert(&identity.name, handle);
        }
        let attributes = Attributes {
            name: identity.name,
            tags,
            visibility,
            appearance: Appearance::default(),
            fields: kind_def.fields.iter().map(|field| field.default.clone()).collect(),
            published_worn: is_player.then(|| kind_def.appearance.worn.clone()),
            home,
            driver: None,
            is_autonomous: kind_def.is_autonomous,
            is_frozen: false,
            is_departing: false,
        };
        describe_fields(&mut self.frame, handle, &kind_def.fields, &attributes.fields, &Audience::ALL);
        let is_touchable = kind_def.is_touchable && !is_player;
        self.slots[handle.index()] = Some(Entity {
            handle,
            kind,
            is_player,
            is_touchable,
            is_solid: kind_def.is_fixture
                || (def.shared_kind(kind).solid.is_some() && def.shared_kind(kind).light.is_none()),
            body: Body::new(&movement, position, &controls),
            controls,
            aim: [0; 2],
            movement,
            parent: None,
            attributes: Box::new(attributes),
            warps: 0,
            tracks: Tracks::NEW,
        });
        if is_player {
            self.players.insert(handle.slot, spot);
        } else if is_touchable {
            self.touchables.insert(handle.slot, spot);
            self.touchable_count += 1;
        }
        self.change_appearance(handle, |appearance| appearance.clone_from(&kind_def.appearance));
        self.publish_rest(handle);
        Some(handle)
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        let Some(entity) = self.slots[handle.index()].take() else { return };
        if entity.is_player {
            self.players.remove(handle.slot, self.spot(handle));
            self.spectators.remove(&handle.slot);
        } else if entity.is_touchable {
            self.touchables.remove(handle.slot, self.spot(handle));
            self.touchable_count -= 1;
        }
        self.names.remove(&entity.attributes.name, handle);
        for tag in &entity.attributes.tags {
            self.tags.remove(tag, handle);
        }
        if entity.is_solid {
            self.changed_solids.push(handle);
        }
        self.frame.remove(handle.slot);
        self.free.push(handle.slot);
    }

    pub(crate) fn change_visibility(&mut self, handle: Handle, change: impl FnOnce(&mut Visibility)) {
        if let Some(Entity { attributes, .. }) = self.get_mut(handle) {
            change(&mut attributes.visibility);
            let visibility = attributes.visibility;
            self.frame.set_visibility(handle.slot, visibility);
            self.note_solid(handle);
        }
    }

    /// A change to a player's items is kept from viewers until [`Self::publish_saved`].
    pub(crate) fn change_appearance(&mut self, handle: Handle, change: impl FnOnce(&mut Appearance)) {
        let Some(Entity { attributes, .. }) = self.get_mut(handle) else { return };
        let before = attributes.appearance.clone();
        change(&mut attributes.appearance);
        let after = &attributes.appearance;
        let has_new_collider = (&after.course, after.scale, after.is_passable, after.part)
            != (&before.course, before.scale, before.is_passable, before.part);
        if *after != before {
            self.describe_appearance(handle);
        }
        if has_new_collider {
            self.note_solid(handle);
        }
    }

    /// A change to a player's field is kept from viewers until [`Self::publish_saved`].
    pub(crate) fn set_field(&mut self, def: &MapDef, handle: Handle, index: usize, value: FieldValue) {
        let Some(entity) = self.slots[handle.index()].as_mut() else { return };
        entity.attributes.fields[index] = value;
        if !entity.is_player {
            let defs = &def.kind(entity.kind).fields;
            describe_fields(&mut self.frame, handle, defs, &entity.attributes.fields, &[defs[index].audience]);
        }
    }

    /// Publishes a player's fields and items as they were at the time of the write that has now been saved.
    pub(crate) fn publish_saved(&mut self, def: &MapDef, handle: Handle, fields: &[FieldValue], worn: Vec<Worn>) {
        let Some(entity) = self.get_mut(handle) else { return };
        let (kind, published) = (entity.kind, &mut entity.attributes.published_worn);
        if published.replace(worn) != *published {
            self.describe_appearance(handle);
        }
        describe_fields(&mut self.frame, handle, &def.kind(kind).fields, fields, &Audience::ALL);
    }

    /// Call after an entity has moved. `ranges` is how many of the ranges, from the nearest, to look at in this tick.
    #[inline]
    pub(crate) fn publish_step(&mut self, handle: Handle, velocity: DVec3, ranges: usize) {
        self.publish(handle, Some(velocity), ranges, false);
    }

    pub(crate) fn publish_move(&mut self, handle: Handle, velocity: Vec3) {
        self.publish(handle, Some(velocity.as_dvec3()), Range::ALL.len(), false);
    }

    /// Like [`Self::publish_move`], for a change of course that viewers must learn of at once.
    pub(crate) fn publish_blow(&mut self, handle: Handle, velocity: Vec3) {
        self.publish(handle, Some(velocity.as_dvec3()), Range::ALL.len(), true);
    }

    /// Tells viewers that an entity stands still, for when it may not be stepped for a while.
    pub(crate) fn publish_rest(&mut self, handle: Handle) {
        self.publish(handle, None, Range::ALL.len(), true);
    }

    /// Call after an entity has been teleported, so that viewers do not interpolate between the two places.
    pub(crate) fn publish_jump(&mut self, handle: Handle) {
        if let Some(entity) = self.get_mut(handle) {
            entity.warps = (entity.warps + 1) % 16;
            self.publish_rest(handle);
        }
    }

    /// Call after an entity has moved in a way that viewers work out for themselves, and so need no key for.
    pub(crate) fn relocate(&mut self, handle: Handle) {
        self.publish(handle, None, 0, false);
    }

    #[inline]
    fn publish(&mut self, handle: Handle, velocity: Option<DVec3>, ranges: usize, mut is_forced: bool) {
        let slot = handle.slot;
        let Some(entity) = &mut self.slots[slot as usize] else { return };
        let spot = entity.body.position.xz().as_vec2();
        let previous = self.frame.relocate(slot, spot);
        if entity.is_player {
            self.players.relocate(slot, previous, spot);
        } else if entity.is_touchable {
            self.touchables.relocate(slot, previous, spot);
        }
        let (tick, before) = (self.frame.tick, entity.is_solid.then(|| entity.tracks.nearest()));
        // A collider follows its key only for a while, so one that keeps its course still needs new keys.
        is_forced |= before
            .is_some_and(|key| key.velocity != IVec3::ZERO && tick.since(key.tick) >= self.frame.ticks(REKEY_SECONDS));
        let motion = Motion {
            key: entity.key(tick, velocity),
            gravity: entity.movement.gravity,
            shows_aim_afar: !entity.movement.mode.is_character(),
            ranges,
            is_forced,
        };
        self.frame.publish(slot, &mut entity.tracks, &motion);
        if before.is_some_and(|key| key != entity.tracks.nearest()) && entity.attributes.appearance.course.is_none() {
            self.changed_solids.push(handle);
        }
    }

    fn note_solid(&mut self, handle: Handle) {
        if self.get(handle).is_some_and(|entity| entity.is_solid) && self.changed_solids.last() != Some(&handle) {
            self.changed_solids.push(handle);
        }
    }

    fn describe_appearance(&mut self, handle: Handle) {
        let Some(Entity { attributes, .. }) = &self.slots[handle.index()] else { return };
        let Attributes { appearance, published_worn, .. } = &**attributes;
        match published_worn.as_ref().filter(|published| **published != appearance.worn) {
            Some(worn) => {
                let published = Appearance { worn: worn.clone(), ..appearance.clone() };
                self.frame.describe(handle.slot, Part::Appearance, &published);
            }
            None => self.frame.describe(handle.slot, Part::Appearance, appearance),
        }
    }
}

fn describe_fields(
    frame: &mut Frame,
    handle: Handle,
    defs: &[FieldDef],
    values: &[FieldValue],
    audiences: &[Audience],
) {
    for &audience in audiences {
        let own = (0..).zip(defs.iter().zip(values)).filter(|(_, (def, _))| def.audience == audience);
        let fields: Vec<Field> = own.map(|(index, (_, value))| Field { index, value: value.clone() }).collect();
        if !fields.is_empty() {
            frame.describe(handle.slot, Part::Fields(audience), &fields);
        }
    }
}
