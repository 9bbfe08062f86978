//! What every system works on.

use std::sync::Arc;

use glam::DVec3;
use holm_protocol::{Pace, Range, Tick};
use holm_replication::{Frame, Limits};
use holm_sim::{Body, Filter, Stepper, Support, WORLD_LIMIT};
use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::entities::Entities;
use crate::solids::Solids;
use crate::{Event, Handle, MapDef, Refusal, Region};

pub(crate) struct MapState {
    pub(crate) def: Arc<MapDef>,
    pub(crate) tick: Tick,
    pub(crate) random: Pcg32,
    pub(crate) entities: Entities,
    pub(crate) stepper: Stepper,
    /// Events wait here until the script takes them.
    pub(crate) events: Vec<Event>,
    /// The entities that have moved in this tick.
    pub(crate) moved: Vec<Handle>,
    pub(crate) solids: Solids,
}

impl MapState {
    pub(crate) fn new(def: Arc<MapDef>, seed: u64, tick: Tick) -> Self {
        let pace = Pace { ticks_per_snapshot: def.level.ticks_per_snapshot, time_percent: 100 };
        let limits = Limits { view_distance: def.view_distance, bandwidth: def.bandwidth };
        let entities = Entities::new(Frame::new(tick, def.level.tick_rate, pace, limits));
        let (random, (stepper, events, moved)) = (Pcg32::seed_from_u64(seed), Default::default());
        Self { def, tick, random, entities, stepper, events, moved, solids: Solids::default() }
    }

    pub(crate) fn begin_tick(&mut self) {
        self.tick = self.tick.plus(1);
        self.entities.frame.tick = self.tick;
        self.stepper.set_time(self.seconds());
        self.moved.clear();
    }

    /// Whether this is the one tick in `period` in which an entity does something that is spread over the ticks.
    pub(crate) fn is_turn_of(&self, handle: Handle, period: u32) -> bool {
        self.tick.0.wrapping_add(handle.slot).is_multiple_of(period)
    }

    /// Whether an entity is within some player's view distance, and this margin.
    pub(crate) fn is_watched(&self, handle: Handle, margin: f32) -> bool {
        self.entities.is_any_player_near(self.entities.spot(handle), self.def.view_distance + margin)
    }

    /// Moves an entity that has no parent by its own controls, through the `ticks` that end now. Returns its height.
    #[inline]
    pub(crate) fn step_body(&mut self, handle: Handle, ticks: u8) -> f64 {
        let (level, Some(entity)) = (&self.def.level, self.entities.get_mut(handle)) else { return 0.0 };
        let (before, seconds) = (entity.body.position, level.tick_seconds() * f32::from(ticks));
        if level.space.has_entities() {
            self.stepper.set_filter(entity.filter());
        }
        self.stepper.step(&level.space, &entity.movement, &entity.controls, seconds, &mut entity.body);
        self.stepper.set_filter(Filter::default());
        let Body { position, velocity, support, .. } = entity.body;
        // On the ground, the distance covered also counts stairs, walls and platforms.
        let velocity =
            if support == Support::Air { velocity.as_dvec3() } else { (position - before) / f64::from(seconds) };
        // Further ranges are checked less often: every second tick, and every fourth.
        let phase = self.tick.0.wrapping_add(handle.slot);
        let ranges = if ticks == 1 { phase.trailing_zeros() as usize + 1 } else { Range::ALL.len() };
        self.entities.publish_step(handle, velocity, ranges);
        position.y
    }

    /// Call before colliders are used, if any entity may have changed since the last call.
    pub(crate) fn update_colliders(&mut self) {
        self.solids.update(&mut self.def, &mut self.entities);
    }

    /// Returns a stepper for a query at this tick.
    pub(crate) fn new_stepper(&self, filter: Filter) -> Stepper {
        let mut stepper = Stepper::default();
        stepper.set_time(self.seconds());
        stepper.set_filter(filter);
        stepper
    }

    /// The time at which moving colliders are met in this tick.
    pub(crate) fn seconds(&self) -> f64 {
        self.def.level.seconds_at(self.tick.0.into())
    }

    pub(crate) fn check_position(&self, position: DVec3) -> Result<(), Refusal> {
        let half_size = self.def.level.space.half_size();
        // A side view ignores Z, since a script's arithmetic may leave a small error there.
        let depth = if self.def.level.space.is_side_view() { WORLD_LIMIT } else { half_size.y };
        let is_on_map = position.abs().cmple(DVec3::new(half_size.x, WORLD_LIMIT, depth)).all();
        if is_on_map { Ok(()) } else { Err(Refusal::OffMap) }
    }

    pub(crate) fn check_region(&self, region: &Region) -> Result<(), Refusal> {
        self.check_position(DVec3::new(region.centre.x, region.height.unwrap_or(0.0), region.centre.y))?;
        if region.reach().is_finite() { Ok(()) } else { Err(Refusal::BadValue) }
    }
}
