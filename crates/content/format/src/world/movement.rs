//! A kind's `movement`. The limits are the simulation's, since scripts are held to them too.

use holm_sim::limits;

use crate::values::*;

tables! {
    /// Where there are three defaults, they are those of `crisp`, `momentum` and `animal`.
    pub struct Movement {
        /// What the other keys change.
        preset: Option<Preset> = keyword().optional("the kind's"),
        /// In m/s².
        acceleration: Option<Either<f32, Accelerations>> =
            either(number(limits::ACCELERATION), table()).optional("40; 5, 2, 2; 8"),
        /// The most that the controls give. Momentum survives a turn.
        speed: Option<Either<f32, Speeds>> =
            either(number(limits::SPEED), table()).optional("4, 3, 3.6; 15, 5, 5; 1.4"),
        /// Slows motion that the controls are not driving, in m/s².
        friction: Option<f32> = number(limits::ACCELERATION).optional("36; 0.5; 8"),
        /// Running multiplies the distance covered by this.
        run: Option<f32> = number(limits::RUN).optional("1.875; 3; 3"),
        /// In m/s².
        gravity: Option<f32> = number(limits::GRAVITY).optional("24; 9.82; 24"),
        /// The height of a jump; 0 for none.
        jump: Option<f32> = number(limits::JUMP).optional("1.2"),
        /// More jumps in the air. 1 is a double jump.
        air_jumps: u32 = whole(limits::AIR_JUMPS).or(0),
        /// A burst of speed, on Q and on a button.
        dash: Either<bool, Dash> = either(flag(), table()).or_first(false),
        /// Whether it [flies](vehicles.md#flying). Only players can.
        flies: bool = flag().or(false),
        /// The share of acceleration and friction left in the air.
        air_control: Option<f32> = number(0.0..=1.0).optional("0.35; 0; 0.35"),
        /// Steeper ground cannot be climbed, and is slid down.
        max_slope: Option<f32> = number(5.0..=70.0).optional("50"),
        /// The radius of the body's capsule, from a twentieth of its height to twice its height.
        radius: Option<f32> = any_number().optional("0.35 for a height of 1.8"),
        /// The highest ledge walked onto, up to half the height. It is never below 0.56 × `radius` at a `max_slope` of
        /// 50.
        step: Option<f32> = any_number().optional("0.4 for a height of 1.8"),
    }

    pub struct Accelerations {
        /// The acceleration forwards.
        forward: Option<f32> = number(limits::ACCELERATION).optional("the preset's"),
        /// The acceleration backwards.
        back: Option<f32> = number(limits::ACCELERATION).optional("the preset's"),
        /// The acceleration sideways.
        side: Option<f32> = number(limits::ACCELERATION).optional("the preset's"),
    }

    pub struct Speeds {
        /// The top speed forwards.
        forward: Option<f32> = number(limits::SPEED).optional("the preset's"),
        /// The top speed backwards.
        back: Option<f32> = number(limits::SPEED).optional("the preset's"),
        /// The top speed sideways.
        side: Option<f32> = number(limits::SPEED).optional("the preset's"),
    }

    pub struct Dash {
        /// Its speed, the way the stick points or else ahead.
        speed: f32 = number(limits::SPEED).or(holm_sim::Dash::USUAL.speed),
        /// How long it lasts. Meanwhile the body does not fall.
        seconds: f32 = number(limits::DASH_SECONDS).or(holm_sim::Dash::USUAL.seconds),
        /// Seconds from the end of one to the next.
        cooldown: f32 = number(limits::DASH_COOLDOWN).or(holm_sim::Dash::USUAL.cooldown),
    }
}

keywords! {
    pub enum Preset as "movement preset" {
        Crisp = "crisp",
        Momentum = "momentum",
        Animal = "animal",
    }
}
