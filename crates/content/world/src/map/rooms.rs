//! Finds the places that have a roof and walls, which the sky hardly lights.

use std::collections::{BTreeMap, HashSet};

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use holm_sim::{Space, Stepper};

/// `web/src/view/rooms.ts` has the same number.
const CELL_METRES: f64 = 0.5;
/// Whether a place is walled in is decided once for a block of this many cells a side.
const BLOCK_CELLS: i32 = 3;
/// Roofs beyond this many cells, which is 100,000 m², are not looked under.
const MOST_CELLS: usize = 400_000;
const LEAST_HEADROOM_METRES: f64 = 1.7;
const DEEPEST_METRES: f64 = 40.0;
const RAYS: usize = 16;
const RAY_METRES: f32 = 60.0;
/// How dark a place is, by how many of its rays reach the sky.
const DARKNESS: [f32; 5] = [1.0, 1.0, 0.8, 0.5, 0.25];

/// The corners of a box round something solid that may be a roof.
pub(super) type Cover = [DVec3; 2];

/// What is in one cell, from the sky to the ground.
struct Column {
    top: f32,
    /// The lowest floor, the highest ceiling and the greatest darkness of its storeys, or none if it has no headroom.
    room: Option<[f32; 3]>,
}

struct Survey<'a> {
    space: &'a Space,
    stepper: Stepper,
    dark_blocks: HashSet<[i32; 3]>,
}

/// Returns `rooms` for the scene.
pub(super) fn find(covers: &[Cover], space: &Space) -> Vec<[f32; 6]> {
    let lowest = space.lowest();
    let floor_at = |spot: DVec2| space.terrain().map_or(lowest, |terrain| terrain.at(spot).height.into());
    let mut tops: BTreeMap<[i32; 2], f64> = BTreeMap::new();
    for [low, high] in covers.iter().filter(|[low, high]| (high - low).xz().min_element() >= 2.0 * CELL_METRES) {
        let (first, last) = ((low.xz() / CELL_METRES).floor().as_ivec2(), (high.xz() / CELL_METRES).floor().as_ivec2());
        let count = (last - first + 1).as_dvec2().element_product();
        if high.y < floor_at((low + high).xz() / 2.0) + LEAST_HEADROOM_METRES
            || tops.len() as f64 + count > MOST_CELLS as f64
        {
            continue;
        }
        for cell in (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| [row, column])) {
            tops.entry(cell).and_modify(|top| *top = top.max(high.y)).or_insert(high.y);
        }
    }
    let mut survey = Survey { space, stepper: Stepper::default(), dark_blocks: HashSet::new() };
    let look_under = |(cell @ [row, column], top): ([i32; 2], f64)| {
        let spot = (DVec2::new(column.into(), row.into()) + 0.5) * CELL_METRES;
        (cell, survey.look_under(DVec3::new(spot.x, top + 0.1, spot.y), floor_at(spot), cell))
    };
    let (cells, mut strips): (BTreeMap<_, _>, Vec<[f32; 6]>) = (tops.into_iter().map(look_under).collect(), Vec::new());
    for (&[row, column], Column { top, room }) in &cells {
        // A cell with no headroom is a wall or the like, which is as dark as the room beside it, up to its own top.
        let beside = || {
            let mut rooms = (0..9).filter_map(|at| cells.get(&[row + at / 3 - 1, column + at % 3 - 1])?.room);
            rooms.find(|it| it[2] > 0.0).map(|[floor, ceiling, darkness]| [floor, ceiling.min(*top), darkness])
        };
        let Some([floor, ceiling, darkness]) = room.or_else(beside).filter(|room| room[2] > 0.0) else { continue };
        let (row, column) = (row as f32, column as f32);
        match strips.last_mut() {
            Some(strip) if *strip == [row, strip[1], column - 1.0, floor, ceiling, darkness] => strip[2] = column,
            _ => strips.push([row, column, column, floor, ceiling, darkness]),
        }
    }
    strips
}

impl Survey<'_> {
    fn distance(&mut self, from: DVec3, direction: Vec3, reach: f64) -> Option<f64> {
        self.stepper.cast_ray(self.space, from, direction, reach as f32).map(|hit| hit.distance.into())
    }

    fn look_under(&mut self, above: DVec3, ground: f64, cell: [i32; 2]) -> Column {
        let bottom = ground.max(above.y - DEEPEST_METRES);
        let Some(roof) = self.distance(above, Vec3::NEG_Y, above.y - bottom) else {
            return Column { top: 0.0, room: Some([0.0; 3]) };
        };
        let rounded = |height: f64| (height * 4.0).floor() as f32 / 4.0;
        let (mut height, mut room) = (above.y - roof, None::<[f32; 3]>);
        while height - bottom > 0.3 {
            let from = above.with_y(height - 0.3);
            let Some(drop) = self.distance(from, Vec3::NEG_Y, DEEPEST_METRES) else { break };
            // A ray that starts inside a box has no length.
            height = from.y - drop;
            let rise = if drop > 0.0 { self.distance(from, Vec3::Y, DEEPEST_METRES).unwrap_or(0.0) } else { 0.0 };
            let (floor, head) = (rounded(height), above.with_y(height + 1.2));
            if drop + rise >= LEAST_HEADROOM_METRES && !self.is_inside_a_model(head) {
                let darkness = self.darkness_at(head, cell);
                room = match room {
                    Some([_, highest, darkest]) if darkest > 0.0 => Some([floor, highest, darkness.max(darkest)]),
                    _ => Some([floor, rounded(from.y + rise), darkness]),
                };
            } else if let Some(room) = &mut room {
                // This is under a table, or inside something that stands in the room.
                room[0] = floor;
            }
        }
        Column { top: rounded(above.y - roof), room }
    }

    /// A rock or a roof is hollow, but from within one sees the backs of its triangles.
    fn is_inside_a_model(&mut self, from: DVec3) -> bool {
        let sees_a_back = |way: &Vec3| {
            self.stepper.cast_ray(self.space, from, *way, RAY_METRES).is_some_and(|hit| hit.is_from_behind)
        };
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().filter(sees_a_back).nth(1).is_some()
    }

    /// Whether a ray gets out from under the roof before it meets a wall.
    fn escapes(&mut self, from: DVec3, direction: Vec3) -> bool {
        let Some(distance) = self.distance(from, direction, RAY_METRES.into()) else { return true };
        let is_open = |share: &f64| {
            self.distance(from + direction.as_dvec3() * distance * *share, Vec3::Y, DEEPEST_METRES).is_none()
        };
        [0.9, 0.6].iter().all(is_open)
    }

    fn darkness_at(&mut self, from: DVec3, [row, column]: [i32; 2]) -> f32 {
        let key = [row.div_euclid(BLOCK_CELLS), column.div_euclid(BLOCK_CELLS), (from.y / 2.0).floor() as i32];
        // A block may lie on both sides of a wall, so only full darkness is shared, and only with cells that are roofed themselves.
        if self.dark_blocks.contains(&key) {
            return 1.0;
        }
        let mut open = 0;
        for ray in 0..RAYS {
            // The stride of 7 spreads the first rays round the circle, so that an open place is soon known.
            let (sin, cos) = libm::sincosf(std::f32::consts::TAU * ((ray * 7 % RAYS) as f32 + 0.37) / RAYS as f32);
            let direction = Vec3::new(sin, [0.03, 0.2][ray / 2 % 2], cos).normalize();
            open += usize::from(self.escapes(from, direction));
            if open == DARKNESS.len() {
                return 0.0;
            }
        }
        if DARKNESS[open] == 1.0 {
            self.dark_blocks.insert(key);
        }
        DARKNESS[open]
    }
}
