//! One of Babylon's animations: keys for a property, or for one number of it.

use glam::{Mat4, Quat, Vec4};

use crate::document::{Pose, unit};
use crate::json::Json;
use crate::track::{INSTANT, Property, hermite, span};
use crate::{Result, damaged};

pub(super) const USUAL_FRAME_RATE: f32 = 30.0;
const STEP: f32 = 1.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Position,
    Angles,
    Quaternion,
    Scaling,
    Influence,
}

pub(super) struct Curve {
    pub(super) subject: Subject,
    /// The component that is animated, for a property such as `position.x`.
    pub(super) part: Option<usize>,
    pub(super) frame_rate: f32,
    /// Never empty, and in order.
    keys: Vec<Key>,
}

#[derive(Clone, Copy, Default)]
struct Key {
    frame: f32,
    value: Vec4,
    /// Slopes, per frame.
    arriving: Option<Vec4>,
    leaving: Option<Vec4>,
    is_step: bool,
}

impl Subject {
    pub(super) fn property(self) -> Property {
        match self {
            Self::Position => Property::Translation,
            Self::Angles | Self::Quaternion => Property::Rotation,
            Self::Scaling => Property::Scale,
            Self::Influence => Property::Weights,
        }
    }
}

/// Reads one animation. A matrix gives three curves. Returns `None` if glTF cannot animate the property.
pub(super) fn read(json: &Json) -> Result<Option<Vec<Curve>>> {
    let (name, part) = json["property"].text().split_once('.').unwrap_or((json["property"].text(), ""));
    let part = ["x", "y", "z", "w"].iter().position(|name| *name == part);
    let frame_rate = json["framePerSecond"].number().filter(|rate| *rate >= 0.01).unwrap_or(USUAL_FRAME_RATE);
    let curve = |subject, mut keys: Vec<Key>| {
        keys.sort_by(|a, b| a.frame.total_cmp(&b.frame));
        (!keys.is_empty()).then_some(Curve { subject, part, frame_rate, keys })
    };
    let (keys, incomplete) = (json["keys"].items().iter(), || damaged("a key lacks some of its numbers"));
    let (subject, width) = match name {
        "position" => (Subject::Position, 3),
        "rotation" => (Subject::Angles, 3),
        "rotationQuaternion" => (Subject::Quaternion, 4),
        "scaling" => (Subject::Scaling, 3),
        "influence" => (Subject::Influence, 1),
        "_matrix" if part.is_none() => {
            let keys = keys.map(matrix_key).collect::<Option<Vec<_>>>().ok_or_else(incomplete)?;
            let subjects = [Subject::Position, Subject::Quaternion, Subject::Scaling].into_iter().enumerate();
            return Ok(Some(
                subjects.filter_map(|(at, subject)| curve(subject, keys.iter().map(|key| key[at]).collect())).collect(),
            ));
        }
        _ => return Ok(None),
    };
    let keys = keys.map(|json| key(json, if part.is_some() { 1 } else { width })).collect::<Option<_>>();
    Ok(Some(curve(subject, keys.ok_or_else(incomplete)?).into_iter().collect()))
}

fn value_at(values: &Json, place: usize) -> Option<f32> {
    values
        .numbers()
        .get(place)
        .map(|it| *it as f32)
        .or_else(|| values.items().get(place)?.number())
        .filter(|it| it.is_finite())
}

fn matrix_key(json: &Json) -> Option<[Key; 3]> {
    let pose = Pose::of_matrix(Mat4::from_cols_array(&json["values"].array()?));
    let key =
        Key { frame: json["frame"].number()?, is_step: value_at(&json["values"], 16) == Some(STEP), ..Key::default() };
    Some([pose.translation.extend(0.0), pose.rotation.into(), pose.scale.extend(0.0)].map(|value| Key { value, ..key }))
}

/// After the value may come two slopes and a kind of interpolation. A vector's slopes are lists of their own.
fn key(json: &Json, width: usize) -> Option<Key> {
    let values = &json["values"];
    let run = |start: usize| {
        (0..width)
            .try_fold(Vec4::ZERO, |mut all, part| value_at(values, start + part).map(|it| all[part] = it).map(|()| all))
    };
    let slope = |which: usize| match width {
        3 => values.items().get(3 + which)?.array().map(|[x, y, z]| Vec4::new(x, y, z, 0.0)),
        4 => run(4 + 4 * which).filter(|slope| *slope != Vec4::ZERO),
        _ => run(1 + which),
    };
    let kind = value_at(values, if width == 3 { 5 } else { 3 * width }).or(json["interpolation"].number());
    Some(Key {
        frame: json["frame"].number()?,
        value: run(0)?,
        arriving: slope(0),
        leaving: slope(1),
        is_step: kind == Some(STEP),
    })
}

impl Curve {
    /// Returns the times of the first and last keys. All times here are in seconds.
    pub(super) fn ends(&self) -> [f32; 2] {
        [0, self.keys.len() - 1].map(|key| self.keys[key].frame / self.frame_rate)
    }

    /// Whether linear interpolation between the keys would stray from the curve.
    pub(super) fn bends(&self) -> bool {
        self.subject == Subject::Angles || self.keys.iter().any(|key| key.leaving.is_some())
    }

    pub(super) fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// Returns the times of the keys between `ends`, and the instant before each step.
    pub(super) fn times(&self, ends: [f32; 2]) -> impl Iterator<Item = f32> {
        let [first, last] = ends.map(|time| self.keys.partition_point(|key| key.frame / self.frame_rate <= time));
        (first..(last + 1).min(self.keys.len())).flat_map(|key| {
            let time = self.keys[key].frame / self.frame_rate;
            let is_after_step = key > 0 && self.keys[key - 1].is_step;
            [time, if is_after_step { (time - INSTANT).min(time.next_down()) } else { time }]
        })
    }

    pub(super) fn at(&self, time: f32) -> Vec4 {
        let (from, to, share) = span(&self.keys, |key| key.frame / self.frame_rate, time);
        let (from, to) = (self.keys[from], self.keys[to]);
        match from.leaving.zip(to.arriving) {
            _ if from.is_step || share == 0.0 || from.value == to.value && from.leaving.is_none() => from.value,
            Some((leaving, arriving)) => {
                let frames = to.frame - from.frame;
                Vec4::from([0, 1, 2, 3].map(|at| {
                    hermite([from.value[at], leaving[at] * frames, to.value[at], arriving[at] * frames], share)
                }))
            }
            None if self.subject == Subject::Quaternion && self.part.is_none() => {
                Quat::slerp(unit(from.value.into()), unit(to.value.into()), share).into()
            }
            None => from.value.lerp(to.value, share),
        }
    }
}
