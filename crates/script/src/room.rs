//! A map with its script.

use std::cell::{RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use holm_engine::{Event, Handle, Map, MapDef, PartyId, Portal, Refusal, Region};
use holm_protocol::{Health, Tick};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use rquickjs::convert::List;
use rquickjs::{Function, Module, Object, Persistent};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::journal::{Entry, Journal};
use crate::natives::{Door, Stage};
use crate::signal::{self, Call, Signal};
use crate::{Failure, Limits, MapScript, RUNTIME, Vm};

const HANDLER_STEPS: u64 = 2_000_000;
const HANDLER_SECONDS: f64 = 0.5;
/// A script's top level, and the runtime's own work, get this many times as much.
const STARTING_FACTOR: u8 = 10;
/// Handlers cause events, which have handlers. After this many rounds the rest wait for the next tick.
const MOST_ROUNDS: usize = 8;
/// Past this many waiting, further events are dropped.
const MOST_EVENTS: usize = 100_000;
/// Handlers that queue each other without end are cut off after this many, until the next event.
const MOST_HANDLERS_PER_EVENT: usize = 200_000;

/// Saved data that several maps share.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub key: String,
    /// Rises by one with each change.
    pub version: u64,
    /// Empty if nothing has been saved.
    pub json: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Accepted,
    Refused,
    /// No answer to a proposal: another map has changed it.
    News,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyFacts {
    #[serde(skip)]
    pub id: PartyId,
    /// The leader is first.
    pub members: Vec<PartyMember>,
    pub document: Document,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartyMember {
    pub account: String,
    pub name: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Newcomer {
    pub name: String,
    pub account: String,
    /// JSON, or empty.
    pub data: String,
    pub party: PartyFacts,
    pub at: Option<Region>,
    pub health: Option<f32>,
    /// Of their avatar.
    pub look: Option<u16>,
    pub tint: Option<[u8; 3]>,
}

/// What a room needs of its host.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Travel(Handle, Portal),
    Lock(bool),
    PlayerData(Handle, String),
    /// The new data, with the version that it was made from. Answer with [`Room::settle`].
    Propose(Document),
    Log(String),
    Failure(Failure),
    /// The script holds so much that it cannot go on. Only a new room helps.
    Exhausted,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Setting {
    pub seed: u64,
    /// In milliseconds since 1970.
    pub date_ms: f64,
    pub world: Document,
    pub map: Document,
    /// Real seconds, read only to stop a handler that its budget does not.
    #[serde(skip)]
    pub clock: Option<fn() -> f64>,
}

pub struct Room {
    pub(crate) stage: Rc<RefCell<Stage>>,
    pub(crate) journal: Option<Journal>,
    script: Option<Script>,
    events: VecDeque<Event>,
}

/// The functions come first, since they must be dropped before their runtime.
struct Script {
    dispatch: Persistent<Function<'static>>,
    has_jobs: Persistent<Function<'static>>,
    recover: Persistent<Function<'static>>,
    vm: Vm,
    program: Arc<MapScript>,
    clock: Option<fn() -> f64>,
}

impl Room {
    pub fn new(def: Arc<MapDef>, program: Option<&Arc<MapScript>>, setting: &Setting) -> Self {
        let stage = Stage {
            map: Map::new(def, setting.seed, Tick(0)),
            outputs: Vec::new(),
            commands: Default::default(),
            random: Pcg32::seed_from_u64(!setting.seed),
            ticks: 0,
            epoch_ms: setting.date_ms,
            wake_at: f64::INFINITY,
            is_dirty: false,
            aim: None,
        };
        let mut room = Self { stage: Rc::new(stage.into()), journal: None, script: None, events: VecDeque::new() };
        let Some(program) = program else { return room };
        match Script::start(program, &room.stage, setting) {
            Ok(script) => room.script = Some(script),
            Err(failure) => room.report(Output::Failure(failure)),
        }
        for entry in &program.entries {
            let failure = room.script.as_ref().and_then(|it| it.vm.import(entry, it.limits(STARTING_FACTOR)).err());
            failure.into_iter().for_each(|mut failure| {
                failure.places.extend(failure.places.is_empty().then(|| (entry.clone(), 0, 0)));
                room.report(Output::Failure(failure));
            });
        }
        room.tell(Signal::Next.alone());
        room
    }

    /// For looking, and for telling players. A change to its truth through this would be missing from a journal.
    pub fn map(&self) -> RefMut<'_, Map> {
        RefMut::map(self.stage.borrow_mut(), |stage| &mut stage.map)
    }

    /// One tick: the engine's step, then its events and the timers that are due.
    pub fn step(&mut self) {
        self.note(|| Entry::Step);
        let is_timer_due = {
            let stage = &mut *self.stage.borrow_mut();
            stage.map.step();
            stage.ticks += 1;
            stage.wake_at <= stage.ticks as f64
        };
        self.tell_events();
        if is_timer_due {
            self.tell(Signal::Timers.alone());
            self.tell_events();
        }
    }

    /// All that it has asked for since the last call, with any saved data that has changed.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        if std::mem::take(&mut self.stage.borrow_mut().is_dirty) {
            self.note(|| Entry::Flush);
            self.tell(Signal::Flush.alone());
        }
        let outputs = std::mem::take(&mut self.stage.borrow_mut().outputs);
        self.journal.iter_mut().for_each(|journal| journal.digest_outputs(&outputs));
        outputs
    }

    pub fn join(&mut self, newcomer: Newcomer) -> Result<Handle, Refusal> {
        self.note(|| Entry::Join(newcomer.party.id.0, newcomer.clone().into()));
        let Newcomer { name, account, data, party, at, health, look, tint } = newcomer;
        let player = self.map().join_at(name, at)?;
        self.map().set_party(player, Some(party.id))?;
        self.map().change_appearance(player, |own| (own.look, own.tint) = (look, tint.or(own.tint)))?;
        let most = self.map().facts(player).and_then(|facts| facts.appearance.health).map(|health| health.most);
        if let Some((left, most)) = health.filter(|left| *left > 0.0).zip(most) {
            self.map().set_health(player, Health { left, most }, None)?;
        }
        if self.script.is_some() {
            self.tell(
                Signal::Joined
                    .telling(player, &json!({ "account": account, "data": data, "party": party }).to_string()),
            );
        }
        Ok(player)
    }

    /// The same avatar, for a page that knows nothing yet.
    pub fn resume(&mut self, player: Handle) {
        self.note(|| Entry::Resume(player));
        self.map().reconnect(player);
        self.tell(Signal::Resumed.about(player, [0.0; 2]));
    }

    /// Their last data is among the outputs afterwards.
    pub fn leave(&mut self, player: Handle) {
        self.note(|| Entry::Leave(player));
        self.tell_events();
        self.map().leave_areas(player);
        self.tell_events();
        self.tell(Signal::Leaving.about(player, [0.0; 2]));
        self.tell(Signal::Gone.about(player, [0.0; 2]));
        self.map().remove(player);
    }

    pub fn set_party(&mut self, player: Handle, party: &PartyFacts) {
        self.note(|| Entry::Party(player, party.id.0, party.clone().into()));
        self.map().set_party(player, Some(party.id)).ok();
        self.tell(Signal::Party.telling(player, &json!(party).to_string()));
    }

    pub fn settle(&mut self, document: &Document, answer: Answer) {
        self.note(|| Entry::Settle(document.clone(), answer));
        let json = json!(document).to_string();
        self.tell(Call { numbers: [f64::from(answer as u8), 0.0], text: Some(&json), ..Signal::Document.alone() });
    }

    pub fn commands(&self) -> Vec<String> {
        self.stage.borrow().commands.iter().cloned().collect()
    }

    /// Returns whether the script has such a command.
    pub fn command(&mut self, player: Handle, name: &str, text: &str) -> bool {
        // Any other may be a private message, which must not reach a journal.
        let is_known = self.stage.borrow().commands.contains(name);
        if is_known {
            self.note(|| Entry::Command(player, name.into(), text.into()));
            self.tell(Signal::Command.telling(player, &json!([name, text]).to_string()));
        }
        is_known
    }

    pub fn answer(&mut self, player: Handle, dialogue: u32, choice: Option<u8>) {
        self.note(|| Entry::Answer(player, dialogue, choice));
        self.tell(Signal::Answered.about(player, [dialogue.into(), choice.map_or(-1.0, f64::from)]));
    }

    /// Returns whether the world declares such a message.
    pub fn message(&mut self, player: Handle, name: &str, json: &str) -> bool {
        self.note(|| Entry::Message(player, name.into(), json.into()));
        let index =
            self.script.as_ref().and_then(|it| it.program.catalogue.messages.keys().position(|key| key == name));
        let call = index.map(|index| Call { numbers: [index as f64, 0.0], ..Signal::Message.telling(player, json) });
        call.map(|call| self.tell(call)).is_some()
    }

    /// Puts `Date` right, after the map has slept or been slowed. It never goes back.
    pub fn set_date(&mut self, date_ms: f64) {
        self.note(|| Entry::Date(date_ms));
        let stage = &mut *self.stage.borrow_mut();
        stage.epoch_ms = stage.epoch_ms.max(date_ms - stage.elapsed_ms());
    }

    fn tell_events(&mut self) {
        for _ in 0..MOST_ROUNDS {
            let (fresh, room) = (self.map().take_events(), MOST_EVENTS - self.events.len());
            self.events.extend(fresh.into_iter().take(room));
            if self.events.is_empty() {
                return;
            }
            while let Some(event) = self.events.pop_front() {
                match event {
                    Event::Portal { player, area } => {
                        let portal = self.map().def().areas[area].portal.clone();
                        portal.into_iter().for_each(|portal| self.report(Output::Travel(player, portal)));
                    }
                    Event::Acted { aim, .. } => self.stage.borrow_mut().aim = Some(aim),
                    _ => {}
                }
                Call::of(event).into_iter().for_each(|call| self.tell(call));
            }
        }
    }

    /// Runs every handler of a signal, each on its own budget.
    fn tell(&mut self, mut call: Call) {
        let Some(script) = &self.script else { return };
        for _ in 0..MOST_HANDLERS_PER_EVENT {
            let has_more = script.call(&call).unwrap_or_else(|failure| {
                let (failure, has_more) = script.recover(failure);
                let is_exhausted = failure.has_run_away && script.vm.budget.is_nearly_full();
                self.report(Output::Failure(failure));
                self.stage.borrow_mut().outputs.extend(is_exhausted.then_some(Output::Exhausted));
                has_more
            });
            if !has_more {
                return;
            }
            call = Signal::Next.alone();
        }
    }

    fn report(&self, output: Output) {
        self.stage.borrow_mut().outputs.push(output);
    }
}

impl Script {
    fn start(program: &Arc<MapScript>, stage: &Rc<RefCell<Stage>>, setting: &Setting) -> Result<Self, Failure> {
        let vm = Vm::new(vec![Arc::clone(&RUNTIME), Arc::clone(&program.library)])?;
        let door = Door { stage: Rc::clone(stage), budget: Rc::clone(&vm.budget) };
        let [dispatch, has_jobs, recover] = vm.run(Limits { steps: u64::MAX, watchdog: None }, |ctx| {
            let native = door.natives(ctx)?;
            native.set("catalogue", json!(program.catalogue).to_string())?;
            native.set("documents", json!([setting.world, setting.map]).to_string())?;
            ctx.globals().set("holmNative", native)?;
            let exports: Object = Module::import(ctx, "holm:dispatch")?.finish()?;
            let keep = |name| exports.get::<_, Function>(name).map(|function| Persistent::save(ctx, function));
            Ok([keep("dispatch")?, keep("hasJobs")?, keep("recover")?])
        })?;
        Ok(Self { dispatch, has_jobs, recover, vm, program: Arc::clone(program), clock: setting.clock })
    }

    fn limits(&self, factor: u8) -> Limits {
        let watchdog = self.clock.map(|clock| (clock, HANDLER_SECONDS * f64::from(factor)));
        Limits { steps: HANDLER_STEPS * u64::from(factor), watchdog }
    }

    /// Returns whether more handlers are waiting.
    fn call(&self, &Call { signal, subject, numbers: [a, b], text }: &Call) -> Result<bool, Failure> {
        // These read or write whole documents, which may be large.
        let factor =
            if matches!(signal, Signal::Joined | Signal::Document | Signal::Flush) { STARTING_FACTOR } else { 1 };
        self.vm.run_then(
            self.limits(factor),
            |ctx| self.dispatch.clone().restore(ctx)?.call((signal as i32, signal::number(subject), a, b, text)),
            |ctx, _| self.has_jobs.clone().restore(ctx)?.call(()),
        )
    }

    /// Undoes the handler's changes to saved data, and completes the report. Returns whether more handlers are waiting.
    fn recover(&self, mut failure: Failure) -> (Failure, bool) {
        if failure.has_run_away {
            self.vm.collect_garbage();
        }
        let recovered = self.vm.run(self.limits(STARTING_FACTOR), |ctx| {
            self.vm.budget.make_room();
            let List(handler) = self.recover.clone().restore(ctx)?.call((failure.has_run_away,))?;
            Ok((handler, self.has_jobs.clone().restore(ctx)?.call(())?))
        });
        let ((file, line, column, is_switched_off), has_more): ((String, u32, u32, bool), bool) =
            recovered.unwrap_or_default();
        if failure.places.is_empty() {
            failure.places.extend(self.vm.locate(&file, line, column));
        }
        if is_switched_off {
            failure.message += " That was the third time, so this handler is now switched off.";
        }
        (failure, has_more)
    }
}
