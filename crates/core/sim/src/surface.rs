use serde::{Deserialize, Serialize};

/// What a collider does to those who meet it, besides blocking them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// The share of their grip that feet and wheels keep.
    pub grip: f32,
    /// How high it throws whatever lands on it.
    pub bounce: f32,
    /// How fast it carries things along its own Z.
    pub conveyor: f32,
    /// The speed that it gives a vehicle.
    pub boost: f32,
    pub is_ladder: bool,
    /// A box of water blocks nothing, and things float at its top.
    pub is_water: bool,
}

impl Surface {
    pub const PLAIN: Self =
        Self { grip: 1.0, bounce: 0.0, conveyor: 0.0, boost: 0.0, is_ladder: false, is_water: false };

    /// The upward speed with which a body leaves it.
    pub fn bounce_speed(&self, gravity: f32) -> f32 {
        (2.0 * gravity * self.bounce).sqrt()
    }
}
