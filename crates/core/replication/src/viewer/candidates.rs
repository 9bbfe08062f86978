//! Finds the entities that a snapshot may have to mention.

use holm_protocol::Range;

use super::known::Ranges;
use super::{Viewer, Viewpoint};
use crate::Frame;
use crate::changes::{Changes, Serial, bit_of, slots_in};
use crate::survey::{Bands, SURVEY_SECONDS};

/// An introduction takes at least this many bytes, with its first key.
const INTRODUCTION_BYTES: f32 = 20.0;
/// A survey may always bring this many entities into a view, however small the budget.
const FEWEST_NEWCOMERS: usize = 64;

/// An entity that may need a record.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) slot: u32,
    /// The range at which a survey has found it, if that is new.
    pub(super) range: Option<Range>,
    /// Whether its description, or the viewer's right to it, may have changed.
    pub(super) checks_description: bool,
    /// For how many snapshots it has lost out to the budget.
    pub(super) waited: u16,
    /// The client knows it, if at all, as it was in the frame with this serial.
    pub(super) serial: Serial,
}

impl Viewer {
    /// Lists the known entities that have changed, in the order of their slots. This is the hottest loop of a crowded map.
    pub(super) fn list_changed(&self, changes: &[Changes], candidates: &mut Vec<Candidate>) {
        let (serial, has_new_party) = (self.serial, self.party_changed > self.serial);
        for block in &self.known.0 {
            let (Changes { keys, descriptions }, [near, middle, far]) =
                (changes[block.word as usize], block.ranges.split());
            let described = block.ranges.known() & if has_new_party { u64::MAX } else { descriptions };
            let changed = (keys[0] & near) | (keys[1] & middle) | (keys[2] & far) | described;
            for slot in slots_in(block.word as usize, changed) {
                let checks_description = described & bit_of(slot) != 0;
                candidates.push(Candidate { slot, range: None, checks_description, waited: 0, serial });
            }
        }
    }

    /// Lists the entities that a survey has found to have entered the view, left it, or changed range.
    ///
    /// Of those that have entered, it lists only the nearest that the budget could introduce before the next survey. So
    /// arriving in a huge crowd costs little more than being there. `newcomers` is only a buffer.
    pub(super) fn list_surveyed(
        &mut self,
        viewpoint: Viewpoint,
        frame: &Frame,
        survey: &[Bands],
        candidates: &mut Vec<Candidate>,
        newcomers: &mut Vec<(u32, Candidate)>,
    ) {
        let (mut cursor, mut in_view) = (self.known.cursor(), 0);
        let candidate =
            |slot, range| Candidate { slot, range, checks_description: false, waited: 0, serial: self.serial };
        for (word, bands) in survey.iter().enumerate() {
            let before = cursor.seek(word);
            let (known, [near, middle, _]) = (before.known(), before.split());
            let after = Ranges::new(
                bands.near.entering | (near & bands.near.staying),
                bands.middle.entering | ((near | middle) & bands.middle.staying),
            );
            let (entering, leaving) = (bands.view.entering & !known, known & !bands.view.staying);
            in_view += (known & bands.view.entering).count_ones();
            for slot in slots_in(word, entering | leaving | (known & before.differences(after))) {
                if entering & bit_of(slot) == 0 {
                    // Whether one has really left is decided with its record, since a shared survey may be out of date.
                    candidates.push(candidate(slot, after.get(slot).filter(|_| leaving & bit_of(slot) == 0)));
                } else if (slot as usize) < frame.spots.len()
                    && frame.description(slot).is_some_and(|it| it.visibility.is_visible_to(viewpoint.observer))
                {
                    let distance = frame.distance_squared(slot, viewpoint.centre).to_bits();
                    newcomers.push((distance, candidate(slot, after.get(slot))));
                }
            }
        }
        self.in_view = in_view + newcomers.len() as u32;
        let most =
            ((frame.limits.bandwidth as f32 * SURVEY_SECONDS / INTRODUCTION_BYTES) as usize).max(FEWEST_NEWCOMERS);
        if newcomers.len() > most {
            newcomers.select_nth_unstable_by_key(most, |(distance, _)| *distance);
        }
        candidates.extend(newcomers.drain(..).take(most).map(|(_, candidate)| candidate));
    }
}

/// Sorts candidates by slot, and makes one of any that are for the same slot. The earliest range in the list is kept.
pub(super) fn merge(candidates: &mut Vec<Candidate>) {
    candidates.sort_by_key(|candidate| candidate.slot);
    candidates.dedup_by(|later, kept| {
        let is_same = later.slot == kept.slot;
        if is_same {
            kept.range = kept.range.or(later.range);
            kept.checks_description |= later.checks_description;
            (kept.waited, kept.serial) = (kept.waited.max(later.waited), kept.serial.min(later.serial));
        }
        is_same
    });
}
