//! Standard and PBR materials, and their pictures.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Catalogue;
use crate::document::{Document, linear};
use crate::json::Json;
use crate::picture::{self, Picture};
use crate::{Result, Source};

const UNSUPPORTED: [(&str, &str); 8] = [
    ("specularTexture", "specular maps"),
    ("reflectivityTexture", "specular maps"),
    ("reflectionTexture", "reflections"),
    ("refractionTexture", "refraction"),
    ("lightmapTexture", "light maps"),
    ("metallicTexture", "metal maps"),
    ("metallicRoughnessTexture", "metal maps"),
    ("wireframe", "wireframes"),
];

pub(super) struct Materials<'a> {
    source: &'a Source<'a>,
    single: Catalogue<'a>,
    multiple: Catalogue<'a>,
    is_right_handed: bool,
    converted: HashMap<Option<usize>, usize>,
    /// Each picture's index, or `None` if the picture is missing.
    pictures: HashMap<&'a str, Option<usize>>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(scene: &'a Json, source: &'a Source<'a>) -> Self {
        let [single, multiple] = [&scene["materials"], &scene["multiMaterials"]].map(Catalogue::new);
        let is_right_handed = scene["useRightHandedSystem"].is_set();
        Self { source, single, multiple, is_right_handed, converted: HashMap::new(), pictures: HashMap::new() }
    }

    /// Whether a mesh's part has its front on the side that is usually the back, as one that came from glTF does.
    pub(super) fn is_inside_out(&self, mesh: &Json, part: usize) -> bool {
        let own = self.find(mesh, part).map_or(&Json::Null, |(_, material)| &material["sideOrientation"]);
        let is_clockwise = mesh["overrideMaterialSideOrientation"].or(own).or(&mesh["sideOrientation"]).index();
        is_clockwise.is_some_and(|orientation| (orientation == 0) != self.is_right_handed)
    }

    fn find(&self, mesh: &Json, part: usize) -> Option<(usize, &'a Json)> {
        let find = |id: &Json| match self.multiple.find(id) {
            Some((_, multiple)) => self.single.find(multiple["materials"].items().get(part)?),
            None => self.single.find(id),
        };
        find(&mesh["materialUniqueId"]).or(find(&mesh["materialId"]))
    }

    /// Returns the index of the material for one part of a mesh.
    pub(super) fn get(&mut self, mesh: &Json, part: usize, document: &mut Document) -> Result<usize> {
        let found = self.find(mesh, part);
        let key = found.map(|(place, _)| place);
        if !self.converted.contains_key(&key) {
            let material = self.convert(found.map_or(&Json::Null, |(_, json)| json), document)?;
            self.converted.insert(key, document.add("materials", material));
        }
        Ok(self.converted[&key])
    }

    fn convert(&mut self, json: &'a Json, document: &mut Document) -> Result<Value> {
        for (_, name) in UNSUPPORTED.iter().filter(|(key, _)| json[key].is_set()) {
            document.warnings.leave_out(name);
        }
        let kind = json["customType"].text().trim_start_matches("BABYLON.");
        let is_pbr = kind.starts_with("PBR") || json["albedo"].or(&json["baseColor"]).is_some();
        if !is_pbr && !matches!(kind, "" | "StandardMaterial") {
            document.warnings.leave_out(kind);
        }
        // Only PBR colours are linear already.
        let colour =
            |json: &Json, default| json.array().unwrap_or([default; 3]).map(|it| if is_pbr { it } else { linear(it) });
        let [red, green, blue] = colour(json["albedo"].or(&json["baseColor"]).or(&json["diffuse"]), 1.0);
        let picture = json["albedoTexture"].or(&json["baseTexture"]).or(&json["diffuseTexture"]);
        let (alpha, opacity) = (json["alpha"].number_or(1.0), &json["opacityTexture"]);
        let is_own_opacity = opacity.is_set() && opacity["name"] == picture["name"];
        if opacity.is_set() && !is_own_opacity {
            document.warnings.leave_out("separate opacity maps");
        }
        let blends = ["useAlphaFromDiffuseTexture", "useAlphaFromAlbedoTexture"].iter().any(|key| json[key].is_set());
        let mode = match json["transparencyMode"].index() {
            Some(mode) => ["OPAQUE", "MASK"].get(mode).unwrap_or(&"BLEND"),
            None if alpha < 1.0 || is_own_opacity || (blends && picture["hasAlpha"].is_set()) => "BLEND",
            None if picture["hasAlpha"].is_set() => "MASK",
            None => "OPAQUE",
        };
        let glow = self.texture(&json["emissiveTexture"], document)?;
        let emissive = colour(&json["emissive"], 0.0);
        let is_unlit = json["unlit"].is_set() || json["disableLighting"].is_set();
        Ok(json!({
            "name": json["name"].text(),
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, alpha],
                "baseColorTexture": self.texture(picture, document)?,
                "metallicFactor": json["metallic"].number_or(0.0),
                "roughnessFactor": json["roughness"].number_or(0.9),
            },
            "normalTexture": self.texture(json["bumpTexture"].or(&json["normalTexture"]), document)?,
            "occlusionTexture": self.texture(json["ambientTexture"].or(&json["occlusionTexture"]), document)?,
            // A standard material adds its picture to its colour, and glTF multiplies them.
            "emissiveFactor": if glow.is_some() && !is_pbr { [1.0; 3] } else { emissive },
            "emissiveTexture": glow,
            "alphaMode": mode,
            "alphaCutoff": (mode == "MASK").then(|| json["alphaCutOff"].number_or(0.4)),
            "doubleSided": json["backFaceCulling"].flag() == Some(false) || json["doubleSided"].is_set(),
            "extensions": (is_unlit && emissive == [0.0; 3]).then(|| json!({ "KHR_materials_unlit": {} })),
        }))
    }

    fn texture(&mut self, json: &'a Json, document: &mut Document) -> Result<Option<Value>> {
        let names = ["base64String", "name", "url"].map(|key| json[key].text());
        let Some(uri) = names.into_iter().find(|name| !name.is_empty()) else { return Ok(None) };
        if !self.pictures.contains_key(uri) {
            let found = Picture::find(uri, self.source)
                .or_else(|cause| Picture::find(names[2], self.source).map_err(|_| cause));
            let found = found.inspect_err(|cause| picture::warn_of_missing(&document.warnings, uri, cause));
            self.pictures.insert(uri, found.ok().map(|picture| document.add_picture(picture)).transpose()?);
        }
        let Some(source) = self.pictures[uri] else { return Ok(None) };
        if ["uAng", "vAng", "wAng", "coordinatesMode"].iter().any(|key| json[key].is_set()) {
            document.warnings.leave_out("turning and projection of textures");
        }
        if json["animations"].is_set() {
            document.warnings.leave_out("animation of textures");
        }
        let [across, up] = ["wrapU", "wrapV"].map(|key| [33071, 10497, 33648][json[key].index().unwrap_or(1).min(2)]);
        let sampler = document.add("samplers", json!({ "wrapS": across, "wrapT": up }));
        let texture = document.add("textures", json!({ "source": source, "sampler": sampler }));

        let [[wide, tall], [right, above]] = [(["uScale", "vScale"], 1.0), (["uOffset", "vOffset"], 0.0)]
            .map(|(keys, default)| keys.map(|key| json[key].number_or(default)));
        // The mesh's V coordinate has been flipped, so the texture's scale and offset must be adjusted to match.
        let (scale, offset) = match json["invertY"].flag() {
            Some(false) => ([wide, -tall], [right, tall + above]),
            _ => ([wide, tall], [right, 1.0 - tall - above]),
        };
        let transform = json!({ "KHR_texture_transform": { "scale": scale, "offset": offset } });
        Ok(Some(json!({
            "index": texture,
            "texCoord": json["coordinatesIndex"].index().filter(|set| *set == 1),
            "extensions": (scale != [1.0; 2] || offset != [0.0; 2]).then_some(transform),
        })))
    }
}
