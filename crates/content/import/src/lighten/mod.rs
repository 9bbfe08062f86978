//! Makes a model cheaper to download and to draw. Its nodes, materials and clips keep their places in their lists.
//!
//! Each primitive lists the index accessors of its coarser levels in `extras.holmLevels`, and has nothing to draw at the levels
//! after those. `asset.extras.holmErrors` says how far each level strays from the model, in the scene's units.

mod geometry;
mod pictures;
mod simplify;

use std::collections::{BTreeMap, HashSet};

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use self::geometry::Geometry;
pub use self::geometry::split_by_place;
pub use self::pictures::{is_heavy_picture, lighten_picture};
use self::simplify::Subject;
use crate::document::{Document, Pose};
use crate::{Result, Source, scene, tree, write};

/// A model that draws fewer triangles than this is not compressed, so that a world of such models needs no decoder.
pub const LEAST_COMPRESSED: usize = 8000;
/// Scenery is cut into cells of at most this many triangles, which a page culls and simplifies one by one.
const CELL_TRIANGLES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// The most triangles in the finest level. It is missed if the model would lose its shape.
    pub triangles: usize,
    pub longest_side: u32,
    /// Whether heavy pictures and compressed vertices keep more precision. It changes nothing else.
    pub is_high: bool,
    /// Whether no node will be moved, shown or hidden, other than colliders and markers.
    pub is_still: bool,
}

/// Takes a glb that `import` has given.
pub fn lighten(glb: &[u8], budget: Budget) -> Result<Vec<u8>> {
    let (_, mut document) = crate::read(&Source::alone(glb))?;
    document.accessors.renew_budget();
    pictures::lighten_all(&mut document, budget);
    let (parts, _) = scene::flatten(&document, None)?;
    let drawn = || parts.iter().filter(|part| !part.is_collider);
    let widen = |[low, high]: [Vec3; 2], vertex: &Vec3| [low.min(*vertex), high.max(*vertex)];
    let [low, high] = drawn().flat_map(|part| &part.vertices).fold([Vec3::MAX, Vec3::MIN], widen);
    let is_compressed = drawn().map(|part| part.triangles.len()).sum::<usize>() >= LEAST_COMPRESSED;
    let nodes_of = |is_wanted: fn(&crate::Part) -> bool| -> HashSet<usize> {
        parts.iter().filter(|part| is_wanted(part)).map(|part| part.node).collect()
    };
    let (shown, markers) = (nodes_of(|part| !part.is_collider), nodes_of(|part| part.is_marker));
    drop(parts);

    let mut subjects = take_subjects(&mut document, &shown, &markers, budget.is_still)?;
    let size = low.distance(high);
    let error = simplify::reduce(&mut subjects, budget.triangles, size);
    for subject in subjects.iter_mut().filter(|_| is_compressed) {
        subject.geometry.round(subject.scale, budget.is_high);
    }
    if budget.is_still {
        subjects = subjects.into_iter().flat_map(|subject| subject.into_cells(CELL_TRIANGLES)).collect();
    }
    let errors = simplify::add_levels(&mut subjects, error, size);
    if !document.root["asset"]["extras"].is_object() {
        document.root["asset"]["extras"] = json!({});
    }
    document.root["asset"]["extras"]["holmErrors"] = errors.into();
    put_subjects(&mut document, subjects, is_compressed)?;
    write::glb(document, is_compressed)
}

/// Takes the triangles of the nodes that are shown out of the document, and merges those that share a material if they are still.
fn take_subjects(
    document: &mut Document,
    shown: &HashSet<usize>,
    markers: &HashSet<usize>,
    is_still: bool,
) -> Result<Vec<Subject>> {
    let world = crate::Rig::new(document).world().to_vec();
    let mut users: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for node in (0..world.len()).filter(|node| shown.contains(node)) {
        if let Some(mesh) = tree::index(&document.node(node)["mesh"]) {
            users.entry(mesh).or_default().push(node);
        }
    }
    let (mut subjects, mut merged) = (Vec::new(), BTreeMap::<_, Geometry>::new());
    let merged_mesh = tree::list(&document.root, "meshes").len();
    for (&mesh, nodes) in &users {
        let (root, first) = (&document.root, nodes[0]);
        let scale = nodes.iter().map(|node| largest_scale(document, *node, &world)).fold(f32::MIN_POSITIVE, f32::max);
        for primitive in tree::list(&root["meshes"][mesh], "primitives")
            .iter()
            .filter(|it| it["mode"].as_u64() > Some(3) || it["mode"].is_null())
        {
            let (mut geometry, material) = (Geometry::read(document, primitive)?, tree::index(&primitive["material"]));
            let is_blended = material.is_some_and(|it| root["materials"][it]["alphaMode"] == "BLEND");
            if is_still && nodes.len() == 1 && !is_blended && !markers.contains(&first) && geometry.is_rigid() {
                geometry.transform(world[first]);
                let whole =
                    merged.entry((material, geometry.layout.clone())).or_insert_with(|| geometry.without_vertices());
                whole.append(geometry);
            } else {
                subjects.push(Subject::new(geometry, mesh, material, scale, nodes.len()));
            }
        }
    }
    for (index, node) in tree::select(&mut document.root, "nodes/*").into_iter().enumerate() {
        if !shown.contains(&index) {
            tree::take(node, "mesh");
        }
    }
    if !merged.is_empty() {
        let (node, scene) = (document.add_node("", Pose::IDENTITY, None)?, tree::index(&document.root["scene"]));
        document.node(node)["mesh"] = document.add("meshes", json!({})).into();
        tree::push(&mut document.root["scenes"][scene.unwrap_or(0)], "nodes", node);
    }
    subjects.extend(merged.into_iter().map(|((material, _), it)| Subject::new(it, merged_mesh, material, 1.0, 1)));
    Ok(subjects)
}

/// How much a node's vertices are scaled by in the scene.
fn largest_scale(document: &Document, node: usize, world: &[Mat4]) -> f32 {
    let skin = tree::index(&document.root["nodes"][node]["skin"]).map(|skin| &document.root["skins"][skin]);
    let of_joint = |skin: &Value| {
        let bind = document.accessors.at(&skin["inverseBindMatrices"]).and_then(|it| it.values.first_chunk());
        Some(world[tree::index(&skin["joints"][0])?] * bind.map_or(Mat4::IDENTITY, Mat4::from_cols_array))
    };
    let scale = Pose::of_matrix(skin.and_then(of_joint).unwrap_or(world[node])).scale.abs().max_element();
    // A node may be shrunk to nothing until a clip shows it.
    if scale > 1e-6 { scale } else { 1.0 }
}

fn put_subjects(document: &mut Document, subjects: Vec<Subject>, is_quantised: bool) -> Result<()> {
    let mut primitives = vec![Vec::new(); tree::list(&document.root, "meshes").len()];
    for Subject { geometry, levels, mesh, material, .. } in subjects {
        if !geometry.indices.is_empty() {
            let mut primitive = geometry.write(&levels, &mut document.accessors, is_quantised)?;
            primitive["material"] = material.into();
            primitives[mesh].push(primitive);
        }
    }
    let (mut kept, mut places) = (Vec::new(), Vec::new());
    for (mesh, primitives) in tree::select(&mut document.root, "meshes/*").into_iter().zip(primitives) {
        places.push((!primitives.is_empty()).then_some(kept.len()));
        if !primitives.is_empty() {
            mesh["primitives"] = primitives.into();
            kept.push(mesh.take());
        }
    }
    document.root["meshes"] = kept.into();
    for node in tree::select(&mut document.root, "nodes/*") {
        match tree::index(&tree::take(node, "mesh")).and_then(|mesh| places[mesh]) {
            Some(mesh) => node["mesh"] = mesh.into(),
            None => (node["skin"], node["weights"]) = (Value::Null, Value::Null),
        }
    }
    Ok(())
}
