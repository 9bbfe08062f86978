//! A key is a value type together with what happens when it is left out.

use serde::Serialize;

use crate::node::Entries;
use crate::span::Presence;
use crate::table::Table;
use crate::values::ValueType;
use crate::{Fallback, KeyDescription, Span, Spanned, TableDescription};

/// What stands to the right of the `=` in [`tables!`](crate::table::tables), for a field of type `T`.
pub(crate) trait Key<T> {
    fn read(self, name: &'static str, entries: &Entries) -> Spanned<T>;

    fn describe(self, name: &'static str, help: String, table: &mut TableDescription);
}

/// A key with a fixed default, which is written as a `D`.
pub(crate) struct Defaulted<V: ValueType, D> {
    pub(crate) value_type: V,
    pub(crate) default: D,
    pub(crate) label: Option<&'static str>,
    pub(crate) convert: fn(D) -> V::Value,
}

impl<V: ValueType, D: Serialize> Key<V::Value> for Defaulted<V, D> {
    fn read(self, name: &'static str, entries: &Entries) -> Spanned<V::Value> {
        entries.read(name, &self.value_type).map_value(|value| value.unwrap_or_else(|| (self.convert)(self.default)))
    }

    fn describe(self, name: &'static str, help: String, table: &mut TableDescription) {
        // It goes by way of text, so that the `f32` 0.1 does not become 0.10000000149.
        let value = serde_json::to_string(&self.default).and_then(|text| serde_json::from_str(&text));
        let fallback = Fallback::Value { value: value.expect("a default is plain data"), label: self.label };
        table.keys.push(KeyDescription { name, help, value_type: self.value_type.describe(), fallback });
    }
}

/// A key that reads as `None` when it is left out.
pub(crate) struct Optional<V> {
    pub(crate) value_type: V,
    pub(crate) words: &'static str,
}

impl<V: ValueType> Key<Option<V::Value>> for Optional<V> {
    fn read(self, name: &'static str, entries: &Entries) -> Spanned<Option<V::Value>> {
        entries.read(name, &self.value_type)
    }

    fn describe(self, name: &'static str, help: String, table: &mut TableDescription) {
        let fallback = Fallback::Described { words: self.words };
        table.keys.push(KeyDescription { name, help, value_type: self.value_type.describe(), fallback });
    }
}

/// A list or a table that reads as an empty one when it is left out.
pub(crate) struct Implied<V: ValueType> {
    pub(crate) value_type: V,
    pub(crate) words: &'static str,
    pub(crate) make: fn(&Span) -> V::Value,
}

impl<V: ValueType> Key<V::Value> for Implied<V> {
    fn read(self, name: &'static str, entries: &Entries) -> Spanned<V::Value> {
        entries.read(name, &self.value_type).map_value(|value| value.unwrap_or_else(|| (self.make)(&entries.span)))
    }

    fn describe(self, name: &'static str, help: String, table: &mut TableDescription) {
        self.value_type.optional(self.words).describe(name, help, table);
    }
}

/// A key that is reported when it is left out, with an example of what to write.
pub(crate) struct Required<V> {
    pub(crate) value_type: V,
    pub(crate) example: &'static str,
    pub(crate) side_view_example: &'static str,
}

impl<V> Required<V> {
    pub(crate) fn in_side_view(self, example: &'static str) -> Self {
        Self { side_view_example: example, ..self }
    }
}

impl<V: ValueType> Key<Option<V::Value>> for Required<V> {
    fn read(self, name: &'static str, entries: &Entries) -> Spanned<Option<V::Value>> {
        let value = entries.read(name, &self.value_type);
        value.require(if entries.is_side_view { self.side_view_example } else { self.example });
        value
    }

    fn describe(self, name: &'static str, help: String, table: &mut TableDescription) {
        let fallback = Fallback::Required;
        table.keys.push(KeyDescription { name, help, value_type: self.value_type.describe(), fallback });
    }
}

/// The field is not a key itself. The keys of its table are written among those of the table that includes it.
pub(crate) struct Included;

impl<T: Table> Key<T> for Included {
    fn read(self, name: &'static str, entries: &Entries) -> Spanned<T> {
        Spanned { value: T::read_keys(entries), span: entries.span.clone(), key: name, presence: Presence::Accepted }
    }

    fn describe(self, _: &'static str, _: String, table: &mut TableDescription) {
        table.includes.push(T::DESCRIPTION());
    }
}

/// Like [`Included`], but the keys are described as the table's own, which spares a reader of the reference a link.
pub(crate) struct Inlined;

impl<T: Table> Key<T> for Inlined {
    fn read(self, name: &'static str, entries: &Entries) -> Spanned<T> {
        Included.read(name, entries)
    }

    fn describe(self, _: &'static str, _: String, table: &mut TableDescription) {
        table.keys.extend(T::DESCRIPTION().all_keys().into_iter().cloned());
    }
}
