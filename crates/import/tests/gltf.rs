use std::path::Path;

use glam::Vec3;
use holm_import::{ImportError, Model, import};
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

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

fn load(bytes: &[u8]) -> Result<Model, ImportError> {
    let corners = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0].map(f32::to_le_bytes).concat();
    import(bytes, &|path| if path == "my mesh.bin" { Ok(corners.clone()) } else { Err("it is missing".into()) })
}

#[test]
fn a_gltf_becomes_a_self_contained_glb_with_its_colliders_marked() {
    let glb = load(format!("\u{feff}{}", document()).as_bytes()).unwrap().glb;
    let model = import(&glb, &|_| Err("nothing else should be needed".into())).unwrap();
    let parts: Vec<_> = model.parts.iter().map(|part| (part.node, part.is_collider, part.vertices[1])).collect();
    assert_eq!(parts, [(2, false, Vec3::X), (1, true, Vec3::new(2.0, 5.0, 0.0))]);
}

#[test]
fn lies_are_named() {
    for (pointer, lie, cause) in [
        ("/accessors/0/count", json!(4), "less data than it says"),
        ("/accessors/0/count", json!(4_000_000_000u64), "more than 4,000,000 triangles"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "shorter than it says"),
        ("/nodes/0/children/0", json!(0), "two parents"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "missing accessor"),
        ("/buffers/0/uri", json!("other.bin"), "`other.bin`, but it is missing"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
    ] {
        let mut document = document();
        *document.pointer_mut(pointer).unwrap() = lie;
        let error = load(document.to_string().as_bytes()).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_sound_triangles() {
    let glb = load(document().to_string().as_bytes()).unwrap().glb;
    assert!((0..glb.len()).all(|length| load(&glb[..length]).is_err()));
    for seed in 0..5000 {
        let (mut random, mut bytes) = (rand_pcg::Pcg32::seed_from_u64(seed), glb.clone());
        let place = random.random_range(0..bytes.len());
        bytes[place] = if bytes[place].is_ascii_digit() { random.random_range(b'0'..=b'9') } else { random.random() };
        for part in load(&bytes).into_iter().flat_map(|model| model.parts) {
            assert!(
                part.triangles.as_flattened().iter().all(|index| part.vertices[*index as usize].is_finite()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn samples_keep_their_triangles_and_clips() {
    let Some(samples) = std::env::var_os("HOLM_SAMPLES") else { return eprintln!("skipped: HOLM_SAMPLES is not set") };
    let samples = Path::new(&samples);
    let facts: Value = serde_json::from_slice(&std::fs::read(samples.join("facts.json")).unwrap()).unwrap();
    let files = facts.get("files").unwrap_or(&facts).as_object().unwrap();
    let models: Vec<_> = files.iter().filter(|(_, facts)| facts["kind"] == "gltf").collect();
    assert!(models.len() > 5);
    for (name, facts) in models {
        let path = samples.join(name);
        let read = |uri: &str| std::fs::read(path.with_file_name(uri)).map_err(|error| error.to_string());
        match import(&std::fs::read(&path).unwrap(), &read) {
            Ok(model) => {
                assert_eq!(
                    facts["triangles_in_scene"],
                    model.parts.iter().map(|part| part.triangles.len()).sum::<usize>(),
                    "{name}"
                );
                assert_eq!(facts["clips"].as_array().unwrap().len(), model.clips.len(), "{name}");
            }
            Err(error) => assert!(
                facts["extensions_required"] != json!([]) && matches!(error, ImportError::Unsupported(_)),
                "{name}: {error}"
            ),
        }
    }
}
