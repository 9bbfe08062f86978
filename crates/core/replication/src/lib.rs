//! Turns a frame of a map's state into each viewer's snapshot.
//!
//! Internal to Holm. During a tick the engine writes into a [`Frame`] all that anyone may be told, encoded once. After the tick,
//! each [`Recipient`] whose turn it is adds a small plan to a [`SnapshotPlans`], and the frame is frozen into a copy. An
//! [`Encoder`] makes snapshots from the plans and that copy. It needs nothing of the engine's, so any number of encoders can
//! work on other threads while the next tick runs.

mod changes;
mod description;
mod encoder;
mod frame;
mod grid;
mod plan;
mod recipient;
mod survey;
mod track;
mod ui_events;
mod viewer;

pub use description::{Audience, Observer, Part, PartyId, Visibility};
pub use encoder::Encoder;
pub use frame::{Frame, Limits};
pub use grid::Grid;
pub use plan::SnapshotPlans;
pub use recipient::{Avatar, Correction, Recipient};
pub use survey::{MOST_BEYOND_VIEW, SharedSurveys, range_at};
pub use track::{Motion, Tracks};
pub use ui_events::{EncodedUiEvent, UiEventQueue, round_for_ui_event};
pub use viewer::{Scratch, ViewRequest, Viewer};
