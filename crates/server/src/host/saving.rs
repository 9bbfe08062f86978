//! Saves what the script has changed in one transaction, so that a crash cannot leave half of a trade.
//!
//! In a cluster a change to a shared document waits for its lease, and all that is changed meanwhile waits with it.

use std::collections::{BTreeSet, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use holm_script::{Answer, Document, Output};
use holm_store::{Batch, PLAYER_DATA, Serial};

use super::{Host, Mail};
use crate::directory::PersonId;
use crate::documents::{Judgement, Kept};
use crate::lock;

/// An answer may lead to another proposal. After this many rounds, the next waits for the next tick.
const MOST_ROUNDS: usize = 8;
/// How long a map that is stopping waits for leases.
const LAST_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Unsaved {
    batch: Batch,
    /// Whose data is in it.
    changed: BTreeSet<PersonId>,
    proposals: Vec<Document>,
    /// A change that waits has no serial number yet, so what tells of it awaits a stand-in. This one's is still waiting.
    stand_in: Option<Serial>,
    /// Earlier stand-ins, each with the write that it turned out to stand for.
    written: VecDeque<(Serial, Serial)>,
}

impl Unsaved {
    pub(super) fn is_waiting(&self) -> bool {
        self.stand_in.is_some()
    }

    /// Up to which all may be shown.
    pub(super) fn safe_serial(&mut self, saved: Serial) -> Serial {
        while self.written.pop_front_if(|(_, write)| *write <= saved).is_some() {}
        let first = self.written.front().map(|(stand_in, _)| *stand_in).or(self.stand_in);
        first.map_or(saved, |stand_in| saved.min(stand_in - 1))
    }
}

impl Host {
    /// Sees to everything but what would move a player, which waits for [`Host::obey`].
    pub(super) fn keep_data(&mut self, now: Instant) {
        for _ in 0..MOST_ROUNDS {
            self.room.take_outputs().into_iter().for_each(|output| self.gather(output, now));
            let Unsaved { batch, proposals, stand_in, .. } = &mut self.unsaved;
            if batch.is_empty() && proposals.is_empty() && stand_in.is_none() {
                return;
            }
            let judgement = lock(&self.shared.documents).propose(&self.shared.store, batch, proposals);
            match judgement {
                Judgement::Accepted(serial, accepted) => {
                    self.note_write(serial);
                    self.unsaved.written.extend(self.unsaved.stand_in.take().map(|stand_in| (stand_in, serial)));
                    for kept in accepted {
                        self.shared.spread(&kept, Some(self.instance.number));
                        self.settle(&kept, Answer::Accepted);
                    }
                }
                Judgement::Stale(newest) => newest.iter().for_each(|kept| self.settle(kept, Answer::Refused)),
                Judgement::Unleased => return self.ask_for_leases(),
            }
        }
        self.hold_back();
    }

    pub(super) fn settle(&mut self, kept: &Kept, answer: Answer) {
        self.room.map().await_save(None, kept.serial);
        self.room.settle(&kept.document, answer);
    }

    pub(super) fn use_leases(&mut self, now: Instant) {
        self.instance.awaits_documents.store(false, Relaxed);
        self.keep_data(now);
        // It may have stayed open only for this.
        self.seats.is_empty().then(|| self.instance.mail(Mail::Vacated));
    }

    /// For when a player leaves, whose data must be written before anybody else can change it.
    pub(super) fn save_players_now(&mut self) {
        if !self.unsaved.batch.is_empty() {
            let serial = self.shared.store.write(std::mem::take(&mut self.unsaved.batch));
            self.note_write(serial);
        }
    }

    /// For when the script that made them is gone.
    pub(super) fn forget_proposals(&mut self) {
        self.save_players_now();
        self.unsaved = Unsaved::default();
    }

    pub(super) fn save_at_last(&mut self, now: Instant) {
        let began = Instant::now();
        while self.unsaved.is_waiting() && began.elapsed() < LAST_PATIENCE {
            std::thread::sleep(Duration::from_millis(5));
            self.keep_data(now);
        }
    }

    fn gather(&mut self, output: Output, now: Instant) {
        match output {
            Output::PlayerData(player, json) => {
                let seat = self.seat_of(player).and_then(|index| self.seats.get(index));
                if let Some(connection) = seat.map(|seat| &mut seat.connection).filter(|it| it.data != json) {
                    self.unsaved.batch.put_text(PLAYER_DATA, connection.person, json.clone());
                    self.unsaved.changed.insert(connection.person);
                    connection.data = json;
                }
            }
            Output::Propose(proposal) => self.unsaved.proposals.push(proposal),
            other => self.see_to(other, now),
        }
    }

    fn note_write(&mut self, serial: Serial) {
        for person in std::mem::take(&mut self.unsaved.changed) {
            let Some(seat) = self.seats_by_person.get(&person).and_then(|index| self.seats.get(*index)) else {
                continue;
            };
            seat.connection.data_serial = serial;
            self.room.map().await_save(Some(seat.state.avatar), serial);
        }
    }

    fn ask_for_leases(&mut self) {
        self.hold_back();
        if let Some(cluster) =
            self.shared.cluster.as_ref().filter(|_| !self.instance.awaits_documents.swap(true, Relaxed))
        {
            cluster.lease_documents(self.unsaved.proposals.iter().map(|it| it.key.clone()).collect(), &self.instance);
        }
    }

    fn hold_back(&mut self) {
        let stand_in = *self.unsaved.stand_in.get_or_insert_with(|| self.shared.store.flush());
        self.room.map().await_save(None, stand_in);
    }
}
