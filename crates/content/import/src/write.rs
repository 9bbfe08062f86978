//! Writes a repaired document as a glb, with each accessor laid out afresh for the way it is used.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::accessor::{Accessor, Accessors, Component, TYPES};
use crate::document::Document;
use crate::track::{Clip, Track};
use crate::{MAX_MODEL_BYTES, Result, TOO_MUCH_DATA, meshopt, tree};

/// A viewer without these extensions could not show the model at all.
const ESSENTIAL: [&str; 3] = ["KHR_mesh_quantization", "EXT_texture_webp", meshopt::EXTENSION];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    Vertices,
    Indices,
    /// A morph target, which is usually mostly zeros.
    Target,
    Matrices,
    Times,
    Keys,
}

const USES: [(&str, Use); 4] = [
    ("meshes/*/primitives/*/attributes/*", Use::Vertices),
    ("meshes/*/primitives/*/indices", Use::Indices),
    ("meshes/*/primitives/*/targets/*/*", Use::Target),
    ("skins/*/inverseBindMatrices", Use::Matrices),
];

const LEVELS: (&str, Use) = ("meshes/*/primitives/*/extras/holmLevels/*", Use::Indices);

#[derive(Default)]
struct Writer {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    /// The accessors of key times, by their values, since most tracks share their times.
    times: HashMap<Vec<u32>, usize>,
    /// The bytes of all keys. They share one view, since the JSON for a view each would be larger than the keys.
    loose: Vec<u8>,
    /// If meshes are compressed, this is how long they are once unpacked.
    unpacked: Option<usize>,
}

pub(crate) fn glb(
    Document { mut root, accessors, pictures, clips, .. }: Document,
    compresses: bool,
) -> Result<Vec<u8>> {
    let mut writer = Writer { unpacked: compresses.then_some(0), ..Writer::default() };
    let (mut written, mut extensions) = (HashMap::new(), BTreeSet::new());
    extensions.extend(is_quantised(&mut root, &accessors).then(|| ESSENTIAL[0].to_owned()));
    let has_levels = root["asset"]["extras"]["holmErrors"].is_array();
    for (path, usage) in USES.into_iter().chain(has_levels.then_some(LEVELS)) {
        for reference in tree::select(&mut root, path) {
            let index = tree::index(reference).unwrap_or_default();
            *reference =
                json!(*written.entry((index, usage)).or_insert_with(|| writer.accessor(&accessors[index], usage)));
        }
    }
    drop(accessors);
    root["animations"] = clips.into_iter().map(|clip| writer.clip(clip)).collect();
    let image = |it: crate::picture::Picture| json!({ "bufferView": writer.view(&it.bytes, json!({})), "mimeType": it.media_type });
    root["images"] = pictures.into_iter().map(image).collect();
    if !writer.loose.is_empty() {
        let loose = std::mem::take(&mut writer.loose);
        let view = writer.view(&loose, json!({}));
        for it in writer.accessors.iter_mut().filter(|it| it["byteOffset"].is_number()) {
            it["bufferView"] = view.into();
        }
    }
    root["buffers"] =
        (!writer.binary.is_empty()).then(|| json!({ "byteLength": writer.binary.len() })).into_iter().collect();
    if let Some(length) = writer.unpacked.filter(|length| *length > 0) {
        let fallback = json!({ "byteLength": length, "extensions": { meshopt::EXTENSION: { "fallback": true } } });
        tree::push(&mut root, "buffers", fallback);
    }
    (root["bufferViews"], root["accessors"]) = (writer.views.into(), writer.accessors.into());
    tree::walk(&mut root, "", &mut |key, object| {
        extensions.extend(object.keys().filter(|_| key == "extensions").cloned())
    });
    root["extensionsRequired"] = ESSENTIAL.into_iter().filter(|name| extensions.contains(*name)).collect();
    root["extensionsUsed"] = extensions.into_iter().collect();
    tree::walk(&mut root, "", &mut |_, object| {
        object.retain(|_, it| !it.is_null() && it.as_array().is_none_or(|list| !list.is_empty()))
    });

    let mut glb = [*b"glTF", 2u32.to_le_bytes(), [0; 4]].concat();
    for (bytes, name, filler) in [(root.to_string().into_bytes(), b"JSON", b' '), (writer.binary, b"BIN\0", 0)] {
        if !bytes.is_empty() {
            glb.extend([(bytes.len().next_multiple_of(4) as u32).to_le_bytes(), *name].as_flattened());
            glb.extend_from_slice(&bytes);
            glb.resize(glb.len().next_multiple_of(4), filler);
        }
    }
    let length = glb.len();
    glb[8..12].copy_from_slice(&(length as u32).to_le_bytes());
    if length > MAX_MODEL_BYTES { Err(TOO_MUCH_DATA) } else { Ok(glb) }
}

fn is_quantised(root: &mut Value, accessors: &Accessors) -> bool {
    let sets = tree::select(root, "meshes/*/primitives/*/attributes");
    sets.iter().filter_map(|set| set.as_object()).flatten().any(|(name, reference)| {
        let Some(accessor) = accessors.at(reference).filter(|it| it.component != Component::F32) else { return false };
        let is_plain = accessor.is_normalised && matches!(accessor.component, Component::U8 | Component::U16);
        matches!(name.as_str(), "POSITION" | "NORMAL" | "TANGENT") || (name.starts_with("TEXCOORD") && !is_plain)
    })
}

impl Writer {
    fn view(&mut self, bytes: &[u8], mut view: Value) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        (view["buffer"], view["byteOffset"], view["byteLength"]) =
            (0.into(), self.binary.len().into(), bytes.len().into());
        self.binary.extend_from_slice(bytes);
        self.views.push(view);
        self.views.len() - 1
    }

    fn packed_view(&mut self, (packed, extension): (Vec<u8>, Value), length: usize, mut view: Value) -> usize {
        let (index, offset) = (self.view(&packed, extension), self.unpacked.unwrap_or_default());
        self.unpacked = Some(offset + length.next_multiple_of(4));
        (view["buffer"], view["byteOffset"], view["byteLength"]) = (1.into(), offset.into(), length.into());
        view["extensions"] = json!({ meshopt::EXTENSION: self.views[index].take() });
        self.views[index] = view;
        index
    }

    fn accessor(&mut self, accessor: &Accessor, usage: Use) -> usize {
        let Accessor { ref values, width, component, is_normalised } = *accessor;
        let kind = TYPES.iter().find(|(_, its_width)| *its_width == width).map(|(name, _)| name);
        let mut json = json!({ "componentType": component as u32, "count": accessor.count(), "type": kind });
        json["normalized"] = is_normalised.then_some(true).into();
        if width == 3 && usage != Use::Keys || usage == Use::Times {
            for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
                let bound = |part: usize| values[part..].iter().step_by(width).copied().reduce(pick).unwrap_or(0.0);
                json[key] = (0..width)
                    .map(
                        |part| if component == Component::F32 { json!(bound(part)) } else { json!(bound(part) as i64) },
                    )
                    .collect();
            }
        }
        let is_vertex = matches!(usage, Use::Vertices | Use::Target);
        let stride = (width * component.size()).next_multiple_of(if is_vertex { 4 } else { 1 });
        let encode = |items: &mut dyn Iterator<Item = &[f32]>| {
            let mut bytes = Vec::new();
            for item in items {
                for value in item {
                    component.write(*value, &mut bytes);
                }
                bytes.resize(bytes.len().next_multiple_of(stride), 0);
            }
            bytes
        };
        let moved = || values.chunks(width).enumerate().filter(|(_, item)| item.iter().any(|value| *value != 0.0));
        if usage == Use::Target && moved().count() < accessor.count() / 2 {
            let places: Vec<u8> = moved().flat_map(|(place, _)| (place as u32).to_le_bytes()).collect();
            if !places.is_empty() {
                json["sparse"] = json!({
                    "count": places.len() / 4,
                    "indices": { "bufferView": self.view(&places, json!({})), "componentType": Component::U32 as u32 },
                    "values": { "bufferView": self.view(&encode(&mut moved().map(|(_, item)| item)), json!({})) },
                });
            }
        } else if matches!(usage, Use::Times | Use::Keys) {
            json["byteOffset"] = self.loose.len().into();
            self.loose.extend(encode(&mut values.chunks(width)));
        } else {
            let view = match usage {
                Use::Indices => json!({ "target": 34963 }),
                Use::Matrices => json!({}),
                _ => json!({ "byteStride": stride, "target": 34962 }),
            };
            let bytes = encode(&mut values.chunks(width));
            json["bufferView"] = match self.unpacked.map(|_| usage) {
                None | Some(Use::Matrices) => self.view(&bytes, view),
                Some(Use::Indices) => self.packed_view(meshopt::pack_triangles(values, stride), bytes.len(), view),
                Some(_) => {
                    let floats = Some(&values[..]).filter(|_| component == Component::F32);
                    self.packed_view(meshopt::pack_vertices(&bytes, floats, stride), bytes.len(), view)
                }
            }
            .into();
        }
        self.accessors.push(json);
        self.accessors.len() - 1
    }

    fn clip(&mut self, Clip { name, tracks, extras }: Clip) -> Value {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for Track { node, property, interpolation, times, values } in tracks {
            let bits: Vec<u32> = times.iter().map(|time| time.to_bits()).collect();
            let known = self.times.get(&bits).copied();
            let input = known.unwrap_or_else(|| self.accessor(&Accessor::new(1, times), Use::Times));
            self.times.insert(bits, input);
            let output = self.accessor(&Accessor::new(property.width(), values), Use::Keys);
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": property.name() } }));
            let interpolation = Some(interpolation.name()).filter(|name| *name != "LINEAR");
            samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        json!({ "name": Some(name).filter(|name| !name.is_empty()), "channels": channels, "samplers": samplers, "extras": extras })
    }
}
