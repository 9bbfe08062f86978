//! What a map says to one connection, and does with its answers.

use std::time::Instant;

use holm_protocol::{ClientMessage, Goodbye};

use super::linking::WAIT_FOR_RETURN;
use super::{Host, overlay};
use crate::connection::CloseReason;

/// The overlay is sent paths once in this many ticks.
const INSPECTION_TICKS: u32 = 15;

impl Host {
    pub(super) fn read(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        if self.seats.get(index).is_some_and(|seat| seat.state.pending_spawn.is_some()) {
            return Ok(());
        }
        while let Some(message) = self.seats.listen(index, now)?
            && let Some(seat) = self.seats.get(index)
        {
            let (avatar, stay) = (seat.state.avatar, &mut seat.state);
            match message {
                // These were meant for the map as it was.
                ClientMessage::Input(_) | ClientMessage::Act(_) | ClientMessage::Answer { .. } if stay.is_behind => {}
                ClientMessage::Input(input) => {
                    self.metrics.inputs += 1;
                    self.inputs.push((avatar, input));
                }
                ClientMessage::Act(act) => self.room.receive_act(avatar, act),
                ClientMessage::Answer { dialogue, choice } => self.room.answer(avatar, dialogue, choice),
                ClientMessage::Custom { name, json } => {
                    if seat.connection.may_send_custom(now) && !self.room.message(avatar, &name, &json) {
                        seat.connection.notify("The server refused a message: it has no script, or none of that name.");
                    }
                }
                ClientMessage::Chat(text) => self.hear(index, &text, now)?,
                ClientMessage::Party(request) if seat.connection.may_chat("That", now) => {
                    self.ask_party(index, request, now)?
                }
                ClientMessage::Players(filter) if seat.connection.may_list(now) => self.list_players(index, filter),
                ClientMessage::Party(_) | ClientMessage::Players(_) => {}
                ClientMessage::Inspect(is_on) => {
                    stay.is_inspecting = is_on && self.shared.settings.is_dev;
                    if stay.is_inspecting {
                        self.room.map().show_at_once(Some(avatar), &overlay::areas(self.map()));
                    }
                }
                ClientMessage::Ready(ticket) if !seat.connection.has_loaded(ticket) => {}
                ClientMessage::Ready(_) if stay.transfer.is_some() => self.depart(index, now),
                ClientMessage::Ready(_) if stay.is_behind => stay.is_behind = false,
                ClientMessage::Ready(_) | ClientMessage::Hello(_) => return Err(Some(Goodbye::Malformed)),
            }
        }
        Ok(())
    }

    /// Adds a client's snapshot to the outbox. A client that is behind is skipped: its next snapshot
    /// will hold whatever it missed.
    #[inline]
    pub(super) fn compose(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index).filter(|seat| !seat.state.is_behind) else { return Ok(()) };
        let (mut map, avatar) = (self.room.map(), seat.state.avatar);
        if !seat.connection.is_writable(now)? || map.is_lagging(avatar) {
            self.metrics.skipped_snapshots += 1;
            // Once a stay, or a poor link would fill the log.
            if !std::mem::replace(&mut seat.state.was_ever_skipped, true) {
                tracing::info!(name = seat.connection.name, "skipping snapshots for a client that is not keeping up");
            }
            return Ok(());
        }
        if seat.state.is_inspecting && map.tick().0 % INSPECTION_TICKS < self.governor.pace().ticks_per_snapshot.into()
        {
            let paths = overlay::paths(&map, avatar);
            map.show_at_once(Some(avatar), &paths);
        }
        self.frame.clear();
        seat.state.is_placed = true;
        self.metrics.entities_in_view += map.write_snapshot(avatar, &mut self.frame) as u64;
        seat.connection.add_chat(&self.chat, &mut self.frame);
        self.metrics.sent_bytes += self.outbox.add(index, seat.connection.link.as_mut(), &self.frame)? as u64;
        self.metrics.snapshots += 1;
        Ok(())
    }

    pub(super) fn deliver(&mut self, now: Instant) {
        let mut broken = Vec::new();
        self.outbox.send(|index, wire| {
            broken.extend(
                self.seats.get(index).and_then(|seat| seat.connection.link.write(wire).err()).map(|why| (index, why)),
            );
        });
        broken.into_iter().for_each(|(index, why)| self.lose(index, why.into(), now));
    }

    pub(super) fn check_timeouts(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        if let Some(lost_at) = seat.state.lost_at {
            return if now - lost_at > WAIT_FOR_RETURN { Err(None) } else { Ok(()) };
        }
        seat.state.transfer.as_ref().map_or(Ok(()), |transfer| transfer.check_timeouts(now))?;
        seat.connection.check_timeouts(now)
    }
}
