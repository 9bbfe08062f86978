//! One square of navigation mesh, baked by Recast.

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3A, Vec3Swizzles};
use holm_sim::{Filter, Layer, Movement, Space, Stepper};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, Contour, HeightfieldBuilder, PolygonNavmesh, TriMesh,
};

use super::links;

const TILE_CELLS: u16 = 72;
const SMALLEST_CELL_METRES: f32 = 0.11;
/// A body's radius is about this many cells.
const RADIUS_CELLS: f32 = 3.0;
const CELL_HEIGHT_METRES: f32 = 0.1;
/// The terrain is sampled this many times across a tile.
const TERRAIN_STEPS: usize = 16;
const MOST_CORNERS: u16 = 6;
const MOST_HOLES: usize = 64;
/// How far an outline may stray, in cells. One that then crosses itself is drawn again more exactly.
const OUTLINE_ERRORS: [f32; 2] = [0.8, 0.3];
/// Recast marks an edge on a tile's rim with this bit, and its side in the lowest two.
const RIM: u16 = 0x8000;
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

/// The properties of a body that a navigation mesh depends on. The height and the climb are in cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Build {
    cell_millimetres: u16,
    radius_millimetres: u16,
    height: u16,
    climb: u16,
    gradient_percent: u16,
}

pub(super) struct Polygon {
    /// Each corner comes with what lies beyond the edge from it to the next corner.
    pub(super) corners: Vec<(DVec3, Beyond)>,
    /// The start and the end of each drop or ladder that leaves from it.
    pub(super) links: Vec<[DVec3; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beyond {
    Wall,
    Polygon(u16),
    /// The tile at this offset.
    Tile(IVec2),
}

impl Build {
    pub(super) fn of(movement: &Movement) -> Self {
        let cell = (movement.radius / RADIUS_CELLS).max(SMALLEST_CELL_METRES);
        // With a smaller climb, Recast would take a walkable slope for a series of ledges.
        let climb = movement.step.max(2.0 * cell * movement.max_gradient);
        Self {
            cell_millimetres: (cell * 1000.0) as u16,
            radius_millimetres: (movement.radius * 1000.0) as u16,
            height: ((movement.height / CELL_HEIGHT_METRES - 0.01).ceil() as u16).max(3),
            climb: (climb / CELL_HEIGHT_METRES).round() as u16,
            gradient_percent: (movement.max_gradient * 100.0) as u16,
        }
    }

    pub(super) fn tile_at(self, spot: DVec2) -> IVec2 {
        (spot / self.tile_metres()).floor().as_ivec2()
    }

    pub(super) fn height_metres(self) -> f64 {
        (f32::from(self.height) * CELL_HEIGHT_METRES).into()
    }

    /// How far beyond its own square a tile depends on the colliders.
    pub(super) fn margin_metres(self) -> f64 {
        f64::from(self.radius_millimetres) / 500.0 + 1.0
    }

    fn radius_cells(self) -> u16 {
        self.radius_millimetres.div_ceil(self.cell_millimetres)
    }

    /// A walker of this build, less wide by `slack`.
    fn walker(self, slack: f32) -> Movement {
        let (height, max_gradient) =
            (self.height_metres() as f32 - CELL_HEIGHT_METRES, f32::from(self.gradient_percent) / 100.0);
        let radius = (f32::from(self.radius_millimetres) / 1000.0 - slack).max(0.01);
        Movement { radius, height, step: f32::from(self.climb) * CELL_HEIGHT_METRES, max_gradient, ..Movement::CRISP }
    }

    fn cell_metres(self) -> f32 {
        f32::from(self.cell_millimetres) / 1000.0
    }

    fn tile_metres(self) -> f64 {
        f64::from(self.cell_metres()) * f64::from(TILE_CELLS)
    }

    /// A tile that Recast cannot make sense of has nowhere to walk.
    pub(super) fn bake(self, space: &Space, stepper: &mut Stepper, tile: IVec2) -> Vec<Polygon> {
        let corner = tile.as_dvec2() * self.tile_metres();
        let centre = (corner + self.tile_metres() / 2.0).extend(0.0).xzy();
        let border = self.radius_cells() + 4;
        stepper.set_filter(Filter { is_fixed_only: true, is_still_only: true, ..Filter::default() });
        let half = self.cell_metres() * f32::from(TILE_CELLS / 2 + border);
        let (triangles, slim) = (self.triangles(space, stepper, centre, half), self.walker(self.cell_metres() / 3.0));
        let has_room = |feet: Vec3| stepper.has_room(space, &slim, centre + feet.as_dvec3());
        let Some(mesh) = self.recast(triangles, half, border, has_room) else {
            return Vec::new();
        };
        let scale = DVec3::new(self.cell_metres().into(), CELL_HEIGHT_METRES.into(), self.cell_metres().into());
        let origin = DVec3::new(corner.x, mesh.aabb.min.y.into(), corner.y);
        let polygon = |(indices, neighbours): (&[u16], &[u16])| {
            let used = indices.iter().zip(neighbours).take_while(|(index, _)| **index != PolygonNavmesh::NO_INDEX);
            let corners = used.map(|(index, neighbour)| {
                let beyond = match *neighbour {
                    PolygonNavmesh::NO_CONNECTION => Beyond::Wall,
                    rim @ RIM.. => Beyond::Tile(SIDES[usize::from(rim & 3)]),
                    polygon => Beyond::Polygon(polygon),
                };
                (origin + mesh.vertices[usize::from(*index)].as_dvec3() * scale, beyond)
            });
            Polygon { corners: corners.collect(), links: Vec::new() }
        };
        let size = usize::from(MOST_CORNERS);
        let mut polygons: Vec<_> =
            mesh.polygons.chunks(size).zip(mesh.polygon_neighbors.chunks(size)).map(polygon).collect();
        let reach = DVec3::new(half.into(), 20_000.0, half.into());
        links::add_drops(&mut polygons, space, stepper, &self.walker(0.0));
        links::add_ladders(&mut polygons, space, stepper, &self.walker(0.0), [centre - reach, centre + reach]);
        polygons
    }

    fn triangles(self, space: &Space, stepper: &mut Stepper, centre: DVec3, half: f32) -> TriMesh {
        let near = stepper.triangles(space, Layer::Fixed, centre, Vec3::new(half, 20_000.0, half));
        let mut triangles: Vec<[Vec3; 3]> = near.map(|(_, corners)| corners).collect();
        if let Some(terrain) = space.terrain() {
            let point = |column: usize, row: usize| {
                let offset =
                    (DVec2::new(column as f64, row as f64) / TERRAIN_STEPS as f64 * 2.0 - 1.0) * f64::from(half);
                let spot = (centre.xz() + offset).clamp(-space.half_size(), space.half_size());
                (spot - centre.xz()).as_vec2().extend(terrain.at(spot).height).xzy()
            };
            for (column, row) in (0..TERRAIN_STEPS * TERRAIN_STEPS).map(|at| (at % TERRAIN_STEPS, at / TERRAIN_STEPS)) {
                let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| point(column + x, row + z));
                triangles.extend([[a, c, b], [b, c, d]]);
            }
        }
        let area = |[a, b, c]: &[Vec3; 3]| {
            let normal = (*b - *a).cross(*c - *a);
            let is_gentle = normal.xz().length() * 100.0 < normal.y.abs() * f32::from(self.gradient_percent);
            if is_gentle { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE }
        };
        TriMesh {
            vertices: triangles.as_flattened().iter().copied().map(Vec3A::from).collect(),
            indices: (0..triangles.len() as u32)
                .map(|index| [3 * index, 3 * index + 1, 3 * index + 2].into())
                .collect(),
            area_types: triangles.iter().map(area).collect(),
        }
    }

    /// Takes away the ground on which the body would touch something. Recast's own erosion counts whole cells, which would close
    /// any door that is not far wider than the body, so the cells near an edge are tried against the colliders themselves.
    fn erode(self, field: &mut CompactHeightfield, corner: Vec3, mut has_room: impl FnMut(Vec3) -> bool) {
        field.erode_walkable_area(1);
        let whole = field.areas.clone();
        field.erode_walkable_area(self.radius_cells());
        for (index, cell) in field.cells.iter().enumerate() {
            let spot = Vec3::new(
                (index % usize::from(field.width)) as f32 + 0.5,
                0.0,
                (index / usize::from(field.width)) as f32 + 0.5,
            );
            for span in cell.index_range() {
                let feet = corner
                    + (spot * self.cell_metres())
                        .with_y(f32::from(field.spans[span].y) * CELL_HEIGHT_METRES - CELL_HEIGHT_METRES / 2.0);
                if field.areas[span] != whole[span] && has_room(feet) {
                    field.areas[span] = whole[span];
                }
            }
        }
    }

    fn recast(
        self,
        triangles: TriMesh,
        half: f32,
        border: u16,
        has_room: impl FnMut(Vec3) -> bool,
    ) -> Option<PolygonNavmesh> {
        let bounds = triangles.compute_aabb()?;
        let lowest = (bounds.min.y.max(bounds.max.y - 6000.0) - 1.0).floor();
        let aabb = Aabb3d { min: Vec3::new(-half, lowest, -half), max: Vec3::new(half, bounds.max.y + 1.0, half) };
        let builder = HeightfieldBuilder { aabb, cell_size: self.cell_metres(), cell_height: CELL_HEIGHT_METRES };
        let mut field = builder.build().ok()?;
        field.populate_from_trimesh(triangles, self.height, self.climb).ok()?;
        let mut field = field.into_compact(self.height, self.climb).ok()?;
        self.erode(&mut field, aabb.min, has_room);
        field.build_distance_field();
        field.build_regions(border, 8, 400).ok()?;
        OUTLINE_ERRORS.into_iter().find_map(|error| {
            let outline = |field: &CompactHeightfield| field.build_contours(error, 0, BuildContoursFlags::default());
            let mut outlines = outline(&field);
            for _ in 0..MOST_HOLES {
                let Some(hole) = outlines.contours.iter().find(|contour| is_hole(contour)) else { break };
                cut_through(&mut field, hole);
                outlines = outline(&field);
            }
            outlines.into_polygon_mesh(MOST_CORNERS).ok()
        })
    }
}

/// A hole's outline runs the other way round.
fn is_hole(contour: &Contour) -> bool {
    let corners = contour.raw_vertices.iter().map(|(corner, _)| (i64::from(corner.x), i64::from(corner.z)));
    corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| to.0 * from.1 - from.0 * to.1).sum::<i64>() < 0
}

/// rerecast cannot triangulate a region with a hole, so such a region becomes two.
fn cut_through(field: &mut CompactHeightfield, hole: &Contour) {
    let rows = || hole.raw_vertices.iter().map(|(corner, _)| corner.z);
    let middle = field.border_size + rows().min().unwrap_or(0).midpoint(rows().max().unwrap_or(0));
    field.max_region += 1;
    for cell in usize::from(middle) * usize::from(field.width)..field.cells.len() {
        let spans = field.spans[field.cells[cell].index_range()].iter_mut();
        for span in spans.filter(|span| span.region == hole.region) {
            span.region = field.max_region;
        }
    }
}

impl Polygon {
    pub(super) fn edges(&self) -> impl Iterator<Item = ([DVec3; 2], Beyond)> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|((from, beyond), (to, _))| ([*from, *to], *beyond))
    }

    /// Returns the polygon's nearest point, as seen from above.
    pub(super) fn nearest(&self, point: DVec3) -> DVec3 {
        let on_edges = self.edges().map(|(edge, _)| nearest_on(edge, point));
        let on_rim = on_edges.min_by(|a, b| a.xz().distance(point.xz()).total_cmp(&b.xz().distance(point.xz())));
        let on_rim = on_rim.unwrap_or(point);
        let is_inside = self.edges().all(|([from, to], _)| (to - from).xz().perp_dot((point - from).xz()) <= 0.0);
        if is_inside { point.with_y(on_rim.y) } else { on_rim }
    }
}

fn nearest_on([from, to]: [DVec3; 2], point: DVec3) -> DVec3 {
    let along = (to - from).xz();
    from.lerp(to, ((point - from).xz().dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0))
}
