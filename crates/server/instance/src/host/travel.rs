//! Sends a player to another place, in this instance or in another. In a cluster the search for a place takes a while,
//! and the player plays on meanwhile.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use glam::Vec3Swizzles;
use holm_engine::{Handle, Portal, Region};
use holm_net::CloseReason;
use holm_protocol::DisconnectReason;
use holm_script::Room;
use holm_social::PlayerMessage;
use holm_world::{Instances, same_name};

use super::context::Context;
use super::players::{Player, Players, Purpose, Search};
use crate::instance::InstanceMessage;
use crate::placement::{
    CANNOT_START, Found, MapChoice, NO_ROOM_WITH_FRIEND, PlacementError, PlacementGoal, PlacementRequest,
};
use crate::reservations::SeatRequest;
use crate::transfer::{SpawnPoint, Transfer};

/// How near to a friend someone appears, in metres.
const BESIDE_METRES: f32 = 1.5;
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
const UNREACHABLE: &str = "That map cannot be reached just now.";

/// Sends a player through a portal. A script's `travel` comes here too.
pub(super) fn take_portal(
    context: &Context,
    room: &mut Room,
    players: &mut Players,
    index: usize,
    portal: Portal,
    now: Instant,
) -> Result<(), CloseReason> {
    // A visitor who is sent to a `per_player` map, and to no area of it, goes to their own.
    let is_visitor = |player: &mut Player| context.instance.key() != Some(player.id().to_string());
    let goes_home = context.map().instances == Instances::PerPlayer
        && portal.arrive.is_none()
        && players.get(index).is_some_and(is_visitor);
    let spawn_point = portal.arrive.map_or(SpawnPoint::Start, SpawnPoint::Area);
    if same_name(&portal.map, &context.instance.map) && !goes_home {
        teleport(context, room, players, index, &spawn_point);
        return Ok(());
    }
    players.get(index).map_or(Ok(()), |player| send_to_map(context, room, player, &portal.map, spawn_point, now))
}

/// Moves them within this instance.
pub(super) fn teleport(
    context: &Context,
    room: &mut Room,
    players: &mut Players,
    index: usize,
    spawn_point: &SpawnPoint,
) {
    let region = region_of(context, room, players, spawn_point).unwrap_or(context.map().def.starts[0]);
    let Some(player) = players.get(index) else { return };
    if let Some(pending) = &mut player.pending_spawn {
        pending.spawn_point = spawn_point.clone();
    } else {
        room.put(player.avatar, region);
    }
}

pub(super) fn send_to_map(
    context: &Context,
    room: &mut Room,
    player: &mut Player,
    map: &str,
    spawn_point: SpawnPoint,
    now: Instant,
) -> Result<(), CloseReason> {
    let choice = MapChoice::map(&context.world.map_or_start(map).id, spawn_point);
    // A script that sends someone again and again must not keep them loading for ever.
    match (&mut player.search, &mut player.transfer) {
        (Some(search), _) if search.choice.goal == choice.goal => search.choice = choice,
        (None, Some(transfer)) if PlacementGoal::Map(transfer.map.clone()) == choice.goal => {
            transfer.spawn_point = choice.spawn_point
        }
        _ => return begin_search(context, room, player, choice, Purpose::Travel, now),
    }
    Ok(())
}

pub(super) fn migrate(
    context: &Context,
    room: &mut Room,
    player: &mut Player,
    now: Instant,
) -> Result<(), CloseReason> {
    if player.lost_at.is_some() {
        return Err(Some(DisconnectReason::Stopping));
    } else if player.search.is_some() || player.transfer.is_some() {
        return Ok(());
    }
    let mut choice = MapChoice::map(&context.instance.map, SpawnPoint::Start);
    if let Some(spec) = &context.instance.spec {
        choice.goal = PlacementGoal::Named(context.instance.map.clone(), spec.clone());
        choice.seat = SeatRequest { passes_lock: true, ..player.reservation.seat.clone() };
    }
    begin_search(context, room, player, choice, Purpose::Migrate, now)
}

/// Starts looking for a place for a player, and cancels any earlier search.
pub(super) fn begin_search(
    context: &Context,
    room: &mut Room,
    player: &mut Player,
    choice: MapChoice,
    purpose: Purpose,
    now: Instant,
) -> Result<(), CloseReason> {
    static SEARCHES: AtomicU64 = AtomicU64::new(0);
    let (id, number, instance) = (player.id(), SEARCHES.fetch_add(1, Relaxed), Arc::clone(&context.instance));
    let later = Box::new(move |found: Found| instance.send(InstanceMessage::Placed(id, number, found.into())));
    let request = PlacementRequest { player: id, choices: vec![choice.clone()], patience: PATIENCE, now };
    let found = context.services.find_place(request, later);
    player.search = Some(Search { number, choice, purpose }.into());
    found.map_or(Ok(()), |found| end_search(context, room, player, number, found))
}

pub(super) fn end_search(
    context: &Context,
    room: &mut Room,
    player: &mut Player,
    number: u64,
    found: Found,
) -> Result<(), CloseReason> {
    let Some(search) = player.search.take_if(|search| search.number == number) else { return Ok(()) };
    let (Search { choice: MapChoice { goal, spawn_point, .. }, purpose, .. }, directory) =
        (*search, context.directory());
    let is_stranded = player.is_behind || context.instance.party.is_some_and(|it| it != player.party.id);
    match (found, purpose, goal) {
        (Ok(mut transfer), Purpose::Migrate, _) => {
            transfer.spawn_point = position_of(room, player.avatar).map_or(spawn_point, SpawnPoint::Return);
            return begin_transfer(context, room, player, transfer, true);
        }
        (Ok(mut transfer), ..) => {
            transfer.spawn_point = spawn_point;
            return begin_transfer(context, room, player, transfer, false);
        }
        (Err(_), Purpose::Migrate, _) => return Err(Some(DisconnectReason::Stopping)),
        (Err(why), Purpose::Travel, _) if is_stranded => {
            return Err(Some(why.turn_away(&player.session.connection)));
        }
        (Err(PlacementError::Full), Purpose::Travel, PlacementGoal::Map(map)) => {
            player.notify(format!("There is no room in {map} just now."))
        }
        (Err(PlacementError::Full), Purpose::Friend, _) => player.notify(NO_ROOM_WITH_FRIEND),
        (Err(PlacementError::Full), Purpose::OrderedBy(by), _) => {
            directory.send(by, PlayerMessage::Notice("That map is full, or is another party's own.".into()))
        }
        (Err(_), Purpose::OrderedBy(by), _) => directory.send(by, PlayerMessage::Notice(UNREACHABLE.into())),
        (Err(PlacementError::CannotStart), ..) => player.notify(CANNOT_START),
        (Err(_), ..) => player.notify(UNREACHABLE),
    }
    // The player may have left this instance's party during the search.
    directory.send(player.id(), PlayerMessage::PartyChanged);
    Ok(())
}

fn begin_transfer(
    context: &Context,
    room: &mut Room,
    player: &mut Player,
    transfer: Transfer,
    is_reload: bool,
) -> Result<(), CloseReason> {
    if player.session.identity.stays_in_map && transfer.map != context.instance.map {
        player.notify("Your client can show only this map.");
        return if player.is_behind { Err(Some(DisconnectReason::NoSuchMap)) } else { Ok(()) };
    }
    set_off(context, room, player, transfer, is_reload);
    Ok(())
}

/// Tells the page to load the next map. The avatar stays here, held still, until the page is ready.
pub(super) fn set_off(context: &Context, room: &mut Room, player: &mut Player, transfer: Transfer, is_reload: bool) {
    player.session.load(context.services.world.current(), &transfer.map, is_reload);
    room.set_departing(player.avatar);
    // A page that has not been placed here yet has just been told to forget this map.
    player.is_behind |= !player.is_placed;
    player.transfer = Some(transfer.into());
}

/// Returns none for the start of the map.
pub(super) fn region_of(
    context: &Context,
    room: &mut Room,
    players: &mut Players,
    spawn_point: &SpawnPoint,
) -> Option<Region> {
    match spawn_point {
        SpawnPoint::Start => None,
        SpawnPoint::At(region) => Some(*region),
        SpawnPoint::Return(region) => room.fit_for_return(*region),
        SpawnPoint::Area(name) => Some(context.map().def.areas[context.map().find_area(name)?].region),
        SpawnPoint::Beside(friend) => {
            Some(Region { radius: BESIDE_METRES, ..position_of(room, players.avatar_of(*friend)?)? })
        }
    }
}

pub(super) fn position_of(room: &Room, avatar: Handle) -> Option<Region> {
    let body = *room.map().entity(avatar)?.body;
    Some(Region {
        centre: body.position.xz(),
        height: Some(body.position.y),
        yaw: Some(body.yaw()),
        ..Region::default()
    })
}
