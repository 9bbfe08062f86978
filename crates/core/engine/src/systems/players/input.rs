//! The inputs of one player that wait for their tick.

use std::collections::VecDeque;

use holm_protocol::{Input, Level, Tick};
use holm_sim::Controls;

/// An input that is stamped further ahead than this takes effect after this long.
pub(crate) const MOST_LEAD_SECONDS: f32 = 2.0;
const MOST_WAITING_INPUTS: usize = 256;
/// After this long without an input the controls are let go, so that a lost client does not walk on.
const SILENCE_SECONDS: f32 = 2.5;

pub(super) struct InputQueue {
    waiting: VecDeque<(Tick, Controls)>,
    pub(super) last_heard: Tick,
}

impl InputQueue {
    pub(super) fn new(tick: Tick) -> Self {
        Self { waiting: VecDeque::new(), last_heard: tick }
    }

    /// `next` is the tick about to be simulated.
    pub(super) fn push(&mut self, input: &Input, next: Tick, level: &Level) {
        let lead = input.tick.since(next).min(level.ticks(MOST_LEAD_SECONDS));
        let due = next.plus(lead.max(-1));
        // A client whose clock has jumped back has no more use for what it had stamped with later ticks.
        while self.waiting.pop_back_if(|(earlier, _)| earlier.since(due) > 0 && earlier.since(next) > 0).is_some() {}
        if self.waiting.len() == MOST_WAITING_INPUTS {
            self.waiting.pop_back();
        }
        self.waiting.push_back((due, input.controls));
    }

    pub(super) fn clear(&mut self) {
        self.waiting.clear();
    }

    /// Brings `controls` up to `tick`. Returns whether they have changed in a way that the client cannot have predicted.
    #[inline]
    pub(super) fn apply(&mut self, controls: &mut Controls, tick: Tick, level: &Level) -> bool {
        let mut is_unforeseen = false;
        while let Some((due, wanted)) = self.waiting.pop_front_if(|(due, _)| tick.since(*due) >= 0) {
            is_unforeseen |= due != tick && wanted != *controls;
            *controls = wanted;
        }
        if tick.since(self.last_heard) > level.ticks(SILENCE_SECONDS) && *controls != controls.released() {
            (*controls, is_unforeseen) = (controls.released(), true);
        }
        is_unforeseen
    }
}
