use std::collections::{BTreeMap, BTreeSet};

use holm_world::{Folder, Problem, World};
use serde_json::{Map, Value, json};

use crate::{assert_generated, read};

struct Row {
    key: String,
    kind: String,
    default: String,
    meaning: String,
}

/// Each table's rows, those that it takes from others included.
struct Reference(BTreeMap<String, Vec<Row>>);

impl Reference {
    fn read() -> Self {
        let text = read("docs/world-reference.md");
        let sections: BTreeMap<_, _> =
            text.split("\n#").skip(1).map(|it| it.trim_start_matches(['#', ' ']).split_once('\n').unwrap()).collect();
        let own_rows = |body: &str| -> Vec<Row> {
            let rows = body.lines().filter(|line| line.starts_with("| `")).flat_map(|line| {
                let [keys, kind, default, meaning] = line.trim_matches(['|', ' ']).split(" | ").collect::<Vec<_>>()[..]
                else {
                    panic!("{line}")
                };
                keys.split(", ").map(move |key| Row {
                    key: key.replace('`', ""),
                    kind: kind.into(),
                    default: default.into(),
                    meaning: meaning.into(),
                })
            });
            rows.collect()
        };
        let with_borrowed = |body: &str| {
            let borrowed = body.lines().filter(|line| line.starts_with("Also the keys")).flat_map(links);
            borrowed.flat_map(|name| own_rows(sections[name])).chain(own_rows(body)).collect()
        };
        Self(sections.iter().map(|(name, body)| (name.to_string(), with_borrowed(body))).collect())
    }

    fn schema(&self, table: &str) -> Value {
        let property = |row: &Row| {
            let mut schema = self.type_schema(&row.kind);
            let default =
                if row.default == "required" { "Required.".into() } else { format!("Default: {}.", row.default) };
            schema["description"] = format!("{}. {default}", row.meaning).into();
            let spellings = BTreeSet::from([row.key.clone(), row.key.replace("colour", "color")]);
            spellings.into_iter().map(move |key| (key, schema.clone()))
        };
        let required: Vec<_> =
            self.0[table].iter().filter(|row| row.default == "required").map(|row| &row.key).collect();
        let properties: Map<_, _> = self.0[table].iter().flat_map(property).collect();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    }

    fn type_schema(&self, kind: &str) -> Value {
        if let Some(each) = kind.strip_suffix(" by name") {
            return json!({ "type": "object", "additionalProperties": self.type_schema(each) });
        } else if let Some((first, second)) = kind.split_once(" or ") {
            return json!({ "anyOf": [self.type_schema(first), self.type_schema(second)] });
        } else if let Some(each) = kind.strip_prefix("list of ") {
            return json!({ "type": "array", "items": self.type_schema(each) });
        } else if let Some(table) = links(kind).next() {
            return self.schema(table);
        }
        let mut schema = match kind.split(' ').next().unwrap() {
            "number" => json!({ "type": "number" }),
            "whole" => json!({ "type": "integer" }),
            "flag" => json!({ "type": "boolean" }),
            "text" | "file" => json!({ "type": "string" }),
            "colour" => json!({ "type": "string", "pattern": "^#?([0-9a-fA-F]{3}){1,2}$" }),
            "place" => json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 3 }),
            "anything" => json!({}),
            _ if kind.starts_with('`') => json!({ "enum": kind.replace('`', "").split(", ").collect::<Vec<_>>() }),
            _ => panic!("no such type: {kind}"),
        };
        if let Some([low, high]) = range(kind) {
            (schema["minimum"], schema["maximum"]) = (low.parse().unwrap(), high.parse().unwrap());
        }
        schema
    }

    /// Loads a world in which a table has these entries beside those that it needs. `around` puts it into its file.
    fn try_entries(&self, table: &str, around: &str, entries: &[(&str, &str)]) -> Vec<Problem> {
        let needed = self.0[table]
            .iter()
            .filter(|row| row.default == "required")
            .map(|row| (row.key.as_str(), example(&row.key)));
        let mut all: BTreeMap<_, _> = needed.collect();
        all.extend(matches!(table, "Box" | "Platform").then_some(("at", "[9, 9]")));
        all.extend(entries.iter().copied());
        let separator = if around.contains('{') { ", " } else { "\n" };
        let text = around.replace(
            "ENTRIES",
            &all.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(separator),
        );
        let [world, map] = match text.strip_prefix("World ") {
            Some(world) => [world.to_owned(), "terrain = { size = 99 }".into()],
            None if matches!(table, "Layer" | "Ledge") => {
                [String::new(), format!("side.length = 9\n{}", &text["Map ".len()..])]
            }
            None => ["kinds.cat = {}".into(), text["Map ".len()..].to_owned()],
        };
        let files = [("world.toml".into(), world.leak().as_bytes()), ("maps/a.toml".into(), map.leak().as_bytes())];
        World::load(&Folder::Memory(files.into())).err().map(|problems| problems.0).unwrap_or_default()
    }

    fn check(&self, table: &str, around: &str, checked: &mut BTreeSet<String>) {
        let variants: &[&[(&str, &str)]] = if table == "Platform" { &[&[], &[("model", "'m.glb'")]] } else { &[&[]] };
        let mut known = BTreeSet::new();
        for variant in variants {
            let problems = self.try_entries(table, around, &[variant, &[("zzzzzzzz", "1")][..]].concat());
            let help = problems
                .iter()
                .find(|it| it.cause == "unknown key `zzzzzzzz`")
                .unwrap_or_else(|| panic!("{table}: {problems:?}"));
            known.extend(help.help.as_ref().unwrap().split('`').skip(1).step_by(2).map(str::to_owned));
        }
        assert_eq!(known, self.0[table].iter().map(|row| row.key.clone()).collect(), "the keys of {table}");
        checked.insert(table.into());

        for Row { key, kind, .. } in &self.0[table] {
            let refusals = |value: &str| self.try_entries(table, around, &[(key, value)]);
            if let Some([low, high]) = range(kind) {
                let wanted = Some(format!("it must be a number from {low} to {high}"));
                assert!(refusals("-1e12").iter().any(|it| it.help == wanted), "the range of {key} in {table}");
            }
            for word in kind.split('`').skip(1).step_by(2) {
                assert!(
                    !refusals(&format!("'{word}'"))
                        .iter()
                        .any(|it| it.cause.contains(word) && it.cause.contains("there is no"))
                );
            }
            for inner in links(kind) {
                let needed = self.0[table].iter().filter(|row| row.default == "required" && row.key != *key);
                let needed: String = needed.map(|row| format!("{} = {}, ", row.key, example(&row.key))).collect();
                let shell = if kind.ends_with("by name") { "{ it = { ENTRIES } }" } else { "{ ENTRIES }" };
                self.check(inner, &around.replace("ENTRIES", &format!("{needed}{key} = {shell}")), checked);
            }
        }
    }
}

fn links(text: &str) -> impl Iterator<Item = &str> {
    text.split('[').skip(1).filter_map(|rest| Some(rest.split_once("](#")?.0))
}

fn range(kind: &str) -> Option<[&str; 2]> {
    match kind.split(' ').collect::<Vec<_>>()[..] {
        ["number" | "whole", low, "to", high, ..] => Some([low, high]),
        _ => None,
    }
}

fn example(key: &str) -> &'static str {
    match key {
        "model" => "'m.glb'",
        "from" | "leader" => "'player'",
        "kind" => "'cat'",
        "key" => "'F'",
        "mode" => "'top_down'",
        "to" | "name" => "'a'",
        _ => "1",
    }
}

#[test]
fn the_world_reference_has_the_keys_and_ranges_of_the_loader() {
    let (reference, mut checked) = (Reference::read(), BTreeSet::new());
    reference.check("World", "World ENTRIES", &mut checked);
    reference.check("Map", "Map ENTRIES", &mut checked);
    let unreached: Vec<_> = reference.0.keys().filter(|table| !checked.contains(*table)).collect();
    assert_eq!(
        unreached,
        ["Figure", "Model", "Placing", "Scenery", "Tint"],
        "only tables that lend their keys stand in no file"
    );
}

#[test]
fn the_schemas_are_those_of_the_world_reference() {
    let reference = Reference::read();
    for (table, file) in [("World", "world"), ("Map", "map")] {
        let mut schema = reference.schema(table);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        assert_generated(&format!("crates/content/world/schemas/{file}.schema.json"), &format!("{schema:#}\n"));
    }
}
