use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

/// The least step of a sweep, in metres. Without it a ray would creep up on the ground for ever.
const SHORTEST_STRIDE: f32 = 0.05;

/// A grid of heights centred on the origin. Each cell is two triangles, split from its +X-Z corner to its -X+Z one.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    columns: usize,
    rows: usize,
    half_size: DVec2,
    cells_per_metre: DVec2,
    lowest: f32,
    metres_per_level: f32,
    levels: Vec<u16>,
}

#[derive(Clone, Copy, Debug)]
pub struct TerrainPoint {
    pub height: f32,
    /// Rise per metre along X and Z.
    pub gradient: Vec2,
}

impl Terrain {
    /// `levels` runs row by row from -X-Z; 0 is at `heights[0]` and 65,535 at `heights[1]`.
    /// Returns `None` unless the levels fill a grid of at least two by two, and the sizes are usable.
    pub fn new(columns: usize, size: Vec2, heights: [f32; 2], levels: Vec<u16>) -> Option<Self> {
        let rows = levels.len().checked_div(columns)?;
        let is_grid = columns >= 2 && rows >= 2 && rows * columns == levels.len();
        let is_finite = size.is_finite() && heights.iter().all(|height| height.is_finite());
        (is_grid && is_finite && size.min_element() > 0.0).then(|| Self {
            columns,
            rows,
            half_size: size.as_dvec2() / 2.0,
            cells_per_metre: DVec2::new((columns - 1) as f64, (rows - 1) as f64) / size.as_dvec2(),
            lowest: heights[0],
            metres_per_level: (heights[1] - heights[0]) / f32::from(u16::MAX),
            levels,
        })
    }

    pub fn half_size(&self) -> DVec2 {
        self.half_size
    }

    /// The shorter side of a cell.
    pub fn cell_metres(&self) -> f32 {
        1.0 / self.cells_per_metre.max_element() as f32
    }

    /// The height of every grid point, row by row.
    pub fn heights(&self) -> impl Iterator<Item = f32> {
        (0..self.levels.len()).map(|index| self.grid_height(index))
    }

    /// The column and row of the cell at `point`, or of the nearest one.
    pub fn cell_at(&self, point: DVec2) -> [usize; 2] {
        let grid = (point + self.half_size) * self.cells_per_metre;
        [(grid.x as usize).min(self.columns - 2), (grid.y as usize).min(self.rows - 2)]
    }

    /// The grid point at a column and a row, if there is one.
    pub fn grid_point(&self, column: usize, row: usize) -> Option<DVec3> {
        let spot = DVec2::new(column as f64, row as f64) / self.cells_per_metre - self.half_size;
        let height = || f64::from(self.grid_height(row * self.columns + column));
        (column < self.columns && row < self.rows).then(|| DVec3::new(spot.x, height(), spot.y))
    }

    /// The ground at `point` (X and Z). Beyond the edge it gives the nearest ground.
    #[inline]
    pub fn at(&self, point: DVec2) -> TerrainPoint {
        let last = DVec2::new((self.columns - 1) as f64, (self.rows - 1) as f64);
        let grid = ((point + self.half_size) * self.cells_per_metre).clamp(DVec2::ZERO, last);
        let column = (grid.x as usize).min(self.columns - 2);
        let row = (grid.y as usize).min(self.rows - 2);
        let within = (grid - DVec2::new(column as f64, row as f64)).as_vec2();

        let first = row * self.columns + column;
        let (along_x, along_z) = (self.grid_height(first + 1), self.grid_height(first + self.columns));
        let (corner, rise, from_corner) = if within.x + within.y <= 1.0 {
            let corner = self.grid_height(first);
            (corner, Vec2::new(along_x - corner, along_z - corner), within)
        } else {
            let corner = self.grid_height(first + self.columns + 1);
            (corner, Vec2::new(corner - along_z, corner - along_x), within - Vec2::ONE)
        };
        TerrainPoint { height: corner + rise.dot(from_corner), gradient: rise * self.cells_per_metre.as_vec2() }
    }

    /// Brings the ground at `point` into the CPU cache, with next to no arithmetic. The result is meaningless.
    #[inline]
    pub fn touch(&self, point: Vec2) -> u16 {
        let grid = (point + self.half_size.as_vec2()) * self.cells_per_metre.as_vec2();
        let first = (grid.y as usize).min(self.rows - 2) * self.columns + (grid.x as usize).min(self.columns - 2);
        self.levels[first] ^ self.levels[first + self.columns]
    }

    /// How far a ball travels before it touches the ground, to within a small share of its radius.
    pub(crate) fn sweep_ball(&self, from: DVec3, direction: Vec3, reach: f32, radius: f32) -> f32 {
        let clearance = |distance: f32| {
            let centre = from + (direction * distance).as_dvec3();
            let ground = self.at(centre.xz());
            (centre.y as f32 - ground.height) / (1.0 + ground.gradient.length_squared()).sqrt() - radius
        };
        let (mut distance, mut clear) = (0.0, clearance(0.0));
        while distance < reach {
            // High above the ground, the sweep can take longer strides without passing through a hill.
            let next = (distance + radius.max(clear / 8.0).max(SHORTEST_STRIDE)).min(reach);
            let next_clear = clearance(next);
            // A ball that starts too close to the ground may still move away from it.
            if next_clear < 0.0 && next_clear < clear {
                return distance + (next - distance) * (clear / (clear - next_clear)).max(0.0);
            }
            (distance, clear) = (next, next_clear);
        }
        reach
    }

    #[inline]
    fn grid_height(&self, index: usize) -> f32 {
        self.lowest + f32::from(self.levels[index]) * self.metres_per_level
    }
}
