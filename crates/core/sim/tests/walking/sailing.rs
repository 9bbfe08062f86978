use glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use holm_sim::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::rig::*;

const BEAM: f32 = 5.0;

fn ship_at(position: DVec3, speed: f32) -> Rig {
    let (mode, speed) = (Mode::Sail(Hull { length: 14.0, turn: 0.6 }), Directions::all(speed));
    let movement = Movement { mode, speed, radius: BEAM / 2.0, acceleration: Directions::all(3.0), ..Movement::CRISP };
    let mut rig = Rig::flat(Movement::CRISP);
    (rig.space, rig.movement) = (Space::new(None).with_sea(true), movement);
    rig.body = Body::new(&movement, position, &rig.controls);
    rig
}

#[test]
fn a_ship_keeps_its_way_after_the_sail_is_set_and_coasts_after_it_is_furled() {
    let mut rig = ship_at(DVec3::ZERO, 12.0);
    rig.forward().run(2.0);
    rig.controls.forward = 0;
    assert_near(rig.run(4.0).last().unwrap().velocity.z, 12.0, 0.01);
    rig.controls.forward = -Controls::FULL;
    let from = rig.body.position.z;
    rig.run(1.3);
    rig.controls.forward = 0;
    let rest = *rig.run(6.0).last().unwrap();
    assert!(rest.velocity == Vec3::ZERO && rest.position.z - from > 20.0, "{rest:?}");
}

#[test]
fn a_ship_sails_the_same_course_far_from_the_origin() {
    let far = DVec3::new(99_000.0, 0.0, -99_000.0);
    let [near, distant] = [DVec3::ZERO, far].map(|start| {
        let mut rig = ship_at(start, 12.0);
        rig.block((start + DVec3::new(-20.0, 0.0, 50.0)).into(), [60.0, 9.0, 9.0], Quat::from_rotation_y(0.5));
        rig.forward().controls.right = 20;
        rig.run(20.0).iter().map(|body| body.position - start).collect::<Vec<_>>()
    });
    assert!(near.iter().zip(distant).all(|(near, distant)| near.distance(distant) < 0.002));
}

#[test]
fn no_ship_passes_a_thin_reef_or_stays_stuck_among_rocks() {
    for seed in 0..60 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut rig = ship_at(DVec3::ZERO, random.random_range(6.0..40.0));
        for side in 0..4 {
            let turn = Quat::from_rotation_y(side as f32 * std::f32::consts::FRAC_PI_2);
            rig.block((turn * Vec3::Z * 70.0).as_dvec3().into(), [141.0, 9.0, 0.02], turn);
        }
        for _ in 0..10 {
            let at = Quat::from_rotation_y(random.random_range(0.0..6.3)) * Vec3::Z * random.random_range(25.0..70.0);
            let size = [random.random_range(0.5..16.0), 9.0, random.random_range(0.5..16.0)];
            rig.block(at.as_dvec3().into(), size, Quat::from_rotation_y(random.random_range(0.0..3.0)));
        }
        for _ in 0..12 {
            rig.forward().controls.right = random.random_range(-1..=1) * Controls::FULL;
            let furthest = rig.run(3.0).iter().map(|it| it.position.xz().abs().max_element()).fold(0.0, f64::max);
            assert!(furthest < 70.0 - f64::from(BEAM) * 0.3, "seed {seed}: {furthest}");
        }
        let (wedged, full) = (rig.body.position, Controls::FULL);
        let is_free = [(-full, 0), (-full, full), (full, -full), (-full, -full), (full, full)].iter().any(|stick| {
            (rig.controls.forward, rig.controls.right) = *stick;
            rig.run(12.0).iter().any(|body| body.position.distance(wedged) > 12.0)
        });
        assert!(is_free, "seed {seed}");
    }
}

#[test]
fn a_solved_shot_meets_its_moving_target() {
    let (mut random, mut solved) = (Pcg32::seed_from_u64(1), 0);
    for _ in 0..2000 {
        let mut vector = |reach: Vec3| reach * (Vec3::from(random.random::<[f32; 3]>()) * 2.0 - 1.0);
        let (apart, course) = (vector(Vec3::new(250.0, 20.0, 250.0)), vector(Vec3::new(10.0, 0.0, 10.0)));
        let Some((yaw, elevation, seconds)) = ballistics::solve(55.0, apart, course) else { continue };
        let miss = ballistics::offset(ballistics::velocity(55.0, yaw, elevation), seconds) - apart - course * seconds;
        assert!(miss.length() < 0.15, "{apart} {course}: {miss}");
        solved += 1;
    }
    assert!((1000..2000).contains(&solved), "{solved}");
}
