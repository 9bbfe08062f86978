//! The records of one snapshot, within a budget.

use std::ops::Range;

use holm_protocol::{RecordKind, RecordWriter};

use super::{Viewer, Viewpoint, Watch};
use crate::Frame;
use crate::description::Versions;

/// The most bytes that a record's header is likely to take.
const HEAD_BYTES: usize = 2;
/// Added to distances when ranking, so that the very nearest do not crowd out all else.
const RANK_METRES: f32 = 4.0;

#[derive(Default)]
pub(super) struct Drafts {
    changed_places: Vec<u32>,
    drafts: Vec<Draft>,
    descriptions: Vec<u8>,
    ranking: Vec<(f32, usize)>,
}

/// The records that are planned for one entity in this snapshot.
struct Draft {
    place: usize,
    change: Change,
    bytes: usize,
}

enum Change {
    Leave,
    Update { key: Option<RecordKind>, description: Option<(Range<usize>, Versions)> },
    Postponed,
}

impl Viewer {
    pub(super) fn write_records(
        &mut self,
        viewpoint: Viewpoint,
        frame: &Frame,
        budget: usize,
        scratch: &mut Drafts,
        out: &mut Vec<u8>,
    ) {
        let changed = self.find_changed(frame, &mut scratch.changed_places);
        scratch.drafts.clear();
        scratch.descriptions.clear();
        let drafts =
            changed.iter().map(|place| self.draft(*place as usize, viewpoint, frame, &mut scratch.descriptions));
        scratch.drafts.extend(drafts);
        let is_over_budget = scratch.drafts.iter().map(|draft| draft.bytes).sum::<usize>() > budget;
        let had_postponed = std::mem::replace(&mut self.has_postponed, is_over_budget);
        if is_over_budget {
            self.postpone_the_least_urgent(viewpoint, frame, budget, scratch);
        }

        let mut writer = RecordWriter::new(out);
        for Draft { place, change, .. } in scratch.drafts.drain(..) {
            let watch = &mut self.watches[place];
            match change {
                Change::Postponed => {}
                Change::Leave => {
                    if self.known[place].versions.is_some() {
                        writer.begin(place, RecordKind::Leave);
                    }
                    watch.track = Watch::VACANT;
                    self.free_places.push(place as u32);
                }
                Change::Update { key, description } => {
                    if let Some((bytes, versions)) = description {
                        writer.begin(place, RecordKind::Describe).extend_from_slice(&scratch.descriptions[bytes]);
                        self.known[place].versions = Some(versions);
                    }
                    if let Some(kind) = key {
                        writer.begin(place, kind).extend_from_slice(key_bytes(frame, watch, kind));
                    }
                    watch.stamp = frame.stamps[watch.track.0 as usize];
                    if had_postponed {
                        self.known[place].waited = 0;
                    }
                }
            }
        }
    }

    /// The hottest loop of a crowded map. It has no branch that depends on the data.
    fn find_changed<'a>(&self, frame: &Frame, places: &'a mut Vec<u32>) -> &'a [u32] {
        places.resize(places.len().max(self.watches.len()), 0);
        let mut count = 0;
        for (place, watch) in (0..).zip(&self.watches) {
            places[count] = place;
            count += usize::from(*frame.stamps.get(watch.track.0 as usize).unwrap_or(&watch.stamp) != watch.stamp);
        }
        &places[..count]
    }

    #[inline]
    fn draft(&self, place: usize, viewpoint: Viewpoint, frame: &Frame, descriptions: &mut Vec<u8>) -> Draft {
        let watch = &self.watches[place];
        let (slot, stamp) = (watch.track.slot(), frame.stamps[watch.track.0 as usize]);
        let leave = Draft { place, change: Change::Leave, bytes: HEAD_BYTES };
        if viewpoint.has_lost(frame.spots[slot as usize]) {
            return leave;
        }

        let (mut description, mut bytes) = (None, 0);
        if stamp.description != watch.stamp.description {
            let known = &self.known[place];
            let entity = frame
                .description(slot)
                .filter(|it| it.id == known.id && it.visibility.is_visible_to(viewpoint.observer));
            let Some(entity) = entity else { return leave };
            let (versions, start) = (entity.versions_for(viewpoint.observer), descriptions.len());
            if known.versions != Some(versions) {
                entity.write(known.versions, versions, descriptions);
                description = Some((start..descriptions.len(), versions));
                bytes += HEAD_BYTES + descriptions.len() - start;
            }
        }
        let key = match stamp.key.wrapping_sub(watch.stamp.key) {
            0 => None,
            1 if frame.encoded[watch.track.0 as usize].delta().is_some() => Some(RecordKind::Delta),
            _ => Some(RecordKind::Absolute),
        };
        bytes += key.map_or(0, |kind| HEAD_BYTES + key_bytes(frame, watch, kind).len());
        Draft { place, change: Change::Update { key, description }, bytes }
    }

    /// Near things come first, but waiting raises a rank without limit, so nothing starves.
    fn postpone_the_least_urgent(&mut self, viewpoint: Viewpoint, frame: &Frame, budget: usize, scratch: &mut Drafts) {
        scratch.ranking.clear();
        scratch.ranking.extend(scratch.drafts.iter().enumerate().map(|(index, draft)| {
            let metres = frame.spots[self.watches[draft.place].track.slot() as usize].distance(viewpoint.centre);
            let cost = (metres + RANK_METRES) / (f32::from(self.known[draft.place].waited) + 1.0);
            (if matches!(draft.change, Change::Leave) { 0.0 } else { cost }, index)
        }));
        scratch.ranking.sort_unstable_by_key(|(cost, _)| cost.to_bits());

        let (mut spent, mut has_update) = (0, false);
        for (_, index) in &scratch.ranking {
            let draft = &mut scratch.drafts[*index];
            spent += draft.bytes;
            // Departures always go, and so does one update, even if it is larger than the whole budget.
            if !matches!(draft.change, Change::Leave) && std::mem::replace(&mut has_update, true) && spent > budget {
                draft.change = Change::Postponed;
                self.known[draft.place].waited = self.known[draft.place].waited.saturating_add(1);
            }
        }
    }
}

#[inline]
fn key_bytes<'a>(frame: &'a Frame, watch: &Watch, kind: RecordKind) -> &'a [u8] {
    let encoded = &frame.encoded[watch.track.0 as usize];
    encoded.delta().filter(|_| kind == RecordKind::Delta).unwrap_or(encoded.absolute())
}
