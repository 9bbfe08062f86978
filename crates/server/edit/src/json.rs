//! Turns parsed TOML into JSON, with each key in its usual spelling.

use holm_format::{TableDescription, Type, is_key};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

pub(crate) fn of_table(table: &DeTable, description: &TableDescription, is_wanted: impl Fn(&str) -> bool) -> Value {
    let keys = description.all_keys();
    let convert = |(written, value): (&str, &DeValue)| {
        let key =
            keys.iter().find(|key| key.name == written).or_else(|| keys.iter().find(|key| is_key(written, key.name)));
        let name = key.map_or(written, |key| key.name);
        is_wanted(name).then(|| (name.to_owned(), of_value(value, key.map(|key| &key.value_type))))
    };
    Value::Object(table.iter().map(|(key, value)| (&**key.get_ref(), value.get_ref())).filter_map(convert).collect())
}

pub(crate) fn of_value(value: &DeValue, value_type: Option<&Type>) -> Value {
    let options = match value_type {
        Some(Type::Either { options }) => options.as_slice(),
        other => other.map_or(&[][..], std::slice::from_ref),
    };
    let inner = options
        .iter()
        .find_map(|it| if let Type::List { of, .. } | Type::Named { of, .. } = it { Some(&**of) } else { None });
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(it) => i64::from_str_radix(it.as_str(), it.radix()).unwrap_or(i64::MAX).into(),
        // JSON has no infinity, so that is kept as text.
        DeValue::Float(it) => {
            it.as_str().parse().ok().filter(|it: &f64| it.is_finite()).map_or(it.as_str().into(), Value::from)
        }
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| of_value(item.get_ref(), inner)).collect(),
        DeValue::Table(table) => match options
            .iter()
            .find_map(|it| if let Type::Table { table } = it { Some(table) } else { None })
        {
            Some(description) => of_table(table, description, |_| true),
            None => table.iter().map(|(key, it)| (key.get_ref().to_string(), of_value(it.get_ref(), inner))).collect(),
        },
    }
}
