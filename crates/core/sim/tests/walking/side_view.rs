use glam::{DVec3, Quat, Vec3};
use holm_sim::*;
use rand::{RngExt, SeedableRng};

use crate::rig::*;

/// 20 m long, with ledges of these heights over the middle 4 m. The body faces +X.
fn street(ledges: &[f64]) -> Rig {
    let mut rig = Rig::flat(Movement::CRISP);
    rig.space = std::mem::take(&mut rig.space).with_side_length(Some(20.0));
    for top in ledges {
        rig.add(Collider::ledge(Placement {
            scale: Vec3::new(4.0, 0.2, 2.0),
            ..Placement::at(DVec3::Y * (top - 0.1))
        }));
    }
    rig.face(90.0);
    rig
}

#[test]
fn a_ledge_is_walked_under_jumped_through_stood_on_and_dropped_through() {
    let mut rig = street(&[1.0, 2.0]);
    assert!(rig.stepper.has_room(&rig.space, &rig.movement, DVec3::ZERO));
    for top in [1.0, 2.0] {
        rig.jump();
        rig.run(1.5);
        assert_near(rig.body.position.y, top, 0.01);
    }
    rig.controls.right = Controls::FULL;
    rig.run(0.15);
    rig.controls.right = 0;
    rig.run(1.0);
    assert_near(rig.body.position.y, 1.0, 0.01);
    rig.forward().run(4.0);
    assert_near(rig.body.position.distance(DVec3::X * 10.0), 0.0, 0.01);
}

#[test]
fn no_fall_is_fast_enough_to_miss_a_ledge() {
    for height in [3.0, 40.0, 400.0] {
        let mut rig = street(&[2.0]);
        rig.body = Body::at(DVec3::Y * height);
        rig.run(10.0);
        assert_near(rig.body.position.y, 2.0, 0.01);
    }
}

#[test]
fn no_controls_and_no_slanted_wall_take_a_body_out_of_the_plane() {
    for seed in 0..20 {
        let (mut rig, mut random) = (street(&[1.0]), rand_pcg::Pcg32::seed_from_u64(seed));
        rig.block([5.0, 0.5, 0.3], [1.0, 3.0, 4.0], Quat::from_rotation_y(0.6));
        for _ in 0..100 {
            let (forward, right, yaw, jumps) =
                (random.random(), random.random(), Angle(random.random()), random.random());
            rig.controls = Controls { forward, right, yaw, jumps, run: true, ..rig.controls };
            for body in rig.run(0.3) {
                assert!(body.position.z == 0.0 && body.position.x.abs() < 10.001, "seed {seed}: {body:?}");
                assert!(rig.stepper.has_room(&rig.space, &rig.movement, body.position), "seed {seed}: {body:?}");
            }
        }
    }
}
