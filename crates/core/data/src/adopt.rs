//! Brings stored data into line with today's declaration, and keeps whatever that does not cover.
//!
//! A field that is no longer declared stays under its key, hidden. A value of another type than its field's moves to
//! `was 1:KEY`, `was 2:KEY` and so on, and comes back when the field has its type again. The first release wrote
//! `was:KEY`, and left a copy there after the value had come back, so that one is the last choice.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Object, Shape, Value};

impl Shape {
    /// Converts a stored value to this shape. The result shares every part that needs no change.
    pub fn adopt(&self, stored: &Value) -> Value {
        if self.fits(stored) { self.adopt_parts(stored) } else { self.initial() }
    }

    /// Returns whether a value has this shape at every depth. A record's fields are not checked: each is adopted on its own.
    fn fits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::List { of, .. }, Value::List(list)) => list.iter().all(|item| item.is_null() || of.fits(item)),
            (Self::Table { of }, Value::Object(table)) => table.entries().all(|(_, item)| of.fits(item)),
            (Self::Flag { .. }, Value::Flag(_))
            | (Self::Number { .. }, Value::Number(_))
            | (Self::Text { .. }, Value::Text(_))
            | (Self::Record { .. }, Value::Object(_)) => true,
            _ => false,
        }
    }

    fn adopt_parts(&self, stored: &Value) -> Value {
        match (self, stored) {
            (_, Value::Null) => self.initial(),
            (Self::List { of, .. }, Value::List(list)) => {
                let items: Vec<Value> = list.iter().map(|item| of.adopt_parts(item)).collect();
                let is_same = items.iter().zip(list.iter()).all(|(new, old)| new.is_same(old));
                if is_same { stored.clone() } else { list.with_items(items).into() }
            }
            (Self::Table { of }, Value::Object(table)) => {
                let mut edit = Edit { original: table, copy: None };
                for (key, item) in table.entries() {
                    edit.put(key, of.adopt_parts(item), false);
                }
                edit.copy.map_or_else(|| stored.clone(), Value::from)
            }
            (Self::Record { fields }, Value::Object(record)) => {
                adopt_record(fields, record).map_or_else(|| stored.clone(), Value::from)
            }
            _ => stored.clone(),
        }
    }
}

/// Copies an object only once something in it must change.
struct Edit<'a> {
    original: &'a Object,
    copy: Option<Object>,
}

impl Edit<'_> {
    fn put(&mut self, key: &Arc<str>, value: Value, is_hidden: bool) {
        let present = self.copy.as_ref().unwrap_or(self.original).field(key);
        if !present.is_some_and(|field| field.is_hidden == is_hidden && field.value.is_same(&value)) {
            self.changed().put(Arc::clone(key), value, is_hidden);
        }
    }

    fn changed(&mut self) -> &mut Object {
        self.copy.get_or_insert_with(|| self.original.clone())
    }
}

/// Returns none if nothing changes.
fn adopt_record(fields: &BTreeMap<Arc<str>, Arc<Shape>>, record: &Object) -> Option<Object> {
    let mut edit = Edit { original: record, copy: None };
    let mut set_aside: BTreeMap<&str, BTreeMap<u64, (&Arc<str>, &Value)>> = BTreeMap::new();
    for (key, value) in record.entries().filter(|(key, _)| !fields.contains_key(*key)) {
        edit.put(key, value.clone(), true);
        if let Some((number, field)) = parse_set_aside(key) {
            set_aside.entry(field).or_default().insert(number, (key, value));
        }
    }
    for (key, shape) in fields {
        let earlier = set_aside.remove(&**key).unwrap_or_default();
        let found = record.get(key).filter(|value| !value.is_null());
        let fitting = found.filter(|value| shape.fits(value));
        // An empty list or table fits any type of item, so it must not keep the items of this type from coming back.
        let mut candidates = earlier.iter().rev().filter(|(_, (_, value))| shape.fits(value));
        let filled = candidates.clone().find(|(number, (_, value))| **number > 0 && !is_empty(value));
        let returning = match fitting {
            None => filled.or_else(|| candidates.next()),
            Some(fitting) => filled.filter(|_| is_empty(fitting)),
        };
        let is_kept_already = |misfit: &Value| is_empty(misfit) && earlier.values().any(|(_, value)| *value == misfit);
        if let Some(misfit) = found.filter(|found| fitting.is_none() && !is_kept_already(found)) {
            let number = earlier.keys().last().map_or(1, |last| last.saturating_add(1));
            edit.put(&format!("was {number}:{key}").into(), misfit.clone(), true);
        }
        if let Some((_, (former_key, _))) = returning {
            edit.changed().remove(former_key);
        }
        let chosen = returning.map(|(_, (_, value))| *value).or(fitting);
        edit.put(key, shape.adopt_parts(chosen.unwrap_or(&Value::Null)), false);
    }
    edit.copy
}

fn parse_set_aside(key: &str) -> Option<(u64, &str)> {
    let (number, field) = key.strip_prefix("was")?.split_once(':')?;
    Some((if number.is_empty() { 0 } else { number.strip_prefix(' ')?.parse().ok()? }, field))
}

fn is_empty(value: &Value) -> bool {
    value.as_list().is_some_and(|list| list.is_empty()) || value.as_object().is_some_and(Object::is_empty)
}
