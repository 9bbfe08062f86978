use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::query::ShapeCastOptions;
use parry3d::query::details::cast_shapes_support_map_support_map;
use parry3d::shape::{Ball, Triangle};

use crate::broad_phase::BroadPhase;
use crate::{Collider, ColliderId, Layer, Neighbour, Terrain, WORLD_LIMIT};

/// Everything solid in a map: its terrain, and its colliders behind a broad phase.
///
/// A copy shares the terrain and the scenery, so each instance of a map pays only for its own entities.
#[derive(Clone, Default)]
pub struct Space {
    terrain: Option<Arc<Terrain>>,
    /// In a side view, all bodies are at Z = 0, and within half of this from X = 0.
    side_length: Option<f32>,
    /// Whether there is water everywhere up to height zero.
    has_sea: bool,
    /// Whether it has ever had a box of water.
    has_pools: bool,
    scenery: Arc<BroadPhase>,
    entities: BroadPhase,
}

/// Which of the entities' colliders are there for a body.
#[derive(Clone, Copy, Default)]
pub struct Filter {
    /// The body's own collider.
    pub own: Option<ColliderId>,
    pub audiences: [u64; 2],
    /// Whether bodies, vehicles and characters are left out.
    pub is_fixed_only: bool,
    /// Whether platforms, and things that are gliding, are left out.
    pub is_still_only: bool,
    /// Whether all entities are left out.
    pub is_level_only: bool,
}

/// The colliders, faces and walkers near a body. It is kept between queries to reuse its memory.
#[derive(Default)]
pub(crate) struct Nearby {
    /// The time at which moving platforms are met.
    pub(crate) seconds: f64,
    pub(crate) filter: Filter,
    /// Whether any query has come near an entity's collider since this was last cleared.
    pub(crate) has_met_entity: bool,
    /// Whether the last gathering found an entity or something with a motion, and whether it found a special surface.
    pub(crate) has_movable: bool,
    pub(crate) has_surface: bool,
    pub(crate) neighbours: Vec<Neighbour>,
    pub(crate) colliders: Vec<ColliderId>,
    pub(crate) faces: Vec<Face>,
}

/// A collider's triangle, relative to the origin of the query.
pub(crate) struct Face {
    pub(crate) corners: [Vec3; 3],
    /// Never points down, since a face is solid from both sides.
    pub(crate) normal: Vec3,
    pub(crate) bounds: Aabb,
    pub(crate) collider: ColliderId,
}

impl Space {
    pub fn new(terrain: Option<Terrain>) -> Self {
        Self { terrain: terrain.map(Arc::new), ..Self::default() }
    }

    pub fn with_side_length(self, side_length: Option<f32>) -> Self {
        Self { side_length, ..self }
    }

    pub fn with_sea(self, has_sea: bool) -> Self {
        Self { has_sea, ..self }
    }

    pub fn has_sea(&self) -> bool {
        self.has_sea
    }

    pub fn is_side_view(&self) -> bool {
        self.side_length.is_some()
    }

    pub fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_deref()
    }

    pub fn shared_terrain(&self) -> Option<Arc<Terrain>> {
        self.terrain.clone()
    }

    /// How far from the origin a body may go in X and Z.
    pub fn half_size(&self) -> DVec2 {
        let whole = self.terrain().filter(|_| !self.has_sea).map_or(DVec2::splat(WORLD_LIMIT), Terrain::half_size);
        self.side_length.map_or(whole, |length| DVec2::new(whole.x.min(f64::from(length) / 2.0), 0.0))
    }

    /// The height of the lowest thing that can be stood on, or less.
    pub fn lowest(&self) -> f64 {
        let terrain = self.terrain().into_iter().flat_map(Terrain::heights).map(f64::from);
        let colliders = self.scenery.colliders.values().chain(self.entities.colliders.values());
        terrain.chain(colliders.map(|collider| collider.bounds()[0].y)).reduce(f64::min).unwrap_or(0.0)
    }

    /// The colliders that are not those of entities.
    pub fn scenery(&self) -> impl Iterator<Item = (ColliderId, &Collider)> {
        self.scenery.colliders.iter().map(|(id, collider)| (*id, collider))
    }

    /// Takes from a running space all that it has gained since it was `original`: its entities and its locations.
    pub fn adopt_additions(&mut self, running: &Self, original: &Self) {
        (self.entities, self.has_pools) = (running.entities.clone(), self.has_pools || running.has_pools);
        for (id, collider) in running.scenery().filter(|(id, _)| original.collider(*id).is_none()) {
            self.insert(id, collider.clone());
        }
    }

    pub fn has_entities(&self) -> bool {
        !self.entities.colliders.is_empty()
    }

    pub fn collider(&self, id: ColliderId) -> Option<&Collider> {
        if id.is_entity() { self.entities.colliders.get(&id) } else { self.scenery.colliders.get(&id) }
    }

    /// Adds a collider, or replaces the one with this id, which is also how one is moved.
    pub fn insert(&mut self, id: ColliderId, collider: Collider) {
        self.has_pools |= collider.is_water();
        self.phase_mut(id).insert(id, collider);
    }

    pub fn remove(&mut self, id: ColliderId) -> Option<Collider> {
        self.phase_mut(id).remove(id)
    }

    /// Lists, in the order of their ids, the colliders of any layer whose bounds touch a box.
    #[inline]
    pub fn list_colliders(&self, ids: &mut Vec<ColliderId>, bounds: [DVec3; 2]) {
        ids.clear();
        if !self.scenery.colliders.is_empty() {
            self.scenery.list(ids, bounds);
        }
        if self.has_entities() {
            self.entities.list(ids, bounds);
        }
        // Sorted, so that a step does not depend on the order in which colliders were added.
        ids.sort_unstable();
        ids.dedup();
    }

    /// Visits the fixed colliders' triangles that may touch a box about `centre`, relative to it, one collider at a time until
    /// `most` have been visited. It holds none of them in memory, so it suits a box of any size.
    pub fn visit_triangles(&self, centre: DVec3, half: Vec3, mut most: usize, mut visit: impl FnMut([Vec3; 3])) {
        let (region, mut ids) = (Aabb::new(-half, half), Vec::new());
        self.list_colliders(&mut ids, [centre - half.as_dvec3(), centre + half.as_dvec3()]);
        for collider in ids.into_iter().filter_map(|id| self.collider(id)).filter(|it| it.layer == Layer::Fixed) {
            collider.visit_triangles(0.0, centre, &region, |corners| {
                most = most.saturating_sub(1);
                visit(corners);
            });
            if most == 0 {
                return;
            }
        }
    }

    /// Finds the colliders and faces, up to a layer, that may touch `region`, which is relative to `origin`.
    #[inline]
    pub(crate) fn gather(&self, nearby: &mut Nearby, last_layer: Layer, origin: DVec3, region: &Aabb) {
        nearby.faces.clear();
        self.list_colliders(&mut nearby.colliders, [origin + region.mins.as_dvec3(), origin + region.maxs.as_dvec3()]);
        nearby.has_met_entity |= nearby.colliders.iter().any(|id| id.is_entity() && nearby.filter.own != Some(*id));
        let Nearby { colliders, faces, filter, seconds, has_movable, has_surface, .. } = nearby;
        (*has_movable, *has_surface) = (false, false);
        colliders.retain(|&id| {
            let Some(collider) = self.collider(id).filter(|it| it.layer <= last_layer && filter.admits(id, it)) else {
                return false;
            };
            *has_movable |= id.is_entity() || collider.motion.is_some();
            *has_surface |= collider.surface.is_some();
            collider.visit_triangles(*seconds, origin, region, |corners @ [a, b, c]| {
                let bounds = Aabb::new(a.min(b).min(c), a.max(b).max(c));
                if bounds.intersects(region)
                    && let Some(normal) = (b - a).cross(c - a).try_normalize()
                {
                    let normal = if normal.y < 0.0 { -normal } else { normal };
                    faces.push(Face { corners, normal, bounds, collider: id });
                }
            });
            true
        });
    }

    /// Whether a point is inside something fixed and still that is there for this audience.
    pub fn is_filled(&self, point: DVec3, audience: u64) -> bool {
        let mut ids = Vec::new();
        self.list_colliders(&mut ids, [point, point]);
        let is_there =
            |it: &&Collider| it.layer == Layer::Fixed && it.motion.is_none() && [0, audience].contains(&it.audience);
        ids.into_iter().filter_map(|id| self.collider(id)).filter(is_there).any(|it| it.contains(0.0, point))
    }

    pub fn has_water(&self) -> bool {
        self.has_sea || self.has_pools
    }

    /// Returns the height of the water at a point, if its surface is above the point or at most `margin` below it.
    pub(crate) fn water_level(&self, nearby: &mut Nearby, point: DVec3, margin: f64) -> Option<f64> {
        let mut level = (self.has_sea && point.y <= margin).then_some(0.0);
        if self.has_pools {
            self.list_colliders(&mut nearby.colliders, [point - DVec3::Y * margin, point]);
            for &id in &nearby.colliders {
                let Some(pool) = self.collider(id).filter(|it| it.is_water() && nearby.filter.admits(id, it)) else {
                    continue;
                };
                let (placement, bounds) = (pool.placement_at(nearby.seconds), pool.shape.bounds());
                let local = placement.to_local(point);
                let top = placement.to_world(local.with_y(bounds.maxs.y)).y;
                if bounds.contains_local_point(local.with_y(local.y.min(bounds.maxs.y))) && point.y <= top + margin {
                    level = Some(level.map_or(top, |other: f64| other.max(top)));
                }
            }
        }
        level
    }

    pub(crate) fn sweep_ball(&self, nearby: &mut Nearby, from: DVec3, direction: Vec3, reach: f32, radius: f32) -> f32 {
        let reach = self.terrain().map_or(reach, |terrain| terrain.sweep_ball(from, direction, reach, radius));
        self.gather(nearby, Layer::Fixed, from, &Aabb::from_points([Vec3::ZERO, direction * reach]).loosened(radius));
        nearby.faces.iter().fold(reach, |nearest, face| {
            let options =
                ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(nearest) };
            let triangle = Triangle::from(face.corners);
            cast_shapes_support_map_support_map(&Pose::IDENTITY, direction, &triangle, &Ball::new(radius), options)
                .map_or(nearest, |hit| hit.time_of_impact.min(nearest))
        })
    }

    fn phase_mut(&mut self, id: ColliderId) -> &mut BroadPhase {
        if id.is_entity() { &mut self.entities } else { Arc::make_mut(&mut self.scenery) }
    }
}

impl Face {
    pub(crate) fn is_gentle(&self, max_gradient: f32) -> bool {
        self.normal.xz().length() <= self.normal.y * max_gradient
    }

    /// Its height and gradient at a spot, if it is gentle and the spot is over it.
    pub(crate) fn ground_at(&self, spot: Vec2, max_gradient: f32) -> Option<(f32, Vec2)> {
        let [a, b, c] = self.corners.map(Vec3::xz);
        let sides = Vec3::from([(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(spot - from)));
        let is_over = sides.min_element() >= -1e-4 || sides.max_element() <= 1e-4;
        let gradient = -self.normal.xz() / self.normal.y;
        (is_over && self.is_gentle(max_gradient)).then(|| (self.corners[0].y + gradient.dot(spot - a), gradient))
    }
}

impl Filter {
    fn admits(&self, id: ColliderId, collider: &Collider) -> bool {
        self.own != Some(id)
            && !(self.is_level_only && id.is_entity())
            && !(self.is_still_only && collider.motion.is_some())
            && !(self.is_fixed_only && matches!(collider.layer, Layer::Heavy | Layer::Loose))
            && (collider.audience == 0 || self.audiences.contains(&collider.audience))
    }
}
