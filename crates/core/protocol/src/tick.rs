use serde::{Deserialize, Serialize};

/// The number of a simulation step. It wraps, so ticks have differences but no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    pub fn since(self, earlier: Self) -> i32 {
        self.0.wrapping_sub(earlier.0) as i32
    }

    pub fn plus(self, ticks: i32) -> Self {
        Self(self.0.wrapping_add_signed(ticks))
    }
}
