//! What a kind does by itself.

use holm_sim::limits;

use crate::values::*;

tables! {
    pub struct Wander {
        /// Seconds between choices of a direction.
        every: f32 = number(0.1..=3600.0).or(3.0),
        /// The share of that time spent standing.
        rest: f32 = number(0.0..=1.0).or(0.0),
        /// Further than this from where it spawned, it heads roughly back.
        range: f32 = number(0.0..=100_000.0).or(30.0),
    }

    pub struct Flee {
        /// The kind that it fears.
        from: Option<Name> = name("kind").required("\"player\""),
        /// How far it sees.
        within: f32 = number(0.1..=500.0).or(50.0),
        /// Multiplies its acceleration and speed while it flees.
        power: Option<f32> = number(limits::RUN).optional("its `movement.run`"),
    }

    pub struct Follow {
        /// The kind whose nearest it follows.
        leader: Option<Name> = name("kind").required("\"player\""),
        /// How far it sees.
        within: f32 = number(0.1..=500.0).or(50.0),
        /// How near it comes. It runs when it is 5 m further behind than this.
        distance: f32 = number(0.0..=500.0).or(2.0),
    }
}
