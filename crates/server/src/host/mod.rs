//! One instance of a map on its thread, with the connections of its players.

mod commands;
mod conversation;
mod keeping;
mod linking;
mod messages;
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

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_engine::{Handle, Map, PartyId, Shown};
use holm_protocol::{Goodbye, Input};
use holm_script::{Output, PartyFacts, Room};
use holm_store::Place;
use holm_world::{Instances, WorldMap};

use self::keeping::Keeping;
pub(crate) use self::messages::{Destination, PlayerMessage};
use self::outbox::Outbox;
pub(crate) use self::overlay::PlayerPosition;
use self::recovery::Crashes;
pub(crate) use self::seeking::NO_ROOM_WITH_FRIEND;
use self::seeking::Search;
use crate::chat::ChatLog;
use crate::connection::{CloseReason, Connection};
use crate::connection_set::{ConnectionSet, Seat};
use crate::directory::{AccountId, Instance, LocalReservation};
use crate::documents::Session;
use crate::edition::WorldVersion;
use crate::governor::Governor;
use crate::lock;
use crate::metrics::MapMetrics;
use crate::replay::RecordedRun;
use crate::shared::Shared;
use crate::transfer::{Found, SpawnPoint, Transfer};

/// A map that is further behind than this gives up catching up.
const MOST_LAG: Duration = Duration::from_millis(250);
/// Slow work is spread over this many ticks.
const TICKS_PER_CHECK: usize = 64;
/// The most of a recording that a crash loses.
const TICKS_PER_RECORD: usize = 32;
/// How long the handlers of an empty map may go on. A transaction that is pending is waited for however long it takes.
const EMPTY_PATIENCE: Duration = Duration::from_secs(30);
/// How long a script that is to be stopped or replaced has for all that.
const LAST_PATIENCE: Duration = Duration::from_secs(2);
/// The avatar of a seat that has none just now.
const NOBODY: Handle = Handle::from_bits(u64::MAX);

pub(crate) enum InstanceMessage {
    Arrival(Box<(Connection, LocalReservation, SpawnPoint)>),
    /// For the search with this number.
    Found(AccountId, u64, Box<Found>),
    PlayerMessage(AccountId, PlayerMessage),
    /// For everyone.
    Cue(Shown),
    /// Asks where everyone is.
    ListPositions(tokio::sync::oneshot::Sender<Vec<PlayerPosition>>),
    /// There is a new edition of the world.
    Reload,
    /// Nobody has a seat in it any more.
    Vacated,
    /// A fault that a simulation has planted.
    Panic,
    Stop,
}

/// A connection's time in this map.
pub(crate) struct PlayerState {
    avatar: Handle,
    reservation: LocalReservation,
    /// They have no avatar yet, since their saved data must be waited for. Nothing is read from them meanwhile.
    pending_spawn: Option<Box<PendingSpawn>>,
    /// For a seat elsewhere, while other nodes are asked.
    search: Option<Box<Search>>,
    /// Where they are going, once their page has loaded it.
    transfer: Option<Box<Transfer>>,
    /// Their page does not have this map as it now is, so it is sent no snapshots.
    is_behind: bool,
    is_placed: bool,
    is_inspecting: bool,
    was_ever_skipped: bool,
    /// As the script was last told it.
    party: Box<PartyFacts>,
    /// That of their link to that party.
    party_code: String,
    /// As it was last saved.
    kept: Box<Place>,
    arrived_at: Instant,
    /// When their link was lost, while they are waited for.
    lost_at: Option<Instant>,
}

struct PendingSpawn {
    spawn_point: SpawnPoint,
    /// Whether the page is told to enter again in any case.
    is_reload: bool,
    /// Whether a new page has been told to load the map, and has yet to be heard.
    is_loading: bool,
}

impl PendingSpawn {
    fn at(spawn_point: SpawnPoint) -> Self {
        Self { spawn_point, is_reload: false, is_loading: false }
    }
}

pub(crate) struct Host {
    shared: Arc<Shared>,
    instance: Arc<Instance>,
    edition: Arc<WorldVersion>,
    room: Room,
    documents: Session,
    seats: ConnectionSet<PlayerState>,
    seats_by_avatar: Vec<usize>,
    seats_by_person: HashMap<AccountId, usize>,
    governor: Governor,
    chat: ChatLog,
    metrics: MapMetrics,
    last_restart: Option<Instant>,
    crashes: Crashes,
    take: Option<RecordedRun>,
    postponed: Vec<Output>,
    keeping: Keeping,
    /// Those who wait for their own saved data, or for that of a party that they have gone into.
    awaiting_data: BTreeSet<AccountId>,
    /// Each is set while the script finishes its work.
    empty_since: Option<Instant>,
    reloading_since: Option<Instant>,
    stopping_since: Option<Instant>,
    /// Nobody has a seat in it, and it closes once the script has finished its work.
    is_vacated: bool,
    last_backlog_warning: Option<Instant>,
    /// Since that warning.
    dropped_events: usize,
    searches: u64,
    /// The rest hold one tick's work.
    readable: Vec<usize>,
    due: Vec<Handle>,
    inputs: Vec<(Handle, Input)>,
    frame: Vec<u8>,
    outbox: Outbox,
}

impl Host {
    pub(crate) fn new(
        shared: Arc<Shared>,
        instance: Arc<Instance>,
        seats: ConnectionSet<PlayerState>,
        now: Instant,
    ) -> Self {
        let edition = shared.edition();
        let (seats_by_avatar, seats_by_person, chat, metrics, readable, due, inputs, frame, outbox) =
            Default::default();
        let ((room, documents, take), crashes) = recovery::open_first_room(&shared, &edition, &instance, now);
        Self {
            room,
            documents,
            take,
            crashes,
            governor: Governor::of(&edition.map(&instance.map).def.level),
            seats,
            last_restart: None,
            postponed: Vec::new(),
            keeping: Keeping::default(),
            awaiting_data: BTreeSet::new(),
            empty_since: None,
            reloading_since: None,
            stopping_since: None,
            is_vacated: false,
            last_backlog_warning: None,
            dropped_events: 0,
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
        }
    }

    pub(crate) fn run(mut self, inbox: &Receiver<InstanceMessage>) -> io::Result<()> {
        let _span = tracing::info_span!("map", id = ?self.instance.map).entered();
        let mut due = Instant::now();
        loop {
            // An empty map sleeps until somebody comes.
            let awaited = (self.seats.is_empty() && !self.is_busy(Instant::now()))
                .then(|| inbox.recv().unwrap_or(InstanceMessage::Stop));
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let now = Instant::now();
            if awaited.is_some() || now.duration_since(due) > MOST_LAG {
                due = now;
            }
            self.sync_documents(now);
            let ControlFlow::Continue(sending_began) = self.turn(awaited.into_iter().chain(inbox.try_iter()), now)?
            else {
                return Ok(());
            };
            if let Some(sending_began) = sending_began {
                self.govern(now.elapsed().as_secs_f64(), sending_began.elapsed().as_secs_f64());
            }
            if sending_began.is_some() || self.is_busy(now) {
                due += Duration::from_secs_f64(self.governor.period());
            }
            self.publish_metrics();
        }
    }

    /// Reads the mail and, if anyone is here, makes a tick. It breaks when the instance has closed.
    fn try_turn(
        &mut self,
        mail: impl Iterator<Item = InstanceMessage>,
        now: Instant,
    ) -> io::Result<ControlFlow<(), Option<Instant>>> {
        for mail in mail {
            match mail {
                InstanceMessage::Panic => std::panic::resume_unwind(Box::new("a planted fault")),
                InstanceMessage::Arrival(arrival) if self.crashes.has_given_up() => {
                    arrival.0.end(Some(Goodbye::Crashed), &self.shared)
                }
                InstanceMessage::Arrival(arrival) if self.stopping_since.is_some() => {
                    arrival.0.end(Some(Goodbye::Stopping), &self.shared)
                }
                InstanceMessage::Arrival(arrival) => self.arrive(*arrival, now),
                InstanceMessage::Found(person, search, found) => self.end_search(person, search, *found, now),
                InstanceMessage::PlayerMessage(person, message) => self.run_message(person, message, now),
                InstanceMessage::Cue(cue) => self.room.map().show_at_once(None, &cue),
                InstanceMessage::ListPositions(answer) => _ = answer.send(self.list_positions()),
                InstanceMessage::Reload if Arc::ptr_eq(&self.edition, &self.shared.edition()) => {}
                InstanceMessage::Reload => self.begin_reload(now),
                InstanceMessage::Vacated => self.is_vacated = true,
                InstanceMessage::Stop => {
                    self.stopping_since.get_or_insert(now);
                    for index in 0..self.seats.span() {
                        self.end(index, Some(Goodbye::Stopping), now);
                    }
                }
            }
        }
        self.finish_reload(now);
        self.retry_awaiting_data(now);
        if !self.seats.is_empty() && self.reloading_since.is_none() {
            self.empty_since = None;
            return self.tick(now).map(|sending_began| ControlFlow::Continue(Some(sending_began)));
        }
        self.empty_since.get_or_insert(now);
        if self.is_busy(now) {
            self.room.idle();
        }
        self.execute(now);
        self.record();
        Ok(if self.has_closed(now) { ControlFlow::Break(()) } else { ControlFlow::Continue(None) })
    }

    /// Whether an empty map's script has work to finish.
    fn is_busy(&self, now: Instant) -> bool {
        let has_work = self.room.has_backlog() || self.documents.queries > 0;
        self.room.has_pending()
            || self.reloading_since.is_some()
            || (has_work && self.empty_since.is_none_or(|since| now - since < EMPTY_PATIENCE))
    }

    fn has_closed(&mut self, now: Instant) -> bool {
        match self.stopping_since {
            Some(since) if self.is_busy(now) && now - since < LAST_PATIENCE => false,
            Some(_) => {
                if self.room.has_pending() {
                    tracing::warn!("some handlers' changes could not be committed in time, and are undone");
                }
                true
            }
            None if self.is_busy(now) || !std::mem::take(&mut self.is_vacated) => false,
            None => !self.is_lasting() && lock(&self.shared.directory).close(&self.instance),
        }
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
        self.execute(now);
        let sending_began = Instant::now();
        self.shared.chat.refresh(&mut self.chat);
        self.room.map().set_saved(self.shared.store.saved());
        self.room.map().list_due(&mut self.due);
        for position in 0..self.due.len() {
            self.attend(self.seats_by_avatar[self.due[position].index()], now, Self::compose);
        }
        self.deliver(now);
        let phase = self.room.map().tick().0 as usize % TICKS_PER_CHECK;
        for index in (phase..self.seats.span()).step_by(TICKS_PER_CHECK) {
            self.attend(index, now, Self::check_timeouts);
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
        task: impl FnOnce(&mut Self, usize, Instant) -> Result<(), CloseReason>,
    ) {
        if let Err(reason) = task(self, index, now) {
            self.lose(index, reason, now);
        }
    }

    fn end(&mut self, index: usize, reason: CloseReason, now: Instant) {
        self.unseat(index, now).into_iter().for_each(|(connection, _)| connection.end(reason, &self.shared));
    }

    pub(crate) fn find(&mut self, name: &str) -> Option<(&Connection, PartyId, &Instance)> {
        let is_theirs =
            |seat: &mut Seat<PlayerState>| seat.connection.name == name && seat.state.pending_spawn.is_none();
        let index = (0..self.seats.span()).find(|it| self.seats.get(*it).is_some_and(is_theirs))?;
        self.seats.get(index).map(|seat| (&seat.connection, seat.state.party.id, &*self.instance))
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
        !self.crashes.has_given_up()
            && self.edition.world.find_map(&self.instance.map).is_some()
            && self.map().instances == Instances::One
    }

    fn avatar_of(&mut self, person: AccountId) -> Option<Handle> {
        Some(self.seats.get(*self.seats_by_person.get(&person)?)?.state.avatar).filter(|avatar| *avatar != NOBODY)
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
