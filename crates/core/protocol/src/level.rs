//! What server and client both need to simulate a map. Clients fetch it over HTTP.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use holm_sim::{
    Body, Collider, ColliderId, LightBody, Mesh, Movement, Neighbour, Placement, Route, Shape, Space, Surface, Terrain,
};
use serde::{Deserialize, Serialize};

use crate::{CarrierData, EntityId, GunData, Key, Malformed, SolidData, Tick, Validate};

const MOST_NEIGHBOURS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LevelData {
    pub tick_rate: u8,
    pub ticks_per_snapshot: u8,
    pub kinds: Vec<KindData>,
    pub terrain: Option<TerrainData>,
    pub meshes: Vec<MeshData>,
    pub colliders: Vec<ColliderData>,
    pub platforms: Vec<PlatformData>,
    /// The shapes of the scenery that has names or tags. Each is placed by the entity that names it.
    pub parts: Vec<SolidData>,
    pub players_collide: bool,
    /// Only a side view has a length and ledges.
    pub side_length: Option<f32>,
    pub ledges: Vec<Placement>,
    pub has_sea: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlatformData {
    pub collider: ColliderData,
    pub route: Route,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KindData {
    pub movement: Movement,
    /// How fast the walk and run clips play at the top walking and running speeds.
    pub walk_rate: f32,
    pub run_rate: f32,
    pub carrier: Option<CarrierData>,
    pub guns: Option<GunData>,
    pub solid: Option<SolidData>,
    /// A light body has no collider. Players kick it, and pages forecast it.
    pub light: Option<LightBody>,
    /// A ball's rotation is not sent. A page rolls it by this radius as it moves.
    pub rolling_radius: Option<f32>,
}

impl KindData {
    pub fn new(movement: Movement, walk_rate: f32, run_rate: f32) -> Self {
        Self {
            movement,
            walk_rate,
            run_rate,
            carrier: None,
            guns: None,
            solid: None,
            light: None,
            rolling_radius: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TerrainData {
    columns: u32,
    size: Vec2,
    heights: [f32; 2],
    /// Each level's difference from the plane through its earlier neighbours, which is small and compresses well.
    residuals: Vec<i16>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeshData {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub is_convex: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColliderData {
    /// An index into the meshes, or none for a box.
    pub mesh: Option<u32>,
    pub placement: Placement,
    pub surface: Option<Surface>,
}

/// [`LevelData`] made ready for use. Whoever adds locations or entities to its space has a copy of their own.
#[derive(Clone)]
pub struct Level {
    pub tick_rate: u8,
    pub ticks_per_snapshot: u8,
    pub kinds: Vec<KindData>,
    pub space: Space,
    pub platforms: Vec<Collider>,
    pub parts: Arc<[SolidData]>,
    /// Whether any entity can have a collider, be bumped or be kicked.
    pub has_solids: bool,
    pub(crate) meshes: Arc<[Option<Arc<Mesh>>]>,
    pub players_collide: bool,
    /// The fixed colliders whose meshes were empty. A page is sent those meshes one by one.
    waiting: Arc<[(ColliderId, ColliderData)]>,
}

impl Level {
    pub fn new(data: &LevelData) -> Result<Self, Malformed> {
        if data.tick_rate == 0 || data.ticks_per_snapshot == 0 {
            return Err(Malformed("a rate of zero"));
        } else if data.side_length.is_some_and(|length| !(1.0..=400_000.0).contains(&length)) {
            return Err(Malformed("a side view of no length"));
        }
        data.kinds.iter().try_for_each(Validate::check)?;
        data.parts.iter().try_for_each(Validate::check)?;
        data.ledges.iter().try_for_each(Validate::check)?;
        let mut space = Space::new(data.terrain.as_ref().map(TerrainData::terrain).transpose()?)
            .with_side_length(data.side_length)
            .with_sea(data.has_sea);
        let meshes = data.meshes.iter().map(MeshData::mesh).collect::<Result<Vec<_>, _>>()?;
        let fixed = data.colliders.iter().map(|collider| (collider, None));
        let moving = data.platforms.iter().map(|platform| (&platform.collider, Some(&platform.route)));
        let (mut platforms, mut waiting) = (Vec::new(), Vec::new());
        for (id, (data @ ColliderData { mesh, placement, surface }, route)) in (0..).zip(fixed.chain(moving)) {
            placement.check().and(route.map_or(Ok(()), Validate::check)).and(surface.check())?;
            let shape = match mesh.map(|index| meshes.get(index as usize)) {
                None => Shape::Box,
                Some(Some(Some(mesh))) => Shape::Mesh(Arc::clone(mesh)),
                Some(Some(None)) if route.is_none() => {
                    waiting.push((ColliderId(id), *data));
                    continue;
                }
                Some(_) => return Err(Malformed("a collider without its mesh")),
            };
            let collider = match route {
                Some(route) => platforms
                    .push_mut(Collider::platform(shape, *placement, route.clone()).with_surface(*surface))
                    .clone(),
                None => Collider::fixed(shape, *placement).with_surface(*surface),
            };
            space.insert(ColliderId(id), collider);
        }
        let ids = (data.colliders.len() + data.platforms.len()) as u32..;
        for (id, ledge) in ids.zip(&data.ledges) {
            space.insert(ColliderId(id), Collider::ledge(*ledge));
        }
        let LevelData { tick_rate, ticks_per_snapshot, players_collide, .. } = *data;
        let has_solids = !data.parts.is_empty() || data.kinds.iter().any(|kind| kind.solid.is_some());
        let (kinds, parts, meshes) = (data.kinds.clone(), data.parts.as_slice().into(), meshes.into());
        let waiting = waiting.into();
        Ok(Self {
            tick_rate,
            ticks_per_snapshot,
            kinds,
            space,
            platforms,
            parts,
            has_solids,
            meshes,
            players_collide,
            waiting,
        })
    }

    /// Adds the colliders that have waited for a mesh. With an empty one, it removes them again.
    pub fn supply_mesh(&mut self, index: u32, data: &MeshData) -> Result<(), Malformed> {
        let mesh = data.mesh()?;
        for (id, collider) in self.waiting.iter().filter(|(_, collider)| collider.mesh == Some(index)) {
            match mesh.clone().map(|mesh| Collider::fixed(Shape::Mesh(mesh), collider.placement)) {
                Some(fixed) => self.space.insert(*id, fixed.with_surface(collider.surface)),
                None => _ = self.space.remove(*id),
            }
        }
        Ok(())
    }

    pub fn tick_seconds(&self) -> f32 {
        1.0 / f32::from(self.tick_rate)
    }

    /// The time by which platforms move. A tick may have a fraction, and may have counted on past the wrap.
    pub fn seconds_at(&self, tick: f64) -> f64 {
        tick.rem_euclid(4_294_967_296.0) / f64::from(self.tick_rate)
    }

    /// Lists the other players that a body must make room for in `tick`, given their newest keys.
    ///
    /// The server also uses keys, not true positions. So a client predicts a bump exactly unless the other changes course.
    pub fn find_neighbours(
        &self,
        (own_id, body, movement): (EntityId, &Body, &Movement),
        tick: Tick,
        others: impl Iterator<Item = (EntityId, Key)>,
        found: &mut Vec<Neighbour>,
    ) {
        let reach = f64::from(2.0 * movement.radius + body.velocity.length() * self.tick_seconds()) + 0.1;
        let near = others.filter(|(id, _)| *id != own_id).filter_map(|(id, key)| {
            let feet = self.body_at(&key, tick, movement.gravity).position;
            (feet.xz().distance(body.position.xz()) < reach).then_some((id, Neighbour { feet, is_elder: id < own_id }))
        });
        let mut near: Vec<_> = near.collect();
        near.sort_unstable_by_key(|(id, _)| *id);
        found.extend(near.into_iter().take(MOST_NEIGHBOURS).map(|(_, neighbour)| neighbour));
    }

    /// The whole number of ticks nearest to `seconds`, and at least one.
    pub fn ticks(&self, seconds: f32) -> i32 {
        ((seconds * f32::from(self.tick_rate) + 0.5) as i32).max(1)
    }
}

impl TerrainData {
    /// Takes the arguments of [`Terrain::new`].
    pub fn new(columns: u32, size: Vec2, heights: [f32; 2], levels: &[u16]) -> Self {
        let residual = |index: usize| levels[index].wrapping_sub(expected(levels, columns as usize, index)) as i16;
        Self { columns, size, heights, residuals: (0..levels.len()).map(residual).collect() }
    }

    pub fn terrain(&self) -> Result<Terrain, Malformed> {
        let columns = self.columns as usize;
        let mut levels = Vec::with_capacity(self.residuals.len());
        for (index, residual) in self.residuals.iter().enumerate().filter(|_| columns > 0) {
            levels.push(expected(&levels, columns, index).wrapping_add_signed(*residual));
        }
        Terrain::new(columns, self.size, self.heights, levels).ok_or(Malformed("a terrain that is not a grid"))
    }
}

fn expected(levels: &[u16], columns: usize, index: usize) -> u16 {
    let before = |distance: usize| index.checked_sub(distance).map_or(0, |earlier| levels[earlier]);
    before(1).wrapping_add(before(columns)).wrapping_sub(before(columns.saturating_add(1)))
}

impl MeshData {
    fn mesh(&self) -> Result<Option<Arc<Mesh>>, Malformed> {
        if self.triangles.as_flattened().iter().any(|index| *index as usize >= self.vertices.len()) {
            return Err(Malformed("a triangle without its vertices"));
        }
        if !self.vertices.iter().all(|vertex| vertex.is_finite()) {
            return Err(Malformed("a number out of range"));
        }
        let corners = self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]));
        Ok(Mesh::new(corners.collect()).map(|mesh| Arc::new(mesh.with_convexity(self.is_convex))))
    }
}
