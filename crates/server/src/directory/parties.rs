//! Everyone is in exactly one party, if only of themselves.

use holm_engine::PartyId;

use super::{Directory, Person, PersonId};
use crate::cluster::News;
use crate::host::{Errand, Mail};

/// That of its saved data.
pub(crate) fn party_key(party: PartyId) -> String {
    format!("party {}", party.0)
}

pub(crate) fn party_of_key(key: &str) -> Option<PartyId> {
    key.strip_prefix("party ")?.parse().ok().map(PartyId)
}

pub(super) fn new_code() -> String {
    crate::text::secret::<8>()
}

impl Directory {
    /// The leader comes first.
    pub(crate) fn members(&self, party: PartyId) -> impl Iterator<Item = (PersonId, &Person)> {
        self.parties.get(&party).into_iter().flatten().filter_map(|id| Some((*id, self.people.get(id)?)))
    }

    pub(crate) fn party_with_code(&self, code: &str) -> Option<PartyId> {
        self.person(*self.by_code.get(code.trim())?).map(|friend| friend.party)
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
        self.transfer(id, party);
        Ok(friend)
    }

    /// Leaves them in a party of their own, unless they are so already.
    pub(crate) fn leave_party(&mut self, id: PersonId) {
        if self.person(id).is_some_and(|person| self.members(person.party).count() > 1) {
            self.transfer(id, self.new_party());
        }
    }

    /// Does nothing unless `leader` leads their party. The links of those who stay change, so the old ones lead nowhere.
    pub(crate) fn expel(&mut self, leader: PersonId, id: PersonId) {
        let Some(party) = self.person(id).map(|person| person.party) else { return };
        if self.members(party).next().is_some_and(|(first, _)| first == leader) {
            self.newsroom.tell(|| News::Expelled { person: id, party });
            self.see_to_expulsion(id, party);
        }
    }

    /// Each node does this for its own people.
    pub(crate) fn see_to_expulsion(&mut self, id: PersonId, party: PartyId) {
        if self.here(id).is_some_and(|person| person.party == party) {
            self.leave_party(id);
        }
        let members = self.parties.get(&party).cloned().unwrap_or_default();
        members.into_iter().for_each(|member| self.transfer(member, party));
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

    pub(super) fn next_rank(&self, party: PartyId) -> u64 {
        self.members(party).last().map_or(0, |(_, last)| last.rank + 1)
    }

    /// Lists them under their party and their code.
    pub(super) fn enrol(&mut self, id: PersonId) {
        let Some(person) = self.people.get(&id) else { return };
        let members = self.parties.entry(person.party).or_default();
        let place = members.partition_point(|other| (self.people[other].rank, *other) < (person.rank, id));
        members.insert(place, id);
        self.by_code.insert(person.code.clone(), id);
        self.nudge(person.party);
    }

    /// Follow it with [`Directory::review`].
    pub(super) fn withdraw(&mut self, id: PersonId) {
        if let Some(person) = self.people.get(&id) {
            self.by_code.remove(&person.code);
            self.parties.entry(person.party).or_default().retain(|member| *member != id);
        }
    }

    pub(super) fn review(&mut self, party: PartyId) {
        if self.members(party).next().is_none() {
            self.parties.remove(&party);
            self.ended_parties.push(party);
        }
        self.nudge(party);
    }

    /// Of someone on this node. They get a new code, even if the party is the one that they are in.
    fn transfer(&mut self, id: PersonId, party: PartyId) {
        let Some((before, rank)) = self.here(id).map(|person| (person.party, person.rank)) else { return };
        let rank = if party == before { rank } else { self.next_rank(party) };
        self.withdraw(id);
        self.change(id, |presence| (presence.party, presence.rank, presence.code) = (party, rank, new_code()));
        self.enrol(id);
        self.review(before);
    }
}
