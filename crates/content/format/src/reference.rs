//! Writes the descriptions as `docs/world-reference.md`.

use serde_json::Value;

use crate::{Bounds, Fallback, KeyDescription, Map, TableDescription, Type, World};

const INTRODUCTION: &str = "\
# World reference

Every key of a world's TOML. [Worlds](worlds.md) explains the ideas. This page, the loader and the JSON Schemas that
editors use are all made from one definition, in `crates/content/format`.
";
/// A range that reaches further than this is only what a number can hold, and would tell an author nothing.
const LARGEST_BOUND_SHOWN: f64 = 1e9;

/// The page has a section for each file, and under it one for each table in the order that its keys lead to them.
pub fn reference() -> String {
    let mut page = INTRODUCTION.to_owned();
    let mut written = Vec::new();
    for file in [World::description(), Map::description()] {
        write_sections(&mut page, file, "##", &mut written);
    }
    page
}

fn write_sections(page: &mut String, table: &TableDescription, heading: &str, written: &mut Vec<&'static str>) {
    if written.contains(&table.name) {
        return;
    }
    written.push(table.name);
    *page += &format!("\n{heading} {}\n\n", table.name);
    let mut prose = table.help.clone();
    if !table.includes.is_empty() {
        let links = table.includes.iter().map(|it| link(it)).collect();
        prose = format!("Also the keys of {}. {prose}", enumerate(links, "and"));
    }
    if !prose.is_empty() {
        *page += &format!("{}\n\n", prose.trim_end());
    }
    *page += "| Key | Type | Default | Meaning |\n|---|---|---|---|\n";
    for key in &table.keys {
        let (value_type, meaning) = (type_text(&key.value_type), key.help.trim_end_matches('.'));
        *page += &format!("| `{}` | {value_type} | {} | {meaning} |\n", key.name, default_text(key));
    }
    let nested = table.keys.iter().flat_map(|key| key.value_type.tables());
    for other in table.includes.iter().copied().chain(nested) {
        write_sections(page, other, "###", written);
    }
}

fn type_text(value_type: &Type) -> String {
    match value_type {
        Type::Flag => "flag".into(),
        Type::Number { bounds } => format!("number{}", bounds.as_ref().map(range_text).unwrap_or_default()),
        Type::Whole { bounds } => format!("whole{}", bounds.as_ref().map(range_text).unwrap_or_default()),
        Type::Numbers { bounds, fewest, most, spreads } => {
            let count = if fewest == most { most.to_string() } else { format!("{fewest} or {most}") };
            if *spreads {
                format!("number{}, or list of {count}", range_text(bounds))
            } else {
                format!("list of {count} numbers{}", range_text(bounds))
            }
        }
        Type::Text | Type::Name { .. } => "text".into(),
        Type::File => "file".into(),
        Type::Colour => "colour".into(),
        Type::Keyword { words } => format!("`{}`", words.join("`, `")),
        Type::Place { .. } => "place".into(),
        Type::Anything => "anything".into(),
        Type::List { of, .. } => format!("list of {}", type_text(of)),
        Type::Named { of, .. } => format!("{} by name", type_text(of)),
        Type::Either { options } => enumerate(options.iter().map(type_text).collect(), "or"),
        Type::Table { table } => link(table),
    }
}

pub(crate) fn default_text(key: &KeyDescription) -> String {
    match &key.fallback {
        Fallback::Required => "required".into(),
        Fallback::Described { words } => (*words).into(),
        Fallback::Value { value, label: Some(label) } => format!("{label}, `{value}`"),
        Fallback::Value { value, label: None } => match (value, &key.value_type) {
            (Value::String(_), Type::Text | Type::Colour) | (Value::Array(_), _) => format!("`{}`", literal(value)),
            (Value::String(keyword), _) => format!("`{keyword}`"),
            _ => literal(value),
        },
    }
}

/// Writes a value as an author would, with no `.0` after a whole number.
fn literal(value: &Value) -> String {
    match (value.as_f64(), value.as_array()) {
        (Some(number), _) => number.to_string(),
        (_, Some(items)) => format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
        _ => value.to_string(),
    }
}

fn range_text(Bounds { low, high }: &Bounds) -> String {
    if *high > LARGEST_BOUND_SHOWN { String::new() } else { format!(" {low} to {high}") }
}

fn link(table: &TableDescription) -> String {
    format!("[{}](#{})", table.name, table.name.to_lowercase())
}

/// Joins items as in "a, b and c".
fn enumerate(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}
