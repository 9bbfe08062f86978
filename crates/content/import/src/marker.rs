//! Nodes that stand for something in a level, by their names or their custom properties.

use glam::{Mat4, Vec3};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Area,
    Portal,
    Spawn,
}

pub struct Marker {
    pub node: usize,
    pub role: Role,
    /// The area's name, the portal's map, or the kind to spawn.
    pub subject: String,
    pub properties: Value,
    pub matrix: Mat4,
    /// The lowest and highest corners of its mesh, in its own space. `None` for a node without a mesh.
    pub bounds: Option<[Vec3; 2]>,
    /// Whether only its name makes it a marker, and it has a mesh with a material, which may well be meant to be seen.
    pub hides_painted_mesh: bool,
}

const ROLES: [(&str, Role); 3] = [("area", Role::Area), ("portal", Role::Portal), ("spawn", Role::Spawn)];

/// How a node collides, by our own naming convention, Godot's or Unreal's, or by a custom property.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Collision {
    Unmarked,
    /// It is drawn, and is solid even in a model that has colliders.
    Solid,
    /// It is solid, and is not drawn.
    Collider,
}

pub(crate) fn collision(name: &str, properties: &Value) -> Collision {
    let name = without_copy_number(name).to_lowercase();
    let has_hint =
        |hint: &str| name.split(['-', '$']).skip(1).any(|word| word == hint) || name.ends_with(&format!("_{hint}"));
    let is_flagged = properties["collider"] == true || properties["collider"] == 1;
    if is_flagged || name.starts_with("ucx_") || name.contains("collider") || name.contains("colonly") {
        Collision::Collider
    } else if has_hint("col") || has_hint("convcol") {
        Collision::Solid
    } else {
        Collision::Unmarked
    }
}

/// Whether a custom property makes a node a marker. Only such a marker hides the nodes under it too.
pub(crate) fn is_declared(properties: &Value) -> bool {
    ROLES.iter().any(|(key, _)| properties[key].is_string())
}

/// Whether a name reads as ordinary words, as "Area Rug" does. A mesh of such a name is drawn, even if it marks something.
pub(crate) fn is_prose(name: &str) -> bool {
    name.find(['_', '-', ':', ' ']).is_some_and(|at| name[at..].starts_with(' '))
}

/// Blender adds a number such as `.001` to the name of a copy.
fn without_copy_number(name: &str) -> &str {
    let is_copy = |(_, ending): &(&str, &str)| ending.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(is_copy).map_or(name, |(stem, _)| stem)
}

/// Recognises a marker by a name such as `area_pond` or `Portal-cave.001`, or by a property such as `spawn = "rabbit"`.
pub(crate) fn recognise(name: &str, properties: &Value) -> Option<(Role, String)> {
    let by_property = ROLES.iter().find_map(|(key, role)| Some((*role, properties[key].as_str()?.trim().to_owned())));
    by_property.or_else(|| {
        let (prefix, subject) = without_copy_number(name).split_once(['_', '-', ':', ' '])?;
        let (_, role) = ROLES.iter().find(|(key, _)| key.eq_ignore_ascii_case(prefix))?;
        Some((*role, subject.trim().to_owned())).filter(|(_, subject)| !subject.is_empty())
    })
}
