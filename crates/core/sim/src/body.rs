use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Angle, Controller, Controls, Movement, Orientation, WalkState};

/// Everything about a mover that carries over from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The feet. Only this is f64: each step works in f32 relative to it, so it behaves alike anywhere on a map.
    pub position: DVec3,
    pub orientation: Orientation,
    /// Relative to the platform or the carrier that it rides, if there is one.
    pub velocity: Vec3,
    pub support: Support,
    /// A held body ignores its controls, and a held vehicle comes to a stop.
    pub is_held: bool,
    pub controller: Controller,
}

/// What holds a body up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Support {
    #[default]
    Air,
    Terrain,
    Collider,
    /// The body is held between steep faces. This counts as ground, or nobody could jump out of a crevice.
    Wedged,
    Water,
    /// The body flies, or is on a ladder.
    Aloft,
}

impl Body {
    /// A walker at rest.
    pub fn at(position: DVec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// Creates a body at rest that faces as `controls` do. Their earlier jump and dash presses are not acted on.
    pub fn new(movement: &Movement, position: DVec3, controls: &Controls) -> Self {
        let controller = Controller::new(movement, controls);
        let support = if controller == Controller::Passive { Support::Collider } else { Support::Air };
        Self { position, orientation: Orientation::level(controls.yaw), support, controller, ..Self::default() }
    }

    pub fn yaw(&self) -> Angle {
        self.orientation.yaw
    }

    /// Turns it at once. A walker turns back in its next step unless its controls are turned too.
    pub fn face(&mut self, yaw: Angle) {
        self.orientation.yaw = yaw;
        self.controller.face(yaw);
    }

    /// Knocks it off course, however it was moving.
    pub fn knock(&mut self, velocity: Vec3) {
        // Nothing would ever slow a passive body down again.
        if self.controller == Controller::Passive {
            return;
        }
        self.velocity = velocity;
        if let Controller::Walk(state) | Controller::Deck(_, state) = &mut self.controller {
            state.stagger(velocity.y > 0.0);
        }
        if velocity.y > 0.0 {
            self.support = Support::Air;
        }
    }

    /// The state of its legs, if it walks on the ground or on a deck.
    pub fn walk_state(&self) -> Option<&WalkState> {
        if let Controller::Walk(state) | Controller::Deck(_, state) = &self.controller { Some(state) } else { None }
    }

    /// Takes a point from its own space to the world's.
    pub fn to_world(&self, local: Vec3) -> DVec3 {
        self.position + self.orientation.rotate(local).as_dvec3()
    }
}
