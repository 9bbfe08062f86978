//! Babylon's bones live in their mesh's space, unless the mesh says `needInitialSkinMatrix`. glTF's live in the scene.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use glam::Mat4;

use super::{Catalogue, SceneNode, Target, pose};
use crate::document::{Document, Pose, mirror_matrix};
use crate::json::Json;
use crate::{Result, check, damaged};

const MAX_DEPTH: usize = 500;

/// Meshes at the same place, which move together, can share one copy of a skeleton.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Anchor {
    matrix: [u32; 16],
    /// The nearest scene node, from the mesh upwards, that a clip may move.
    mover: Option<usize>,
}

pub(super) struct Rigs<'a> {
    skeletons: Catalogue<'a>,
    /// The plain nodes, which a bone may be linked to.
    nodes: Catalogue<'a>,
    /// Each scene node's transform in the scene, in Babylon's space.
    places: Vec<(Mat4, Anchor)>,
    copies: HashMap<(usize, Option<Anchor>), Copy>,
    skins: HashMap<(usize, bool, Anchor), usize>,
}

#[derive(Clone)]
struct Copy {
    joints: Vec<usize>,
    inverse_binds: Vec<Mat4>,
}

impl<'a> Rigs<'a> {
    pub(super) fn new(scene: &'a Json, things: &[SceneNode]) -> Result<Self> {
        let in_groups = scene["animationGroups"].items().iter().flat_map(|group| group["targetedAnimations"].items());
        let moved: HashSet<String> = in_groups.filter_map(|it| it["targetId"].id()).collect();
        let moves = |json: &Json| json["animations"].is_set() || json["id"].id().is_some_and(|id| moved.contains(&id));
        let locals: Vec<_> =
            things.iter().map(|thing| (pose(thing.json).matrix(), thing.parent, moves(thing.json))).collect();
        let place = |thing: usize| {
            let (matrix, mover) = climb(&locals, thing)?;
            Ok((matrix, Anchor { matrix: matrix.to_cols_array().map(|it| (it + 0.0).to_bits()), mover }))
        };
        let places = (0..things.len()).map(place).collect::<Result<_>>()?;
        Ok(Self {
            skeletons: Catalogue::new(&scene["skeletons"]),
            nodes: Catalogue::new(&scene["transformNodes"]),
            places,
            copies: HashMap::new(),
            skins: HashMap::new(),
        })
    }

    pub(super) fn bone_count(&self, mesh: &Json) -> usize {
        self.skeletons.find(&mesh["skeletonId"]).map_or(0, |(_, skeleton)| skeleton["bones"].items().len())
    }

    /// Gives the mesh at `node` its skin.
    pub(super) fn bind(
        &mut self,
        node: usize,
        mesh: &Json,
        targets: &mut Vec<Target<'a>>,
        document: &mut Document,
    ) -> Result<()> {
        let (index, skeleton) = self.skeletons.find(&mesh["skeletonId"]).ok_or(damaged("a missing skeleton"))?;
        let ((place, anchor), is_in_scene) = (self.places[node], skeleton["needInitialSkinMatrix"].is_set());
        if !self.skins.contains_key(&(index, is_in_scene, anchor)) {
            let key = (index, (!is_in_scene).then_some(anchor));
            if let Entry::Vacant(entry) = self.copies.entry(key) {
                entry.insert(copy((skeleton, &self.nodes), key.1.map(|_| node), targets, document)?);
            }
            let Copy { joints, inverse_binds } = &self.copies[&key];
            let bind = |inverse: &Mat4| mirror_matrix(if is_in_scene { *inverse * place } else { *inverse });
            let skin = document.add_skin(joints, &inverse_binds.iter().map(bind).collect::<Vec<_>>())?;
            self.skins.insert((index, is_in_scene, anchor), skin);
        }
        document.node(node)["skin"] = self.skins[&(index, is_in_scene, anchor)].into();
        Ok(())
    }

    /// Adds the skeletons that no mesh uses, since a file with only clips has a skeleton and no mesh.
    pub(super) fn add_unused(&self, targets: &mut Vec<Target<'a>>, document: &mut Document) -> Result<()> {
        let used: HashSet<usize> = self.copies.keys().map(|(index, _)| *index).collect();
        let mut unused = self.skeletons.0.iter().enumerate().filter(|(index, _)| !used.contains(index));
        unused.try_for_each(|(_, skeleton)| copy((skeleton, &self.nodes), None, targets, document).map(drop))
    }
}

/// Walks up from an item in a list of local matrices, parents and flags. Returns the item's world matrix, and the nearest flagged
/// item.
fn climb(locals: &[(Mat4, Option<usize>, bool)], from: usize) -> Result<(Mat4, Option<usize>)> {
    let (mut matrix, mut flagged) = (Mat4::IDENTITY, None);
    for (depth, item) in std::iter::successors(Some(from), |item| locals[*item].1).enumerate() {
        check(depth < MAX_DEPTH, "something is its own ancestor, or has over 500")?;
        (matrix, flagged) = (locals[item].0 * matrix, flagged.or(locals[item].2.then_some(item)));
    }
    Ok((matrix, flagged))
}

fn copy<'a>(
    (skeleton, nodes): (&'a Json, &Catalogue),
    under: Option<usize>,
    targets: &mut Vec<Target<'a>>,
    document: &mut Document,
) -> Result<Copy> {
    let bones = skeleton["bones"].items();
    let local = |bone: &Json| {
        let matrix = bone["matrix"].array().ok_or(damaged("a bone has no matrix"))?;
        let parent = bone["parentBoneIndex"].index();
        check(parent < Some(bones.len()), "a bone's parent is missing")?;
        Ok((Mat4::from_cols_array(&matrix), parent, false))
    };
    let locals = bones.iter().map(local).collect::<Result<Vec<_>>>()?;
    let top = document.add_node(skeleton["name"].text(), Pose::IDENTITY, under)?;
    let mut copy = Copy { joints: vec![top; bones.len() + 1], inverse_binds: vec![Mat4::IDENTITY; bones.len() + 1] };
    // Vertices refer to a bone by its `index`, which is nearly always its place in the list. No vertex refers to a bone whose
    // `index` is -1.
    let unnamed = bones.iter().filter(|bone| bone["index"].number() == Some(-1.0)).count();
    let stated: HashSet<_> =
        bones.iter().filter_map(|bone| bone["index"].index().filter(|it| *it < bones.len())).collect();
    for (place, json) in bones.iter().enumerate() {
        let linked = nodes.find(&json["linkedTransformNodeUniqueId"]).or(nodes.find(&json["linkedTransformNodeId"]));
        let rest = linked.map_or(Pose::of_matrix(locals[place].0), |(_, node)| pose(node));
        let node = document.add_node(json["name"].text(), rest.mirrored(), None)?;
        let joint = if stated.len() + unnamed == bones.len() { json["index"].index() } else { Some(place) };
        let inverse = climb(&locals, place)?.0.as_dmat4().inverse().as_mat4();
        if let Some(joint) = joint {
            (copy.joints[joint], copy.inverse_binds[joint]) =
                (node, if inverse.is_finite() { inverse } else { Mat4::IDENTITY });
        }
        targets.push(Target { json, node, rest, ranges: skeleton["ranges"].items(), is_bone: true });
    }
    for (place, (_, parent, _)) in locals.iter().enumerate() {
        document.adopt(parent.map_or(top, |parent| top + 1 + parent), top + 1 + place);
    }
    Ok(copy)
}
