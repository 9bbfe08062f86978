//! A player outlives their link: the avatar waits when it is lost, and another link can take it over.

use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_net::{CloseReason, Link};
use holm_protocol::{DisconnectReason, Hello};
use holm_world::same_name;

use super::context::Context;
use super::game::Game;
use super::players::{Player, Players};
use super::spawning;
use crate::services::LobbyMessage;
use crate::session::{Identity, JoinRequest};

/// How long an avatar waits for its player, unless its map says otherwise. A later return restores their place, but scripts see them leave and join.
const WAIT_FOR_RETURN: Duration = Duration::from_secs(10);
/// While this many avatars are waiting, a player who arrived less than [`WAIT_FOR_RETURN`] ago is not waited for.
const MOST_WAITING_NEWCOMERS: usize = 32;

/// Call about once a second.
pub(super) fn check_timeouts(context: &Context, player: &Player, now: Instant) -> Result<(), CloseReason> {
    if let Some(lost_at) = player.lost_at {
        return if now - lost_at > context.map().wait_for_return.unwrap_or(WAIT_FOR_RETURN) {
            Err(None)
        } else {
            Ok(())
        };
    }
    if let Some(transfer) = &player.transfer {
        transfer.check_timeouts(now)?;
    }
    // Any other player is listened to, which shows when their link has ended.
    if player.pending_spawn.is_some() { player.session.connection.check_open() } else { Ok(()) }
}

/// Ends a player's session, unless they may soon be back.
pub(super) fn lose(
    context: &Context,
    game: &mut Game,
    players: &mut Players,
    index: usize,
    reason: CloseReason,
    now: Instant,
) {
    let may_return = match reason {
        None | Some(DisconnectReason::Silent | DisconnectReason::TooSlow) => true,
        // A page that is reloaded leaves in just the same way as one that is closed.
        Some(DisconnectReason::Left) => context.map().wait_for_return.is_some(),
        Some(_) => false,
    };
    let is_awaited = may_return && is_worth_waiting_for(players, index, now);
    let Some(player) = players.get(index).filter(|player| is_awaited && player.lost_at.is_none()) else {
        return spawning::end(context, game, players, index, reason, now);
    };
    tracing::debug!(name = player.session.identity.name, ?reason, "lost a connection");
    player.session.connection.hang_up(reason);
    (player.lost_at, player.is_behind) = (Some(now), true);
    game.room.disconnect(player.avatar);
    players.connections().replace_link(index, Link::default());
}

/// Without this check, a few clients that join and vanish again and again would fill the map with avatars.
fn is_worth_waiting_for(players: &mut Players, index: usize, now: Instant) -> bool {
    players.get(index).is_some_and(|player| now - player.arrived_at > WAIT_FOR_RETURN)
        || players.iter().filter(|(_, player)| player.lost_at.is_some()).nth(MOST_WAITING_NEWCOMERS - 1).is_none()
}

/// `token` is the key of the newer connection's token.
pub(super) fn reconnect(
    context: &Context,
    game: &mut Game,
    players: &mut Players,
    index: usize,
    (join, token): (Box<JoinRequest>, String),
    now: Instant,
) {
    let Some(player) = players.get(index) else { return };
    if join.hello.is_resuming && join.hello.tab != player.session.identity.tab && player.lost_at.is_none() {
        return join.refuse(DisconnectReason::Replaced);
    } else if asks_for_change(&join.hello, &player.session.identity, &context.instance.map) {
        spawning::end(context, game, players, index, Some(DisconnectReason::Replaced), now);
        return context.services.lobby.send(LobbyMessage::Again(join));
    }
    let (JoinRequest { connection: newer, hello, .. }, session) = (*join, &mut player.session);
    session.connection.hang_up(Some(DisconnectReason::Replaced));
    let link = session.connection.take_over(newer);
    context.directory().set_token(session.identity.id, token.clone());
    (session.identity.token, session.identity.tab) = (token, hello.tab);
    (player.lost_at, player.is_behind, player.is_placed) = (None, true, false);
    if let Some(pending_spawn) = &mut player.pending_spawn {
        pending_spawn.is_loading = true;
    }
    player.voice.forget_page();
    game.room.resume(player.avatar);
    spawning::show_server_ui_events(context, game, player);
    players.connections().replace_link(index, link);
    let Some(player) = players.get(index) else { return };
    match &player.transfer {
        Some(transfer) => player.session.load(context.services.world.current(), &transfer.map, false),
        None => player.session.load(Arc::clone(&context.world), &context.instance.map, hello.is_resuming),
    }
}

/// Whether a hello asks for another avatar, map or party, which takes a fresh join rather than a reconnection.
fn asks_for_change(hello: &Hello, present: &Identity, map: &str) -> bool {
    let has_new_look = hello.avatar.is_some() && hello.avatar != present.avatar;
    let has_new_map = hello.map.as_ref().is_some_and(|asked| !same_name(asked, map));
    !hello.is_resuming && (has_new_look || has_new_map || hello.party.is_some())
}
