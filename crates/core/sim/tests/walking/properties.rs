use glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use holm_sim::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::rig::*;

/// Rough ground strewn with tumbled boxes, inside a fence 2 cm thick.
fn junkyard(random: &mut Pcg32) -> Rig {
    let movement = if random.random() { Movement::CRISP } else { Movement::MOMENTUM };
    let movement = Movement { air_jumps: 1, dash: Some(Dash::USUAL), ..movement };
    let roughness = random.random_range(0.0..2.5);
    let ground = terrain(60.0, |x, z| roughness * (x * 0.7).sin() * (z * 0.9).sin());
    let mut rig = Rig::on(ground, movement.with_height(random.random_range(0.4..3.0)));
    for side in [-10.0, 10.0] {
        rig.block([side, 0.0, 0.0], [0.02, 200.0, 30.0], Quat::IDENTITY);
        rig.block([0.0, 0.0, side], [30.0, 200.0, 0.02], Quat::IDENTITY);
    }
    for _ in 0..30 {
        let centre =
            [random.random_range(-10.0..10.0), random.random_range(-1.0..3.0), random.random_range(-10.0..10.0)];
        let size = [(); 3].map(|()| random.random_range(0.02..4.0));
        let [x, y, z] = [(); 3].map(|()| random.random_range(-3.0..3.0));
        rig.block(centre, size, Quat::from_euler(glam::EulerRot::XYZ, x, y, z));
    }
    rig.body = Body::at(DVec3::Y * 12.0);
    rig
}

#[test]
fn random_walkers_stay_finite_above_ground_and_out_of_walls() {
    for seed in 0..150 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut rig = junkyard(&mut random);
        let mut walked = 0.0;
        for tick in 0..1800 {
            if tick % 20 == 0 {
                let (forward, right, yaw, run) =
                    (random.random(), random.random(), Angle(random.random()), random.random());
                rig.controls = Controls { forward, right, yaw, run, dashes: (tick / 200) as u8, ..rig.controls };
                if random.random_ratio(1, 4) {
                    rig.jump();
                }
            }
            let before = rig.body.position;
            rig.run(TICK);
            let (body, context) = (rig.body, (seed, tick));
            let ground = f64::from(rig.space.terrain().unwrap().at(body.position.xz()).height);
            assert!(body.position.is_finite() && body.velocity.is_finite(), "{context:?} {body:?}");
            assert!(body.position.y > ground - 0.01, "under the ground: {context:?} {body:?}");
            assert!(body.position.xz().abs().max_element() < 10.0, "through the fence: {context:?} {body:?}");
            assert!(rig.stepper.has_room(&rig.space, &rig.movement, body.position), "in a box: {context:?} {body:?}");
            walked += body.position.xz().distance(before.xz());
        }
        assert!(walked > 3.0, "seed {seed} stuck after {walked} m: {:?}", rig.body);
    }
}

/// Makes one of six entities' boxes appear, vanish or set off across the yard, and often through whoever is in it.
fn stir(rig: &mut Rig, random: &mut Pcg32, tick: u32) {
    let id = ColliderId::of_entity(random.random_range(0..6));
    let mut near = |reach: f64| rig.body.position + DVec3::from([(); 3].map(|()| random.random_range(-reach..reach)));
    let (from, to, degrees) = (near(3.0), near(8.0), near(180.0));
    let mut course = Course::at_rest(from, degrees * f64::from(random.random::<bool>()));
    let size =
        Placement { scale: [(); 3].map(|()| random.random_range(0.05..5.0)).into(), ..Placement::at(DVec3::ZERO) };
    match random.random_range(0..4) {
        0 => _ = rig.space.remove(id),
        1 => rig.space.insert(id, Collider::fixed(Shape::Box, course.at(0.0, 60).holding(Vec3::ZERO, size.scale))),
        _ => {
            course.position.glide(tick, tick, random.random_range(5..200), to, random.random());
            course.rotation.glide(tick, tick, 200, degrees.zxy(), true);
            let motion = Motion::Course { course, centre: Vec3::ZERO, tick_rate: 60 };
            rig.space.insert(id, Collider { motion: Some(motion.into()), ..Collider::fixed(Shape::Box, size) });
        }
    }
}

/// Plays with random controls among solids that come and go, and calls `check` after every tick.
fn play_among_solids(rig: &mut Rig, random: &mut Pcg32, mut check: impl FnMut(&mut Rig, u32)) {
    for tick in 0..1200 {
        if tick % 20 == 0 {
            let (forward, right, lift, yaw) =
                (random.random(), random.random(), random.random(), Angle(random.random()));
            let lift = if rig.body.position.y > 40.0 { -Controls::FULL } else { lift };
            rig.controls = Controls { forward, right, lift, yaw, jumps: (tick / 90) as u8, ..rig.controls };
            stir(rig, random, tick);
        }
        rig.stepper.set_time(f64::from(tick) / 60.0);
        rig.run(TICK);
        check(rig, tick);
    }
}

#[test]
fn solids_that_come_and_go_never_press_a_walker_into_the_scenery() {
    for seed in 0..700 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut rig = junkyard(&mut random);
        let scenery = rig.space.clone();
        rig.movement.flies = seed % 5 == 0;
        play_among_solids(&mut rig, &mut random, |rig, tick| {
            let (body, context) = (rig.body, (seed, tick));
            let ground = f64::from(rig.space.terrain().unwrap().at(body.position.xz()).height);
            assert!(body.position.is_finite() && body.velocity.is_finite(), "{context:?} {body:?}");
            assert!(body.position.y > ground - 0.01, "under the ground: {context:?} {body:?}");
            assert!(body.position.xz().abs().max_element() < 10.0, "through the fence: {context:?} {body:?}");
            assert!(rig.stepper.has_room(&scenery, &rig.movement, body.position), "in a box: {context:?} {body:?}");
        });
    }
}

#[test]
fn random_drivers_stay_finite_upright_above_ground_and_inside_the_fence() {
    for seed in 0..700 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut rig = junkyard(&mut random);
        let (length, suspension) = (random.random_range(0.5..5.0), random.random_range(0.05..1.0));
        let mode = Mode::Wheels(Chassis { length, turn: 2.0, brake: 28.0, grip: 10.0, drift: 2.5, suspension });
        let (speed, acceleration) = (Directions::all(random.random_range(5.0..100.0)), Directions::all(60.0));
        let (radius, height, flies) = (length * 0.3, length * 0.4, seed % 5 == 0);
        rig.movement = Movement { mode, speed, acceleration, radius, height, flies, ..Movement::CRISP };
        rig.body = Body::new(&rig.movement, DVec3::Y * 12.0, &rig.controls);
        play_among_solids(&mut rig, &mut random, |rig, tick| {
            let (body, context) = (rig.body, (seed, tick));
            let ground = f64::from(rig.space.terrain().unwrap().at(body.position.xz()).height);
            assert!(body.position.is_finite() && body.velocity.length() < 200.0, "{context:?} {body:?}");
            assert!(body.orientation.rotate(Vec3::Y).y > 0.4, "rolled over: {context:?} {body:?}");
            assert!(body.position.y > ground - 2.5, "under the ground: {context:?} {body:?}");
            // The fence ends 100 m up.
            assert!(body.position.xz().abs().max_element() < 10.0 || flies, "through the fence: {context:?} {body:?}");
        });
    }
}

#[test]
fn an_orientation_turns_vectors_as_its_quaternion_does() {
    let mut random = Pcg32::seed_from_u64(1);
    for round in 0..2000 {
        let mut any = |is_level: bool| {
            let [yaw, pitch, roll] = random.random::<[u16; 3]>().map(Angle);
            if is_level { Orientation::level(yaw) } else { Orientation { yaw, pitch, roll } }
        };
        let (parent, child) = (any(round % 2 == 0), any(round % 3 == 0));
        let vector = Vec3::from(random.random::<[f32; 3]>());
        assert!(parent.rotate(vector).distance(parent.to_quat() * vector) < 1e-5, "{parent:?}");
        assert!(parent.unrotate(parent.rotate(vector)).distance(vector) < 1e-5, "{parent:?}");
        let twice = parent.rotate(child.rotate(vector));
        assert!(parent.compose(child).rotate(vector).distance(twice) < 2e-3, "{parent:?} {child:?}");
    }
}
