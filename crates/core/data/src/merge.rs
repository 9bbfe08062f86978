//! Combines versions of a value that were edited independently.

use std::sync::Arc;

use crate::{Object, Value};

/// Applies the changes that led from `before` to `after` to `newest` instead.
///
/// Returns `None` if `newest` has changed any of the same fields, even in the same way: if two players each take the
/// last coin, both write zero, and only one may succeed. A list counts as one field.
pub fn merge(before: &Value, after: &Value, newest: &Value) -> Option<Value> {
    match (before, after, newest) {
        _ if newest.is_same(before) => Some(after.clone()),
        _ if after.is_same(before) => Some(newest.clone()),
        (Value::Object(before), Value::Object(after), Value::Object(newest)) => {
            let mut merged = Object::clone(newest);
            for key in before.changed_keys(after) {
                let [before, after, newest] = [before, after, newest].map(|it| it.get(key).unwrap_or(&Value::Null));
                match merge(before, after, newest)? {
                    Value::Null => _ = merged.remove(key),
                    value => merged.set(Arc::clone(key), value),
                }
            }
            Some(merged.into())
        }
        _ => (newest == before).then(|| after.clone()),
    }
}

/// Returns `new`, made as far as possible of the parts of `old`.
///
/// A document that has been read again thus shares its memory with the copies that maps hold, and their scripts'
/// references to its rows stay good.
pub fn reuse(old: &Value, new: &Value) -> Value {
    match (old, new) {
        (Value::Object(old_object), Value::Object(new_object)) => {
            let has_same_keys = old_object.entries().map(|(key, _)| key).eq(new_object.entries().map(|(key, _)| key));
            let mut object = Object::clone(if has_same_keys { old_object } else { new_object });
            object.identity = old_object.identity;
            let mut is_same = has_same_keys;
            for (key, field) in new_object.fields() {
                let earlier = old_object.get(key).unwrap_or(&Value::Null);
                let value = reuse(earlier, &field.value);
                if !has_same_keys || !value.is_same(earlier) {
                    is_same = false;
                    object.put(Arc::clone(key), value, field.is_hidden);
                }
            }
            if is_same { old.clone() } else { object.into() }
        }
        (Value::List(old_list), Value::List(new_list)) => {
            // Only an item that is equal, and at the same distance from one end, is surely the same row.
            let (olds, news): (Vec<_>, Vec<_>) = (old_list.iter().collect(), new_list.iter().collect());
            let head = olds.iter().zip(&news).take_while(|(old, new)| old == new).count();
            let ends = olds[head..].iter().rev().zip(news[head..].iter().rev());
            let tail = ends.take_while(|(old, new)| old == new).count();
            if head == olds.len() && head == news.len() {
                return old.clone();
            }
            let mut list = crate::List::clone(old_list);
            list.splice(
                head..olds.len() - tail,
                news[head..news.len() - tail].iter().map(|it| (*it).clone()).collect(),
            );
            list.into()
        }
        _ => new.clone(),
    }
}
