//! What `world.toml` declares to be saved.

use holm_data::{OWN_COLLECTIONS, Shape};

use crate::Span;
use crate::values::*;

tables! {
    /// Each key holds fields with their defaults: numbers, texts, flags, tables, `{ list_of = … }` and `{ table_of = …
    /// }`.
    pub struct Data {
        /// The fields that each player has, with their defaults.
        player: Shape = record().or_empty(),
        /// The fields that each party has, with their defaults.
        party: Shape = record().or_empty(),
        /// The fields that each map has, with their defaults.
        map: Shape = record().or_empty(),
        /// The fields that each [instance with a key](instances.md#keys-and-saved-data) has, with their defaults.
        instance: Shape = record().or_empty(),
        /// The fields that the whole world shares, with their defaults.
        world: Shape = record().or_empty(),
    }

    pub struct Leaderboard {
        /// Which score comes first.
        order: Order = keyword().or(Order::Highest),
        /// What a player's score is after they have submitted several.
        keep: Keep = keyword().or(Keep::Best),
    }
}

keywords! {
    pub enum Order as "order" {
        Highest = "highest",
        Lowest = "lowest",
    }
}

keywords! {
    pub enum Keep as "rule" {
        Best = "best",
        Latest = "latest",
        Sum = "sum",
    }
}

pub(super) fn collection_entry(shape: Shape, span: &Span) -> Option<Shape> {
    match &shape {
        Shape::Record { fields } if !fields.is_empty() => Some(shape),
        _ => span.expected("the fields of one entry, as in { owner = \"\", level = 1 }"),
    }
}

/// Checks names that become the start of the keys of rows in the database.
pub(super) fn row_prefixes<T>(entries: Vec<Named<T>>, _: &Span) -> Option<Vec<Named<T>>> {
    for Named { name, span, .. } in &entries {
        if name.is_empty() || name.contains(|letter: char| letter == '/' || letter.is_control()) {
            span.report("this name is empty, or has a `/` or a control character", "use letters, digits and `_`");
        } else if let Some(start) = OWN_COLLECTIONS.iter().find(|start| name.to_lowercase().starts_with(*start)) {
            span.report(format!("names that start with `{start}` are Holm's own"), "choose another");
        }
    }
    Some(entries)
}
