use holm_client::Event;
use holm_protocol::{Boarding, Hello, Station};
use holm_sim::Controls;
use holm_world_test::TestClient;

use crate::rig::*;

const KINDS: &str = r#"
start = "field"
script = "main.ts"
kinds.boat = { ship = {}, guns = { scatter = 0 }, prompt = "Board", health = 100, team = "us" }
kinds.trader = { ship = { speed = 8 }, health = 1000, team = "us" }
kinds.pirate = { ship = {}, guns = { flee_below = 0.5, damage = 1 }, health = 100, team = "them" }
kinds.turret = { guns = { arc = 30, scatter = 0, reload = 1 }, team = "them" }
kinds.dummy = { health = 1000, floats = true, team = "us", fields = { mood = "calm" } }
kinds.brick = { block = [2, 1, 1] }
"#;
const SEA: &str = "sea = {}\nview_distance = 400\nstart = { around = [0, -30], radius = 0 }\n";
const AT_THE_HELM: &str =
    "const boat = map.spawn('boat', [0, 0], { yaw: 0 }); map.onJoin((player) => player.board(boat, 'helm'));";

fn at_sea(script: &str, map: &str, body: &str) -> Vec<String> {
    let script = format!("if (map.id === 'field') {{ {script} }}");
    play(&script, &[("world.toml", KINDS), ("maps/field.toml", &format!("{SEA}{map}")), HALL], body)
}

const HALL: (&str, &str) = ("maps/hall.toml", "terrain = { size = 60 }");

fn bench(script: &str, round_trip: f64) -> Bench {
    let script = format!("if (map.id === 'field') {{ {script} }}");
    let mut bench = Bench::new(load(&script, &[("world.toml", KINDS), ("maps/field.toml", SEA), HALL]));
    bench.players.push((TestClient::new(bench.server.connect(), hello(false), round_trip), Vec::new()));
    bench.run(3.0);
    bench
}

fn hello(is_resuming: bool) -> Hello {
    Hello { name: "Ann".into(), token: Some("a".repeat(32)), is_resuming, ..Hello::default() }
}

#[test]
fn no_ball_passes_a_thin_wall_or_a_thin_body_at_any_speed_or_tick_rate() {
    for (rate, speed, has_wall) in [20, 120]
        .into_iter()
        .flat_map(|rate| [40, 333, 2000].into_iter().flat_map(move |speed| [(rate, speed, false), (rate, speed, true)]))
    {
        let guns = format!("guns = {{ scatter = 0, balls = 1, speed = {speed} }}");
        let kinds = format!("tick_rate = {rate}\n{}", KINDS.replacen("guns = { scatter = 0 }", &guns, 1));
        let kinds = kinds.replace("floats = true, team = \"us\"", "floats = true, movement = { radius = 0.1 }");
        let map = format!("{SEA}{}", if has_wall { "box = [{ at = [31, 0, 0], size = [0.01, 40, 40] }]" } else { "" });
        let script = format!("if (map.id === 'field') {{ {AT_THE_HELM} map.spawn('dummy', [47, 0]); }}");
        let body = format!(
            "await world.wait(1); const [dummy] = ann.entities('dummy'); expect(ann.aimAt(dummy)).toBe(true);
            ann.fire(); await world.wait(3); expect([dummy.health, ann.carrier.health]).toEqual([{}, 100]);",
            if has_wall { 1000 } else { 990 }
        );
        play(&script, &[("world.toml", &kinds), ("maps/field.toml", &map), HALL], &body);
    }
}

#[test]
fn a_broadside_is_one_launch_and_five_impacts_and_no_ball_outlives_nine_seconds() {
    for (elevation, impacts) in [(0.1, 5), (0.69, 0)] {
        let script = format!("if (map.id === 'field') {{ {AT_THE_HELM} }}");
        let kinds = KINDS.replacen("scatter = 0", "scatter = 0, speed = 80", 1);
        let mut bench = Bench::new(load(&script, &[("world.toml", &kinds), ("maps/field.toml", SEA), HALL]));
        bench.connect("Ann", None, 0.05);
        bench.run(2.0);
        let [yaw, elevation] = [1.5, elevation].map(holm_sim::Angle::from_radians);
        for _ in 0..3 {
            bench.players[0].0.client.act(holm_protocol::ActKind::Fire, yaw, elevation);
        }
        bench.run(12.0);
        let count = |kind: &str| {
            bench.players[0]
                .1
                .iter()
                .filter(|it| matches!(it, Event::UiEvent(ui_event) if ui_event.json.contains(kind)))
                .count()
        };
        assert_eq!((count("volley"), count("impact")), (1, impacts));
    }
}

#[test]
fn a_turret_keeps_to_its_arc_across_the_half_turn_and_holds_fire_behind_a_hill() {
    for (yaw, bearing, hill, fires) in [
        (170, -170, "", true),
        (-175, 160, "", true),
        (170, 130, "", false),
        (180, 0, "", false),
        (180, 180, "box = [{ at = [0, 0, -50], size = [30, 30, 9] }]", false),
    ] {
        let script = format!(
            "map.spawn('turret', [0, 3, 0], {{ yaw: {yaw} }}); map.spawn('dummy', vec.scale(vec.ahead({bearing}), 80));"
        );
        let map = format!("{hill}\n[[prop]]\nmodel = 'crown.glb'\nat = [300, 0]");
        let body = format!("await world.wait(8); expect(ann.entities('dummy')[0].health < 1000).toBe({fires});");
        at_sea(&script, &map, &body);
    }
}

#[test]
fn a_turret_leads_a_ship_that_crosses_its_front() {
    let script = "map.spawn('turret', [0, 3, 0], { yaw: 0 });
        const trader = map.spawn('trader', [-150, 100], { yaw: 90 }); trader.walkTo([150, 100]);
        trader.onHit(() => console.log(Math.round(vec.distance(trader.velocity, [0, 0, 0]))));";
    let speeds = at_sea(script, "", "await world.wait(35);");
    assert!(speeds.len() >= 8 && speeds.iter().all(|speed| speed == "8"), "{speeds:?}");
}

#[test]
fn a_ship_goes_round_land_to_where_it_is_sent() {
    let script = "const trader = map.spawn('trader', [0, 0], { yaw: 0 }); let nearest = 99;
        every(0.1, () => { const [x, , z] = trader.position;
            nearest = Math.min(nearest, Math.max(Math.abs(x) - 50, Math.abs(z - 100) - 20)); });
        trader.walkTo([0, 220]).then((hasArrived) => console.log(hasArrived, nearest > 3));";
    assert_eq!(
        at_sea(script, "box = [{ at = [0, 0, 100], size = [100, 9, 40] }]", "await world.wait(90);"),
        ["true true"]
    );
}

#[test]
fn a_pirate_gives_chase_and_broadsides_then_flees_and_sinks() {
    let script = format!(
        "{AT_THE_HELM} const pirate = map.spawn('pirate', [0, 170], {{ yaw: 0 }});
        map.onCommand('hurt', (_, amount) => pirate.damage(Number(amount)));"
    );
    let body = "await world.until(() => ann.carrier?.health < 85); const [pirate] = ann.entities('pirate');
        const apart = () => Math.hypot(pirate.position[0], pirate.position[2]);
        expect(apart()).toBeLessThan(121);
        await ann.say('/hurt 60'); await world.until(() => apart() > 180);
        await ann.say('/hurt 60'); await world.wait(2); expect(pirate.health).toBe(0);
        await world.until(() => !pirate.exists, { seconds: 5 });";
    at_sea(&script, "", body);
}

#[test]
fn ships_glance_off_each_other() {
    let script = format!(
        "{AT_THE_HELM} const other = map.spawn('boat', [1, 60], {{ yaw: 150 }}); let least = 99;
        every(0.02, () => {{ least = Math.min(least, boat.distanceTo(other)); }});
        after(25, () => console.log(least > 4 && least < 14, boat.distanceTo(other) > 60));"
    );
    assert_eq!(at_sea(&script, "", "ann.steer({ forward: 1 }); await world.wait(26);"), ["true true"]);
}

#[test]
fn the_helm_is_predicted_without_a_correction_even_far_out() {
    for at in ["[0, 0]", "[99000, -99000]"] {
        let mut bench = bench(&AT_THE_HELM.replace("[0, 0]", at), 0.25);
        let play = |bench: &Bench| bench.players[0].0.client.play().map(|it| (*it.stats(), it.me().position)).unwrap();
        let (before, from) = play(&bench);
        for rudder in [0, 1, -1, 0, 1] {
            let controls = bench.players[0].0.client.controls();
            (controls.forward, controls.right) = (Controls::FULL, rudder * Controls::FULL);
            bench.run(2.0);
        }
        let (after, to) = play(&bench);
        assert!(from.distance(to) > 60.0 && after.corrections == before.corrections, "{at}: {after:?}");
    }
}

#[test]
fn a_passenger_walks_the_moving_deck_and_stays_aboard_through_a_reconnect() {
    let script = "const trader = map.spawn('trader', [0, 0]); trader.patrol([[200, 0], [0, 200]]);
        map.onJoin((player) => player.board(trader));";
    let mut bench = bench(script, 0.2);
    bench.players[0].0.client.controls().forward = Controls::FULL;
    bench.run(10.0);
    bench.players.remove(0).0.pipe.cut();
    bench.run(5.0);
    bench.players.push((TestClient::new(bench.server.connect(), hello(true), 0.05), Vec::new()));
    bench.run(2.0);
    let play = bench.players[0].0.client.play().unwrap();
    assert_eq!((play.ride().unwrap().station, play.body().position.z.round()), (Station::Deck, 5.0));
    assert!(
        play.me().position.length() > 60.0 && play.me().position.distance(play.carrier().unwrap().0.position) < 6.0
    );
}

#[test]
fn whoever_jumps_the_rail_swims_and_can_climb_back() {
    let script = format!("{AT_THE_HELM} map.onCommand('wet', (player) => player.toast(String(player.isSwimming)));");
    let body = "await world.wait(1); await ann.interact(); ann.steer({ right: 1 }); await world.wait(2);
        expect(ann.post).toBe('deck'); ann.jump(); await world.until(() => ann.position[1] < -1); ann.steer(); await world.wait(1);
        await ann.say('/wet'); await ann.interact(); await ann.say('/wet');
        expect([ann.post, ann.screen.toasts]).toEqual(['deck', ['true', 'false']]);";
    at_sea(&script, "", body);
}

#[test]
fn a_wall_stands_until_it_is_struck_and_then_tumbles_the_same_way_every_time() {
    let script = format!(
        "{AT_THE_HELM} const bricks = Array.from({{ length: 24 }}, (_, at) =>
            map.spawn('brick', [40, 1.01 + Math.floor(at / 4), (at % 4) * 2.02 - 3], {{ yaw: 90 }}));
        map.onCommand('count', () => console.log(bricks.filter((it) => it.position[1] > 3.5).length,
            bricks.reduce((sum, it) => sum + it.position[0] + vec.distance(it.velocity, [0, 0, 0]), 0)));"
    );
    let body = "await world.wait(3); await ann.say('/count'); ann.aimAt([40, 2.5, 0]); ann.fire();
        await world.wait(20); await ann.say('/count'); await world.wait(3); await ann.say('/count');";
    let [first, second] = [0, 1].map(|_| at_sea(&script, "box = [{ at = [50, 0, 0], size = [40, 2, 40] }]", body));
    assert_eq!((&first, first[0].as_str(), &first[1]), (&second, "12 960", &first[2]));
    assert!(first[1].split(' ').next().unwrap().parse::<u32>().unwrap() < 4, "{first:?}");
}

#[test]
fn an_island_and_its_people_come_and_go_with_the_player_and_keep_their_state() {
    let island = |x: i32| {
        format!(
            "[[location]]\nat = [{x}, 0]\nbox = [{{ at = [0, 0, 0], size = [20, 4, 20] }}]
            spawn = [{{ kind = 'dummy', around = [5, 5] }}]\n"
        )
    };
    let script = "map.onCommand('go', (player, x) => player.teleport([Number(x), 0]));
        map.onCommand('poke', () => { const [it] = map.entities('dummy'); it.damage(1); it.fields.mood = 'cross'; });
        map.onCommand('count', () => console.log(map.entities().length, !!map.ray([2000, 9, 0], [0, -1, 0], { kind: 'brick' })));";
    let body = "for (let trip = 0; trip < 50; trip++) {
            await ann.say(trip % 2 ? '/go 4000' : '/go 2000'); await world.wait(2);
            const [dummy] = ann.entities('dummy');
            expect([Math.round(ann.position[1]), dummy.health, dummy.fields.mood]).toEqual([2, 1000 - (trip >> 1), trip < 2 ? 'calm' : 'cross']);
            await ann.say('/poke'); await ann.say('/count');
        }";
    let log = at_sea(script, &(island(2000) + &island(4000)), body);
    assert_eq!(log, ["2 true", "2 false"].repeat(25));
}

#[test]
fn the_hour_follows_the_maps_clock() {
    let script = "after(30, () => console.log(Math.round(map.hour)));";
    assert_eq!(at_sea(script, "sky = { day = 120, hour = 21 }", "await world.wait(31);"), ["3"]);
}

#[test]
fn each_of_a_hundred_fast_shots_hits_an_oncoming_ship_once() {
    let kinds = KINDS.replacen("scatter = 0", "scatter = 0, balls = 1, speed = 900, reload = 0.1, arc = 90", 1);
    let kinds =
        format!("tick_rate = 20\n{kinds}kinds.ram = {{ ship = {{ speed = 40, acceleration = 100 }}, health = 1e6 }}");
    let script = format!(
        "if (map.id === 'field') {{ {AT_THE_HELM} const ram = map.spawn('ram', [300, 0]); ram.walkTo([20, 0]);
        map.onCommand('from', (_, x) => ram.teleport([Number(x), 0], {{ yaw: -90 }})); }}"
    );
    let body = "const ram = await world.until(() => ann.entities('ram')[0]);
        for (let shot = 0; shot < 100; shot++) {
            await ann.say(`/from ${200 + shot * 0.47}`); await world.wait(0.8);
            ann.aimAt(ram); ann.fire(); await world.wait(0.8);
        }
        expect(ram.health).toBe(1e6 - 100 * 10);";
    play(&script, &[("world.toml", &kinds), ("maps/field.toml", SEA), HALL], body);
}

#[test]
fn a_frozen_driver_stops_their_ship_and_still_predicts_it() {
    let script = format!("{AT_THE_HELM} map.onCommand('freeze', (player) => {{ player.isFrozen = true; }});");
    let mut bench = bench(&script, 0.05);
    bench.players[0].0.client.controls().forward = Controls::FULL;
    bench.run(4.0);
    let state = |bench: &Bench| {
        let play = bench.players[0].0.client.play().unwrap();
        (play.body().velocity.length(), play.stats().corrections)
    };
    assert!(state(&bench).0 > 5.0);
    bench.say("/freeze");
    bench.run(1.0);
    let corrections = state(&bench).1;
    bench.run(10.0);
    assert_eq!(state(&bench), (0.0, corrections));
}

#[test]
fn a_locations_ship_stays_with_whoever_has_sailed_it_away_and_is_not_doubled() {
    let island =
        "[[location]]\nat = [0, 0]\nbox = [{ at = [40, 0, 0], size = [9, 4, 9] }]\nspawn = [{ kind = 'boat' }]";
    let script = "map.onCommand('take', (player) => player.board(map.entities('boat')[0], 'helm'));
        map.onCommand('go', (player, x) => { player.carrier.teleport([Number(x), 0]); });
        map.onCommand('count', (player) => console.log(map.entities('boat').length, !!player.carrier));";
    let body = "await world.wait(2); await ann.say('/take');
        for (const x of [3000, -20]) { await ann.say(`/go ${x}`); await world.wait(3); await ann.say('/count'); }";
    assert_eq!(at_sea(script, island, body), ["1 true", "1 true"]);
}

#[test]
fn going_from_the_deck_to_the_guns_keeps_the_way_that_a_player_faces() {
    let script = "const boat = map.spawn('boat', [0, 0], { yaw: 90 }); map.onJoin((player) => player.board(boat, 'deck'));
        map.onCommand('guns', (player) => { const yaw = player.yaw; player.board(boat, 'guns'); console.log(yaw, player.yaw); });";
    assert_eq!(at_sea(script, "", "await world.wait(1); await ann.say('/guns');"), ["90 90"]);
}

#[test]
fn a_block_that_has_toppled_is_drawn_tilted_and_with_no_aim() {
    let script = "const brick = map.spawn('brick', [0, 9, 0], { yaw: 0 }); after(1, () => brick.knock([0.1, 0, 0]));";
    let slope = format!("{SEA}box = [{{ at = [0, 3, 0], size = [30, 1, 30], roll = 20 }}]");
    let script = format!("if (map.id === 'field') {{ {script} }}");
    let mut bench = Bench::new(load(&script, &[("world.toml", KINDS), ("maps/field.toml", &slope), HALL]));
    bench.connect("Ann", None, 0.05);
    bench.run(20.0);
    let mut figures = Vec::new();
    bench.players[0].0.client.play_mut().unwrap().draw(|_, figure| figures.push(figure));
    let up = figures[0].orientation().rotate(glam::Vec3::Y);
    assert!((up.y.acos().to_degrees() % 90.0 - 20.0).abs() < 3.0 && figures[0].aim == glam::Vec2::ZERO, "{figures:?}");
}

#[test]
fn the_guns_are_offered_in_place_of_a_helm_that_is_taken() {
    let mut bench = bench(AT_THE_HELM, 0.05);
    // Stepping back from the helm leaves Ann within reach of it.
    let ship = bench.players[0].0.client.play().unwrap().ride().unwrap().carrier;
    let level = holm_sim::Angle::default();
    bench.players[0].0.client.act(holm_protocol::ActKind::Interact(ship), level, level);
    bench.run(1.0);
    let offer = |bench: &Bench| bench.players[0].0.client.play().unwrap().next_boarding();
    assert_eq!(offer(&bench), Some(Boarding::Take(Station::Seat(0))));
    bench.connect("Bo", None, 0.05);
    bench.run(2.0);
    assert_eq!(offer(&bench), Some(Boarding::Take(Station::Seat(1))));
}
