//! One instance of a map on its thread, with the connections of its players.

mod commands;
mod conversation;
mod errands;
mod keeping;
mod linking;
mod outbox;
mod overlay;
mod party;
mod recovery;
#[cfg(target_os = "linux")]
mod ring;
mod saving;
mod script;
mod seeking;
mod travel;

use std::collections::HashMap;
use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_engine::{Handle, Map, Shown};
use holm_protocol::{Goodbye, Input};
use holm_script::{Answer, Output, PartyFacts, Room};
use holm_store::Place;
use holm_world::{Instances, WorldMap};

pub(crate) use self::errands::{Destination, Errand};
use self::keeping::Keeping;
use self::outbox::Outbox;
pub(crate) use self::overlay::Sighting;
use self::recovery::Crashes;
use self::saving::Unsaved;
pub(crate) use self::seeking::NO_ROOM_WITH_FRIEND;
use self::seeking::Search;
use crate::chat::ChatLog;
use crate::connection::{Connection, Ending};
use crate::crossing::{Crossing, Found, Landing};
use crate::directory::{Booking, Instance, PersonId};
use crate::documents::Kept;
use crate::edition::Edition;
use crate::governor::Governor;
use crate::lock;
use crate::metrics::MapMetrics;
use crate::replay::Take;
use crate::seats::Seats;
use crate::shared::Shared;

/// A map that is further behind than this gives up catching up.
const MOST_ARREARS: Duration = Duration::from_millis(250);
/// Slow work is spread over this many ticks.
const TICKS_PER_PULSE: usize = 64;
/// The most of a recording that a crash loses.
const TICKS_PER_RECORD: usize = 32;
/// The avatar of a seat that has none just now.
const NOBODY: Handle = Handle::from_bits(u64::MAX);

pub(crate) enum Mail {
    Arrival(Box<(Connection, Booking, Landing)>),
    /// For the search with this number.
    Found(PersonId, u64, Box<Found>),
    /// This node now holds the documents that the map asked for.
    Leased,
    Errand(PersonId, Errand),
    /// For everyone.
    Cue(Shown),
    /// Asks where everyone is.
    Survey(tokio::sync::oneshot::Sender<Vec<Sighting>>),
    /// Another map has changed it.
    Document(Kept),
    /// There is a new edition of the world.
    Reload,
    /// Nobody has a seat in it any more.
    Vacated,
    /// A fault that a simulation has planted.
    Panic,
    Stop,
}

/// A connection's time in this map.
pub(crate) struct Stay {
    avatar: Handle,
    booking: Booking,
    /// For a seat elsewhere, while other nodes are asked.
    search: Option<Box<Search>>,
    /// Where they are going, once their page has loaded it.
    crossing: Option<Box<Crossing>>,
    /// Their page does not have this map as it now is, so it is sent no snapshots.
    is_behind: bool,
    is_placed: bool,
    is_inspecting: bool,
    was_ever_skipped: bool,
    /// As the script was last told it.
    party: Box<PartyFacts>,
    /// As it was last saved.
    kept: Box<Place>,
    arrived_at: Instant,
    /// When their link was lost, while they are waited for.
    lost_at: Option<Instant>,
}

pub(crate) struct Host {
    shared: Arc<Shared>,
    instance: Arc<Instance>,
    edition: Arc<Edition>,
    room: Room,
    seats: Seats<Stay>,
    seats_by_avatar: Vec<usize>,
    seats_by_person: HashMap<PersonId, usize>,
    governor: Governor,
    chat: ChatLog,
    metrics: MapMetrics,
    last_restart: Option<Instant>,
    crashes: Crashes,
    take: Option<Take>,
    postponed: Vec<Output>,
    keeping: Keeping,
    unsaved: Unsaved,
    searches: u64,
    /// The rest hold one tick's work.
    readable: Vec<usize>,
    due: Vec<Handle>,
    inputs: Vec<(Handle, Input)>,
    frame: Vec<u8>,
    outbox: Outbox,
}

impl Host {
    pub(crate) fn new(shared: Arc<Shared>, instance: Arc<Instance>, now: Instant) -> io::Result<Self> {
        let edition = shared.edition();
        let (seats_by_avatar, seats_by_person, chat, metrics, readable, due, inputs, frame, outbox) =
            Default::default();
        let ((room, take), crashes) = recovery::open_first_room(&shared, &edition, &instance, now);
        Ok(Self {
            room,
            take,
            crashes,
            governor: Governor::of(&edition.map(&instance.map).def.level),
            seats: Seats::new()?,
            last_restart: None,
            postponed: Vec::new(),
            keeping: Keeping::default(),
            unsaved: Unsaved::default(),
            searches: 0,
            shared,
            instance,
            edition,
            seats_by_avatar,
            seats_by_person,
            chat,
            metrics,
            readable,
            due,
            inputs,
            frame,
            outbox,
        })
    }

    pub(crate) fn run(mut self, inbox: &Receiver<Mail>) -> io::Result<()> {
        let _span = tracing::info_span!("map", id = ?self.instance.map).entered();
        let mut due = Instant::now();
        loop {
            // An empty map sleeps until somebody comes.
            let awaited = self.seats.is_empty().then(|| inbox.recv().unwrap_or(Mail::Stop));
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let now = Instant::now();
            if awaited.is_some() || now.duration_since(due) > MOST_ARREARS {
                due = now;
            }
            let ControlFlow::Continue(sending_began) = self.turn(awaited.into_iter().chain(inbox.try_iter()), now)?
            else {
                return Ok(());
            };
            if let Some(sending_began) = sending_began {
                self.govern(now.elapsed().as_secs_f64(), sending_began.elapsed().as_secs_f64());
                due += Duration::from_secs_f64(self.governor.period());
            }
            self.publish_metrics();
        }
    }

    /// Reads the mail and, if anyone is here, makes a tick. It breaks when the instance has closed.
    fn try_turn(
        &mut self,
        mail: impl Iterator<Item = Mail>,
        now: Instant,
    ) -> io::Result<ControlFlow<(), Option<Instant>>> {
        for mail in mail {
            match mail {
                Mail::Panic => std::panic::resume_unwind(Box::new("a planted fault")),
                Mail::Arrival(arrival) if self.crashes.is_wreck() => {
                    arrival.0.end(Some(Goodbye::Crashed), &self.shared)
                }
                Mail::Arrival(arrival) => self.arrive(*arrival, now),
                Mail::Found(person, search, found) => self.end_search(person, search, *found, now),
                Mail::Leased => self.use_leases(now),
                Mail::Errand(person, errand) => self.run_errand(person, errand, now),
                Mail::Cue(cue) => self.room.map().show_at_once(None, &cue),
                Mail::Survey(answer) => _ = answer.send(self.survey()),
                Mail::Document(document) => self.settle(&document, Answer::News),
                Mail::Reload if Arc::ptr_eq(&self.edition, &self.shared.edition()) => {}
                Mail::Reload => self.reload(now),
                Mail::Vacated if self.unsaved.is_waiting() || self.is_lasting() => {}
                Mail::Vacated if !lock(&self.shared.directory).close(&self.instance) => {}
                Mail::Vacated => return Ok(ControlFlow::Break(())),
                Mail::Stop => {
                    (0..self.seats.span()).for_each(|index| self.end(index, Some(Goodbye::Stopping), now));
                    self.save_at_last(now);
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        if self.seats.is_empty() {
            self.obey(now);
            self.record();
            return Ok(ControlFlow::Continue(None));
        }
        self.tick(now).map(|sending_began| ControlFlow::Continue(Some(sending_began)))
    }

    /// One tick: read every socket that has something, simulate, write to those whose turn it is.
    ///
    /// System calls are kept apart from the engine's work, since each would empty the caches that the other needs.
    fn tick(&mut self, now: Instant) -> io::Result<Instant> {
        self.seats.wake_readable(&mut self.readable)?;
        for position in 0..self.readable.len() {
            self.attend(self.readable[position], now, Self::read);
        }
        self.inputs.drain(..).for_each(|(handle, input)| self.room.receive(handle, &input));
        self.room.step();
        self.obey(now);
        let sending_began = Instant::now();
        self.shared.chat.refresh(&mut self.chat);
        self.room.map().set_saved(self.unsaved.safe_serial(self.shared.store.saved()));
        self.room.map().list_due(&mut self.due);
        for position in 0..self.due.len() {
            self.attend(self.seats_by_avatar[self.due[position].index()], now, Self::compose);
        }
        self.deliver(now);
        let phase = self.room.map().tick().0 as usize % TICKS_PER_PULSE;
        for index in (phase..self.seats.span()).step_by(TICKS_PER_PULSE) {
            self.attend(index, now, Self::check_pulse);
        }
        self.keep_places(now);
        if phase.is_multiple_of(TICKS_PER_RECORD) {
            self.record();
        }
        if phase == 0 {
            self.watch_store();
            self.room.set_date(self.shared.date_ms(now));
        }
        Ok(sending_began)
    }

    /// Whatever goes wrong with one connection costs that connection only.
    #[inline]
    fn attend(
        &mut self,
        index: usize,
        now: Instant,
        task: impl FnOnce(&mut Self, usize, Instant) -> Result<(), Ending>,
    ) {
        if let Err(ending) = task(self, index, now) {
            self.lose(index, ending, now);
        }
    }

    fn end(&mut self, index: usize, ending: Ending, now: Instant) {
        self.unseat(index, now).into_iter().for_each(|(connection, _)| connection.end(ending, &self.shared));
    }

    pub(crate) fn find(&mut self, name: &str) -> Option<(&Connection, &Instance)> {
        let index =
            (0..self.seats.span()).find(|it| self.seats.get(*it).is_some_and(|seat| seat.connection.name == name))?;
        Some((&self.seats.get(index)?.connection, &self.instance))
    }

    pub(crate) fn inspect(&self, visit: &mut impl FnMut(&str, u64, &Map)) {
        visit(&self.instance.map, self.instance.number, &self.room.map());
    }

    fn record(&mut self) {
        self.take.iter().for_each(|take| take.save(&mut self.room));
    }

    fn map(&self) -> &WorldMap {
        self.edition.map(&self.instance.map)
    }

    /// The one instance of a map keeps its script's state while it is empty.
    fn is_lasting(&self) -> bool {
        !self.crashes.is_wreck()
            && self.edition.world.find_map(&self.instance.map).is_some()
            && self.map().instances == Instances::One
    }

    fn avatar_of(&mut self, person: PersonId) -> Option<Handle> {
        Some(self.seats.get(*self.seats_by_person.get(&person)?)?.state.avatar)
    }

    fn seat_of(&mut self, avatar: Handle) -> Option<usize> {
        let index = *self.seats_by_avatar.get(avatar.index())?;
        (self.seats.get(index)?.state.avatar == avatar).then_some(index)
    }

    fn govern(&mut self, busy_seconds: f64, sending_seconds: f64) {
        self.metrics.count_tick(busy_seconds);
        self.metrics.ball_steps += self.room.map().ball_count() as u64;
        if self.governor.observe(busy_seconds, sending_seconds) {
            let (pace, players) = (self.governor.pace(), self.room.map().player_count());
            self.room.set_pace(pace);
            if self.governor.is_normal() {
                tracing::info!(players, "no longer overloaded");
            } else {
                let snapshots_per_second = self.snapshot_rate().round();
                tracing::warn!(players, snapshots_per_second, time_percent = pace.time_percent, "overloaded");
            }
        }
    }

    fn snapshot_rate(&self) -> f64 {
        1.0 / (self.governor.period() * f64::from(self.governor.pace().ticks_per_snapshot))
    }

    fn publish_metrics(&mut self) {
        let snapshot_rate = self.snapshot_rate();
        let map = self.room.map();
        self.metrics.instances = 1;
        self.metrics.players = map.player_count();
        self.metrics.entities = map.entity_count();
        self.metrics.awake_animals = if self.seats.is_empty() { 0 } else { map.awake_animals() };
        self.metrics.snapshot_rate = snapshot_rate;
        self.metrics.time_scale = f64::from(self.governor.pace().time_percent) / 100.0;
        lock(&self.instance.metrics).clone_from(&self.metrics);
    }
}
