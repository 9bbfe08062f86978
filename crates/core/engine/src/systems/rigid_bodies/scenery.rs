//! Gives a physics world the fixed things that its bodies come near, a tile at a time, so that a map's size costs nothing.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use holm_sim::{Aabb, Collider, ColliderId, Layer, Placement, Shape, Space, Terrain};
use rapier3d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, RigidBodyBuilder,
    RigidBodyHandle, SharedShape, TriMeshFlags,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes;
use crate::solids::SpaceChange;
use crate::state::MapState;

const TILE_METRES: f64 = 16.0;
const HALF_HEIGHT_METRES: f64 = 20_000.0;
/// The terrain is added in squares of this many cells.
const CHUNK_CELLS: usize = 16;
const WALL_METRES: f32 = 50.0;

pub(super) struct Scenery {
    origin: DVec3,
    audience: u64,
    tiles: FxHashMap<IVec2, Tile>,
    chunks: FxHashSet<[usize; 2]>,
    /// The colliders that are copied whole: boxes, entities, and those that move or have a surface.
    copies: FxHashMap<ColliderId, ColliderHandle>,
    /// The copies that move, and those that carry or throw what touches them.
    pub(super) moving: BTreeMap<ColliderId, RigidBodyHandle>,
    pub(super) active_surfaces: BTreeMap<ColliderId, ColliderHandle>,
}

struct Tile {
    /// The triangles of the level's own meshes, which may be far too large to copy whole.
    mesh: Option<ColliderHandle>,
    /// Whether something in it may have yet to be copied.
    is_stale: bool,
}

impl Scenery {
    pub(super) fn new(world: &mut PhysicsWorld, space: &Space, origin: DVec3, audience: u64) -> Self {
        // The edge of a terrain is a wall.
        let half = space.half_size();
        for way in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z]
            .into_iter()
            .filter(|it| it.z == 0.0 || !space.is_side_view())
        {
            let distance = half.dot(way.xz().abs()) - origin.dot(way);
            if distance < 2.0 * super::ZONE_METRES {
                let size = Vec3::select(
                    way.cmpeq(DVec3::ZERO),
                    Vec3::splat(2.0 * super::ZONE_METRES as f32),
                    Vec3::splat(WALL_METRES),
                );
                let centre = way.as_vec3() * (distance as f32 + WALL_METRES);
                world.insert_collider(
                    ground(SharedShape::cuboid(size.x, size.y, size.z), 0.0).translation(centre),
                    None,
                );
            }
        }
        let (tiles, chunks, copies, moving, active_surfaces) = Default::default();
        Self { origin, audience, tiles, chunks, copies, moving, active_surfaces }
    }

    /// Makes sure of all that is within `reach` of a point.
    pub(super) fn load(&mut self, world: &mut PhysicsWorld, state: &MapState, point: DVec3, reach: f64) {
        for tile in tiles_under([point - reach, point + reach]) {
            if self.tiles.get(&tile).is_none_or(|tile| tile.is_stale) {
                self.load_tile(world, state, tile);
            }
        }
    }

    pub(super) fn note_change(&mut self, world: &mut PhysicsWorld, SpaceChange { id, bounds, .. }: &SpaceChange) {
        self.active_surfaces.remove(id);
        match (self.copies.remove(id), self.moving.remove(id)) {
            (_, Some(body)) => _ = world.remove_body(body),
            (Some(collider), None) => _ = world.remove_collider(collider),
            (None, None) => {}
        }
        let [low, high] = bounds.map(tile_at);
        let is_small = (high - low + 1).as_dvec2().element_product() <= self.tiles.len() as f64;
        let mut tiles: Vec<IVec2> = match is_small {
            true => tiles_under(*bounds).collect(),
            false => {
                self.tiles.keys().copied().filter(|tile| tile.cmpge(low).all() && tile.cmple(high).all()).collect()
            }
        };
        tiles.sort_unstable_by_key(IVec2::to_array);
        for tile in tiles {
            if id.is_entity() {
                self.tiles.entry(tile).and_modify(|tile| tile.is_stale = true);
            } else if let Some(mesh) = self.tiles.remove(&tile).and_then(|tile| tile.mesh) {
                world.remove_collider(mesh);
            }
        }
    }

    pub(super) fn pose_of(&self, placement: Placement) -> Pose {
        Pose::from_parts((placement.position - self.origin).as_vec3(), placement.rotation)
    }

    fn load_tile(&mut self, world: &mut PhysicsWorld, state: &MapState, tile: IVec2) {
        let (space, is_new) = (&state.def.level.space, !self.tiles.contains_key(&tile));
        let half = DVec3::new(TILE_METRES / 2.0, HALF_HEIGHT_METRES, TILE_METRES / 2.0);
        let centre = ((tile.as_dvec2() + 0.5) * TILE_METRES).extend(self.origin.y).xzy();
        let (mut ids, mut corners) = (Vec::new(), Vec::new());
        space.list_colliders(&mut ids, [centre - half, centre + half]);
        for id in ids {
            let is_met = |it: &&Collider| it.layer == Layer::Fixed && [0, self.audience].contains(&it.audience);
            let Some(collider) = space.collider(id).filter(is_met) else { continue };
            if id.is_entity()
                || matches!(collider.shape, Shape::Box)
                || collider.motion.is_some()
                || collider.surface.is_some()
            {
                self.copy(world, state, id, collider);
            } else if is_new {
                let region = Aabb::from_half_extents((centre - self.origin).as_vec3(), half.as_vec3());
                collider.visit_triangles(0.0, self.origin, &region, |triangle| corners.extend(triangle));
            }
        }
        if is_new {
            let mesh = shapes::triangles(corners).map(|shape| world.insert_collider(ground(shape, 1.0), None));
            self.tiles.insert(tile, Tile { mesh, is_stale: false });
            if let Some(terrain) = space.terrain() {
                self.load_terrain(world, terrain, [centre.xz() - half.xz(), centre.xz() + half.xz()]);
            }
        }
        self.tiles.entry(tile).and_modify(|tile| tile.is_stale = false);
    }

    fn copy(&mut self, world: &mut PhysicsWorld, state: &MapState, id: ColliderId, collider: &Collider) {
        if self.copies.contains_key(&id) {
            return;
        }
        let Some(shape) = shapes::scaled(&collider.shape, collider.placement.scale) else { return };
        let surface = collider.surface.as_deref();
        // A belt moves what is on it by setting its velocity, which friction would undo.
        let grip = surface.map_or(1.0, |surface| if surface.conveyor == 0.0 { surface.grip } else { 0.0 });
        let builder = ground(shape, grip).user_data(super::zone::tag_of(state.solids.owner_of(id)));
        let pose = self.pose_of(collider.placement_at(state.seconds()));
        let handle = if collider.motion.is_some() {
            let (body, handle) = world.insert(RigidBodyBuilder::kinematic_position_based().pose(pose), builder);
            self.moving.insert(id, body);
            handle
        } else {
            let hooks = if matches!(collider.shape, Shape::Box) {
                ActiveHooks::MODIFY_SOLVER_CONTACTS
            } else {
                ActiveHooks::empty()
            };
            world.insert_collider(builder.position(pose).active_hooks(hooks), None)
        };
        self.copies.insert(id, handle);
        if surface.is_some_and(|surface| surface.conveyor != 0.0 || surface.bounce > 0.0) {
            self.active_surfaces.insert(id, handle);
        }
    }

    fn load_terrain(&mut self, world: &mut PhysicsWorld, terrain: &Terrain, bounds: [DVec2; 2]) {
        let [low, high] = bounds.map(|corner| terrain.cell_at(corner).map(|cell| cell / CHUNK_CELLS));
        for chunk in (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |z| [x, z])) {
            if !self.chunks.insert(chunk) {
                continue;
            }
            let mut corners = Vec::new();
            for cell in 0..CHUNK_CELLS * CHUNK_CELLS {
                let (x, z) = (chunk[0] * CHUNK_CELLS + cell % CHUNK_CELLS, chunk[1] * CHUNK_CELLS + cell / CHUNK_CELLS);
                if terrain.grid_point(x + 1, z + 1).is_some() {
                    let points = [(x, z), (x, z + 1), (x + 1, z), (x + 1, z), (x, z + 1), (x + 1, z + 1)];
                    corners.extend(
                        points
                            .into_iter()
                            .filter_map(|(x, z)| Some((terrain.grid_point(x, z)? - self.origin).as_vec3())),
                    );
                }
            }
            let indices =
                (0..corners.len() as u32 / 3).map(|first| [0, 1, 2].map(|corner| 3 * first + corner)).collect();
            // Without this flag, a ball would hop over the edges between triangles.
            if let Ok(shape) = SharedShape::trimesh_with_flags(corners, indices, TriMeshFlags::FIX_INTERNAL_EDGES) {
                world.insert_collider(ground(shape, 1.0), None);
            }
        }
    }
}

/// A collider on which a body slides with this share of its own friction.
fn ground(shape: SharedShape, grip: f32) -> ColliderBuilder {
    ColliderBuilder::new(shape).friction(grip).friction_combine_rule(CoefficientCombineRule::Multiply)
}

fn tile_at(point: DVec3) -> IVec2 {
    (point.xz() / TILE_METRES).floor().as_ivec2()
}

fn tiles_under(bounds: [DVec3; 2]) -> impl Iterator<Item = IVec2> {
    let [low, high] = bounds.map(tile_at);
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| IVec2::new(x, z)))
}
