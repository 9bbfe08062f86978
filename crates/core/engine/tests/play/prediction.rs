use glam::{DVec3, Vec3Swizzles};
use holm_engine::Refusal;
use holm_protocol::*;
use holm_sim::{Controls, Directions, Movement};

use crate::table::*;

fn walker(round_trip: f64) -> Table {
    let mut table = Table::new(meadow(), 1);
    table.join(round_trip, 0.0);
    table.run(3.0);
    table.controls(0).forward = Controls::FULL;
    table
}

fn assert_settles(table: &mut Table) {
    *table.controls(0) = table.controls(0).released();
    table.run(3.0);
    assert_eq!(table.play(0).me().position, table.truth(0));
}

#[test]
fn a_steady_link_needs_no_corrections() {
    for (seed, (round_trip, jitter)) in (0..).zip([(0.0, 0.0), (0.03, 0.005), (0.1, 0.02), (0.2, 0.03), (0.6, 0.04)]) {
        let mut table = Table::new(meadow(), seed);
        table.join(round_trip, jitter);
        table.seats[0].clock_rate = 1.0005;
        for _ in 0..300 {
            table.fidget(0);
            table.run(0.2);
        }
        assert_settles(&mut table);
        let stats = table.play(0).stats();
        assert_eq!(stats.corrections, 0, "at {round_trip} s");
        assert!(table.truth(0).length() > 1.0);
        assert!((stats.round_trip_seconds - round_trip - jitter).abs() < 0.025, "{stats:?}");
    }
}

#[test]
fn the_avatar_answers_long_before_the_server_hears() {
    let mut table = walker(0.4);
    table.run(0.1);
    assert!(table.play(0).me().position.z > 0.1);
    assert_eq!(table.truth(0).z, 0.0);
}

#[test]
fn controls_go_out_on_change_and_the_heartbeat_thins_out() {
    let mut table = walker(0.05);
    let mut inputs_in = |seconds| {
        let before = table.seats[0].up.sent_frames;
        table.run(seconds);
        table.seats[0].up.sent_frames - before
    };
    assert!((30..=32).contains(&inputs_in(3.0)));
    inputs_in(3.0);
    assert!((7..=9).contains(&inputs_in(4.0)));
}

#[test]
fn a_late_stop_is_corrected_smoothly() {
    let mut table = walker(0.05);
    table.run(1.0);
    table.seats[0].up.is_stalled = true;
    table.controls(0).forward = 0;
    table.run(0.3);
    table.seats[0].up.is_stalled = false;
    for _ in 0..120 {
        let before = table.play(0).me().position;
        table.tick();
        assert!(table.play(0).me().position.distance(before) < 0.2);
    }
    assert!(table.play(0).stats().largest_correction_metres > 0.4);
    assert_settles(&mut table);
}

#[test]
fn a_late_jump_still_happens() {
    let mut table = walker(0.05);
    table.seats[0].up.is_stalled = true;
    *table.controls(0) = Controls { jumps: 1, ..Controls::default() };
    table.run(1.0);
    let ground = table.truth(0).y;
    table.seats[0].up.is_stalled = false;
    table.run(0.3);
    assert!(table.truth(0).y > ground + 1.0);
}

#[test]
fn flooding_or_hoarding_controls_beats_neither_speed_nor_walls() {
    for hoards in [false, true] {
        let mut table = walker(0.05);
        table.seats[0].is_frozen = true;
        let controls = Controls { forward: i8::MAX, run: true, ..Controls::default() };
        for tick in 0..1500 {
            table.seats[0].up.is_stalled = hoards && tick % 700 < 600;
            for copy in 0..10 {
                let (tick, view) = (table.map.tick().plus(copy * copy * copy - 200), View::default());
                let input = Input { epoch: 0, sequence: copy as u16, tick, snapshot_seen: 0, controls, view };
                table.seats[0].up.send(0.0, encode(&ClientMessage::Input(input)));
            }
            let before = table.truth(0);
            table.tick();
            assert!(table.truth(0).xz().distance(before.xz()) <= 7.501 * TICK);
        }
        assert!((29.0..30.0).contains(&table.truth(0).z), "it should have reached the wall: {}", table.truth(0));
    }
}

#[test]
fn a_speed_boost_costs_at_most_one_correction() {
    let mut table = walker(0.2);
    table.controls(0).yaw.0 = 16_384;
    table.run(1.0);
    table
        .map
        .entity_mut(table.handle(0))
        .unwrap()
        .set_movement(Movement { speed: Directions::all(12.0), ..Movement::CRISP });
    table.run(5.0);
    assert!(table.truth(0).x > 55.0);
    assert_settles(&mut table);
    assert!(table.play(0).stats().corrections <= 1);
}

#[test]
fn a_client_frozen_for_minutes_stops_and_resumes_without_a_burst() {
    let mut table = walker(0.05);
    table.controls(0).yaw.0 = 16_384;
    table.run(1.0);
    table.seats[0].is_frozen = true;
    let snapshots = table.seats[0].down.sent_frames;
    table.run(180.0);
    assert!(table.truth(0).x < 15.0, "the controls should have been let go");
    assert!(table.seats[0].down.sent_frames - snapshots <= 50, "nothing should be queued for it");

    let inputs = table.seats[0].up.sent_frames;
    table.seats[0].is_frozen = false;
    table.run(1.0);
    assert!(table.seats[0].up.sent_frames - inputs <= 12);
    assert_settles(&mut table);
    let corrections = table.play(0).stats().corrections;
    table.controls(0).forward = Controls::FULL;
    table.run(2.0);
    assert_settles(&mut table);
    assert_eq!(table.play(0).stats().corrections, corrections);
}

#[test]
fn inputs_from_before_a_teleport_are_fenced_off() {
    let mut table = walker(0.3);
    *table.controls(0) = Controls { jumps: 1, ..Controls::default() };
    table.run(0.1);
    table.put(table.handle(0), 200.0, 200.0);
    let arrival = table.truth(0);
    table.run(0.25);
    assert!(table.truth(0).distance(arrival) < 1e-3);
    assert_settles(&mut table);
}

#[test]
fn state_stays_finite_and_a_fall_off_the_map_leads_home() {
    let mut def = meadow();
    let floor =
        holm_sim::Placement { scale: glam::Vec3::new(4.0, 1.0, 4.0), ..holm_sim::Placement::at(DVec3::Y * 7.0) };
    let colliders = vec![ColliderData { surface: None, mesh: None, placement: floor }];
    let data = LevelData {
        platforms: vec![],
        players_collide: false,
        tick_rate: 60,
        ticks_per_snapshot: 3,
        kinds: def.level.kinds.clone(),
        terrain: None,
        meshes: vec![],
        colliders,
        ..LevelData::default()
    };
    def.level = Level::new(&data).unwrap().into();
    let mut table = Table::new(def, 1);
    table.join(0.05, 0.0);
    for nowhere in [1e30, f64::NAN, f64::INFINITY] {
        assert_eq!(table.map.entity_mut(table.handle(0)).unwrap().teleport(DVec3::X * nowhere), Err(Refusal::OffMap));
    }
    assert_eq!(
        table.map.entity_mut(table.handle(0)).unwrap().set_field("score", FieldValue::Number(f64::NAN)),
        Err(Refusal::BadValue)
    );
    table.controls(0).forward = Controls::FULL;
    table.run(2.0);
    assert!(table.truth(0).y < 0.0);
    assert_settles(&mut table);
    assert!(table.truth(0).distance(DVec3::Y * 7.5) < 0.01, "{}", table.truth(0));
}

#[test]
fn prediction_follows_a_map_that_slows_its_time() {
    let mut table = walker(0.1);
    table.map.clients().set_pace(Pace { ticks_per_snapshot: 9, time_percent: 50 });
    table.period = TICK * 2.0;
    table.run(6.0);
    let corrections = table.play(0).stats().corrections;
    for _ in 0..50 {
        table.fidget(0);
        table.run(0.2);
        assert!(table.play(0).me().tick - f64::from(table.map.tick().0) - 2f64.powi(32) < 10.0);
    }
    assert_eq!(table.play(0).stats().corrections, corrections);
}

#[test]
fn play_goes_straight_on_after_the_server_has_stood_still() {
    let mut table = walker(0.05);
    for _ in 0..360 {
        table.run_clients();
    }
    table.run(0.7);
    let (snapshots, start) = (table.play(0).stats().snapshots, table.truth(0));
    *table.controls(0) = Controls { right: Controls::FULL, ..Controls::default() };
    table.run(1.0);
    assert!((table.truth(0) - start).x.abs() > 0.5, "the controls were not heard: {}", table.truth(0) - start);
    table.run(5.0);
    assert!(table.play(0).stats().snapshots >= snapshots + 118, "snapshots were skipped");
    *table.controls(0) = Controls::default();
    table.run(2.0);
    assert_eq!(table.play(0).me().position, table.truth(0));
}
