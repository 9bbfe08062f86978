//! A map that panics starts again from what is saved, and keeps its players' connections.

use std::io;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use holm_protocol::Goodbye;
use holm_script::{Room, Setting};

use super::script::{Opened, open_room};
use super::{Host, InstanceMessage};
use crate::directory::Instance;
use crate::documents::Session;
use crate::edition::WorldVersion;
use crate::shared::Shared;
use crate::transfer::SpawnPoint;

/// With this many in [`CRASH_MEMORY`], starting again is no use, and the instance is closed.
const MOST_CRASHES: usize = 4;
const CRASH_MEMORY: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Crashes(Vec<Instant>);

impl Crashes {
    /// A wreck turns everyone away, and closes once nobody is on the way to it.
    pub(super) fn has_given_up(&self) -> bool {
        self.0.len() >= MOST_CRASHES
    }
}

pub(super) fn open_first_room(
    shared: &Shared,
    edition: &WorldVersion,
    instance: &Instance,
    now: Instant,
) -> (Opened, Crashes) {
    match catch_unwind(AssertUnwindSafe(|| open_room(shared, edition, instance, now))) {
        Ok(opened) => (opened, Crashes::default()),
        Err(_) => {
            let (documents, _) = Session::open(&shared.documents, &instance.map);
            ((bare_room(edition, instance), documents, None), Crashes(vec![now; MOST_CRASHES]))
        }
    }
}

fn bare_room(edition: &WorldVersion, instance: &Instance) -> Room {
    Room::new(edition.map(&instance.map).def.clone(), None, &Setting::default())
}

impl Host {
    pub(crate) fn turn(
        &mut self,
        mail: impl Iterator<Item = InstanceMessage>,
        now: Instant,
    ) -> io::Result<ControlFlow<(), Option<Instant>>> {
        let Ok(turned) = catch_unwind(AssertUnwindSafe(|| self.try_turn(mail, now))) else {
            self.recover(now);
            return Ok(ControlFlow::Continue(None));
        };
        if !matches!(turned, Ok(ControlFlow::Continue(_))) {
            self.record();
        }
        turned
    }

    fn recover(&mut self, now: Instant) {
        self.crashes.0.retain(|then| now - *then < CRASH_MEMORY);
        loop {
            self.metrics.crashes += 1;
            self.crashes.0.push(now);
            self.clear_up();
            if self.crashes.has_given_up() {
                return self.give_up();
            }
            tracing::error!(map = self.instance.map, "the map crashed, and starts again from what is saved");
            if catch_unwind(AssertUnwindSafe(|| self.restart(now))).is_ok() {
                return;
            }
        }
    }

    /// Leaves nothing of the tick that was cut short.
    fn clear_up(&mut self) {
        let mut broken = std::mem::replace(&mut self.room, bare_room(&self.edition, &self.instance));
        let take = self.take.take();
        (self.documents, _) = Session::open(&self.shared.documents, &self.instance.map);
        // Its journal ends with whatever made it crash, so a replay shows that.
        catch_unwind(AssertUnwindSafe(move || take.into_iter().for_each(|take| take.save_unchecked(&mut broken)))).ok();
        self.outbox.send(|index, wire| _ = self.seats.get(index).map(|seat| seat.connection.link.write(wire)));
        self.inputs.clear();
        self.seats.wake_all();
    }

    fn restart(&mut self, now: Instant) {
        self.reopen(now);
        for index in 0..self.seats.span() {
            let Some(seat) = self.seats.get(index) else { continue };
            seat.connection.notify("This map has crashed, and has started again from its save.");
            let is_kept = !seat.state.kept.map.is_empty();
            seat.connection.health = if is_kept { seat.state.kept.health } else { seat.connection.health };
            let spawn_point = if is_kept { SpawnPoint::back_at(&seat.state.kept) } else { SpawnPoint::Start };
            self.await_pending_spawn(index, spawn_point);
        }
        self.retry_awaiting_data(now);
    }

    fn give_up(&mut self) {
        tracing::error!(map = self.instance.map, "the map keeps crashing, so this instance is closed");
        self.reloading_since = None;
        self.seats_by_person.clear();
        for index in 0..self.seats.span() {
            self.seats.remove(index).into_iter().for_each(|(it, _)| it.end(Some(Goodbye::Crashed), &self.shared));
        }
        self.instance.mail(InstanceMessage::Vacated);
    }
}
