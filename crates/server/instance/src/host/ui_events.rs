//! Makes the server's own UI events that take more than a line.

use holm_engine::{AreaDef, EncodedUiEvent, Handle, Map};
use holm_protocol::{AreaOutline, PartyMember, ServerUiEvent};
use holm_social::{AccountId, Listed, PartyView};
use holm_world::WorldMap;

const PATH_METRES: f64 = 100.0;
const MOST_PATHS: usize = 100;
const MOST_AREAS: usize = 2000;

pub(super) fn party(you: AccountId, party: &PartyView, most: usize) -> EncodedUiEvent {
    let list =
        |it: &Listed| PartyMember { number: it.id.0, name: it.name.clone(), map: it.map.clone().unwrap_or_default() };
    let (members, leader) = (party.members.iter().map(list).collect(), party.leader.map(|leader| leader.0));
    ServerUiEvent::Party { code: party.code.clone(), you: you.0, leader, most, members, is_guest: party.is_guest }
        .into()
}

pub(super) fn areas(map: &WorldMap) -> EncodedUiEvent {
    let areas = map.def.areas.iter().zip(&map.area_positions).map(|(AreaDef { name, region, heights, .. }, at)| {
        let (size, radius, turn) = (region.size.to_array(), region.radius, region.turn.radians());
        let height = Some(heights[1] - at.y).filter(|height| height.is_finite());
        AreaOutline { name: name.clone(), at: *at, size, radius, turn, height }
    });
    ServerUiEvent::Areas { areas: areas.take(MOST_AREAS).collect() }.into()
}

pub(super) fn paths(map: &Map, player: Handle) -> EncodedUiEvent {
    ServerUiEvent::Paths { paths: map.queries().paths_near(player, PATH_METRES).into_iter().take(MOST_PATHS).collect() }
        .into()
}
