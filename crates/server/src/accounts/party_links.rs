//! Party links, which go on working while their giver is away.

use holm_data::Key;
use holm_engine::PartyId;
use holm_store::{OwnParty, Place, Time};

use super::{AccountResult, AccountTask, Kind};
use crate::directory::{AccountId, PartyLink, giver_of};
use crate::lock;

/// After its giver was last here. Past that, an old link would let a stranger spend what the party has.
const LINK_SECONDS: Time = 86_400;

impl AccountTask<'_> {
    /// Before someone joins by a code. The party may so far have been on other nodes alone, so its data is read.
    pub(crate) fn open_party_link(&self, code: &str) -> AccountResult<Option<PartyLink>> {
        let link = self.party_link(code)?;
        if let Some(link) = link {
            self.shared.documents.read_now(&Key::party(link.party.0))?;
        }
        Ok(link)
    }

    /// For a join screen: the name of the founder of the party that a code leads to.
    pub(crate) fn party_founder(&self, code: &str) -> AccountResult<Option<String>> {
        let Some(PartyLink { party, giver }) = self.party_link(code)? else { return Ok(None) };
        let is_givers = self.get::<OwnParty>(giver)?.is_some_and(|own| own.party == party.0);
        let here = lock(&self.shared.directory).founder_of(party);
        let founder = here.unwrap_or(if is_givers { giver } else { AccountId(party.0) });
        Ok(self.user(founder)?.or(self.user(giver)?).map(|user| user.account.name))
    }

    /// The party and the code of the link that someone last had, unless that has lapsed.
    pub(super) fn last_party_link(&self, place: &Place) -> Option<(PartyId, String)> {
        let is_good = !place.party_code.is_empty() && self.time - place.seen < LINK_SECONDS;
        is_good.then(|| (PartyId(place.party), place.party_code.clone()))
    }

    fn party_link(&self, code: &str) -> AccountResult<Option<PartyLink>> {
        let (code, directory) = (code.trim(), lock(&self.shared.directory));
        let Some(giver) = giver_of(code).filter(|giver| directory.person(*giver).is_none()) else {
            return Ok(directory.party_link(code));
        };
        drop(directory);
        let last = self.get::<Place>(giver)?.and_then(|place| self.last_party_link(&place));
        let is_banned = self.get::<holm_store::Sanction>(Kind::Ban.key(giver))?.is_some();
        Ok(last.filter(|(_, own)| own == code && !is_banned).map(|(party, _)| PartyLink { party, giver }))
    }
}
