//! Makes valid values and files from the descriptions, so that the other tests cover each new key unasked.

use holm_format::{Fallback, KeyDescription, TableDescription, Type};
use serde_json::{Value, json};

/// A table has only its required keys, unless `is_full`.
pub(crate) fn example(value_type: &Type, is_full: bool) -> Value {
    match value_type {
        Type::Flag => json!(true),
        Type::Number { bounds } => json!(bounds.map_or(1.0, |bounds| bounds.low)),
        Type::Whole { bounds } => json!(bounds.map_or(1, |bounds| bounds.low as u32)),
        Type::Numbers { bounds, most, .. } => json!(vec![bounds.low; *most]),
        // An action's `key` takes this too.
        Type::Text | Type::Name { .. } | Type::File => json!("F"),
        Type::Colour => json!("#abc"),
        Type::Keyword { words } => json!(words[0]),
        Type::Place { .. } => json!([1, 2]),
        Type::Anything => json!({ "level": 1, "bag": { "list_of": "" } }),
        Type::List { of, .. } => json!(vec![example(of, is_full); 2]),
        Type::Named { of, .. } => json!({ "it": example(of, is_full) }),
        Type::Either { options } => example(options.last().unwrap(), is_full),
        Type::Table { table } => example_table(table, is_full),
    }
}

pub(crate) fn example_table(table: &TableDescription, is_full: bool) -> Value {
    let keys = table.all_keys().into_iter().filter(|key| is_full || matches!(key.fallback, Fallback::Required));
    keys.map(|key| (key.name, example(&key.value_type, is_full))).collect()
}

/// Each key of the file is on a line of its own, and all below it is inline.
pub(crate) fn to_toml(file: &Value) -> String {
    file.as_object().unwrap().iter().map(|(key, value)| format!("{key} = {}\n", inline(value))).collect()
}

fn inline(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Object(table) => {
            let entries: Vec<_> = table.iter().map(|(key, value)| format!("{key} = {}", inline(value))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        _ => value.to_string(),
    }
}

/// One use of a table, with the smallest file that has it.
pub(crate) struct Site {
    pub(crate) table: &'static TableDescription,
    file: Value,
    /// A JSON pointer to the table in `file`.
    pub(crate) pointer: String,
}

impl Site {
    pub(crate) fn all_in(file: &'static TableDescription) -> Vec<Self> {
        // In a side view a box may have each form of `size` that the schema allows.
        let root = if file.name == "Map" { json!({ "side": { "length": 9 } }) } else { json!({}) };
        let mut sites = vec![Self { table: file, file: root, pointer: String::new() }];
        let mut next = 0;
        while let Some(site) = sites.get(next) {
            let nested: Vec<_> = site.table.all_keys().into_iter().filter_map(|key| site.nested(key)).collect();
            sites.extend(nested);
            next += 1;
        }
        sites
    }

    /// Returns the file with this entry added to the table.
    pub(crate) fn with(&self, key: &str, value: Value) -> Value {
        let mut file = self.file.clone();
        file.pointer_mut(&self.pointer).unwrap()[key] = value;
        file
    }

    pub(crate) fn without(&self, key: &str) -> Value {
        let mut file = self.file.clone();
        file.pointer_mut(&self.pointer).unwrap().as_object_mut().unwrap().remove(key);
        file
    }

    fn nested(&self, key: &KeyDescription) -> Option<Self> {
        let table = *key.value_type.tables().first()?;
        let inner = match key.value_type {
            Type::List { .. } => "/0",
            Type::Named { .. } => "/it",
            _ => "",
        };
        let file = self.with(key.name, example(&key.value_type, false));
        Some(Self { table, file, pointer: format!("{}/{}{inner}", self.pointer, key.name) })
    }
}
