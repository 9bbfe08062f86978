use glam::{DVec3, Quat, Vec3Swizzles};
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

#[test]
fn an_orientation_turns_vectors_as_its_quaternion_does() {
    let mut random = Pcg32::seed_from_u64(1);
    for round in 0..2000 {
        let mut any = |is_level: bool| {
            let [yaw, pitch, roll] = random.random::<[u16; 3]>().map(Angle);
            if is_level { Orientation::level(yaw) } else { Orientation { yaw, pitch, roll } }
        };
        let (parent, child) = (any(round % 2 == 0), any(round % 3 == 0));
        let vector = glam::Vec3::from(random.random::<[f32; 3]>());
        assert!(parent.rotate(vector).distance(parent.to_quat() * vector) < 1e-5, "{parent:?}");
        assert!(parent.unrotate(parent.rotate(vector)).distance(vector) < 1e-5, "{parent:?}");
        let twice = parent.rotate(child.rotate(vector));
        assert!(parent.compose(child).rotate(vector).distance(twice) < 2e-3, "{parent:?} {child:?}");
    }
}
