//! The ways to move. Each has a module with its input, which it reads from the controls, its state, and its step.
//!
//! All that the rest of Holm asks of a way to move is asked here. No `match` in this file has a wildcard, so the compiler lists
//! what a new one must answer.

mod bump;
mod deck;
mod fly;
pub(crate) mod outline;
mod sail;
pub(crate) mod walk;
mod wheels;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::bump::bump;
pub use self::deck::Deck;
use self::fly::FlyInput;
pub use self::fly::FlyState;
use self::sail::SailInput;
pub use self::sail::{DRAUGHT, Hull, SailState};
use self::walk::WalkInput;
pub use self::walk::{Anchor, Neighbour, WalkState, swimming_depth};
use self::wheels::WheelsInput;
pub use self::wheels::{Chassis, WheelsState};
use crate::space::Nearby;
use crate::{Angle, Body, Controls, Movement, Orientation, Space, Support};

/// How a kind of body moves, with the settings that only that way of moving has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    /// It walks, jumps and swims.
    Walk,
    /// It neither falls nor collides, and goes anywhere in a straight line.
    Fly,
    Sail(Hull),
    Wheels(Chassis),
    /// It stands still, unless physics or a script moves it.
    Passive,
}

/// The rules that move a body now, with their state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Controller {
    Walk(WalkState),
    /// This and [`Self::Seated`] take the body to be in its carrier's space. So a step needs to know nothing of how the
    /// carrier moves, and is predicted exactly.
    Deck(Deck, WalkState),
    Seated,
    Fly(FlyState),
    Sail(SailState),
    Wheels(WheelsState),
    Passive,
}

/// How a vehicle's controls are set, for whoever draws it. Each runs from -1 to 1, and positive steering is to the right.
/// A walker's throttle is 1 on a ladder.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drive {
    pub throttle: f32,
    pub steering: f32,
}

/// The surroundings and settings of one step.
pub(crate) struct Step<'a> {
    pub(crate) space: &'a Space,
    pub(crate) nearby: &'a mut Nearby,
    pub(crate) movement: &'a Movement,
    pub(crate) seconds: f32,
}

impl Default for Controller {
    fn default() -> Self {
        Self::Walk(WalkState::default())
    }
}

impl Mode {
    /// Whether a driver's controls move it, rather than its own.
    pub fn is_vehicle(&self) -> bool {
        match self {
            Self::Sail(_) | Self::Wheels(_) => true,
            Self::Walk | Self::Fly | Self::Passive => false,
        }
    }

    /// Whether it is a person or an animal, which has a head and can follow a path.
    pub fn is_character(&self) -> bool {
        match self {
            Self::Walk | Self::Fly => true,
            Self::Sail(_) | Self::Wheels(_) | Self::Passive => false,
        }
    }

    /// Whether it needs ground under it, and so can fall off the map.
    pub fn needs_ground(&self) -> bool {
        match self {
            Self::Walk | Self::Wheels(_) => true,
            Self::Fly | Self::Sail(_) | Self::Passive => false,
        }
    }

    /// Its length along its own Z, if it is not round.
    pub fn length(&self) -> Option<f32> {
        match self {
            Self::Sail(hull) => Some(hull.length),
            Self::Wheels(chassis) => Some(chassis.length),
            Self::Walk | Self::Fly | Self::Passive => None,
        }
    }
}

impl Controller {
    pub(crate) fn new(movement: &Movement, controls: &Controls) -> Self {
        match movement.mode {
            Mode::Walk => Self::Walk(WalkState::new(controls)),
            Mode::Fly => Self::Fly(FlyState::default()),
            Mode::Sail(_) => Self::Sail(SailState { heading: controls.yaw.radians(), ..SailState::default() }),
            Mode::Wheels(_) => Self::Wheels(WheelsState { heading: controls.yaw.radians(), ..WheelsState::default() }),
            Mode::Passive => Self::Passive,
        }
    }

    pub fn drive(&self) -> Drive {
        match self {
            Self::Sail(state) => Drive { throttle: state.sail, steering: state.rudder },
            Self::Wheels(state) => Drive { throttle: state.throttle, steering: state.steering },
            Self::Walk(state) => Drive { throttle: f32::from(state.is_climbing), steering: 0.0 },
            Self::Deck(..) | Self::Seated | Self::Fly(_) | Self::Passive => Drive::default(),
        }
    }

    /// How fast a vehicle is turning, in radians a second.
    pub fn yaw_rate(&self) -> f32 {
        match self {
            Self::Sail(state) => state.spin,
            Self::Wheels(state) => state.spin,
            Self::Walk(_) | Self::Deck(..) | Self::Seated | Self::Fly(_) | Self::Passive => 0.0,
        }
    }

    fn add_spin(&mut self, yaw_rate: f32) {
        match self {
            Self::Sail(state) => state.spin = (state.spin + yaw_rate).clamp(-1.0, 1.0),
            Self::Wheels(state) => state.spin = (state.spin + yaw_rate).clamp(-3.0, 3.0),
            Self::Walk(_) | Self::Deck(..) | Self::Seated | Self::Fly(_) | Self::Passive => {}
        }
    }

    pub(crate) fn face(&mut self, yaw: Angle) {
        match self {
            Self::Sail(state) => state.heading = yaw.radians(),
            Self::Wheels(state) => state.heading = yaw.radians(),
            Self::Walk(_) | Self::Deck(..) | Self::Seated | Self::Fly(_) | Self::Passive => {}
        }
    }
}

impl Body {
    /// Whether a vehicle's step with these controls can be left out, because it would change nothing.
    pub fn is_parked(&self, controls: &Controls) -> bool {
        (self.velocity, controls.forward, controls.right) == (Vec3::ZERO, 0, 0)
            && !matches!(self.support, Support::Air | Support::Aloft)
            && !matches!(self.controller, Controller::Wheels(state) if state.is_restless || controls.lift != 0)
            && (self.controller.drive(), self.controller.yaw_rate()) == (Drive::default(), 0.0)
    }
}

#[inline]
pub(crate) fn step(step: Step, controls: &Controls, body: &mut Body) {
    let mut controller = body.controller;
    match &mut controller {
        Controller::Walk(state) => walk::step(step, &WalkInput::new(controls, body.is_held), state, body),
        Controller::Deck(deck, state) => deck::step(step, deck, &WalkInput::new(controls, body.is_held), state, body),
        Controller::Seated => (body.velocity, body.orientation) = (Vec3::ZERO, Orientation::level(controls.yaw)),
        Controller::Fly(state) => fly::step(step, &FlyInput::new(controls), state, body),
        Controller::Sail(state) => sail::step(step, &SailInput::new(controls, body.is_held), state, body),
        Controller::Wheels(state) => wheels::step(step, &WheelsInput::new(controls, body.is_held), state, body),
        Controller::Passive => {}
    }
    body.controller = controller;
}
