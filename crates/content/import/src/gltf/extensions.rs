//! Keeps the extensions that viewers know, turns some into plain glTF, and drops the rest with a warning.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::compression::{DRACO, MESHOPT};
use crate::document::{Document, Pose, unit};
use crate::{ImportError, Result, check, tree};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
/// Holm draws these.
const KEPT: [&str; 15] = [
    "KHR_texture_transform",
    "KHR_texture_basisu",
    "KHR_lights_punctual",
    "KHR_materials_unlit",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_specular",
    "KHR_materials_clearcoat",
    "KHR_materials_sheen",
    "KHR_materials_transmission",
    "KHR_materials_volume",
    "KHR_materials_dispersion",
    "KHR_materials_iridescence",
    "KHR_materials_anisotropy",
    "EXT_texture_webp",
];
/// These extensions are applied during import, so the output no longer needs them.
const RESOLVED: [&str; 6] = [DRACO, MESHOPT[0], MESHOPT[1], INSTANCING, GLOSSINESS, "KHR_mesh_quantization"];
/// Dropping extensions with these prefixes leaves the model's shape right.
const DISPENSABLE: [&str; 6] =
    ["VRM", "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "KHR_animation_pointer"];

pub(super) fn refuse_unknown(root: &Value) -> Result<()> {
    let is_known = |name: &&str| RESOLVED.contains(name) || DISPENSABLE.iter().any(|start| name.starts_with(start));
    let unknown = tree::list(root, "extensionsRequired").iter().filter_map(Value::as_str).find(|name| !is_known(name));
    unknown.map_or(Ok(()), |name| Err(ImportError::Unsupported(format!("the extension {name:.100}"))))
}

pub(super) fn resolve(document: &mut Document) -> Result<()> {
    (0..tree::list(&document.root, "nodes").len()).try_for_each(|node| spell_out_instances(document, node))?;
    super::vrm::resolve(document);
    for material in tree::select(&mut document.root, "materials/*") {
        if let glossy @ Value::Object(_) = &material["extensions"][GLOSSINESS] {
            let (colour, picture) = (&glossy["diffuseFactor"], &glossy["diffuseTexture"]);
            let roughness = 1.0 - tree::number(&glossy["glossinessFactor"]).unwrap_or(1.0);
            material["pbrMetallicRoughness"] = json!({ "baseColorFactor": colour, "baseColorTexture": picture, "metallicFactor": 0, "roughnessFactor": roughness });
        }
    }
    let warnings = &document.warnings;
    tree::walk(&mut document.root, "", &mut |key, object| {
        object.retain(|name, value| {
            // Material extensions are kept, since other viewers can still show them.
            let is_surface = name.starts_with("KHR_materials_") && !name.ends_with("variants") && name != GLOSSINESS;
            let is_metadata = name.starts_with("KHR_xmp");
            if key == "extensions"
                && !is_metadata
                && !KEPT.contains(&name.as_str())
                && !RESOLVED.contains(&name.as_str())
            {
                warnings.leave_out(name);
            }
            match key {
                "extensions" => value.is_object() && (is_surface || KEPT.contains(&name.as_str())),
                _ => !value.is_null() && (name != "extensions" || value.is_object()),
            }
        });
    });
    Ok(())
}

fn spell_out_instances(document: &mut Document, node: usize) -> Result<()> {
    let attributes = &document.root["nodes"][node]["extensions"][INSTANCING]["attributes"];
    let [places, turns, scales] =
        ["TRANSLATION", "ROTATION", "SCALE"].map(|key| document.accessors.at(&attributes[key]));
    let Some(count) = [places, turns, scales].into_iter().flatten().map(|it| it.count()).max() else { return Ok(()) };
    let fits = |(accessor, width): (Option<&crate::accessor::Accessor>, usize)| {
        accessor.is_none_or(|it| it.count() == count && it.width == width)
    };
    check([(places, 3), (turns, 4), (scales, 3)].into_iter().all(fits), "its instances do not add up")?;
    let [places, turns, scales] = [places, turns, scales].map(|it| it.map(|it| it.real()).unwrap_or_default());
    let mesh = tree::index(&tree::take(document.node(node), "mesh"));
    for index in 0..count {
        let pose = Pose {
            translation: places.as_chunks().0.get(index).map_or(Vec3::ZERO, |it| Vec3::from(*it)),
            rotation: turns.as_chunks().0.get(index).map_or(Quat::IDENTITY, |it| unit(*it)),
            scale: scales.as_chunks().0.get(index).map_or(Vec3::ONE, |it| Vec3::from(*it)),
        };
        let instance = document.add_node("", pose, Some(node))?;
        if let Some(mesh) = mesh {
            document.node(instance)["mesh"] = mesh.into();
        }
    }
    Ok(())
}
