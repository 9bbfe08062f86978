//! The part of a map's snapshots that one worker makes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use holm_engine::{Encoder, Frame, SharedSurveys, SnapshotPlans};
use holm_net::{LinkId, WorkerHandle};
use parking_lot::Mutex;

/// What the workers count for one instance.
#[derive(Default)]
pub(super) struct Counts {
    pub(super) sent_bytes: AtomicU64,
    pub(super) entities_in_view: AtomicU64,
}

pub(super) struct WorkerShare {
    /// The snapshots that have been planned in this tick, and the link for each.
    pub(super) plans: SnapshotPlans,
    pub(super) links: Vec<LinkId>,
    worker: Arc<WorkerHandle>,
    shared: Arc<Shared>,
}

struct Shared {
    /// Only the worker ever takes this lock.
    encoder: Mutex<Encoder>,
    has_panicked: AtomicBool,
    counts: Arc<Counts>,
}

impl WorkerShare {
    pub(super) fn new(worker: Arc<WorkerHandle>, surveys: SharedSurveys, counts: Arc<Counts>) -> Self {
        let shared = Shared { encoder: Encoder::new(surveys).into(), has_panicked: false.into(), counts };
        Self { plans: SnapshotPlans::default(), links: Vec::new(), worker, shared: shared.into() }
    }

    /// After a panic, the encoder may not know what its clients have been told, so it encodes no more.
    pub(super) fn has_panicked(&self) -> bool {
        self.shared.has_panicked.load(Relaxed)
    }

    /// Has the worker encode and send what has been planned, if anything has.
    pub(super) fn submit(&mut self, frame: &Arc<Frame>, next_tick: Instant) {
        if self.links.is_empty() {
            return;
        }
        let (next_plans, next_links) = (self.plans.with_same_capacity(), Vec::with_capacity(self.links.len()));
        let (plans, links) =
            (std::mem::replace(&mut self.plans, next_plans), std::mem::replace(&mut self.links, next_links));
        let (frame, shared) = (Arc::clone(frame), Arc::clone(&self.shared));
        self.worker.submit(move |sockets| {
            sockets.expect_tick(next_tick);
            let encode = || {
                let mut bytes = 0;
                let send = |index: usize, snapshot: &[u8]| bytes += sockets.send(links[index], snapshot);
                let in_view = shared.encoder.lock().encode(&frame, &plans, send);
                shared.counts.sent_bytes.fetch_add(bytes as u64, Relaxed);
                shared.counts.entities_in_view.fetch_add(in_view as u64, Relaxed);
            };
            if !shared.has_panicked.load(Relaxed) && catch_unwind(AssertUnwindSafe(encode)).is_err() {
                shared.has_panicked.store(true, Relaxed);
            }
        });
    }
}
