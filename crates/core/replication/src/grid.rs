//! Finds the entities near a point.

use glam::{IVec2, Vec2};

/// The grid repeats after this many cells each way, so any size of map takes the same memory and no hashing.
/// Callers check the distance, which weeds out the repeats.
const SIDE: i32 = BLOCK_SIDE * BLOCK_SIDE;
/// The grid is a square of blocks, and each block a square of cells, with this many to a side.
const BLOCK_SIDE: i32 = 8;
const BLOCK: usize = (BLOCK_SIDE * BLOCK_SIDE) as usize;

#[derive(Clone)]
pub struct Grid {
    cells_per_metre: f32,
    /// Each place's index in `blocks`, and then in `cells`. Only a place that has ever held something has a block or a cell of
    /// its own, so a small map's grid is small. The rest share the first of each, which stays empty.
    top: [u8; BLOCK],
    blocks: Vec<[u16; BLOCK]>,
    cells: Vec<Cell>,
}

#[derive(Clone, Default)]
struct Cell {
    slots: Vec<u32>,
    /// Counts the changes to `slots`.
    version: u64,
}

impl Grid {
    pub fn new(cell_metres: f32) -> Self {
        Self {
            cells_per_metre: 1.0 / cell_metres,
            top: [0; BLOCK],
            blocks: vec![[0; BLOCK]],
            cells: vec![Cell::default()],
        }
    }

    pub fn insert(&mut self, slot: u32, spot: Vec2) {
        self.change(spot).push(slot);
    }

    pub fn remove(&mut self, slot: u32, spot: Vec2) {
        self.change(spot).retain(|other| *other != slot);
    }

    #[inline]
    pub fn relocate(&mut self, slot: u32, from: Vec2, to: Vec2) {
        if self.cell(from) != self.cell(to) {
            self.remove(slot, from);
            self.insert(slot, to);
        }
    }

    /// Returns every slot within `radius`, and possibly some beyond it, each once.
    #[inline]
    pub fn around(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = u32> {
        let low = self.cell(centre - radius);
        let high = self.cell(centre + radius).min(low + (SIDE - 1));
        let cells = (low.y..high.y + 1).flat_map(move |z| (low.x..high.x + 1).map(move |x| IVec2::new(x, z)));
        cells.flat_map(|cell| self.slots(cell)).copied()
    }

    /// Brings every cell into the CPU cache. The result is meaningless.
    pub(crate) fn prefetch(&self) -> u32 {
        self.cells.iter().filter_map(|cell| cell.slots.first()).fold(0, |sum, slot| sum ^ slot)
    }

    /// Returns how many entities share a cell with this spot.
    pub(crate) fn count_at(&self, spot: Vec2) -> usize {
        self.slots(self.cell(spot)).len()
    }

    /// Brings an earlier copy of `live` up to date.
    pub(crate) fn update_from(&mut self, live: &Self) {
        if self.cells.len() != live.cells.len() {
            self.top = live.top;
            self.blocks.clone_from(&live.blocks);
            self.cells.resize_with(live.cells.len(), Cell::default);
        }
        for (cell, live) in self.cells.iter_mut().zip(&live.cells) {
            if cell.version != live.version {
                cell.slots.clone_from(&live.slots);
                cell.version = live.version;
            }
        }
    }

    #[inline]
    fn slots(&self, cell: IVec2) -> &[u32] {
        let [block, place] = indices(cell);
        &self.cells[usize::from(self.blocks[usize::from(self.top[block])][place])].slots
    }

    fn change(&mut self, spot: Vec2) -> &mut Vec<u32> {
        let [block, place] = indices(self.cell(spot));
        if self.top[block] == 0 {
            self.top[block] = self.blocks.len() as u8;
            self.blocks.push([0; BLOCK]);
        }
        let index = &mut self.blocks[usize::from(self.top[block])][place];
        if *index == 0 {
            *index = self.cells.len() as u16;
            self.cells.push(Cell::default());
        }
        let cell = &mut self.cells[usize::from(*index)];
        cell.version += 1;
        &mut cell.slots
    }

    #[inline]
    fn cell(&self, spot: Vec2) -> IVec2 {
        // The offset makes truncation round down.
        (spot * self.cells_per_metre + 16_384.0).as_ivec2()
    }
}

/// Returns the place of a cell's block in the grid, and the cell's place in that block.
#[inline]
fn indices(cell: IVec2) -> [usize; 2] {
    let in_square = |at: IVec2| ((at.y & (BLOCK_SIDE - 1)) * BLOCK_SIDE + (at.x & (BLOCK_SIDE - 1))) as usize;
    [in_square(cell >> BLOCK_SIDE.ilog2()), in_square(cell)]
}
