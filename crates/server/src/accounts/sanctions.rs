//! Bans and mutes, and whom each covers.
//!
//! A new guest is one click away, so a sanction also covers the guests of its player's browser, and a ban may cover
//! their address. Everyone whom it lands on in that way is listed with it, and staff can free each of them. The lease
//! of a player's account guards the rows of their sanctions.

use holm_protocol::Goodbye;
use holm_store::{Batch, Role, Sanction, Time};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{AccountResult, AccountTask, Permissions, User, span};
use crate::directory::AccountId;
use crate::host::PlayerMessage;
use crate::lock;

/// Of the others whom one sanction lists, of its browsers, and of the players that one browser leads to.
const MOST_LISTED: usize = 100;
pub(crate) const SHARED_MUTE: &str =
    "You are muted because of someone who has used the same browser as you. The staff can free you.";

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Mute,
    Ban,
}

/// Why a sanction covers someone.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Own,
    Browser,
    Address,
}

impl Kind {
    pub(super) const ALL: [Self; 2] = [Self::Mute, Self::Ban];

    pub(super) fn name(self) -> &'static str {
        ["mute", "ban"][self as usize]
    }

    pub(super) fn key(self, whose: impl std::fmt::Display) -> String {
        format!("{} {whose}", self.name())
    }

    fn browser_key(self, mark: &str) -> String {
        format!("browser {}", self.key(mark))
    }
}

fn address_key(address: &str) -> String {
    format!("address {address}")
}

/// Adds an item unless it is there. The oldest give way.
fn remember<T: PartialEq>(list: &mut Vec<T>, item: T) -> bool {
    let is_new = !list.contains(&item);
    if is_new {
        list.drain(..list.len().saturating_sub(MOST_LISTED - 1));
        list.push(item);
    }
    is_new
}

impl AccountTask<'_> {
    /// All of one kind that cover someone, with their own first.
    pub(super) fn sanctions(&self, kind: Kind, User { id, account }: &User) -> AccountResult<Vec<(Reach, Sanction)>> {
        let mut found = Vec::from_iter(self.get::<Sanction>(kind.key(id))?.map(|own| (Reach::Own, own)));
        let mut sources: Vec<(Reach, u64)> = account.sanctioned_with.iter().map(|it| (Reach::Browser, *it)).collect();
        let is_guest = account.password.is_none() && !account.is_vouched_for && !account.browser.is_empty();
        let mut at_browser = Vec::new();
        if is_guest && let Some(row) = self.get::<Sanction>(kind.browser_key(&account.browser))? {
            at_browser = [row.also, vec![row.account]].concat();
            sources.extend(at_browser.iter().map(|source| (Reach::Browser, *source)));
        }
        if kind == Kind::Ban {
            let row = self.get::<Sanction>(address_key(&account.address))?;
            sources.extend(row.map(|row| (Reach::Address, row.account)));
        }
        if sources.is_empty() || self.role(*id)? > Role::Player {
            return Ok(found);
        }
        for (reach, source) in sources {
            let Some(sanction) = self.get::<Sanction>(kind.key(source))? else { continue };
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

    /// The same, and lists them with each that is another's. A mute of their own now covers their present browser too.
    pub(super) fn apply_sanctions(&self, kind: Kind, user: &User) -> AccountResult<Vec<(Reach, Sanction)>> {
        let (found, browser) = (self.sanctions(kind, user)?, &user.account.browser);
        for (reach, sanction) in &found {
            let lacks_browser = |all: &Vec<String>| !all.is_empty() && !browser.is_empty() && !all.contains(browser);
            match reach {
                Reach::Own if kind == Kind::Mute && sanction.browsers.as_ref().is_some_and(lacks_browser) => {
                    self.amend(kind, user.id, |mute| {
                        _ = remember(mute.browsers.get_or_insert_default(), browser.clone())
                    })?;
                    self.mark_browser(kind, sanction, browser)?;
                }
                Reach::Own => {}
                _ if sanction.also.contains(&user.id.0) => {}
                _ => self.amend(kind, AccountId(sanction.account), |it| _ = remember(&mut it.also, user.id.0))?,
            }
        }
        Ok(found)
    }

    /// Before a guest gets a password, so that what covers them through their browser goes on doing so.
    pub(super) fn carry_sanctions(&self, user: &mut User) -> AccountResult<()> {
        for kind in Kind::ALL {
            for (reach, sanction) in self.apply_sanctions(kind, user)? {
                if reach == Reach::Browser {
                    remember(&mut user.account.sanctioned_with, sanction.account);
                }
            }
        }
        Ok(())
    }

    /// In place of any of that kind that they have. Those whom that one covered or had freed stay so.
    pub(super) fn impose(&self, kind: Kind, mut sanction: Sanction, on: &User) -> AccountResult<()> {
        let (earlier, store) = (self.remove_sanction(kind, on.id)?.unwrap_or_default(), &self.shared.store);
        let mut browsers = earlier.browsers.unwrap_or_default();
        if !on.account.browser.is_empty() {
            remember(&mut browsers, on.account.browser.clone());
        }
        for browser in &browsers {
            self.mark_browser(kind, &sanction, browser)?;
        }
        if let Some(address) = &sanction.address {
            store.put(
                address_key(address),
                &Sanction { account: on.id.0, until: sanction.until, ..Sanction::default() },
            );
        }
        (sanction.browsers, sanction.also, sanction.freed) = (Some(browsers), earlier.also, earlier.freed);
        store.put(kind.key(on.id), &sanction);
        self.review_others(kind, &sanction)
    }

    /// Lifts their own, and frees them from any other's. Returns all that covered them.
    pub(super) fn lift(&self, kind: Kind, user: &User) -> AccountResult<Vec<(Reach, Sanction)>> {
        let found = self.sanctions(kind, user)?;
        for (reach, sanction) in &found {
            if *reach == Reach::Own {
                self.remove_sanction(kind, user.id)?;
                self.review_others(kind, sanction)?;
            } else {
                self.free(kind, AccountId(sanction.account), user.id)?;
            }
        }
        Ok(found)
    }

    /// Frees one player from the sanction of another, wherever they next come from.
    pub(super) fn free(&self, kind: Kind, source: AccountId, id: AccountId) -> AccountResult<()> {
        self.amend(kind, source, |sanction| {
            sanction.also.retain(|other| *other != id.0);
            remember(&mut sanction.freed, id.0);
        })
    }

    /// Leaves a sanction on its own player alone. Returns false if there is none.
    pub(super) fn narrow(&self, kind: Kind, id: AccountId) -> AccountResult<bool> {
        let Some(before) = self.remove_sanction(kind, id)? else { return Ok(false) };
        let narrowed = Sanction { address: None, browsers: Some(Vec::new()), also: Vec::new(), ..before.clone() };
        self.shared.store.put(kind.key(id), &narrowed);
        self.review_others(kind, &before).map(|()| true)
    }

    pub(super) fn remove_sanction(&self, kind: Kind, id: AccountId) -> AccountResult<Option<Sanction>> {
        let Some(sanction) = self.get::<Sanction>(kind.key(id))? else { return Ok(None) };
        let mut batch = Batch::default();
        batch.remove::<Sanction>(kind.key(id));
        if let Some(key) = sanction.address.as_deref().map(address_key) {
            // The address may since have been banned for somebody else.
            if self.get::<Sanction>(&key)?.is_some_and(|row| row.account == id.0) {
                batch.remove::<Sanction>(key);
            }
        }
        self.shared.store.write(batch);
        Ok(Some(sanction))
    }

    /// For an export of their data.
    pub(crate) fn own_sanctions(&self, id: AccountId) -> AccountResult<Vec<Value>> {
        let mut own = Vec::new();
        for kind in Kind::ALL {
            let sanction = self.get::<Sanction>(kind.key(id))?;
            own.extend(sanction.map(|it| json!({ "kind": kind.name(), "reason": it.reason, "until": it.until })));
        }
        Ok(own)
    }

    pub(super) fn permissions(&self, user: &User) -> AccountResult<Permissions> {
        let mutes = self.apply_sanctions(Kind::Mute, user)?;
        Ok(Permissions {
            role: self.role(user.id)?,
            muted_until: mutes.iter().map(|(_, mute)| mute.until.unwrap_or(Time::MAX)).max().unwrap_or(0),
            is_mute_shared: mutes.first().is_some_and(|(reach, _)| *reach != Reach::Own),
            blocked: user.account.blocked.iter().copied().map(AccountId).collect(),
        })
    }

    /// Tells their map, if they are here.
    pub(super) fn renew_permissions(&self, user: &User) -> AccountResult<()> {
        self.shared.send(user.id, PlayerMessage::Permissions(self.permissions(user)?));
        Ok(())
    }

    /// What to tell someone whom a sanction covers. Its reason is between the staff and its own player.
    pub(super) fn explain(&self, kind: Kind, (reach, sanction): &(Reach, Sanction)) -> String {
        let reason = match (reach, kind) {
            (Reach::Own, _) => sanction.reason.as_str(),
            (Reach::Address, _) => "The ban is on this network's address.",
            (Reach::Browser, Kind::Mute) => SHARED_MUTE,
            (Reach::Browser, Kind::Ban) => {
                "The ban is on this browser's guests, because of someone who played here earlier. The staff can free you."
            }
        };
        let length = sanction.until.map(|until| format!("It ends in {}.", span(until - self.time)));
        let stop = if reason.ends_with(char::is_alphanumeric) { "." } else { "" };
        format!("{reason}{stop} {}", length.unwrap_or_default()).trim().into()
    }

    /// Brings a change to those who are here in one of its browsers, such as in a second tab, or are listed with it.
    fn review_others(&self, kind: Kind, sanction: &Sanction) -> AccountResult<()> {
        let is_affected = |id: AccountId, browser: &String| {
            sanction.also.contains(&id.0) || sanction.browsers.as_ref().is_none_or(|all| all.contains(browser))
        };
        let directory = lock(&self.shared.directory);
        let others = directory.people().filter(|(id, it)| id.0 != sanction.account && is_affected(*id, &it.browser));
        let others: Vec<AccountId> = others.map(|(id, _)| id).collect();
        drop(directory);
        for id in others {
            let Some(user) = self.user(id)? else { continue };
            let found = self.apply_sanctions(kind, &user)?;
            match (kind, found.iter().find(|(reach, _)| *reach == Reach::Browser)) {
                (Kind::Mute, _) => self.renew_permissions(&user)?,
                (Kind::Ban, Some(ban)) => {
                    self.shared.send(id, PlayerMessage::Disconnect(Goodbye::Banned, self.explain(kind, ban)))
                }
                (Kind::Ban, None) => {}
            }
        }
        Ok(())
    }

    fn mark_browser(&self, kind: Kind, sanction: &Sanction, browser: &str) -> AccountResult<()> {
        let mut row = Sanction { account: sanction.account, until: sanction.until, ..Sanction::default() };
        if let Some(earlier) = self.get::<Sanction>(kind.browser_key(browser))? {
            row.until = earlier.until.zip(sanction.until).map(|(a, b)| a.max(b));
            row.also = earlier.also;
            remember(&mut row.also, earlier.account);
        }
        self.shared.store.put(kind.browser_key(browser), &row);
        Ok(())
    }

    fn amend(&self, kind: Kind, source: AccountId, change: impl FnOnce(&mut Sanction)) -> AccountResult<()> {
        self.lease_account(source)?;
        if let Some(mut sanction) = self.get::<Sanction>(kind.key(source))? {
            change(&mut sanction);
            self.shared.store.put(kind.key(source), &sanction);
        }
        Ok(())
    }
}
