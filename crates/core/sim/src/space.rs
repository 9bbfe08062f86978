use glam::{DVec2, DVec3, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::query::ShapeCastOptions;
use parry3d::query::details::cast_shapes_support_map_support_map;
use parry3d::shape::{Ball, Triangle};
use rustc_hash::FxHashMap;

use crate::{Collider, ColliderId, Neighbour, Terrain, WORLD_LIMIT};

const CELL_METRES: f64 = 8.0;
/// A collider that spans more cells than this is checked by every query instead of being listed in each.
const MOST_CELLS: f64 = 4096.0;

/// Everything solid in a map: its terrain, and its colliders behind a broad phase.
#[derive(Clone, Default)]
pub struct Space {
    terrain: Option<Terrain>,
    /// In a side view, all bodies are at Z = 0, and within half of this from X = 0.
    side_length: Option<f32>,
    /// Whether there is water everywhere up to height zero.
    has_sea: bool,
    colliders: FxHashMap<ColliderId, Collider>,
    cells: FxHashMap<(i32, i32), Vec<Listing>>,
    oversized: Vec<Listing>,
}

#[derive(Clone, Copy)]
struct Listing {
    id: ColliderId,
    bounds: [DVec3; 2],
}

/// The colliders, faces and walkers near a body. It is kept between queries to reuse its memory.
#[derive(Default)]
pub(crate) struct Nearby {
    /// The time at which moving platforms are met.
    pub(crate) seconds: f64,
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
        Self { terrain, ..Self::default() }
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
        self.terrain.as_ref()
    }

    /// How far from the origin a body may go in X and Z.
    pub fn half_size(&self) -> DVec2 {
        let whole =
            self.terrain.as_ref().filter(|_| !self.has_sea).map_or(DVec2::splat(WORLD_LIMIT), Terrain::half_size);
        self.side_length.map_or(whole, |length| DVec2::new(whole.x.min(f64::from(length) / 2.0), 0.0))
    }

    /// The height of the lowest thing that can be stood on, or less.
    pub fn lowest(&self) -> f64 {
        let terrain = self.terrain.iter().flat_map(Terrain::heights).map(f64::from);
        terrain.chain(self.colliders.values().map(|collider| collider.bounds()[0].y)).reduce(f64::min).unwrap_or(0.0)
    }

    pub fn collider(&self, id: ColliderId) -> Option<&Collider> {
        self.colliders.get(&id)
    }

    /// Adds a collider, or replaces the one with this id, which is also how one is moved.
    pub fn insert(&mut self, id: ColliderId, collider: Collider) {
        self.remove(id);
        let listing = Listing { id, bounds: collider.bounds() };
        if is_oversized(listing.bounds) {
            self.oversized.push(listing);
        } else {
            for cell in cells_under(listing.bounds) {
                self.cells.entry(cell).or_default().push(listing);
            }
        }
        self.colliders.insert(id, collider);
    }

    pub fn remove(&mut self, id: ColliderId) -> Option<Collider> {
        let collider = self.colliders.remove(&id)?;
        let bounds = collider.bounds();
        if is_oversized(bounds) {
            self.oversized.retain(|listing| listing.id != id);
            return Some(collider);
        }
        for cell in cells_under(bounds) {
            if let Some(listings) = self.cells.get_mut(&cell) {
                listings.retain(|listing| listing.id != id);
                if listings.is_empty() {
                    self.cells.remove(&cell);
                }
            }
        }
        Some(collider)
    }

    /// Finds the colliders and faces that may touch `region`, which is relative to `origin`.
    pub(crate) fn gather(&self, nearby: &mut Nearby, origin: DVec3, region: &Aabb) {
        nearby.colliders.clear();
        nearby.faces.clear();
        if self.colliders.is_empty() {
            return;
        }
        let [low, high] = [origin + region.mins.as_dvec3(), origin + region.maxs.as_dvec3()];
        let listed = cells_under([low, high]).filter_map(|cell| self.cells.get(&cell)).flatten();
        for Listing { id, bounds } in listed.chain(&self.oversized) {
            if bounds[0].cmple(high).all() && bounds[1].cmpge(low).all() {
                nearby.colliders.push(*id);
            }
        }
        // Sorted, so that a step does not depend on the order in which colliders were added.
        nearby.colliders.sort_unstable();
        nearby.colliders.dedup();
        for &collider in &nearby.colliders {
            self.colliders[&collider].visit_triangles(nearby.seconds, origin, region, |corners @ [a, b, c]| {
                let bounds = Aabb::new(a.min(b).min(c), a.max(b).max(c));
                if bounds.intersects(region)
                    && let Some(normal) = (b - a).cross(c - a).try_normalize()
                {
                    let normal = if normal.y < 0.0 { -normal } else { normal };
                    nearby.faces.push(Face { corners, normal, bounds, collider });
                }
            });
        }
    }

    pub(crate) fn sweep_ball(&self, nearby: &mut Nearby, from: DVec3, direction: Vec3, reach: f32, radius: f32) -> f32 {
        let reach = self.terrain().map_or(reach, |terrain| terrain.sweep_ball(from, direction, reach, radius));
        self.gather(nearby, from, &Aabb::from_points([Vec3::ZERO, direction * reach]).loosened(radius));
        nearby.faces.iter().fold(reach, |nearest, face| {
            let options =
                ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(nearest) };
            let triangle = Triangle::from(face.corners);
            cast_shapes_support_map_support_map(&Pose::IDENTITY, direction, &triangle, &Ball::new(radius), options)
                .map_or(nearest, |hit| hit.time_of_impact.min(nearest))
        })
    }
}

fn is_oversized([low, high]: [DVec3; 2]) -> bool {
    let cells = (high - low) / CELL_METRES + 1.0;
    cells.x * cells.z > MOST_CELLS
}

fn cells_under([low, high]: [DVec3; 2]) -> impl Iterator<Item = (i32, i32)> {
    // The offset makes truncation round down, which is cheaper than `floor` on processors that lack it.
    let cell = |metres: f64| ((metres + 2.0 * WORLD_LIMIT) / CELL_METRES) as i32;
    (cell(low.z)..=cell(high.z)).flat_map(move |z| (cell(low.x)..=cell(high.x)).map(move |x| (x, z)))
}
