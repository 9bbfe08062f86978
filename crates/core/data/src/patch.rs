//! The difference between two values. Patches are stored and recorded as JSON, so every later version must read these.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{List, Object, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Patch {
    Same,
    Set(Value),
    /// The edits of an object, in order.
    Fields(Vec<FieldEdit>),
    /// The pieces that make up the new list.
    Items(Vec<Piece>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FieldEdit {
    Remove(Arc<str>),
    Edit(Arc<str>, Patch),
    /// The key comes after all the others, whether or not it was there before.
    Last(Arc<str>, Patch),
}

/// One part of a patched list. Its indexes refer to the old list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Piece {
    /// Keeps the items from the first index up to, but not including, the second.
    Keep(usize, usize),
    Edit(usize, Patch),
    New(Vec<Value>),
}

impl Patch {
    /// Between a value and an edited copy of it, this skips whatever the two still share.
    pub fn between(old: &Value, new: &Value) -> Self {
        match (old, new) {
            _ if old.is_same(new) => Self::Same,
            (Value::Object(old), Value::Object(new)) => Self::Fields(field_edits(old, new)),
            (Value::List(old), Value::List(new)) => Self::Items(pieces(old, new)),
            _ => Self::Set(new.clone()),
        }
    }

    /// Returns `None` if the patch does not fit `old`, because it was made from a value of another structure.
    pub fn apply(&self, old: &Value) -> Option<Value> {
        Some(match self {
            Self::Same => old.clone(),
            Self::Set(value) => value.clone(),
            Self::Fields(edits) => apply_edits(edits, old.as_object()?)?.into(),
            Self::Items(pieces) => apply_pieces(pieces, old.as_list()?)?.into(),
        })
    }
}

fn field_edits(old: &Object, new: &Object) -> Vec<FieldEdit> {
    let mut keys = old.changed_keys(new);
    let is_added = |key: &str, order| old.field(key).is_none_or(|old| old.order != order);
    let added = keys.iter().find_map(|key| new.field(key).filter(|field| is_added(key, field.order)));
    let first_added = added.map_or(u64::MAX, |field| field.order);
    // Two copies of a row may have been edited apart, and then keys that both have can come after one that is added.
    if first_added < old.last_order {
        keys.retain(|key| new.field(key).is_none_or(|field| field.order < first_added));
        keys.extend(new.fields().into_iter().filter(|(_, field)| field.order >= first_added).map(|(key, _)| key));
    }
    let edit = |key: &Arc<str>| match (old.field(key), new.field(key)) {
        (_, None) => FieldEdit::Remove(Arc::clone(key)),
        (None, Some(new)) => FieldEdit::Last(Arc::clone(key), Patch::Set(new.value.clone())),
        (Some(old), Some(new)) => {
            let patch = Patch::between(&old.value, &new.value);
            let edit = if new.order < first_added { FieldEdit::Edit } else { FieldEdit::Last };
            edit(Arc::clone(key), patch)
        }
    };
    keys.into_iter().map(edit).collect()
}

fn apply_edits(edits: &[FieldEdit], old: &Object) -> Option<Object> {
    let mut new = old.clone();
    for edit in edits {
        match edit {
            FieldEdit::Remove(key) => _ = new.remove(key)?,
            FieldEdit::Edit(key, patch) => new.set(Arc::clone(key), patch.apply(old.get(key)?)?),
            FieldEdit::Last(key, patch) => {
                let value = patch.apply(&new.remove(key).unwrap_or_default())?;
                new.put(Arc::clone(key), value, old.field(key).is_some_and(|field| field.is_hidden));
            }
        }
    }
    Some(new)
}

/// A list is stored in leaves of up to 64 items. Only those that the two lists do not share are looked into.
fn pieces(old: &List, new: &List) -> Vec<Piece> {
    let address = |leaf: &[Value]| (leaf.as_ptr(), leaf.len());
    let (mut old_leaves, mut start) = (FxHashMap::default(), 0);
    for leaf in old.items.leaves() {
        old_leaves.insert(address(leaf), (start, leaf));
        start += leaf.len();
    }
    let new_leaves: Vec<_> = new.items.leaves().map(|leaf| (leaf, old_leaves.remove(&address(leaf)))).collect();
    let mut unshared: Vec<_> = old_leaves.into_values().collect();
    unshared.sort_unstable_by_key(|(start, _)| *start);
    let unshared = unshared.into_iter().flat_map(|(start, leaf)| (start..).zip(leaf));
    let by_identity: FxHashMap<u64, usize> =
        unshared.filter_map(|(index, item)| Some((item.identity()?, index))).collect();

    let (mut pieces, mut expected) = (Vec::new(), 0);
    for (leaf, shared) in new_leaves {
        if let Some((start, _)) = shared {
            expected = start + leaf.len();
            keep(&mut pieces, start..expected);
            continue;
        }
        for item in leaf {
            let is_at = |index: &usize| old.get(*index).is_some_and(|old| old.is_same(item));
            let found = match item.identity() {
                Some(identity) => by_identity.get(&identity).copied(),
                None => [expected, expected + 1].into_iter().find(is_at),
            };
            match (found, pieces.last_mut()) {
                (Some(index), _) if is_at(&index) => keep(&mut pieces, index..index + 1),
                (Some(index), _) => pieces.push(Piece::Edit(index, Patch::between(&old.items[index], item))),
                (None, Some(Piece::New(values))) => values.push(item.clone()),
                (None, _) => pieces.push(Piece::New(vec![item.clone()])),
            }
            expected = found.map_or(expected, |index| index + 1);
        }
    }
    pieces
}

fn keep(pieces: &mut Vec<Piece>, range: Range<usize>) {
    match pieces.last_mut() {
        Some(Piece::Keep(_, end)) if *end == range.start => *end = range.end,
        _ => pieces.push(Piece::Keep(range.start, range.end)),
    }
}

/// The old list is edited in place for as long as the pieces are in its order, so that what is kept stays shared.
fn apply_pieces(pieces: &[Piece], old: &List) -> Option<List> {
    // The list is the new one up to `done`, followed by the old one from `next` on.
    let (mut list, mut done, mut next) = (old.clone(), 0, 0);
    let mut insertions: Vec<Value> = Vec::new();
    for piece in pieces {
        let (start, end, edited) = match piece {
            Piece::New(values) => {
                insertions.extend_from_slice(values);
                continue;
            }
            Piece::Keep(start, end) if start <= end && *end <= old.len() => (*start, *end, None),
            Piece::Keep(..) => return None,
            Piece::Edit(index, patch) => (*index, index.checked_add(1)?, Some(patch.apply(old.get(*index)?)?)),
        };
        if start < next {
            match edited {
                Some(value) => insertions.push(value),
                None => insertions.extend((start..end).map(|index| old.items[index].clone())),
            }
            continue;
        }
        let inserted = insertions.len();
        if inserted > 0 || start > next {
            list.splice(done..done + start - next, std::mem::take(&mut insertions));
        }
        if let Some(value) = edited {
            list.set(done + inserted, value);
        }
        (done, next) = (done + inserted + end - start, end);
    }
    list.splice(done..list.len(), insertions);
    Some(list)
}
