//! A map's `[[spawn]]` entries, and whether there is room where things appear.

use holm_engine::{AiGoal, MAX_SPAWNED, Obstruction, Region, SpawnDef};
use holm_format::{self as format, Contents, Span};
use holm_sim::{Mode, Movement, Space};
use rand::SeedableRng;
use rand_pcg::Pcg32;

use super::places::Ground;
use crate::kinds::build_tags;
use crate::{Common, Problem};

const _: () = assert!(format::MAX_SPAWN_COUNT as usize == MAX_SPAWNED);

pub(super) struct Spawn {
    pub(super) def: SpawnDef,
    pub(super) span: Span,
}

pub(super) fn build(contents: &Contents, common: &Common, ground: &Ground) -> Vec<Spawn> {
    let (ids, mut spawns) = (common.kinds.ids(), Vec::new());
    for spawn in contents.spawn.iter() {
        let count = *spawn.count as usize;
        let spread = Region { radius: if count > 1 { 10.0 } else { 0.0 }, ..Region::default() };
        let (region, goal) = (ground.region(&spawn.region, spread), build_goal(spawn, ground));
        let Some(kind) = spawn.kind.as_ref().and_then(|kind| kind.find_in(&ids)) else { continue };
        if kind == usize::from(common.kinds.player) {
            let help = "say where they arrive with `start = { around = [0, 0] }`";
            spawn.kind.span.report("players are not spawned", help);
            continue;
        }
        if common.kinds.list[kind].data.movement.mode == Mode::Passive {
            let reason = " for a kind that cannot walk: give the kind a `movement`, or use a [[platform]]";
            spawn.patrol.forbid(reason);
            spawn.walk_to.forbid(reason);
        }
        let def = SpawnDef {
            kind: kind as u16,
            count,
            name: spawn.name.value.clone(),
            tags: build_tags(&spawn.tags),
            region,
            goal,
        };
        spawns.push(Spawn { def, span: spawn.region.around.span.clone() });
    }
    spawns
}

fn build_goal(spawn: &format::Spawn, ground: &Ground) -> Option<AiGoal> {
    if spawn.patrol.is_written() {
        spawn.walk_to.forbid(", since there is a `patrol`");
        let stops = spawn.patrol.as_ref()?.iter().map(|stop| ground.position_on_map(stop)).collect();
        return Some(AiGoal::Patrol { stops, pause: *spawn.pause, run: *spawn.run });
    }
    Some(AiGoal::WalkTo { to: ground.position_on_map(spawn.walk_to.as_ref()?), run: *spawn.run })
}

/// `who` is the subject of the sentence, as in "players start".
pub(crate) fn check_room(
    who: &str,
    region: &Region,
    (space, movement): (&Space, &Movement),
    span: &Span,
) -> Option<Problem> {
    let random = &mut Pcg32::seed_from_u64(0);
    Some(match region.obstruction(space, movement, random) {
        Some(Obstruction::Wall) => span.problem(
            format!("{who} inside a wall"),
            "move the place or widen its `radius`; to stand on top of something, give a height, as in [x, y, z]",
        ),
        Some(Obstruction::Hollow) => {
            let help = "move the place; if the mesh is meant as a room, flip its normals to face inwards";
            Problem { is_warning: true, ..span.problem(format!("{who} inside a closed mesh"), help) }
        }
        None if region.find_footing(space, movement, random).is_none() => span
            .problem(format!("there is no ground where {who}"), "put it over something solid, as in `around = [5, 5]`"),
        None => return None,
    })
}
