//! What can be checked only once every map has been read: where portals lead, and whether scripts start.

use std::sync::{Arc, LazyLock};
use std::time::Instant;

use holm_format::{Instances, same_name, suggest};
use holm_script::{AreaInfo, Catalogue, Clocks, InstanceInfo, Library, MapScript, Output, Room, Setting};

use crate::map::{Draft, check_room};
use crate::{Problem, WorldMap, script_problem};

/// The real clocks, for a room's setting.
pub const CLOCKS: Clocks = Clocks { wall: wall_seconds, thread: thread_seconds };

fn thread_seconds() -> f64 {
    cpu_time::ThreadTime::now().as_duration().as_secs_f64()
}

fn wall_seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

pub(crate) fn check_portals(drafts: &[Draft], problems: &mut Vec<Problem>) {
    for area in drafts.iter().flat_map(|draft| &draft.areas) {
        let Some((portal, name)) = area.def.portal.as_ref().and_then(|it| Some((it, it.arrive.as_ref()?))) else {
            continue;
        };
        let Some(Draft { map, areas, whole, .. }) = drafts.iter().find(|draft| draft.map.id == portal.map) else {
            continue;
        };
        problems.extend(match map.find_area(name) {
            Some(index) => {
                let body = (whole, &map.def.level.kinds[usize::from(map.def.player_kind)].movement);
                check_room("players arrive", &areas[index].def.region, body, &area.arrive_span)
            }
            None => {
                let names: Vec<&str> = areas.iter().map(|it| &*it.def.name).filter(|name| !name.is_empty()).collect();
                Some(
                    area.arrive_span
                        .problem(format!("there is no area `{name}` in `{}`", map.id), suggest(name, &names)),
                )
            }
        });
    }
}

pub(crate) fn attach_script(draft: Draft, library: &Arc<Library>, common: &Catalogue) -> WorldMap {
    let names = draft.labels().map(|(name, _)| name.clone()).filter(|name| !name.is_empty()).collect();
    let Draft { mut map, areas, entries, part_nodes, part_models, sign_names: signs, .. } = draft;
    let areas =
        areas.into_iter().map(|it| AreaInfo { name: it.def.name, position: it.position.to_array(), tags: it.tags });
    let (id, is_side_view) = (map.id.clone(), map.def.level.space.is_side_view());
    let catalogue = Catalogue {
        map: id,
        is_side_view,
        areas: areas.collect(),
        names,
        signs,
        part_nodes,
        part_models,
        ..common.clone()
    };
    map.script =
        (!entries.is_empty()).then(|| Arc::new(MapScript { library: Arc::clone(library), entries, catalogue }));
    map
}

/// Runs the top level of a map's script, which finds a misspelt name before any player does. Returns the globals that it has.
pub(crate) fn try_script(map: &WorldMap, problems: &mut Vec<Problem>) -> Vec<String> {
    let Some(script) = &map.script else { return Vec::new() };
    // Any map may be travelled to with a key.
    let key = Some(if map.instances == Instances::One { "" } else { "0" }.into());
    let setting =
        Setting { clocks: Some(CLOCKS), instance: InstanceInfo { key, ..Default::default() }, ..Setting::default() };
    let mut room = Room::new(Arc::clone(&map.def), Some(script), &setting);
    for output in room.take_outputs() {
        if let Output::Failure(failure) = output {
            let problem = script_problem(&failure, &script.library);
            // A failure in the world's script repeats in every map, so it is reported only once.
            if !problems
                .iter()
                .any(|it| (&it.file, it.line(), &it.cause) == (&problem.file, problem.line(), &problem.cause))
            {
                problems.push(problem);
            }
        }
    }
    room.globals()
}

impl WorldMap {
    pub fn find_area(&self, name: &str) -> Option<usize> {
        self.def.areas.iter().position(|area| !name.is_empty() && same_name(&area.name, name))
    }
}
