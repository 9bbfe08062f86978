//! Parties, as one map's players and script see them.

use std::sync::Arc;
use std::time::Instant;

use holm_data::Key;
use holm_engine::Shown;
use holm_protocol::{Goodbye, PartyRequest};
use holm_script::{PartyFacts, PartyMember};
use serde_json::json;

use super::seeking::Purpose;
use super::{Errand, Host};
use crate::connection::Ending;
use crate::crossing::{Landing, Wish};
use crate::directory::PersonId;
use crate::office::Denial;
use crate::{lock, names};

impl Host {
    pub(super) fn ask_party(&mut self, index: usize, request: PartyRequest, now: Instant) -> Result<(), Ending> {
        let Some(connection) = self.seats.get(index).map(|seat| &mut seat.connection) else { return Ok(()) };
        let me = connection.person;
        match request {
            PartyRequest::Leave => lock(&self.shared.directory).leave_party(me),
            PartyRequest::Remove(member) => lock(&self.shared.directory).expel(me, PersonId(member)),
            PartyRequest::Invite(name) => {
                if !connection.may_speak(self.shared.time(now)) {
                    return Ok(());
                }
                let (name, mut directory) = (names::clean(&name), lock(&self.shared.directory));
                let guest = names::forms(&name).iter().rev().find_map(|form| directory.named(form));
                let Some((guest, own)) = guest.filter(|guest| *guest != me).zip(directory.person(me)) else {
                    connection.notify(format!("Nobody else here is called {name}."));
                    return Ok(());
                };
                let cue = json!({ "type": "invitation", "from": own.name, "code": own.code });
                directory.send(guest, Errand::Invitation { from: me, cue: Shown::new("invitation", cue.to_string()) });
                connection.notify(format!("You have invited {name}."));
            }
            PartyRequest::Join(code) if self.shared.cluster.is_none() => return self.join_party(index, &code, now),
            PartyRequest::Join(code) => {
                let shared = Arc::clone(&self.shared);
                self.shared.tell_office(move |office| match office.read_party(&code) {
                    Ok(()) => shared.send(me, Errand::JoinParty(code)),
                    Err(Denial(_, why)) => shared.send(me, Errand::Notice(why)),
                });
            }
        }
        Ok(())
    }

    pub(super) fn join_party(&mut self, index: usize, code: &str, now: Instant) -> Result<(), Ending> {
        match self.seats.get(index).and_then(|seat| seat.connection.join_party(code, &self.shared)) {
            Some(friend) if !self.seats_by_person.contains_key(&friend) => {
                self.seek(index, Wish::beside(friend), Purpose::Friend, now)
            }
            _ => Ok(()),
        }
    }

    /// Tells a player and the script of their party as it now is.
    pub(super) fn review_party(&mut self, index: usize, now: Instant) -> Result<(), Ending> {
        let Some(seat) = self.seats.get(index).filter(|seat| seat.state.entrance.is_none()) else { return Ok(()) };
        let (person, former) = (seat.connection.person, seat.state.party.id);
        let (party, cue) = self.look_up_party(person);
        if party.id != former && !self.acquire_documents(&[Key::party(party.id.0)]).map_err(|_| Goodbye::Unavailable)? {
            self.awaiting_data.insert(person);
            return Ok(());
        }
        let Some(stay) = self.seats.get(index).map(|seat| &mut seat.state) else { return Ok(()) };
        self.room.map().show_at_once(Some(stay.avatar), &cue);
        if (party.id, &party.members) != (stay.party.id, &stay.party.members) {
            self.room.set_party(stay.avatar, &party);
        }
        let is_outsider = self.instance.party.is_some_and(|owner| owner != party.id)
            && stay.crossing.is_none()
            && stay.search.is_none();
        *stay.party = party;
        // After a crash they come back to the party that is saved with their place.
        self.keep_place(index);
        if is_outsider { self.send_away(index, &self.instance.map.clone(), Landing::Start, now) } else { Ok(()) }
    }

    /// For the script, and for the page.
    pub(super) fn look_up_party(&self, id: PersonId) -> (PartyFacts, Shown) {
        let directory = lock(&self.shared.directory);
        let (party, code) = directory.person(id).map(|it| (it.party, it.code.as_str())).unwrap_or_default();
        let shown = directory
            .members(party)
            .map(|(id, member)| json!({ "number": id.0, "name": member.name, "map": member.map }));
        let (most, shown) = (self.edition.world.party_size, shown.collect::<Vec<_>>());
        let is_guest = directory.person(id).is_some_and(|it| it.party != it.own_party);
        let cue =
            json!({ "type": "party", "code": code, "you": id.0, "most": most, "members": shown, "isGuest": is_guest });
        let members =
            directory.members(party).map(|(id, it)| PartyMember { account: id.to_string(), name: it.name.clone() });
        let facts = PartyFacts { id: party, members: members.collect() };
        (facts, Shown::new("party", cue.to_string()))
    }
}
