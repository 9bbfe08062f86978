//! Finds ways round obstacles.
//!
//! The mesh is baked a tile at a time, as searches reach it, so a map's size costs nothing and a reload is quick. Each
//! tick allows a fixed amount of work, which keeps it both short and the same on every machine.

mod driver;
mod funnel;
mod links;
mod tile;
mod walk;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{DVec3, IVec2, Vec3Swizzles};
use holm_sim::{Movement, Space, Stepper, swimming_depth};
use rustc_hash::FxHashMap;

pub use self::driver::Driver;
use self::tile::{Beyond, Build, Polygon};
pub use self::walk::{Stride, Walk};

const TILES_PER_TICK: u32 = 1;
const SEARCHES_PER_TICK: u32 = 32;
/// When more tiles than this are cached, the cache is cleared.
const MOST_TILES: usize = 8192;
/// A search looks no further than this. A longer way is found a stretch at a time.
const HORIZON_METRES: f64 = 80.0;
const MOST_VISITS: usize = 4096;
/// A drop or a ladder counts as this much longer than it is, so that an easy way round is preferred.
const LINK_METRES: f64 = 3.0;
/// The end of a link must be this near to somewhere that can be walked on.
const LANDING_METRES: f64 = 0.7;

/// The corners of a way, ending at the goal or as near as can be found.
type Way = Vec<DVec3>;

#[derive(Default)]
pub struct Navigator {
    tiles: FxHashMap<(Build, IVec2), Arc<[Polygon]>>,
    /// Each size of body that it has baked for.
    builds: Vec<Build>,
    baked: u32,
    searches: u32,
    stepper: Stepper,
    /// Rises whenever tiles are dropped, so that walks know to plan again.
    revision: u32,
}

/// A tile, and a polygon in it.
type Node = (IVec2, u16);

struct Visit {
    node: Node,
    /// Where the way enters the polygon, and its length so far.
    point: DVec3,
    length: f64,
    /// The index of the previous visit, and the way from it to this one.
    came: Option<(usize, Passage)>,
}

#[derive(Clone, Copy)]
enum Passage {
    /// The edge that two polygons share.
    Gate([DVec3; 2]),
    /// The start and the end of a drop or a ladder.
    Link([DVec3; 2]),
}

impl Navigator {
    pub fn begin_tick(&mut self) {
        (self.baked, self.searches) = (0, 0);
        if self.tiles.len() > MOST_TILES {
            self.tiles.clear();
        }
    }

    /// Drops every baked tile. Call when colliders have been added or removed.
    pub fn forget(&mut self) {
        self.tiles.clear();
        self.revision = self.revision.wrapping_add(1);
    }

    /// Drops the tiles that a change within a box may affect.
    pub(crate) fn forget_within(&mut self, [low, high]: [DVec3; 2]) {
        for build in &self.builds {
            let [low, high] =
                [low.xz() - build.margin_metres(), high.xz() + build.margin_metres()].map(|it| build.tile_at(it));
            let before = self.tiles.len();
            if (high - low + 1).as_dvec2().element_product() > before as f64 {
                self.tiles.retain(|(other, tile), _| other != build || tile.cmplt(low).any() || tile.cmpgt(high).any());
            } else {
                for (x, z) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| (x, z))) {
                    self.tiles.remove(&(*build, IVec2::new(x, z)));
                }
            }
            self.revision = self.revision.wrapping_add(u32::from(self.tiles.len() != before));
        }
    }

    /// Finds a path. Returns `None` if this tick's work ran out, and the caller should ask again in a later tick.
    fn find(&mut self, space: &Space, movement: &Movement, from: DVec3, to: DVec3) -> Option<Way> {
        // Water has no polygons, and a swimmer makes straight for the goal until their feet touch.
        if space.has_sea() && from.y <= swimming_depth(movement) {
            return Some(vec![to]);
        } else if space.is_side_view() {
            return Some(vec![to.with_z(0.0)]);
        }
        self.searches = Some(self.searches + 1).filter(|searches| *searches <= SEARCHES_PER_TICK)?;
        let build = Build::of(movement);
        let Some((first, start)) = self.locate(space, build, from)? else { return Some(vec![to]) };
        let is_far = from.xz().distance(to.xz()) > HORIZON_METRES;
        let goal = if is_far { None } else { self.locate(space, build, to)? };
        let aim = goal.map_or(to, |(_, point)| point);

        let mut visits = vec![Visit { node: first, point: start, length: 0.0, came: None }];
        let mut shortest = FxHashMap::from_iter([(first, 0.0)]);
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        let mut best = (f64::MAX, 0, start);
        while let Some(Reverse((_, index))) = open.pop().filter(|_| visits.len() < MOST_VISITS) {
            let Visit { node, point, length, .. } = visits[index];
            let nearest = self.tile(space, build, node.0)?[usize::from(node.1)].nearest(aim);
            if goal.is_some_and(|(last, _)| last == node) {
                best = (0.0, index, aim);
                break;
            } else if nearest.distance(aim) < best.0 {
                best = (nearest.distance(aim), index, nearest);
            }
            match point.xz().distance(from.xz()) > HORIZON_METRES {
                true if is_far => break,
                true => continue,
                false => {}
            }
            for (next, passage) in self.neighbours(space, build, node)? {
                let (entry, length) = match passage {
                    Passage::Gate(gate) => {
                        let entry = crossing(gate, point, aim);
                        (entry, length + point.distance(entry))
                    }
                    Passage::Link([start, end]) => {
                        (end, length + point.distance(start) + start.distance(end) + LINK_METRES)
                    }
                };
                if shortest.get(&next).is_none_or(|known| length < known - 1e-6) {
                    shortest.insert(next, length);
                    open.push(Reverse(((length + entry.distance(aim)).to_bits(), visits.len())));
                    visits.push(Visit { node: next, point: entry, length, came: Some((index, passage)) });
                }
            }
        }
        let back = std::iter::successors(visits[best.1].came, |(earlier, _)| visits[*earlier].came);
        let (mut way, mut from, mut gates) = (Way::new(), start, Vec::new());
        for (_, passage) in back.collect::<Vec<_>>().into_iter().rev() {
            match passage {
                Passage::Gate(gate) => gates.push(gate),
                Passage::Link([start, end]) => {
                    way.extend(funnel::pull_taut(from, std::mem::take(&mut gates), start));
                    from = *way.push_mut(end);
                }
            }
        }
        way.extend(funnel::pull_taut(from, gates, best.2));
        Some(way)
    }

    fn tile(&mut self, space: &Space, build: Build, tile: IVec2) -> Option<Arc<[Polygon]>> {
        if !self.tiles.contains_key(&(build, tile)) {
            self.baked = Some(self.baked + 1).filter(|baked| *baked <= TILES_PER_TICK)?;
            if !self.builds.contains(&build) {
                self.builds.push(build);
            }
            self.tiles.insert((build, tile), build.bake(space, &mut self.stepper, tile).into());
        }
        self.tiles.get(&(build, tile)).cloned()
    }

    /// Finds the walkable point nearest to `point`, if there is one. The outer `None` means that this tick's work ran out.
    fn locate(&mut self, space: &Space, build: Build, point: DVec3) -> Option<Option<(Node, DVec3)>> {
        let (low, high) = (build.tile_at(point.xz() - 1.0), build.tile_at(point.xz() + 1.0));
        let mut best: Option<(f64, (Node, DVec3))> = None;
        for tile in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z))) {
            for (index, polygon) in (0..).zip(self.tile(space, build, tile)?.iter()) {
                let nearest = polygon.nearest(point);
                // A polygon knows the heights of its corners only, so within their range any height fits.
                let heights = || polygon.corners.iter().map(|(corner, _)| corner.y - point.y);
                let off_level = heights().fold(f64::MAX, f64::min).max(-heights().fold(f64::MIN, f64::max)).max(0.0);
                let cost = nearest.xz().distance(point.xz()) + off_level;
                if best.is_none_or(|(least, _)| cost < least) {
                    best = Some((
                        cost,
                        ((tile, index), nearest.with_y(if off_level < 0.5 { point.y } else { nearest.y })),
                    ));
                }
            }
        }
        Some(best.map(|(_, found)| found))
    }

    fn neighbours(&mut self, space: &Space, build: Build, (tile, index): Node) -> Option<Vec<(Node, Passage)>> {
        let mut found = Vec::new();
        for (edge, beyond) in self.tile(space, build, tile)?[usize::from(index)].edges() {
            match beyond {
                Beyond::Wall => {}
                Beyond::Polygon(other) => found.push(((tile, other), Passage::Gate(edge))),
                Beyond::Tile(side) => {
                    for (other, polygon) in (0..).zip(self.tile(space, build, tile + side)?.iter()) {
                        let facing = polygon.edges().filter(|(_, beyond)| *beyond == Beyond::Tile(-side));
                        let gates = facing.filter_map(|(theirs, _)| overlap(edge, theirs, build.height_metres() * 0.8));
                        found.extend(gates.map(|gate| ((tile + side, other), Passage::Gate(gate))));
                    }
                }
            }
        }
        for &[start, end] in &self.tile(space, build, tile)?[usize::from(index)].links {
            if let Some((node, _)) =
                self.locate(space, build, end)?.filter(|(_, point)| point.distance(end) < LANDING_METRES)
            {
                found.push((node, Passage::Link([start, end])));
            }
        }
        Some(found)
    }
}

/// The part of an edge that another tile's edge shares, if they are on one floor.
fn overlap([from, to]: [DVec3; 2], theirs: [DVec3; 2], most_rise: f64) -> Option<[DVec3; 2]> {
    let along = (to - from).xz();
    let [a, b] = theirs.map(|end| (end - from).xz().dot(along) / along.length_squared());
    let (low, high) = (a.min(b).max(0.0), a.max(b).min(1.0));
    let rise = |share: f64| (from.lerp(to, share).y - theirs[0].lerp(theirs[1], (share - a) / (b - a)).y).abs();
    ((high - low) * along.length() > 0.05 && rise(low).min(rise(high)) < most_rise)
        .then(|| [from.lerp(to, low), from.lerp(to, high)])
}

/// The point of a gate that makes the way from `from` to `aim` shortest.
fn crossing([a, b]: [DVec3; 2], from: DVec3, aim: DVec3) -> DVec3 {
    let gate = (b - a).xz();
    let [(along_from, off_from), (along_aim, off_aim)] =
        [from, aim].map(|point| ((point - a).xz().dot(gate), gate.perp_dot((point - a).xz()).abs()));
    let along = along_from + (along_aim - along_from) * off_from / (off_from + off_aim).max(1e-12);
    a.lerp(b, (along / gate.length_squared().max(1e-12)).clamp(0.0, 1.0))
}
