//! Tells each player where the rest of their party are in this map, however far, for the chart.

use holm_protocol::ServerCue;

use super::Map;
use crate::Shown;

const SECONDS: f32 = 1.0;

impl Map {
    pub(super) fn tell_of_mates(&mut self) {
        if !self.tick.0.is_multiple_of(self.def.level.ticks(SECONDS) as u32) {
            return;
        }
        let mut members: Vec<_> =
            self.players.all().iter().filter_map(|it| Some((it.viewer.party?, it.handle))).collect();
        members.sort_unstable_by_key(|(party, _)| *party);
        for party in members.chunk_by(|a, b| a.0 == b.0).filter(|party| party.len() > 1) {
            let places = party.iter().map(|(_, it)| (it.id.0, self.entities.spots[it.index()]));
            let mates = places.map(|(id, spot)| (id, spot.x.round() as i32, spot.y.round() as i32)).collect();
            let cue = Shown::from(ServerCue::Mates { mates });
            for (_, player) in party {
                self.show_at_once(Some(*player), &cue);
            }
        }
    }
}
