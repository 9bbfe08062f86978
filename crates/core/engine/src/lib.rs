//! One map's truth: its entities, their behaviours, who sees what, and the bytes to send.
//!
//! Internal to Holm. It does no I/O and reads no clock, so a [`Map`] is a function of its seed and the calls made on it. Give it
//! its players' inputs, step it once a tick, and then write the snapshots that are due.

mod animals;
mod areas;
mod captain;
mod definition;
mod details;
mod entities;
mod event;
mod grid;
mod map;
mod mind;
mod navigation;
mod placing;
mod player;
mod players;
mod rubble;
mod screen;
mod track;
mod trails;
mod view;

pub use definition::*;
pub use details::PartyId;
pub use entities::Handle;
pub use event::{Aim, Event};
pub use map::{Facts, Impact, MAX_SPAWNED, Map, Refusal, Shot};
pub use navigation::{Navigator, Stride, Walk};
pub use placing::Obstruction;
pub use screen::Shown;
