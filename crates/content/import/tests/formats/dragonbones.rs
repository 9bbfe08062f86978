use glam::Vec3;
use serde_json::{Value, json};

use crate::*;

/// `square` is 10 pixels a side. `trimmed` is 4 × 2 at the top left of such a frame, and `turned` 20 × 10 on its side.
pub(crate) fn files(armatures: &Value) -> Files {
    let atlas = json!({ "name": "hero", "imagePath": "sheet.png", "SubTexture": [
        { "name": "square", "x": 0, "y": 0, "width": 10, "height": 10 },
        { "name": "trimmed", "x": 10, "y": 0, "width": 4, "height": 2, "frameX": -1, "frameY": 0, "frameWidth": 10, "frameHeight": 10 },
        { "name": "turned", "x": 20, "y": 0, "width": 10, "height": 20, "rotated": true },
    ] });
    let skeleton = json!({ "name": "hero", "version": "5.5", "frameRate": 10, "armature": armatures });
    Files::json("renamed.json", &skeleton).and("texture.json", atlas.to_string()).and("sheet.png", png(40, 20))
}

/// One slot, on the last bone, with a clip `go` of ten frames.
fn armature(bones: Value, displays: Value, mut clip: Value) -> Value {
    (clip["name"], clip["duration"]) = ("go".into(), 10.into());
    let slot = json!({ "name": "s", "parent": bones.as_array().unwrap().last().unwrap()["name"] });
    json!({ "name": "main", "bone": bones, "slot": [slot], "skin": [{ "slot": [{ "name": "s", "display": displays }] }], "animation": [clip] })
}

fn on_root(displays: Value, clip: Value) -> Value {
    armature(json!([{ "name": "root" }]), displays, clip)
}

/// In the file's own pixels: left, top, right and bottom.
fn frame(armatures: &[Value], clip: &str, seconds: f32) -> [f32; 4] {
    let [low, high] = files(&json!(armatures)).bounds(clip, seconds);
    [low.x, -high.y, high.x, -low.y].map(|metres| (metres * 1000.0).round() / 10.0)
}

fn middle(armature: Value, seconds: f32) -> [f32; 2] {
    let [left, top, right, bottom] = frame(&[armature], "go", seconds);
    [left + right, top + bottom].map(|sum| (sum / 2.0).round())
}

fn square() -> Value {
    json!([{ "name": "square" }])
}

fn limb(bends_positive: bool) -> Value {
    let bones = json!([
        { "name": "root" },
        { "name": "thigh", "parent": "root", "length": 50 },
        { "name": "goal", "parent": "root", "transform": { "x": 80 } },
        { "name": "calf", "parent": "thigh", "length": 50, "transform": { "x": 50 } },
    ]);
    let mut limb = armature(
        bones,
        square(),
        json!({ "bone": [{ "name": "goal", "translateFrame": [{ "duration": 10, "tweenEasing": 0 }, { "x": 100 }] }] }),
    );
    limb["ik"] =
        json!([{ "name": "leg", "bone": "calf", "target": "goal", "chain": 1, "bendPositive": bends_positive }]);
    limb
}

fn cloth() -> Value {
    let mesh = json!({
        "type": "mesh", "name": "square", "vertices": [0, 0, 10, 0, 0, 10], "uvs": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2],
        "weights": [1, 0, 1, 2, 0, 0.5, 1, 0.5, 1, 0, 1], "slotPose": [2, 0, 0, 2, 0, 0], "bonePose": [0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 20, 0],
    });
    let clip = json!({
        "bone": [{ "name": "tip", "translateFrame": [{ "duration": 10, "tweenEasing": 0 }, { "x": 40 }] }],
        "ffd": [{ "name": "square", "slot": "s", "frame": [{ "duration": 10, "tweenEasing": 0 }, { "offset": 5, "vertices": [6] }] }],
        "slot": [{ "name": "s", "displayFrame": [{ "duration": 8 }, { "value": 1 }] }],
    });
    armature(
        json!([{ "name": "root" }, { "name": "tip", "parent": "root", "transform": { "x": 20 } }]),
        json!([mesh, { "name": "trimmed" }]),
        clip,
    )
}

pub(crate) fn everything() -> Value {
    let (mut inner, mut outer) = (limb(true), on_root(json!([{ "type": "armature", "name": "inner" }]), json!({})));
    (inner["name"], outer["name"]) = ("inner".into(), "outer".into());
    inner["bone"][0]["transform"] = json!({ "skX": 20 });
    inner["animation"][0]["zOrder"] = json!({ "frame": [{ "zOrder": [0, 0] }] });
    inner["animation"][0]["slot"] =
        json!([{ "name": "s", "colorFrame": [{ "tweenEasing": 0, "duration": 5 }, { "value": { "aM": 0 } }] }]);
    json!([cloth(), inner, outer])
}

#[test]
fn a_flip_book_swaps_trimmed_and_rotated_regions_about_the_middle_of_their_frames() {
    let keys = json!([{ "duration": 3 }, { "duration": 3, "displayIndex": 1 }, { "duration": 4, "displayIndex": 2 }]);
    let book = [on_root(
        json!([{ "name": "square" }, { "name": "x", "path": "trimmed" }, { "name": "turned" }]),
        json!({ "slot": [{ "name": "s", "frame": keys }] }),
    )];
    let frames = [0.29, 0.31, 0.7].map(|seconds| frame(&book, "go", seconds));
    assert_eq!(frames, [[-5.0, -5.0, 5.0, 5.0], [-4.0, -5.0, 0.0, -3.0], [-10.0, -5.0, 10.0, 5.0]]);

    // The picture's top left corner is at the top right of its region.
    let glb = files(&json!([on_root(json!([{ "name": "turned" }]), json!({}))])).import().unwrap().glb;
    let corners = [0.75f32, 0.0, 0.5, 0.0, 0.5, 1.0, 0.75, 1.0].map(f32::to_le_bytes).concat();
    assert!(glb.windows(corners.len()).any(|bytes| bytes == corners));
}

#[test]
fn keys_hold_or_ease_as_the_one_that_starts_the_span_says() {
    let chained = json!([0, 0, 0.5, 0.9, 0.5, 0.9, 0.5, 0.9, 1, 1]);
    for (key, value, expected) in [
        ("none", json!(0), 0.0),
        ("tweenEasing", json!(0), 50.0),
        ("tweenEasing", json!(-1), 25.0),
        ("tweenEasing", json!(1), 75.0),
        ("curve", json!([0.5, 1, 0.5, 1]), 88.0),
        ("curve", chained, 90.0),
    ] {
        let keys = json!([{ "duration": 10, key: value }, { "duration": 0, "x": 100.1 }]);
        assert_eq!(
            middle(on_root(square(), json!({ "bone": [{ "name": "root", "translateFrame": keys }] })), 0.5),
            [expected, 0.0],
            "{keys}"
        );
    }
    let held = json!({ "bone": [{ "name": "root", "frame": [{ "duration": 5, "tweenEasing": null }, { "transform": { "y": 30 } }] }] });
    assert_eq!([0.49, 0.5].map(|seconds| middle(on_root(square(), held.clone()), seconds)[1]), [0.0, 30.0]);
}

#[test]
fn a_turn_is_clockwise_and_takes_the_short_way_unless_told() {
    let swing = |turns: i32| {
        let keys = json!([{ "duration": 10, "tweenEasing": 0, "clockwise": turns }, { "rotate": 300 }]);
        middle(
            on_root(
                json!([{ "name": "square", "transform": { "x": 100 } }]),
                json!({ "bone": [{ "name": "root", "rotateFrame": keys }] }),
            ),
            0.5,
        )
    };
    assert_eq!([swing(0), swing(1)], [[87.0, -50.0], [-87.0, 50.0]]);
}

#[test]
fn skew_and_partial_inheritance_are_exact() {
    let skewed = armature(json!([{ "name": "root", "transform": { "skX": 30, "scY": 2 } }]), square(), json!({}));
    assert_eq!(frame(&[skewed], "go", 0.0), [-10.0, -8.7, 10.0, 8.7]);
    let child = |key: &str| {
        let bones = json!([{ "name": "root", "transform": { "skX": 90, "skY": 90, "scX": 2, "scY": 2 } }, { "name": "b", "parent": "root", key: false }]);
        frame(&[armature(bones, json!([{ "name": "turned" }]), json!({}))], "go", 0.0)
    };
    assert_eq!(["inheritScale", "inheritRotation"].map(child), [[-5.0, -10.0, 5.0, 10.0], [-20.0, -10.0, 20.0, 10.0]]);
}

#[test]
fn ik_bends_the_knee_either_way_and_straightens_for_a_goal_out_of_reach() {
    assert_eq!(
        [middle(limb(true), 0.0), middle(limb(false), 0.0), middle(limb(true), 1.0)],
        [[40.0, -30.0], [40.0, 30.0], [50.0, 0.0]]
    );
}

#[test]
fn a_weighted_mesh_follows_its_bones_and_its_deform_keys_and_can_be_hidden() {
    assert_eq!(
        [0.5, 0.9].map(|seconds| frame(&[cloth()], "go", seconds)),
        [[0.0, 0.0, 30.0, 26.0], [52.0, -5.0, 56.0, -3.0]]
    );
}

#[test]
fn draw_order_is_depth() {
    let mut pair = on_root(square(), json!({ "zOrder": { "frame": [{ "duration": 5 }, { "zOrder": [0, 1] }] } }));
    pair["slot"].as_array_mut().unwrap().push(json!({ "name": "t", "parent": "root" }));
    pair["skin"][0]["slot"].as_array_mut().unwrap().push(json!({ "name": "t", "display": square() }));
    let (files, depth) = (files(&json!([pair])), |part: &&Part| (part.vertices[0].dot(Vec3::Z) * 1e4) as i32);
    let foremost = |seconds| {
        files.import().unwrap().nodes[files.pose("go", seconds).iter().max_by_key(depth).unwrap().node].clone()
    };
    assert_eq!([0.4, 0.6].map(foremost), ["t", "s"]);
}

#[test]
fn each_armature_is_shown_for_its_own_clips_and_a_nested_one_plays_along() {
    let mut inner = limb(true);
    inner["name"] = "leg".into();
    let armatures =
        [inner, on_root(json!([{ "type": "armature", "name": "leg", "transform": { "y": 100 } }]), json!({}))];
    assert_eq!(
        ["go", "leg|go"].map(|clip| frame(&armatures, clip, 1.0)),
        [[45.0, 95.0, 55.0, 105.0], [45.0, -5.0, 55.0, 5.0]]
    );
}

#[test]
fn an_atlas_that_is_missing_or_named_by_mistake_is_explained() {
    let mut files = files(&everything());
    assert_eq!(
        files.import().unwrap().warnings,
        ["Holm does not show its changes of colour and opacity, except as shown or hidden"]
    );
    files.0.swap(0, 1);
    assert!(files.refusal().contains("atlas, not the skeleton"));
    files.0.remove(0);
    assert!(files.refusal().contains("no atlas beside it"));
}
