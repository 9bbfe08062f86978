//! Links that make their opener an owner, or invite them.

use holm_common::secrets;
use holm_social::text;
use holm_store::{AccessLink, Batch, Role, Staff, Store, Time};

use crate::refusal::{AccountResult, Refusal};
use crate::service::AccountTask;
use crate::users::Credential;
use crate::{audit, naming, sanctions, users};

pub(crate) const OWNER_PASS_SECONDS: Time = 7 * 86_400;

/// Issues a link that makes its opener an owner, and returns its `#` fragment. Any earlier owner's link stops working.
pub fn issue_owner_pass(store: &Store, now: Time) -> Result<String, holm_store::Error> {
    store.scan(now, |key, pass: AccessLink| {
        if pass.is_for_owner && pass.recovery.is_none() {
            store.remove::<AccessLink>(key);
        }
    })?;
    let pass = AccessLink {
        is_for_owner: true,
        uses_left: 1,
        expires: Some(now + OWNER_PASS_SECONDS),
        ..AccessLink::default()
    };
    Ok(issue(store, "owner", &pass))
}

/// Issues an invitation link, and returns its `#` fragment.
pub fn issue_invitation(store: &Store, label: &str, uses: u32, days: u32, now: Time) -> String {
    let (label, expires) = (text::tidy(label), Some(now + Time::from(days) * 86_400));
    issue(store, "invite", &AccessLink { label, uses_left: uses, expires, ..AccessLink::default() })
}

/// Saves a link and returns its fragment. The secret follows a `#`, so that a browser sends it to no server and no log.
fn issue(store: &Store, kind: &str, pass: &AccessLink) -> String {
    let secret = secrets::secret::<16>();
    store.put(secrets::hash(&secret), pass);
    format!("#{kind}={secret}")
}

/// Checks a link without spending one of its uses, so that looking at the join screen costs nothing.
pub fn try_link(task: &AccountTask, secret: &str) -> AccountResult<AccessLink> {
    let pass = task.get::<AccessLink>(secrets::hash(secret.trim()))?;
    let pass = pass.filter(|pass| pass.works(task.time) && pass.recovery.is_none());
    pass.ok_or(Refusal::forbidden("That link has been used up, or has expired."))
}

/// A newcomer who opens the owner's link gets `name` with it, so that no owner is nameless.
pub fn redeem(
    task: &AccountTask,
    credential: &Credential,
    is_passing: bool,
    secret: &str,
    name: &str,
) -> AccountResult<()> {
    let (key, mut batch) = (secrets::hash(secret.trim()), Batch::default());
    try_link(task, secret)?;
    task.require_lease(format!("pass {key}"))?;
    if users::find_by_token(task, credential)?.is_none() {
        task.require_lease(credential.lease_key())?;
    }
    let mut user = users::lock_by_token(task, credential)?.map_or_else(|| users::create(task, is_passing), Ok)?;
    let mut pass = try_link(task, secret)?;
    if pass.is_for_owner {
        if user.account.name.is_empty() && name.trim().is_empty() {
            return Err(Refusal::new("Choose a name first, or sign in."));
        }
        // The role comes first, since staff may have names that others may not.
        task.store.put(user.id, &Staff { role: Role::Owner });
        naming::make_lasting(task, &mut user, &mut batch)?;
        if user.account.name.is_empty() {
            naming::assign_name(task, &mut user, name, &mut batch)?;
        }
        batch.remove::<AccessLink>(key);
        audit::record(task, &mut batch, &user, "claim", None, "opened the owner's link");
    } else if user.account.is_invited {
        return Ok(());
    } else if user.account.invitation.as_ref() == Some(&key) {
        return Err(Refusal::forbidden("Your invitation has been withdrawn. Ask the host for another."));
    } else {
        (pass.uses_left, pass.used) = (pass.uses_left - 1, pass.used + 1);
        pass.ends = pass.ends.or(pass.expires.take());
        batch.put(&key, &pass);
        user.account.invitation = Some(key);
    }
    user.account.is_invited = true;
    users::save(task, &mut user, Some(credential), batch);
    sanctions::publish_permissions(task, &user)
}

/// Revokes an invitation, and returns it. An invitation that has been used stays in the list.
pub(crate) fn revoke(task: &AccountTask, key: &str, batch: &mut Batch) -> AccountResult<AccessLink> {
    task.require_lease(format!("pass {key}"))?;
    let pass = task.get::<AccessLink>(key)?.filter(|pass| pass.is_invitation() && pass.works(task.time));
    let pass = pass.ok_or(Refusal::new("That invitation has already stopped working."))?;
    if pass.used == 0 {
        batch.remove::<AccessLink>(key);
    } else {
        batch.put(key, &AccessLink { uses_left: 0, ..pass.clone() });
    }
    Ok(pass)
}
