//! Parties, as one map's players and script see them.

use std::sync::Arc;
use std::time::Instant;

use holm_accounts::{Refusal, party_links};
use holm_data::Key;
use holm_net::CloseReason;
use holm_protocol::PartyRequest;
use holm_protocol::ServerUiEvent;
use holm_script::{PartyMember, PartyState, Room};
use holm_social::{AccountId, PartyLink, PartyView, PlayerMessage, names};

use super::context::Context;
use super::game::Game;
use super::players::{Player, Players, Purpose};
use super::{places, travel, ui_events};
use crate::placement::MapChoice;
use crate::services::Services;
use crate::transfer::SpawnPoint;

pub(super) fn request(
    context: &Context,
    room: &mut Room,
    players: &mut Players,
    index: usize,
    request: PartyRequest,
    now: Instant,
) -> Result<(), CloseReason> {
    let Some(player) = players.get(index) else { return Ok(()) };
    let (me, directory) = (player.id(), context.directory());
    match request {
        PartyRequest::Leave => directory.leave_party(me),
        PartyRequest::Remove(member) => directory.expel(me, AccountId(member)),
        PartyRequest::Invite(name) => invite(context, player, &name, now),
        PartyRequest::Join(code) => {
            let link = directory.party_link(&code);
            // If the giver is not on this node, the party's data may have to be read, and a map must not wait for that.
            if link.is_some_and(|link| directory.locate(link.giver).is_some()) {
                return join(context, room, players, index, link, now);
            }
            let social = Arc::clone(&context.services.social);
            context.services.accounts.submit(move |task| match party_links::open(task, &code) {
                Ok(link) => social.directory.send(me, PlayerMessage::JoinParty(link)),
                Err(Refusal(_, why)) => social.directory.send(me, PlayerMessage::Notice(why)),
            });
        }
    }
    Ok(())
}

fn invite(context: &Context, player: &mut Player, typed: &str, now: Instant) {
    let (Services { social, clock, .. }, directory) = (&*context.services, context.directory());
    if !player.session.chat.may_speak(&social.rules.current().saved, clock.time(now)) {
        return;
    }
    let (me, id, name) = (player.id(), AccountId::parse(typed), names::clean(typed));
    let guest = id.or_else(|| names::forms(&name).iter().rev().find_map(|form| directory.named(form)));
    match guest.filter(|guest| *guest != me).and_then(|guest| directory.find(guest)).zip(directory.find(me)) {
        Some((guest, own)) => {
            directory.send(
                guest.id,
                PlayerMessage::Invitation {
                    from: me,
                    ui_event: ServerUiEvent::Invitation { from: own.name, code: own.code }.into(),
                },
            );
            player.notify(format!("You have invited {}.", guest.name));
        }
        None if id.is_some() => player.notify("That player is not here just now."),
        None => player.notify(format!("Nobody else here is called {name}.")),
    }
}

/// Joins a player to a party, and then sends them to whoever gave them the link.
pub(super) fn join(
    context: &Context,
    room: &mut Room,
    players: &mut Players,
    index: usize,
    link: Option<PartyLink>,
    now: Instant,
) -> Result<(), CloseReason> {
    let Some(player) = players.get(index) else { return Ok(()) };
    let friend = context.directory().join_party(player.id(), link).map_err(|why| player.notify(why)).ok().flatten();
    match friend.filter(|friend| players.index_of(*friend).is_none()).zip(players.get(index)) {
        Some((friend, player)) => {
            travel::begin_search(context, room, player, MapChoice::beside(friend), Purpose::Friend, now)
        }
        None => Ok(()),
    }
}

/// Tells a player and the script of their party as it now is.
pub(super) fn review(
    context: &Context,
    game: &mut Game,
    players: &mut Players,
    index: usize,
    now: Instant,
) -> Result<(), CloseReason> {
    let Some(player) = players.get(index).filter(|player| player.pending_spawn.is_none()) else { return Ok(()) };
    let (id, view) = (player.id(), context.directory().party_of(player.id()));
    if view.id != player.party.id && !game.acquire_documents(&[Key::party(view.id.0)])? {
        players.await_data(id);
        return Ok(());
    }
    let (room, party) = (&mut game.room, facts_of(&view));
    room.map().clients().show_at_once(Some(player.avatar), &ui_events::party(id, &view, context.world.party_size));
    if (party.id, &party.members) != (player.party.id, &player.party.members) {
        room.set_party(player.avatar, &party);
    }
    (*player.party, player.party_code) = (party, view.code);
    // After a crash they come back to the party that is saved with their place.
    places::save(context, room, player, now);
    let is_outsider = context.instance.party.is_some_and(|owner| owner != view.id);
    if is_outsider && player.transfer.is_none() && player.search.is_none() {
        return travel::send_to_map(context, room, player, &context.instance.map, SpawnPoint::Start, now);
    }
    Ok(())
}

/// Returns a party as a script sees it.
pub(super) fn facts_of(party: &PartyView) -> PartyState {
    let members = party.members.iter().map(|it| PartyMember { account: it.id.to_string(), name: it.name.clone() });
    PartyState { id: party.id, members: members.collect() }
}
