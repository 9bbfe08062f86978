//! What the server itself shows on a page. `web/src/cues.ts` has the shapes.

use holm_engine::{AreaDef, Handle, Map, Shown};
use holm_script::Failure;
use holm_social::{AccountId, PartyView, Presence};
use holm_store::Role;
use holm_world::WorldMap;
use serde_json::json;

const PATH_METRES: f64 = 100.0;
const MOST_PATHS: usize = 100;
const MOST_AREAS: usize = 2000;

pub(super) fn role(role: Role) -> Shown {
    Shown::new("standing", json!({ "type": "standing", "role": role }).to_string())
}

/// The page then offers a guest a password.
pub(super) fn progress() -> Shown {
    Shown::new("progress", json!({ "type": "progress" }).to_string())
}

pub(super) fn saving(is_failing: bool) -> Shown {
    Shown::new("saving", json!({ "type": "saving", "isFailing": is_failing }).to_string())
}

pub(super) fn failure(failure: &Failure) -> Shown {
    Shown::new("", json!({ "type": "failure", "text": failure.to_string() }).to_string())
}

pub(super) fn party(you: AccountId, party: &PartyView, most: usize) -> Shown {
    let members: Vec<_> =
        party.members.iter().map(|it| json!({ "number": it.id, "name": it.name, "map": it.map })).collect();
    let PartyView { code, leader, is_guest, .. } = party;
    let cue = json!({
        "type": "party", "code": code, "you": you, "leader": leader, "most": most, "members": members, "isGuest": is_guest,
    });
    Shown::new("party", cue.to_string())
}

pub(super) fn invitation(from: &Presence) -> Shown {
    Shown::new("invitation", json!({ "type": "invitation", "from": from.name, "code": from.code }).to_string())
}

/// This and the next are for the overlay of `holm dev`.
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
