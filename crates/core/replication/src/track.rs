//! Turns an entity's motion into keys, encoded once for all the viewers at one range.

use glam::IVec3;
use holm_protocol::{Key, Pace, Range, Stance};

use crate::changes::Serial;

/// How far the truth may stray from a key before there is a new one.
struct Tolerance {
    metres: f64,
    /// In 256ths of a turn.
    angle: u8,
    shows_aim: bool,
}

const TOLERANCES: [Tolerance; 3] = [
    Tolerance { metres: 0.035, angle: 1, shows_aim: true },
    Tolerance { metres: 0.15, angle: 4, shows_aim: false },
    Tolerance { metres: 0.3, angle: 8, shows_aim: false },
];

/// An entity's newest key for each range. The engine keeps these beside the body, as it compares them in every tick.
pub struct Tracks {
    pub(crate) keys: [Key; 3],
}

/// How an entity is moving in this tick.
pub struct Motion {
    pub key: Key,
    pub gravity: f32,
    /// A head is too small to see from afar, but a turret is not.
    pub shows_aim_afar: bool,
    /// How many ranges to look at, from the nearest.
    pub ranges: usize,
    /// Whether those ranges get a new key even if their last one is still good.
    pub is_forced: bool,
}

impl Tracks {
    pub const NEW: Self = Self { keys: [Key::ZERO; 3] };

    /// Returns the newest key of the near range.
    pub fn nearest(&self) -> Key {
        self.keys[Range::Near as usize]
    }
}

/// One key in both of its encodings, in a single cache line. Even the longest keys fit.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Encoded {
    pub(crate) serial: Serial,
    /// The serial of the key before, which the delta is written against.
    pub(crate) base_serial: Serial,
    absolute_length: u8,
    /// Zero if the delta was too long to keep, when it would save little.
    delta_length: u8,
    bytes: [u8; 46],
}

impl Encoded {
    pub(crate) const EMPTY: Self =
        Self { serial: 0, base_serial: 0, absolute_length: 0, delta_length: 0, bytes: [0; 46] };

    pub(crate) fn replace(&mut self, serial: Serial, key: &Key, previous: &Key, tick_rate: u8, scratch: &mut Vec<u8>) {
        scratch.clear();
        key.write(&Key::ZERO, tick_rate, scratch);
        self.absolute_length = scratch.len() as u8;
        key.write(previous, tick_rate, scratch);
        if scratch.len() > self.bytes.len() {
            scratch.truncate(self.absolute_length.into());
        }
        self.delta_length = scratch.len() as u8 - self.absolute_length;
        self.bytes[..scratch.len()].copy_from_slice(scratch);
        self.base_serial = std::mem::replace(&mut self.serial, serial);
    }

    pub(crate) fn absolute(&self) -> &[u8] {
        &self.bytes[..self.absolute_length.into()]
    }

    pub(crate) fn delta(&self) -> Option<&[u8]> {
        (self.delta_length > 0).then(|| &self.bytes[self.absolute_length.into()..][..self.delta_length.into()])
    }
}

impl Motion {
    /// The key that viewers at `range` would be told.
    #[inline]
    pub(crate) fn seen_from(&self, range: Range) -> Key {
        let mut key = Key { range, ..self.key };
        if !(TOLERANCES[range as usize].shows_aim || self.shows_aim_afar) {
            key.pose.aim = [0; 2];
        }
        key
    }

    /// Returns whether `key` must be replaced by `truth`, which comes from [`Self::seen_from`].
    #[inline]
    pub(crate) fn outdates(&self, key: &Key, truth: &Key, tick_rate: u8, pace: Pace) -> bool {
        let age = truth.tick.0.wrapping_sub(key.tick.0);
        if age < key.range.spacing(pace.ticks_per_snapshot) as u32 {
            return false;
        }
        // An entity that comes to rest is sent exactly, once, so that no view keeps an error for ever.
        if truth.velocity == IVec3::ZERO && truth.stance != Stance::Air {
            return *key != Key { tick: key.tick, ..*truth };
        }
        let tolerance = &TOLERANCES[key.range as usize];
        let expected = key.extrapolate(f64::from(age) / f64::from(tick_rate), self.gravity).0;
        key.stance != truth.stance
            || key.pose.distance(&truth.pose) > tolerance.angle
            || expected.distance_squared(truth.metres()) > tolerance.metres * tolerance.metres
    }
}
