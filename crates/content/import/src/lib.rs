//! Converts a model file into a valid, self-contained glb, and gives the facts that a world needs about it.
//!
//! Internal to Holm. Each format is read into one `Document`, which is then repaired and written. Reading is lenient, as viewers
//! are, but checks every index and length that it follows.

mod accessor;
mod babylon;
mod document;
mod dragonbones;
mod fbx;
mod gltf;
mod influences;
mod json;
mod lighten;
mod lights;
mod marker;
mod meshopt;
mod picture;
mod repair;
mod rig;
mod scene;
mod track;
mod tree;
mod unity;
mod write;

use glam::Vec3;

use crate::document::Document;
use crate::json::Json;
pub use crate::lighten::{Budget, LEAST_COMPRESSED, is_heavy_picture, lighten, lighten_picture, split_by_place};
pub use crate::lights::Light;
pub use crate::marker::{Marker, Role};
pub use crate::rig::{Rig, stem, words};

/// The most that a model and the files it refers to may add up to.
pub const MAX_MODEL_BYTES: usize = 256 << 20;
/// The most triangles in a model's scene.
const MAX_TRIANGLES: usize = 4_000_000;

/// The warning that nearly every Babylon file gets, since exporters add these unasked.
pub const STAGING_WARNING: &str = "its cameras and lights are left out, since a world has its own";
/// Likewise, a scene from Blender usually has a sun.
pub const SUN_WARNING: &str = "its suns are left out, since a map's sky has one";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("it is not a glTF, VRM, FBX, OBJ, Babylon, Unity .skin or DragonBones model")]
    NotAModel,
    #[error("it is a DragonBones atlas, not the skeleton")]
    Atlas,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it needs {0}, which Holm cannot read")]
    Unsupported(String),
    #[error("it refers to `{uri}`, but {cause}")]
    Companion { uri: String, cause: String },
    #[error("it has more than {0}")]
    TooLarge(&'static str),
}

impl ImportError {
    pub fn help(&self) -> &'static str {
        match self {
            Self::NotAModel | Self::Unsupported(_) => "export it as plain glTF 2.0 (.glb or .gltf)",
            Self::Atlas => "name the other JSON file, which usually ends in _ske.json",
            Self::Damaged(_) => "export or copy it again",
            Self::Companion { .. } => "copy the files that came with the model too",
            Self::TooLarge(_) => "simplify it, or split it up",
        }
    }
}

type Result<T, E = ImportError> = std::result::Result<T, E>;

/// A model's file, and what lies around it.
pub struct Source<'a> {
    pub bytes: &'a [u8],
    /// The file's name, without its folder. Some formats find their pictures by this name.
    pub name: &'a str,
    /// The names of the files in its folder.
    pub neighbours: &'a [String],
    /// Fetches a file by a path from that folder, or says why it cannot.
    pub read: &'a dyn Fn(&str) -> Result<Vec<u8>, String>,
}

impl<'a> Source<'a> {
    /// Makes a source for a file that refers to no other.
    pub fn alone(bytes: &'a [u8]) -> Self {
        Self { bytes, name: "", neighbours: &[], read: &|_| Err("there is no such file".into()) }
    }

    fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(self.name, |(stem, _)| stem)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Gltf,
    /// A glTF that is compressed with Draco or meshopt, or whose pictures are.
    CompressedGltf,
    Babylon,
    Unity,
    DragonBones,
    Fbx,
    Obj,
}

impl Format {
    pub fn name(self) -> &'static str {
        ["glTF", "compressed glTF", "Babylon", "Unity .skin", "DragonBones", "FBX", "OBJ"][self as usize]
    }
}

pub struct Model {
    pub format: Format,
    pub glb: Vec<u8>,
    /// Whether it is a cut-out in the XY plane.
    pub is_flat: bool,
    pub clips: Vec<ClipFacts>,
    /// Names in the file's order. One without a name is empty.
    pub nodes: Vec<String>,
    pub materials: Vec<String>,
    /// The model's triangles, in the pose that it has when no clip plays.
    pub parts: Vec<Part>,
    pub markers: Vec<Marker>,
    pub lights: Vec<Light>,
    pub rig: Rig,
    /// The number of pixels in all its pictures.
    pub pixels: u64,
    /// Each picture's size, and the length of its file.
    pub pictures: Vec<([u32; 2], usize)>,
    /// What was left out or guessed.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClipFacts {
    pub name: String,
    pub seconds: f32,
    /// None if the file does not count in frames.
    pub frame_rate: Option<f32>,
}

/// The triangles of one node, where the scene puts them.
pub struct Part {
    pub node: usize,
    /// Whether its name, or a parent's, marks it as an invisible collider.
    pub is_collider: bool,
    /// Whether it is marked as solid, and so collides even in a model that has colliders.
    pub is_solid: bool,
    pub is_marker: bool,
    pub material: Option<usize>,
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

pub fn import(source: &Source) -> Result<Model> {
    let (format, document) = read(source)?;
    let (parts, markers) = scene::flatten(&document, None)?;
    let names = |key| tree::list(&document.root, key).iter().map(|it| tree::name(it).to_owned()).collect();
    let facts = |clip: &track::Clip| ClipFacts {
        name: clip.name.clone(),
        seconds: clip.seconds(),
        frame_rate: tree::number(&clip.extras["frameRate"]).filter(|rate| *rate > 0.0),
    };
    let rig = Rig::new(&document);
    Ok(Model {
        format,
        lights: lights::list(&document.root, rig.world()),
        rig,
        is_flat: document.root["asset"]["extras"]["flat"] == true,
        clips: document.clips.iter().map(facts).collect(),
        nodes: names("nodes"),
        materials: names("materials"),
        parts,
        markers,
        pixels: document.pictures.iter().map(|picture| picture.pixels).sum(),
        pictures: document.pictures.iter().map(|picture| (picture.size, picture.bytes.len())).collect(),
        warnings: document.warnings.lines(),
        glb: write::glb(document, false)?,
    })
}

/// Returns the model's triangles at each of these moments. A moment is a clip, and seconds into it.
pub fn poses(source: &Source, moments: &[(usize, f32)]) -> Result<Vec<Vec<Part>>> {
    let (_, document) = read(source)?;
    let pose = |&(clip, seconds): &(usize, f32)| {
        Ok(scene::flatten(&document, document.clips.get(clip).map(|clip| (clip, seconds)))?.0)
    };
    moments.iter().map(pose).collect()
}

fn read(source: &Source) -> Result<(Format, Document)> {
    if source.bytes.len() > MAX_MODEL_BYTES {
        return Err(TOO_MUCH_DATA);
    }
    let (format, mut document) = match source.bytes {
        [] => return Err(damaged("the file is empty")),
        bytes if bytes.starts_with(b"version https://git-lfs") => {
            return Err(damaged("it is only a Git LFS pointer, so run `git lfs pull`"));
        }
        [b'g', b'l', b'T', b'F', ..] => gltf::read_glb(source)?,
        [b'D', b'B', b'D', b'T', ..] => return Err(ImportError::Unsupported("DragonBones' binary format".into())),
        _ if let Some(format) = fbx::format_of(source) => (format, fbx::read(source, format)?),
        bytes if unity::is_likely(bytes) => (Format::Unity, unity::read(source)?),
        bytes => {
            let text = json::decode(bytes).ok_or(ImportError::NotAModel)?;
            let json = Json::parse(&text)?;
            if json["asset"]["version"].is_some() {
                drop(json);
                gltf::read(&text, &[], source)?
            } else if json["armature"].is_some() {
                (Format::DragonBones, dragonbones::read(&json, source)?)
            } else if json["meshes"].is_some() || json["skeletons"].is_some() {
                (Format::Babylon, babylon::read(&json, source)?)
            } else {
                return Err(if json["SubTexture"].is_some() { ImportError::Atlas } else { ImportError::NotAModel });
            }
        }
    };
    repair::all(&mut document)?;
    Ok((format, document))
}

const TOO_MUCH_DATA: ImportError = ImportError::TooLarge("256 MiB of data");

fn damaged(cause: impl ToString) -> ImportError {
    ImportError::Damaged(cause.to_string())
}

/// Refuses the file, for this cause, unless the condition holds.
fn check(condition: bool, cause: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(damaged(cause)) }
}

impl ClipFacts {
    /// Returns the clip's name. An unnamed clip is called by its place among the model's clips, from "Clip 1".
    pub fn name_at(&self, index: usize) -> String {
        if self.name.is_empty() { format!("Clip {}", index + 1) } else { self.name.clone() }
    }
}
