//! Gives players their names, and finds them by those.

use holm_protocol::{ChatLine, Goodbye};
use holm_store::{Batch, Name, Role};
use serde::Serialize;

use super::{Credential, Denial, Holder, Office, Verdict};
use crate::chat::Line;
use crate::directory::PersonId;
use crate::host::Errand;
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

impl Office<'_> {
    /// Someone who is here, or whose name is kept for them, or who has lately left under that name.
    pub(crate) fn holder_named(&self, typed: &str) -> Verdict<Option<Holder>> {
        let forms = names::forms(&names::clean(typed));
        // Each form may lead to another person, and letter case is the likelier slip.
        let owner = forms.iter().rev().find_map(|form| self.owner_of(form).transpose()).transpose()?;
        let owner = owner.or_else(|| lock(&self.shared.directory).formerly_named(&forms).first().copied());
        owner.map_or(Ok(None), |id| self.holder(id))
    }

    /// For a join screen. With the secret of an owner's link, the name is judged as one of the staff's.
    pub(crate) fn check_name(&self, credential: &Credential, typed: &str, secret: &str) -> Verdict<Option<Objection>> {
        let id = self.holder_of(credential)?.map(|holder| holder.id).unwrap_or_default();
        let is_staff = self.role(id)? > Role::Player || self.try_link(secret).is_ok_and(|pass| pass.is_for_owner);
        self.object_to(typed, id, is_staff)
    }

    /// Gives a new player the nearest name that they can have. Returns why it is not the one that they wanted.
    pub(super) fn christen(&self, holder: &mut Holder, typed: &str, batch: &mut Batch) -> Verdict<Option<String>> {
        let wanted = names::clean(typed);
        let is_staff = self.role(holder.id)? > Role::Player;
        let is_settled = wanted == holder.account.name;
        let fault = if is_staff || (is_settled && holder.account.is_named_by_staff) {
            None
        } else {
            self.fault_in(&wanted, !is_settled)
        };
        let base = if fault.is_some() { names::NAMELESS } else { &wanted };
        let name = first_name(base, holder.id, |name| self.secure_name(name, holder.id))?;
        let why = fault.unwrap_or("is taken, or looks like a name that is");
        let notice =
            (name != wanted && name != holder.account.name).then(|| format!("“{wanted}” {why}, so you are {name}."));
        self.give_name(holder, name, batch)?;
        Ok(notice)
    }

    /// A guest of one tab who has something to keep stays for good, and so does their name.
    /// Returns a notice for them if someone else has taken that name meanwhile.
    pub(super) fn make_lasting(&self, holder: &mut Holder, batch: &mut Batch) -> Verdict<Option<String>> {
        if holder.account.expires.take().is_some() && !holder.account.name.is_empty() {
            return self.christen(holder, &holder.account.name.clone(), batch);
        }
        Ok(None)
    }

    pub(crate) fn rename_self(&self, credential: &Credential, typed: &str) -> Verdict<PersonId> {
        let mut holder = self.joined(self.holder_to_change_of(credential)?)?;
        let standing = self.standing(&holder)?;
        // A name is shown to all, so it would be a way for the muted to speak.
        let is_muted = standing.muted_until > self.time
            || (self.shared.rules.current().saved.is_chat_muted && !standing.is_staff());
        if is_muted || !self.sanctions(super::Kind::Ban, &holder)?.is_empty() {
            return Err(Denial::forbidden("You cannot change your name while you are muted or banned."));
        } else if holder.account.is_vouched_for {
            return Err(Denial::forbidden("Your name comes from the host's own site."));
        } else if holder.account.is_named_by_staff && !standing.is_staff() {
            return Err(Denial::forbidden("The staff chose your name, so ask them to change it."));
        }
        self.rename(&mut holder, typed, standing.is_staff())?;
        Ok(holder.id)
    }

    /// Gives them just that name, or says why not. If they are here, they arrive again under it.
    pub(super) fn rename(&self, holder: &mut Holder, typed: &str, is_by_staff: bool) -> Verdict<()> {
        if let Some(Objection { why, instead }) = self.object_to(typed, holder.id, is_by_staff)? {
            return Err(Denial::new(instead.map_or(why.clone(), |name| format!("{why} {name} is free."))));
        }
        let (name, former, mut batch) = (names::clean(typed), holder.account.name.clone(), Batch::default());
        if !self.secure_name(&name, holder.id)? {
            return Err(Denial::new(format!("“{name}” has just been taken.")));
        }
        self.give_name(holder, name.clone(), &mut batch)?;
        self.save(holder, None, batch);
        if name != former && lock(&self.shared.directory).person(holder.id).is_some() {
            self.shared.chat.post(Line::new(holder.id, ChatLine::Notice { text: format!("{former} is now {name}.") }));
            self.shared.send(holder.id, Errand::Expel(Goodbye::Renamed, String::new()));
        }
        Ok(())
    }

    /// Their name is no longer kept for them.
    pub(super) fn release_name(&self, holder: &Holder, batch: &mut Batch) -> Verdict<()> {
        for form in names::forms(&holder.account.name) {
            if self.get::<Name>(&form)?.is_some_and(|it| it.account == holder.id.0) {
                batch.remove::<Name>(form);
            }
        }
        Ok(())
    }

    fn give_name(&self, holder: &mut Holder, name: String, batch: &mut Batch) -> Verdict<()> {
        if holder.account.expires.is_none() {
            self.release_name(holder, batch)?;
            for form in names::forms(&name) {
                batch.put(form, &Name { account: holder.id.0 });
            }
        }
        holder.account.name = name;
        Ok(())
    }

    fn object_to(&self, typed: &str, id: PersonId, is_staff: bool) -> Verdict<Option<Objection>> {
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

    fn owner_of(&self, form: &str) -> Verdict<Option<PersonId>> {
        let here = lock(&self.shared.directory).named(form);
        here.map_or_else(|| Ok(self.get::<Name>(form)?.map(|name| PersonId(name.account))), |id| Ok(Some(id)))
    }

    fn is_free(&self, forms: &names::Forms, id: PersonId) -> Verdict<bool> {
        Ok([self.owner_of(&forms[0])?, self.owner_of(&forms[1])?].into_iter().flatten().all(|owner| owner == id))
    }

    /// Whether a name is theirs or free. No other node can then give it away.
    fn secure_name(&self, name: &str, id: PersonId) -> Verdict<bool> {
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
fn first_name(base: &str, id: PersonId, will_do: impl Fn(&str) -> Verdict<bool>) -> Verdict<String> {
    let mut suffixes = (2..=TIDY_SUFFIXES).chain(100 + id.0 % 9000..);
    let mut name = base.to_owned();
    while !will_do(&name)? {
        name = names::with_suffix(base, suffixes.next().unwrap_or_default());
    }
    Ok(name)
}
