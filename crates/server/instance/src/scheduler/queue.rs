//! The order of turns. Among those that are due, the instance that has lately had the least time goes first.
//!
//! So busy instances share what the light ones leave, and cannot starve them, however many they are.
//!
//! When there are too many light ones, it takes them seconds to use as much time as one slow turn does, such as a first turn or
//! one that the system interrupted. So a turn that has waited long goes first, and what its instance has used is forgotten.
//!
//! New instances have used no time, so a rush of them would all go first. They therefore share one count of used time.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

/// A turn that has been passed over for this long is overdue.
const MOST_WAIT: Duration = Duration::from_millis(100);
/// Overdue turns go first for at most one part in this many of a thread's time, since those of busy instances always are.
const OVERDUE_PARTS: u32 = 4;
/// What each first turn adds to the new instances' count. It is about the cost of the lightest tick.
const START_CHARGE: Duration = Duration::from_micros(10);

pub(super) struct TurnQueue<Task> {
    /// By when they are due, and then by the order in which they were added. Each has the time that it has used.
    waiting: BTreeMap<(Instant, u64), (Duration, Entry<Task>)>,
    /// Those that are due, by the time that they have used.
    ready: BTreeMap<(Duration, u64), Entry<Task>>,
    /// When each turn became ready, with its key there, oldest first. It also lists some that have been taken.
    ready_since: VecDeque<(Instant, (Duration, u64))>,
    /// No overdue turn goes first before this.
    next_overdue: Option<Instant>,
    /// Only one runs at a time. Otherwise many slow ones could begin before any was charged, and leave a debt of seconds.
    is_overdue_running: bool,
    /// The used time of the last turn that was taken. None counts as having used less, so resting saves up no claim.
    floor: Duration,
    used_by_starts: Duration,
    added: u64,
}

struct Entry<Task> {
    task: Task,
    due: Instant,
    is_first: bool,
}

pub(super) struct Turn<Task> {
    pub(super) task: Task,
    pub(super) due: Instant,
    /// Pass this to [`TurnQueue::finish`] after the turn.
    pub(super) usage: Usage,
}

pub(super) struct Usage {
    used: Duration,
    is_first: bool,
    is_overdue: bool,
}

impl<Task> Default for TurnQueue<Task> {
    fn default() -> Self {
        Self {
            waiting: BTreeMap::new(),
            ready: BTreeMap::new(),
            ready_since: VecDeque::new(),
            next_overdue: None,
            is_overdue_running: false,
            floor: Duration::ZERO,
            used_by_starts: Duration::ZERO,
            added: 0,
        }
    }
}

impl<Task> TurnQueue<Task> {
    pub(super) fn len(&self) -> usize {
        self.waiting.len() + self.ready.len()
    }

    pub(super) fn push(&mut self, task: Task, due: Instant, used: Duration) {
        self.insert(Entry { task, due, is_first: false }, used);
    }

    /// Adds a task's first turn.
    pub(super) fn push_new(&mut self, task: Task, now: Instant) {
        self.used_by_starts = self.used_by_starts.max(self.floor) + START_CHARGE;
        self.insert(Entry { task, due: now, is_first: true }, self.used_by_starts);
    }

    fn insert(&mut self, entry: Entry<Task>, used: Duration) {
        self.added += 1;
        self.waiting.insert((entry.due, self.added), (used, entry));
    }

    /// Returns a time that has passed if any turn is due, and otherwise when the first will be.
    pub(super) fn next_due(&self) -> Option<Instant> {
        let ready = self.ready.first_key_value().map(|(_, entry)| entry.due);
        ready.or(self.waiting.first_key_value().map(|((due, _), _)| *due))
    }

    pub(super) fn pop(&mut self, now: Instant) -> Option<Turn<Task>> {
        while let Some(first) = self.waiting.first_entry().filter(|first| first.key().0 <= now) {
            let ((_, order), (used, entry)) = first.remove_entry();
            let key = (used.max(self.floor), order);
            self.ready.insert(key, entry);
            self.ready_since.push_back((now, key));
        }
        let overdue = self.pop_overdue(now);
        let is_overdue = overdue.is_some();
        self.is_overdue_running |= is_overdue;
        let Entry { task, due, is_first } = match overdue {
            Some(entry) => entry,
            None => {
                let ((used, _), entry) = self.ready.pop_first()?;
                self.floor = used;
                entry
            }
        };
        Some(Turn { task, due, usage: Usage { used: self.floor, is_first, is_overdue } })
    }

    /// Counts a turn that has run, and returns the used time with which to push the task's next.
    pub(super) fn finish(&mut self, usage: Usage, began: Instant, took: Duration) -> Duration {
        if usage.is_overdue {
            self.is_overdue_running = false;
            self.next_overdue = Some(self.next_overdue.map_or(began, |next| next.max(began)) + took * OVERDUE_PARTS);
        }
        // A first turn is slow. If it were charged, the second would wait until it is overdue.
        if usage.is_first { usage.used } else { usage.used + took }
    }

    fn pop_overdue(&mut self, now: Instant) -> Option<Entry<Task>> {
        if self.ready.is_empty() {
            self.ready_since.clear();
        }
        if self.is_overdue_running || self.next_overdue.is_some_and(|next| now < next) {
            return None;
        }
        while let Some((_, key)) = self.ready_since.pop_front_if(|(since, _)| *since + MOST_WAIT < now) {
            if let Some(turn) = self.ready.remove(&key) {
                return Some(turn);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Duration = Duration::from_millis(16);

    /// Runs tasks on one thread, and returns for each how many turns it had and the longest time between two. `cost` takes a
    /// task and the number of its turn, and gives microseconds.
    fn run(tasks: usize, seconds: u64, cost: impl Fn(usize, u64) -> u64) -> Vec<(u64, Duration)> {
        let (start, mut queue) = (Instant::now(), TurnQueue::default());
        let (mut now, mut last, mut results) = (start, vec![None; tasks], vec![(0, Duration::ZERO); tasks]);
        for task in 0..tasks {
            queue.push_new(task, now);
        }
        while now - start < Duration::from_secs(seconds) {
            let Turn { task, due, usage } = queue.pop(now).unwrap();
            let (turns, longest) = results[task];
            let took = Duration::from_micros(cost(task, turns));
            results[task] = (turns + 1, longest.max(now - last[task].replace(now).unwrap_or(now)));
            let used = queue.finish(usage, now, took);
            now += took;
            // As in the scheduler, one that is far behind does not catch up.
            let due = if now - due > Duration::from_millis(250) { now } else { due + PERIOD };
            queue.push(task, due, used);
        }
        results
    }

    #[test]
    fn a_light_instance_waits_for_few_turns_of_a_hundred_heavy_ones_and_those_share_the_rest() {
        let results = run(101, 60, |task, _| if task == 0 { 20 } else { 20_000 + 100 * task as u64 });
        assert!(results[0].0 > 55 * 60, "{results:?}");
        assert!(results[1..].iter().all(|(turns, _)| (15..35).contains(turns)), "{results:?}");
    }

    #[test]
    fn heavy_instances_leave_most_of_a_full_thread_to_the_light_ones() {
        let results = run(1100, 20, |task, _| if task < 1000 { 20 } else { 20_000 });
        let light_seconds = results[..1000].iter().map(|(turns, _)| turns * 20).sum::<u64>() as f64 / 1e6;
        assert!(light_seconds > 11.0, "{light_seconds}");
    }

    #[test]
    fn a_rush_of_new_instances_holds_up_none_that_has_started() {
        let results = run(1500, 30, |_, turn| if turn == 0 { 5_000 } else { 15 });
        let longest = results.iter().map(|(_, longest)| *longest).max().unwrap();
        assert!(longest < MOST_WAIT, "{longest:?}");
        assert!(results.iter().all(|(turns, _)| *turns > 100), "{results:?}");
    }

    #[test]
    fn slow_turns_on_many_threads_at_once_do_not_hold_back_later_overdue_ones_for_long() {
        let (start, mut queue, slow) = (Instant::now(), TurnQueue::default(), Duration::from_millis(70));
        for _ in 0..50 {
            queue.push("slow", start, Duration::ZERO);
        }
        queue.push("indebted", start, slow);
        let began = start + 2 * MOST_WAIT;
        let turns: Vec<_> = (0..50).map(|at| queue.pop(if at == 0 { start } else { began }).unwrap()).collect();
        for turn in turns {
            queue.finish(turn.usage, began, slow);
        }
        let now = began + slow * OVERDUE_PARTS;
        queue.push_new("new", now);
        assert_eq!(queue.pop(now).unwrap().task, "indebted");
    }

    #[test]
    fn one_slow_turn_among_too_many_light_instances_is_followed_by_no_long_wait() {
        let results =
            run(2000, 20, |task, turn| if task % 100 == 0 && turn == 1 + task as u64 / 100 { 10_000 } else { 15 });
        let longest = results.iter().map(|(_, longest)| *longest).max().unwrap();
        assert!(longest < 2 * MOST_WAIT, "{longest:?}");
        assert!(results.iter().all(|(turns, _)| *turns > 600), "{results:?}");
    }
}
