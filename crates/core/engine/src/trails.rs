//! Where each entity has lately been, so that a shot is judged by what the shooter saw.

use std::collections::VecDeque;

use glam::DVec3;
use holm_protocol::Tick;

/// A client that claims to have seen an older world than this is judged by this one.
pub(crate) const MOST_REWIND_SECONDS: f32 = 0.6;

/// By slot, oldest first.
#[derive(Default)]
pub(crate) struct Trails(Vec<VecDeque<(Tick, DVec3)>>);

impl Trails {
    pub(crate) fn record(&mut self, slot: u32, tick: Tick, position: DVec3, kept_ticks: i32) {
        self.0.resize_with(self.0.len().max(slot as usize + 1), VecDeque::new);
        let trail = &mut self.0[slot as usize];
        while trail.get(1).is_some_and(|(second, _)| tick.since(*second) >= kept_ticks) {
            trail.pop_front();
        }
        trail.push_back((tick, position));
    }

    /// After a teleport, nothing can be hit where it was, or on the way.
    pub(crate) fn clear(&mut self, slot: u32) {
        if let Some(trail) = self.0.get_mut(slot as usize) {
            trail.clear();
        }
    }

    /// None if it has not moved since then.
    pub(crate) fn position(&self, slot: u32, now: Tick, ticks_ago: f32) -> Option<DVec3> {
        let trail = self.0.get(slot as usize)?;
        let age = |tick: Tick| now.since(tick) as f32;
        let next = trail.iter().position(|(tick, _)| age(*tick) <= ticks_ago)?;
        let ((earlier, from), (later, to)) = (trail[next.saturating_sub(1)], trail[next]);
        let share = (age(earlier) - ticks_ago) / later.since(earlier).max(1) as f32;
        Some(from.lerp(to, share.clamp(0.0, 1.0).into()))
    }
}
