//! Everyone is in exactly one party, if only of themselves.

use holm_engine::PartyId;

use super::{Directory, Person, PersonId};
use crate::host::Mail;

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

    /// Joins the party of whoever has this code. Returns them, and the party that was left if that was the end of it.
    pub(crate) fn join_party(
        &mut self,
        id: PersonId,
        code: &str,
        most: usize,
    ) -> Result<(PersonId, Option<PartyId>), &'static str> {
        const STALE: &str = "That party link is no longer good: ask your friend for a new one.";
        let friend = *self.by_code.get(code.trim()).ok_or(STALE)?;
        let party = self.person(friend).ok_or(STALE)?.party;
        if self.person(id).is_some_and(|person| person.party == party) {
            return Ok((friend, None));
        } else if self.members(party).count() >= most {
            return Err("That party is full.");
        }
        let ended = self.withdraw(id);
        self.enrol(id, party);
        Ok((friend, ended))
    }

    /// Leaves them in a party of their own, unless they are so already.
    pub(crate) fn leave_party(&mut self, id: PersonId) {
        if self.person(id).is_some_and(|person| self.members(person.party).count() > 1) {
            self.withdraw(id);
            let party = PartyId(self.next_number());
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
        self.members(party).for_each(|(id, _)| self.mail_person(id, Mail::PartyChanged(id)));
    }

    pub(super) fn enrol(&mut self, id: PersonId, party: PartyId) {
        self.people.get_mut(&id).into_iter().for_each(|person| person.party = party);
        self.parties.entry(party).or_default().push(id);
        self.renew_code(id);
        self.nudge(party);
    }

    /// Returns their party, if that was the end of it.
    pub(super) fn withdraw(&mut self, id: PersonId) -> Option<PartyId> {
        let Person { party, code, .. } = self.people.get(&id)?;
        let (party, members) = (*party, self.parties.get_mut(party)?);
        self.by_code.remove(code);
        members.retain(|member| *member != id);
        let ended = members.is_empty().then(|| self.parties.remove(&party)).map(|_| party);
        self.nudge(party);
        ended
    }

    fn renew_code(&mut self, id: PersonId) {
        if let Some(person) = self.people.get_mut(&id) {
            self.by_code.remove(&std::mem::replace(&mut person.code, crate::text::secret::<8>()));
            self.by_code.insert(person.code.clone(), id);
        }
    }
}
