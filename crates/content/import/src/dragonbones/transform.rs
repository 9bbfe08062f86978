//! 2D transforms.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use glam::{Affine2, Quat, Vec2, Vec3};

use crate::document::Pose;
use crate::json::Json;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Transform {
    pub(super) at: Vec2,
    /// The rotation of the X axis, in radians.
    pub(super) turn: f32,
    /// How much further the Y axis is turned.
    pub(super) skew: f32,
    pub(super) scale: Vec2,
}

impl Transform {
    pub(super) fn read(json: &Json) -> Self {
        let angle = |key| json[key].number_or(0.0).to_radians();
        let (turn, skew) = match json["rotate"].or(&json["skew"]).is_some() {
            true => (angle("rotate"), angle("skew")),
            false => (angle("skY"), angle("skX") - angle("skY")),
        };
        Self {
            at: pair(json, ["x", "y"], 0.0),
            turn: short_way(turn),
            skew: short_way(skew),
            scale: pair(json, ["scX", "scY"], 1.0),
        }
    }

    /// Decomposes a matrix. A reflection becomes a negative scale in Y.
    pub(super) fn of_matrix(matrix: Affine2) -> Self {
        let sign = 1f32.copysign(matrix.matrix2.determinant());
        let (across, down) = (matrix.x_axis, matrix.y_axis * sign);
        let (turn, scale) = (across.to_angle(), Vec2::new(across.length(), down.length() * sign));
        Self { at: matrix.translation, turn, skew: short_way((-down.x).atan2(down.y) - turn), scale }
    }

    pub(super) fn matrix(self) -> Affine2 {
        Affine2::from_cols(
            Vec2::from_angle(self.turn) * self.scale.x,
            Vec2::from_angle(self.turn + self.skew).perp() * self.scale.y,
            self.at,
        )
    }

    /// Returns the pose for a glTF node, with Y up. Any skew is ignored.
    pub(super) fn pose(self) -> Pose {
        Pose {
            translation: upright(self.at),
            rotation: Quat::from_rotation_z(-self.turn),
            scale: self.scale.extend(1.0),
        }
    }

    /// A node cannot skew, but a node and its child can: a skew is a stretch along the diagonals.
    pub(super) fn skewed_poses(self) -> [Pose; 2] {
        let (sin, cos) = (self.skew / 2.0).sin_cos();
        let outer =
            Self { turn: self.turn + self.skew / 2.0 + FRAC_PI_4, scale: Vec2::new(cos - sin, cos + sin), ..self };
        [outer, Self { at: Vec2::ZERO, turn: -FRAC_PI_4, ..self }].map(Self::pose)
    }
}

pub(super) fn pair(json: &Json, keys: [&str; 2], default: f32) -> Vec2 {
    keys.map(|key| json[key].number_or(default)).into()
}

pub(super) fn upright(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0 - point.y, 0.0)
}

pub(super) fn short_way(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}

/// Builds a matrix from the numbers `a, b, c, d, tx, ty`.
pub(super) fn matrix(numbers: &[f64]) -> Option<Affine2> {
    Some(Affine2::from_cols_array(&numbers.first_chunk()?.map(|number| number as f32)))
}
