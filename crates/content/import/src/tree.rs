//! Helpers for glTF's JSON that do not panic on a value of the wrong type.

use serde_json::{Map, Value};

pub(crate) type Object = Map<String, Value>;

pub(crate) fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn name(value: &Value) -> &str {
    value["name"].as_str().unwrap_or_default()
}

/// Reads an index. Some exporters write whole numbers as `1.0`, so those are accepted.
pub(crate) fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
}

pub(crate) fn indices(value: &Value, key: &str) -> Vec<usize> {
    list(value, key).iter().filter_map(index).collect()
}

pub(crate) fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

pub(crate) fn floats(value: &Value) -> Vec<f32> {
    value.as_array().into_iter().flatten().map_while(number).collect()
}

pub(crate) fn array<const N: usize>(value: &Value) -> Option<[f32; N]> {
    floats(value).try_into().ok()
}

pub(crate) fn set(value: &mut Value, key: &str, to: impl Into<Value>) {
    if let Some(object) = value.as_object_mut() {
        object.insert(key.into(), to.into());
    }
}

pub(crate) fn take(value: &mut Value, key: &str) -> Value {
    value.as_object_mut().and_then(|object| object.shift_remove(key)).unwrap_or_default()
}

/// Adds to a list, which it makes if need be. Returns the item's place.
pub(crate) fn push(value: &mut Value, key: &str, item: impl Into<Value>) -> usize {
    if !value[key].is_array() {
        set(value, key, Vec::<Value>::new());
    }
    value.get_mut(key).and_then(Value::as_array_mut).map_or(0, |list| {
        list.push(item.into());
        list.len() - 1
    })
}

/// Everything at a path such as `meshes/*/primitives/*`.
pub(crate) fn select<'a>(root: &'a mut Value, path: &str) -> Vec<&'a mut Value> {
    path.split('/').fold(vec![root], |found, step| {
        let below = |value: &'a mut Value| match (step, value) {
            ("*", Value::Array(items)) => items.iter_mut().collect(),
            (_, Value::Object(fields)) => match step {
                "*" => fields.values_mut().collect(),
                _ => Vec::from_iter(fields.get_mut(step)),
            },
            _ => Vec::new(),
        };
        found.into_iter().flat_map(below).collect()
    })
}

/// Visits every object, with the key that it is under. It skips `extras`, which belong to the model's author.
pub(crate) fn walk(value: &mut Value, key: &str, visit: &mut impl FnMut(&str, &mut Object)) {
    match value {
        Value::Array(items) => {
            for item in items.iter_mut() {
                walk(item, key, visit);
            }
        }
        Value::Object(fields) if key != "extras" => {
            visit(key, fields);
            for (key, field) in fields.iter_mut() {
                walk(field, key, visit);
            }
        }
        _ => {}
    }
}
