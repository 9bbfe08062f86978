use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use holm_sim::*;

use crate::rig::*;

const UPRIGHT: Quat = Quat::IDENTITY;

#[test]
fn runs_down_a_slope_without_hopping() {
    let mut rig = Rig::on(terrain(200.0, |_, z| -z), Movement::MOMENTUM);
    rig.controls.run = true;
    assert!(rig.forward().run(3.0).iter().all(|body| body.support == Support::Terrain));
    assert!(rig.body.position.y < -60.0);
}

#[test]
fn climbs_and_descends_a_ramp_on_its_surface() {
    let mut rig = Rig::flat(Movement::CRISP);
    rig.block([0.0, 0.0, 5.0], [4.0, 0.0001, 40.0], Quat::from_rotation_x(-0.7));
    let mut path = rig.forward().run(3.0);
    assert_near(rig.body.position.y, (rig.body.position.z - 5.0) * 0.7f64.tan(), 0.005);
    path.extend(rig.face(180.0).run(3.0));
    assert!(path.iter().all(|body| body.support != Support::Air));
    assert_near(rig.body.position.y, 0.0, 1e-3);
}

#[test]
fn steep_ground_cannot_be_climbed_even_by_jumping() {
    let mut on_terrain = Rig::on(terrain(100.0, |_, z| (z - 5.0).max(0.0) * 1.5), Movement::CRISP);
    let mut on_box = Rig::flat(Movement::CRISP);
    on_box.block([0.0, 0.0, 5.0], [90.0, 0.01, 40.0], Quat::from_rotation_x(-1.5f32.atan()));
    for rig in [&mut on_terrain, &mut on_box] {
        rig.face(20.0).forward().run(3.0);
        assert!(rig.body.position.y < 0.05 && rig.body.position.x > 3.0, "it should slide along: {:?}", rig.body);
        for _ in 0..100 {
            rig.jump();
            assert!(rig.run(0.1).iter().all(|body| body.position.y < 1.3));
        }
    }
}

#[test]
fn slides_off_steep_ground() {
    let mut rig = Rig::on(terrain(100.0, |_, z| (10.0 - z).max(0.0) * 1.5), Movement::CRISP);
    rig.run(4.0);
    assert_near(rig.body.position.y, 0.0, 1e-3);
    assert_eq!(rig.body.support, Support::Terrain);
}

#[test]
fn slides_along_a_wall_of_many_pieces_without_catching() {
    let mut rig = Rig::flat(Movement::CRISP);
    for piece in 0..40 {
        rig.block([f64::from(piece) - 2.0, 1.0, 1.0], [1.0, 2.0, 0.2], UPRIGHT);
    }
    rig.face(45.0).forward().run(1.0);
    for pair in rig.run(5.0).windows(2) {
        assert_near(pair[1].position.z, 0.55, 0.002);
        assert_near((pair[1].position.x - pair[0].position.x) / f64::from(TICK), 4.0 * 0.5f64.sqrt(), 0.05);
    }
}

#[test]
fn takes_stairs_smoothly_both_ways() {
    let mut rig = Rig::flat(Movement::CRISP);
    for stair in 0..10 {
        let stair = f64::from(stair);
        rig.block([0.0, 0.1 + stair * 0.2, 12.0 + stair * 0.3], [2.0, 0.2, 20.0], UPRIGHT);
    }
    let mut path = rig.forward().run(2.0);
    assert_near(rig.body.position.y, 2.0, 1e-3);
    assert!(rig.body.position.z > 7.5, "stairs should not slow it");
    path.extend(rig.face(180.0).run(2.5));
    assert_near(rig.body.position.y, 0.0, 1e-3);
    assert!(path.iter().all(|body| body.support != Support::Air));
    assert!(path.windows(2).all(|pair| (pair[1].position.y - pair[0].position.y).abs() < 0.12));
}

#[test]
fn a_ledge_above_the_step_needs_a_jump() {
    for (height, walks_up) in [(0.39, true), (0.5, false), (1.0, false)] {
        let mut rig = Rig::flat(Movement::CRISP);
        rig.block([0.0, 0.0, 22.0], [4.0, height * 2.0, 40.0], UPRIGHT);
        rig.controls.run = true;
        rig.forward().run(1.0);
        assert_eq!(rig.body.position.z > 2.0, walks_up, "at {height} m");
        rig.jump();
        rig.run(1.0);
        assert_near(rig.body.position.y, height.into(), 1e-3);
    }
}

#[test]
fn an_edge_holds_up_only_those_who_are_nearly_over_it() {
    for (beyond_edge, stays) in [(0.1, true), (0.25, false), (0.33, false)] {
        let mut rig = Rig::flat(Movement::CRISP);
        rig.block([0.0, 0.0, 0.0], [2.0, 6.0, 20.0], UPRIGHT);
        rig.body = Body::at(DVec3::new(1.0 + beyond_edge, 3.5, 0.0));
        rig.run(2.0);
        assert_near(rig.body.position.y, if stays { 3.0 } else { 0.0 }, 0.05);
    }
}

#[test]
fn climbs_steep_stairs_that_are_only_treads() {
    let mut rig = Rig::flat(Movement::CRISP);
    for tread in (1..20).map(f64::from) {
        rig.block([0.0, tread * 0.25, 1.0 + tread * 0.22], [2.0, 0.03, 0.15], UPRIGHT);
    }
    assert!(rig.forward().run(2.0).iter().any(|body| body.position.y > 4.7));
}

#[test]
fn a_ceiling_ends_a_jump_and_a_low_beam_blocks() {
    let mut rig = Rig::flat(Movement::CRISP);
    rig.block([0.0, 2.25, 0.0], [4.0, 0.1, 4.0], UPRIGHT);
    rig.block([0.0, 1.6, 3.0], [4.0, 0.1, 0.1], UPRIGHT);
    rig.jump();
    assert_near(rig.run(1.0).iter().map(|body| body.position.y).fold(0.0, f64::max), 0.4, 0.01);
    rig.forward().run(2.0);
    assert!(rig.body.position.z < 3.0);
}

#[test]
fn nothing_passes_a_paper_thin_mesh_at_any_speed() {
    let sheet = vec![[Vec3::new(-900.0, -50.0, 0.0), Vec3::new(900.0, -50.0, 0.0), Vec3::new(0.0, 200.0, 0.0)]];
    let sheet = Shape::Mesh(Arc::new(Mesh::new(sheet).unwrap()));
    for offset in 0..100 {
        let mut rig = Rig::flat(Movement::MOMENTUM);
        rig.add(Collider::fixed(sheet.clone(), Placement::at(DVec3::Z * (5.0 + f64::from(offset) * 0.037))));
        rig.body.velocity = Vec3::new(3.0, 0.0, 10.0 + 10.0 * offset as f32);
        rig.forward().run(1.0);
        assert_near(rig.body.position.z, 4.65 + f64::from(offset) * 0.037, 0.01);
    }
}

#[test]
fn a_long_fall_lands_on_a_thin_floor() {
    let mut rig = Rig::flat(Movement::CRISP);
    rig.block([0.0, 10.0, 0.0], [2.0, 0.002, 2.0], UPRIGHT);
    rig.body = Body::at(DVec3::Y * 400.0);
    rig.run(10.0);
    assert_near(rig.body.position.y, 10.0, 0.005);
}

#[test]
fn walks_back_out_of_a_sharp_corner() {
    let mut rig = Rig::flat(Movement::CRISP);
    for side in [-1.0, 1.0] {
        rig.block([0.0, 1.0, 10.0], [0.1, 4.0, 16.0], Quat::from_rotation_y(0.2 * side));
    }
    rig.forward().run(4.0);
    let jammed = rig.body.position;
    assert!(rig.run(1.0).iter().all(|body| body.position.distance(jammed) < 0.01), "it should not shake");
    rig.face(180.0).run(1.0);
    assert!(rig.body.position.z < jammed.z - 3.5);
}

#[test]
fn jumps_and_walks_out_of_a_crevice() {
    let mut in_terrain = Rig::on(terrain(100.0, |x, z| x.abs() * 2.0 + z * 0.1), Movement::MOMENTUM);
    let mut in_boxes = Rig::flat(Movement::MOMENTUM);
    for side in [-1.0, 1.0] {
        in_boxes.block([0.0, 2.0, 0.0], [0.1, 12.0, 90.0], Quat::from_rotation_z(0.3 * side));
    }
    in_boxes.body = Body::at(DVec3::new(0.2, 5.0, 0.0));
    for rig in [&mut in_terrain, &mut in_boxes] {
        rig.run(3.0);
        let rest = rig.body.position;
        rig.jump();
        rig.run(0.4);
        assert!(rig.body.position.y > rest.y + 1.0);
        rig.forward().run(4.0);
        assert!(rig.body.position.z > rest.z + 3.0, "{:?}", rig.body);
    }
}

#[test]
fn colliders_come_and_go_without_trapping_anyone() {
    let mut rig = Rig::flat(Movement::CRISP);
    let wall = rig.block([0.0, 2.0, 1.0], [30.0, 8.0, 4.0], UPRIGHT);
    rig.forward().run(1.0);
    assert_near(rig.body.position.z, -1.35, 0.01);
    rig.space.remove(wall);
    rig.run(2.0);
    assert!(rig.body.position.z > 6.0);
}

#[test]
fn rides_a_carrier_through_a_jump() {
    let mut rig = Rig::flat(Movement::CRISP);
    let mut course = Course::at_rest(DVec3::Y * 3.0, DVec3::ZERO);
    course.position.glide(0, 0, 200, DVec3::new(40.0, 3.0, 0.0), false);
    course.rotation.glide(0, 0, 200, DVec3::Y * 120.0, false);
    let size = Placement { scale: Vec3::new(9.0, 1.0, 9.0), ..Placement::at(DVec3::ZERO) };
    let motion = Motion::Course { course, centre: Vec3::ZERO, tick_rate: 60 };
    let deck = Collider { motion: Some(motion.into()), ..Collider::fixed(Shape::Box, size) };
    rig.add(deck.clone());
    rig.body = Body::at(DVec3::new(0.0, 3.5, 3.0));
    for tick in 0..=200 {
        rig.stepper.set_time(f64::from(tick) / 60.0);
        rig.controls.jumps = u8::from(tick > 50);
        rig.run(TICK);
    }
    assert!(
        rig.body.position.distance(deck.placement_at(200.0 / 60.0).to_world(Vec3::new(0.0, 0.5, 3.0 / 9.0))) < 0.01
    );
}

#[test]
fn the_edge_of_the_terrain_is_a_wall() {
    let mut rig = Rig::on(terrain(20.0, |_, _| 0.0), Movement::CRISP);
    rig.face(30.0).forward().run(20.0);
    assert!(rig.body.position.distance(DVec3::new(10.0, 0.0, 10.0)) < 1e-3);
}

#[test]
fn a_swept_ball_stops_at_walls_and_ground() {
    let mut rig = Rig::flat(Movement::CRISP);
    rig.block([0.0, 1.0, 5.0], [4.0, 4.0, 1.0], UPRIGHT);
    let mut sweep = |direction| rig.stepper.sweep_ball(&rig.space, DVec3::Y * 2.0, direction, 20.0, 0.25);
    assert_near(sweep(Vec3::Z), 4.25, 0.01);
    assert_near(sweep(-Vec3::Y), 1.75, 0.01);
    assert_near(sweep(-Vec3::Z), 20.0, 0.0);
}
