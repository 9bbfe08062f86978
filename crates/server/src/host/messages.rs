//! What other threads ask a map to do for one of its players.

use std::time::Instant;

use holm_engine::{Region, Shown};
use holm_protocol::Goodbye;
use holm_world::same_name;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Host;
use super::seeking::Purpose;
use crate::accounts::{Credential, Permissions, SHARED_MUTE};
use crate::chat::Line;
use crate::connection::{CloseReason, Connection};
use crate::directory::{AccountId, PartyLink};
use crate::lobby::JoinRequest;
use crate::transfer::{MapChoice, SpawnPoint};

#[derive(Serialize, Deserialize)]
pub(crate) enum PlayerMessage {
    PartyChanged,
    Hear(Line),
    Notice(String),
    Cue(Shown),
    Invitation {
        from: AccountId,
        cue: Shown,
    },
    Permissions(Permissions),
    /// With words that say why.
    Disconnect(Goodbye, String),
    /// Ends their connection if it has this token, or for the second, any other.
    SignOut(Credential),
    SignOutUnless(Credential),
    Go {
        to: Destination,
        by: AccountId,
    },
    /// The party's data has been read. None stands for a code that leads nowhere.
    JoinParty(Option<PartyLink>),
    /// This node is draining.
    Migrate,
    /// A new connection has the same identity. It stays last, since skipping it would renumber any after it.
    #[serde(skip)]
    Relink(Box<JoinRequest>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Destination {
    Beside(AccountId),
    /// Without a region, its start.
    Map(String, Option<Region>),
}

impl PlayerMessage {
    pub(crate) fn may_end_connection(&self) -> bool {
        matches!(self, Self::Disconnect(..) | Self::SignOut(_) | Self::SignOutUnless(_))
    }

    /// Does one of those.
    pub(crate) fn end(self, connection: &mut Connection) -> Result<(), CloseReason> {
        match self {
            Self::Disconnect(reason, words) => {
                connection.explain(&words);
                Err(Some(reason))
            }
            Self::SignOut(token) if connection.credential.as_ref() == Some(&token) => Err(Some(Goodbye::SignedOut)),
            Self::SignOutUnless(kept) if connection.credential.as_ref() != Some(&kept) => Err(Some(Goodbye::SignedOut)),
            _ => Ok(()),
        }
    }
}

impl Host {
    pub(super) fn run_message(&mut self, person: AccountId, message: PlayerMessage, now: Instant) {
        match self.seats_by_person.get(&person) {
            Some(&index) => self.attend(index, now, |host, index, now| host.do_message(index, message, now)),
            None => self.shared.send(person, message),
        }
    }

    fn do_message(&mut self, index: usize, message: PlayerMessage, now: Instant) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let (connection, avatar) = (&mut seat.connection, Some(seat.state.avatar));
        match message {
            PlayerMessage::Relink(join) => return self.relink(index, join, now),
            PlayerMessage::PartyChanged => return self.review_party(index, now),
            PlayerMessage::Hear(line) => connection.hear(&line),
            PlayerMessage::Notice(text) => connection.notify(text),
            PlayerMessage::Invitation { from, .. } if connection.permissions.blocked.contains(&from) => {}
            PlayerMessage::Cue(cue) | PlayerMessage::Invitation { cue, .. } => {
                self.room.map().show_at_once(avatar, &cue)
            }
            PlayerMessage::Permissions(permissions) => {
                self.room.map().show_at_once(avatar, &permissions_cue(&permissions));
                if permissions.is_mute_shared && !connection.permissions.is_mute_shared {
                    connection.notify(SHARED_MUTE);
                }
                *connection.permissions = permissions;
            }
            PlayerMessage::Disconnect(..) | PlayerMessage::SignOut(_) | PlayerMessage::SignOutUnless(_) => {
                return message.end(connection);
            }
            PlayerMessage::JoinParty(link) => return self.join_party(index, link, now),
            PlayerMessage::Migrate => return self.migrate(index, now),
            PlayerMessage::Go { to, by } => return self.go(index, to, by, now),
        }
        Ok(())
    }

    fn go(&mut self, index: usize, to: Destination, by: AccountId, now: Instant) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let (person, is_staying) = (seat.connection.person, seat.state.transfer.is_none());
        (person != by).then(|| seat.connection.notify("The staff have moved you."));
        let choice = match to {
            Destination::Beside(friend) if is_staying && self.seats_by_person.contains_key(&friend) => {
                self.put(index, &SpawnPoint::Beside(friend));
                return Ok(());
            }
            Destination::Beside(friend) => MapChoice::beside(friend),
            Destination::Map(map, region) => {
                let spawn_point = region.map_or(SpawnPoint::Start, SpawnPoint::At);
                if is_staying && same_name(&map, &self.instance.map) {
                    self.put(index, &spawn_point);
                    return Ok(());
                }
                MapChoice::map(&map, spawn_point)
            }
        };
        self.seek(index, choice, Purpose::OrderedBy(by), now)
    }
}

pub(super) fn permissions_cue(permissions: &Permissions) -> Shown {
    Shown::new("standing", json!({ "type": "standing", "role": permissions.role }).to_string())
}
