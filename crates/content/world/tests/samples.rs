//! Other people's files. These run when `HOLM_SAMPLES` names their folder.

use std::fs;
use std::path::PathBuf;

use glam::{DVec2, DVec3, Vec3Swizzles};
use holm_sim::{Angle, Body, Controls, Movement, Stepper};
use holm_world::{Folder, World};
use rand::{RngExt, SeedableRng};
use serde_json::Value;

fn samples() -> Option<PathBuf> {
    std::env::var_os("HOLM_SAMPLES").map(PathBuf::from).or_else(|| {
        eprintln!("skipped: HOLM_SAMPLES is not set");
        None
    })
}

/// `map` calls the sample `sample`.
fn load(sample: PathBuf, map: &str) -> World {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join("world.toml"), "").unwrap();
    fs::write(folder.path().join("maps/map.toml"), map).unwrap();
    fs::write(folder.path().join("sample"), fs::read(sample).unwrap()).unwrap();
    World::load(&Folder::Disk(folder.path().into())).unwrap()
}

#[test]
fn heightmaps_keep_their_samples() {
    let Some(samples) = samples() else { return };
    let facts: Value = serde_json::from_slice(&fs::read(samples.join("facts.json")).unwrap()).unwrap();
    for name in ["heightmaps/map.jpg", "heightmaps/ground_heightMap.png", "heightmaps/Heightmap.png"] {
        let facts = &facts.get("files").unwrap_or(&facts)[name];
        let (side, white) = (facts["width"].as_f64().unwrap() - 1.0, 2f64.powf(facts["bits"].as_f64().unwrap()) - 1.0);
        let world = load(
            samples.join(name),
            &format!("terrain = {{ heightmap = 'sample', size = {side}, height = [0, 1000] }}"),
        );
        for [x, z, value] in serde_json::from_value::<Vec<[f64; 3]>>(facts["samples_x_y_value"].clone()).unwrap() {
            let height = world.maps[0].def.level.space.terrain().unwrap().at(DVec2::new(x, z) - side / 2.0).height;
            // JPEG decoders may differ by a level.
            let tolerance = if name.ends_with("jpg") { 1.1 } else { 0.1 };
            assert!((f64::from(height) / 1000.0 * white - value).abs() < tolerance, "{name} at {x}, {z}");
        }
    }
}

#[test]
fn random_walkers_neither_enter_nor_stick_in_a_real_level() {
    let Some(samples) = samples() else { return };
    for (seed, scale) in (0..).zip([1, 1, 2, 3].repeat(8)) {
        let map = format!("terrain.size = 200\n[[prop]]\nmodel = 'sample'\nscale = {scale}");
        let world = load(samples.join("gltf/collision-world.glb"), &map);
        let (space, mut random) = (&world.maps[0].def.level.space, rand_pcg::Pcg32::seed_from_u64(seed));
        let mut body = Body::at(DVec3::new(random.random_range(-6.0..6.0), 20.0, random.random_range(-12.0..0.0)));
        let (mut stepper, mut controls, mut walked) = (Stepper::default(), Controls::default(), 0.0);
        for tick in 0..3600 {
            if tick % 30 == 0 {
                let jumps = controls.jumps + u8::from(random.random_ratio(1, 3));
                controls = Controls {
                    forward: Controls::FULL,
                    yaw: Angle(random.random()),
                    run: random.random(),
                    jumps,
                    ..controls
                };
            }
            let before = body.position;
            stepper.step(space, &Movement::CRISP, &controls, 1.0 / 60.0, &mut body);
            assert!(stepper.has_room(space, &Movement::CRISP, body.position), "seed {seed}, tick {tick}: {body:?}");
            walked += body.position.xz().distance(before.xz()) * f64::from(tick >= 2400);
        }
        assert!(walked > 3.0, "seed {seed} stuck: {body:?}");
    }
}
