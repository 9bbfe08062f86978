//! The colliders of a part of a map that is loaded only while a player is near.

use std::sync::Arc;

use glam::Vec3;
use holm_sim::{Collider, ColliderId, Mesh, Placement, Shape, Space, Surface};
use serde::{Deserialize, Serialize};

/// A part of a location's colliders, small enough to be prepared well within a tick. With no triangles, it is a box.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub placement: Placement,
    pub triangles: Vec<[Vec3; 3]>,
    pub surface: Option<Surface>,
}

/// Returns a piece's collider id, which is above the ids of all the level's own colliders.
pub fn piece_id(location: usize, piece: usize) -> ColliderId {
    ColliderId(1 << 31 | (location as u32) << 16 | piece as u32)
}

impl Piece {
    pub const MOST_TRIANGLES: usize = 1024;
    pub const MOST_IN_A_LOCATION: usize = 1 << 16;

    pub fn add_to(&self, space: &mut Space, id: ColliderId) {
        let mesh = || Mesh::new(self.triangles.clone()).map(|mesh| Shape::Mesh(Arc::new(mesh)));
        let shape = if self.triangles.is_empty() { Some(Shape::Box) } else { mesh() };
        if let Some(shape) = shape {
            space.insert(id, Collider::fixed(shape, self.placement).with_surface(self.surface));
        }
    }
}
