//! How an entity looks, beyond what its kind says. Everyone who sees the entity is told.

use glam::Vec3;
use holm_sim::Course;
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
    /// The lights that a script has given it in place of its own, as JSON that only the page reads.
    pub lights: Option<Box<str>>,
    pub performance: Option<Performance>,
    pub worn: Vec<Worn>,
    /// The carrier that the entity last boarded, or the entity that it was last attached to.
    pub carrier: Option<EntityId>,
    /// In a map with carriers, a number shared by a party's members and its carriers, which only those members may board.
    pub party_tag: Option<u32>,
    pub scale: Option<Vec3>,
    pub is_hidden: bool,
    pub is_passable: bool,
    pub is_seated: bool,
    /// Which of its carrier's seats a player has.
    pub seat: Option<u8>,
    pub hidden_nodes: Vec<u16>,
    pub ropes: Vec<Rope>,
    /// Which of the level's parts it is, if it is scenery.
    pub part: Option<u32>,
    /// While it has a course, that says where it is, and its keys do not.
    pub course: Option<Box<Course>>,
}

impl Appearance {
    pub fn scale(&self) -> Vec3 {
        self.scale.unwrap_or(Vec3::ONE)
    }

    /// Ends its sitting, and the pose that goes with that.
    pub fn stand_up(&mut self) {
        self.seat = None;
        if std::mem::take(&mut self.is_seated) {
            self.performance.take_if(|pose| pose.ending == ClipEnding::Loop);
        }
    }
}

/// A rope or a spring that is tied to a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rope {
    /// In the body's own space, from its middle.
    pub from: Vec3,
    /// The other end is at `to`, which is measured from this entity's position if there is one.
    pub entity: Option<EntityId>,
    pub to: Vec3,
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
