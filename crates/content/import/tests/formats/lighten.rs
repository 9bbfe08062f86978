//! Heavy models made light.

use holm_import::{Budget, lighten};
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::*;

const WHOLE: Budget = Budget { triangles: usize::MAX, longest_side: 4096, is_high: true, is_still: false };

fn height(x: f32, z: f32) -> f32 {
    (x * 0.7).sin() * (z * 0.5).cos()
}

/// Hills of 20 m a side, with a mirrored twin beside them and a collider. Their triangles share no vertices.
fn hills(cells: usize, picture: Vec<u8>) -> Model {
    let corner = |cell: usize, [across, along]: [usize; 2]| {
        let [x, z] = [cell % cells + across, cell / cells + along].map(|it| it as f32 * 20.0 / cells as f32);
        [x, height(x, z), z]
    };
    let corners = [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]];
    let points: Vec<f32> = (0..cells * cells).flat_map(|cell| corners.map(|it| corner(cell, it))).flatten().collect();
    let mesh = json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] });
    let file = json!({
        "asset": { "version": "2.0" }, "meshes": [mesh, mesh, mesh],
        "nodes": [{ "mesh": 0 }, { "mesh": 1, "scale": [-1, 1, 1] }, { "mesh": 2, "name": "collider" }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }], "images": [{ "uri": "a.png" }], "buffers": [{ "uri": "a.bin", "byteLength": 1 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": points.len() / 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": points.len() * 4 }],
    });
    let bytes: Vec<u8> = points.iter().flat_map(|it| it.to_le_bytes()).collect();
    Files::json("a.gltf", &file).and("a.bin", bytes).and("a.png", picture).import().unwrap()
}

fn read_back(model: &Model, budget: Budget) -> Model {
    holm_import::import(&Source::alone(&lighten(&model.glb, budget).unwrap())).unwrap()
}

#[test]
fn a_heavy_model_keeps_its_shape_within_any_budget() {
    let (model, mut random) = (hills(80, png(2, 2)), rand_pcg::Pcg32::seed_from_u64(1));
    for _ in 0..6 {
        let triangles = random.random_range(3000..30_000);
        let budget = Budget { triangles, is_high: random.random(), is_still: random.random(), ..WHOLE };
        let (glb, light) = (lighten(&model.glb, budget).unwrap(), read_back(&model, budget));
        let faces = || {
            light.parts.iter().flat_map(|part| part.triangles.iter().map(|it| it.map(|at| part.vertices[at as usize])))
        };
        assert!((triangles.min(25_600) / 2..=triangles).contains(&faces().count()), "{budget:?}");
        assert!(faces().flatten().all(|it| (it.y - height(it.x.abs(), it.z)).abs() < 3e-3), "{budget:?}");
        let covered: f32 = faces().map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
        assert!((covered - 800.0).abs() < 0.5 && glb.len() < model.glb.len() / 3, "{budget:?}");
        assert_eq!(light.nodes[..3], model.nodes);
        let json = glb_json(&glb);
        let errors = json["asset"]["extras"]["holmErrors"].as_array().unwrap();
        assert!(errors.len() > 1 && errors.is_sorted_by_key(|it| it.as_f64()), "{budget:?}");
    }
}

#[test]
fn skins_morphs_and_clips_are_kept() {
    for files in [gltf::sloppy(), babylon::files(&babylon::scene()), unity::files()] {
        let model = files.import().unwrap();
        let glb = lighten(&model.glb, WHOLE).unwrap();
        let moments: Vec<_> = (0..model.clips.len()).map(|clip| (clip, 0.4)).collect();
        let [before, after] = [&model.glb, &glb].map(|it| holm_import::poses(&Source::alone(it), &moments).unwrap());
        for (before, after) in before.iter().zip(&after) {
            assert_near(bounds(after)[1], bounds(before)[1].into());
        }
        validate([("light".to_owned(), glb)]);
    }
}

#[test]
fn pictures_are_scaled_and_keep_their_holes() {
    for (alpha, media_type) in [(255, "image/jpeg"), (100, "image/png")] {
        let (mut random, mut bytes) = (rand_pcg::Pcg32::seed_from_u64(0), std::io::Cursor::new(Vec::new()));
        let noise = image::RgbaImage::from_fn(512, 256, |_, _| [random.random(), random.random(), 0, alpha].into());
        noise.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        let light = read_back(&hills(2, bytes.into_inner()), Budget { longest_side: 256, is_high: false, ..WHOLE });
        assert_eq!(light.pictures[0].0, [256, 128]);
        assert_eq!(glb_json(&light.glb)["images"][0]["mimeType"], media_type);
    }
}
