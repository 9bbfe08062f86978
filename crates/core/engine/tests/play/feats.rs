use glam::{DVec3, Vec3, Vec3Swizzles};
use holm_engine::*;
use holm_protocol::*;
use holm_sim::{Angle, Controls, Dash, Placement, Route};
use rand::RngExt;

use crate::table::*;

fn with_a_ferry() -> MapDef {
    meadow_with(|level| {
        let placement = Placement { scale: Vec3::new(12.0, 0.5, 12.0), ..Placement::at(DVec3::new(100.0, 20.0, 0.0)) };
        let route = Route {
            swing: None,
            stops: vec![Vec3::ZERO, Vec3::new(0.0, 5.0, 40.0)],
            speed: 5.0,
            pause: 0.5,
            spin: 0.2,
        };
        level.platforms.push(PlatformData { collider: ColliderData { surface: None, mesh: None, placement }, route });
    })
}

#[test]
fn dashes_and_double_jumps_need_no_corrections() {
    let def =
        meadow_with(|level| (level.kinds[0].movement.dash, level.kinds[0].movement.air_jumps) = (Some(Dash::USUAL), 1));
    let mut table = Table::new(def, 3);
    table.join(0.2, 0.03);
    let mut dashes = 0;
    for _ in 0..300 {
        table.fidget(0);
        table.controls(0).dashes = table.random.random::<u8>() % 2;
        table.run(0.2);
        dashes += usize::from(table.play(0).body().velocity.xz().length() > 15.0);
    }
    assert_eq!((table.play(0).stats().corrections, dashes > 10), (0, true));
}

#[test]
fn a_knock_costs_one_correction_and_is_predicted_from_then_on() {
    let mut table = Table::new(meadow(), 3);
    table.join(0.2, 0.0);
    table.run(2.0);
    table.map.entity_mut(table.handle(0)).unwrap().knock(Vec3::new(8.0, 8.0, 0.0)).unwrap();
    table.run(0.25);
    assert!(table.play(0).body().position.x > table.truth(0).x + 0.3, "the client should be ahead in the flight");
    table.run(2.0);
    assert_eq!((table.play(0).stats().corrections, table.play(0).body().position), (1, table.truth(0)));
    assert_eq!(table.map.entity_mut(table.handle(0)).unwrap().knock(Vec3::NAN), Err(Refusal::BadValue));
}

#[test]
fn riders_are_predicted_and_drawn_steady_on_the_deck() {
    let mut table = Table::new(with_a_ferry(), 3);
    let (ann, bob) = (table.join(0.15, 0.01), table.join(0.15, 0.01));
    // Past the wrap of the tick, at which a platform jumps.
    table.run(1.0);
    let ferry = table.def.level.platforms[0].clone();
    for (seat, x) in [(ann, -0.2), (bob, 0.3)] {
        let deck = ferry.placement_at(table.def.level.seconds_at(table.map.tick().0.into()));
        table.map.entity_mut(table.handle(seat)).unwrap().teleport(deck.to_world(Vec3::new(x, 0.6, 0.0))).unwrap();
    }
    table.run(2.0);
    let (corrections, mut places) = (table.play(ann).stats().corrections, Vec::new());
    for tick in 0..1200 {
        table.controls(ann).jumps = (tick / 90) as u8;
        table.tick();
        let deck = ferry.placement_at(table.def.level.seconds_at(table.play(ann).me().tick));
        places.push(deck.to_local(table.drawn(ann)[0].position) * deck.scale);
    }
    let drift = places[30..].iter().map(|place| place.distance(places[30])).fold(0.0, f32::max);
    assert!(drift < 0.15, "Bob slid {drift} m about the deck");
    assert_eq!((table.play(ann).stats().corrections, table.truth(ann).y > 20.0), (corrections, true));
}

#[test]
fn players_block_each_other_only_where_the_map_says_so() {
    for players_collide in [false, true] {
        let mut table = Table::new(meadow_with(|level| level.players_collide = players_collide), 3);
        let (ann, bob) = (table.join(0.1, 0.0), table.join(0.1, 0.0));
        table.put(table.handle(ann), 0.0, 0.0);
        table.put(table.handle(bob), 0.0, 4.0);
        table.run(2.0);
        let corrections = table.play(ann).stats().corrections;
        table.controls(ann).forward = Controls::FULL;
        table.run(3.0);
        let gap = table.truth(bob).z - table.truth(ann).z;
        assert_eq!((0.6..0.8).contains(&gap), players_collide, "{gap}");
        assert_eq!(table.play(ann).stats().corrections, corrections, "bumping into someone who stands is predicted");
    }
}

#[test]
fn players_on_one_spot_come_apart() {
    let mut table = Table::new(meadow_with(|level| level.players_collide = true), 3);
    let seats = [0; 5].map(|_| table.join(0.05, 0.0));
    for seat in &seats {
        table.put(table.handle(*seat), 0.0, 0.0);
    }
    table.run(3.0);
    for (a, b) in seats.iter().flat_map(|a| (0..*a).map(move |b| (*a, b))) {
        assert!(table.truth(a).xz().distance(table.truth(b).xz()) > 0.6);
    }
}

/// Ann aims at Bob as she sees him, while he runs across her view. Returns hits with and without the rewinding.
fn shoot_at_a_runner(round_trip: f64, metres: f64) -> (usize, usize) {
    let mut def = meadow_with(|level| level.terrain = Some(TerrainData::new(2, [1000.0; 2].into(), [0.0; 2], &[0; 4])));
    def.actions.push(ActionDef { name: "shoot".into(), cooldown: 0.2 });
    let mut table = Table::new(def, 5);
    let (ann, bob) = (table.join(round_trip, 0.01), table.join(0.05, 0.0));
    table.put(table.handle(bob), 20.0, -metres);
    table.run(2.0);
    *table.controls(bob) = Controls { right: Controls::FULL, run: true, ..*table.controls(bob) };
    let (mut hits, mut naive_hits) = (0, 0);
    for tick in 0..400 {
        table.tick();
        let way = (table.drawn(ann)[0].position + DVec3::Y - table.truth(ann) - DVec3::Y * 1.53).as_vec3();
        if tick % 30 == 0 && (60..360).contains(&tick) {
            table.seats[ann].client.act(
                ActKind::Action(0),
                Angle::facing(way.x, way.z),
                Angle::facing(way.y, way.xz().length()),
            );
        }
        for event in table.map.take_events() {
            let Event::Acted { player, aim, .. } = event else { continue };
            let is_hit = |aim| {
                let shot =
                    Shot { aim, reach: 99.0, radius: 0.0, shooter: Some(player), ignored: None, only_kind: None };
                usize::from(table.map.queries().shoot(shot).is_some_and(|impact| impact.entity.is_some()))
            };
            (hits, naive_hits) = (hits + is_hit(aim), naive_hits + is_hit(Aim { ticks_ago: 0.0, ..aim }));
        }
    }
    (hits, naive_hits)
}

#[test]
fn a_shot_hits_what_the_shooter_saw_within_a_limit() {
    for (round_trip, metres) in [(0.02, 10.0), (0.2, 10.0), (0.35, 20.0), (0.2, 55.0)] {
        assert_eq!(shoot_at_a_runner(round_trip, metres), (10, 0), "at {round_trip} s and {metres} m");
    }
    assert_eq!(shoot_at_a_runner(1.0, 10.0), (0, 0));
}

#[test]
fn an_action_is_no_faster_than_its_cooldown_however_often_it_is_sent() {
    let mut def = meadow();
    def.actions.push(ActionDef { name: "shoot".into(), cooldown: 1.0 });
    let mut table = Table::new(def, 5);
    table.join(0.05, 0.0);
    for _ in 0..300 {
        for action in [0, 0, 7] {
            table.seats[0].client.act(ActKind::Action(action), Angle(0), Angle(0));
        }
        table.tick();
    }
    assert!((5..=6).contains(&table.map.take_events().len()));
}
