//! Everyone has a party of their own for good, and is either in that or visiting another.
//!
//! A party's saved data stays with the party, and so with its founder. Guests may play on in it while its founder is
//! away, but they go home if its founder goes visiting, or comes back and needs the room.

use holm_common::secrets;
use holm_replication::PartyId;
use serde::{Deserialize, Serialize};

use super::presence::PresenceEvent;
use super::registry::{OnlinePlayer, Registry};
use crate::message::PlayerMessage;
use crate::player::AccountId;

const SECRET_BYTES: usize = 8;
const MOST_EXPELLED: usize = 2000;

/// Where a party's code leads.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PartyLink {
    pub party: PartyId,
    pub giver: AccountId,
}

/// Makes a party code. It ends with the giver's account, by which the link is found while they are away.
pub(super) fn new_code(giver: AccountId) -> String {
    format!("{}{:x}", secrets::secret::<SECRET_BYTES>(), giver.0)
}

pub fn giver_of(code: &str) -> Option<AccountId> {
    u64::from_str_radix(code.get(2 * SECRET_BYTES..)?, 16).ok().map(AccountId)
}

impl Registry {
    /// The founder comes first.
    pub(super) fn members(&self, party: PartyId) -> impl Iterator<Item = (AccountId, &OnlinePlayer)> {
        self.parties.get(&party).into_iter().flatten().filter_map(|id| Some((*id, self.people.get(id)?)))
    }

    pub(super) fn party_link(&self, code: &str) -> Option<PartyLink> {
        self.person(*self.by_code.get(code.trim())?).map(|giver| PartyLink { party: giver.party, giver: giver.id })
    }

    pub(super) fn founder_of(&self, party: PartyId) -> Option<AccountId> {
        self.founders.get(&party).copied()
    }

    pub(super) fn join_party(
        &mut self,
        id: AccountId,
        link: Option<PartyLink>,
    ) -> Result<Option<AccountId>, &'static str> {
        const STALE: &str = "That party link is no longer good: ask your friend for a new one.";
        let PartyLink { party, giver } = link.ok_or(STALE)?;
        let is_good = self.person(giver).map_or(!self.expelled.contains(&(id, party)), |giver| giver.party == party);
        if self.person(id).is_none_or(|person| person.party != party) {
            if !is_good || (self.is_founder_visiting(party) && self.founder_of(party) != Some(id)) {
                return Err(STALE);
            } else if !self.takes_guests(party) && self.founder_of(party) != Some(id) {
                return Err("That party is full.");
            }
            self.transfer(id, party);
        }
        let others = || self.members(party).map(|(member, _)| member).filter(|member| *member != id);
        Ok(others().find(|member| *member == giver).or_else(|| others().next()))
    }

    pub(super) fn leave_party(&mut self, id: AccountId) {
        let Some((party, own_party)) = self.person(id).map(|person| (person.party, person.own_party)) else { return };
        if party != own_party {
            return self.transfer(id, own_party);
        }
        let guests: Vec<_> = self.members(party).map(|(member, _)| member).filter(|member| *member != id).collect();
        for guest in guests {
            self.expel(id, guest);
        }
    }

    pub(super) fn expel(&mut self, leader: AccountId, id: AccountId) {
        let Some(party) = self.person(id).map(|person| person.party) else { return };
        if id == leader {
            self.leave_party(id);
        } else if self.founder_of(party) == Some(leader) {
            self.events.publish(|| PresenceEvent::Expelled { person: id, party });
            self.apply_expulsion(id, party);
        }
    }

    /// Applies an expulsion to this node's players. Every node does the same for its own.
    pub(super) fn apply_expulsion(&mut self, id: AccountId, party: PartyId) {
        self.expelled.push_front((id, party));
        self.expelled.truncate(MOST_EXPELLED);
        if self.here(id).is_some_and(|person| person.party == party) {
            self.send_home(id);
        }
        for member in self.parties.get(&party).cloned().unwrap_or_default() {
            if self.here(member).is_some_and(|person| person.party == party) {
                self.transfer(member, party);
            }
        }
    }

    /// Has each member's map look at the party again.
    pub(super) fn notify_members(&self, party: PartyId) {
        for (id, instance) in self.members(party).filter_map(|(id, member)| Some((id, member.instance.as_ref()?))) {
            instance.deliver(id, PlayerMessage::PartyChanged);
        }
    }

    pub(super) fn takes_guests(&self, party: PartyId) -> bool {
        self.members(party).count() < self.party_size && !self.is_founder_visiting(party)
    }

    pub(super) fn rank_in(&self, party: PartyId, own_party: PartyId) -> u64 {
        if party == own_party { 0 } else { self.members(party).last().map_or(0, |(_, last)| last.rank) + 1 }
    }

    /// Lists them under their party and their code.
    pub(super) fn register(&mut self, id: AccountId) {
        let Some(person) = self.people.get(&id) else { return };
        let members = self.parties.entry(person.party).or_default();
        let place = members.partition_point(|other| (self.people[other].rank, *other) < (person.rank, id));
        members.insert(place, id);
        self.by_code.insert(person.code.clone(), id);
        self.notify_members(person.party);
    }

    /// Removes a player from the indices of parties and codes. Call [`Registry::review`] afterwards.
    pub(super) fn unregister(&mut self, id: AccountId) {
        if let Some(person) = self.people.get(&id) {
            self.by_code.remove(&person.code);
            self.parties.entry(person.party).or_default().retain(|member| *member != id);
        }
    }

    /// Each node sends home those of its own people who cannot stay, so all come to agree.
    pub(super) fn review(&mut self, party: PartyId) {
        let room = if self.is_founder_visiting(party) { 0 } else { self.party_size };
        let surplus = self.members(party).skip(room).map(|(id, _)| id).filter(|id| self.here(*id).is_some()).last();
        if let Some(guest) = surplus {
            return self.send_home(guest);
        }
        if self.members(party).next().is_none() {
            self.parties.remove(&party);
        }
        self.notify_members(party);
    }

    fn is_founder_visiting(&self, party: PartyId) -> bool {
        self.founders.get(&party).and_then(|founder| self.person(*founder)).is_some_and(|it| it.party != party)
    }

    fn send_home(&mut self, id: AccountId) {
        if let Some(own_party) = self.here(id).filter(|it| it.party != it.own_party).map(|it| it.own_party) {
            self.transfer(id, own_party);
            self.send(id, PlayerMessage::Notice("You are back in your own party.".into()));
        }
    }

    /// Moves a player on this node to a party. They get a new code, even if they are in that party already.
    fn transfer(&mut self, id: AccountId, party: PartyId) {
        let Some((before, own, rank)) = self.here(id).map(|it| (it.party, it.own_party, it.rank)) else { return };
        let rank = if party == before { rank } else { self.rank_in(party, own) };
        self.unregister(id);
        self.change(id, |presence| (presence.party, presence.rank, presence.code) = (party, rank, new_code(id)));
        self.register(id);
        self.review(before);
        self.review(party);
    }
}
