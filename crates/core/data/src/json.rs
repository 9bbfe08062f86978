//! Values to and from JSON.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{List, Object, Value};

/// Whole numbers up to this are written without a fraction, as JavaScript writes them.
const MOST_WHOLE: f64 = 9e15;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Flag(flag) => out.serialize_bool(*flag),
            Self::Number(whole) if whole.fract() == 0.0 && whole.abs() <= MOST_WHOLE => {
                out.serialize_i64(*whole as i64)
            }
            Self::Number(number) => out.serialize_f64(*number),
            Self::Text(text) => out.serialize_str(text),
            Self::List(list) => out.collect_seq(list.iter()),
            Self::Object(object) => out.collect_map(object.entries()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        serde_json::Value::deserialize(source).map(|json| Self::from(&json))
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        match json {
            serde_json::Value::Null => Self::Null,
            serde_json::Value::Bool(flag) => Self::Flag(*flag),
            serde_json::Value::Number(number) => Self::Number(number.as_f64().unwrap_or_default()),
            serde_json::Value::String(text) => Self::Text(text.as_str().into()),
            serde_json::Value::Array(items) => items.iter().map(Self::from).collect::<List>().into(),
            serde_json::Value::Object(fields) => {
                fields.iter().map(|(key, value)| (key.as_str().into(), value.into())).collect::<Object>().into()
            }
        }
    }
}

/// Formats the value as JSON.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
