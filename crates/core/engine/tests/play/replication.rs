use std::f32::consts::{PI, TAU};

use glam::{DVec3, Vec3Swizzles};
use holm_engine::*;
use holm_protocol::*;
use holm_sim::{Angle, Controls};

use crate::table::*;

fn pair(round_trip: f64, jitter: f64) -> Table {
    let mut table = Table::new(meadow(), 7);
    table.join(round_trip, jitter);
    table.join(round_trip, jitter);
    table.run(2.0);
    table
}

#[test]
fn a_restless_player_is_drawn_smoothly_and_close_to_the_truth_at_every_range() {
    for (metres, tolerance) in [(15.0, 0.1), (55.0, 0.4), (88.0, 1.0)] {
        let mut table = pair(0.1, 0.03);
        let (first, mut path, mut errors) = (table.map.tick(), Vec::<DVec3>::new(), Vec::new());
        table.put(table.handle(1), -metres, 0.0);
        let mut last = None::<DVec3>;
        for tick in 0..3600 {
            if tick % 30 == 0 {
                table.fidget(1);
                let home = DVec3::X * -metres - table.truth(1);
                if home.xz().length() > 4.0 {
                    let yaw = Angle::facing(home.x as f32, home.z as f32);
                    *table.controls(1) = Controls { forward: Controls::FULL, right: 0, yaw, ..*table.controls(1) };
                }
            }
            path.push(table.truth(1));
            table.tick();
            let figure = table.drawn(0)[0];
            if tick > 120 {
                let time = (figure.tick - f64::from(first.0)).rem_euclid(2f64.powi(32));
                errors.push(figure.position.distance(path[time as usize].lerp(path[time as usize + 1], time.fract())));
                assert!(figure.position.distance(last.unwrap()) < 0.3, "a jump at {metres} m");
            }
            last = Some(figure.position);
        }
        errors.sort_by(f64::total_cmp);
        let p99 = errors[errors.len() * 99 / 100];
        assert!(p99 < tolerance, "{p99} m wrong at {metres} m");
    }
}

#[test]
fn a_turn_through_zero_or_a_half_turn_goes_the_short_way() {
    for middle in [0.0, PI] {
        let mut table = pair(0.05, 0.0);
        table.controls(1).yaw = Angle::from_radians(middle - 1f32.to_radians());
        table.run(1.0);
        table.controls(1).yaw = Angle::from_radians(middle + 1f32.to_radians());
        let off_middle = |yaw: f32| ((yaw - middle + PI).rem_euclid(TAU) - PI).to_degrees();
        for _ in 0..60 {
            table.tick();
            assert!(off_middle(table.drawn(0)[0].yaw).abs() < 1.5);
        }
        assert!(off_middle(table.drawn(0)[0].yaw) > 0.5);
    }
}

#[test]
fn heads_turn_and_leavers_vanish() {
    let mut table = pair(0.05, 0.0);
    (table.controls(1).head_yaw, table.controls(1).head_pitch) = (32, -16);
    table.run(0.5);
    let figure = table.drawn(0)[0];
    assert_eq!((figure.aim.x, figure.aim.y), (TAU / 8.0, -TAU / 16.0));
    table.map.remove(table.handle(1));
    table.run(0.2);
    assert!(table.drawn(0).is_empty());
}

#[test]
fn a_teleport_is_not_drawn_as_a_glide() {
    let mut table = pair(0.05, 0.0);
    table.put(table.handle(1), 20.0, 0.0);
    for _ in 0..60 {
        table.tick();
        assert!([0.0, 20.0].contains(&table.drawn(0)[0].position.x));
    }
    assert_eq!(table.drawn(0)[0].position.x, 20.0);
}

#[test]
fn the_edge_of_the_view_has_hysteresis() {
    let mut table = pair(0.05, 0.0);
    for (metres, is_seen) in [(300.0, false), (102.0, false), (99.0, true), (103.0, true), (105.0, false)] {
        table.put(table.handle(1), metres, 0.0);
        table.run(0.5);
        assert_eq!(table.sees(0, table.handle(1)), is_seen, "at {metres} m");
    }
}

#[test]
fn the_view_follows_the_wish_and_the_camera_within_limits() {
    let mut table = pair(0.05, 0.0);
    for (metres, distance, camera, is_seen) in
        [(50.0, 30, 0, false), (50.0, 30, 22, true), (140.0, 5000, 127, false), (120.0, 5000, 127, true)]
    {
        table.seats[0].client.set_view(View { distance, camera: [camera, 0] });
        table.put(table.handle(1), metres, 0.0);
        table.run(1.5);
        assert_eq!(table.sees(0, table.handle(1)), is_seen, "at {metres} m");
    }
}

#[test]
fn things_at_rest_cost_nothing() {
    let [alone, among_statues] = [0, 200].map(|statues| {
        let mut def = meadow();
        def.spawns.push(SpawnDef {
            tags: vec![],
            goal: None,
            kind: STATUE,
            count: statues,
            name: "".into(),
            region: Region { radius: 90.0, ..spot(0.0, 0.0) },
        });
        let mut table = Table::new(def, 3);
        table.join(0.05, 0.0);
        table.run(3.0);
        assert_eq!(table.drawn(0).len(), statues);
        let before = table.seats[0].down.sent_bytes;
        table.run(5.0);
        table.seats[0].down.sent_bytes - before
    });
    assert_eq!(alone, among_statues);
}

#[test]
fn under_a_tight_budget_near_things_win_and_nothing_starves() {
    let mut table = Table::new(MapDef { bandwidth: 2000, ..meadow() }, 5);
    for seat in 0..60 {
        table.join(0.02, 0.0);
        table.put(table.handle(seat), if seat < 4 { 0.0 } else { 30.0 }, -20.0);
    }
    table.run(3.0);
    table.seats[0].down.largest_frame = 0;
    let (mut near, mut far) = (0.0, 0.0);
    for tick in 0..600 {
        // Everyone but the first runs in a small circle, which keeps no course.
        let yaw = Angle(500u16.wrapping_mul(tick));
        for seat in 1..60 {
            *table.controls(seat) = Controls { forward: Controls::FULL, yaw, ..Controls::default() };
        }
        table.tick();
        let figures = table.drawn(0);
        assert_eq!(figures.len(), 59);
        let error = |seat: usize| {
            figures
                .iter()
                .find(|figure| figure.id == table.handle(seat).id())
                .unwrap()
                .position
                .distance(table.truth(seat))
        };
        near += (1..4).map(error).sum::<f64>() / 3.0;
        far += (4..60).map(error).sum::<f64>() / 56.0;
        assert!((4..60).all(|seat| error(seat) < 6.0), "one starved");
    }
    assert!(near * 1.5 < far, "near {near}, far {far}");
    assert!(table.seats[0].down.largest_frame <= 2000 / 20 + 80, "the rest is the header and the own state");
}

#[test]
fn snapshots_that_the_server_holds_back_leave_their_budget_to_the_next() {
    for (ticks_between, expected) in [(1, 1000), (10, 1000), (30, 1000), (120, 500)] {
        let mut table = Table::new(MapDef { bandwidth: 1000, ..meadow() }, 5);
        for _ in 0..150 {
            table.join(0.02, 0.0);
        }
        table.run(1.0);
        let before = (table.seats[0].down.sent_bytes, table.seats[0].down.sent_frames);
        for tick in 1..=240 {
            let yaw = Angle(500u16.wrapping_mul(tick));
            for seat in 1..150 {
                *table.controls(seat) = Controls { forward: Controls::FULL, yaw, ..Controls::default() };
            }
            if tick % ticks_between == 0 { table.tick() } else { table.tick_without_snapshots() }
        }
        let (bytes, snapshots) =
            (table.seats[0].down.sent_bytes - before.0, table.seats[0].down.sent_frames - before.1);
        let most = 4 * expected + 80 * snapshots;
        assert!((3 * expected..=most).contains(&bytes), "{bytes} bytes in 4 s, with {ticks_between} ticks between");
    }
}

#[test]
fn a_secret_sends_not_one_byte_to_anyone_else() {
    let bytes = |keeps_secrets: bool| {
        let mut table = pair(0.05, 0.0);
        let chest =
            table.map.spawn(STATUE, "Chest".into(), spot(if keeps_secrets { 5.0 } else { 400.0 }, 0.0)).unwrap();
        let owner = table.handle(1);
        table.map.entity_mut(chest).unwrap().set_audience(Audience::Owner, Some(owner));
        for round in (0..20).filter(|_| keeps_secrets).chain(std::iter::repeat(0)).take(20) {
            table.map.entity_mut(table.handle(1)).unwrap().set_field("gold", FieldValue::Number(round.into())).unwrap();
            table.map.entity_mut(table.handle(1)).unwrap().set_field("plan", FieldValue::Number(round.into())).unwrap();
            table.run(0.1);
        }
        assert_eq!(table.sees(1, chest), keeps_secrets);
        [0, 1].map(|seat| table.seats[seat].down.sent_bytes)
    };
    let (with, without) = (bytes(true), bytes(false));
    assert_eq!(with[0], without[0]);
    assert!(with[1] > without[1]);
}

#[test]
fn in_a_dense_crowd_the_edge_of_the_view_is_still_each_viewers_own() {
    let mut table = pair(0.05, 0.0);
    for _ in 0..200 {
        table.map.spawn(STATUE, String::new(), Region { radius: 5.0, ..spot(15.0, 15.0) }).unwrap();
    }
    // Both are in one region, at its opposite sides.
    table.put(table.handle(0), 0.2, 2.0);
    table.put(table.handle(1), 3.8, 2.0);
    table.run(1.0);
    let statue = table.map.spawn(STATUE, String::new(), spot(300.0, 2.0)).unwrap();
    for (x, is_seen) in [(104.0, [false; 2]), (103.6, [false, true]), (100.0, [true; 2]), (104.4, [false, true])] {
        table.put(statue, x, 2.0);
        table.run(1.0);
        assert_eq!([0, 1].map(|seat| table.sees(seat, statue)), is_seen, "at {x} m");
    }
}
