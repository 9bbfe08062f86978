//! Writes a table's description as a JSON Schema, with which a text editor completes and checks the file.

use serde_json::{Map, Value, json};

use crate::names::american_spelling;
use crate::reference::default_text;
use crate::{Bounds, Fallback, TableDescription, Type};

/// The schema has the usual spelling of each key and word, so it flags some spellings that the loader forgives.
pub fn json_schema(file: &TableDescription) -> Value {
    let mut schema = table_schema(file);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema
}

fn table_schema(table: &TableDescription) -> Value {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for key in table.all_keys() {
        let mut schema = type_schema(&key.value_type);
        if let Fallback::Required = key.fallback {
            required.push(key.name);
            schema["description"] = format!("{} Required.", key.help).into();
        } else {
            schema["description"] = format!("{} Default: {}.", key.help, default_text(key)).into();
        }
        if let Some(spelling) = american_spelling(key.name) {
            properties.insert(spelling, schema.clone());
        }
        properties.insert(key.name.into(), schema);
    }
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn type_schema(value_type: &Type) -> Value {
    match value_type {
        Type::Flag => json!({ "type": "boolean" }),
        Type::Number { bounds: None } => json!({ "type": "number" }),
        Type::Number { bounds: Some(bounds) } => bounded("number", bounds),
        Type::Whole { bounds: None } => json!({ "type": "integer" }),
        Type::Whole { bounds: Some(bounds) } => bounded("integer", bounds),
        Type::Numbers { bounds, fewest, most, spreads } => {
            let list = array(bounded("number", bounds), *fewest, Some(*most));
            if *spreads { json!({ "anyOf": [bounded("number", bounds), list] }) } else { list }
        }
        Type::Text | Type::Name { .. } | Type::File => json!({ "type": "string" }),
        Type::Colour => {
            json!({ "type": "string", "pattern": "^(#?([0-9a-fA-F]{3}){1,2}|[a-zA-Z]{3,20}|[a-zA-Z]+\\(.+\\))$" })
        }
        Type::Keyword { words } => json!({ "enum": words }),
        Type::Place { bounds } => array(bounded("number", bounds), 2, Some(3)),
        Type::Anything => json!({}),
        Type::List { of, fewest, most } => array(type_schema(of), *fewest, *most),
        Type::Named { of, most } => {
            let mut schema = json!({ "type": "object", "additionalProperties": type_schema(of) });
            if let Some(most) = most {
                schema["maxProperties"] = json!(most);
            }
            schema
        }
        Type::Either { options } => json!({ "anyOf": options.iter().map(type_schema).collect::<Vec<_>>() }),
        Type::Table { table } => table_schema(table),
    }
}

fn bounded(json_type: &str, bounds: &Bounds) -> Value {
    let number = |number: f64| if number.fract() == 0.0 { json!(number as i64) } else { json!(number) };
    json!({ "type": json_type, "minimum": number(bounds.low), "maximum": number(bounds.high) })
}

fn array(items: Value, fewest: usize, most: Option<usize>) -> Value {
    let mut schema = json!({ "type": "array", "items": items });
    if fewest > 0 {
        schema["minItems"] = fewest.into();
    }
    if let Some(most) = most {
        schema["maxItems"] = most.into();
    }
    schema
}
