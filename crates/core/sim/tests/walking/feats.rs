use glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use holm_sim::*;

use crate::rig::*;

fn nimble() -> Rig {
    Rig::flat(Movement { air_jumps: 1, dash: Some(Dash::USUAL), ..Movement::CRISP })
}

fn highest(bodies: Vec<Body>) -> f64 {
    bodies.iter().map(|body| body.position.y).fold(0.0, f64::max)
}

#[test]
fn a_double_jump_goes_twice_as_high_once_for_each_landing() {
    let mut rig = nimble();
    for _ in 0..2 {
        let mut bodies = Vec::new();
        for _ in 0..3 {
            rig.jump();
            bodies.extend(rig.run(0.32));
        }
        assert_near(highest(bodies), 2.4, 0.05);
        rig.run(2.0);
    }
}

#[test]
fn a_dash_goes_the_way_of_the_stick_and_then_must_cool_down() {
    let mut rig = nimble();
    rig.controls = Controls { right: Controls::FULL, dashes: 1, ..rig.controls };
    rig.run(TICK);
    rig.controls.right = 0;
    rig.run(0.6);
    let dashed = rig.body.position;
    assert_near(dashed.x, -3.4, 0.25);
    rig.controls.dashes = 2;
    rig.run(0.7);
    assert_eq!(rig.body.position, dashed);
    rig.controls.dashes = 3;
    rig.run(0.6);
    assert_near(rig.body.position.z, 3.4, 0.25);
}

#[test]
fn neither_a_dash_nor_a_knock_goes_through_a_thin_wall() {
    let mut rig = Rig::flat(Movement { dash: Some(Dash { speed: 100.0, ..Dash::USUAL }), ..Movement::CRISP });
    rig.block([0.0, 0.0, 3.0], [50.0, 50.0, 0.02], Quat::IDENTITY);
    rig.controls.dashes = 1;
    rig.run(1.0);
    rig.body.knock(Vec3::new(0.0, 5.0, 150.0));
    assert!(highest(rig.run(1.0)) > 0.4);
    assert_near(rig.body.position.z, 2.64, 0.02);
}

#[test]
fn a_held_body_ignores_its_controls_and_does_not_save_them_up() {
    let mut rig = nimble();
    rig.body.is_held = true;
    rig.forward().controls = Controls { jumps: 1, dashes: 1, ..rig.controls };
    rig.run(1.0);
    (rig.body.is_held, rig.controls) = (false, rig.controls.released());
    assert!(rig.run(1.0).iter().all(|body| body.position.length() < 0.01));
}

#[test]
fn a_platform_carries_its_rider_there_and_back() {
    let mut rig = Rig::flat(Movement::CRISP);
    let route =
        Route { swing: None, stops: vec![Vec3::ZERO, Vec3::new(20.0, 6.0, 0.0)], speed: 5.0, pause: 1.0, spin: 0.5 };
    let platform =
        Collider::platform(Shape::Box, Placement { scale: Vec3::new(4.0, 0.4, 4.0), ..Placement::at(DVec3::Y) }, route);
    rig.add(platform.clone());
    rig.body = Body::at(DVec3::new(1.0, 1.2, 0.0));
    let mut furthest: f64 = 0.0;
    for tick in 0..1300 {
        let seconds = f64::from(tick) / 60.0;
        rig.stepper.set_time(seconds);
        rig.run(TICK);
        let on_deck = platform.placement_at(seconds).to_local(rig.body.position);
        assert!(tick < 5 || on_deck.distance(Vec3::new(0.25, 0.5, 0.0)) < 0.02, "{tick}: {on_deck}");
        furthest = furthest.max(rig.body.position.x);
    }
    assert!(furthest > 19.0 && rig.body.position.xz().length() < 1.1);
}

#[test]
fn a_ray_meets_the_first_thing_and_knows_its_side() {
    let mut rig = Rig::on(terrain(200.0, |x, _| x.max(0.0) / 2.0), Movement::CRISP);
    rig.block([-50.0, 0.0, 0.0], [2.0, 9.0, 9.0], Quat::IDENTITY);
    let mut cast = |x, direction| rig.stepper.cast_ray(&rig.space, DVec3::new(x, 2.0, 0.3), direction, 80.0);
    let [hill, wall, inside] = [cast(-9.0, Vec3::X), cast(-9.0, Vec3::NEG_X), cast(-50.0, Vec3::Z)].map(Option::unwrap);
    assert_near(hill.distance, 13.0, 0.02);
    assert_near(wall.distance, 40.0, 0.001);
    assert_eq!((hill.collider, wall.normal, wall.is_from_behind, inside.is_from_behind), (None, Vec3::X, false, true));
    assert_eq!(cast(-9.0, Vec3::Y), None);
}
