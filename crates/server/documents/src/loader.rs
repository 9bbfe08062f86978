//! Does all the work on documents that waits for the database, so that no map has to.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_common::Events;
use holm_data::{Key, Scope};
use holm_store::{Batch, Error, Serial};

use crate::leases::Leases;
use crate::queries::Asked;
use crate::{Content, Documents, SessionId, queries, storage};

/// A document that is unused for one to two of these periods is forgotten. On a single server, one that has patches is
/// written whole this often, so that its row can be read with SQL.
const TIDY_EVERY: Duration = Duration::from_secs(5);
/// How often it looks again while it waits for a write or a lease.
const POLL: Duration = Duration::from_millis(2);
/// The pause after the database has failed.
pub(crate) const RETRY_AFTER: Duration = Duration::from_millis(100);
/// The loader reads documents again after this many queries, since transactions wait for documents.
const QUERIES_PER_TURN: usize = 64;

pub struct Loader {
    documents: Arc<Documents>,
    leases: Option<Leases>,
    /// Answers that are held back until the write that they reveal is saved.
    answered: VecDeque<(Serial, SessionId, u64, Result<String, String>)>,
    tidied: Option<Instant>,
    failed: Option<Instant>,
}

impl Loader {
    pub fn new(documents: Arc<Documents>, events: Events) -> Self {
        let leases = documents.store.node_lease().map(|_| Leases::new(Arc::clone(&documents), events));
        Self { documents, leases, answered: VecDeque::new(), tidied: None, failed: None }
    }

    /// Runs the loader until [`Documents::stop`].
    pub fn run(mut self) {
        loop {
            let pause = if self.turn(Instant::now()) { POLL } else { TIDY_EVERY };
            let Documents { state, has_work, .. } = &*self.documents;
            let mut state = state.lock();
            has_work.wait_while_for(&mut state, |state| !state.has_work && !state.is_stopping, pause);
            if state.is_stopping {
                drop(state);
                return self.write_patched_whole();
            }
        }
    }

    /// Returns whether it is waiting for something.
    pub fn turn(&mut self, now: Instant) -> bool {
        self.documents.state.lock().has_work = false;
        let mut is_waiting = self.leases.as_mut().is_some_and(|leases| leases.turn(now));
        if self.failed.is_none_or(|then| now - then > RETRY_AFTER) {
            self.failed = self.read_documents().and_then(|()| self.answer_queries()).err().map(|error| {
                tracing::debug!(%error, "cannot read saved data");
                now
            });
        }
        self.give_answers();
        if now - *self.tidied.get_or_insert(now) >= TIDY_EVERY {
            self.tidied = Some(now);
            self.write_patched_whole();
            self.forget_unused();
        }
        is_waiting |=
            self.failed.is_some() || !self.answered.is_empty() || !self.documents.state.lock().queries.is_empty();
        is_waiting
    }

    fn read_documents(&self) -> Result<(), Error> {
        let mut unread = std::mem::take(&mut self.documents.state.lock().unread);
        while let Some(key) = unread.first() {
            let is_kept = self.documents.state.lock().slots.contains_key(key);
            if is_kept && let Err(error) = load(&self.documents, key) {
                self.documents.state.lock().unread.extend(unread);
                return Err(error);
            }
            unread.pop_first();
        }
        Ok(())
    }

    fn answer_queries(&mut self) -> Result<(), Error> {
        let Documents { store, state, .. } = &*self.documents;
        let mut schema = None;
        for _ in 0..QUERIES_PER_TURN {
            let Some(asked) = state.lock().queries.pop_front_if(|asked| asked.after <= store.saved()) else {
                return Ok(());
            };
            let schema = schema.get_or_insert_with(|| state.lock().schema.clone());
            let Asked { session, promise, .. } = asked;
            self.answered.push_back(match queries::answer(store, schema, &asked.query) {
                Ok((answer, serial)) => (serial, session, promise, Ok(answer.to_string())),
                Err(error @ (Error::Damaged(..) | Error::Database(_))) => (0, session, promise, Err(error.to_string())),
                Err(error) => {
                    state.lock().queries.push_front(asked);
                    return Err(error);
                }
            });
        }
        state.lock().has_work = true;
        Ok(())
    }

    fn give_answers(&mut self) {
        let saved = self.documents.store.saved();
        while let Some((_, session, promise, answer)) = self.answered.pop_front_if(|(serial, ..)| *serial <= saved) {
            if let Some(inbox) = self.documents.state.lock().sessions.get_mut(&session) {
                inbox.answers.push((promise, answer));
            }
        }
    }

    fn write_patched_whole(&self) {
        let Documents { store, state, .. } = &*self.documents;
        // A node holds a lease too briefly for this to be worth its cost.
        if self.leases.is_some() {
            return;
        }
        let patched: Vec<_> = {
            let state = state.lock();
            let loaded = state.slots.iter().filter_map(|(key, slot)| Some((key, slot.loaded()?)));
            let patched = loaded.filter(|(_, (_, layout))| layout.has_patches());
            patched.map(|(key, (version, layout))| (key.clone(), version.clone(), layout.clone())).collect()
        };
        for (key, version, layout) in patched {
            let mut batch = Batch::unhurried();
            let layout = storage::write_whole(store, &key, &version.document.value, &layout, &mut batch);
            if let Some(slot) = state.lock().slots.get_mut(&key).filter(|slot| !slot.is_being_written)
                && let Content::Loaded(newest, own_layout) = &mut slot.content
                && newest.document.value.is_same(&version.document.value)
            {
                store.write(batch);
                *own_layout = layout;
            }
        }
    }

    fn forget_unused(&self) {
        let mut state = self.documents.state.lock();
        let unused = state.slots.extract_if(.., |key, slot| {
            let is_held = slot.is_resident() || !slot.readers.is_empty() || slot.lock.is_some() || slot.lease.is_some();
            !std::mem::take(&mut slot.is_recent) && !is_held && !matches!(key.scope(), Scope::World | Scope::Map)
        });
        let unused: Vec<_> = unused.collect();
        // The documents are freed after the lock is released, so that no map waits for that.
        drop(state);
        drop(unused);
    }
}

/// Reads a document, and marks it as failed if it can never be read. An error means that it is worth trying again.
pub(crate) fn load(documents: &Documents, key: &Key) -> Result<(), Error> {
    let is_new_here = documents.state.lock().slots.get(key).is_some_and(|it| it.pins == 0 && it.loaded().is_none());
    let is_unknown = key.scope() == Scope::Player && is_new_here && !queries::has_account(&documents.store, key)?;
    let why = if is_unknown {
        format!("there is no player with the account {:?}", key.rest())
    } else {
        match documents.read_now(key) {
            Err(error @ Error::Damaged(..)) => {
                tracing::error!(%error, "cannot read saved data");
                error.to_string()
            }
            result => return result,
        }
    };
    if let Some(slot) = documents.state.lock().slots.get_mut(key) {
        // A player who has come meanwhile has an account, and their document is read for them.
        if !is_unknown || (slot.pins == 0 && slot.loaded().is_none()) {
            slot.content = Content::Failed(why);
        }
    }
    Ok(())
}
