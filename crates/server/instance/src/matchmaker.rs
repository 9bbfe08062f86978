//! Decides who plays whom. It keeps no state, so any node can do it for a whole cluster.

use std::collections::BTreeMap;

use holm_script::QueueInfo;
use serde::{Deserialize, Serialize};

use crate::instance::{InstanceName, InstanceSpec, Lineup};
use crate::placement::PlacementGoal;

/// For each place in a match, this many tickets with near ratings are looked at.
const CANDIDATES_PER_PLACE: usize = 16;

/// A group that waits together.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Waiting {
    pub(crate) ticket: u64,
    pub(crate) lineup: Lineup,
    pub(crate) size: usize,
    pub(crate) seconds: f32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct OpenMatch {
    pub(crate) instance: u64,
    pub(crate) lineup: Lineup,
    pub(crate) players: usize,
    /// The count of players in each of the queue's teams.
    pub(crate) teams: Vec<usize>,
}

/// What one node, or a whole cluster, has to match.
#[derive(Default, Serialize, Deserialize)]
pub struct QueueState {
    pub(crate) waiting: Vec<Waiting>,
    pub(crate) open: Vec<OpenMatch>,
}

#[derive(Serialize, Deserialize)]
pub struct Assignment {
    pub ticket: u64,
    pub(crate) goal: PlacementGoal,
    /// One for each of the ticket's players. They are empty if the queue has no teams.
    pub(crate) teams: Vec<String>,
}

impl QueueState {
    pub fn add(&mut self, other: Self) {
        self.waiting.extend(other.waiting);
        self.open.extend(other.open);
    }
}

/// Whoever has waited longest is served first: with a seat in a running match, or else with a new one.
pub fn form_matches(
    queues: &BTreeMap<String, QueueInfo>,
    state: QueueState,
    mut new_id: impl FnMut() -> u64,
) -> Vec<Assignment> {
    let mut pools: BTreeMap<(String, String), QueueState> = BTreeMap::new();
    for ticket in state.waiting {
        pools.entry((ticket.lineup.queue.clone(), ticket.lineup.mode.clone())).or_default().waiting.push(ticket);
    }
    for open in state.open {
        if let Some(pool) = pools.get_mut(&(open.lineup.queue.clone(), open.lineup.mode.clone())) {
            pool.open.push(open);
        }
    }
    let mut assignments = Vec::new();
    for ((name, _), QueueState { mut waiting, mut open }) in pools {
        let Some(queue) = queues.get(&name) else { continue };
        waiting.sort_by(|a, b| b.seconds.total_cmp(&a.seconds).then(a.ticket.cmp(&b.ticket)));
        open.sort_by_key(|it| it.instance);
        // A ticket's place in `waiting` is its seniority.
        let mut pool: Pool = waiting.iter().enumerate().map(|(seniority, it)| (order_of(it, seniority), it)).collect();
        for (seniority, first) in waiting.iter().enumerate() {
            if !pool.contains_key(&order_of(first, seniority)) {
                continue;
            } else if let Some(assignment) = fill_seats(queue, first, &mut open) {
                pool.remove(&order_of(first, seniority));
                assignments.push(assignment);
            } else {
                assignments.extend(start_match(queue, order_of(first, seniority), &mut pool, &mut new_id));
            }
        }
    }
    assignments
}

/// The tickets that are still waiting, by rating and then by seniority.
type Pool<'a> = BTreeMap<(i64, usize), &'a Waiting>;

fn order_of(ticket: &Waiting, seniority: usize) -> (i64, usize) {
    ((ticket.lineup.rating * 1000.0) as i64, seniority)
}

fn accepts(queue: &QueueInfo, ticket: &Waiting, rating: f64) -> bool {
    (ticket.lineup.rating - rating).abs() <= f64::from(queue.rating_range + queue.rating_growth * ticket.seconds)
}

fn fill_seats(queue: &QueueInfo, ticket: &Waiting, open: &mut Vec<OpenMatch>) -> Option<Assignment> {
    let (index, teams) = open.iter_mut().enumerate().find_map(|(index, it)| {
        let is_suitable = it.players + ticket.size <= queue.size && accepts(queue, ticket, it.lineup.rating);
        Some((index, is_suitable.then(|| seat(queue, &mut it.teams, ticket.size, true))??))
    })?;
    let goal = PlacementGoal::Instance(queue.map.clone(), open[index].instance);
    open[index].players += ticket.size;
    if open[index].players == queue.size {
        open.remove(index);
    }
    Some(Assignment { ticket: ticket.ticket, goal, teams })
}

fn start_match(queue: &QueueInfo, own: (i64, usize), pool: &mut Pool, new_id: impl FnOnce() -> u64) -> Vec<Assignment> {
    let (first, most) = (pool[&own], queue.size * CANDIDATES_PER_PLACE);
    let near = pool.range(..own).rev().take(most).chain(pool.range(own..).skip(1).take(most));
    let mut candidates: Vec<_> =
        near.filter(|(_, it)| accepts(queue, first, it.lineup.rating)).map(|(key, it)| (*key, *it)).collect();
    candidates.sort_by_key(|((rating, seniority), _)| (rating.abs_diff(own.0), *seniority));
    let size_of = |chosen: &[((i64, usize), &Waiting)]| chosen.iter().map(|(_, it)| it.size).sum::<usize>();
    let choose = |candidates: &[_]| {
        let mut chosen = vec![(own, first)];
        for candidate in candidates {
            chosen.push(*candidate);
            if size_of(&chosen) > queue.size || deal(queue, &chosen, false).is_none() {
                chosen.pop();
            } else if size_of(&chosen) == queue.size {
                break;
            }
        }
        chosen
    };
    let mut chosen = choose(&candidates);
    // One player who was taken early may have left no room for a party that would have filled the match.
    if size_of(&chosen) < queue.size {
        candidates.sort_by_key(|(_, it)| std::cmp::Reverse(it.size));
        chosen = std::cmp::max_by_key(choose(&candidates), chosen, |it| size_of(it));
    }
    let (size, least) = (size_of(&chosen), if first.seconds >= queue.wait { queue.min_size } else { queue.size });
    let teams = deal(queue, &chosen, true).or_else(|| deal(queue, &chosen, false));
    let Some(teams) = teams.filter(|_| (least..=queue.size).contains(&size)) else { return Vec::new() };
    let rating = chosen.iter().map(|(_, it)| it.lineup.rating * it.size as f64).sum::<f64>() / size as f64;
    let lineup = Some(Lineup { rating, ..first.lineup.clone() });
    let goal = PlacementGoal::Named(
        queue.map.clone(),
        InstanceSpec { size, lineup, ..InstanceSpec::named(InstanceName::Fresh(new_id())) },
    );
    for (key, _) in &chosen {
        pool.remove(key);
    }
    chosen
        .iter()
        .zip(teams)
        .map(|((_, it), teams)| Assignment { ticket: it.ticket, goal: goal.clone(), teams })
        .collect()
}

/// Deals tickets out to the teams, the largest and the best first. It returns the teams of each ticket's players.
fn deal<Key>(queue: &QueueInfo, tickets: &[(Key, &Waiting)], is_even: bool) -> Option<Vec<Vec<String>>> {
    let mut order: Vec<usize> = (0..tickets.len()).collect();
    order.sort_by(|a, b| {
        let (a, b) = (tickets[*a].1, tickets[*b].1);
        b.size.cmp(&a.size).then(b.lineup.rating.total_cmp(&a.lineup.rating))
    });
    let (mut counts, mut dealt) = (vec![0; queue.teams.len()], vec![Vec::new(); tickets.len()]);
    for index in order {
        dealt[index] = seat(queue, &mut counts, tickets[index].1.size, is_even)?;
    }
    Some(dealt)
}

/// Adds a party to the emptiest team that has room for it if `is_even`, and otherwise to the fullest. A party that is larger than
/// a team fills several.
fn seat(queue: &QueueInfo, counts: &mut [usize], size: usize, is_even: bool) -> Option<Vec<String>> {
    if counts.is_empty() {
        return Some(vec![String::new(); size]);
    }
    let (most, mut after, mut teams) = (queue.size / counts.len(), counts.to_vec(), Vec::new());
    while teams.len() < size {
        let part = (size - teams.len()).min(most);
        let with_room = (0..after.len()).filter(|team| after[*team] + part <= most);
        // Among equals, the order turns round in every second round, so that no team always picks first.
        let turn = |team: usize| if after[team].is_multiple_of(2) { team } else { after.len() - team };
        let team =
            with_room.min_by_key(|team| (if is_even { after[*team] } else { most - after[*team] }, turn(*team)))?;
        after[team] += part;
        teams.extend(vec![queue.teams[team].clone(); part]);
    }
    counts.copy_from_slice(&after);
    Some(teams)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn queue(size: usize, teams: &[&str]) -> BTreeMap<String, QueueInfo> {
        let teams = teams.iter().map(|team| team.to_string()).collect();
        let (map, fills_seats) = ("arena".into(), true);
        let info = QueueInfo {
            map,
            size,
            min_size: 2,
            wait: 10.0,
            teams,
            rating_range: 100.0,
            rating_growth: 10.0,
            fills_seats,
        };
        [("q".into(), info)].into()
    }

    fn ticket(ticket: u64, size: usize, mode: &str, rating: f64, seconds: f32) -> Waiting {
        Waiting { ticket, lineup: Lineup { queue: "q".into(), mode: mode.into(), rating }, size, seconds }
    }

    /// Returns the assignments of each match.
    fn form(queues: &BTreeMap<String, QueueInfo>, waiting: &[Waiting]) -> Vec<Vec<(u64, Vec<String>)>> {
        let mut ids = 0..;
        let formed =
            form_matches(queues, QueueState { waiting: waiting.to_vec(), open: Vec::new() }, || ids.next().unwrap());
        formed
            .chunk_by(|a, b| a.goal == b.goal)
            .map(|all| all.iter().map(|it| (it.ticket, it.teams.clone())).collect())
            .collect()
    }

    #[test]
    fn a_single_player_does_not_keep_two_pairs_apart() {
        let waiting = [ticket(0, 1, "", 0.0, 3.0), ticket(1, 2, "", 0.0, 2.0), ticket(2, 2, "", 0.0, 1.0)];
        let matches = form(&queue(4, &["Red", "Blue"]), &waiting);
        assert_eq!(matches, [[(1, vec!["Red".to_owned(); 2]), (2, vec!["Blue".to_owned(); 2])]]);
    }

    #[test]
    fn the_best_and_the_worst_play_the_two_between() {
        let waiting = [40.0, 30.0, 20.0, 10.0].map(|rating| ticket(rating as u64, 1, "", rating, 0.0));
        let [formed] = &form(&queue(4, &["Red", "Blue"]), &waiting)[..] else { panic!() };
        assert_eq!(formed.iter().filter(|(_, teams)| teams[0] == "Red").map(|(rating, _)| rating).sum::<u64>(), 50);
    }

    #[test]
    fn random_pools_give_matches_that_keep_every_rule() {
        let mut matched = 0;
        for seed in 0..300 {
            let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
            let (per_team, teams) = (random.random_range(1..5), &["A", "B", "C"][..random.random_range(2..4)]);
            let size = per_team * teams.len();
            let any = |number| {
                let (rating, seconds) = (random.random_range(0.0..600.0), random.random_range(0.0..12.0));
                ticket(
                    number,
                    random.random_range(1..=size.min(4)),
                    ["x", "y"][random.random_range(0..2)],
                    rating,
                    seconds,
                )
            };
            let waiting: Vec<_> = (0..40).map(any).collect();
            let mut seen = std::collections::BTreeSet::new();
            for formed in form(&queue(size, teams), &waiting) {
                let first = &waiting[formed[0].0 as usize];
                let players: Vec<&String> = formed.iter().flat_map(|(_, teams)| teams).collect();
                assert!(
                    players.len() == size || (first.seconds >= 10.0 && (2..size).contains(&players.len())),
                    "seed {seed}"
                );
                assert!(
                    teams.iter().all(|team| players.iter().filter(|it| **it == team).count() <= per_team),
                    "seed {seed}"
                );
                for (number, own) in &formed {
                    let it = &waiting[*number as usize];
                    assert!(
                        seen.insert(*number) && own.len() == it.size && it.lineup.mode == first.lineup.mode,
                        "seed {seed}"
                    );
                    assert!(it.size > per_team || own.iter().all(|team| *team == own[0]), "seed {seed}");
                    assert!(
                        (it.lineup.rating - first.lineup.rating).abs() <= f64::from(100.0 + 10.0 * first.seconds),
                        "seed {seed}"
                    );
                }
            }
            matched += seen.len();
        }
        assert!(matched > 300 * 20, "{matched}");
    }
}
