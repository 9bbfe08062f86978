//! Does what the map's script asks for, and starts it afresh.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use holm_engine::Shown;
use holm_script::{Output, Room, Setting};
use serde_json::json;

use super::{Host, LAST_PATIENCE};
use crate::directory::Instance;
use crate::documents::Session;
use crate::edition::WorldVersion;
use crate::governor::Governor;
use crate::lock;
use crate::replay::RecordedRun;
use crate::shared::Shared;
use crate::transfer::SpawnPoint;

/// A script that fills its memory again sooner than this is left as it is.
const RESTART_AFTER: Duration = Duration::from_secs(60);
const WARN_OF_BACKLOG_EVERY: Duration = Duration::from_secs(10);

pub(super) type Opened = (Room, Session, Option<RecordedRun>);

pub(super) fn open_room(shared: &Shared, edition: &WorldVersion, instance: &Instance, now: Instant) -> Opened {
    let map = edition.map(&instance.map);
    let (documents, [world, own]) = Session::open(&shared.documents, &map.id);
    let setting = Setting {
        seed: shared.settings.seed ^ instance.number.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        date_ms: shared.date_ms(now),
        world: world.document,
        map: own.document,
        clocks: Some(holm_world::CLOCKS),
        handler_steps: shared.settings.handler_steps,
    };
    let mut room = Room::new(map.def.clone(), map.script.as_ref(), &setting);
    room.map().await_save(None, world.serial.max(own.serial));
    let take = shared.settings.recorder.as_ref().map(|recorder| recorder.begin(&map.id, &setting, &mut room));
    (room, documents, take)
}

impl Host {
    pub(super) fn execute(&mut self, now: Instant) {
        self.keep_data(now);
        for output in std::mem::take(&mut self.postponed) {
            match output {
                Output::Travel(player, portal) => {
                    let seat = self.seat_of(player);
                    seat.into_iter().for_each(|index| {
                        self.attend(index, now, |host, _, _| host.travel(index, portal.clone(), now))
                    });
                }
                Output::Exhausted if self.last_restart.is_none_or(|last| now - last > RESTART_AFTER) => {
                    tracing::warn!("starting the map again, since its script has filled its memory");
                    self.last_restart = Some(now);
                    return self.begin_reload(now);
                }
                _ => {}
            }
        }
    }

    /// Takes everyone out of the room, so that the map can be made anew from the newest edition.
    pub(super) fn begin_reload(&mut self, now: Instant) {
        self.reloading_since.get_or_insert(now);
        let seated: Vec<_> =
            (0..self.seats.span()).filter_map(|it| Some((it, self.seats.get(it)?.state.avatar))).collect();
        let places: Vec<_> = seated.into_iter().map(|(index, avatar)| (index, self.whereabouts(avatar))).collect();
        for (index, at) in places {
            self.remove_avatar(index, now);
            self.await_pending_spawn(index, at.map_or(SpawnPoint::Start, SpawnPoint::At));
        }
    }

    /// The old script's last transactions are decided first. Everyone then comes back where they were.
    pub(super) fn finish_reload(&mut self, now: Instant) {
        let is_working = self.room.has_pending() || self.documents.queries > 0;
        if self.reloading_since.is_some_and(|since| !is_working || now - since > LAST_PATIENCE) {
            self.record();
            self.reopen(now);
        }
    }

    /// A fresh room, in which no seat has an avatar yet.
    pub(super) fn reopen(&mut self, now: Instant) {
        self.postponed.clear();
        self.reloading_since = None;
        self.edition = self.shared.edition();
        self.instance.is_locked.store(false, Relaxed);
        (self.room, self.documents, self.take) = open_room(&self.shared, &self.edition, &self.instance, now);
        self.governor = Governor::of(&self.map().def.level);
        // Handles start again, so an old one could be taken for somebody else's new one.
        self.seats_by_avatar.clear();
        (0..self.seats.span())
            .for_each(|index| self.seats.get(index).into_iter().for_each(|it| it.state.avatar = super::NOBODY));
    }

    pub(super) fn apply(&mut self, output: Output, now: Instant) {
        match output {
            Output::Lock(is_locked) => self.instance.is_locked.store(is_locked, Relaxed),
            Output::Log(line) => lock(&self.shared.reports).log(line, now),
            Output::Failure(failure) => {
                self.metrics.script_failures += 1;
                if lock(&self.shared.reports).fail(&self.instance.map, &failure, now) && self.shared.settings.is_dev {
                    let cue = json!({ "type": "failure", "text": failure.to_string() });
                    self.room.map().show_at_once(None, &Shown::new("", cue.to_string()));
                }
            }
            Output::Behind { dropped } => {
                self.dropped_events += dropped;
                if self.last_backlog_warning.is_none_or(|last| now - last > WARN_OF_BACKLOG_EVERY) {
                    self.last_backlog_warning = Some(now);
                    let dropped = std::mem::take(&mut self.dropped_events);
                    tracing::warn!(
                        dropped,
                        "the script has used up a tick's budget, so its other handlers wait their turn"
                    );
                }
            }
            Output::Conflict => {
                tracing::warn!("a handler is undone, since saved data that it used was changed elsewhere")
            }
            _ => self.postponed.push(output),
        }
    }
}
