//! A player outlives their link: the avatar waits when it is lost, and another link can take it over.

use std::time::{Duration, Instant};

use holm_protocol::{Goodbye, Hello};

use super::Host;
use crate::accounts::Credential;
use crate::connection::{CloseReason, Connection};
use crate::link::NoLink;
use crate::lobby::{JoinRequest, LobbyMessage};
use crate::lock;

/// After this the player has left. They still come back to where they were, but scripts see them leave and join.
pub(super) const WAIT_FOR_RETURN: Duration = Duration::from_secs(10);
/// While this many avatars wait, one that has been in the map for less than that time does not.
const MOST_WAITING_NEWCOMERS: usize = 32;

impl Host {
    /// Ends a stay, unless the link has merely failed.
    pub(super) fn lose(&mut self, index: usize, reason: CloseReason, now: Instant) {
        let is_mishap =
            matches!(reason, None | Some(Goodbye::Silent | Goodbye::TooSlow)) && self.is_worth_waiting_for(index, now);
        let Some(seat) = self.seats.get(index).filter(|seat| is_mishap && seat.state.lost_at.is_none()) else {
            return self.end(index, reason, now);
        };
        tracing::debug!(name = seat.connection.name, ?reason, "lost a connection");
        seat.connection.hang_up(reason);
        (seat.state.lost_at, seat.state.is_behind) = (Some(now), true);
        self.room.disconnect(seat.state.avatar);
        self.seats.replace_link(index, Box::new(NoLink));
    }

    /// Or a few clients that join and vanish again and again would fill the map with avatars.
    fn is_worth_waiting_for(&mut self, index: usize, now: Instant) -> bool {
        let is_settled = self.seats.get(index).is_some_and(|seat| now - seat.state.arrived_at > WAIT_FOR_RETURN);
        let mut waiting =
            (0..self.seats.span()).filter(|it| self.seats.get(*it).is_some_and(|seat| seat.state.lost_at.is_some()));
        is_settled || waiting.nth(MOST_WAITING_NEWCOMERS - 1).is_none()
    }

    pub(super) fn relink(&mut self, index: usize, join: Box<JoinRequest>, now: Instant) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        if join.hello.is_resuming && join.hello.tab != seat.connection.tab && seat.state.lost_at.is_none() {
            join.connection.end(Some(Goodbye::Replaced), &self.shared);
            return Ok(());
        } else if asks_for_change(&join.hello, &seat.connection) {
            self.end(index, Some(Goodbye::Replaced), now);
            self.shared.call(LobbyMessage::Again(join));
            return Ok(());
        }
        let JoinRequest { connection: newer, hello } = *join;
        seat.connection.hang_up(Some(Goodbye::Replaced));
        let link = seat.connection.take_over(newer, now);
        let token = seat.connection.credential.as_ref().map(Credential::key).unwrap_or_default();
        lock(&self.shared.directory).set_token(seat.connection.person, token);
        (seat.state.lost_at, seat.state.is_behind, seat.state.is_placed) = (None, true, false);
        if let Some(pending_spawn) = &mut seat.state.pending_spawn {
            pending_spawn.is_loading = true;
        }
        self.room.resume(seat.state.avatar);
        self.seats.replace_link(index, link);
        self.show_surroundings(index);
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        match &seat.state.transfer {
            Some(transfer) => transfer.announce(&mut seat.connection, &self.edition, false),
            None => seat.connection.load(self.edition.map(&self.instance.map), hello.is_resuming),
        }
    }
}

/// Another look, map or party takes a fresh arrival.
fn asks_for_change(hello: &Hello, present: &Connection) -> bool {
    let has_new_look = hello.avatar.is_some() && hello.avatar != present.avatar;
    !hello.is_resuming && (has_new_look || hello.map.is_some() || hello.party.is_some())
}
