//! Clips from animation groups, from named ranges of one timeline, or failing both from the whole timeline.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{Vec3, Vec4};
use serde_json::json;

use super::curve::{self, Curve, Subject};
use super::{Target, from_angles};
use crate::Result;
use crate::document::{Document, Pose, unit};
use crate::json::Json;
use crate::track::{Clip, Interpolation, Track, moments};

const USUAL_NAME: &str = "Animation";

/// A node, and its morph targets.
pub(super) type Morphed<'a> = (usize, &'a [Json]);

/// What a curve moves: one of the targets, or one morph target of a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Moved {
    Target(usize),
    Morph(usize, usize),
}

struct Cutter<'a> {
    targets: &'a [Target<'a>],
    morphs: &'a [Morphed<'a>],
}

pub(super) fn add(scene: &Json, targets: &[Target], morphs: &[Morphed], document: &mut Document) -> Result<()> {
    let cutter = Cutter { targets, morphs };
    let of_targets = targets.iter().enumerate().map(|(index, target)| (Moved::Target(index), target.json));
    let of_morphs = morphs
        .iter()
        .enumerate()
        .flat_map(|(mesh, (_, list))| list.iter().enumerate().map(move |(at, it)| (Moved::Morph(mesh, at), it)));
    let (mut timeline, mut by_id) = (Vec::new(), HashMap::<String, Vec<Moved>>::new());
    for (moved, json) in of_targets.chain(of_morphs) {
        for animation in json["animations"].items().iter().chain([&json["animation"]]).filter(|it| it.is_set()) {
            timeline.extend(read(animation, document)?.into_iter().map(|curve| (moved, curve)));
        }
        // A bone that came from glTF follows a plain node, and animation groups move that node instead of the bone.
        let ids = ["id", "linkedTransformNodeId"].iter().filter_map(|key| json[key].id());
        let ids: HashSet<String> = ids
            .chain(["uniqueId", "linkedTransformNodeUniqueId"].iter().filter_map(|key| unique(&json[key])))
            .collect();
        for id in ids {
            by_id.entry(id).or_default().push(moved);
        }
    }

    for group in scene["animationGroups"].items() {
        let mut curves = Vec::new();
        for entry in group["targetedAnimations"].items() {
            let ids = [unique(&entry["targetUniqueId"]), entry["targetId"].id()];
            let found = ids.iter().flatten().find_map(|id| by_id.get(id));
            if found.is_none() {
                document.warnings.leave_out("animation of things other than meshes and bones");
            }
            for moved in found.into_iter().flatten() {
                curves.extend(read(&entry["animation"], document)?.into_iter().map(|curve| (*moved, curve)));
            }
        }
        let whole = extent(&curves);
        let cuts = curves.iter().map(|(moved, curve)| (*moved, curve, ends(group, curve).unwrap_or(whole)));
        cutter.cut(group["name"].text(), cuts.collect(), document)?;
    }
    cut_ranges(&cutter, &timeline, document)?;
    if document.clips.is_empty() && !timeline.is_empty() {
        let [first, last] = extent(&timeline);
        cutter.cut(
            USUAL_NAME,
            timeline.iter().map(|(moved, curve)| (*moved, curve, [first.min(0.0), last])).collect(),
            document,
        )?;
    }
    Ok(())
}

/// Prefixes a `uniqueId`, so that it cannot collide with a plain id, which may be a number too.
fn unique(id: &Json) -> Option<String> {
    Some(format!("\0{}", id.id()?))
}

fn cut_ranges(cutter: &Cutter, timeline: &[(Moved, Curve)], document: &mut Document) -> Result<()> {
    // Skeletons' ranges come first, because a mesh's own ranges may give other frames for the same name.
    let mut owners: Vec<&Target> = cutter.targets.iter().filter(|target| !target.ranges.is_empty()).collect();
    owners.sort_by_key(|target| !target.is_bone);
    owners.dedup_by_key(|target| target.ranges.as_ptr());
    document.accessors.spend(owners.iter().map(|target| target.ranges.len()).sum())?;
    let mut names: HashSet<String> = document.clips.iter().map(|clip| clip.name.clone()).collect();
    for range in
        owners.iter().flat_map(|target| target.ranges).filter(|range| names.insert(range["name"].text().into()))
    {
        let mut cuts = Vec::new();
        for (moved, curve) in timeline {
            let own = if let Moved::Target(index) = moved { cutter.targets[*index].ranges } else { &[] };
            document.accessors.spend(own.len() / 16 + 1)?;
            let range = if own.is_empty() { Some(range) } else { own.iter().find(|it| it["name"] == range["name"]) };
            cuts.extend(range.and_then(|range| ends(range, curve)).map(|ends| (*moved, curve, ends)));
        }
        if cuts.is_empty() && cutter.targets.iter().any(|target| target.is_bone) {
            document.warnings.leave_out(format!("empty clip `{}`", range["name"].text()));
        } else if !cuts.is_empty() {
            cutter.cut(range["name"].text(), cuts, document)?;
        }
    }
    Ok(())
}

fn read(animation: &Json, document: &Document) -> Result<Vec<Curve>> {
    document.accessors.spend(animation["keys"].items().len() * 48 + 64)?;
    let curves = curve::read(animation)?;
    if curves.is_none() {
        document.warnings.leave_out(format!("animation of `{}`", animation["property"].text()));
    }
    Ok(curves.unwrap_or_default())
}

fn extent(curves: &[(Moved, Curve)]) -> [f32; 2] {
    curves.iter().map(|(_, curve)| curve.ends()).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

fn ends(range: &Json, curve: &Curve) -> Option<[f32; 2]> {
    let (from, to) = range["from"].number().zip(range["to"].number())?;
    Some([from.min(to), from.max(to)].map(|frame| frame / curve.frame_rate))
}

impl Cutter<'_> {
    /// Adds a clip made of these curves. Each curve comes with the start and end, in seconds, of the part to use.
    fn cut(&self, name: &str, cuts: Vec<(Moved, &Curve, [f32; 2])>, document: &mut Document) -> Result<()> {
        let frame_rate = cuts.first().map(|(_, curve, _)| curve.frame_rate);
        let mut grouped: BTreeMap<_, (_, Vec<_>)> = BTreeMap::new();
        for (moved, curve, ends) in cuts {
            let (owner, is_morph) =
                if let Moved::Morph(mesh, _) = moved { (Moved::Morph(mesh, 0), true) } else { (moved, false) };
            if is_morph == (curve.subject == Subject::Influence) {
                grouped.entry((owner, curve.subject.property())).or_insert((ends, Vec::new())).1.push((moved, curve));
            }
        }
        let mut tracks = Vec::new();
        for ((owner, property), (ends, curves)) in grouped {
            let bending =
                curves.iter().filter(|(_, curve)| curve.bends()).map(|(_, curve)| curve.frame_rate).reduce(f32::max);
            let frames = bending.map_or(0, |rate| ((ends[1] - ends[0]) * rate) as usize);
            document
                .accessors
                .spend(frames.saturating_add(curves.iter().map(|(_, curve)| curve.key_count() / 16 + 64).sum()))?;
            let each_frame = (0..frames).map(|frame| ends[0] + frame as f32 / bending.unwrap_or(1.0));
            let times = moments(curves.iter().flat_map(|(_, curve)| curve.times(ends)).chain(each_frame), ends);
            let width = if let Moved::Morph(mesh, _) = owner { self.morphs[mesh].1.len() } else { 4 };
            document.accessors.spend(times.len() * (width + curves.len()))?;
            let (node, values) = match owner {
                Moved::Target(index) => {
                    let Target { node, rest, json, .. } = self.targets[index];
                    let angles = json["rotation"].array().map_or(Vec3::ZERO, Vec3::from);
                    (
                        node,
                        times
                            .iter()
                            .flat_map(|time| property.of(&posed(rest, angles, &curves, *time).mirrored()).to_vec())
                            .collect(),
                    )
                }
                Moved::Morph(mesh, _) => (
                    self.morphs[mesh].0,
                    times.iter().flat_map(|time| weights(self.morphs[mesh].1, &curves, *time)).collect(),
                ),
            };
            let times = times.iter().map(|time| time - ends[0]).collect();
            tracks.push(Track { node, property, interpolation: Interpolation::Linear, times, values }.thinned());
        }
        document.clips.push(Clip { name: name.into(), tracks, extras: json!({ "frameRate": frame_rate }) });
        Ok(())
    }
}

fn posed(mut pose: Pose, mut angles: Vec3, curves: &[(Moved, &Curve)], time: f32) -> Pose {
    for (_, curve) in curves {
        let value = curve.at(time);
        let over = |mut old: Vec4| curve.part.map(|part| old[part] = value.x).map_or(value, |()| old);
        match curve.subject {
            Subject::Position => pose.translation = over(pose.translation.extend(0.0)).truncate(),
            Subject::Scaling => pose.scale = over(pose.scale.extend(0.0)).truncate(),
            Subject::Quaternion => pose.rotation = glam::Quat::from_vec4(over(pose.rotation.into())),
            Subject::Angles => {
                angles = over(angles.extend(0.0)).truncate();
                pose.rotation = from_angles(angles);
            }
            Subject::Influence => {}
        }
    }
    Pose { rotation: unit(pose.rotation.into()), ..pose }
}

fn weights(morphs: &[Json], curves: &[(Moved, &Curve)], time: f32) -> Vec<f32> {
    let mut weights: Vec<f32> = morphs.iter().map(|morph| morph["influence"].number_or(0.0)).collect();
    for (moved, curve) in curves {
        if let Moved::Morph(_, target) = moved {
            weights[*target] = curve.at(time).x;
        }
    }
    weights
}
