//! A map's `[[spawn]]` entries, and whether there is room where things appear.

use holm_engine::{Errand, MAX_SPAWNED, Obstruction, Region, SpawnDef};
use holm_sim::{Movement, Space};
use rand::SeedableRng;
use rand_pcg::Pcg32;

use super::places::Ground;
use crate::reader::{Pin, Table};
use crate::{Common, Problem};

pub(super) struct Spawn {
    pub(super) def: SpawnDef,
    pub(super) pin: Pin,
}

pub(super) fn read(map: &Table, common: &Common, ground: &Ground) -> Vec<Spawn> {
    let ids = common.kinds.ids();
    let read = |table: Table| {
        let count = table.whole("count", 0..=MAX_SPAWNED as u32).unwrap_or(1) as usize;
        let name = table.text("name").unwrap_or_default().to_owned();
        let region = ground.region(&table, Region { radius: if count > 1 { 10.0 } else { 0.0 }, ..Region::default() });
        let errand = read_errand(&table, ground);
        let value = table.require("kind", "\"one of your kinds\"")?;
        let kind = value.choice("kind", &ids)? as u16;
        if kind == common.kinds.player {
            value.report("players are not spawned", "say where they arrive with `start = { around = [0, 0] }`");
            return None;
        }
        let pin = table.get("around").map_or_else(|| table.pin(), |around| around.pin());
        Some(Spawn { def: SpawnDef { kind, count, name, region, errand }, pin })
    };
    map.tables("spawn").into_iter().filter_map(read).collect()
}

fn read_errand(table: &Table, ground: &Ground) -> Option<Errand> {
    let (pause, run) = (table.number("pause", 0.0..=3600.0).unwrap_or(0.0), table.flag("run").unwrap_or(false));
    match (table.get("patrol"), table.get("walk_to")) {
        (Some(_), Some(second)) => second.expected("left out, since there is a `patrol`"),
        (Some(patrol), None) => Some(Errand::Patrol { stops: ground.path(&patrol, 2)?.into(), pause, run }),
        (None, to) => Some(Errand::WalkTo { to: ground.place_on_map(&to?)?, run }),
    }
}

/// `who` is the subject of the sentence, as in "players start".
pub(crate) fn check_room(
    who: &str,
    region: &Region,
    (space, movement): (&Space, &Movement),
    pin: &Pin,
) -> Option<Problem> {
    let random = &mut Pcg32::seed_from_u64(0);
    Some(match region.obstruction(space, movement, random) {
        Some(Obstruction::Wall) => pin.problem(
            format!("{who} inside a wall"),
            "move the place or widen its `radius`; to stand on top of something, give a height, as in [x, y, z]",
        ),
        Some(Obstruction::Hollow) => {
            let help = "move the place; if the mesh is meant as a room, flip its normals to face inwards";
            Problem { is_warning: true, ..pin.problem(format!("{who} inside a closed mesh"), help) }
        }
        None if region.find_footing(space, movement, random).is_none() => pin
            .problem(format!("there is no ground where {who}"), "put it over something solid, as in `around = [5, 5]`"),
        None => return None,
    })
}
