//! Does what the map's script asks for, and starts it afresh.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use holm_engine::Shown;
use holm_script::{Answer, Document, Output, Room, Setting};
use serde_json::json;

use super::{Host, Mail};
use crate::directory::Instance;
use crate::edition::Edition;
use crate::governor::Governor;
use crate::lock;
use crate::shared::{Shared, WORLD_KEY, map_key};

/// An answer may lead to another proposal. After this many rounds, the next waits for the next tick.
const MOST_ROUNDS: usize = 8;
/// A script that fills its memory again sooner than this is left as it is.
const RESTART_AFTER: Duration = Duration::from_secs(60);

pub(super) fn open_room(shared: &Shared, edition: &Edition, instance: &Instance, now: Instant) -> Room {
    let map = edition.map(&instance.map);
    let setting = Setting {
        seed: shared.settings.seed ^ instance.number.wrapping_mul(0x9e37_79b9_7f4a_7c15),
        date_ms: shared.date_ms(now),
        world: shared.document(WORLD_KEY.into()),
        map: shared.document(map_key(&map.id)),
        clock: Some(holm_world::real_seconds),
    };
    Room::new(map.def.clone(), map.script.as_ref(), &setting)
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
                    return self.reload(now);
                }
                _ => {}
            }
        }
    }

    /// Sees to everything but what would move a player, which waits for [`Host::obey`].
    pub(super) fn keep_data(&mut self, now: Instant) {
        for _ in 0..MOST_ROUNDS {
            let outputs = self.room.take_outputs();
            if outputs.is_empty() {
                return;
            }
            outputs.into_iter().for_each(|output| self.see_to(output, now));
        }
    }

    /// Makes the map anew from the newest edition, with everyone where they were.
    pub(super) fn reload(&mut self, now: Instant) {
        let seated: Vec<_> =
            (0..self.seats.span()).filter_map(|it| Some((it, self.seats.get(it)?.state.avatar))).collect();
        let places: Vec<_> = seated.into_iter().map(|(index, avatar)| (index, self.whereabouts(avatar))).collect();
        places.iter().for_each(|(index, _)| self.disembody(*index, now));
        self.postponed.clear();
        self.edition = self.shared.edition();
        self.instance.is_locked.store(false, Relaxed);
        self.room = open_room(&self.shared, &self.edition, &self.instance, now);
        self.governor = Governor::of(&self.map().def.level);
        // Handles start again, so an old one could be taken for somebody else's new one.
        self.seats_by_avatar.clear();
        places
            .iter()
            .for_each(|(index, _)| self.seats.get(*index).into_iter().for_each(|it| it.state.avatar = super::NOBODY));
        for (index, at) in places {
            self.attend(index, now, |host, index, now| host.embody(index, at, true, now));
        }
    }

    fn see_to(&mut self, output: Output, now: Instant) {
        match output {
            Output::PlayerData(player, json) => {
                let seat = self.seat_of(player).and_then(|index| self.seats.get(index));
                seat.into_iter().for_each(|seat| seat.connection.data.clone_from(&json));
            }
            Output::Propose(proposal) => {
                let (newest, answer) = self.shared.propose(proposal);
                if answer == Answer::Accepted {
                    self.spread(&newest);
                }
                self.room.settle(&newest, answer);
            }
            Output::Lock(is_locked) => self.instance.is_locked.store(is_locked, Relaxed),
            Output::Log(line) => lock(&self.shared.reports).log(line, now),
            Output::Failure(failure) => {
                self.metrics.script_failures += 1;
                if lock(&self.shared.reports).fail(&self.instance.map, &failure, now) && self.shared.settings.is_dev {
                    let cue = json!({ "type": "failure", "text": failure.to_string() });
                    self.room.map().show_all(&Shown::new("", cue.to_string()), None);
                }
            }
            Output::Travel(..) | Output::Exhausted => self.postponed.push(output),
        }
    }

    /// Tells the other instances that may hold a copy.
    fn spread(&self, document: &Document) {
        let directory = lock(&self.shared.directory);
        let party = crate::directory::party_of_key(&document.key);
        if party.is_some_and(|party| directory.members(party).next().is_none()) {
            return self.shared.forget_document(&document.key);
        }
        let members = party.into_iter().flat_map(|party| directory.members(party));
        let with_members: Vec<u64> = members.filter_map(|(_, member)| Some(member.instance.as_ref()?.number)).collect();
        directory.mail_all(|other| {
            let holds = document.key == WORLD_KEY
                || with_members.contains(&other.number)
                || document.key == map_key(&other.map);
            (holds && other.number != self.instance.number).then(|| Mail::Document(document.clone()))
        });
    }
}
