use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::Pose;
use parry3d::query::ShapeCastOptions;
use parry3d::query::details::cast_shapes_support_map_support_map;
use parry3d::shape::{Ball, Triangle};
use rustc_hash::FxHashMap;

use crate::{Collider, ColliderId, Neighbour, Terrain, WORLD_LIMIT};

const CELL_METRES: f64 = 8.0;
/// There are this many grids, each with cells four times as wide as those of the one before. The last cover a whole map.
const GRIDS: usize = 9;
/// A collider is listed in the finest grid in which it spans no more cells than this, so its size costs no memory.
const MOST_CELLS: u64 = 4;

/// Everything solid in a map: its terrain, and its colliders behind a broad phase.
#[derive(Clone, Default)]
pub struct Space {
    terrain: Option<Terrain>,
    /// In a side view, all bodies are at Z = 0, and within half of this from X = 0.
    side_length: Option<f32>,
    /// Whether there is water everywhere up to height zero.
    has_sea: bool,
    colliders: FxHashMap<ColliderId, Collider>,
    /// From the finest, as far as any is in use.
    grids: Vec<FxHashMap<IVec2, Vec<Listing>>>,
    /// Those that are too large for any grid, which every query checks.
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
        let span = Span::under(listing.bounds);
        if let Some(grid) = span.home() {
            self.grids.resize_with(self.grids.len().max(grid + 1), Default::default);
            for cell in span.cells(grid) {
                self.grids[grid].entry(cell).or_insert_with(|| Vec::with_capacity(1)).push(listing);
            }
        } else {
            self.oversized.push(listing);
        }
        self.colliders.insert(id, collider);
    }

    pub fn remove(&mut self, id: ColliderId) -> Option<Collider> {
        let collider = self.colliders.remove(&id)?;
        let span = Span::under(collider.bounds());
        let Some(grid) = span.home() else {
            self.oversized.retain(|listing| listing.id != id);
            return Some(collider);
        };
        for cell in span.cells(grid) {
            if let Some(listings) = self.grids[grid].get_mut(&cell) {
                listings.retain(|listing| listing.id != id);
                if listings.is_empty() {
                    self.grids[grid].remove(&cell);
                }
            }
        }
        Some(collider)
    }

    /// Visits the colliders' triangles that may touch a box about `centre`, relative to it, one collider at a time until
    /// `most` have been visited. It holds none of them in memory, so it suits a box of any size.
    pub fn visit_triangles(&self, centre: DVec3, half: Vec3, mut most: usize, mut visit: impl FnMut([Vec3; 3])) {
        let (region, mut ids) = (Aabb::new(-half, half), Vec::new());
        self.list_colliders(&mut ids, centre, &region);
        for id in ids {
            self.colliders[&id].visit_triangles(0.0, centre, &region, |corners| {
                most = most.saturating_sub(1);
                visit(corners);
            });
            if most == 0 {
                return;
            }
        }
    }

    /// Finds the colliders and faces that may touch `region`, which is relative to `origin`.
    pub(crate) fn gather(&self, nearby: &mut Nearby, origin: DVec3, region: &Aabb) {
        nearby.colliders.clear();
        nearby.faces.clear();
        if self.colliders.is_empty() {
            return;
        }
        self.list_colliders(&mut nearby.colliders, origin, region);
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

    #[inline]
    fn list_colliders(&self, ids: &mut Vec<ColliderId>, origin: DVec3, region: &Aabb) {
        let [low, high] = [origin + region.mins.as_dvec3(), origin + region.maxs.as_dvec3()];
        let mut check = |listings: &[Listing]| {
            for Listing { id, bounds } in listings {
                if bounds[0].cmple(high).all() && bounds[1].cmpge(low).all() {
                    ids.push(*id);
                }
            }
        };
        let span = Span::under([low, high]);
        for (grid, cells) in self.grids.iter().enumerate().filter(|(_, cells)| !cells.is_empty()) {
            for listings in span.cells(grid).filter_map(|cell| cells.get(&cell)) {
                check(listings);
            }
        }
        check(&self.oversized);
        // Sorted, so that a step does not depend on the order in which colliders were added.
        ids.sort_unstable();
        ids.dedup();
    }
}

/// The first and last cells of the finest grid that a box covers.
#[derive(Clone, Copy)]
struct Span([IVec2; 2]);

impl Span {
    fn under(bounds: [DVec3; 2]) -> Self {
        // The offset makes truncation round down, which is cheaper than `floor` on processors that lack it.
        Self(bounds.map(|corner| ((corner.xz() + 2.0 * WORLD_LIMIT) / CELL_METRES).as_ivec2()))
    }

    fn in_grid(self, grid: usize) -> [IVec2; 2] {
        self.0.map(|cell| cell >> (2 * grid as u32))
    }

    /// The grid in which a collider with this span is listed.
    fn home(self) -> Option<usize> {
        (0..GRIDS).find(|grid| {
            let [low, high] = self.in_grid(*grid);
            let [width, depth] = [high.x.abs_diff(low.x), high.y.abs_diff(low.y)].map(|gap| u64::from(gap) + 1);
            width.saturating_mul(depth) <= MOST_CELLS
        })
    }

    fn cells(self, grid: usize) -> impl Iterator<Item = IVec2> {
        let [low, high] = self.in_grid(grid);
        (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| IVec2::new(x, z)))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::{Placement, Shape};

    #[test]
    fn colliders_of_any_size_are_found_exactly_and_each_is_listed_in_few_cells() {
        let (mut random, mut space) = (rand_pcg::Pcg32::seed_from_u64(1), Space::default());
        let mut point = |reach: f64| DVec3::from_array([(); 3].map(|()| random.random_range(-reach..reach)));
        for id in 0..600 {
            let scale = point(7.0).to_array().map(|power| libm::pow(10.0, power) as f32).into();
            let placement = Placement { scale, ..Placement::at(point(300.0)) };
            space.insert(ColliderId(id % 500), Collider::fixed(Shape::Box, placement));
        }
        let listings: usize = space.grids.iter().flat_map(|cells| cells.values()).map(Vec::len).sum();
        assert!(listings <= 4 * 500 && space.grids.len() == GRIDS && !space.oversized.is_empty());
        for _ in 0..300 {
            let (origin, region, mut found) =
                (point(300.0), Aabb::new(Vec3::splat(-20.0), Vec3::splat(20.0)), Vec::new());
            space.list_colliders(&mut found, origin, &region);
            let touches = |id: &ColliderId| {
                let [low, high] = space.colliders[id].bounds();
                low.cmple(origin + 20.0).all() && high.cmpge(origin - 20.0).all()
            };
            assert_eq!(found, (0..500).map(ColliderId).filter(touches).collect::<Vec<_>>());
        }
    }
}
