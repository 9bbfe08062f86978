//! Fits a clip to another skeleton.
//!
//! Between humanoids, each bone is turned from its bound pose as the source's bone is from its own, as seen by someone who stands
//! in front of each. That does not depend on the bones' names, axes or units. Other skeletons must share their bones' names.

use std::collections::{BTreeMap, HashMap};

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use super::humanoid::{Bone, Humanoid, Limb, SIDES};
use super::{Rig, Skeleton, is_near, stem, varies};
use crate::document::{Pose, unit};
use crate::track::{Clip, Interpolation, Property, Track};

const FRAMES_PER_SECOND: f32 = 30.0;
const MOST_FRAMES: usize = 1800;
/// Besides a humanoid's own bones, this many that have the same names are moved, such as those of a tail.
const MOST_OTHER_BONES: usize = 256;

/// A bone of the source, and the one of the target that follows it.
struct Pair {
    from: usize,
    to: usize,
    /// In the body's space, it turns the target's bone to point as the source's does when both are bound.
    alignment: Quat,
    /// The bone that carries it, if that is not its ancestor.
    carrier: Option<usize>,
}

pub(super) fn fit(source: &Rig, clip: &Clip, target: &Rig) -> Option<Value> {
    let by_name: HashMap<String, usize> = target.skeleton.names.iter().map(|name| stem(name)).zip(0..).collect();
    let find = |name: &String| by_name.get(&stem(name)).copied().filter(|_| !name.is_empty());
    let namesakes: Vec<Option<usize>> = source.skeleton.names.iter().map(find).collect();
    let (from, to) = (&source.skeleton, &target.skeleton);
    let is_alike = |node: &usize| namesakes[*node].is_some_and(|it| from.world[*node].abs_diff_eq(to.world[it], 1e-3));
    let tracks = match source.humanoid.as_ref().zip(target.humanoid.as_ref()) {
        Some((theirs, own)) if !theirs.0.values().all(is_alike) => {
            transfer((from, theirs), clip, (to, own), &namesakes)
        }
        _ => copy(from, clip, to, &namesakes),
    };
    let changes = |track: &Track| {
        let rest = track.property.of(&to.poses[track.node]);
        varies(track) || !is_near(track.property, &track.at(0.0), rest, 1e-3)
    };
    let rounded =
        |values: &[f32]| values.iter().map(|value| format!("{value:.4e}").parse().unwrap_or(0.0)).collect::<Vec<f64>>();
    let describe = |track: Track| {
        let Track { node, property, interpolation, times, values } = track.thinned();
        let is_stepped = interpolation == Interpolation::Step;
        json!({ "node": node, "property": property.name(), "isStepped": is_stepped, "times": times, "values": rounded(&values) })
    };
    let tracks: Vec<Value> = tracks.into_iter().filter(changes).map(describe).collect();
    (!tracks.is_empty()).then(|| json!({ "seconds": clip.seconds(), "wrap": clip.extras["wrap"], "tracks": tracks }))
}

fn frames(seconds: f32) -> Vec<f32> {
    let count = ((seconds * FRAMES_PER_SECOND).round() as usize).min(MOST_FRAMES);
    (0..=count).map(|frame| seconds * frame as f32 / count.max(1) as f32).collect()
}

fn rotation_of(matrix: Mat4) -> Quat {
    Pose::of_matrix(matrix).rotation
}

/// Copies the tracks of the bones that have namesakes. The topmost that move may hang from roots that are turned or scaled differently.
fn copy(from: &Skeleton, clip: &Clip, to: &Skeleton, namesakes: &[Option<usize>]) -> Vec<Track> {
    let mut is_moved = vec![false; from.names.len()];
    for track in &clip.tracks {
        let is_posed = !is_near(track.property, &track.at(0.0), track.property.of(&from.poses[track.node]), 1e-3);
        is_moved[track.node] |= varies(track) || is_posed;
    }
    let fit_track = |track: &Track| {
        let node = namesakes[track.node]?;
        let (theirs, own) = (from.poses[track.node], to.poses[node]);
        // Containers such as "Armature" have no parent, and the bones under them make up for how they are turned.
        let is_top =
            from.ancestry(track.node).skip(1).all(|it| !is_moved[it]) && from.ancestry(track.node).count() <= 3;
        if is_top && !is_moved[track.node] {
            return None;
        }
        let above =
            |skeleton: &Skeleton, node: usize| rotation_of(skeleton.place_in(&skeleton.poses, skeleton.parents[node]));
        let turn = if is_top { above(to, node).inverse() * above(from, track.node) } else { Quat::IDENTITY };
        let stretch =
            Some(own.translation.length() / theirs.translation.length()).filter(|it| it.is_normal()).unwrap_or(1.0);
        let convert = |value: Vec<f32>| -> Vec<f32> {
            match track.property {
                Property::Translation => (own.translation
                    + turn * (Vec3::from_slice(&value) - theirs.translation) * stretch)
                    .to_array()
                    .into(),
                Property::Rotation => (turn * Quat::from_slice(&value)).normalize().to_array().into(),
                Property::Scale if is_top => (Vec3::from_slice(&value) * own.scale / theirs.scale).to_array().into(),
                Property::Scale | Property::Weights => value,
            }
        };
        let is_cubic = track.interpolation == Interpolation::Cubic;
        let times = if is_cubic { frames(clip.seconds()) } else { track.times.clone() };
        let values = times.iter().flat_map(|time| convert(track.at(*time))).collect();
        let interpolation = if is_cubic { Interpolation::Linear } else { track.interpolation };
        Some(Track { node, times, values, interpolation, ..*track })
    };
    clip.tracks.iter().filter_map(fit_track).collect()
}

fn transfer(
    source: (&Skeleton, &Humanoid),
    clip: &Clip,
    target: (&Skeleton, &Humanoid),
    namesakes: &[Option<usize>],
) -> Vec<Track> {
    let ((from, theirs), (to, own)) = (source, target);
    let pairs = pair_bones(source, target, namesakes);
    let [their_scene, their_bound, own_scene, own_bound] =
        [(theirs, &from.world), (theirs, &from.bound), (own, &to.world), (own, &to.bound)]
            .map(|(it, places)| it.frame(places));
    let ((their_floor, their_legs), (own_floor, own_legs)) = (stance(source), stance(target));
    let (mut their_poses, mut own_poses, times) = (from.poses.clone(), to.poses.clone(), frames(clip.seconds()));
    let mut values: BTreeMap<(usize, Property), Vec<f32>> = BTreeMap::new();
    for &time in &times {
        for track in &clip.tracks {
            let (pose, value) = (&mut their_poses[track.node], track.at(time));
            match track.property {
                Property::Translation => pose.translation = Vec3::from_slice(&value),
                Property::Rotation => pose.rotation = unit([value[0], value[1], value[2], value[3]]),
                Property::Scale | Property::Weights => {}
            }
        }
        for pair in &pairs {
            let (place, above) =
                (from.place_in(&their_poses, Some(pair.from)), to.place_in(&own_poses, to.parents[pair.to]));
            let turn =
                their_scene.inverse() * rotation_of(place) * rotation_of(from.bound[pair.from]).inverse() * their_bound;
            let rotation = own_scene * turn * pair.alignment * own_bound.inverse() * rotation_of(to.bound[pair.to]);
            let position = if pair.to == own.0[&Bone::Hips] {
                // The joints of the thighs are followed, since riggers put the hips anywhere near them.
                let thighs = SIDES.map(|side| {
                    from.place_in(&their_poses, Some(theirs.0[&Bone::Upper(Limb::Leg, side)])).w_axis.truncate()
                });
                let thighs = own_floor
                    + own_scene * their_scene.inverse() * ((thighs[0] + thighs[1]) / 2.0 - their_floor) * own_legs
                        / their_legs;
                let offset = own.position(Bone::Hips, &to.world) - own.middle(Bone::Upper, Limb::Leg, &to.world);
                Some(thighs + rotation * rotation_of(to.world[pair.to]).inverse() * offset)
            } else {
                pair.carrier.map(|it| {
                    (to.place_in(&own_poses, Some(it)) * to.bound[it].inverse() * to.bound[pair.to]).w_axis.truncate()
                })
            };
            let pose = &mut own_poses[pair.to];
            pose.rotation = (rotation_of(above).inverse() * rotation).normalize();
            values.entry((pair.to, Property::Rotation)).or_default().extend(pose.rotation.to_array());
            if let Some(position) = position {
                pose.translation = above.inverse().transform_point3(position);
                values.entry((pair.to, Property::Translation)).or_default().extend(pose.translation.to_array());
            }
        }
    }
    let track = |((node, property), values)| {
        let mut track = Track { node, property, interpolation: Interpolation::Linear, times: times.clone(), values };
        if property == Property::Rotation {
            track.tidy_rotations();
        }
        track
    };
    values.into_iter().filter(|(_, values)| values.iter().all(|value| value.is_finite())).map(track).collect()
}

/// Returns the point under a figure that is level with its ankles, and the length of its legs.
fn stance((skeleton, humanoid): (&Skeleton, &Humanoid)) -> (Vec3, f32) {
    let (world, up) = (&skeleton.world, humanoid.frame(&skeleton.world) * Vec3::Y);
    let at = |bone: fn(Limb, _) -> Bone, side| humanoid.position(bone(Limb::Leg, side), world);
    let length = at(Bone::Upper, SIDES[0]).distance(at(Bone::Lower, SIDES[0]))
        + at(Bone::Lower, SIDES[0]).distance(at(Bone::End, SIDES[0]));
    let lowest = at(Bone::End, SIDES[0]).dot(up).min(at(Bone::End, SIDES[1]).dot(up));
    (humanoid.middle(Bone::Upper, Limb::Leg, world).reject_from(up) + up * lowest, length)
}

/// Each pair comes after those that it hangs from.
fn pair_bones(
    (from, theirs): (&Skeleton, &Humanoid),
    (to, own): (&Skeleton, &Humanoid),
    namesakes: &[Option<usize>],
) -> Vec<Pair> {
    let direction = |skeleton: &Skeleton, humanoid: &Humanoid, start, end| {
        let way = humanoid.position(end, &skeleton.bound) - humanoid.position(start, &skeleton.bound);
        (humanoid.frame(&skeleton.bound).inverse() * way).normalize_or(Vec3::NEG_Y)
    };
    let align = |before: Quat, start, end| {
        Quat::from_rotation_arc(
            (before * direction(to, own, start, end)).normalize(),
            direction(from, theirs, start, end),
        ) * before
    };
    let upper = |limb, side| align(Quat::IDENTITY, Bone::Upper(limb, side), Bone::Lower(limb, side));
    let lower = |limb, side| align(upper(limb, side), Bone::Lower(limb, side), Bone::End(limb, side));
    let mut pairs = Vec::new();
    for (&bone, &node) in &own.0 {
        // A longer spine bends where the shorter one does.
        let stand_in = if bone == Bone::Spine { Bone::Chest } else { bone };
        let Some(&leader) = theirs.0.get(&bone).or(theirs.0.get(&stand_in)) else { continue };
        let alignment = match bone {
            Bone::Upper(limb, side) => upper(limb, side),
            Bone::Lower(limb, side) => lower(limb, side),
            Bone::End(Limb::Arm, side) | Bone::Finger(side, ..) => lower(Limb::Arm, side),
            _ => Quat::IDENTITY,
        };
        let carrier = if let Bone::End(limb, side) = bone { Some(own.0[&Bone::Lower(limb, side)]) } else { None };
        pairs.push(Pair { from: leader, to: node, alignment, carrier: carrier.filter(|it| !to.is_under(node, *it)) });
    }
    let is_spare = |node: usize| {
        to.deforms[node]
            && to.is_under(node, own.0[&Bone::Hips])
            && !own.0.values().any(|bone| to.is_under(*bone, node))
    };
    let mut others: Vec<(usize, usize)> = namesakes
        .iter()
        .enumerate()
        .filter_map(|(leader, node)| Some((leader, node.filter(|it| is_spare(*it))?)))
        .take(MOST_OTHER_BONES)
        .collect();
    others.sort_by_key(|(_, node)| to.ancestry(*node).count());
    for (leader, node) in others {
        let above = to.ancestry(node).find_map(|it| pairs.iter().find(|pair| pair.to == it));
        if let Some(above) = above.filter(|above| above.to != node) {
            pairs.push(Pair { from: leader, to: node, alignment: above.alignment, carrier: None });
        }
    }
    pairs
}
