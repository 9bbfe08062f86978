use std::fs;

use holm_world::{Folder, Problems, World};

use crate::{FLAT, folder, load};

fn load_with(world: &str, map: &str, files: &[(&str, &str)]) -> Result<World, Problems> {
    let folder = folder(world, map);
    for (path, text) in files {
        fs::write(folder.path().join(path), text).unwrap();
    }
    World::load(&Folder::Disk(folder.path().into()))
}

#[test]
fn each_mistake_in_a_game_has_its_line_cause_and_suggestion() {
    let rabbit = "kinds.rabbit.model = 'models/rabbit.glb'";
    for (world, map, cause, help) in [
        ("", "portal = [{ to = 'medow' }]", "there is no map `medow`", "did you mean `meadow`?"),
        (
            "",
            "portal = [{ to = 'meadow', arrive = 'gat', name = 'gate' }]",
            "there is no area `gat` in `meadow`",
            "`gate`?",
        ),
        ("", "area = [{ name = 'a' }, { name = 'A' }]", "two areas called `A`", "rename"),
        (
            "",
            "box = [{ at = [9, 9], size = 4 }]\nstart = { around = [9, 9], radius = 1 }",
            "players start inside a wall",
            "give a height",
        ),
        (
            rabbit,
            "box = [{ at = [9, 9], size = 4 }]\nspawn = [{ kind = 'rabbit', around = [9, 9] }]",
            "this spawns inside a wall",
            "move",
        ),
        ("", "camera = 'top_dwn'", "there is no camera", "`top_down`?"),
        ("", "camera = 'fixed'", "needs a place", "at = "),
        ("", "script = 'main'", "there is no file", ""),
        (rabbit, "spawn = [{ kind = 'rabbit', patrol = [1, 2] }]", "bad value for `patrol`", "[[0, 0], [10, 5]]"),
        ("actions.fire.key = 'W'", "", "used for walking", "another"),
        ("actions = { a.key = 'Left Click', b.key = 'click' }", "", "used for a", "another"),
        ("data.player.bag = []", "", "bad value for `bag`", "list_of"),
        ("data.player.bag = [1, 'a']", "", "bad value for `bag`", "one type"),
        ("data.players.gold = 0", "", "unknown key `players`", "`player`?"),
        ("sounds.bang = 'world.toml'", "", "bad value for `bang`", "WAV"),
        ("", "ambience = [{ sound = 'birds' }]", "there is no sound `birds`", ""),
        ("kinds.boat.ship = { length = 4, beam = 6 }", "", "`beam` is more than its `length`", "width"),
        ("kinds.boat.ship = {}", "spawn = [{ kind = 'boat' }]", "a map with no sea", "sea = {}"),
        ("kinds.player.wander = {}", "", "bad value for `wander`", "players steer themselves"),
        ("tick_rate = 30\nsnapshot_rate = 40", "", "bad value for `snapshot_rate`", "from 5 to 30"),
        ("kinds.a = { height = 2, movement.step = 1.5 }", "", "bad value for `step`", "from 0 to 1"),
        ("", "platform = { at = [9, 9], size = 2, lift = 1 }", "bad value for `lift`", "there is no `model`"),
        ("", "platform = { at = [9, 9] }", "`size` is missing", "[4, 2, 0.5]"),
        ("", "platform = { model = 'models/rabbit.glb', size = 2 }", "bad value for `size`", "there is a `model`"),
        ("client.style = 'world.toml'", "", "bad value for `style`", ".css"),
        (
            &format!("{rabbit}\nitems.hat = {{ model = 'models/rabbit.glb', bone = 'Haed' }}"),
            "",
            "no kind has a bone `Haed`",
            "`Head`?",
        ),
        (&format!("{rabbit}\nkinds.rabbit.clips.wave = 'models/Мей wall.glb'"), "", "has no clip", "animation"),
    ] {
        let problems = load(world, format!("{FLAT}{map}")).err().unwrap_or_else(|| panic!("{world}{map}"));
        let (file, line) = if map.is_empty() {
            ("world.toml", world.lines().count())
        } else {
            ("maps/meadow.toml", map.lines().count() + 1)
        };
        assert_eq!((problems.len(), &*problems[0].file, problems[0].line()), (1, file, Some(line)), "{problems:?}");
        assert!(problems[0].cause.contains(cause) && problems[0].help.as_ref().unwrap().contains(help), "{problems:?}");
    }
}

#[test]
fn a_mistake_in_a_key_that_has_no_effect_is_only_a_warning() {
    let kind = "kinds.a = { animation.idle = 1, clips.b.seconds = [1] }";
    assert_eq!(load(kind, FLAT).unwrap().warnings.0.len(), 2);
    let problems = load(kind.replace('{', "{ model = 'models/rabbit.glb',"), FLAT).err().unwrap();
    assert_eq!(problems.iter().filter(|problem| !problem.is_warning).count(), 2, "{problems:?}");
}

#[test]
fn problems_of_every_sort_are_told_together() {
    let map = format!("{FLAT}script = 'a.ts'\nfog = 1\nportal = [{{ to = 'x' }}]\nbox = [{{ at = [0, 0], size = 9 }}]");
    let problems = load_with("nmae = ''\nkinds.cat.model = 'cat.glb'", &map, &[("a.ts", "let = ;")]).err().unwrap();
    let files: Vec<_> = problems.0.iter().map(|problem| &*problem.file).collect();
    assert_eq!(files, [["world.toml"; 2].as_slice(), &["maps/meadow.toml"; 3], &["a.ts"]].concat(), "{problems}");
}

#[test]
fn a_map_too_heavy_for_a_phone_loads_with_a_warning_that_names_the_culprit() {
    let scatter = |more: &str| {
        load("", format!("{FLAT}scatter = [{{ model = 'models/rabbit.glb', count = 2000, solid = false{more} }}]"))
            .unwrap()
    };
    let warnings = scatter("").warnings.0;
    assert!(
        warnings[0].cause.contains("too heavy for a phone")
            && warnings[0].help.as_ref().unwrap().contains("models/rabbit.glb")
    );
    assert!(scatter(", draw_distance = 10").warnings.0.is_empty());
}

#[test]
fn browsers_get_the_client_script_and_nothing_of_the_servers() {
    let world = "script = 'server.ts'\nclient.script = 'client.ts'\ndata.world.code = 'SECRET'";
    let files = |client| {
        [
            ("server.ts", "import { n } from './both'; console.log('SECRET', n);"),
            ("both.ts", "export const n = 'PUBLIC';"),
            ("client.ts", client),
        ]
    };
    let assets = load_with(world, FLAT, &files("import { n } from './both'; export default () => n;")).unwrap().assets;
    let served = String::from_utf8_lossy(&assets.values().flat_map(|asset| asset.bytes.to_vec()).collect::<Vec<_>>())
        .into_owned();
    assert!(served.contains("PUBLIC") && !served.contains("SECRET"));
    for client in ["import './server';", "import { map } from 'holm'; map.id;"] {
        assert!(load_with(world, FLAT, &files(client)).err().unwrap().to_string().contains("server script"));
    }
    let thief =
        r#"{ "asset": { "version": "2.0" }, "scenes": [{}], "buffers": [{ "uri": "Server.ts", "byteLength": 9 }] }"#;
    let problems = load_with("kinds.thief.model = 'a.gltf'", FLAT, &[("a.gltf", thief), files("")[0]]).err().unwrap();
    assert!(problems.to_string().contains("never sent to browsers"), "{problems}");
}

#[test]
fn actions_share_a_key_only_if_they_share_no_map() {
    for (maps, is_sound) in [(", maps = ['cave']", true), (", maps = ['cave', 'meadow']", false), ("", false)] {
        let actions = format!("zap = {{ key = 'click', maps = ['meadow'] }}\ncall = {{ key = 'click'{maps} }}");
        let folder = folder(format!("start = 'meadow'\n[actions]\n{actions}"), FLAT);
        fs::write(folder.path().join("maps/cave.toml"), FLAT).unwrap();
        assert_eq!(World::load(&Folder::Disk(folder.path().into())).is_ok(), is_sound, "{maps}");
    }
}
