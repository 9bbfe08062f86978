//! Babylon.js scenes. Babylon is left-handed, so X is mirrored; its triangles then wind as glTF's do.

mod clips;
mod curve;
mod geometry;
mod materials;
mod skeletons;

use std::collections::{HashMap, HashSet};

use glam::{EulerRot, Mat4, Quat, Vec3};

use crate::document::{Document, MAX_NODES, Pose, TOO_MANY_NODES, unit};
use crate::json::Json;
use crate::{Result, STAGING_WARNING, Source, check, tree};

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

/// A mesh, an instance of one, or a plain parent. Its index in the list is also its glTF node's index.
struct SceneNode<'a> {
    json: &'a Json,
    /// The scene node whose geometry this one shows.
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
    for (_, name) in SCENE_FEATURES.iter().filter(|(key, _)| scene[key].is_set()) {
        document.warnings.leave_out(name);
    }
    if scene["cameras"].is_set() || scene["lights"].is_set() {
        document.warnings.add(STAGING_WARNING);
    }
    let mut targets = Vec::new();
    for SceneNode { json, .. } in &things {
        for (_, name) in MESH_FEATURES.iter().filter(|(key, _)| json[key].is_set()) {
            document.warnings.leave_out(name);
        }
        if pivot(json).is_some() && (json["animations"].is_set() || scene["animationGroups"].is_set()) {
            document.warnings.leave_out("pivots of parts that move");
        }
        let node = document.add_node(json["name"].text(), pose(json).mirrored(), None)?;
        targets.push(Target { json, node, rest: pose(json), ranges: json["ranges"].items(), is_bone: false });
    }
    for (node, it) in things.iter().enumerate() {
        if let Some(parent) = it.parent {
            document.adopt(parent, node);
        }
    }

    let mut meshes = geometry::Meshes::new(scene, source);
    let mut rigs = skeletons::Rigs::new(scene, &things)?;
    let mut morphs = Vec::new();
    for (node, thing) in things.iter().enumerate() {
        let json = things[thing.original].json;
        if json["type"].text() == "LinesMesh" {
            document.warnings.leave_out("lines");
            continue;
        } else if thing.json["visibility"].number().is_some_and(|share| share > 0.0 && share < 1.0) {
            document.warnings.leave_out("partial visibility of meshes");
        }
        // `Rigs` has already checked that the chain of parents has no cycle.
        let mut line = std::iter::successors(Some(thing), |thing| things.get(thing.parent?));
        let is_shown =
            thing.json["isVisible"].flag() != Some(false) && line.all(|it| it.json["isEnabled"].flag() != Some(false));
        let Some(mesh) = meshes.get(thing.original, json, rigs.bone_count(json), &mut document)? else { continue };
        if !is_shown || thing.json["visibility"].number() == Some(0.0) {
            // A hidden mesh that has collisions in Babylon is kept, as a collider.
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
    if scene["useRightHandedSystem"].is_set() {
        mirror_back(&mut document)?;
    }
    Ok(document)
}

fn mirror_back(document: &mut Document) -> Result<()> {
    let nodes = tree::list(&document.root, "nodes");
    let children: HashSet<usize> = nodes.iter().flat_map(|node| tree::indices(node, "children")).collect();
    let top = document.add_node("", Pose { scale: Vec3::new(-1.0, 1.0, 1.0), ..Pose::IDENTITY }, None)?;
    for node in (0..top).filter(|node| !children.contains(node)) {
        document.adopt(top, node);
    }
    Ok(())
}

fn list_things(scene: &Json) -> Result<Vec<SceneNode<'_>>> {
    let mut things = Vec::new();
    for json in scene["meshes"].items().iter().chain(scene["transformNodes"].items()) {
        let original = things.len();
        things.extend([json].into_iter().chain(json["instances"].items()).map(|json| SceneNode {
            json,
            original,
            parent: None,
        }));
    }
    if things.len() > MAX_NODES {
        return Err(TOO_MANY_NODES);
    }
    let index = Index::new(things.iter().map(|thing| thing.json));
    let instances: Vec<usize> = things.iter().map(|thing| thing.json["instances"].items().len()).collect();
    for thing in &mut things {
        let instance = |mesh: usize| thing.json["parentInstanceIndex"].index().filter(|it| *it < instances[mesh]);
        thing.parent = index.find(&thing.json["parentId"]).map(|mesh| mesh + instance(mesh).map_or(0, |it| it + 1));
    }
    check(!things.is_empty() || scene["skeletons"].is_set(), "it has no meshes")?;
    Ok(things)
}

/// Attaches each scene node whose parent is a bone to that bone.
fn hang_on_bones(things: &[SceneNode], targets: &[Target], document: &mut Document) {
    let bones = &targets[things.len()..];
    let index = Index::new(bones.iter().map(|bone| bone.json));
    for (node, thing) in things.iter().enumerate().filter(|(_, thing)| thing.parent.is_none()) {
        if let Some(bone) = index.find(&thing.json["parentId"]) {
            document.adopt(bones[bone].node, node);
        }
    }
}

/// Reads a node's pose, in Babylon's space.
fn pose(json: &Json) -> Pose {
    let vector = |key, default| json[key].array().map_or(default, Vec3::from);
    let rotation = json["rotationQuaternion"].array().map_or_else(|| from_angles(vector("rotation", Vec3::ZERO)), unit);
    let pose = Pose { translation: vector("position", Vec3::ZERO), rotation, scale: vector("scaling", Vec3::ONE) };
    pivot(json).map_or(pose, |pivot| {
        let undone = if json["localMatrix"].is_set() { Mat4::IDENTITY } else { pivot.inverse() };
        let turned = Pose { translation: Vec3::ZERO, ..pose }.matrix();
        Pose::of_matrix(Mat4::from_translation(pose.translation) * undone * turned * pivot)
    })
}

fn pivot(json: &Json) -> Option<Mat4> {
    let matrix = Mat4::from_cols_array(&json["localMatrix"].or(&json["pivotMatrix"]).array()?);
    (!matrix.abs_diff_eq(Mat4::IDENTITY, 1e-5) && matrix.inverse().is_finite()).then_some(matrix)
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
