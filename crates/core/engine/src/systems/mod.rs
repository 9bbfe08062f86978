//! Each system owns its state, and reaches the entities through [`crate::state::MapState`].

pub(crate) mod actions;
pub(crate) mod ai;
pub(crate) mod attachments;
pub(crate) mod courses;
pub(crate) mod guns;
pub(crate) mod health;
pub(crate) mod lag_compensation;
pub(crate) mod players;
pub(crate) mod projectiles;
pub(crate) mod rigid_bodies;
pub(crate) mod save_gate;
pub(crate) mod seats;
pub(crate) mod streaming;
pub(crate) mod triggers;
pub(crate) mod vehicles;
