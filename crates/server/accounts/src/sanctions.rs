//! Bans and mutes, and whom each covers.
//!
//! A new guest is one click away, so a sanction also covers the guests of its player's browser, and a ban may cover
//! their address. Everyone whom it lands on in that way is listed with it, and staff can free each of them. The lease
//! of a player's account guards the rows of their sanctions.

use std::net::{IpAddr, Ipv4Addr};

use holm_protocol::DisconnectReason;
use holm_social::lengths::span;
use holm_social::{AccountId, Permissions, PlayerMessage, SHARED_MUTE};
use holm_store::{Batch, Role, Sanction, Time};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::refusal::AccountResult;
use crate::service::AccountTask;
use crate::users;
use crate::users::User;

/// The cap on each list in a sanction's row: the other players, the browsers, and the players that one browser leads to.
const MOST_LISTED: usize = 100;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Mute,
    Ban,
}

/// Why a sanction covers someone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Own,
    Browser,
    Address,
}

impl Kind {
    pub(crate) const ALL: [Self; 2] = [Self::Mute, Self::Ban];

    pub(crate) fn name(self) -> &'static str {
        ["mute", "ban"][self as usize]
    }

    pub(crate) fn key(self, whose: impl std::fmt::Display) -> String {
        format!("{} {whose}", self.name())
    }

    fn browser_key(self, mark: &str) -> String {
        format!("browser {}", self.key(mark))
    }
}

/// A tunnel or a proxy is saved by a description, and not as an address. Older accounts may have loopback.
pub(crate) fn is_bannable(address: &str) -> bool {
    let address = address.trim_end_matches("/64").parse::<IpAddr>();
    address.is_ok_and(|it| it != Ipv4Addr::LOCALHOST && !it.is_unspecified())
}

fn address_key(address: &str) -> String {
    format!("address {address}")
}

/// Adds an item unless it is already listed, and returns whether it was new. A full list drops its oldest item.
fn remember<T: PartialEq>(list: &mut Vec<T>, item: T) -> bool {
    let is_new = !list.contains(&item);
    if is_new {
        list.drain(..list.len().saturating_sub(MOST_LISTED - 1));
        list.push(item);
    }
    is_new
}

/// Returns every sanction of one kind that covers a player, with their own first.
pub(crate) fn covering(
    task: &AccountTask,
    kind: Kind,
    User { id, account }: &User,
) -> AccountResult<Vec<(Reach, Sanction)>> {
    let mut found = Vec::from_iter(task.get::<Sanction>(kind.key(id))?.map(|own| (Reach::Own, own)));
    let mut sources: Vec<(Reach, u64)> = account.sanctioned_with.iter().map(|it| (Reach::Browser, *it)).collect();
    let is_guest = account.password.is_none() && !account.is_vouched_for && !account.browser.is_empty();
    let mut at_browser = Vec::new();
    if is_guest && let Some(row) = task.get::<Sanction>(kind.browser_key(&account.browser))? {
        at_browser = [row.also, vec![row.account]].concat();
        sources.extend(at_browser.iter().map(|source| (Reach::Browser, *source)));
    }
    if kind == Kind::Ban {
        let row = task.get::<Sanction>(address_key(&account.address))?;
        sources.extend(row.map(|row| (Reach::Address, row.account)));
    }
    if sources.is_empty() || task.role(*id)? > Role::Player {
        return Ok(found);
    }
    for (reach, source) in sources {
        let Some(sanction) = task.get::<Sanction>(kind.key(source))? else { continue };
        let has_browser = sanction.browsers.as_ref().is_none_or(|all| all.contains(&account.browser));
        let covers = match reach {
            Reach::Address => sanction.address.as_ref() == Some(&account.address),
            _ if at_browser.contains(&source) && has_browser => true,
            _ => account.sanctioned_with.contains(&source) && sanction.also.contains(&id.0),
        };
        if covers && !sanction.freed.contains(&id.0) && found.iter().all(|(_, known)| known.account != source) {
            found.push((reach, sanction));
        }
    }
    Ok(found)
}

/// Like [`covering`], but also lists the player in each other player's sanction that covers them. Their own mute is
/// extended to their present browser.
pub(crate) fn enforce(task: &AccountTask, kind: Kind, user: &User) -> AccountResult<Vec<(Reach, Sanction)>> {
    let (found, browser) = (covering(task, kind, user)?, &user.account.browser);
    for (reach, sanction) in &found {
        let lacks_browser = |all: &Vec<String>| !all.is_empty() && !browser.is_empty() && !all.contains(browser);
        match reach {
            Reach::Own if kind == Kind::Mute && sanction.browsers.as_ref().is_some_and(lacks_browser) => {
                amend(task, kind, user.id, |mute| {
                    _ = remember(mute.browsers.get_or_insert_default(), browser.clone())
                })?;
                mark_browser(task, kind, sanction, browser)?;
            }
            Reach::Own => {}
            _ if sanction.also.contains(&user.id.0) => {}
            _ => amend(task, kind, AccountId(sanction.account), |it| _ = remember(&mut it.also, user.id.0))?,
        }
    }
    Ok(found)
}

/// Keeps a guest covered by the sanctions on their browser. Call it before the guest gets a password.
pub(crate) fn carry_over(task: &AccountTask, user: &mut User) -> AccountResult<()> {
    for kind in Kind::ALL {
        for (reach, sanction) in enforce(task, kind, user)? {
            if reach == Reach::Browser {
                remember(&mut user.account.sanctioned_with, sanction.account);
            }
        }
    }
    Ok(())
}

/// Imposes a sanction, replacing the player's earlier one of that kind. Whoever that one covered or had freed stays so.
pub(crate) fn impose(task: &AccountTask, kind: Kind, mut sanction: Sanction, on: &User) -> AccountResult<()> {
    let (earlier, store) = (remove(task, kind, on.id)?.unwrap_or_default(), task.store);
    let mut browsers = earlier.browsers.unwrap_or_default();
    if !on.account.browser.is_empty() {
        remember(&mut browsers, on.account.browser.clone());
    }
    for browser in &browsers {
        mark_browser(task, kind, &sanction, browser)?;
    }
    if let Some(address) = &sanction.address {
        store.put(address_key(address), &Sanction { account: on.id.0, until: sanction.until, ..Sanction::default() });
    }
    (sanction.browsers, sanction.also, sanction.freed) = (Some(browsers), earlier.also, earlier.freed);
    store.put(kind.key(on.id), &sanction);
    review_others(task, kind, &sanction)
}

/// Lifts a player's own sanction, and frees them from those of others. Returns every sanction that covered them.
pub(crate) fn lift(task: &AccountTask, kind: Kind, user: &User) -> AccountResult<Vec<(Reach, Sanction)>> {
    let found = covering(task, kind, user)?;
    for (reach, sanction) in &found {
        if *reach == Reach::Own {
            remove(task, kind, user.id)?;
            review_others(task, kind, sanction)?;
        } else {
            free(task, kind, AccountId(sanction.account), user.id)?;
        }
    }
    Ok(found)
}

/// Frees one player from the sanction of another, wherever they next come from.
pub(crate) fn free(task: &AccountTask, kind: Kind, source: AccountId, id: AccountId) -> AccountResult<()> {
    amend(task, kind, source, |sanction| {
        sanction.also.retain(|other| *other != id.0);
        remember(&mut sanction.freed, id.0);
    })
}

/// Narrows a sanction so that it covers only its own player. Returns false if they have none.
pub(crate) fn narrow(task: &AccountTask, kind: Kind, id: AccountId) -> AccountResult<bool> {
    let Some(before) = remove(task, kind, id)? else { return Ok(false) };
    let narrowed = Sanction { address: None, browsers: Some(Vec::new()), also: Vec::new(), ..before.clone() };
    task.store.put(kind.key(id), &narrowed);
    review_others(task, kind, &before).map(|()| true)
}

pub(crate) fn remove(task: &AccountTask, kind: Kind, id: AccountId) -> AccountResult<Option<Sanction>> {
    let Some(sanction) = task.get::<Sanction>(kind.key(id))? else { return Ok(None) };
    let mut batch = Batch::default();
    batch.remove::<Sanction>(kind.key(id));
    if let Some(key) = sanction.address.as_deref().map(address_key) {
        // The address may since have been banned for somebody else.
        if task.get::<Sanction>(&key)?.is_some_and(|row| row.account == id.0) {
            batch.remove::<Sanction>(key);
        }
    }
    task.store.write(batch);
    Ok(Some(sanction))
}

/// Lists a player's own sanctions, for an export of their data.
pub(crate) fn list_own(task: &AccountTask, id: AccountId) -> AccountResult<Vec<Value>> {
    let mut own = Vec::new();
    for kind in Kind::ALL {
        let sanction = task.get::<Sanction>(kind.key(id))?;
        own.extend(sanction.map(|it| json!({ "kind": kind.name(), "reason": it.reason, "until": it.until })));
    }
    Ok(own)
}

pub(crate) fn permissions_of(task: &AccountTask, user: &User) -> AccountResult<Permissions> {
    let mutes = enforce(task, Kind::Mute, user)?;
    Ok(Permissions {
        role: task.role(user.id)?,
        muted_until: mutes.iter().map(|(_, mute)| mute.until.unwrap_or(Time::MAX)).max().unwrap_or(0),
        is_mute_shared: mutes.first().is_some_and(|(reach, _)| *reach != Reach::Own),
        blocked: user.account.blocked.iter().copied().map(AccountId).collect(),
    })
}

/// Sends a player's permissions to their map, if they are online.
pub(crate) fn publish_permissions(task: &AccountTask, user: &User) -> AccountResult<()> {
    task.directory.send(user.id, PlayerMessage::Permissions(permissions_of(task, user)?));
    Ok(())
}

/// Returns what to tell a player whom a sanction covers. Only the sanctioned player is told the staff's reason.
pub(crate) fn explain(task: &AccountTask, kind: Kind, (reach, sanction): &(Reach, Sanction)) -> String {
    let reason = match (reach, kind) {
        (Reach::Own, _) => sanction.reason.as_str(),
        (Reach::Address, _) => "The ban is on this network's address.",
        (Reach::Browser, Kind::Mute) => SHARED_MUTE,
        (Reach::Browser, Kind::Ban) => {
            "The ban is on this browser's guests, because of someone who played here earlier. The staff can free you."
        }
    };
    let length = sanction.until.map(|until| format!("It ends in {}.", span(until - task.time)));
    let stop = if reason.ends_with(char::is_alphanumeric) { "." } else { "" };
    format!("{reason}{stop} {}", length.unwrap_or_default()).trim().into()
}

/// Applies a changed sanction to the online players who share one of its browsers, as in a second tab, or are listed in it.
fn review_others(task: &AccountTask, kind: Kind, sanction: &Sanction) -> AccountResult<()> {
    let is_affected = |id: AccountId, browser: &String| {
        sanction.also.contains(&id.0) || sanction.browsers.as_ref().is_none_or(|all| all.contains(browser))
    };
    let others =
        task.directory.select(|it| (it.id.0 != sanction.account && is_affected(it.id, &it.browser)).then_some(it.id));
    for id in others {
        let Some(user) = users::find(task, id)? else { continue };
        let found = enforce(task, kind, &user)?;
        match (kind, found.iter().find(|(reach, _)| *reach == Reach::Browser)) {
            (Kind::Mute, _) => publish_permissions(task, &user)?,
            (Kind::Ban, Some(ban)) => {
                task.directory.send(id, PlayerMessage::Disconnect(DisconnectReason::Banned, explain(task, kind, ban)))
            }
            (Kind::Ban, None) => {}
        }
    }
    Ok(())
}

fn mark_browser(task: &AccountTask, kind: Kind, sanction: &Sanction, browser: &str) -> AccountResult<()> {
    let mut row = Sanction { account: sanction.account, until: sanction.until, ..Sanction::default() };
    if let Some(earlier) = task.get::<Sanction>(kind.browser_key(browser))? {
        row.until = earlier.until.zip(sanction.until).map(|(a, b)| a.max(b));
        row.also = earlier.also;
        remember(&mut row.also, earlier.account);
    }
    task.store.put(kind.browser_key(browser), &row);
    Ok(())
}

fn amend(task: &AccountTask, kind: Kind, source: AccountId, change: impl FnOnce(&mut Sanction)) -> AccountResult<()> {
    task.lease_account(source)?;
    if let Some(mut sanction) = task.get::<Sanction>(kind.key(source))? {
        change(&mut sanction);
        task.store.put(kind.key(source), &sanction);
    }
    Ok(())
}
