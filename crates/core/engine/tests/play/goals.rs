use glam::{DVec2, DVec3, Quat, Vec2, Vec3, Vec3Swizzles};
use holm_engine::*;
use holm_protocol::*;
use holm_sim::Placement;
use rand::{RngExt, SeedableRng};

use crate::table::*;

fn block(centre: [f64; 3], size: [f32; 3], rotation: Quat) -> ColliderData {
    ColliderData {
        surface: None,
        mesh: None,
        placement: Placement { position: centre.into(), rotation, scale: size.into() },
    }
}

fn yard(colliders: Vec<ColliderData>) -> Table {
    let flat = Some(TerrainData::new(2, Vec2::splat(1000.0), [0.0; 2], &[0; 4]));
    Table::new(meadow_with(|level| (level.colliders, level.terrain) = (colliders, flat)), 1)
}

/// Returns whether it arrived, how far it walked, and where it ended.
fn walk(table: &mut Table, from: [f64; 2], to: DVec3) -> (bool, f64, DVec3) {
    let walker = table.map.spawn(STATUE, String::new(), spot(from[0], from[1])).unwrap();
    table.map.entity_mut(walker).unwrap().set_goal(Some(AiGoal::WalkTo { to, run: true })).unwrap();
    let mut metres = 0.0;
    for _ in 0..60 * 200 {
        let before = table.position(walker);
        table.map.step();
        metres += table.position(walker).xz().distance(before.xz());
        if let [Event::Stopped { has_arrived, .. }] = table.map.take_events()[..] {
            return (has_arrived, metres, table.position(walker));
        }
    }
    panic!("still walking at {}", table.position(walker));
}

#[test]
fn it_backs_out_of_a_dead_end_by_nearly_the_shortest_way() {
    let walls = [
        ([0.0, 1.0, 5.0], [10.0, 3.0, 0.2]),
        ([5.0, 1.0, 0.0], [0.2, 3.0, 10.0]),
        ([-5.0, 1.0, 0.0], [0.2, 3.0, 10.0]),
    ];
    let mut table = yard(walls.map(|(centre, size)| block(centre, size, Quat::IDENTITY)).into());
    let (has_arrived, metres, _) = walk(&mut table, [0.0, 3.0], DVec3::Z * 10.0);
    assert!(has_arrived && (26.0..31.0).contains(&metres), "{metres}");
}

#[test]
fn it_takes_the_ramp_to_the_floor_above() {
    let deck = block([0.0, 2.9, 0.0], [8.0, 0.2, 8.0], Quat::IDENTITY);
    let ramp = block([0.0, 1.4, 8.5], [3.0, 0.2, 9.6], Quat::from_rotation_x(0.32));
    let (has_arrived, metres, end) = walk(&mut yard(vec![deck, ramp]), [0.0, 0.0], DVec3::Y * 3.0);
    assert!(has_arrived && metres > 20.0 && end.y > 2.9, "{metres} {end}");
}

#[test]
fn it_gets_as_near_as_it_can_to_what_it_cannot_reach() {
    let tower = block([20.0, 3.0, 0.0], [6.0, 6.0, 6.0], Quat::IDENTITY);
    let (has_arrived, _, end) = walk(&mut yard(vec![tower]), [0.0, 0.0], DVec3::new(20.0, 6.0, 0.0));
    assert!(!has_arrived && end.xz().distance(DVec2::new(20.0, 0.0)) < 5.0, "{end}");
}

#[test]
fn it_crosses_hills_further_than_it_can_plan() {
    let mut table = Table::new(meadow(), 1);
    let goal = table.map.ground(DVec2::new(150.0, 260.0)).unwrap();
    let (has_arrived, metres, _) = walk(&mut table, [0.0, 0.0], goal);
    assert!(has_arrived && metres < 320.0, "{metres}");
}

#[test]
fn it_gets_through_any_field_of_boulders() {
    for seed in 0..25 {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let boulder = |index: usize| {
            let [x, z] = [index % 6, index / 6].map(|cell| cell as f64 * 7.0 - 17.0 + random.random_range(-0.5..0.5));
            let size = [random.random_range(0.1..3.0), 4.0, random.random_range(0.1..3.0)];
            block([x, 1.0, z], size, Quat::from_rotation_y(random.random_range(0.0..3.0)))
        };
        let mut table = yard((0..36).map(boulder).collect());
        let (from, to) =
            ([random.random_range(-20.0..20.0), -24.0], DVec3::new(random.random_range(-20.0..20.0), 0.0, 24.0));
        let (has_arrived, metres, end) = walk(&mut table, from, to);
        assert!(has_arrived && metres < to.xz().distance(from.into()) * 1.15, "seed {seed}: {metres} m to {end}");
    }
}

#[test]
fn a_patrol_goes_round_its_stops_and_a_follower_keeps_up() {
    let mut table = yard(vec![block([5.0, 1.0, 0.0], [1.0, 3.0, 6.0], Quat::IDENTITY)]);
    table.join(0.0, 0.0);
    let [guard, dog] = [0.0, -9.0].map(|x| table.map.spawn(STATUE, String::new(), spot(x, 0.0)).unwrap());
    let stops = [DVec3::X * 10.0, DVec3::ZERO];
    table
        .map
        .entity_mut(guard)
        .unwrap()
        .set_goal(Some(AiGoal::Patrol { stops: stops.into(), pause: 2.0, run: false }))
        .unwrap();
    table
        .map
        .entity_mut(dog)
        .unwrap()
        .set_goal(Some(AiGoal::Follow { target: Target::One(guard), within: 50.0, distance: 2.0 }))
        .unwrap();
    let (mut visits, mut furthest) = (Vec::new(), 0.0f64);
    for step in 0..600 {
        table.run(0.1);
        let stop = stops.iter().position(|stop| stop.distance(table.position(guard)) < 0.4);
        visits.extend(stop.filter(|stop| visits.last() != Some(stop)));
        furthest = furthest.max(table.position(dog).distance(table.position(guard)) * f64::from(step > 100));
    }
    assert_eq!((&visits[..5], furthest < 4.0), (&[1, 0, 1, 0, 1][..], true), "{furthest}");
}

#[test]
fn any_turned_region_holds_its_own_spots_and_not_those_beyond_its_reach() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    for _ in 0..2000 {
        let size = Vec3::new(random.random(), random.random(), random.random()) * 20.0;
        let region = Region {
            size: size.xy(),
            radius: size.z / 10.0,
            turn: holm_sim::Angle(random.random()),
            ..spot(5.0, -7.0)
        };
        assert!(region.distance(region.any_spot(&mut random)) < 1e-3);
        assert!(region.distance(region.centre + DVec2::X * f64::from(region.reach() + 0.01)) > 0.0);
    }
}

#[test]
fn a_few_posts_never_close_open_ground() {
    for seed in 0..300 {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let mut any = || [(); 2].map(|()| random.random_range(-14.0..14.0));
        let (from, to) = (any(), any());
        let is_clear = |post: &[f64; 2]| [from, to].iter().all(|end| DVec2::from(*end).distance((*post).into()) > 2.0);
        let posts = (0..8).map(|_| any()).filter(is_clear);
        let mut table = yard(posts.map(|[x, z]| block([x, 2.0, z], [0.8, 4.0, 0.8], Quat::IDENTITY)).collect());
        let (has_arrived, _, end) = walk(&mut table, from, DVec3::new(to[0], 0.0, to[1]));
        assert!(has_arrived, "seed {seed}: from {from:?} to {to:?}, it stopped at {end}");
    }
}
