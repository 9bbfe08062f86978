//! Flattens a repaired document's scene into triangles and markers, in any pose.

use glam::{Mat4, Vec3};
use serde_json::Value;

use crate::document::{Document, Pose, unit};
use crate::marker::Collision;
use crate::track::{Clip, Property};
use crate::{ImportError, MAX_TRIANGLES, Marker, Part, Result, check, influences, marker, tree};

/// The limit on vertices times the morph targets in use, over the whole scene.
const MAX_MORPHED: usize = 50_000_000;

#[derive(Clone)]
struct Placed {
    local: Pose,
    world: Mat4,
    weights: Vec<f32>,
}

pub(crate) fn flatten(document: &Document, moment: Option<(&Clip, f32)>) -> Result<(Vec<Part>, Vec<Marker>)> {
    let (root, nodes) = (&document.root, tree::list(&document.root, "nodes"));
    let mut placed = local_poses(root, moment);
    let tops = tree::indices(&root["scenes"][tree::index(&root["scene"]).unwrap_or(0)], "nodes");
    let mut waiting: Vec<_> = tops.into_iter().map(|node| (node, Mat4::IDENTITY, false, false)).collect();
    let (mut shown, mut markers, mut parts) = (Vec::new(), Vec::<Marker>::new(), Vec::new());
    while let Some((index, parent, is_in_collider, is_in_marker)) = waiting.pop() {
        let (node, matrix) = (&nodes[index], parent * placed[index].local.matrix());
        let (name, properties) = (tree::name(node), &node["extras"]);
        let (collision, mesh) = (marker::collision(name, properties), tree::index(&node["mesh"]));
        let (is_collider, children) =
            (is_in_collider || collision == Collision::Collider, tree::indices(node, "children"));
        if name.to_lowercase().contains("colonly") && mesh.is_none() && children.is_empty() && matrix.is_finite() {
            parts.push(empty_collider(index, matrix));
        }
        let marked = marker::recognise(name, properties).filter(|_| matrix.is_finite() && !is_collider);
        let is_declared = marked.is_some() && marker::is_declared(properties);
        let is_painted =
            |mesh: usize| tree::list(&root["meshes"][mesh], "primitives").iter().any(|it| !it["material"].is_null());
        let is_doubtful = !is_declared && mesh.is_some_and(is_painted);
        let is_marker = is_in_marker || (marked.is_some() && !(is_doubtful && marker::is_prose(name)));
        let own_marker = marked.as_ref().map(|_| markers.len());
        let mark = |(role, subject)| Marker {
            node: index,
            role,
            subject,
            properties: properties.clone(),
            matrix,
            bounds: None,
            hides_painted_mesh: is_doubtful && is_marker,
        };
        markers.extend(marked.map(mark));
        waiting.extend(children.into_iter().map(|child| (child, matrix, is_collider, is_in_marker || is_declared)));
        placed[index].world = matrix;
        shown.extend(
            mesh.map(|mesh| (index, mesh, (is_collider, collision == Collision::Solid), is_marker, own_marker)),
        );
    }

    let (mut room, mut morph_room) = (MAX_TRIANGLES, MAX_MORPHED);
    for (node, mesh, (is_collider, is_solid), is_marker, own_marker) in shown {
        let Placed { world, weights, .. } = &placed[node];
        let joints = tree::index(&nodes[node]["skin"]).map(|skin| joints(document, &root["skins"][skin], &placed));
        for primitive in tree::list(&root["meshes"][mesh], "primitives") {
            let mut vertices = points(document, &primitive["attributes"]);
            let mut triangles = triangles(document, primitive, vertices.len());
            let size = triangles.len().max(vertices.len() / 3).max(joints.as_ref().map_or(0, Vec::len) / 8).max(4);
            room = room.checked_sub(size).ok_or(ImportError::TooLarge("4,000,000 triangles"))?;
            for (target, weight) in tree::list(primitive, "targets").iter().zip(weights).filter(|it| *it.1 != 0.0) {
                morph_room = morph_room
                    .checked_sub(vertices.len())
                    .ok_or(ImportError::TooLarge("50,000,000 morphed vertices"))?;
                for (vertex, shift) in vertices.iter_mut().zip(points(document, target)) {
                    *vertex += shift * weight;
                }
            }
            if let Some(marker) = own_marker.map(|marker| &mut markers[marker]) {
                let widen = |[low, high]: [Vec3; 2], point: Vec3| [low.min(point), high.max(point)];
                marker.bounds =
                    vertices.iter().fold(marker.bounds, |bounds, at| Some(widen(bounds.unwrap_or([*at; 2]), *at)));
            }
            let sets = influences::sets(&primitive["attributes"], &document.accessors);
            for (index, vertex) in vertices.iter_mut().enumerate() {
                let skinned = |joints: &Vec<Mat4>| {
                    let share = |(joint, weight): (usize, f32)| joints[joint].transform_point3(*vertex) * weight;
                    influences::of_vertex(&sets, index).into_iter().map(share).sum()
                };
                *vertex = joints.as_ref().map_or_else(|| world.transform_point3(*vertex), skinned);
            }
            check(vertices.iter().all(|vertex| vertex.is_finite()), "a vertex is not a number")?;
            if world.determinant() < 0.0 {
                for corners in &mut triangles {
                    corners.swap(1, 2);
                }
            }
            parts.push(Part {
                node,
                is_collider,
                is_solid,
                is_marker,
                material: tree::index(&primitive["material"]),
                vertices,
                triangles,
            });
        }
    }
    markers.sort_by_key(|marker| marker.node);
    Ok((parts, markers))
}

fn local_poses(root: &Value, moment: Option<(&Clip, f32)>) -> Vec<Placed> {
    let at_rest = |node: &Value| {
        let mesh = tree::index(&node["mesh"]).map_or(node, |mesh| &root["meshes"][mesh]);
        let weights = tree::floats(if node["weights"].is_array() { &node["weights"] } else { &mesh["weights"] });
        Placed { local: Pose::of_node(node), world: Mat4::IDENTITY, weights }
    };
    let mut placed: Vec<_> = tree::list(root, "nodes").iter().map(at_rest).collect();
    for (track, seconds) in moment.iter().flat_map(|(clip, seconds)| clip.tracks.iter().map(|track| (track, *seconds)))
    {
        let (node, value) = (&mut placed[track.node], track.at(seconds));
        match track.property {
            Property::Translation => node.local.translation = Vec3::from_slice(&value),
            Property::Rotation => node.local.rotation = unit([value[0], value[1], value[2], value[3]]),
            Property::Scale => node.local.scale = Vec3::from_slice(&value),
            Property::Weights => node.weights = value,
        }
    }
    placed
}

fn joints(document: &Document, skin: &Value, placed: &[Placed]) -> Vec<Mat4> {
    let binds = document.accessors.at(&skin["inverseBindMatrices"]).map_or(&[][..], |it| it.values.as_chunks().0);
    let bind = |joint: usize| binds.get(joint).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
    tree::indices(skin, "joints")
        .into_iter()
        .enumerate()
        .map(|(joint, node)| placed[node].world * bind(joint))
        .collect()
}

fn points(document: &Document, attributes: &Value) -> Vec<Vec3> {
    let values = document.accessors.at(&attributes["POSITION"]).map(|it| it.real()).unwrap_or_default();
    values.as_chunks().0.iter().copied().map(Vec3::from).collect()
}

/// The collider that an empty stands for, which is the cube that Blender draws for it.
fn empty_collider(node: usize, matrix: Mat4) -> Part {
    let corner =
        |index: u32| matrix.transform_point3(Vec3::from([0, 1, 2].map(|bit| (index >> bit & 1) as f32 * 2.0 - 1.0)));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Part {
        node,
        is_collider: true,
        is_solid: true,
        is_marker: false,
        material: None,
        vertices: (0..8).map(corner).collect(),
        triangles,
    }
}

pub(crate) fn triangles(document: &Document, primitive: &Value, vertices: usize) -> Vec<[u32; 3]> {
    let indices: Vec<u32> = match document.accessors.at(&primitive["indices"]) {
        Some(indices) => indices.values.iter().map(|index| *index as u32).collect(),
        None => (0..vertices as u32).collect(),
    };
    let strip = |(place, &[a, b, c]): (usize, &[u32; 3])| if place % 2 == 0 { [a, b, c] } else { [a, c, b] };
    match tree::index(&primitive["mode"]).unwrap_or(4) {
        4 => indices.as_chunks().0.to_vec(),
        5 => indices.array_windows().enumerate().map(strip).collect(),
        6 => indices.array_windows().map(|[_, b, c]| [indices[0], *b, *c]).collect(),
        _ => Vec::new(),
    }
}
