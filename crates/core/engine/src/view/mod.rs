//! What one client has been told, and what to tell it next.
//!
//! A viewer remembers a stamp for each entity in view. A snapshot is the entities whose stamps have moved on, so one
//! that is skipped, or cut short by the budget, needs no repair: the difference is still there for the next.

mod interest;
mod news;

use glam::Vec2;
use holm_protocol::{EntityId, Tick, View};

pub(crate) use self::interest::range_at;
use crate::details::{Onlooker, Versions};
use crate::entities::{Entities, Stamp, TrackId};
use crate::{MapDef, PartyId};

/// How far the centre of a view may be from the avatar, in metres.
const MOST_CAMERA_OFFSET: f32 = 24.0;
/// How far beyond the view distance an entity goes before it leaves the view.
const HYSTERESIS: f32 = 4.0;
/// Nothing further than this beyond the view distance from an avatar is in its view.
pub(crate) const MOST_BEYOND_VIEW: f32 = MOST_CAMERA_OFFSET + HYSTERESIS;
const LEAST_VIEW_DISTANCE: f32 = 10.0;
const SURVEY_SECONDS: f32 = 0.25;

pub(crate) struct Viewer {
    pub(crate) wish: View,
    /// A copy of the avatar's, which would be a cache miss away.
    pub(crate) party: Option<PartyId>,
    /// By place in the client's list. Every snapshot scans these, so what it seldom needs is in `told`.
    watches: Vec<Watch>,
    told: Vec<Told>,
    free_places: Vec<u32>,
    /// Whether the last snapshot left news for later.
    has_postponed: bool,
    next_survey: Option<Tick>,
    /// Spreads viewers' surveys over the snapshots.
    stagger: u32,
    /// How many entities were within the view distance at the last survey.
    pub(crate) in_view: usize,
}

#[derive(Clone, Copy)]
struct Watch {
    track: TrackId,
    stamp: Stamp,
}

impl Watch {
    const VACANT: TrackId = TrackId(u32::MAX);

    /// Makes the next snapshot look at the entity's details.
    fn doubt_details(&mut self) {
        self.stamp.details = self.stamp.details.wrapping_sub(1);
    }
}

#[derive(Clone, Copy)]
struct Told {
    id: EntityId,
    /// None until the entity has been introduced.
    versions: Option<Versions>,
    /// For how many snapshots its news has lost out to the budget.
    waited: u16,
}

/// Where a viewer looks from, for one snapshot.
#[derive(Clone, Copy)]
struct Outlook {
    onlooker: Onlooker,
    centre: Vec2,
    distance: f32,
}

impl Outlook {
    fn has_lost(&self, spot: Vec2) -> bool {
        spot.distance_squared(self.centre) > (self.distance + HYSTERESIS) * (self.distance + HYSTERESIS)
    }
}

/// Memory that all viewers share.
#[derive(Default)]
pub(crate) struct Scratch {
    marks: interest::Marks,
    drafts: news::Drafts,
}

impl Viewer {
    pub(crate) fn new(stagger: u32) -> Self {
        let (watches, told, free_places) = Default::default();
        Self {
            wish: View::default(),
            party: None,
            has_postponed: false,
            watches,
            told,
            free_places,
            next_survey: None,
            stagger,
            in_view: 0,
        }
    }

    /// For when the viewer has jumped, or what it may see has changed.
    pub(crate) fn look_again(&mut self) {
        self.next_survey = None;
        for watch in &mut self.watches {
            watch.doubt_details();
        }
    }

    /// A meaningless number, read from each cache line that the next snapshot will scan.
    pub(crate) fn touch(&self) -> u32 {
        self.watches.iter().step_by(64 / size_of::<Watch>()).fold(0, |sum, watch| sum ^ watch.track.0)
    }

    /// Writes the records of one snapshot, for someone with this id at this spot.
    pub(crate) fn write(
        &mut self,
        (id, spot): (EntityId, Vec2),
        tick: Tick,
        def: &MapDef,
        entities: &Entities,
        scratch: &mut Scratch,
        out: &mut Vec<u8>,
    ) {
        let camera = Vec2::from(self.wish.camera.map(f32::from)).clamp_length_max(MOST_CAMERA_OFFSET);
        let outlook = Outlook {
            onlooker: Onlooker { id, party: self.party },
            centre: spot + camera,
            distance: f32::from(self.wish.distance).max(LEAST_VIEW_DISTANCE).min(def.view_distance),
        };
        if self.next_survey.is_none_or(|due| tick.since(due) >= 0) {
            let period = def.level.ticks(SURVEY_SECONDS);
            let early = if self.next_survey.is_none() { (self.stagger % period as u32) as i32 } else { 0 };
            self.next_survey = Some(tick.plus(period - early));
            self.survey(outlook, entities, &mut scratch.marks);
        }
        let budget =
            def.bandwidth as usize * usize::from(entities.timing.ticks_per_snapshot) / usize::from(def.level.tick_rate);
        self.write_news(outlook, entities, budget, &mut scratch.drafts, out);
    }
}
