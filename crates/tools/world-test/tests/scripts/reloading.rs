use holm_client::Event;
use holm_sim::Controls;
use holm_world::{Folder, World};

use crate::rig::*;

#[test]
fn a_reload_keeps_place_health_and_data_and_starts_the_script_afresh() {
    let script = |crabs| {
        format!(
            "for (let n = 0; n < {crabs}; n++) map.spawn('crab', [9, n]); map.onJoin((p) => {{ p.data.gold++; p.damage(10); }});"
        )
    };
    let mut bench = Bench::with_ann(&script(1));
    bench.players[0].0.client.controls().forward = Controls::FULL;
    bench.run(1.0);
    bench.players[0].0.client.controls().forward = 0;
    bench.run(1.0);
    let before = bench.players[0].0.client.play().unwrap().body().position;

    // A new kind comes first, which renumbers the others.
    let world = changed_world("kinds.player", "kinds.ant = {}\nkinds.player");
    bench.server.publish(load(&script(3), &[("world.toml", &world)])).unwrap();
    bench.run(1.0);
    let play = bench.players[0].0.client.play().unwrap();
    let health = play.own_remote().unwrap().appearance.as_ref().unwrap().health.unwrap().left;
    assert!(before.z > 3.0 && play.body().position.distance(before) < 1e-3);
    assert_eq!(
        (play.remotes().filter(|it| it.identity.kind == 2).count(), play.remotes().count(), health),
        (3, 4, 80.0)
    );
    assert_eq!(bench.data("Ann")["gold"], 2);
}

#[test]
fn a_player_who_is_moved_during_a_reload_comes_back_at_the_new_place() {
    let mut bench = Bench::with_ann("");
    bench.server.publish(load("map.spawn('crab', [9, 9]);", &[])).unwrap();
    bench.server.send_player("Ann", "field", [5.0, 0.0, -7.0]);
    bench.run(1.0);
    let position = bench.players[0].0.client.play().unwrap().body().position;
    assert!(position.distance([5.0, 0.0, -7.0].into()) < 0.1, "{position}");
}

#[test]
fn players_of_a_map_that_is_deleted_go_to_the_start() {
    let mut bench = Bench::new(load("", &[]));
    bench.connect("Ann", Some("hall"), 0.05);
    bench.run(1.0);
    let Folder::Memory(mut files) = folder("", &[("maps/field.toml", "terrain = { size = 20 }")]) else {
        unreachable!()
    };
    files.remove("maps/hall.toml");
    bench.server.publish(World::load(&Folder::Memory(files)).unwrap()).unwrap();
    bench.run(1.0);
    assert_eq!((&*bench.players[0].0.map, bench.server.instances()), ("field", 1));
    assert!(!bench.players[0].1.iter().any(|event| matches!(event, Event::Disconnect(_))));
}

#[test]
fn someone_whom_a_new_wall_would_swallow_is_put_on_top_of_it() {
    let mut bench = Bench::with_ann("");
    bench
        .server
        .publish(load(
            "",
            &[(
                "maps/field.toml",
                &format!("{}box = [{{ at = [0, 0], size = 3 }}]", FIELD.replace("radius = 0", "around = [9, 9]")),
            )],
        ))
        .unwrap();
    bench.run(1.0);
    assert!((bench.players[0].0.client.play().unwrap().body().position.y - 3.0).abs() < 0.05);
}
