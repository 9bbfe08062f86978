//! Parsed TOML with its spans, before it has a type.

use std::sync::LazyLock;

use toml::de::{DeTable, DeValue};

use crate::names::{is_key, suggest};
use crate::span::Presence;
use crate::values::ValueType;
use crate::{Fault, Span, Spanned, Step};

/// Authors add these to the end of a file, where they land in the last table.
const TOP_KEYS: &str = "terrain side start open view_distance bandwidth max_players format tick_rate snapshot_rate \
                        script camera instances players_collide party_size";
/// Authors expect these at the top of a map.
const SKY_KEYS: &str = "fog sun_colour sun_yaw sun_elevation horizon_colour";

/// Any value.
pub(crate) struct Node<'a> {
    pub(crate) raw: &'a DeValue<'a>,
    pub(crate) span: Span,
    /// In a side-view map, places and sizes are written with two numbers, and the help must say so.
    pub(crate) is_side_view: bool,
}

/// The keys and values of a table.
pub(crate) struct Entries<'a> {
    raw: &'a DeTable<'a>,
    pub(crate) span: Span,
    pub(crate) is_side_view: bool,
}

impl<'a> Node<'a> {
    /// An integer that is too large to parse is NaN, which no range contains.
    pub(crate) fn as_number(&self) -> Option<f64> {
        match self.raw {
            DeValue::Integer(it) => Some(i64::from_str_radix(it.as_str(), it.radix()).map_or(f64::NAN, |it| it as f64)),
            DeValue::Float(it) => Some(it.as_str().parse().unwrap_or(f64::NAN)),
            _ => None,
        }
    }

    pub(crate) fn as_items(&self) -> Option<Vec<Self>> {
        let item = |(index, item): (usize, &'a toml::Spanned<DeValue<'a>>)| Self {
            raw: item.get_ref(),
            span: self.span.child(Step::Index(index), item.span()),
            is_side_view: self.is_side_view,
        };
        Some(self.raw.as_array()?.iter().enumerate().map(item).collect())
    }

    /// Reports a value that is not a table.
    pub(crate) fn entries(&self) -> Option<Entries<'a>> {
        let raw = self.raw.as_table().or_else(|| self.span.expected("a table, such as { key = value }"))?;
        Some(Entries { raw, span: self.span.clone(), is_side_view: self.is_side_view })
    }
}

impl<'a> Entries<'a> {
    pub(crate) fn root(raw: &'a DeTable<'a>, span: Span) -> Self {
        let is_side_view = raw.iter().any(|(key, value)| is_key(key.get_ref(), "side") && value.get_ref().is_table());
        Self { raw, span, is_side_view }
    }

    /// Stands in for a table that is left out, so that its defaults are read.
    pub(crate) fn empty(span: &Span) -> Self {
        static NOTHING: LazyLock<DeTable> = LazyLock::new(DeTable::new);
        Self::root(&NOTHING, span.clone())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        self.raw.iter().map(|(key, value)| (key.get_ref().as_ref(), self.node(key.get_ref(), value)))
    }

    /// The values of a key, in each spelling that the table has.
    pub(crate) fn spellings(&self, key: &str) -> impl Iterator<Item = Node<'a>> {
        let matches = self.raw.iter().filter(move |(written, _)| is_key(written.get_ref(), key));
        matches.map(|(written, value)| self.node(written.get_ref(), value))
    }

    /// Reports a key that is there in two spellings.
    pub(crate) fn get(&self, key: &str) -> Option<Node<'a>> {
        let mut spellings = self.spellings(key);
        let first = spellings.next()?;
        if let Some(Node { span, .. }) = spellings.next() {
            span.report(format!("`{}` and `{}` are the same key", first.span.key(), span.key()), "remove one of them");
        }
        Some(first)
    }

    pub(crate) fn read<V: ValueType>(&self, key: &'static str, value_type: &V) -> Spanned<Option<V::Value>> {
        let Some(node) = self.get(key) else {
            return Spanned { value: None, span: self.span.clone(), key, presence: Presence::LeftOut };
        };
        let value = value_type.read(&node);
        let presence = if value.is_some() { Presence::Accepted } else { Presence::Refused };
        Spanned { value, span: node.span, key, presence }
    }

    pub(crate) fn report_unknown_keys(&self, known: &[&str]) {
        let source = self.span.source();
        for key in self.raw.keys() {
            let written = key.get_ref();
            if !known.iter().any(|known| is_key(written, known)) && !source.has_too_many_errors() {
                source.report(
                    key.span(),
                    Fault::new(format!("unknown key `{written}`"), unknown_key_help(written, known)),
                );
            }
        }
    }

    fn node(&self, key: &str, value: &'a toml::Spanned<DeValue<'a>>) -> Node<'a> {
        let span = self.span.child(Step::Key(key.into()), value.span());
        Node { raw: value.get_ref(), span, is_side_view: self.is_side_view }
    }
}

fn unknown_key_help(key: &str, known: &[&str]) -> String {
    let is_among = |keys: &str| keys.split(' ').any(|other| is_key(key, other));
    // Only the top of a file has a `start`.
    if is_among(TOP_KEYS) && !known.contains(&"start") {
        "move this line to the top of the file: below a [header], it belongs to that header".into()
    } else if is_among(SKY_KEYS) {
        format!("it belongs in a map's sky, as in `sky = {{ {key} = … }}`")
    } else {
        suggest(key, known)
    }
}
