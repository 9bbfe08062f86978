//! Parties, as one map's players and script see them.

use std::sync::Arc;
use std::time::Instant;

use holm_data::Key;
use holm_engine::Shown;
use holm_protocol::{Goodbye, PartyRequest};
use holm_script::{PartyFacts, PartyMember};
use serde_json::json;

use super::seeking::Purpose;
use super::{Host, PlayerMessage};
use crate::accounts::Refusal;
use crate::connection::CloseReason;
use crate::directory::{AccountId, PartyLink};
use crate::transfer::{MapChoice, SpawnPoint};
use crate::{lock, names};

impl Host {
    pub(super) fn ask_party(&mut self, index: usize, request: PartyRequest, now: Instant) -> Result<(), CloseReason> {
        let Some(connection) = self.seats.get(index).map(|seat| &mut seat.connection) else { return Ok(()) };
        let me = connection.person;
        match request {
            PartyRequest::Leave => lock(&self.shared.directory).leave_party(me),
            PartyRequest::Remove(member) => lock(&self.shared.directory).expel(me, AccountId(member)),
            PartyRequest::Invite(name) => {
                if !connection.may_speak(&self.shared.rules.current().saved, self.shared.time(now)) {
                    return Ok(());
                }
                let (id, name, mut directory) =
                    (AccountId::parse(&name), names::clean(&name), lock(&self.shared.directory));
                let guest = id.or_else(|| names::forms(&name).iter().rev().find_map(|form| directory.named(form)));
                let guest = guest.filter(|guest| *guest != me).and_then(|guest| directory.person(guest));
                let Some((guest, own)) = guest.zip(directory.person(me)) else {
                    let nobody = format!("Nobody else here is called {name}.");
                    connection.notify(if id.is_some() { "That player is not here just now." } else { &nobody });
                    return Ok(());
                };
                let (guest, name) = (guest.id, guest.name.clone());
                let cue = json!({ "type": "invitation", "from": own.name, "code": own.code });
                directory.send(
                    guest,
                    PlayerMessage::Invitation { from: me, cue: Shown::new("invitation", cue.to_string()) },
                );
                connection.notify(format!("You have invited {name}."));
            }
            PartyRequest::Join(code) => {
                let link = lock(&self.shared.directory).party_link(&code);
                if link.is_some() && self.shared.cluster.is_none() {
                    return self.join_party(index, link, now);
                }
                let shared = Arc::clone(&self.shared);
                self.shared.tell_task(move |task| match task.open_party_link(&code) {
                    Ok(link) => shared.send(me, PlayerMessage::JoinParty(link)),
                    Err(Refusal(_, why)) => shared.send(me, PlayerMessage::Notice(why)),
                });
            }
        }
        Ok(())
    }

    pub(super) fn join_party(
        &mut self,
        index: usize,
        link: Option<PartyLink>,
        now: Instant,
    ) -> Result<(), CloseReason> {
        match self.seats.get(index).and_then(|seat| seat.connection.join_party(link, &self.shared)) {
            Some(friend) if !self.seats_by_person.contains_key(&friend) => {
                self.seek(index, MapChoice::beside(friend), Purpose::Friend, now)
            }
            _ => Ok(()),
        }
    }

    /// Tells a player and the script of their party as it now is.
    pub(super) fn review_party(&mut self, index: usize, now: Instant) -> Result<(), CloseReason> {
        let Some(seat) = self.seats.get(index).filter(|seat| seat.state.pending_spawn.is_none()) else { return Ok(()) };
        let (person, former) = (seat.connection.person, seat.state.party.id);
        let (party, code, cue) = self.look_up_party(person);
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
            && stay.transfer.is_none()
            && stay.search.is_none();
        (*stay.party, stay.party_code) = (party, code);
        // After a crash they come back to the party that is saved with their place.
        self.keep_place(index);
        if is_outsider { self.send_away(index, &self.instance.map.clone(), SpawnPoint::Start, now) } else { Ok(()) }
    }

    /// For the script, the code of their link, and for the page.
    pub(super) fn look_up_party(&self, id: AccountId) -> (PartyFacts, String, Shown) {
        let directory = lock(&self.shared.directory);
        let (party, code) = directory.person(id).map(|it| (it.party, it.code.as_str())).unwrap_or_default();
        let shown = directory
            .members(party)
            .map(|(id, member)| json!({ "number": id.0, "name": member.name, "map": member.map }));
        let (most, shown) = (self.edition.world.party_size, shown.collect::<Vec<_>>());
        let is_guest = directory.person(id).is_some_and(|it| it.party != it.own_party);
        let leader = directory.founder_of(party);
        let cue = json!({
            "type": "party", "code": code, "you": id.0, "leader": leader, "most": most, "members": shown, "isGuest": is_guest,
        });
        let members =
            directory.members(party).map(|(id, it)| PartyMember { account: id.to_string(), name: it.name.clone() });
        let facts = PartyFacts { id: party, members: members.collect() };
        (facts, code.into(), Shown::new("party", cue.to_string()))
    }
}
