//! Other people's files, against their known facts. These run when `HOLM_SAMPLES` names their folder.

use std::fs;
use std::path::PathBuf;

use glam::Vec3;
use serde_json::Value;

use crate::*;

/// Each model's name, files and facts.
fn samples() -> Vec<(String, Files, Value)> {
    let Some(folder) = std::env::var_os("HOLM_SAMPLES").map(PathBuf::from) else {
        eprintln!("skipped: HOLM_SAMPLES is not set");
        return Vec::new();
    };
    let facts: Value = serde_json::from_slice(&fs::read(folder.join("facts.json")).unwrap()).unwrap();
    let is_model =
        |facts: &Value| ["gltf", "babylon", "unity", "dragonbones"].iter().any(|kind| facts["kind"] == *kind);
    let load = |(name, facts): (&String, &Value)| {
        let companions = facts["companions"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        let names = name.rsplit('/').take(1).chain(companions);
        let files = names.map(|file| (file.to_owned(), fs::read(folder.join(name).with_file_name(file)).unwrap()));
        (name.clone(), Files(files.collect()), facts.clone())
    };
    let samples: Vec<_> =
        facts["files"].as_object().unwrap().iter().filter(|(_, facts)| is_model(facts)).map(load).collect();
    assert!(samples.len() > 20);
    samples
}

#[test]
fn all_are_valid_and_keep_their_triangles_and_clips() {
    let mut glbs = Vec::new();
    for (name, files, facts) in samples().into_iter().filter(|(.., facts)| facts["kind"] != "unity") {
        let model = files.import().unwrap_or_else(|error| panic!("{name}: {error}"));
        let parts = facts["armatures"].as_array().cloned().unwrap_or(vec![facts.clone()]);
        let triangles =
            parts.iter().map(|it| it.get("triangles_in_scene").unwrap_or(&it["triangles"]).as_u64().unwrap());
        assert_eq!(
            model.parts.iter().map(|part| part.triangles.len() as u64).sum::<u64>(),
            triangles.sum::<u64>(),
            "{name}"
        );
        let clips: Vec<&Value> = parts.iter().flat_map(|it| it["clips"].as_array().unwrap()).collect();
        // A Babylon file in which only a mesh moves has no clip among its facts.
        let moves = facts["node_tracks"].as_array().is_some_and(|tracks| !tracks.is_empty());
        assert_eq!(model.clips.len(), clips.len().max(moves.into()), "{name}");
        for (clip, facts) in model.clips.iter().zip(clips) {
            assert!(facts["name"].is_null() || facts["name"] == clip.name, "{name}: {clip:?}");
            assert!((facts["duration_s"].as_f64().unwrap() - f64::from(clip.seconds)).abs() < 1e-3, "{name}: {clip:?}");
        }
        glbs.push((name, model.glb));
    }
    validate(glbs);
}

#[test]
fn babylon_poses_have_the_bounds_that_babylon_gives() {
    for (name, files, facts) in samples().into_iter().filter(|(.., facts)| facts["kind"] == "babylon") {
        let model = files.import().unwrap();
        let check = |parts: &[Part], expected: &Value| {
            let [low, high]: [Vec3; 2] = serde_json::from_value(expected.clone()).unwrap();
            let (actual, mirrored) = (bounds(parts), [low.with_x(-high.x), high.with_x(-low.x)]);
            let error = (actual[0] - mirrored[0]).abs().max((actual[1] - mirrored[1]).abs()).max_element();
            assert!(error < 0.002 * low.distance(high), "{name}: {actual:?} is not {mirrored:?}");
        };
        check(&model.parts, &facts["rest_bounds_babylon_space"]);
        for (index, clip) in facts["clips"].as_array().unwrap().iter().enumerate() {
            let [frame, first, rate] =
                [&clip["probe"]["frame"], &clip["from_frame"], &clip["fps"]].map(|it| it.as_f64().unwrap() as f32);
            let poses = holm_import::poses(&Source::alone(&model.glb), &[(index, (frame - first) / rate)]).unwrap();
            check(&poses[0], &clip["probe"]["bounds_babylon_space"]);
        }
    }
}

#[test]
fn twins_pose_alike() {
    let samples = samples();
    let model = |name: &str| samples.iter().find(|it| it.0 == name).map(|it| it.1.import().unwrap());
    let pairs =
        [("unity/fox.skin", "gltf/Fox.glb"), ("gltf/RiggedFigure-Draco/RiggedFigure.gltf", "gltf/RiggedFigure.glb")];
    for (one, twin) in pairs.into_iter().filter_map(|(one, twin)| model(one).zip(model(twin))) {
        let lengths =
            |model: &Model| model.clips.iter().map(|it| format!("{} {:.3}", it.name, it.seconds)).collect::<Vec<_>>();
        assert_eq!(lengths(&one), lengths(&twin));
        let at_keys = |(index, clip): (usize, &holm_import::ClipFacts)| {
            [0.0, 0.25, 0.5, clip.seconds].map(|seconds| (index, seconds))
        };
        let moments: Vec<_> = one.clips.iter().enumerate().flat_map(at_keys).collect();
        let [ours, theirs] =
            [&one, &twin].map(|model| holm_import::poses(&Source::alone(&model.glb), &moments).unwrap());
        for (ours, theirs) in ours.iter().zip(theirs) {
            let ([low, high], twins) = (bounds(&theirs), &theirs[0].vertices);
            let has_twin = |vertex: &Vec3| twins.iter().any(|twin| twin.distance(*vertex) < 0.002 * low.distance(high));
            assert!(ours[0].vertices.iter().all(has_twin), "{:?}", one.format);
        }
        validate([("twin".into(), one.glb)]);
    }
}

fn sample(name: &str) -> Option<Files> {
    let path = PathBuf::from(std::env::var_os("HOLM_SAMPLES")?).join(name);
    let beside =
        fs::read_dir(path.parent()?).unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_file() && *it != path);
    let read = |path: PathBuf| (path.file_name().unwrap().to_string_lossy().into_owned(), fs::read(path).unwrap());
    Some(Files([path.clone()].into_iter().chain(beside).map(read).collect()))
}

#[test]
fn an_fbx_or_an_obj_has_the_shape_of_its_twin() {
    let Some(character) = sample("fbx/maya_kenney_character_7700_binary.fbx") else {
        return eprintln!("skipped: HOLM_SAMPLES is not set");
    };
    let import = |name: &str| sample(name).unwrap().import().unwrap();
    let mut glbs = Vec::new();
    for name in ["kit/chair.fbx", "kit/chair.obj", "kit/wall.fbx", "kit/wall.obj"] {
        let (model, twin) = (import(name), import(&format!("{}glb", &name[..name.len() - 3])));
        assert_near(bounds(&model.parts)[1], bounds(&twin.parts)[1].into());
        glbs.push((name.to_owned(), model.glb));
    }
    let rate = character.import().unwrap().clips[0].frame_rate.unwrap();
    for frame in [4, 9] {
        // The posed meshes are in centimetres, and the take starts at frame 1.
        let posed =
            bounds(&import(&format!("fbx/maya_kenney_character_{frame}.obj")).parts).map(|corner| corner / 100.0);
        let played = [frame - 1, frame].map(|frame| character.bounds("Take 001", frame as f32 / rate));
        assert!(
            played.iter().any(|it| it[0].distance(posed[0]) + it[1].distance(posed[1]) < 0.01),
            "{played:?} {posed:?}"
        );
    }
    let others = [
        "fbx/maya_kenney_character_7700_binary.fbx",
        "fbx/blender_293_embedded_textures_7400_binary.fbx",
        "fbx/maya_game_sausage_7500_ascii_combined.fbx",
        "fbx/zbrush_vertex_color.obj",
        "mixamo/walk.fbx",
        "vrm/cryptovoxels.vrm",
        "materials/BarnLamp-KTX2/AnisotropyBarnLamp.gltf",
    ];
    validate(glbs.into_iter().chain(others.map(|name| (name.to_owned(), import(name).glb))));
}

#[test]
fn humanoids_are_told_from_others_and_take_mixamos_clips() {
    let Some(walk) = sample("mixamo/walk.fbx") else { return eprintln!("skipped: HOLM_SAMPLES is not set") };
    let walk = walk.import().unwrap();
    for (name, facing) in [
        ("gltf/Soldier.glb", Some(180.0)),
        ("kit/Rogue.glb", Some(0.0)),
        ("vrm/cryptovoxels.vrm", Some(180.0)),
        ("gltf/CesiumMan.glb", Some(0.0)),
        ("gltf/Fox.glb", None),
    ] {
        let rig = sample(name).unwrap().import().unwrap().rig;
        assert_eq!((rig.facing(), walk.rig.fit_clip(0, &rig).is_some()), (facing, facing.is_some()), "{name}");
    }
}
