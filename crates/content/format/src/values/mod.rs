//! The types that a key's value can have. Each both reads a value and describes itself, so the two cannot drift apart.

mod collections;
mod either;
mod keyword;
mod numbers;
mod places;
mod references;
mod scalars;
mod shapes;

use serde::Serialize;

pub use self::collections::Named;
pub(crate) use self::collections::{list, named};
pub use self::either::Either;
pub(crate) use self::either::either;
pub use self::keyword::Keyword;
pub(crate) use self::keyword::{keyword, keywords};
pub(crate) use self::numbers::{angle, any_number, any_whole, number, numbers, spread, whole};
pub use self::places::{BoxSize, Coordinates, Place};
pub(crate) use self::places::{box_size, path, place};
pub use self::references::{File, Name};
pub(crate) use self::references::{file, name};
pub use self::scalars::Scalar;
pub(crate) use self::scalars::{colour, flag, scalar, text};
pub(crate) use self::shapes::{record, shape};
use crate::key::{Defaulted, Implied, Optional, Required};
pub(crate) use crate::key::{Included, Inlined};
use crate::node::Node;
pub(crate) use crate::table::{table, tables};
use crate::{Span, Type};

pub(crate) trait ValueType: Sized {
    type Value;

    /// Reports everything that is wrong with the value. It returns `None` only after it has reported an error.
    fn read(&self, node: &Node) -> Option<Self::Value>;

    fn describe(&self) -> Type;

    /// Adds a check or a conversion, which reports through the span when it returns `None`.
    fn then<T>(self, refine: fn(Self::Value, &Span) -> Option<T>) -> Refined<Self, T> {
        Refined { inner: self, refine }
    }

    fn or(self, default: Self::Value) -> Defaulted<Self, Self::Value>
    where
        Self::Value: Serialize,
    {
        Defaulted { value_type: self, default, label: None, convert: |default| default }
    }

    /// `words` tell an author what holds without the key, such as "its own" or "none".
    fn optional(self, words: &'static str) -> Optional<Self> {
        Optional { value_type: self, words }
    }

    fn or_empty(self) -> Implied<Self>
    where
        Self::Value: Default,
    {
        Implied { value_type: self, words: "none", make: |_| Default::default() }
    }

    /// `example` is TOML, which the error suggests.
    fn required(self, example: &'static str) -> Required<Self> {
        Required { value_type: self, example, side_view_example: example }
    }
}

pub(crate) struct Refined<V: ValueType, T> {
    inner: V,
    refine: fn(V::Value, &Span) -> Option<T>,
}

impl<V: ValueType, T> ValueType for Refined<V, T> {
    type Value = T;

    fn read(&self, node: &Node) -> Option<T> {
        (self.refine)(self.inner.read(node)?, &node.span)
    }

    fn describe(&self) -> Type {
        self.inner.describe()
    }
}

/// The `tags` of a kind, a spawn, an area or a piece of scenery.
pub(crate) fn tags() -> impl crate::key::Key<Vec<Name>> {
    list(name("tag")).at_most(16, "a thing has at most 16 tags").or_empty()
}

/// Reads every item before it gives up, so that each bad one is reported.
fn read_each<V: ValueType>(value_type: &V, items: &[Node]) -> Option<Vec<V::Value>> {
    let values: Vec<_> = items.iter().filter_map(|item| value_type.read(item)).collect();
    (values.len() == items.len()).then_some(values)
}
