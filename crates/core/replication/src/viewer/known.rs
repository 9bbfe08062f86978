//! The entities that one client knows, and the range at which it knows each, in two bits for each slot.

use holm_protocol::Range;

use crate::changes::{bit_of, word_of};

/// The ranges of the slots in one word. A slot's two bits are 00 if it is unknown, 01 if near, 10 if middle and 11 if far.
#[derive(Clone, Copy, Default)]
pub(super) struct Ranges {
    low: u64,
    high: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) ranges: Ranges,
    pub(super) word: u32,
    /// How many of its slots are known.
    count: u32,
}

/// Has a block for each word in which a slot is known, in order.
#[derive(Default)]
pub(super) struct KnownSet(pub(super) Vec<Block>);

/// Looks up slots in rising order.
pub(super) struct Cursor<'a> {
    rest: &'a [Block],
    /// How many slots are known in the blocks that have been passed.
    passed: u32,
}

impl Ranges {
    /// Makes the ranges in which every slot is known. `near` must be a subset of `near_or_middle`.
    #[inline]
    pub(super) fn new(near: u64, near_or_middle: u64) -> Self {
        Self { low: near | !near_or_middle, high: !near }
    }

    #[inline]
    pub(super) fn known(self) -> u64 {
        self.low | self.high
    }

    /// Returns the slots at each range.
    #[inline]
    pub(super) fn split(self) -> [u64; 3] {
        [self.low & !self.high, self.high & !self.low, self.low & self.high]
    }

    /// Returns the slots whose range differs.
    #[inline]
    pub(super) fn differences(self, other: Self) -> u64 {
        (self.low ^ other.low) | (self.high ^ other.high)
    }

    #[inline]
    pub(super) fn get(self, slot: u32) -> Option<Range> {
        let code = usize::from(self.low & bit_of(slot) != 0) | usize::from(self.high & bit_of(slot) != 0) << 1;
        [None, Some(Range::Near), Some(Range::Middle), Some(Range::Far)][code]
    }

    fn set(&mut self, slot: u32, range: Option<Range>) {
        let (code, bit) = (range.map_or(0, |range| range as u64 + 1), bit_of(slot));
        self.low = (self.low & !bit) | (bit * (code & 1));
        self.high = (self.high & !bit) | (bit * (code >> 1));
    }
}

impl KnownSet {
    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor { rest: &self.0, passed: 0 }
    }

    /// Without a range, the slot becomes unknown.
    pub(super) fn set(&mut self, slot: u32, range: Option<Range>) {
        let word = word_of(slot) as u32;
        let index = self.0.binary_search_by_key(&word, |block| block.word).unwrap_or_else(|index| {
            // Every player has one of these lists, so it grows by an eighth and not by doubling.
            if self.0.len() == self.0.capacity() {
                self.0.reserve_exact(self.0.len() / 8 + 2);
            }
            self.0.insert(index, Block { ranges: Ranges::default(), word, count: 0 });
            index
        });
        let block = &mut self.0[index];
        block.ranges.set(slot, range);
        block.count = block.ranges.known().count_ones();
        if block.count == 0 {
            self.0.remove(index);
        }
    }
}

impl Cursor<'_> {
    /// Returns the ranges of a word's slots.
    #[inline]
    pub(super) fn seek(&mut self, word: usize) -> Ranges {
        while let [block, rest @ ..] = self.rest {
            if block.word as usize >= word {
                return if block.word as usize == word { block.ranges } else { Ranges::default() };
            }
            (self.rest, self.passed) = (rest, self.passed + block.count);
        }
        Ranges::default()
    }

    /// Returns a slot's range, and its rank, which is the number of known slots below it.
    #[inline]
    pub(super) fn find(&mut self, slot: u32) -> (Option<Range>, u32) {
        let ranges = self.seek(word_of(slot));
        (ranges.get(slot), self.passed + (ranges.known() & (bit_of(slot) - 1)).count_ones())
    }
}
