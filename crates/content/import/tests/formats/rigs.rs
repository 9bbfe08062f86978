//! Clips from one humanoid on another.

use glam::{Mat4, Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use crate::*;

/// Each bone's name, parent and place in a T-pose that faces +Z. The right side mirrors the left.
const TRUNK: [(&str, usize, [f32; 3]); 4] = [
    ("Hips", 0, [0.0, 1.0, 0.0]),
    ("Spine", 1, [0.0, 1.2, 0.0]),
    ("Chest", 2, [0.0, 1.4, 0.0]),
    ("Head", 3, [0.0, 1.6, 0.0]),
];
const ARM: [(&str, [f32; 3]); 3] =
    [("Arm", [0.2, 1.45, 0.0]), ("ForeArm", [0.5, 1.45, 0.0]), ("Hand", [0.75, 1.45, 0.0])];
const LEG: [(&str, [f32; 3]); 3] = [("UpLeg", [0.1, 0.95, 0.0]), ("Leg", [0.1, 0.5, 0.0]), ("Foot", [0.1, 0.08, 0.0])];
const LEFT_ARM: usize = 5;
const LEFT_THIGH: usize = 8;

struct Figure {
    parents: Vec<usize>,
    /// Node 0 is the root, and has no parent.
    locals: Vec<Mat4>,
    names: Vec<String>,
}

impl Figure {
    /// Its bones have random axes, its root is turned and scaled at random, and its arms hang by `droop`.
    fn new(seed: u64, droop: f32, facing: f32, name: fn(&str, &str) -> String) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut turn = || Quat::from_array([(); 4].map(|()| random.random_range(-1.0..1.0))).normalize();
        let (unit, size) = ([1.0, 0.01][seed as usize % 2], [1.0, 0.5, 40.0][seed as usize % 3]);
        let mut bones = vec![("Root".to_owned(), 0, Vec3::ZERO)];
        bones.extend(TRUNK.map(|(bone, parent, place)| (name("", bone), parent, place.into())));
        for (side, mirror) in [("Left", 1.0), ("Right", -1.0)] {
            for (limb, top, bend) in [(ARM, 3, droop), (LEG, 1, 0.0)] {
                for (at, (bone, place)) in limb.into_iter().enumerate() {
                    let start = Vec3::from(limb[0].1);
                    let place = start + Quat::from_rotation_z(-bend) * (Vec3::from(place) - start);
                    bones.push((
                        name(side, bone),
                        if at == 0 { top } else { bones.len() - 1 },
                        place.with_x(place.x * mirror),
                    ));
                }
            }
        }
        let place = |(.., place): &(String, usize, Vec3)| {
            Mat4::from_scale_rotation_translation(
                Vec3::splat(unit),
                turn(),
                Quat::from_rotation_y(facing) * *place * size,
            )
        };
        let world: Vec<Mat4> = bones.iter().map(place).collect();
        let local = |(node, (_, parent, _)): (usize, &(String, usize, Vec3))| {
            if node == 0 { world[0] } else { world[*parent].inverse() * world[node] }
        };
        Self {
            locals: bones.iter().enumerate().map(local).collect(),
            parents: bones.iter().map(|it| it.1).collect(),
            names: bones.into_iter().map(|it| it.0).collect(),
        }
    }

    fn world(&self, node: usize) -> Mat4 {
        if node == 0 { self.locals[0] } else { self.world(self.parents[node]) * self.locals[node] }
    }

    /// Its one clip turns some nodes about axes of the scene.
    fn import(&self, turns: &[(usize, Quat)]) -> Model {
        let node = |(index, local): (usize, &Mat4)| {
            let children: Vec<usize> = (1..self.parents.len()).filter(|it| self.parents[*it] == index).collect();
            json!({ "name": self.names[index], "matrix": local.to_cols_array(), "children": children })
        };
        let rotation = |matrix: Mat4| matrix.to_scale_rotation_translation().1;
        let (mut numbers, mut accessors) =
            (vec![0.0, 1.0], vec![json!({ "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR" })]);
        for (node, turn) in turns {
            accessors.push(json!({ "bufferView": 0, "byteOffset": numbers.len() * 4, "componentType": 5126, "count": 2, "type": "VEC4" }));
            let turned = rotation(self.world(self.parents[*node])).inverse() * *turn * rotation(self.world(*node));
            numbers.extend([rotation(self.locals[*node]), turned].into_iter().flat_map(|it| it.to_array()));
        }
        let channel = |(at, (node, _)): (usize, &(usize, Quat))| json!({ "sampler": at, "target": { "node": node, "path": "rotation" } });
        let clip = json!({
            "samplers": (1..=turns.len()).map(|output| json!({ "input": 0, "output": output })).collect::<Vec<_>>(),
            "channels": turns.iter().enumerate().map(channel).collect::<Vec<_>>(),
        });
        let file = json!({
            "asset": { "version": "2.0" }, "nodes": self.locals.iter().enumerate().map(node).collect::<Vec<_>>(), "animations": [clip],
            "accessors": accessors, "bufferViews": [{ "buffer": 0, "byteLength": numbers.len() * 4 }],
            "buffers": [{ "uri": "keys.bin", "byteLength": numbers.len() * 4 }],
        });
        Files::json("figure.gltf", &file)
            .and("keys.bin", numbers.iter().flat_map(|it: &f32| it.to_le_bytes()).collect::<Vec<_>>())
            .import()
            .unwrap()
    }

    fn strike_last_pose(&mut self, clip: &Value) {
        for track in clip["tracks"].as_array().unwrap() {
            let (local, values) =
                (&mut self.locals[track["node"].as_u64().unwrap() as usize], track["values"].as_array().unwrap());
            let values: Vec<f32> = values.iter().map(|it| it.as_f64().unwrap() as f32).collect();
            let (scale, mut rotation, mut translation) = local.to_scale_rotation_translation();
            match track["property"].as_str().unwrap() {
                "rotation" => rotation = Quat::from_array(*values.last_chunk().unwrap()).normalize(),
                _ => translation = Vec3::from(*values.last_chunk().unwrap()),
            }
            *local = Mat4::from_scale_rotation_translation(scale, rotation, translation);
        }
    }

    fn direction(&self, bone: usize) -> Vec3 {
        (self.world(bone + 1).w_axis - self.world(bone).w_axis).truncate().normalize()
    }
}

fn mixamo(side: &str, bone: &str) -> String {
    format!("mixamorig:{side}{bone}")
}

fn unreal(side: &str, bone: &str) -> String {
    let known = [("Arm", "upperarm"), ("ForeArm", "lowerarm"), ("UpLeg", "thigh"), ("Leg", "calf"), ("Hips", "pelvis")];
    format!("{}_{}", known.iter().find(|it| it.0 == bone).map_or(bone, |it| it.1), side.get(..1).unwrap_or("01"))
        .to_lowercase()
}

#[test]
fn a_clip_points_another_humanoids_limbs_the_same_way() {
    for seed in 0..30 {
        let facings = [seed % 4, seed / 4 % 4].map(|quarters| quarters as f32 * std::f32::consts::FRAC_PI_2);
        let [theirs, own] = facings.map(Quat::from_rotation_y);
        let source = Figure::new(seed, 0.0, facings[0], mixamo);
        let mut target = Figure::new(seed * 7 + 101, 0.9, facings[1], unreal);
        let about = |axis: Vec3, angle| Quat::from_axis_angle(theirs * axis, angle);
        let turns = [(LEFT_ARM, about(Vec3::Z, 1.0)), (LEFT_THIGH, about(Vec3::X, -0.8))];
        let (lender, borrower) = (source.import(&turns), target.import(&[]));
        assert_eq!(
            borrower.rig.facing().map(|it| it.rem_euclid(360.0)),
            Some(facings[1].to_degrees().round()),
            "seed {seed}"
        );
        let hips = target.world(1).w_axis;
        target.strike_last_pose(&lender.rig.fit_clip(0, &borrower.rig).unwrap());
        let (raised, kicked) = (Quat::from_rotation_z(1.0) * Vec3::X, Quat::from_rotation_x(-0.8) * Vec3::NEG_Y);
        for (bone, wanted) in [
            (LEFT_ARM, raised),
            (LEFT_ARM + 1, raised),
            (LEFT_THIGH, kicked),
            (LEFT_ARM + 6, Vec3::NEG_X),
            (LEFT_THIGH + 6, Vec3::NEG_Y),
        ] {
            assert!(target.direction(bone).distance(own * wanted) < 0.01, "seed {seed}: {}", target.names[bone]);
        }
        assert!(target.world(1).w_axis.distance(hips) < 0.01 * hips.length(), "seed {seed}");
    }
}

#[test]
fn a_clip_that_would_move_nothing_is_not_fitted() {
    let source = Figure::new(1, 0.0, 0.0, mixamo).import(&[(LEFT_ARM, Quat::from_rotation_z(1.0))]);
    let stranger = Files::json("a.gltf", &json!({ "asset": { "version": "2.0" }, "nodes": [{ "name": "Root" }] }))
        .import()
        .unwrap();
    assert!(!stranger.rig.is_humanoid() && source.rig.fit_clip(0, &stranger.rig).is_none());
}

#[test]
fn holms_own_clips_lower_the_arms_of_a_figure_in_a_t_pose() {
    let file = include_bytes!("../../../../../worlds/starter/models/islander.glb");
    let (lender, mut target) = (holm_import::import(&Source::alone(file)).unwrap(), Figure::new(3, 0.0, 0.0, mixamo));
    target.strike_last_pose(&lender.rig.fit_clip(0, &target.import(&[]).rig).unwrap());
    assert!(target.direction(LEFT_ARM).y < -0.7 && target.direction(LEFT_THIGH).y < -0.9);
}
