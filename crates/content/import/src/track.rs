//! Clips as glTF has them: keys for one property of one node at a time.

use glam::Quat;
use serde_json::Value;

use crate::document::{Pose, unit};

/// A sudden change is two keys this many seconds apart.
pub(crate) const INSTANT: f32 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

impl Property {
    pub(crate) const ALL: [Self; 4] = [Self::Translation, Self::Rotation, Self::Scale, Self::Weights];

    pub(crate) fn name(self) -> &'static str {
        ["translation", "rotation", "scale", "weights"][self as usize]
    }

    /// Returns how many numbers are in one item of the keys' accessor.
    pub(crate) fn width(self) -> usize {
        [3, 4, 3, 1][self as usize]
    }

    pub(crate) fn of(self, pose: &Pose) -> &[f32] {
        match self {
            Self::Translation => pose.translation.as_ref(),
            Self::Rotation => pose.rotation.as_ref(),
            Self::Scale => pose.scale.as_ref(),
            Self::Weights => &[],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Linear,
    Step,
    /// Each key is an in-tangent, a value and an out-tangent.
    Cubic,
}

impl Interpolation {
    pub(crate) const ALL: [Self; 3] = [Self::Linear, Self::Step, Self::Cubic];

    pub(crate) fn name(self) -> &'static str {
        ["LINEAR", "STEP", "CUBICSPLINE"][self as usize]
    }

    pub(crate) fn items_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

#[derive(Clone)]
pub(crate) struct Clip {
    pub(crate) name: String,
    pub(crate) tracks: Vec<Track>,
    /// A converted clip has `frameRate`, and `wrap`: `once`, `loop`, `pingpong` or `hold`.
    pub(crate) extras: Value,
}

impl Clip {
    pub(crate) fn seconds(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max)
    }
}

#[derive(Clone)]
pub(crate) struct Track {
    pub(crate) node: usize,
    pub(crate) property: Property,
    pub(crate) interpolation: Interpolation,
    /// Never empty.
    pub(crate) times: Vec<f32>,
    pub(crate) values: Vec<f32>,
}

impl Track {
    /// Makes a track that holds one value. Such a track gives a clip its length, or hides a node throughout.
    pub(crate) fn constant(node: usize, property: Property, value: &[f32], seconds: f32) -> Self {
        let times = if seconds > 0.0 { vec![0.0, seconds] } else { vec![0.0] };
        Self { node, property, interpolation: Interpolation::Linear, values: value.repeat(times.len()), times }
    }

    /// How many numbers make one value.
    pub(crate) fn width(&self) -> usize {
        self.values.len() / self.times.len() / self.interpolation.items_per_key()
    }

    pub(crate) fn at(&self, seconds: f32) -> Vec<f32> {
        let (width, per_key) = (self.width(), self.interpolation.items_per_key());
        let item = |key: usize, part: usize| &self.values[(key * per_key + part) * width..][..width];
        let (from, to, share) = span(&self.times, |time| *time, seconds);
        let (a, b) = (item(from, per_key / 2), item(to, per_key / 2));
        match self.interpolation {
            Interpolation::Step => a.into(),
            Interpolation::Linear if self.property == Property::Rotation => {
                Quat::from_slice(a).slerp(Quat::from_slice(b), share).to_array().into()
            }
            Interpolation::Linear => a.iter().zip(b).map(|(a, b)| a + (b - a) * share).collect(),
            Interpolation::Cubic => {
                let (length, leaving, arriving) = (self.times[to] - self.times[from], item(from, 2), item(to, 0));
                (0..width)
                    .map(|at| hermite([a[at], leaving[at] * length, b[at], arriving[at] * length], share))
                    .collect()
            }
        }
    }

    /// Drops the keys in the middle of a stretch in which nothing changes. Not for cubic keys.
    pub(crate) fn thinned(self) -> Self {
        let value = |key: usize| self.values.chunks_exact(self.width().max(1)).nth(key);
        let is_needed = |key: &usize| {
            let is_end = *key == 0 || key + 1 == self.times.len();
            is_end
                || value(key - 1) != value(*key)
                || (self.interpolation != Interpolation::Step && value(key + 1) != value(*key))
        };
        let kept: Vec<usize> = (0..self.times.len()).filter(is_needed).collect();
        let values = kept.iter().filter_map(|key| value(*key)).flatten().copied().collect();
        Self { times: kept.iter().map(|key| self.times[*key]).collect(), values, ..self }
    }

    /// Normalises the rotations, and gives each the sign that is nearest to the one before, so that playback takes the short way.
    pub(crate) fn tidy_rotations(&mut self) {
        let (per_key, mut before) = (self.interpolation.items_per_key(), Quat::IDENTITY);
        for (index, key) in self.values.as_chunks_mut::<4>().0.chunks_exact_mut(per_key).enumerate() {
            let rotation = unit(key[per_key / 2]);
            before = if per_key == 1 && index > 0 && rotation.dot(before) < 0.0 { -rotation } else { rotation };
            key[per_key / 2] = before.into();
        }
    }
}

/// Returns the keys on either side of a time, and how far it is between them. Beyond either end, both are the nearest key.
pub(crate) fn span<K>(keys: &[K], time_of: impl Fn(&K) -> f32, time: f32) -> (usize, usize, f32) {
    let after = keys.partition_point(|key| time_of(key) <= time);
    let (from, to) = (after.saturating_sub(1), after.min(keys.len() - 1));
    let length = time_of(&keys[to]) - time_of(&keys[from]);
    (from, to, if length > 0.0 { (time - time_of(&keys[from])) / length } else { 0.0 })
}

/// Evaluates a cubic Hermite curve. The slopes are per whole span, not per second.
pub(crate) fn hermite([from, leaving, to, arriving]: [f32; 4], share: f32) -> f32 {
    let (square, cube) = (share * share, share * share * share);
    from + (3.0 * square - 2.0 * cube) * (to - from)
        + (cube - 2.0 * square + share) * leaving
        + (cube - square) * arriving
}

/// Returns the times sorted and distinct, from the first of `ends` to the last.
pub(crate) fn moments(times: impl Iterator<Item = f32>, ends: [f32; 2]) -> Vec<f32> {
    let mut times: Vec<f32> = times.filter(|time| *time > ends[0] && *time < ends[1]).chain(ends).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}
