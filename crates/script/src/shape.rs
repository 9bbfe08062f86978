use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

/// The type and default of saved data, or of a message. `runtime/shapes.ts` checks values against it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Shape {
    Flag {
        initial: bool,
    },
    Number {
        initial: f64,
    },
    Text {
        initial: String,
    },
    List {
        of: Box<Shape>,
        initial: Vec<Value>,
    },
    /// Any keys. One that is absent reads as the default.
    Table {
        of: Box<Shape>,
    },
    Record {
        fields: BTreeMap<String, Shape>,
    },
}

impl Default for Shape {
    fn default() -> Self {
        Self::Record { fields: BTreeMap::new() }
    }
}

impl Shape {
    pub fn initial(&self) -> Value {
        match self {
            Self::Flag { initial } => (*initial).into(),
            Self::Number { initial } => (*initial).into(),
            Self::Text { initial } => initial.as_str().into(),
            Self::List { initial, .. } => initial.clone().into(),
            Self::Table { .. } => Value::Object(Default::default()),
            Self::Record { fields } => fields.iter().map(|(key, shape)| (key.clone(), shape.initial())).collect(),
        }
    }

    pub fn typescript(&self) -> String {
        match self {
            Self::Flag { .. } => "boolean".into(),
            Self::Number { .. } => "number".into(),
            Self::Text { .. } => "string".into(),
            Self::List { of, .. } => format!("{}[]", of.typescript()),
            Self::Table { of } => format!("Record<string, {}>", of.typescript()),
            Self::Record { fields } if fields.is_empty() => "Record<never, never>".into(),
            Self::Record { fields } => {
                let fields =
                    fields.iter().map(|(key, shape)| format!("{}: {}", Value::from(&**key), shape.typescript()));
                format!("{{ {} }}", fields.collect::<Vec<_>>().join("; "))
            }
        }
    }
}
