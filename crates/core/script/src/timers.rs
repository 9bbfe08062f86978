//! A script's timers. They count the map's ticks, so they slow and sleep with the map.

use std::collections::{BTreeMap, BTreeSet};

use crate::natives::Refused;

const MOST_TIMERS: usize = 100_000;
/// This allows for rounding, so that fractions which should sum to a whole tick are due at that tick.
const TOLERANCE: f64 = 1e-6;

#[derive(Default)]
pub(crate) struct Timers {
    /// The bits of when each is due, which sort as positive numbers do, and its id. Ids rise in the order of setting.
    queue: BTreeSet<(u64, u64)>,
    timers: BTreeMap<u64, Timer>,
}

struct Timer {
    /// The tick at which the timer is due, with a fraction, so that a repeating timer does not drift.
    due: f64,
    period: Option<f64>,
}

impl Timers {
    pub(crate) fn set(&mut self, id: u64, due: f64, period: Option<f64>) -> Result<(), Refused> {
        if self.timers.len() >= MOST_TIMERS {
            return Err(Refused::out_of_range(format!("a map can have {MOST_TIMERS} timers at most")));
        }
        self.insert(id, Timer { due, period });
        Ok(())
    }

    pub(crate) fn clear(&mut self, id: u64) {
        if let Some(timer) = self.timers.remove(&id) {
            self.queue.remove(&(timer.due.to_bits(), id));
        }
    }

    pub(crate) fn is_any_due(&self, tick: u64) -> bool {
        self.queue.first().is_some_and(|(due, _)| f64::from_bits(*due) - TOLERANCE <= tick as f64)
    }

    /// Returns the ids of the due timers in order. A repeating timer appears once, however many turns it has missed.
    pub(crate) fn take_due(&mut self, tick: u64) -> Vec<u64> {
        let mut ids = Vec::new();
        while self.is_any_due(tick)
            && let Some((_, id)) = self.queue.pop_first()
        {
            if let Some(Timer { due, period: Some(period) }) = self.timers.remove(&id) {
                let turns = ((tick as f64 + 2.0 * TOLERANCE - due) / period).floor() + 1.0;
                self.insert(id, Timer { due: due + turns * period, period: Some(period) });
            }
            ids.push(id);
        }
        ids
    }

    fn insert(&mut self, id: u64, timer: Timer) {
        self.queue.insert((timer.due.to_bits(), id));
        self.timers.insert(id, timer);
    }
}
