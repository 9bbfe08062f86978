use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::*;

fn shifted(x: f32, y: f32) -> [f32; 16] {
    Mat4::from_translation(Vec3::new(x, y, 0.0)).to_cols_array()
}

/// Two triangles, twice as large as stored. The last corner hangs on the upper of two bones, which moves 10 along X.
pub(crate) fn scene() -> Value {
    let keys = json!([{ "frame": 0, "values": shifted(0.0, 1.0) }, { "frame": 20, "values": shifted(10.0, 1.0) }]);
    json!({
        "materials": [
            { "id": "a", "name": "Coat", "diffuse": [0.5, 0.5, 0.5], "diffuseTexture": { "name": "coat.png", "wrapU": 0, "vScale": 2 } },
            { "id": "b", "name": "Hat", "customType": "BABYLON.PBRMaterial", "albedo": [0.5, 0, 0], "lightmapTexture": { "name": "x" } },
        ],
        "multiMaterials": [{ "id": "both", "materials": ["a", "b"] }],
        "geometries": { "vertexData": [{
            "id": "shape",
            "positions": [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0],
            "uvs": [0, 0, 1, 0, 0, 1, 1, 1],
            "indices": [0, 1, 2, 2, 1, 3],
            "matricesIndices": [0, -16_777_216, 4_278_190_080u32, 0],
            "matricesWeights": [1, 0, 0, 0, 0.4, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0],
            "matricesIndicesExtra": [0, 0, 0, 256],
            "matricesWeightsExtra": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.2, 0, 0],
        }] },
        "meshes": [
            { "id": "top", "name": " / 0", "scaling": [2, 2, 2], "isVisible": false, "positions": null, "parentId": "", "skeletonId": -1 },
            { "id": "m", "parentId": "top", "geometryId": "shape", "skeletonId": 0, "materialId": "both", "morphTargetManagerId": 4,
              "subMeshes": [{ "materialIndex": 0, "indexStart": 0, "indexCount": 3 }, { "materialIndex": 1, "verticesStart": 1, "indexStart": 3, "indexCount": 3 }] },
        ],
        "morphTargetManagers": [{ "id": 4, "targets": [{ "id": "puff", "positions": [0, 0, 5, 1, 0, 0, 0, 1, 0, 1, 1, 0] }] }],
        "skeletons": [{ "id": 0, "bones": [
            { "name": "hips", "parentBoneIndex": -1, "matrix": shifted(0.0, 0.0) },
            { "name": "head", "id": "h", "parentBoneIndex": 0, "matrix": shifted(0.0, 1.0), "animation": { "property": "_matrix", "framePerSecond": 10, "keys": keys } },
        ] }],
    })
}

pub(crate) fn files(scene: &Value) -> Files {
    Files::json("a.babylon", scene).and("coat.png", png(2, 2))
}

fn clips(scene: &Value) -> Vec<(String, f32)> {
    files(scene).import().unwrap().clips.into_iter().map(|clip| (clip.name, clip.seconds)).collect()
}

#[test]
fn bones_live_in_the_meshs_space_unless_the_skeleton_says_otherwise() {
    let mut scene = scene();
    assert_eq!(clips(&scene), [("Animation".into(), 2.0)]);
    assert_near(files(&scene).bounds("Animation", 1.0)[0], [-12.0, 0.0, 0.0]);
    scene["skeletons"][0]["needInitialSkinMatrix"] = true.into();
    assert_near(files(&scene).bounds("Animation", 1.0)[0], [-7.0, 0.0, 0.0]);
}

#[test]
fn each_instance_has_its_own_place_and_moves_with_the_same_clip() {
    let mut scene = scene();
    scene["meshes"][1]["instances"] = json!([{ "position": [0, 10, 0], "rotation": [0, std::f32::consts::PI, 0] }]);
    let [low, high] = files(&scene).bounds("Animation", 1.0);
    assert_near(low, [-12.0, 0.0, 0.0]);
    assert_near(high, [6.0, 11.0, 0.0]);
}

#[test]
fn ranges_are_cut_between_keys_and_start_at_zero() {
    let mut scene = scene();
    scene["skeletons"][0]["ranges"] =
        json!([{ "name": "late", "from": 10, "to": 15 }, { "name": "still", "from": 4, "to": 4 }]);
    assert_eq!(clips(&scene), [("late".into(), 0.5), ("still".into(), 0.0)]);
    assert_near(files(&scene).bounds("late", 0.0)[0], [-12.0, 0.0, 0.0]);
    assert_near(files(&scene).bounds("late", 0.5)[0], [-17.0, 0.0, 0.0]);
}

#[test]
fn groups_move_single_numbers_and_morph_targets_by_steps_and_slopes() {
    let mut scene = scene();
    let moving = |id: &str, property: &str, [first, last]: [Value; 2]| {
        let keys = json!([{ "frame": 30, "values": first }, { "frame": 60, "values": last }]);
        json!({ "targetId": id, "animation": { "property": property, "framePerSecond": 30, "keys": keys } })
    };
    scene["animationGroups"] = json!([{ "name": "Hop", "from": 30, "to": 60, "targetedAnimations": [
        moving("top", "position.y", [json!([0, 0, 0.4]), json!([0, -0.4, 0])]),
        moving("puff", "influence", [json!([0, null, null, 1]), json!([1])]),
        moving("m", "visibility", [json!([0]), json!([1])]),
    ] }]);
    assert_eq!(clips(&scene), [("Hop".into(), 1.0)]);
    assert_near(files(&scene).bounds("Hop", 0.5)[1], [0.0, 5.0, 0.0]);
    assert_near(files(&scene).bounds("Hop", 1.0)[1], [0.0, 2.0, 10.0]);
    assert_eq!(
        files(&scene).import().unwrap().warnings,
        ["Holm does not show its animation of `visibility`, light maps"]
    );
}

#[test]
fn materials_keep_their_parts_colours_and_wrapping() {
    let model = files(&scene()).import().unwrap();
    let parts: Vec<_> =
        model.parts.iter().map(|part| (&*model.materials[part.material.unwrap()], part.triangles[0])).collect();
    assert_eq!(parts, [("Coat", [0, 1, 2]), ("Hat", [2, 1, 3])]);
    let json = glb_json(&model.glb);
    let [coat, hat] = [0, 1].map(|material| &json["materials"][material]["pbrMetallicRoughness"]);
    assert_eq!([coat, hat].map(|it| (it["baseColorFactor"][0].as_f64().unwrap() * 100.0) as u8), [21, 50]);
    assert_eq!(coat["baseColorTexture"]["extensions"]["KHR_texture_transform"]["offset"], json!([0.0, -1.0]));
    assert_eq!(json["samplers"][0], json!({ "wrapS": 33071, "wrapT": 10497 }));
}

#[test]
fn geometry_may_be_in_a_binary_file_beside_the_scene() {
    let layout =
        json!({ "positionsAttrDesc": { "offset": 0, "count": 9 }, "indicesAttrDesc": { "offset": 36, "count": 3 } });
    let scene = json!({ "meshes": [{ "delayLoadingFile": "a.data", "_binaryInfo": layout }] });
    let bytes = [
        [0f32, 0.0, 0.0, 3.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat(),
        [0, 1, 2].map(i32::to_le_bytes).concat(),
    ]
    .concat();
    assert_near(bounds(&files(&scene).and("a.data", &*bytes).import().unwrap().parts)[0], [-3.0, 0.0, 0.0]);
    assert!(files(&scene).and("a.data", &bytes[..40]).refusal().contains("shorter than the scene says"));
}

#[test]
fn lies_are_named() {
    for (pointer, lie, cause) in [
        ("/meshes/1/subMeshes/1/indexCount", json!(2_000_000_000), "more indices than its mesh"),
        ("/geometries/vertexData/0/indices/0", json!(4), "missing vertex"),
        ("/geometries/vertexData/0/matricesIndices/0", json!(9), "joint that is missing"),
        ("/geometries/vertexData/0/uvs", json!([0, 0]), "`uvs` do not match"),
        ("/skeletons/0/bones/0/parentBoneIndex", json!(1), "own ancestor"),
        ("/meshes/0/parentId", json!("m"), "own ancestor"),
    ] {
        let mut scene = scene();
        *scene.pointer_mut(pointer).unwrap() = lie;
        assert!(files(&scene).refusal().contains(cause), "{}", files(&scene).refusal());
    }
}

#[test]
fn what_babylons_own_serialiser_writes_is_read() {
    let typed = |matrix: [f32; 16]| {
        format!(
            "{{{}}}",
            matrix.iter().enumerate().map(|(at, it)| format!("\"{at}\":{it}")).collect::<Vec<_>>().join(",")
        )
    };
    let mesh = |more: Value| {
        let mut mesh =
            json!({ "id": "same", "positions": [0, 0, 0, 1, 0, 0, 0, 1, 0], "indices": [], "isUnIndexed": true });
        mesh.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        mesh
    };
    let keys = json!([{ "frame": 0, "values": [0, 0, 0] }, { "frame": 10, "values": [0, 0, 7] }]);
    let animation = json!({ "property": "position", "framePerSecond": 10, "keys": keys });
    let scene = json!({
        "transformNodes": [{ "id": "off", "isEnabled": false }],
        "meshes": [
            mesh(json!({ "uniqueId": 1, "instances": [{ "id": "i", "position": [0, 10, 0] }] })),
            mesh(json!({ "uniqueId": 2, "parentId": 1, "parentInstanceIndex": 0, "position": [0, 5, 0] })),
            mesh(json!({ "uniqueId": 3, "scaling": [3, 1, 1], "pivotMatrix": "PIVOT" })),
            mesh(json!({ "uniqueId": 4, "parentId": "off", "position": [0, -99, 0] })),
            mesh(json!({ "uniqueId": 5, "type": "LinesMesh", "position": [0, -99, 0] })),
        ],
        "animationGroups": [{ "name": "go", "targetedAnimations": [{ "targetId": "same", "targetUniqueId": 3, "animation": animation }] }],
    });
    let text = scene.to_string().replace("\"PIVOT\"", &typed(shifted(-1.0, 0.0)));
    let files = Files(vec![("a.babylon".into(), text.into_bytes())]);
    let parts = files.pose("go", 1.0);
    let [low, high] = bounds(&parts);
    assert_eq!((parts.len(), low.y, high.y), (4, 0.0, 16.0));
    assert_eq!(parts.iter().filter(|part| bounds(std::slice::from_ref(*part))[1].z > 6.0).count(), 1);
}

#[test]
fn a_clockwise_mesh_is_turned_right_side_out() {
    let corners = |orientation: u8| {
        let mut scene = scene();
        scene["meshes"][1]["sideOrientation"] = orientation.into();
        files(&scene).pose("Animation", 0.0)[0].triangles[0]
    };
    let [a, b, c] = corners(1);
    assert_eq!(corners(0), [a, c, b]);
}
