//! The macro that declares a table of the format, and what it implements.

use std::marker::PhantomData;

use crate::key::Implied;
use crate::node::{Entries, Node};
use crate::values::ValueType;
use crate::{Span, TableDescription, Type};

/// Declares structs whose fields are the keys of a TOML table.
///
/// Each field is written `name: Type = key`, where `key` is a [`Key`](crate::key::Key) such as
/// `number(0.0..=1.0).or(0.5)`. It becomes a public `Spanned<Type>`, and the struct also gets the `span` of the whole
/// table. The doc comments are for authors: the struct's opens its section of the reference, and a field's is that
/// key's help.
macro_rules! tables {
    ($(
        $(#[doc = $help:literal])*
        pub struct $table:ident {
            $($(#[doc = $key_help:literal])* $field:ident: $type:ty = $key:expr,)*
        }
    )*) => {$(
        $(#[doc = $help])*
        #[derive(Clone, Debug)]
        pub struct $table {
            pub span: $crate::Span,
            $($(#[doc = $key_help])* pub $field: $crate::Spanned<$type>,)*
        }

        impl $table {
            pub fn description() -> &'static $crate::TableDescription {
                static DESCRIPTION: std::sync::LazyLock<$crate::TableDescription> = std::sync::LazyLock::new(|| {
                    let help = $crate::table::join_lines(&[$($help),*], "\n");
                    let mut table =
                        $crate::TableDescription { name: stringify!($table), help, includes: vec![], keys: vec![] };
                    $(
                        let name = $crate::table::key_name(stringify!($field));
                        let help = $crate::table::join_lines(&[$($key_help),*], " ");
                        $crate::key::Key::<$type>::describe($key, name, help, &mut table);
                    )*
                    table
                });
                &DESCRIPTION
            }
        }

        impl $crate::table::Table for $table {
            const DESCRIPTION: fn() -> &'static $crate::TableDescription = Self::description;

            fn read_keys(entries: &$crate::node::Entries) -> Self {
                Self {
                    span: entries.span.clone(),
                    $($field: $crate::key::Key::read($key, $crate::table::key_name(stringify!($field)), entries),)*
                }
            }
        }
    )*};
}
pub(crate) use tables;

pub(crate) trait Table: Sized {
    const DESCRIPTION: fn() -> &'static TableDescription;

    /// Reads the keys that it knows and ignores the rest, which may be those of a table that includes this one.
    fn read_keys(entries: &Entries) -> Self;

    fn read_whole(entries: &Entries) -> Self {
        let known: Vec<&str> = Self::DESCRIPTION().all_keys().iter().map(|key| key.name).collect();
        entries.report_unknown_keys(&known);
        Self::read_keys(entries)
    }

    fn read_empty(span: &Span) -> Self {
        Self::read_keys(&Entries::empty(span))
    }
}

pub(crate) struct TableType<T>(PhantomData<T>);

/// A nested table. The field's type says which.
pub(crate) fn table<T: Table>() -> TableType<T> {
    TableType(PhantomData)
}

impl<T: Table> TableType<T> {
    /// Leaving the table out is the same as leaving out each of its keys.
    pub(crate) fn or_defaults(self, words: &'static str) -> Implied<Self> {
        Implied { value_type: self, words, make: T::read_empty }
    }
}

impl<T: Table> ValueType for TableType<T> {
    type Value = T;

    fn read(&self, node: &Node) -> Option<T> {
        Some(T::read_whole(&node.entries()?))
    }

    fn describe(&self) -> Type {
        Type::Table { table: T::DESCRIPTION() }
    }
}

/// The key `box` is the field `r#box`.
pub(crate) fn key_name(field: &'static str) -> &'static str {
    field.trim_start_matches("r#")
}

pub(crate) fn join_lines(doc_comment: &[&str], separator: &str) -> String {
    doc_comment.iter().map(|line| line.trim()).collect::<Vec<_>>().join(separator)
}
