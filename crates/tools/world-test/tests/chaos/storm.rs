//! All that happens in one run.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use glam::Vec3Swizzles;
use holm_protocol::{ActKind, ClientMessage, PartyRequest};
use holm_server::{Recorder, Recording, RecordingQueue, Replayed, Settings, Simulation};
use holm_sim::{Angle, Controls};
use holm_store::Store;
use holm_world::World;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::actor::Actor;
use crate::judge::{Judge, demand};
use crate::ledger::Ledger;
use crate::network::Weather;
use crate::servers::Servers;
use crate::world::{MAPS, PORTALS, WALLS, burning_lines, world};

pub(crate) const TICK: f64 = 1.0 / 60.0;
const NAMES: [&str; 8] = ["Ann", "Bob", "Cat", "Dev", "Eve", "Fay", "Gus", "Hal"];
const STORM_SECONDS: f64 = 25.0;
const CALM_SECONDS: f64 = 20.0;
/// Into the calm, when every guest goes home.
const PARTING_SECONDS: f64 = 15.0;
/// One seed in this many is played against a cluster.
const SEEDS_PER_CLUSTER: u64 = 3;
/// Replaying doubles the time that a seed takes.
const SEEDS_PER_REPLAY: u64 = 8;
/// Low, so that handlers are stopped often, and cheaply.
const HANDLER_STEPS: u64 = 40_000;
/// The failures that `economy.ts` has on purpose.
const EXPECTED_FAILURES: [&str; 2] = ["unlucky", "stopped, because it ran for too long"];

/// How often each thing happened.
pub(crate) type Tally = BTreeMap<&'static str, u64>;

/// Each breaks one rule, to show that its check can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    NewTokens,
    Haste,
    Burial,
    Amnesia,
    Echo,
    Counterfeit,
    LostSnapshots,
    OtherWorld,
    Wiped,
    PartyLost,
    DebitThenStock,
    SharedUndo,
    Alias,
    EndlessAsk,
    SlowList,
    NoTickBudget,
    FatalLaunch,
    UnsavedStop,
    TimeZone,
}

struct Storm {
    random: Pcg32,
    fault: Option<Fault>,
    world: Arc<World>,
    servers: Servers,
    is_at_instance_limit: bool,
    /// The prizes that a single server's handlers have given and ended well, each with when it must have been saved.
    prizes: Vec<(f64, String, u64)>,
    tape: Option<(Recorder, RecordingQueue)>,
    actors: Vec<Actor>,
    judge: Judge,
    now: f64,
    tally: Tally,
}

pub(crate) fn run(seed: u64, fault: Option<Fault>) -> Result<Tally, String> {
    let (mut random, world) = (Pcg32::seed_from_u64(seed), Arc::new(world(fault)));
    let actors = NAMES[..random.random_range(3..=NAMES.len())]
        .iter()
        .map(|name| Actor::new(name, weather(&mut random)))
        .collect();
    let tape = seed.is_multiple_of(SEEDS_PER_REPLAY).then(Recorder::new);
    let servers = match seed % SEEDS_PER_CLUSTER {
        1 => Servers::cluster(random.random_range(2..=3)),
        _ => Servers::One(Simulation::new(Arc::clone(&world), settings(&tape, &mut random)).unwrap().into()),
    };
    let (judge, tally, prizes) = Default::default();
    let mut storm = Storm {
        random,
        fault,
        world,
        servers,
        is_at_instance_limit: false,
        prizes,
        tape,
        actors,
        judge,
        now: 0.0,
        tally,
    };
    storm.blow().map_err(|problem| format!("at {:.2} s, {problem}", storm.now))?;
    Ok(storm.tally)
}

fn weather(random: &mut Pcg32) -> Weather {
    let mut mostly_small = |most: f64| most * random.random::<f64>().powi(2);
    Weather { delay: mostly_small(0.25), jitter: mostly_small(0.2), loss: mostly_small(0.4) }
}

fn settings(tape: &Option<(Recorder, RecordingQueue)>, random: &mut Pcg32) -> Settings {
    Settings {
        seed: random.random(),
        fixed_date_ms: Some(0.0),
        handler_steps: Some(HANDLER_STEPS),
        recorder: tape.as_ref().map(|(recorder, _)| recorder.clone()),
        ..Settings::default()
    }
}

impl Storm {
    fn blow(&mut self) -> Result<(), String> {
        while self.now < STORM_SECONDS {
            for index in 0..self.actors.len() {
                self.play(index);
            }
            self.disturb()?;
            self.tick()?;
        }
        for server in self.servers.all() {
            server.is_store_stalled = false;
            server.set_at_instance_limit(false);
        }
        if let Servers::Cluster(nodes) = &mut self.servers {
            nodes.end_faults();
        }
        for actor in &mut self.actors {
            (actor.clock_rate, actor.weather) = (1.0, Weather { delay: 0.03, jitter: 0.01, loss: 0.02 });
        }
        while self.now < STORM_SECONDS + CALM_SECONDS {
            let is_parting = (0.0..TICK).contains(&(self.now - STORM_SECONDS - PARTING_SECONDS));
            for actor in &mut self.actors {
                *actor.client.controls() = actor.client.controls().released();
                if is_parting {
                    actor.client.send(&ClientMessage::Party(PartyRequest::Leave));
                }
            }
            self.tick()?;
        }
        let ledger = self.check_ledger()?;
        Judge::settle(&mut self.servers, &mut self.actors, &ledger)?;
        self.tally.insert("earnings shown", self.actors.iter().map(|actor| actor.shown.len() as u64).sum());
        self.tally.insert("trace", self.judge.trace);
        self.verify_recording()
    }

    fn tick(&mut self) -> Result<(), String> {
        self.now += TICK;
        match &mut self.servers {
            Servers::One(server) => server.tick().unwrap(),
            Servers::Cluster(nodes) => nodes.tick(self.now, &self.world, || settings(&self.tape, &mut self.random)),
        }
        for actor in &mut self.actors {
            let has_returned = actor.connect_if_due(self.now, &mut self.servers, self.fault, &mut self.random);
            *self.tally.entry("reconnects").or_default() += u64::from(has_returned);
            actor.pump(self.now, &self.world, self.fault, &mut self.random, &mut self.tally)?;
        }
        self.read_reports()?;
        if self.random.random_ratio(1, 120) {
            self.check_ledger()?;
        }
        self.judge.watch_bodies(&mut self.servers)
    }

    fn read_reports(&mut self) -> Result<(), String> {
        let is_single = matches!(self.servers, Servers::One(_));
        for server in self.servers.all() {
            for failure in server.take_failures() {
                let is_burning = failure.places.iter().any(|(_, line, _)| burning_lines().contains(line));
                let is_expected = EXPECTED_FAILURES.iter().any(|text| failure.message.contains(text));
                demand!(is_expected && (is_burning || !failure.has_run_away), "a handler has failed: {failure}");
                *self.tally.entry(if is_burning { "stopped handlers" } else { "failed handlers" }).or_default() += 1;
            }
            for line in server.take_log() {
                let ["prize", name, number] = line.split(' ').collect::<Vec<_>>()[..] else { return Err(line) };
                if is_single {
                    self.prizes.push((self.now + 0.5, name.into(), number.parse().unwrap()));
                }
            }
            if server.is_store_stalled {
                self.prizes.clear();
            }
        }
        Ok(())
    }

    fn check_ledger(&mut self) -> Result<Ledger, String> {
        let ledger = Ledger::check(&self.servers.committed(), &self.world, &self.actors)?;
        for (_, name, number) in self.prizes.extract_if(.., |(due, ..)| *due <= self.now) {
            let is_kept = ledger.players.get(&name).is_some_and(|own| own.prizes.contains(&number));
            demand!(is_kept, "{name}'s prize {number} was undone by another's failure");
        }
        *self.tally.entry("ledger checks").or_default() += 1;
        Ok(ledger)
    }

    fn play(&mut self, index: usize) {
        let Actor { party_code, account, .. } = &self.actors[self.random.random_range(0..self.actors.len())];
        let (random, friend, account) = (&mut self.random, party_code.clone(), *account);
        let Actor { client, claimed, link, .. } = &mut self.actors[index];
        let Some(spot) = client.play().filter(|_| link.is_some()).map(|play| play.me().position.xz()) else { return };
        let say = |line: String| ClientMessage::Chat(line);
        match random.random_range(0..1000) {
            0..40 => {
                let (controls, mut key) = (*client.controls(), || random.random_range(-1..=1) * Controls::FULL);
                let (forward, right, jumps) = (key(), key(), controls.jumps.wrapping_add(u8::from(key() > 0)));
                *client.controls() =
                    Controls { forward, right, jumps, yaw: Angle(random.random()), run: random.random(), ..controls };
            }
            40..55 => {
                let way = ([PORTALS[0], PORTALS[1], WALLS[1].0][random.random_range(0..3)] - spot).as_vec2();
                let (yaw, controls) = (Angle::facing(way.x, way.y), *client.controls());
                *client.controls() = Controls { forward: Controls::FULL, right: 0, run: true, yaw, ..controls };
            }
            55..67 => {
                *claimed += 1;
                let number = *claimed;
                let line = match random.random_range(0..100) {
                    0..30 => format!("/earn {number}"),
                    30..35 => "/give".into(),
                    35..43 => format!("/gift {account}"),
                    43..47 => "/restock".into(),
                    47..56 => format!("/buy {number}"),
                    56..65 => format!("/share {}", [1, 1, -1][random.random_range(0..3)]),
                    65..72 => format!("/store {}", [1, 1, -1][random.random_range(0..3)]),
                    72..77 => "/board".into(),
                    77..83 => "/burn".into(),
                    83..93 => format!("/prize {number}"),
                    93..96 => format!("/tag {number}"),
                    96..99 => "/talk".into(),
                    _ => ["/sort", "/sort", "/sort", "/swarm"][random.random_range(0..4)].into(),
                };
                for _ in 0..1 + u8::from(self.fault == Some(Fault::Echo)) {
                    client.send(&say(line.clone()));
                }
            }
            67 => client.send(&say("/home".into())),
            69 => client.send(&say(format!("/go {}", MAPS[random.random_range(0..MAPS.len())]))),
            70 => client.send(&ClientMessage::Party(PartyRequest::Join(friend))),
            71 => client.send(&ClientMessage::Party(PartyRequest::Leave)),
            72..76 => client.act(ActKind::Action(0), Angle(0), Angle(0)),
            _ => {}
        }
    }

    /// Everyone asks for the same thing in the same tick, wherever they are.
    fn stampede(&mut self) {
        let what = self.random.random_range(0..5);
        let accounts: Vec<u64> = self.actors.iter().map(|actor| actor.account).collect();
        for (index, actor) in self.actors.iter_mut().enumerate().filter(|(_, it)| it.client.play().is_some()) {
            actor.claimed += 1;
            let line = match what {
                0 => format!("/gift {}", accounts[(index ^ 1) % accounts.len()]),
                1 => "/share -1".into(),
                2 => format!("/prize {}", actor.claimed),
                _ => format!("/buy {}", actor.claimed),
            };
            if let Some(link) = actor.link.as_ref().filter(|link| !link.has_datagrams && link.is_placed) {
                link.pipe.send(holm_protocol::encode(&ClientMessage::Chat(line)));
                *self.tally.entry("races").or_default() += 1;
            }
        }
    }

    fn disturb(&mut self) -> Result<(), String> {
        let (random, tally) = (&mut self.random, &mut self.tally);
        let (later, index) =
            (self.now + 5.0 * random.random::<f64>().powi(3), random.random_range(0..self.actors.len()));
        let actor = &mut self.actors[index];
        match (random.random_range(0..1500), &mut actor.link) {
            (0..6, Some(link)) => link.up.stalled_until = later,
            (6..12, Some(link)) => link.down.stalled_until = later,
            (12..15, Some(link)) => link.pipe.cut(),
            (15..17, Some(link)) => link.pipe.close(),
            (17..20, _) => actor.abandon_link(later, tally),
            (20..22, _) => {
                actor.abandon_link(self.now, tally);
                actor.open_another_tab();
            }
            (22..26, _) => actor.frozen_until = later,
            (26..32, _) => actor.weather = weather(random),
            (32..38, _) => actor.clock_rate = [0.9, 0.99, 1.01, 1.1, 1.5][random.random_range(0..5)],
            (38..44, _) => {
                if let Some(server) = self.servers.any(random) {
                    server.is_store_stalled = !server.is_store_stalled && random.random();
                }
            }
            (44..46, _) => {
                *tally.entry("panics").or_default() += 1;
                self.prizes.clear();
                if let Some(server) = self.servers.any(random) {
                    server.plant_panic(MAPS[random.random_range(0..MAPS.len())]);
                }
            }
            (46, _) => return self.restart(true),
            (47, _) if random.random() => return self.restart(false),
            (48..52, _) => return self.reach_instance_limit(),
            (52..62, _) => self.stampede(),
            (62..68, _) => {
                if let Servers::Cluster(nodes) = &mut self.servers {
                    nodes.disturb(self.now, random, tally);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// While it lasts, those who are in a map already must be able to stay there.
    fn reach_instance_limit(&mut self) -> Result<(), String> {
        self.is_at_instance_limit = !self.is_at_instance_limit && self.random.random();
        let Servers::One(server) = &mut self.servers else { return Ok(()) };
        server.set_at_instance_limit(self.is_at_instance_limit);
        if self.is_at_instance_limit && self.fault == Some(Fault::FatalLaunch) {
            server.stop().unwrap();
        }
        Ok(())
    }

    fn restart(&mut self, is_crash: bool) -> Result<(), String> {
        *self.tally.entry(if is_crash { "crashes" } else { "stops" }).or_default() += 1;
        self.prizes.clear();
        let server = match &mut self.servers {
            Servers::One(server) => server,
            Servers::Cluster(nodes) => {
                nodes.kill_one(self.now, &mut self.random);
                return Ok(());
            }
        };
        let inside: Vec<_> = NAMES.iter().filter(|name| !is_crash && !server.player_records(name).is_empty()).collect();
        if !is_crash && self.fault != Some(Fault::UnsavedStop) {
            server.stop().unwrap();
            for actor in &mut self.actors {
                actor.abandon_link(self.now, &mut self.tally);
            }
        }
        let (ledger, is_recorded) = (self.check_ledger()?, self.tape.is_some());
        for name in inside {
            demand!(ledger.players.get(*name).is_some_and(|own| !own.is_inside), "{name}'s leaving was not saved");
        }
        self.verify_recording()?;
        self.tape = is_recorded.then(Recorder::new);
        let store =
            if self.fault == Some(Fault::Amnesia) { Store::in_memory().unwrap() } else { self.servers.committed() };
        let server = Simulation::with_store(Arc::clone(&self.world), settings(&self.tape, &mut self.random), store);
        self.servers = Servers::One(server.unwrap().into());
        Ok(())
    }

    fn verify_recording(&mut self) -> Result<(), String> {
        let (Some((recorder, queue)), mut file) = (self.tape.take(), Vec::new()) else { return Ok(()) };
        recorder.finish();
        RecordingQueue::write_head(BTreeMap::new(), &mut file).and_then(|()| queue.write(&mut file)).unwrap();
        let recording = Recording::open(Cursor::new(file)).unwrap();
        let other = (self.fault == Some(Fault::OtherWorld)).then(|| world(Some(Fault::Counterfeit)));
        for run in &recording.runs {
            match recording.verify(run, other.as_ref().unwrap_or(&self.world)) {
                Replayed::Identical(checks) => *self.tally.entry("replay checks").or_default() += checks as u64,
                replayed => return Err(format!("the replay of {}: {replayed:?}", run.map)),
            }
        }
        Ok(())
    }
}
