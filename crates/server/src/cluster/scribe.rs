//! Leases the shared documents that this node's maps want to change, in short rounds, so that every node gets its turns.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use holm_store::Hold;

use super::{Cluster, Member, News};
use crate::directory::Instance;
use crate::host::Mail;
use crate::lock;

const ROUND: Duration = Duration::from_millis(100);
/// A round lasts longer only for a map that has been given its documents and has not ticked since.
const LONGEST_ROUND: Duration = Duration::from_millis(500);
const RETRY_AFTER: Duration = Duration::from_millis(10);
/// Between two rounds. It is long enough for any node that is waiting to try.
const REST: Duration = Duration::from_millis(25);

pub(super) enum Chore {
    Lease(Want),
    Reread(String),
    RereadAll,
    Stop,
}

pub(super) struct Want {
    keys: BTreeSet<String>,
    by: Arc<Instance>,
}

#[derive(Default)]
struct Desk {
    wants: Vec<Want>,
    stale: BTreeSet<String>,
    is_stopping: bool,
}

impl Cluster {
    /// The instance gets [`Mail::Leased`] when this node holds them all.
    pub(crate) fn lease_documents(&self, keys: BTreeSet<String>, by: &Arc<Instance>) {
        self.chores.send(Chore::Lease(Want { keys, by: Arc::clone(by) })).ok();
    }
}

impl Member {
    pub(super) fn write_documents(&self, chores: &Receiver<Chore>) -> io::Result<()> {
        let (shared, mut desk) = (&self.shared, Desk::default());
        while !desk.is_stopping {
            let (mut hold, mut began, mut granted) = (Hold::new(&shared.store), None::<Instant>, Vec::new());
            loop {
                let is_idle = began.is_none() && desk.wants.is_empty() && desk.stale.is_empty();
                self.do_chores(chores, &mut desk, if is_idle { Duration::MAX } else { RETRY_AFTER });
                let age = began.map(|began| began.elapsed()).unwrap_or_default();
                if age < ROUND {
                    granted.extend(self.grant(&mut hold, &mut desk.wants));
                    began = began.or((!hold.keys().is_empty()).then(Instant::now));
                }
                granted.retain(|instance| instance.awaits_documents.load(Relaxed));
                if desk.is_stopping || age > LONGEST_ROUND || (age > ROUND && granted.is_empty()) {
                    break;
                }
            }
            let changed = lock(&shared.documents).end_leases();
            drop(hold);
            let serial = shared.store.issued();
            while shared.store.saved() < serial && !desk.is_stopping {
                self.do_chores(chores, &mut desk, Duration::from_millis(2));
            }
            changed.into_iter().for_each(|key| self.cluster.newsroom.tell(|| News::Saved(key)));
            std::thread::sleep(REST);
        }
        Ok(())
    }

    fn do_chores(&self, chores: &Receiver<Chore>, desk: &mut Desk, patience: Duration) {
        let first = chores.recv_timeout(patience);
        desk.is_stopping |= matches!(first, Err(RecvTimeoutError::Disconnected));
        for chore in first.into_iter().chain(chores.try_iter()) {
            match chore {
                Chore::Lease(want) => desk.wants.push(want),
                Chore::Reread(key) => _ = desk.stale.insert(key),
                Chore::RereadAll => desk.stale.extend(lock(&self.shared.documents).keys()),
                Chore::Stop => desk.is_stopping = true,
            }
        }
        let is_used = |key: &String| self.shared.is_using_document(key);
        desk.stale.retain(|key| is_used(key) && self.shared.reread(key).is_err());
    }

    /// Returns the instances that now have what they wanted.
    fn grant(&self, hold: &mut Hold, wants: &mut Vec<Want>) -> Vec<Arc<Instance>> {
        let shared = &self.shared;
        // Most often nothing is in the way, and then one statement does for all.
        if wants.len() > 1 && hold.claim(wants.iter().flat_map(|want| want.keys.clone())).is_err() {
            return Vec::new();
        }
        let mut lease = |keys: &BTreeSet<String>| {
            let fresh = |key: &String| {
                let is_leased = lock(&shared.documents).is_leased(key);
                is_leased || shared.reread(key).map(|()| lock(&shared.documents).begin_lease(key)).is_ok()
            };
            matches!(hold.claim(keys.clone()), Ok(None)) && keys.iter().all(fresh)
        };
        let granted = wants.extract_if(.., |want| lease(&want.keys));
        granted.map(|want| want.by).inspect(|instance| instance.mail(Mail::Leased)).collect()
    }
}
