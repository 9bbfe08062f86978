//! Party links, which go on working while their giver is away.

use holm_data::Key;
use holm_social::PartyId;
use holm_social::{AccountId, PartyLink, giver_of};
use holm_store::{LastPlace, OwnParty, Time};

use crate::refusal::AccountResult;
use crate::sanctions::Kind;
use crate::service::AccountTask;
use crate::users;

/// How long a link works after its giver was last online. An older link would let a stranger spend what the party has.
const LINK_SECONDS: Time = 86_400;

/// Resolves a party code before someone joins by it. The party's data is read, since so far only other nodes may have had it.
pub fn open(task: &AccountTask, code: &str) -> AccountResult<Option<PartyLink>> {
    let link = find_link(task, code)?;
    if let Some(link) = link {
        task.accounts.documents.read_now(&Key::party(link.party.0))?;
    }
    Ok(link)
}

/// For a join screen: the name of the founder of the party that a code leads to.
pub fn founder_name(task: &AccountTask, code: &str) -> AccountResult<Option<String>> {
    let Some(PartyLink { party, giver }) = find_link(task, code)? else { return Ok(None) };
    let is_givers = task.get::<OwnParty>(giver)?.is_some_and(|own| own.party == party.0);
    let here = task.directory.founder_of(party);
    let founder = here.unwrap_or(if is_givers { giver } else { AccountId(party.0) });
    Ok(users::find(task, founder)?.or(users::find(task, giver)?).map(|user| user.account.name))
}

/// Returns the party and the code of a player's last link, unless that link has lapsed.
pub(crate) fn last_link(task: &AccountTask, place: &LastPlace) -> Option<(PartyId, String)> {
    let is_good = !place.party_code.is_empty() && task.time - place.seen < LINK_SECONDS;
    is_good.then(|| (PartyId(place.party), place.party_code.clone()))
}

fn find_link(task: &AccountTask, code: &str) -> AccountResult<Option<PartyLink>> {
    let code = code.trim();
    let link = task.directory.party_link(code);
    let Some(giver) = giver_of(code).filter(|giver| link.is_none() && !task.directory.is_online(*giver)) else {
        return Ok(link);
    };
    let last = task.get::<LastPlace>(giver)?.and_then(|place| last_link(task, &place));
    let is_banned = task.get::<holm_store::Sanction>(Kind::Ban.key(giver))?.is_some();
    Ok(last.filter(|(_, own)| own == code && !is_banned).map(|(party, _)| PartyLink { party, giver }))
}
