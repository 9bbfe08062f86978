use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{List, Object};

/// The limit on the [`Value::weight`] of one document.
pub const MOST_WEIGHT: usize = 1_000_000;
/// The limit on the length of one list.
pub const MOST_ITEMS: usize = 100_000;
/// What every value weighs, besides its text and its parts.
pub(crate) const OWN_WEIGHT: usize = 8;

/// A value of one of JSON's types. Cloning costs the same at any size.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// This is also the value of a document that has never been saved.
    #[default]
    Null,
    Flag(bool),
    Number(f64),
    Text(Arc<str>),
    List(Arc<List>),
    Object(Arc<Object>),
}

/// Returns a number that is greater than any before it in this process.
pub(crate) fn next_serial() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Value {
    /// Returns roughly the value's size in bytes as JSON, without the fields that are hidden from scripts.
    pub fn weight(&self) -> usize {
        OWN_WEIGHT
            + match self {
                Self::Null | Self::Flag(_) | Self::Number(_) => 0,
                Self::Text(text) => text.chars().count(),
                Self::List(list) => list.weight,
                Self::Object(object) => object.weight,
            }
    }

    /// A list or an object keeps this number through edits, so that a script's reference follows a row that is moved.
    pub fn identity(&self) -> Option<u64> {
        match self {
            Self::List(list) => Some(list.identity),
            Self::Object(object) => Some(object.identity),
            _ => None,
        }
    }

    /// Whether one is a copy of the other. Unlike `==`, this never looks inside a list or an object.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Flag(a), Self::Flag(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(a, b),
            (Self::Object(a), Self::Object(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_list(&self) -> Option<&List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// Follows keys through objects.
    pub fn at(&self, path: &[Arc<str>]) -> Option<&Self> {
        path.iter().try_fold(self, |value, key| value.as_object()?.get(key))
    }
}

/// The order of an object's keys does not count.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            _ if self.is_same(other) => true,
            (Self::List(a), Self::List(b)) => a.len() == b.len() && a.iter().eq(b.iter()),
            (Self::Object(a), Self::Object(b)) => a.changed_keys(b).iter().all(|key| a.get(key) == b.get(key)),
            _ => false,
        }
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(list.into())
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(object.into())
    }
}
