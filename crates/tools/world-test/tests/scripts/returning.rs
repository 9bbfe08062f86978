//! Lost connections, crashes, and worlds that change while a player is away.

use std::path::Path;

use holm_client::Event;
use holm_protocol::{ClientMessage, DisconnectReason, Hello};
use holm_server::{Settings, Simulation};
use holm_store::Store;
use holm_world_test::TestClient;
use rand::{RngExt, SeedableRng};

use crate::rig::*;

const SCRIPT: &str = "
    map.onJoin((player) => { console.log(`join ${player.name}`); player.objective(`${player.data.gold} ${player.party.data.wins} ${map.data.visits} ${player.health}`); });
    map.onLeave((player) => console.log(`leave ${player.name}`));
    map.onCommand('go', (player, to) => to === 'hall' ? player.travel('hall') : player.teleport(JSON.parse(to)));
    map.onCommand('hurt', (player, amount) => player.damage(Number(amount)));
    map.onCommand('earn', (player) => {
        player.toast('before');
        player.counter('gold', player.fields.gold = ++player.data.gold);
        player.attach('crown');
        player.party.update((data) => { data.wins++; });
        map.update((data) => { data.visits++; });
    });";

fn hello(name: &str, tab: u32, is_resuming: bool) -> Hello {
    Hello { name: name.into(), token: Some(format!("{name:>32}")), tab, is_resuming, ..Hello::default() }
}

fn open(folder: &Path, files: &[(&str, &str)]) -> Bench {
    let settings = Settings { seed: 1, fixed_date_ms: Some(0.0), ..Settings::default() };
    let server = Simulation::with_store(load(SCRIPT, files).into(), settings, Store::open(folder).unwrap()).unwrap();
    let mut bench = Bench { server, players: Vec::new() };
    add(&mut bench, hello("Ann", 0, false));
    bench
}

fn add(bench: &mut Bench, hello: Hello) {
    bench.players.push((TestClient::new(bench.server.connect(), hello, 0.05), Vec::new()));
    bench.run(1.0);
}

fn whereabouts(bench: &Bench) -> (&str, [i32; 3]) {
    let test_client = &bench.players[0].0;
    (&test_client.map, test_client.client.play().unwrap().body().position.to_array().map(|part| part.round() as i32))
}

fn ui_events(bench: &Bench, player: usize, part: &str) -> usize {
    bench.players[player]
        .1
        .iter()
        .filter(|event| matches!(event, Event::UiEvent(ui_event) if ui_event.json.contains(part)))
        .count()
}

#[test]
fn newcomers_who_vanish_do_not_fill_a_map_but_those_who_have_played_are_all_waited_for() {
    for (seconds, waiting) in [(1.0, 32), (11.0, 40)] {
        let mut bench = Bench::new(load("", &[]));
        for number in 0..40 {
            bench.connect(&format!("Guest {number}"), None, 0.0);
        }
        bench.run(seconds);
        for (test_client, _) in bench.players.drain(..) {
            test_client.pipe.cut();
        }
        bench.run(1.0);
        bench.server.inspect(|_, _, map| assert_eq!(map.queries().player_count(), waiting));
    }
}

#[test]
fn a_crash_keeps_map_place_health_party_and_data() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = open(folder.path(), &[]);
    for line in &["/go hall", "/earn", "/hurt 30", "/go [12, -7]"] {
        bench.say(line);
    }
    bench.run(2.0);
    drop(bench);
    let bench = open(folder.path(), &[]);
    assert_eq!((whereabouts(&bench), ui_events(&bench, 0, "\"1 1 1 70\"")), (("hall", [12, 0, -7]), 1));
}

#[test]
fn a_place_that_the_world_has_taken_away_becomes_the_start() {
    let (wall, cliff) = (
        "terrain = { size = 60 }\nbox = [{ at = [20, 20], size = [3.5, 9, 3.5] }]\nstart.radius = 0",
        "box = [{ at = [0, -0.5, 0], size = [4, 1, 4] }]\nstart.radius = 0",
    );
    let hill = "terrain = { size = 60, height = [5, 5] }";
    for (map, wanted) in [
        (wall, [0, 0, 0]),
        (cliff, [0, 0, 0]),
        ("terrain = { size = 20 }\nstart.radius = 0", [0, 0, 0]),
        (hill, [20, 5, 20]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut bench = open(folder.path(), &[]);
        for line in &["/go hall", "/go [20, 20]", "", ""] {
            bench.say(line);
        }
        drop(bench);
        let bench = open(folder.path(), &[("maps/hall.toml", map)]);
        assert_eq!(whereabouts(&bench), ("hall", wanted), "{map}");
    }
}

#[test]
fn a_map_that_is_gone_and_a_death_both_lead_to_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = open(folder.path(), &[("maps/loft.toml", "open = true\nterrain = { size = 50 }")]);
    add(&mut bench, Hello { map: Some("loft".into()), ..hello("Ann", 1, false) });
    assert_eq!(bench.server.player_records("Ann")[0].map, "loft");
    drop(bench);
    let mut bench = open(folder.path(), &[]);
    assert_eq!(whereabouts(&bench), ("field", [0; 3]));
    for line in &["/go [30, 30]", "/hurt 500"] {
        bench.say(line);
    }
    bench.players.remove(0).0.pipe.close();
    add(&mut bench, hello("Ann", 1, false));
    assert_eq!((whereabouts(&bench), ui_events(&bench, 0, " 100\"")), (("field", [0; 3]), 1));
}

#[test]
fn nothing_is_shown_as_earned_until_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = open(folder.path(), &[]);
    let shown = |bench: &Bench| {
        let me = bench.players[0].0.client.play().unwrap().own_remote().unwrap();
        let has_gold = me.fields().any(|field| field.value == holm_protocol::FieldValue::Number(1.0));
        [
            ui_events(bench, 0, "before") > 0,
            ui_events(bench, 0, "\"gold\"") > 0,
            has_gold,
            !me.appearance.as_ref().unwrap().worn.is_empty(),
        ]
    };
    bench.server.is_store_stalled = true;
    for line in &["/earn", "/go [9, 9]", "/hurt 1"] {
        bench.say(line);
    }
    assert_eq!((shown(&bench), whereabouts(&bench).1), ([false; 4], [9, 0, 9]));
    bench.server.is_store_stalled = false;
    bench.run(0.3);
    assert_eq!(shown(&bench), [true; 4]);
}

#[test]
fn a_dropped_connection_resumes_with_the_same_avatar_and_screen_unless_it_is_too_late() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = open(folder.path(), &[]);
    bench.say("/earn");
    let id = bench.players[0].0.client.play().unwrap().me().id;
    for (away, is_same) in [(3.0, true), (12.0, false)] {
        bench.players.remove(0).0.pipe.cut();
        bench.run(away);
        add(&mut bench, hello("Ann", 0, true));
        assert_eq!(bench.players[0].0.client.play().unwrap().me().id == id, is_same);
        assert_eq!(ui_events(&bench, 0, "\"gold\""), usize::from(is_same));
    }
    assert_eq!(bench.server.take_log(), ["join Ann", "leave Ann", "join Ann"]);
}

#[test]
fn a_map_that_waits_keeps_a_player_through_a_reload_or_a_long_silence() {
    let script = "
        map.onJoin((player) => console.log(`join ${player.name}`));
        map.onLeave((player) => console.log(`leave ${player.name}`));
        const report = (player) => console.log(player.isAway ? 'away' : 'here');
        map.onAway(report);
        map.onReturn(report);";
    let script = format!("if (map.id === 'field') {{ {script} }}");
    let mut bench = Bench::new(load(&script, &[("maps/field.toml", &format!("wait_for_return = 60\n{FIELD}"))]));
    add(&mut bench, hello("Ann", 0, false));
    let id = bench.players[0].0.client.play().unwrap().me().id;
    for (tab, is_reload, away, is_same) in [(1, true, 2.0, true), (1, false, 40.0, true), (2, true, 70.0, false)] {
        let pipe = bench.players.remove(0).0.pipe;
        if is_reload {
            pipe.close()
        } else {
            pipe.cut()
        }
        bench.run(away);
        add(&mut bench, hello("Ann", tab, !is_reload));
        assert_eq!(bench.players[0].0.client.play().unwrap().me().id == id, is_same, "after {away} s");
    }
    let log = bench.server.take_log();
    assert_eq!(log, ["join Ann", "away", "here", "away", "here", "away", "leave Ann", "join Ann"]);
}

#[test]
fn one_identity_never_has_two_avatars_or_loses_what_it_was_shown() {
    for seed in 0..12 {
        let (mut random, folder) = (rand_pcg::Pcg32::seed_from_u64(seed), tempfile::tempdir().unwrap());
        let (mut bench, mut most_shown) = (open(folder.path(), &[]), 0);
        for tab in 1..2500 {
            let Some((newest, _)) = bench.players.last_mut() else { unreachable!() };
            let mut say = |line: &str| {
                newest.client.play().is_some().then(|| newest.client.send(&ClientMessage::Chat(line.into())))
            };
            match random.random_range(0..240) {
                0..8 => _ = say("/earn"),
                8..11 => _ = say("/go hall"),
                11 => newest.pipe.cut(),
                12 => newest.pipe.close(),
                13..18 => {
                    let map = random.random_bool(0.3).then(|| "field".into());
                    bench.players.push((
                        TestClient::new(bench.server.connect(), Hello { map, ..hello("Ann", tab, false) }, 0.05),
                        Vec::new(),
                    ));
                }
                18..22 => bench.server.is_store_stalled ^= true,
                22 => {
                    drop(bench);
                    bench = open(folder.path(), &[]);
                    assert!(bench.data("Ann")["gold"].as_u64().unwrap_or(0) >= most_shown, "seed {seed}");
                }
                _ => {}
            }
            bench.tick();
            assert!(
                bench.server.player_records("Ann").len() <= 1 && bench.server.player_records("Ann 2").is_empty(),
                "seed {seed}"
            );
            for event in bench.players.iter_mut().flat_map(|(_, events)| events.drain(..)) {
                match event {
                    Event::UiEvent(ui_event) if ui_event.slot == "counter gold" => {
                        most_shown = most_shown
                            .max(ui_event.json.parse::<serde_json::Value>().unwrap()["value"].as_u64().unwrap());
                    }
                    Event::Disconnect(reason) => {
                        assert!(
                            matches!(reason, DisconnectReason::Replaced | DisconnectReason::Left),
                            "seed {seed}: {reason}"
                        )
                    }
                    _ => {}
                }
            }
        }
        add(&mut bench, hello("Ann", 0, false));
        assert!(most_shown > 3 && bench.data("Ann")["gold"].as_u64().unwrap() >= most_shown, "seed {seed}");
    }
}
