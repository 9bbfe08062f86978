//! Gives players their names, and finds them by those.

use holm_protocol::{ChatLine, Goodbye};
use holm_store::{Batch, Name, Role};
use serde::Serialize;

use super::{AccountResult, AccountTask, Credential, Refusal, User};
use crate::chat::Line;
use crate::directory::AccountId;
use crate::host::PlayerMessage;
use crate::{lock, names};

/// A name is tried with each suffix up to this, and then with one that is unlikely to be taken.
const TIDY_SUFFIXES: u64 = 20;

/// Why someone cannot have a name just as they typed it.
#[derive(Serialize)]
pub(crate) struct Objection {
    why: String,
    /// The nearest name that they can have, if any is near.
    instead: Option<String>,
}

impl AccountTask<'_> {
    /// Someone who is here, or whose name is kept for them, or who has lately left under that name.
    pub(crate) fn user_named(&self, typed: &str) -> AccountResult<Option<User>> {
        let forms = names::forms(&names::clean(typed));
        // Each form may lead to another person, and letter case is the likelier slip.
        let owner = forms.iter().rev().find_map(|form| self.owner_of(form).transpose()).transpose()?;
        let owner = owner.or_else(|| lock(&self.shared.directory).formerly_named(&forms).first().copied());
        owner.map_or(Ok(None), |id| self.user(id))
    }

    /// For a join screen. With the secret of an owner's link, the name is judged as one of the staff's.
    pub(crate) fn check_name(
        &self,
        credential: &Credential,
        typed: &str,
        secret: &str,
    ) -> AccountResult<Option<Objection>> {
        let id = self.user_of(credential)?.map(|user| user.id).unwrap_or_default();
        let is_staff = self.role(id)? > Role::Player || self.try_link(secret).is_ok_and(|pass| pass.is_for_owner);
        self.object_to(typed, id, is_staff)
    }

    /// Gives a new player the nearest name that they can have. Returns why it is not the one that they wanted.
    pub(super) fn assign_name(&self, user: &mut User, typed: &str, batch: &mut Batch) -> AccountResult<Option<String>> {
        let wanted = names::clean(typed);
        let is_staff = self.role(user.id)? > Role::Player;
        let is_settled = wanted == user.account.name;
        let fault = if is_staff || (is_settled && user.account.is_named_by_staff) {
            None
        } else {
            self.fault_in(&wanted, !is_settled)
        };
        let base = if fault.is_some() { names::NAMELESS } else { &wanted };
        let name = first_name(base, user.id, |name| self.secure_name(name, user.id))?;
        let why = fault.unwrap_or("is taken, or looks like a name that is");
        let notice =
            (name != wanted && name != user.account.name).then(|| format!("“{wanted}” {why}, so you are {name}."));
        self.give_name(user, name, batch)?;
        Ok(notice)
    }

    /// A guest of one tab who has something to keep stays for good, and so does their name.
    /// Returns a notice for them if someone else has taken that name meanwhile.
    pub(super) fn make_lasting(&self, user: &mut User, batch: &mut Batch) -> AccountResult<Option<String>> {
        if user.account.expires.take().is_some() && !user.account.name.is_empty() {
            return self.assign_name(user, &user.account.name.clone(), batch);
        }
        Ok(None)
    }

    pub(crate) fn rename_self(&self, credential: &Credential, typed: &str) -> AccountResult<AccountId> {
        let mut user = self.joined(self.user_to_change_of(credential)?)?;
        let permissions = self.permissions(&user)?;
        // A name is shown to all, so it would be a way for the muted to speak.
        let is_muted = permissions.muted_until > self.time
            || (self.shared.rules.current().saved.is_chat_muted && !permissions.is_staff());
        if is_muted || !self.sanctions(super::Kind::Ban, &user)?.is_empty() {
            return Err(Refusal::forbidden("You cannot change your name while you are muted or banned."));
        } else if user.account.is_vouched_for {
            return Err(Refusal::forbidden("Your name comes from the host's own site."));
        } else if user.account.is_named_by_staff && !permissions.is_staff() {
            return Err(Refusal::forbidden("The staff chose your name, so ask them to change it."));
        }
        self.rename(&mut user, typed, permissions.is_staff())?;
        Ok(user.id)
    }

    /// Gives them just that name, or says why not. If they are here, they arrive again under it.
    pub(super) fn rename(&self, user: &mut User, typed: &str, is_by_staff: bool) -> AccountResult<()> {
        if let Some(Objection { why, instead }) = self.object_to(typed, user.id, is_by_staff)? {
            return Err(Refusal::new(instead.map_or(why.clone(), |name| format!("{why} {name} is free."))));
        }
        let (name, former, mut batch) = (names::clean(typed), user.account.name.clone(), Batch::default());
        if !self.secure_name(&name, user.id)? {
            return Err(Refusal::new(format!("“{name}” has just been taken.")));
        }
        self.give_name(user, name.clone(), &mut batch)?;
        self.save(user, None, batch);
        if name != former && lock(&self.shared.directory).person(user.id).is_some() {
            self.shared.chat.post(Line::new(user.id, ChatLine::Notice { text: format!("{former} is now {name}.") }));
            self.shared.send(user.id, PlayerMessage::Disconnect(Goodbye::Renamed, String::new()));
        }
        Ok(())
    }

    /// Their name is no longer kept for them.
    pub(super) fn release_name(&self, user: &User, batch: &mut Batch) -> AccountResult<()> {
        for form in names::forms(&user.account.name) {
            if self.get::<Name>(&form)?.is_some_and(|it| it.account == user.id.0) {
                batch.remove::<Name>(form);
            }
        }
        Ok(())
    }

    fn give_name(&self, user: &mut User, name: String, batch: &mut Batch) -> AccountResult<()> {
        if user.account.expires.is_none() {
            self.release_name(user, batch)?;
            for form in names::forms(&name) {
                batch.put(form, &Name { account: user.id.0 });
            }
        }
        user.account.name = name;
        Ok(())
    }

    fn object_to(&self, typed: &str, id: AccountId, is_staff: bool) -> AccountResult<Option<Objection>> {
        let refusal = |why: String| Ok(Some(Objection { why, instead: None }));
        let Some(wanted) = names::visible_part(typed) else {
            return refusal("A name needs a letter, a digit or an emoji.".into());
        };
        if let Some(fault) = self.fault_in(&wanted, true).filter(|_| !is_staff) {
            return refusal(format!("“{wanted}” {fault}. Choose another name."));
        }
        let free = first_name(&wanted, id, |name| self.is_free(&names::forms(name), id))?;
        let why = if free != wanted {
            format!("“{wanted}” is taken, or looks like a name that is.")
        } else if names::loses_something(typed) {
            "A name has up to 24 characters, and no colon, double quote or badge.".into()
        } else {
            return Ok(None);
        };
        Ok(Some(Objection { why, instead: Some(free) }))
    }

    /// A word that the host has listed since someone took their name does not take it from them.
    fn fault_in(&self, name: &str, is_new: bool) -> Option<&'static str> {
        if names::poses_as_staff(name) {
            Some("could be taken for one of the staff")
        } else if is_new && self.shared.rules.current().words.is_found_in(name) {
            Some("has a word that this world does not allow")
        } else {
            None
        }
    }

    fn owner_of(&self, form: &str) -> AccountResult<Option<AccountId>> {
        let here = lock(&self.shared.directory).named(form);
        here.map_or_else(|| Ok(self.get::<Name>(form)?.map(|name| AccountId(name.account))), |id| Ok(Some(id)))
    }

    fn is_free(&self, forms: &names::Forms, id: AccountId) -> AccountResult<bool> {
        Ok([self.owner_of(&forms[0])?, self.owner_of(&forms[1])?].into_iter().flatten().all(|owner| owner == id))
    }

    /// Whether a name is theirs or free. No other node can then give it away.
    fn secure_name(&self, name: &str, id: AccountId) -> AccountResult<bool> {
        let forms = names::forms(name);
        let is_free = self.is_free(&forms, id)?;
        if !is_free || self.shared.cluster.is_none() {
            return Ok(is_free);
        } else if [self.owner_of(&forms[0])?, self.owner_of(&forms[1])?] == [Some(id); 2] {
            return Ok(true);
        }
        Ok(self.claim(forms.iter().map(|form| format!("name {form}")))?.is_none() && self.is_free(&forms, id)?)
    }
}

/// The first of a name and its numbered forms that will do.
fn first_name(base: &str, id: AccountId, will_do: impl Fn(&str) -> AccountResult<bool>) -> AccountResult<String> {
    let mut suffixes = (2..=TIDY_SUFFIXES).chain(100 + id.0 % 9000..);
    let mut name = base.to_owned();
    while !will_do(&name)? {
        name = names::with_suffix(base, suffixes.next().unwrap_or_default());
    }
    Ok(name)
}
