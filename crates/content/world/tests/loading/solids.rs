use holm_world::World;

use crate::{FLAT, load, scene};

const RABBIT: &str = "model = 'models/rabbit.glb'";

fn kind(keys: &str) -> World {
    load(format!("kinds.it = {{ {keys} }}"), FLAT).unwrap()
}

#[test]
fn what_would_be_ignored_is_an_error_that_says_what_to_do() {
    let of_kinds = [
        ("tint = 'Fur'".into(), "write `colour"),
        (format!("{RABBIT}, colour = 'red'"), "`tint = "),
        ("colour = 'reddish'".into(), "\"gold\""),
        ("surface = 'ice'".into(), "solid = true"),
        ("solid = 'hull'".into(), "model"),
        ("solid = 'sphere', surface = 'water'".into(), "solid = \"box\""),
        ("solid = true, size = 2, height = 3".into(), "`size`"),
        ("solid = true, size = 2, wander = {}".into(), "moveTo"),
        ("body = {}, vehicle = {}".into(), "`vehicle`"),
        ("body = {}, wander = {}".into(), "does not walk"),
        ("body = { shape = 'box', radius = 1 }".into(), "`size`"),
        ("body = { kick = 2 }".into(), "5 kg"),
        (format!("{RABBIT}, body = {{ shape = 'mesh' }}"), "hull"),
        ("vehicle = {}, size = 3".into(), "`length`"),
        ("vehicle = { width = 5 }".into(), "longer"),
        ("seat = { pose = 'Lounge' }".into(), "clip of the player"),
        ("movement = { flies = true }".into(), "floats = true"),
        (format!("{RABBIT}, hide = ['Sword']"), "no node"),
        ("tags = ['']".into(), "1 to 100"),
    ];
    let worlds = of_kinds.map(|(keys, help): (String, _)| (format!("kinds.it = {{ {keys} }}"), FLAT.to_owned(), help));
    let of_maps = [
        ("box = { at = [9, 9], size = 1, prompt = 'Open' }", "`name`"),
        ("box = { at = [9, 9], size = 1, solid = false, surface = 'ice' }", "solid = false"),
        ("box = [{ name = 'a', at = [9, 9], size = 1 }, { name = 'A', at = [5, 9], size = 1 }]", "rename"),
        ("location = { at = [20, 0], box = { name = 'a', at = [0, 0], size = 1 } }", "solid kind"),
        ("spawn = { kind = 'wall', walk_to = [5, 5] }", "`movement`"),
        ("sea = {}\nspawn = { kind = 'boat' }", "open water"),
        ("fall_height = 3", "lower it"),
        ("area = { radius = 2 }", "name"),
    ];
    let kinds = "kinds.wall.solid = true\nkinds.boat.ship = {}";
    for (world, map, help) in
        worlds.into_iter().chain(of_maps.map(|(map, help)| (kinds.into(), format!("{FLAT}{map}"), help)))
    {
        let problems = load(&world, &map).err().unwrap_or_else(|| panic!("{world}\n{map}\nwas accepted"));
        let said: Vec<String> =
            problems.iter().map(|it| format!("{} {}", it.cause, it.help.as_deref().unwrap_or(""))).collect();
        assert!(said.len() == 1 && said[0].contains(help), "{world}\n{map}\n{said:?}");
    }
}

#[test]
fn colours_take_the_names_that_css_has() {
    for (written, bytes) in [("RebeccaPurple", [0x66, 0x33, 0x99]), (" gold ", [255, 215, 0]), ("f80", [255, 136, 0])] {
        assert_eq!(kind(&format!("colour = '{written}'")).maps[0].def.kinds[0].appearance.tint, Some(bytes));
    }
}

#[test]
fn a_solid_model_keeps_its_size_unless_it_is_scaled_or_stretched() {
    let size = |keys: &str| {
        let look = &scene(&kind(&format!("{RABBIT}, {keys}")))["kinds"][0]["solid"];
        [0, 1, 2].map(|axis| look["size"][axis].as_f64().unwrap())
    };
    let (own, scaled) = (size("solid = true"), size("solid = 'hull', height = 3"));
    assert!((0..3).all(|axis| (scaled[axis] - own[axis] * 3.0 / own[1]).abs() < 1e-4), "{own:?} {scaled:?}");
    assert_eq!(size("body = {}, size = [1, 2, 4]"), [1.0, 2.0, 4.0]);
}
