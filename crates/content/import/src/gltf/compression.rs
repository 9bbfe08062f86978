//! Unpacks Draco and meshopt. The server needs the triangles for collisions anyway, so browsers need no decoder.

use std::collections::{HashMap, HashSet};

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::Value;

use super::buffers::{Views, size};
use crate::accessor::TYPES;
use crate::document::Document;
use crate::{MAX_MODEL_BYTES, MAX_TRIANGLES, Result, TOO_MUCH_DATA, check, damaged, tree};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// The format cannot pack more tightly than this.
const MESHOPT_BEST_RATIO: usize = 1024;

/// Returns the meshopt extension of a buffer or a view, or null if it has none.
pub(super) fn meshopt_of(owner: &Value) -> &Value {
    let [first, second] = MESHOPT.map(|name| &owner["extensions"][name]);
    if first.is_null() { second } else { first }
}

/// `room` is how many more bytes may be unpacked.
pub(super) fn meshopt(json: &Value, packed: &[u8], room: &mut usize) -> Result<Vec<u8>> {
    let (count, stride) = (size(json, "count"), size(json, "byteStride"));
    let length = count.saturating_mul(stride);
    check(length / MESHOPT_BEST_RATIO <= packed.len(), "its meshopt data is shorter than it says")?;
    *room = room.checked_sub(length).ok_or(TOO_MUCH_DATA)?;
    let unreadable = || damaged("its meshopt data cannot be unpacked");
    let mode = json["mode"].as_str().unwrap_or_default();
    if mode != "ATTRIBUTES" {
        let is_triangles = mode == "TRIANGLES" && count % 3 == 0;
        check(
            matches!(stride, 2 | 4) && (is_triangles || mode == "INDICES"),
            "its meshopt indices are of no known kind",
        )?;
        let mut indices = vec![0u32; count];
        let decode = if is_triangles { indexcodec::decode_index_buffer } else { indexcodec::decode_index_sequence };
        decode(&mut indices, packed).map_err(|_| unreadable())?;
        return Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect());
    }
    check(matches!(stride, 4..=256) && stride % 4 == 0, "its meshopt vertices are of no known size")?;
    // The buffer is made of words, so that it is aligned for any type that the filters view it as.
    let mut words = vec![0u32; length / 4];
    vertexcodec::decode_vertex_buffer(bytemuck::cast_slice_mut(&mut words), count, stride, packed)
        .map_err(|_| unreadable())?;
    match (json["filter"].as_str().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(bytemuck::cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(bytemuck::cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => vertexfilter::decode_filter_quat(bytemuck::cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(&mut words),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(bytemuck::cast_slice_mut(&mut words)),
        ("COLOR", 8) => vertexfilter::decode_filter_color16(bytemuck::cast_slice_mut(&mut words)),
        _ => return Err(unreadable()),
    }
    Ok(bytemuck::cast_slice(&words).to_vec())
}

/// Decodes the values of each accessor whose data is compressed with Draco.
pub(super) fn draco(document: &mut Document, views: &Views) -> Result<HashMap<usize, Vec<f32>>> {
    let (mut unpacked, mut done) = (HashMap::new(), HashSet::new());
    let list = tree::list(&document.root, "accessors");
    let primitives = tree::list(&document.root, "meshes").iter().flat_map(|mesh| tree::list(mesh, "primitives"));
    for (primitive, packed) in primitives.map(|it| (it, &it["extensions"][DRACO])).filter(|(_, it)| it.is_object()) {
        if !done.insert([&primitive["attributes"], &primitive["indices"], packed].map(Value::to_string)) {
            continue;
        }
        let accessor = |reference: &Value| {
            let index = tree::index(reference).filter(|index| *index < list.len());
            index.map(|index| (index, &list[index])).ok_or(damaged("a mesh uses a missing accessor"))
        };
        let (indices, stated) = accessor(&primitive["indices"])?;
        // Draco may add or merge a few vertices and triangles, so the stated counts are only a guide.
        let most = (2 * size(stated, "count").min(3 * MAX_TRIANGLES) + 1024) as u64;
        let limits = DecodeLimits::default()
            .with_max_points(most)
            .with_max_faces(most / 3)
            .with_max_decoded_bytes(MAX_MODEL_BYTES as u64);
        let (mut buffer, mut mesh) =
            (DecoderBuffer::new(views.get(&packed["bufferView"])?.bytes).with_limits(limits), Mesh::new());
        MeshDecoder::new()
            .decode(&mut buffer, &mut mesh)
            .map_err(|error| damaged(format!("its Draco data cannot be unpacked ({error})")))?;
        document.accessors.spend(mesh.num_faces() * 3)?;
        unpacked.insert(indices, mesh.faces().iter().flatten().map(|corner| corner.0 as f32).collect());
        for (name, id) in packed["attributes"].as_object().into_iter().flatten() {
            let Ok((index, stated)) = accessor(&primitive["attributes"][name]) else { continue };
            let attribute = tree::index(id).and_then(|id| mesh.attribute_by_unique_id(id as u32));
            let attribute = attribute.ok_or(damaged("its Draco data lacks an attribute"))?;
            let width = TYPES.iter().find(|(name, _)| stated["type"] == *name).map_or(4, |(_, width)| *width);
            document.accessors.spend(mesh.num_points() * width)?;
            unpacked.insert(index, attribute.read_f32s(mesh.num_points(), width));
        }
    }
    Ok(unpacked)
}
