//! A world's TOML files as one typed definition, from which come the loader, the JSON Schemas and the reference.
//!
//! Internal to Holm. It does no I/O: the caller makes a [`Source`] from a file's bytes, and reads it with
//! [`World::read`], [`Map::read`] or [`read_translation`]. Whatever needs another file, or a name that is declared
//! elsewhere, is left to `holm-world`.
//!
//! # Contract
//!
//! - Reading never panics and goes on after a mistake, so that an author sees all of a file's problems at once. They
//!   collect in the [`Source`], as do those that later checks report through a [`Span`].
//! - A value that is refused reads as if it were left out. A required key is therefore an `Option` too, which is `None`
//!   only when an error has been reported.
//! - Every table and every value has a [`Span`]: its file, its bytes, and the keys and indices that lead to it.
//! - Values are in the author's units, such as degrees. A default or a rule that depends on another key is left to the
//!   caller, for which [`Spanned`] has `require` and `forbid`.
//! - [`World::description`] and [`Map::description`] say at run time what the loader accepts, since each key's one
//!   declaration both reads it and describes it.
//!
//! # Adding a key
//!
//! Add a field to its table, in `world/` or `map/`. The doc comment is the help that authors see.
//!
//! ```text
//! /// Seconds between choices of a direction.
//! every: f32 = number(0.1..=3600.0).or(3.0),
//! ```
//!
//! `HOLM_UPDATE=1 cargo test --workspace --test docs` then writes the schemas and the reference.

mod description;
mod key;
mod map;
mod names;
mod node;
mod problem;
mod reference;
mod schema;
mod source;
mod span;
mod table;
mod translation;
mod values;
mod world;

pub use crate::description::{Bounds, Fallback, KeyDescription, TableDescription, Type};
pub use crate::map::*;
pub use crate::names::{closest, is_key, same_name, suggest};
pub use crate::problem::{Fault, Problem, Problems};
pub use crate::reference::reference;
pub use crate::schema::json_schema;
pub use crate::source::Source;
pub use crate::span::{Span, Spanned, Step};
pub use crate::translation::read_translation;
pub use crate::values::{BoxSize, Coordinates, Either, File, Keyword, Name, Named, Place, Scalar};
pub use crate::world::*;
