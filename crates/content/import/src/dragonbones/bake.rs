//! Samples a puppet into glTF's tracks.

use glam::{Vec3, Vec4};
use serde_json::json;

use super::METRES_PER_PIXEL;
use super::animation::Animation;
use super::armature::Armature;
use super::pose::{self, Playing};
use super::puppet::{Content, Display, Joint, Puppet};
use super::transform::Transform;
use crate::Result;
use crate::document::{Document, Pose};
use crate::track::{Clip, Interpolation, Property, Track};

/// Each frame is also sampled this much earlier, to catch a key that holds and then jumps.
const JUST_BEFORE: f32 = 0.01;
const LEAST_SKEW: f32 = 1e-3;

/// Whether a bone ever skews: in its parent, and in the armature.
#[derive(Clone, Copy, Default)]
pub(super) struct Skews {
    pub(super) local: bool,
    pub(super) world: bool,
}

/// All that can change about a puppet. Every moment lists the same properties in the same order.
#[derive(Default)]
struct Snapshot {
    /// A node, its property, how many numbers that has, and whether it only ever jumps.
    properties: Vec<(usize, Property, usize, bool)>,
    numbers: Vec<f32>,
}

pub(super) fn find_skews(armature: &Armature, document: &Document) -> Result<Vec<Skews>> {
    let frames: usize = armature.animations.iter().map(|animation| animation.frames + 1).sum();
    document
        .accessors
        .spend((frames + 1).saturating_mul(armature.bones.len() * (4 + armature.reaches.len() / 16) + 1))?;
    let each_frame = armature
        .animations
        .iter()
        .flat_map(|animation| (0..=animation.frames).map(move |frame| animation.at(frame as f32)));
    let mut skews = vec![Skews::default(); armature.bones.len()];
    for posed in each_frame.chain([None]).map(|playing| pose::bones(armature, playing)) {
        for ((skews, local), world) in skews.iter_mut().zip(posed.local).zip(posed.world) {
            skews.local |= local.skew.abs() > LEAST_SKEW;
            skews.world |= Transform::of_matrix(world).skew.abs() > LEAST_SKEW;
        }
    }
    Ok(skews)
}

/// glTF cannot fade a mesh, so a slot keeps its most opaque colour, and is hidden while it is mostly faded.
pub(super) fn colour(armature: &Armature, slot: usize, document: &Document) -> Vec4 {
    let keyed = armature.animations.iter().filter_map(|it| it.slots.get(&slot)).flat_map(|keys| &keys.colour.keys);
    let setup = armature.slots[slot].colour;
    keyed.map(|key| key.value).fold(setup, |kept, colour| {
        if colour != setup {
            document.warnings.leave_out("changes of colour and opacity, except as shown or hidden");
        }
        if colour.w > kept.w { colour } else { kept }
    })
}

/// Gives the nodes their setup pose.
pub(super) fn set_up(puppet: &Puppet, document: &mut Document) {
    let setup = Snapshot::of(puppet, None);
    for ((node, property, ..), values) in setup.each().filter(|((_, property, ..), _)| *property != Property::Weights) {
        document.node(node)[property.name()] = values.into();
    }
}

pub(super) fn clip(puppet: &Puppet, animation: &Animation, document: &Document) -> Result<Clip> {
    let (setup, rate, length) = (Snapshot::of(puppet, None), puppet.armature.frame_rate, animation.frames as f32);
    document.accessors.spend((animation.frames + 1).saturating_mul(setup.numbers.len() + 16))?;
    let at = |frame: f32| Snapshot::of(puppet, animation.at(frame)).numbers;
    let track = |&(node, property, _, jumps): &(usize, Property, usize, bool)| {
        let interpolation = if jumps { Interpolation::Step } else { Interpolation::Linear };
        Track { node, property, interpolation, times: Vec::new(), values: Vec::new() }
    };
    let mut tracks: Vec<Track> = setup.properties.iter().map(track).collect();
    for frame in (0..=animation.frames).map(|frame| frame as f32) {
        let (before, now, mut start) = (at((frame - JUST_BEFORE).max(0.0)), at(frame), 0);
        for (track, (.., width, jumps)) in tracks.iter_mut().zip(&setup.properties) {
            let (before, now) = (&before[start..][..*width], &now[start..][..*width]);
            start += width;
            let last = track.values.rchunks(*width).next().unwrap_or(now);
            if !jumps && gap(before, now) > 0.25 * gap(last, now) + 1e-4 {
                track.times.push((frame - JUST_BEFORE) / rate);
                track.values.extend(before);
            }
            track.times.push(frame / rate);
            track.values.extend(now);
        }
    }
    let moves = |(track, (_, rest)): &(Track, (_, &[f32]))| {
        track.values.chunks(rest.len()).any(|value| gap(value, rest) > 1e-5)
    };
    let mut tracks: Vec<Track> =
        tracks.into_iter().zip(setup.each()).filter(moves).map(|(track, _)| track.thinned()).collect();
    if tracks.is_empty() {
        tracks.push(Track::constant(puppet.top, Property::Translation, &[0.0; 3], length / rate));
    }
    let extras = json!({ "frameRate": rate, "wrap": if animation.loops { "loop" } else { "hold" } });
    Ok(Clip { name: animation.name.into(), tracks, extras })
}

/// Returns the tracks that show another armature in place of the usual one.
pub(super) fn swap(usual: &Puppet, other: &Puppet, seconds: f32) -> [Track; 2] {
    [(usual, 0.0), (other, METRES_PER_PIXEL)].map(|(puppet, scale)| Track {
        interpolation: Interpolation::Step,
        ..Track::constant(puppet.top, Property::Scale, &[scale; 3], seconds)
    })
}

fn gap(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

impl Snapshot {
    fn of(puppet: &Puppet, playing: Playing) -> Self {
        let mut snapshot = Self::default();
        snapshot.add_puppet(puppet, playing);
        snapshot
    }

    fn each(&self) -> impl Iterator<Item = ((usize, Property, usize, bool), &[f32])> {
        self.properties.iter().scan(0, |start, property| {
            *start += property.2;
            Some((*property, &self.numbers[*start - property.2..*start]))
        })
    }

    fn add(&mut self, node: usize, property: Property, values: &[f32], jumps: bool) {
        self.properties.push((node, property, values.len(), jumps));
        self.numbers.extend(values);
    }

    fn add_joint(&mut self, joint: Joint, transform: Transform) {
        let mut add =
            |node: usize, pose: Pose| Property::ALL[..3].iter().for_each(|it| self.add(node, *it, it.of(&pose), false));
        match joint.outer {
            Some(outer) => {
                for (node, pose) in [outer, joint.node].into_iter().zip(transform.skewed_poses()) {
                    add(node, pose);
                }
            }
            None => add(joint.node, transform.pose()),
        }
    }

    fn add_puppet(&mut self, puppet: &Puppet, playing: Playing) {
        let posed = pose::bones(puppet.armature, playing);
        for (joint, local) in puppet.bones.iter().zip(&posed.local) {
            self.add_joint(*joint, *local);
        }
        let order = playing.and_then(|(animation, now)| animation.order.held(now));
        for display in &puppet.displays {
            let depth = order.map_or(display.slot, |places| places[display.slot]) as f32 * puppet.spacing;
            self.add(display.node, Property::Translation, &[0.0, 0.0, depth], true);
            self.add(
                display.node,
                Property::Scale,
                Vec3::splat(is_shown(puppet, display, playing).into()).as_ref(),
                true,
            );
            match &display.content {
                Content::Armature(inner, usual) => self.add_puppet(inner, follow(puppet, inner, usual, playing)),
                Content::Shape { deforms: (name, by_key), targets, joints } => {
                    for (bone, joint) in joints {
                        self.add_joint(*joint, Transform::of_matrix(posed.world[*bone]));
                    }
                    let mut weights = vec![0.0; *targets];
                    let keys = playing
                        .and_then(|(animation, now)| animation.deforms.get(&(display.slot, *name))?.between(now));
                    for (key, share) in
                        keys.iter().flat_map(|(from, to, share)| [(**from, 1.0 - share), (**to, *share)])
                    {
                        if let Some(target) = by_key.get(&std::ptr::from_ref(key)) {
                            weights[*target] += share;
                        }
                    }
                    if *targets > 0 {
                        self.add(display.node, Property::Weights, &weights, false);
                    }
                }
            }
        }
    }
}

fn is_shown(puppet: &Puppet, display: &Display, playing: Playing) -> bool {
    let slot = &puppet.armature.slots[display.slot];
    let keys = playing.and_then(|(animation, now)| Some((animation.slots.get(&display.slot)?, now)));
    let shown = keys.and_then(|(keys, now)| keys.shown.held(now)).unwrap_or(&slot.shown);
    let faded = keys
        .and_then(|(keys, now)| keys.colour.between(now))
        .map(|(from, to, share)| from.w + (to.w - from.w) * share <= slot.colour.w.max(from.w).max(to.w) / 2.0);
    *shown == Some(display.index) && !faded.unwrap_or(slot.colour.w == 0.0)
}

/// An armature inside another plays its clip of the same name, or else its usual one.
fn follow<'a>(outer: &Puppet, inner: &'a Puppet<'a>, usual: &str, playing: Playing) -> Playing<'a> {
    let (played, now) = playing?;
    let named = |name: &str| inner.armature.animations.iter().find(|animation| animation.name == name);
    let animation = named(played.name).or(named(usual))?;
    let (frame, length) = (now.frame * inner.armature.frame_rate / outer.armature.frame_rate, animation.frames as f32);
    animation.at(if animation.loops && length > 0.0 { frame % length } else { frame.min(length) })
}
