//! The events that a script has yet to hear of, and how much of this tick its handlers have used.

use std::collections::VecDeque;

use holm_engine::Handle;

use crate::Clocks;
use crate::budget::BUILD_SLOWNESS;
use crate::call::Call;

/// Once a tick's handlers have used this many steps, the rest wait for the next tick.
const TICK_STEPS: u64 = 4_000_000;
/// The same limit in seconds, for handlers whose steps are slow. The thread's CPU clock is costly to read, so it is
/// started only once the wall clock has passed the first figure, and may then run for the second.
const TICK_SECONDS: [f64; 2] = [0.05 * BUILD_SLOWNESS, 0.15 * BUILD_SLOWNESS];
/// Past this many waiting, further events are dropped. A message counts once more for each 100 bytes.
const MOST_EVENTS: usize = 100_000;
const BYTES_PER_EVENT: usize = 100;

#[derive(Default)]
pub(crate) struct Backlog {
    calls: VecDeque<Call>,
    weight: usize,
    has_timers: bool,
    /// The count of events dropped since the host was last told.
    pub(crate) dropped: usize,
}

#[derive(Default)]
pub(crate) struct TickBudget {
    pub(crate) clocks: Option<Clocks>,
    steps: u64,
    wall_start: Option<f64>,
    thread_start: Option<f64>,
}

fn weight(call: &Call) -> usize {
    1 + call.text_bytes() / BYTES_PER_EVENT
}

impl Backlog {
    pub(crate) fn len(&self) -> usize {
        self.calls.len()
    }

    pub(crate) fn front(&self) -> Option<&Call> {
        self.calls.front()
    }

    /// Queues an event. A full backlog drops what players cause, but never what the script's own state depends on.
    pub(crate) fn push(&mut self, call: Call) {
        use Call::{Disconnected, DueTimers, Gone, Joined, Leaving, PartyChanged, Settled, Stopped};
        let is_needed = matches!(
            call,
            DueTimers
                | Disconnected { .. }
                | Gone { .. }
                | Joined { .. }
                | Leaving { .. }
                | PartyChanged { .. }
                | Settled { .. }
                | Stopped { .. }
        );
        if !is_needed && self.weight >= MOST_EVENTS {
            self.dropped += 1;
        } else if !matches!(call, DueTimers) || !std::mem::replace(&mut self.has_timers, true) {
            self.weight += weight(&call);
            self.calls.push_back(call);
        }
    }

    /// Puts these calls at the front of the backlog, in their order.
    pub(crate) fn push_front(&mut self, calls: Vec<Call>) {
        for call in calls.into_iter().rev() {
            self.weight += weight(&call);
            self.calls.push_front(call);
        }
    }

    pub(crate) fn pop(&mut self) -> Option<Call> {
        let call = self.calls.pop_front()?;
        self.weight -= weight(&call);
        self.has_timers &= !matches!(call, Call::DueTimers);
        Some(call)
    }

    pub(crate) fn take_those_of(&mut self, subject: Handle) -> VecDeque<Call> {
        let (theirs, others): (VecDeque<_>, _) = self.calls.drain(..).partition(|call| call.subject() == Some(subject));
        self.calls = others;
        self.weight -= theirs.iter().map(weight).sum::<usize>();
        theirs
    }
}

impl TickBudget {
    pub(crate) fn renew(&mut self) {
        *self = Self { clocks: self.clocks, ..Self::default() };
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.steps >= TICK_STEPS
    }

    /// Commits continue until twice the tick's budget is spent, so that they keep up with the handlers.
    pub(crate) fn is_spent_twice(&self) -> bool {
        self.steps >= 2 * TICK_STEPS
    }

    pub(crate) fn spend(&mut self, steps: u64) {
        self.steps += steps;
    }

    pub(crate) fn spend_all(&mut self) {
        self.steps = self.steps.max(TICK_STEPS);
    }

    /// Call before each handler.
    pub(crate) fn start_clock(&mut self) {
        if self.wall_start.is_none() {
            self.wall_start = self.clocks.map(|clocks| (clocks.wall)());
        }
    }

    pub(crate) fn is_out_of_time(&mut self) -> bool {
        let Some((clocks, start)) = self.clocks.zip(self.wall_start) else { return false };
        if (clocks.wall)() - start < TICK_SECONDS[0] {
            return false;
        }
        let now = (clocks.thread)();
        now - *self.thread_start.get_or_insert(now) > TICK_SECONDS[1]
    }
}
