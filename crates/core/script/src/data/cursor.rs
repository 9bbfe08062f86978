//! A script's reference to a list, a record or a table within saved data.
//!
//! Values never change, so a cursor says where to find its value, and a write makes a new value at each level above it.
//! As with an ordinary object, one that has been taken out of the data keeps its last value.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use holm_data::{Key, List, Object, Scope, Shape, Value};
use rustc_hash::FxHashMap;

use super::{Path, Transactions};
use crate::natives::Refused;

pub(super) struct Cursor {
    document: Key,
    pub(super) shape: Arc<Shape>,
    place: CursorTarget,
    /// Its value, for when it is no longer in the data.
    last: RefCell<Value>,
    /// What it reads as while it is absent. The first write adds this to the data.
    default: OnceCell<Value>,
    /// For a list whose items have moved, this maps each item's identity to its index.
    indexes: RefCell<FxHashMap<u64, usize>>,
}

enum CursorTarget {
    Root,
    /// The cursor follows its key. If the script has put something else there, it follows the identity that it had.
    Field {
        parent: Rc<Cursor>,
        key: Arc<str>,
        displaced: Cell<Option<Option<u64>>>,
    },
    /// The cursor follows the item's identity. `removed_in` is the epoch in which it was removed, which saves a search.
    Item {
        parent: Rc<Cursor>,
        identity: u64,
        index: Cell<usize>,
        removed_in: Cell<Option<u64>>,
    },
}

impl Cursor {
    pub(super) fn root(document: Key, shape: Arc<Shape>) -> Rc<Self> {
        Self::new(document, shape, CursorTarget::Root, Value::Null)
    }

    pub(super) fn field(self: &Rc<Self>, key: &str) -> Option<Rc<Self>> {
        let place = CursorTarget::Field { parent: Rc::clone(self), key: key.into(), displaced: None.into() };
        Some(Self::new(self.document.clone(), Arc::clone(self.shape.part(key)?), place, Value::Null))
    }

    pub(super) fn item(self: &Rc<Self>, index: usize, data: &mut Transactions) -> Option<Rc<Self>> {
        let item = self.value(data).as_list()?.get(index)?.clone();
        let (parent, identity) = (Rc::clone(self), item.identity()?);
        let place = CursorTarget::Item { parent, identity, index: index.into(), removed_in: None.into() };
        Some(Self::new(self.document.clone(), Arc::clone(self.shape.part("")?), place, item))
    }

    fn new(document: Key, shape: Arc<Shape>, place: CursorTarget, last: Value) -> Rc<Self> {
        Rc::new(Self {
            document,
            shape,
            place,
            last: last.into(),
            default: OnceCell::new(),
            indexes: RefCell::default(),
        })
    }

    /// Returns the cursor's value, and records that the script has read all of it, or only the part with this key.
    pub(super) fn read(&self, key: Option<&str>, data: &mut Transactions) -> Value {
        data.note_read(&self.document, || self.path(key));
        self.value(data)
    }

    pub(super) fn value(&self, data: &mut Transactions) -> Value {
        let found = match &self.place {
            CursorTarget::Root => data.value(&self.document),
            CursorTarget::Field { parent, key, displaced } => {
                let found = parent.value(data).as_object().and_then(|it| it.get(key).cloned()).unwrap_or_default();
                displaced.get().is_none_or(|identity| identity == found.identity()).then_some(found)
            }
            CursorTarget::Item { parent, .. } => {
                let value = parent.value(data);
                value.as_list().and_then(|list| list.get(self.index_in(list, data.epoch)?).cloned())
            }
        };
        match found.inspect(|value| self.remember(value)).unwrap_or_else(|| self.last.borrow().clone()) {
            Value::Null => self.default.get_or_init(|| self.shape.initial()).clone(),
            value => value,
        }
    }

    pub(super) fn write(&self, value: Value, data: &mut Transactions) -> Result<(), Refused> {
        match &self.place {
            CursorTarget::Root => data.write(&self.document, value.clone())?,
            CursorTarget::Field { parent, key, displaced } => {
                let mut object = parent.value(data).as_object().cloned().unwrap_or_else(Object::default);
                if displaced.get().is_none_or(|identity| identity == object.get(key).and_then(Value::identity)) {
                    object.set(Arc::clone(key), value.clone());
                    parent.write(object.into(), data)?;
                    displaced.set(displaced.get().map(|_| value.identity()));
                }
            }
            CursorTarget::Item { parent, .. } => {
                if let Some(mut list) = parent.value(data).as_list().cloned()
                    && let Some(index) = self.index_in(&list, data.epoch)
                {
                    list.set(index, value.clone());
                    parent.write(list.into(), data)?;
                }
            }
        }
        self.remember(&value);
        Ok(())
    }

    /// Whether it is in the data, and not only a default.
    pub(super) fn is_saved(&self, data: &mut Transactions) -> bool {
        match &self.place {
            CursorTarget::Root => data.value(&self.document).is_some_and(|value| !value.is_null()),
            CursorTarget::Field { parent, key, .. } => {
                parent.is_saved(data) && parent.value(data).as_object().is_some_and(|it| it.get(key).is_some())
            }
            CursorTarget::Item { parent, .. } => parent.is_saved(data),
        }
    }

    /// Call before the script replaces or removes the cursor's value.
    pub(super) fn detach(&self, data: &mut Transactions) {
        self.last.replace(self.value(data));
        match &self.place {
            CursorTarget::Root => {}
            CursorTarget::Field { parent, key, displaced } => {
                displaced.set(Some(parent.value(data).as_object().and_then(|it| it.get(key)?.identity())));
            }
            CursorTarget::Item { removed_in, .. } => removed_in.set(Some(data.epoch)),
        }
    }

    /// Points an item's cursor at this index. Returns false if the value there is a copy, and the item is elsewhere.
    pub(super) fn move_to(&self, found_at: usize, data: &mut Transactions) -> bool {
        let CursorTarget::Item { parent, identity, index, removed_in } = &self.place else { return false };
        let list = parent.value(data);
        let is_there = |at| list.as_list().and_then(|list| list.get(at)?.identity()) == Some(*identity);
        if !is_there(found_at) || (index.get() != found_at && is_there(index.get()) && removed_in.get().is_none()) {
            return false;
        }
        index.set(found_at);
        removed_in.set(None);
        true
    }

    /// Call when an item has been put into a list, so that its cursor looks for it there again.
    pub(super) fn reattach(&self) {
        if let CursorTarget::Item { removed_in, .. } = &self.place {
            removed_in.set(None);
        }
    }

    fn index_in(&self, list: &List, epoch: u64) -> Option<usize> {
        let CursorTarget::Item { parent, identity, index, removed_in } = &self.place else { return None };
        if removed_in.get() == Some(epoch) {
            return None;
        }
        let is_there = |at: &usize| list.get(*at).and_then(Value::identity) == Some(*identity);
        let (hint, indexes) = (index.get(), &mut *parent.indexes.borrow_mut());
        let near =
            [hint, hint.wrapping_sub(1), hint + 1].into_iter().chain(indexes.get(identity).copied()).find(is_there);
        if near.is_none() {
            *indexes = list.iter().enumerate().filter_map(|(at, item)| Some((item.identity()?, at))).collect();
        }
        near.or_else(|| indexes.get(identity).copied()).inspect(|found| index.set(*found))
    }

    /// Keeps the value only if it can be removed from the data. Otherwise each instance would keep an old version alive.
    fn remember(&self, value: &Value) {
        let can_leave = match &self.place {
            CursorTarget::Root => !matches!(self.document.scope(), Scope::World | Scope::Map),
            CursorTarget::Field { displaced, .. } => displaced.get().is_some(),
            CursorTarget::Item { .. } => true,
        };
        if can_leave {
            self.last.replace(value.clone());
        }
    }

    fn path(&self, key: Option<&str>) -> Path {
        let (mut path, mut cursor) = (Path::from_iter(key.map(Arc::from)), self);
        loop {
            match &cursor.place {
                CursorTarget::Root => return path.into_iter().rev().collect(),
                CursorTarget::Field { parent, key, .. } => {
                    path.push(Arc::clone(key));
                    cursor = parent;
                }
                CursorTarget::Item { parent, .. } => {
                    path.clear();
                    cursor = parent;
                }
            }
        }
    }
}
