//! The order of turns. Among those that are due, the instance that has lately had the least time goes first.
//!
//! So busy instances share what the light ones leave, and cannot starve them, however many they are.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

pub(super) struct TurnQueue<Task> {
    /// By when they are due, and then by the order in which they were added. Each has the time that it has used.
    waiting: BTreeMap<(Instant, u64), (Duration, Task)>,
    /// Those that are due, by the time that they have used.
    ready: BTreeMap<(Duration, u64), (Instant, Task)>,
    /// The used time of the last turn that was taken. None counts as having used less, so resting saves up no claim.
    floor: Duration,
    added: u64,
}

pub(super) struct Turn<Task> {
    pub(super) task: Task,
    pub(super) due: Instant,
    /// Add what the turn takes to this, and pass it on with the task's next.
    pub(super) used: Duration,
}

impl<Task> Default for TurnQueue<Task> {
    fn default() -> Self {
        Self { waiting: BTreeMap::new(), ready: BTreeMap::new(), floor: Duration::ZERO, added: 0 }
    }
}

impl<Task> TurnQueue<Task> {
    pub(super) fn len(&self) -> usize {
        self.waiting.len() + self.ready.len()
    }

    pub(super) fn push(&mut self, Turn { task, due, used }: Turn<Task>) {
        self.added += 1;
        self.waiting.insert((due, self.added), (used, task));
    }

    /// Returns a time that has passed if any turn is due, and otherwise when the first will be.
    pub(super) fn next_due(&self) -> Option<Instant> {
        let ready = self.ready.first_key_value().map(|(_, (due, _))| *due);
        ready.or(self.waiting.first_key_value().map(|((due, _), _)| *due))
    }

    pub(super) fn pop(&mut self, now: Instant) -> Option<Turn<Task>> {
        while let Some(first) = self.waiting.first_entry().filter(|first| first.key().0 <= now) {
            let ((due, order), (used, task)) = first.remove_entry();
            self.ready.insert((used.max(self.floor), order), (due, task));
        }
        let ((used, _), (due, task)) = self.ready.pop_first()?;
        self.floor = used;
        Some(Turn { task, due, used })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_light_instance_waits_for_few_turns_of_a_hundred_heavy_ones_and_those_share_the_rest() {
        let (start, mut queue, mut turns) = (Instant::now(), TurnQueue::default(), [0; 101]);
        let (mut now, period) = (start, Duration::from_millis(16));
        for task in 0..=100 {
            queue.push(Turn { task, due: now, used: Duration::ZERO });
        }
        while now - start < Duration::from_secs(60) {
            let Turn { task, due, used } = queue.pop(now).unwrap();
            let cost = Duration::from_micros(if task == 0 { 20 } else { 20_000 + 100 * task as u64 });
            (now, turns[task]) = (now + cost, turns[task] + 1);
            // As in the scheduler, one that is far behind does not catch up.
            let due = if now - due > Duration::from_millis(250) { now } else { due + period };
            queue.push(Turn { task, due, used: used + cost });
        }
        assert!(turns[0] > 55 * 60, "{turns:?}");
        assert!(turns[1..].iter().all(|count| (15..35).contains(count)), "{turns:?}");
    }
}
