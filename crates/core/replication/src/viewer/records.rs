//! The records of one snapshot, within a budget.

use holm_protocol::{Range, RecordKind, RecordWriter};

use super::candidates::Candidate;
use super::{Viewer, Viewpoint};
use crate::Frame;

/// The most bytes that a record's header is likely to take.
const HEAD_BYTES: u32 = 2;
/// Added to distances when ranking, so that the very nearest do not crowd out all else.
const RANK_METRES: f32 = 4.0;
/// Fixtures are part of the level, so on first sight they may take up to eight budgets, and up to this much of one snapshot.
const FIXTURE_BUDGET_BYTES: usize = 16_000;

#[derive(Default)]
pub(super) struct Drafts {
    drafts: Vec<Draft>,
    descriptions: Vec<u8>,
    ranking: Vec<(f32, usize)>,
}

/// The records that are planned for one entity in this snapshot.
struct Draft {
    /// The index of its candidate.
    candidate: u32,
    /// How many of the entities that the client knew before this snapshot come before it.
    rank: u32,
    /// The ranges at which the client knows it before and after this snapshot.
    before: Option<Range>,
    after: Option<Range>,
    key: Option<RecordKind>,
    /// Where the body of its `Describe` record starts and ends. It has none if those are the same.
    description: [u32; 2],
    bytes: u32,
    is_postponed: bool,
}

impl Viewer {
    /// `candidates` must be in the order of their slots.
    pub(super) fn write_records(
        &mut self,
        viewpoint: Viewpoint,
        frame: &Frame,
        candidates: &[Candidate],
        budget: usize,
        scratch: &mut Drafts,
        out: &mut Vec<u8>,
    ) {
        scratch.descriptions.clear();
        let (mut cursor, mut bytes) = (self.known.cursor(), 0);
        for (index, candidate) in (0..).zip(candidates) {
            let (before, rank) = cursor.find(candidate.slot);
            let (key, description, is_postponed) = (None, [0; 2], false);
            let mut draft =
                Draft { candidate: index, rank, before, after: None, key, description, bytes: 0, is_postponed };
            self.fill(&mut draft, candidate, viewpoint, frame, &mut scratch.descriptions);
            if draft.bytes > 0 {
                if before.is_none() && frame.description(candidate.slot).is_some_and(|it| it.is_fixture) {
                    draft.bytes = draft.bytes.div_ceil((FIXTURE_BUDGET_BYTES / budget.max(1)).clamp(1, 8) as u32);
                }
                bytes += draft.bytes as usize;
                scratch.drafts.push(draft);
            }
        }
        if bytes > budget {
            postpone_the_least_urgent(viewpoint, frame, candidates, budget, scratch);
        }

        // Each entity that enters or leaves the client's list moves the ranks of those after it.
        let (mut writer, mut shift) = (RecordWriter::new(out), 0);
        for draft in scratch.drafts.drain(..) {
            let candidate = &candidates[draft.candidate as usize];
            if draft.is_postponed {
                let waited = candidate.waited.saturating_add(1);
                self.postponed.push(Candidate { waited, checks_description: true, ..*candidate });
                continue;
            }
            let (rank, [start, end]) = (draft.rank.wrapping_add_signed(shift) as usize, draft.description);
            if end > start {
                let body = &scratch.descriptions[start as usize..end as usize];
                writer.begin(rank, RecordKind::Describe).extend_from_slice(body);
            }
            match (draft.after, draft.key) {
                (None, _) => _ = writer.begin(rank, RecordKind::Leave),
                (Some(range), Some(kind)) => {
                    writer.begin(rank, kind).extend_from_slice(key_bytes(frame, candidate.slot, range, kind));
                }
                (Some(_), None) => {}
            }
            if draft.after != draft.before {
                shift += i32::from(draft.after.is_some()) - i32::from(draft.before.is_some());
                self.known.set(candidate.slot, draft.after);
            }
        }
    }

    /// Turns a draft that drops its entity into what the client must be told. It leaves the bytes at zero if that is nothing.
    #[inline]
    fn fill(
        &self,
        draft: &mut Draft,
        candidate: &Candidate,
        viewpoint: Viewpoint,
        frame: &Frame,
        descriptions: &mut Vec<u8>,
    ) {
        let (Candidate { slot, serial, .. }, is_known) = (*candidate, draft.before.is_some());
        draft.bytes = if is_known { HEAD_BYTES } else { 0 };
        let Some(range) = candidate.range.or(draft.before).filter(|_| !viewpoint.has_lost(frame, slot)) else {
            return;
        };
        if candidate.checks_description || !is_known {
            let visible = frame.description(slot).filter(|it| it.visibility.is_visible_to(viewpoint.observer));
            // An entity that is newer than the client's knowledge has taken the slot of the one that the client knows.
            let Some(entity) = visible.filter(|entity| !is_known || entity.born <= serial) else { return };
            let start = descriptions.len() as u32;
            if is_known {
                entity.write_changes(viewpoint.observer, serial, self.party_changed > serial, descriptions);
            } else {
                entity.write_introduction(viewpoint.observer, descriptions);
            }
            draft.description = [start, descriptions.len() as u32];
        }
        let (key, is_same_range) = (frame.key(slot, range), draft.before == Some(range));
        draft.after = Some(range);
        draft.key = if is_same_range && key.serial <= serial {
            None
        } else if is_same_range && key.base_serial <= serial && key.delta().is_some() {
            Some(RecordKind::Delta)
        } else {
            Some(RecordKind::Absolute)
        };
        let described = draft.description[1] - draft.description[0];
        draft.bytes = if described > 0 { HEAD_BYTES + described } else { 0 };
        draft.bytes += draft.key.map_or(0, |kind| HEAD_BYTES + key_bytes(frame, slot, range, kind).len() as u32);
    }
}

/// Near things come first, but waiting raises a rank without limit, so nothing starves.
fn postpone_the_least_urgent(
    viewpoint: Viewpoint,
    frame: &Frame,
    candidates: &[Candidate],
    budget: usize,
    scratch: &mut Drafts,
) {
    scratch.ranking.clear();
    scratch.ranking.extend(scratch.drafts.iter().enumerate().map(|(index, draft)| {
        let Candidate { slot, waited, .. } = candidates[draft.candidate as usize];
        let cost = (frame.distance_squared(slot, viewpoint.centre).sqrt() + RANK_METRES) / (f32::from(waited) + 1.0);
        (if draft.after.is_some() { cost } else { 0.0 }, index)
    }));
    scratch.ranking.sort_unstable_by_key(|(cost, _)| cost.to_bits());

    let (mut spent, mut has_update) = (0, false);
    for (_, index) in &scratch.ranking {
        let draft = &mut scratch.drafts[*index];
        spent += draft.bytes as usize;
        // Departures always go, and so does one update, even if it is larger than the whole budget.
        draft.is_postponed = draft.after.is_some() && std::mem::replace(&mut has_update, true) && spent > budget;
    }
}

#[inline]
fn key_bytes(frame: &Frame, slot: u32, range: Range, kind: RecordKind) -> &[u8] {
    let encoded = frame.key(slot, range);
    encoded.delta().filter(|_| kind == RecordKind::Delta).unwrap_or(encoded.absolute())
}
