//! The server behind `holm replay`. Each page gets a thread and a playback of its own.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use holm_instance::LoadedMap;
use holm_net::{CloseReason, Connection, Received};
use holm_protocol::{ClientMessage, DisconnectReason, ServerMessage, ServerUiEvent, append};
use holm_recording::{Playback, Recording};
use holm_world::World;
use serde::Deserialize;
use tokio::sync::Semaphore;

const MOST_WATCHERS: usize = 8;
const FASTEST_PERCENT: u16 = 800;
const TURN: Duration = Duration::from_millis(4);
/// The interval between snapshots while nothing moves, and also the longest that one turn may work.
const IDLE_SNAPSHOT: Duration = Duration::from_millis(100);
/// A page draws a little in the past, so this much is played after a jump, even in a pause.
const RUN_UP_SECONDS: f32 = 0.4;
const MOST_LISTED: usize = 100;

struct ReplayServer {
    recording: Recording,
    world: World,
}

/// What the page wants. `web/src/replay/replay.tsx` sends it.
#[derive(Clone, Copy, Default, Deserialize)]
struct PlaybackControls {
    spot: [f32; 2],
    percent: u16,
    /// The run and the tick to jump to.
    jump: Option<(usize, u64)>,
}

/// The recording must have a run.
pub fn serve_replay(listener: std::net::TcpListener, recording: Recording, world: World) -> io::Result<()> {
    let (server, watchers) = (Arc::new(ReplayServer { recording, world }), Arc::new(Semaphore::new(MOST_WATCHERS)));
    holm_http::serve_replay_page(listener, &Arc::clone(&server).world, move |mut connection| {
        let Ok(permit) = Arc::clone(&watchers).try_acquire_owned() else {
            return connection.hang_up(Some(DisconnectReason::Busy));
        };
        let server = Arc::clone(&server);
        let watch = move || {
            let (Err(reason), _permit) = (ReplaySession::run(&server, &mut connection), permit);
            connection.hang_up(reason);
        };
        std::thread::Builder::new().stack_size(holm_script::STACK_BYTES).spawn(watch).ok();
    })
}

struct ReplaySession<'a> {
    server: &'a ReplayServer,
    connection: &'a mut Connection,
    loaded: LoadedMap,
    run: usize,
    playback: Playback<'a>,
    controls: PlaybackControls,
    /// Playback runs as fast as it can up to the first of these ticks, and at normal speed up to the second.
    goals: [u64; 2],
    stage: Stage,
    /// Ticks that are due.
    ticks_due: f64,
    last_snapshot: (Instant, u64),
    last_status: Instant,
}

#[derive(PartialEq, Eq)]
enum Stage {
    Winding,
    Loading,
    Watching,
}

impl<'a> ReplaySession<'a> {
    fn run(server: &'a ReplayServer, connection: &'a mut Connection) -> Result<std::convert::Infallible, CloseReason> {
        let runs = server.recording.runs.iter().enumerate();
        let (run, mut now) = (runs.max_by_key(|(_, run)| run.ticks).map_or(0, |(index, _)| index), Instant::now());
        let mut session = Self {
            playback: server.play(run)?,
            server,
            connection,
            loaded: LoadedMap::default(),
            run,
            controls: PlaybackControls { percent: 100, ..PlaybackControls::default() },
            goals: [1, 1],
            stage: Stage::Winding,
            ticks_due: 0.0,
            last_snapshot: (now, 0),
            last_status: now,
        };
        loop {
            std::thread::sleep(TURN);
            let before = std::mem::replace(&mut now, Instant::now());
            session.listen(now)?;
            match session.stage {
                Stage::Winding => session.wind(now)?,
                Stage::Loading => {}
                Stage::Watching => session.show(now, (now - before).min(IDLE_SNAPSHOT)),
            }
            if now - session.last_status > IDLE_SNAPSHOT && !session.connection.is_backed_up() {
                session.tell_status(now);
            }
        }
    }

    fn listen(&mut self, now: Instant) -> Result<(), CloseReason> {
        self.connection.wake();
        while let Received::Message(message) = self.connection.listen(now)? {
            match message {
                ClientMessage::Ready(ticket) if self.stage == Stage::Loading && self.loaded.has_ticket(ticket) => {
                    let mut frame = Vec::new();
                    self.playback.room.map().clients().admit_spectator(&mut frame);
                    self.connection.link.send(frame);
                    self.stage = Stage::Watching;
                }
                ClientMessage::Custom { json, .. } => {
                    self.controls = serde_json::from_str(&json).map_err(|_| DisconnectReason::Malformed)?;
                    self.controls.jump.map_or(Ok(()), |(run, tick)| self.jump(run, tick))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A room cannot be copied, so a jump backwards replays the run from its start.
    fn jump(&mut self, run: usize, tick: u64) -> Result<(), CloseReason> {
        let run_up = self.playback.room.map().def().level.ticks(RUN_UP_SECONDS) as u64;
        (self.goals, self.stage) = ([tick.saturating_sub(run_up).max(1), tick.max(run_up)], Stage::Winding);
        if run != self.run || self.goals[0] < self.playback.ticks {
            (self.playback, self.run) = (self.server.play(run)?, run);
        }
        Ok(())
    }

    fn wind(&mut self, now: Instant) -> Result<(), CloseReason> {
        while self.playback.ticks < self.goals[0] && self.playback.step() {
            if now.elapsed() > IDLE_SNAPSHOT {
                return Ok(());
            }
        }
        let (world, id) = (&self.server.world, &self.server.recording.runs[self.run].map);
        let map = &world.maps[world.find_map(id).ok_or(DisconnectReason::NoSuchMap)?];
        let is_same_map = self.loaded.is(map);
        self.stage = Stage::Loading;
        self.connection.send(&self.loaded.begin("", map, is_same_map));
        Ok(())
    }

    fn show(&mut self, now: Instant, elapsed: Duration) {
        if self.connection.is_backed_up() {
            return;
        }
        let level = Arc::clone(&self.playback.room.map().def().level);
        let percent = match self.playback.ticks {
            ticks if ticks >= self.server.recording.runs[self.run].ticks => 0,
            ticks if ticks < self.goals[1] => 100,
            _ => self.controls.percent.min(FASTEST_PERCENT),
        };
        self.ticks_due += elapsed.as_secs_f64() * f64::from(level.tick_rate) * f64::from(percent) / 100.0;
        let mut frame = Vec::new();
        loop {
            let (when, tick) = self.last_snapshot;
            if self.playback.ticks.abs_diff(tick) >= level.ticks_per_snapshot.into() || now - when > IDLE_SNAPSHOT {
                self.playback.room.map().clients().write_for_spectator(
                    Vec2::from(self.controls.spot),
                    percent,
                    &mut frame,
                );
                self.last_snapshot = (now, self.playback.ticks);
            }
            if self.ticks_due < 1.0 || now.elapsed() > IDLE_SNAPSHOT || !self.playback.step() {
                break;
            }
            self.ticks_due -= 1.0;
        }
        self.ticks_due %= 1.0;
        if !frame.is_empty() {
            self.connection.link.send(frame);
        }
    }

    fn tell_status(&mut self, now: Instant) {
        let (map, mut frame) = (self.playback.room.map(), Vec::new());
        let players = map.queries().entities().filter(|it| it.kind == map.def().player_kind);
        let players: Vec<_> = players.take(MOST_LISTED).map(|it| (it.name.to_string(), it.body.position)).collect();
        let runs: Vec<_> = self.server.recording.runs.iter().map(|run| (run.map.clone(), run.ticks)).collect();
        let (run, tick, rate) = (self.run, self.playback.ticks, map.def().level.tick_rate);
        append(&mut frame, &ServerMessage::UiEvent(ServerUiEvent::Replay { runs, run, tick, rate, players }.into()));
        self.last_status = now;
        self.connection.link.send(frame);
    }
}

impl ReplayServer {
    fn play(&self, run: usize) -> Result<Playback<'_>, DisconnectReason> {
        self.recording
            .runs
            .get(run)
            .and_then(|run| self.recording.play(run, &self.world))
            .ok_or(DisconnectReason::NoSuchMap)
    }
}
