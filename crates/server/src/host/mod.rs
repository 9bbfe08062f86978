//! One map on its thread, with the connections of its players.

mod conversation;
mod outbox;
#[cfg(target_os = "linux")]
mod ring;
mod seats;

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use holm_engine::{Handle, Map};
use holm_protocol::{Goodbye, Input, Tick};

use self::outbox::Outbox;
use self::seats::{Seats, Stage};
use crate::chat::ChatLog;
use crate::connection::{Connection, Ending};
use crate::governor::Governor;
use crate::metrics::MapMetrics;
use crate::{Shared, lock};

/// A map that is further behind than this gives up catching up.
const MOST_ARREARS: Duration = Duration::from_millis(250);

pub(crate) enum Mail {
    /// It has yet to say hello.
    Stranger(Connection),
    /// It comes from another map.
    Traveller(Connection),
    Stop,
}

pub(crate) struct Host {
    shared: Arc<Shared>,
    index: usize,
    map: Map,
    seats: Seats,
    seats_by_avatar: Vec<usize>,
    governor: Governor,
    chat: ChatLog,
    metrics: MapMetrics,
    /// The rest hold one tick's work.
    readable: Vec<usize>,
    due: Vec<Handle>,
    inputs: Vec<(Handle, Input)>,
    frame: Vec<u8>,
    outbox: Outbox,
}

impl Host {
    pub(crate) fn new(shared: Arc<Shared>, index: usize, seed: u64) -> io::Result<Self> {
        let def = Arc::clone(&shared.world.maps[index].def);
        let governor = Governor::new(def.level.tick_rate, def.level.ticks_per_snapshot);
        let (seats_by_avatar, chat, metrics, readable, due, inputs, frame, outbox) = Default::default();
        Ok(Self {
            shared,
            index,
            map: Map::new(def, seed, Tick(0)),
            seats: Seats::new()?,
            seats_by_avatar,
            governor,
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
        let _span = tracing::info_span!("map", id = ?self.shared.world.maps[self.index].id).entered();
        let mut due = Instant::now();
        loop {
            self.publish_metrics();
            // An empty map sleeps until somebody comes.
            let awaited = self.seats.is_empty().then(|| inbox.recv().unwrap_or(Mail::Stop));
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let now = Instant::now();
            if awaited.is_some() || now.duration_since(due) > MOST_ARREARS {
                due = now;
            }
            for mail in awaited.into_iter().chain(inbox.try_iter()) {
                match mail {
                    Mail::Stranger(connection) => self.seat(connection, Stage::Greeting { since: now }),
                    Mail::Traveller(connection) => self.welcome(connection, now),
                    Mail::Stop => {
                        (0..self.seats.span()).for_each(|index| self.end(index, Some(Goodbye::Stopping)));
                        return Ok(());
                    }
                }
            }
            let sending_began = self.tick(now)?;
            self.govern(now.elapsed().as_secs_f64(), sending_began.elapsed().as_secs_f64());
            due += Duration::from_secs_f64(self.governor.period());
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
        self.inputs.drain(..).for_each(|(handle, input)| self.map.receive(handle, &input));
        self.map.step();
        let sending_began = Instant::now();
        self.shared.chat.refresh(&mut self.chat);
        self.map.list_due(&mut self.due);
        for position in 0..self.due.len() {
            self.attend(self.seats_by_avatar[self.due[position].index()], now, Self::compose);
        }
        self.deliver();
        for index in (self.map.tick().0 as usize % 64..self.seats.span()).step_by(64) {
            self.attend(index, now, Self::check_pulse);
        }
        Ok(sending_began)
    }

    /// Whatever goes wrong with one connection ends that connection only.
    #[inline]
    fn attend(
        &mut self,
        index: usize,
        now: Instant,
        task: impl FnOnce(&mut Self, usize, Instant) -> Result<(), Ending>,
    ) {
        if let Err(ending) = task(self, index, now) {
            self.end(index, ending);
        }
    }

    fn end(&mut self, index: usize, ending: Ending) {
        let Some(seat) = self.seats.remove(index) else { return };
        let name = &seat.connection.name;
        if let Stage::Playing(handle) = seat.stage {
            self.map.remove(handle);
            tracing::debug!(?name, "left");
        }
        if let Some(reason) = ending.filter(|reason| *reason != Goodbye::Stopping) {
            tracing::info!(?name, ?reason, "closed a connection");
        }
        seat.connection.end(ending, &self.shared.chat);
    }

    fn govern(&mut self, busy_seconds: f64, sending_seconds: f64) {
        self.metrics.count_tick(busy_seconds);
        if self.governor.observe(busy_seconds, sending_seconds) {
            let (pace, players) = (self.governor.pace(), self.map.player_count());
            self.map.set_pace(pace);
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
        self.metrics.players = self.map.player_count();
        self.metrics.entities = self.map.entity_count();
        self.metrics.awake_animals = if self.seats.is_empty() { 0 } else { self.map.awake_animals() };
        self.metrics.snapshot_rate = self.snapshot_rate();
        self.metrics.time_scale = f64::from(self.governor.pace().time_percent) / 100.0;
        lock(&self.shared.metrics[self.index]).clone_from(&self.metrics);
    }
}
