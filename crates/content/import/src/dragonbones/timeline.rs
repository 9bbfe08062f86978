//! Timelines, whose keys have durations instead of times, and their easing.

use std::f32::consts::PI;

use crate::json::Json;
use crate::track::span;

pub(super) struct Timeline<'a, T> {
    pub(super) keys: Vec<Key<'a, T>>,
}

pub(super) struct Key<'a, T> {
    pub(super) frame: f32,
    pub(super) value: T,
    easing: Easing<'a>,
}

#[derive(Clone, Copy)]
enum Easing<'a> {
    Hold,
    /// The amount of easing, where zero is linear.
    Blend(f32),
    Curve(&'a [f64]),
}

/// Where a clip is: a frame, and the frame at which it starts again, or zero if it does not loop.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub(super) frame: f32,
    pub(super) period: f32,
}

impl<T> Default for Timeline<'_, T> {
    fn default() -> Self {
        Self { keys: Vec::new() }
    }
}

impl<'a, T> Timeline<'a, T> {
    pub(super) fn read(keys: &'a Json, mut value: impl FnMut(&'a Json) -> T) -> Self {
        let mut end = 0.0;
        let key = |json: &'a Json| {
            let frame = end;
            end += json["duration"].number_or(1.0).max(0.0);
            let easing = match json["curve"].numbers() {
                curve if curve.len() >= 4 => Easing::Curve(curve),
                _ => json["tweenEasing"].number().map_or(Easing::Hold, Easing::Blend),
            };
            Key { frame, value: value(json), easing }
        };
        Self { keys: keys.items().iter().map(key).collect() }
    }

    /// The value of the last key that has passed.
    pub(super) fn held(&self, now: Moment) -> Option<&T> {
        self.between(now).map(|(from, ..)| from)
    }

    /// Two values, and how far it is from the first to the second. In a loop, the last key heads for the first again.
    pub(super) fn between(&self, now: Moment) -> Option<(&T, &T, f32)> {
        let first = self.keys.first()?;
        let (from, to, share) = span(&self.keys, |key| key.frame, now.frame);
        let (key, left) = (&self.keys[from], now.period - self.keys[from].frame);
        let (next, share) =
            if from == to && left > 0.0 { (first, (now.frame - key.frame) / left) } else { (&self.keys[to], share) };
        Some((&key.value, &next.value, key.easing.apply(share)))
    }
}

impl Easing<'_> {
    fn apply(self, share: f32) -> f32 {
        let towards = |eased: f32, amount: f32| share + (eased - share) * amount;
        match self {
            Self::Hold => 0.0,
            _ if share <= 0.0 || share >= 1.0 => share.clamp(0.0, 1.0),
            Self::Blend(amount) if amount < 0.0 => towards(share * share, -amount),
            Self::Blend(amount) if amount <= 1.0 => towards(share * (2.0 - share), amount),
            Self::Blend(amount) => towards((1.0 - (share * PI).cos()) / 2.0, amount - 1.0),
            Self::Curve(numbers) => follow(numbers, share.into()) as f32,
        }
    }
}

/// Evaluates a chain of cubic Béziers from (0, 0) to (1, 1). Newer files list those two ends too.
fn follow(numbers: &[f64], x: f64) -> f64 {
    let (listed, has_ends) = (numbers.as_chunks::<2>().0, numbers.len() % 6 == 2);
    let point = |index: usize| match if has_ends { Some(index) } else { index.checked_sub(1) } {
        Some(index) => listed.get(index).copied().unwrap_or([1.0; 2]),
        None => [0.0; 2],
    };
    // The search is limited to 64 segments, since this runs for every frame.
    let start = (0..64).map(|segment| 3 * segment).find(|start| point(start + 3)[0] >= x).unwrap_or(0);
    let along = |axis: usize, t: f64| {
        let ([a, b, c, d], rest) = ([0, 1, 2, 3].map(|step| point(start + step)[axis]), 1.0 - t);
        rest * rest * (rest * a + 3.0 * t * b) + t * t * (3.0 * rest * c + t * d)
    };
    let halve = |(low, high): (f64, f64), _| {
        if along(0, (low + high) / 2.0) < x { ((low + high) / 2.0, high) } else { (low, (low + high) / 2.0) }
    };
    along(1, (0..20).fold((0.0, 1.0), halve).0)
}
