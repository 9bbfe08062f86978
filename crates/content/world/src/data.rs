//! `[data.*]`, `[collections]` and `[messages]`, whose shapes are declared by example, and `[leaderboards]`.

use std::collections::BTreeMap;

use holm_data::{Keep, Leaderboard, Schema, Shape};
use toml::de::DeValue;

use crate::reader::{Table, Value};

const MOST_DEPTH: usize = 8;
const MOST_NAMED: usize = 256;

pub(crate) fn read_schema(world: &Table) -> Schema {
    let table = world.table("data");
    let [player, party, map, everyone] = ["player", "party", "map", "world"].map(|key| {
        table.as_ref().and_then(|data| data.table(key)).map(|scope| record(&scope, 0)).unwrap_or_default().into()
    });
    let collections = read_named(world, "collections", |value| match shape(value, 0)? {
        Shape::Record { fields } if !fields.is_empty() => Some(Shape::Record { fields }.into()),
        _ => value.expected("the fields of one entry, as in { owner = \"\", level = 1 }"),
    });
    let leaderboards = read_named(world, "leaderboards", |value| {
        let table = value.table()?;
        let order = table.get("order").and_then(|order| order.keyword("order", &["highest", "lowest"]));
        let keep = table.get("keep").and_then(|keep| keep.keyword("rule", &["best", "latest", "sum"]));
        let keep = [Keep::Best, Keep::Latest, Keep::Sum][keep.unwrap_or_default()];
        Some(Leaderboard { is_lowest_first: order == Some(1), keep })
    });
    Schema { player, party, map, world: everyone, collections, leaderboards }
}

/// A name is the start of the keys of its rows in the database.
fn read_named<T>(world: &Table, key: &'static str, read: impl Fn(&Value) -> Option<T>) -> BTreeMap<String, T> {
    let mut found = BTreeMap::new();
    for value in world.named_in(key, MOST_NAMED) {
        if value.key.is_empty() || value.key.contains(|letter: char| letter == '/' || letter.is_control()) {
            value.report("this name is empty, or has a `/` or a control character", "use letters, digits and `_`");
        }
        found.extend(read(&value).map(|it| (value.key.into(), it)));
    }
    found
}

pub(crate) fn read_messages(world: &Table) -> BTreeMap<String, Shape> {
    world
        .named_in("messages", MOST_NAMED)
        .iter()
        .filter_map(|value| Some((value.key.into(), shape(value, 0)?)))
        .collect()
}

fn record(table: &Table, depth: usize) -> Shape {
    let fields = table.named().filter_map(|field| Some((field.key.into(), shape(&field, depth + 1)?.into())));
    Shape::Record { fields: fields.collect() }
}

fn shape(value: &Value, depth: usize) -> Option<Shape> {
    if depth > MOST_DEPTH {
        return value.expected(&format!("nested at most {MOST_DEPTH} deep"));
    }
    Some(match value.raw() {
        DeValue::Boolean(initial) => Shape::Flag { initial: *initial },
        DeValue::String(_) => Shape::Text { initial: value.text()?.into() },
        DeValue::Integer(_) | DeValue::Float(_) => Shape::Number { initial: value.real(-1e15..=1e15)? },
        DeValue::Datetime(_) => {
            return value.expected("a number, a text or a flag: keep a date as `Date.now()` gives it");
        }
        DeValue::Array(_) => {
            let items: Vec<Shape> = value.items()?.iter().map(|item| shape(item, depth + 1)).collect::<Option<_>>()?;
            let first =
                items.first().or_else(|| value.expected("a list that says what it holds, as in { list_of = 0 }"))?;
            if items.iter().any(|item| item.typescript() != first.typescript()) {
                return value.expected("a list of things of one type");
            }
            Shape::List { of: first.clone().into(), initial: items.iter().map(Shape::initial).collect() }
        }
        DeValue::Table(entries) => {
            let table = value.table()?;
            match (table.get("list_of"), table.get("table_of")) {
                (Some(item), None) => Shape::List { of: shape(&item, depth + 1)?.into(), initial: Vec::new() },
                (None, Some(item)) => Shape::Table { of: shape(&item, depth + 1)?.into() },
                (Some(_), Some(_)) => return value.expected("a `list_of` or a `table_of`, not both"),
                // A message may be empty, but empty data could never hold anything.
                _ if entries.is_empty() && depth > 0 => {
                    return value.expected("a table that says what it holds, as in { table_of = 0 }");
                }
                _ => record(&table, depth),
            }
        }
    })
}
