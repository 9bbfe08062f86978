//! Tracks what one client has been told, and decides what to tell it next.
//!
//! A viewer remembers which entities its client knows, and the serial of the last frame that it was told of. A snapshot is
//! whatever has changed among those since, so one that is skipped needs no repair. Changes are found 64 entities at a time,
//! so the cost follows the records that are sent.

mod candidates;
mod known;
mod records;

use glam::Vec2;
use holm_protocol::{Tick, View};

use self::candidates::Candidate;
use self::known::KnownSet;
use crate::changes::{Changes, Serial};
use crate::survey::{HYSTERESIS, MOST_CAMERA_OFFSET, SURVEY_SECONDS, Surveyor};
use crate::{Frame, Observer, PartyId, SharedSurveys};

const LEAST_VIEW_DISTANCE: f32 = 10.0;

/// Who wants a snapshot, and from where.
#[derive(Clone, Copy)]
pub struct ViewRequest {
    pub observer: Observer,
    /// The X and Z of their avatar.
    pub spot: Vec2,
    pub view: View,
    /// Whether the view must be surveyed afresh, as after a teleport or a change in what they may see.
    pub must_look_again: bool,
}

pub struct Viewer {
    known: KnownSet,
    /// The client knows every entity as it was in the frame with this serial, but for those that are postponed.
    serial: Serial,
    /// What the budget has left for later, in the order of the slots.
    postponed: Vec<Candidate>,
    party: Option<PartyId>,
    /// The serial of the first frame in which the viewer had that party.
    party_changed: Serial,
    next_survey: Option<Tick>,
    stagger: u32,
    in_view: u32,
}

/// Where a viewer looks from, for one snapshot.
#[derive(Clone, Copy)]
struct Viewpoint {
    observer: Observer,
    centre: Vec2,
    distance: f32,
}

/// Memory that the viewers of one map can share, if they are on one thread.
pub struct Scratch {
    surveyor: Surveyor,
    /// The changes between two frames, which most viewers of a tick have in common, and the serials of those frames.
    changes: (Vec<Changes>, Option<[Serial; 2]>),
    candidates: Vec<Candidate>,
    newcomers: Vec<(u32, Candidate)>,
    drafts: records::Drafts,
    records: Vec<u8>,
}

impl Viewpoint {
    #[inline]
    fn has_lost(&self, frame: &Frame, slot: u32) -> bool {
        let limit = (self.distance + HYSTERESIS) * (self.distance + HYSTERESIS);
        frame.spot(slot).distance_squared(self.centre) > limit && frame.distance_squared(slot, self.centre) > limit
    }
}

impl Scratch {
    pub fn new(surveys: SharedSurveys) -> Self {
        let (changes, candidates, newcomers, drafts, records) = Default::default();
        Self { surveyor: Surveyor::new(surveys), changes, candidates, newcomers, drafts, records }
    }
}

impl Viewer {
    /// `stagger` is any number that differs between viewers. It spreads their surveys over the snapshots.
    pub fn new(stagger: u32) -> Self {
        let (known, postponed) = Default::default();
        Self { known, serial: 0, postponed, party: None, party_changed: 0, next_survey: None, stagger, in_view: 0 }
    }

    /// How many entities were within the view distance at the last survey.
    pub fn in_view(&self) -> usize {
        self.in_view as usize
    }

    /// Brings the memory that the next snapshot will scan into the CPU cache. The result is meaningless.
    pub(crate) fn prefetch(&self) -> u32 {
        self.known.0.iter().step_by(2).fold(0, |sum, block| sum ^ block.word)
    }

    /// Returns the records of one snapshot. The frame must be a frozen one, and newer than the last.
    pub fn write<'a>(&mut self, request: &ViewRequest, frame: &Frame, scratch: &'a mut Scratch) -> &'a [u8] {
        let Scratch { surveyor, changes: (changes, span), candidates, newcomers, drafts, records } = scratch;
        let camera = Vec2::from(request.view.camera.map(f32::from)).clamp_length_max(MOST_CAMERA_OFFSET);
        let distance = f32::from(request.view.distance).max(LEAST_VIEW_DISTANCE).min(frame.limits.view_distance);
        let viewpoint = Viewpoint { observer: request.observer, centre: request.spot + camera, distance };
        if std::mem::replace(&mut self.party, request.observer.party) != self.party {
            self.party_changed = frame.serial;
        }
        if span.replace([self.serial, frame.serial]) != *span {
            frame.log.between(self.serial, frame.serial, changes);
        }

        candidates.clear();
        self.list_changed(changes, candidates);
        let changed = candidates.len();
        if self.survey_if_due(request.must_look_again, viewpoint, frame, surveyor) {
            self.list_surveyed(viewpoint, frame, surveyor.bands(), candidates, newcomers);
        }
        candidates.append(&mut self.postponed);
        if candidates.len() > changed {
            candidates::merge(candidates);
        }

        records.clear();
        self.write_records(viewpoint, frame, candidates, frame.budget(), drafts, records);
        if self.postponed.is_empty() {
            self.postponed.shrink_to_fit();
        }
        self.serial = frame.serial;
        records
    }

    /// Returns whether there has been a survey.
    fn survey_if_due(&mut self, is_forced: bool, viewpoint: Viewpoint, frame: &Frame, surveyor: &mut Surveyor) -> bool {
        let Viewpoint { centre, distance, .. } = viewpoint;
        self.next_survey = Some(match self.next_survey.filter(|_| !is_forced) {
            Some(due) if frame.tick.since(due) < 0 => return false,
            Some(_) => surveyor.survey(frame, centre, distance),
            None => {
                let early = self.stagger % frame.ticks(SURVEY_SECONDS) as u32;
                surveyor.survey_alone(frame, centre, distance).plus(-(early as i32))
            }
        });
        true
    }
}
