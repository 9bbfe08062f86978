//! The tickets of this node's players who are waiting for a match.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_world::World;
use parking_lot::Mutex;

use crate::instance::Lineup;
use crate::instances::InstanceRegistry;
use crate::matchmaker::{Assignment, QueueState, Waiting};

const MATCH_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Queues(Mutex<BTreeMap<u64, Entry>>);

struct Entry {
    lineup: Lineup,
    size: usize,
    since: Instant,
    state: State,
}

enum State {
    Waiting,
    Assigned(Assignment),
    /// Its players are looking for the places that they were assigned.
    Travelling,
}

/// A group waits until this is dropped.
pub(crate) struct Ticket {
    number: u64,
    queues: Arc<Queues>,
}

/// Keeps matches from being formed more often than is of use, however many maps ask.
#[derive(Default)]
pub struct MatchPacer(Mutex<Option<Instant>>);

impl MatchPacer {
    pub fn is_due(&self, now: Instant) -> bool {
        let mut last = self.0.lock();
        let is_due = last.is_none_or(|last| now - last >= MATCH_EVERY);
        if is_due {
            *last = Some(now);
        }
        is_due
    }
}

impl Queues {
    pub(crate) fn add(self: &Arc<Self>, number: u64, lineup: Lineup, size: usize, now: Instant) -> Ticket {
        self.0.lock().insert(number, Entry { lineup, size, since: now, state: State::Waiting });
        Ticket { number, queues: Arc::clone(self) }
    }

    /// A ticket takes only the first of two assignments, so it does no harm if two nodes form matches at once.
    pub fn assign(&self, assignments: Vec<Assignment>) {
        let mut entries = self.0.lock();
        for assignment in assignments {
            if let Some(entry) = entries.get_mut(&assignment.ticket).filter(|it| matches!(it.state, State::Waiting)) {
                entry.state = State::Assigned(assignment);
            }
        }
    }
}

impl InstanceRegistry {
    pub fn queue_state(&self, world: &World, now: Instant) -> QueueState {
        let describe = |(ticket, it): (&u64, &Entry)| {
            let seconds = (now - it.since).as_secs_f32();
            matches!(it.state, State::Waiting).then(|| Waiting {
                ticket: *ticket,
                lineup: it.lineup.clone(),
                size: it.size,
                seconds,
            })
        };
        let waiting = self.queues.0.lock().iter().filter_map(describe).collect();
        QueueState { waiting, open: self.open_matches(world) }
    }
}

impl Ticket {
    pub(crate) fn take_assignment(&self) -> Option<Assignment> {
        let mut entries = self.queues.0.lock();
        let entry = entries.get_mut(&self.number).filter(|it| matches!(it.state, State::Assigned(_)))?;
        if let State::Assigned(assignment) = std::mem::replace(&mut entry.state, State::Travelling) {
            Some(assignment)
        } else {
            None
        }
    }

    /// The group keeps its place in the queue.
    pub(crate) fn wait_again(&self) {
        self.queues.0.lock().entry(self.number).and_modify(|entry| entry.state = State::Waiting);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.queues.0.lock().remove(&self.number);
    }
}
