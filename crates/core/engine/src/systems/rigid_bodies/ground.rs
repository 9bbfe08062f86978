//! The contacts of small balls and boxes with gentle terrain, read straight from its heights.
//!
//! Meeting the terrain triangle by triangle is the largest cost of a step. That is still done for other shapes, and on rough ground.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use holm_sim::Terrain;
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher, NonlinearRigidMotion,
    PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection,
    TrackedContact, Unsupported,
};
use rapier3d::parry::shape::PackedFeatureId;
use rapier3d::prelude::{ContactData, ContactManifold, ContactManifoldData, Pose, Shape, TriMesh, TriMeshFlags};

/// The ground under a body is gentle if its gradient varies by less than this.
const MOST_BEND: f32 = 0.12;
/// The ground is too fine for a body that is wider than this many of its cells.
const MOST_CELLS: f32 = 2.0;

type Answer<T> = Result<T, Unsupported>;

pub(super) struct Ground {
    pub(super) terrain: Arc<Terrain>,
    pub(super) origin: DVec3,
}

impl Ground {
    /// Returns the normal of the ground under a body, if the quick way will do for it. `pose` is in the zone's space.
    fn gentle_normal(&self, pose: &Pose, body: &dyn Shape) -> Option<Vec3> {
        let radius = body.as_ball().map(|it| it.radius).or_else(|| Some(body.as_cuboid()?.half_extents.length()))?;
        let spot = self.origin.xz() + pose.translation.xz().as_dvec2();
        let is_inland = (spot.abs() + f64::from(radius)).cmplt(self.terrain.half_size()).all();
        let gradient = self.terrain.at(spot).gradient;
        let is_alike =
            |way: Vec2| self.terrain.at(spot + (way * radius).as_dvec2()).gradient.distance(gradient) < MOST_BEND;
        let is_gentle = is_inland
            && 2.0 * radius <= MOST_CELLS * self.terrain.cell_metres()
            && [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(is_alike);
        is_gentle.then(|| Vec3::new(-gradient.x, 1.0, -gradient.y).normalize())
    }

    fn fill(
        &self,
        manifold: &mut ContactManifold,
        (pose, body): (&Pose, &dyn Shape),
        normal: Vec3,
        prediction: f32,
        is_flipped: bool,
    ) {
        let (old, down) = (manifold.points.clone(), pose.rotation.inverse() * -normal);
        manifold.clear();
        (manifold.local_n1, manifold.local_n2) = if is_flipped { (down, normal) } else { (normal, down) };
        let mut add = |local: Vec3, feature: PackedFeatureId| {
            let point = pose.transform_point(local);
            let ground = f64::from(self.terrain.at(self.origin.xz() + point.xz().as_dvec2()).height) - self.origin.y;
            let (gap, face) = ((point.y - ground as f32) * normal.y, PackedFeatureId::face(0));
            if gap <= prediction {
                manifold.points.push(TrackedContact::flipped(
                    point - normal * gap,
                    local,
                    face,
                    feature,
                    gap,
                    is_flipped,
                ));
            }
        };
        if let Some(ball) = body.as_ball() {
            add(down * ball.radius, PackedFeatureId::face(0));
        } else if let Some(face) = body.as_cuboid().map(|cuboid| cuboid.support_face(down)) {
            for (corner, feature) in face.vertices.into_iter().zip(face.vids) {
                add(corner, feature);
            }
        }
        manifold.match_contacts(&old);
    }
}

/// Only the squares of the terrain have this flag.
fn as_terrain(shape: &dyn Shape) -> Option<&TriMesh> {
    shape.as_trimesh().filter(|mesh| mesh.flags().contains(TriMeshFlags::FIX_INTERNAL_EDGES))
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Ground {
    fn contact_manifolds(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Answer<()> {
        let as_given = as_terrain(first).map(|square| (square, *pose, second, false));
        if let Some((square, pose, body, is_flipped)) =
            as_given.or_else(|| Some((as_terrain(second)?, pose.inverse(), first, true)))
        {
            let normal = self.gentle_normal(&pose, body);
            // Only the general way has a workspace, and neither way can use what the other has left.
            if normal.is_some() == workspace.is_some() {
                manifolds.clear();
                *workspace = None;
            }
            if let Some(normal) = normal {
                let (bounds, spot) = (square.local_aabb(), pose.translation.xz());
                let is_over_it = spot.cmpge(bounds.mins.xz()).all() && spot.cmplt(bounds.maxs.xz()).all();
                manifolds.resize_with(is_over_it.into(), ContactManifold::new);
                if let Some(manifold) = manifolds.first_mut() {
                    self.fill(manifold, (&pose, body), normal, prediction, is_flipped);
                }
                return Ok(());
            }
        }
        DefaultQueryDispatcher.contact_manifolds(pose, first, second, prediction, manifolds, workspace)
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        first_normals: Option<&dyn NormalConstraints>,
        second_normals: Option<&dyn NormalConstraints>,
        prediction: f32,
        manifold: &mut ContactManifold,
    ) -> Answer<()> {
        DefaultQueryDispatcher.contact_manifold_convex_convex(
            pose,
            first,
            second,
            first_normals,
            second_normals,
            prediction,
            manifold,
        )
    }
}

/// All other queries are left to Rapier.
impl QueryDispatcher for Ground {
    fn intersection_test(&self, pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> Answer<ShapeIntersection> {
        DefaultQueryDispatcher.intersection_test(pose, a, b)
    }

    fn distance(&self, pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> Answer<ShapeDistance> {
        DefaultQueryDispatcher.distance(pose, a, b)
    }

    fn contact(&self, pose: &Pose, a: &dyn Shape, b: &dyn Shape, prediction: f32) -> Answer<Option<Contact>> {
        DefaultQueryDispatcher.contact(pose, a, b, prediction)
    }

    fn closest_points(&self, pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Answer<ClosestPoints> {
        DefaultQueryDispatcher.closest_points(pose, a, b, reach)
    }

    fn cast_shapes(
        &self,
        pose: &Pose,
        velocity: Vec3,
        a: &dyn Shape,
        b: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Answer<Option<ShapeCastHit>> {
        DefaultQueryDispatcher.cast_shapes(pose, velocity, a, b, options)
    }

    fn cast_shapes_nonlinear(
        &self,
        a_motion: &NonlinearRigidMotion,
        a: &dyn Shape,
        b_motion: &NonlinearRigidMotion,
        b: &dyn Shape,
        start: f32,
        end: f32,
        stops_at_overlap: bool,
    ) -> Answer<Option<ShapeCastHit>> {
        DefaultQueryDispatcher.cast_shapes_nonlinear(a_motion, a, b_motion, b, start, end, stops_at_overlap)
    }
}
