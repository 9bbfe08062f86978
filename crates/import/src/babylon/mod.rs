//! Babylon.js scenes. Babylon is left-handed, so X is mirrored; its triangles then wind as glTF's do.

mod clips;
mod curve;
mod geometry;
mod materials;
mod skeletons;

use std::collections::HashMap;

use glam::{EulerRot, Mat4, Quat, Vec3};

use crate::document::{Document, MAX_NODES, Pose, TOO_MANY_NODES, unit};
use crate::json::Json;
use crate::{Result, STAGING_WARNING, Source, check};

const SCENE_FEATURES: [(&str, &str); 5] = [
    ("particleSystems", "particle systems"),
    ("sounds", "sounds"),
    ("lensFlareSystems", "lens flares"),
    ("spriteManagers", "sprites"),
    ("actions", "actions"),
];
const MESH_FEATURES: [(&str, &str); 4] = [
    ("billboardMode", "billboards"),
    ("thinInstances", "thin instances"),
    ("actions", "actions"),
    ("lodMeshIds", "levels of detail"),
];

/// A mesh, an instance of one, or a plain parent. Its place in the list is its node.
struct Thing<'a> {
    json: &'a Json,
    /// The thing whose geometry it shows.
    original: usize,
    parent: Option<usize>,
}

/// Whatever a clip can move.
struct Target<'a> {
    json: &'a Json,
    node: usize,
    /// In Babylon's space.
    rest: Pose,
    /// Its own `ranges`, or its skeleton's.
    ranges: &'a [Json],
    is_bone: bool,
}

pub(crate) fn read(scene: &Json, source: &Source) -> Result<Document> {
    let (mut document, things) = (Document::new(), list_things(scene)?);
    SCENE_FEATURES
        .iter()
        .filter(|(key, _)| scene[key].is_set())
        .for_each(|(_, name)| document.warnings.leave_out(name));
    (scene["cameras"].is_set() || scene["lights"].is_set()).then(|| document.warnings.add(STAGING_WARNING));
    let mut targets = Vec::new();
    for Thing { json, .. } in &things {
        MESH_FEATURES
            .iter()
            .filter(|(key, _)| json[key].is_set())
            .for_each(|(_, name)| document.warnings.leave_out(name));
        let pivot = json["localMatrix"].or(&json["pivotMatrix"]).array().map(|it| Mat4::from_cols_array(&it));
        pivot
            .filter(|pivot| !pivot.abs_diff_eq(Mat4::IDENTITY, 1e-5))
            .inspect(|_| document.warnings.leave_out("pivots"));
        let node = document.add_node(json["name"].text(), pose(json).mirrored(), None)?;
        targets.push(Target { json, node, rest: pose(json), ranges: json["ranges"].items(), is_bone: false });
    }
    things
        .iter()
        .enumerate()
        .for_each(|(node, it)| it.parent.into_iter().for_each(|parent| document.adopt(parent, node)));

    let mut meshes = geometry::Meshes::new(scene, source);
    let mut rigs = skeletons::Rigs::new(scene, &things)?;
    let mut morphs = Vec::new();
    for (node, thing) in things.iter().enumerate() {
        let json = things[thing.original].json;
        let is_shown = ["isVisible", "isEnabled"].iter().all(|key| thing.json[key].flag() != Some(false));
        let Some(mesh) = meshes.get(thing.original, json, rigs.bone_count(json), &mut document)? else { continue };
        if !is_shown || thing.json["visibility"].number() == Some(0.0) {
            // An unseen mesh that things bump into is a collider here too.
            if !thing.json["checkCollisions"].is_set() {
                document.warnings.leave_out("hidden meshes");
                continue;
            }
            document.node(node)["extras"] = serde_json::json!({ "collider": true });
        }
        document.node(node)["mesh"] = mesh.index.into();
        morphs.extend((!mesh.morphs.is_empty()).then_some((node, mesh.morphs)));
        if mesh.is_skinned {
            rigs.bind(node, json, &mut targets, &mut document)?;
        }
    }
    rigs.add_unused(&mut targets, &mut document)?;
    hang_on_bones(&things, &targets, &mut document);
    clips::add(scene, &targets, &morphs, &mut document)?;
    Ok(document)
}

fn list_things(scene: &Json) -> Result<Vec<Thing<'_>>> {
    let mut things = Vec::new();
    for json in scene["meshes"].items().iter().chain(scene["transformNodes"].items()) {
        let original = things.len();
        things.extend([json].into_iter().chain(json["instances"].items()).map(|json| Thing {
            json,
            original,
            parent: None,
        }));
    }
    if things.len() > MAX_NODES {
        return Err(TOO_MANY_NODES);
    }
    let index = Index::new(things.iter().map(|thing| thing.json));
    for thing in &mut things {
        thing.parent = index.find(&thing.json["parentId"]);
    }
    check(!things.is_empty() || scene["skeletons"].is_set(), "it has no meshes")?;
    Ok(things)
}

/// For a thing whose parent is a bone.
fn hang_on_bones(things: &[Thing], targets: &[Target], document: &mut Document) {
    let bones = &targets[things.len()..];
    let index = Index::new(bones.iter().map(|bone| bone.json));
    for (node, thing) in things.iter().enumerate().filter(|(_, thing)| thing.parent.is_none()) {
        index.find(&thing.json["parentId"]).into_iter().for_each(|bone| document.adopt(bones[bone].node, node));
    }
}

/// In Babylon's space.
fn pose(json: &Json) -> Pose {
    let vector = |key, default| json[key].array().map_or(default, Vec3::from);
    let rotation = json["rotationQuaternion"].array().map_or_else(|| from_angles(vector("rotation", Vec3::ZERO)), unit);
    Pose { translation: vector("position", Vec3::ZERO), rotation, scale: vector("scaling", Vec3::ONE) }
}

fn from_angles(angles: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z)
}

/// Finds the items of a list by `id`, or by the `uniqueId` that newer files link with.
struct Index(HashMap<String, usize>);

impl Index {
    fn new<'a>(items: impl Iterator<Item = &'a Json> + Clone) -> Self {
        let mut places = HashMap::new();
        for key in ["id", "uniqueId"] {
            for (place, id) in items.clone().enumerate().filter_map(|(place, item)| Some((place, item[key].id()?))) {
                places.entry(id).or_insert(place);
            }
        }
        Self(places)
    }

    fn find(&self, id: &Json) -> Option<usize> {
        self.0.get(&id.id()?).copied()
    }
}

/// A list of the scene, with its index.
struct Catalogue<'a>(&'a [Json], Index);

impl<'a> Catalogue<'a> {
    fn new(list: &'a Json) -> Self {
        Self(list.items(), Index::new(list.items().iter()))
    }

    fn find(&self, id: &Json) -> Option<(usize, &'a Json)> {
        self.1.find(id).map(|place| (place, &self.0[place]))
    }
}
