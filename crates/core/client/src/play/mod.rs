//! A client's state while it is in one map.

mod aboard;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::{DVec3, Vec2};
use holm_protocol::{
    AvatarReset, EntityId, Input, Level, Malformed, Pace, Piece, Range, Ride, Snapshot, Tick, View, piece_id,
};
use holm_sim::{Body, Controls, Drive, Movement, Stepper, Support};

use self::aboard::DrawnCarrier;
use crate::clock::Clock;
use crate::figure::{Figure, coarse_radians};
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
        if let Some(own) = &snapshot.own {
            let around = Surroundings { level: &self.level, roster: &self.roster };
            // Prediction may be behind the snapshot, since a hidden tab or a bot updates less often than snapshots arrive.
            self.prediction.advance(around, time, self.prediction.held);
            self.stats.confirmed = Some((snapshot.tick, own.body));
            if let Some(metres) = self.prediction.reconcile(around, time, own) {
                self.stats.corrections += 1;
                self.stats.largest_correction_metres = self.stats.largest_correction_metres.max(metres);
            }
        }
        Ok(())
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
            drive: Drive::default(),
        })
    }

    /// Visits every other entity in view as of the last update, with its place (its index in the roster).
    pub fn draw(&mut self, mut visit: impl FnMut(usize, Figure)) {
        let elapsed = self.clock.local() - std::mem::replace(&mut self.last_draw, self.clock.local());
        let (time, ticks_per_snapshot) = (self.drawn_time(), self.ticks_per_snapshot);
        let moment = Moment { level: &self.level, time, elapsed, ticks_per_snapshot };
        let (platforms_tick, has_carriers) =
            (self.me().tick, self.level.kinds.iter().any(|kind| kind.carrier.is_some()));
        let paths = self.roster.paths(self.first_tick.plus(self.newest_snapshot as i32), self.newest_snapshot as f64);
        for (place, path) in paths.iter_mut().enumerate() {
            if let Some(path) = path.as_mut().filter(|path| path.id != self.id)
                && let Some(mut figure) = path.draw(moment)
            {
                figure.tick += f64::from(self.first_tick.0);
                if !self.level.platforms.is_empty() && !figure.is_aboard {
                    let ticks = [figure.tick, platforms_tick];
                    figure.position +=
                        path.platform_shift.update(&self.level, &mut self.stepper, figure.position, ticks, elapsed);
                }
                if has_carriers { self.figures.push((place, figure)) } else { visit(place, figure) }
            }
        }
        if has_carriers {
            let mut figures = std::mem::take(&mut self.figures);
            self.embark(&mut figures, elapsed);
            for (place, figure) in figures.drain(..) {
                visit(place, figure);
            }
            self.figures = figures;
        }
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
