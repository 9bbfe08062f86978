//! A mesh's vertices: its own, shared ones, or those in a file beside the scene.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Catalogue;
use super::materials::Materials;
use crate::accessor::Accessor;
use crate::document::{Document, linear, mirror_attribute};
use crate::json::Json;
use crate::{Result, Source, check, damaged, influences, picture};

const ATTRIBUTES: [(&str, &str, usize); 5] = [
    ("positions", "POSITION", 3),
    ("normals", "NORMAL", 3),
    ("tangents", "TANGENT", 4),
    ("uvs", "TEXCOORD_0", 2),
    ("uvs2", "TEXCOORD_1", 2),
];
const INFLUENCES: [[&str; 2]; 2] =
    [["matricesIndices", "matricesWeights"], ["matricesIndicesExtra", "matricesWeightsExtra"]];
const BINARY_FIELDS: &str = "positions normals tangents uvs uvs2 colors indices subMeshes matricesIndices matricesWeights matricesIndicesExtra matricesWeightsExtra";
const SUBMESH_FIELDS: [&str; 5] = ["materialIndex", "verticesStart", "verticesCount", "indexStart", "indexCount"];

#[derive(Clone, Copy)]
pub(super) struct Mesh<'a> {
    pub(super) index: usize,
    pub(super) is_skinned: bool,
    pub(super) morphs: &'a [Json],
}

pub(super) struct Meshes<'a> {
    source: &'a Source<'a>,
    shared: Catalogue<'a>,
    morphs: Catalogue<'a>,
    materials: Materials<'a>,
    by_thing: HashMap<usize, Option<Mesh<'a>>>,
    /// The attributes of shared geometry, by the geometry's index and the size of the skeleton.
    attributes: HashMap<(usize, usize), Value>,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(scene: &'a Json, source: &'a Source<'a>) -> Self {
        let [shared, morphs] = [&scene["geometries"]["vertexData"], &scene["morphTargetManagers"]].map(Catalogue::new);
        Self {
            source,
            shared,
            morphs,
            materials: Materials::new(scene, source),
            by_thing: HashMap::new(),
            attributes: HashMap::new(),
        }
    }

    /// Returns `None` for a node that is only a parent and has no geometry.
    pub(super) fn get(
        &mut self,
        thing: usize,
        json: &'a Json,
        bones: usize,
        document: &mut Document,
    ) -> Result<Option<Mesh<'a>>> {
        if !self.by_thing.contains_key(&thing) {
            let mesh = self.convert(json, bones, document)?;
            self.by_thing.insert(thing, mesh);
        }
        Ok(self.by_thing[&thing])
    }

    fn convert(&mut self, json: &'a Json, bones: usize, document: &mut Document) -> Result<Option<Mesh<'a>>> {
        let shared = self.shared.find(&json["geometryUniqueId"]).or(self.shared.find(&json["geometryId"]));
        let shared = shared.filter(|_| !json["positions"].is_set());
        let holder = shared.map_or(json, |(_, geometry)| geometry);
        let fetched = holder["delayLoadingFile"]
            .id()
            .map(|name| self.fetch(&name, &holder["_binaryInfo"], document))
            .transpose()?;
        let data = fetched.as_ref().unwrap_or(holder);
        if !data["positions"].is_set() {
            json["geometryId"]
                .id()
                .inspect(|id| document.warnings.leave_out(format!("shape `{id}`, which has no vertices")));
            return Ok(None);
        }
        let key = shared.map(|(place, _)| (place, bones));
        let known = key.and_then(|key| self.attributes.get(&key).cloned());
        let attributes = known.map_or_else(|| attributes(data, bones, document), Ok)?;
        self.attributes.extend(key.map(|key| (key, attributes.clone())));

        let morphs = self.morphs.find(&json["morphTargetManagerId"]).map_or(&[][..], |(_, it)| it["targets"].items());
        let targets = morphs.iter().map(|morph| morph_target(morph, data, document)).collect::<Result<Vec<_>>>()?;
        let mut indices = data["indices"].floats();
        if !data["indices"].is_some() || json["isUnIndexed"].is_set() {
            indices = (0..data["positions"].numbers().len() / 3).map(|index| index as f32).collect();
        }
        check(!indices.is_empty() || !data["indices"].is_set(), "a mesh's indices are not numbers")?;
        document.accessors.spend(indices.len())?;
        let (whole, parts) = ([Json::Null], json["subMeshes"].or(&data["subMeshes"]).items());
        let mut primitives = Vec::new();
        for part in if parts.is_empty() { &whole } else { parts } {
            let (start, count) =
                (part["indexStart"].index().unwrap_or(0), part["indexCount"].index().unwrap_or(indices.len()));
            let corners = indices
                .get(start..start.saturating_add(count))
                .ok_or(damaged("a sub-mesh has more indices than its mesh"))?;
            let (mut corners, material) = (corners.to_vec(), part["materialIndex"].index().unwrap_or(0));
            if self.materials.is_inside_out(json, material) {
                for triangle in corners.as_chunks_mut::<3>().0.iter_mut() {
                    triangle.swap(1, 2);
                }
            }
            document.accessors.spend(256 + 16 * targets.len())?;
            primitives.push(json!({
                "attributes": attributes,
                "indices": document.accessors.add(Accessor::whole(1, corners))?,
                "material": self.materials.get(json, material, document)?,
                "targets": targets,
            }));
        }
        let weights: Vec<f32> = morphs.iter().map(|morph| morph["influence"].number_or(0.0)).collect();
        let index = document
            .add("meshes", json!({ "name": json["name"].text(), "primitives": primitives, "weights": weights }));
        Ok(Some(Mesh { index, is_skinned: attributes["JOINTS_0"].is_number(), morphs }))
    }

    /// `layout` describes a binary file. Without one, the file is JSON.
    fn fetch(&self, name: &str, layout: &Json, document: &Document) -> Result<Json> {
        let bytes = picture::fetch(name, self.source)?;
        document.accessors.spend(bytes.len() / 4)?;
        if !layout.is_some() {
            return Json::parse(&crate::json::decode(&bytes).ok_or(damaged(format!("`{name:.100}` is not JSON")))?);
        }
        let mut fields = Vec::new();
        for (field, place) in BINARY_FIELDS.split(' ').map(|field| (field, &layout[&format!("{field}AttrDesc")])) {
            let Some((start, count)) = place["offset"].index().zip(place["count"].index()) else { continue };
            let count = count.saturating_mul(if field == "subMeshes" { SUBMESH_FIELDS.len() } else { 1 });
            let words = bytes.get(start..).and_then(|rest| rest.as_chunks().0.get(..count));
            let is_whole = field.to_lowercase().contains("indices") || field == "subMeshes";
            let number = |word: &[u8; 4]| {
                if is_whole { i32::from_le_bytes(*word).into() } else { f32::from_le_bytes(*word).into() }
            };
            let words = words.ok_or(damaged(format!("`{name:.100}` is shorter than the scene says")))?;
            document.accessors.spend(count * if field == "subMeshes" { 16 } else { 2 })?;
            let numbers: Vec<f64> = words.iter().map(number).collect();
            let part = |five: &[f64]| {
                Json::object(SUBMESH_FIELDS.iter().zip(five).map(|(key, it)| ((*key).into(), Json::Number(*it))))
            };
            let value = if field == "subMeshes" {
                Json::List(numbers.chunks(5).map(part).collect())
            } else {
                Json::Numbers(numbers.into())
            };
            fields.push((field.into(), value));
        }
        Ok(Json::object(fields))
    }
}

fn attributes(data: &Json, bones: usize, document: &mut Document) -> Result<Value> {
    let (mut attributes, vertices) = (json!({}), data["positions"].numbers().len() / 3);
    check(vertices > 0, "a mesh's positions are not numbers")?;
    for (key, name, width) in ATTRIBUTES.into_iter().filter(|(key, ..)| data[key].is_set()) {
        check(data[key].numbers().len() == vertices * width, &format!("a mesh's `{key}` do not match its vertices"))?;
        attributes[name] = document.accessors.floats(width, mirror_attribute(name, width, data[key].floats()))?.into();
    }
    if data["colors"].is_set() {
        let (mut colours, width) = (data["colors"].floats(), data["colors"].numbers().len() / vertices);
        check(
            matches!(width, 3 | 4) && colours.len() == vertices * width,
            "a mesh's `colors` do not match its vertices",
        )?;
        for channel in colours.chunks_mut(width).flat_map(|colour| &mut colour[..3]) {
            *channel = linear(*channel);
        }
        attributes["COLOR_0"] = document.accessors.floats(width, colours)?.into();
    }
    let sets: Vec<_> = INFLUENCES
        .iter()
        .map(|keys| keys.map(|key| data[key].numbers()))
        .filter(|[joints, _]| !joints.is_empty())
        .collect();
    if bones > 0 && !sets.is_empty() {
        let fits = |[joints, weights]: &[&[f64]; 2]| {
            weights.len() == vertices * 4 && [vertices, vertices * 4].contains(&joints.len())
        };
        check(sets.iter().all(fits), "a mesh's weights do not match its vertices")?;
        let influence = |[joints, weights]: &[&[f64]; 2], at: usize| {
            // Four joints may be packed into one number, signed or not, from the low byte up.
            let unpacked = || (joints[at / 4] as i64).to_le_bytes()[at % 4].into();
            (if joints.len() == vertices { unpacked() } else { joints[at] as usize }, weights[at] as f32)
        };
        let of_vertex = |vertex: usize| {
            let all = sets.iter().flat_map(|set| (0..4).map(move |place| influence(set, vertex * 4 + place)));
            // Babylon keeps one extra joint after the last, which never moves, and so does `Rigs`.
            all.collect()
        };
        influences::write((0..vertices).map(of_vertex), bones + 1, &mut attributes, &mut document.accessors)?;
    }
    Ok(attributes)
}

/// Converts a morph target. Babylon stores the whole shape, while glTF stores its difference from the mesh.
fn morph_target(morph: &Json, data: &Json, document: &mut Document) -> Result<Value> {
    let mut target = json!({});
    for (key, name, _) in ATTRIBUTES[..2].iter().filter(|(key, ..)| morph[key].is_set() && data[key].is_set()) {
        let (shape, base) = (morph[key].numbers(), data[key].numbers());
        check(shape.len() == base.len(), "a morph target does not match its mesh")?;
        let shifts = shape.iter().zip(base).map(|(shape, base)| (shape - base) as f32).collect();
        target[name] = document.accessors.floats(3, mirror_attribute(name, 3, shifts))?.into();
    }
    Ok(target)
}
