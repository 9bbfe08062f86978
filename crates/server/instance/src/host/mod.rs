//! One instance of a map: its tick, and its life from launch to close.
//!
//! [`Host`] owns the parts and says in what order they run. The modules beside it hold the rules. Each takes only the parts
//! that it changes, and returns an error for a player whose connection must end.

mod chat;
mod context;
mod encoding;
mod game;
mod input;
mod messages;
mod outputs;
mod pacing;
mod party;
mod places;
mod players;
mod reconnecting;
mod requests;
mod snapshots;
mod spawning;
mod travel;
mod trips;
mod ui_events;
mod voice;

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use holm_engine::{Map, PartyId};
use holm_net::CloseReason;
use holm_protocol::DisconnectReason;
use holm_script::{Notice, Output};
use holm_social::AccountId;

use self::context::Context;
use self::game::Game;
use self::input::InputReader;
use self::pacing::Pacing;
use self::places::PlaceSaver;
pub(crate) use self::places::SEEN_SECONDS;
use self::players::Players;
use self::snapshots::SnapshotSender;
use crate::instance::{Instance, InstanceMessage};
use crate::metrics::MapMetrics;
use crate::services::{LobbyMessage, Services};

/// Slow work is spread over this many ticks.
const TICKS_PER_CHECK: usize = 64;
/// The journal is recorded once in this many ticks, which is the most that a crash loses.
const TICKS_PER_RECORD: usize = 32;
/// How long the handlers of an empty map may go on. A transaction that is pending is waited for however long it takes.
const EMPTY_PATIENCE: Duration = Duration::from_secs(30);
/// How long a script that is to be stopped or replaced has to finish.
const LAST_PATIENCE: Duration = Duration::from_secs(2);
/// A script that fills its memory again sooner than this is left as it is.
const RESTART_AFTER: Duration = Duration::from_secs(60);
/// With this many crashes in [`CRASH_MEMORY`], starting again is no use, and the instance is closed.
const MOST_CRASHES: usize = 4;
const CRASH_MEMORY: Duration = Duration::from_secs(10);

pub struct Host {
    context: Context,
    game: Game,
    players: Players,
    input: InputReader,
    snapshots: SnapshotSender,
    places: PlaceSaver,
    pacing: Pacing,
    metrics: MapMetrics,
    life: Lifecycle,
    /// It names the map in the log. It is kept, since making one formats its fields.
    span: tracing::Span,
}

#[derive(Default)]
struct Lifecycle {
    /// Each of these two is set while the script finishes its work.
    empty_since: Option<Instant>,
    stopping_since: Option<Instant>,
    /// Whether the last reservation has gone. The instance then closes once the script has finished its work.
    is_vacated: bool,
    last_restart: Option<Instant>,
    crashes: Vec<Instant>,
    /// What has come for the script while it was being replaced.
    for_next_script: Vec<InstanceMessage>,
}

impl Lifecycle {
    /// Whether the map has crashed too often. It then turns everyone away, and closes once nobody is on the way to it.
    fn has_given_up(&self) -> bool {
        self.crashes.len() >= MOST_CRASHES
    }

    /// Lets the script of an empty map deal with something from outside.
    fn wake(&mut self, context: &Context, game: &mut Game, now: Instant) {
        if self.empty_since.take().is_some() {
            game.room.set_date(context.services.clock.date_ms(now));
        }
    }
}

impl Host {
    pub fn new(services: Arc<Services>, instance: Arc<Instance>, now: Instant) -> Self {
        let (context, mut life) = (Context::new(services, instance), Lifecycle::default());
        let game = catch_unwind(AssertUnwindSafe(|| Game::open(&context, now))).unwrap_or_else(|_| {
            life.crashes = vec![now; MOST_CRASHES];
            Game::without_script(&context)
        });
        let (pacing, (players, input, snapshots, places, metrics)) = (Pacing::new(&context), Default::default());
        let span = tracing::info_span!("map", id = ?context.instance.map);
        Self { context, game, players, input, snapshots, places, pacing, metrics, life, span }
    }

    /// Makes a turn in real time, and adapts the map's pace to what it cost. Unless the instance has closed, it returns the time
    /// from this turn to the next, or none if the map has nothing to do until it gets a message.
    pub(crate) fn turn_in_real_time(
        &mut self,
        messages: impl Iterator<Item = InstanceMessage>,
    ) -> ControlFlow<(), Option<Duration>> {
        let (_span, now) = (self.span.clone().entered(), Instant::now());
        self.sync_documents(now);
        if let Some(planning_began) = self.turn(messages, now)? {
            let (busy, planning) = (now.elapsed().as_secs_f64(), planning_began.elapsed().as_secs_f64());
            self.metrics.count_tick(busy);
            self.metrics.ball_steps += self.game.room.map().queries().projectile_count() as u64;
            self.pacing.observe(&self.context, &mut self.game.room, busy, planning, now);
        }
        self.publish_metrics();
        ControlFlow::Continue((!self.players.is_empty() || self.is_busy(now)).then(|| self.pacing.period()))
    }

    /// Call it before each turn.
    pub fn sync_documents(&mut self, now: Instant) {
        self.game.sync_documents(now);
    }

    /// Reads the messages and, if anyone is here, makes a tick. It breaks when the instance has closed. After a tick, it
    /// returns when the work on snapshots began.
    ///
    /// A map that panics starts again from what is saved, and keeps its players' connections.
    pub fn turn(
        &mut self,
        messages: impl Iterator<Item = InstanceMessage>,
        now: Instant,
    ) -> ControlFlow<(), Option<Instant>> {
        let Ok(turned) = catch_unwind(AssertUnwindSafe(|| self.try_turn(messages, now))) else {
            self.recover(now);
            return ControlFlow::Continue(None);
        };
        if turned.is_break() {
            self.game.record();
        }
        turned
    }

    /// Returns the account and the party of a player who has an avatar here. Simulations use it.
    pub fn find(&self, name: &str) -> Option<(AccountId, PartyId)> {
        let mut found = self.players.iter().map(|(_, player)| player);
        let player = found.find(|player| player.session.identity.name == name && player.pending_spawn.is_none())?;
        Some((player.id(), player.party.id))
    }

    pub fn instance(&self) -> &Instance {
        &self.context.instance
    }

    pub fn inspect(&self, visit: impl FnOnce(&Map)) {
        visit(&self.game.room.map());
    }

    /// One tick takes the inputs that have arrived, simulates, and gives the workers the snapshots that are due.
    fn tick(&mut self, now: Instant) -> Instant {
        let Self { context, game, players, metrics, .. } = self;
        self.input.read_all(context, game, players, metrics, now);
        game.room.step();
        self.handle_outputs(now);
        let Self { context, game, players, metrics, .. } = self;
        voice::review(context, &mut game.room.map(), players, now);
        let planning_began = Instant::now();
        self.snapshots.send_due(context, game, players, metrics, (&mut self.pacing, now));
        self.places.save_some(context, &game.room, players, now);
        self.maintain(now);
        planning_began
    }

    /// Does a share of the work that is due about once a second.
    fn maintain(&mut self, now: Instant) {
        let phase = self.game.room.map().tick().0 as usize % TICKS_PER_CHECK;
        for index in (phase..self.players.span()).step_by(TICKS_PER_CHECK) {
            let result = self
                .players
                .get(index)
                .map_or(Ok(()), |player| reconnecting::check_timeouts(&self.context, player, now));
            self.check(index, result, now);
        }
        if phase.is_multiple_of(TICKS_PER_RECORD) {
            self.game.record();
        }
        if phase == 0 {
            self.game.watch_store(&self.context.services.store);
            self.game.room.set_date(self.context.services.clock.date_ms(now));
        }
    }

    fn try_turn(
        &mut self,
        messages: impl Iterator<Item = InstanceMessage>,
        now: Instant,
    ) -> ControlFlow<(), Option<Instant>> {
        for message in messages {
            self.receive(message, now);
        }
        if self.context.instance.is_outdated.load(Relaxed) && !self.context.instance.has_match_in_progress() {
            self.receive(InstanceMessage::Update { restarts_matches: false }, now);
        }
        // The old script's last transactions are decided first.
        if self.game.reloading_since.is_some_and(|since| !self.game.is_saving() || now - since > LAST_PATIENCE) {
            self.replace_game(now);
        }
        self.retry_awaiting_data(now);
        if !self.players.is_empty() && self.game.reloading_since.is_none() {
            self.life.empty_since = None;
            return ControlFlow::Continue(Some(self.tick(now)));
        }
        self.life.empty_since.get_or_insert(now);
        if self.is_busy(now) {
            self.game.room.idle();
        }
        self.handle_outputs(now);
        self.game.record();
        if self.has_closed(now) { ControlFlow::Break(()) } else { ControlFlow::Continue(None) }
    }

    fn receive(&mut self, message: InstanceMessage, now: Instant) {
        let Self { context, game, players, life, .. } = self;
        if matches!(message, InstanceMessage::Amend) && spawning::amend(context, game, players) {
            return;
        }
        let services = &context.services;
        let (index, result) = match message {
            InstanceMessage::Arrival(arrival) if life.has_given_up() => {
                return arrival.0.end(Some(DisconnectReason::Crashed), &services.social);
            }
            InstanceMessage::Arrival(arrival) if life.stopping_since.is_some() => {
                return arrival.0.end(Some(DisconnectReason::Stopping), &services.social);
            }
            InstanceMessage::Arrival(arrival) => {
                context.instance.occupancy.lock().has_begun = true;
                let Some(index) = spawning::add_player(context, game, players, *arrival, now) else { return };
                (index, spawning::spawn_avatar(context, game, players, index, now))
            }
            InstanceMessage::Reconnect(id, join, token) => match players.index_of(id) {
                Some(index) => return reconnecting::reconnect(context, game, players, index, (join, token), now),
                None => return services.lobby.send(LobbyMessage::Again(join)),
            },
            InstanceMessage::Placed(id, search, found) => {
                let Some((index, player)) = players.find(id) else { return };
                (index, travel::end_search(context, &mut game.room, player, search, *found))
            }
            InstanceMessage::ForPlayer(id, message) => match players.index_of(id) {
                Some(index) => (index, messages::handle(context, game, players, index, message, now)),
                None => return services.social.directory.send(id, message),
            },
            InstanceMessage::Problems(shown) => return outputs::show_to_authors(context, &game.room, players, &shown),
            InstanceMessage::ListPositions(answer) => return drop(answer.send(players.positions(&game.room.map()))),
            InstanceMessage::Update { restarts_matches } => {
                let is_old = context.world.version != services.world.current().version;
                let waits = is_old && !restarts_matches && context.instance.has_match_in_progress();
                context.instance.is_outdated.store(waits, Relaxed);
                if is_old && !waits {
                    self.receive(InstanceMessage::Amend, now);
                }
                return;
            }
            InstanceMessage::Reload if Arc::ptr_eq(&context.world, &services.world.current()) => return,
            InstanceMessage::Reload | InstanceMessage::Amend => {
                return spawning::begin_reload(context, game, players, now);
            }
            InstanceMessage::Webhook(_) if life.has_given_up() || life.stopping_since.is_some() => return,
            InstanceMessage::Webhook(_) if game.reloading_since.is_some() => return life.for_next_script.push(message),
            InstanceMessage::Webhook(webhook) => {
                life.wake(context, game, now);
                return game.requests.hear_webhook(&mut game.room, *webhook);
            }
            InstanceMessage::Broadcast(message) => {
                life.wake(context, game, now);
                return game.room.notify(Notice::Broadcast(*message));
            }
            InstanceMessage::DateChanged => return game.room.set_date(services.clock.date_ms(now)),
            InstanceMessage::Vacated => return life.is_vacated = true,
            InstanceMessage::Panic => std::panic::resume_unwind(Box::new("a planted fault")),
            InstanceMessage::Stop => {
                life.stopping_since.get_or_insert(now);
                for index in 0..players.span() {
                    spawning::end(context, game, players, index, Some(DisconnectReason::Stopping), now);
                }
                return;
            }
        };
        self.check(index, result, now);
    }

    /// Whatever goes wrong with one connection costs that connection only.
    fn check(&mut self, index: usize, result: Result<(), CloseReason>, now: Instant) {
        if let Err(reason) = result {
            reconnecting::lose(&self.context, &mut self.game, &mut self.players, index, reason, now);
        }
    }

    /// Does what the script has asked for.
    fn handle_outputs(&mut self, now: Instant) {
        outputs::settle(&self.context, &mut self.game, &mut self.players, now);
        for output in std::mem::take(&mut self.game.postponed) {
            let Self { context, game, players, life, .. } = self;
            match output {
                Output::Travel(avatar, portal) => {
                    if let Some(index) = players.index_of_avatar(avatar) {
                        let result = travel::take_portal(context, &mut game.room, players, index, portal, now);
                        self.check(index, result, now);
                    }
                }
                Output::Request(promise, request) => {
                    game.requests.take(context, (&mut game.room, players), promise, *request, now)
                }
                Output::Exhausted if life.last_restart.is_none_or(|last| now - last > RESTART_AFTER) => {
                    tracing::warn!("starting the map again, since its script has filled its memory");
                    life.last_restart = Some(now);
                    return spawning::begin_reload(context, game, players, now);
                }
                _ => {}
            }
        }
        self.game.requests.advance(&self.context, &mut self.game.room, &mut self.players, now);
    }

    fn replace_game(&mut self, now: Instant) {
        match self.game.has_own_documents() {
            Ok(false) => {}
            Ok(true) => {
                self.game.record();
                self.reopen(now);
                for message in std::mem::take(&mut self.life.for_next_script) {
                    self.receive(message, now);
                }
            }
            Err(why) => {
                tracing::error!(why, "this instance's saved data cannot be read, so it is closed");
                (self.game, self.life.crashes) = (Game::without_script(&self.context), vec![now; MOST_CRASHES]);
                self.give_up();
            }
        }
    }

    fn retry_awaiting_data(&mut self, now: Instant) {
        for index in self.players.take_awaiting_data() {
            let result = spawning::spawn_avatar(&self.context, &mut self.game, &mut self.players, index, now);
            self.check(index, result, now);
            let result = party::review(&self.context, &mut self.game, &mut self.players, index, now);
            self.check(index, result, now);
        }
    }

    /// Makes a fresh game from the newest version of the world. No player has an avatar in it yet.
    fn reopen(&mut self, now: Instant) {
        self.context.world = self.context.services.world.current();
        self.context.instance.is_locked.store(false, Relaxed);
        self.context.instance.is_outdated.store(false, Relaxed);
        // An empty instance of a map that has been removed has no reservation whose end would close it.
        self.life.is_vacated |= self.context.world.find_map(&self.context.instance.map).is_none();
        self.context.instance.listens.lock().clear();
        self.game = Game::open(&self.context, now);
        self.pacing = Pacing::new(&self.context);
        self.snapshots.restart();
        self.players.forget_avatars();
    }

    /// Whether an empty map's script has work to finish.
    fn is_busy(&self, now: Instant) -> bool {
        let Game { room, reloading_since, .. } = &self.game;
        let has_work = room.has_backlog() || self.game.is_saving();
        room.has_pending()
            || reloading_since.is_some()
            || (has_work && self.life.empty_since.is_none_or(|since| now - since < EMPTY_PATIENCE))
    }

    fn has_closed(&mut self, now: Instant) -> bool {
        match self.life.stopping_since {
            Some(since) if self.is_busy(now) && now - since < LAST_PATIENCE => false,
            Some(_) => {
                if self.game.room.has_pending() {
                    tracing::warn!("some handlers' changes could not be committed in time, and are undone");
                }
                true
            }
            None if self.is_busy(now) || !std::mem::take(&mut self.life.is_vacated) => false,
            None => !self.is_lasting() && self.context.services.instances.close(&self.context.instance),
        }
    }

    /// Whether this is a map's only instance, which stays open while empty so that its script keeps its state.
    fn is_lasting(&self) -> bool {
        let context = &self.context;
        !self.life.has_given_up()
            && context.world.find_map(&context.instance.map).is_some()
            && context.instance.is_only_one(context.map())
    }

    fn recover(&mut self, now: Instant) {
        self.life.crashes.retain(|then| now - *then < CRASH_MEMORY);
        loop {
            self.metrics.crashes += 1;
            self.life.crashes.push(now);
            // Everything from the interrupted tick is cleared away.
            std::mem::replace(&mut self.game, Game::without_script(&self.context)).discard();
            self.snapshots.restart();
            self.input.clear();
            self.players.connections().wake_all();
            let map = &self.context.instance.map;
            if self.life.has_given_up() {
                tracing::error!(map, "the map keeps crashing, so this instance is closed");
                return self.give_up();
            }
            tracing::error!(map, "the map crashed, and starts again from what is saved");
            let restart = || {
                self.reopen(now);
                spawning::return_to_saved_places(&mut self.players);
                self.retry_awaiting_data(now);
            };
            if catch_unwind(AssertUnwindSafe(restart)).is_ok() {
                return;
            }
        }
    }

    fn give_up(&mut self) {
        self.life.for_next_script.clear();
        for index in 0..self.players.span() {
            if let Some(player) = self.players.remove(index) {
                player.session.end(Some(DisconnectReason::Crashed), &self.context.services.social);
            }
        }
        self.context.instance.send(InstanceMessage::Vacated);
    }

    fn publish_metrics(&mut self) {
        let (map, metrics) = (self.game.room.map(), &mut self.metrics);
        self.snapshots.report(metrics);
        metrics.instances = 1;
        metrics.players = map.queries().player_count();
        metrics.entities = map.queries().entity_count();
        metrics.awake_animals = if self.players.is_empty() { 0 } else { map.queries().awake_count() };
        metrics.snapshot_rate = self.pacing.snapshot_rate();
        metrics.time_scale = f64::from(self.pacing.pace().time_percent) / 100.0;
        metrics.script_failures = self.context.script_failures.get();
        self.context.instance.metrics.lock().clone_from(metrics);
    }
}
