//! Saves where players are, and tells them when saving fails.

use std::time::Instant;

use holm_engine::Shown;
use holm_store::{Batch, Place, Time};
use serde_json::json;

use super::Host;

/// Each seat is looked at once in this long by the clock, however slowly the map runs. The store adds up to a second.
const ROUND_SECONDS: f64 = 2.5;
/// The place of a player who stands still is saved again this often.
const SEEN_SECONDS: Time = 600;

#[derive(Default)]
pub(super) struct Keeping {
    last_turn: Option<Instant>,
    /// The next seat to look at, with the share of one that the last tick had left over.
    cursor: f64,
    is_failing: bool,
}

impl Host {
    /// A few seats each tick, so that no tick pays for them all.
    pub(super) fn keep_places(&mut self, now: Instant) {
        let seconds = self.keeping.last_turn.replace(now).map_or(0.0, |last| (now - last).as_secs_f64());
        let (span, from, mut batch) = (self.seats.span(), self.keeping.cursor, Batch::unhurried());
        let to = from + span as f64 * (seconds / ROUND_SECONDS).min(1.0);
        (from as usize..to as usize).for_each(|index| self.note_place(index % span, &mut batch));
        self.keeping.cursor = to % span.max(1) as f64;
        if !batch.is_empty() {
            self.shared.store.write(batch);
        }
    }

    pub(super) fn keep_place(&mut self, index: usize) {
        let mut batch = Batch::unhurried();
        self.note_place(index, &mut batch);
        self.shared.store.write(batch);
    }

    /// Call about once a second.
    pub(super) fn watch_store(&mut self) {
        let is_failing = self.shared.store.health().trouble.is_some();
        if std::mem::replace(&mut self.keeping.is_failing, is_failing) != is_failing {
            self.room.map().show_at_once(None, &saving_cue(is_failing));
        }
    }

    pub(super) fn trouble_cue(&self) -> Option<Shown> {
        self.keeping.is_failing.then(|| saving_cue(true))
    }

    fn note_place(&mut self, index: usize, batch: &mut Batch) {
        let (Some(seat), map) = (self.seats.get(index), self.room.map()) else { return };
        let Some(facts) = map.facts(seat.state.avatar) else { return };
        let now = self.keeping.last_turn.map_or(seat.state.arrived_at, |last| last.max(seat.state.arrived_at));
        let place = Place {
            map: self.instance.map.clone(),
            position: facts.body.position.to_array(),
            yaw: facts.controls.yaw.radians().to_degrees(),
            health: facts.appearance.health.map(|health| health.left),
            party: seat.state.party.id.0,
            party_code: seat.state.party_code.clone(),
            seen: self.shared.time(now) / SEEN_SECONDS * SEEN_SECONDS,
            has_progress: seat.connection.has_progress,
        };
        if place != *seat.state.kept {
            batch.put(seat.connection.person, &place);
            *seat.state.kept = place;
        }
    }
}

fn saving_cue(is_failing: bool) -> Shown {
    Shown::new("saving", json!({ "type": "saving", "isFailing": is_failing }).to_string())
}
