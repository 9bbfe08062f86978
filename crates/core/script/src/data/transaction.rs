use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use holm_data::{Key, Scope, Value};

use crate::effects::Effects;

/// Keys from the top of a document. It ends at the first list, which counts as one value.
pub(crate) type Path = Vec<Arc<str>>;

/// All that a handler does between two `await`s.
#[derive(Default)]
pub(crate) struct Transaction {
    /// Rises from one pending transaction to the next.
    pub(crate) number: u64,
    pub(crate) steps: Vec<Step>,
    /// The updates that could not run yet. They come after all the steps.
    pub(super) deferred: Vec<Update>,
    /// The documents that it has written, as it leaves them.
    pub(crate) values: BTreeMap<Key, Value>,
    pub(crate) effects: Effects,
    pub(crate) claim: Claim,
    /// Whether it has read something that an earlier transaction wrote, and that transaction has been undone.
    pub(crate) has_read_undone: bool,
}

/// The room's documents that a pending transaction holds.
#[derive(Clone, Default)]
pub(crate) struct Claim {
    /// The documents that must be locked for the transaction to commit.
    pub(crate) keys: BTreeSet<Key>,
    /// The documents in which later handlers see the transaction's changes.
    pub(crate) written: Vec<Key>,
}

/// One run of an `update`'s function, or the handler's own code between two of those.
#[derive(Default)]
pub(crate) struct Step {
    pub(crate) update: Option<Update>,
    pub(crate) touched: BTreeMap<Key, Touch>,
}

#[derive(Clone)]
pub(crate) struct Update {
    /// The id of the promise that `update` returned.
    pub(crate) id: u64,
    pub(crate) key: Key,
    pub(crate) run: Run,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Run {
    NotYet,
    Returned,
    Threw,
}

pub(crate) struct Touch {
    pub(crate) before: Value,
    pub(crate) after: Value,
    /// The paths that the handler read. Its own code cannot run again, so it commits only if their values are unchanged.
    pub(crate) reads: BTreeSet<Path>,
}

impl Step {
    pub(super) fn of(update: Update) -> Self {
        Self { update: Some(update), touched: BTreeMap::new() }
    }

    pub(super) fn touch(&mut self, key: &Key, value: &Value) -> &mut Touch {
        let untouched = || Touch { before: value.clone(), after: value.clone(), reads: BTreeSet::new() };
        self.touched.entry(key.clone()).or_insert_with(untouched)
    }
}

impl Touch {
    pub(crate) fn is_written(&self) -> bool {
        !self.before.is_same(&self.after)
    }
}

impl Transaction {
    pub(crate) fn updates(&self) -> impl Iterator<Item = &Update> {
        self.steps.iter().filter_map(|step| step.update.as_ref())
    }

    pub(crate) fn touches(&self) -> impl Iterator<Item = (&Key, &Touch)> {
        self.steps.iter().flat_map(|step| &step.touched)
    }

    pub(crate) fn has_changed_data(&self) -> bool {
        !self.is_plain() || self.touches().any(|(_, touch)| touch.is_written())
    }

    /// Returns whether this transaction has read anything that `undone` had changed.
    pub(crate) fn depends_on(&self, undone: &Self) -> bool {
        let changes = |key: &Key, path: &Path| {
            undone.touches().any(|(other, it)| other == key && it.before.at(path) != it.after.at(path))
        };
        // A player's data is checked when the transaction commits, against what is true by then.
        let mut shared = self.touches().filter(|(key, _)| key.scope() != Scope::Player);
        shared.any(|(key, touch)| undone.claim.written.contains(key) && touch.reads.iter().any(|it| changes(key, it)))
    }

    pub(super) fn is_plain(&self) -> bool {
        self.updates().next().is_none()
    }

    pub(super) fn has_updated(&self, key: &Key) -> bool {
        self.values.contains_key(key) && self.steps.iter().any(|it| it.update.is_some() && it.touched.contains_key(key))
    }

    pub(super) fn plain_step(&mut self) -> &mut Step {
        if self.steps.last().is_none_or(|step| step.update.is_some()) {
            self.steps.push(Step::default());
        }
        let last = self.steps.len() - 1;
        &mut self.steps[last]
    }

    /// Merges the next transaction into this one. Neither may have an `update`.
    pub(super) fn absorb(&mut self, next: Self) {
        for (key, touch) in next.steps.into_iter().flat_map(|step| step.touched) {
            let own = self.plain_step().touch(&key, &touch.before);
            own.after = touch.after;
            own.reads.extend(touch.reads);
        }
        self.values.extend(next.values);
        self.effects.absorb(next.effects);
    }
}
