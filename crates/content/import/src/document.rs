//! A glTF in the making: its JSON, with the numbers, pictures and clips taken out and decoded.

use std::cell::RefCell;
use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3, Vec4};
use serde_json::{Value, json};

use crate::accessor::Accessors;
use crate::picture::Picture;
use crate::track::Clip;
use crate::{ImportError, MAX_MODEL_BYTES, Result, TOO_MUCH_DATA, tree};

pub(crate) const MAX_NODES: usize = 100_000;
pub(crate) const TOO_MANY_NODES: ImportError = ImportError::TooLarge("100,000 nodes");
const MAX_PICTURES: usize = 1024;
const MOST_WARNINGS: usize = 50;
const MOST_WARNING_CHARS: usize = 300;

pub(crate) struct Document {
    /// The JSON, without buffers, views, accessors, images and animations.
    pub(crate) root: Value,
    pub(crate) accessors: Accessors,
    pub(crate) pictures: Vec<Picture>,
    pub(crate) clips: Vec<Clip>,
    pub(crate) warnings: Warnings,
}

impl Document {
    pub(crate) fn new() -> Self {
        let (accessors, pictures, clips, warnings) = Default::default();
        Self { root: json!({ "asset": { "version": "2.0" } }), accessors, pictures, clips, warnings }
    }

    pub(crate) fn add(&mut self, list: &str, item: Value) -> usize {
        tree::push(&mut self.root, list, item)
    }

    pub(crate) fn add_node(&mut self, name: &str, pose: Pose, parent: Option<usize>) -> Result<usize> {
        let mut node = json!({ "name": name.chars().take(256).collect::<String>() });
        pose.write(&mut node);
        let index = self.add("nodes", node);
        if let Some(parent) = parent {
            self.adopt(parent, index);
        }
        if index < MAX_NODES { Ok(index) } else { Err(TOO_MANY_NODES) }
    }

    pub(crate) fn adopt(&mut self, parent: usize, child: usize) {
        tree::push(self.node(parent), "children", child);
    }

    pub(crate) fn node(&mut self, index: usize) -> &mut Value {
        &mut self.root["nodes"][index]
    }

    pub(crate) fn add_picture(&mut self, picture: Picture) -> Result<usize> {
        self.pictures.push(picture);
        match self.pictures.len() {
            count if count > MAX_PICTURES => Err(ImportError::TooLarge("1,024 pictures")),
            _ if self.pictures.iter().map(|it| it.bytes.len()).sum::<usize>() > MAX_MODEL_BYTES => Err(TOO_MUCH_DATA),
            count => Ok(count - 1),
        }
    }

    pub(crate) fn add_skin(&mut self, joints: &[usize], inverse_binds: &[Mat4]) -> Result<usize> {
        let matrices = self.accessors.floats(16, inverse_binds.iter().flat_map(Mat4::to_cols_array).collect())?;
        Ok(self.add("skins", json!({ "joints": joints, "inverseBindMatrices": matrices })))
    }
}

#[derive(Default)]
pub(crate) struct Warnings {
    notes: RefCell<BTreeSet<String>>,
    left_out: RefCell<BTreeSet<String>>,
}

impl Warnings {
    pub(crate) fn add(&self, note: impl AsRef<str>) {
        keep(&self.notes, note.as_ref());
    }

    /// Warns that an unsupported feature has been left out.
    pub(crate) fn leave_out(&self, feature: impl AsRef<str>) {
        keep(&self.left_out, feature.as_ref());
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let features = Vec::from_iter(self.left_out.borrow().iter().cloned());
        let left_out = (!features.is_empty()).then(|| format!("Holm does not show its {}", features.join(", ")));
        self.notes.borrow().iter().cloned().chain(left_out).collect()
    }
}

/// Records a warning. It may quote the file and is printed to a terminal, so it is shortened and loses its control characters.
fn keep(lines: &RefCell<BTreeSet<String>>, line: &str) {
    let line = if lines.borrow().len() < MOST_WARNINGS { line } else { "… and more" };
    lines.borrow_mut().insert(line.chars().filter(|letter| !letter.is_control()).take(MOST_WARNING_CHARS).collect());
}

/// A node's place in its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub(crate) translation: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
}

impl Pose {
    pub(crate) const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub(crate) fn of_node(node: &Value) -> Self {
        let parts = || Self {
            translation: tree::array(&node["translation"]).map_or(Vec3::ZERO, Vec3::from),
            rotation: tree::array(&node["rotation"]).map_or(Quat::IDENTITY, unit),
            scale: tree::array(&node["scale"]).map_or(Vec3::ONE, Vec3::from),
        };
        tree::array(&node["matrix"]).map_or_else(parts, |matrix| Self::of_matrix(Mat4::from_cols_array(&matrix)))
    }

    /// Decomposes a matrix. Any shear is lost, and a reflection becomes a negative scale in X.
    pub(crate) fn of_matrix(matrix: Mat4) -> Self {
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec4::truncate);
        let sign = if x.cross(y).dot(z) < 0.0 { -1.0 } else { 1.0 };
        let [x, y, z] = [x * sign, y, z];
        let scale = Vec3::new(x.length() * sign, y.length(), z.length());
        // An axis with a scale of zero has no direction, so it is derived from the other two.
        let axis = |own: Vec3, a: Vec3, b: Vec3, usual| own.normalize_or(a.cross(b).normalize_or(usual));
        let axes = glam::Mat3::from_cols(axis(x, y, z, Vec3::X), axis(y, z, x, Vec3::Y), axis(z, x, y, Vec3::Z));
        Self { translation: matrix.w_axis.truncate(), rotation: unit(Quat::from_mat3(&axes).into()), scale }
    }

    pub(crate) fn matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Converts a pose from a left-handed space.
    pub(crate) fn mirrored(self) -> Self {
        let rotation = Quat::from_vec4(Vec4::from(self.rotation) * MIRROR_ROTATION);
        Self { translation: self.translation * MIRROR, rotation, ..self }
    }

    pub(crate) fn write(self, node: &mut Value) {
        let parts: [(&str, &[f32], bool); 3] = [
            ("translation", self.translation.as_ref(), self.translation != Vec3::ZERO),
            ("rotation", self.rotation.as_ref(), self.rotation != Quat::IDENTITY),
            ("scale", self.scale.as_ref(), self.scale != Vec3::ONE),
        ];
        tree::take(node, "matrix");
        for (key, values, is_needed) in parts {
            tree::take(node, key);
            if is_needed && values.iter().all(|value| value.is_finite()) {
                tree::set(node, key, values);
            }
        }
    }
}

/// Mirroring X makes a left-handed space right-handed, and keeps a character facing the way it did.
pub(crate) const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);
pub(crate) const MIRROR_ROTATION: Vec4 = Vec4::new(1.0, -1.0, -1.0, 1.0);

pub(crate) fn mirror_matrix(matrix: Mat4) -> Mat4 {
    Mat4::from_scale(MIRROR) * matrix * Mat4::from_scale(MIRROR)
}

/// Turns a vertex attribute of a left-handed format, whose pictures start at the bottom, into glTF's.
pub(crate) fn mirror_attribute(name: &str, width: usize, mut values: Vec<f32>) -> Vec<f32> {
    for item in values.chunks_exact_mut(width) {
        match name {
            "POSITION" | "NORMAL" => item[0] = -item[0],
            "TANGENT" => (item[0], item[3]) = (-item[0], -item[3]),
            "TEXCOORD_0" | "TEXCOORD_1" => item[1] = 1.0 - item[1],
            _ => {}
        }
    }
    values
}

pub(crate) fn unit(parts: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(parts).as_dvec4().normalize_or(glam::DVec4::W).as_vec4())
}

/// Converts a channel from sRGB, in which people pick colours, to linear light.
pub(crate) fn linear(channel: f32) -> f32 {
    let channel = channel.clamp(0.0, 1.0);
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4).min(1.0) }
}
