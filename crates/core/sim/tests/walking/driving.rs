use glam::{DVec3, Vec3Swizzles};
use holm_sim::*;

use crate::rig::*;

#[test]
fn the_default_starts_and_stops_within_an_eighth_of_a_second() {
    let mut rig = Rig::flat(Movement::CRISP);
    rig.forward().run(0.12);
    assert_near(rig.body.velocity.z, 4.0, 1e-3);
    rig.controls = rig.controls.released();
    rig.run(0.12);
    assert_eq!(rig.body.velocity, glam::Vec3::ZERO);
}

#[test]
fn momentum_has_its_own_acceleration_and_top_speed_each_way() {
    for (forward, right, acceleration, top) in [(127, 0, 5.0, 15.0), (-127, 0, 2.0, 5.0), (0, 127, 2.0, 5.0)] {
        let mut rig = Rig::flat(Movement::MOMENTUM);
        rig.controls = Controls { forward, right, ..Controls::default() };
        rig.run(1.0);
        assert_near(rig.body.velocity.length(), acceleration, 1e-3);
        rig.run(5.0);
        assert_near(rig.body.velocity.length(), top, 1e-3);
    }
}

#[test]
fn right_is_on_the_right() {
    let mut rig = Rig::flat(Movement::CRISP);
    rig.controls.right = 127;
    rig.run(1.0);
    assert!(rig.body.position.x < -3.0, "facing +Z with Y up, right is -X");
}

#[test]
fn turning_keeps_momentum() {
    let mut rig = Rig::flat(Movement::MOMENTUM);
    rig.forward().run(4.0);
    rig.controls = rig.controls.released();
    rig.face(70.0).run(2.0);
    assert_near(rig.body.velocity.z, 14.0, 0.01);
    assert_near(rig.body.velocity.x, 0.0, 0.01);
}

#[test]
fn circling_never_beats_the_top_speed() {
    let mut rig = Rig::flat(Movement::MOMENTUM);
    rig.controls = Controls { forward: i8::MAX, right: i8::MIN, ..Controls::default() };
    for tick in 0..3000 {
        rig.face(tick as f32 * 0.3).run(TICK);
        assert!(rig.body.velocity.length() <= 15.01);
    }
}

#[test]
fn running_triples_the_distance() {
    let [walked, ran] = [false, true].map(|run| {
        let mut rig = Rig::flat(Movement::MOMENTUM);
        rig.controls.run = run;
        rig.forward().run(5.0);
        rig.body.position.z
    });
    assert_near(ran / walked, 3.0, 1e-3);
}

#[test]
fn momentum_has_no_control_in_the_air_and_falls_at_its_gravity() {
    let mut rig = Rig::flat(Movement::MOMENTUM);
    rig.body = Body { velocity: glam::Vec3::Z, ..Body::at(DVec3::Y * 50.0) };
    rig.controls = Controls { right: 127, run: true, ..Controls::default() };
    rig.run(1.0);
    assert_eq!(rig.body.velocity.xz(), glam::Vec2::Y);
    assert_near(rig.body.position.y, 50.0 - 9.82 / 2.0, 1e-3);
}

#[test]
fn a_jump_reaches_its_height_once() {
    let mut rig = Rig::flat(Movement::CRISP);
    rig.jump();
    let mut path = rig.run(0.2);
    rig.jump();
    path.extend(rig.run(1.0));
    assert_near(path.iter().map(|body| body.position.y).fold(0.0, f64::max), 1.2, 0.01);
    assert_eq!(rig.body.support, Support::Terrain);
}

#[test]
fn a_jump_pressed_just_before_landing_happens_even_as_its_counter_wraps() {
    let mut rig = Rig::flat(Movement::CRISP);
    rig.controls.jumps = 254;
    rig.body.controller = Controller::Walk(WalkState::new(&rig.controls));
    rig.jump();
    rig.run(0.58);
    assert_eq!(rig.body.support, Support::Air);
    rig.jump();
    rig.run(0.3);
    assert!(rig.body.position.y > 1.0);
}

#[test]
fn the_same_walk_far_from_the_origin_is_the_same() {
    let [near, far] = [0.0, 190_000.0].map(|shift| {
        let mut rig = Rig::on(terrain(400_000.0, |_, _| 0.0), Movement::CRISP);
        let start = DVec3::new(shift, 0.0, -shift);
        rig.body.position = start;
        rig.block([shift, 1.0, 5.0 - shift], [6.0, 2.0, 0.3], glam::Quat::from_rotation_y(0.6));
        rig.forward().run(8.0).iter().map(|body| body.position - start).collect::<Vec<_>>()
    });
    assert!(near.last().unwrap().x.abs() > 1.0, "the wall should have turned it");
    assert!(near.iter().zip(far).all(|(near, far)| near.distance(far) < 0.001));
}
