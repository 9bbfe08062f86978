//! How an entity looks, beyond what its kind says. Everyone who sees the entity is told.

use serde::{Deserialize, Serialize};

use crate::{EntityId, Tick};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Appearance {
    /// The text shown over the entity's head in place of its name.
    pub label: Option<String>,
    /// The interaction that a nearby player is offered, such as "Talk".
    pub prompt: Option<String>,
    pub health: Option<Health>,
    /// Which of the scene's kinds it is drawn as, if not its own.
    pub look: Option<u16>,
    pub tint: Option<[u8; 3]>,
    pub performance: Option<Performance>,
    pub worn: Vec<Worn>,
    /// The carrier that the entity last boarded.
    pub carrier: Option<EntityId>,
    /// In a map with carriers, a number shared by a party's members and its carriers, which only those members may board.
    pub party_tag: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
pub struct Health {
    pub left: f32,
    pub most: f32,
}

/// A clip that plays over the gait.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Performance {
    pub clip: u16,
    pub began: Tick,
    pub rate: f32,
    pub is_upper_body: bool,
    pub ending: ClipEnding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum ClipEnding {
    Fade,
    Hold,
    Loop,
}

/// One of the world's items, on one of the model's nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct Worn {
    pub item: u16,
    /// With `None`, the item is attached to the figure as a whole.
    pub node: Option<u16>,
}
