//! Saved data in memory: its values, their types, and the differences between them.
//!
//! Internal to Holm. It does no I/O. A [`Value`] never changes: an edit makes a new one that shares all the rest. So any
//! number of maps can hold a document for the price of one, and undoing a change is keeping the earlier value.

mod adopt;
mod colour;
mod json;
mod key;
mod list;
mod merge;
mod object;
mod patch;
mod query;
mod schema;
mod shape;
mod value;

pub use colour::parse_colour;
pub use key::{Key, OWN_COLLECTIONS, Scope};
pub use list::List;
pub use merge::{merge, reuse};
pub use object::Object;
pub use patch::Patch;
pub use query::Query;
pub use schema::{Document, Keep, Leaderboard, Schema};
pub use shape::Shape;
pub use value::{MOST_ITEMS, MOST_WEIGHT, Value};
