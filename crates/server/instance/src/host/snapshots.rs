//! Writes to the players whose turn it is.

use std::time::Instant;

use holm_engine::{Handle, Map};
use holm_net::{CloseReason, Outbox};
use holm_protocol::Pace;
use holm_social::ChatLog;

use super::context::Context;
use super::game::Game;
use super::players::{Player, Players};
use super::ui_events;
use crate::metrics::MapMetrics;

/// The overlay is sent paths once in this many ticks.
const INSPECTION_TICKS: u32 = 15;

#[derive(Default)]
pub(super) struct SnapshotSender {
    /// This map's copy of the world's chat.
    chat: ChatLog,
    /// This field and the next two are buffers for one tick's work.
    due: Vec<Handle>,
    frame: Vec<u8>,
    outbox: Outbox,
}

impl SnapshotSender {
    /// Returns the players whose connections have failed.
    pub(super) fn send_due(
        &mut self,
        context: &Context,
        game: &Game,
        players: &mut Players,
        metrics: &mut MapMetrics,
        pace: Pace,
        now: Instant,
    ) -> Vec<(usize, CloseReason)> {
        let (mut map, mut failed) = (game.room.map(), Vec::new());
        context.services.social.chat.refresh(&mut self.chat);
        map.clients().set_saved(context.services.store.saved());
        map.clients().list_due(&mut self.due);
        let is_inspection_due = map.tick().0 % INSPECTION_TICKS < pace.ticks_per_snapshot.into();
        for position in 0..self.due.len() {
            let Some(index) = players.index_of_avatar(self.due[position]) else { continue };
            let Some(player) = players.get(index).filter(|player| !player.is_behind) else { continue };
            if player.is_inspecting && is_inspection_due {
                let paths = ui_events::paths(&map, player.avatar);
                map.clients().show_at_once(Some(player.avatar), &paths);
            }
            if let Err(reason) = self.compose(&mut map, index, player, metrics, now) {
                failed.push((index, reason));
            }
        }
        failed.append(&mut self.flush(players));
        failed
    }

    /// Makes the writes that are in the outbox. Returns the players whose connections have failed.
    pub(super) fn flush(&mut self, players: &mut Players) -> Vec<(usize, CloseReason)> {
        let mut failed = Vec::new();
        self.outbox.send(|index, bytes| {
            if let Some(Err(error)) = players.get(index).map(|player| player.session.connection.link.write(bytes)) {
                failed.push((index, error.into()));
            }
        });
        failed
    }

    /// Adds a player's snapshot to the outbox. One who is not keeping up is skipped, and their next holds whatever they missed.
    #[inline]
    fn compose(
        &mut self,
        map: &mut Map,
        index: usize,
        player: &mut Player,
        metrics: &mut MapMetrics,
        now: Instant,
    ) -> Result<(), CloseReason> {
        let session = &mut player.session;
        if !session.connection.is_writable(now)? || map.clients().is_lagging(player.avatar) {
            metrics.skipped_snapshots += 1;
            // This is logged only once for each player, or a poor link would fill the log.
            if !std::mem::replace(&mut player.was_ever_skipped, true) {
                tracing::info!(name = session.identity.name, "skipping snapshots for a client that is not keeping up");
            }
            return Ok(());
        }
        self.frame.clear();
        player.is_placed = true;
        metrics.entities_in_view += map.clients().write_snapshot(player.avatar, &mut self.frame) as u64;
        session.chat.write(&self.chat, &mut self.frame);
        metrics.sent_bytes += self.outbox.add(index, session.connection.link.as_mut(), &self.frame)? as u64;
        metrics.snapshots += 1;
        Ok(())
    }
}
