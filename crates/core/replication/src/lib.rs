//! Turns a frame of a map's state into each viewer's snapshot.
//!
//! Internal to Holm. During a tick the engine writes into a [`Frame`] all that anyone may be told, encoded once. Between ticks
//! the frame is frozen, and each [`Recipient`] reads it to write a snapshot. Writing one changes nothing but that recipient, and
//! needs nothing of the engine's, so snapshots can be written in any order, or not at all.

mod description;
mod frame;
mod grid;
mod recipient;
mod track;
mod ui_events;
mod viewer;

pub use description::{Audience, Observer, Part, PartyId, Visibility};
pub use frame::{Frame, Limits};
pub use grid::Grid;
pub use recipient::{Avatar, Correction, Recipient};
pub use track::{Motion, Tracks};
pub use ui_events::{EncodedUiEvent, UiEventQueue, round_for_ui_event};
pub use viewer::{MOST_BEYOND_VIEW, Scratch, Viewer, range_at};
