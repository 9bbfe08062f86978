use std::sync::Arc;

use glam::{DVec3, Mat3, Quat, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use serde::{Deserialize, Serialize};

use crate::Route;

/// Chosen by whoever adds the collider, so that server and client agree on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ColliderId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub position: DVec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Placement {
    pub fn at(position: DVec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    pub fn to_world(&self, local: Vec3) -> DVec3 {
        self.position + (self.rotation * (local * self.scale)).as_dvec3()
    }

    pub fn to_local(&self, world: DVec3) -> Vec3 {
        self.rotation.conjugate() * (world - self.position).as_vec3() / self.scale
    }

    fn basis(&self) -> Mat3 {
        Mat3::from_quat(self.rotation) * Mat3::from_diagonal(self.scale)
    }
}

/// Triangles, solid from both sides, shared by every collider that uses them.
pub struct Mesh {
    triangles: Vec<[Vec3; 3]>,
    tree: Bvh,
}

impl Mesh {
    /// Drops triangles that have no area or are not finite. Returns `None` if none remain.
    pub fn new(mut triangles: Vec<[Vec3; 3]>) -> Option<Self> {
        triangles.retain(|[a, b, c]| (*b - *a).cross(*c - *a).try_normalize().is_some());
        let boxes: Vec<Aabb> = triangles.iter().map(|corners| Aabb::from_points(*corners)).collect();
        (!boxes.is_empty()).then(|| Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), triangles })
    }
}

#[derive(Clone)]
pub enum Shape {
    /// A solid cube of side 1 around the origin. The placement's scale is its size.
    Box,
    Mesh(Arc<Mesh>),
}

#[derive(Clone)]
pub struct Collider {
    pub shape: Shape,
    pub placement: Placement,
    /// Whether bodies that stand on it move with it.
    pub carries: bool,
    pub route: Option<Arc<Route>>,
    /// A level box that walkers meet only from above.
    pub is_ledge: bool,
}

/// The faces of a box, wound outwards. Bits 0, 1 and 2 of a corner's number say which side it is on in X, Y and Z.
const BOX_FACES: [[u8; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

impl Collider {
    pub fn fixed(shape: Shape, placement: Placement) -> Self {
        Self { shape, placement, carries: false, route: None, is_ledge: false }
    }

    pub fn ledge(placement: Placement) -> Self {
        Self { is_ledge: true, ..Self::fixed(Shape::Box, placement) }
    }

    pub fn platform(shape: Shape, placement: Placement, route: Route) -> Self {
        Self { shape, placement, carries: true, route: Some(Arc::new(route)), is_ledge: false }
    }

    pub fn placement_at(&self, seconds: f64) -> Placement {
        self.route.as_ref().map_or(self.placement, |route| route.carry(self.placement, seconds))
    }

    /// Returns the lowest and highest corners of a box that holds the collider all along its route.
    pub(crate) fn bounds(&self) -> [DVec3; 2] {
        let local = match &self.shape {
            Shape::Box => Aabb::from_half_extents(Vec3::ZERO, Vec3::splat(0.5)),
            Shape::Mesh(mesh) => mesh.tree.root_aabb(),
        };
        let centre = self.placement.to_world(local.center());
        let half = (self.placement.basis().abs() * local.half_extents()).as_dvec3();
        let (mut low, mut high) = (centre - half, centre + half);
        let Some(route) = &self.route else { return [low, high] };
        if route.spin != 0.0 {
            let pivot = self.placement.position;
            let reach = (low - pivot).abs().max((high - pivot).abs()).with_y(0.0).length();
            (low, high) = ((pivot - reach).with_y(low.y), (pivot + reach).with_y(high.y));
        }
        let stops = route.stops.iter().map(|stop| stop.as_dvec3());
        [low + stops.clone().fold(DVec3::ZERO, DVec3::min), high + stops.fold(DVec3::ZERO, DVec3::max)]
    }

    /// Visits at least the triangles that touch `region`. Both they and the region are relative to `origin`.
    pub(crate) fn visit_triangles(&self, seconds: f64, origin: DVec3, region: &Aabb, mut visit: impl FnMut([Vec3; 3])) {
        let placement = self.placement_at(seconds);
        let (basis, shift) = (placement.basis(), (placement.position - origin).as_vec3());
        match &self.shape {
            Shape::Box => {
                let corners: [Vec3; 8] = std::array::from_fn(|corner| {
                    let side = |bit: usize| (corner >> bit & 1) as f32 - 0.5;
                    basis * Vec3::new(side(0), side(1), side(2)) + shift
                });
                for face in BOX_FACES {
                    let [a, b, c, d] = face.map(|corner| corners[usize::from(corner)]);
                    visit([a, b, c]);
                    visit([a, c, d]);
                }
            }
            Shape::Mesh(mesh) => {
                let inverse = basis.inverse();
                let local =
                    Aabb::from_half_extents(inverse * (region.center() - shift), inverse.abs() * region.half_extents());
                for index in mesh.tree.intersect_aabb(&local) {
                    visit(mesh.triangles[index as usize].map(|corner| basis * corner + shift));
                }
            }
        }
    }

    /// If `point` is inside a box, the shortest move that takes it `margin` beyond a face, and not downwards.
    pub(crate) fn exit_from(&self, seconds: f64, point: DVec3, margin: f32) -> Option<Vec3> {
        let placement = self.placement_at(seconds);
        let local = placement.to_local(point);
        if self.is_ledge || !matches!(self.shape, Shape::Box) || local.abs().max_element() >= 0.5 {
            return None;
        }
        let faces = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        faces
            .map(|face| {
                let depth = (0.5 - local.dot(face)) * placement.scale.dot(face.abs());
                (placement.rotation * face, depth + margin)
            })
            .filter(|(normal, _)| normal.y > -0.5)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(normal, distance)| normal * distance)
    }
}
