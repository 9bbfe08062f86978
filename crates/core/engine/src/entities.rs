//! The entities of a map, in slots. What viewers scan is kept in small arrays of its own, which stay in cache.

use glam::{DVec3, IVec3, Vec2, Vec3, Vec3Swizzles};
use holm_protocol::{EntityId, Identity, Key, Level, MAX_ENTITIES, Range, Stance, Tick};
use holm_sim::{Berth, Body, Controls, Mode, Movement, Stepper, Support, WORLD_LIMIT, Way};

use crate::details::Details;
use crate::grid::Grid;
use crate::track::{self, Encoded, Timing};
use crate::{KindDef, Region};

const CELL_METRES: f32 = 32.0;
/// Players are looked for over longer distances than other things.
const PLAYER_CELL_METRES: f32 = 64.0;
const TOUCH_CELL_METRES: f32 = 16.0;
/// More than a body covers in a tick, plus the error of a key.
const NEIGHBOUR_MARGIN_METRES: f32 = 3.0;

/// Refers to one entity. It never comes to refer to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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

    /// Below 2⁴⁸, so a script can hold it as a number.
    pub fn to_bits(self) -> u64 {
        u64::from(self.id.0) << 16 | u64::from(self.slot)
    }

    pub const fn from_bits(bits: u64) -> Self {
        Self { slot: (bits & 0xffff) as u32, id: EntityId((bits >> 16) as u32) }
    }
}

pub(crate) struct Entity {
    pub(crate) id: EntityId,
    pub(crate) kind: u16,
    pub(crate) is_player: bool,
    is_touchable: bool,
    /// A ship, a gun or a block, which no mind steers.
    pub(crate) is_machine: bool,
    pub(crate) body: Body,
    pub(crate) controls: Controls,
    pub(crate) movement: Movement,
    pub(crate) details: Box<Details>,
    pub(crate) home: Box<Region>,
    warps: u8,
    keys: [Key; 3],
}

/// Changes whenever a viewer at one range has something to be told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub(crate) struct Stamp {
    pub(crate) key: u16,
    /// Also changes when the slot is emptied or filled.
    pub(crate) details: u16,
}

/// A slot and a range, as one index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TrackId(pub(crate) u32);

impl TrackId {
    pub(crate) fn new(slot: u32, range: Range) -> Self {
        Self(slot * 3 + range as u32)
    }

    pub(crate) fn slot(self) -> u32 {
        self.0 / 3
    }

    pub(crate) fn range(self) -> Range {
        Range::ALL[self.0 as usize % 3]
    }
}

pub(crate) struct Newcomer<'a> {
    pub(crate) kind: u16,
    pub(crate) is_player: bool,
    pub(crate) is_machine: bool,
    pub(crate) name: String,
    pub(crate) def: &'a KindDef,
    pub(crate) movement: Movement,
    pub(crate) home: Region,
    pub(crate) position: DVec3,
    pub(crate) controls: Controls,
}

pub(crate) struct Entities {
    slots: Vec<Option<Entity>>,
    free: Vec<u32>,
    next_id: u32,
    /// X and Z, by slot.
    pub(crate) spots: Vec<Vec2>,
    /// By track.
    pub(crate) stamps: Vec<Stamp>,
    pub(crate) encoded: Vec<Encoded>,
    pub(crate) everyone: Grid,
    pub(crate) players: Grid,
    pub(crate) touchables: Grid,
    pub(crate) touchable_count: usize,
    pub(crate) timing: Timing,
    pub(crate) stepper: Stepper,
    scratch: Vec<u8>,
}

impl Entities {
    pub(crate) fn new(timing: Timing, first_id: u32) -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            next_id: first_id,
            spots: Vec::new(),
            stamps: Vec::new(),
            encoded: Vec::new(),
            everyone: Grid::new(CELL_METRES),
            players: Grid::new(PLAYER_CELL_METRES),
            touchables: Grid::new(TOUCH_CELL_METRES),
            touchable_count: 0,
            timing,
            stepper: Stepper::default(),
            scratch: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub(crate) fn in_slot(&self, slot: u32) -> Option<&Entity> {
        self.slots[slot as usize].as_ref()
    }

    pub(crate) fn get(&self, handle: Handle) -> Option<&Entity> {
        self.slots.get(handle.slot as usize)?.as_ref().filter(|entity| entity.id == handle.id)
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Option<&mut Entity> {
        self.slots.get_mut(handle.slot as usize)?.as_mut().filter(|entity| entity.id == handle.id)
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = Handle> {
        (0..).zip(&self.slots).filter_map(|(slot, entity)| Some(Handle { slot, id: entity.as_ref()?.id }))
    }

    /// Returns `None` if the map holds all that it can.
    pub(crate) fn add(&mut self, newcomer: Newcomer, tick: Tick) -> Option<Handle> {
        let slot = self.free.pop().or_else(|| self.grow())?;
        let id = EntityId(self.next_id);
        self.next_id = self.next_id.wrapping_add(1);
        let Newcomer { kind, is_player, is_machine, name, def, movement, home, position, controls } = newcomer;
        let mut details = Box::new(Details::new(Identity { id, kind, name }, def));
        details.owner = is_player.then_some(id);
        let (body, home, keys) = (Body::at(position), Box::new(home), [Key::ZERO; 3]);
        self.slots[slot as usize] = Some(Entity {
            id,
            kind,
            is_player,
            is_touchable: def.is_touchable,
            is_machine,
            body,
            controls,
            movement,
            details,
            home,
            warps: 0,
            keys,
        });

        let spot = position.xz().as_vec2();
        self.spots[slot as usize] = spot;
        self.everyone.insert(slot, spot);
        if is_player {
            self.players.insert(slot, spot);
        } else if def.is_touchable {
            self.touchables.insert(slot, spot);
            self.touchable_count += 1;
        }
        self.touch_details(slot);
        self.halt(slot, tick);
        Some(Handle { slot, id })
    }

    pub(crate) fn remove(&mut self, Handle { slot, .. }: Handle) {
        if self.slots[slot as usize].take().is_some_and(|entity| entity.is_touchable) {
            self.touchables.remove(slot, self.spots[slot as usize]);
            self.touchable_count -= 1;
        }
        self.everyone.remove(slot, self.spots[slot as usize]);
        self.players.remove(slot, self.spots[slot as usize]);
        self.touch_details(slot);
        self.free.push(slot);
    }

    /// Makes every viewer look at the slot's details again.
    pub(crate) fn touch_details(&mut self, slot: u32) {
        for range in Range::ALL {
            let stamp = &mut self.stamps[TrackId::new(slot, range).0 as usize];
            stamp.details = stamp.details.wrapping_add(1);
        }
    }

    /// Reads the ground under these entities, only to have it in cache. The sockets have evicted it since the last
    /// tick, and in this tight loop the misses overlap, where in the steps they would come one by one.
    pub(crate) fn warm_terrain(&self, level: &Level, slots: impl Iterator<Item = u32>) {
        if let Some(terrain) = level.space.terrain() {
            std::hint::black_box(slots.fold(0, |sum, slot| sum ^ terrain.touch(self.spots[slot as usize])));
        }
    }

    /// Moves an entity through the `ticks` that end at `tick`, and returns its height.
    #[inline]
    pub(crate) fn step(&mut self, slot: u32, level: &Level, tick: Tick, ticks: u8) -> f64 {
        let Some(entity) = &mut self.slots[slot as usize] else { return 0.0 };
        let (before, seconds) = (entity.body.position, level.tick_seconds() * f32::from(ticks));
        self.stepper.step(&level.space, &entity.movement, &entity.controls, seconds, &mut entity.body);
        let Body { position, velocity, support, .. } = entity.body;
        // On the ground, the distance covered also counts stairs, walls and carriers.
        let velocity =
            if support == Support::Air { velocity.as_dvec3() } else { (position - before) / f64::from(seconds) };
        // Further ranges are checked less often: every second tick, and every fourth.
        let ranges =
            if ticks == 1 { tick.0.wrapping_add(slot).trailing_zeros() as usize + 1 } else { Range::ALL.len() };
        self.publish(slot, tick, Some(velocity), ranges);
        position.y
    }

    /// Moves a floating entity straight towards a point, or else the way it faces.
    pub(crate) fn glide(&mut self, slot: u32, level: &Level, tick: Tick, seconds: f32, towards: Option<DVec3>) {
        let Some(Entity { body, controls, movement, .. }) = &mut self.slots[slot as usize] else { return };
        let pace = if controls.run { movement.run } else { 1.0 };
        let metres = f64::from(movement.speed.forward * pace * seconds * f32::from(*controls != controls.released()));
        let ahead = || body.position + controls.yaw.axes().0.as_dvec3() * metres;
        let limit = level.space.half_size().extend(WORLD_LIMIT).xzy();
        let reached = body.position.move_towards(towards.unwrap_or_else(ahead), metres).clamp(-limit, limit);
        let velocity = (reached - body.position) / f64::from(seconds);
        (body.position, body.velocity, body.support) = (reached, velocity.as_vec3(), Support::Collider);
        self.publish(slot, tick, Some(velocity), Range::ALL.len());
    }

    /// Tells the stepper which players are in this one's way. Returns whether there are any.
    pub(crate) fn find_neighbours(&mut self, handle: Handle, level: &Level, tick: Tick) -> bool {
        let Some(own) = &self.slots[handle.index()] else { return false };
        let (spot, reach) = (self.spots[handle.index()], 2.0 * own.movement.radius + NEIGHBOUR_MARGIN_METRES);
        let near = self.everyone.around(spot, reach).filter(|slot| self.spots[*slot as usize].distance(spot) < reach);
        let players = near.filter_map(|slot| self.slots[slot as usize].as_ref()).filter(|other| other.is_player);
        let keys = players.map(|other| (other.id, other.keys[Range::Near as usize]));
        level.find_neighbours((own.id, &own.body, &own.movement), tick, keys, self.stepper.neighbours());
        !self.stepper.neighbours().is_empty()
    }

    pub(crate) fn teleport(&mut self, slot: u32, position: DVec3, tick: Tick) {
        let mode = match self.slots[slot as usize].as_ref().map(|entity| (entity.body.mode, entity.controls.yaw)) {
            Some((Mode::Sailing(way), yaw)) => {
                Mode::Sailing(Way { ship: way.ship, heading: yaw.radians(), ..Way::default() })
            }
            _ => Mode::Walking,
        };
        self.warp(slot, Body { mode, ..Body::at(position) }, tick);
    }

    /// Gives it another body, with nothing drawn between the two.
    pub(crate) fn warp(&mut self, slot: u32, body: Body, tick: Tick) {
        if let Some(entity) = &mut self.slots[slot as usize] {
            let (Controls { jumps, dashes, .. }, is_held) = (entity.controls, entity.body.is_held);
            entity.body = Body { jumps_seen: jumps, dashes_seen: dashes, is_held, ..body };
            entity.warps = (entity.warps + 1) % 16;
            self.halt(slot, tick);
        }
    }

    /// Tells viewers that an entity stands still, for when it may not be stepped for a while.
    pub(crate) fn halt(&mut self, slot: u32, tick: Tick) {
        self.publish(slot, tick, None, Range::ALL.len());
    }

    /// For one that something other than [`Self::step`] has moved.
    pub(crate) fn moved(&mut self, slot: u32, tick: Tick, velocity: Vec3) {
        self.publish(slot, tick, Some(velocity.as_dvec3()), Range::ALL.len());
    }

    /// Makes new keys for the nearest `ranges` that need them. Without a velocity, all do.
    #[inline]
    fn publish(&mut self, slot: u32, tick: Tick, velocity: Option<DVec3>, ranges: usize) {
        let Some(entity) = &mut self.slots[slot as usize] else { return };
        let spot = entity.body.position.xz().as_vec2();
        let previous_spot = std::mem::replace(&mut self.spots[slot as usize], spot);
        self.everyone.relocate(slot, previous_spot, spot);
        if entity.is_player {
            self.players.relocate(slot, previous_spot, spot);
        } else if entity.is_touchable {
            self.touchables.relocate(slot, previous_spot, spot);
        }

        let truth = entity.truth(tick, velocity);
        for (range, key) in Range::ALL.into_iter().zip(&mut entity.keys).take(ranges) {
            let truth = track::seen_from(range, &truth, entity.is_machine);
            if velocity.is_none() || track::is_outdated(key, &truth, entity.movement.gravity, self.timing) {
                let track = TrackId::new(slot, range).0 as usize;
                self.encoded[track] = Encoded::new(&truth, key, self.timing.tick_rate, &mut self.scratch);
                self.stamps[track].key = self.stamps[track].key.wrapping_add(1);
                *key = truth;
            }
        }
    }

    fn grow(&mut self) -> Option<u32> {
        (self.slots.len() < MAX_ENTITIES).then(|| {
            self.slots.push(None);
            self.spots.push(Vec2::ZERO);
            self.stamps.extend([Stamp::default(); 3]);
            self.encoded.extend([Encoded::EMPTY; 3]);
            self.slots.len() as u32 - 1
        })
    }
}

impl Entity {
    pub(crate) fn berth(&self) -> Option<Berth> {
        if let Mode::Aboard(berth) = self.body.mode { Some(berth) } else { None }
    }

    pub(crate) fn way(&self) -> Option<Way> {
        if let Mode::Sailing(way) = self.body.mode { Some(way) } else { None }
    }

    /// As it is stepped: aboard something, in that thing's space.
    #[inline]
    pub(crate) fn own_body(&self) -> Body {
        if self.berth().is_some() { Body { position: self.details.berth, ..self.body } } else { self.body }
    }

    #[inline]
    fn truth(&self, tick: Tick, velocity: Option<DVec3>) -> Key {
        let is_aboard = matches!(self.body.mode, Mode::Aboard(_));
        let stance = match self.body.support {
            _ if is_aboard => Stance::Aboard,
            Support::Terrain => Stance::Terrain,
            Support::Air if velocity.is_some() => Stance::Air,
            _ => Stance::Ground,
        };
        let axes = IVec3::new(1, i32::from(stance != Stance::Terrain), 1);
        Key {
            tick,
            position: Key::quantise(if is_aboard { self.details.berth } else { self.body.position }) * axes,
            velocity: Key::quantise(velocity.unwrap_or_default()) * axes,
            yaw: (self.controls.yaw.0.wrapping_add(128) >> 8) as u8,
            head_yaw: self.controls.head_yaw,
            head_pitch: self.controls.head_pitch,
            stance,
            range: Range::Near,
            warps: self.warps,
        }
    }
}
