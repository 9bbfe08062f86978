//! Gives players their names, and finds them by those.

use holm_protocol::{ChatLine, DisconnectReason};
use holm_social::{AccountId, Line, PlayerMessage, names};
use holm_store::{Batch, Name, Role};
use serde::Serialize;

use crate::refusal::{AccountResult, Refusal};
use crate::service::AccountTask;
use crate::users;
use crate::users::User;

/// A name is tried with each suffix up to this, and then with one that is unlikely to be taken.
const TIDY_SUFFIXES: u64 = 20;

/// Why someone cannot have a name just as they typed it.
#[derive(Serialize)]
pub struct Objection {
    why: String,
    /// The nearest name that they can have, if any is near.
    instead: Option<String>,
}

/// Finds the player who is online under this name, has it reserved, or has recently left under it.
pub fn find_by_name(task: &AccountTask, typed: &str) -> AccountResult<Option<User>> {
    let forms = names::forms(&names::clean(typed));
    // Each form may match a different player. The letter-case form is tried first, since that is the likelier typing slip.
    let owner = forms.iter().rev().find_map(|form| owner_of(task, form).transpose()).transpose()?;
    let owner = owner.or_else(|| task.directory.formerly_named(&forms).first().copied());
    owner.map_or(Ok(None), |id| users::find(task, id))
}

/// Gives a new player the nearest name that they can have. Returns why it is not the one that they wanted.
pub(crate) fn assign_name(
    task: &AccountTask,
    user: &mut User,
    typed: &str,
    batch: &mut Batch,
) -> AccountResult<Option<String>> {
    let wanted = names::clean(typed);
    let is_staff = task.role(user.id)? > Role::Player;
    let is_settled = wanted == user.account.name;
    let fault = if is_staff || (is_settled && user.account.is_named_by_staff) {
        None
    } else {
        fault_in(task, &wanted, !is_settled)
    };
    let base = if fault.is_some() { names::NAMELESS } else { &wanted };
    let name = first_name(base, user.id, |name| secure_name(task, name, user.id))?;
    let why = fault.unwrap_or("is taken, or looks like a name that is");
    let notice = (name != wanted && name != user.account.name).then(|| format!("“{wanted}” {why}, so you are {name}."));
    give_name(task, user, name, batch)?;
    Ok(notice)
}

/// Makes a one-tab guest's account permanent, and reserves their name, once they have something worth keeping.
/// Returns a notice for them if someone else has taken that name meanwhile.
pub(crate) fn make_lasting(task: &AccountTask, user: &mut User, batch: &mut Batch) -> AccountResult<Option<String>> {
    if user.account.expires.take().is_some() && !user.account.name.is_empty() {
        return assign_name(task, user, &user.account.name.clone(), batch);
    }
    Ok(None)
}

/// Gives a player exactly this name, or says why not. A player who is online rejoins under the new name.
pub(crate) fn rename(task: &AccountTask, user: &mut User, typed: &str, is_by_staff: bool) -> AccountResult<()> {
    if let Some(Objection { why, instead }) = object_to(task, typed, user.id, is_by_staff)? {
        return Err(Refusal::new(instead.map_or(why.clone(), |name| format!("{why} {name} is free."))));
    }
    let (name, former, mut batch) = (names::clean(typed), user.account.name.clone(), Batch::default());
    if !secure_name(task, &name, user.id)? {
        return Err(Refusal::new(format!("“{name}” has just been taken.")));
    }
    give_name(task, user, name.clone(), &mut batch)?;
    users::save(task, user, None, batch);
    if name != former && task.directory.is_online(user.id) {
        task.accounts
            .social
            .chat
            .post(Line::new(user.id, ChatLine::Notice { text: format!("{former} is now {name}.") }));
        task.directory.send(user.id, PlayerMessage::Disconnect(DisconnectReason::Renamed, String::new()));
    }
    Ok(())
}

/// Removes the reservation of a player's name.
pub(crate) fn release_name(task: &AccountTask, user: &User, batch: &mut Batch) -> AccountResult<()> {
    for form in names::forms(&user.account.name) {
        if task.get::<Name>(&form)?.is_some_and(|it| it.account == user.id.0) {
            batch.remove::<Name>(form);
        }
    }
    Ok(())
}

fn give_name(task: &AccountTask, user: &mut User, name: String, batch: &mut Batch) -> AccountResult<()> {
    if user.account.expires.is_none() {
        release_name(task, user, batch)?;
        for form in names::forms(&name) {
            batch.put(form, &Name { account: user.id.0 });
        }
    }
    user.account.name = name;
    Ok(())
}

pub(crate) fn object_to(
    task: &AccountTask,
    typed: &str,
    id: AccountId,
    is_staff: bool,
) -> AccountResult<Option<Objection>> {
    let refusal = |why: String| Ok(Some(Objection { why, instead: None }));
    let Some(wanted) = names::visible_part(typed) else {
        return refusal("A name needs a letter, a digit or an emoji.".into());
    };
    if let Some(fault) = fault_in(task, &wanted, true).filter(|_| !is_staff) {
        return refusal(format!("“{wanted}” {fault}. Choose another name."));
    }
    let free = first_name(&wanted, id, |name| is_free(task, &names::forms(name), id))?;
    let why = if free != wanted {
        format!("“{wanted}” is taken, or looks like a name that is.")
    } else if names::loses_something(typed) {
        "A name has up to 24 characters, and no colon, double quote or badge.".into()
    } else {
        return Ok(None);
    };
    Ok(Some(Objection { why, instead: Some(free) }))
}

/// Returns why a name is not allowed. The word list applies only to new names, so nobody loses theirs when a word is added.
fn fault_in(task: &AccountTask, name: &str, is_new: bool) -> Option<&'static str> {
    if names::poses_as_staff(name) {
        Some("could be taken for one of the staff")
    } else if is_new && task.accounts.social.rules.current().words.is_found_in(name) {
        Some("has a word that this world does not allow")
    } else {
        None
    }
}

fn owner_of(task: &AccountTask, form: &str) -> AccountResult<Option<AccountId>> {
    let here = task.directory.named(form);
    here.map_or_else(|| Ok(task.get::<Name>(form)?.map(|name| AccountId(name.account))), |id| Ok(Some(id)))
}

fn is_free(task: &AccountTask, forms: &names::Forms, id: AccountId) -> AccountResult<bool> {
    Ok([owner_of(task, &forms[0])?, owner_of(task, &forms[1])?].into_iter().flatten().all(|owner| owner == id))
}

/// Returns whether a name is this player's or free. If so, no other node can then give it away.
fn secure_name(task: &AccountTask, name: &str, id: AccountId) -> AccountResult<bool> {
    let forms = names::forms(name);
    // Rows and leases decide about other nodes' players. The directory may still list someone whose node has died, and that may
    // be this very person, under an account that was never saved.
    let owner = |form: &str| -> AccountResult<Option<AccountId>> {
        match task.directory.named(form).filter(|owner| *owner == id || task.directory.is_here(*owner)) {
            Some(owner) => Ok(Some(owner)),
            None => Ok(task.get::<Name>(form)?.map(|name| AccountId(name.account))),
        }
    };
    let are_free = |owners: [Option<AccountId>; 2]| owners.into_iter().flatten().all(|owner| owner == id);
    let owners = [owner(&forms[0])?, owner(&forms[1])?];
    if owners == [Some(id); 2] {
        return Ok(true);
    }
    Ok(are_free(owners)
        && task.claim(forms.iter().map(|form| format!("name {form}")))?.is_none()
        && are_free([owner(&forms[0])?, owner(&forms[1])?]))
}

/// Returns the first acceptable name among `base` and its numbered forms.
fn first_name(base: &str, id: AccountId, will_do: impl Fn(&str) -> AccountResult<bool>) -> AccountResult<String> {
    let mut suffixes = (2..=TIDY_SUFFIXES).chain(100 + id.0 % 9000..);
    let mut name = base.to_owned();
    while !will_do(&name)? {
        name = names::with_suffix(base, suffixes.next().unwrap_or_default());
    }
    Ok(name)
}
