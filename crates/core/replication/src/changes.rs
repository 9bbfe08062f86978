//! Which entities have changed in each of the last few frames, as sets of bits.

use holm_protocol::Range;

/// Counts a map's frozen frames, from 1. A change has the serial of the first frame that shows it.
pub(crate) type Serial = u64;

/// A set of slots is a list of words, each of which has a bit for this many slots.
pub(crate) const WORD_SLOTS: u32 = u64::BITS;

/// A viewer that is further behind than this many frames must look at every entity in its view.
const KEPT_FRAMES: usize = 16;

/// What has changed among the slots of one word.
#[derive(Clone, Copy, Default)]
pub(crate) struct Changes {
    /// The slots that have a new key, for each range.
    pub(crate) keys: [u64; 3],
    /// The slots whose description has changed, or that have been emptied or filled.
    pub(crate) descriptions: u64,
}

/// Has a row for each recent frame, at its serial modulo the number of rows.
#[derive(Clone, Default)]
pub(crate) struct ChangeLog([Vec<Changes>; KEPT_FRAMES]);

impl Changes {
    const EVERYTHING: Self = Self { keys: [u64::MAX; 3], descriptions: u64::MAX };

    fn add(&mut self, other: &Self) {
        self.keys = std::array::from_fn(|range| self.keys[range] | other.keys[range]);
        self.descriptions |= other.descriptions;
    }
}

impl ChangeLog {
    pub(crate) fn grow(&mut self, words: usize) {
        for row in &mut self.0 {
            row.resize(words, Changes::default());
        }
    }

    /// Empties the row that a new frame will use.
    pub(crate) fn begin(&mut self, serial: Serial) {
        self.0[row_of(serial)].fill(Changes::default());
    }

    #[inline]
    pub(crate) fn note_key(&mut self, serial: Serial, slot: u32, range: Range) {
        self.0[row_of(serial)][word_of(slot)].keys[range as usize] |= bit_of(slot);
    }

    pub(crate) fn note_description(&mut self, serial: Serial, slot: u32) {
        self.0[row_of(serial)][word_of(slot)].descriptions |= bit_of(slot);
    }

    /// Lists, by word, all that may have changed after the frame `known`, up to and including the frame `newest`.
    pub(crate) fn between(&self, known: Serial, newest: Serial, changes: &mut Vec<Changes>) {
        let is_forgotten = newest - known > KEPT_FRAMES as u64;
        changes.clear();
        changes.resize(self.0[0].len(), if is_forgotten { Changes::EVERYTHING } else { Changes::default() });
        if !is_forgotten {
            for serial in known + 1..=newest {
                for (sum, word) in changes.iter_mut().zip(&self.0[row_of(serial)]) {
                    sum.add(word);
                }
            }
        }
    }

    /// Brings a copy that was made at the frame `known` up to the frame `newest`.
    pub(crate) fn update_from(&mut self, live: &Self, known: Serial, newest: Serial) {
        self.grow(live.0[0].len());
        for serial in (known + 1..=newest).rev().take(KEPT_FRAMES) {
            self.0[row_of(serial)].copy_from_slice(&live.0[row_of(serial)]);
        }
    }
}

fn row_of(serial: Serial) -> usize {
    (serial % KEPT_FRAMES as u64) as usize
}

#[inline]
pub(crate) fn word_of(slot: u32) -> usize {
    (slot / WORD_SLOTS) as usize
}

#[inline]
pub(crate) fn bit_of(slot: u32) -> u64 {
    1 << (slot % WORD_SLOTS)
}

/// Returns the slots whose bits are set in one word, in order.
#[inline]
pub(crate) fn slots_in(word: usize, mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let slot = (bits != 0).then(|| word as u32 * WORD_SLOTS + bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        slot
    })
}
