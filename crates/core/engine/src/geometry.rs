//! Where a ray meets the simple shapes that stand for bodies.

use glam::{Vec3, Vec3Swizzles};

/// Returns the distance at which a ray enters an upright cylinder about the origin, and the normal there.
pub(crate) fn enter_cylinder(from: Vec3, direction: Vec3, radius: f32, [bottom, top]: [f32; 2]) -> Option<(f32, Vec3)> {
    let (speed, closing) = (direction.xz().length_squared().max(1e-12), -from.xz().dot(direction.xz()));
    let miss = (from.xz() + direction.xz() * (closing / speed)).length_squared();
    let half_chord = ((radius * radius - miss) / speed).sqrt();
    let (side_in, side_out) = (closing / speed - half_chord, closing / speed + half_chord);
    let [a, b] = [bottom, top].map(|height| (height - from.y) / direction.y);
    let (entry, exit) = (side_in.max(a.min(b)).max(0.0), side_out.min(a.max(b)));
    let outwards = if entry == side_in { (from + direction * entry).with_y(0.0) } else { Vec3::Y * -direction.y };
    (miss <= radius * radius && entry <= exit).then(|| (entry, outwards.normalize_or(-direction)))
}

/// Returns the share of `travel` at which a moving point enters a box about the origin.
pub(crate) fn enter_box(from: Vec3, travel: Vec3, half_size: Vec3) -> Option<f32> {
    let [a, b] = [-half_size, half_size].map(|corner| (corner - from) / travel);
    Some(a.min(b).max_element().max(0.0)).filter(|entry| *entry <= a.max(b).min_element())
}
