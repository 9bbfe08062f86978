//! Builds an armature's nodes and meshes. Each display is a node, which is hidden by a scale of zero.

use std::collections::HashMap;

use glam::{Mat4, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::armature::{Armature, kind, opening, path};
use super::atlas::Atlas;
use super::shape::Shape;
use super::transform::{Transform, upright};
use super::{METRES_PER_PIXEL, bake};
use crate::accessor::Accessor;
use crate::document::{Document, Pose, linear};
use crate::json::Json;
use crate::{ImportError, Result, influences};

const MAX_NESTING: usize = 8;
/// The depth in pixels from the hindmost slot to the foremost. It keeps the order in viewers that ignore draw order.
const THICKNESS: f32 = 20.0;

pub(super) struct Puppet<'a> {
    pub(super) armature: &'a Armature<'a>,
    pub(super) top: usize,
    pub(super) bones: Vec<Joint>,
    pub(super) displays: Vec<Display<'a>>,
    /// How far each slot is in front of the one before.
    pub(super) spacing: f32,
}

/// The node that holds a transform, and before it a second one if it may skew.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub(super) outer: Option<usize>,
    pub(super) node: usize,
}

pub(super) struct Display<'a> {
    pub(super) slot: usize,
    pub(super) index: usize,
    pub(super) node: usize,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    Shape {
        /// The mesh's name in deform timelines, and the morph target for each of their keys that moves anything.
        deforms: (&'a str, HashMap<*const Json, usize>),
        targets: usize,
        /// A weighted mesh's own copies of its bones, under its display's node so that they can hide and move it.
        joints: Vec<(usize, Joint)>,
    },
    /// A nested armature, and the clip that it plays when it has none with the name of the outer armature's clip.
    Armature(Box<Puppet<'a>>, &'a str),
}

pub(super) struct PuppetBuilder<'a, 'd> {
    armatures: &'a [Armature<'a>],
    atlas: &'a Atlas,
    document: &'d mut Document,
    /// Counts the meshes, from back to front.
    order: usize,
}

impl<'a, 'd> PuppetBuilder<'a, 'd> {
    pub(super) fn new(armatures: &'a [Armature<'a>], atlas: &'a Atlas, document: &'d mut Document) -> Self {
        Self { armatures, atlas, document, order: 0 }
    }

    pub(super) fn top(&mut self, index: usize, is_shown: bool) -> Result<Puppet<'a>> {
        let (armature, scale) = (&self.armatures[index], Vec3::splat(if is_shown { METRES_PER_PIXEL } else { 0.0 }));
        let top = self.document.add_node(armature.name, Pose { scale, ..Pose::IDENTITY }, None)?;
        let puppet = self.build(armature, top, THICKNESS, 0)?;
        bake::set_up(&puppet, self.document);
        Ok(puppet)
    }

    fn build(&mut self, armature: &'a Armature<'a>, top: usize, thickness: f32, nesting: usize) -> Result<Puppet<'a>> {
        if nesting > MAX_NESTING {
            return Err(ImportError::TooLarge("8 armatures inside one another"));
        }
        let skews = bake::find_skews(armature, self.document)?;
        let mut bones = vec![Joint { outer: None, node: top }; armature.bones.len()];
        for &index in &armature.order {
            let parent = armature.bones[index].parent.map_or(top, |parent| bones[parent].node);
            bones[index] = self.joint(armature.bones[index].name, skews[index].local, parent)?;
        }
        let mut puppet = Puppet {
            armature,
            top,
            bones,
            displays: Vec::new(),
            spacing: thickness / armature.slots.len().max(1) as f32,
        };
        for (slot, displays) in armature.slots.iter().map(|slot| slot.displays).enumerate() {
            for (index, json) in displays.iter().enumerate().filter(|(_, json)| json.is_set()) {
                self.document.accessors.spend(armature.animations.len() + armature.bones.len() + 256)?;
                let made = match kind(json) {
                    "armature" => self.nested(&puppet, slot, json, nesting)?,
                    "image" | "mesh" => self.shape(&puppet, slot, json, &skews)?,
                    other => {
                        self.document.warnings.leave_out(format!("displays of type {other}"));
                        None
                    }
                };
                puppet.displays.extend(made.map(|(node, content)| Display { slot, index, node, content }));
            }
        }
        Ok(puppet)
    }

    fn joint(&mut self, name: &str, may_skew: bool, parent: usize) -> Result<Joint> {
        let outer = may_skew.then(|| self.document.add_node("", Pose::IDENTITY, Some(parent))).transpose()?;
        Ok(Joint { outer, node: self.document.add_node(name, Pose::IDENTITY, outer.or(Some(parent)))? })
    }

    fn nested(
        &mut self,
        holder: &Puppet,
        slot: usize,
        json: &'a Json,
        nesting: usize,
    ) -> Result<Option<(usize, Content<'a>)>> {
        let Some(armature) = self.armatures.iter().find(|armature| armature.name == path(json)) else {
            self.document.warnings.leave_out(format!("armature `{}`, which is in another file", path(json)));
            return Ok(None);
        };
        let slot = &holder.armature.slots[slot];
        let node = self.document.add_node(slot.name, Pose::IDENTITY, Some(holder.bones[slot.bone].node))?;
        let [outer, inner] = Transform::read(&json["transform"]).skewed_poses();
        let outer = self.document.add_node("", outer, Some(node))?;
        let top = self.document.add_node("", inner, Some(outer))?;
        let clip = Some(opening(&json["actions"])).filter(|name| !name.is_empty()).unwrap_or(armature.opening);
        Ok(Some((node, Content::Armature(self.build(armature, top, holder.spacing, nesting + 1)?.into(), clip))))
    }

    fn shape(
        &mut self,
        puppet: &Puppet<'a>,
        slot: usize,
        json: &'a Json,
        skews: &[bake::Skews],
    ) -> Result<Option<(usize, Content<'a>)>> {
        let (armature, name) = (puppet.armature, puppet.armature.slots[slot].name);
        let Some(region) = self.atlas.region(path(json)) else {
            self.document.warnings.add(format!("its atlas lacks `{}`", path(json)));
            return Ok(None);
        };
        let is_original = |other: &&Json| other["name"] == json["share"] && other["vertices"].is_set();
        let original =
            json["share"].is_set().then(|| armature.slots.iter().flat_map(|slot| slot.displays).find(is_original));
        let geometry = original.flatten().unwrap_or(json);
        self.document.accessors.spend(geometry["vertices"].numbers().len() + geometry["weights"].numbers().len())?;
        let mut shape = if kind(json) == "image" {
            Shape::image(json, &region)
        } else {
            Shape::mesh(json, geometry, &region, armature.bones.len())?
        };

        let inherits = json["inheritDeform"].or(&json["inheritFFD"]).flag() != Some(false);
        let deformed_as = if inherits { geometry["name"].text() } else { json["name"].text() };
        let (targets, keys) = self
            .morph_targets(&shape, armature.animations.iter().filter_map(|it| it.deforms.get(&(slot, deformed_as))))?;
        let mut attributes = self.attributes(&shape, bake::colour(armature, slot, self.document))?;
        let parent = if shape.binding.is_some() { puppet.top } else { puppet.bones[armature.slots[slot].bone].node };
        let node = self.document.add_node(name, Pose::IDENTITY, Some(parent))?;
        let mut joints = Vec::new();
        if let Some(binding) = shape.binding.take() {
            for (bone, _) in &binding.bones {
                joints.push((*bone, self.joint("", skews[*bone].world, node)?));
            }
            if influences::write(
                binding.influences.into_iter(),
                joints.len(),
                &mut attributes,
                &mut self.document.accessors,
            )? {
                self.document.warnings.leave_out("weakest joints on vertices that have more than 8");
            }
            let inverse_binds: Vec<Mat4> = binding.bones.iter().map(|(_, bound)| in_space(bound.inverse())).collect();
            let nodes: Vec<usize> = joints.iter().map(|(_, joint)| joint.node).collect();
            self.document.node(node)["skin"] = self.document.add_skin(&nodes, &inverse_binds)?.into();
        }
        let indices = self.document.accessors.add(Accessor::whole(1, shape.indices))?;
        let primitive =
            json!({ "attributes": attributes, "indices": indices, "material": region.material, "targets": targets });
        self.document.node(node)["mesh"] = self.document.add("meshes", json!({ "primitives": [primitive] })).into();
        self.document.node(node)["extras"] = json!({ "drawOrder": self.order });
        self.order += 1;
        Ok(Some((node, Content::Shape { deforms: (deformed_as, keys), targets: targets.len(), joints })))
    }

    fn attributes(&mut self, shape: &Shape, colour: Vec4) -> Result<Value> {
        let accessors = &mut self.document.accessors;
        let colours = || [linear(colour.x), linear(colour.y), linear(colour.z), colour.w].repeat(shape.points.len());
        Ok(json!({
            "POSITION": accessors.floats(3, flattened(shape.points.iter().map(|point| shape.placing.transform_point2(*point))))?,
            "TEXCOORD_0": accessors.floats(2, shape.places.iter().flat_map(Vec2::to_array).collect())?,
            "COLOR_0": (colour != Vec4::ONE).then(|| accessors.floats(4, colours())).transpose()?,
        }))
    }

    /// Makes one morph target for each distinct deform key.
    fn morph_targets(
        &mut self,
        shape: &Shape,
        timelines: impl Iterator<Item = &'a super::timeline::Timeline<'a, &'a Json>>,
    ) -> Result<(Vec<Value>, HashMap<*const Json, usize>)> {
        let (mut targets, mut by_key, mut by_shifts) = (Vec::new(), HashMap::new(), HashMap::new());
        for key in
            timelines.flat_map(|timeline| &timeline.keys).map(|key| key.value).filter(|key| key["vertices"].is_set())
        {
            self.document.accessors.spend(shape.points.len() * 3 + 64)?;
            let shifts = flattened(shape.shifts(key).into_iter());
            let target =
                *by_shifts.entry(shifts.iter().map(|it| it.to_bits()).collect::<Vec<_>>()).or_insert(targets.len());
            if target == targets.len() {
                targets.push(json!({ "POSITION": self.document.accessors.floats(3, shifts)? }));
            }
            by_key.insert(std::ptr::from_ref(key), target);
        }
        Ok((targets, by_key))
    }
}

fn flattened(points: impl Iterator<Item = Vec2>) -> Vec<f32> {
    points.flat_map(|point| upright(point).to_array()).collect()
}

/// Converts a 2D matrix to a 3D one, with Y up.
fn in_space(matrix: glam::Affine2) -> Mat4 {
    let [x, y, at] = [matrix.x_axis, -matrix.y_axis, matrix.translation].map(upright);
    Some(Mat4::from_cols(x.extend(0.0), y.extend(0.0), Vec4::Z, at.extend(1.0)))
        .filter(Mat4::is_finite)
        .unwrap_or_default()
}
