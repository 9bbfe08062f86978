//! Everyone is in exactly one party, if only of themselves.

use holm_engine::PartyId;

use super::{Directory, Person, PersonId};
use crate::host::{Errand, Mail};

/// That of its saved data.
pub(crate) fn party_key(party: PartyId) -> String {
    format!("party {}", party.0)
}

pub(crate) fn party_of_key(key: &str) -> Option<PartyId> {
    key.strip_prefix("party ")?.parse().ok().map(PartyId)
}

impl Directory {
    /// The leader comes first.
    pub(crate) fn members(&self, party: PartyId) -> impl Iterator<Item = (PersonId, &Person)> {
        self.parties.get(&party).into_iter().flatten().filter_map(|id| Some((*id, self.people.get(id)?)))
    }

    /// Joins the party of whoever has this code. Returns them.
    pub(crate) fn join_party(&mut self, id: PersonId, code: &str, most: usize) -> Result<PersonId, &'static str> {
        const STALE: &str = "That party link is no longer good: ask your friend for a new one.";
        let friend = *self.by_code.get(code.trim()).ok_or(STALE)?;
        let party = self.person(friend).ok_or(STALE)?.party;
        if self.person(id).is_some_and(|person| person.party == party) {
            return Ok(friend);
        } else if self.members(party).count() >= most {
            return Err("That party is full.");
        }
        self.withdraw(id);
        self.enrol(id, party);
        Ok(friend)
    }

    /// Leaves them in a party of their own, unless they are so already.
    pub(crate) fn leave_party(&mut self, id: PersonId) {
        if self.person(id).is_some_and(|person| self.members(person.party).count() > 1) {
            self.withdraw(id);
            let party = self.new_party();
            self.enrol(id, party);
        }
    }

    /// Does nothing unless `leader` leads their party. The links of those who stay change, so the old ones lead nowhere.
    pub(crate) fn expel(&mut self, leader: PersonId, id: PersonId) {
        let Some(party) = self.person(id).map(|person| person.party) else { return };
        if self.members(party).next().is_some_and(|(first, _)| first == leader) {
            self.leave_party(id);
            self.parties
                .get(&party)
                .cloned()
                .unwrap_or_default()
                .into_iter()
                .for_each(|member| self.renew_code(member));
        }
    }

    /// Has each member's map look at the party again.
    pub(super) fn nudge(&self, party: PartyId) {
        for (id, instance) in self.members(party).filter_map(|(id, member)| Some((id, member.instance.as_ref()?))) {
            instance.mail(Mail::Errand(id, Errand::PartyChanged));
        }
    }

    /// Those that have been left with nobody here.
    pub(crate) fn take_ended_parties(&mut self) -> Vec<PartyId> {
        std::mem::take(&mut self.ended_parties)
    }

    pub(super) fn new_party(&self) -> PartyId {
        PartyId(self.store.new_id())
    }

    pub(super) fn enrol(&mut self, id: PersonId, party: PartyId) {
        self.people.get_mut(&id).into_iter().for_each(|person| person.party = party);
        self.parties.entry(party).or_default().push(id);
        self.renew_code(id);
        self.nudge(party);
    }

    pub(super) fn withdraw(&mut self, id: PersonId) {
        let Some(&Person { party, ref code, .. }) = self.people.get(&id) else { return };
        let members = self.parties.entry(party).or_default();
        self.by_code.remove(code);
        members.retain(|member| *member != id);
        if members.is_empty() {
            self.parties.remove(&party);
            self.ended_parties.push(party);
        }
        self.nudge(party);
    }

    fn renew_code(&mut self, id: PersonId) {
        if let Some(person) = self.people.get_mut(&id) {
            self.by_code.remove(&std::mem::replace(&mut person.code, crate::text::secret::<8>()));
            self.by_code.insert(person.code.clone(), id);
        }
    }
}
