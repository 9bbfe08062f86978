//! Keeps an overloaded map steady: it sends fewer snapshots first, and only then slows time.

use holm_protocol::Pace;

/// The share of its time that a map can be busy and still keep up.
const OVERLOADED: f64 = 0.99;
/// What a change of pace aims for.
const COMFORTABLE: f64 = 0.9;
/// Snapshots are thinned to a third at most.
const MOST_THINNING: u8 = 3;
const SLOWEST_PERCENT: f64 = 10.0;

pub(crate) struct Governor {
    normal: Pace,
    pace: Pace,
    tick_rate: u8,
    busy_seconds: f64,
    ticks: u8,
    was_overloaded: bool,
}

impl Governor {
    pub(crate) fn new(tick_rate: u8, ticks_per_snapshot: u8) -> Self {
        let normal = Pace { ticks_per_snapshot, time_percent: 100 };
        Self { normal, pace: normal, tick_rate, busy_seconds: 0.0, ticks: 0, was_overloaded: false }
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

    /// Takes the time that one tick took. Returns whether the pace has changed.
    pub(crate) fn observe(&mut self, busy_seconds: f64) -> bool {
        self.busy_seconds += busy_seconds;
        self.ticks += 1;
        if self.ticks < self.tick_rate {
            return false;
        }
        let load =
            std::mem::take(&mut self.busy_seconds) / (f64::from(std::mem::take(&mut self.ticks)) * self.period());
        let before = self.pace;
        // One bad second may be another program's doing.
        let is_lasting = std::mem::replace(&mut self.was_overloaded, load > OVERLOADED) && load > OVERLOADED;
        let (interval, percent) = (f64::from(before.ticks_per_snapshot), f64::from(before.time_percent));
        let fitting_percent = (percent * COMFORTABLE / load).clamp(SLOWEST_PERCENT, 100.0).round() as u8;
        let longest = self.normal.ticks_per_snapshot * MOST_THINNING;

        if is_lasting && before.ticks_per_snapshot < longest {
            self.pace.ticks_per_snapshot = ((interval * load / COMFORTABLE).ceil() as u8).min(longest);
        } else if is_lasting {
            self.pace.time_percent = fitting_percent;
        } else if before.time_percent < 100 {
            self.pace.time_percent = if load < COMFORTABLE - 0.1 { fitting_percent } else { before.time_percent };
        } else {
            // This supposes that all of the work is in the snapshots, so a faster pace is sure to fit.
            let fitting = ((interval * load / OVERLOADED).ceil() as u8).max(self.normal.ticks_per_snapshot);
            self.pace.ticks_per_snapshot = fitting.min(before.ticks_per_snapshot);
        }
        self.pace != before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The paces that it goes through in a minute, when a step and a round of snapshots take so many milliseconds.
    fn paces(governor: &mut Governor, step_ms: f64, snapshots_ms: f64) -> Vec<(u8, u8)> {
        let change = |_| {
            let changed =
                governor.observe((step_ms + snapshots_ms / f64::from(governor.pace.ticks_per_snapshot)) / 1000.0);
            changed.then_some((governor.pace.ticks_per_snapshot, governor.pace.time_percent))
        };
        (0..3600).filter_map(change).collect()
    }

    #[test]
    fn it_thins_snapshots_then_slows_time_and_recovers_in_reverse() {
        let mut governor = Governor::new(60, 3);
        assert_eq!(paces(&mut governor, 4.0, 36.0), []);
        assert_eq!(paces(&mut governor, 4.0, 45.0), [(4, 100)]);
        assert_eq!(paces(&mut governor, 25.0, 45.0), [(9, 100), (9, 50)]);
        assert_eq!(paces(&mut governor, 1.0, 9.0), [(9, 100), (3, 100)]);
        assert!(governor.is_normal());
    }

    #[test]
    fn one_long_tick_changes_nothing() {
        let mut governor = Governor::new(60, 3);
        governor.observe(3.0);
        assert_eq!(paces(&mut governor, 1.0, 9.0), []);
    }
}
