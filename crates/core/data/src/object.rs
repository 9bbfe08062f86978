use std::sync::Arc;

use imbl::OrdMap;
use imbl::ordmap::DiffItem;

use crate::Value;
use crate::value::next_serial;

/// Up to this many fields are kept in a plain vector, which is far smaller than a tree.
const MOST_SMALL_FIELDS: usize = 16;

/// A record or a table. It remembers the order in which its keys were added.
#[derive(Clone, Debug)]
pub struct Object {
    pub(crate) identity: u64,
    pub(crate) weight: usize,
    /// No field has a greater `order` than this.
    pub(crate) last_order: u64,
    fields: Fields,
}

#[derive(Clone, Debug)]
enum Fields {
    Small(Vec<(Arc<str>, Field)>),
    Large(OrdMap<Arc<str>, Field>),
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) value: Value,
    /// The insertion order, which is greater for a key that was added later.
    pub(crate) order: u64,
    /// Whether the world's declaration omits the field. Such a field is kept, but adds nothing to the weight.
    pub(crate) is_hidden: bool,
}

/// This is shallow, so that comparing two trees skips whatever they share.
impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order && self.value.is_same(&other.value)
    }
}

impl Field {
    fn weight(&self, key: &str) -> usize {
        let is_number = key.bytes().all(|byte| byte.is_ascii_digit());
        let key_weight = if is_number { 0 } else { key.chars().count() };
        if self.is_hidden { 0 } else { key_weight + self.value.weight() }
    }
}

impl Default for Object {
    fn default() -> Self {
        Self { identity: next_serial(), weight: 0, last_order: 0, fields: Fields::Small(Vec::new()) }
    }
}

impl Object {
    pub fn len(&self) -> usize {
        match &self.fields {
            Fields::Small(fields) => fields.len(),
            Fields::Large(fields) => fields.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.field(key).map(|field| &field.value)
    }

    /// In the order in which the keys were added.
    pub fn entries(&self) -> impl Iterator<Item = (&Arc<str>, &Value)> {
        self.fields().into_iter().map(|(key, field)| (key, &field.value))
    }

    /// Sets a field. A key that already exists keeps its place in the order.
    pub fn set(&mut self, key: Arc<str>, value: Value) {
        let is_hidden = self.field(&key).is_some_and(|field| field.is_hidden);
        self.put(key, value, is_hidden);
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let field = match &mut self.fields {
            Fields::Small(fields) => fields.remove(fields.iter().position(|(other, _)| **other == *key)?).1,
            Fields::Large(fields) => fields.remove(key)?,
        };
        self.weight -= field.weight(key);
        Some(field.value)
    }

    pub(crate) fn put(&mut self, key: Arc<str>, value: Value, is_hidden: bool) {
        let earlier = self.field(&key).map(|field| (field.order, field.weight(&key)));
        let (order, earlier_weight) = earlier.unwrap_or_else(|| (next_serial(), 0));
        let field = Field { value, order, is_hidden };
        self.last_order = self.last_order.max(order);
        self.weight = self.weight + field.weight(&key) - earlier_weight;
        match &mut self.fields {
            Fields::Large(fields) => _ = fields.insert(key, field),
            Fields::Small(fields) => {
                match fields.iter_mut().find(|(other, _)| *other == key) {
                    Some((_, place)) => *place = field,
                    None => fields.push((key, field)),
                }
                if fields.len() > MOST_SMALL_FIELDS {
                    self.fields = Fields::Large(fields.drain(..).collect());
                }
            }
        }
    }

    pub(crate) fn field(&self, key: &str) -> Option<&Field> {
        match &self.fields {
            Fields::Small(fields) => fields.iter().find(|(other, _)| **other == *key).map(|(_, field)| field),
            Fields::Large(fields) => fields.get(key),
        }
    }

    /// In the order in which the keys were added.
    pub(crate) fn fields(&self) -> Vec<(&Arc<str>, &Field)> {
        match &self.fields {
            Fields::Small(fields) => fields.iter().map(|(key, field)| (key, field)).collect(),
            Fields::Large(fields) => {
                let mut fields: Vec<_> = fields.iter().collect();
                fields.sort_unstable_by_key(|(_, field)| field.order);
                fields
            }
        }
    }

    /// Returns the keys that may differ: first those that `newer` lacks, and then the rest in `newer`'s order.
    ///
    /// Between an object and an edited copy of it, this costs in proportion to the edits.
    pub(crate) fn changed_keys<'a>(&'a self, newer: &'a Self) -> Vec<&'a Arc<str>> {
        let mut keys: Vec<&Arc<str>> = match (&self.fields, &newer.fields) {
            (Fields::Large(old), Fields::Large(new)) => {
                let key_of = |item| match item {
                    DiffItem::Add(key, _) | DiffItem::Remove(key, _) | DiffItem::Update { new: (key, _), .. } => key,
                };
                old.diff(new).map(key_of).collect()
            }
            _ => {
                let removed = self.fields().into_iter().filter(|(key, _)| newer.field(key).is_none());
                let changed = newer.fields().into_iter().filter(|(key, field)| self.field(key) != Some(field));
                removed.chain(changed).map(|(key, _)| key).collect()
            }
        };
        keys.sort_by_cached_key(|key| newer.field(key).map(|field| field.order));
        keys
    }
}

impl FromIterator<(Arc<str>, Value)> for Object {
    fn from_iter<Entries: IntoIterator<Item = (Arc<str>, Value)>>(entries: Entries) -> Self {
        let mut object = Self::default();
        for (key, value) in entries {
            object.set(key, value);
        }
        object
    }
}
