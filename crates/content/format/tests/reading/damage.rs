//! Seeded damage to whole files. The reader must not panic, and each span must lie in its file.

use std::fs;
use std::path::Path;

use holm_format::{Map, Source, Span, Step, TableDescription, World};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use crate::examples::{example_table, to_toml};
use crate::{files, problems};

const SEEDS: u64 = 1500;
const PIECES: [&str; 22] = [
    "",
    "0",
    "-",
    "9e99",
    "0x7fffffffffffffffff",
    "nan",
    "1979-05-27",
    "'",
    "\"",
    "[",
    "]",
    "[[",
    "{",
    "}",
    "\n",
    "\r",
    "=",
    ".",
    ",",
    "é",
    "\u{feff}",
    "\0",
];

/// A file with every key of each sort, and those of the starter world, which use `[headers]`.
fn originals() -> Vec<(&'static TableDescription, String)> {
    let starter = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../worlds/starter");
    let read = |path| fs::read_to_string(starter.join(path)).unwrap();
    let mut found = files().map(|file| (file, to_toml(&example_table(file, true)))).to_vec();
    found.extend([(World::description(), read("world.toml")), (Map::description(), read("maps/meadow.toml"))]);
    found
}

fn assert_problems_are_placed(file: &TableDescription, bytes: &[u8], seed: u64) {
    for problem in problems(file, bytes) {
        let (text, range) = problem.place.as_ref().unwrap();
        assert!(text.get(range.clone()).is_some() && problem.help.is_some(), "seed {seed}: {problem:?}");
        assert!(problem.to_string().contains("test.toml:"), "seed {seed}");
    }
}

#[test]
fn damaged_text_is_read_or_has_problems_that_lie_in_it() {
    let originals = originals();
    for seed in 0..SEEDS {
        let mut random = Pcg32::seed_from_u64(seed);
        let (file, text) = originals.choose(&mut random).unwrap();
        let mut bytes = text.clone().into_bytes();
        for _ in 0..random.random_range(1..4) {
            let start = random.random_range(0..=bytes.len());
            let end = bytes.len().min(start + random.random_range(0..4));
            match random.random_range(0..10) {
                0 => bytes.truncate(start),
                1 => bytes.insert(start, random.random()),
                _ => drop(bytes.splice(start..end, PIECES.choose(&mut random).unwrap().bytes())),
            }
        }
        assert_problems_are_placed(file, &bytes, seed);
    }
}

/// Replaces about one value in thirty with another, of any type. The result is still TOML, so all of it is read.
fn swap_values(value: &mut Value, random: &mut Pcg32) {
    let parts: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(table) => table.values_mut().collect(),
        _ => Vec::new(),
    };
    for part in parts {
        if random.random_ratio(1, 30) {
            let others = json!([true, "é", -1e30, 0.5, [], [[]], [1, "a"], [{}], {}, { "list_of": [] }]);
            *part = others.as_array().unwrap().choose(random).unwrap().clone();
        } else {
            swap_values(part, random);
        }
    }
}

/// Follows the span's path through the file, as an editor would.
fn assert_path_leads_to_bytes(span: &Span, root: &DeTable, seed: u64) {
    let mut found: Option<&toml::Spanned<DeValue>> = None;
    for step in span.path() {
        found = Some(match (step, found.map(toml::Spanned::get_ref)) {
            (Step::Key(key), None) => &root[key.as_str()],
            (Step::Key(key), Some(table)) => &table.as_table().unwrap()[key.as_str()],
            (Step::Index(index), list) => &list.unwrap().as_array().unwrap()[index],
        });
    }
    assert_eq!(found.map_or(0..0, toml::Spanned::span), span.bytes(), "seed {seed}");
}

#[test]
fn values_of_the_wrong_type_leave_the_rest_in_their_places() {
    for seed in 0..SEEDS / 5 {
        let mut random = Pcg32::seed_from_u64(seed);
        let [_, text] = files().map(|file| {
            let mut value = example_table(file, true);
            swap_values(&mut value, &mut random);
            let text = to_toml(&value);
            assert_problems_are_placed(file, text.as_bytes(), seed);
            text
        });
        let map = Map::read(&Source::new("test.toml".into(), text.as_bytes())).unwrap();
        let mut spans = vec![&map.span, &map.start.span, &map.sky.fog.span];
        for contents in map.location.iter().map(|location| &location.contents).chain([&map.contents]) {
            spans.extend(contents.prop.iter().flat_map(|it| [&it.span, &it.scale.span, &it.placing.rotation.yaw.span]));
            spans.extend(contents.spawn.iter().flat_map(|it| it.patrol.iter().flatten()).map(|stop| &stop.span));
        }
        let root = DeTable::parse(&text).unwrap();
        for span in spans {
            assert_path_leads_to_bytes(span, root.get_ref(), seed);
        }
    }
}
