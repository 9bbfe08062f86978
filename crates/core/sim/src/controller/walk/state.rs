use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Angle, ColliderId, Controls};

const STAGGER_MS: u16 = 300;

pub(crate) struct WalkInput {
    /// Forward and right, no longer than 1.
    pub(super) stick: Vec2,
    pub(super) yaw: Angle,
    pub(super) run: bool,
    pub(super) lift: f32,
    pub(super) jumps: u8,
    pub(super) dashes: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WalkState {
    pub anchor: Option<Anchor>,
    /// The normal, in X and Z, of a wall that the last step pressed against.
    pub wall: Option<Vec2>,
    pub is_running: bool,
    pub is_climbing: bool,
    /// The collider underfoot, if it has a special surface.
    pub(super) surface: Option<ColliderId>,
    /// The values of [`Controls::jumps`] and [`Controls::dashes`] at the last step.
    pub(super) jumps_seen: u8,
    pub(super) dashes_seen: u8,
    /// How much longer a jump pressed in the air waits for the ground.
    pub(super) jump_buffer_ms: u8,
    /// How much longer a jump is allowed after walking off an edge.
    pub(super) jump_grace_ms: u8,
    /// The count of jumps made since it last stood.
    pub(super) air_jumps: u8,
    /// How long it is until the dash, and the wait after it, are over.
    pub(super) dash_ms: u16,
    /// How much longer a knock keeps the controls from getting a grip.
    pub(super) stagger_ms: u16,
}

/// Ties a body to the moving collider that it rides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub platform: ColliderId,
    pub offset: Vec3,
}

impl WalkInput {
    #[inline]
    pub(crate) fn new(controls: &Controls, is_held: bool) -> Self {
        let controls = if is_held { controls.released() } else { *controls };
        let Controls { yaw, run, jumps, dashes, .. } = controls;
        Self { stick: controls.stick().clamp_length_max(1.0), yaw, run, lift: controls.lift(), jumps, dashes }
    }
}

impl WalkState {
    /// The presses that `controls` have counted so far are taken as done.
    pub fn new(controls: &Controls) -> Self {
        Self { jumps_seen: controls.jumps, dashes_seen: controls.dashes, ..Self::default() }
    }

    pub(crate) fn stagger(&mut self, is_lifted: bool) {
        (self.stagger_ms, self.dash_ms, self.is_climbing) = (STAGGER_MS, 0, false);
        if is_lifted {
            self.jump_grace_ms = 0;
        }
    }
}
