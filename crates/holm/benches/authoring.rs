//! What an event handler costs, and how loading grows with a world. Run with `cargo bench`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Instant;

use holm_script::{JoiningPlayer, Output, Room, Setting};
use holm_world::{CLOCKS, Folder, World};

const PLAYERS: usize = 1000;
const ROUNDS: usize = 51;

type Files = BTreeMap<String, Vec<u8>>;

fn main() {
    for (what, body) in [
        ("nothing", ""),
        ("a variable", "count++"),
        ("a field", "player.fields.score++"),
        ("saved data", "player.data.visits++"),
    ] {
        println!("a handler that changes {what}: {:.2} µs", handler_microseconds(body));
    }
    println!("the bundled world loads in {:.1} ms", load_milliseconds(&isles()));
    let one = load_milliseconds(&meadow_alone());
    println!("its meadow alone: {one:.1} ms");
    for (what, files) in [
        ("ten maps, each with its own models", ten_maps()),
        ("one map with ten times the ground and props", one_large_map()),
    ] {
        let milliseconds = load_milliseconds(&files);
        println!("{what}: {milliseconds:.1} ms, {:.1} times as long", milliseconds / one);
    }
}

/// Each player is teleported into an area, and a tick is timed with and without a script, to the end of its outputs.
fn handler_microseconds(body: &str) -> f64 {
    let script =
        format!("import {{ map }} from 'holm'; let count = 0; map.area('pond').onEnter((player) => {{ {body} }});");
    let world = "script = 'main.ts'\nkinds.player.fields.score = 0\ndata.player.visits = 0";
    let map = "terrain.size = 100\narea = [{ name = 'pond', around = [20, 0] }]";
    let files = [("world.toml", world), ("maps/a.toml", map), ("main.ts", script.leak())];
    let map = World::load(&Folder::Memory(files.map(|(path, text)| (path.into(), text.as_bytes())).into()))
        .unwrap()
        .maps
        .remove(0);
    let [with, without] = [map.script.as_ref(), None].map(|script| {
        let mut room = Room::new(map.def.clone(), script, &Setting { clocks: Some(CLOCKS), ..Setting::default() });
        let join = |number: usize| {
            room.join(JoiningPlayer { account: number.to_string(), ..JoiningPlayer::default() }).unwrap()
        };
        let players: Vec<_> = (0..PLAYERS).map(join).collect();
        median(|| {
            let [_, seconds] = [0.0, 20.0].map(|x| {
                for player in &players {
                    room.map().entity_mut(*player).unwrap().teleport([x, 0.0, 0.0].into()).unwrap();
                }
                let began = Instant::now();
                room.step();
                room.take_changes();
                assert!(!room.take_outputs().iter().any(|output| matches!(output, Output::Failure(_))));
                began.elapsed().as_secs_f64()
            });
            seconds
        })
    });
    (with - without) * 1e6 / PLAYERS as f64
}

fn load_milliseconds(files: &Files) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), bytes).unwrap();
    }
    median(|| {
        let began = Instant::now();
        World::load(&Folder::Disk(folder.path().into())).unwrap();
        began.elapsed().as_secs_f64() * 1e3
    })
}

fn median(mut measure: impl FnMut() -> f64) -> f64 {
    let mut samples: Vec<f64> = (0..ROUNDS).map(|_| measure()).collect();
    samples.sort_by(f64::total_cmp);
    samples[ROUNDS / 2]
}

fn isles() -> Files {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../worlds/isles");
    let (mut paths, mut files) = (vec![root.clone()], Files::new());
    while let Some(path) = paths.pop() {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        match path.read_dir() {
            Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => _ = files.insert(name, fs::read(path).unwrap()),
        }
    }
    files
}

fn meadow_alone() -> Files {
    let mut files = isles();
    let map = meadow(&files).replace("to = \"street\"", "to = \"meadow\"").replace("script = ", "# ");
    let world = "start = 'meadow'
        kinds = { player.model = 'models/islander.glb', rabbit.model = 'models/rabbit.glb' }
        sounds = { breeze = 'sounds/breeze.wav', birds = 'sounds/birds.wav', portal = 'sounds/portal.wav' }";
    files.retain(|path, _| ["models/", "sounds/", "terrain/"].iter().any(|folder| path.starts_with(folder)));
    files.extend([("world.toml".into(), world.into()), ("maps/meadow.toml".into(), map.into())]);
    files
}

fn meadow(files: &Files) -> String {
    String::from_utf8(files["maps/meadow.toml"].clone()).unwrap()
}

fn ten_maps() -> Files {
    let mut files = meadow_alone();
    for copy in 1..10 {
        let map = meadow(&files)
            .replace("\"models/", &format!("\"{copy}/models/"))
            .replace("\"terrain/", &format!("\"{copy}/terrain/"));
        files.insert(format!("maps/meadow{copy}.toml"), map.into());
        files.extend(meadow_alone().into_iter().map(|(path, bytes)| (format!("{copy}/{path}"), bytes)));
    }
    files
}

fn one_large_map() -> Files {
    let mut files = meadow_alone();
    let picture = image::load_from_memory(&files["terrain/meadow.png"]).unwrap();
    let side = (f64::from(picture.width()) * 10f64.sqrt()) as u32;
    let mut larger = std::io::Cursor::new(Vec::new());
    picture
        .resize_exact(side, side, image::imageops::FilterType::Triangle)
        .write_to(&mut larger, image::ImageFormat::Png)
        .unwrap();
    let tenfold = |line: &str| if line.starts_with("count = ") { format!("{line}0\n") } else { format!("{line}\n") };
    let map: String = meadow(&files).replace("[1000, 1000]", "[3162, 3162]").lines().map(tenfold).collect();
    files.extend([("terrain/meadow.png".into(), larger.into_inner()), ("maps/meadow.toml".into(), map.into())]);
    files
}
