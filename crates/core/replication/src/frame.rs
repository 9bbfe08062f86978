//! All that viewers may be told of one tick. What they scan is kept in small arrays of its own, which stay in cache.

use glam::Vec2;
use holm_protocol::{Identity, Pace, Range, Tick};
use serde::Serialize;

use crate::description::Description;
use crate::track::{Encoded, Stamp, TrackId};
use crate::{Grid, Motion, Part, Tracks, Visibility};

const CELL_METRES: f32 = 32.0;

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
    pub(crate) tick_rate: u8,
    pub(crate) limits: Limits,
    /// The X and Z of each slot.
    pub(crate) spots: Vec<Vec2>,
    pub(crate) grid: Grid,
    /// The stamps and the encoded keys are both indexed by `TrackId`.
    pub(crate) stamps: Vec<Stamp>,
    pub(crate) encoded: Vec<Encoded>,
    descriptions: Vec<Option<Description>>,
    scratch: Vec<u8>,
}

impl Frame {
    pub fn new(tick: Tick, tick_rate: u8, pace: Pace, limits: Limits) -> Self {
        let (spots, stamps, encoded, descriptions, scratch) = Default::default();
        Self {
            tick,
            pace,
            tick_rate,
            limits,
            spots,
            grid: Grid::new(CELL_METRES),
            stamps,
            encoded,
            descriptions,
            scratch,
        }
    }

    /// The entity must be given its first keys, by [`Self::publish`], before the frame is read.
    pub fn insert(&mut self, slot: u32, spot: Vec2, identity: &Identity, visibility: Visibility) {
        let slots = self.spots.len().max(slot as usize + 1);
        self.spots.resize(slots, Vec2::ZERO);
        self.descriptions.resize(slots, None);
        self.stamps.resize(slots * Range::ALL.len(), Stamp::default());
        self.encoded.resize(slots * Range::ALL.len(), Encoded::EMPTY);
        self.spots[slot as usize] = spot;
        self.descriptions[slot as usize] = Some(Description::new(identity, visibility));
        self.grid.insert(slot, spot);
        self.touch_description(slot);
    }

    pub fn remove(&mut self, slot: u32) {
        self.descriptions[slot as usize] = None;
        self.grid.remove(slot, self.spot(slot));
        self.touch_description(slot);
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
                let track = TrackId::new(slot, range).0 as usize;
                self.encoded[track] = Encoded::new(&truth, key, self.tick_rate, &mut self.scratch);
                self.stamps[track].key = self.stamps[track].key.wrapping_add(1);
                *key = truth;
            }
        }
    }

    /// `value` is the entity's `Appearance`, or the list of those of its `Field`s that have the part's audience.
    pub fn describe(&mut self, slot: u32, part: Part, value: &impl Serialize) {
        if self.descriptions[slot as usize].as_mut().is_some_and(|description| description.set(part, value)) {
            self.touch_description(slot);
        }
    }

    pub fn set_visibility(&mut self, slot: u32, visibility: Visibility) {
        if let Some(description) = &mut self.descriptions[slot as usize] {
            description.visibility = visibility;
            self.touch_description(slot);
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
        self.descriptions[slot as usize].as_ref()
    }

    #[inline]
    pub(crate) fn ticks(&self, seconds: f32) -> i32 {
        ((seconds * f32::from(self.tick_rate) + 0.5) as i32).max(1)
    }

    /// Makes every viewer look at the slot's description again.
    fn touch_description(&mut self, slot: u32) {
        for range in Range::ALL {
            let stamp = &mut self.stamps[TrackId::new(slot, range).0 as usize];
            stamp.description = stamp.description.wrapping_add(1);
        }
    }
}
