use serde_json::{Value, json};

use crate::document::Document;
use crate::picture::Picture;
use crate::{Result, tree};

const FRACTIONS: [&str; 5] = [
    "pbrMetallicRoughness/baseColorFactor/*",
    "pbrMetallicRoughness/metallicFactor",
    "pbrMetallicRoughness/roughnessFactor",
    "emissiveFactor/*",
    "occlusionTexture/strength",
];
const WRAPS: &[usize] = &[10497, 33071, 33648];
const SAMPLER_CHOICES: [(&str, &[usize]); 4] = [
    ("wrapS", WRAPS),
    ("wrapT", WRAPS),
    ("magFilter", &[9728, 9729]),
    ("minFilter", &[9728, 9729, 9984, 9985, 9986, 9987]),
];
const WEBP: &str = "EXT_texture_webp";
const BASIS: &str = "KHR_texture_basisu";
const MOST_SETS: usize = 4;

/// Without its picture, a factor of 1 would make a whole surface glow, or turn it to metal or to glass.
fn neutral_factors() -> [(&'static str, &'static str, Value); 5] {
    [
        ("emissiveTexture", "emissiveFactor", json!([0, 0, 0])),
        ("metallicRoughnessTexture", "metallicFactor", json!(0)),
        ("transmissionTexture", "transmissionFactor", json!(0)),
        ("clearcoatTexture", "clearcoatFactor", json!(0)),
        ("sheenColorTexture", "sheenColorFactor", json!([0, 0, 0])),
    ]
}

pub(super) fn repair(document: &mut Document) -> Result<()> {
    repair_textures(document)?;
    let is_usable =
        |texture: &Value| tree::index(&texture["source"]).is_none_or(|source| !document.pictures[source].is_missing);
    let usable: Vec<bool> = tree::list(&document.root, "textures").iter().map(is_usable).collect();
    let is_present =
        |reference: &Value| tree::index(&reference["index"]).is_some_and(|index| usable.get(index) == Some(&true));
    for material in tree::select(&mut document.root, "materials/*") {
        tree::walk(material, "", &mut |_, object| {
            for (texture, factor, neutral) in &neutral_factors() {
                if object.get(*texture).is_some_and(|reference| !is_present(reference)) {
                    object.insert((*factor).into(), neutral.clone());
                }
            }
            if object.get("texCoord").and_then(tree::index).is_some_and(|set| set >= MOST_SETS) {
                document.warnings.leave_out("sets of texture coordinates after the fourth");
            }
        });
        tree::walk(material, "", &mut |owner, object| {
            object.retain(|key, value| match key.as_str() {
                "offset" | "scale" if owner == "KHR_texture_transform" => tree::array::<2>(value).is_some(),
                "rotation" | "scale" | "strength" => value.is_number(),
                "baseColorFactor" => tree::array::<4>(value).is_some(),
                "emissiveFactor" => tree::array::<3>(value).is_some(),
                "pbrMetallicRoughness" => value.is_object(),
                "doubleSided" => value.is_boolean(),
                "alphaMode" => ["OPAQUE", "MASK", "BLEND"].iter().any(|mode| value == mode),
                "alphaCutoff" => tree::number(value).is_some_and(|cutoff| cutoff >= 0.0),
                "texCoord" => tree::index(value).is_some_and(|set| set < MOST_SETS),
                _ => !key.ends_with("Texture") || is_present(value),
            });
        });
        for path in FRACTIONS {
            for fraction in tree::select(material, path) {
                *fraction = fraction.as_f64().unwrap_or(1.0).clamp(0.0, 1.0).into();
            }
        }
        if !material["alphaMode"].is_string() {
            tree::take(material, "alphaCutoff");
        }
    }
    Ok(())
}

/// How many sets of texture coordinates a material reads.
pub(super) fn coordinate_sets(material: &mut Value) -> usize {
    let mut sets = 0;
    tree::walk(material, "", &mut |key, object| {
        if key.ends_with("Texture") || key == "KHR_texture_transform" {
            sets = sets.max(1 + object.get("texCoord").and_then(tree::index).unwrap_or(0));
        }
    });
    sets
}

fn repair_textures(document: &mut Document) -> Result<()> {
    for sampler in tree::select(&mut document.root, "samplers/*") {
        for (key, choices) in SAMPLER_CHOICES {
            if !tree::index(&sampler[key]).is_some_and(|choice| choices.contains(&choice)) {
                tree::take(sampler, key);
            }
        }
    }
    let (samplers, mut white) = (tree::list(&document.root, "samplers").len(), None);
    for index in 0..tree::list(&document.root, "textures").len() {
        let texture = &document.root["textures"][index];
        let sampler = tree::index(&texture["sampler"]).filter(|sampler| *sampler < samplers);
        let sources =
            [&texture["source"], &texture["extensions"][WEBP]["source"], &texture["extensions"][BASIS]["source"]]
                .map(tree::index);
        let source = match sources
            .into_iter()
            .flatten()
            .find(|source| document.pictures.get(*source).is_some_and(|it| !it.is_missing))
            .or(white)
        {
            Some(source) => source,
            None => *white.insert(document.add_picture(Picture::missing())?),
        };
        document.root["textures"][index] = match document.pictures[source].media_type {
            "image/webp" => json!({ "sampler": sampler, "extensions": { WEBP: { "source": source } } }),
            _ => json!({ "sampler": sampler, "source": source }),
        };
    }
    Ok(())
}
