//! Keeps where each entity has lately been, so that a shot is judged by what the shooter saw.

use std::collections::VecDeque;

use glam::{DVec3, Vec3Swizzles};
use holm_protocol::{Range, Tick};
use holm_replication::range_at;

use crate::entity::Entity;
use crate::state::MapState;
use crate::{Aim, Handle};

/// A shot is rewound by at most this long, however old a view the client claims to have had.
pub(crate) const MOST_REWIND_SECONDS: f32 = 0.6;

#[derive(Default)]
pub(crate) struct PositionHistory {
    /// The history of each entity, indexed by slot, with its oldest position first.
    trails: Vec<Trail>,
}

#[derive(Default)]
struct Trail {
    /// The entity's count of teleports when these positions were recorded.
    warps: u8,
    positions: VecDeque<(Tick, DVec3)>,
}

impl PositionHistory {
    /// Records all that has moved. Only an action can be aimed, so a map with none keeps nothing.
    pub(crate) fn step(&mut self, state: &MapState) {
        if state.def.actions.is_empty() {
            return;
        }
        let kept_ticks = state.def.level.ticks(MOST_REWIND_SECONDS);
        for entity in state.moved.iter().filter_map(|handle| state.entities.get(*handle)) {
            self.trails.resize_with(self.trails.len().max(entity.handle.index() + 1), Trail::default);
            let Trail { warps, positions } = &mut self.trails[entity.handle.index()];
            if std::mem::replace(warps, entity.warps) != entity.warps {
                positions.clear();
            }
            while positions.get(1).is_some_and(|(second, _)| state.tick.since(*second) >= kept_ticks) {
                positions.pop_front();
            }
            positions.push_back((state.tick, entity.body.position));
        }
    }

    /// Forgets an entity's history, so that after a teleport it cannot be hit at its old place or in between.
    pub(crate) fn clear(&mut self, handle: Handle) {
        if let Some(trail) = self.trails.get_mut(handle.index()) {
            trail.positions.clear();
        }
    }

    /// Returns where the shooter's client drew an entity at the moment of this aim.
    pub(crate) fn seen_position(&self, state: &MapState, entity: &Entity, aim: &Aim) -> DVec3 {
        let present = entity.body.position;
        if aim.ticks_ago <= 0.0 {
            return present;
        }
        // Clients draw distant entities with more delay, so those are rewound further.
        let range = range_at(present.xz().distance_squared(aim.from.xz()) as f32, Range::Middle);
        let ticks_per_snapshot = state.entities.frame.pace.ticks_per_snapshot;
        let later = range.spacing(ticks_per_snapshot) - Range::Near.spacing(ticks_per_snapshot);
        let ticks_ago = (aim.ticks_ago + later as f32).min(state.def.level.ticks(MOST_REWIND_SECONDS) as f32);
        self.position(entity.handle, state.tick, ticks_ago).unwrap_or(present)
    }

    /// Returns where an entity was `ticks_ago`, or `None` if it has not moved since then.
    fn position(&self, handle: Handle, now: Tick, ticks_ago: f32) -> Option<DVec3> {
        let trail = &self.trails.get(handle.index())?.positions;
        let age = |tick: Tick| now.since(tick) as f32;
        let next = trail.iter().position(|(tick, _)| age(*tick) <= ticks_ago)?;
        let ((earlier, from), (later, to)) = (trail[next.saturating_sub(1)], trail[next]);
        let share = (age(earlier) - ticks_ago) / later.since(earlier).max(1) as f32;
        Some(from.lerp(to, share.clamp(0.0, 1.0).into()))
    }
}
