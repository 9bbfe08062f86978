//! One room's use of the documents.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_data::Query;
use holm_data::{Document, Key, Scope};
use holm_store::{Batch, Serial};

use crate::queries::Asked;
use crate::{Content, Documents, SessionId, State, Version, storage};

/// How long a player's document stays lent to a map that has asked for it, and has not come back.
const MAP_WANT: Duration = Duration::from_millis(200);
/// How long another node waits for a map's pending changes to a player's document, which may in turn be waiting for that node.
const DRAIN: Duration = Duration::from_millis(400);

/// One room's hold on the documents. Dropping it releases every document that it reads, guards or has locked.
pub struct DocumentSession {
    documents: Arc<Documents>,
    id: SessionId,
    /// The keys of the world's and the map's documents, each with the number of the version that the room has.
    polled: [(Key, u64); 2],
    read: BTreeSet<Key>,
    locked: BTreeSet<Key>,
    has_wants: bool,
    /// The count of its queries that have no answer yet.
    pub queries: usize,
}

/// What has happened elsewhere.
pub enum Notice {
    Changed(Key, Version),
    Lent(Key, bool),
    Answer(u64, Result<String, String>),
}

#[derive(Default)]
pub struct Locked {
    /// Whether any group could be locked. A group may be empty.
    pub is_any: bool,
    pub versions: Vec<(Key, Version)>,
    /// The documents that cannot be read at all, each with the reason.
    pub failures: Vec<(Key, String)>,
}

impl DocumentSession {
    /// Opens a session. Also returns the world's and the map's documents, which have been read already.
    pub fn open(documents: &Arc<Documents>, map: &str) -> (Self, [Version; 2]) {
        let keys = [Key::world(), Key::map(map)];
        let versions = keys.clone().map(|key| documents.peek(&key).unwrap_or_default());
        let id = documents.change(|state| {
            state.last_number += 1;
            state.last_number
        });
        let polled = [0, 1].map(|index| (keys[index].clone(), versions[index].number));
        let (documents, (read, locked)) = (Arc::clone(documents), Default::default());
        (Self { documents, id, polled, read, locked, has_wants: false, queries: 0 }, versions)
    }

    /// Call at the start of each tick, when all the room's changes have been saved.
    pub fn sync(&mut self, now: Instant) -> Vec<Notice> {
        let mut notices = Vec::new();
        self.documents.change(|state| {
            for (key, number) in &mut self.polled {
                if let Some((newest, _)) = state.slots.get(key).and_then(|slot| slot.loaded())
                    && std::mem::replace(number, newest.number) != newest.number
                {
                    notices.push(Notice::Changed(key.clone(), newest.clone()));
                }
            }
            let Some(inbox) = state.sessions.get_mut(&self.id) else { return };
            let (changed, disputed) = (std::mem::take(&mut inbox.changed), std::mem::take(&mut inbox.disputed));
            self.queries -= inbox.answers.len();
            notices.extend(inbox.answers.drain(..).map(|(promise, answer)| Notice::Answer(promise, answer)));
            for key in changed.into_iter().filter(|key| self.read.contains(key)) {
                notices.extend(state.version(&key).map(|version| Notice::Changed(key, version)));
            }
            for key in disputed {
                notices.extend(state.review_guard(&key, self.id, now).map(|is_lent| Notice::Lent(key, is_lent)));
            }
        });
        notices
    }

    /// Starts reading a party's document, and guarding a player's. Returns none if either must be waited for.
    pub fn acquire(&mut self, keys: &[Key]) -> Result<Option<Vec<(Key, Version)>>, String> {
        self.documents.change(|state| {
            let mut is_ready = true;
            for key in keys {
                let needs_leases = state.needs_leases;
                let slot = state.slot(key);
                if let Content::Failed(why) = &slot.content {
                    return Err(why.clone());
                }
                let is_free = slot.owner.is_none()
                    && slot.lock.is_none()
                    && (!needs_leases || slot.lease.is_some_and(|lease| lease.is_lasting));
                is_ready &=
                    slot.loaded().is_some() && (key.scope() != Scope::Player || slot.owner == Some(self.id) || is_free);
            }
            if !is_ready {
                return Ok(None);
            }
            for key in keys {
                let slot = state.slot(key);
                slot.readers.insert(self.id);
                if key.scope() == Scope::Player && slot.owner.replace(self.id).is_none() {
                    slot.is_guarded = true;
                    state.dispute(key);
                }
                self.read.insert(key.clone());
            }
            Ok(keys.iter().map(|key| Some((key.clone(), state.version(key)?))).collect())
        })
    }

    /// Whether [`DocumentSession::lock`] must be called even if the room wants nothing, to withdraw its earlier requests.
    pub fn has_wants(&self) -> bool {
        self.has_wants
    }

    /// Locks each group whole, or asks for what it lacks. [`DocumentSession::save`] unlocks them.
    pub fn lock(&mut self, groups: Vec<Vec<Key>>, now: Instant) -> Locked {
        let (mut locked, mut wants) = (Locked::default(), Vec::new());
        self.documents.change(|state| {
            for group in groups {
                let mut is_current = true;
                for key in &group {
                    if let Content::Failed(why) = &state.slot(key).content {
                        locked.failures.push((key.clone(), why.clone()));
                    }
                    is_current &= state.is_current(key);
                }
                // Every key is looked at, so that all their owners hear at once.
                if !is_current || group.iter().filter(|key| !state.ask_for(key, self.id, now)).count() > 0 {
                    wants.push(group);
                    continue;
                }
                locked.is_any = true;
                for key in group.into_iter().filter(|key| self.locked.insert(key.clone())) {
                    let slot = state.slot(&key);
                    slot.lock = Some(self.id);
                    if slot.owner != Some(self.id) {
                        (slot.was_borrowed, slot.wanted_here_until) = (true, None);
                    }
                    if let Some(lease) = &mut slot.lease {
                        lease.is_awaited = false;
                    }
                    locked.versions.extend(state.version(&key).map(|version| (key, version)));
                }
            }
            self.has_wants = !wants.is_empty();
            state.has_work |= self.has_wants && state.needs_leases;
            state.sessions.entry(self.id).or_default().wants = wants;
        });
        locked
    }

    /// Saves documents that it has locked or guards, all in one write, whose serial number it returns.
    pub fn save(&mut self, changes: Vec<(Key, Document)>, released: Vec<Key>) -> Serial {
        if changes.is_empty() && released.is_empty() && self.locked.is_empty() {
            return 0;
        }
        let Documents { store, .. } = &*self.documents;
        let earlier: Vec<_> = self.documents.change(|state| {
            let begin = |(key, _): &(Key, Document)| {
                let slot = state.slot(key);
                slot.is_being_written = true;
                slot.loaded().map(|(version, layout)| (version.document.value.clone(), layout.clone()))
            };
            changes.iter().map(begin).collect()
        });
        // A large document takes a while to encode, and other maps must not wait for that.
        let mut batch = Batch::default();
        let encode = |((key, document), earlier): (&(Key, Document), Option<_>)| {
            let (old, layout) = earlier.unwrap_or_default();
            storage::write(store, key, (&old, &document.value), layout, &mut batch)
        };
        let layouts: Vec<_> = changes.iter().zip(earlier).map(encode).collect();
        self.documents.change(|state| {
            let serial = if changes.is_empty() { 0 } else { store.write(batch) };
            for ((key, document), layout) in changes.into_iter().zip(layouts) {
                let slot = state.slot(&key);
                slot.is_being_written = false;
                if let Some(lease) = &mut slot.lease {
                    lease.has_changed = true;
                }
                state.publish(&key, (document, serial), layout, Some(self.id));
            }
            for key in std::mem::take(&mut self.locked) {
                state.slot(&key).lock = None;
            }
            for key in released.iter().filter(|key| self.read.remove(key)) {
                state.release(key, self.id);
            }
            serial
        })
    }

    /// Queues a query, which is answered once everything written so far is saved.
    pub fn query(&mut self, promise: u64, query: Query) {
        let after = self.documents.store.flush();
        self.queries += 1;
        self.documents.change(|state| {
            state.sessions.entry(self.id).or_default();
            state.queries.push_back(Asked { session: self.id, promise, query, after });
            state.has_work = true;
        });
    }
}

impl Drop for DocumentSession {
    fn drop(&mut self) {
        self.documents.change(|state| {
            for key in self.locked.iter().chain(&self.read) {
                state.release(key, self.id);
            }
            state.sessions.remove(&self.id);
        });
    }
}

impl State {
    fn version(&self, key: &Key) -> Option<Version> {
        self.slots.get(key)?.loaded().map(|(version, _)| version.clone())
    }

    /// Returns whether a session may lock a document now. If another session guards it, that session is asked to lend it.
    fn ask_for(&mut self, key: &Key, by: SessionId, now: Instant) -> bool {
        let slot = self.slot(key);
        if slot.is_guarded && slot.owner != Some(by) {
            slot.wanted_here_until = Some(now + MAP_WANT);
            self.dispute(key);
            return false;
        }
        slot.lock.is_none_or(|user| user == by)
    }

    /// Lends a player's document, or takes it back. Returns whether it is lent, if that has changed.
    fn review_guard(&mut self, key: &Key, owner: SessionId, now: Instant) -> Option<bool> {
        let slot = self.slots.get_mut(key).filter(|slot| slot.owner == Some(owner))?;
        let is_wanted_here = slot.wanted_here_until.is_some_and(|until| now < until);
        let (was_guarded, was_lent) = (slot.is_guarded, !slot.is_guarded || slot.draining_since.is_some());
        // The room is told of the loan at once, so that it begins no more changes. The loan itself waits for those
        // already begun, which another map's earlier commit would undo.
        let has_begun = self.sessions.get(&owner).is_some_and(|inbox| inbox.wants.iter().flatten().any(|it| it == key));
        if was_guarded
            && (is_wanted_here || slot.is_wanted_elsewhere(now))
            && self.needs_leases
            && has_begun
            && now - *slot.draining_since.get_or_insert(now) < DRAIN
        {
            self.dispute(key);
            return (!was_lent).then_some(true);
        }
        slot.draining_since = None;
        slot.is_guarded = if was_guarded {
            slot.was_borrowed = false;
            !is_wanted_here && !slot.is_wanted_elsewhere(now)
        } else {
            // The owner takes the document back after each loan, so that a stream of gifts cannot starve the player's
            // own handlers.
            let is_leased = !self.needs_leases || slot.lease.is_some_and(|lease| lease.is_lasting);
            is_leased && slot.lock.is_none() && !slot.is_wanted_elsewhere(now) && (slot.was_borrowed || !is_wanted_here)
        };
        let is_lent = !slot.is_guarded;
        if is_lent {
            self.dispute(key);
            self.review_lease(key);
        }
        (is_lent != was_lent).then_some(is_lent)
    }

    fn release(&mut self, key: &Key, session: SessionId) {
        let slot = self.slot(key);
        slot.readers.remove(&session);
        slot.lock.take_if(|user| *user == session);
        if slot.owner.take_if(|owner| *owner == session).is_some() {
            (slot.is_guarded, slot.draining_since) = (false, None);
            self.review_lease(key);
        }
    }
}
