//! Keeps an overloaded map steady: it sends fewer snapshots first, and only then slows time.

use holm_protocol::{Level, Pace};

/// The share of its time that a thread can be busy and still keep up.
const OVERLOADED: f64 = 0.99;
/// The share of busy time that a change of pace aims for.
const COMFORTABLE: f64 = 0.95;
/// Snapshots are thinned to a third at most.
const MOST_THINNING: u8 = 3;
const SLOWEST_PERCENT: f64 = 10.0;
/// Workers that are further behind count as having this load. Late snapshots cost more each, so the pace must fall in steps.
const BACKLOG_LOAD: f64 = 1.5;

/// The share of its time that a thread was busy, and the share that went on snapshots.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub(crate) busy: f64,
    pub(crate) sending: f64,
}

pub(crate) struct LoadShedder {
    normal: Pace,
    pace: Pace,
    tick_rate: u8,
    busy_seconds: f64,
    sending_seconds: f64,
    ticks: u8,
    held_ticks: u8,
    was_overloaded: bool,
}

impl LoadShedder {
    pub(crate) fn of(level: &Level) -> Self {
        Self::new(level.tick_rate, level.ticks_per_snapshot)
    }

    fn new(tick_rate: u8, ticks_per_snapshot: u8) -> Self {
        let normal = Pace { ticks_per_snapshot, time_percent: 100 };
        Self {
            normal,
            pace: normal,
            tick_rate,
            busy_seconds: 0.0,
            sending_seconds: 0.0,
            ticks: 0,
            held_ticks: 0,
            was_overloaded: false,
        }
    }

    pub(crate) fn pace(&self) -> Pace {
        self.pace
    }

    pub(crate) fn is_normal(&self) -> bool {
        self.pace == self.normal
    }

    /// Real seconds from one tick to the next.
    pub(crate) fn period(&self) -> f64 {
        100.0 / (f64::from(self.tick_rate) * f64::from(self.pace.time_percent))
    }

    /// Counts a tick whose snapshots must wait, since the workers have not finished earlier ones. Call it before `observe`.
    pub(crate) fn count_held_tick(&mut self) {
        self.held_ticks = self.held_ticks.saturating_add(1);
    }

    /// Takes the time that one tick took, and the part of it that went on snapshots. Returns whether the pace has changed.
    ///
    /// About once a second it calls `worker`, for the load of the busiest worker since the last call.
    pub(crate) fn observe(&mut self, busy_seconds: f64, sending_seconds: f64, worker: impl FnOnce() -> Load) -> bool {
        self.busy_seconds += busy_seconds;
        self.sending_seconds += sending_seconds;
        self.ticks += 1;
        if self.ticks < self.tick_rate {
            return false;
        }
        let window = f64::from(std::mem::take(&mut self.ticks)) * self.period();
        let [busy, sending] =
            [&mut self.busy_seconds, &mut self.sending_seconds].map(|seconds| std::mem::take(seconds) / window);
        let measured = worker();
        let loads = [Load { busy, sending }, self.take_backlog().unwrap_or(measured)];
        // One bad second may be another program's doing.
        let is_overloaded = loads.iter().any(|load| load.busy > OVERLOADED);
        let is_lasting = std::mem::replace(&mut self.was_overloaded, is_overloaded) && is_overloaded;

        let before = self.pace;
        let in_real_time = 100.0 / f64::from(before.time_percent);
        let load_at = |interval: u8| {
            let thinning = f64::from(before.ticks_per_snapshot) / f64::from(interval);
            let [own, worker] = loads.map(|Load { busy, sending }| busy - sending + sending * thinning);
            own.max(worker) * in_real_time
        };
        let longest = self.normal.ticks_per_snapshot * MOST_THINNING;
        let interval = (self.normal.ticks_per_snapshot..longest)
            .find(|interval| load_at(*interval) <= COMFORTABLE)
            .unwrap_or(longest);
        let percent = if load_at(interval) <= OVERLOADED { 100.0 } else { 100.0 * COMFORTABLE / load_at(interval) };
        let fitting = Pace { ticks_per_snapshot: interval, time_percent: percent.max(SLOWEST_PERCENT).round() as u16 };

        // Time speeds up only by more than the noise in the measurement.
        let is_faster = interval < before.ticks_per_snapshot
            || (before.time_percent < 100 && fitting.time_percent >= (before.time_percent + 3).min(100));
        if is_lasting || is_faster {
            self.pace = fitting;
        }
        self.pace != before
    }

    /// Returns the workers' load if they have sent far fewer rounds of snapshots than the pace asks for. Their own times cannot
    /// show that, since those are counted only as a round ends, and never exceed the time that there is.
    fn take_backlog(&mut self) -> Option<Load> {
        let rounds = self.tick_rate.saturating_sub(std::mem::take(&mut self.held_ticks));
        let wanted = f64::from(self.tick_rate) / f64::from(self.pace.ticks_per_snapshot);
        (wanted > f64::from(rounds) * BACKLOG_LOAD).then_some(Load { busy: BACKLOG_LOAD, sending: BACKLOG_LOAD })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the paces chosen over a minute, given the milliseconds that a step and a round of snapshots take.
    fn paces(load_shedder: &mut LoadShedder, step_ms: f64, snapshots_ms: f64) -> Vec<(u8, u16)> {
        let change = |_| {
            let sending_ms = snapshots_ms / f64::from(load_shedder.pace.ticks_per_snapshot);
            let changed = load_shedder.observe((step_ms + sending_ms) / 1000.0, sending_ms / 1000.0, Load::default);
            changed.then_some((load_shedder.pace.ticks_per_snapshot, load_shedder.pace.time_percent))
        };
        (0..3600).filter_map(change).collect()
    }

    #[test]
    fn it_thins_snapshots_then_slows_time_and_recovers() {
        let mut load_shedder = LoadShedder::new(60, 3);
        assert_eq!(paces(&mut load_shedder, 4.0, 36.0), []);
        assert_eq!(paces(&mut load_shedder, 4.0, 45.0), [(4, 100)]);
        assert_eq!(paces(&mut load_shedder, 10.0, 45.0), [(8, 100)]);
        assert_eq!(paces(&mut load_shedder, 25.0, 45.0), [(9, 53)]);
        assert_eq!(paces(&mut load_shedder, 1.0, 9.0), [(3, 100)]);
        assert!(load_shedder.is_normal());
    }

    #[test]
    fn a_full_worker_thins_snapshots_though_the_map_has_time_to_spare() {
        let mut load_shedder = LoadShedder::new(60, 3);
        for (demand, interval) in [(0.9, 3), (1.4, 5), (0.5, 3)] {
            for _ in 0..600 {
                let sending = (demand * 3.0 / f64::from(load_shedder.pace.ticks_per_snapshot)).min(1.0);
                load_shedder.observe(0.001, 0.0, || Load { busy: sending, sending });
            }
            assert_eq!(load_shedder.pace, Pace { ticks_per_snapshot: interval, time_percent: 100 });
        }
    }

    #[test]
    fn workers_whose_rounds_outlast_a_second_are_never_taken_for_idle() {
        let mut load_shedder = LoadShedder::new(60, 3);
        let mut paces = Vec::new();
        for tick in 0..240 {
            if tick % 90 != 0 {
                load_shedder.count_held_tick();
            }
            if load_shedder.observe(0.001, 0.0, Load::default) {
                paces.push((load_shedder.pace.ticks_per_snapshot, load_shedder.pace.time_percent));
            }
        }
        assert_eq!(paces, [(5, 100), (8, 100), (9, 71)]);
        assert_eq!(self::paces(&mut load_shedder, 1.0, 9.0), [(3, 100)]);
    }

    #[test]
    fn one_long_tick_changes_nothing() {
        let mut load_shedder = LoadShedder::new(60, 3);
        load_shedder.observe(3.0, 1.0, Load::default);
        assert_eq!(paces(&mut load_shedder, 1.0, 9.0), []);
    }
}
