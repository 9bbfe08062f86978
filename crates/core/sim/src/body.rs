use glam::{DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Angle, ColliderId};

const STAGGER_MS: u16 = 300;

/// Everything about a mover that carries over from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The feet. Only this is f64: each step works in f32 relative to it, so it behaves alike anywhere on a map.
    pub position: DVec3,
    /// Relative to the carrier, if there is one.
    pub velocity: Vec3,
    pub anchor: Option<Anchor>,
    pub mode: Mode,
    pub support: Support,
    /// The normal, in X and Z, of a wall that the last step pressed against.
    pub wall: Option<Vec2>,
    pub running: bool,
    /// The value of [`crate::Controls::jumps`] at the last step.
    pub jumps_seen: u8,
    /// How much longer a jump pressed in the air waits for the ground.
    pub jump_wish_ms: u8,
    /// How much longer a jump is allowed after walking off an edge.
    pub jump_grace_ms: u8,
    /// Jumps made since it last stood.
    pub air_jumps: u8,
    pub dashes_seen: u8,
    /// Until the dash, and the wait after it, are over.
    pub dash_ms: u16,
    /// How much longer a knock keeps the controls from getting a grip.
    pub stagger_ms: u16,
    /// A held body ignores its controls.
    pub is_held: bool,
}

impl Body {
    pub fn at(position: DVec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// Knocks it off course, however it was moving.
    pub fn knock(&mut self, velocity: Vec3) {
        (self.velocity, self.stagger_ms, self.dash_ms) = (velocity, STAGGER_MS, 0);
        if velocity.y > 0.0 {
            (self.support, self.jump_grace_ms) = (Support::Air, 0);
        }
    }
}

/// Ties a body to the moving collider that it rides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub carrier: ColliderId,
    pub offset: Vec3,
}

/// Which rules move a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    /// Swimming too.
    #[default]
    Walking,
    /// A step takes its position, velocity and yaw to be in the carrier's own space. So it needs to know nothing of how
    /// the carrier moves, and is predicted exactly.
    Aboard(Berth),
    /// It is a ship.
    Sailing(Way),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Berth {
    /// The id of a ship, or of a gun that is manned.
    pub carrier: u32,
    pub deck: Deck,
    pub post: Post,
}

/// A level rectangle with a rail round it, centred over a carrier's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deck {
    pub half_size: Vec2,
    pub height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Post {
    Deck,
    Helm,
    Guns,
}

/// How a ship is under way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Way {
    /// The ship's id, by which its helmsman's client knows what it is predicting.
    pub ship: u32,
    /// In radians, and in radians a second.
    pub heading: f32,
    pub spin: f32,
    /// From 0 to 1. It stays as it is set.
    pub sail: f32,
    /// From -1 to 1, to the right.
    pub rudder: f32,
}

impl Way {
    pub fn yaw(&self) -> Angle {
        Angle::from_radians(self.heading)
    }
}

impl Deck {
    pub fn is_over(&self, feet: DVec3) -> bool {
        Vec2::new(feet.x as f32, feet.z as f32).abs().cmple(self.half_size).all()
    }
}

/// What holds a body up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Support {
    #[default]
    Air,
    Terrain,
    Collider,
    /// Held between steep faces. It counts as ground, or nobody could jump out of a crevice.
    Wedged,
    Water,
}
