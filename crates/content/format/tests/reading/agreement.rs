//! The schemas, as a real validator reads them, accept what the loader accepts. The descriptions say what both do.

use std::collections::BTreeSet;

use holm_format::{Bounds, Fallback, KeyDescription, TableDescription, Type, json_schema};
use serde_json::{Value, json};

use crate::examples::{Site, example, example_table, to_toml};
use crate::{files, problems};

fn validator(file: &TableDescription) -> impl Fn(&Value) -> bool {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:holm:schema", json_schema(file)).unwrap();
    let index = compiler.compile("urn:holm:schema", &mut schemas).unwrap();
    move |value| schemas.validate(value, index).is_ok()
}

/// Values of every TOML type, and those on each side of this type's limits.
fn probes(value_type: &Type) -> Vec<Value> {
    let mut found = vec![json!(true), json!("F"), json!(1), json!([]), json!([true]), json!({}), json!([[1, 2]])];
    found.push(example(value_type, true));
    let edges = |Bounds { low, high }: &Bounds| {
        let margin = |bound: f64| (bound.abs() * 1e-4).max(1e-4);
        [*low, *high, low - margin(*low), high + margin(*high), low - 1.0, (high + margin(*high)).ceil(), low + 0.5]
    };
    let counts = |fewest: usize, most: Option<usize>| {
        [fewest.saturating_sub(1), fewest].into_iter().chain(most.into_iter().flat_map(|most| [most, most + 1]))
    };
    match value_type {
        Type::Number { bounds: Some(bounds) } | Type::Whole { bounds: Some(bounds) } => {
            found.extend(edges(bounds).map(Value::from))
        }
        Type::Numbers { bounds, .. } | Type::Place { bounds } => {
            for number in edges(bounds) {
                found.push(json!(number));
                found.extend((1..=4).map(|count| json!(vec![number; count])));
            }
        }
        Type::Colour => found.extend(["abc", "#AABBCC", "#abcd", "#ggg"].map(Value::from)),
        Type::Keyword { words } => found.extend(words.iter().chain(&["fixed"]).map(|word| json!(word))),
        Type::List { of, fewest, most } => {
            found.extend(counts(*fewest, *most).map(|count| json!(vec![example(of, false); count])));
            found.extend(probes(of).into_iter().map(|item| json!([item, item])));
        }
        Type::Named { of, most } => {
            let entries = |count| (0..count).map(|index| (format!("n{index}"), example(of, false))).collect::<Value>();
            found.extend(counts(0, *most).map(entries));
            found.extend(probes(of).into_iter().map(|item| json!({ "it": item })));
        }
        Type::Either { options } => found.extend(options.iter().flat_map(probes)),
        _ => {}
    }
    found
}

/// These have rules that the schemas do not state: a newer format, and the types of saved data.
fn has_further_rules(key: &KeyDescription) -> bool {
    key.name == "format" || matches!(&key.value_type, Type::Named { of, .. } if matches!(**of, Type::Anything))
}

#[test]
fn the_schemas_and_the_loader_accept_the_same_values() {
    for file in files() {
        let is_valid = validator(file);
        for site in Site::all_in(file) {
            for key in site.table.all_keys() {
                for probe in probes(&key.value_type) {
                    // The loader also takes a single table for a list of one.
                    let is_single = matches!(key.value_type, Type::List { .. }) && probe.is_object();
                    let strict = site.with(key.name, if is_single { json!([probe]) } else { probe.clone() });
                    let found = problems(file, to_toml(&site.with(key.name, probe.clone())));
                    let agree = is_valid(&strict) == found.is_empty() || (has_further_rules(key) && !found.is_empty());
                    assert!(agree, "{}/{} = {probe}: {found:?}", site.pointer, key.name);
                }
            }
        }
    }
}

#[test]
fn the_schemas_and_the_loader_require_and_know_the_same_keys() {
    for file in files() {
        let is_valid = validator(file);
        let full = example_table(file, true);
        assert!(is_valid(&full) && problems(file, to_toml(&full)).is_empty());
        for site in Site::all_in(file) {
            for key in site.table.all_keys() {
                let (without, is_required) = (site.without(key.name), matches!(key.fallback, Fallback::Required));
                let causes: Vec<_> = problems(file, to_toml(&without)).into_iter().map(|it| it.cause).collect();
                assert_eq!(causes, Vec::from_iter(is_required.then(|| format!("`{}` is missing", key.name))));
                assert_eq!(is_valid(&without), !is_required, "{}/{}", site.pointer, key.name);
            }
            let stray = site.with("zzzzzzzz", json!(1));
            let [problem] = &problems(file, to_toml(&stray))[..] else { panic!("{stray}") };
            let offered: Vec<_> = problem.help.as_ref().unwrap().split('`').skip(1).step_by(2).collect();
            assert_eq!(offered, site.table.all_keys().iter().map(|key| key.name).collect::<Vec<_>>());
            assert!(!is_valid(&stray) && problem.cause == "unknown key `zzzzzzzz`");
        }
    }
}

#[test]
fn each_key_has_help_a_default_that_loads_and_a_range_that_its_error_states() {
    for file in files() {
        for site in Site::all_in(file) {
            let mut names = BTreeSet::new();
            for key in site.table.all_keys() {
                let place = format!("{}/{}", site.pointer, key.name);
                let problems_of = |value| problems(file, to_toml(&site.with(key.name, value)));
                assert!(names.insert(key.name), "{place} is declared twice");
                assert!(key.help.ends_with('.') && !key.help.contains('|'), "the help of {place} must fit a table");
                if let Fallback::Value { value, .. } = &key.fallback {
                    assert!(problems_of(value.clone()).is_empty(), "the default of {place}");
                }
                if let Type::Number { bounds: Some(bounds) } | Type::Whole { bounds: Some(bounds) } = key.value_type {
                    let wanted = format!("it must be a number from {} to {}", bounds.low, bounds.high);
                    assert_eq!(problems_of(json!(-1e12))[0].help, Some(wanted), "the range of {place}");
                }
            }
        }
    }
}

#[test]
fn a_description_can_be_sent_to_an_editor_as_json() {
    let map = serde_json::to_value(holm_format::Map::description()).unwrap();
    let key = map["keys"].as_array().unwrap().iter().find(|key| key["name"] == "view_distance").unwrap();
    assert_eq!(key["valueType"], json!({ "type": "number", "bounds": { "low": 10.0, "high": 1000.0 } }));
    assert_eq!((&key["fallback"]["value"], &key["help"]), (&json!(150.0), &json!("How far players see entities.")));
}
