//! An armature as it is set up: bones, IK, slots and what they can show.

use std::collections::HashMap;

use glam::Vec4;

use super::animation::Animation;
use super::transform::Transform;
use crate::document::{Document, MAX_NODES, TOO_MANY_NODES};
use crate::json::Json;
use crate::{ImportError, Result, check, damaged};

const USUAL_FRAME_RATE: f32 = 24.0;
const MAX_BONES: usize = 2048;
const MAX_REACHES: usize = 256;
/// The kinds of display, by the numbers that stand for them.
const KINDS: [&str; 5] = ["image", "armature", "mesh", "boundingBox", "path"];

pub(super) struct Armature<'a> {
    pub(super) name: &'a str,
    pub(super) frame_rate: f32,
    pub(super) bones: Vec<Bone<'a>>,
    /// The order in which to pose the bones: each comes after its parent, and after its IK targets.
    pub(super) order: Vec<usize>,
    pub(super) reaches: Vec<Reach<'a>>,
    /// From back to front.
    pub(super) slots: Vec<Slot<'a>>,
    pub(super) animations: Vec<Animation<'a>>,
    /// The name of the clip that the armature starts with.
    pub(super) opening: &'a str,
}

pub(super) struct Bone<'a> {
    pub(super) name: &'a str,
    pub(super) parent: Option<usize>,
    pub(super) setup: Transform,
    pub(super) length: f32,
    pub(super) inherits: Inherits,
}

#[derive(Clone, Copy)]
pub(super) struct Inherits {
    pub(super) place: bool,
    pub(super) turn: bool,
    pub(super) scale: bool,
    pub(super) reflection: bool,
}

/// An IK constraint.
pub(super) struct Reach<'a> {
    pub(super) name: &'a str,
    pub(super) root: usize,
    /// The second bone of a chain of two.
    pub(super) tip: Option<usize>,
    pub(super) target: usize,
    pub(super) bends_positive: bool,
    pub(super) weight: f32,
}

pub(super) struct Slot<'a> {
    pub(super) name: &'a str,
    pub(super) bone: usize,
    pub(super) shown: Option<usize>,
    pub(super) colour: Vec4,
    pub(super) displays: &'a [Json],
}

pub(super) type Places<'a> = HashMap<&'a str, usize>;

pub(super) fn places<'a>(names: impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator) -> Places<'a> {
    names.enumerate().rev().map(|(place, name)| (name, place)).collect()
}

impl<'a> Armature<'a> {
    pub(super) fn read(json: &'a Json, file: &Json, document: &Document) -> Result<Self> {
        let (listed, warnings) = (json["bone"].items(), &document.warnings);
        if listed.len() > MAX_BONES || json["ik"].items().len() > MAX_REACHES {
            return Err(ImportError::TooLarge("2,048 bones, or 256 IK constraints, in an armature"));
        } else if json["slot"].items().len() > MAX_NODES {
            return Err(TOO_MANY_NODES);
        }
        let named = places(listed.iter().map(|bone| bone["name"].text()));
        let find = |name: &Json| named.get(name.text()).copied();
        let bone = |json: &'a Json| {
            if json["type"].is_set() && json["type"].text() != "bone" {
                warnings.leave_out("surfaces");
            }
            let [place, turn, scale, reflection] = ["Translation", "Rotation", "Scale", "Reflection"]
                .map(|what| json[&format!("inherit{what}")].flag().unwrap_or(true));
            let (setup, inherits) = (Transform::read(&json["transform"]), Inherits { place, turn, scale, reflection });
            Bone {
                name: json["name"].text(),
                parent: find(&json["parent"]),
                setup,
                length: json["length"].number_or(0.0),
                inherits,
            }
        };
        let bones: Vec<Bone> = listed.iter().map(bone).collect();
        let reach = |json: &'a Json| {
            let (bone, target) =
                find(&json["bone"]).zip(find(&json["target"])).ok_or(damaged("IK names a missing bone"))?;
            let upper = bones[bone].parent.filter(|_| json["chain"].is_set());
            let (bends_positive, weight) = (json["bendPositive"].flag().unwrap_or(true), json["weight"].number_or(1.0));
            Ok(Reach {
                name: json["name"].text(),
                root: upper.unwrap_or(bone),
                tip: upper.map(|_| bone),
                target,
                bends_positive,
                weight,
            })
        };
        let reaches = json["ik"].items().iter().map(reach).collect::<Result<Vec<_>>>()?;
        if json["path"].is_set() {
            warnings.leave_out("path constraints");
        }

        let skins = json["skin"].items();
        if skins.len() > 1 {
            warnings.leave_out("skins other than the default");
        }
        let skin = skins.iter().find(|skin| matches!(skin["name"].text(), "" | "default")).or(skins.first());
        let dressed: HashMap<&str, &[Json]> = skin
            .iter()
            .flat_map(|skin| skin["slot"].items())
            .map(|slot| (slot["name"].text(), slot["display"].items()))
            .collect();
        let slot = |json: &'a Json| {
            let is_blended = json["blendMode"].is_set() && json["blendMode"].text() != "normal";
            if is_blended {
                warnings.leave_out("blend modes");
            }
            Ok(Slot {
                name: json["name"].text(),
                bone: find(&json["parent"]).ok_or(damaged("a slot hangs on a missing bone"))?,
                shown: shown(&json["displayIndex"]),
                colour: colour(&json["color"], document),
                displays: dressed.get(json["name"].text()).copied().unwrap_or_default(),
            })
        };
        let frame_rate = [json, file].iter().find_map(|it| it["frameRate"].number().filter(|rate| *rate >= 0.01));
        let mut armature = Self {
            name: json["name"].text(),
            frame_rate: frame_rate.unwrap_or(USUAL_FRAME_RATE),
            order: order(&bones, &reaches)?,
            slots: json["slot"].items().iter().map(slot).collect::<Result<_>>()?,
            animations: Vec::new(),
            opening: opening(&json["defaultActions"]),
            bones,
            reaches,
        };
        armature.animations = json["animation"]
            .items()
            .iter()
            .map(|it| Animation::read(it, &armature, document))
            .collect::<Result<_>>()?;
        Ok(armature)
    }

    /// Whether a slot can show the armature of this name.
    pub(super) fn holds(&self, name: &str) -> bool {
        self.slots.iter().flat_map(|slot| slot.displays).any(|it| kind(it) == "armature" && path(it) == name)
    }
}

fn order(bones: &[Bone], reaches: &[Reach]) -> Result<Vec<usize>> {
    let (mut order, mut is_placed) = (Vec::new(), vec![false; bones.len()]);
    let mut targets = vec![Vec::new(); bones.len()];
    for reach in reaches {
        targets[reach.root].push(reach.target);
    }
    // An IK target that descends from its own chain cannot come first, so the second round does not wait for targets.
    for waits_for_targets in [true, false] {
        let mut placed = usize::MAX;
        while std::mem::replace(&mut placed, order.len()) != order.len() {
            for (index, bone) in bones.iter().enumerate() {
                let mut needs = bone.parent.iter().chain(targets[index].iter().filter(|_| waits_for_targets));
                if !is_placed[index] && needs.all(|other| is_placed[*other]) {
                    is_placed[index] = true;
                    order.push(index);
                }
            }
        }
    }
    check(order.len() == bones.len(), "a bone is its own ancestor").map(|()| order)
}

/// Reads which display a slot shows. An absent index means the first, and -1 means none.
pub(super) fn shown(index: &Json) -> Option<usize> {
    if index.is_some() { index.index() } else { Some(0) }
}

/// Reads a colour's multipliers, from 0 to 1.
pub(super) fn colour(json: &Json, document: &Document) -> Vec4 {
    if ["rO", "gO", "bO", "aO"].iter().any(|key| json[key].is_set()) {
        document.warnings.leave_out("colour offsets");
    }
    ["rM", "gM", "bM", "aM"].map(|key| (json[key].number_or(100.0) / 100.0).clamp(0.0, 1.0)).into()
}

pub(super) fn opening(actions: &Json) -> &str {
    actions.items().iter().map(|action| action["gotoAndPlay"].text()).find(|name| !name.is_empty()).unwrap_or_default()
}

pub(super) fn kind(display: &Json) -> &str {
    match display["type"].text() {
        "" => KINDS.get(display["type"].index().unwrap_or(0)).unwrap_or(&"unknown"),
        name => name,
    }
}

/// The region of the atlas, or the armature, that a display shows.
pub(super) fn path(display: &Json) -> &str {
    Some(display["path"].text()).filter(|path| !path.is_empty()).unwrap_or(display["name"].text())
}
