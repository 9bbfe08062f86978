//! Turns an entity's motion into keys, encoded once for all the viewers at one range.

use glam::IVec3;
use holm_protocol::{Key, Range, Stance};

/// How far the truth may stray from a key before there is a new one.
struct Tolerance {
    metres: f64,
    /// In 256ths of a turn.
    angle: u8,
    shows_head: bool,
}

const TOLERANCES: [Tolerance; 3] = [
    Tolerance { metres: 0.035, angle: 1, shows_head: true },
    Tolerance { metres: 0.15, angle: 4, shows_head: false },
    Tolerance { metres: 0.3, angle: 8, shows_head: false },
];

#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) tick_rate: u8,
    pub(crate) ticks_per_snapshot: u8,
}

/// One key in both of its encodings, in a single cache line. Even the longest keys fit.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Encoded {
    absolute_length: u8,
    /// Zero if the delta was too long to keep, when it would save nothing.
    delta_length: u8,
    bytes: [u8; 62],
}

impl Encoded {
    pub(crate) const EMPTY: Self = Self { absolute_length: 0, delta_length: 0, bytes: [0; 62] };

    pub(crate) fn new(key: &Key, previous: &Key, tick_rate: u8, scratch: &mut Vec<u8>) -> Self {
        let mut encoded = Self::EMPTY;
        scratch.clear();
        key.write(&Key::ZERO, tick_rate, scratch);
        encoded.absolute_length = scratch.len() as u8;
        key.write(previous, tick_rate, scratch);
        if scratch.len() > encoded.bytes.len() {
            scratch.truncate(encoded.absolute_length.into());
        }
        encoded.delta_length = scratch.len() as u8 - encoded.absolute_length;
        encoded.bytes[..scratch.len()].copy_from_slice(scratch);
        encoded
    }

    pub(crate) fn absolute(&self) -> &[u8] {
        &self.bytes[..self.absolute_length.into()]
    }

    pub(crate) fn delta(&self) -> Option<&[u8]> {
        (self.delta_length > 0).then(|| &self.bytes[self.absolute_length.into()..][..self.delta_length.into()])
    }
}

/// The truth as viewers at `range` would be told it. A machine's head angles are its sails, its barrel or its tumbling.
#[inline]
pub(crate) fn seen_from(range: Range, truth: &Key, is_machine: bool) -> Key {
    let head = i8::from(TOLERANCES[range as usize].shows_head || is_machine);
    Key { range, head_yaw: truth.head_yaw * head, head_pitch: truth.head_pitch * head, ..*truth }
}

/// Whether `key` must give way to `truth`, which is as [`seen_from`] gives it.
#[inline]
pub(crate) fn is_outdated(key: &Key, truth: &Key, gravity: f32, timing: Timing) -> bool {
    let age = truth.tick.0.wrapping_sub(key.tick.0);
    if age < key.range.spacing(timing.ticks_per_snapshot) as u32 {
        return false;
    }
    // Whatever comes to rest is told exactly, once, so that no view keeps an error for ever.
    if truth.velocity == IVec3::ZERO && truth.stance != Stance::Air {
        return *key != Key { tick: key.tick, ..*truth };
    }
    let tolerance = &TOLERANCES[key.range as usize];
    let has_turned = |from: i8, to: i8| to.wrapping_sub(from).unsigned_abs() > tolerance.angle;
    let expected = key.extrapolate(f64::from(age) / f64::from(timing.tick_rate), gravity).0;
    key.stance != truth.stance
        || has_turned(key.yaw as i8, truth.yaw as i8)
        || has_turned(key.head_yaw, truth.head_yaw)
        || has_turned(key.head_pitch, truth.head_pitch)
        || expected.distance_squared(truth.metres()) > tolerance.metres * tolerance.metres
}
