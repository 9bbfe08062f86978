//! Writes new values, in the style of the examples.

use serde_json::Value;

pub(crate) fn value(it: &Value) -> String {
    match it {
        Value::Array(items) => format!("[{}]", items.iter().map(value).collect::<Vec<_>>().join(", ")),
        Value::Object(_) if pairs(it).is_empty() => "{}".into(),
        Value::Object(_) => format!("{{ {} }}", pairs(it).join(", ")),
        Value::String(text) => string(text),
        Value::Null => "false".into(),
        Value::Bool(_) | Value::Number(_) => it.to_string(),
    }
}

/// Returns each `key = value` of a table.
pub(crate) fn pairs(table: &Value) -> Vec<String> {
    let written = table.as_object().into_iter().flatten().filter(|(_, it)| !it.is_null());
    written.map(|(name, it)| format!("{} = {}", key(name), value(it))).collect()
}

pub(crate) fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    if is_bare { name.into() } else { string(name) }
}

pub(crate) fn dotted(names: &[&str]) -> String {
    names.iter().map(|name| key(name)).collect::<Vec<_>>().join(".")
}

/// JSON's escapes are TOML's too, and TOML needs one more.
fn string(text: &str) -> String {
    Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}
