//! Seeded mutation of every specimen. `HOLM_ROUNDS` makes a longer run, and `fuzz/` has the coverage-guided one.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use crate::*;

fn rounds() -> u64 {
    std::env::var("HOLM_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap())
}

/// Replaces, removes or doubles something at any depth.
fn mutate(value: &mut Value, random: &mut Pcg32) {
    let mut inside: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !inside.is_empty() && random.random_ratio(9, 10) {
        let chosen = random.random_range(0..inside.len());
        return mutate(inside[chosen], random);
    }
    let odd = json!([
        null,
        0,
        1,
        2,
        3,
        -1,
        0.5,
        1e-30,
        3e38,
        4_000_000_000u32,
        "",
        "root",
        true,
        [],
        {},
        [value.clone(), value.clone()]
    ]);
    match value {
        Value::Array(items) if !items.is_empty() && random.random() => items.push(items[0].clone()),
        Value::Array(items) if random.random() => drop(items.pop()),
        _ => *value = odd[random.random_range(0..16)].clone(),
    }
}

fn damaged(files: &Files, seed: u64) -> Files {
    let (mut files, mut random) = (files.clone(), Pcg32::seed_from_u64(seed));
    for _ in 0..random.random_range(1..=2) {
        let chosen = if random.random_ratio(3, 4) { 0 } else { random.random_range(0..files.0.len()) };
        let bytes = &mut files.0[chosen].1;
        if let Ok(mut json) = serde_json::from_slice::<Value>(bytes) {
            mutate(&mut json, &mut random);
            *bytes = json.to_string().into();
        } else {
            let place = random.random_range(0..bytes.len());
            bytes[place] = random.random();
        }
    }
    files
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_valid_glb() {
    let mut glbs = Vec::new();
    for (index, files) in specimens().iter().enumerate() {
        let before = glbs.len();
        for seed in 0..rounds() {
            let Ok(model) = damaged(files, seed).import() else { continue };
            let is_sound = |part: &Part| {
                part.triangles.as_flattened().iter().all(|index| part.vertices[*index as usize].is_finite())
            };
            assert!(model.parts.iter().all(is_sound), "specimen {index}, seed {seed}");
            glbs.push((format!("specimen {index}, seed {seed}"), model.glb));
        }
        assert!(
            (1..rounds() as usize).contains(&(glbs.len() - before)),
            "specimen {index} was always or never refused"
        );
    }
    glbs.sort_by(|a, b| a.1.cmp(&b.1));
    glbs.dedup_by(|a, b| a.1 == b.1);
    validate(glbs);
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let glb = Files(vec![("a.glb".into(), gltf::sloppy().import().unwrap().glb)]);
    for mut files in specimens().into_iter().chain([glb]) {
        while files.0[0].1.pop().is_some() {
            assert!(files.import().is_err(), "{} at {}", files.0[0].0, files.0[0].1.len());
        }
    }
}
