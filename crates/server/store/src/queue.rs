//! Writes that are not on the disk yet. A new write of a row replaces the queued one, so an outage does not pile them up.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use crate::writer::Health;
use crate::{Row, Serial, Table, Time};

pub(crate) type Changes = BTreeMap<(Table, String), Change>;

#[derive(Clone)]
pub(crate) struct Change {
    /// None removes the row.
    pub(crate) json: Option<String>,
    pub(crate) expires: Option<Time>,
    serial: Serial,
}

impl Change {
    pub(crate) fn to(json: String, expires: Option<Time>) -> Self {
        Self { json: Some(json), expires, serial: 0 }
    }
}

#[derive(Default)]
pub struct Batch {
    changes: Changes,
    can_wait: bool,
}

impl Batch {
    /// Makes a batch that nobody waits for. It goes with the next commit, or within a second.
    pub fn unhurried() -> Self {
        Self { can_wait: true, ..Self::default() }
    }

    pub fn with<R: Row>(mut self, key: impl ToString, row: &R) -> Self {
        self.put(key, row);
        self
    }

    pub fn put<R: Row>(&mut self, key: impl ToString, row: &R) {
        let json = serde_json::to_string(row).expect("a row has only text keys");
        self.change(R::TABLE, key, Some(json), row.expires());
    }

    pub fn put_text(&mut self, table: Table, key: impl ToString, json: String) {
        self.change(table, key, Some(json), None);
    }

    pub fn remove<R: Row>(&mut self, key: impl ToString) {
        self.change(R::TABLE, key, None, None);
    }

    pub fn remove_text(&mut self, table: Table, key: impl ToString) {
        self.change(table, key, None, None);
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub(crate) fn into_changes(self) -> Changes {
        self.changes
    }

    fn change(&mut self, table: Table, key: impl ToString, json: Option<String>, expires: Option<Time>) {
        self.changes.insert((table, key.to_string()), Change { json, expires, serial: 0 });
    }
}

/// All that goes into one commit.
#[derive(Default)]
pub(crate) struct Writes {
    pub(crate) changes: Changes,
    /// The keys of the leases that end with it, by their mark.
    pub(crate) released: BTreeMap<u64, BTreeSet<String>>,
    pub(crate) serial: Serial,
}

impl Writes {
    pub(crate) fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.released.is_empty()
    }
}

#[derive(Default)]
pub(crate) struct Queue {
    pub(crate) waiting: Changes,
    /// The commit that is under way, or that has failed and must be sent again.
    pub(crate) committing: Arc<Writes>,
    pub(crate) committing_since: Option<Instant>,
    /// The leases that end with the next commit.
    pub(crate) released: BTreeMap<u64, BTreeSet<String>>,
    pub(crate) issued: Serial,
    pub(crate) is_urgent: bool,
    pub(crate) closing_since: Option<Instant>,
    pub(crate) health: Health,
}

impl Queue {
    /// Returns whether the writer must be woken.
    pub(crate) fn add(&mut self, Batch { changes, can_wait }: Batch) -> bool {
        if changes.is_empty() {
            return false;
        }
        self.issued += 1;
        self.waiting.extend(changes.into_iter().map(|(key, change)| (key, Change { serial: self.issued, ..change })));
        !can_wait && !std::mem::replace(&mut self.is_urgent, true)
    }

    pub(crate) fn begin_commit(&mut self) {
        let (changes, released) = (std::mem::take(&mut self.waiting), std::mem::take(&mut self.released));
        self.committing = Arc::new(Writes { changes, released, serial: self.issued });
        self.is_urgent = false;
    }

    /// Whether the lease of a key may have ended without this node having heard so.
    pub(crate) fn is_releasing(&self, key: &str) -> bool {
        self.committing.released.values().any(|keys| keys.contains(key))
    }

    pub(crate) fn find(&self, table: Table, key: &str) -> Option<(Option<String>, Serial)> {
        let key = (table, key.to_owned());
        self.waiting.get(&key).or(self.committing.changes.get(&key)).map(|change| (change.json.clone(), change.serial))
    }

    /// Returns a table's queued changes, with those of the commit in progress before those that are waiting.
    pub(crate) fn of_table(&self, table: Table) -> Vec<(String, Option<String>)> {
        let rows = [&self.committing.changes, &self.waiting]
            .into_iter()
            .flat_map(|changes| changes.range((table, String::new())..).take_while(|((other, _), _)| *other == table));
        rows.map(|((_, key), change)| (key.clone(), change.json.clone())).collect()
    }
}
