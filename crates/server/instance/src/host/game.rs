//! One run of a map's script: its room, its saved data and its recording. A reload or a crash replaces all of it.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use holm_data::Key;
use holm_data::Query;
use holm_documents::{DocumentSession, Notice, Version};
use holm_protocol::DisconnectReason;
use holm_protocol::ServerUiEvent;
use holm_recording::RecordedRun;
use holm_script::{Output, Room, Setting};
use holm_store::{Serial, Store};

use super::context::Context;
use super::requests::Requests;
use crate::services::Services;

pub(super) struct Game {
    pub(super) room: Room,
    pub(super) requests: Requests,
    documents: DocumentSession,
    /// The instance's own documents, if they have yet to be read. Until then the game has no script, and counts as reloading.
    awaited: Vec<Key>,
    recording: Option<RecordedRun>,
    /// The script's outputs that would move a player. They wait for the end of the step.
    pub(super) postponed: Vec<Output>,
    /// This is set while the script finishes its work before a reload replaces it.
    pub(super) reloading_since: Option<Instant>,
    /// Whether saving is failing, as the players were last told.
    pub(super) is_save_failing: bool,
    pub(super) last_backlog_warning: Option<Instant>,
    /// How many events have been dropped since the last backlog warning.
    pub(super) dropped_events: usize,
}

impl Game {
    pub(super) fn open(context: &Context, now: Instant) -> Self {
        let (Services { settings, clock, documents, .. }, map) = (&*context.services, context.map());
        let (mut documents, [world, own]) = DocumentSession::open(documents, &map.id);
        let instance = context.instance.describe(map);
        let awaited = map.script.as_ref().map(|script| instance.documents(&script.catalogue)).unwrap_or_default();
        let Ok(Some(versions)) = documents.acquire(&awaited) else {
            let room = Room::new(map.def.clone(), None, &Setting::default());
            return Self { awaited, reloading_since: Some(now), ..Self::new(room, documents) };
        };
        let serial = versions.iter().map(|(_, version)| version.serial).fold(world.serial.max(own.serial), Serial::max);
        let setting = Setting {
            seed: settings.seed ^ context.instance.number.wrapping_mul(0x9e37_79b9_7f4a_7c15),
            date_ms: clock.date_ms(now),
            world: world.document,
            map: own.document,
            instance,
            documents: versions.into_iter().map(|(key, version)| (key, version.document)).collect(),
            clocks: Some(holm_world::CLOCKS),
            handler_steps: settings.handler_steps,
        };
        let mut room = Room::new(map.def.clone(), map.script.as_ref(), &setting);
        room.map().clients().await_save(None, serial);
        let recording = settings.recorder.as_ref().map(|recorder| recorder.begin(&map.id, &setting, &mut room));
        Self { recording, ..Self::new(room, documents) }
    }

    /// Makes a game with no script, which stands in for a game that has crashed.
    pub(super) fn without_script(context: &Context) -> Self {
        let (documents, _) = DocumentSession::open(&context.services.documents, &context.instance.map);
        Self::new(Room::new(context.map().def.clone(), None, &Setting::default()), documents)
    }

    /// Drops a game that has crashed. Its recording ends with whatever caused the crash, so that a replay shows it.
    pub(super) fn discard(self) {
        let Self { mut room, recording, .. } = self;
        let save = move || {
            if let Some(recording) = recording {
                recording.save_unchecked(&mut room);
            }
        };
        catch_unwind(AssertUnwindSafe(save)).ok();
    }

    pub(super) fn record(&mut self) {
        if let Some(recording) = &self.recording {
            recording.save(&mut self.room);
        }
    }

    /// Whether a transaction, a query or a request has yet to end.
    pub(super) fn is_saving(&self) -> bool {
        self.room.has_pending() || self.documents.queries > 0 || self.requests.is_busy()
    }

    /// Whether the documents that the script starts from are there. It fails if they cannot be read.
    pub(super) fn has_own_documents(&mut self) -> Result<bool, String> {
        Ok(self.documents.acquire(&self.awaited)?.is_some())
    }

    /// Tells the room what other maps have changed, and what its queries have found.
    pub(super) fn sync_documents(&mut self, now: Instant) {
        for notice in self.documents.sync(now) {
            match notice {
                Notice::Changed(key, version) => self.give_document(&key, &version),
                Notice::Lent(key, is_lent) => self.room.set_lent(&key, is_lent),
                Notice::Answer(promise, answer) => self.room.answer_query(promise, answer),
            }
        }
    }

    /// Gives the room the documents of a player or a party. Returns false if they must be waited for.
    pub(super) fn acquire_documents(&mut self, keys: &[Key]) -> Result<bool, DisconnectReason> {
        let Some(versions) = self.documents.acquire(keys).map_err(|_| DisconnectReason::Unavailable)? else {
            return Ok(false);
        };
        for (key, version) in versions {
            self.give_document(&key, &version);
        }
        Ok(true)
    }

    /// Commits what can be committed, and writes it. Returns the keys that have changed, and the number of that write.
    pub(super) fn commit(&mut self, now: Instant) -> (Vec<Key>, Serial) {
        if self.room.has_pending() || self.documents.has_wants() {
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
        let changes = self.room.take_changes();
        let keys = changes.iter().map(|(key, _)| key.clone()).collect();
        (keys, self.documents.save(changes, self.room.take_released()))
    }

    pub(super) fn query(&mut self, promise: u64, query: Query) {
        self.documents.query(promise, query);
    }

    /// Tells the players when saving fails, and when it works again. Call about once a second.
    pub(super) fn watch_store(&mut self, store: &Store) {
        let is_failing = store.health().trouble.is_some();
        if std::mem::replace(&mut self.is_save_failing, is_failing) != is_failing {
            self.room.map().clients().show_at_once(None, &ServerUiEvent::Saving { is_failing }.into());
        }
    }

    fn new(room: Room, documents: DocumentSession) -> Self {
        let (recording, postponed, reloading_since, is_save_failing, last_backlog_warning, dropped_events) =
            Default::default();
        Self {
            room,
            requests: Requests::default(),
            documents,
            awaited: Vec::new(),
            recording,
            postponed,
            reloading_since,
            is_save_failing,
            last_backlog_warning,
            dropped_events,
        }
    }

    fn give_document(&mut self, key: &Key, version: &Version) {
        self.room.map().clients().await_save(None, version.serial);
        self.room.receive_document(key, &version.document);
    }
}
