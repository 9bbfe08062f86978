//! Plans the snapshots of the players whose turn it is, freezes the frame, and gives both to the workers.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use holm_engine::{Frame, Handle, Map, SharedSurveys};
use holm_social::ChatLog;

use super::context::Context;
use super::encoding::{Counts, WorkerShare};
use super::game::Game;
use super::pacing::Pacing;
use super::players::{Player, Players};
use super::ui_events;
use crate::metrics::MapMetrics;

/// The overlay is sent paths once in this many ticks.
const INSPECTION_TICKS: u32 = 15;
/// While workers have yet to finish this many frames, snapshots wait. So a map never runs far ahead of what can be sent.
const MOST_FRAMES: usize = 3;

#[derive(Default)]
pub(super) struct SnapshotSender {
    /// The frozen copies of the map's frame. One that no worker holds is updated and used again.
    frames: Vec<Arc<Frame>>,
    /// By the index of the worker.
    shares: Vec<Option<WorkerShare>>,
    surveys: SharedSurveys,
    counts: Arc<Counts>,
    /// This is kept only to reuse its memory.
    due: Vec<Handle>,
}

impl SnapshotSender {
    /// Forgets all that belongs to the last game. Call it whenever the game is replaced.
    pub(super) fn restart(&mut self) {
        *self = Self { counts: Arc::clone(&self.counts), ..Self::default() };
    }

    pub(super) fn send_due(
        &mut self,
        context: &Context,
        game: &Game,
        players: &mut Players,
        metrics: &mut MapMetrics,
        (pacing, now): (&mut Pacing, Instant),
    ) {
        assert!(!self.shares.iter().flatten().any(WorkerShare::has_panicked), "a worker could not encode a snapshot");
        let free = self.frames.iter_mut().position(|frame| Arc::get_mut(frame).is_some());
        if free.is_none() && self.frames.len() == MOST_FRAMES {
            return pacing.count_held_tick();
        }
        let mut map = game.room.map();
        map.clients().set_saved(context.services.store.saved());
        map.clients().list_due(&mut self.due);
        if self.due.is_empty() {
            return;
        }
        let chat = context.services.social.chat.log();
        let is_inspection_due = map.tick().0 % INSPECTION_TICKS < pacing.pace().ticks_per_snapshot.into();
        for position in 0..self.due.len() {
            let Some(index) = players.index_of_avatar(self.due[position]) else { continue };
            let Some(player) = players.get(index).filter(|player| !player.is_behind) else { continue };
            if player.is_inspecting && is_inspection_due {
                let paths = ui_events::paths(&map, player.avatar);
                map.clients().show_at_once(Some(player.avatar), &paths);
            }
            self.plan(&mut map, player, &chat, metrics);
        }

        match free.and_then(|index| Arc::get_mut(&mut self.frames[index])) {
            Some(copy) => map.clients().freeze_into(copy),
            None => self.frames.push(map.clients().freeze().into()),
        }
        let frame = &self.frames[free.unwrap_or(self.frames.len() - 1)];
        for share in self.shares.iter_mut().flatten() {
            share.submit(frame, now + pacing.period());
        }
    }

    pub(super) fn report(&self, metrics: &mut MapMetrics) {
        metrics.sent_bytes = self.counts.sent_bytes.load(Relaxed);
        metrics.entities_in_view = self.counts.entities_in_view.load(Relaxed);
    }

    /// A player who is not keeping up is skipped, and their next snapshot holds whatever they missed.
    #[inline]
    fn plan(&mut self, map: &mut Map, player: &mut Player, chat: &ChatLog, metrics: &mut MapMetrics) {
        let session = &mut player.session;
        let Some((worker, link)) = session.connection.link.route() else { return };
        if session.connection.is_backed_up() || map.clients().is_lagging(player.avatar) {
            metrics.skipped_snapshots += 1;
            // This is logged only once for each player, or a poor link would fill the log.
            if !std::mem::replace(&mut player.was_ever_skipped, true) {
                tracing::info!(name = session.identity.name, "skipping snapshots for a client that is not keeping up");
            }
            return;
        }
        if self.shares.len() <= worker.index() {
            self.shares.resize_with(worker.index() + 1, || None);
        }
        let share = self.shares[worker.index()].get_or_insert_with(|| {
            WorkerShare::new(Arc::clone(worker), self.surveys.clone(), Arc::clone(&self.counts))
        });
        if map.clients().plan_snapshot(player.avatar, &mut share.plans) {
            session.chat.write(chat, share.plans.tail());
            share.links.push(link);
            player.is_placed = true;
            metrics.snapshots += 1;
        }
    }
}
