//! Does what other threads ask for one of this map's players.

use std::time::Instant;

use holm_engine::Region;
use holm_net::CloseReason;
use holm_protocol::ServerUiEvent;
use holm_script::Room;
use holm_sim::Angle;
use holm_social::{AccountId, Destination, Landing, PlayerMessage};
use holm_world::same_name;

use super::context::Context;
use super::game::Game;
use super::players::{Players, Purpose};
use super::{party, travel};
use crate::placement::MapChoice;
use crate::transfer::SpawnPoint;

pub(super) fn handle(
    context: &Context,
    game: &mut Game,
    players: &mut Players,
    index: usize,
    message: PlayerMessage,
    now: Instant,
) -> Result<(), CloseReason> {
    let Some(player) = players.get(index) else { return Ok(()) };
    let (session, avatar, room) = (&mut player.session, Some(player.avatar), &mut game.room);
    match message {
        PlayerMessage::PartyChanged => return party::review(context, game, players, index, now),
        PlayerMessage::Hear(line) => session.chat.hear(&line),
        PlayerMessage::Notice(text) => session.chat.notify(text),
        PlayerMessage::Invitation { from, .. } if session.chat.permissions().blocked.contains(&from) => {}
        PlayerMessage::UiEvent(ui_event) | PlayerMessage::Invitation { ui_event, .. } => {
            room.map().clients().show_at_once(avatar, &ui_event)
        }
        PlayerMessage::Permissions(permissions) => {
            room.map().clients().show_at_once(avatar, &ServerUiEvent::Role { role: permissions.role.name() }.into());
            session.chat.set_permissions(permissions);
            players.voice_news.review_now();
        }
        PlayerMessage::Disconnect(..) | PlayerMessage::SignOut(_) | PlayerMessage::SignOutUnless(_) => {
            return session.check_message(&message);
        }
        PlayerMessage::JoinParty(link) => return party::join(context, room, players, index, link, now),
        PlayerMessage::Migrate => return travel::migrate(context, room, player, now),
        PlayerMessage::Go { to, by } => return go(context, room, players, index, (to, by), now),
    }
    Ok(())
}

fn go(
    context: &Context,
    room: &mut Room,
    players: &mut Players,
    index: usize,
    (to, by): (Destination, AccountId),
    now: Instant,
) -> Result<(), CloseReason> {
    let (choice, is_here) = match to {
        Destination::Beside(friend) => (MapChoice::beside(friend), players.index_of(friend).is_some()),
        Destination::Map(map, landing) => {
            (MapChoice::map(&map, spawn_point(landing)), same_name(&map, &context.instance.map))
        }
    };
    let Some(player) = players.get(index) else { return Ok(()) };
    if player.id() != by {
        player.notify("The staff have moved you.");
    }
    if is_here && player.transfer.is_none() {
        travel::teleport(context, room, players, index, &choice.spawn_point);
        return Ok(());
    }
    travel::begin_search(context, room, player, choice, Purpose::OrderedBy(by), now)
}

fn spawn_point(landing: Landing) -> SpawnPoint {
    match landing {
        Landing::Start => SpawnPoint::Start,
        Landing::Near(centre) => SpawnPoint::At(Region { centre, radius: 0.5, ..Region::default() }),
        Landing::Exactly { position, yaw } => SpawnPoint::At(Region {
            centre: [position.x, position.z].into(),
            height: Some(position.y),
            yaw: Some(Angle::from_radians(yaw)),
            ..Region::default()
        }),
    }
}
