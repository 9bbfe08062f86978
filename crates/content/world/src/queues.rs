//! The `[queues.*]` of `world.toml`.

use std::collections::{BTreeMap, BTreeSet};

use holm_format::{self as format, Named};
use holm_script::QueueInfo;

use crate::WorldMap;

const MOST_TEAM_CHARS: usize = 50;

/// `drafted` are those of the maps that could be read.
pub(crate) fn build(
    written: &[Named<format::Queue>],
    ids: &[&str],
    drafted: &[&WorldMap],
) -> BTreeMap<String, QueueInfo> {
    written.iter().filter_map(|it| Some((it.name.clone(), build_queue(it.value.as_ref()?, ids, drafted)?))).collect()
}

fn build_queue(queue: &format::Queue, ids: &[&str], drafted: &[&WorldMap]) -> Option<QueueInfo> {
    let (map, size) = (ids[queue.map.as_ref()?.find_in(ids)?], (*queue.size)? as usize);
    let (min_size, teams) = (queue.min_size.map_or(size, |least| least as usize), &queue.teams);
    if let Some(most) = drafted.iter().find(|it| it.id == map).map(|it| it.def.max_players).filter(|most| *most < size)
    {
        queue.size.span.report(format!("`{map}` takes only {most} players"), "raise its `max_players`");
    }
    if min_size > size {
        queue.min_size.span.report("this is more than `size`", format!("write at most {size}"));
    } else if queue.wait.is_written() && min_size == size {
        queue.wait.span.report("a match always waits until it is full", "add a `min_size` that is less than `size`");
    }
    let is_name = |team: &&String| !team.is_empty() && team.encode_utf16().count() <= MOST_TEAM_CHARS;
    if teams.iter().filter(is_name).collect::<BTreeSet<_>>().len() < teams.len() {
        teams.span.report("each team needs a name of its own", "use 1 to 50 characters");
    } else if !teams.is_empty() && !size.is_multiple_of(teams.len()) {
        teams.span.report(format!("{size} players do not make {} equal teams", teams.len()), "change `size`");
    }
    Some(QueueInfo {
        map: map.into(),
        size,
        min_size,
        wait: *queue.wait,
        teams: teams.value.clone(),
        rating_range: *queue.rating_range,
        rating_growth: *queue.rating_growth,
        fills_seats: *queue.fill_seats,
    })
}
