//! The platforms of a side view that a walker jumps up through, and drops down through.

use glam::DVec3;

use super::WalkInput;
use crate::Space;
use crate::space::Nearby;

/// Feet this little below a ledge are still on it, in metres.
const TOLERANCE: f64 = 0.08;

/// Down on the screen is towards the camera, which is at +Z.
pub(super) fn is_dropping(input: &WalkInput) -> bool {
    let (ahead, right) = input.yaw.axes();
    ahead.z * input.stick.x + right.z * input.stick.y > 0.5
}

pub(super) fn keep_those_underfoot(space: &Space, nearby: &mut Nearby, feet: DVec3, is_dropping: bool) {
    nearby.faces.retain(|face| {
        space.collider(face.collider).filter(|collider| collider.is_ledge).is_none_or(|ledge| {
            let top = ledge.placement.position.y + f64::from(ledge.placement.scale.y) / 2.0;
            !is_dropping && feet.y >= top - TOLERANCE
        })
    });
}
