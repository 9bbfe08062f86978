//! Records every input to a room, so that another room can replay it.
//!
//! A host changes a room's state only through methods that make an [`Entry`].

use std::hash::Hasher;

use holm_data::{Document, Key, Patch};
use holm_engine::{Handle, Region};
use holm_protocol::{Act, ClipEnding, Input, Pace, Performance, Press};
use rustc_hash::FxHasher;

use crate::call::Call;
use crate::{JoiningPlayer, Notice, Output, PartyState, Room};

/// One call of the room's method of much the same name. A recording has a format of its own for these.
pub enum Entry {
    Step,
    Idle,
    Input(Handle, Input),
    Act(Handle, Act),
    /// The room's digest at this point.
    Digest(u64),
    Join(Box<JoiningPlayer>),
    Leave(Handle),
    Disconnect(Handle),
    Resume(Handle),
    Depart(Handle),
    Put(Handle, Region),
    Fit(Region),
    Emote(Handle, u16),
    Party(Handle, Box<PartyState>),
    /// How the document differs from the room's last version of it.
    Document(Key, Patch),
    Lend(Key, bool),
    Commit(Vec<Key>),
    /// Commits and runs handlers until neither can go on, as a host that has every document locked would.
    CommitAll,
    Refuse(Key, String),
    Run,
    QueryAnswer(u64, Result<String, String>),
    Command(Handle, String, String),
    Answer(Handle, u32, Option<u8>),
    Message(Handle, String, String),
    Press(Handle, Press),
    Notice(Box<Notice>),
    Date(f64),
    Pace(Pace),
    /// During the next entry, the time limit ends the tick's handlers once the script has had this many calls in all.
    CutAfter(u64),
}

#[derive(Default)]
pub(crate) struct Journal {
    entries: Vec<Entry>,
    /// A hash of all the outputs that have been taken.
    outputs: FxHasher,
}

impl Journal {
    pub(crate) fn digest_outputs(&mut self, outputs: &[Output]) {
        digest_outputs(outputs, &mut self.outputs);
    }

    pub(crate) fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    pub(crate) fn note_cut(&mut self, turns: u64) {
        self.entries.insert(self.entries.len().saturating_sub(1), Entry::CutAfter(turns));
    }
}

fn digest_outputs(outputs: &[Output], hasher: &mut FxHasher) {
    for output in outputs {
        hasher.write(format!("{output:?}").as_bytes());
    }
}

impl Room {
    /// Starts recording. Call before anything else is done to the room.
    pub fn keep_journal(&mut self) {
        self.journal = Some(Journal::default());
    }

    /// Adds the room's digest to the journal, unless the journal has no new entries.
    pub fn note_digest(&mut self) {
        if self.journal.as_ref().is_some_and(|journal| !journal.entries.is_empty()) {
            let digest = self.digest();
            self.note(|| Entry::Digest(digest));
        }
    }

    /// The entries since the last call.
    pub fn take_journal(&mut self) -> Vec<Entry> {
        self.journal.as_mut().map(|journal| std::mem::take(&mut journal.entries)).unwrap_or_default()
    }

    /// Returns a hash of the map's state, and of all that the script has saved, logged or asked for.
    fn digest(&self) -> u64 {
        let mut hasher = self.journal.as_ref().map(|it| it.outputs.clone()).unwrap_or_default();
        let room_state = self.runner.room_state.borrow();
        digest_outputs(&room_state.outputs, &mut hasher);
        hasher.write_u64(room_state.data.digest.finish());
        room_state.map.queries().digest(&mut hasher);
        hasher.finish()
    }

    /// Applies an entry to a room that keeps a journal. Returns false if the room has diverged from the recording.
    pub fn replay(&mut self, entry: Entry) -> bool {
        // The recording says where the clock ended a tick.
        self.runner.budget.clocks = None;
        match entry {
            Entry::Digest(digest) => return digest == self.digest(),
            Entry::Step => self.step(),
            Entry::Idle => self.idle(),
            Entry::Input(player, input) => self.receive(player, &input),
            Entry::Act(player, act) => self.receive_act(player, act),
            Entry::Join(newcomer) => _ = self.join(*newcomer),
            Entry::Leave(player) => self.leave(player),
            Entry::Disconnect(player) => self.disconnect(player),
            Entry::Resume(player) => self.resume(player),
            Entry::Depart(player) => self.set_departing(player),
            Entry::Put(player, region) => self.put(player, region),
            Entry::Fit(region) => _ = self.fit_for_return(region),
            Entry::Emote(player, clip) => self.emote(player, clip),
            Entry::Party(player, party) => self.set_party(player, &party),
            Entry::Document(key, patch) => return self.replay_patch(key, &patch),
            Entry::Lend(key, is_lent) => self.set_lent(&key, is_lent),
            Entry::Commit(locked) => self.commit(&locked.into_iter().collect()),
            Entry::CommitAll => self.commit_all(),
            Entry::Refuse(key, why) => self.refuse(&key, &why),
            Entry::Run => _ = self.run(),
            Entry::QueryAnswer(promise, answer) => self.answer_query(promise, answer),
            Entry::Command(player, name, text) => _ = self.command(player, &name, &text),
            Entry::Answer(player, dialogue, choice) => self.answer(player, dialogue, choice),
            Entry::Message(player, name, json) => _ = self.message(player, &name, &json),
            Entry::Press(player, press) => self.press(player, press),
            Entry::Notice(notice) => self.notify(*notice),
            Entry::Date(date_ms) => self.set_date(date_ms),
            Entry::Pace(pace) => self.set_pace(pace),
            Entry::CutAfter(turns) => self.runner.cut_after = Some(turns),
        }
        self.take_journal();
        self.take_outputs();
        self.take_changes();
        self.take_released();
        true
    }

    fn commit_all(&mut self) {
        self.runner.commit(|_| true);
        while self.run() {
            self.runner.commit(|_| true);
        }
    }

    fn replay_patch(&mut self, key: Key, patch: &Patch) -> bool {
        let documents = &mut self.runner.room_state.borrow_mut().data.documents;
        let Some(mut value) = patch.apply(&documents.committed(&key).cloned().unwrap_or_default()) else {
            return false;
        };
        if let Patch::Set(whole) = patch {
            value = Document::adopt(whole, documents.schema.shape_of(&key)).value;
        }
        documents.receive(key, value);
        true
    }

    #[inline]
    pub(crate) fn note(&mut self, entry: impl FnOnce() -> Entry) {
        if let Some(journal) = &mut self.journal {
            journal.push(entry());
        }
    }

    #[inline]
    pub fn receive(&mut self, player: Handle, input: &Input) {
        self.note(|| Entry::Input(player, *input));
        self.map().clients().receive(player, input);
    }

    pub fn receive_act(&mut self, player: Handle, act: Act) {
        self.note(|| Entry::Act(player, act));
        self.map().clients().receive_act(player, act);
    }

    /// Stops the avatar of a player who has lost their connection. It stays in the map.
    pub fn disconnect(&mut self, player: Handle) {
        self.note(|| Entry::Disconnect(player));
        self.runner.queue(Call::Disconnected { player: player.to_bits(), is_away: true });
        self.map().clients().reconnect(player);
    }

    pub fn set_departing(&mut self, player: Handle) {
        self.note(|| Entry::Depart(player));
        if let Ok(mut avatar) = self.map().entity_mut(player) {
            avatar.set_departing();
        }
    }

    pub fn put(&mut self, player: Handle, region: Region) {
        self.note(|| Entry::Put(player, region));
        self.map().entity_mut(player).and_then(|mut avatar| avatar.put(&region)).ok();
    }

    pub fn fit_for_return(&mut self, region: Region) -> Option<Region> {
        self.note(|| Entry::Fit(region));
        self.map().fit_for_return(region)
    }

    pub fn set_pace(&mut self, pace: Pace) {
        self.note(|| Entry::Pace(pace));
        self.map().clients().set_pace(pace);
    }

    /// Plays an emote, unless the avatar is dead or a script is holding or looping a clip on it.
    pub fn emote(&mut self, player: Handle, clip: u16) {
        self.note(|| Entry::Emote(player, clip));
        let mut map = self.map();
        let is_upper_body = map.entity(player).is_some_and(|avatar| avatar.body.velocity.length() > 0.1);
        let emote = Performance { clip, began: map.tick(), rate: 1.0, is_upper_body, ending: ClipEnding::Fade };
        let Ok(mut avatar) = map.entity_mut(player) else { return };
        avatar.change_appearance(|look| {
            let is_dead = look.health.is_some_and(|health| health.left <= 0.0);
            if !is_dead && look.performance.is_none_or(|playing| playing.ending == ClipEnding::Fade) {
                look.performance = Some(emote);
            }
        });
    }
}
