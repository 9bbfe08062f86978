//! Saves what the script has changed, and does what it asks of the server.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use holm_data::Scope;
use holm_protocol::ServerUiEvent;
use holm_script::{Output, Room};
use holm_social::AccountId;

use super::context::Context;
use super::game::Game;
use super::places;
use super::players::{Player, Players};

const WARN_OF_BACKLOG_EVERY: Duration = Duration::from_secs(10);

/// Commits and runs handlers until neither can go on. What would move a player is put in [`Game::postponed`].
pub(super) fn settle(context: &Context, game: &mut Game, players: &mut Players, now: Instant) {
    loop {
        let (keys, serial) = game.commit(now);
        for key in keys {
            // What players are shown from here on waits until this write is on the disk.
            let owner = key.rest().parse().ok().filter(|_| key.scope() == Scope::Player).map(AccountId);
            game.room.map().clients().await_save(owner.and_then(|id| players.avatar_of(id)), serial);
            if let Some((_, player)) = key.account().and_then(|account| players.find(AccountId(account))) {
                note_progress(context, &game.room, player, now);
            }
        }
        for output in game.room.take_outputs() {
            handle(context, game, players, output, now);
        }
        if !game.room.run() {
            return;
        }
    }
}

fn note_progress(context: &Context, room: &Room, player: &mut Player, now: Instant) {
    if !std::mem::replace(&mut player.session.progress.has_saved_data, true) {
        room.map().clients().show_at_once(Some(player.avatar), &ServerUiEvent::Progress.into());
        places::save(context, room, player, now);
    }
}

/// Shows something to the players who have the tools of `holm dev`.
pub(super) fn show_to_authors(
    context: &Context,
    room: &Room,
    players: &Players,
    ui_event: &holm_engine::EncodedUiEvent,
) {
    for (_, player) in players.iter() {
        if player.pending_spawn.is_none() && context.services.settings.offers_tools(&player.session.connection) {
            room.map().clients().show_at_once(Some(player.avatar), ui_event);
        }
    }
}

fn handle(context: &Context, game: &mut Game, players: &Players, output: Output, now: Instant) {
    let Context { services, instance, script_failures, .. } = context;
    match output {
        Output::Query(promise, query) => game.query(promise, query),
        Output::Lock(is_locked) => instance.is_locked.store(is_locked, Relaxed),
        Output::Log(line) => services.script_log.lock().log(line, now),
        Output::Failure(failure) => {
            script_failures.update(|count| count + 1);
            if services.script_log.lock().fail(&instance.map, &failure, now) && services.settings.is_dev {
                show_to_authors(
                    context,
                    &game.room,
                    players,
                    &ServerUiEvent::Failure { text: failure.to_string() }.into(),
                );
            }
        }
        Output::Behind { dropped } => {
            game.dropped_events += dropped;
            if game.last_backlog_warning.is_none_or(|last| now - last > WARN_OF_BACKLOG_EVERY) {
                game.last_backlog_warning = Some(now);
                let dropped = std::mem::take(&mut game.dropped_events);
                tracing::warn!(
                    dropped,
                    "the script has used up a tick's budget, so its other handlers wait their turn"
                );
            }
        }
        Output::Conflict => tracing::warn!("a handler is undone, since saved data that it used was changed elsewhere"),
        _ => game.postponed.push(output),
    }
}
