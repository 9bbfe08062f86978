//! Finds the entities near a point.

use glam::{IVec2, Vec2};

/// The grid repeats after this many cells each way, so any size of map takes the same memory and no hashing.
/// Callers check the distance, which weeds out the repeats.
const SIDE: i32 = 64;

#[derive(Clone)]
pub struct Grid {
    cells_per_metre: f32,
    cells: Vec<Vec<u32>>,
}

impl Grid {
    pub fn new(cell_metres: f32) -> Self {
        Self { cells_per_metre: 1.0 / cell_metres, cells: vec![Vec::new(); (SIDE * SIDE) as usize] }
    }

    pub fn insert(&mut self, slot: u32, spot: Vec2) {
        let index = index(self.cell(spot));
        self.cells[index].push(slot);
    }

    pub fn remove(&mut self, slot: u32, spot: Vec2) {
        let index = index(self.cell(spot));
        self.cells[index].retain(|other| *other != slot);
    }

    #[inline]
    pub fn relocate(&mut self, slot: u32, from: Vec2, to: Vec2) {
        if self.cell(from) != self.cell(to) {
            self.remove(slot, from);
            self.insert(slot, to);
        }
    }

    /// Brings every cell into the CPU cache, if there are enough `viewers` to be worth it. The result is meaningless.
    pub fn prefetch(&self, viewers: usize) -> u32 {
        let cells = if viewers < 100 { &[] } else { self.cells.as_slice() };
        cells.iter().filter_map(|cell| cell.first()).fold(0, |sum, slot| sum ^ slot)
    }

    /// Returns every slot within `radius`, and possibly some beyond it, each once.
    #[inline]
    pub fn around(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = u32> {
        let low = self.cell(centre - radius);
        let high = self.cell(centre + radius).min(low + (SIDE - 1));
        let cells = (low.y..high.y + 1).flat_map(move |z| (low.x..high.x + 1).map(move |x| IVec2::new(x, z)));
        cells.flat_map(|cell| &self.cells[index(cell)]).copied()
    }

    #[inline]
    fn cell(&self, spot: Vec2) -> IVec2 {
        // The offset makes truncation round down.
        (spot * self.cells_per_metre + 16_384.0).as_ivec2()
    }
}

fn index(cell: IVec2) -> usize {
    ((cell.y & (SIDE - 1)) * SIDE + (cell.x & (SIDE - 1))) as usize
}
