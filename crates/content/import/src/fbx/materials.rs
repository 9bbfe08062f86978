//! Materials of any shading model as metal and roughness, with their embedded or neighbouring pictures.

use std::collections::HashMap;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use ufbx::{Material, MaterialMap, Mesh, Texture, WrapMode};

use crate::document::Document;
use crate::picture::{self, Picture};
use crate::{Result, Source};

const USUAL_ROUGHNESS: f64 = 0.9;

pub(super) struct Materials<'a> {
    source: &'a Source<'a>,
    /// By a material's number in the file, and whether its mesh has texture coordinates.
    converted: HashMap<(Option<u32>, bool), usize>,
    /// By a file's number. It is none for a picture that is missing.
    pictures: HashMap<u32, Option<usize>>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(source: &'a Source<'a>) -> Self {
        Self { source, converted: HashMap::new(), pictures: HashMap::new() }
    }

    pub(super) fn get(&mut self, material: Option<&Material>, mesh: &Mesh, document: &mut Document) -> Result<usize> {
        let key = (material.map(|it| it.element.typed_id), mesh.vertex_uv.exists);
        if !self.converted.contains_key(&key) {
            let plain = json!({ "pbrMetallicRoughness": { "metallicFactor": 0 } });
            let converted = material.map_or(Ok(plain), |material| self.convert(material, mesh, document))?;
            self.converted.insert(key, document.add("materials", converted));
        }
        Ok(self.converted[&key])
    }

    fn convert(&mut self, material: &Material, mesh: &Mesh, document: &mut Document) -> Result<Value> {
        let Material { pbr, fbx, .. } = material;
        let see_through = if pbr.opacity.texture.is_some() {
            &pbr.opacity
        } else if fbx.transparency_color.texture.is_some() {
            &fbx.transparency_color
        } else {
            &fbx.transparency_factor
        };
        let maps = [
            &pbr.base_color,
            see_through,
            &pbr.roughness,
            &pbr.metalness,
            &pbr.emission_color,
            &pbr.normal_map,
            &pbr.ambient_occlusion,
        ];
        let mut pictures = [None; 7];
        for (picture, map) in pictures.iter_mut().zip(maps).filter(|_| mesh.vertex_uv.exists) {
            *picture = file_of(map).map(|file| self.picture(file, document)).transpose()?.flatten();
        }
        let [mut colour, opacity, roughness, metal, glow, normal, occlusion] = pictures;
        if opacity.is_some() && opacity != colour {
            colour = combine([colour, opacity], document, |[Rgba([red, green, blue, _]), mask]| {
                [red, green, blue, mask[0].min(mask[3])]
            })?;
        }
        let shine = combine([roughness, metal], document, |[roughness, metal]| [0, roughness[0], metal[0], 255])?;
        let mut texture = |picture: Option<usize>, map: &MaterialMap| {
            picture.map(|picture| refer_to(picture, map.texture.as_deref(), mesh, document))
        };
        let shade = |map: &MaterialMap, picture: Option<usize>, factor: &MaterialMap, usual: f64| {
            let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
            let channels = if picture.is_some() {
                [1.0; 3]
            } else if map.has_value {
                [x, y, z]
            } else {
                [usual; 3]
            };
            channels.map(|channel| channel * number(factor, 1.0))
        };
        let ([red, green, blue], alpha) = (shade(&pbr.base_color, colour, &pbr.base_factor, 1.0), alpha_of(material));
        let emission = shade(&pbr.emission_color, glow, &pbr.emission_factor, 0.0);
        let strength = emission.into_iter().fold(1.0, f64::max);
        Ok(json!({
            "name": &*material.element.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, if opacity.is_some() { 1.0 } else { alpha }],
                "baseColorTexture": texture(colour, &pbr.base_color),
                "metallicFactor": if metal.is_some() { 1.0 } else { number(&pbr.metalness, 0.0) },
                "roughnessFactor": if roughness.is_some() { 1.0 } else { number(&pbr.roughness, USUAL_ROUGHNESS) },
                "metallicRoughnessTexture": texture(shine, if metal.is_some() { &pbr.metalness } else { &pbr.roughness }),
            },
            "normalTexture": texture(normal, &pbr.normal_map),
            "occlusionTexture": texture(occlusion, &pbr.ambient_occlusion),
            "emissiveFactor": emission.map(|channel| channel / strength),
            "emissiveTexture": texture(glow, &pbr.emission_color),
            "alphaMode": if opacity.is_some() { "MASK" } else if alpha < 1.0 { "BLEND" } else { "OPAQUE" },
            "doubleSided": opacity.is_some() || material.features.double_sided.enabled,
            "extensions": (strength > 1.0).then(|| json!({ "KHR_materials_emissive_strength": { "emissiveStrength": strength } })),
        }))
    }

    fn picture(&mut self, file: &Texture, document: &mut Document) -> Result<Option<usize>> {
        if !self.pictures.contains_key(&file.file_index) {
            let path =
                if file.relative_filename.is_empty() { &file.absolute_filename } else { &file.relative_filename };
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
            let elsewhere = [format!("textures/{name}"), format!("{}.fbm/{name}", self.source.stem())];
            let found = if file.content.is_empty() {
                let nearby =
                    |cause| elsewhere.iter().find_map(|path| Picture::find(path, self.source).ok()).ok_or(cause);
                Picture::find(path, self.source).or_else(nearby)
            } else {
                Picture::new(file.content.to_vec(), name)
            };
            let found = found.inspect_err(|cause| picture::warn_of_missing(&document.warnings, name, cause));
            self.pictures.insert(file.file_index, found.ok().map(|it| document.add_picture(it)).transpose()?);
        }
        Ok(self.pictures[&file.file_index])
    }
}

fn number(map: &MaterialMap, usual: f64) -> f64 {
    if map.has_value { map.value_vec4.x } else { usual }
}

/// A texture may be a stack of layers or a shader. The first file in it is used.
fn file_of(map: &MaterialMap) -> Option<&Texture> {
    map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.into_iter().find(|it| it.has_file)
}

/// Exporters write a transparency factor and colour that multiply, and some write the opacity too.
fn alpha_of(Material { element, pbr, fbx, .. }: &Material) -> f64 {
    let written = element.props.props.iter().find(|it| &*it.name == "Opacity").map(|it| it.value_vec4.x);
    let product = 1.0 - number(&fbx.transparency_factor, 0.0) * number(&fbx.transparency_color, 0.0);
    // Nothing is meant to be wholly invisible, so that is some exporter's way to write "opaque".
    Some(written.unwrap_or(number(&pbr.opacity, product))).filter(|alpha| *alpha > 0.0).unwrap_or(1.0)
}

/// Makes one picture from the channels of two. One that is absent is white.
fn combine(
    pictures: [Option<usize>; 2],
    document: &mut Document,
    mix: fn([Rgba<u8>; 2]) -> [u8; 4],
) -> Result<Option<usize>> {
    let decoded = pictures.map(|picture| Some(document.pictures[picture?].decode().ok()?.into_rgba8()));
    let Some((width, height)) = decoded.iter().flatten().map(RgbaImage::dimensions).max() else { return Ok(None) };
    let combined = RgbaImage::from_fn(width, height, |x, y| {
        let at = |it: &RgbaImage| *it.get_pixel(x * it.width() / width, y * it.height() / height);
        Rgba(mix(decoded.each_ref().map(|picture| picture.as_ref().map_or(Rgba([255; 4]), at))))
    });
    document.add_picture(Picture::png(&combined.into())).map(Some)
}

fn refer_to(picture: usize, texture: Option<&Texture>, mesh: &Mesh, document: &mut Document) -> Value {
    let wrap = |mode| if mode == WrapMode::Clamp { 33071 } else { 10497 };
    let sampler =
        texture.map(|it| document.add("samplers", json!({ "wrapS": wrap(it.wrap_u), "wrapT": wrap(it.wrap_v) })));
    let mut reference = json!({ "index": document.add("textures", json!({ "source": picture, "sampler": sampler })) });
    let Some(texture) = texture else { return reference };
    reference["texCoord"] =
        mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set).filter(|set| *set == 1).into();
    if texture.has_uv_transform {
        // The mesh's V coordinate has been flipped, so the offset is measured from the other side.
        let ufbx::Transform { translation: offset, scale, rotation } = texture.uv_transform;
        let transform = json!({ "scale": [scale.x, scale.y], "offset": [offset.x, 1.0 - scale.y - offset.y] });
        reference["extensions"] = json!({ "KHR_texture_transform": transform });
        if rotation.z != 0.0 {
            document.warnings.leave_out("turning of textures");
        }
    }
    reference
}
