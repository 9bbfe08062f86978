//! What the player's pointer is over, and whether a thing fits there.

use glam::{DVec3, Vec3};
use holm_protocol::Pointer;
use holm_sim::Angle;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Core;

const LONGEST_RAY_METRES: f32 = 500.0;

#[wasm_bindgen]
impl Core {
    /// Sets the ray from the camera through the pointer.
    pub fn point(&mut self, x: f64, y: f64, z: f64, along_x: f32, along_y: f32, along_z: f32) {
        let direction = Vec3::new(along_x, along_y, along_z).try_normalize();
        self.client.pointer = direction.map(|direction| Pointer { from: DVec3::new(x, y, z), direction });
    }

    /// Returns the point and the normal of the first fixed thing under the pointer, or nothing.
    pub fn pick(&mut self) -> Vec<f64> {
        let Some((play, Pointer { from, direction })) = self.client.play().zip(self.client.pointer) else {
            return Vec::new();
        };
        let hit = self.stepper.cast_ray(&play.level().space, from, direction, LONGEST_RAY_METRES);
        let parts = hit.map(|hit| [from + (direction * hit.distance).as_dvec3(), hit.normal.as_dvec3()]);
        parts.into_iter().flatten().flat_map(|part| part.to_array()).collect()
    }

    /// Lowers a box of a kind's size from a point. Returns where it rests, and then 1 if it fits there.
    pub fn place(&mut self, kind: u16, x: f64, y: f64, z: f64, yaw: f32) -> Vec<f64> {
        let level = self.client.play().map(|play| play.level()).filter(|it| usize::from(kind) < it.kinds.len());
        let Some(level) = level else { return vec![x, y, z, 0.0] };
        let (size, yaw) = (level.size_of(kind), Angle::from_radians(yaw));
        let (base, fits) = self.stepper.place_box(&level.space, DVec3::new(x, y, z), size, yaw);
        vec![base.x, base.y, base.z, fits.into()]
    }
}
