use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

/// Triangles, solid from both sides, shared by every collider that uses them.
pub struct Mesh {
    triangles: Vec<[Vec3; 3]>,
    tree: Bvh,
    is_convex: bool,
}

impl Mesh {
    /// Drops triangles that have no area or are not finite. Returns `None` if none remain.
    pub fn new(mut triangles: Vec<[Vec3; 3]>) -> Option<Self> {
        triangles.retain(|[a, b, c]| (*b - *a).cross(*c - *a).try_normalize().is_some());
        let boxes: Vec<Aabb> = triangles.iter().map(|corners| Aabb::from_points(*corners)).collect();
        let tree = (!boxes.is_empty()).then(|| Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes))?;
        Some(Self { tree, triangles, is_convex: false })
    }

    /// Says whether the triangles, wound outwards, close a convex shape. Such a shape is solid all through.
    pub fn with_convexity(self, is_convex: bool) -> Self {
        Self { is_convex, ..self }
    }

    pub fn is_convex(&self) -> bool {
        self.is_convex
    }

    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.tree.root_aabb()
    }

    pub(crate) fn triangles_near<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        self.tree.intersect_aabb(region).map(|index| self.triangles[index as usize])
    }

    pub(crate) fn contains(&self, point: Vec3) -> bool {
        self.is_convex && self.triangles.iter().all(|[a, b, c]| (*b - *a).cross(*c - *a).dot(point - *a) < 0.0)
    }
}
