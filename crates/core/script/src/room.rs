//! A map with its script.

use std::cell::RefMut;
use std::collections::BTreeSet;
use std::sync::Arc;

use holm_data::{Document, Key, Patch, Query};
use holm_engine::{Handle, Map, MapDef, PartyId, Portal, Refusal, Region};
use holm_protocol::{Health, Press, Tick};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::Serialize;

use crate::backlog::TickBudget;
use crate::call::{Call, Outcome, PartyInfo};
use crate::journal::{Entry, Journal};
use crate::natives::RoomState;
use crate::runner::Runner;
use crate::script::Script;
use crate::{Failure, InstanceInfo, MapScript, Notice, ServerRequest};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PartyState {
    pub id: PartyId,
    /// The leader is first.
    pub members: Vec<PartyMember>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ts_rs::TS)]
pub struct PartyMember {
    pub account: String,
    pub name: String,
}

/// A player who is about to join. Give the room their document and their party's first.
#[derive(Clone, Default)]
pub struct JoiningPlayer {
    pub name: String,
    pub account: String,
    pub party: PartyState,
    pub at: Option<Region>,
    pub health: Option<f32>,
    /// The kind that their avatar is drawn as.
    pub look: Option<u16>,
    pub tint: Option<[u8; 3]>,
    /// It is empty if they have none.
    pub team: String,
    pub is_spectator: bool,
}

/// What a room needs of its host.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Travel(Handle, Portal),
    Lock(bool),
    /// Answer it with [`Room::answer_query`] and this number, once the room's changes so far are saved.
    Query(u64, Query),
    /// If it has a number, answer it with [`Room::answer_query`] and that.
    Request(Option<u64>, Box<ServerRequest>),
    Log(String),
    Failure(Failure),
    /// The last tick's budget ran out, and handlers are waiting. `dropped` counts the events lost to a full backlog.
    Behind {
        dropped: usize,
    },
    /// A handler that had ended well has been undone, since data that it used turned out otherwise.
    Conflict,
    /// The script holds so much memory that it cannot go on. Only a new room helps.
    Exhausted,
}

/// Both clocks count real seconds. They are read only to stop handlers that the count of steps does not catch.
#[derive(Clone, Copy)]
pub struct Clocks {
    pub wall: fn() -> f64,
    /// This clock stands still while the thread is not running, so an overloaded machine stops no handler.
    pub thread: fn() -> f64,
}

#[derive(Clone, Default)]
pub struct Setting {
    pub seed: u64,
    /// In milliseconds since 1970.
    pub date_ms: f64,
    pub world: Document,
    pub map: Document,
    pub instance: InstanceInfo,
    /// Those that [`InstanceInfo::documents`] names. One that is missing counts as never saved.
    pub documents: Vec<(Key, Document)>,
    pub clocks: Option<Clocks>,
    /// Overrides the step limit, so that a simulation can stop handlers sooner than a server does.
    pub handler_steps: Option<u64>,
}

pub struct Room {
    pub(crate) runner: Runner,
    pub(crate) journal: Option<Journal>,
}

impl Room {
    pub fn new(def: Arc<MapDef>, program: Option<&Arc<MapScript>>, setting: &Setting) -> Self {
        let room_state = RoomState {
            map: Map::new(def, setting.seed, Tick(0)),
            data: Default::default(),
            screens: Default::default(),
            timers: Default::default(),
            outputs: Vec::new(),
            commands: Default::default(),
            random: Pcg32::seed_from_u64(!setting.seed),
            ticks: 0,
            epoch_ms: setting.date_ms,
        };
        let mut room = Self { runner: Runner::new(room_state, TickBudget::default()), journal: None };
        if let Some(program) = program {
            room.start_script(program, setting);
        }
        room.runner.budget.clocks = setting.clocks;
        room
    }

    fn start_script(&mut self, program: &Arc<MapScript>, setting: &Setting) {
        self.runner.room_state.borrow_mut().data.documents.schema = program.catalogue.data.clone();
        let shared = [(Key::world(), setting.world.clone()), (Key::map(&program.catalogue.map), setting.map.clone())];
        for (key, document) in shared.iter().chain(&setting.documents) {
            self.receive_document(key, document);
        }
        for key in shared.map(|(key, _)| key).iter().chain(&setting.instance.documents(&program.catalogue)) {
            self.runner.room_state.borrow_mut().data.documents.retain(key);
        }
        match Script::start(program, &self.runner.room_state, setting) {
            Ok(script) => self.runner.script = Some(script),
            Err(failure) => self.runner.report(Output::Failure(failure)),
        }
        let restoring =
            (program.catalogue.has_saved_kinds() && setting.instance.key.is_some()).then_some("holm:restore");
        for entry in restoring.into_iter().chain(program.entries.iter().map(String::as_str)) {
            if let Some(turn) = self.runner.script.as_ref().map(|script| script.import(entry)) {
                self.runner.end_turn(turn);
            }
        }
        self.runner.run();
    }

    /// Returns the map, for queries and for sending to players. A change made through it would be missing from a journal.
    pub fn map(&self) -> RefMut<'_, Map> {
        RefMut::map(self.runner.room_state.borrow_mut(), |room_state| &mut room_state.map)
    }

    /// One tick: the engine's step, then its events and the timers that are due.
    pub fn step(&mut self) {
        self.enter(Entry::Step, |runner| {
            runner.begin_tick();
            let is_timer_due = {
                let room_state = &mut *runner.room_state.borrow_mut();
                room_state.map.step();
                room_state.ticks += 1;
                room_state.timers.is_any_due(room_state.ticks)
            };
            runner.queue_events();
            if is_timer_due {
                runner.queue(Call::DueTimers);
            }
            runner.run();
        });
    }

    /// Runs waiting handlers without stepping the map. An empty map does this in place of a tick.
    pub fn idle(&mut self) {
        self.enter(Entry::Idle, |runner| {
            runner.begin_tick();
            runner.run();
        });
    }

    /// Returns all that the room has asked of its host since the last call.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        let outputs = std::mem::take(&mut self.runner.room_state.borrow_mut().outputs);
        if let Some(journal) = &mut self.journal {
            journal.digest_outputs(&outputs);
        }
        outputs
    }

    pub fn join(&mut self, newcomer: JoiningPlayer) -> Result<Handle, Refusal> {
        self.enter(Entry::Join(newcomer.clone().into()), |runner| {
            let keys = [Key::player(&newcomer.account), Key::party(newcomer.party.id.0)];
            let room_state = std::rc::Rc::clone(&runner.room_state);
            let player = {
                let RoomState { map, data, screens, .. } = &mut *room_state.borrow_mut();
                let player = add_avatar(map, &newcomer);
                for key in &keys {
                    data.documents.retain(key);
                    if player.is_err() {
                        data.documents.release(key);
                    }
                }
                screens.open(player?, map);
                player?
            };
            runner.players.insert(player.to_bits(), keys);
            runner.tell(&Call::AddPlayer {
                player: player.to_bits(),
                account: newcomer.account.clone(),
                party: describe(&newcomer.party),
                team: newcomer.team.clone(),
                is_spectator: newcomer.is_spectator,
            });
            runner.queue(Call::Joined { player: player.to_bits() });
            runner.run();
            Ok(player)
        })
    }

    /// Hands a player's existing avatar to a new page, which is sent everything afresh.
    pub fn resume(&mut self, player: Handle) {
        self.note(|| Entry::Resume(player));
        self.runner.queue(Call::Disconnected { player: player.to_bits(), is_away: false });
        let RoomState { map, screens, .. } = &mut *self.runner.room_state.borrow_mut();
        map.clients().reconnect(player);
        if self.runner.players.contains_key(&player.to_bits()) {
            screens.open(player, map);
        }
    }

    /// Removes a player. Their data is released once no pending transaction needs it.
    pub fn leave(&mut self, player: Handle) {
        self.enter(Entry::Leave(player), |runner| {
            if let Ok(mut avatar) = runner.room_state.borrow_mut().map.entity_mut(player) {
                avatar.leave_areas();
            }
            runner.run_last_of(player);
            let RoomState { map, data, screens, .. } = &mut *runner.room_state.borrow_mut();
            for key in runner.players.remove(&player.to_bits()).iter().flatten() {
                data.documents.release(key);
            }
            screens.close(player);
            map.remove(player);
        });
    }

    /// Give the room the party's data first.
    pub fn set_party(&mut self, player: Handle, party: &PartyState) {
        self.enter(Entry::Party(player, party.clone().into()), |runner| {
            let Some([_, own]) = runner.players.get_mut(&player.to_bits()) else { return };
            let former = std::mem::replace(own, Key::party(party.id.0));
            runner.room_state.borrow_mut().data.documents.retain(own);
            if let Ok(mut avatar) = runner.room_state.borrow_mut().map.entity_mut(player) {
                avatar.set_party(Some(party.id));
            }
            runner.tell(&Call::SetParty { player: player.to_bits(), party: describe(party) });
            runner.room_state.borrow_mut().data.documents.release(&former);
            runner.queue(Call::PartyChanged { player: player.to_bits() });
            runner.run();
        });
    }

    /// The names of all the globals that the script has.
    pub fn globals(&self) -> Vec<String> {
        self.runner.script.as_ref().map(Script::globals).unwrap_or_default()
    }

    pub fn commands(&self) -> Vec<String> {
        self.runner.room_state.borrow().commands.iter().cloned().collect()
    }

    /// Returns whether the script has such a command.
    pub fn command(&mut self, player: Handle, name: &str, text: &str) -> bool {
        // An unknown command may be a private message, which must not reach a journal.
        let is_known = self.runner.room_state.borrow().commands.contains(name);
        if is_known {
            let call = Call::Command { player: player.to_bits(), name: name.into(), text: text.into() };
            self.tell(Entry::Command(player, name.into(), text.into()), call);
        }
        is_known
    }

    pub fn answer(&mut self, player: Handle, dialogue: u32, choice: Option<u8>) {
        let call = Call::Answered { player: player.to_bits(), dialogue, choice };
        self.tell(Entry::Answer(player, dialogue, choice), call);
    }

    pub fn press(&mut self, player: Handle, press: Press) {
        let Press { key, turn, numbers, text } = press.clone();
        self.tell(Entry::Press(player, press), Call::Pressed { player: player.to_bits(), key, turn, numbers, text });
    }

    pub fn notify(&mut self, notice: Notice) {
        self.tell(Entry::Notice(notice.clone().into()), Call::Noticed { notice });
    }

    /// Returns whether the world declares such a message.
    pub fn message(&mut self, player: Handle, name: &str, json: &str) -> bool {
        let declared = self.runner.script.as_ref().map(|script| &script.program.catalogue.messages);
        let Some(index) = declared.and_then(|messages| messages.keys().position(|key| key == name)) else {
            return false;
        };
        let call = Call::Message { player: player.to_bits(), index, json: json.into() };
        self.tell(Entry::Message(player, name.into(), json.into()), call);
        true
    }

    /// Corrects the script's `Date` after the map has slept or been slowed. The date never goes back.
    pub fn set_date(&mut self, date_ms: f64) {
        self.note(|| Entry::Date(date_ms));
        let room_state = &mut *self.runner.room_state.borrow_mut();
        room_state.epoch_ms = room_state.epoch_ms.max(date_ms - room_state.elapsed_ms());
    }

    fn tell(&mut self, entry: Entry, call: Call) {
        self.enter(entry, |runner| {
            runner.queue(call);
            runner.run();
        });
    }

    /// Journals and runs an operation. Anything that may run a handler must go through this.
    fn enter<T>(&mut self, entry: Entry, work: impl FnOnce(&mut Runner) -> T) -> T {
        self.note(|| entry);
        let earlier_cut = self.runner.cut_after;
        let result = work(&mut self.runner);
        if let Some((journal, turns)) = self.journal.as_mut().zip(self.runner.cut_after)
            && Some(turns) != earlier_cut
        {
            journal.note_cut(turns);
        }
        result
    }
}

/// Saved data. In each tick the host gives the room what has changed elsewhere. Then, for as long as the room has
/// [`Room::wants`], it locks what it can of those, calls [`Room::commit`], saves [`Room::take_changes`] in one write,
/// unlocks, and calls [`Room::run`].
impl Room {
    /// Takes the newest committed version of a document.
    pub fn receive_document(&mut self, key: &Key, document: &Document) {
        let documents = &mut self.runner.room_state.borrow_mut().data.documents;
        let (old, new) = (documents.committed(key), document.with_shape(documents.schema.shape_of(key)).value);
        // The room's own version is the newer until the host has taken it.
        if documents.has_changed(key) || old.is_some_and(|old| old.is_same(&new)) {
            return;
        }
        if let Some(journal) = &mut self.journal {
            let patch = old.map_or_else(|| Patch::Set(new.clone()), |old| Patch::between(old, &new));
            journal.push(Entry::Document(key.clone(), patch));
        }
        documents.receive(key.clone(), new);
    }

    /// While a player's data is lent, another map may change it.
    pub fn set_lent(&mut self, key: &Key, is_lent: bool) {
        self.note(|| Entry::Lend(key.clone(), is_lent));
        self.runner.room_state.borrow_mut().data.documents.set_lent(key, is_lent);
    }

    /// The documents that each pending transaction needs locked, all of them or none.
    pub fn wants(&self) -> Vec<Vec<Key>> {
        self.runner.room_state.borrow().data.wants()
    }

    /// Whether handlers have stopped until [`Room::commit`] has been called.
    pub fn needs_commit(&self) -> bool {
        self.runner.needs_commit
    }

    pub fn has_pending(&self) -> bool {
        !self.runner.room_state.borrow().data.pending.is_empty()
    }

    /// Whether any handler is waiting to run.
    pub fn has_backlog(&self) -> bool {
        self.runner.has_work()
    }

    /// Decides every pending transaction that needs no other documents than these and those of the players here.
    pub fn commit(&mut self, locked: &BTreeSet<Key>) {
        self.enter(Entry::Commit(locked.iter().cloned().collect()), |runner| {
            runner.commit(|key| locked.contains(key));
            for key in locked {
                runner.room_state.borrow_mut().data.documents.release_if_unused(key);
            }
        });
    }

    /// Undoes the transactions that need a document which does not exist, or cannot be read.
    pub fn refuse(&mut self, key: &Key, why: &str) {
        self.enter(Entry::Refuse(key.clone(), why.into()), |runner| runner.refuse(key, why));
    }

    /// Goes on with the handlers that are waiting. Returns whether any could run.
    pub fn run(&mut self) -> bool {
        let turns = self.runner.turns;
        if self.runner.has_work() {
            self.enter(Entry::Run, Runner::run);
        }
        self.runner.turns > turns
    }

    /// Answers a query with JSON, or with the reason why it failed.
    pub fn answer_query(&mut self, promise: u64, answer: Result<String, String>) {
        let call = match &answer {
            Ok(json) => Outcome::Answered.of(promise, json),
            Err(why) => Outcome::Failed.of(promise, why),
        };
        self.enter(Entry::QueryAnswer(promise, answer), |runner| runner.queue(call));
    }

    /// Returns the documents that the room has committed since the last call.
    pub fn take_changes(&mut self) -> Vec<(Key, Document)> {
        let documents = &mut self.runner.room_state.borrow_mut().data.documents;
        let changed = documents.take_changed().into_iter();
        changed.map(|(key, value)| (key.clone(), Document { value, shape: documents.schema.shape_of(&key) })).collect()
    }

    /// Returns the documents that the room has stopped using since the last call.
    pub fn take_released(&mut self) -> Vec<Key> {
        self.runner.room_state.borrow_mut().data.documents.take_released()
    }
}

fn add_avatar(map: &mut Map, newcomer: &JoiningPlayer) -> Result<Handle, Refusal> {
    let player = map.join_at(newcomer.name.clone(), newcomer.at)?;
    map.entity_mut(player)?.set_party(Some(newcomer.party.id));
    map.entity_mut(player)?.change_appearance(|own| (own.look, own.tint) = (newcomer.look, newcomer.tint.or(own.tint)));
    if newcomer.is_spectator {
        map.entity_mut(player)?.set_spectating(true);
    }
    let most = map.entity(player).and_then(|facts| facts.appearance.health).map(|health| health.most);
    if let Some((left, most)) = newcomer.health.filter(|left| *left > 0.0).zip(most) {
        map.entity_mut(player)?.set_health(Health { left, most })?;
    }
    Ok(player)
}

/// Describes a party for `Party` in `runtime/player.ts`.
fn describe(party: &PartyState) -> PartyInfo {
    PartyInfo { key: Key::party(party.id.0).to_string(), members: party.members.clone() }
}
