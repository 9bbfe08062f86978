//! Flattens a model's scene into triangles and markers.

use glam::{DVec3, Mat4, Quat, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Node, Root};
use serde_json::Value;

use crate::{ImportError, MAX_TRIANGLES, Marker, Part, accessor, damaged, marker};

pub(crate) fn flatten(root: &Root, binary: &[u8]) -> Result<(Vec<Part>, Vec<Marker>), ImportError> {
    let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value())).ok_or(damaged("it has no scene"))?;
    let mut waiting: Vec<_> = scene.nodes.iter().map(|node| (node.value(), Mat4::IDENTITY, false, false)).collect();
    let mut is_visited = vec![false; root.nodes.len()];
    let (mut parts, mut markers, mut room) = (Vec::new(), Vec::<Marker>::new(), MAX_TRIANGLES);

    while let Some((index, parent, is_in_collider, is_in_marker)) = waiting.pop() {
        let node = root.nodes.get(index).ok_or(damaged("a missing node"))?;
        if std::mem::replace(&mut is_visited[index], true) {
            return Err(damaged("a node has two parents"));
        }
        let name = node.name.as_deref().unwrap_or_default();
        let properties: Value =
            node.extras.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
        let (matrix, is_collider) = (parent * local_matrix(node), is_in_collider || is_collider(name, &properties));
        let marked = marker::recognise(name, &properties).filter(|_| matrix.is_finite() && !is_collider);
        let is_marker = is_in_marker || marked.is_some();
        markers.extend(marked.map(|(role, subject)| Marker {
            node: index,
            role,
            subject,
            properties,
            matrix,
            bounds: None,
        }));
        waiting.extend(node.children.iter().flatten().map(|child| (child.value(), matrix, is_collider, is_marker)));

        let Some(mesh) = node.mesh else { continue };
        for primitive in &root.get(mesh).ok_or(damaged("a missing mesh"))?.primitives {
            let Some(positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else { continue };
            let positions = accessor::read::<3>(root, binary, *positions)?;
            let mut triangles = triangles(root, binary, primitive, positions.len())?;
            if matrix.determinant() < 0.0 {
                triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
            }
            if let Some(marker) = markers.last_mut().filter(|marker| marker.node == index) {
                let points = positions.iter().map(|at| DVec3::from(*at).as_vec3());
                let widen = |[low, high]: [Vec3; 2], point: Vec3| [low.min(point), high.max(point)];
                marker.bounds =
                    points.fold(marker.bounds, |bounds, point| Some(widen(bounds.unwrap_or([point; 2]), point)));
            }
            let size = triangles.len().max(positions.len() / 3);
            room = room.checked_sub(size).ok_or(ImportError::TooLarge("4,000,000 triangles"))?;
            let vertices: Vec<Vec3> =
                positions.into_iter().map(|at| matrix.transform_point3(DVec3::from(at).as_vec3())).collect();
            if !vertices.iter().all(|vertex| vertex.is_finite()) {
                return Err(damaged("a vertex is not a number"));
            }
            let material = primitive.material.map(|material| material.value());
            parts.push(Part { node: index, is_collider, is_marker, material, vertices, triangles });
        }
    }
    markers.sort_by_key(|marker| marker.node);
    Ok((parts, markers))
}

fn local_matrix(node: &Node) -> Mat4 {
    node.matrix.map_or_else(
        || {
            let rotation = node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0).normalize());
            let (scale, translation) =
                (node.scale.map_or(Vec3::ONE, Vec3::from), node.translation.map_or(Vec3::ZERO, Vec3::from));
            Mat4::from_scale_rotation_translation(scale, rotation, translation)
        },
        |matrix| Mat4::from_cols_array(&matrix),
    )
}

/// Follows our own convention, Godot's and Unreal's, or a custom property.
fn is_collider(name: &str, properties: &Value) -> bool {
    let name = name.to_lowercase();
    name.starts_with("ucx_")
        || name.contains("collider")
        || name.contains("colonly")
        || properties["collider"] == true
        || properties["collider"] == 1
}

fn triangles(root: &Root, binary: &[u8], primitive: &Primitive, vertices: usize) -> Result<Vec<[u32; 3]>, ImportError> {
    let indices: Vec<u32> = match primitive.indices {
        Some(indices) => accessor::read::<1>(root, binary, indices)?.into_iter().map(|[index]| index as u32).collect(),
        None => (0..vertices as u32).collect(),
    };
    if indices.iter().any(|index| *index as usize >= vertices) {
        return Err(damaged("a triangle uses a missing vertex"));
    }
    Ok(match primitive.mode {
        Checked::Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Checked::Valid(Mode::TriangleStrip) => indices.array_windows().copied().collect(),
        Checked::Valid(Mode::TriangleFan) => indices.array_windows().map(|[_, b, c]| [indices[0], *b, *c]).collect(),
        _ => Vec::new(),
    })
}
