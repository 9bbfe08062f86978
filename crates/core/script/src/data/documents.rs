use std::collections::{BTreeMap, BTreeSet};

use holm_data::{Key, Schema, Scope, Value};
use rustc_hash::FxHashMap;

use super::transaction::Claim;
use super::{Run, Transaction};

/// The documents that a room is using.
#[derive(Default)]
pub(crate) struct Documents {
    pub(crate) schema: Schema,
    slots: FxHashMap<Key, Slot>,
    /// The documents of players in this room that another map is changing, or may change.
    lent: BTreeSet<Key>,
    /// The total count of writes to players' documents by pending transactions.
    player_writes: usize,
    /// The documents that have been changed, and those that have been released, since the host last took them.
    changed: BTreeMap<Key, Value>,
    released: BTreeSet<Key>,
}

#[derive(Default)]
struct Slot {
    /// The committed value, which is `None` until the host has supplied it.
    committed: Option<Value>,
    /// The value that the document will have if the pending transactions commit.
    expected: Option<Value>,
    /// The count of players here who use the document. The room itself is the user of the world's and the map's.
    users: u32,
    /// The count of the pending transactions that need it, and of those among them that have written it.
    claims: u32,
    writers: u32,
    /// Whether its player has been here since the room took it, so that others can change it only by borrowing it.
    is_own: bool,
}

impl Documents {
    pub(crate) fn committed(&self, key: &Key) -> Option<&Value> {
        self.slots.get(key)?.committed.as_ref()
    }

    pub(super) fn expected(&self, key: &Key) -> Option<&Value> {
        let slot = self.slots.get(key)?;
        slot.expected.as_ref().or(slot.committed.as_ref())
    }

    /// Takes the newest version from the host.
    pub(crate) fn receive(&mut self, key: Key, value: Value) {
        self.slots.entry(key).or_default().committed = Some(value);
    }

    /// Returns whether no other room can change the document just now.
    pub(crate) fn is_guarded(&self, key: &Key) -> bool {
        self.slots.get(key).is_some_and(|slot| slot.is_own) && !self.lent.contains(key)
    }

    /// Whether a player's data may turn out otherwise than handlers now see it.
    pub(crate) fn is_in_doubt(&self, key: &Key) -> bool {
        self.slots.get(key).is_none_or(|slot| slot.writers > 0 || !slot.is_own) || self.lent.contains(key)
    }

    pub(crate) fn is_any_in_doubt(&self) -> bool {
        self.player_writes > 0 || self.is_any_lent()
    }

    pub(super) fn has_writers(&self, key: &Key) -> bool {
        self.slots.get(key).is_some_and(|slot| slot.writers > 0)
    }

    pub(super) fn claims(&self, key: &Key) -> u32 {
        self.slots.get(key).map_or(0, |slot| slot.claims)
    }

    pub(crate) fn is_lent(&self, key: &Key) -> bool {
        self.lent.contains(key)
    }

    pub(crate) fn is_any_lent(&self) -> bool {
        !self.lent.is_empty()
    }

    pub(crate) fn set_lent(&mut self, key: &Key, is_lent: bool) {
        if is_lent && self.slots.contains_key(key) {
            self.lent.insert(key.clone());
        } else {
            self.lent.remove(key);
        }
    }

    pub(crate) fn retain(&mut self, key: &Key) {
        let slot = self.slots.entry(key.clone()).or_default();
        slot.committed.get_or_insert_default();
        slot.users += 1;
        slot.is_own = key.scope() == Scope::Player;
    }

    pub(crate) fn release(&mut self, key: &Key) {
        self.change(key, |slot| slot.users -= 1);
    }

    /// Releases a document that the host has supplied, unless a player or a transaction is using it.
    pub(crate) fn release_if_unused(&mut self, key: &Key) {
        self.change(key, |_| {});
    }

    pub(crate) fn commit(&mut self, values: BTreeMap<Key, Value>) {
        for (key, value) in values {
            let Some(committed) = self.slots.get_mut(&key).and_then(|slot| slot.committed.as_mut()) else { continue };
            if !committed.is_same(&value) {
                committed.clone_from(&value);
                self.changed.insert(key, value);
            }
        }
    }

    /// Keeps the documents of a transaction that is now pending, and shows its changes to later handlers.
    pub(super) fn add_claim(&mut self, transaction: &mut Transaction) {
        let players = transaction.touches().map(|(key, _)| key).filter(|key| key.scope() == Scope::Player);
        let keys = players.chain(transaction.updates().map(|update| &update.key)).cloned().collect();
        transaction.claim = Claim { keys, written: Vec::new() };
        for key in &transaction.claim.keys {
            self.slots.entry(key.clone()).or_default().claims += 1;
        }
        // A transaction whose update threw is almost certain to be undone, so later handlers do not see its changes.
        if transaction.updates().any(|update| update.run == Run::Threw) {
            return;
        }
        for (key, value) in &transaction.values {
            let slot = self.slots.entry(key.clone()).or_default();
            (slot.expected, slot.writers) = (Some(value.clone()), slot.writers + 1);
            self.player_writes += usize::from(key.scope() == Scope::Player);
            transaction.claim.written.push(key.clone());
        }
    }

    /// Adds a document that a transaction turns out to need as well to its claim.
    pub(crate) fn extend_claim(&mut self, claim: &mut Claim, key: Key) {
        if claim.keys.insert(key.clone()) {
            self.slots.entry(key).or_default().claims += 1;
        }
    }

    pub(crate) fn remove_claim(&mut self, claim: &Claim) {
        for key in &claim.written {
            self.player_writes -= usize::from(key.scope() == Scope::Player);
            self.change(key, |slot| {
                slot.writers -= 1;
                slot.expected.take_if(|_| slot.writers == 0);
            });
        }
        for key in &claim.keys {
            self.change(key, |slot| slot.claims -= 1);
        }
    }

    pub(crate) fn has_changed(&self, key: &Key) -> bool {
        self.changed.contains_key(key)
    }

    pub(crate) fn take_changed(&mut self) -> BTreeMap<Key, Value> {
        std::mem::take(&mut self.changed)
    }

    pub(crate) fn take_released(&mut self) -> Vec<Key> {
        std::mem::take(&mut self.released).into_iter().filter(|key| !self.slots.contains_key(key)).collect()
    }

    fn change(&mut self, key: &Key, change: impl FnOnce(&mut Slot)) {
        let Some(slot) = self.slots.get_mut(key) else { return };
        change(slot);
        if slot.users == 0 && slot.claims == 0 && slot.writers == 0 {
            self.slots.remove(key);
            self.lent.remove(key);
            self.released.insert(key.clone());
        }
    }
}
