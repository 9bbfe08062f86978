use std::collections::HashMap;

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use super::materials::coordinate_sets;
use crate::accessor::{Accessor, Accessors, Component};
use crate::document::{Document, Warnings};
use crate::{ImportError, Result, check, influences, tree};

const TRIANGLES: usize = 4;
const MAX_TARGETS: usize = 1024;

/// Primitives may share their data, so each repair is made once.
struct MeshRepairer<'a> {
    accessors: &'a mut Accessors,
    warnings: &'a Warnings,
    attributes: HashMap<(String, bool, usize), Option<usize>>,
    indices: HashMap<(usize, bool), (usize, f32)>,
    influences: HashMap<String, Value>,
}

pub(super) fn target_count(mesh: &Value) -> usize {
    tree::list(&mesh["primitives"][0], "targets").len()
}

pub(super) fn repair(Document { root, accessors, warnings, .. }: &mut Document) -> Result<()> {
    let sets_read: Vec<usize> = tree::select(root, "materials/*").into_iter().map(coordinate_sets).collect();
    // A mesh must fit the smallest skin that it is used with.
    let mut joints: HashMap<usize, usize> = HashMap::new();
    for (mesh, skin) in
        tree::list(root, "nodes").iter().filter_map(|it| tree::index(&it["mesh"]).zip(tree::index(&it["skin"])))
    {
        let count = tree::list(&root["skins"][skin], "joints").len();
        joints.entry(mesh).and_modify(|least| *least = count.min(*least)).or_insert(count);
    }
    let (attributes, indices, influences) = Default::default();
    let mut repairer = MeshRepairer { accessors, warnings, attributes, indices, influences };
    let (mut kept, mut places) = (Vec::new(), Vec::new());
    for (index, mesh) in tree::select(root, "meshes/*").into_iter().enumerate() {
        let is_skinned = tree::list(mesh, "primitives").iter().any(|it| it["attributes"]["JOINTS_0"].is_number());
        let joints = joints.get(&index).copied().filter(|count| is_skinned && *count > 0);
        let mut primitives = Vec::new();
        for primitive in tree::select(mesh, "primitives/*") {
            let sets = tree::index(&primitive["material"]).map_or(0, |material| sets_read[material]);
            primitives.extend(repairer.primitive(primitive.take(), sets, joints)?);
        }
        mesh["primitives"] = primitives.into();
        let targets = target_count(mesh);
        let is_even = tree::list(mesh, "primitives").iter().all(|it| tree::list(it, "targets").len() == targets);
        check(is_even, "the parts of a mesh have different morph targets")?;
        if targets > MAX_TARGETS {
            return Err(ImportError::TooLarge("1,024 morph targets on a mesh"));
        }
        fit_weights(mesh, targets);
        places.push((!tree::list(mesh, "primitives").is_empty()).then_some((kept.len(), targets, joints.is_some())));
        kept.extend(places[index].map(|_| mesh.take()));
    }
    root["meshes"] = kept.into();
    for node in tree::select(root, "nodes/*") {
        let mesh = tree::index(&tree::take(node, "mesh")).and_then(|mesh| places[mesh]);
        if let Some((mesh, ..)) = mesh {
            node["mesh"] = mesh.into();
        }
        fit_weights(node, mesh.map_or(0, |(_, targets, _)| targets));
        if !mesh.is_some_and(|(.., is_skinned)| is_skinned) {
            tree::take(node, "skin");
        }
    }
    Ok(())
}

fn fit_weights(owner: &mut Value, targets: usize) {
    let mut weights = tree::floats(&tree::take(owner, "weights"));
    if !weights.is_empty() && targets > 0 {
        weights.resize(targets, 0.0);
        owner["weights"] = weights.into();
    }
}

impl MeshRepairer<'_> {
    /// Repairs a primitive. Returns `None` if it has nothing to draw.
    fn primitive(&mut self, mut primitive: Value, sets_read: usize, joints: Option<usize>) -> Result<Option<Value>> {
        let vertices = self.accessors.at(&primitive["attributes"]["POSITION"]).map_or(0, Accessor::count);
        let mode = tree::index(&tree::take(&mut primitive, "mode")).unwrap_or(TRIANGLES).min(6);
        let corners = self.accessors.at(&primitive["indices"]).map_or(vertices, |indices| indices.values.len());
        check(vertices > 0 || corners == 0, "a mesh has triangles but no vertices")?;
        if corners < if mode < TRIANGLES { 2 } else { 3 } {
            return Ok(None);
        }
        primitive["mode"] = Some(mode).filter(|mode| *mode != TRIANGLES).into();
        if mode < TRIANGLES {
            self.warnings.leave_out("points and lines");
        }
        if let Some(indices) = tree::index(&primitive["indices"]) {
            let (indices, highest) = self.indices(indices, mode == TRIANGLES)?;
            check(highest < vertices as f32, "a triangle uses a missing vertex")?;
            primitive["indices"] = indices.into();
        }

        let old = primitive["attributes"].take();
        let mut attributes = self.attributes(&old, vertices, false)?;
        // glTF requires the sets of an attribute to be numbered without gaps.
        for (name, width, filler, least) in [("TEXCOORD", 2, 0.0, sets_read), ("COLOR", 3, 1.0, 0)] {
            let count = (0..8).rfind(|set| attributes[format!("{name}_{set}")].is_number()).map_or(0, |last| last + 1);
            for key in (0..count.max(least)).map(|set| format!("{name}_{set}")) {
                if attributes[&key].is_null() {
                    if least > 0 && count == 0 {
                        self.warnings.add("a mesh has a picture but no UV map, so it is drawn in one colour");
                    }
                    attributes[key] = self.accessors.floats(width, vec![filler; vertices * width])?.into();
                }
            }
        }
        if let Some(joints) = joints {
            let influences = self.influences(&old, vertices, joints)?;
            for (name, it) in influences.as_object().into_iter().flatten() {
                attributes[name] = it.clone();
            }
        }
        for target in tree::select(&mut primitive, "targets/*") {
            *target = self.attributes(target, vertices, true)?;
            if let Some(it) = target.as_object_mut() {
                it.retain(|name, _| attributes[name].is_number());
            }
            if target.as_object().is_some_and(|target| target.is_empty()) {
                target["POSITION"] = self.accessors.floats(3, vec![0.0; vertices * 3])?.into();
            }
        }
        primitive["attributes"] = attributes;
        Ok(Some(primitive))
    }

    /// Repairs an accessor of indices. Returns the repaired accessor, and the highest index in it.
    fn indices(&mut self, index: usize, is_list: bool) -> Result<(usize, f32)> {
        if let Some(known) = self.indices.get(&(index, is_list)) {
            return Ok(*known);
        }
        let mut values = self.accessors[index].values.clone();
        values.truncate(if is_list { values.len() / 3 * 3 } else { values.len() });
        check(values.iter().all(|value| *value >= 0.0 && value.fract() == 0.0), "a triangle uses a missing vertex")?;
        let (highest, mut indices) = (values.iter().copied().fold(0.0, f32::max), Accessor::whole(1, values));
        // 8-bit indices are widened, since many GPUs would convert them on every draw.
        indices.component = if indices.component == Component::U8 { Component::U16 } else { indices.component };
        Ok(*self.indices.entry((index, is_list)).or_insert((self.accessors.add_paid(indices), highest)))
    }

    fn attributes(&mut self, old: &Value, vertices: usize, is_target: bool) -> Result<Value> {
        let mut attributes = json!({});
        for (name, index) in
            old.as_object().into_iter().flatten().filter_map(|(name, it)| Some((name, tree::index(it)?)))
        {
            check(self.accessors[index].count() == vertices, "a mesh has more or fewer of something than vertices")?;
            let numbered = name.rsplit_once('_').filter(|(_, set)| matches!(set.as_bytes(), [b'0'..=b'7']));
            let kind = numbered.map_or(name.clone(), |(kind, _)| format!("{kind}_n"));
            let key = (kind, is_target, index);
            if !self.attributes.contains_key(&key) {
                let mended = self.attribute(&key.0, is_target, index)?;
                self.attributes.insert(key.clone(), mended);
            }
            if let Some(index) = self.attributes[&key] {
                attributes[name] = index.into();
            }
        }
        Ok(attributes)
    }

    /// Repairs a vertex attribute. Quantised data stays quantised if it is valid.
    fn attribute(&mut self, kind: &str, is_target: bool, index: usize) -> Result<Option<usize>> {
        let old = &self.accessors[index];
        let fits = match kind {
            "JOINTS_n" | "WEIGHTS_n" => return Ok(None),
            "POSITION" | "NORMAL" => old.width == 3,
            "TANGENT" => old.width == if is_target { 3 } else { 4 },
            "TEXCOORD_n" => old.width == 2,
            "COLOR_n" => matches!(old.width, 3 | 4),
            _ => kind.starts_with('_') && old.width <= 4,
        };
        if !fits || (is_target && matches!(kind, "TEXCOORD_n" | "COLOR_n")) {
            check(kind != "POSITION", "its positions are not three numbers each")?;
            self.warnings.leave_out(format!("{} {kind}", if is_target { "morphing of" } else { "vertex attribute" }));
            return Ok(None);
        }
        let (mut values, mut is_changed) = (old.real(), false);
        for item in values.chunks_exact_mut(old.width) {
            check(kind != "POSITION" || item.iter().all(|value| value.is_finite()), "a vertex is not a number")?;
            is_changed |= mend(if is_target { "" } else { kind }, item);
        }
        let is_signed = matches!(old.component, Component::I8 | Component::I16);
        let is_allowed = match kind {
            _ if old.component == Component::F32 => true,
            _ if is_target || old.component == Component::U32 => false,
            "NORMAL" | "TANGENT" => old.is_normalised && is_signed,
            "COLOR_n" => old.is_normalised && !is_signed,
            _ => true,
        };
        let width = old.width;
        if is_allowed && !is_changed { Ok(Some(index)) } else { self.accessors.floats(width, values).map(Some) }
    }

    fn influences(&mut self, attributes: &Value, vertices: usize, joints: usize) -> Result<Value> {
        let named = attributes
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, _)| name.starts_with("JOINTS") || name.starts_with("WEIGHTS"));
        let key = format!("{vertices} {joints} {:?}", named.collect::<Vec<_>>());
        if !self.influences.contains_key(&key) {
            let (sets, mut tidied) = (influences::sets(attributes, self.accessors), json!({}));
            check(sets.iter().flatten().all(|it| it.len() == vertices * 4), "its weights are not four to a vertex")?;
            let each = (0..vertices).map(|vertex| influences::of_vertex(&sets, vertex));
            if influences::write(each, joints, &mut tidied, self.accessors)? {
                self.warnings.leave_out("weakest joints on vertices that have more than 8");
            }
            self.influences.insert(key.clone(), tidied);
        }
        Ok(self.influences[&key].clone())
    }
}

/// Returns whether it had to change anything.
fn mend(kind: &str, item: &mut [f32]) -> bool {
    let mut is_changed = false;
    for (place, value) in item.iter_mut().enumerate() {
        let mended = match kind {
            _ if !value.is_finite() => 1.0,
            "COLOR_n" => value.clamp(0.0, 1.0),
            "TANGENT" if place == 3 => 1f32.copysign(*value),
            _ => *value,
        };
        is_changed |= std::mem::replace(value, mended) != mended;
    }
    if matches!(kind, "NORMAL" | "TANGENT") && (Vec3::from_slice(item).length() - 1.0).abs() > 0.006 {
        Vec3::from_slice(item).as_dvec3().normalize_or(DVec3::Y).as_vec3().write_to_slice(item);
        return true;
    }
    is_changed
}
