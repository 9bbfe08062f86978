use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::{List, Object, Value};

/// The type and default of saved data, or of a message. The script runtime's `shapes.ts` checks values against it.
#[derive(Clone, Debug, PartialEq, Serialize, ts_rs::TS)]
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
        of: Arc<Shape>,
        #[ts(type = "unknown[]")]
        initial: Vec<Value>,
    },
    /// An object with arbitrary keys. An absent key reads as the default.
    Table {
        of: Arc<Shape>,
    },
    Record {
        fields: BTreeMap<Arc<str>, Arc<Shape>>,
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
            Self::Flag { initial } => Value::Flag(*initial),
            Self::Number { initial } => Value::Number(*initial),
            Self::Text { initial } => Value::Text(initial.as_str().into()),
            Self::List { of, initial } => initial.iter().map(|item| of.visible(item)).collect::<List>().into(),
            Self::Table { .. } => Object::default().into(),
            Self::Record { fields } => {
                fields.iter().map(|(key, shape)| (Arc::clone(key), shape.initial())).collect::<Object>().into()
            }
        }
    }

    /// Returns the shape of a record's field, or of every item of a list or a table.
    pub fn part(&self, key: &str) -> Option<&Arc<Self>> {
        match self {
            Self::List { of, .. } | Self::Table { of } => Some(of),
            Self::Record { fields } => fields.get(key),
            _ => None,
        }
    }

    /// A new copy of a value of this shape, without its hidden fields.
    pub fn visible(&self, value: &Value) -> Value {
        match (self, value) {
            (_, Value::Null) => self.initial(),
            (Self::List { of, .. }, Value::List(list)) => list.iter().map(|it| of.visible(it)).collect::<List>().into(),
            (Self::Table { of }, Value::Object(table)) => {
                table.entries().map(|(key, item)| (Arc::clone(key), of.visible(item))).collect::<Object>().into()
            }
            (Self::Record { fields }, Value::Object(record)) => {
                let field = |(key, shape): (&Arc<str>, &Arc<Self>)| {
                    (Arc::clone(key), shape.visible(record.get(key).unwrap_or(&Value::Null)))
                };
                fields.iter().map(field).collect::<Object>().into()
            }
            _ => value.clone(),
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
                    fields.iter().map(|(key, shape)| format!("{}: {}", Value::Text(key.clone()), shape.typescript()));
                format!("{{ {} }}", fields.collect::<Vec<_>>().join("; "))
            }
        }
    }
}
