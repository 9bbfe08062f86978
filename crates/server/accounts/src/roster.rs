//! Everyone who has an account, present or not. A search reads the whole table, so it is not for the thread that runs tasks.

use std::collections::HashMap;

use holm_social::{AccountId, names};
use holm_store::{AccessLink, Account, Error, Role, Staff, Store, Time};
use serde::Serialize;

const PAGE_ROWS: usize = 100;
/// The deepest that paging goes. Reaching later rows takes a narrower search.
const MOST_SKIPPED: usize = 10_000;

#[derive(Default)]
pub struct Search {
    /// Any part of a name.
    pub text: String,
    /// The key of an invitation. If it is set, only the players who used that invitation match.
    pub invitation: Option<String>,
    pub id: Option<AccountId>,
    pub skipped: usize,
}

/// One row of the roster. `Person` in `web/src/admin/api.ts` has the same shape.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    id: AccountId,
    name: String,
    /// None if they are away, and empty while they load.
    map: Option<String>,
    role: Role,
    seen: Time,
    has_password: bool,
    is_vouched_for: bool,
    is_invited: bool,
    /// The label of the invitation that they used. Until the page of results is chosen, this holds the invitation's key.
    invitation: Option<String>,
}

/// Returns how many match, and a page of them: those who are here, and then the rest, each by name with the staff first.
/// `present` gives the map of each player who is online.
pub fn search(
    store: &Store,
    present: &HashMap<AccountId, String>,
    search: &Search,
    now: Time,
) -> Result<(usize, Vec<Entry>), Error> {
    let mut roles = HashMap::new();
    store.scan(now, |key, staff: Staff| _ = roles.insert(key.to_owned(), staff.role))?;
    let (part, skipped) = (names::searchable(&search.text), search.skipped.min(MOST_SKIPPED));
    let (mut count, mut found) = (0, Vec::new());
    let keep_first = |found: &mut Vec<Entry>| {
        found.sort_by_cached_key(|it| (it.map.is_none(), std::cmp::Reverse(it.role), it.name.to_lowercase(), it.id));
        found.truncate(skipped + PAGE_ROWS);
    };
    let mut consider = |key: &str, account: Account| {
        let is_wanted = !account.name.is_empty()
            && (search.invitation.is_none() || account.invitation == search.invitation)
            && (part.is_empty() || names::searchable(&account.name).contains(&part));
        let Some(id) = key.parse().ok().map(AccountId).filter(|_| is_wanted) else { return };
        count += 1;
        found.push(Entry {
            id,
            map: present.get(&id).cloned(),
            role: roles.get(key).copied().unwrap_or_default(),
            seen: account.seen,
            has_password: account.password.is_some(),
            is_vouched_for: account.is_vouched_for,
            is_invited: account.is_invited,
            invitation: account.invitation,
            name: account.name,
        });
        if found.len() > 4 * (skipped + PAGE_ROWS) {
            keep_first(&mut found);
        }
    };
    match search.id {
        Some(id) => {
            if let Some(account) = store.get(id, now)? {
                consider(&id.to_string(), account);
            }
        }
        None => store.scan(now, consider)?,
    }
    keep_first(&mut found);
    let mut page = found.split_off(skipped.min(found.len()));
    for entry in &mut page {
        if let Some(key) = &entry.invitation {
            entry.invitation = store.get::<AccessLink>(key, now)?.map(|pass| pass.label);
        }
    }
    Ok((count, page))
}

/// For the command line: the one player who has this name, or is written as `id:NUMBER`. An error lists the nearest.
pub fn find_player(store: &Store, typed: &str, now: Time) -> Result<Result<(u64, String), String>, Error> {
    let (wanted, id, part) = (names::forms(&names::clean(typed)), AccountId::parse(typed), names::searchable(typed));
    let (mut same, mut similar) = (Vec::new(), Vec::new());
    store.scan(now, |key, account: Account| {
        let Some(number) = key.parse::<u64>().ok().filter(|_| !account.name.is_empty()) else { return };
        if id.map_or_else(|| names::forms(&account.name)[1] == wanted[1], |id| id.0 == number) {
            same.push((number, account));
        } else if similar.len() < PAGE_ROWS && names::searchable(&account.name).contains(&part) {
            similar.push((number, account));
        }
    })?;
    let list = |found: &[(u64, Account)]| -> String {
        let line = |(number, it): &(u64, Account)| {
            format!("\n  id:{number}  {}, who last joined {} ago", it.name, holm_social::lengths::span(now - it.seen))
        };
        found.iter().take(PAGE_ROWS).map(line).collect()
    };
    Ok(match &same[..] {
        [(number, account)] => Ok((*number, account.name.clone())),
        [] if similar.is_empty() => Err(format!("nobody is called {typed:?}")),
        [] => Err(format!("nobody is called {typed:?}. These have it in their names:{}", list(&similar))),
        _ => Err(format!("several players have been called {typed:?}. Name one by their id:{}", list(&same))),
    })
}
