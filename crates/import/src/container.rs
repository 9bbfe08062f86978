//! Gathers a .gltf or .glb and the files it refers to into one buffer.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

use crate::{ImportError, MAX_MODEL_BYTES, damaged};

const COMPRESSIONS: [(&str, &str); 4] = [
    ("KHR_draco_mesh_compression", "Draco compression"),
    ("EXT_meshopt_compression", "meshopt compression"),
    ("KHR_meshopt_compression", "meshopt compression"),
    ("KHR_texture_basisu", "KTX2 textures"),
];

type Read<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

pub(crate) struct Packed {
    pub(crate) json: Vec<u8>,
    pub(crate) binary: Vec<u8>,
}

impl Packed {
    pub(crate) fn into_glb(self) -> Result<Vec<u8>, ImportError> {
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        let bin = (!self.binary.is_empty()).then(|| self.binary.into());
        Glb { header, json: self.json.into(), bin }.to_vec().map_err(damaged)
    }
}

pub(crate) fn pack(bytes: &[u8], read: Read) -> Result<Packed, ImportError> {
    let (mut root, chunk) = open(bytes)?;
    let required = root["extensionsRequired"].as_array().into_iter().flatten();
    if let Some((_, feature)) = required.filter_map(|name| COMPRESSIONS.iter().find(|(known, _)| name == known)).next()
    {
        return Err(ImportError::Unsupported((*feature).into()));
    }

    let mut binary = Vec::new();
    let mut buffers = Vec::new();
    for buffer in objects(&mut root, "buffers") {
        buffers.push(match buffer["uri"].as_str() {
            Some(uri) => append(&mut binary, &fetch(uri, read)?)?,
            None => append(&mut binary, &chunk)?,
        });
    }
    let mut view_count = 0;
    for view in objects(&mut root, "bufferViews") {
        let number = |key: &str| view[key].as_u64().unwrap_or(0);
        let (start, length) = *buffers.get(number("buffer") as usize).ok_or(damaged("a view of a missing buffer"))?;
        if number("byteOffset").saturating_add(number("byteLength")) > length {
            return Err(damaged("its data is shorter than it says"));
        }
        (view["byteOffset"], view["buffer"]) = (json!(start + number("byteOffset")), json!(0));
        view_count += 1;
    }

    let mut image_views = Vec::new();
    for image in objects(&mut root, "images") {
        if let Some(Value::String(uri)) = image.as_object_mut().and_then(|image| image.remove("uri")) {
            let picture = fetch(&uri, read)?;
            let (start, length) = append(&mut binary, &picture)?;
            (image["bufferView"], image["mimeType"]) =
                (json!(view_count + image_views.len()), json!(media_type(&picture)));
            image_views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": length }));
        }
    }
    if !binary.is_empty() {
        let views = root["bufferViews"].as_array().into_iter().flatten().cloned().chain(image_views).collect();
        (root["bufferViews"], root["buffers"]) = (Value::Array(views), json!([{ "byteLength": binary.len() }]));
    }
    // The format allows a scene without nodes, and Blender writes them, but the parser wants the list.
    for scene in objects(&mut root, "scenes").filter(|scene| scene["nodes"].is_null()) {
        scene["nodes"] = json!([]);
    }
    Ok(Packed { json: root.to_string().into_bytes(), binary })
}

/// The JSON, and a glb's own binary chunk.
fn open(bytes: &[u8]) -> Result<(Value, Vec<u8>), ImportError> {
    let (root, chunk): (Value, _) = if bytes.starts_with(b"glTF") {
        let stated =
            bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |length| u32::from_le_bytes(*length) as usize);
        let whole = bytes.get(..stated).filter(|whole| whole.len() >= 20).ok_or(damaged("the file is cut short"))?;
        let glb = Glb::from_slice(whole).map_err(damaged)?;
        (serde_json::from_slice(&glb.json).map_err(damaged)?, glb.bin.unwrap_or_default().into_owned())
    } else {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(ImportError::NotGltf);
        }
        (serde_json::from_slice(text).map_err(damaged)?, Vec::new())
    };
    match root["asset"]["version"].as_str() {
        Some(version) if version.starts_with('2') => Ok((root, chunk)),
        Some(version) => Err(ImportError::Unsupported(format!("glTF {version}"))),
        None => Err(ImportError::NotGltf),
    }
}

fn objects<'a>(root: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    root.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter(|item| item.is_object())
}

/// Returns where the bytes start, and their length.
fn append(binary: &mut Vec<u8>, bytes: &[u8]) -> Result<(u64, u64), ImportError> {
    let start = binary.len().next_multiple_of(4);
    if start + bytes.len() > MAX_MODEL_BYTES {
        return Err(ImportError::TooLarge("256 MiB of data"));
    }
    binary.resize(start, 0);
    binary.extend_from_slice(bytes);
    Ok((start as u64, bytes.len() as u64))
}

fn fetch(uri: &str, read: Read) -> Result<Vec<u8>, ImportError> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        return STANDARD.decode(data).map_err(damaged);
    }
    // Exporters disagree on whether to escape names.
    let unescaped = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let companion = |cause| ImportError::Companion { uri: unescaped.to_string(), cause };
    read(&unescaped).or_else(|cause| read(uri).map_err(|_| companion(cause)))
}

fn media_type(picture: &[u8]) -> &'static str {
    match picture {
        [0xff, 0xd8, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', ..] => "image/webp",
        _ => "image/png",
    }
}
