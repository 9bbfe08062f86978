//! Does what the map's script asks for, and starts it afresh.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use holm_engine::Shown;
use holm_script::{Output, Room, Setting};
use serde_json::json;

use super::Host;
use crate::directory::Instance;
use crate::documents::{WORLD_KEY, map_key};
use crate::edition::Edition;
use crate::governor::Governor;
use crate::lock;
use crate::replay::Take;
use crate::shared::Shared;

/// A script that fills its memory again sooner than this is left as it is.
const RESTART_AFTER: Duration = Duration::from_secs(60);

pub(super) fn open_room(shared: &Shared, edition: &Edition, instance: &Instance, now: Instant) -> (Room, Option<Take>) {
    let map = edition.map(&instance.map);
    let [world, own] = [WORLD_KEY.into(), map_key(&map.id)].map(|key| shared.document(key));
    let setting = Setting {
        seed: shared.settings.seed ^ instance.number.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        date_ms: shared.date_ms(now),
        world: world.document,
        map: own.document,
        clock: Some(holm_world::real_seconds),
    };
    let mut room = Room::new(map.def.clone(), map.script.as_ref(), &setting);
    room.map().await_save(None, world.serial.max(own.serial));
    let take = shared.settings.recorder.as_ref().map(|recorder| recorder.begin(&map.id, setting, &mut room));
    (room, take)
}

impl Host {
    pub(super) fn obey(&mut self, now: Instant) {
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
                    self.reload(now);
                    return self.keep_data(now);
                }
                _ => {}
            }
        }
    }

    /// Makes the map anew from the newest edition, with everyone where they were.
    pub(super) fn reload(&mut self, now: Instant) {
        let seated: Vec<_> =
            (0..self.seats.span()).filter_map(|it| Some((it, self.seats.get(it)?.state.avatar))).collect();
        let places: Vec<_> = seated.into_iter().map(|(index, avatar)| (index, self.whereabouts(avatar))).collect();
        places.iter().for_each(|(index, _)| self.disembody(*index, now));
        self.record();
        self.reopen(now);
        for (index, at) in places {
            self.attend(index, now, |host, index, now| host.embody(index, at, true, now));
        }
    }

    /// A fresh room, in which no seat has an avatar yet.
    pub(super) fn reopen(&mut self, now: Instant) {
        self.postponed.clear();
        self.forget_proposals();
        self.edition = self.shared.edition();
        self.instance.is_locked.store(false, Relaxed);
        (self.room, self.take) = open_room(&self.shared, &self.edition, &self.instance, now);
        self.governor = Governor::of(&self.map().def.level);
        // Handles start again, so an old one could be taken for somebody else's new one.
        self.seats_by_avatar.clear();
        (0..self.seats.span())
            .for_each(|index| self.seats.get(index).into_iter().for_each(|it| it.state.avatar = super::NOBODY));
    }

    pub(super) fn see_to(&mut self, output: Output, now: Instant) {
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
            _ => self.postponed.push(output),
        }
    }
}
