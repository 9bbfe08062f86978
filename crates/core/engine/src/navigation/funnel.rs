//! The taut line through a row of gates.

use glam::{DVec3, Vec3Swizzles};

/// The corners after `from`. Each gate is an edge in the order of the polygon that is left through it.
pub(super) fn pull_taut(from: DVec3, mut gates: Vec<[DVec3; 2]>, to: DVec3) -> Vec<DVec3> {
    gates.push([to, to]);
    let (mut corners, mut apex, mut next) = (Vec::new(), from, 0);
    // For each side of the funnel: its end, and the gate after that end's.
    let mut sides = [(from, 0); 2];
    while let Some(gate) = gates.get(next) {
        next += 1;
        for (side, inwards) in [(0, -1.0), (1, 1.0)] {
            let turn = |end: DVec3| (end - apex).xz().perp_dot((gate[side] - apex).xz()) * inwards;
            let (other, after_other) = sides[1 - side];
            if turn(sides[side].0) < 0.0 {
                continue;
            }
            if turn(other) <= 0.0 {
                sides[side] = (gate[side], next);
            } else {
                corners.push(other);
                (apex, next, sides) = (other, after_other, [(other, after_other); 2]);
                break;
            }
        }
    }
    corners.push(to);
    corners
}
