//! Makes snapshots from their plans, and remembers what each of its viewers has been told.

use std::hint::black_box;

use holm_protocol::{EntityId, ServerMessage, Snapshot, append};
use rustc_hash::FxHashMap;

use crate::changes::Serial;
use crate::plan::Plan;
use crate::{Frame, Scratch, SharedSurveys, SnapshotPlans, Viewer};

/// The viewers of players who have left are forgotten once in this many frames.
const FRAMES_PER_SWEEP: u64 = 256;
const PREFETCHED_PLANS: usize = 16;
/// With this many snapshots to make, their surveys will read much of the grid.
const MANY_PLANS: usize = 100;

/// A map may have several, on different threads. From a player's arrival on, all their plans must go to the same one, in order.
pub struct Encoder {
    /// By the slot of the player's avatar.
    viewers: FxHashMap<u32, (EntityId, Viewer)>,
    scratch: Scratch,
    bytes: Vec<u8>,
    last_sweep: Serial,
}

impl Encoder {
    /// The encoders of one map share their `surveys`.
    pub fn new(surveys: SharedSurveys) -> Self {
        Self { viewers: FxHashMap::default(), scratch: Scratch::new(surveys), bytes: Vec::new(), last_sweep: 0 }
    }

    /// Gives `send` each plan's index and bytes. Returns the sum of the entities that those players have in view.
    pub fn encode(&mut self, frame: &Frame, plans: &SnapshotPlans, mut send: impl FnMut(usize, &[u8])) -> usize {
        let mut in_view = 0;
        if plans.list.len() >= MANY_PLANS {
            black_box(frame.grid.prefetch());
        }
        for (index, (plan, [head, tail])) in plans.iter().enumerate() {
            if index.is_multiple_of(PREFETCHED_PLANS) {
                self.prefetch(&plans.list[index..]);
            }
            if plan.is_arrival {
                self.viewers.remove(&plan.slot);
            }
            let newcomer = || (plan.request.observer.id, Viewer::new(plan.slot));
            let (_, viewer) = self.viewers.entry(plan.slot).or_insert_with(newcomer);
            let snapshot = Snapshot {
                sequence: plan.sequence,
                tick: frame.tick,
                receipt: plan.receipt,
                own: plan.own.as_deref().copied(),
                records: viewer.write(&plan.request, frame, &mut self.scratch),
            };
            self.bytes.clear();
            self.bytes.extend_from_slice(head);
            append(&mut self.bytes, &ServerMessage::Snapshot(snapshot));
            self.bytes.extend_from_slice(tail);
            in_view += viewer.in_view();
            send(index, &self.bytes);
        }
        if frame.serial - self.last_sweep >= FRAMES_PER_SWEEP {
            self.last_sweep = frame.serial;
            self.viewers.retain(|slot, (id, _)| frame.description(*slot).is_some_and(|avatar| avatar.id == *id));
        }
        in_view
    }

    /// Reads the next few viewers only to have them in cache. The misses overlap here, where in the snapshots they would come
    /// one by one.
    fn prefetch(&self, plans: &[Plan]) {
        let mut viewers = [None; PREFETCHED_PLANS];
        for (viewer, plan) in viewers.iter_mut().zip(plans) {
            *viewer = self.viewers.get(&plan.slot);
        }
        black_box(viewers.iter().flatten().fold(0, |sum, (_, viewer)| sum ^ viewer.prefetch()));
    }
}
