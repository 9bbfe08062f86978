//! A vehicle seen from above, which is a row of discs along its own Z, and the lines that it runs into.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Angle, Movement};

/// The middles of a vehicle's discs, from its own middle.
pub(crate) fn discs(movement: &Movement, yaw: Angle) -> impl Iterator<Item = Vec2> + use<> {
    let reach = movement.half_axis();
    let (count, ahead) = (((reach / movement.radius) as i32 + 1).min(8), yaw.axes().0.xz());
    (-count..=count).map(move |disc| ahead * (reach * disc as f32 / count as f32))
}

/// Where a triangle crosses a plane, given how far above that plane each of its corners is.
pub(super) fn cut(corners: [Vec3; 3], heights: [f32; 3]) -> Option<[Vec2; 2]> {
    let crossing = |(from, to): (usize, usize)| {
        let (before, after) = (heights[from], heights[to]);
        ((before > 0.0) != (after > 0.0)).then(|| corners[from].lerp(corners[to], before / (before - after)).xz())
    };
    let mut ends = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(crossing);
    Some([ends.next()?, ends.next()?])
}

/// The way from a line to a disc's centre, and how far the disc is into the line. That is negative if they are apart.
pub(super) fn overlap([from, to]: &[Vec2; 2], centre: Vec2, radius: f32) -> (Vec2, f32) {
    let along = ((centre - *from).dot(*to - *from) / from.distance_squared(*to).max(1e-9)).clamp(0.0, 1.0);
    let (normal, distance) = (centre - from.lerp(*to, along)).normalize_and_length();
    (normal, radius - distance)
}
