//! What other threads ask a map to do for one of its players.

use std::time::Instant;

use holm_engine::{Region, Shown};
use holm_protocol::Goodbye;
use holm_world::same_name;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Host;
use super::seeking::Purpose;
use crate::chat::Line;
use crate::connection::{Connection, Ending};
use crate::crossing::{Landing, Wish};
use crate::directory::{PartyLink, PersonId};
use crate::office::{Credential, SHARED_MUTE, Standing};
use crate::reception::Knock;

#[derive(Serialize, Deserialize)]
pub(crate) enum Errand {
    PartyChanged,
    Hear(Line),
    Notice(String),
    Cue(Shown),
    Invitation {
        from: PersonId,
        cue: Shown,
    },
    Standing(Standing),
    /// With words that say why.
    Expel(Goodbye, String),
    /// Ends their connection if it has this token, or for the second, any other.
    SignOut(Credential),
    SignOutUnless(Credential),
    Go {
        to: Destination,
        by: PersonId,
    },
    /// The party's data has been read. None stands for a code that leads nowhere.
    JoinParty(Option<PartyLink>),
    /// This node is draining.
    Resettle,
    /// A new connection has the same identity. It stays last, since skipping it would renumber any after it.
    #[serde(skip)]
    Relink(Box<Knock>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Destination {
    Beside(PersonId),
    /// Without a region, its start.
    Map(String, Option<Region>),
}

impl Errand {
    pub(crate) fn may_end_connection(&self) -> bool {
        matches!(self, Self::Expel(..) | Self::SignOut(_) | Self::SignOutUnless(_))
    }

    /// Does one of those.
    pub(crate) fn end(self, connection: &mut Connection) -> Result<(), Ending> {
        match self {
            Self::Expel(reason, words) => {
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
    pub(super) fn run_errand(&mut self, person: PersonId, errand: Errand, now: Instant) {
        match self.seats_by_person.get(&person) {
            Some(&index) => self.attend(index, now, |host, index, now| host.do_errand(index, errand, now)),
            None => self.shared.send(person, errand),
        }
    }

    fn do_errand(&mut self, index: usize, errand: Errand, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let (connection, avatar) = (&mut seat.connection, Some(seat.state.avatar));
        match errand {
            Errand::Relink(knock) => return self.relink(index, knock, now),
            Errand::PartyChanged => return self.review_party(index, now),
            Errand::Hear(line) => connection.hear(&line),
            Errand::Notice(text) => connection.notify(text),
            Errand::Invitation { from, .. } if connection.standing.blocked.contains(&from) => {}
            Errand::Cue(cue) | Errand::Invitation { cue, .. } => self.room.map().show_at_once(avatar, &cue),
            Errand::Standing(standing) => {
                self.room.map().show_at_once(avatar, &standing_cue(&standing));
                if standing.is_mute_shared && !connection.standing.is_mute_shared {
                    connection.notify(SHARED_MUTE);
                }
                *connection.standing = standing;
            }
            Errand::Expel(..) | Errand::SignOut(_) | Errand::SignOutUnless(_) => return errand.end(connection),
            Errand::JoinParty(link) => return self.join_party(index, link, now),
            Errand::Resettle => return self.resettle(index, now),
            Errand::Go { to, by } => return self.go(index, to, by, now),
        }
        Ok(())
    }

    fn go(&mut self, index: usize, to: Destination, by: PersonId, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index) else { return Ok(()) };
        let (person, is_staying) = (seat.connection.person, seat.state.crossing.is_none());
        (person != by).then(|| seat.connection.notify("The staff have moved you."));
        let wish = match to {
            Destination::Beside(friend) if is_staying && self.seats_by_person.contains_key(&friend) => {
                self.put(index, &Landing::Beside(friend));
                return Ok(());
            }
            Destination::Beside(friend) => Wish::beside(friend),
            Destination::Map(map, region) => {
                let landing = region.map_or(Landing::Start, Landing::At);
                if is_staying && same_name(&map, &self.instance.map) {
                    self.put(index, &landing);
                    return Ok(());
                }
                Wish::map(&map, landing)
            }
        };
        self.seek(index, wish, Purpose::OrderedBy(by), now)
    }
}

pub(super) fn standing_cue(standing: &Standing) -> Shown {
    Shown::new("standing", json!({ "type": "standing", "role": standing.role }).to_string())
}
