use serde::{Deserialize, Serialize};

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

/// How one kind of body moves, in metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Movement {
    pub acceleration: Directions,
    /// The most that the controls give. Momentum can carry a body faster.
    pub speed: Directions,
    /// Slows whatever motion the controls are not driving.
    pub friction: f32,
    pub gravity: f32,
    /// The height of a jump.
    pub jump: f32,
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
}

impl Movement {
    pub const CRISP: Self = Self {
        acceleration: Directions::all(40.0),
        speed: Directions { forward: 4.0, back: 3.0, side: 3.6 },
        friction: 36.0,
        gravity: 24.0,
        jump: 1.2,
        run: 1.875,
        air_control: 0.35,
        height: 1.8,
        radius: 0.35,
        step: 0.4,
        max_gradient: 1.191_753_6, // 50°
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

    /// The same movement for a body of another height, with its width and step in proportion.
    pub fn with_height(self, height: f32) -> Self {
        let scale = height / self.height;
        Self { height, radius: self.radius * scale, step: self.step * scale, ..self }
    }
}
