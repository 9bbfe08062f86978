//! What a map says to one connection, and does with its answers, from hello to goodbye.

use std::time::{Duration, Instant};

use holm_protocol::{ClientMessage, Goodbye, Hello, Load, ServerMessage, VERSION, encode};

use super::seats::Stage;
use super::{Host, Mail};
use crate::connection::{Connection, Ending, Heard};
use crate::text;

const GREETING_TIMEOUT: Duration = Duration::from_secs(20);
const LOADING_TIMEOUT: Duration = Duration::from_secs(15 * 60);

impl Host {
    pub(super) fn seat(&mut self, connection: Connection, stage: Stage) {
        if let Err(refused) = self.seats.add(connection, stage) {
            refused.end(Some(Goodbye::Full), &self.shared.chat);
        }
    }

    /// Tells a connection to load this map. It has no avatar until it says that it is ready.
    pub(super) fn welcome(&mut self, mut connection: Connection, now: Instant) {
        let map = &self.shared.world.maps[self.index];
        if self.map.player_count() >= map.def.max_players {
            return connection.end(Some(Goodbye::Full), &self.shared.chat);
        }
        let (level_url, scene_url) = (map.level_url.clone(), map.scene_url.clone());
        let load = Load { name: connection.name.clone(), map: map.id.clone(), level_url, scene_url };
        match connection.link.send(encode(&ServerMessage::Load(load)).into()) {
            Ok(()) => self.seat(connection, Stage::Loading { since: now }),
            Err(broken) => connection.end(broken.into(), &self.shared.chat),
        }
    }

    pub(super) fn read(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        while let Some(seat) = self.seats.get(index) {
            let message = match seat.connection.listen(now)? {
                Heard::Message(message) => message,
                Heard::Nothing => break,
                Heard::Paused => {
                    self.seats.read_again(index);
                    break;
                }
            };
            match (message, seat.stage) {
                (ClientMessage::Input(input), Stage::Playing(handle)) => {
                    self.metrics.inputs += 1;
                    self.inputs.push((handle, input));
                }
                (ClientMessage::Chat(text), Stage::Playing(_)) => seat.connection.say(&text, &self.shared.chat, now),
                (ClientMessage::Ready, Stage::Loading { .. }) => {
                    let handle = self.map.join(seat.connection.name.clone()).map_err(|_| Goodbye::Full)?;
                    seat.stage = Stage::Playing(handle);
                    self.seats_by_avatar.resize(self.seats_by_avatar.len().max(handle.index() + 1), 0);
                    self.seats_by_avatar[handle.index()] = index;
                    seat.connection.enter_world(&self.shared.chat);
                    tracing::debug!(name = ?seat.connection.name, "joined");
                }
                (ClientMessage::Hello(hello), Stage::Greeting { .. }) => return self.greet(index, &hello, now),
                _ => return Err(Some(Goodbye::Malformed)),
            }
        }
        Ok(())
    }

    /// Adds a client's snapshot to the outbox. A client that is behind is skipped: its next snapshot
    /// will hold whatever it missed.
    #[inline]
    pub(super) fn compose(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let Stage::Playing(handle) = seat.stage else { return Ok(()) };
        if !seat.connection.is_writable(now)? || self.map.is_lagging(handle) {
            self.metrics.skipped_snapshots += 1;
            // Once a stay, or a poor link would fill the log.
            if !std::mem::replace(&mut seat.was_ever_skipped, true) {
                tracing::info!(name = ?seat.connection.name, "skipping snapshots for a client that is not keeping up");
            }
            return Ok(());
        }
        self.frame.clear();
        self.metrics.entities_in_view += self.map.write_snapshot(handle, &mut self.frame) as u64;
        seat.connection.add_chat(&self.chat, &mut self.frame);
        self.metrics.sent_bytes += self.outbox.add(index, seat.connection.link.as_mut(), &self.frame)? as u64;
        self.metrics.snapshots += 1;
        Ok(())
    }

    pub(super) fn deliver(&mut self) {
        let mut broken = Vec::new();
        self.outbox.send(|index, wire| {
            broken.extend(
                self.seats.get(index).and_then(|seat| seat.connection.link.write(wire).err()).map(|why| (index, why)),
            );
        });
        broken.into_iter().for_each(|(index, why)| self.end(index, why.into()));
    }

    pub(super) fn check_pulse(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        match seat.stage {
            Stage::Greeting { since } if now - since > GREETING_TIMEOUT => Err(Some(Goodbye::Silent)),
            Stage::Loading { since } if now - since > LOADING_TIMEOUT => Err(Some(Goodbye::TooSlow)),
            _ => seat.connection.check_pulse(now),
        }
    }

    fn greet(&mut self, index: usize, hello: &Hello, now: Instant) -> Result<(), Ending> {
        let is_our_page =
            hello.script.as_ref().is_none_or(|script| self.shared.files.get(&format!("assets/{script}")).is_some());
        if hello.version != VERSION || !is_our_page {
            return Err(Some(Goodbye::OtherVersion));
        }
        let world = &self.shared.world;
        let wanted = hello.map.as_ref().map_or(Some(world.start), |id| world.find_map(id));
        let wanted = wanted.filter(|map| world.maps[*map].is_open).ok_or(Goodbye::NoSuchMap)?;

        let Some(mut connection) = self.seats.remove(index).map(|seat| seat.connection) else { return Ok(()) };
        connection.name = text::name(&hello.name);
        if wanted == self.index {
            self.welcome(connection, now);
        } else {
            self.shared.mailboxes[wanted].send(Mail::Traveller(connection)).ok();
        }
        Ok(())
    }
}
