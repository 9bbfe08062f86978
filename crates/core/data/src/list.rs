use std::ops::Range;

use imbl::Vector;

use crate::Value;
use crate::value::next_serial;

/// A copy shares its items, and an edit of one costs the logarithm of the length.
#[derive(Clone, Debug)]
pub struct List {
    pub(crate) identity: u64,
    pub(crate) weight: usize,
    pub(crate) items: Vector<Value>,
}

impl List {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&Value> {
        self.items.get(index)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.items.iter()
    }

    /// The index must be below the length.
    pub fn set(&mut self, index: usize, value: Value) {
        self.weight += value.weight();
        self.weight -= self.items.set(index, value).weight();
    }

    /// Replaces a range, which must lie within the list.
    pub fn splice(&mut self, range: Range<usize>, values: Vec<Value>) {
        self.weight += values.iter().map(Value::weight).sum::<usize>();
        if range.start == 0 && range.end < self.items.len() {
            for _ in range {
                self.weight -= self.items.pop_front().map_or(0, |item| item.weight());
            }
            for value in values.into_iter().rev() {
                self.items.push_front(value);
            }
            return;
        }
        let rest = (range.end < self.items.len()).then(|| self.items.split_off(range.end));
        for _ in range {
            self.weight -= self.items.pop_back().map_or(0, |item| item.weight());
        }
        self.items.extend(values);
        if let Some(rest) = rest {
            self.items.append(rest);
        }
    }

    /// Returns a list that has this list's identity and the given items.
    pub(crate) fn with_items(&self, items: impl IntoIterator<Item = Value>) -> Self {
        Self { identity: self.identity, ..items.into_iter().collect() }
    }
}

impl FromIterator<Value> for List {
    fn from_iter<Items: IntoIterator<Item = Value>>(items: Items) -> Self {
        let items: Vector<Value> = items.into_iter().collect();
        Self { identity: next_serial(), weight: items.iter().map(Value::weight).sum(), items }
    }
}
