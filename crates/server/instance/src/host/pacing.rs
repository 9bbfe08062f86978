//! Sets a map's pace from the load on its own thread and on the workers.

use std::time::{Duration, Instant};

use holm_net::WorkerTimes;
use holm_protocol::Pace;
use holm_script::Room;

use super::context::Context;
use crate::load_shedding::{Load, LoadShedder};

/// A worker that never rests still spends a little time between its rounds, so this share of busy time counts as all.
const FULL_WORKER: f64 = 0.97;

pub(super) struct Pacing {
    load_shedder: LoadShedder,
    /// When the workers' times were last read, and what they were.
    last_reading: Option<(Instant, Vec<WorkerTimes>)>,
}

impl Pacing {
    pub(super) fn new(context: &Context) -> Self {
        Self { load_shedder: LoadShedder::of(&context.map().def.level), last_reading: None }
    }

    pub(super) fn pace(&self) -> Pace {
        self.load_shedder.pace()
    }

    /// The real time from one tick to the next.
    pub(super) fn period(&self) -> Duration {
        Duration::from_secs_f64(self.load_shedder.period())
    }

    pub(super) fn snapshot_rate(&self) -> f64 {
        1.0 / (self.load_shedder.period() * f64::from(self.pace().ticks_per_snapshot))
    }

    pub(super) fn count_held_tick(&mut self) {
        self.load_shedder.count_held_tick();
    }

    /// Takes the seconds that a tick took, and the part of them that went on planning snapshots.
    pub(super) fn observe(&mut self, context: &Context, room: &mut Room, busy: f64, planning: f64, now: Instant) {
        let busiest_worker = || {
            let times: Vec<_> = context.services.workers.handles().iter().map(|worker| worker.times()).collect();
            let Some((then, before)) = self.last_reading.replace((now, times.clone())) else { return Load::default() };
            let share = |time: Duration| time.div_duration_f64(now - then) / FULL_WORKER;
            let loads = times.iter().zip(before).map(|(times, before)| Load {
                busy: share(times.busy - before.busy),
                sending: share(times.jobs - before.jobs),
            });
            loads.max_by(|a, b| a.busy.total_cmp(&b.busy)).unwrap_or_default()
        };
        if self.load_shedder.observe(busy, planning, busiest_worker) {
            let (pace, players) = (self.pace(), room.map().queries().player_count());
            room.set_pace(pace);
            if self.load_shedder.is_normal() {
                tracing::info!(players, "no longer overloaded");
            } else {
                let snapshots_per_second = self.snapshot_rate().round();
                tracing::warn!(players, snapshots_per_second, time_percent = pace.time_percent, "overloaded");
            }
        }
    }
}
