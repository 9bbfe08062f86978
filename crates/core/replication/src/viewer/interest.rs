//! Which entities a viewer watches, and at what range.

use holm_protocol::Range;

use super::{Known, Viewer, Viewpoint, Watch};
use crate::Frame;
use crate::track::{Stamp, TrackId};

/// The distances at which an approaching entity enters the near range and the middle range.
const RANGE_METRES: [f32; 2] = [36.0, 70.0];
/// Something that recedes keeps its range for this much further.
const RANGE_HYSTERESIS: f32 = 4.0;

/// A set of slots that is cleared by raising a generation number.
#[derive(Default)]
pub(super) struct Marks {
    by_slot: Vec<u32>,
    current: u32,
}

impl Marks {
    fn clear(&mut self, slots: usize) {
        self.current = self.current.wrapping_add(1);
        if self.current == 0 {
            self.by_slot.clear();
            self.current = 1;
        }
        self.by_slot.resize(slots, 0);
    }
}

impl Viewer {
    /// Updates ranges, and finds what has come into view. What has left is found when the records are written.
    pub(super) fn survey(&mut self, viewpoint: Viewpoint, frame: &Frame, marks: &mut Marks) {
        marks.clear(frame.spots.len());
        let sight = viewpoint.distance * viewpoint.distance;
        self.in_view = 0;

        for watch in self.watches.iter_mut().filter(|watch| watch.track != Watch::VACANT) {
            let slot = watch.track.slot();
            marks.by_slot[slot as usize] = marks.current;
            let spot = frame.spots[slot as usize];
            let squared = spot.distance_squared(viewpoint.centre);
            self.in_view += usize::from(squared <= sight);
            let track = TrackId::new(slot, range_at(squared, watch.track.range()));
            if viewpoint.has_lost(spot) {
                watch.recheck_description();
            } else if track != watch.track {
                *watch = Watch { track, stamp: Stamp { description: watch.stamp.description, ..unseen(frame, track) } };
            }
        }

        for slot in frame.grid.around(viewpoint.centre, viewpoint.distance) {
            let squared = frame.spots[slot as usize].distance_squared(viewpoint.centre);
            if (marks.by_slot[slot as usize] != marks.current) & (squared <= sight)
                && let Some(entity) = frame.description(slot)
                && entity.visibility.is_visible_to(viewpoint.observer)
            {
                let track = TrackId::new(slot, range_at(squared, Range::Far));
                self.add(
                    Watch { track, stamp: unseen(frame, track) },
                    Known { id: entity.id, versions: None, waited: 0 },
                );
                self.in_view += 1;
            }
        }
    }

    fn add(&mut self, watch: Watch, known: Known) {
        if let Some(place) = self.free_places.pop() {
            (self.watches[place as usize], self.known[place as usize]) = (watch, known);
        } else {
            self.watches.push(watch);
            self.known.push(known);
        }
    }
}

/// Returns a stamp so far behind the track's that the viewer is sent an absolute key and not a delta.
fn unseen(frame: &Frame, track: TrackId) -> Stamp {
    let Stamp { key, description } = frame.stamps[track.0 as usize];
    Stamp { key: key.wrapping_sub(2), description: description.wrapping_sub(1) }
}

#[inline]
pub fn range_at(distance_squared: f32, before: Range) -> Range {
    let is_beyond = |boundary: usize| {
        let metres = RANGE_METRES[boundary] + if before as usize <= boundary { RANGE_HYSTERESIS } else { 0.0 };
        usize::from(distance_squared > metres * metres)
    };
    Range::ALL[is_beyond(0) + is_beyond(1)]
}
