//! Saves where players are.

use std::time::Instant;

use holm_script::Room;
use holm_store::{Batch, LastPlace, Time};

use super::context::Context;
use super::players::{Player, Players};
use crate::instance::InstanceName;

/// Each player is checked once in this much real time, however slowly the map runs. The store adds up to a second's delay.
const ROUND_SECONDS: f64 = 2.5;
/// The place of a player who stands still is saved again this often.
pub(crate) const SEEN_SECONDS: Time = 600;

#[derive(Default)]
pub(super) struct PlaceSaver {
    last_turn: Option<Instant>,
    /// The next index to check. Its fraction carries over what the last tick left unused.
    cursor: f64,
}

impl PlaceSaver {
    /// Checks only a few players each tick, so that no tick pays for them all.
    pub(super) fn save_some(&mut self, context: &Context, room: &Room, players: &mut Players, now: Instant) {
        let seconds = self.last_turn.replace(now).map_or(0.0, |last| (now - last).as_secs_f64());
        let (span, from, mut batch) = (players.span(), self.cursor, Batch::unhurried());
        let to = from + span as f64 * (seconds / ROUND_SECONDS).min(1.0);
        for index in from as usize..to as usize {
            if let Some(player) = players.get(index % span) {
                add_if_changed(context, room, player, &mut batch, now);
            }
        }
        self.cursor = to % span.max(1) as f64;
        if !batch.is_empty() {
            context.services.store.write(batch);
        }
    }
}

pub(super) fn save(context: &Context, room: &Room, player: &mut Player, now: Instant) {
    let mut batch = Batch::unhurried();
    add_if_changed(context, room, player, &mut batch, now);
    context.services.store.write(batch);
}

fn add_if_changed(context: &Context, room: &Room, player: &mut Player, batch: &mut Batch, now: Instant) {
    let map = room.map();
    let Some(facts) = map.entity(player.avatar) else { return };
    let (name, seat) = (context.instance.spec.as_ref().map(|spec| &spec.name), &player.reservation.seat);
    let place = LastPlace {
        map: context.instance.map.clone(),
        position: facts.body.position.to_array(),
        yaw: facts.body.yaw().radians().to_degrees(),
        health: facts.appearance.health.map(|health| health.left),
        party: player.party.id.0,
        party_code: player.party_code.clone(),
        seen: context.services.clock.time(now) / SEEN_SECONDS * SEEN_SECONDS,
        has_progress: player.session.progress.has_saved_data,
        instance_key: name.and_then(|_| context.instance.key()),
        instance: matches!(name, Some(InstanceName::Fresh(_))).then_some(context.instance.number),
        team: seat.team.clone(),
        is_spectator: map.queries().is_spectator(player.avatar),
    };
    if place != *player.saved_place {
        batch.put(player.id(), &place);
        *player.saved_place = place;
    }
}
