//! The world, and all that happens to it in one run.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use holm_protocol::{ClientMessage, Deed, PartyRequest};
use holm_server::{Recorder, Recording, Reels, Replayed, Settings, Simulation};
use holm_sim::{Angle, Controls};
use holm_store::Store;
use holm_world::{Folder, World};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::actor::Actor;
use crate::judge::Judge;
use crate::network::Weather;

pub(crate) const TICK: f64 = 1.0 / 60.0;
pub(crate) const TOP_SPEED: f64 = 8.0;
pub(crate) const RADIUS: f64 = 0.3;
pub(crate) const HOME: DVec2 = DVec2::new(-3.0, -3.0);
/// The centre and size of each, in every map.
pub(crate) const WALLS: [(DVec2, DVec2); 3] = [
    (DVec2::new(0.0, 4.0), DVec2::new(8.0, 0.1)),
    (DVec2::new(4.0, 2.0), DVec2::new(0.1, 4.0)),
    (DVec2::new(3.0, -4.0), DVec2::new(2.0, 2.0)),
];
const PORTALS: [DVec2; 2] = [DVec2::new(-7.0, 0.0), DVec2::new(0.0, -8.0)];
const MAPS: [&str; 3] = ["field", "hall", "den"];
const NAMES: [&str; 8] = ["Ann", "Bob", "Cat", "Dev", "Eve", "Fay", "Gus", "Hal"];
const STORM_SECONDS: f64 = 25.0;
const CALM_SECONDS: f64 = 15.0;
/// Replaying doubles the time that a seed takes.
const SEEDS_PER_REPLAY: u64 = 8;
const WORLD: &str = "
    start = 'field'
    script = 'main.ts'
    party_size = 3
    kinds.player = { fields.gold = 0, movement = { speed = 4, run = 2, radius = 0.3 } }
    kinds.crab = { movement = { speed = 1, run = 1 }, wander = { every = 2 } }
    actions.summon = { key = 'f' }
    data.player = { gold = 0, earned = { list_of = 0 } }
    data.world.total = 0";
const SCRIPT: &str = "import { after, map, world } from 'holm';
    map.onJoin((player) => { player.fields.gold = player.data.gold; });
    map.onCommand('earn', (player, number) => {
        player.data.earned.push(Number(number));
        player.fields.gold = ++player.data.gold;
        world.update((data) => { data.total++; });
        player.toast(`earned ${number}`);
    });
    map.onCommand('give', (giver) => {
        const taker = map.players[Math.floor(Math.random() * map.players.length)];
        if (giver.data.gold === 0) return;
        giver.fields.gold = --giver.data.gold;
        taker.fields.gold = ++taker.data.gold;
    });
    map.onCommand('home', (player) => player.teleport([-3, -3]));
    map.onCommand('go', (player, to) => to !== map.id && player.travel(to));
    map.onAction('summon', () => { const crab = map.spawn('crab', [-5, 6]); after(3 * Math.random(), () => crab.remove()); });";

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
}

struct Storm {
    random: Pcg32,
    fault: Option<Fault>,
    world: Arc<World>,
    server: Simulation,
    tape: Option<(Recorder, Reels)>,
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
    let (server, tape) = start(&world, Store::in_memory().unwrap(), seed.is_multiple_of(SEEDS_PER_REPLAY), &mut random);
    let mut storm =
        Storm { random, fault, world, server, tape, actors, judge: Judge::default(), now: 0.0, tally: Tally::new() };
    storm.blow().map_err(|problem| format!("at {:.2} s, {problem}", storm.now))?;
    Ok(storm.tally)
}

fn world(fault: Option<Fault>) -> World {
    let script = match fault {
        Some(Fault::Haste) => format!("{SCRIPT} map.onJoin((player) => player.setMovement({{ speed: 4.2 }}));"),
        Some(Fault::Burial) => SCRIPT.replace("[-3, -3]", "[3, 1, -4]"),
        Some(Fault::Counterfeit) => SCRIPT.replace("--giver", "giver"),
        _ => SCRIPT.into(),
    };
    let mut files = BTreeMap::from([("world.toml".to_owned(), WORLD.to_owned()), ("main.ts".into(), script)]);
    for (index, more) in ["", "instances = 'when_full'\nmax_players = 2", "instances = 'per_party'"].iter().enumerate()
    {
        let mut map = format!(
            "{more}\nterrain.size = 24\nstart.radius = 2\nspawn = [{{ kind = 'crab', count = 3, around = [-5, 6], radius = 1 }}]\n"
        );
        for (centre, size) in WALLS {
            let [x, z, width, depth] = [centre.x, centre.y, size.x, size.y];
            map += &format!("[[box]]\nat = [{x}, {z}]\nsize = [{width}, 6, {depth}]\n");
        }
        for (step, place) in PORTALS.iter().enumerate() {
            map += &format!("[[portal]]\nto = '{}'\naround = {place}\n", MAPS[(index + step + 1) % MAPS.len()]);
        }
        files.insert(format!("maps/{}.toml", MAPS[index]), map);
    }
    let folder = Folder::Memory(files.into_iter().map(|(path, text)| (path, text.leak().as_bytes())).collect());
    World::load(&folder).unwrap_or_else(|problems| panic!("{problems}"))
}

fn weather(random: &mut Pcg32) -> Weather {
    let mut mostly_small = |most: f64| most * random.random::<f64>().powi(2);
    Weather { delay: mostly_small(0.25), jitter: mostly_small(0.2), loss: mostly_small(0.4) }
}

fn start(
    world: &Arc<World>,
    store: Store,
    is_recorded: bool,
    random: &mut Pcg32,
) -> (Simulation, Option<(Recorder, Reels)>) {
    let tape = is_recorded.then(Recorder::new);
    let settings = Settings {
        seed: random.random(),
        fixed_date_ms: Some(0.0),
        recorder: tape.as_ref().map(|(recorder, _)| recorder.clone()),
        ..Settings::default()
    };
    (Simulation::with_store(Arc::clone(world), settings, store).unwrap(), tape)
}

impl Storm {
    fn blow(&mut self) -> Result<(), String> {
        while self.now < STORM_SECONDS {
            (0..self.actors.len()).for_each(|index| self.play(index));
            self.disturb()?;
            self.tick()?;
        }
        self.server.is_store_stalled = false;
        for actor in &mut self.actors {
            (actor.clock_rate, actor.weather) = (1.0, Weather { delay: 0.03, jitter: 0.01, loss: 0.02 });
        }
        while self.now < STORM_SECONDS + CALM_SECONDS {
            self.actors.iter_mut().for_each(|it| *it.client.controls() = it.client.controls().released());
            self.tick()?;
        }
        Judge::watch_progress(&mut self.server, &self.actors)?;
        Judge::settle(&mut self.server, &mut self.actors)?;
        self.tally.insert("earnings shown", self.actors.iter().map(|actor| actor.shown.len() as u64).sum());
        self.tally.insert("trace", self.judge.trace);
        self.verify_recording()
    }

    fn tick(&mut self) -> Result<(), String> {
        self.now += TICK;
        self.server.tick().unwrap();
        for actor in &mut self.actors {
            let has_returned = actor.connect_if_due(self.now, &mut self.server, self.fault, &mut self.random);
            *self.tally.entry("reconnects").or_default() += u64::from(has_returned);
            actor.pump(self.now, &self.world, self.fault, &mut self.random, &mut self.tally)?;
        }
        if self.random.random_ratio(1, 10) {
            Judge::watch_progress(&mut self.server, &self.actors)?;
        }
        self.judge.watch_bodies(&self.server)
    }

    fn play(&mut self, index: usize) {
        let (random, friend) = (&mut self.random, self.actors[(index + 1) % self.actors.len()].party_code.clone());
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
            55..63 => {
                *claimed += 1;
                (0..1 + u8::from(self.fault == Some(Fault::Echo)))
                    .for_each(|_| client.send(&say(format!("/earn {claimed}"))));
            }
            63..67 => client.send(&say("/give".into())),
            67..69 => client.send(&say("/home".into())),
            69 => client.send(&say(format!("/go {}", MAPS[random.random_range(0..MAPS.len())]))),
            70 => client.send(&ClientMessage::Party(PartyRequest::Join(friend))),
            71 => client.send(&ClientMessage::Party(PartyRequest::Leave)),
            72..76 => client.act(Deed::Action(0), Angle(0), Angle(0)),
            _ => {}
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
            (12..15, Some(link)) => link.wire.cut(),
            (15..17, Some(link)) => link.wire.close(),
            (17..20, _) => actor.abandon_link(later, tally),
            (20..22, _) => {
                actor.abandon_link(self.now, tally);
                actor.open_another_tab();
            }
            (22..26, _) => actor.frozen_until = later,
            (26..32, _) => actor.weather = weather(random),
            (32..38, _) => actor.clock_rate = [0.9, 0.99, 1.01, 1.1, 1.5][random.random_range(0..5)],
            (38..44, _) => self.server.is_store_stalled ^= true,
            (44..46, _) => {
                *tally.entry("panics").or_default() += 1;
                self.server.plant_panic(MAPS[random.random_range(0..MAPS.len())]);
            }
            (46, _) => return self.crash(),
            _ => {}
        }
        Ok(())
    }

    fn crash(&mut self) -> Result<(), String> {
        *self.tally.entry("crashes").or_default() += 1;
        let is_recorded = self.tape.is_some();
        self.verify_recording()?;
        let store =
            if self.fault == Some(Fault::Amnesia) { Store::in_memory() } else { self.server.store_after_a_crash() };
        (self.server, self.tape) = start(&self.world, store.unwrap(), is_recorded, &mut self.random);
        Ok(())
    }

    fn verify_recording(&mut self) -> Result<(), String> {
        let (Some((recorder, reels)), mut file) = (self.tape.take(), Vec::new()) else { return Ok(()) };
        recorder.finish();
        Reels::write_head(BTreeMap::new(), &mut file).and_then(|()| reels.write(&mut file)).unwrap();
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
