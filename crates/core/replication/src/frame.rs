//! All that viewers may be told of one tick. The engine changes one frame, and viewers read frozen copies of it.

use std::sync::Arc;

use glam::Vec2;
use holm_protocol::{Identity, Pace, Range, Tick, encode};
use serde::Serialize;

use crate::changes::{ChangeLog, Changes, Serial, WORD_SLOTS, slots_in};
use crate::description::Description;
use crate::track::Encoded;
use crate::{Grid, Motion, Part, Tracks, Visibility};

const CELL_METRES: f32 = 32.0;
/// An entity with a smaller radius than this counts as a point.
const WIDE_METRES: f32 = 6.0;

/// The most that any one viewer is sent.
#[derive(Clone, Copy)]
pub struct Limits {
    /// In metres.
    pub view_distance: f32,
    /// In bytes of entity records each second.
    pub bandwidth: u32,
}

/// An entity is named by its slot, a small number that the engine chooses and may use again.
#[derive(Clone)]
pub struct Frame {
    pub tick: Tick,
    pub pace: Pace,
    /// The ticks since snapshots were last planned. It is one, unless the server is behind with sending them.
    pub ticks_since_plans: u32,
    pub(crate) tick_rate: u8,
    pub(crate) limits: Limits,
    /// The X and Z of each slot.
    pub(crate) spots: Vec<Vec2>,
    pub(crate) grid: Grid,
    /// The slots of the few entities that are wide enough to be seen before their middles are, in order, with their radii.
    pub(crate) wide: Arc<Vec<(u32, f32)>>,
    pub(crate) serial: Serial,
    pub(crate) log: ChangeLog,
    /// The newest key of each slot, for each range.
    keys: Vec<[Encoded; 3]>,
    descriptions: Vec<Option<Arc<Description>>>,
    /// These two are kept only to reuse their memory.
    bytes: Vec<u8>,
    changes: Vec<Changes>,
}

impl Frame {
    pub fn new(tick: Tick, tick_rate: u8, pace: Pace, limits: Limits) -> Self {
        let ((spots, wide, log, keys, descriptions, bytes, changes), grid) =
            (Default::default(), Grid::new(CELL_METRES));
        Self {
            tick,
            pace,
            ticks_since_plans: 1,
            tick_rate,
            limits,
            spots,
            grid,
            wide,
            serial: 1,
            log,
            keys,
            descriptions,
            bytes,
            changes,
        }
    }

    /// The bytes of records that one snapshot may have. It makes up for as much as a second in which the server sent none, or
    /// an overloaded server would spend its time on ranking changes that it then leaves out.
    pub(crate) fn budget(&self) -> usize {
        let ticks = self.ticks_since_plans.min(self.tick_rate.into()).max(self.pace.ticks_per_snapshot.into());
        (self.limits.bandwidth * ticks / u32::from(self.tick_rate)) as usize
    }

    /// Returns a copy for viewers to read. Later changes belong to the next frame.
    pub fn freeze(&mut self) -> Self {
        let copy = self.clone();
        self.begin_next();
        copy
    }

    /// Like [`Self::freeze`], but it updates an earlier copy of this frame, which takes only what has changed since.
    pub fn freeze_into(&mut self, copy: &mut Self) {
        let slots = self.spots.len();
        copy.keys.resize(slots, [Encoded::EMPTY; 3]);
        copy.descriptions.resize(slots, None);
        self.log.between(copy.serial, self.serial, &mut self.changes);
        for (word, changes) in self.changes.iter().enumerate() {
            let in_use = |bits| slots_in(word, bits).map(|slot| slot as usize).take_while(|slot| *slot < slots);
            for (range, bits) in changes.keys.into_iter().enumerate() {
                for slot in in_use(bits) {
                    copy.keys[slot][range] = self.keys[slot][range];
                }
            }
            for slot in in_use(changes.descriptions) {
                copy.descriptions[slot].clone_from(&self.descriptions[slot]);
            }
        }
        copy.spots.clone_from(&self.spots);
        copy.wide.clone_from(&self.wide);
        copy.grid.update_from(&self.grid);
        copy.log.update_from(&self.log, copy.serial, self.serial);
        (copy.tick, copy.pace, copy.serial) = (self.tick, self.pace, self.serial);
        copy.ticks_since_plans = self.ticks_since_plans;
        self.begin_next();
    }

    /// The entity must be given its first keys, by [`Self::publish`], before the frame is frozen.
    pub fn insert(&mut self, slot: u32, spot: Vec2, identity: &Identity, visibility: Visibility, is_fixture: bool) {
        let slots = self.spots.len().max(slot as usize + 1);
        self.spots.resize(slots, Vec2::ZERO);
        self.descriptions.resize(slots, None);
        self.keys.resize(slots, [Encoded::EMPTY; 3]);
        self.log.grow(slots.div_ceil(WORD_SLOTS as usize));
        self.spots[slot as usize] = spot;
        self.descriptions[slot as usize] = Some(Description::new(identity, visibility, is_fixture, self.serial).into());
        self.grid.insert(slot, spot);
        self.log.note_description(self.serial, slot);
    }

    pub fn remove(&mut self, slot: u32) {
        self.descriptions[slot as usize] = None;
        self.grid.remove(slot, self.spot(slot));
        self.log.note_description(self.serial, slot);
        self.set_radius(slot, 0.0);
    }

    /// Makes viewers measure the distance to an entity from its rim.
    pub fn set_radius(&mut self, slot: u32, radius: f32) {
        match (self.wide.binary_search_by_key(&slot, |(slot, _)| *slot), radius >= WIDE_METRES) {
            (Ok(index), true) if self.wide[index].1 != radius => Arc::make_mut(&mut self.wide)[index].1 = radius,
            (Ok(index), false) => _ = Arc::make_mut(&mut self.wide).remove(index),
            (Err(index), true) => Arc::make_mut(&mut self.wide).insert(index, (slot, radius)),
            _ => {}
        }
    }

    /// The squared distance from a spot to an entity, or to its rim if it is wide.
    #[inline]
    pub(crate) fn distance_squared(&self, slot: u32, from: Vec2) -> f32 {
        let squared = self.spot(slot).distance_squared(from);
        match self.wide.binary_search_by_key(&slot, |(slot, _)| *slot) {
            Ok(index) => (squared.sqrt() - self.wide[index].1).max(0.0).powi(2),
            Err(_) => squared,
        }
    }

    /// Returns where the entity was.
    #[inline]
    pub fn relocate(&mut self, slot: u32, spot: Vec2) -> Vec2 {
        let previous = std::mem::replace(&mut self.spots[slot as usize], spot);
        self.grid.relocate(slot, previous, spot);
        previous
    }

    /// Makes new keys for those of an entity's tracks that have strayed from its motion.
    #[inline]
    pub fn publish(&mut self, slot: u32, tracks: &mut Tracks, motion: &Motion) {
        for (range, key) in Range::ALL.into_iter().zip(&mut tracks.keys).take(motion.ranges) {
            let truth = motion.seen_from(range);
            if motion.is_forced || motion.outdates(key, &truth, self.tick_rate, self.pace) {
                let encoded = &mut self.keys[slot as usize][range as usize];
                encoded.replace(self.serial, &truth, key, self.tick_rate, &mut self.bytes);
                self.log.note_key(self.serial, slot, range);
                *key = truth;
            }
        }
    }

    /// `value` is the entity's `Appearance`, or the list of those of its `Field`s that have the part's audience.
    pub fn describe(&mut self, slot: u32, part: Part, value: &impl Serialize) {
        let encoded = encode(&Some(value));
        if let Some(description) = &mut self.descriptions[slot as usize]
            && !description.has(part, &encoded)
        {
            Arc::make_mut(description).set(part, encoded, self.serial);
            self.log.note_description(self.serial, slot);
        }
    }

    pub fn set_visibility(&mut self, slot: u32, visibility: Visibility) {
        if let Some(description) = &mut self.descriptions[slot as usize]
            && description.visibility != visibility
        {
            Arc::make_mut(description).set_visibility(visibility, self.serial);
            self.log.note_description(self.serial, slot);
        }
    }

    #[inline]
    pub fn spot(&self, slot: u32) -> Vec2 {
        self.spots[slot as usize]
    }

    /// Returns the grid, which holds every entity.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    #[inline]
    pub(crate) fn description(&self, slot: u32) -> Option<&Description> {
        self.descriptions[slot as usize].as_deref()
    }

    #[inline]
    pub(crate) fn key(&self, slot: u32, range: Range) -> &Encoded {
        &self.keys[slot as usize][range as usize]
    }

    #[inline]
    pub fn ticks(&self, seconds: f32) -> i32 {
        ((seconds * f32::from(self.tick_rate) + 0.5) as i32).max(1)
    }

    fn begin_next(&mut self) {
        self.serial += 1;
        self.log.begin(self.serial);
    }
}
