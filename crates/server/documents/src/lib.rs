//! The saved data that this server's maps are using: the newest committed version of each document, shared by them all.
//!
//! A map never waits here for the disk or for another map. To commit, it locks all of a transaction's documents or none,
//! and tries again in its next tick. The map that a player is in guards their document, so that its handlers can change
//! it with no lock, and lends it for a moment when another map asks. The [`Loader`] does all that takes time.

mod durability;
mod events;
mod leases;
mod loader;
mod player_keys;
mod queries;
mod session;
mod storage;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_data::{Document, Key, Schema, Scope};
use holm_store::{Error, Serial, Store};
use parking_lot::{Condvar, Mutex};

pub use crate::durability::has_saved;
pub use crate::events::DocumentEvent;
pub use crate::loader::Loader;
pub use crate::queries::answer;
pub use crate::session::{DocumentSession, Notice};
use crate::storage::{Layout, Stored};

/// How long a player's document is kept free for another node after that has last asked for it.
const NODE_WANT: Duration = Duration::from_millis(300);

type SessionId = u64;

/// A version of a document, with the serial number of the write that saves it.
#[derive(Clone, Default)]
pub struct Version {
    pub document: Document,
    pub serial: Serial,
    /// No number is used twice, even for a document that has been forgotten and read again.
    number: u64,
}

pub struct Documents {
    store: Arc<Store>,
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    schema: Schema,
    needs_leases: bool,
    slots: BTreeMap<Key, Slot>,
    sessions: BTreeMap<SessionId, Inbox>,
    /// The documents that the loader must read, because they are not loaded or another node has changed them.
    unread: BTreeSet<Key>,
    /// For the loader: the players' documents whose leases may have to be claimed or released.
    unsettled: BTreeSet<Key>,
    queries: VecDeque<queries::Asked>,
    last_number: u64,
    has_work: bool,
    is_stopping: bool,
}

#[derive(Default)]
struct Slot {
    content: Content,
    /// The sessions that are told when the document changes. The documents of the world and of maps are polled instead.
    readers: BTreeSet<SessionId>,
    /// How many of this node's connections have pinned this player's document.
    pins: u32,
    /// The map that its player is in.
    owner: Option<SessionId>,
    is_guarded: bool,
    /// When the owner began to save its pending changes, which it does before lending the document to another node.
    draining_since: Option<Instant>,
    /// Whether another map has had its turn since the owner lent it.
    was_borrowed: bool,
    lock: Option<SessionId>,
    /// A session is encoding a new version.
    is_being_written: bool,
    wanted_here_until: Option<Instant>,
    wanted_elsewhere_until: Option<Instant>,
    lease: Option<Lease>,
    /// Whether it has been used since the loader last looked.
    is_recent: bool,
}

#[derive(Default)]
enum Content {
    #[default]
    Loading,
    /// The document cannot be read. The text tells a script's author why.
    Failed(String),
    Loaded(Version, Layout),
}

#[derive(Clone, Copy)]
struct Lease {
    /// Whether the lease lasts while its player is on this node. Any other lease lasts for a few ticks.
    is_lasting: bool,
    /// Whether the map that asked for the lease has yet to use it.
    is_awaited: bool,
    has_changed: bool,
}

/// What waits for one session, and what it waits for.
#[derive(Default)]
struct Inbox {
    changed: BTreeSet<Key>,
    /// The documents of its players that are lent, or that others want.
    disputed: BTreeSet<Key>,
    answers: Vec<(u64, Result<String, String>)>,
    /// The groups of documents that it could not lock.
    wants: Vec<Vec<Key>>,
}

/// Keeps a player's document in memory, and leased, for as long as they are on this node.
pub struct Pin {
    documents: Arc<Documents>,
    key: Key,
}

impl Documents {
    pub fn new(store: Arc<Store>, schema: Schema) -> Self {
        let state = State { schema, needs_leases: store.node_lease().is_some(), ..State::default() };
        Self { store, state: state.into(), has_work: Condvar::new() }
    }

    pub fn pin(self: &Arc<Self>, key: Key) -> Pin {
        self.change(|state| {
            let slot = state.slot(&key);
            slot.pins += 1;
            // The account may be new since a script was told that there is none.
            if let Content::Failed(_) = slot.content {
                slot.content = Content::Loading;
                state.unread.insert(key.clone());
            }
            state.review_lease(&key);
        });
        Pin { documents: Arc::clone(self), key }
    }

    /// Brings a document into memory, or up to date. It waits for the store, so it is not for a map's thread.
    pub fn read_now(&self, key: &Key) -> Result<(), Error> {
        loop {
            let (is_current, known, shape) = self.change(|state| {
                let known = state.slot(key).loaded().map(|(version, layout)| (version.clone(), layout.clone()));
                (state.is_current(key), known, state.schema.shape_of(key))
            });
            if is_current {
                return Ok(());
            }
            let Stored { document, layout, serial } = storage::read(&self.store, key, shape, known.as_ref())?;
            let is_taken = self.change(|state| {
                let present = state.slot(key).loaded().map(|(version, _)| version.number);
                let is_unchanged = present == known.as_ref().map(|(version, _)| version.number);
                // Whoever has claimed its lease meanwhile has read it too, and a map may be changing it.
                if is_unchanged && !state.is_current(key) {
                    state.publish(key, (document, serial), layout, None);
                }
                is_unchanged
            });
            if is_taken {
                return Ok(());
            }
        }
    }

    /// The newest version that this server has.
    pub fn peek(&self, key: &Key) -> Option<Version> {
        self.state.lock().slots.get(key)?.loaded().map(|(version, _)| version.clone())
    }

    /// Sets the schema of a new version of the world. Each document is adapted to it once here, and not by every instance.
    pub fn set_schema(&self, schema: Schema) {
        let state = &mut *self.state.lock();
        for (key, slot) in state.slots.iter_mut().filter(|(_, it)| it.lock.is_none() && it.owner.is_none()) {
            if let Content::Loaded(version, layout) = &mut slot.content {
                let adopted = version.document.with_shape(schema.shape_of(key));
                if !adopted.value.is_same(&version.document.value) {
                    layout.needs_whole_write = true;
                }
                version.document = adopted;
            }
        }
        state.schema = schema;
    }

    /// Another node has had the lease of a document, and may have changed it.
    pub(crate) fn receive_release(&self, key: &Key) {
        self.change(|state| {
            if let Some(slot) = state.slots.get_mut(key) {
                slot.wanted_elsewhere_until = None;
                state.unread.insert(key.clone());
                state.has_work = true;
            }
        });
    }

    /// Has every unleased document read again. Call it when events from other nodes may have been missed.
    pub fn invalidate_all(&self) {
        self.change(|state| {
            let unleased = state.slots.iter().filter(|(_, slot)| slot.lease.is_none());
            state.unread.extend(unleased.map(|(key, _)| key.clone()));
            state.has_work = true;
        });
    }

    /// Another node wants to change the document of a player who may be here.
    pub(crate) fn receive_want(&self, key: &Key, now: Instant) {
        self.change(|state| {
            if let Some(slot) = state.slots.get_mut(key) {
                slot.wanted_elsewhere_until = Some(now + NODE_WANT);
                state.dispute(key);
                state.review_lease(key);
            }
        });
    }

    /// Call once every map has stopped.
    pub fn stop(&self) {
        self.change(|state| (state.is_stopping, state.has_work) = (true, true));
    }

    /// Wakes the loader if the change has left it work.
    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let state = &mut *self.state.lock();
        let had_work = state.has_work;
        let result = change(state);
        if state.has_work && !had_work {
            self.has_work.notify_one();
        }
        result
    }
}

impl Drop for Pin {
    fn drop(&mut self) {
        self.documents.change(|state| {
            state.slot(&self.key).pins -= 1;
            state.review_lease(&self.key);
        });
    }
}

impl Slot {
    fn loaded(&self) -> Option<(&Version, &Layout)> {
        if let Content::Loaded(version, layout) = &self.content { Some((version, layout)) } else { None }
    }

    fn is_resident(&self) -> bool {
        self.pins > 0 || self.owner.is_some()
    }

    fn is_wanted_elsewhere(&self, now: Instant) -> bool {
        self.wanted_elsewhere_until.is_some_and(|until| now < until)
    }
}

impl State {
    /// Returns a document's slot, and asks the loader for the document if it is not in memory.
    fn slot(&mut self, key: &Key) -> &mut Slot {
        let slot = self.slots.entry(key.clone()).or_insert_with(|| {
            self.unread.insert(key.clone());
            self.has_work = true;
            Slot::default()
        });
        slot.is_recent = true;
        slot
    }

    /// Whether no newer version can exist anywhere.
    fn is_current(&self, key: &Key) -> bool {
        self.slots.get(key).is_some_and(|slot| slot.loaded().is_some() && (slot.lease.is_some() || !self.needs_leases))
    }

    /// Makes a version the newest, and tells every reader but its writer.
    fn publish(&mut self, key: &Key, (document, serial): (Document, Serial), layout: Layout, by: Option<SessionId>) {
        let Some(slot) = self.slots.get_mut(key) else { return };
        if let Content::Loaded(version, own_layout) = &mut slot.content
            && version.document.value.is_same(&document.value)
        {
            *own_layout = layout;
            return;
        }
        self.last_number += 1;
        slot.content = Content::Loaded(Version { document, serial, number: self.last_number }, layout);
        for reader in slot.readers.iter().filter(|reader| Some(**reader) != by) {
            self.sessions.entry(*reader).or_default().changed.insert(key.clone());
        }
    }

    /// Asks the map that guards a document to review who wants it.
    fn dispute(&mut self, key: &Key) {
        if let Some(owner) = self.slots.get(key).and_then(|slot| slot.owner) {
            self.sessions.entry(owner).or_default().disputed.insert(key.clone());
        }
    }

    fn review_lease(&mut self, key: &Key) {
        if self.needs_leases && key.scope() == Scope::Player {
            self.unsettled.insert(key.clone());
            self.has_work = true;
        }
    }
}
