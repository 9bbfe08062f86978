//! Colliders behind hash grids, which find those near a box.

use glam::{DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::{Collider, ColliderId, WORLD_LIMIT};

const CELL_METRES: f64 = 8.0;
/// There are this many grids, each with cells four times as wide as those of the one before. The last cover a whole map.
const GRIDS: usize = 9;
/// A collider is listed in the finest grid in which it spans no more cells than this, so its size costs no memory.
const MOST_CELLS: u64 = 4;

#[derive(Clone, Default)]
pub(crate) struct BroadPhase {
    pub(crate) colliders: FxHashMap<ColliderId, Collider>,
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

impl BroadPhase {
    /// Adds a collider, or replaces the one with this id, which is also how one is moved.
    pub(crate) fn insert(&mut self, id: ColliderId, collider: Collider) {
        let listing = Listing { id, bounds: collider.bounds() };
        let span = Span::under(listing.bounds);
        if let Some(grid) = span.home()
            && let Some(old) = self.colliders.get_mut(&id).filter(|old| Span::under(old.bounds()) == span)
        {
            *old = collider;
            for cell in span.cells(grid) {
                let listings = self.grids[grid].get_mut(&cell).into_iter().flatten();
                listings.filter(|it| it.id == id).for_each(|it| *it = listing);
            }
            return;
        }
        self.remove(id);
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

    pub(crate) fn remove(&mut self, id: ColliderId) -> Option<Collider> {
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

    /// Appends the colliders whose bounds touch a box. One may be listed more than once.
    #[inline]
    pub(crate) fn list(&self, ids: &mut Vec<ColliderId>, [low, high]: [DVec3; 2]) {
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
    }
}

/// The first and last cells of the finest grid that a box covers.
#[derive(Clone, Copy, PartialEq)]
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
        let (mut random, mut phase) = (rand_pcg::Pcg32::seed_from_u64(1), BroadPhase::default());
        let mut point = |reach: f64| DVec3::from_array([(); 3].map(|()| random.random_range(-reach..reach)));
        for id in 0..600 {
            let scale = point(7.0).to_array().map(|power| libm::pow(10.0, power) as f32).into();
            let placement = Placement { scale, ..Placement::at(point(300.0)) };
            phase.insert(ColliderId(id % 500), Collider::fixed(Shape::Box, placement));
        }
        let listings: usize = phase.grids.iter().flat_map(|cells| cells.values()).map(Vec::len).sum();
        assert!(listings <= 4 * 500 && phase.grids.len() == GRIDS && !phase.oversized.is_empty());
        for _ in 0..300 {
            let (origin, mut found) = (point(300.0), Vec::new());
            phase.list(&mut found, [origin - 20.0, origin + 20.0]);
            found.sort_unstable();
            found.dedup();
            let touches = |id: &ColliderId| {
                let [low, high] = phase.colliders[id].bounds();
                low.cmple(origin + 20.0).all() && high.cmpge(origin - 20.0).all()
            };
            assert_eq!(found, (0..500).map(ColliderId).filter(touches).collect::<Vec<_>>());
        }
    }
}
