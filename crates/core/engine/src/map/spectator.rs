//! Someone who watches a replay. They have no avatar, so nothing in the map can depend on them.

use glam::{DVec3, Vec2};
use holm_protocol::{EntityId, Pace, Place, ServerMessage, Snapshot, append};
use holm_sim::{Body, Controls, Movement, WORLD_LIMIT};

use super::Map;
use crate::screen::{Screen, Shown};
use crate::view::Viewer;

const NOBODY: EntityId = EntityId(u32::MAX);
/// A client needs an avatar, so it is given one that hangs out of sight.
const HIDING_PLACE: DVec3 = DVec3::new(0.0, 90_000.0, 0.0);

pub(super) struct Spectator {
    viewer: Viewer,
    screen: Screen,
    spot: Vec2,
    told_pace: Option<Pace>,
}

impl Map {
    /// Takes the place of any earlier spectator, and appends their arrival.
    pub fn admit_spectator(&mut self, out: &mut Vec<u8>) {
        let (viewer, screen, kind) = (Viewer::new(0), Screen::default(), self.def.player_kind);
        self.spectator = Some(Spectator { viewer, screen, spot: Vec2::ZERO, told_pace: None }.into());
        let movement = Movement { gravity: 0.0, ..self.def.level.kinds[usize::from(kind)].movement };
        let (tick, body, controls) = (self.tick, Body { is_held: true, ..Body::at(HIDING_PLACE) }, Controls::default());
        let place = Place { is_arrival: true, epoch: 0, id: NOBODY, kind, tick, body, controls, movement };
        append(out, &ServerMessage::Place(place));
    }

    /// Appends a snapshot from a spot. It has what the party of the nearest player may see.
    pub fn write_for_spectator(&mut self, spot: Vec2, time_percent: u16, out: &mut Vec<u8>) {
        self.release_saved();
        let spot = spot.clamp_length_max(2.0 * WORLD_LIMIT as f32);
        let Self { spectator: Some(spectator), entities, players, records, tick, .. } = self else { return };
        let nearest = players.all().iter().min_by_key(|it| entities.spots[it.handle.index()].distance(spot).to_bits());
        (spectator.spot, spectator.viewer.party) = (spot, nearest.and_then(|player| player.viewer.party));
        // The camera moves even while the ticks stand still.
        spectator.viewer.look_again();
        records.clear();
        spectator.viewer.write((NOBODY, spot), *tick, &self.def, entities, &mut self.scratch, records);
        let pace = Pace { time_percent, ..self.pace };
        if spectator.told_pace.replace(pace) != Some(pace) {
            append(out, &ServerMessage::Pace(pace));
        }
        append(out, &ServerMessage::Snapshot(Snapshot { sequence: 0, tick: *tick, receipt: None, own: None, records }));
        spectator.screen.write(out);
    }

    pub(super) fn show_spectator(&mut self, cue: &Shown, centre: Option<(DVec3, f32)>) {
        let is_near =
            |spot: Vec2| centre.is_none_or(|(at, reach)| spot.distance(Vec2::new(at.x as f32, at.z as f32)) <= reach);
        for it in self.spectator.iter_mut().filter(|it| is_near(it.spot)) {
            it.screen.show(cue);
        }
    }
}
