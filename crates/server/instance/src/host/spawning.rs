//! Gives players their avatars, and takes them away.

use std::sync::Arc;
use std::time::Instant;

use holm_data::Key;
use holm_net::CloseReason;
use holm_protocol::DisconnectReason;
use holm_protocol::ServerUiEvent;
use holm_script::JoiningPlayer;
use holm_world::same_name;

use super::context::Context;
use super::game::Game;
use super::players::{PendingSpawn, Player, Players};
use super::{chat, outputs, party, places, travel, ui_events};
use crate::reservations::{LocalReservation, SeatRequest};
use crate::services::Services;
use crate::session::{Identity, Session};
use crate::transfer::{SpawnPoint, Transfer};

/// Adds a player and returns their index. They are added before the room is touched, so that a panic there cannot lose them.
pub(super) fn add_player(
    context: &Context,
    game: &mut Game,
    players: &mut Players,
    arrival: (Session, LocalReservation, SpawnPoint),
    now: Instant,
) -> Option<usize> {
    let ((mut session, reservation, spawn_point), Services { social, clock, .. }) = (arrival, &*context.services);
    session.chat.enter(&social.chat, session.identity.id, &session.identity.name);
    let was_asleep = players.is_empty();
    let added = players.add(Player::new(session, reservation, spawn_point, now));
    let index = added.map_err(|refused| refused.session.end(Some(DisconnectReason::Full), social)).ok()?;
    if was_asleep {
        game.room.set_date(clock.date_ms(now));
    }
    Some(index)
}

/// Gives a player who is waiting their avatar, if their saved data is ready.
pub(super) fn spawn_avatar(
    context: &Context,
    game: &mut Game,
    players: &mut Players,
    index: usize,
    now: Instant,
) -> Result<(), CloseReason> {
    let Some(player) = players.get(index).filter(|player| player.pending_spawn.is_some()) else { return Ok(()) };
    let (id, view) = (player.id(), context.directory().party_of(player.id()));
    if game.reloading_since.is_some() || !game.acquire_documents(&[Key::player(id), Key::party(view.id.0)])? {
        players.await_data(id);
        return Ok(());
    }
    let Some(PendingSpawn { spawn_point, is_reload, is_loading }) = player.pending_spawn.take().map(|pending| *pending)
    else {
        return Ok(());
    };
    let (Identity { name, avatar, .. }, avatars) = (&player.session.identity, &context.world.avatars);
    let chosen = avatars.iter().find(|it| Some(&it.id) == avatar.as_ref()).or(avatars.first());
    let (look, tint) = chosen.map(|chosen| (chosen.look, chosen.tint)).unwrap_or_default();
    let (name, health, party) = (name.clone(), player.session.progress.health, party::facts_of(&view));
    let SeatRequest { team, is_spectator, .. } = player.reservation.seat.clone();
    let at = travel::region_of(context, &mut game.room, players, &spawn_point);
    players.connections().wake(index);
    let account = id.to_string();
    let newcomer = JoiningPlayer { name, account, party: party.clone(), at, health, look, tint, team, is_spectator };
    players.set_avatar(index, game.room.join(newcomer).map_err(|_| DisconnectReason::Full)?);

    let (Some(player), map) = (players.get(index), context.map()) else { return Ok(()) };
    (*player.party, player.party_code, player.is_placed) = (party, view.code, false);
    let must_load = is_reload || player.lost_at.is_some() || !player.session.loaded.is(map);
    player.is_behind = must_load || is_loading;
    show_server_ui_events(context, game, player);
    places::save(context, &game.room, player, now);
    if player.transfer.is_some() {
        Ok(())
    } else if !same_name(&map.id, &context.instance.map) {
        player.notify("The map that you were in has been removed.");
        travel::send_to_map(context, &mut game.room, player, &map.id, SpawnPoint::Start, now)
    } else {
        if must_load {
            player.session.load(Arc::clone(&context.world), &map.id, is_reload);
        }
        Ok(())
    }
}

/// Sends a page the UI state that the server, rather than the script, keeps.
pub(super) fn show_server_ui_events(context: &Context, game: &Game, player: &Player) {
    let (services, session) = (&context.services, &player.session);
    let shown = [
        Some(ui_events::party(player.id(), &context.directory().party_of(player.id()), context.world.party_size)),
        Some(ServerUiEvent::Role { role: session.chat.permissions().role.name() }.into()),
        session.progress.has_saved_data.then(|| ServerUiEvent::Progress.into()),
        services.settings.offers_tools(&session.connection).then(|| services.script_log.lock().problems_ui_event()),
        game.is_save_failing.then(|| ServerUiEvent::Saving { is_failing: true }.into()),
    ];
    for ui_event in shown.iter().flatten() {
        game.room.map().clients().show_at_once(Some(player.avatar), ui_event);
    }
    chat::show_channels(context, &game.room, player);
}

/// Moves a player out of this instance, once their page has loaded the map that they are going to.
pub(super) fn depart(context: &Context, game: &mut Game, players: &mut Players, index: usize, now: Instant) {
    let was_at = players.get(index).and_then(|player| travel::position_of(&game.room, player.avatar));
    remove_avatar(context, game, players, index, now);
    if let Some(Player { session, transfer: Some(transfer), reservation, .. }) = players.remove(index) {
        let back = Transfer::local(reservation, was_at.map_or(SpawnPoint::Start, SpawnPoint::At), now);
        transfer.complete(session, Some(back), context.directory());
    }
}

/// The player leaves the world.
pub(super) fn end(
    context: &Context,
    game: &mut Game,
    players: &mut Players,
    index: usize,
    reason: CloseReason,
    now: Instant,
) {
    remove_avatar(context, game, players, index, now);
    if let Some(player) = players.remove(index) {
        player.session.end(reason, &context.services.social);
    }
}

/// Takes up the newest version of the world in the running room. Returns false if the map must be made anew instead.
pub(super) fn amend(context: &mut Context, game: &mut Game, players: &mut Players) -> bool {
    let world = context.services.world.current();
    let (before, map) = (context.map(), world.map_or_start(&context.instance.map));
    let can_go_on = game.reloading_since.is_none() && before.id == map.id && before.rules == map.rules;
    if !(can_go_on && game.room.map().amend(&before.def, &map.def)) {
        return false;
    }
    context.world = world;
    for index in 0..players.span() {
        let is_here = |player: &&mut Player| player.pending_spawn.is_none() && player.transfer.is_none();
        let Some(player) = players.get(index).filter(is_here).filter(|it| !it.session.loaded.is(context.map())) else {
            continue;
        };
        (player.is_behind, player.is_placed) = (true, false);
        player.voice.forget_page();
        game.room.resume(player.avatar);
        show_server_ui_events(context, game, player);
        player.session.load(Arc::clone(&context.world), &context.instance.map, true);
    }
    true
}

/// Takes everyone out of the room, so that the map can be made anew. They then come back where they were.
pub(super) fn begin_reload(context: &Context, game: &mut Game, players: &mut Players, now: Instant) {
    game.reloading_since.get_or_insert(now);
    let positions: Vec<_> =
        players.iter().map(|(index, it)| (index, travel::position_of(&game.room, it.avatar))).collect();
    for (index, at) in positions {
        remove_avatar(context, game, players, index, now);
        players.await_spawn(index, at.map_or(SpawnPoint::Start, SpawnPoint::At));
    }
}

/// Queues every player to respawn at their saved place, after a crash.
pub(super) fn return_to_saved_places(players: &mut Players) {
    for index in 0..players.span() {
        let Some(player) = players.get(index) else { continue };
        player.notify("This map has crashed, and has started again from its save.");
        let mut spawn_point = SpawnPoint::Start;
        if !player.saved_place.map.is_empty() {
            player.session.progress.health = player.saved_place.health;
            spawn_point = SpawnPoint::back_at(&player.saved_place);
        }
        players.await_spawn(index, spawn_point);
    }
}

/// Takes a player's avatar out of the room, and leaves its health with their session.
fn remove_avatar(context: &Context, game: &mut Game, players: &mut Players, index: usize, now: Instant) {
    let Some(player) = players.get(index) else { return };
    places::save(context, &game.room, player, now);
    let avatar = player.avatar;
    let Some(health) = game.room.map().entity(avatar).map(|facts| facts.appearance.health) else { return };
    player.session.progress.health = health.map(|health| health.left);
    outputs::settle(context, game, players, now);
    game.room.leave(avatar);
    outputs::settle(context, game, players, now);
}
