//! Which entities a viewer watches, and at what range.

use holm_protocol::Range;

use super::{Outlook, Told, Viewer, Watch};
use crate::entities::{Entities, Stamp, TrackId};

/// The distances at which something that approaches becomes near, and middle.
const RANGE_METRES: [f32; 2] = [36.0, 70.0];
/// Something that recedes keeps its range for this much further.
const RANGE_HYSTERESIS: f32 = 4.0;

/// A set of slots that is emptied by raising a number.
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
    /// Updates ranges, and finds what has come into view. What has left is found when the news is written.
    pub(super) fn survey(&mut self, outlook: Outlook, entities: &Entities, marks: &mut Marks) {
        marks.clear(entities.spots.len());
        let sight = outlook.distance * outlook.distance;
        self.in_view = 0;

        for watch in self.watches.iter_mut().filter(|watch| watch.track != Watch::VACANT) {
            let slot = watch.track.slot();
            marks.by_slot[slot as usize] = marks.current;
            let spot = entities.spots[slot as usize];
            let squared = spot.distance_squared(outlook.centre);
            self.in_view += usize::from(squared <= sight);
            let track = TrackId::new(slot, range_at(squared, watch.track.range()));
            if outlook.has_lost(spot) {
                watch.doubt_details();
            } else if track != watch.track {
                *watch = Watch { track, stamp: Stamp { details: watch.stamp.details, ..unseen(entities, track) } };
            }
        }

        for slot in entities.everyone.around(outlook.centre, outlook.distance) {
            let squared = entities.spots[slot as usize].distance_squared(outlook.centre);
            if (marks.by_slot[slot as usize] != marks.current) & (squared <= sight)
                && let Some(entity) = entities.in_slot(slot)
                && entity.details.is_visible_to(outlook.onlooker)
            {
                let track = TrackId::new(slot, range_at(squared, Range::Far));
                self.add(
                    Watch { track, stamp: unseen(entities, track) },
                    Told { id: entity.id, versions: None, waited: 0 },
                );
                self.in_view += 1;
            }
        }
    }

    fn add(&mut self, watch: Watch, told: Told) {
        if let Some(place) = self.free_places.pop() {
            (self.watches[place as usize], self.told[place as usize]) = (watch, told);
        } else {
            self.watches.push(watch);
            self.told.push(told);
        }
    }
}

/// A stamp too far behind for a delta.
fn unseen(entities: &Entities, track: TrackId) -> Stamp {
    let Stamp { key, details } = entities.stamps[track.0 as usize];
    Stamp { key: key.wrapping_sub(2), details: details.wrapping_sub(1) }
}

#[inline]
pub(crate) fn range_at(distance_squared: f32, before: Range) -> Range {
    let is_beyond = |boundary: usize| {
        let metres = RANGE_METRES[boundary] + if before as usize <= boundary { RANGE_HYSTERESIS } else { 0.0 };
        usize::from(distance_squared > metres * metres)
    };
    Range::ALL[is_beyond(0) + is_beyond(1)]
}
