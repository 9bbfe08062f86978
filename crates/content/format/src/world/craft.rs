//! A kind's `ship` and `guns`.

use crate::values::*;

tables! {
    pub struct Ship {
        /// The length of the hull.
        length: f32 = number(2.0..=60.0).or(14.0),
        /// The width of the hull.
        beam: f32 = number(1.0..=20.0).or(5.0),
        /// Its speed under full sail.
        speed: f32 = number(0.1..=40.0).or(12.0),
        /// How fast it gains and loses way, in m/s².
        acceleration: f32 = number(0.01..=100.0).or(2.5),
        /// Degrees a second at full speed, and 45% of that at rest.
        turn: f32 = number(1.0..=180.0).or(32.0),
        /// The `[x, z]` that can be walked on. The helm is at its stern.
        deck: Option<[f32; 2]> = numbers(0.5..=60.0, "[3, 10]").optional("70% of the hull"),
        /// How far the deck is above the water.
        deck_height: f32 = number(0.0..=20.0).or(1.3),
    }

    pub struct Guns {
        /// How many are in a volley.
        balls: Option<u32> = whole(1..=32).optional("5, or 1 for a turret"),
        /// The speed of a ball as it leaves.
        speed: f32 = number(5.0..=2000.0).or(55.0),
        /// The damage of each ball.
        damage: f32 = number(0.0..=1e9).or(10.0),
        /// Seconds between volleys. Each side of a ship loads apart.
        reload: f32 = number(0.05..=600.0).or(3.0),
        /// How far they turn either way: from abeam, or from a turret's yaw.
        arc: Option<f32> = number(0.0..=180.0).optional("40, or 180 for a turret"),
        /// The highest that they point.
        elevation: f32 = number(0.0..=85.0).or(40.0),
        /// The most that a ball strays to the side.
        scatter: f32 = number(0.0..=45.0).or(1.5),
        /// The height of the muzzles.
        height: Option<f32> = number(0.0..=50.0).optional("0.3 above the deck, or 1.5"),
        /// The distance between the muzzles.
        spacing: f32 = number(0.0..=20.0).or(1.5),
        /// The distance from which they fire by themselves. A ship gives chase from 1.6 times as far.
        range: f32 = number(1.0..=1000.0).or(120.0),
        /// The share of its health at which a ship runs.
        flee_below: f32 = number(0.0..=1.0).or(0.0),
        /// Names of the world's effects.
        effects: Moments = table().or_defaults("none"),
        /// Names of the world's sounds.
        sounds: Moments = table().or_defaults("none"),
    }

    pub struct Moments {
        /// At the muzzle.
        fire: Vec<Name> = list(name("effect or sound")).or_empty(),
        /// Where a ball meets water.
        water: Vec<Name> = list(name("effect or sound")).or_empty(),
        /// Where a ball meets land.
        land: Vec<Name> = list(name("effect or sound")).or_empty(),
        /// Where a ball meets a body.
        body: Vec<Name> = list(name("effect or sound")).or_empty(),
    }
}
