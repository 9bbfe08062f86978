use glam::Vec3Swizzles;
use holm_engine::*;
use holm_sim::Angle;

use crate::table::*;

fn warren(players: &[(f64, f64)]) -> (Table, Handle) {
    let mut table = Table::new(meadow(), 11);
    for (x, z) in players {
        let seat = table.join(0.02, 0.0);
        table.put(table.handle(seat), *x, *z);
    }
    let rabbit = table.map.spawn(RABBIT, String::new(), spot(-200.0, 0.0)).unwrap();
    (table, rabbit)
}

fn rate_as_drawn(table: &mut Table) -> f32 {
    let figure = table.drawn(0).into_iter().find(|figure| figure.kind == RABBIT).unwrap();
    figure.stride(&table.def.level.kinds[usize::from(RABBIT)]).1
}

#[test]
fn a_grazing_rabbit_takes_a_new_direction_every_three_seconds() {
    let (mut table, rabbit) = warren(&[(-200.0, 90.0)]);
    let (mut turns, mut was_turning, mut rates) = (Vec::new(), true, Vec::new());
    table.run(1.0);
    for step in 0..600 {
        let before = table.map.entity(rabbit).unwrap().controls.yaw;
        table.run(0.05);
        let is_turning = table.map.entity(rabbit).unwrap().controls.yaw != before;
        turns.extend((is_turning && !was_turning).then_some(step));
        was_turning = is_turning;
        rates.push(rate_as_drawn(&mut table));
    }
    assert!(turns.len() >= 9 && turns.windows(2).all(|pair| (59..=61).contains(&(pair[1] - pair[0]))), "{turns:?}");
    rates.sort_by(f32::total_cmp);
    assert!((rates[300] - 0.8).abs() < 0.02);
}

#[test]
fn a_rabbit_flees_every_player_in_sight_weighted_by_distance_at_three_times_the_pace() {
    let (mut table, rabbit) = warren(&[(-210.0, 0.0), (-200.0, -25.0), (-135.0, 0.0)]);
    table.run(2.0);
    let (body, controls) = table.map.entity(rabbit).map(|it| (*it.body, *it.controls)).unwrap();
    let away = |seat| (body.position - table.truth(seat)).xz().as_vec2();
    let sum = away(0).normalize() / away(0).length() + away(1).normalize() / away(1).length();
    assert!((controls.yaw.radians() - Angle::facing(sum.x, sum.y).radians()).abs() < 0.01);
    assert!((body.velocity.xz().length() - 3.0 * 1.4).abs() < 0.05);
    assert!((rate_as_drawn(&mut table) - 2.4).abs() < 0.05);
}

#[test]
fn a_rabbit_exactly_on_a_player_gets_away() {
    let (mut table, rabbit) = warren(&[(-200.0, 0.0)]);
    table.run(20.0);
    assert!((45.0..70.0).contains(&table.position(rabbit).distance(table.truth(0))));
}

#[test]
fn animals_sleep_while_nobody_is_near() {
    let (mut table, rabbit) = warren(&[(200.0, 0.0)]);
    let bed = table.position(rabbit);
    table.run(5.0);
    assert_eq!((table.position(rabbit), table.map.queries().awake_count()), (bed, 0));
    table.put(table.handle(0), -200.0, 90.0);
    table.run(2.0);
    assert!(table.position(rabbit).distance(bed) > 0.5);
    table.put(table.handle(0), 200.0, 0.0);
    table.run(1.0);
    assert_eq!(table.map.queries().awake_count(), 0);
}

#[test]
fn a_map_is_a_function_of_its_seed_and_inputs() {
    let story = |seed| {
        let mut def = meadow();
        def.spawns.push(SpawnDef {
            tags: vec![],
            kind: RABBIT,
            count: 20,
            name: String::new(),
            goal: None,
            region: Region { radius: 80.0, ..spot(0.0, 0.0) },
        });
        let mut table = Table::new(def, seed);
        table.join(0.1, 0.03);
        for _ in 0..50 {
            table.fidget(0);
            table.run(0.2);
        }
        table.map.queries().entities().map(|it| (*it.body, *it.controls)).collect::<Vec<_>>()
    };
    assert_eq!(story(1), story(1));
    assert_ne!(story(1), story(2));
}
