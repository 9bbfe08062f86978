//! Finds a humanoid's bones. Names help to find its hands and feet, and the shape of the skeleton gives the rest.

use std::collections::BTreeMap;

use glam::{Mat3, Mat4, Quat, Vec3};
use serde_json::Value;

use super::{BONE_KEY, Skeleton, words};
use crate::tree;

/// A skeleton that is larger than this is not searched.
const MOST_BONES: usize = 2000;
/// A body that is within about 25° of an axis is taken to be along it.
const SNAP_COSINE: f32 = 0.9;
const HELPERS: [&str; 8] = ["ik", "control", "ctrl", "pole", "target", "mch", "org", "armature"];
const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["middle", "mid"], &["ring"], &["pinky", "little"]];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Limb {
    Arm,
    Leg,
}

/// Each comes after those that it hangs from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bone {
    Hips,
    Spine,
    Waist,
    Chest,
    Neck,
    Head,
    Shoulder(Side),
    Upper(Limb, Side),
    Lower(Limb, Side),
    /// A hand or a foot.
    End(Limb, Side),
    Toes(Side),
    /// Which finger, and which of its joints.
    Finger(Side, usize, usize),
}

pub(super) const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// It has at least the hips, and the three bones of each limb.
pub(super) struct Humanoid(pub(super) BTreeMap<Bone, usize>);

/// The words that the names of a limb's bones have.
struct Vocabulary {
    any: &'static [&'static str],
    /// The bones between the body and the limb.
    root: &'static [&'static str],
    lower: &'static [&'static str],
    end: &'static [&'static str],
}

const VOCABULARIES: [Vocabulary; 2] = [
    Vocabulary {
        any: &["arm", "upperarm", "lowerarm", "forearm", "elbow", "hand", "wrist"],
        root: &["shoulder", "clavicle", "collar"],
        lower: &["fore", "forearm", "lower", "lowerarm", "elbow"],
        end: &["hand", "wrist"],
    },
    Vocabulary {
        any: &[
            "leg", "upperleg", "upleg", "lowerleg", "thigh", "shin", "calf", "knee", "foot", "ankle", "toe", "toes",
            "ball",
        ],
        root: &["pelvis", "hip"],
        lower: &["shin", "calf", "knee", "lower", "lowerleg"],
        end: &["foot", "ankle"],
    },
];

struct Search<'a> {
    skeleton: &'a Skeleton,
    /// The candidates, each with the words of its name.
    words: BTreeMap<usize, Vec<String>>,
}

impl Humanoid {
    pub(super) fn of_vrm(root: &Value, skeleton: &Skeleton) -> Option<Self> {
        let nodes = tree::list(root, "nodes").iter().enumerate();
        let named: BTreeMap<&str, usize> =
            nodes.filter_map(|(index, it)| Some((it["extras"][BONE_KEY].as_str()?, index))).collect();
        let (mut bones, search) = (BTreeMap::new(), Search::new(skeleton).filter(|_| named.contains_key("hips"))?);
        for (side, prefix) in SIDES.into_iter().zip(["left", "right"]) {
            for (limb, names) in
                [(Limb::Arm, ["UpperArm", "LowerArm", "Hand"]), (Limb::Leg, ["UpperLeg", "LowerLeg", "Foot"])]
            {
                for (bone, name) in [Bone::Upper, Bone::Lower, Bone::End].into_iter().zip(names) {
                    bones.insert(bone(limb, side), *named.get(&*format!("{prefix}{name}"))?);
                }
            }
            for (bone, name) in [(Bone::Shoulder(side), "Shoulder"), (Bone::Toes(side), "Toes")] {
                bones.extend(named.get(&*format!("{prefix}{name}")).map(|node| (bone, *node)));
            }
        }
        let mut humanoid = search.complete(bones)?;
        for (bone, name) in [(Bone::Neck, "neck"), (Bone::Head, "head")] {
            humanoid.0.extend(named.get(name).map(|node| (bone, *node)));
        }
        Some(humanoid)
    }

    pub(super) fn find(skeleton: &Skeleton) -> Option<Self> {
        let search = Search::new(skeleton)?;
        let from_tips =
            |tips: [[usize; 2]; 2]| search.complete(search.limbs(tips)?).filter(|it| it.is_biped(&skeleton.bound));
        search.named_tips().and_then(from_tips).or_else(|| search.outermost_tips().and_then(from_tips))
    }

    pub(super) fn position(&self, bone: Bone, places: &[Mat4]) -> Vec3 {
        places[self.0[&bone]].w_axis.truncate()
    }

    pub(super) fn middle(&self, bone: fn(Limb, Side) -> Bone, limb: Limb, places: &[Mat4]) -> Vec3 {
        SIDES.into_iter().map(|side| self.position(bone(limb, side), places)).sum::<Vec3>() / 2.0
    }

    /// Turns +X to its left, +Y up its spine and +Z ahead of it.
    pub(super) fn frame(&self, places: &[Mat4]) -> Quat {
        let snap = |way: Vec3, usual: Vec3| {
            let way = way.normalize_or(usual);
            Vec3::AXES
                .into_iter()
                .flat_map(|axis| [axis, -axis])
                .find(|axis| axis.dot(way) > SNAP_COSINE)
                .unwrap_or(way)
        };
        let across = |limb| {
            self.position(Bone::Upper(limb, Side::Left), places) - self.position(Bone::Upper(limb, Side::Right), places)
        };
        let up = snap(self.middle(Bone::Upper, Limb::Arm, places) - self.middle(Bone::End, Limb::Leg, places), Vec3::Y);
        let left = snap(across(Limb::Arm) + across(Limb::Leg), Vec3::X)
            .reject_from(up)
            .normalize_or(up.any_orthonormal_vector());
        Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).normalize()
    }

    /// A quadruped has four limbs too, but its spine is at right angles to its legs.
    fn is_biped(&self, places: &[Mat4]) -> bool {
        let hips = self.middle(Bone::Upper, Limb::Leg, places);
        let (spine, legs) =
            (self.middle(Bone::Upper, Limb::Arm, places) - hips, hips - self.middle(Bone::End, Limb::Leg, places));
        spine.normalize_or_zero().dot(legs.normalize_or_zero()) > 0.8
    }
}

impl<'a> Search<'a> {
    fn new(skeleton: &'a Skeleton) -> Option<Self> {
        // A simple figure's hands and feet may move no skin of their own.
        let is_end = |node: usize| {
            let names_an_end = |word: &String| VOCABULARIES.iter().any(|it| it.end.contains(&&**word));
            skeleton.parents[node].is_some_and(|it| skeleton.deforms[it])
                && words(&skeleton.names[node]).iter().any(names_an_end)
        };
        let candidates = (0..skeleton.names.len()).filter(|node| skeleton.deforms[*node] || is_end(*node));
        let named =
            candidates.map(|node| (node, words(skeleton.names[node].rsplit([':', '|']).next().unwrap_or_default())));
        let words: BTreeMap<_, _> =
            named.filter(|(_, words)| !words.iter().any(|word| HELPERS.contains(&&**word))).collect();
        (words.len() <= MOST_BONES).then_some(Self { skeleton, words })
    }

    fn has(&self, node: usize, wanted: &[&str]) -> bool {
        self.words.get(&node).is_some_and(|words| words.iter().any(|word| wanted.contains(&&**word)))
    }

    fn on_side(&self, side: Side, wanted: &[&str]) -> Vec<usize> {
        let marks: &[&str] = if side == Side::Left { &["l", "left"] } else { &["r", "right"] };
        self.words.keys().copied().filter(|node| self.has(*node, marks) && self.has(*node, wanted)).collect()
    }

    fn place(&self, node: usize) -> Vec3 {
        self.skeleton.world[node].w_axis.truncate()
    }

    fn depth(&self, node: &usize) -> usize {
        self.skeleton.ancestry(*node).count()
    }

    /// The last bone of each limb, by limb and then by side.
    fn named_tips(&self) -> Option<[[usize; 2]; 2]> {
        let tip = |limb: usize, side| {
            self.on_side(side, VOCABULARIES[limb].any).into_iter().max_by_key(|node| self.depth(node))
        };
        Some([[tip(0, Side::Left)?, tip(0, Side::Right)?], [tip(1, Side::Left)?, tip(1, Side::Right)?]])
    }

    /// For a skin whose names say nothing, and which stands upright with its sides along X.
    fn outermost_tips(&self) -> Option<[[usize; 2]; 2]> {
        let all = || self.words.keys().copied().filter(|_| self.skeleton.has_skin);
        let most = |nodes: &mut dyn Iterator<Item = usize>, way: Vec3| {
            let found = nodes.max_by(|a, b| self.place(*a).dot(way).total_cmp(&self.place(*b).dot(way)))?;
            all().filter(|node| self.skeleton.is_under(*node, found)).max_by_key(|node| self.depth(node))
        };
        let top = self.place(most(&mut all(), Vec3::Y)?);
        let is_beside = |node: &usize, sign: f32| (self.place(*node).x - top.x) * sign > 0.01 * top.y.abs();
        let feet = [1.0, -1.0].map(|sign| most(&mut all().filter(|node| is_beside(node, sign)), Vec3::NEG_Y));
        let feet = [feet[0]?, feet[1]?];
        let hips = self.skeleton.common_ancestor(feet[0], feet[1])?;
        let thighs = [*self.skeleton.path(hips, feet[0]).first()?, *self.skeleton.path(hips, feet[1]).first()?];
        let is_above = |node: &usize| !thighs.iter().any(|thigh| self.skeleton.is_under(*node, *thigh));
        let hands = [most(&mut all().filter(is_above), Vec3::X)?, most(&mut all().filter(is_above), Vec3::NEG_X)?];
        let step = self.place(feet[0]) - self.place(self.skeleton.parents[feet[0]]?);
        let faces_back = -step.z > step.length() / 2.0;
        Some([hands, feet].map(|[plus, minus]| if faces_back { [minus, plus] } else { [plus, minus] }))
    }

    fn limbs(&self, tips: [[usize; 2]; 2]) -> Option<BTreeMap<Bone, usize>> {
        let mut bones = BTreeMap::new();
        for ((limb, words), tips) in [Limb::Arm, Limb::Leg].into_iter().zip(&VOCABULARIES).zip(tips) {
            let fork = self.skeleton.common_ancestor(tips[0], tips[1])?;
            for (side, tip) in SIDES.into_iter().zip(tips) {
                let mut chain = self.skeleton.path(fork, tip);
                // A foot that was posed by inverse kinematics may hang from the root.
                if !chain.iter().any(|node| self.has(*node, words.end)) {
                    chain.retain(|node| !self.has(*node, &["end"]));
                    chain.extend(self.on_side(side, words.end).into_iter().min_by_key(|node| self.depth(node)));
                }
                let [upper, lower, end] = self.joints(&chain, words)?;
                bones.extend([
                    (Bone::Upper(limb, side), chain[upper]),
                    (Bone::Lower(limb, side), chain[lower]),
                    (Bone::End(limb, side), chain[end]),
                ]);
                match limb {
                    Limb::Arm => bones.extend(chain[..upper].last().map(|node| (Bone::Shoulder(side), *node))),
                    Limb::Leg => bones.extend(chain.get(end + 1).map(|node| (Bone::Toes(side), *node))),
                }
            }
        }
        Some(bones)
    }

    /// Returns the places in a chain of the upper bone, the lower one and the end. Where names do not tell, they are the two
    /// longest bones in a row.
    fn joints(&self, chain: &[usize], words: &Vocabulary) -> Option<[usize; 3]> {
        let first = |wanted| chain.iter().position(|node| self.has(*node, wanted));
        let upper = chain.iter().position(|node| !self.has(*node, words.root))?;
        if let Some((lower, end)) =
            first(words.lower).zip(first(words.end)).filter(|(lower, end)| lower > &0 && lower < end)
        {
            return Some([upper.min(lower - 1), lower, end]);
        }
        let length = |at: usize| self.place(chain[at]).distance(self.place(chain[at + 1]));
        let starts = upper.min(chain.len().checked_sub(3)?)..chain.len() - 2;
        let start = starts.max_by(|a, b| (length(*a) * length(a + 1)).total_cmp(&(length(*b) * length(b + 1))))?;
        Some([start, start + 1, start + 2])
    }

    /// Adds the trunk, the head and the fingers to the limbs.
    fn complete(&self, mut bones: BTreeMap<Bone, usize>) -> Option<Humanoid> {
        let (skeleton, upper) = (self.skeleton, |limb, side| bones[&Bone::Upper(limb, side)]);
        let [chest, pelvis] = [Limb::Arm, Limb::Leg]
            .map(|limb| skeleton.common_ancestor(upper(limb, Side::Left), upper(limb, Side::Right)));
        let (chest, hips) = (chest?, skeleton.common_ancestor(chest?, pelvis?)?);
        let limbs: Vec<usize> = bones.values().copied().collect();
        let is_free =
            |node: &usize| !limbs.iter().any(|limb| skeleton.is_under(*node, *limb) || skeleton.is_under(*limb, *node));
        let above = || self.words.keys().copied().filter(|node| skeleton.is_under(*node, chest)).filter(is_free);
        let highest = above().max_by(|a, b| self.place(*a).y.total_cmp(&self.place(*b).y));
        let by_shape = highest.and_then(|node| skeleton.path(chest, node).into_iter().take(2).next_back());
        if let Some(head) =
            above().filter(|node| self.has(*node, &["head"])).min_by_key(|node| self.depth(node)).or(by_shape)
        {
            bones.insert(Bone::Head, head);
            bones.extend(
                skeleton.path(chest, head).first().filter(|neck| **neck != head).map(|neck| (Bone::Neck, *neck)),
            );
        }
        bones.insert(Bone::Hips, hips);
        let spine = skeleton.path(hips, chest);
        for (bone, at, least) in
            [(Bone::Spine, 0, 2), (Bone::Waist, spine.len() / 2, 3), (Bone::Chest, spine.len().max(1) - 1, 1)]
        {
            bones.extend(spine.get(at).filter(|_| spine.len() >= least).map(|node| (bone, *node)));
        }
        for (side, (finger, names)) in
            SIDES.into_iter().flat_map(|side| FINGERS.iter().enumerate().map(move |it| (side, it)))
        {
            let hand = bones[&Bone::End(Limb::Arm, side)];
            let is_joint = |node: &usize| {
                *node != hand
                    && skeleton.is_under(*node, hand)
                    && self.has(*node, names)
                    && !self.has(*node, &["metacarpal"])
            };
            let mut joints: Vec<usize> = self.words.keys().copied().filter(is_joint).collect();
            joints.sort_by_key(|node| self.depth(node));
            bones.extend(
                joints.into_iter().take(3).enumerate().map(|(joint, node)| (Bone::Finger(side, finger, joint), node)),
            );
        }
        Some(Humanoid(bones))
    }
}
