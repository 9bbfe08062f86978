//! The shapes of saved data and of messages, which authors declare by example.

use holm_data::Shape;
use toml::de::DeValue;

use super::{Scalar, ValueType, read_each, scalar};
use crate::Type;
use crate::node::{Entries, Node};

const MOST_DEPTH: usize = 8;

pub(crate) struct ShapeType {
    depth: usize,
}

pub(crate) fn shape() -> ShapeType {
    ShapeType { depth: 0 }
}

impl ValueType for ShapeType {
    type Value = Shape;

    fn read(&self, node: &Node) -> Option<Shape> {
        if self.depth > MOST_DEPTH {
            return node.span.expected(&format!("nested at most {MOST_DEPTH} deep"));
        }
        match node.raw {
            DeValue::Array(_) => self.read_list(node),
            DeValue::Table(_) => self.read_table(&node.entries()?),
            DeValue::Datetime(_) => {
                node.span.expected("a number, a text or a flag: keep a date as `Date.now()` gives it")
            }
            _ => Some(match scalar().read(node)? {
                Scalar::Number(initial) => Shape::Number { initial },
                Scalar::Text(initial) => Shape::Text { initial },
                Scalar::Flag(initial) => Shape::Flag { initial },
            }),
        }
    }

    fn describe(&self) -> Type {
        Type::Anything
    }
}

impl ShapeType {
    fn nested(&self) -> Self {
        Self { depth: self.depth + 1 }
    }

    fn read_list(&self, node: &Node) -> Option<Shape> {
        let items = read_each(&self.nested(), &node.as_items()?)?;
        let Some(first) = items.first() else {
            return node.span.expected("a list that says what it holds, as in { list_of = 0 }");
        };
        if items.iter().any(|item| item.typescript() != first.typescript()) {
            return node.span.expected("a list of things of one type");
        }
        Some(Shape::List { of: first.clone().into(), initial: items.iter().map(Shape::initial).collect() })
    }

    fn read_table(&self, entries: &Entries) -> Option<Shape> {
        let (list_of, table_of) = (entries.get("list_of"), entries.get("table_of"));
        if list_of.is_some() || table_of.is_some() {
            entries.report_unknown_keys(&["list_of", "table_of"]);
        }
        match (list_of, table_of) {
            (Some(item), None) => Some(Shape::List { of: self.nested().read(&item)?.into(), initial: Vec::new() }),
            (None, Some(item)) => Some(Shape::Table { of: self.nested().read(&item)?.into() }),
            (Some(_), Some(_)) => entries.span.expected("a `list_of` or a `table_of`, not both"),
            // A message may be empty, but empty data could never hold anything.
            _ if self.depth > 0 && entries.iter().next().is_none() => {
                entries.span.expected("a table that says what it holds, as in { table_of = 0 }")
            }
            _ => Some(self.read_record(entries)),
        }
    }

    fn read_record(&self, entries: &Entries) -> Shape {
        let fields = entries.iter().filter_map(|(name, node)| Some((name.into(), self.nested().read(&node)?.into())));
        Shape::Record { fields: fields.collect() }
    }
}

pub(crate) struct RecordType;

/// A table whose every key is a field, even one that is called `list_of`.
pub(crate) fn record() -> RecordType {
    RecordType
}

impl ValueType for RecordType {
    type Value = Shape;

    fn read(&self, node: &Node) -> Option<Shape> {
        Some(shape().read_record(&node.entries()?))
    }

    fn describe(&self) -> Type {
        Type::Named { of: Type::Anything.into(), most: None }
    }
}
