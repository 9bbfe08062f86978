//! A model file in; a self-contained glb, and the facts that a world needs about it, out.
//!
//! Internal to Holm. It is lenient, as viewers are, but checks every index and length that it follows.

mod accessor;
mod container;
mod marker;
mod scene;

use glam::Vec3;

pub use crate::marker::{Marker, Role};

/// The most that a model and the files it refers to may add up to.
pub const MAX_MODEL_BYTES: usize = 256 << 20;
/// The most triangles in a model's scene.
pub const MAX_TRIANGLES: usize = 4_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("it is not a glTF model")]
    NotGltf,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it needs {0}, which Holm cannot read")]
    Unsupported(String),
    #[error("it refers to `{uri}`, but {cause}")]
    Companion { uri: String, cause: String },
    #[error("it has more than {0}")]
    TooLarge(&'static str),
}

pub struct Model {
    pub glb: Vec<u8>,
    /// Names in the file's order. One without a name is empty.
    pub clips: Vec<String>,
    pub nodes: Vec<String>,
    pub materials: Vec<String>,
    pub parts: Vec<Part>,
    pub markers: Vec<Marker>,
    /// The start of each image's file, which has its size.
    pub pictures: Vec<Vec<u8>>,
}

/// The triangles of one node, where the scene puts them.
pub struct Part {
    pub node: usize,
    /// Whether its name, or a parent's, marks it as an invisible collider.
    pub is_collider: bool,
    pub is_marker: bool,
    pub material: Option<usize>,
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// `read` fetches a file that the model refers to by a relative path, or says why it cannot.
pub fn import(bytes: &[u8], read: &dyn Fn(&str) -> Result<Vec<u8>, String>) -> Result<Model, ImportError> {
    let packed = container::pack(bytes, read)?;
    let root: gltf::json::Root = serde_json::from_slice(&packed.json).map_err(damaged)?;
    let name = |name: &Option<String>| name.clone().unwrap_or_default();
    let (parts, markers) = scene::flatten(&root, &packed.binary)?;
    let picture = |image: &gltf::json::Image| {
        let view = root.get(image.buffer_view?)?;
        let start = usize::try_from(view.byte_offset.unwrap_or_default().0).ok()?;
        Some(
            packed
                .binary
                .get(start..)?
                .get(..usize::try_from(view.byte_length.0).ok()?)?
                .iter()
                .copied()
                .take(1 << 18)
                .collect(),
        )
    };
    Ok(Model {
        parts,
        markers,
        pictures: root.images.iter().take(1024).filter_map(picture).collect(),
        clips: root.animations.iter().map(|clip| name(&clip.name)).collect(),
        nodes: root.nodes.iter().map(|node| name(&node.name)).collect(),
        materials: root.materials.iter().map(|material| name(&material.name)).collect(),
        glb: packed.into_glb()?,
    })
}

fn damaged(cause: impl ToString) -> ImportError {
    ImportError::Damaged(cause.to_string())
}
