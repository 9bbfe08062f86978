//! A client's state while it is in one map.

mod aboard;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::{DVec3, Vec2};
use holm_protocol::{
    AvatarReset, EntityId, Input, Level, Malformed, MeshData, OwnState, Pace, Piece, Range, Ride, Snapshot, Tick, View,
    piece_id,
};
use holm_sim::{Body, Controls, Layer, Movement, Stepper, Support};

use self::aboard::DrawnCarrier;
use crate::clock::Clock;
use crate::figure::{Figure, coarse_radians};
use crate::forecast::{Basis, Forecasts};
use crate::path::Moment;
use crate::prediction::{Prediction, Surroundings};
use crate::roster::{Remote, Roster};

const HEARTBEAT_SECONDS: f32 = 0.1;
/// After this long without a change, the heartbeat slows.
const QUIET_SECONDS: f32 = 5.0;
const QUIET_HEARTBEAT_SECONDS: f32 = 0.5;
/// The clock jumps back when the server has stood still. If that leaves the prediction further ahead than this, it starts again
/// from the clock, and does not wait for it.
const REWIND_SECONDS: f32 = 0.4;
const MOST_UNANSWERED_INPUTS: usize = 256;
/// A collider that changes further than this from the avatar, and its travel in `REPLAY_SECONDS`, cannot affect the prediction.
const REPLAY_METRES: f32 = 2.0;
const REPLAY_SECONDS: f32 = 0.5;
/// The delay is reported again when it has changed by this many ticks, but not more often than this.
const DELAY_TOLERANCE_TICKS: f64 = 1.0;
const DELAY_REPORT_SECONDS: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// The smoothed round trip, including the wait for the server's next tick.
    pub round_trip_seconds: f64,
    /// How many inputs have had a receipt, and the round trip of the last.
    pub receipts: u64,
    pub last_round_trip_seconds: f64,
    pub snapshots: u64,
    pub corrections: u64,
    pub largest_correction_metres: f32,
    /// The newest exact state that the server sent.
    pub confirmed: Option<(Tick, Body)>,
}

pub struct Play {
    level: Arc<Level>,
    id: EntityId,
    kind: u16,
    epoch: u8,
    /// Server ticks wrap, so times here count from this one.
    first_tick: Tick,
    newest_snapshot: i64,
    snapshot_seen: u8,
    ticks_per_snapshot: u8,
    clock: Clock,
    prediction: Prediction,
    roster: Roster,
    sequence: u16,
    /// The sequence and local time of each input that has no receipt yet.
    unanswered: VecDeque<(u16, f64)>,
    next_heartbeat: i64,
    last_change: i64,
    last_update: f64,
    last_draw: f64,
    stats: Stats,
    stepper: Stepper,
    ride: Option<Ride>,
    carrier: Option<DrawnCarrier>,
    last_position: DVec3,
    /// How many pieces each location has in the level.
    streamed: BTreeMap<usize, usize>,
    figures: Vec<(usize, Figure)>,
    forecasts: Forecasts,
    /// The tick of the last report of the delay, and that delay.
    reported_delay: Option<(i64, f64)>,
    /// Whether any solid thing was on the move when last drawn.
    has_moving_solids: bool,
    /// Rises when a fixed collider comes, goes or changes.
    solids_revision: u64,
}

impl Play {
    pub(crate) fn new(
        level: Arc<Level>,
        asked: f64,
        now: f64,
        place: &AvatarReset,
        stats: Stats,
    ) -> Result<Self, Malformed> {
        level.kinds.get(usize::from(place.kind)).ok_or(Malformed("unknown kind"))?;
        Ok(Self {
            id: place.id,
            kind: place.kind,
            epoch: place.epoch,
            first_tick: place.tick,
            newest_snapshot: 0,
            snapshot_seen: 0,
            ticks_per_snapshot: level.ticks_per_snapshot,
            clock: Clock::new(level.tick_rate, level.ticks_per_snapshot, asked, now),
            prediction: Prediction::new(0, place),
            roster: Roster::default(),
            sequence: place.tick.0 as u16,
            unanswered: VecDeque::new(),
            // Heartbeats are staggered between players who join in the same tick, to spread the server's reads.
            next_heartbeat: -i64::from(place.id.0 % 64),
            last_change: 0,
            last_update: now,
            last_draw: 0.0,
            stats: Stats { confirmed: None, ..stats },
            stepper: Stepper::default(),
            ride: place.ride,
            carrier: None,
            last_position: place.body.position,
            streamed: BTreeMap::new(),
            figures: Vec::new(),
            forecasts: Forecasts::default(),
            reported_delay: None,
            has_moving_solids: false,
            solids_revision: 0,
            level,
        })
    }

    pub(crate) fn teleport(&mut self, place: &AvatarReset) {
        (self.epoch, self.ride) = (place.epoch, place.ride);
        self.prediction = Prediction::new(self.time_of(place.tick), place);
    }

    pub(crate) fn set_pace(&mut self, now: f64, pace: Pace) {
        self.clock.advance(now);
        self.ticks_per_snapshot = pace.ticks_per_snapshot.max(1);
        self.clock.set_pace(self.ticks_per_snapshot, pace.time_percent);
    }

    pub(crate) fn receive(&mut self, now: f64, snapshot: &Snapshot) -> Result<(), Malformed> {
        let time = self.time_of(snapshot.tick);
        (self.newest_snapshot, self.snapshot_seen) = (time, snapshot.sequence);
        self.clock.advance(now);
        self.clock.snapshot_arrived(time as f64);
        self.stats.snapshots += 1;

        if let Some(receipt) = snapshot.receipt
            && let Some(index) = self.unanswered.iter().position(|(sequence, _)| *sequence == receipt.sequence)
        {
            let (sent, waited) = (self.unanswered[index].1, f64::from(receipt.ticks_ago));
            self.unanswered.drain(..=index);
            self.clock.input_arrived(sent, time as f64 - waited);
            let sample = self.clock.seconds(self.clock.local() - sent - waited).max(0.0);
            (self.stats.receipts, self.stats.last_round_trip_seconds) = (self.stats.receipts + 1, sample);
            let smoothed = &mut self.stats.round_trip_seconds;
            *smoothed += (sample - *smoothed) * if *smoothed == 0.0 { 1.0 } else { 0.125 };
        }
        let horizon = self.drawn_time() - f64::from(Range::Far.spacing(self.ticks_per_snapshot)) * 1.5;
        self.roster.apply(&self.level, snapshot, time as f64, horizon)?;
        let have_changed = self.update_colliders();
        if snapshot.own.is_some() || have_changed {
            let around = Surroundings { level: &self.level, roster: &self.roster };
            // Prediction may be behind the snapshot, since a hidden tab or a bot updates less often than snapshots arrive.
            self.prediction.advance(around, time, self.prediction.held);
            self.stats.confirmed = snapshot.own.map(|own| (snapshot.tick, own.body)).or(self.stats.confirmed);
            let predicted = || self.prediction.body_at(time).map(|body| OwnState { body: *body, movement: None });
            if let Some(own) = snapshot.own.or_else(predicted)
                && let Some(metres) = self.prediction.reconcile(around, time, &own, have_changed)
            {
                self.stats.corrections += 1;
                self.stats.largest_correction_metres = self.stats.largest_correction_metres.max(metres);
            }
        }
        Ok(())
    }

    /// Remakes the colliders of the entities that the last snapshot has changed. Returns whether any is near the avatar.
    fn update_colliders(&mut self) -> bool {
        if self.roster.changed_solids.is_empty() {
            return false;
        }
        let (level, Prediction { body, movement, .. }) = (Arc::make_mut(&mut self.level), &self.prediction);
        let reach = f64::from(
            REPLAY_METRES + movement.height + movement.half_length() + body.velocity.length() * REPLAY_SECONDS,
        );
        let mut is_near = false;
        for &(id, place) in &self.roster.changed_solids {
            let remote = place.and_then(|place| self.roster.keyed(place)).filter(|(it, _)| it.identity.id == id);
            let new = remote.and_then(|(it, key)| level.collider_of(it.identity.kind, it.look(), &key));
            for collider in level.space.remove(id.collider()).iter().chain(&new) {
                let [low, high] = collider.bounds();
                let is_own = self.ride.is_some_and(|ride| ride.carrier == id);
                is_near |= !is_own && body.position.clamp(low, high.max(low)).distance(body.position) < reach;
                self.solids_revision += u64::from(collider.layer == Layer::Fixed);
            }
            if let Some(new) = new {
                level.space.insert(id.collider(), new);
            }
        }
        is_near
    }

    pub fn solids_revision(&self) -> u64 {
        self.solids_revision
    }

    /// Whether the server should now be told how far ahead of its snapshots this client runs.
    pub(crate) fn should_report_delay(&mut self) -> bool {
        let (tick, delay) = (self.prediction.tick, self.clock.predicted() - self.clock.drawn());
        let is_news = |(reported, before): (i64, f64)| {
            tick - reported >= self.level.ticks(DELAY_REPORT_SECONDS).into()
                && (delay - before).abs() >= DELAY_TOLERANCE_TICKS
        };
        let is_due = self.solids_revision > 0 && self.reported_delay.is_none_or(is_news);
        if is_due {
            self.reported_delay = Some((tick, delay));
        }
        is_due
    }

    pub(crate) fn update(&mut self, now: f64, controls: Controls, view: View) -> Option<Input> {
        self.clock.advance(now);
        self.prediction.fade_error((now - std::mem::replace(&mut self.last_update, now)) as f32);
        let tick = self.clock.predicted() as i64;
        if self.prediction.tick - tick > i64::from(self.level.ticks(REWIND_SECONDS)) {
            self.prediction.rewind(tick - 1);
            self.next_heartbeat = tick;
        } else if tick <= self.prediction.tick {
            return None;
        }
        let has_changed = controls != self.prediction.held;
        self.prediction.advance(Surroundings { level: &self.level, roster: &self.roster }, tick, controls);
        if has_changed {
            self.last_change = tick;
        }
        let is_beat = tick >= self.next_heartbeat;
        if is_beat {
            let is_quiet = tick - self.last_change > i64::from(self.level.ticks(QUIET_SECONDS));
            let period =
                i64::from(self.level.ticks(if is_quiet { QUIET_HEARTBEAT_SECONDS } else { HEARTBEAT_SECONDS }));
            self.next_heartbeat = tick + period - (tick - self.next_heartbeat) % period;
        }
        (has_changed || is_beat).then(|| {
            self.sequence = self.sequence.wrapping_add(1);
            if self.unanswered.len() == MOST_UNANSWERED_INPUTS {
                self.unanswered.pop_front();
            }
            self.unanswered.push_back((self.sequence, self.clock.local()));
            let Self { epoch, sequence, snapshot_seen, .. } = *self;
            Input { epoch, sequence, tick: self.first_tick.plus(tick as i32), snapshot_seen, controls, view }
        })
    }

    /// The player's avatar as of the last update.
    pub fn me(&self) -> Figure {
        let Prediction { body, held, .. } = self.prediction;
        let time = self.clock.predicted();
        self.place_aboard(Figure {
            id: self.id,
            kind: self.kind,
            tick: f64::from(self.first_tick.0) + time - 1.0,
            position: self.prediction.shown_at(time),
            velocity: body.velocity,
            is_airborne: body.support == Support::Air,
            carrier: None,
            is_aboard: false,
            yaw: held.yaw.radians(),
            tilt: Vec2::ZERO,
            aim: coarse_radians([held.head_yaw, held.head_pitch]),
            drive: body.controller.drive(),
            is_exact: false,
        })
    }

    /// Visits every other entity in view as of the last update, with its place (its index in the roster).
    pub fn draw(&mut self, mut visit: impl FnMut(usize, Figure)) {
        let elapsed = self.clock.local() - std::mem::replace(&mut self.last_draw, self.clock.local());
        let (time, ticks_per_snapshot) = (self.drawn_time(), self.ticks_per_snapshot);
        let moment = Moment { level: &self.level, time, elapsed, ticks_per_snapshot };
        let (level, first_tick, snapshot) = (&*self.level, self.first_tick, self.newest_snapshot);
        if !self.roster.forecastable.is_empty() {
            let (roster, prediction, carrier) = (&self.roster, &self.prediction, self.ride.map(|ride| ride.carrier));
            self.forecasts.update(Basis { level, roster, prediction, carrier, first_tick, snapshot }, elapsed);
        }
        let (present, mut figures) = (self.me().tick, std::mem::take(&mut self.figures));
        let has_platforms = std::mem::take(&mut self.has_moving_solids) || !level.platforms.is_empty();
        for (place, remote, path) in self.roster.paths(first_tick.plus(snapshot as i32), snapshot as f64) {
            if let Some(course) = remote.look().course.as_deref() {
                self.has_moving_solids |= !course.is_still();
                figures.push((place, path.draw_course(level, course, remote.revision, present)));
                continue;
            }
            let Some(mut figure) = (path.id != self.id).then(|| path.draw(moment)).flatten() else { continue };
            figure.tick += f64::from(first_tick.0);
            if !figure.is_aboard {
                if has_platforms || path.platform_shift.is_shifted() {
                    let ticks = [figure.tick, present];
                    figure.position +=
                        path.platform_shift.update(level, &mut self.stepper, figure.position, ticks, elapsed);
                }
                self.forecasts.apply(&mut figure, self.clock.predicted());
                if let Some(radius) = level.kinds[usize::from(figure.kind)].rolling_radius {
                    path.roll(&mut figure, radius * remote.look().scale().y);
                }
            }
            figures.push((place, figure));
        }
        self.embark(&mut figures, elapsed);
        for (place, figure) in figures.drain(..) {
            visit(place, figure);
        }
        self.figures = figures;
    }

    /// The last tick predicted, and how far behind it others are drawn, in 16ths of a tick.
    pub(crate) fn moment(&self) -> (Tick, u16) {
        let lag = (self.prediction.tick as f64 - self.drawn_time()) * 16.0;
        (self.first_tick.plus(self.prediction.tick as i32), lag as u16)
    }

    /// Returns how far behind the player's own avatar nearby entities are drawn.
    pub fn delay_seconds(&self) -> f64 {
        self.clock.seconds(self.clock.predicted() - self.drawn_time())
    }

    /// Returns the time from `tick` to the newest snapshot.
    pub fn seconds_since(&self, tick: Tick) -> f32 {
        self.first_tick.plus(self.newest_snapshot as i32).since(tick) as f32 * self.level.tick_seconds()
    }

    /// Puts the colliders of a location into this client's level, in place of any that it had.
    pub fn stream(&mut self, location: usize, pieces: &[Piece]) {
        let space = &mut Arc::make_mut(&mut self.level).space;
        for piece in 0..self.streamed.insert(location, pieces.len()).unwrap_or(0) {
            _ = space.remove(piece_id(location, piece));
        }
        for (index, piece) in pieces.iter().enumerate() {
            piece.add_to(space, piece_id(location, index));
        }
    }

    pub fn supply_mesh(&mut self, index: u32, mesh: &MeshData) -> Result<(), Malformed> {
        Arc::make_mut(&mut self.level).supply_mesh(index, mesh)
    }

    pub fn has_streamed(&self, location: usize) -> bool {
        self.streamed.get(&location).is_some_and(|pieces| *pieces > 0)
    }

    pub fn own_remote(&self) -> Option<&Remote> {
        self.remotes().find(|remote| remote.identity.id == self.id)
    }

    pub fn movement(&self) -> &Movement {
        &self.prediction.movement
    }

    /// Everything in view, the player included.
    pub fn remotes(&self) -> impl Iterator<Item = &Remote> {
        self.roster.remotes.iter().flatten()
    }

    /// The entity at a place that [`Self::draw`] gave.
    pub fn remote(&self, place: usize) -> Option<&Remote> {
        self.roster.remotes.get(place)?.as_ref()
    }

    /// Returns the time from the last update until the next tick, before which an update has nothing to do.
    pub fn seconds_to_next_tick(&self) -> f64 {
        self.clock.seconds((self.prediction.tick + 1) as f64 - self.clock.predicted())
    }

    /// How long updates can wait if the controls do not change.
    pub fn seconds_to_next_heartbeat(&self) -> f64 {
        self.clock.seconds(self.next_heartbeat.max(self.prediction.tick + 1) as f64 - self.clock.predicted())
    }

    pub fn id(&self) -> EntityId {
        self.id
    }

    pub fn body(&self) -> &Body {
        &self.prediction.body
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The drawn time stops one interval past the newest snapshot, so on a stalled link others do not walk through walls.
    fn drawn_time(&self) -> f64 {
        self.clock.drawn().min((self.newest_snapshot + i64::from(self.ticks_per_snapshot)) as f64)
    }

    fn time_of(&self, tick: Tick) -> i64 {
        self.newest_snapshot + i64::from(tick.since(self.first_tick.plus(self.newest_snapshot as i32)))
    }
}
