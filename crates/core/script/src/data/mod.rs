//! Saved data as one room has it.
//!
//! All that a handler does between two `await`s is one [`Transaction`], made of new values beside the old ones. If the
//! handler fails, they are dropped. If it touched only the data of players whom the room guards, they take effect at
//! once. Otherwise the transaction is pending until the host has locked its documents, and is then brought up to date
//! with them and committed, or undone, as a whole. Meanwhile later handlers see what it is expected to write.

mod cursor;
mod documents;
mod natives;
mod transaction;

use std::collections::{BTreeSet, VecDeque};
use std::hash::Hash;

use holm_data::{Key, MOST_WEIGHT, Scope, Value};
use rustc_hash::FxHasher;

pub(crate) use self::documents::Documents;
pub(crate) use self::natives::add_natives;
pub(crate) use self::transaction::{Path, Run, Step, Transaction, Update};
use crate::natives::Refused;

/// Past this many pending transactions, `update` is an error.
const MOST_PENDING: usize = 100_000;
/// Only the oldest transactions are tried. Past them, those without an `update` are joined, so that an outage of any
/// length has room for them.
pub(crate) const WINDOW: usize = 1000;

#[derive(Default)]
pub(crate) struct Transactions {
    pub(crate) documents: Documents,
    /// The transaction of the handler that is running.
    pub(crate) open: Transaction,
    /// Oldest first.
    pub(crate) pending: VecDeque<Transaction>,
    /// Whether the function of an `update` is running.
    is_updating: bool,
    /// Whether `open` is a pending transaction that is being made again, from committed values alone.
    pub(crate) is_rebasing: bool,
    /// Rises each time that `open` starts afresh.
    epoch: u64,
    last_number: u64,
    /// A hash of every write, by which a replay is checked.
    pub(crate) digest: FxHasher,
}

/// What became of the open transaction when its handler ended.
#[expect(clippy::large_enum_variant, reason = "it is only returned, and a box would cost every handler an allocation")]
pub(crate) enum Ended {
    Committed(Transaction),
    Pending,
}

impl Transactions {
    /// Returns none if the room does not have the document.
    pub(crate) fn value(&mut self, key: &Key) -> Option<Value> {
        let value = match self.open.values.get(key) {
            Some(value) => value.clone(),
            None if self.is_rebasing => self.documents.committed(key)?.clone(),
            None => self.documents.expected(key)?.clone(),
        };
        // An `update` must run again if its own document has changed, or that of a player whom it looked at.
        if let Some(step) = self.open.steps.last_mut().filter(|_| self.is_updating)
            && (key.scope() == Scope::Player || step.update.as_ref().is_some_and(|update| update.key == *key))
        {
            step.touch(key, &value);
        }
        Some(value)
    }

    /// Notes what a handler has read of data that may yet turn out otherwise.
    fn note_read(&mut self, key: &Key, path: impl FnOnce() -> Path) {
        if self.is_updating || (self.pending.is_empty() && self.open.steps.is_empty() && !self.documents.is_any_lent())
        {
            return;
        }
        let is_doubtful = match key.scope() {
            Scope::Player => self.documents.is_in_doubt(key) || self.open.has_updated(key),
            _ => self.documents.has_writers(key),
        };
        if is_doubtful && let Some(value) = self.value(key) {
            self.open.plain_step().touch(key, &value).reads.insert(path());
        }
    }

    fn write(&mut self, key: &Key, value: Value) -> Result<(), Refused> {
        let Some(before) = self.value(key) else { return Ok(()) };
        if value.weight() > MOST_WEIGHT && value.weight() > before.weight() {
            let whose = match key.scope() {
                Scope::World => "the world".into(),
                Scope::Map => "the map".into(),
                Scope::Party => "a party".into(),
                Scope::Player => "a player".into(),
                Scope::Entry | Scope::Score => format!("the entry {:?}", key.rest()),
            };
            return Err(Refused::out_of_range(format!("the saved data of {whose} would be over 1 MB")));
        }
        let step = match self.open.steps.last_mut() {
            Some(step) if self.is_updating => step,
            _ => self.open.plain_step(),
        };
        step.touch(key, &before).after = value.clone();
        self.open.values.insert(key.clone(), value);
        Ok(())
    }

    /// Makes the open transaction need a document, whether or not it goes on to use it.
    fn retain(&mut self, key: &Key) {
        if let Some(value) = self.value(key) {
            self.open.plain_step().touch(key, &value);
        }
    }

    fn add_to_digest(&mut self, part: impl Hash) {
        part.hash(&mut self.digest);
    }

    /// Returns whether the update's function is to run now. It waits if its document is missing, or an earlier one waits.
    fn add_update(&mut self, id: u64, key: Key) -> Result<bool, Refused> {
        if self.pending.len() >= MOST_PENDING {
            return Err(Refused::out_of_range("100,000 changes are waiting to be saved already"));
        }
        let can_run = self.open.deferred.is_empty() && self.documents.committed(&key).is_some();
        let update = Update { id, key, run: Run::NotYet };
        if can_run {
            self.begin_update(update);
        } else {
            self.open.deferred.push(update);
        }
        Ok(can_run)
    }

    pub(crate) fn begin_update(&mut self, update: Update) {
        let key = update.key.clone();
        self.open.steps.push(Step::of(update));
        self.is_updating = true;
        self.value(&key);
    }

    pub(crate) fn end_update(&mut self, has_thrown: bool) {
        let Some(step) = self.open.steps.last_mut().filter(|_| self.is_updating) else { return };
        self.is_updating = false;
        if let Some(update) = &mut step.update {
            update.run = if has_thrown { Run::Threw } else { Run::Returned };
        }
        if has_thrown {
            for (key, touch) in &mut step.touched {
                touch.after = touch.before.clone();
                self.open.values.insert(key.clone(), touch.before.clone());
            }
        }
    }

    /// Takes the open transaction, none of which has been committed yet, and starts another.
    pub(crate) fn take_open(&mut self) -> Transaction {
        (self.is_updating, self.is_rebasing, self.epoch) = (false, false, self.epoch + 1);
        let mut transaction = std::mem::take(&mut self.open);
        transaction.steps.extend(transaction.deferred.drain(..).map(Step::of));
        transaction
    }

    /// Commits the transaction of a handler that has succeeded, or makes it pending if it cannot commit at once.
    pub(crate) fn end(&mut self, mut transaction: Transaction) -> Ended {
        let is_certain = |step: &Step| {
            step.update.is_none()
                && step.touched.keys().all(|key| key.scope() == Scope::Player && !self.documents.is_in_doubt(key))
        };
        if transaction.steps.iter().all(is_certain) {
            self.documents.commit(std::mem::take(&mut transaction.values));
            return Ended::Committed(transaction);
        }
        let is_crowded = self.pending.len() > WINDOW && transaction.is_plain();
        if let Some(mut last) = self.pending.pop_back_if(|last| is_crowded && last.is_plain()) {
            let held = last.claim.clone();
            last.absorb(transaction);
            self.documents.add_claim(&mut last);
            self.documents.remove_claim(&held);
            self.pending.push_back(last);
        } else {
            (transaction.number, self.last_number) = (self.last_number + 1, self.last_number + 1);
            self.documents.add_claim(&mut transaction);
            self.pending.push_back(transaction);
        }
        Ended::Pending
    }

    /// Whether the newest pending transaction might commit at once, since it needs nothing loaded and follows no other.
    pub(crate) fn is_last_worth_trying(&self) -> bool {
        let is_free = |key: &Key| self.documents.committed(key).is_some() && self.documents.claims(key) == 1;
        self.pending.len() <= WINDOW && self.pending.back().is_some_and(|last| last.claim.keys.iter().all(is_free))
    }

    /// The documents that each transaction needs locked, all of them or none. The oldest comes first.
    pub(crate) fn wants(&self) -> Vec<Vec<Key>> {
        let mut seen = BTreeSet::new();
        let groups = self.pending.iter().take(WINDOW).map(|it| &it.claim.keys).filter(|keys| seen.insert(*keys));
        groups.map(|keys| keys.iter().cloned().collect()).collect()
    }
}
