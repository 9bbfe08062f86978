//! Climbing. A walker takes hold of a ladder by walking into it.

use glam::{Vec3, Vec3Swizzles};

use super::capsule::{Capsule, gap_from};
use super::{WalkInput, WalkState};
use crate::space::Nearby;
use crate::{Body, Movement, Space, Support};

/// A ladder is within reach if it is this near to the body.
const REACH_METRES: f32 = 0.12;
/// The shares of the walking speed at which a walker climbs, and edges along.
const CLIMBING_PACE: f32 = 0.75;
const SIDEWAYS_PACE: f32 = 0.3;
/// A climber presses against the ladder at this speed, which also takes them over its top.
const LEAN_SPEED: f32 = 2.0;
const LEAP_SPEED: f32 = 3.5;

/// Sets the velocity of a walker who is on a ladder. `has_jumped` is whether they have pressed jump in this step.
pub(super) fn climb(
    (space, nearby): (&Space, &Nearby),
    (movement, capsule): (&Movement, &Capsule),
    input: &WalkInput,
    has_jumped: bool,
    state: &mut WalkState,
    body: &mut Body,
) {
    let was_climbing = std::mem::take(&mut state.is_climbing);
    let Some(outwards) = find_ladder(space, nearby, capsule).filter(|_| state.stagger_ms == 0) else {
        if was_climbing {
            body.velocity.y = body.velocity.y.min(LEAN_SPEED);
        }
        return;
    };
    if was_climbing && has_jumped {
        body.velocity = (outwards * LEAP_SPEED).with_y(body.velocity.y.max(0.0));
        state.stagger(true);
        return;
    }
    let (ahead, right) = input.yaw.axes();
    let wish = ahead * input.stick.x + right * input.stick.y;
    let upwards = -wish.dot(outwards);
    let is_on_foot = !matches!(body.support, Support::Air | Support::Aloft);
    if upwards > 0.4 || (was_climbing && !is_on_foot) {
        let along = (wish + outwards * upwards) * SIDEWAYS_PACE + Vec3::Y * upwards * CLIMBING_PACE;
        body.velocity = along * movement.speed.forward - outwards * LEAN_SPEED;
        state.is_climbing = true;
    }
}

/// Returns the level direction from the nearest side of a ladder to the walker.
fn find_ladder(space: &Space, nearby: &Nearby, capsule: &Capsule) -> Option<Vec3> {
    let is_ladder = |id| space.collider(id).and_then(|it| it.surface.as_ref()).is_some_and(|it| it.is_ladder);
    if !nearby.has_surface {
        return None;
    }
    let axis = [Vec3::Y * capsule.lift / 2.0, Vec3::Y * capsule.middle()];
    let sides = nearby.faces.iter().filter(|face| face.normal.y < 0.5 && is_ladder(face.collider));
    let gaps = sides.filter(|face| face.bounds.maxs.y > axis[0].y).map(|face| gap_from(face, axis).0);
    let gap = gaps.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    (gap.length() < capsule.radius + REACH_METRES && gap.xz().length() > 0.01).then(|| gap.with_y(0.0).normalize())
}
