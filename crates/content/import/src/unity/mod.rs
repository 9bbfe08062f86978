//! Unity skinned meshes in the `.skin` layout. Unity is left-handed, so X is mirrored.

mod curves;
mod file;

use serde_json::json;

pub(crate) use self::file::is_likely;
use self::file::{File, Mesh};
use crate::accessor::Accessor;
use crate::document::{Document, Pose, mirror_attribute, mirror_matrix};
use crate::picture::{self, Picture};
use crate::{Result, Source, check, influences};

pub(crate) fn read(source: &Source) -> Result<Document> {
    let (file, mut document) = (File::parse(source.bytes)?, Document::new());
    // Bones come first, so that a bone's number is its node's.
    for bone in &file.bones {
        document.add_node(&bone.name, bone.pose.mirrored(), bone.parent)?;
    }
    let top = document.add_node(&file.name, Pose::IDENTITY, None)?;
    for bone in (0..top).filter(|bone| file.bones[*bone].parent.is_none()) {
        document.adopt(top, bone);
    }
    if file.renderers > 1 {
        document.warnings.leave_out("renderers after the first");
    }
    if file.bytes_left > 0 {
        document.warnings.add(format!("its last {} bytes are in no known layout, and are left out", file.bytes_left));
    }
    curves::add_clips(&file, top, &mut document)?;
    add_mesh(file.mesh, top, source, &mut document)?;
    Ok(document)
}

fn add_mesh(mesh: Mesh, top: usize, source: &Source, document: &mut Document) -> Result<()> {
    let (mut attributes, vertices) = (json!({}), mesh.attributes[0].2.len() / 3);
    check(vertices > 0 && mesh.indices.len().is_multiple_of(3), "it has no whole triangles, or is in a later layout")?;
    for (name, width, values) in mesh.attributes.into_iter().filter(|(.., values)| !values.is_empty()) {
        attributes[name] = document.accessors.floats(width, mirror_attribute(name, width, values))?.into();
    }
    let is_skinned = !mesh.joints.is_empty() && !mesh.weights.is_empty();
    let node = document.add_node(&mesh.name, if is_skinned { Pose::IDENTITY } else { mesh.pose.mirrored() }, None)?;
    if is_skinned {
        check(mesh.weights.len() == vertices, "it has more or fewer weights than vertices")?;
        check(mesh.bind_poses.len() == mesh.joints.len(), "it has more or fewer bind poses than joints")?;
        influences::write(
            mesh.weights.into_iter().map(Vec::from),
            mesh.joints.len(),
            &mut attributes,
            &mut document.accessors,
        )?;
        let joints: Vec<usize> = mesh.joints.iter().map(|bone| bone.unwrap_or(top)).collect();
        let binds: Vec<_> = mesh.bind_poses.into_iter().map(mirror_matrix).collect();
        document.node(node)["skin"] = document.add_skin(&joints, &binds)?.into();
    }
    let corners = mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, c, b].map(f32::from));
    let indices = document.accessors.add(Accessor::whole(1, corners.collect()))?;

    let mut surface = json!({ "metallicFactor": 0 });
    if attributes["TEXCOORD_0"].is_number() {
        let [png, jpeg] = ["png", "jpg"].map(|ending| format!("{}.{ending}", source.stem()));
        match Picture::find(&png, source).or_else(|cause| Picture::find(&jpeg, source).map_err(|_| cause)) {
            Ok(picture) => {
                let texture = json!({ "source": document.add_picture(picture)? });
                surface["baseColorTexture"] = json!({ "index": document.add("textures", texture) });
            }
            Err(cause) => picture::warn_of_missing(&document.warnings, &png, &cause),
        }
    }
    let material = document.add("materials", json!({ "name": mesh.name, "pbrMetallicRoughness": surface }));
    let primitive = json!({ "attributes": attributes, "indices": indices, "material": material });
    document.node(node)["mesh"] = document.add("meshes", json!({ "primitives": [primitive] })).into();
    Ok(())
}
