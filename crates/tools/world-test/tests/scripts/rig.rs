use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use holm_client::Event;
use holm_protocol::{ClientMessage, Hello};
use holm_server::{Settings, Simulation};
use holm_world::{Folder, Problems, Tests, World};
use holm_world_test::{Outcome, TestClient, TestRun};

const WORLD: &str = r#"
start = "field"
script = "main.ts"
party_size = 3
kinds.player = { model = "islander.glb", health = 100, fields = { team = "", gold = { default = 0, audience = "owner" } } }
kinds.crab = { health = 10, prompt = "Poke", fields = { secret = { default = 7, audience = "party" } } }
kinds.coin = { floats = true, touch = true, height = 0.5 }
items.crown = { model = "crown.glb", bone = "head" }
actions.zap = { key = "f" }
actions.dig = { key = "g", cooldown = 0 }
effects.puff = {}
messages.order = { dish = "", sides = { list_of = 0 } }
data.player = { gold = 0, name = "", bag = { table_of = { count = 0, tags = { list_of = "" } } }, marks = [3, 1, 2] }
data.party.wins = 0
data.map.visits = 0
data.world = { stock = 3, count = 0 }
collections.homes = { owner = "", level = 1, things = { list_of = 0 } }
leaderboards.laps = {}
"#;
pub(crate) const FIELD: &str = r#"
terrain = { size = 200 }
start = { radius = 0, yaw = 0 }
area = [{ name = "pond", around = [0, 10], radius = 2 }]
portal = [{ to = "hall", around = [-10, 0], name = "door" }]
"#;
const HALL: &str =
    "open = true\nterrain = { size = 60 }\nportal = [{ to = 'field', arrive = 'door', around = [0, 8] }]\n";
/// Each is one line, so that a script's own lines keep their numbers.
const SCRIPT_HEAD: &str = "import { after, every, map, vec, wait, world } from 'holm'; ";
const TEST_HEAD: &str = "import { expect, test } from 'holm/test'; ";

/// Two maps that both run `script`. Other files replace or add to the usual ones.
pub(crate) fn folder(script: &str, files: &[(&str, &str)]) -> Folder {
    let script = format!("{SCRIPT_HEAD}{script}");
    let usual = [("world.toml", WORLD), ("maps/field.toml", FIELD), ("maps/hall.toml", HALL), ("main.ts", &script)];
    let texts = usual.iter().chain(files).map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()));
    let models = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../worlds/starter/models");
    let models = ["islander.glb", "crown.glb"].map(|name| (name.to_owned(), std::fs::read(models.join(name)).unwrap()));
    Folder::Memory(texts.chain(models).map(|(path, bytes)| (path, &*bytes.leak())).collect::<BTreeMap<_, _>>())
}

pub(crate) fn changed_world(from: &str, to: &str) -> String {
    assert!(WORLD.contains(from));
    WORLD.replace(from, to)
}

pub(crate) fn try_load(script: &str, files: &[(&str, &str)]) -> Result<World, Problems> {
    World::load(&folder(script, files))
}

pub(crate) fn load(script: &str, files: &[(&str, &str)]) -> World {
    try_load(script, files).unwrap_or_else(|problems| panic!("{problems}"))
}

/// `body` is that of a test, in which Ann has joined.
pub(crate) fn outcome(script: &str, files: &[(&str, &str)], body: &str, seed: u64) -> Outcome {
    let test = format!("{TEST_HEAD}test('it', async (world) => {{ const ann = await world.join('Ann'); {body} }});");
    let folder = folder(script, &[files, &[("it.test.ts", &test)]].concat());
    let (world, tests) = (load(script, files), Tests::load(&folder).unwrap_or_else(|problems| panic!("{problems}")));
    TestRun::new(&Arc::new(world), &tests, "it.test.ts", seed).unwrap().run(0)
}

/// Returns what was logged.
#[track_caller]
pub(crate) fn play(script: &str, files: &[(&str, &str)], body: &str) -> Vec<String> {
    let Outcome { problem, log, .. } = outcome(script, files, body, 1);
    assert!(problem.is_none(), "{}\n{log:#?}", problem.unwrap());
    log
}

/// For what a world's own tests cannot do: outlive a failure, or reload.
pub(crate) struct Bench {
    pub(crate) server: Simulation,
    pub(crate) players: Vec<(TestClient, Vec<Event>)>,
}

impl Bench {
    pub(crate) fn new(world: World) -> Self {
        Self::with_settings(world, Settings::default())
    }

    pub(crate) fn with_settings(world: World, settings: Settings) -> Self {
        let settings =
            Settings { is_dev: true, seed: 1, fixed_date_ms: settings.fixed_date_ms.or(Some(0.0)), ..settings };
        Self { server: Simulation::new(world.into(), settings).unwrap(), players: Vec::new() }
    }

    pub(crate) fn connect(&mut self, name: &str, map: Option<&str>, round_trip: f64) {
        let hello = Hello { name: name.into(), map: map.map(Into::into), ..Hello::default() };
        self.players.push((TestClient::new(self.server.connect(), hello, round_trip), Vec::new()));
    }

    pub(crate) fn with_ann(script: &str) -> Self {
        let mut bench = Self::new(load(script, &[]));
        bench.connect("Ann", None, 0.05);
        bench.run(1.0);
        bench
    }

    pub(crate) fn tick(&mut self) {
        self.server.tick().unwrap();
        let (world, now) = (self.server.world(), self.server.seconds());
        for (test_client, events) in &mut self.players {
            events.extend(test_client.pump(&world, now).unwrap());
        }
    }

    pub(crate) fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds * 60.0) as usize {
            self.tick();
        }
    }

    /// As the first player, leaving time for the answer and for the next line.
    pub(crate) fn say(&mut self, text: &str) {
        self.players[0].0.client.send(&ClientMessage::Chat(text.into()));
        self.run(1.0);
    }

    pub(crate) fn failures(&self) -> Vec<String> {
        self.server.take_failures().iter().map(ToString::to_string).collect()
    }

    pub(crate) fn data(&mut self, name: &str) -> serde_json::Value {
        self.server.player_records(name)[0].data.parse().unwrap_or_default()
    }
}
