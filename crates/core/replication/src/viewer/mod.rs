//! Tracks what one client has been told, and decides what to tell it next.
//!
//! A viewer remembers a stamp for each entity in view. A snapshot is the entities whose stamps have moved on, so one
//! that is skipped, or cut short by the budget, needs no repair: the difference is still there for the next.

mod interest;
mod records;

use glam::Vec2;
use holm_protocol::{EntityId, Tick, View};

pub use self::interest::range_at;
use crate::description::Versions;
use crate::track::{Stamp, TrackId};
use crate::{Frame, Observer, PartyId};

/// How far the centre of a view may be from the avatar, in metres.
const MOST_CAMERA_OFFSET: f32 = 24.0;
/// How far beyond the view distance an entity goes before it leaves the view.
const HYSTERESIS: f32 = 4.0;
/// Nothing further than this beyond the view distance from an avatar is in its view.
pub const MOST_BEYOND_VIEW: f32 = MOST_CAMERA_OFFSET + HYSTERESIS;
const LEAST_VIEW_DISTANCE: f32 = 10.0;
const SURVEY_SECONDS: f32 = 0.25;

pub struct Viewer {
    pub(crate) requested: View,
    /// A copy of the avatar's party, since reading it from the avatar would be a cache miss.
    pub party: Option<PartyId>,
    /// These are indexed by place in the client's list. Every snapshot scans them, so rarely used data is in `known`.
    watches: Vec<Watch>,
    known: Vec<Known>,
    free_places: Vec<u32>,
    /// Whether the last snapshot left changes for later.
    has_postponed: bool,
    next_survey: Option<Tick>,
    /// Spreads viewers' surveys over the snapshots.
    stagger: u32,
    /// How many entities were within the view distance at the last survey.
    pub in_view: usize,
}

#[derive(Clone, Copy)]
struct Watch {
    track: TrackId,
    stamp: Stamp,
}

impl Watch {
    const VACANT: TrackId = TrackId(u32::MAX);

    /// Makes the next snapshot look at the entity's description.
    fn recheck_description(&mut self) {
        self.stamp.description = self.stamp.description.wrapping_sub(1);
    }
}

#[derive(Clone, Copy)]
struct Known {
    id: EntityId,
    /// None until the entity has been introduced.
    versions: Option<Versions>,
    /// For how many snapshots its changes have lost out to the budget.
    waited: u16,
}

/// Where a viewer looks from, for one snapshot.
#[derive(Clone, Copy)]
struct Viewpoint {
    observer: Observer,
    centre: Vec2,
    distance: f32,
}

impl Viewpoint {
    fn has_lost(&self, spot: Vec2) -> bool {
        spot.distance_squared(self.centre) > (self.distance + HYSTERESIS) * (self.distance + HYSTERESIS)
    }
}

/// Memory that all viewers share.
#[derive(Default)]
pub struct Scratch {
    marks: interest::Marks,
    drafts: records::Drafts,
    records: Vec<u8>,
}

impl Viewer {
    pub fn new(stagger: u32) -> Self {
        let (watches, known, free_places) = Default::default();
        Self {
            requested: View::default(),
            party: None,
            has_postponed: false,
            watches,
            known,
            free_places,
            next_survey: None,
            stagger,
            in_view: 0,
        }
    }

    /// Makes the next snapshot survey the view again. Call when the viewer has teleported, or what it may see has changed.
    pub fn look_again(&mut self) {
        self.next_survey = None;
        for watch in &mut self.watches {
            watch.recheck_description();
        }
    }

    /// Brings the memory that the next snapshot will scan into the CPU cache. The result is meaningless.
    pub fn prefetch(&self) -> u32 {
        self.watches.iter().step_by(64 / size_of::<Watch>()).fold(0, |sum, watch| sum ^ watch.track.0)
    }

    /// Returns the records of one snapshot, for someone with this id at this spot.
    pub fn write<'a>(&mut self, id: EntityId, spot: Vec2, frame: &Frame, scratch: &'a mut Scratch) -> &'a [u8] {
        let Frame { tick, limits, .. } = *frame;
        let camera = Vec2::from(self.requested.camera.map(f32::from)).clamp_length_max(MOST_CAMERA_OFFSET);
        let viewpoint = Viewpoint {
            observer: Observer { id, party: self.party },
            centre: spot + camera,
            distance: f32::from(self.requested.distance).max(LEAST_VIEW_DISTANCE).min(limits.view_distance),
        };
        if self.next_survey.is_none_or(|due| tick.since(due) >= 0) {
            let period = frame.ticks(SURVEY_SECONDS);
            let early = if self.next_survey.is_none() { (self.stagger % period as u32) as i32 } else { 0 };
            self.next_survey = Some(tick.plus(period - early));
            self.survey(viewpoint, frame, &mut scratch.marks);
        }
        let budget =
            limits.bandwidth as usize * usize::from(frame.pace.ticks_per_snapshot) / usize::from(frame.tick_rate);
        scratch.records.clear();
        self.write_records(viewpoint, frame, budget, &mut scratch.drafts, &mut scratch.records);
        &scratch.records
    }
}
