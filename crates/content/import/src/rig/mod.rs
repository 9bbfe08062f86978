//! A model's skeleton and clips, for playing the clips of one model on another.

mod humanoid;
mod retarget;

use glam::{Mat4, Quat, Vec3};
use serde_json::Value;

use self::humanoid::Humanoid;
use crate::document::{Document, Pose};
use crate::track::{Clip, Property, Track};
use crate::{influences, tree};

/// The key in a node's `extras` that has its name among VRM's bones.
pub(crate) const BONE_KEY: &str = "humanBone";

pub struct Rig {
    skeleton: Skeleton,
    humanoid: Option<Humanoid>,
    clips: Vec<Clip>,
    /// In degrees, if the file says.
    stated_facing: Option<f32>,
}

/// Each list is by node.
struct Skeleton {
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    /// The pose when no clip plays, which may be any.
    poses: Vec<Pose>,
    world: Vec<Mat4>,
    /// The pose in which the skin was bound, which is a neutral one. It has a space of its own.
    bound: Vec<Mat4>,
    /// Whether it moves any of the skin. Without a skin, all do.
    deforms: Vec<bool>,
    has_skin: bool,
}

impl Rig {
    pub(crate) fn new(document: &Document) -> Self {
        let (skeleton, root) = (Skeleton::new(document), &document.root);
        Self {
            humanoid: Humanoid::of_vrm(root, &skeleton).or_else(|| Humanoid::find(&skeleton)),
            skeleton,
            clips: document.clips.clone(),
            stated_facing: tree::number(&root["asset"]["extras"]["facing"]),
        }
    }

    pub(crate) fn world(&self) -> &[Mat4] {
        &self.skeleton.world
    }

    /// Whether it has two arms and two legs, and stands upright in its file.
    pub fn is_humanoid(&self) -> bool {
        self.upright().is_some()
    }

    /// The yaw along which it looks, in degrees, if that can be told.
    pub fn facing(&self) -> Option<f32> {
        let ahead = self.upright().map(|frame| frame * Vec3::Z);
        self.stated_facing.or(ahead.map(|ahead| {
            [0.0, 90.0, 180.0, -90.0][(ahead.x.atan2(ahead.z).to_degrees() / 90.0).round().rem_euclid(4.0) as usize % 4]
        }))
    }

    /// Whether anything in a clip changes over time.
    pub fn moves(&self, clip: usize) -> bool {
        self.clips[clip].tracks.iter().any(varies)
    }

    /// Whether a clip moves, and ends as it began.
    pub fn loops(&self, clip: usize) -> bool {
        let Clip { tracks, extras, .. } = &self.clips[clip];
        let returns = |track: &Track| is_near(track.property, &track.at(0.0), &track.at(f32::MAX), 0.05);
        self.moves(clip) && (matches!(extras["wrap"].as_str(), Some("loop" | "pingpong")) || tracks.iter().all(returns))
    }

    /// Whether two clips move any of the same things.
    pub fn clash(&self, first: usize, second: usize) -> bool {
        let moved = |clip: usize| self.clips[clip].tracks.iter().map(|track| track.node);
        let own: std::collections::HashSet<usize> = moved(first).collect();
        moved(second).any(|node| own.contains(&node))
    }

    /// Fits one of its clips to another model. The result is `FittedClip` in `web/src/view/fitted-clip.ts`, or none if the clip
    /// would move nothing there.
    pub fn fit_clip(&self, clip: usize, target: &Self) -> Option<Value> {
        retarget::fit(self, self.clips.get(clip)?, target)
    }

    fn upright(&self) -> Option<Quat> {
        let frame = self.humanoid.as_ref()?.frame(&self.skeleton.world);
        ((frame * Vec3::Y).y > 0.9).then_some(frame)
    }
}

impl Skeleton {
    fn new(document: &Document) -> Self {
        let nodes = tree::list(&document.root, "nodes");
        let mut parents = vec![None; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            for child in tree::indices(node, "children") {
                parents[child] = Some(index);
            }
        }
        let poses: Vec<Pose> = nodes.iter().map(Pose::of_node).collect();
        let mut order: Vec<usize> = (0..nodes.len()).filter(|node| parents[*node].is_none()).collect();
        let mut world = vec![Mat4::IDENTITY; nodes.len()];
        for at in 0..nodes.len() {
            let node = order[at];
            world[node] = parents[node].map_or(Mat4::IDENTITY, |parent| world[parent]) * poses[node].matrix();
            order.extend(tree::indices(&nodes[node], "children"));
        }

        let (mut deforms, binds) = (weighted_nodes(document), bind_poses(document));
        let has_skin = deforms.contains(&true);
        let anchor = order.iter().find(|node| deforms[**node] && binds[**node].is_some());
        let to_bound = anchor.and_then(|node| Some(binds[*node]? * world[*node].inverse())).unwrap_or_default();
        let mut bound = world.clone();
        for &node in &order {
            let following = parents[node].map_or(to_bound, |parent| bound[parent]) * poses[node].matrix();
            bound[node] = binds[node].filter(|_| deforms[node]).unwrap_or(following);
        }
        for &node in order.iter().rev() {
            deforms[node] |= !has_skin;
            if let Some(parent) = parents[node] {
                deforms[parent] |= deforms[node];
            }
        }
        let names = nodes.iter().map(|node| tree::name(node).to_owned()).collect();
        Self { names, parents, poses, world, bound, deforms, has_skin }
    }

    /// From the node itself upwards.
    fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.parents[*node])
    }

    fn is_under(&self, node: usize, ancestor: usize) -> bool {
        self.ancestry(node).any(|it| it == ancestor)
    }

    fn common_ancestor(&self, first: usize, second: usize) -> Option<usize> {
        self.ancestry(first).find(|it| self.is_under(second, *it))
    }

    /// The nodes from below `top` down to `node`.
    fn path(&self, top: usize, node: usize) -> Vec<usize> {
        let mut path: Vec<usize> = self.ancestry(node).take_while(|it| *it != top).collect();
        path.reverse();
        path
    }

    fn place_in(&self, poses: &[Pose], node: Option<usize>) -> Mat4 {
        node.into_iter()
            .flat_map(|node| self.ancestry(node))
            .fold(Mat4::IDENTITY, |below, it| poses[it].matrix() * below)
    }
}

/// Marks the joints that some vertex hangs on.
fn weighted_nodes(Document { root, accessors, .. }: &Document) -> Vec<bool> {
    let nodes = tree::list(root, "nodes");
    let (mut weighted, mut seen) = (vec![false; nodes.len()], std::collections::HashSet::new());
    for (mesh, skin) in nodes.iter().filter_map(|node| tree::index(&node["mesh"]).zip(tree::index(&node["skin"]))) {
        for primitive in tree::list(&root["meshes"][mesh], "primitives") {
            if !seen.insert((tree::index(&primitive["attributes"]["JOINTS_0"]), skin)) {
                continue;
            }
            let joints = tree::indices(&root["skins"][skin], "joints");
            for [used, weights] in influences::sets(&primitive["attributes"], accessors) {
                for (joint, _) in used.iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                    weighted[joints[*joint as usize]] = true;
                }
            }
        }
    }
    weighted
}

/// Only the largest skin counts, since each may have been bound in a space of its own.
fn bind_poses(Document { root, accessors, .. }: &Document) -> Vec<Option<Mat4>> {
    let mut binds = vec![None; tree::list(root, "nodes").len()];
    let skin =
        tree::list(root, "skins").iter().max_by_key(|skin| tree::list(skin, "joints").len()).unwrap_or(&Value::Null);
    let inverses = accessors.at(&skin["inverseBindMatrices"]).map_or(&[][..], |it| it.values.as_chunks().0);
    for (joint, inverse) in tree::indices(skin, "joints").into_iter().zip(inverses) {
        binds[joint] = Some(Mat4::from_cols_array(inverse).inverse()).filter(Mat4::is_finite);
    }
    binds
}

fn varies(track: &Track) -> bool {
    let first = track.at(0.0);
    let middles = track.times.array_windows().flat_map(|[from, to]| [(from + to) / 2.0, *to]);
    middles.into_iter().any(|time| !is_near(track.property, &first, &track.at(time), 1e-4))
}

/// The tolerance is a share of the values' size, or an angle.
fn is_near(property: Property, first: &[f32], second: &[f32], tolerance: f32) -> bool {
    let size = first.iter().chain(second).fold(1e-2, |most: f32, value| most.max(value.abs()));
    let is_near_with = |sign: f32| first.iter().zip(second).all(|(a, b)| (a - sign * b).abs() <= tolerance * size);
    is_near_with(1.0) || (property == Property::Rotation && is_near_with(-1.0))
}

/// Splits a name into words: `Armature|RunFast_01` gives `armature`, `run` and `fast`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// A bone's name without its rig's prefix, in lower case.
pub fn stem(name: &str) -> String {
    let name = name.rsplit([':', '|']).next().unwrap_or(name).trim().to_lowercase();
    let rest =
        name.strip_prefix("mixamorig").map(|rest| rest.trim_start_matches(|it: char| it.is_numeric() || it == '_'));
    rest.unwrap_or(&name).into()
}
