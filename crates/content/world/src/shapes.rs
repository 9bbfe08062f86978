//! The triangles of the plain shapes and of hulls, each about its middle.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;
use holm_protocol::MeshData;

const SEGMENTS: usize = 20;
/// The rings from a sphere's equator to a pole.
const RINGS: usize = 5;
/// A model's hull keeps its furthest vertex in each of this many directions, so that a detailed model is cheap to meet.
const HULL_DIRECTIONS: usize = 96;

pub(crate) fn sphere(size: Vec3) -> Option<MeshData> {
    rounded(size, size.y / 2.0)
}

pub(crate) fn capsule(size: Vec3) -> Option<MeshData> {
    rounded(size, size.x.min(size.y) / 2.0)
}

pub(crate) fn cylinder(size: Vec3) -> Option<MeshData> {
    hull([-0.5, 0.5].into_iter().flat_map(|y| ring(1.0).map(move |point| point.with_y(y) * size)).collect())
}

/// It rises towards +Z.
pub(crate) fn wedge(size: Vec3) -> Option<MeshData> {
    let profile = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)];
    hull(profile.into_iter().flat_map(|(y, z)| [-0.5, 0.5].map(|x| Vec3::new(x, y, z) * size)).collect())
}

pub(crate) fn simplified_hull(vertices: &[Vec3], size: Vec3) -> Option<MeshData> {
    let spiral = (0..HULL_DIRECTIONS).map(|index| {
        let (y, (sin, cos)) =
            (1.0 - 2.0 * (index as f32 + 0.5) / HULL_DIRECTIONS as f32, libm::sincosf(index as f32 * 2.399_963));
        Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
    });
    let directions =
        spiral.chain(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis])).map(|direction| direction / size);
    hull(
        directions
            .filter_map(|way| vertices.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))))
            .collect(),
    )
}

/// Returns `None` if the points are all in one plane.
pub(crate) fn hull(points: Vec<Vec3>) -> Option<MeshData> {
    let (vertices, triangles) = parry3d::transformation::try_convex_hull(&points).ok()?;
    let volume: f32 =
        triangles.iter().map(|it| it.map(|index| vertices[index as usize])).map(|[a, b, c]| a.cross(b).dot(c)).sum();
    (volume > 1e-9).then_some(MeshData { vertices, triangles, is_convex: true })
}

/// An upright shape with a dome of this height at each end.
fn rounded(size: Vec3, dome: f32) -> Option<MeshData> {
    let mut points = Vec::new();
    for (side, latitude) in [-1.0, 1.0].into_iter().flat_map(|side| (0..=RINGS).map(move |ring| (side, ring))) {
        let (sin, cos) = libm::sincosf(latitude as f32 / RINGS as f32 * FRAC_PI_2);
        points.extend(ring(cos.max(0.0)).map(|point| (point * size).with_y(side * (size.y / 2.0 - dome + dome * sin))));
    }
    hull(points)
}

fn ring(diameter: f32) -> impl Iterator<Item = Vec3> {
    (0..SEGMENTS).map(move |segment| {
        let (sin, cos) = libm::sincosf(segment as f32 / SEGMENTS as f32 * TAU);
        Vec3::new(sin, 0.0, cos) * diameter / 2.0
    })
}
