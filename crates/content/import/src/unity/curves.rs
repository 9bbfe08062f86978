//! Joins Unity's curves, one for each number, into glTF's cubic tracks. Cutting a cubic at more keys changes nothing.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::file::{Bone, File, Key};
use crate::document::{Document, MIRROR, MIRROR_ROTATION};
use crate::track::{Clip, INSTANT, Interpolation, Property, Track, hermite, moments};
use crate::{Result, check};

const MAX_SECONDS: f32 = 86_400.0;
/// The rate of extra keys for a rotation whose curves stray from unit length, which glTF allows only between keys.
const EXTRA_KEYS_PER_SECOND: f32 = 60.0;
const PROPERTIES: [(&str, Property); 3] = [
    ("m_LocalPosition", Property::Translation),
    ("m_LocalRotation", Property::Rotation),
    ("m_LocalScale", Property::Scale),
];

pub(super) fn add_clips(file: &File, top: usize, document: &mut Document) -> Result<()> {
    let (bones, names) = (Bones::new(&file.bones), short_names(file));
    for (clip, name) in file.clips.iter().zip(names) {
        check((0.0..=MAX_SECONDS).contains(&clip.seconds), "a clip's length is not between 0 and a day")?;
        let mut grouped: BTreeMap<(usize, Property), [Vec<Key>; 4]> = BTreeMap::new();
        for curve in clip.curves.iter().filter(|curve| !curve.keys.is_empty()) {
            let (stem, part) = curve.property.rsplit_once('.').unwrap_or((&curve.property, ""));
            let property = PROPERTIES.iter().find(|(name, _)| *name == stem).map(|(_, property)| *property);
            let part = ["x", "y", "z", "w"].iter().position(|name| *name == part);
            check(curve.keys.iter().all(|key| key.time.is_finite() && key.value.is_finite()), "a key is not a number")?;
            match (bones.find(&curve.path), property.zip(part)) {
                (Some(bone), Some((property, part))) => {
                    let keys = &mut grouped.entry((bone, property)).or_default()[part];
                    keys.clone_from(&curve.keys);
                    keys.sort_by(|a, b| a.time.total_cmp(&b.time));
                }
                // These curves are only the Unity editor's own copy of a rotation.
                _ if stem.contains("EulerAnglesHint") => {}
                (_, None) => document.warnings.leave_out(format!("curves of {stem}")),
                (None, _) => document.warnings.leave_out(format!("curves of `{}`, which is no bone", curve.path)),
            }
        }
        let mut tracks = Vec::new();
        for ((bone, property), curves) in grouped {
            tracks.push(join(bone, property, &curves, property.of(&file.bones[bone].pose), clip.seconds, document)?);
        }
        if tracks.is_empty() {
            tracks.push(Track::constant(top, Property::Translation, &[0.0; 3], clip.seconds));
        }
        let wrap = match clip.wrap {
            2 => "loop",
            4 => "pingpong",
            8 => "hold",
            _ => "once",
        };
        document.clips.push(Clip { name, tracks, extras: json!({ "frameRate": clip.frame_rate, "wrap": wrap }) });
    }
    Ok(())
}

/// Shortens `Walk_fox` to `Walk`, unless another clip would get the same name.
fn short_names(file: &File) -> Vec<String> {
    let short = |name: &'_ str| name.split('_').next().unwrap_or_default().to_owned();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for clip in &file.clips {
        *uses.entry(short(&clip.name)).or_default() += 1;
    }
    let name = |name: &String| Some(short(name)).filter(|it| !it.is_empty() && uses[it] == 1).unwrap_or(name.clone());
    file.clips.iter().map(|clip| name(&clip.name)).collect()
}

/// Finds bones by name, either among all bones or among one bone's children.
struct Bones<'a>(HashMap<(Option<usize>, &'a str), usize>);

impl<'a> Bones<'a> {
    fn new(bones: &'a [Bone]) -> Self {
        let keys = |(index, bone): (usize, &'a Bone)| [bone.parent, None].map(|parent| ((parent, &*bone.name), index));
        Self(bones.iter().enumerate().rev().flat_map(keys).collect())
    }

    fn find(&self, path: &str) -> Option<usize> {
        path.split('/').try_fold(None, |parent, name| self.0.get(&(parent, name)).copied().map(Some))?
    }
}

fn is_step(from: &Key, to: &Key) -> bool {
    !from.leaving.is_finite() || !to.arriving.is_finite() || to.time - from.time < 1e-6
}

/// The value and the slope, where `after` keys have passed.
fn evaluate(keys: &[Key], after: usize, time: f32) -> (f32, f32) {
    match (after.checked_sub(1).map(|before| &keys[before]), keys.get(after)) {
        (Some(from), Some(to)) if !is_step(from, to) => {
            let length = to.time - from.time;
            let (share, leaving, arriving) = ((time - from.time) / length, from.leaving, to.arriving);
            let slope = 6.0 * share * (1.0 - share) * (to.value - from.value) / length
                + (1.0 - share) * (1.0 - 3.0 * share) * leaving
                + share * (3.0 * share - 2.0) * arriving;
            (hermite([from.value, leaving * length, to.value, arriving * length], share), slope)
        }
        (held, next) => (held.or(next).map_or(0.0, |key| key.value), 0.0),
    }
}

fn join(
    node: usize,
    property: Property,
    curves: &[Vec<Key>; 4],
    rest: &[f32],
    seconds: f32,
    document: &Document,
) -> Result<Track> {
    // The slope that arrives, the value, and the slope that leaves.
    let key_at = |time: f32| {
        let mut key = [[0.0; 4]; 3];
        for (part, (keys, rest)) in curves.iter().zip(rest).enumerate() {
            let [before, after] =
                [keys.partition_point(|it| it.time < time), keys.partition_point(|it| it.time <= time)];
            let (value, leaving) = if keys.is_empty() { (*rest, 0.0) } else { evaluate(keys, after, time) };
            (key[0][part], key[1][part], key[2][part]) = (evaluate(keys, before, time).1, value, leaving);
        }
        key.map(glam::Vec4::from)
    };
    let steps = curves
        .iter()
        .flat_map(|keys| keys.array_windows())
        .filter(|[from, to]| is_step(from, to) && from.value != to.value);
    let times = curves
        .iter()
        .flatten()
        .map(|key| key.time)
        .chain(steps.map(|[_, to]| (to.time - INSTANT).min(to.time.next_down())));
    let mut times = moments(times, [0.0, seconds]);
    if property == Property::Rotation && times.iter().any(|time| (key_at(*time)[1].length() - 1.0).abs() > 0.002) {
        let count = (seconds * EXTRA_KEYS_PER_SECOND) as usize;
        document.accessors.spend(count)?;
        times =
            moments(times.into_iter().chain((0..count).map(|key| key as f32 / EXTRA_KEYS_PER_SECOND)), [0.0, seconds]);
    }
    document.accessors.spend(times.len() * 13 + 64)?;
    let mut values = Vec::new();
    for key in times.iter().map(|time| key_at(*time)) {
        let factor = match property {
            Property::Rotation => MIRROR_ROTATION / key[1].length().max(1e-6),
            Property::Translation => MIRROR.extend(1.0),
            _ => glam::Vec4::ONE,
        };
        for item in &key {
            values.extend_from_slice(&(*item * factor).to_array()[..rest.len()]);
        }
    }
    Ok(Track { node, property, interpolation: Interpolation::Cubic, times, values })
}
