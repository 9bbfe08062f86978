mod games;
mod levels;
mod looks;
mod models;
mod solids;
mod translations;

use std::fs;
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3};
use holm_protocol::{Level, LevelData, decode};
use holm_sim::{Movement, Stepper};
use holm_world::{Folder, Problem, World};
use rand::{RngExt, SeedableRng};
use serde_json::Value;

const FLAT: &str = "terrain = { size = [100, 100] }\n";

fn isles() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../worlds/isles")
}

/// A world with a rabbit, a wall, and a 3 × 2 heightmap in 8 and in 16 bits.
fn folder(world: impl AsRef<[u8]>, map: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in &["maps", "models"] {
        fs::create_dir(path(name)).unwrap();
    }
    fs::write(path("world.toml"), world).unwrap();
    fs::write(path("maps/meadow.toml"), map).unwrap();
    fs::copy(isles().join("models/rabbit.glb"), path("models/rabbit.glb")).unwrap();
    fs::copy(isles().join("models/wall.glb"), path("models/Ме\u{438}\u{306} wall.glb")).unwrap();
    image::GrayImage::from_raw(3, 2, vec![0, 51, 255, 0, 0, 0]).unwrap().save(path("maps/hills.png")).unwrap();
    image::ImageBuffer::<image::Luma<u16>, _>::from_raw(3, 2, vec![0, 1, 65_535, 0, 0, 0])
        .unwrap()
        .save(path("fine.png"))
        .unwrap();
    folder
}

fn load(world: impl AsRef<[u8]>, map: impl AsRef<[u8]>) -> Result<World, Vec<Problem>> {
    World::load(&Folder::Disk(folder(world, map).path().into())).map_err(|problems| problems.0)
}

fn scene(world: &World) -> Value {
    serde_json::from_slice(&world.assets[&world.maps[0].scene_url].bytes).unwrap()
}

#[test]
fn the_bundled_world_has_its_meadow_and_ten_shy_rabbits() {
    let world = World::load(&Folder::Disk(isles())).unwrap();
    let (map, kinds) = (&world.maps[world.start], &scene(&world)["kinds"]);
    let spawn = &map.def.spawns[0];
    let rabbit = &map.def.kinds[usize::from(spawn.kind)];
    assert_eq!(
        (spawn.count, rabbit.behaviour.wander.unwrap().every, rabbit.behaviour.flee.unwrap().within),
        (10, 3.0, 50.0)
    );
    let clips: Vec<_> = (0..5).map(|gait| kinds[0]["model"]["clips"][gait]["name"].as_str().unwrap()).collect();
    assert_eq!(clips, ["Idle", "Walk", "Run", "Jump", "Fall"]);
    let served = Level::new(&decode::<LevelData>(&world.assets[&map.level_url].bytes).unwrap()).unwrap();
    assert_eq!(served.space.half_size(), DVec2::splat(500.0));
    assert!(served.space.terrain() == map.def.level.space.terrain());
}

#[test]
fn heightmaps_may_be_8_or_16_bit_and_not_square() {
    for (file, middle) in [("hills.png", 13_107.0), ("fine.png", 1.0)] {
        let world =
            load("", format!("terrain = {{ heightmap = '{file}', size = [200, 50], height = [0, 6553.5] }}")).unwrap();
        let height = |x| world.maps[0].def.level.space.terrain().unwrap().at(DVec2::new(x, -25.0)).height * 10.0;
        assert!((height(0.0) - middle).abs() < 0.01 && (height(100.0) - 65_535.0).abs() < 0.1, "{file}");
    }
}

#[test]
fn a_preset_can_be_named_or_changed() {
    let movement =
        |text| load(format!("kinds.player.movement = {text}"), FLAT).unwrap().maps[0].def.level.kinds[0].movement;
    assert_eq!(movement("'momentum'"), Movement::MOMENTUM);
    let speed = holm_sim::Directions { back: 1.0, ..Movement::MOMENTUM.speed };
    assert_eq!(
        movement("{ preset = 'momentum', speed.back = 1, jump = 0 }"),
        Movement { speed, jump: 0.0, ..Movement::MOMENTUM }
    );
}

#[test]
fn props_collide_by_their_collider_nodes_and_scale_by_height() {
    let map = "[[prop]]\nmodel = 'models/Мей wall.glb'\nat = [10, 0]\nyaw = 90\nheight = 17\n[[box]]\nat = [-10, 0]\nsize = 2\nvisible = false";
    let world = load("", format!("{FLAT}{map}")).unwrap();
    let has_room =
        |x, y, z| Stepper::default().has_room(&world.maps[0].def.level.space, &Movement::CRISP, DVec3::new(x, y, z));
    // The wall is 4 m long and about 1.7 m high, so it now ends near 20 m.
    let blocked: Vec<_> = (10..60).map(|step| f64::from(step) / 2.0).filter(|z| !has_room(10.0, 5.0, *z)).collect();
    assert!(!blocked.is_empty() && blocked.iter().all(|z| (18.0..22.0).contains(z)), "{blocked:?}");
    assert!(!has_room(-10.0, 0.0, 0.0) && has_room(-10.0, 2.0, 0.0));
    let props = scene(&world)["props"].clone();
    assert_eq!((props.as_array().unwrap().len(), props[0]["hiddenNodes"].as_array().unwrap().len()), (1, 1));
}

#[test]
fn files_as_people_save_them_mean_the_same() {
    let clean = "start = \"meadow\"\n[kinds.rabbit]\nmodel = \"models/rabbit.glb\"\nanimation = { walk_rate = 2, idle = \"Idle\" }\n";
    let expected = scene(&load(clean, FLAT).unwrap());
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        utf16,
        clean.replace('\n', "\r").replace("meadow", "ｍｅａｄｏｗ").into(),
        clean.replace("models/rabbit", "Models\\\\RABBIT").into(),
        clean.replace("models/rabbit", "models\\rabbit").into(),
        clean.replace("models/", "./maps/../models//").into(),
        clean
            .replace("meadow", "Meadow")
            .replace("walk_rate", "walkRate")
            .replace("model =", "Model =")
            .replace("Idle", "idle")
            .into(),
    ] {
        assert_eq!(scene(&load(&variant, FLAT).unwrap()), expected);
    }
}

#[test]
fn each_problem_has_its_file_line_cause_and_suggestion() {
    let in_world = [
        ("[kinds.a]\nmodle = 'x'", "unknown key `modle`", "did you mean `model`?"),
        ("[kinds.a]\nmodel = 'rabit.glb'", "no file `rabit.glb`", "did you mean `models/rabbit.glb`?"),
        ("[kinds.a]\nmodel = '../rabbit.glb'", "outside the world's folder", "copy the file"),
        ("[kinds.a]\nmodel = 'fine.png'", "not a glTF, VRM", "export it"),
        ("[kinds.a]\nheight = -1", "bad value for `height`", "from 0.1 to 50"),
        ("[kinds.a]\nheight = nan", "bad value for `height`", "from 0.1 to 50"),
        ("[kinds.a]\nheight = '2 m'", "bad value for `height`", "without quotes or units"),
        ("[kinds.a]\nflee = { from = 'playr' }", "no kind `playr`", "did you mean `player`?"),
        ("[kinds.a]\nmovement = 'momentun'", "no movement preset", "did you mean `momentum`?"),
        ("kinds.a.model = 'models/rabbit.glb'\nkinds.a.animation.run = 'Dash'", "no clip `Dash`", "`Idle`, `Walk`"),
        ("\nkinds.players.height = 2", "no `player`", "did you mean `player`?"),
        ("[kinds.a]\nstart = 'meadow' # here", "start = 'meadow' # here", "top of the file"),
        ("\nn\0a\0", "not UTF-8", "encoding"),
        ("\nstart = 'medow'", "no map `medow`", "did you mean `meadow`?"),
        ("\nformat = 2\nlater = true", "newer format", "update Holm"),
        ("\nname = “Mine”", "", "typographic quotes"),
        ("\nname = \"models\\x\"", "", "forward slashes"),
    ];
    let in_map = [
        ("[[spawn]]\nkind = 'player'", "players are not spawned", "start ="),
        ("\nstart.around = [90, 0]", "off the terrain", "from -50 to 50"),
        ("\n[[box]]\nat = [0, 0]", "`size` is missing", "add `size = "),
        (
            "\n[[scatter]]\nmodel = 'models/rabbit.glb'\ncount = 5\nclearing = 900",
            "room for 0 of these 5",
            "shrink `clearing`",
        ),
        ("\nsky.color = 'bluish'", "bad value for `color`", "#86b04c"),
    ];
    let cases = in_world.map(|(text, cause, help)| (load(text, FLAT), "world.toml", 2, cause, help)).into_iter();
    let more =
        in_map.map(|(text, cause, help)| (load("", format!("{FLAT}{text}")), "maps/meadow.toml", 3, cause, help));
    for (result, file, line, cause, help) in cases.chain(more) {
        let problems = result.err().unwrap_or_else(|| panic!("no problem where `{cause}` was due"));
        let shown = problems[0].to_string();
        assert_eq!((problems.len(), problems[0].file.as_str(), problems[0].line()), (1, file, Some(line)), "{shown}");
        assert!(shown.contains(cause) && shown.contains(help), "{shown}");
    }
}

#[test]
fn a_start_over_the_void_is_refused() {
    let platform = "[[box]]\nat = [50, 0, 50]\nsize = 2";
    assert!(load("", platform).err().unwrap()[0].cause.contains("no ground where players start"));
    assert!(load("", format!("start.around = [50, 50]\n{platform}")).is_ok());
}

#[test]
fn all_problems_are_told_at_once() {
    let problems =
        load("nmae = 'x'\ntick_rate = 1", "terrain = { heightmap = 'hils.png', size = [1], height = [0, 9] }");
    assert_eq!(problems.err().unwrap().len(), 4);
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_out_of_the_folder_or_an_ambiguous_name_is_refused() {
    let folder = folder("kinds.a.model = 'out.glb'\nkinds.b.model = 'models/RABBIT.glb'", FLAT);
    std::os::unix::fs::symlink(isles().join("models/rabbit.glb"), folder.path().join("out.glb")).unwrap();
    fs::write(folder.path().join("models/Rabbit.glb"), "").unwrap();
    let shown = World::load(&Folder::Disk(folder.path().into())).err().unwrap().to_string();
    assert!(shown.contains("leads outside") && shown.contains("could be `Rabbit.glb` or `rabbit.glb`"), "{shown}");
}

#[test]
fn a_mangled_world_loads_or_says_where_it_is_wrong() {
    let world =
        "start = 'meadow'\n[kinds.rabbit]\nheight = 0.7\nflee = { from = 'player', within = 50 }\nfields.hp = 3\n";
    let map = "terrain = { heightmap = 'hills.png', size = [90, 90], height = [0, 9] }\n[[spawn]]\nkind = 'rabbit'\ncount = 10\n";
    let pieces = ["0", "-", "9e99", "'", "[", "]", "\n", "=", "{", "é", ".", ",", "inf", "#", ""];
    let folder = folder(world, map);
    for seed in 0..1500 {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let mut texts = [world.to_owned(), map.to_owned()];
        let text = &mut texts[random.random_range(0..2)];
        let start = random.random_range(0..text.len() - 3);
        text.replace_range(start..start + random.random_range(0..3), pieces[random.random_range(0..pieces.len())]);
        for (name, text) in ["world.toml", "maps/meadow.toml"].iter().zip(&texts) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        match World::load(&Folder::Disk(folder.path().into())) {
            Ok(world) => assert!(world.maps[world.start].def.floor.is_finite(), "seed {seed}"),
            Err(problems) => {
                let is_placed = problems.0.iter().all(|problem| problem.line().is_some() && problem.help.is_some());
                assert!(
                    !problems.0.is_empty() && is_placed && problems.to_string().contains(".toml:"),
                    "seed {seed}: {problems}"
                );
            }
        }
    }
}

#[test]
fn one_prop_too_many_is_refused_before_any_is_laid_out() {
    // Laying these out would find that the clearing leaves no room.
    let scatter = "[[scatter]]\nmodel = 'models/rabbit.glb'\ncount = 100000\nclearing = 1000\n";
    let problems = load("", format!("{FLAT}{scatter}{scatter}[[box]]\nat = [0, 0]\nsize = [1, 1, 1]")).err().unwrap();
    assert_eq!(problems.iter().map(|it| &it.cause[..]).collect::<Vec<_>>(), ["a map holds at most 200,000 props"]);
}

#[test]
fn a_map_keeps_room_for_all_its_players() {
    let map = |count| format!("{FLAT}max_players = 30000\nspawn = {{ kind = 'stone', count = {count} }}");
    assert!(load("kinds.stone = {}", map(35_536)).is_ok());
    let problems = load("kinds.stone = {}", map(35_537)).err().unwrap();
    assert!(problems[0].cause.contains("at most 65,536 players and spawned things"), "{}", problems[0].cause);
}
