//! Rooms, and heavy art.

use std::fmt::Write;
use std::time::UNIX_EPOCH;

use glam::Vec3;
use holm_protocol::MeshData;

use crate::*;

/// An OBJ of rough ground, 40 m a side, with twice `cells` squared triangles.
fn ground(cells: usize) -> String {
    let (mut text, side) = (String::new(), cells + 1);
    for at in 0..side * side {
        let [x, z] = [at % side, at / side].map(|it| it as f32 * 40.0 / cells as f32 - 20.0);
        writeln!(text, "v {x} {} {z}", 0.1 * (x * 3.0).sin() * (z * 2.0).cos()).unwrap();
    }
    for first in (0..cells * cells).map(|cell| cell / cells * side + cell % cells + 1) {
        writeln!(text, "f {first} {} {} {}", first + side, first + side + 1, first + 1).unwrap();
    }
    text
}

#[test]
fn a_small_models_levels_are_made_once_for_both_qualities_and_kept_for_the_next_load() {
    let folder = folder("", "prop = [{ model = 'ground.obj' }]");
    fs::write(folder.path().join("ground.obj"), ground(30)).unwrap();
    let open = || scene(&World::load(&Folder::Disk(folder.path().into())).unwrap())["lighter"].clone();
    let first = open();
    assert_eq!((first["low"].as_object().unwrap().len(), &first["low"]), (1, &first["high"]));

    let kept: Vec<_> =
        fs::read_dir(folder.path().join(".holm/lighter")).unwrap().map(|it| it.unwrap().path()).collect();
    assert_eq!(kept.len(), 1);
    fs::File::options().write(true).open(&kept[0]).unwrap().set_modified(UNIX_EPOCH).unwrap();
    assert_eq!((open(), fs::metadata(&kept[0]).unwrap().modified().unwrap()), (first, UNIX_EPOCH));
}

#[test]
fn a_page_that_has_fetched_the_heavy_meshes_collides_as_the_server_does() {
    let (folder, file) = (folder("", "prop = [{ model = 'ground.obj', yaw = 20 }]"), ground(180));
    fs::write(folder.path().join("ground.obj"), &file).unwrap();
    let open = || World::load(&Folder::Disk(folder.path().into())).unwrap();
    let (world, kept) = (open(), || fs::read_dir(folder.path().join(".holm/lighter")).unwrap().count());
    let (level, server) = (&world.assets[&world.maps[0].level_url].bytes, &world.maps[0].def.level.space);
    assert!(level.len() < 5000);
    let (mut page, scene) = (Level::new(&decode::<LevelData>(level).unwrap()).unwrap(), scene(&world));
    let mut triangles = 0;
    for mesh in scene["streamedMeshes"].as_array().unwrap() {
        let data: MeshData = decode(&world.assets[mesh["url"].as_str().unwrap()].bytes).unwrap();
        page.supply_mesh(mesh["index"].as_u64().unwrap() as u32, &data).unwrap();
        triangles += data.triangles.len();
    }
    assert_eq!(triangles, 2 * 180 * 180);
    let mut random = rand_pcg::Pcg32::seed_from_u64(0);
    for _ in 0..200 {
        let from = DVec3::new(random.random_range(-14.0..14.0), 5.0, random.random_range(-14.0..14.0));
        let hit =
            |space| Stepper::default().cast_ray(space, from, Vec3::NEG_Y, 9.0).map(|it| (it.distance, it.collider));
        assert!(hit(server).is_some() && hit(server) == hit(&page.space));
    }

    assert_eq!((kept(), &open().maps[0].scene_url), (2, &world.maps[0].scene_url));
    assert_eq!(fs::read_to_string(folder.path().join("ground.obj")).unwrap(), file);
    fs::write(folder.path().join("ground.obj"), ground(3)).unwrap();
    assert_eq!((&crate::scene(&open())["streamedMeshes"], kept()), (&Value::Array(Vec::new()), 0));
}

#[test]
fn only_a_place_with_a_roof_and_walls_is_a_room() {
    let walls = [
        "[0, 4], size = [8, 3, 0.3]",
        "[4, 0], size = [0.3, 3, 8]",
        "[-4, 0], size = [0.3, 3, 8]",
        "[0, -4], size = [8, 3, 0.3]",
    ];
    let (roof, yard) = ("[0, 3.1, 0], size = [8, 0.3, 8]", ["[0, -20], size = [60, 9, 1]"]);
    let is_dark = |boxes: &[&[&str]]| {
        let boxes: Vec<String> = boxes.concat().iter().map(|it| format!("{{ at = {it} }}")).collect();
        let scene = scene(&load("", format!("{FLAT}box = [{}]", boxes.join(","))).unwrap());
        let number = |strip: &Value, at: usize| strip[at].as_f64().unwrap();
        scene["rooms"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| number(it, 0) == 0.0 && (number(it, 1)..=number(it, 2)).contains(&0.0))
    };
    assert!(is_dark(&[&walls, &[roof]]));
    assert!(!is_dark(&[&walls]) && !is_dark(&[&[roof]]));
    assert!(!is_dark(&[&walls[1..3], &[roof], &yard]), "a shelter that is open at its ends");
}

#[test]
fn a_seas_chart_fits_its_props_and_has_no_shore_under_a_bridge() {
    let boxes = "{ at = [980, 0, 500], size = [10, 20, 10] }, { at = [1000, 9, 500], size = [30, 1, 10] }";
    let world = load("", format!("sea = {{}}\nstart.around = [980, 500]\nbox = [{boxes}]")).unwrap();
    let chart = &scene(&world)["charts"][0];
    assert_eq!((&chart["at"], &chart["size"]), (&serde_json::json!([995.0, 500.0]), &70.0.into()));
    let picture = image::load_from_memory(&world.assets[chart["url"].as_str().unwrap()].bytes).unwrap().into_rgba8();
    let alpha = |x: u32| picture.get_pixel((x - 960) * picture.width() / 70, picture.height() / 2)[3];
    assert_eq!([alpha(980), alpha(1005)], [255, 0]);
}
