//! One map's truth: entities, behaviours, who sees what, and the bytes to send.
//!
//! Internal to Holm. It does no I/O and reads no clock: a [`Map`] is a function of its definition, its seed and the
//! calls made on it. What it sends depends on what was sent before, but never changes what happens in it.

mod animals;
mod definition;
mod details;
mod entities;
mod grid;
mod map;
mod placing;
mod player;
mod players;
mod track;
mod view;

pub use definition::{Audience, FieldDef, Flee, KindDef, MapDef, Region, SpawnDef, Wander};
pub use details::PartyId;
pub use entities::Handle;
pub use map::{Map, Refusal};
