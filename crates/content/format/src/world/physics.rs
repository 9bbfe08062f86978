//! A kind's `solid`, `body`, `vehicle` and `seat`, and the surfaces that scenery has too.

use crate::values::*;

tables! {
    /// It has the kind's `size`, unless it has a `radius` or a `size` of its own.
    pub struct Body {
        /// What it collides as.
        shape: Option<SolidShape> = keyword().optional("a sphere if it has a `radius`, else its model's hull or a box"),
        /// That of a sphere, a capsule or a cylinder.
        radius: Option<f32> = number(0.02..=50.0).optional("half its width"),
        /// `[x, y, z]`, or one number for all three.
        size: Option<[f32; 3]> = spread(0.04..=100.0, "[2, 1, 1]").optional("the kind's"),
        /// In kilograms.
        mass: Option<f32> = number(0.01..=1e6).optional("1 for a sphere, else 20"),
        /// How hard it is to slide.
        friction: f32 = number(0.0..=10.0).or(0.6),
        /// The share of its speed that a bounce leaves it.
        bounce: f32 = number(0.0..=1.0).or(0.1),
        /// About the share of its speed and spin that it loses each second.
        drag: Option<f32> = number(0.0..=20.0).optional("0.5 for a sphere, else 0.1"),
        /// Above 1 it floats, and 2 is half under water.
        buoyancy: f32 = number(0.0..=20.0).or(2.0),
        /// In m/s².
        gravity: f32 = number(0.0..=200.0).or(9.8),
        /// How many times as fast as a player it leaves, if it is under 5 kg and they run into it.
        kick: f32 = number(1.0..=10.0).or(1.4),
    }

    pub struct Vehicle {
        /// Its top speed. It reverses at a third of that.
        speed: f32 = number(0.5..=100.0).or(20.0),
        /// In m/s².
        acceleration: f32 = number(0.1..=200.0).or(12.0),
        /// In m/s².
        brake: f32 = number(0.1..=200.0).or(28.0),
        /// Degrees a second at full lock.
        turn: f32 = number(1.0..=360.0).or(100.0),
        /// How quickly it stops sliding sideways, per second.
        grip: f32 = number(0.1..=30.0).or(10.0),
        /// Its grip while it drifts, when it also turns more sharply.
        drift: f32 = number(0.1..=30.0).or(2.5),
        /// How far its wheels travel. It rolls over anything up to 0.2 m higher than this.
        suspension: f32 = number(0.05..=2.0).or(0.2),
        /// Its length. A model is scaled to it.
        length: f32 = number(0.5..=30.0).or(2.2),
        /// Its width.
        width: Option<f32> = number(0.3..=10.0).optional("its model's, or 60% of its length"),
        /// In m/s².
        gravity: f32 = number(holm_sim::limits::GRAVITY).or(20.0),
        /// Whether it hovers, climbs and sinks, and does not need the ground.
        flies: bool = flag().or(false),
        /// Where others sit, measured from the middle of its base, as in `[[0, 0.5, -1]]`. The driver's place is the kind's `seat`.
        passengers: Vec<[f32; 3]> = list(numbers(-50.0..=50.0, "[0, 0.5, -1], inside a list of such places"))
            .at_most(64, "a vehicle has at most 64 passengers")
            .or_empty(),
    }

    pub struct Block {
        /// `[x, y, z]`, or one number for all three.
        size: [f32; 3] = spread(0.1..=20.0, "[2, 1, 1]").or([1.0; 3]),
        /// In kilograms. Under 300, players and vehicles can push it.
        mass: Option<f32> = number(5.0..=1e7).optional("400 for each cubic metre"),
    }

    pub struct Seat {
        /// Where the player sits, as `[x, y, z]` from the middle of its base.
        at: Option<[f32; 3]> = numbers(-50.0..=50.0, "[0, 0.45, 0]").optional("on top, but at most 0.45 m up"),
        /// The player's clip that loops meanwhile.
        pose: Option<Name> = name("clip").optional("the clip for sitting"),
    }

    pub struct Surface {
        /// The share of their grip that feet and wheels keep.
        grip: f32 = number(0.0..=1.0).or(1.0),
        /// How many metres up it throws whatever lands on it.
        bounce: f32 = number(0.0..=100.0).or(0.0),
        /// How fast it carries things along its own +Z.
        conveyor: f32 = number(-50.0..=50.0).or(0.0),
        /// The speed that it gives a vehicle.
        boost: f32 = number(0.0..=150.0).or(0.0),
    }
}

keywords! {
    pub enum SolidShape as "shape" {
        Box = "box",
        Sphere = "sphere",
        Capsule = "capsule",
        Cylinder = "cylinder",
        Wedge = "wedge",
        Hull = "hull",
        Mesh = "mesh",
    }
}

keywords! {
    pub enum SurfacePreset as "surface" {
        Ice = "ice",
        Trampoline = "trampoline",
        Conveyor = "conveyor",
        Ladder = "ladder",
        Water = "water",
        Boost = "boost",
    }
}
