//! Loads the models and pictures that a world names, each once, and collects what browsers will fetch.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;
use std::rc::Rc;

use holm_import::{ImportError, MAX_MODEL_BYTES};
use image::{DynamicImage, ImageFormat, ImageReader};
use sha2::{Digest, Sha256};

use crate::Folder;
use crate::folder::Fault;
use crate::reader::Value;
use crate::scene::Url;

const MAX_FILE_MIB: u64 = MAX_MODEL_BYTES as u64 >> 20;
const MAX_HEIGHTMAP_SIDE: u32 = 4097;
const MAX_TEXTURE_SIDE: u32 = 8192;

pub struct Asset {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

pub(crate) struct Model {
    pub(crate) url: Url,
    /// Its `glb` has moved to the served assets.
    pub(crate) facts: holm_import::Model,
}

pub(crate) struct Heightmap {
    pub(crate) columns: u32,
    pub(crate) levels: Vec<u16>,
}

pub(crate) struct Assets<'a> {
    folder: &'a Folder,
    models: HashMap<String, Result<Rc<Model>, Fault>>,
    served: BTreeMap<String, Asset>,
}

impl<'a> Assets<'a> {
    pub(crate) fn new(folder: &'a Folder) -> Self {
        Self { folder, models: HashMap::new(), served: BTreeMap::new() }
    }

    pub(crate) fn into_served(self) -> BTreeMap<String, Asset> {
        self.served
    }

    pub(crate) fn serve(&mut self, ending: &str, media_type: &'static str, bytes: Vec<u8>) -> Url {
        let hash: String = Sha256::digest(&bytes).iter().take(10).map(|byte| format!("{byte:02x}")).collect();
        let url = format!("world/{hash}.{ending}");
        self.served.insert(url.clone(), Asset { media_type, bytes });
        url
    }

    pub(crate) fn model(&mut self, value: &Value) -> Option<Rc<Model>> {
        let path = self.find(value)?;
        if !self.models.contains_key(&path) {
            let model = self.import(&path);
            self.models.insert(path.clone(), model);
        }
        self.models[&path].clone().map_err(|fault| value.fail(fault)).ok()
    }

    /// Heights are the samples as stored: gamma and colour profiles describe pictures, not terrain.
    pub(crate) fn heightmap(&mut self, value: &Value) -> Option<Heightmap> {
        let (picture, ..) = self.picture(value, MAX_HEIGHTMAP_SIDE)?;
        let columns = picture.width();
        let levels = if picture.color().has_color() {
            picture.into_rgb16().pixels().map(|pixel| (pixel.0.map(u32::from).iter().sum::<u32>() / 3) as u16).collect()
        } else {
            picture.into_luma16().into_raw()
        };
        Some(Heightmap { columns, levels })
    }

    pub(crate) fn texture(&mut self, value: &Value) -> Option<Url> {
        let (_, format, bytes) = self.picture(value, MAX_TEXTURE_SIDE)?;
        Some(self.serve(format.extensions_str().first()?, format.to_mime_type(), bytes))
    }

    fn find(&self, value: &Value) -> Option<String> {
        let written = value.text()?;
        // In "double quotes", the \t of "models\tree.glb" is a tab.
        let escapes = [('\t', "/t"), ('\r', "/r"), ('\n', "/n"), ('\u{8}', "/b"), ('\u{c}', "/f"), ('\u{1b}', "/e")];
        let meant = escapes.iter().fold(written.to_owned(), |path, (escape, meant)| path.replace(*escape, meant));
        self.folder.find(value.file(), &meant).map_err(|fault| value.fail(fault)).ok()
    }

    fn import(&mut self, path: &str) -> Result<Rc<Model>, Fault> {
        let read = |uri: &str| {
            self.folder
                .find(path, uri)
                .and_then(|found| self.folder.read(&found, MAX_FILE_MIB))
                .map_err(|fault| fault.cause)
        };
        let mut facts = holm_import::import(&self.folder.read(path, MAX_FILE_MIB)?, &read).map_err(|error| {
            let help = match error {
                ImportError::NotGltf => "export it as glTF 2.0 (.glb or .gltf)",
                ImportError::Damaged(_) => "export or copy it again",
                ImportError::Unsupported(_) => "export it as plain glTF 2.0, with compression switched off",
                ImportError::Companion { .. } => "copy the files that came with the model too",
                ImportError::TooLarge(_) => "simplify it, or split it up",
            };
            Fault::new(format!("cannot use `{path}`: {error}"), help)
        })?;
        let url = self.serve("glb", "model/gltf-binary", std::mem::take(&mut facts.glb));
        Ok(Rc::new(Model { url, facts }))
    }

    fn picture(&self, value: &Value, longest_side: u32) -> Option<(DynamicImage, ImageFormat, Vec<u8>)> {
        let path = self.find(value)?;
        let decode = || {
            let bytes = self.folder.read(&path, MAX_FILE_MIB)?;
            let unusable = |cause: &dyn ToString| {
                Fault::new(format!("cannot use `{path}`: {}", cause.to_string()), "save it as a PNG or a JPEG")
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
        decode().map_err(|fault| value.fail(fault)).ok()
    }
}
