//! Sorts the entities round a point into bands of distance. In a dense crowd, the viewers of a small region share that work.

use std::sync::{Arc, Mutex, PoisonError};

use glam::{IVec2, Vec2};
use holm_protocol::{Range, Tick};
use rustc_hash::FxHashMap;

use crate::Frame;
use crate::changes::{WORD_SLOTS, bit_of, word_of};

/// How far the centre of a view may be from the avatar, in metres.
pub(crate) const MOST_CAMERA_OFFSET: f32 = 24.0;
/// Something that recedes keeps its range, or its place in the view, for this much further.
pub(crate) const HYSTERESIS: f32 = 4.0;
/// Nothing further than this beyond the view distance from an avatar is in its view.
pub const MOST_BEYOND_VIEW: f32 = MOST_CAMERA_OFFSET + HYSTERESIS;
/// The distances at which an approaching entity enters the near range and the middle range.
const RANGE_METRES: [f32; 2] = [36.0, 70.0];
/// How long a survey is used for.
pub(crate) const SURVEY_SECONDS: f32 = 0.25;
/// The side of a region. The ranges of a shared survey are measured from its middle, and the view's edge from the viewer.
const REGION_METRES: f32 = 4.0;
/// This is a little more than half of a region's diagonal.
const REGION_RADIUS: f32 = 0.71 * REGION_METRES;
/// With this many entities in a cell of the frame's grid, a region has two on average, so sharing begins to pay.
const DENSE_CELL: usize = 128;

/// For one word of slots, those that are within a boundary, and those that are within its hysteresis too.
#[derive(Clone, Copy, Default)]
pub(crate) struct Boundary {
    pub(crate) entering: u64,
    pub(crate) staying: u64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Bands {
    pub(crate) near: Boundary,
    pub(crate) middle: Boundary,
    pub(crate) view: Boundary,
}

/// What the viewers of one region, who all have the same view distance, have in common.
struct RegionSurvey {
    expires: Tick,
    /// Each word that has anything in range, with its bands. Only those that every viewer has in view are marked so.
    words: Vec<(usize, Bands)>,
    /// The slots that are near the edge of the view, which each viewer measures for itself.
    edge: Vec<u32>,
}

/// The current surveys of a map's dense regions. Clones share them.
#[derive(Clone, Default)]
pub struct SharedSurveys(Arc<Mutex<Regions>>);

#[derive(Default)]
struct Regions {
    /// By region and by the bits of the view distance.
    surveys: FxHashMap<(IVec2, u32), Arc<RegionSurvey>>,
    last_sweep: Option<Tick>,
}

/// Makes one survey at a time.
pub(crate) struct Surveyor {
    shared: SharedSurveys,
    /// The last survey's result, by word.
    bands: Vec<Bands>,
    /// The slots that are in reach, with their squared distances.
    found: Vec<(u32, f32)>,
}

impl Boundary {
    #[inline]
    fn add(&mut self, slot: u32, squared: f32, metres: f32) {
        self.entering |= u64::from(squared <= metres * metres) << (slot % WORD_SLOTS);
        self.staying |= u64::from(squared <= (metres + HYSTERESIS) * (metres + HYSTERESIS)) << (slot % WORD_SLOTS);
    }
}

impl Surveyor {
    pub(crate) fn new(shared: SharedSurveys) -> Self {
        Self { shared, bands: Vec::new(), found: Vec::new() }
    }

    /// The bands of the last survey, by word.
    pub(crate) fn bands(&self) -> &[Bands] {
        &self.bands
    }

    /// Surveys a view from its own centre, as it is in this frame. Returns when it is next due.
    pub(crate) fn survey_alone(&mut self, frame: &Frame, centre: Vec2, distance: f32) -> Tick {
        self.find(frame, centre, distance + HYSTERESIS);
        for &(slot, squared) in &self.found {
            let bands = &mut self.bands[word_of(slot)];
            bands.near.add(slot, squared, RANGE_METRES[0]);
            bands.middle.add(slot, squared, RANGE_METRES[1]);
            bands.view.add(slot, squared, distance);
        }
        frame.tick.plus(frame.ticks(SURVEY_SECONDS))
    }

    /// Like [`Self::survey_alone`], but in a dense crowd it uses its region's survey, which may be a few frames old.
    pub(crate) fn survey(&mut self, frame: &Frame, centre: Vec2, distance: f32) -> Tick {
        if frame.grid.count_at(centre) < DENSE_CELL {
            return self.survey_alone(frame, centre, distance);
        }
        let region = (centre / REGION_METRES).floor().as_ivec2();
        let key = (region, distance.to_bits());
        let survey = self.shared.find(key, frame).unwrap_or_else(|| {
            let survey = Arc::new(self.survey_region(frame, (region.as_vec2() + 0.5) * REGION_METRES, distance));
            self.shared.keep(key, &survey, frame);
            survey
        });
        self.clear(frame);
        // Another thread may have made the survey from a newer frame, which has more slots.
        for (word, bands) in &survey.words {
            if let Some(own) = self.bands.get_mut(*word) {
                *own = *bands;
            }
        }
        for &slot in &survey.edge {
            if (slot as usize) < frame.spots.len() {
                self.bands[word_of(slot)].view.add(slot, frame.distance_squared(slot, centre), distance);
            }
        }
        survey.expires
    }

    fn survey_region(&mut self, frame: &Frame, middle: Vec2, distance: f32) -> RegionSurvey {
        self.find(frame, middle, distance + HYSTERESIS + REGION_RADIUS);
        let (inner, mut edge) = (distance - REGION_RADIUS, Vec::new());
        for &(slot, squared) in &self.found {
            let bands = &mut self.bands[word_of(slot)];
            bands.near.add(slot, squared, RANGE_METRES[0]);
            bands.middle.add(slot, squared, RANGE_METRES[1]);
            if squared <= inner * inner {
                bands.view.entering |= bit_of(slot);
                bands.view.staying |= bit_of(slot);
            } else {
                edge.push(slot);
            }
        }
        let words = self.bands.iter().copied().enumerate();
        let words = words.filter(|(_, bands)| bands.view.staying | bands.middle.staying != 0).collect();
        RegionSurvey { expires: frame.tick.plus(frame.ticks(SURVEY_SECONDS)), words, edge }
    }

    /// Empties the bands, and lists the entities within `reach`.
    fn find(&mut self, frame: &Frame, centre: Vec2, reach: f32) {
        self.clear(frame);
        self.found.clear();
        // Each is pushed and then taken back, since a branch on its distance would often be mispredicted.
        frame.grid.around(centre, reach).for_each(|slot| {
            let (squared, count) = (frame.spot(slot).distance_squared(centre), self.found.len());
            self.found.push((slot, squared));
            self.found.truncate(count + usize::from(squared <= reach * reach));
        });
        for &(slot, radius) in frame.wide.iter() {
            let gap = (frame.spot(slot).distance(centre) - radius).max(0.0);
            if gap <= reach {
                self.found.push((slot, gap * gap));
            }
        }
    }

    fn clear(&mut self, frame: &Frame) {
        self.bands.clear();
        self.bands.resize(frame.spots.len().div_ceil(WORD_SLOTS as usize), Bands::default());
    }
}

impl SharedSurveys {
    fn find(&self, key: (IVec2, u32), frame: &Frame) -> Option<Arc<RegionSurvey>> {
        let regions = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        regions.surveys.get(&key).filter(|survey| survey.expires.since(frame.tick) > 0).cloned()
    }

    fn keep(&self, key: (IVec2, u32), survey: &Arc<RegionSurvey>, frame: &Frame) {
        let mut regions = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if regions.last_sweep.is_none_or(|last| frame.tick.since(last) > frame.ticks(SURVEY_SECONDS)) {
            regions.last_sweep = Some(frame.tick);
            regions.surveys.retain(|_, survey| survey.expires.since(frame.tick) > 0);
        }
        regions.surveys.insert(key, Arc::clone(survey));
    }
}

/// Returns the range of something at a distance, given the range that it had before.
#[inline]
pub fn range_at(distance_squared: f32, before: Range) -> Range {
    let is_beyond = |boundary: usize| {
        let metres = RANGE_METRES[boundary] + if before as usize <= boundary { HYSTERESIS } else { 0.0 };
        usize::from(distance_squared > metres * metres)
    };
    Range::ALL[is_beyond(0) + is_beyond(1)]
}
