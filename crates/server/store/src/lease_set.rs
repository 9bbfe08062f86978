//! Leases on things that only one node may change: a player, an instance of a map, a shared document.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::node_lease::Claim;
use crate::{Error, NodeId, Store, lock};

/// Some leases. Dropping it releases them in the same commit as the last of the writes that were made under them.
///
/// A store that is not a node's has no rivals, so there every claim succeeds.
pub struct LeaseSet {
    store: Arc<Store>,
    /// Zero until the database is first asked.
    mark: u64,
    keys: BTreeSet<String>,
    turn: u64,
}

impl LeaseSet {
    pub fn new(store: &Arc<Store>) -> Self {
        Self { store: Arc::clone(store), mark: 0, keys: BTreeSet::new(), turn: 0 }
    }

    /// The number by which another set can take these leases over, once.
    pub fn mark(&self) -> u64 {
        self.mark
    }

    /// A number that is greater than the turn of any set that had one of these keys before.
    pub fn turn(&self) -> u64 {
        self.turn
    }

    pub fn keys(&self) -> &BTreeSet<String> {
        &self.keys
    }

    /// Claims all of the keys or none. On a conflict it returns the node that holds one, which may be this node.
    pub fn claim(&mut self, keys: impl IntoIterator<Item = String>) -> Result<Option<NodeId>, Error> {
        let store = Arc::clone(&self.store);
        let Some(node_lease) = store.node_lease() else { return Ok(None) };
        let keys = Vec::from_iter(keys.into_iter().filter(|key| !self.keys.contains(key)).collect::<BTreeSet<_>>());
        if keys.is_empty() {
            return Ok(None);
        }
        let _alone = lock(&node_lease.claiming);
        if keys.iter().any(|key| lock(&node_lease.held).contains_key(key)) {
            return Ok(Some(node_lease.node));
        }
        match node_lease.registry.claim(self.own_mark(), &keys)? {
            Claim::HeldBy(holder) => return Ok(Some(holder)),
            // Another node may have held the key meanwhile, and a read would still find this node's own write in the queue.
            Claim::Granted { .. } if keys.iter().any(|key| lock(&store.queue).is_releasing(key)) => {
                return Ok(Some(node_lease.node));
            }
            Claim::Granted { turn } => self.note(keys, turn),
        }
        Ok(None)
    }

    /// Takes all the leases of the set that has this mark, on any node. False if they have been released or taken.
    pub fn take_over(&mut self, mark: u64) -> Result<bool, Error> {
        let store = Arc::clone(&self.store);
        let Some(node_lease) = store.node_lease() else { return Ok(false) };
        let _alone = lock(&node_lease.claiming);
        let (keys, turn) = node_lease.registry.take_over(self.own_mark(), mark)?;
        self.note(keys, turn);
        Ok(!self.keys.is_empty())
    }

    fn own_mark(&mut self) -> u64 {
        if self.mark == 0 {
            self.mark = self.store.new_id();
        }
        self.mark
    }

    fn note(&mut self, keys: Vec<String>, turn: u64) {
        if let Some(node_lease) = self.store.node_lease() {
            lock(&node_lease.held).extend(keys.iter().map(|key| (key.clone(), self.mark)));
        }
        self.keys.extend(keys);
        self.turn = turn;
    }
}

impl Drop for LeaseSet {
    /// The set is released even if it has no keys, since a claim whose answer was lost may have succeeded.
    fn drop(&mut self) {
        let Some(node_lease) = self.store.node_lease().filter(|_| self.mark != 0) else { return };
        let mut held = lock(&node_lease.held);
        for key in &self.keys {
            // Another set of this node may have taken it over.
            if held.get(key) == Some(&self.mark) {
                held.remove(key);
            }
        }
        self.store.release(self.mark, std::mem::take(&mut self.keys));
    }
}
