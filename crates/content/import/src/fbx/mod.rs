//! FBX and OBJ files, through ufbx, which converts their units and axes.

mod clips;
mod materials;
mod meshes;

use std::io::Cursor;

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use serde_json::{Value, json};
use ufbx::{ErrorType, Exporter, LightType, LoadOpts, OpenFileCb, OpenFileInfo, PropFlags, PropType, Stream};

use self::meshes::Meshes;
use crate::document::{Document, Pose};
use crate::marker::{self, Collision};
use crate::{Format, ImportError, Result, Source, damaged, lights, tree};

const MOST_MEMORY_BYTES: usize = 1 << 30;

/// An OBJ has no signature, so only its name tells.
pub(crate) fn format_of(source: &Source) -> Option<Format> {
    let start = String::from_utf8_lossy(&source.bytes[..source.bytes.len().min(4096)]);
    if start.starts_with("Kaydara FBX Binary") || start.contains("FBXHeaderExtension:") {
        return Some(Format::Fbx);
    }
    source.name.to_lowercase().ends_with(".obj").then_some(Format::Obj)
}

pub(crate) fn read(source: &Source, format: Format) -> Result<Document> {
    let mut document = Document::new();
    let scene = load(source, format, &document)?;
    // A node's number in the file is its number here, and each comes after its parent.
    for node in &scene.nodes {
        let parent = node.parent.as_ref().map(|parent| parent.element.typed_id as usize);
        let index = document.add_node(&node.element.name, pose_of(&node.local_transform), parent)?;
        document.node(index)["extras"] = properties_of(node);
    }
    let mut meshes = Meshes::new(source);
    for (index, node) in scene.nodes.iter().enumerate() {
        let is_collider = marker::collision(&node.element.name, &document.node(index)["extras"]) == Collision::Collider;
        match &node.mesh {
            Some(mesh) if node.visible || is_collider => meshes.add(node, mesh, &mut document)?,
            Some(_) => document.warnings.leave_out("hidden meshes"),
            None => {}
        }
        if let Some(light) = node.light.as_ref().filter(|light| light.cast_light && node.visible) {
            add_light(light, index, scene.metadata.exporter, &mut document)?;
        }
    }
    if !scene.nurbs_surfaces.is_empty() || !scene.line_curves.is_empty() {
        document.warnings.leave_out("curves and NURBS");
    }
    if format == Format::Obj && scene.meshes.iter().all(|mesh| mesh.num_triangles == 0) {
        return Err(damaged("it has no faces"));
    }
    clips::add_all(&scene, &mut document)?;
    Ok(document)
}

fn load(source: &Source, format: Format, document: &Document) -> Result<ufbx::SceneRoot> {
    let as_text = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.into_owned().into_bytes();
    let open = |path: &str, _: &OpenFileInfo| {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let bytes = (source.read)(path).or_else(|_| (source.read)(name)).ok()?;
        Some(Stream::Read(Box::new(Cursor::new(as_text(&bytes)))))
    };
    let limited = || ufbx::AllocatorOpts { memory_limit: MOST_MEMORY_BYTES, ..Default::default() };
    let is_obj = format == Format::Obj;
    let options = LoadOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        file_format: if is_obj { ufbx::FileFormat::Obj } else { ufbx::FileFormat::Fbx },
        filename: source.name.into(),
        load_external_files: is_obj,
        ignore_missing_external_files: true,
        obj_search_mtl_by_filename: true,
        open_file_cb: OpenFileCb::Ref(&open),
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        node_depth_limit: 500,
        ..Default::default()
    };
    let text = (is_obj || source.bytes.starts_with("\u{feff}".as_bytes())).then(|| as_text(source.bytes));
    let scene =
        ufbx::load_memory(text.as_deref().unwrap_or(source.bytes), options).map_err(|error| match error.type_ {
            ErrorType::MemoryLimit => ImportError::TooLarge("1 GiB of data, once unpacked"),
            ErrorType::NodeDepthLimit => ImportError::TooLarge("500 levels of nodes"),
            ErrorType::TruncatedFile => damaged("the file is cut short"),
            _ => damaged(error.description.to_lowercase()),
        })?;
    if scene.metadata.has_warning[ufbx::WarningType::MissingExternalFile as usize] {
        document.warnings.add("it is drawn without its materials: its .mtl file is missing");
    }
    Ok(scene)
}

/// Custom properties can mark spawns, areas and colliders.
fn properties_of(node: &ufbx::Node) -> Value {
    let own = node.element.props.props.iter().filter(|it| it.flags.has_any(PropFlags::USER_DEFINED));
    let value = |it: &ufbx::Prop| match it.type_ {
        PropType::String => json!(&*it.value_str),
        PropType::Boolean => json!(it.value_int != 0),
        _ => json!(it.value_vec4.x),
    };
    let properties: tree::Object = own.map(|it| (it.name.to_string(), value(it))).collect();
    Some(properties).filter(|it| !it.is_empty()).into()
}

fn add_light(light: &ufbx::Light, parent: usize, exporter: Exporter, document: &mut Document) -> Result<()> {
    let is_in_watts = matches!(exporter, Exporter::BlenderBinary | Exporter::BlenderAscii);
    let kind = match light.type_ {
        LightType::Spot => "spot",
        LightType::Directional => "directional",
        _ => "point",
    };
    let [inner, outer] = [light.inner_angle, light.outer_angle].map(|angle| angle.to_radians() / 2.0);
    let described = json!({
        "type": kind,
        "color": vector(light.color).to_array(),
        "intensity": light.intensity as f32 / if is_in_watts { lights::WATTS_PER_UNIT } else { 1.0 },
        "spot": { "innerConeAngle": inner, "outerConeAngle": outer },
    });
    let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, vector(light.local_direction).normalize_or(Vec3::NEG_Y));
    let node = document.add_node("", Pose { rotation, ..Pose::IDENTITY }, Some(parent))?;
    lights::add(document, node, described);
    Ok(())
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    DVec3::new(x, y, z).as_vec3()
}

fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(x, y, z, w).as_quat()
}

fn pose_of(transform: &ufbx::Transform) -> Pose {
    Pose {
        translation: vector(transform.translation),
        rotation: rotation(transform.rotation),
        scale: vector(transform.scale),
    }
}

fn matrix(it: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [it.m00, it.m10, it.m20, 0.0],
        [it.m01, it.m11, it.m21, 0.0],
        [it.m02, it.m12, it.m22, 0.0],
        [it.m03, it.m13, it.m23, 1.0],
    ];
    DMat4::from_cols_array_2d(&columns).as_mat4()
}
