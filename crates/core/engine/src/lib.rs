//! The authoritative state of one map: its entities, and the systems that move and change them.
//!
//! Internal to Holm. It does no I/O and reads no clock, so a [`Map`] is a function of its seed and the calls made on it. Give it
//! its players' inputs, step it once a tick, and then write the snapshots that are due. [`Map::step`] shows the order of the
//! systems. Each owns its state, and is handed only those others that it uses.

mod amend;
mod clients;
mod definition;
mod entities;
mod entity;
mod entity_mut;
mod event;
mod geometry;
mod labels;
mod map;
mod mover;
mod navigation;
mod placing;
mod queries;
mod solids;
mod state;
mod systems;

pub use clients::Clients;
pub use definition::*;
pub use entity::Handle;
pub use entity_mut::EntityMut;
pub use event::{Aim, Event};
pub use holm_replication::{Audience, EncodedUiEvent, Encoder, Frame, PartyId, SharedSurveys, SnapshotPlans};
pub use map::{MAX_SPAWNED, Map, most_spawned};
pub use mover::{GlideTarget, Mover};
pub use navigation::{Driver, Navigator, Stride, Walk};
pub use placing::Obstruction;
pub use queries::{EntityView, Queries, Shot, ShotHit};
pub use systems::projectiles::Flight;
pub use systems::rigid_bodies::{Joint, JointEnd, JointKind, MAX_BODIES};

/// Why a map has not done what it was asked to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Full,
    /// The handle's entity no longer exists.
    Gone,
    /// A place is not finite, or is beyond the terrain's edge.
    OffMap,
    /// The entity's kind has no health.
    Immortal,
    /// A number is out of range, a field is unknown, or a value is of the wrong type.
    BadValue,
    /// This entity cannot do that, or not there. The text says why, in an author's terms.
    Unfit(&'static str),
}
