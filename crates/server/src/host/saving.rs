//! Commits the room's transactions, and keeps its documents up to date.

use std::collections::BTreeSet;
use std::time::Instant;

use holm_data::{Key, Scope};
use holm_engine::Shown;
use holm_script::Output;
use serde_json::json;

use super::Host;
use crate::directory::AccountId;
use crate::documents::{Notice, Version};

impl Host {
    /// Tells the room what other maps have changed, and what its queries have found. Call it before each turn.
    pub(crate) fn sync_documents(&mut self, now: Instant) {
        for notice in self.documents.sync(now) {
            match notice {
                Notice::Changed(key, version) => self.give_document(&key, &version),
                Notice::Lent(key, is_lent) => self.room.set_lent(&key, is_lent),
                Notice::Answer(promise, answer) => self.room.answer_query(promise, answer),
            }
        }
    }

    /// Gives the room the documents of a player or a party. Returns false if they must be waited for.
    pub(super) fn acquire_documents(&mut self, keys: &[Key]) -> Result<bool, String> {
        let Some(versions) = self.documents.acquire(keys)? else { return Ok(false) };
        for (key, version) in versions {
            self.give_document(&key, &version);
        }
        Ok(true)
    }

    /// Commits and runs handlers until neither can go on. What would move a player waits for [`Host::execute`].
    pub(super) fn keep_data(&mut self, now: Instant) {
        loop {
            if self.room.has_pending() || self.documents.has_wants() {
                self.commit_pending(now);
            }
            self.save_changes();
            for output in self.room.take_outputs() {
                match output {
                    Output::Query(promise, query) => self.documents.query(promise, query),
                    other => self.apply(other, now),
                }
            }
            if !self.room.run() {
                return;
            }
        }
    }

    fn commit_pending(&mut self, now: Instant) {
        let locked = self.documents.lock(self.room.wants(), now);
        for (key, why) in &locked.failures {
            self.room.refuse(key, why);
        }
        for (key, version) in &locked.versions {
            self.give_document(key, version);
        }
        if locked.is_any || self.room.needs_commit() {
            self.room.commit(&locked.versions.into_iter().map(|(key, _)| key).collect::<BTreeSet<_>>());
        }
    }

    /// What players are shown from here on waits until this write is on the disk.
    fn save_changes(&mut self) {
        let changes = self.room.take_changes();
        let keys: Vec<Key> = changes.iter().map(|(key, _)| key.clone()).collect();
        let serial = self.documents.save(changes, self.room.take_released());
        for key in keys {
            let person = key.rest().parse().ok().filter(|_| key.scope() == Scope::Player).map(AccountId);
            let avatar = person.and_then(|person| self.avatar_of(person));
            self.room.map().await_save(avatar, serial);
            if let Some(account) = key.account() {
                self.note_progress(AccountId(account));
            }
        }
    }

    /// Their page then offers a guest a password.
    fn note_progress(&mut self, person: AccountId) {
        let Some(&index) = self.seats_by_person.get(&person) else { return };
        if let Some(seat) = self.seats.get(index).filter(|seat| !seat.connection.has_progress) {
            seat.connection.has_progress = true;
            self.room.map().show_at_once(Some(seat.state.avatar), &progress_cue());
            self.keep_place(index);
        }
    }

    fn give_document(&mut self, key: &Key, version: &Version) {
        self.room.map().await_save(None, version.serial);
        self.room.receive_document(key, &version.document);
    }
}

pub(super) fn progress_cue() -> Shown {
    Shown::new("progress", json!({ "type": "progress" }).to_string())
}
