//! The format as data, for the schemas, the reference and an editor's inspector.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct TableDescription {
    pub name: &'static str,
    /// This is Markdown, with links as they are written in `docs/`. It may be empty.
    pub help: String,
    /// The keys of these tables are written among this one's own.
    pub includes: Vec<&'static TableDescription>,
    pub keys: Vec<KeyDescription>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KeyDescription {
    pub name: &'static str,
    /// This is one line of Markdown.
    pub help: String,
    pub value_type: Type,
    pub fallback: Fallback,
}

/// What holds when a key is left out.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Fallback {
    Required,
    /// The default is always this value. `label` puts one such as a colour into words.
    Value {
        value: serde_json::Value,
        label: Option<&'static str>,
    },
    /// There is no default, or it depends on something else.
    Described {
        words: &'static str,
    },
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Type {
    Flag,
    /// Without bounds, the range depends on other keys.
    Number {
        bounds: Option<Bounds>,
    },
    /// Its bounds may be missing for the same reason.
    Whole {
        bounds: Option<Bounds>,
    },
    /// A short list. If it `spreads`, one number may stand for all of them.
    Numbers {
        bounds: Bounds,
        fewest: usize,
        most: usize,
        spreads: bool,
    },
    Text,
    /// Text that names something of the world's, such as a `kind` or a `clip`.
    Name {
        of: &'static str,
    },
    File,
    Colour,
    Keyword {
        words: Vec<&'static str>,
    },
    Place {
        bounds: Bounds,
    },
    /// An example of saved data or of a message, from which its type is taken.
    Anything,
    List {
        of: Box<Type>,
        fewest: usize,
        most: Option<usize>,
    },
    /// A table whose keys are the author's own names.
    Named {
        of: Box<Type>,
        most: Option<usize>,
    },
    Either {
        options: Vec<Type>,
    },
    Table {
        table: &'static TableDescription,
    },
}

/// The least and the greatest number that is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

impl TableDescription {
    /// Its own keys, after those of the tables that it includes.
    pub fn all_keys(&self) -> Vec<&KeyDescription> {
        self.includes.iter().flat_map(|table| table.all_keys()).chain(&self.keys).collect()
    }
}

impl Type {
    /// The tables that a value of this type may be or hold, without those that are nested in them.
    pub fn tables(&self) -> Vec<&'static TableDescription> {
        match self {
            Self::Table { table } => vec![table],
            Self::List { of, .. } | Self::Named { of, .. } => of.tables(),
            Self::Either { options } => options.iter().flat_map(Self::tables).collect(),
            _ => Vec::new(),
        }
    }
}

impl Bounds {
    /// It goes by way of text, so that the `f32` 0.1 does not become 0.10000000149.
    pub(crate) fn of(range: &RangeInclusive<impl Display>) -> Self {
        let [low, high] = [range.start(), range.end()].map(|end| end.to_string().parse().expect("a bound is a number"));
        Self { low, high }
    }
}
