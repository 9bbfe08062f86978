//! What the overlay of `holm dev` and the map of `/admin` are told.

use holm_engine::{AreaDef, Handle, Map, Shown};
use holm_world::WorldMap;
use serde_json::json;

use super::Host;
use crate::directory::AccountId;

const PATH_METRES: f64 = 100.0;
const MOST_PATHS: usize = 100;
const MOST_AREAS: usize = 2000;

/// A player's id, name, X, Z and yaw.
pub(crate) type PlayerPosition = (AccountId, String, f32, f32, f32);

impl Host {
    pub(super) fn list_positions(&mut self) -> Vec<PlayerPosition> {
        let map = self.room.map();
        let sight = |index| {
            let seat = self.seats.get(index)?;
            let (body, controls) = map.state(seat.state.avatar)?;
            Some((
                seat.connection.person,
                seat.connection.name.clone(),
                body.position.x as f32,
                body.position.z as f32,
                controls.yaw.radians(),
            ))
        };
        self.seats_by_person.values().copied().filter_map(sight).collect()
    }
}

pub(super) fn areas(map: &WorldMap) -> Shown {
    let areas = map.def.areas.iter().zip(&map.area_positions).map(|(AreaDef { name, region, heights, .. }, at)| {
        let (size, radius, turn) = (region.size, region.radius, region.turn.radians());
        json!({ "name": name, "at": at, "size": size, "radius": radius, "turn": turn, "height": heights[1] - at.y })
    });
    Shown::new("areas", json!({ "type": "areas", "areas": areas.take(MOST_AREAS).collect::<Vec<_>>() }).to_string())
}

pub(super) fn paths(map: &Map, player: Handle) -> Shown {
    let paths: Vec<_> = map.ways_near(player, PATH_METRES).into_iter().take(MOST_PATHS).collect();
    Shown::new("paths", json!({ "type": "paths", "paths": paths }).to_string())
}
