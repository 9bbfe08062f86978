//! The funnel algorithm: finds the shortest line through a row of gates, the edges shared by neighbouring polygons.

use glam::{DVec3, Vec3Swizzles};

/// Returns the corners after `from`. Each gate's ends are in the winding order of the polygon that the path leaves.
pub(super) fn pull_taut(from: DVec3, mut gates: Vec<[DVec3; 2]>, to: DVec3) -> Vec<DVec3> {
    gates.push([to, to]);
    let (mut corners, mut apex, mut next) = (Vec::new(), from, 0);
    // Each side of the funnel has its end point, and the index of the gate after the one that this point belongs to.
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
