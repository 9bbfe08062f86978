use glam::Vec3;
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

use crate::*;

const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];

fn document() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 2] }, {}],
        "nodes": [{ "name": "Collider.001", "translation": [0, 5, 0], "children": [1] }, { "mesh": 0, "scale": [2, 2, 2] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "my%20mesh.bin", "byteLength": 36 }],
    })
}

fn files(document: &Value) -> Files {
    Files::json("a.gltf", document).and("my mesh.bin", CORNERS.map(f32::to_le_bytes).concat())
}

/// A skinned, morphing triangle with most of the faults that viewers forgive.
pub(crate) fn sloppy() -> Files {
    let lists: [(&str, &[f32]); 9] = [
        ("VEC3", &CORNERS),
        ("VEC3", &[0.0, 5.0, 0.0, 0.0, 0.0, 0.0, f32::NAN, 0.0, 1.0]),
        ("VEC4", &[0.0, 0.0, 7.0, 7.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0]),
        ("VEC4", &[0.3, 0.3, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 1.0, 0.5, 0.5, -1.0]),
        ("SCALAR", &[0.0, 1.0, 1.0, 2.0]),
        ("VEC3", &[0.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 8.0, 0.0, 0.0, 8.0, 0.0]),
        ("SCALAR", &[0.0, 2.0]),
        ("SCALAR", &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
        ("VEC3", &[0.0, 0.0, -6.0]),
    ];
    let (mut bytes, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (kind, numbers) in lists {
        let width = kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        accessors.push(
            json!({ "bufferView": views.len(), "componentType": 5126, "count": numbers.len() / width, "type": kind }),
        );
        views.push(
            json!({ "buffer": 0, "byteOffset": bytes.len(), "byteLength": numbers.len() * 4, "byteStride": width * 4 }),
        );
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let sparse =
        json!({ "count": 1, "indices": { "bufferView": 0, "componentType": 5121 }, "values": { "bufferView": 8 } });
    accessors[8] = json!({ "componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse });
    let clip = |name, node, path, sampler| json!({ "name": name, "samplers": [sampler], "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }] });
    let document = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["ACME_sparkle"],
        "nodes": [{ "mesh": 0, "skin": 0, "children": [] }, { "rotation": [0, 0, 0, 2] }, { "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }],
        "skins": [{ "joints": [1, 2], "skeleton": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3 }, "targets": [{ "POSITION": 8 }], "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 7 }, "extensions": { "ACME_sparkle": {} } }],
        "textures": [{ "source": 0 }, { "source": 1 }],
        "images": [{ "uri": "C:\\art\\%E2%9D%A4.png", "mimeType": "image/jpeg" }, { "uri": "gone.png" }],
        "animations": [
            clip("linear", 2, "translation", json!({ "input": 4, "output": 5 })),
            clip("step", 2, "translation", json!({ "input": 4, "output": 5, "interpolation": "STEP" })),
            clip("cubic", 0, "weights", json!({ "input": 6, "output": 7, "interpolation": "CUBICSPLINE" })),
        ],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "uri": "a.bin", "byteLength": 1 }],
    });
    Files::json("a.gltf", &document).and("a.bin", bytes).and("❤.png", png(3, 2))
}

pub(crate) fn meshopt() -> Files {
    let vertices =
        [[0u16, 0, 0, 0], [100, 0, 0, 0], [0, 0, 300, 0]].as_flattened().iter().flat_map(|it| it.to_le_bytes());
    let mut bytes = vec![0; 400];
    let first = vertexcodec::encode_vertex_buffer(&mut bytes, &vertices.collect::<Vec<_>>(), 3, 8);
    let second = indexcodec::encode_index_buffer(&mut bytes[first..], &[0, 1, 2]);
    let view = |start, length, stride, mode| {
        let packed = json!({ "buffer": 0, "byteOffset": start, "byteLength": length, "byteStride": stride, "count": 3, "mode": mode });
        json!({ "buffer": 1, "byteLength": 3 * stride, "byteStride": stride, "extensions": { "EXT_meshopt_compression": packed } })
    };
    let document = json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["EXT_meshopt_compression", "KHR_mesh_quantization"],
        "nodes": [{ "name": "collider", "mesh": 0, "scale": [0.01, 0.01, 0.01] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5123, "count": 3, "type": "VEC3" }, { "bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR" }],
        "bufferViews": [view(0, first, 8, "ATTRIBUTES"), view(first, second, 2, "TRIANGLES")],
        "buffers": [{ "uri": "a.bin" }, { "uri": "absent.bin", "extensions": { "EXT_meshopt_compression": { "fallback": true } } }],
    });
    Files::json("a.gltf", &document).and("a.bin", bytes)
}

#[test]
fn a_gltf_becomes_a_self_contained_glb_with_its_colliders_marked() {
    let model = holm_import::import(&Source::alone(&files(&document()).import().unwrap().glb)).unwrap();
    let parts: Vec<_> = model.parts.iter().map(|part| (part.node, part.is_collider, part.vertices[1])).collect();
    assert_eq!(parts, [(2, false, Vec3::X), (1, true, Vec3::new(2.0, 5.0, 0.0))]);
}

#[test]
fn skins_sparse_morphs_and_all_three_interpolations_pose_it() {
    let vertex = |clip, seconds, index: usize| sloppy().pose(clip, seconds)[0].vertices[index];
    assert_near(vertex("linear", 0.5, 1), [1.0, 2.0, 0.0]);
    assert_near(vertex("linear", 0.5, 2), [0.0, 1.0, 1.0]);
    assert_near(vertex("step", 0.9, 1), [1.0, 0.0, 0.0]);
    assert_near(vertex("cubic", 0.5, 0), [0.0, 0.0, -6.0 * 0.15625]);
}

#[test]
fn what_is_left_out_is_named() {
    let model = sloppy().import().unwrap();
    assert_eq!(
        model.warnings,
        [
            "a mesh has a picture but no UV map, so it is drawn in one colour",
            "it is drawn without the picture `gone.png`: it is missing",
            "Holm does not show its ACME_sparkle"
        ]
    );
    assert_eq!(model.pixels, 3 * 2 + 2);
}

#[test]
fn meshopt_is_unpacked_and_stays_quantised() {
    let model = meshopt().import().unwrap();
    assert_eq!((model.parts[0].is_collider, model.parts[0].triangles.len()), (true, 1));
    assert_near(bounds(&model.parts)[1], [1.0, 0.0, 3.0]);
    assert_eq!(glb_json(&model.glb)["extensionsRequired"], json!(["KHR_mesh_quantization"]));
}

#[test]
fn lies_are_named() {
    for (pointer, lie, cause) in [
        ("/accessors/0/count", json!(4), "less data than it says"),
        ("/accessors/0/count", json!(4_000_000_000u64), "more than 4,000,000 triangles"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "shorter than it says"),
        ("/nodes/0/children/0", json!(0), "own ancestor"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "missing accessor"),
        ("/buffers/0/uri", json!("other.bin"), "`other.bin`, but it is missing"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
    ] {
        let mut document = document();
        *document.pointer_mut(pointer).unwrap() = lie;
        let error = files(&document).refusal();
        assert!(error.contains(cause), "{error}");
    }
}
