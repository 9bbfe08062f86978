//! In a cluster, a document is changed only by the node that has its lease, which reads it afresh after claiming that.
//!
//! A player's document is leased for as long as they are on this node, but for the moments when another node asks for
//! it. Any other lease lasts a few ticks, so that every node gets its turns. A lease ends in the same commit as the last
//! change that was made under it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_common::Events;
use holm_data::{Key, Scope};
use holm_store::{LeaseSet, Serial};

use crate::events::DocumentEvent;
use crate::loader::{RETRY_AFTER, load};
use crate::{Content, Documents, Lease, State};

const ROUND: Duration = Duration::from_millis(100);
/// A lease lasts this long, rather than [`ROUND`], only while a map has been given its documents and has not ticked since.
const LONGEST_ROUND: Duration = Duration::from_millis(500);
const CLAIM_EVERY: Duration = Duration::from_millis(10);
/// The pause between this node's leases of one document. It is long enough for any waiting node to try a claim.
const REST: Duration = Duration::from_millis(25);
const ASK_EVERY: Duration = Duration::from_millis(100);
/// When the groups cannot all be claimed at once, this many are tried alone, in rotation.
const TRIES_PER_TURN: usize = 16;

pub(crate) struct Leases {
    documents: Arc<Documents>,
    events: Events,
    /// The set for the next claim. A refused claim leaves it empty, and it is reused because dropping it would cost a commit.
    spare: LeaseSet,
    lasting: BTreeMap<Key, LeaseSet>,
    brief: Vec<(LeaseSet, Vec<Key>, Instant)>,
    resting: BTreeMap<Key, Rest>,
    next_claim: Option<Instant>,
    last_asked: Option<Instant>,
    tries: usize,
}

enum Rest {
    /// The release has yet to be saved. Once it is, the other nodes are told, if they need to know.
    Releasing {
        serial: Serial,
        is_news: bool,
    },
    Until(Instant),
}

#[derive(PartialEq, Eq)]
enum Claimed {
    All,
    None,
    /// The database has failed.
    Unknown,
}

impl Leases {
    pub(crate) fn new(documents: Arc<Documents>, events: Events) -> Self {
        let (spare, (lasting, brief, resting, next_claim, last_asked)) =
            (LeaseSet::new(&documents.store), Default::default());
        Self { documents, events, spare, lasting, brief, resting, next_claim, last_asked, tries: 0 }
    }

    /// Returns whether it is waiting for something.
    pub(crate) fn turn(&mut self, now: Instant) -> bool {
        self.release(now);
        self.end_rests(now);
        if self.next_claim.is_none_or(|next| now >= next) {
            self.next_claim = match self.claim_groups(now).and_then(|is_done| Some(is_done & self.claim_players(now)?))
            {
                Some(true) => None,
                Some(false) => Some(now + CLAIM_EVERY),
                None => Some(now + RETRY_AFTER),
            };
        }
        let is_unsettled = !self.documents.state.lock().unsettled.is_empty();
        is_unsettled || self.next_claim.is_some() || !self.brief.is_empty() || !self.resting.is_empty()
    }

    fn release(&mut self, now: Instant) {
        let (mut lease_sets, mut keys) = (Vec::new(), Vec::new());
        let state = &mut *self.documents.state.lock();
        for key in std::mem::take(&mut state.unsettled) {
            let Some(slot) = state.slots.get(&key) else { continue };
            let is_needed = slot.is_resident() && !slot.is_wanted_elsewhere(now);
            if self.lasting.contains_key(&key) && !is_needed && !slot.is_guarded && slot.lock.is_none() {
                lease_sets.extend(self.lasting.remove(&key));
                keys.push(key.clone());
            }
            let is_held = self.lasting.contains_key(&key);
            if (is_held && !is_needed) || (!is_held && slot.is_resident()) {
                state.unsettled.insert(key);
            }
        }
        let is_over = |(_, keys, since): &mut (LeaseSet, Vec<Key>, Instant)| {
            let mut slots = keys.iter().filter_map(|key| state.slots.get(key));
            let is_awaited = slots.clone().any(|slot| slot.lease.is_some_and(|lease| lease.is_awaited));
            let length = if is_awaited { LONGEST_ROUND } else { ROUND };
            now - *since > length && slots.all(|slot| slot.lock.is_none())
        };
        for (lease_set, own_keys, _) in self.brief.extract_if(.., is_over) {
            lease_sets.push(lease_set);
            keys.extend(own_keys);
        }
        drop(lease_sets);
        for key in keys {
            let lease = state.slots.get_mut(&key).and_then(|slot| slot.lease.take());
            let is_news = lease.is_some_and(|lease| match key.scope() {
                Scope::World | Scope::Map | Scope::Party => lease.has_changed,
                Scope::Player => !lease.is_lasting,
                Scope::Entry | Scope::Score => false,
            });
            self.resting.insert(key, Rest::Releasing { serial: self.documents.store.issued(), is_news });
        }
    }

    fn end_rests(&mut self, now: Instant) {
        let saved = self.documents.store.saved();
        self.resting.retain(|key, rest| match *rest {
            Rest::Releasing { serial, is_news } if serial <= saved => {
                if is_news {
                    self.events.publish(|| DocumentEvent::Released(key.to_string()));
                }
                *rest = Rest::Until(now + REST);
                true
            }
            Rest::Releasing { .. } => true,
            Rest::Until(end) => now < end,
        });
    }

    /// Returns whether every map has what it wants, or none if the database has failed.
    fn claim_groups(&mut self, now: Instant) -> Option<bool> {
        let wanted = unleased_groups(&self.documents.state.lock(), |_| false);
        let groups = self.rested_groups(|keys| self.is_any_resting(keys));
        // Most often nothing is in the way, and then one statement does for all.
        let all: BTreeSet<Key> = groups.iter().flatten().cloned().collect();
        match self.claim_briefly(all.into_iter().collect(), now) {
            Claimed::All => return Some(groups.len() == wanted.len()),
            Claimed::None => {}
            Claimed::Unknown => return None,
        }
        let tries = if groups.len() > 1 { groups.len().min(TRIES_PER_TURN) } else { 0 };
        let mut refused = BTreeSet::new();
        for _ in 0..tries {
            let mut firsts = self.rested_groups(|_| true);
            firsts.retain(|group| !refused.contains(group));
            if firsts.is_empty() {
                break;
            }
            self.tries += 1;
            let group = firsts.swap_remove(self.tries % firsts.len());
            match self.claim_briefly(group.clone(), now) {
                Claimed::All => {}
                Claimed::None => _ = refused.insert(group),
                Claimed::Unknown => return None,
            }
        }
        if self.last_asked.is_none_or(|last| now - last > ASK_EVERY) {
            self.last_asked = Some(now);
            let groups = unleased_groups(&self.documents.state.lock(), |_| false);
            for key in groups.iter().flatten().filter(|key| key.scope() == Scope::Player).collect::<BTreeSet<_>>() {
                self.events.publish(|| DocumentEvent::Wanted(key.to_string()));
            }
        }
        Some(false)
    }

    /// Returns those of the [`unleased_groups`] that this node may claim now.
    fn rested_groups(&self, must_wait: impl Fn(&[Key]) -> bool) -> Vec<Vec<Key>> {
        let groups = unleased_groups(&self.documents.state.lock(), must_wait);
        groups.into_iter().filter(|keys| !self.is_any_resting(keys)).collect()
    }

    fn is_any_resting(&self, keys: &[Key]) -> bool {
        keys.iter().any(|key| self.resting.contains_key(key))
    }

    /// Claims the documents of this node's players. Returns false if a claim was refused, or none if the database has failed.
    fn claim_players(&mut self, now: Instant) -> Option<bool> {
        let is_due = |state: &State, key: &Key| {
            let slot = state.slots.get(key);
            slot.is_some_and(|slot| slot.is_resident() && slot.lease.is_none() && !slot.is_wanted_elsewhere(now))
        };
        let state = self.documents.state.lock();
        let due: Vec<Key> = state.unsettled.iter().filter(|key| is_due(&state, key)).cloned().collect();
        drop(state);
        let mut is_done = true;
        for key in due {
            if self.resting.contains_key(&key) {
                continue;
            }
            match self.claim(std::slice::from_ref(&key), true) {
                Ok(Some(lease_set)) => _ = self.lasting.insert(key, lease_set),
                Ok(None) => is_done = false,
                Err(_) => return None,
            }
        }
        Some(is_done)
    }

    fn claim_briefly(&mut self, keys: Vec<Key>, now: Instant) -> Claimed {
        if keys.is_empty() {
            return Claimed::All;
        }
        match self.claim(&keys, false) {
            Ok(Some(lease_set)) => {
                self.brief.push((lease_set, keys, now));
                Claimed::All
            }
            Ok(None) => Claimed::None,
            Err(_) => Claimed::Unknown,
        }
    }

    fn claim(&mut self, keys: &[Key], is_lasting: bool) -> Result<Option<LeaseSet>, holm_store::Error> {
        let claimed = self.spare.claim(keys.iter().map(|key| format!("data {key}")));
        if let Ok(Some(_)) = claimed {
            return Ok(None);
        }
        // After a failure the set is dropped, since the claim may have succeeded all the same.
        let lease_set = std::mem::replace(&mut self.spare, LeaseSet::new(&self.documents.store));
        claimed?;
        for key in keys {
            load(&self.documents, key)?;
        }
        let state = &mut *self.documents.state.lock();
        for key in keys {
            state.slot(key).lease = Some(Lease { is_lasting, is_awaited: true, has_changed: false });
        }
        Ok(Some(lease_set))
    }
}

/// Returns, for each group that a map wants, the documents that this node has not leased.
///
/// If those of a group `must_wait`, the map's later groups that share a document with it are left out, since they cannot
/// commit before it. Leasing theirs would let two nodes each keep half of what both need first, for ever.
fn unleased_groups(state: &State, must_wait: impl Fn(&[Key]) -> bool) -> BTreeSet<Vec<Key>> {
    let has_failed = |key: &Key| state.slots.get(key).is_some_and(|slot| matches!(slot.content, Content::Failed(_)));
    let mut groups = BTreeSet::new();
    for inbox in state.sessions.values() {
        let mut blocked = BTreeSet::new();
        for group in inbox.wants.iter().filter(|group| !group.iter().any(has_failed)) {
            if group.iter().any(|key| blocked.contains(key)) {
                blocked.extend(group);
                continue;
            }
            let missing = unleased(state, group);
            if missing.is_empty() {
                continue;
            }
            if must_wait(&missing) {
                blocked.extend(group);
            }
            groups.insert(missing);
        }
    }
    groups
}

fn unleased(state: &State, keys: &[Key]) -> Vec<Key> {
    keys.iter().filter(|key| state.slots.get(key).is_none_or(|slot| slot.lease.is_none())).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_claimed_for_a_transaction_that_is_behind_one_that_must_wait() {
        let [ann, bob, cat, world] = [Key::player(1), Key::player(2), Key::player(3), Key::world()];
        let gift = vec![ann, bob.clone()];
        let wants = vec![gift.clone(), vec![bob.clone()], vec![bob, world.clone()], vec![world], vec![cat.clone()]];
        let mut state = State::default();
        state.sessions.entry(1).or_default().wants = wants.clone();
        assert_eq!(unleased_groups(&state, |keys| keys == gift), BTreeSet::from([gift, vec![cat]]));
        assert_eq!(unleased_groups(&state, |_| false), BTreeSet::from_iter(wants));
    }
}
