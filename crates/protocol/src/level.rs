//! What server and client both need to simulate a map. Clients fetch it over HTTP.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use holm_sim::{Collider, ColliderId, Mesh, Movement, Placement, Shape, Space, Terrain};
use serde::{Deserialize, Serialize};

use crate::Malformed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelData {
    pub tick_rate: u8,
    pub ticks_per_snapshot: u8,
    pub kinds: Vec<KindData>,
    pub terrain: Option<TerrainData>,
    pub meshes: Vec<MeshData>,
    pub colliders: Vec<ColliderData>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KindData {
    pub movement: Movement,
    /// How fast the walk and run clips play at the top walking and running speeds.
    pub walk_rate: f32,
    pub run_rate: f32,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColliderData {
    /// An index into the meshes, or none for a box.
    pub mesh: Option<u32>,
    pub placement: Placement,
}

/// [`LevelData`] made ready for use.
pub struct Level {
    pub tick_rate: u8,
    pub ticks_per_snapshot: u8,
    pub kinds: Vec<KindData>,
    pub space: Space,
}

impl Level {
    pub fn new(data: &LevelData) -> Result<Self, Malformed> {
        if data.tick_rate == 0 || data.ticks_per_snapshot == 0 {
            return Err(Malformed("a rate of zero"));
        }
        let mut space = Space::new(data.terrain.as_ref().map(TerrainData::terrain).transpose()?);
        let meshes = data.meshes.iter().map(MeshData::mesh).collect::<Result<Vec<_>, _>>()?;
        for (id, ColliderData { mesh, placement }) in (0..).zip(&data.colliders) {
            let shape = match mesh.map(|index| meshes.get(index as usize)) {
                None => Shape::Box,
                Some(Some(Some(mesh))) => Shape::Mesh(Arc::clone(mesh)),
                Some(Some(None)) => continue,
                Some(None) => return Err(Malformed("a collider without its mesh")),
            };
            space.insert(ColliderId(id), Collider::fixed(shape, *placement));
        }
        let LevelData { tick_rate, ticks_per_snapshot, .. } = *data;
        Ok(Self { tick_rate, ticks_per_snapshot, kinds: data.kinds.clone(), space })
    }

    pub fn tick_seconds(&self) -> f32 {
        1.0 / f32::from(self.tick_rate)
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
        let corners = self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]));
        Ok(Mesh::new(corners.collect()).map(Arc::new))
    }
}
