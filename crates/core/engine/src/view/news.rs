//! The records of one snapshot, within a budget.

use std::ops::Range;

use holm_protocol::{RecordKind, RecordWriter};

use super::{Outlook, Viewer, Watch};
use crate::details::Versions;
use crate::entities::Entities;

/// The most that the head of a record is likely to take.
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

/// The news of one entity.
struct Draft {
    place: usize,
    news: News,
    bytes: usize,
}

enum News {
    Leave,
    Update { key: Option<RecordKind>, description: Option<(Range<usize>, Versions)> },
    Postponed,
}

impl Viewer {
    pub(super) fn write_news(
        &mut self,
        outlook: Outlook,
        entities: &Entities,
        budget: usize,
        scratch: &mut Drafts,
        out: &mut Vec<u8>,
    ) {
        let changed = self.find_changed(entities, &mut scratch.changed_places);
        scratch.drafts.clear();
        scratch.descriptions.clear();
        let drafts =
            changed.iter().map(|place| self.draft(*place as usize, outlook, entities, &mut scratch.descriptions));
        scratch.drafts.extend(drafts);
        let is_over_budget = scratch.drafts.iter().map(|draft| draft.bytes).sum::<usize>() > budget;
        let had_postponed = std::mem::replace(&mut self.has_postponed, is_over_budget);
        if is_over_budget {
            self.postpone_the_least_urgent(outlook, entities, budget, scratch);
        }

        let mut writer = RecordWriter::new(out);
        for Draft { place, news, .. } in scratch.drafts.drain(..) {
            let watch = &mut self.watches[place];
            match news {
                News::Postponed => {}
                News::Leave => {
                    if self.told[place].versions.is_some() {
                        writer.begin(place, RecordKind::Leave);
                    }
                    watch.track = Watch::VACANT;
                    self.free_places.push(place as u32);
                }
                News::Update { key, description } => {
                    if let Some((bytes, versions)) = description {
                        writer.begin(place, RecordKind::Describe).extend_from_slice(&scratch.descriptions[bytes]);
                        self.told[place].versions = Some(versions);
                    }
                    if let Some(kind) = key {
                        writer.begin(place, kind).extend_from_slice(key_bytes(entities, watch, kind));
                    }
                    watch.stamp = entities.stamps[watch.track.0 as usize];
                    if had_postponed {
                        self.told[place].waited = 0;
                    }
                }
            }
        }
    }

    /// The hottest loop of a crowded map. It has no branch that depends on the data.
    fn find_changed<'a>(&self, entities: &Entities, places: &'a mut Vec<u32>) -> &'a [u32] {
        places.resize(places.len().max(self.watches.len()), 0);
        let mut count = 0;
        for (place, watch) in (0..).zip(&self.watches) {
            places[count] = place;
            count += usize::from(*entities.stamps.get(watch.track.0 as usize).unwrap_or(&watch.stamp) != watch.stamp);
        }
        &places[..count]
    }

    #[inline]
    fn draft(&self, place: usize, outlook: Outlook, entities: &Entities, descriptions: &mut Vec<u8>) -> Draft {
        let watch = &self.watches[place];
        let (slot, stamp) = (watch.track.slot(), entities.stamps[watch.track.0 as usize]);
        let leave = Draft { place, news: News::Leave, bytes: HEAD_BYTES };
        if outlook.has_lost(entities.spots[slot as usize]) {
            return leave;
        }

        let (mut description, mut bytes) = (None, 0);
        if stamp.details != watch.stamp.details {
            let told = &self.told[place];
            let entity =
                entities.in_slot(slot).filter(|it| it.id == told.id && it.details.is_visible_to(outlook.onlooker));
            let Some(entity) = entity else { return leave };
            let (versions, start) = (entity.details.versions_for(outlook.onlooker), descriptions.len());
            if told.versions != Some(versions) {
                entity.details.describe(told.versions, versions, descriptions);
                description = Some((start..descriptions.len(), versions));
                bytes += HEAD_BYTES + descriptions.len() - start;
            }
        }
        let key = match stamp.key.wrapping_sub(watch.stamp.key) {
            0 => None,
            1 if entities.encoded[watch.track.0 as usize].delta().is_some() => Some(RecordKind::Delta),
            _ => Some(RecordKind::Absolute),
        };
        bytes += key.map_or(0, |kind| HEAD_BYTES + key_bytes(entities, watch, kind).len());
        Draft { place, news: News::Update { key, description }, bytes }
    }

    /// Near things come first, but waiting raises a rank without limit, so nothing starves.
    fn postpone_the_least_urgent(
        &mut self,
        outlook: Outlook,
        entities: &Entities,
        budget: usize,
        scratch: &mut Drafts,
    ) {
        scratch.ranking.clear();
        scratch.ranking.extend(scratch.drafts.iter().enumerate().map(|(index, draft)| {
            let metres = entities.spots[self.watches[draft.place].track.slot() as usize].distance(outlook.centre);
            let cost = (metres + RANK_METRES) / (f32::from(self.told[draft.place].waited) + 1.0);
            (if matches!(draft.news, News::Leave) { 0.0 } else { cost }, index)
        }));
        scratch.ranking.sort_unstable_by_key(|(cost, _)| cost.to_bits());

        let (mut spent, mut has_update) = (0, false);
        for (_, index) in &scratch.ranking {
            let draft = &mut scratch.drafts[*index];
            spent += draft.bytes;
            // Departures always go, and so does one update, even if it is larger than the whole budget.
            if !matches!(draft.news, News::Leave) && std::mem::replace(&mut has_update, true) && spent > budget {
                draft.news = News::Postponed;
                self.told[draft.place].waited = self.told[draft.place].waited.saturating_add(1);
            }
        }
    }
}

#[inline]
fn key_bytes<'a>(entities: &'a Entities, watch: &Watch, kind: RecordKind) -> &'a [u8] {
    let encoded = &entities.encoded[watch.track.0 as usize];
    encoded.delta().filter(|_| kind == RecordKind::Delta).unwrap_or(encoded.absolute())
}
