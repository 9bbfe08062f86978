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
}

const ROLES: [(&str, Role); 3] = [("area", Role::Area), ("portal", Role::Portal), ("spawn", Role::Spawn)];

/// Recognises a marker by a name such as `area_pond` or `Portal-cave.001`, or by a property such as `spawn = "rabbit"`.
pub(crate) fn recognise(name: &str, properties: &Value) -> Option<(Role, String)> {
    let by_property = ROLES.iter().find_map(|(key, role)| Some((*role, properties[key].as_str()?.trim().to_owned())));
    by_property.or_else(|| {
        // Blender adds a number such as `.001` to the name of a copy.
        let is_copy = |(_, ending): &(&str, &str)| ending.bytes().all(|byte| byte.is_ascii_digit());
        let name = name.rsplit_once('.').filter(is_copy).map_or(name, |(stem, _)| stem);
        let (prefix, subject) = name.split_once(['_', '-', ':', ' '])?;
        let (_, role) = ROLES.iter().find(|(key, _)| key.eq_ignore_ascii_case(prefix))?;
        Some((*role, subject.trim().to_owned())).filter(|(_, subject)| !subject.is_empty())
    })
}
