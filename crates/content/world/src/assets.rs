//! Loads the models and pictures that a world names, each once, and collects what browsers will fetch.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::Cursor;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use holm_format::{Fault, File};
use holm_import::{MAX_MODEL_BYTES, Part, STAGING_WARNING, SUN_WARNING};
use holm_protocol::MeshData;
use image::{DynamicImage, ImageFormat, ImageReader};
use sha2::{Digest, Sha256};

use crate::lighten::Cost;
use crate::models::LighterFiles;
use crate::scene::Url;
use crate::{Folder, heightmaps, models, sounds};

const MAX_FILE_MIB: u64 = MAX_MODEL_BYTES as u64 >> 20;
const MAX_SOUND_MIB: u64 = 128;
const MAX_CLIENT_FILE_MIB: u64 = 64;
const MAX_STYLE_MIB: u64 = 1;
const MAX_HEIGHTMAP_SIDE: u32 = 4097;
const MAX_TEXTURE_SIDE: u32 = 8192;

#[derive(Clone)]
pub struct Asset {
    pub media_type: &'static str,
    pub bytes: Arc<[u8]>,
}

pub(crate) struct Model {
    pub(crate) url: Url,
    /// What the importer found. Its `glb` has been moved to the served assets.
    pub(crate) facts: holm_import::Model,
    pub(crate) path: String,
    pub(crate) download_bytes: usize,
    pub(crate) texture_bytes: usize,
    bounds: OnceCell<[Vec3; 2]>,
}

impl Model {
    pub(crate) fn new(url: Url, facts: holm_import::Model, path: &str, download_bytes: usize) -> Self {
        let texture_bytes = facts.pixels as usize * 16 / 3;
        Self { url, facts, path: path.into(), download_bytes, texture_bytes, bounds: OnceCell::new() }
    }

    /// Returns the nodes that are not drawn: the colliders, and in a level the markers too.
    pub(crate) fn hidden_nodes(&self, is_level: bool) -> Vec<usize> {
        let hidden = self.facts.parts.iter().filter(|part| part.is_collider || (is_level && part.is_marker));
        hidden.map(|part| part.node).collect()
    }

    /// What it collides by: its colliders and the parts that are marked as solid, or without a collider everything but a level's markers.
    pub(crate) fn collision_mesh(&self, has_markers: bool) -> MeshData {
        let parts = || self.facts.parts.iter().filter(|part| !(has_markers && part.is_marker));
        let has_colliders = parts().any(|part| part.is_collider);
        let mut mesh = MeshData::default();
        for part in parts().filter(|part| part.is_collider || part.is_solid || !has_colliders) {
            let first = mesh.vertices.len() as u32;
            mesh.vertices.extend(&part.vertices);
            mesh.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        }
        mesh
    }

    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        let widen = |[low, high]: [Vec3; 2], vertex: &Vec3| [low.min(*vertex), high.max(*vertex)];
        *self
            .bounds
            .get_or_init(|| self.facts.parts.iter().flat_map(|part| &part.vertices).fold([Vec3::MAX, Vec3::MIN], widen))
    }

    pub(crate) fn height(&self) -> f32 {
        let has_visible = self.visible().next().is_some();
        let vertices =
            self.facts.parts.iter().filter(|part| part.is_collider != has_visible).flat_map(|part| &part.vertices);
        let (low, high) =
            vertices.fold((f32::MAX, f32::MIN), |(low, high), vertex| (low.min(vertex.y), high.max(vertex.y)));
        (high - low).max(0.0)
    }

    pub(crate) fn triangles(&self) -> usize {
        self.visible().map(|part| part.triangles.len()).sum()
    }

    pub(crate) fn materials(&self) -> usize {
        self.visible().map(|part| part.material).collect::<HashSet<_>>().len()
    }

    fn visible(&self) -> impl Iterator<Item = &Part> {
        self.facts.parts.iter().filter(|part| !part.is_collider)
    }
}

pub(crate) struct Texture {
    pub(crate) url: Url,
    pub(crate) path: String,
    pub(crate) download_bytes: usize,
    pub(crate) texture_bytes: usize,
}

pub(crate) struct Heightmap {
    pub(crate) columns: u32,
    pub(crate) levels: Vec<u16>,
}

pub(crate) struct Assets<'a> {
    folder: &'a Folder,
    models: HashMap<String, Result<Rc<Model>, Fault>>,
    served: BTreeMap<String, Asset>,
    /// The models and pictures that may be made lighter.
    pub(crate) costs: HashMap<Url, Cost>,
    pub(crate) lighter_files: LighterFiles,
}

impl<'a> Assets<'a> {
    pub(crate) fn new(folder: &'a Folder) -> Self {
        let (models, served, costs) = Default::default();
        Self { folder, models, served, costs, lighter_files: LighterFiles::new(folder) }
    }

    pub(crate) fn served(&self, url: &str) -> &Asset {
        &self.served[url]
    }

    pub(crate) fn into_served(self) -> BTreeMap<String, Asset> {
        self.served
    }

    pub(crate) fn serve(&mut self, ending: &str, media_type: &'static str, bytes: Vec<u8>) -> Url {
        let url = format!("world/{}.{ending}", hash(&bytes));
        self.serve_at(url.clone(), media_type, bytes);
        url
    }

    pub(crate) fn serve_at(&mut self, url: Url, media_type: &'static str, bytes: Vec<u8>) {
        self.served.insert(url, Asset { media_type, bytes: bytes.into() });
    }

    pub(crate) fn serve_json(&mut self, value: &impl serde::Serialize) -> Url {
        self.serve("json", "application/json", serde_json::to_vec(value).expect("a scene's keys are all text"))
    }

    pub(crate) fn sound(&mut self, file: &File) -> Option<Url> {
        let path = self.find(file)?;
        let bytes = self.folder.read(&path, MAX_SOUND_MIB).map_err(|fault| file.span.fail(fault)).ok()?;
        let (ending, media_type) = sounds::type_of(&bytes).map_err(|what| file.span.expected::<()>(what)).ok()?;
        // `web/src/sound/speaker.ts` knows a sound that is streamed by this ending.
        let ending = if sounds::is_long(ending, bytes.len()) { format!("long.{ending}") } else { ending.into() };
        Some(self.serve(&ending, media_type, bytes))
    }

    pub(crate) fn video(&mut self, file: &File) -> Option<Url> {
        let bytes =
            self.folder.read(&self.find(file)?, MAX_CLIENT_FILE_MIB).map_err(|fault| file.span.fail(fault)).ok()?;
        match bytes[..] {
            [_, _, _, _, b'f', b't', b'y', b'p', ..] => Some(self.serve("mp4", "video/mp4", bytes)),
            [0x1a, 0x45, 0xdf, 0xa3, ..] => Some(self.serve("webm", "video/webm", bytes)),
            _ => file.span.expected("an MP4 or a WebM"),
        }
    }

    pub(crate) fn panorama(&mut self, file: &File) -> Option<Url> {
        let bytes =
            self.folder.read(&self.find(file)?, MAX_CLIENT_FILE_MIB).map_err(|fault| file.span.fail(fault)).ok()?;
        if bytes.starts_with(b"#?R") {
            return Some(self.serve("hdr", "application/octet-stream", bytes));
        }
        Some(self.scalable_texture(file)?.url)
    }

    pub(crate) fn style(&mut self, file: &File) -> Option<Url> {
        let path = self.find(file)?;
        if !path.to_lowercase().ends_with(".css") {
            return file.span.expected("a .css file");
        }
        let bytes = self.folder.read(&path, MAX_STYLE_MIB).map_err(|fault| file.span.fail(fault)).ok()?;
        Some(self.serve("css", "text/css; charset=utf-8", bytes))
    }

    /// It is served as bytes, so that no browser runs it. Only an SVG needs its type in order to be shown.
    pub(crate) fn any_file(&mut self, file: &File) -> Option<Url> {
        let path = self.find(file)?;
        let bytes = self.folder.read(&path, MAX_CLIENT_FILE_MIB).map_err(|fault| file.span.fail(fault)).ok()?;
        let is_svg = path.to_lowercase().ends_with(".svg");
        let (ending, media_type) = if is_svg { ("svg", "image/svg+xml") } else { ("bin", "application/octet-stream") };
        Some(self.serve(ending, media_type, bytes))
    }

    pub(crate) fn model(&mut self, file: &File) -> Option<Rc<Model>> {
        let path = self.find(file)?;
        if !self.models.contains_key(&path) {
            let model = self.import(&path, file);
            self.models.insert(path.clone(), model);
        }
        self.models[&path].clone().map_err(|fault| file.span.fail(fault)).ok()
    }

    /// Heights are the samples as stored: gamma and colour profiles describe pictures, not terrain.
    pub(crate) fn heightmap(&mut self, file: &File) -> Option<Heightmap> {
        let path = self.find(file)?;
        if !heightmaps::is_raw(&path) {
            return Some(heightmaps::from_picture(self.picture(file, MAX_HEIGHTMAP_SIDE)?.0));
        }
        let read = self
            .folder
            .read(&path, MAX_FILE_MIB)
            .and_then(|bytes| heightmaps::from_raw(&path, &bytes, MAX_HEIGHTMAP_SIDE));
        read.map_err(|fault| file.span.fail(fault)).ok()
    }

    pub(crate) fn texture(&mut self, file: &File) -> Option<Texture> {
        let (picture, mut format, mut bytes) = self.picture(file, MAX_TEXTURE_SIDE)?;
        // Few browsers can show one.
        if format == ImageFormat::Tiff {
            (format, bytes) = (ImageFormat::Png, Vec::new());
            picture.into_rgba8().write_to(&mut Cursor::new(&mut bytes), format).ok()?;
        }
        let (path, download_bytes, texture_bytes) = (self.find(file)?, bytes.len(), unpacked_bytes(&bytes));
        let url = self.serve(format.extensions_str().first()?, format.to_mime_type(), bytes);
        Some(Texture { url, path, download_bytes, texture_bytes })
    }

    /// A texture that a page may get in a smaller size, since nothing is measured by its pixels.
    pub(crate) fn scalable_texture(&mut self, file: &File) -> Option<Texture> {
        let texture = self.texture(file)?;
        let pictures = size_of(&self.served[&texture.url].bytes).map(|size| (size, texture.download_bytes));
        let cost = Cost { path: texture.path.clone(), pictures: pictures.into_iter().collect(), ..Cost::default() };
        self.costs.insert(texture.url.clone(), cost);
        Some(texture)
    }

    fn find(&self, file: &File) -> Option<String> {
        self.folder.find(file.span.source().path(), &file.path).map_err(|fault| file.span.fail(fault)).ok()
    }

    fn import(&mut self, path: &str, file: &File) -> Result<Rc<Model>, Fault> {
        let mut facts = models::import(self.folder, path)?;
        for warning in
            facts.warnings.iter().filter(|warning| ![STAGING_WARNING, SUN_WARNING].contains(&warning.as_str()))
        {
            file.span.warn(format!("`{path}`: {warning}"), "`holm view` shows the model as players will see it");
        }
        let download_bytes = facts.glb.len();
        let url = self.serve("glb", "model/gltf-binary", std::mem::take(&mut facts.glb));
        if !facts.is_flat {
            let triangles = Some(facts.parts.iter().filter(|it| !it.is_collider).map(|it| it.triangles.len()).sum());
            let (has_clips, pictures) = (!facts.clips.is_empty(), facts.pictures.clone());
            self.costs.insert(url.clone(), Cost { path: path.into(), triangles, has_clips, pictures });
        }
        Ok(Rc::new(Model::new(url, facts, path, download_bytes)))
    }

    pub(crate) fn picture(&self, file: &File, longest_side: u32) -> Option<(DynamicImage, ImageFormat, Vec<u8>)> {
        let path = self.find(file)?;
        let decode = || {
            let bytes = self.folder.read(&path, MAX_FILE_MIB)?;
            let unusable = |cause: &dyn ToString| {
                Fault::new(format!("cannot use `{path}`: {}", cause.to_string()), "export it again, as a PNG or a JPEG")
            };
            let format = image::guess_format(&bytes).ok().filter(ImageFormat::reading_enabled);
            let format = format.ok_or_else(|| unusable(&"it is not a picture that Holm reads"))?;
            let reader = || ImageReader::with_format(Cursor::new(&bytes), format);
            let (width, height) = reader().into_dimensions().map_err(|error| unusable(&error))?;
            if width.min(height) < 2 || width.max(height) > longest_side {
                let help = format!("scale it to between 2 and {longest_side} pixels a side");
                return Err(Fault::new(format!("`{path}` is {width} × {height} pixels"), help));
            }
            let picture = reader().decode().map_err(|error| unusable(&error))?;
            Ok((picture, format, bytes))
        };
        decode().map_err(|fault| file.span.fail(fault)).ok()
    }
}

pub(crate) fn hash(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().take(10).map(|byte| format!("{byte:02x}")).collect()
}

/// Returns the bytes that a picture takes on a GPU, with its mipmaps.
fn unpacked_bytes(picture: &[u8]) -> usize {
    size_of(picture).map_or(0, |[width, height]| width as usize * height as usize * 16 / 3)
}

fn size_of(picture: &[u8]) -> Option<[u32; 2]> {
    Some(ImageReader::new(Cursor::new(picture)).with_guessed_format().ok()?.into_dimensions().ok()?.into())
}
