//! Turns polygons into triangles with shared vertices, with their skins and blend shapes.

use std::collections::HashMap;

use glam::Mat4;
use serde_json::{Value, json};
use ufbx::{BlendChannel, Mesh, MeshPart, Node, SkinDeformer};

use super::materials::Materials;
use super::{matrix, vector};
use crate::accessor::Accessor;
use crate::document::{Document, linear};
use crate::{ImportError, MAX_TRIANGLES, Result, Source, influences};

/// Each attribute's name, and where it is in a [`Corner`].
const ATTRIBUTES: [(&str, usize, usize); 5] =
    [("POSITION", 0, 3), ("NORMAL", 3, 3), ("TEXCOORD_0", 6, 2), ("TEXCOORD_1", 8, 2), ("COLOR_0", 10, 4)];

type Corner = [f32; 14];

pub(super) struct Meshes<'a> {
    materials: Materials<'a>,
    /// The meshes that several nodes can share, by their numbers in the file and their materials.
    converted: HashMap<(u32, Vec<u32>), usize>,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(source: &'a Source<'a>) -> Self {
        Self { materials: Materials::new(source), converted: HashMap::new() }
    }

    pub(super) fn add(&mut self, node: &Node, mesh: &Mesh, document: &mut Document) -> Result<()> {
        if mesh.num_triangles > MAX_TRIANGLES {
            return Err(ImportError::TooLarge("4,000,000 triangles"));
        } else if mesh.num_point_faces + mesh.num_line_faces > 0 {
            document.warnings.leave_out("points and lines");
        }
        let index = node.element.typed_id as usize;
        let skin = mesh.skin_deformers.into_iter().find(|skin| !skin.clusters.is_empty());
        let key = (mesh.element.typed_id, node.materials.iter().map(|it| it.element.typed_id).collect());
        if !self.converted.contains_key(&key) {
            let mut primitives = Vec::new();
            for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
                let mut primitive = convert(mesh, part, skin, document)?;
                primitive["material"] =
                    self.materials.get(node.materials.into_iter().nth(part.index as usize), mesh, document)?.into();
                primitives.push(primitive);
            }
            let weights: Vec<f64> = channels_of(mesh).map(|channel| channel.weight).collect();
            self.converted
                .insert(key.clone(), document.add("meshes", json!({ "primitives": primitives, "weights": weights })));
        }
        document.node(index)["mesh"] = self.converted[&key].into();
        if let Some(skin) = skin {
            // The node itself is the last joint, for the vertices that no bone moves.
            let bone =
                |it: &ufbx::SkinCluster| it.bone_node.as_ref().map_or(index, |bone| bone.element.typed_id as usize);
            let joints: Vec<usize> = skin.clusters.into_iter().map(bone).chain([index]).collect();
            let binds: Vec<Mat4> =
                skin.clusters.iter().map(|it| matrix(&it.geometry_to_bone)).chain([Mat4::IDENTITY]).collect();
            document.node(index)["skin"] = document.add_skin(&joints, &binds)?.into();
        }
        Ok(())
    }
}

/// Each becomes one morph target.
pub(super) fn channels_of(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

fn convert(mesh: &Mesh, part: &MeshPart, skin: Option<&SkinDeformer>, document: &mut Document) -> Result<Value> {
    let accessors = &mut document.accessors;
    accessors.spend(part.num_triangles * 3)?;
    let (mut vertices, mut indices, mut known) = (Vec::<(usize, Corner)>::new(), Vec::new(), HashMap::new());
    let mut triangles = vec![0; mesh.max_face_triangles * 3];
    for face in part.face_indices.iter() {
        let count = ufbx::triangulate_face(&mut triangles, mesh, mesh.faces[*face as usize]) as usize;
        for index in triangles[..count * 3].iter().map(|index| *index as usize) {
            let (vertex, corner) = (mesh.vertex_indices[index] as usize, corner_at(mesh, index));
            let place = *known.entry((vertex, corner.map(f32::to_bits))).or_insert_with(|| {
                vertices.push((vertex, corner));
                vertices.len() - 1
            });
            indices.push(place as f32);
        }
    }
    let mut attributes = json!({});
    let present =
        [true, mesh.vertex_normal.exists, mesh.vertex_uv.exists, mesh.uv_sets.len() > 1, mesh.vertex_color.exists];
    for ((name, start, width), _) in ATTRIBUTES.into_iter().zip(present).filter(|(_, is_present)| *is_present) {
        let values = vertices.iter().flat_map(|(_, corner)| &corner[start..start + width]).copied();
        attributes[name] = accessors.floats(width, values.collect())?.into();
    }
    if let Some(skin) = skin {
        let of_vertex = |(vertex, _): &(usize, Corner)| {
            let own = skin.vertices.get(*vertex).map_or(0..0, |it| it.weight_begin..it.weight_begin + it.num_weights);
            let weights =
                own.map(|at| &skin.weights[at as usize]).map(|it| (it.cluster_index as usize, it.weight as f32));
            Some(weights.collect::<Vec<_>>()).filter(|it| !it.is_empty()).unwrap_or(vec![(skin.clusters.len(), 1.0)])
        };
        if influences::write(vertices.iter().map(of_vertex), skin.clusters.len() + 1, &mut attributes, accessors)? {
            document.warnings.leave_out("joints beyond 8 on a vertex");
        }
    }
    let mut targets = Vec::new();
    for channel in channels_of(mesh) {
        let shift =
            |vertex| channel.target_shape.as_ref().map(|it| vector(ufbx::get_blend_shape_vertex_offset(it, vertex)));
        let shifts = vertices.iter().flat_map(|(vertex, _)| shift(*vertex).unwrap_or_default().to_array());
        targets.push(json!({ "POSITION": accessors.floats(3, shifts.collect())? }));
    }
    Ok(
        json!({ "attributes": attributes, "indices": accessors.add_paid(Accessor::whole(1, indices)), "targets": targets }),
    )
}

fn corner_at(mesh: &Mesh, index: usize) -> Corner {
    let mut corner = Corner::default();
    vector(mesh.vertex_position[index]).write_to_slice(&mut corner);
    if mesh.vertex_normal.exists {
        vector(mesh.vertex_normal[index]).write_to_slice(&mut corner[3..]);
    }
    for (set, uv) in
        mesh.uv_sets.iter().take(2).filter(|it| it.vertex_uv.exists).map(|it| it.vertex_uv[index]).enumerate()
    {
        (corner[6 + 2 * set], corner[7 + 2 * set]) = (uv.x as f32, 1.0 - uv.y as f32);
    }
    if mesh.vertex_color.exists {
        let ufbx::Vec4 { x, y, z, w } = mesh.vertex_color[index];
        corner[10..].copy_from_slice(&[linear(x as f32), linear(y as f32), linear(z as f32), w as f32]);
    }
    corner
}
