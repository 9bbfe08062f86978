use serde::{Deserialize, Serialize};

use crate::Mode;

/// One value for each way a body can be driven.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Directions {
    pub forward: f32,
    pub back: f32,
    pub side: f32,
}

impl Directions {
    pub const fn all(value: f32) -> Self {
        Self { forward: value, back: value, side: value }
    }

    pub fn largest(self) -> f32 {
        self.forward.max(self.back).max(self.side)
    }
}

/// A burst of speed the way the stick points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dash {
    pub speed: f32,
    pub seconds: f32,
    /// The seconds from the end of one dash until the next may start.
    pub cooldown: f32,
}

impl Dash {
    pub const USUAL: Self = Self { speed: 16.0, seconds: 0.2, cooldown: 1.0 };
}

/// What worlds and scripts may ask for.
pub mod limits {
    use std::ops::RangeInclusive;

    pub const SPEED: RangeInclusive<f32> = 0.0..=100.0;
    pub const ACCELERATION: RangeInclusive<f32> = 0.0..=10_000.0;
    pub const GRAVITY: RangeInclusive<f32> = 0.1..=200.0;
    pub const JUMP: RangeInclusive<f32> = 0.0..=100.0;
    pub const RUN: RangeInclusive<f32> = 1.0..=10.0;
    pub const AIR_JUMPS: RangeInclusive<u32> = 0..=100;
    pub const DASH_SECONDS: RangeInclusive<f32> = 0.05..=5.0;
    pub const DASH_COOLDOWN: RangeInclusive<f32> = 0.0..=60.0;
}

/// How one kind of body moves, in metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Movement {
    pub acceleration: Directions,
    /// The top speed that the controls give. Momentum can carry a body faster.
    pub speed: Directions,
    /// Slows whatever motion the controls are not driving.
    pub friction: f32,
    pub gravity: f32,
    /// The height of a jump.
    pub jump: f32,
    /// How many more jumps can be made in the air.
    pub air_jumps: u8,
    pub dash: Option<Dash>,
    /// Running multiplies the distance covered by this.
    pub run: f32,
    /// The share of acceleration and friction that remains in the air.
    pub air_control: f32,
    pub height: f32,
    pub radius: f32,
    /// The highest ledge that can be walked onto.
    pub step: f32,
    /// The steepest ground that can be stood on, as rise over run.
    pub max_gradient: f32,
    pub mode: Mode,
    /// Whether a walker or a wheeled vehicle hovers, and climbs and sinks by its controls. It still collides.
    pub flies: bool,
}

impl Movement {
    pub const CRISP: Self = Self {
        acceleration: Directions::all(40.0),
        speed: Directions { forward: 4.0, back: 3.0, side: 3.6 },
        friction: 36.0,
        gravity: 24.0,
        jump: 1.2,
        air_jumps: 0,
        dash: None,
        run: 1.875,
        air_control: 0.35,
        height: 1.8,
        radius: 0.35,
        step: 0.4,
        max_gradient: 1.191_753_6, // 50°
        mode: Mode::Walk,
        flies: false,
    };

    pub const MOMENTUM: Self = Self {
        acceleration: Directions { forward: 5.0, back: 2.0, side: 2.0 },
        speed: Directions { forward: 15.0, back: 5.0, side: 5.0 },
        friction: 0.5,
        gravity: 9.82,
        run: 3.0,
        air_control: 0.0,
        ..Self::CRISP
    };

    pub const ANIMAL: Self = Self {
        acceleration: Directions::all(8.0),
        speed: Directions::all(1.4),
        friction: 8.0,
        run: 3.0,
        ..Self::CRISP
    };

    /// Seen from above, a body is all that lies within its radius of a line along its own Z. This is half of that line.
    pub fn half_axis(&self) -> f32 {
        self.mode.length().map_or(0.0, |length| (length / 2.0 - self.radius).max(0.0))
    }

    /// Returns the distance from the body's centre to its furthest side.
    pub fn half_length(&self) -> f32 {
        self.half_axis() + self.radius
    }

    /// The same movement for a body of another height, with its width and step in proportion.
    pub fn with_height(self, height: f32) -> Self {
        let scale = height / self.height;
        Self { height, radius: self.radius * scale, step: self.step * scale, ..self }
    }
}
